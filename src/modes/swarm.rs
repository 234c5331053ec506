//! Our own game: ten thousand asteroids, and chain reactions.

use super::CLASSIC;
use crate::math::vec2;
use crate::sim::rules::*;
use crate::sim::to_ticks;

/// The rules of the swarm. docs/rules.md has the measurements that they were tuned by.
pub const SWARM: Rules = Rules {
    field: vec2(12_288.0, 6912.0),
    expedition: None,
    versus: None,
    limits: LimitRules::NONE,
    swept_collisions: false,
    view_height: Some(1080.0),
    presentation: Presentation { wave_label: "level", is_crowded: true },
    ship: ShipRules {
        count: 3,
        ramming_scores: true,
        radius: 10.0,
        drawn_radius: 16.0,
        turn_rate: 300.0,
        thrust: 620.0,
        top_speed: 460.0,
        drag: 1.1,
        missile_slots: 40,
        reload_ticks: Some(to_ticks(0.16)),
        tether_length: Some(800.0),
        first_spawn_ticks: to_ticks(0.5),
        respawn_ticks: to_ticks(2.0),
        keeps_heading: true,
        ..CLASSIC.ship
    },
    missile: MissileRules {
        radius: 3.0,
        speed: 760.0,
        top_speed: None,
        start_radii: 0.0,
        start_distance: 16.0,
        life_ticks: to_ticks(0.55),
        saucer_slowdown: 2.8,
        leaves_splat: false,
    },
    asteroid: AsteroidRules {
        slots: 12_288,
        sizes: [
            AsteroidSize { radius: 32.0, points: 20 },
            AsteroidSize { radius: 16.0, points: 50 },
            AsteroidSize { radius: 8.0, points: 100 },
        ],
        velocity: AsteroidVelocityRules::Inherit { max_impulse: 70.0, min_speed: 0.0, max_speed: 400.0 },
        ..CLASSIC.asteroid
    },
    asteroid_spawn: AsteroidSpawnRules::Belts(BeltRules {
        population: 10_000,
        initial_volatile_fraction: 0.1,
        refill_volatile_fraction: 0.18,
        large_fraction: 0.05,
        medium_fraction: 0.25,
        entry_distance: 1500.0,
        count: 8,
        fill_fraction: 0.55,
        amplitude: 210.0,
        speed: 36.0,
        max_lateral_speed: 32.0,
        restoring_acceleration: 14.0,
        level_ticks: to_ticks(30.0),
        speed_growth: 1.0,
        top_speed: 700.0,
    }),
    saucer: SaucerRules {
        slots: 8,
        missile_slots: 48,
        large: SaucerSize { radius: 20.0, points: 1000, aim_probability: 1.0, aim_error: 24.0 },
        gap_ticks: to_ticks(12.0),
        gap_shrink_seconds: 0.5,
        min_gap_ticks: to_ticks(4.0),
        squadron: Some(SquadronRules { distance: 1100.0, growth: 0.8, aim_error_factor: 0.85 }),
        speed: 170.0,
        keeps_horizontal_speed: true,
        zigzag_ticks: to_ticks(0.4),
        lifetime_ticks: Some(to_ticks(13.0)),
        first_shot_ticks: to_ticks(3.0),
        reload_ticks: to_ticks(0.9),
        lead_ticks: to_ticks(0.8),
        ..CLASSIC.saucer
    },
    defense: DefenseRules::Shield(ShieldRules {
        radius: 26.0,
        drain_ticks: to_ticks(1.6),
        recharge_ticks: to_ticks(30.0),
        after_respawn_ticks: to_ticks(3.0),
    }),
    splat: SplatRules { slots: 512, life_ticks: to_ticks(0.8) },
    chain: Some(ChainRules {
        missile_slots: 1920,
        missiles_per_burst: 12,
        life_ticks: to_ticks(0.85),
        initial_speed: 150.0,
        bursts_before_acceleration: 3,
        speed_gain: 85.0,
        top_speed: 1150.0,
        max_age_ticks: to_ticks(12.0),
        max_multiplier: 10,
        large_chain_missile_threshold: 100,
        wave_volatile_fraction: 0.0,
    }),
    pickup: Some(PickupRules {
        slots: 16,
        radius: 20.0,
        life_ticks: to_ticks(20.0),
        magnet_distance: 220.0,
        magnet_speed: 520.0,
        saucer_drop_probability: 0.5,
        chain_drop_size: 60,
        extra_ship_probability: 0.02,
        power_up_ticks: to_ticks(12.0),
        spread_angle: 11.0,
        rapid_reload_ticks: to_ticks(0.06),
        nova_missiles: 128,
    }),
};

