//! The 1979 cabinet. Its figures come from Atari's released source, converted at 61.52 frames a second.

use super::classic::{CLASSIC, WAVES};
use crate::math::vec2;
use crate::sim::rules::*;
use crate::sim::to_ticks;

/// The rules of Atari's cabinet.
pub const ARCADE: Rules = Rules {
    field: vec2(1024.0, 768.0),
    ship: ShipRules {
        count: 3,
        bonus_points: 10_000,
        ramming_scores: true,
        radius: 7.0,
        drawn_radius: 12.0,
        turn_rate: 260.0,
        thrust: 234.0,
        top_speed: 492.0,
        top_speed_on_each_axis: true,
        drag: 0.241,
        missile_slots: 4,
        first_spawn_ticks: to_ticks(2.06),
        respawn_ticks: to_ticks(3.38),
        safe_distance: 128.0,
        reload_ticks: None,
        tether_length: None,
        keeps_heading: true,
        dismisses_saucers: true,
    },
    missile: MissileRules {
        radius: 1.0,
        speed: 492.0,
        top_speed: Some(854.0),
        start_radii: 0.0,
        start_distance: 12.0,
        life_ticks: to_ticks(1.15),
        saucer_slowdown: 1.0,
        leaves_splat: false,
    },
    asteroid: AsteroidRules {
        slots: 27,
        sizes: [
            AsteroidSize { radius: 33.0, points: 20 },
            AsteroidSize { radius: 18.0, points: 50 },
            AsteroidSize { radius: 10.5, points: 100 },
        ],
        velocity: AsteroidVelocityRules::Inherit { max_impulse: 123.0, min_speed: 46.0, max_speed: 238.0 },
        min_spin: 0,
        max_spin: 0,
    },
    asteroid_spawn: AsteroidSpawnRules::Waves(WaveRules {
        first_delay_ticks: to_ticks(2.06),
        delay_ticks: to_ticks(2.68),
        waits_for_saucers: true,
        ..WAVES
    }),
    saucer: SaucerRules {
        slots: 1,
        missile_slots: 2,
        large: SaucerSize { radius: 18.0, points: 200, aim_probability: 0.0, aim_error: 0.0 },
        small: Some(SmallSaucerRules {
            size: SaucerSize { radius: 10.5, points: 1000, aim_probability: 1.0, aim_error: 22.0 },
            initial_large_count: 3,
            initial_large_probability: 0.24,
            final_large_probability: 0.07,
            small_only_score: 30_000,
            accurate_aim_score: 35_000,
            accurate_aim_error: 11.0,
        }),
        gap_ticks: to_ticks(9.1),
        gap_shrink_seconds: 0.39,
        min_gap_ticks: to_ticks(2.1),
        spawn_conditions: Some(SaucerSpawnConditions {
            after_wave_ticks: to_ticks(8.26),
            idle_timeout_ticks: to_ticks(5.2),
            initial_asteroid_threshold: 6,
            max_asteroid_threshold: 10,
        }),
        squadron: None,
        alternates_sides: false,
        speed: 123.0,
        keeps_horizontal_speed: true,
        zigzag_ticks: to_ticks(2.08),
        lifetime_ticks: None,
        first_shot_ticks: to_ticks(1.17),
        reload_ticks: to_ticks(0.65),
        lead_ticks: 0,
    },
    defense: DefenseRules::Hyperspace(HyperspaceRules {
        duration_ticks: to_ticks(0.78),
        margin: 96.0,
        keeps_velocity: false,
        waits_for_safety: false,
        roll_probability: 0.25,
        min_roll: 4,
        roll_step: 2,
        roll_count: 8,
        failure_offset: 0,
    }),
    ..CLASSIC
};

