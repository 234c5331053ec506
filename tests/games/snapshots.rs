//! A snapshot holds all the state: nothing in a free slot or in scratch affects the future.

use crate::invariants::randomize_controls;
use asteroids::math::vec2;
use asteroids::modes::Mode;
use asteroids::sim::SpaceObjectType::*;
use asteroids::sim::{
    Controls, Event, Game, KindData, Rules, Scale, SpaceObject, hash_game, new_game, new_snapshot,
    reset_game, restore_snapshot, save_snapshot, step,
};
use fastrand::Rng;
use proptest::prelude::*;

/// Writes random records, of any kind and with any floats, into every free slot that the rules use.
pub fn fill_free_slots_with_garbage(game: &mut Game, rng: &mut Rng) {
    for slot in game.ranges.all() {
        let mut draw_float = || match rng.u32(0..8) {
            0 => f32::from_bits(rng.u32(..)),
            1 => [f32::NAN, f32::INFINITY, -1e9][rng.u32(0..3) as usize],
            _ => rng.f32() * 1024.0,
        };
        let garbage = SpaceObject {
            position: vec2(draw_float(), draw_float()),
            velocity: vec2(draw_float(), draw_float()),
            cached_kill_radius: draw_float(),
            angle: draw_float(),
            spawn_tick: rng.u32(0..2000),
            kind: [Asteroid, Ship, Saucer, Missile][rng.u32(0..4) as usize],
            scale: Scale::Small,
            owner: rng.u8(..),
            spin: rng.i16(..),
            kind_data: KindData::Chain(rng.u8(..)),
        };
        if !game.pool.is_active(slot) {
            game.pool.insert(slot, garbage);
            game.pool.remove(slot);
        }
    }
}

/// A mode, with few enough asteroids to be quick and a field small enough for frequent deaths.
fn shrink_rules(mode: Mode) -> Rules {
    let mut rules = *mode.rules();
    rules.asteroid.slots = rules.asteroid.slots.min(300);
    rules.field = vec2(rules.field.x.min(3000.0), rules.field.y.min(2000.0));
    rules
}

/// Plays random controls, and returns the hash and the events after each tick. With `garbage`, it overwrites the
/// free slots ten times a second.
fn play_ticks(
    game: &mut Game,
    seed: u64,
    tick_count: u32,
    mut garbage: Option<Rng>,
) -> Vec<(u64, Vec<Event>)> {
    let (mut rng, mut controls) = (Rng::with_seed(seed), Controls::default());
    let play_tick = |index| {
        if let Some(garbage) = garbage.as_mut().filter(|_| index % 12 == 0) {
            fill_free_slots_with_garbage(game, garbage);
        }
        controls = randomize_controls(&mut rng, controls);
        step(game, controls);
        (hash_game(game), game.events.clone())
    };
    (0..tick_count).map(play_tick).collect()
}

proptest! {
    #![proptest_config(crate::seeded(48))]

    #[test]
    fn a_snapshot_restored_among_garbage_has_the_same_future(
        mode in prop::sample::select(&Mode::ALL[..]),
        player_count in 1_usize..=2,
        saved_tick in 0_u32..4000,
        seed: u64,
    ) {
        let [mut original, mut restored] = [seed, !seed].map(|seed| new_game(&shrink_rules(mode), player_count, seed));
        let mut snapshot = new_snapshot(&restored);
        play_ticks(&mut original, seed, saved_tick, None);
        play_ticks(&mut restored, seed, 1500, None);
        save_snapshot(&original, &mut snapshot);
        restore_snapshot(&mut restored, &snapshot);
        prop_assert!(play_ticks(&mut restored, 1, 2500, Some(Rng::with_seed(seed))) == play_ticks(&mut original, 1, 2500, None));
    }

    #[test]
    fn a_reset_game_equals_a_new_game(mode in prop::sample::select(&Mode::ALL[..]), player_count in 1_usize..=2, seed: u64) {
        let [mut new, mut reset] = [seed, !seed].map(|seed| new_game(&shrink_rules(mode), player_count, seed));
        play_ticks(&mut reset, seed, 1500, None);
        reset_game(&mut reset, seed);
        prop_assert_eq!(reset.state, new.state);
        prop_assert!(play_ticks(&mut reset, 1, 1000, None) == play_ticks(&mut new, 1, 1000, None));
    }
}

#[test]
fn saving_restoring_resetting_and_stepping_a_clone_do_not_allocate() {
    for mode in Mode::ALL {
        let mut game = new_game(mode.rules(), 2, 1).clone();
        let mut snapshot = new_snapshot(&game);
        let allocations = allocation_counter::measure(|| {
            (0..900).for_each(|_| step(&mut game, Controls::default()));
            save_snapshot(&game, &mut snapshot);
            reset_game(&mut game, 2);
            restore_snapshot(&mut game, &snapshot);
        });
        assert_eq!((allocations.count_total, game.tick), (0, 900), "{mode:?}");
    }
}
