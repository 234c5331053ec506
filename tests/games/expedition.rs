//! Whole expeditions, with random builds.

use crate::invariants::{assert_invariants, play_checked, randomize_controls};
use asteroids::autopilot::{compute_autopilot_controls, spin_and_fire};
use asteroids::math::vec2;
use asteroids::modes::EXPEDITION;
use asteroids::sim::broad_phase::Method;
use asteroids::sim::expedition::{MAX_TIER, Upgrade};
use asteroids::sim::rules::{AsteroidSpawnRules, Hull};
use asteroids::sim::{
    Controls, Game, Rules, TICK_SECONDS, hash_game, new_game, new_snapshot, restore_snapshot, step, to_ticks,
};
use fastrand::Rng;

/// A run of three sectors, each with a boss, on a quarter of the field.
fn make_short_rules(tier: u8, hull: Hull) -> Rules {
    let mut rules = Rules { field: vec2(EXPEDITION.field.x / 2.0, EXPEDITION.field.y / 2.0), ..EXPEDITION };
    let (AsteroidSpawnRules::Belts(belts), Some(expedition)) =
        (&mut rules.asteroid_spawn, &mut rules.expedition)
    else {
        unreachable!("an expedition has belts")
    };
    (belts.population, belts.count, belts.entry_distance, rules.ship.count) =
        (belts.population / 4, 2, 600.0, 50);
    (expedition.tier, expedition.hull, expedition.sector_count) = (tier, hull, 3);
    (expedition.initial_ore, expedition.ore_growth, expedition.boss_health) = (40, 0, 30);
    rules
}

/// Returns a short run in which every enemy spawns soon, with a random tier, hull and build.
fn new_random_run(rng: &mut Rng) -> Game {
    let mut rules = make_short_rules(rng.u8(1..=MAX_TIER), Hull::ALL[rng.u32(0..4) as usize]);
    rules.expedition.as_mut().unwrap().pressure_ticks = to_ticks(2.0);
    let mut game = new_game(&rules, 1 + usize::from(rng.bool()), rng.u64(..));
    step(&mut game, Controls::default());
    for loadout in &mut game.state.mechanics.run.loadouts {
        loadout.ranks = Upgrade::ALL.map(|upgrade| rng.u8(0..=upgrade.stats().max_rank));
        if loadout.get_rank(Upgrade::Railgun) > 0 {
            loadout.ranks[Upgrade::Lance as usize] = 1;
        }
    }
    game
}

/// The autopilot, with random buttons in a quarter of the seconds.
fn compute_erratic_controls(game: &Game, rng: &mut Rng, controls: Controls) -> Controls {
    if game.tick / to_ticks(1.0) % 4 == 3 {
        randomize_controls(rng, controls)
    } else {
        compute_autopilot_controls(game)
    }
}

#[test]
fn the_autopilot_wins_a_short_run_alone_and_in_a_pair() {
    for player_count in [1, 2] {
        let rules = make_short_rules(1, Hull::Pioneer);
        let game = play_checked(&rules, player_count, 1, to_ticks(600.0), |game, _| {
            compute_autopilot_controls(game)
        });
        assert!(
            game.over && game.mechanics.run.is_won() && game.wave == 3,
            "sector {} at tick {}",
            game.wave,
            game.tick
        );
    }
}

#[test]
fn a_parked_ship_never_leaves_the_first_sector_and_its_game_ends() {
    let game = play_checked(&EXPEDITION, 1, 1, to_ticks(600.0), |game, _| [spin_and_fire(game); 2]);
    assert!(game.over && game.wave == 1);
}

#[test]
fn random_builds_keep_the_invariants_and_no_missile_can_skip_a_target() {
    for seed in 0..8 {
        let (mut rng, mut controls) = (Rng::with_seed(seed), Controls::default());
        let mut game = new_random_run(&mut rng);
        let event_capacity = game.events.capacity();
        for _ in 0..to_ticks(25.0) {
            controls = compute_erratic_controls(&game, &mut rng, controls);
            step(&mut game, controls);
            assert_invariants(&game);
            assert_no_missile_can_skip(&game);
        }
        assert_eq!(game.events.capacity(), event_capacity);
    }
}

/// A missile that is aimed at the centre of the smallest and fastest asteroid must touch it in some tick.
fn assert_no_missile_can_skip(game: &Game) {
    let speeds = game.pool.live(game.ranges.asteroids).map(|(_, asteroid)| asteroid.velocity.length());
    let (asteroid_speed, asteroid_radius) = (speeds.fold(0.0, f32::max), game.rules.asteroid.sizes[2].radius);
    for (_, missile) in game.pool.live(game.ranges.missiles()) {
        let closing_distance = (missile.velocity.length() + asteroid_speed) * TICK_SECONDS;
        assert!(
            closing_distance < 2.0 * (asteroid_radius + missile.cached_kill_radius),
            "tick {}: {missile:?}",
            game.tick
        );
    }
}

#[test]
fn a_snapshot_gives_the_same_future_with_every_search_method() {
    let mut game = new_random_run(&mut Rng::with_seed(3));
    let play = |game: &mut Game, seconds| {
        (0..to_ticks(seconds)).for_each(|_| {
            let controls = compute_autopilot_controls(game);
            step(game, controls);
        });
        hash_game(game)
    };
    play(&mut game, 8.0);
    let (snapshot, expected) = (new_snapshot(&game), play(&mut game, 5.0));
    for method in [Method::Scan, Method::Grid, Method::All] {
        restore_snapshot(&mut game, &snapshot);
        game.scratch.options.method = Some(method);
        assert_eq!(play(&mut game, 5.0), expected, "{method:?}");
    }
}
