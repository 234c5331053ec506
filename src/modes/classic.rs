//! Ron Jeffries' game.

use crate::math::vec2;
use crate::sim::rules::*;
use crate::sim::to_ticks;

/// The default rules: Ron Jeffries' Kotlin Asteroids.
pub const CLASSIC: Rules = Rules {
    field: vec2(1024.0, 1024.0),
    ship: ShipRules {
        count: 4,
        bonus_points: 0,
        ramming_scores: false,
        radius: 24.0,
        drawn_radius: 24.0,
        turn_rate: 250.0,
        thrust: 120.0,
        top_speed: 500.0,
        top_speed_on_each_axis: false,
        drag: 0.5,
        missile_slots: 4,
        reload_ticks: None,
        tether_length: None,
        first_spawn_ticks: to_ticks(3.0),
        respawn_ticks: to_ticks(3.0),
        safe_distance: 102.4,
        keeps_heading: false,
        dismisses_saucers: false,
    },
    missile: MissileRules {
        radius: 1.0,
        speed: 500.0 / 3.0,
        top_speed: None,
        start_radii: 2.0,
        start_distance: 2.0,
        life_ticks: to_ticks(3.0),
        saucer_slowdown: 1.0,
        leaves_splat: true,
    },
    asteroid: AsteroidRules {
        // Eleven large asteroids make 44 small ones, so a split always has room.
        slots: 44,
        sizes: [
            AsteroidSize { radius: 64.0, points: 20 },
            AsteroidSize { radius: 32.0, points: 50 },
            AsteroidSize { radius: 16.0, points: 100 },
        ],
        velocity: AsteroidVelocityRules::Scatter { speed: 100.0 },
        min_spin: 10,
        max_spin: 90,
    },
    asteroid_spawn: AsteroidSpawnRules::Waves(WAVES),
    saucer: SaucerRules {
        slots: 1,
        missile_slots: 2,
        large: SaucerSize { radius: 20.0, points: 200, aim_probability: 0.25, aim_error: 0.0 },
        small: None,
        gap_ticks: to_ticks(7.0),
        gap_shrink_seconds: 0.0,
        min_gap_ticks: to_ticks(2.0),
        spawn_conditions: None,
        squadron: None,
        alternates_sides: true,
        speed: 150.0,
        keeps_horizontal_speed: false,
        zigzag_ticks: to_ticks(1.1),
        lifetime_ticks: Some(to_ticks(7.0)),
        first_shot_ticks: to_ticks(0.5),
        reload_ticks: to_ticks(0.5),
        lead_ticks: to_ticks(1.5),
    },
    defense: DefenseRules::Hyperspace(HYPERSPACE),
    splat: SplatRules { slots: 16, life_ticks: to_ticks(2.0) },
    chain: None,
    pickup: None,
    expedition: None,
    versus: None,
    limits: LimitRules::NONE,
    swept_collisions: false,
    view_height: None,
    presentation: Presentation { wave_label: "wave", is_crowded: false },
};

pub(crate) const WAVES: WaveRules = WaveRules {
    first_delay_ticks: to_ticks(4.0),
    delay_ticks: to_ticks(4.0),
    waits_for_saucers: false,
    first_size: 4,
    growth: 2,
    max_size: 11,
};

pub(crate) const HYPERSPACE: HyperspaceRules = HyperspaceRules {
    duration_ticks: to_ticks(3.0),
    margin: 102.4,
    keeps_velocity: true,
    waits_for_safety: true,
    roll_probability: 1.0,
    min_roll: 0,
    roll_step: 1,
    roll_count: 63,
    failure_offset: 44,
};
