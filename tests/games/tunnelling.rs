//! No object passes through another between two ticks, under any accepted rule file.

use crate::invariants::randomize_controls;
use asteroids::autopilot::compute_autopilot_controls;
use asteroids::formats::rule_file::{RuleLimit, list_rule_limits, read_rules};
use asteroids::math::{Vec2, distance_squared, wrap, wrapped_offset};
use asteroids::modes::Mode;
use asteroids::sim::SpaceObjectType::*;
use asteroids::sim::{Controls, EventKind, Game, KindData, Rules, SpaceObject, TICK_SECONDS, new_game, step};
use fastrand::Rng;
use proptest::prelude::*;

const SMALL_ASTEROIDS: &str = "base = 'arcade'\nasteroid.small.radius = 2";
const FAST_MISSILES: &str = "base = 'arcade'\nmissile.speed = 3000\nmissile.top_speed = 3000";

/// The movement of an object that was on the field both before and after a tick.
struct Movement {
    start: SpaceObject,
    displacement: Vec2,
    radius: f32,
}

/// Measures displacements from positions. The velocity only selects the number of edges crossed.
fn list_movements(previous: &[(usize, SpaceObject)], game: &Game) -> Vec<Movement> {
    let to_movement = |&(slot, start): &(usize, SpaceObject)| {
        let end =
            game.pool.get(slot).filter(|end| end.spawn_tick == start.spawn_tick && end.kind != Splat)?;
        let (estimate, field) = (start.velocity * TICK_SECONDS, game.rules.field);
        let error = wrapped_offset(wrap(start.position + estimate, field), end.position, field);
        let radius = start.cached_kill_radius.min(end.cached_kill_radius);
        Some(Movement { start, displacement: estimate + error, radius })
    };
    previous.iter().filter_map(to_movement).collect()
}

/// Whether `attacker` would destroy `ship` in a match. A shield stops one missile in a tick, and survives a ship.
fn is_opponent(game: &Game, attacker: &SpaceObject, ship: &SpaceObject) -> bool {
    game.rules.versus.is_some()
        && attacker.owner != ship.owner
        && !attacker.is_ring_missile()
        && game.pool[ship.owner.into()].kind_data != KindData::Shielded
}

/// Whether two surviving objects came within two thirds of their contact distance, in steps of 5% of it.
fn is_skipped_hit(game: &Game, attacker: &Movement, target: &Movement) -> bool {
    let can_hit = match (attacker.start.kind, target.start.kind) {
        // A shielded ship destroys one saucer in a tick.
        (Ship, Saucer) => !game.events.iter().any(|event| event.kind == EventKind::SaucerDestroyed),
        (Missile, Asteroid | Saucer) | (SaucerMissile, Asteroid | Ship) => true,
        (Missile | Ship, Ship) => is_opponent(game, &attacker.start, &target.start),
        (Ship, Asteroid | Pickup) | (Saucer, Asteroid) => true,
        _ => false,
    };
    if !can_hit {
        return false;
    }
    let (field, contact_distance) = (game.rules.field, attacker.radius + target.radius);
    let measure_distance = |fraction: f32| {
        let [a, b] = [attacker, target]
            .map(|movement| wrap(movement.start.position + movement.displacement * fraction, field));
        distance_squared(a, b, field).sqrt()
    };
    let (start_distance, path_length) =
        (measure_distance(0.0), (attacker.displacement - target.displacement).length());
    // Without sweeping, as in the built-in modes, an object that spawns in contact is first tested after it moves.
    let is_new = attacker.start.spawn_tick.max(target.start.spawn_tick) + 1 == game.tick;
    if start_distance > contact_distance + path_length
        || (!game.rules.swept_collisions && is_new && start_distance <= contact_distance)
    {
        return false;
    }
    let step_count = (20.0 * path_length / contact_distance) as u32 + 1;
    (0..=step_count)
        .any(|index| measure_distance(index as f32 / step_count as f32) < contact_distance * 2.0 / 3.0)
}

/// Plays `tick_count` ticks, and returns the number of hits that were skipped.
fn count_skipped_hits(
    rules: &Rules,
    player_count: usize,
    seed: u64,
    tick_count: u32,
    mut pilot: impl FnMut(&Game, Controls) -> Controls,
) -> usize {
    let (mut game, mut controls, mut skip_count) =
        (new_game(rules, player_count, seed), Controls::default(), 0);
    for _ in 0..tick_count {
        let previous: Vec<_> =
            game.pool.live(game.ranges.all()).map(|(slot, object)| (slot, *object)).collect();
        controls = pilot(&game, controls);
        step(&mut game, controls);
        let movements = list_movements(&previous, &game);
        for attacker in movements.iter().filter(|movement| movement.start.kind != Asteroid) {
            skip_count += movements.iter().filter(|target| is_skipped_hit(&game, attacker, target)).count();
        }
    }
    skip_count
}

/// Generates a crowded rule file with random speeds and radii, biased towards high speeds and small radii.
fn generate_fast_rule_file(rng: &mut Rng) -> String {
    let modes = [Mode::Classic, Mode::Arcade, Mode::Swarm, Mode::Versus];
    let (mode, mutation_interval) = (modes[rng.u32(0..4) as usize], rng.u32(1..12));
    let mut text = format!("base = {:?}\n", mode.name());
    for RuleLimit { key, range, .. } in list_rule_limits(mode.rules()) {
        let (min, max) = range.into_inner();
        let value = match key.rsplit('.').next().unwrap() {
            "width" | "height" => min + 600.0 * rng.f64() * rng.f64(),
            "first_delay" | "return_delay" | "delay" | "gap" | "first_shot" | "after_wave" | "lull" => 0.2,
            "tether" | "entry_distance" | "after_return" | "shield_time" | "safe_distance" => min,
            "population" | "first_size" | "largest" | "nova_missiles" => 12.0,
            _ if key == "ship.count" => max,
            _ if key == "asteroid.slots" || key == "chain.missile_slots" => 40.0,
            _ if rng.u32(0..mutation_interval) > 0 => continue,
            "radius" | "saucer_slowdown" => min + (max - min) * 0.1 * rng.f64().powi(4),
            "speed" | "top_speed" | "magnet_speed" | "first_speed" | "kick" | "fastest" | "thrust" => {
                max - (max - min) * rng.f64() * rng.f64()
            }
            _ => continue,
        };
        text += &format!("{key} = {value}\n");
    }
    text
}

#[test]
fn small_asteroids_and_fast_missiles_skip_hits_only_without_sweeping() {
    for file in [SMALL_ASTEROIDS, FAST_MISSILES] {
        let rules = read_rules(file).unwrap().1;
        let count_skips = |rules: Rules| -> usize {
            let pilot = |game: &_, _| compute_autopilot_controls(game);
            (0..4).map(|seed| count_skipped_hits(&rules, 1, seed, 15_000, pilot)).sum()
        };
        assert_eq!(count_skips(rules), 0, "{file}");
        assert!(count_skips(Rules { swept_collisions: false, ..rules }) > 0, "{file}");
    }
}

proptest! {
    #![proptest_config(crate::seeded(150))]
    #[test]
    fn no_hit_is_skipped_under_any_accepted_rules(seed: u64) {
        let mut rng = Rng::with_seed(seed);
        let file = generate_fast_rule_file(&mut rng);
        let (rules, player_count) = (read_rules(&file).unwrap().1, 1 + usize::from(rng.bool()));
        let pilot = |_: &_, held| randomize_controls(&mut rng, held);
        prop_assert_eq!(count_skipped_hits(&rules, player_count, seed, 1500, pilot), 0, "{}", file);
    }
}
