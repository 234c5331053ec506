//! However the broad phase searches, a collision pass has the result of testing every pair.

use crate::scenes::{SceneLayout, SceneSet, find_pairs_broad_phase, find_pairs_brute_force};
use crate::snapshots::fill_free_slots_with_garbage;
use asteroids::math::{direction, vec2, wrap};
use asteroids::modes::{CLASSIC, SWARM};
use asteroids::sim::SpaceObjectType::*;
use asteroids::sim::broad_phase::{BroadPhase, Method, SearchOptions};
use asteroids::sim::{Game, Rules, Scale, SpaceObject, check_collisions, hash_game, new_game, new_object};
use asteroids::vector_levels;
use fastrand::Rng;
use proptest::prelude::*;

/// The scan and the grid, with each set of vector instructions.
pub fn list_search_options() -> impl Iterator<Item = SearchOptions> {
    vector_levels().flat_map(|level| {
        [Method::Scan, Method::Grid].map(|method| SearchOptions { level, method: Some(method) })
    })
}

/// Returns a game with every kind of object, some on the edges and some at exactly their contact distance.
fn new_edge_case_game(rules: &Rules, rng: &mut Rng) -> Game {
    let mut game = new_game(rules, 2, 1);
    game.state.tick = 1;
    fill_free_slots_with_garbage(&mut game, rng);
    let (ranges, field, mut objects) = (game.ranges, rules.field, Vec::<SpaceObject>::new());
    for (range, kind) in [
        (ranges.asteroids, Asteroid),
        (ranges.pickups, Pickup),
        (ranges.saucers, Saucer),
        (ranges.ships, Ship),
        (ranges.saucer_missiles, SaucerMissile),
        (ranges.player_missiles[0], Missile),
    ] {
        for slot in range {
            let scale = [Scale::Small, Scale::Medium, Scale::Large][rng.u32(0..3) as usize];
            let mut object = new_object(rules, kind, scale, vec2(rng.f32() * field.x, rng.f32() * field.y));
            object.owner = if kind == Ship { slot as u8 } else { 0 };
            match rng.u32(0..6) {
                0 => continue,
                1 => object.position.x = 0.0,
                2 => object.position.y = field.y.next_down(),
                3 | 4 if kind != Asteroid && !objects.is_empty() => {
                    // Half of the targets are among the most recent, which are not asteroids.
                    let first = if rng.bool() { 0 } else { objects.len().saturating_sub(12) };
                    let target = objects[rng.u32(first as u32..objects.len() as u32) as usize];
                    let distance = target.cached_kill_radius + object.cached_kill_radius;
                    object.position =
                        wrap(target.position + direction(15.0 * rng.u32(0..24) as f32) * distance, field);
                }
                _ => {}
            }
            game.pool.insert(slot, object);
            objects.push(object);
        }
    }
    game
}

#[test]
fn the_grid_finds_a_pair_in_the_far_corner_where_rounding_can_leave_the_field() {
    let mut layout = SceneLayout::new(1, 1);
    let mut scenes = SceneSet::new(&layout, 1, &mut Rng::with_seed(1));
    for side in (512..1500).map(|side| side as f32) {
        layout.rules.field = vec2(side, side);
        scenes
            .objects
            .iter_mut()
            .for_each(|object| object.position = vec2(side.next_down(), side.next_down()));
        let (mut scratch, mut actual, mut expected) =
            (BroadPhase::new(&layout.rules, &layout.ranges), Vec::new(), Vec::new());
        let scene = scenes.list_scenes()[0];
        scratch.options.method = Some(Method::Grid);
        find_pairs_broad_phase(&layout, &mut scratch, &scene, &mut actual);
        find_pairs_brute_force(&layout, &scene, &mut expected);
        assert_eq!((actual.len(), &actual), (1, &expected), "side {side}");
    }
}

proptest! {
    #![proptest_config(crate::seeded(300))]
    #[test]
    fn every_search_gives_the_result_of_testing_every_pair(
        mut rules in prop::sample::select(vec![CLASSIC, SWARM]),
        asteroid_slots in prop_oneof![0_u32..70, 0_u32..700],
        missile_slots in 0_u32..80,
        // A tiny field is so crowded that the pair buffer overflows.
        [width, height] in prop::array::uniform2(prop_oneof![100.0_f32..300.0, 512.0_f32..16_000.0]),
        seed: u64,
    ) {
        (rules.field, rules.asteroid.slots, rules.ship.missile_slots) = (vec2(width, height), asteroid_slots, missile_slots);
        let collide = |options| {
            let mut game = new_edge_case_game(&rules, &mut Rng::with_seed(seed));
            game.scratch.options = options;
            check_collisions(&mut game);
            (hash_game(&game), game.world.events)
        };
        let expected = collide(SearchOptions { level: fearless_simd::Level::new(), method: Some(Method::All) });
        for options in list_search_options() {
            prop_assert_eq!(&collide(options), &expected, "{:?}", options);
        }
    }
}
