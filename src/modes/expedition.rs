//! A run of twelve sectors, in which a ship is built up and which can be won.

use super::SWARM;
use crate::math::vec2;
use crate::sim::rules::*;
use crate::sim::to_ticks;

/// The rules of an expedition at tier 1. docs/expedition.md has the measurements that they were tuned by.
pub const EXPEDITION: Rules = Rules {
    field: vec2(7168.0, 4096.0),
    presentation: Presentation { wave_label: "sector", is_crowded: true },
    // A short tether keeps each of two ships far enough from the edge of the view to see a hunter coming.
    ship: ShipRules { count: 5, missile_slots: 224, tether_length: Some(500.0), ..SWARM.ship },
    missile: MissileRules { saucer_slowdown: 6.0, ..SWARM.missile },
    asteroid: AsteroidRules { slots: 5120, ..SWARM.asteroid },
    asteroid_spawn: AsteroidSpawnRules::Belts(BeltRules {
        population: 3200,
        initial_volatile_fraction: 0.025,
        refill_volatile_fraction: 0.025,
        large_fraction: 0.05,
        medium_fraction: 0.25,
        entry_distance: 1250.0,
        count: 4,
        fill_fraction: 0.55,
        amplitude: 210.0,
        speed: 36.0,
        max_lateral_speed: 32.0,
        restoring_acceleration: 14.0,
        level_ticks: to_ticks(60.0),
        speed_growth: 0.16,
        top_speed: 400.0,
    }),
    saucer: SaucerRules { slots: 0, missile_slots: 96, squadron: None, ..SWARM.saucer },
    defense: DefenseRules::Shield(ShieldRules {
        radius: 26.0,
        drain_ticks: to_ticks(1.6),
        recharge_ticks: to_ticks(16.0),
        after_respawn_ticks: to_ticks(3.0),
    }),
    chain: Some(ChainRules {
        missile_slots: 1920,
        missiles_per_burst: 12,
        life_ticks: to_ticks(0.6),
        initial_speed: 150.0,
        // A chain that the detonator did not start slows with each burst, and ends after a few.
        bursts_before_acceleration: 1,
        speed_gain: -60.0,
        top_speed: 1100.0,
        max_age_ticks: to_ticks(7.0),
        max_multiplier: 5,
        large_chain_missile_threshold: 100,
        wave_volatile_fraction: 0.0,
    }),
    pickup: None,
    expedition: Some(ExpeditionRules {
        tier: 1,
        hull: Hull::Pioneer,
        sector_count: 12,
        first_sector: 1,
        initial_upgrades: UpgradeRanks::NONE,
        offers_upgrades: true,
        initial_ore: 620,
        ore_growth: 110,
        gate_distance: 1300.0,
        pressure_ticks: to_ticks(60.0),
        enemy_interval_ticks: to_ticks(14.0),
        boss_health: 190,
        seam_size: 120,
        seam_volatile_fraction: 0.33,
        detonator_kills: 36,
        detonator_range: 420.0,
        detonator_half_angle: 22.0,
        detonation_speed: 340.0,
    }),
    ..SWARM
};