/// The swarm's saucers. Its belts, chains, shield and pickups are tested beside their code.
#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{heading, is_within_distance};
    use crate::sim::SpaceObjectType::*;
    use crate::sim::testing::*;
    use crate::sim::{EventKind, Game, get_missile_life_ticks, new_missile};

    fn set_level(mut game: Game, level: u32) -> Game {
        game.state.wave = level;
        game
    }

    #[test]
    fn squadrons_grow_with_the_level_and_enter_out_of_sight_on_both_sides() {
        for (level, size) in [(1, 1), (4, 3), (30, 8)] {
            let mut game = set_level(new_game_with_saucers(&SWARM_WITHOUT_BELTS), level);
            run_until_event(&mut game, EventKind::SaucerEntered);
            let (saucers, ship) = (collect_objects(&game, Saucer), game.pool[0].position);
            assert_eq!(
                (saucers.len(), saucers.iter().filter(|saucer| saucer.position.x > ship.x).count()),
                (size, size / 2)
            );
            assert!(saucers.iter().all(|saucer| !is_within_distance(
                saucer.position,
                ship,
                1000.0,
                SWARM.field
            ) && saucer.velocity.x * (ship.x - saucer.position.x) > 0.0));
        }
    }

    #[test]
    fn a_saucer_stays_in_its_lane() {
        let mut game = new_game_with_saucers(&SWARM);
        run_until_event(&mut game, EventKind::SaucerEntered);
        game.pool.remove(0);
        game.rules.asteroid.slots = 0;
        game.world.pool.retain(game.world.ranges.asteroids, |_| false);
        for _ in 0..12 {
            run_ticks(&mut game, 120);
            assert!(
                compute_lane_offset(&game, collect_objects(&game, Saucer)[0].position).unwrap().abs() < 150.0
            );
        }
    }

    #[test]
    fn saucers_aim_better_at_each_level() {
        for (level, spread) in [(1, 24.0), (5, 12.53)] {
            let mut game = set_level(new_game_with_ship(&SWARM_WITHOUT_BELTS), level);
            run_ticks(&mut game, 200);
            let saucer = insert_object(&mut game, make_object(Saucer, 5000.0, SWARM.field.y / 2.0));
            let max_error = sample_saucer_shots(&mut game, saucer)
                .into_iter()
                .fold(0.0, |max_error, shot| heading(shot).abs().max(max_error));
            assert!((max_error - spread).abs() < 0.1, "{max_error}");
        }
    }

    #[test]
    fn a_saucers_missile_is_slower_than_a_ships_and_flies_as_far() {
        let [ships, saucers] =
            [Ship, Saucer].map(|kind| new_missile(&SWARM, &make_object(kind, 0.0, 0.0), 0.0));
        assert_near(saucers.velocity * 2.8, ships.velocity);
        assert_eq!([ships, saucers].map(|missile| get_missile_life_ticks(&SWARM, &missile)), [66, 184]);
    }

    #[test]
    fn every_other_saucer_drops_a_pickup() {
        let mut game = new_game_without_spawns(&SWARM_WITHOUT_BELTS);
        let drops = |_| {
            [Saucer, Missile]
                .into_iter()
                .for_each(|kind| _ = insert_object(&mut game, make_object(kind, 0.0, 0.0)));
            crate::sim::check_collisions(&mut game);
            let slot = game.ranges.pickups.start;
            game.pool.is_active(slot).then(|| game.pool.remove(slot)).is_some()
        };
        assert_fraction(&Vec::from_fn(TRIALS, drops), |&dropped| dropped, 0.5);
    }
}