/// A test for each row of the cabinet's rules.
#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{Vec2, heading, turn_between};
    use crate::sim::EventKind::*;
    use crate::sim::SpaceObjectType::*;
    use crate::sim::testing::*;
    use crate::sim::*;

    fn make_arcade_object(kind: SpaceObjectType, scale: Scale) -> SpaceObject {
        new_object(&ARCADE, kind, scale, vec2(100.0, 100.0))
    }

    const TARGETS: [(SpaceObjectType, Scale); 5] = [
        (Asteroid, Scale::Large),
        (Asteroid, Scale::Medium),
        (Asteroid, Scale::Small),
        (Saucer, Scale::Large),
        (Saucer, Scale::Small),
    ];

    /// Runs until a saucer enters, and destroys it.
    fn take_next_saucer(game: &mut Game) -> SpaceObject {
        run_until_event(game, SaucerEntered);
        game.world.pool.remove(game.world.ranges.saucers.start)
    }

    #[test]
    fn the_kill_radii_are_the_cabinets() {
        assert_eq!(
            TARGETS.map(|(kind, scale)| make_arcade_object(kind, scale).cached_kill_radius),
            [33.0, 18.0, 10.5, 18.0, 10.5]
        );
        assert_eq!(
            [Ship, Missile].map(|kind| make_arcade_object(kind, Scale::Large).cached_kill_radius),
            [7.0, 1.0]
        );
    }

    #[test]
    fn shooting_and_ramming_score_alike_and_the_saucer_scores_nothing() {
        let score = |attacker, (kind, scale)| {
            collide_objects(
                &ARCADE,
                &[make_arcade_object(attacker, Scale::Large), make_arcade_object(kind, scale)],
            )
            .players[0]
                .score
        };
        for attacker in [Missile, Ship] {
            assert_eq!(TARGETS.map(|target| score(attacker, target)), [20, 50, 100, 200, 1000]);
        }
        assert_eq!([Saucer, SaucerMissile].map(|attacker| score(attacker, TARGETS[0])), [0, 0]);
    }

    #[test]
    fn a_split_in_a_full_field_of_27_makes_one_fragment() {
        let mut game = new_game_without_spawns(&ARCADE);
        let slots = [(); 27].map(|()| insert_object(&mut game, make_arcade_object(Asteroid, Scale::Large)));
        split_or_kill_asteroid(&mut game, slots[5]);
        assert_eq!((count_asteroids(&game), game.pool[slots[5]].scale), (27, Scale::Medium));
    }

    #[test]
    fn the_first_of_three_ships_and_the_first_wave_come_after_2_06_seconds() {
        let mut game = new_game(&ARCADE, 1, 3);
        assert_eq!(run_until_event(&mut game, WaveStarted), 248);
        assert_eq!(
            (game.pool.is_active(0), game.players[0].spare_ships, count_asteroids(&game)),
            (true, 2, 4)
        );
    }

    #[test]
    fn each_10_000_points_earn_a_ship() {
        for (before, spare) in [(9_899, 3), (9_900, 4), (10_000, 3), (29_950, 4)] {
            let mut game = new_game_without_spawns(&ARCADE);
            game.state.players[0].score = before;
            insert_object(&mut game, make_arcade_object(Missile, Scale::Large));
            insert_object(&mut game, make_arcade_object(Asteroid, Scale::Small));
            check_collisions(&mut game);
            assert_eq!((game.players[0].spare_ships, has_event(&game, BonusShip)), (spare, spare == 4));
        }
    }

    #[test]
    fn a_wave_comes_2_68_seconds_after_the_last_and_waits_for_the_saucer() {
        let mut game = new_game(&ARCADE, 1, 3);
        let clear =
            |game: &mut Game| game.ranges.asteroids.iter().for_each(|slot| _ = game.pool.remove(slot));
        let wave_tick = run_until_event(&mut game, WaveStarted);
        clear(&mut game);
        assert_eq!(
            (run_until_event(&mut game, WaveStarted) - wave_tick, count_asteroids(&game)),
            (1 + 322, 6)
        );
        clear(&mut game);
        let saucer = insert_object(&mut game, make_arcade_object(Saucer, Scale::Large));
        run_ticks(&mut game, 1000);
        assert_eq!(game.wave, 2);
        game.pool.remove(saucer);
        run_ticks(&mut game, 1);
        assert_eq!(count_asteroids(&game), 8);
    }

    #[test]
    fn a_fragment_has_its_parents_velocity_and_a_kick_within_limits_and_no_spin() {
        let mut game = new_game_without_spawns(&ARCADE);
        let fragment = |_| {
            let slot = insert_object(
                &mut game,
                with_velocity(make_arcade_object(Asteroid, Scale::Large), 200.0, 0.0),
            );
            split_or_kill_asteroid(&mut game, slot);
            game.pool.remove(slot + 1);
            game.pool.remove(slot)
        };
        let fragments = Vec::from_fn(TRIALS, fragment);
        for SpaceObject { velocity, spin, .. } in &fragments {
            assert!(
                (77.0..=238.0).contains(&velocity.x)
                    && (46.0..=123.0).contains(&velocity.y.abs())
                    && *spin == 0
            );
        }
        assert_fraction(&fragments, |fragment| fragment.velocity.x == 238.0, 85.0 / 246.0);
        assert_fraction(&fragments, |fragment| fragment.velocity.y == -46.0, 46.0 / 246.0);
    }

    #[test]
    fn the_ship_turns_thrusts_and_slows_at_the_cabinets_rates() {
        let mut game = new_game_with_ship(&ARCADE);
        hold_button(&mut game, Button::Thrust, 120);
        assert_near(game.pool[0].velocity, vec2(234.0, 0.0));
        hold_button(&mut game, Button::Right, 120);
        assert!((game.pool[0].angle - 260.0).abs() < 0.01);
        assert!((game.pool[0].velocity.x - 234.0 * libm::expf(-0.241)).abs() < 0.1);
        game.pool.get_mut(0).angle = 45.0;
        hold_button(&mut game, Button::Thrust, 600);
        assert_eq!(game.pool[0].velocity, vec2(492.0, 492.0));
    }

    #[test]
    fn a_ship_returns_after_3_38_seconds_with_its_heading_and_the_saucer_leaves() {
        let mut game = new_game_with_ship(&ARCADE);
        game.world
            .pool
            .insert(0, SpaceObject { angle: 77.0, ..with_velocity(game.world.pool[0], 50.0, 0.0) });
        insert_object(&mut game, make_object(SaucerMissile, 512.0, 384.0));
        insert_object(&mut game, make_arcade_object(Saucer, Scale::Large));
        let destroyed_tick = run_until_event(&mut game, ShipDestroyed);
        assert_eq!(run_until_event(&mut game, ShipEmerged) - destroyed_tick, 406);
        let ship = game.pool[0];
        assert_eq!((ship.position, ship.velocity, ship.angle), (vec2(512.0, 384.0), Vec2::ZERO, 77.0));
        assert!(has_event(&game, SaucerLeft) && collect_objects(&game, Saucer).is_empty());
    }

    #[test]
    fn the_safe_distance_is_128() {
        for (x, safe) in [(227.0, false), (228.0, true)] {
            let mut game = new_game_without_spawns(&ARCADE);
            insert_object(&mut game, make_small_asteroid(x, 100.0));
            assert_eq!(safe_to_emerge(&game, &make_arcade_object(Ship, Scale::Large)), safe);
        }
    }

    #[test]
    fn a_missile_starts_12_ahead_is_capped_at_854_and_leaves_nothing_after_1_15_seconds() {
        let missile =
            |dx| new_missile(&ARCADE, &with_velocity(make_arcade_object(Ship, Scale::Large), dx, 30.0), 0.0);
        assert_eq!((missile(0.0).position, missile(8.0).velocity), (vec2(112.0, 100.0), vec2(500.0, 30.0)));
        assert_eq!(missile(492.0).velocity, vec2(854.0, 30.0));
        let mut game = new_game_with_ship(&ARCADE);
        press_button(&mut game, Button::Fire);
        run_ticks(&mut game, 138);
        assert_eq!(collect_kinds(&game), [Ship, Missile]);
        run_ticks(&mut game, 1);
        assert_eq!(collect_kinds(&game), [Ship]);
    }

    #[test]
    fn a_jump_takes_0_78_seconds_and_ends_at_rest() {
        let mut game = new_game_with_ship(&ARCADE);
        (0..19).for_each(|_| _ = insert_object(&mut game, make_small_asteroid(0.0, 0.0)));
        game.pool.get_mut(0).velocity = vec2(100.0, 50.0);
        press_button(&mut game, Button::Hyperspace);
        let jumped = game.tick;
        assert_eq!(
            (run_until_event(&mut game, ShipEmerged) - jumped, game.pool[0].velocity),
            (94, Vec2::ZERO)
        );
    }

    #[test]
    fn a_jump_is_riskier_with_fewer_asteroids_and_lands_96_from_the_edges() {
        for (asteroids, risk) in [(0, 0.25), (4, 0.25), (11, 0.125), (18, 1.0 / 32.0)] {
            assert!((sample_jumps(&ARCADE, asteroids).0 - risk).abs() < 0.02, "{asteroids}");
        }
        let (risk, landings) = sample_jumps(&ARCADE, 19);
        assert_eq!(risk, 0.0);
        assert!(
            landings
                .iter()
                .all(|position| (96.0..=928.0).contains(&position.x) && (96.0..=672.0).contains(&position.y))
        );
    }

    #[test]
    fn the_first_saucer_comes_8_26_seconds_into_a_wave() {
        let mut game = new_game(&ARCADE, 1, 3);
        let wave_tick = run_until_event(&mut game, WaveStarted);
        game.world.pool.update_each(game.world.ranges.asteroids, |asteroid| asteroid.velocity = Vec2::ZERO);
        // The timer stood still in the wave's first tick, as the ship came.
        assert_eq!(run_until_event(&mut game, SaucerEntered) - wave_tick, 992 + 1);
    }

    #[test]
    fn the_gaps_between_saucers_shrink_from_9_1_seconds_to_2_1() {
        let mut game = new_game_with_saucers(&ARCADE);
        let entries = [(); 22].map(|()| take_next_saucer(&mut game).spawn_tick);
        for (number, [last, next]) in entries.array_windows().enumerate() {
            let expected = (9.1 - 0.39 * number as f32).max(2.1);
            assert!((to_seconds(next - last) - expected).abs() < 0.03, "gap {number}");
        }
    }

    #[test]
    fn the_saucers_timer_stops_while_the_ship_is_away() {
        let entry = |duration_ticks| {
            let mut game = new_game_with_saucers(&ARCADE);
            run_ticks(&mut game, 10);
            let ship = game.pool.remove(0);
            run_ticks(&mut game, duration_ticks);
            game.pool.insert(0, ship);
            run_until_event(&mut game, SaucerEntered)
        };
        assert_eq!(entry(2000), entry(0) + 2000);
    }

    #[test]
    fn a_saucer_spawns_only_after_the_idle_timeout_or_below_the_asteroid_threshold() {
        for (wave, remaining, enters) in
            [(1, 6, false), (1, 5, true), (1, 0, false), (3, 7, true), (9, 10, false), (9, 9, true)]
        {
            let mut game = new_game_with_saucers(&ARCADE);
            game.state.wave = wave;
            (0..remaining).for_each(|_| _ = insert_object(&mut game, make_small_asteroid(300.0, 0.0)));
            for _ in 0..2 {
                let slot = insert_object(&mut game, make_small_asteroid(300.0, 0.0));
                split_or_kill_asteroid(&mut game, slot);
                run_ticks(&mut game, to_ticks(5.0));
            }
            assert_eq!(game.pool.any(game.ranges.saucers), enters, "{remaining} in wave {wave}");
            run_ticks(&mut game, to_ticks(0.25));
            assert!(game.pool.any(game.ranges.saucers));
        }
    }

    #[test]
    fn three_large_saucers_come_first_and_then_ever_fewer() {
        let sizes = |score, number: u32| -> Vec<_> {
            let mut game = new_game_with_ship(&ARCADE);
            game.state.players[0].score = score;
            Vec::from_fn(TRIALS, |_| sample_nth_saucer(&mut game, number).scale)
        };
        for (score, number, share) in [(50_000, 3, 1.0), (0, 4, 0.24), (29_999, 30, 0.07), (30_000, 4, 0.0)] {
            assert_fraction(&sizes(score, number), |&scale| scale == Scale::Large, share);
        }
    }

    #[test]
    fn a_saucer_crosses_from_either_side_at_123_and_leaves_at_the_far_edge() {
        let mut game = new_game_with_ship(&ARCADE);
        let saucers = Vec::from_fn(TRIALS, |_| sample_nth_saucer(&mut game, 1));
        for side in [-123.0, 123.0] {
            assert_fraction(&saucers, |saucer| saucer.velocity == vec2(side, 0.0), 0.5);
        }
        assert_fraction(&saucers, |saucer| saucer.position.y < 192.0, 0.25);

        let mut game = new_game_with_saucers(&ARCADE);
        run_until_event(&mut game, SaucerEntered);
        game.pool.remove(0);
        run_until_event(&mut game, SaucerLeft);
        assert!((game.events[0].object.unwrap().position.x - 512.0).abs() > 510.0);
    }

    #[test]
    fn a_saucer_climbs_goes_level_or_dives_with_odds_1_2_1() {
        for (dy, share) in [(-123.0, 0.25), (0.0, 0.5), (123.0, 0.25)] {
            assert_fraction(&sample_saucer_velocities(&ARCADE), |&course| course == vec2(123.0, dy), share);
        }
    }

    #[test]
    fn a_saucer_fires_after_1_17_seconds_and_then_every_0_65() {
        let mut game = new_game_with_saucers(&ARCADE);
        let [entered, first, second] =
            [SaucerEntered, SaucerFired, SaucerFired].map(|kind| run_until_event(&mut game, kind));
        assert_eq!((first - entered, second - first), (141, 79));
    }

    #[test]
    fn the_large_saucer_fires_anywhere_and_the_small_one_ever_nearer_to_the_ship() {
        for (scale, score, spread) in
            [(Scale::Large, 0, 180.0), (Scale::Small, 34_999, 22.0), (Scale::Small, 35_000, 11.0)]
        {
            let mut game = new_game_with_ship(&ARCADE);
            run_ticks(&mut game, 200);
            game.state.players[0].score = score;
            game.pool.get_mut(0).velocity = vec2(0.0, 300.0);
            let saucer = insert_object(
                &mut game,
                SpaceObject { position: vec2(200.0, 384.0), ..make_arcade_object(Saucer, scale) },
            );
            let errors: Vec<_> = sample_saucer_shots(&mut game, saucer)
                .iter()
                .map(|&shot| turn_between(0.0, heading(shot)).abs())
                .collect();
            assert!(errors.iter().all(|&error| error <= spread + 0.01));
            assert_fraction(&errors, |&error| error > spread / 2.0, 0.5);
        }
    }
}
