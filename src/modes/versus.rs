//! Two ships against each other.

use super::ARCADE;
use crate::sim::rules::*;
use crate::sim::to_ticks;

/// The rules of a match: arcade's field and flight, a steady four large asteroids, and no saucers.
pub const VERSUS: Rules = Rules {
    ship: ShipRules { respawn_ticks: to_ticks(2.0), ..ARCADE.ship },
    asteroid_spawn: AsteroidSpawnRules::Waves(WaveRules {
        first_delay_ticks: ARCADE.ship.first_spawn_ticks,
        delay_ticks: 0,
        waits_for_saucers: false,
        first_size: 4,
        growth: 0,
        max_size: 4,
    }),
    saucer: SaucerRules { slots: 0, missile_slots: 0, small: None, spawn_conditions: None, ..ARCADE.saucer },
    versus: Some(VersusRules {
        win_kill_count: 7,
        spawn_shield_ticks: to_ticks(2.0),
        spawn_shield_radius: 20.0,
        replaces_asteroids: true,
    }),
    // A missile and a ship can close by twice their contact distance in a tick.
    swept_collisions: true,
    ..ARCADE
};
