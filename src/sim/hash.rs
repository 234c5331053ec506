//! A hash of a game's state.
//!
//! Replays store it, so its inputs and their order are part of the replay format. New state may enter it only when
//! its rule is enabled.

use super::game::World;
use super::object::{KindData, SpaceObject};
use super::state::ShipState;
use super::timer::Timer;
use crate::math::Vec2;

/// Returns a 64-bit hash of the state of a game.
pub fn hash_game(world: &World) -> u64 {
    let (saucers, mechanics) = (&world.saucers, &world.mechanics);
    let mut hash =
        mix_words(0, [world.tick, world.wave, world.wave_size, saucers.spawn_count].map(u64::from));
    hash = mix_words(hash, [world.random.seed, world.over.into()]);
    hash = mix_timers(
        hash,
        [world.wave_timer, saucers.spawn_timer, saucers.idle_timer, saucers.fire_inhibit_timer],
    );
    hash = mix_timers(hash, [mechanics.chains.large_chain_timer]);
    for (slot, _) in world.pool.live(world.ranges.saucers) {
        let timers = saucers.timers[slot - world.ranges.saucers.start];
        hash = mix_timers(hash, [timers.zigzag, timers.shot, timers.exit]);
    }
    for (index, player) in world.players.iter().enumerate() {
        let (shield, power_ups) = (&mechanics.shields[index], &mechanics.power_ups[index]);
        let ship_state = match player.ship_state {
            ShipState::Flying => [0, 0],
            ShipState::AwaitingSpawn => [1, 0],
            ShipState::InHyperspace(landing) => [2, pack_vector(landing)],
            ShipState::Eliminated => [3, 0],
        };
        hash = mix_words(hash, ship_state);
        hash = mix_words(hash, [player.score, player.spare_ships.into(), player.held.to_bits().into()]);
        hash = mix_words(hash, [shield.charge.to_bits().into(), shield.is_raised.into()]);
        hash = mix_timers(hash, [player.respawn_timer, player.reload_timer, shield.respawn_timer]);
        hash = mix_timers(hash, [power_ups.spread_shot_timer, power_ups.rapid_fire_timer]);
    }
    for chain in mechanics.chains.records.iter().filter(|chain| chain.missile_count > 0) {
        hash = mix_words(
            hash,
            [chain.start_tick, chain.burst_count, chain.size, chain.multiplier].map(u64::from),
        );
    }
    if world.rules.expedition.is_some() {
        hash = super::mechanics::hash_run(hash, world);
    }
    hash = super::mechanics::hash_limits(hash, world);
    // Each object's hash is independent of the running hash, so the processor overlaps them.
    world
        .pool
        .live(world.ranges.all())
        .fold(hash, |hash, (slot, object)| mix_words(hash, [hash_object(slot, object)]))
}

fn hash_object(slot: usize, object: &SpaceObject) -> u64 {
    let [data_tag, data] = match object.kind_data {
        // A nova's missile differs from any other with no data by its slot and its scale.
        KindData::None | KindData::Nova => [0, 0],
        KindData::Outline(outline) => [1, outline],
        KindData::SplatSource(kind) => [2, kind as u8],
        KindData::Volatile(outline) => [3, outline],
        KindData::Chain(index) => [4, index],
        KindData::Shielded => [5, 0],
        KindData::Pickup(kind) => [6, kind as u8],
        KindData::Enemy(kind) => [7, kind as u8],
        KindData::Device(kind) => [8, kind as u8],
        KindData::Shot(kind, count) => [16 + kind as u8, count],
    };
    let [spin_low, spin_high] = object.spin.to_le_bytes();
    let tags =
        [object.kind as u8, object.scale.to_factor(), object.owner, data_tag, data, spin_low, spin_high, 0];
    let tick_and_angle = u64::from(object.spawn_tick) << 32 | u64::from(object.angle.to_bits());
    mix_words(
        slot as u64,
        [
            u64::from_le_bytes(tags),
            tick_and_angle,
            pack_vector(object.position),
            pack_vector(object.velocity),
        ],
    )
}

pub(super) fn pack_vector(vector: Vec2) -> u64 {
    u64::from(vector.x.to_bits()) << 32 | u64::from(vector.y.to_bits())
}

pub(super) fn mix_timers<const N: usize>(hash: u64, timers: [Timer; N]) -> u64 {
    mix_words(hash, timers.map(|timer| timer.due_tick().into()))
}

pub(super) fn mix_words<const N: usize>(hash: u64, words: [u64; N]) -> u64 {
    const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
    words.into_iter().fold(hash, |hash, word| {
        let mixed = (hash ^ word).wrapping_add(1).wrapping_mul(GOLDEN_RATIO);
        mixed ^ mixed >> 32
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::vec2;
    use crate::modes::SWARM;
    use crate::sim::testing::*;
    use crate::sim::{Button, Game, Scale, SpaceObjectType};
    use std::collections::BTreeSet;

    type Mutation = fn(&mut World);
    const TIMER: Timer = Timer::after(77, 0);

    /// One mutation for each field that the hash covers. The game has two players, and the second one's are mutated.
    const HASHED: &[Mutation] = &[
        |world| world.state.tick += 1,
        |world| world.state.over = true,
        |world| world.state.wave += 1,
        |world| world.state.wave_size += 1,
        |world| world.state.wave_timer = TIMER,
        |world| world.state.random.seed += 1,
        |world| world.state.players[1].score += 1,
        |world| world.state.players[1].spare_ships += 1,
        |world| world.state.players[1].ship_state = ShipState::Eliminated,
        |world| world.state.players[1].held = Button::Fire.into(),
        |world| world.state.players[1].reload_timer = TIMER,
        |world| world.state.players[1].respawn_timer = TIMER,
        |world| world.state.saucers.spawn_count += 1,
        |world| world.state.saucers.spawn_timer = TIMER,
        |world| world.state.saucers.idle_timer = TIMER,
        |world| world.state.saucers.fire_inhibit_timer = TIMER,
        |world| world.state.saucers.timers[0].zigzag = TIMER,
        |world| world.state.saucers.timers[0].shot = TIMER,
        |world| world.state.saucers.timers[0].exit = TIMER,
        |world| world.state.mechanics.shields[1].charge = 0.5,
        |world| world.state.mechanics.shields[1].is_raised = true,
        |world| world.state.mechanics.shields[1].respawn_timer = TIMER,
        |world| world.state.mechanics.power_ups[1].spread_shot_timer = TIMER,
        |world| world.state.mechanics.power_ups[1].rapid_fire_timer = TIMER,
        |world| world.state.mechanics.chains.large_chain_timer = TIMER,
        |world| world.state.mechanics.chains.records[3].start_tick += 1,
        |world| world.state.mechanics.chains.records[3].burst_count += 1,
        |world| world.state.mechanics.chains.records[3].size += 1,
        |world| world.state.mechanics.chains.records[3].multiplier += 1,
        |world| world.state.mechanics.chains.records[3].missile_count = 0,
        |world| world.pool.get_mut(SAUCER).position.x = 9_f32.next_up(),
        |world| world.pool.get_mut(SAUCER).position.y = 1.0,
        |world| world.pool.get_mut(SAUCER).velocity.x = 1.0,
        |world| world.pool.get_mut(SAUCER).velocity.y = 1.0,
        |world| world.pool.get_mut(SAUCER).angle = 1.0,
        |world| world.pool.get_mut(SAUCER).spawn_tick += 1,
        |world| world.pool.get_mut(SAUCER).kind = SpaceObjectType::Ship,
        |world| world.pool.get_mut(SAUCER).scale = Scale::Small,
        |world| world.pool.get_mut(SAUCER).owner = 1,
        |world| world.pool.get_mut(SAUCER).spin = -1,
        |world| world.pool.get_mut(SAUCER).kind_data = KindData::Shielded,
    ];

    /// The fields that the replay format omits. Each is a copy of hashed values, from this tick or an earlier one.
    const DERIVED: &[Mutation] = &[
        |world| world.state.wave_start_tick += 1,
        |world| world.state.next_splat_index += 1,
        |world| world.state.players[1].last_ship = Some(world.pool[SAUCER]),
        |world| world.pool.get_mut(SAUCER).cached_kill_radius = 1.0,
    ];

    const SAUCER: usize = 2;

    fn new_mutated_game(mutate: Mutation) -> Game {
        let mut game = new_multiplayer_game_without_spawns(&SWARM, 2);
        assert_eq!(insert_object(&mut game, make_object(SpaceObjectType::Saucer, 9.0, 9.0)), SAUCER);
        game.state.mechanics.chains.records[3].missile_count = 1;
        mutate(&mut game);
        game
    }

    /// Returns each leaf of the state's `Debug` output as its field path and value. Array indices are omitted.
    fn list_leaves(world: &World) -> Vec<(String, String)> {
        let (text, mut path) = (format!("{:#?}", (world.state, world.pool[SAUCER])), Vec::new());
        let leaves = text.lines().filter_map(|line| {
            path.truncate((line.len() - line.trim_start().len()) / 4);
            let (name, value) = line.trim().split_once(": ").unwrap_or(("", line.trim()));
            path.push(name);
            let is_leaf = value.ends_with(',') && !value.starts_with(['}', ']', ')']);
            is_leaf.then(|| (path.join("."), value.to_owned()))
        });
        leaves.collect()
    }

    #[test]
    fn the_hash_covers_every_field_that_is_not_derived() {
        let original_hash = hash_game(&new_mutated_game(|_| {}));
        for (mutations, is_hashed) in [(HASHED, true), (DERIVED, false)] {
            for (index, &mutate) in mutations.iter().enumerate() {
                assert_eq!(
                    hash_game(&new_mutated_game(mutate)) != original_hash,
                    is_hashed,
                    "mutation {index}"
                );
            }
        }
    }

    #[test]
    fn every_field_of_the_state_has_a_mutation() {
        let original = list_leaves(&new_mutated_game(|_| {}));
        let mut unmutated: BTreeSet<_> = original.iter().map(|(path, _)| path.as_str()).collect();
        for &mutate in HASHED.iter().chain(DERIVED) {
            let mutated = list_leaves(&new_mutated_game(mutate));
            unmutated
                .remove(original.iter().zip(&mutated).find(|(old, new)| old != new).unwrap().0.0.as_str());
        }
        // The state of an expedition and that of the limits are tested beside their own hashes.
        let own_hashes = ["..mechanics.run.", "..mechanics.limits."];
        unmutated.retain(|path| {
            !own_hashes.iter().any(|prefix| path.starts_with(prefix)) && !path.ends_with(".heat")
        });
        // The player count is setup: it decides how many records are hashed.
        assert_eq!(Vec::from_iter(unmutated), ["..players.count"]);
    }

    #[test]
    fn the_hash_covers_slots_and_landing_positions_but_not_free_slots() {
        let hash = |mutate| hash_game(&new_mutated_game(mutate));
        let distinct_hashes = BTreeSet::from([
            hash(|_| {}),
            hash(|world| _ = world.pool.remove(SAUCER)),
            hash(|world| world.pool.insert(100, world.pool[SAUCER])),
            hash(|world| world.pool.insert(101, world.pool[SAUCER])),
            hash(|world| world.state.players[0].ship_state = ShipState::InHyperspace(vec2(1.0, 2.0))),
            hash(|world| world.state.players[0].ship_state = ShipState::InHyperspace(vec2(1.0, 3.0))),
        ]);
        assert_eq!(distinct_hashes.len(), 6);
        assert_eq!(hash(|world| world.pool.objects[100] = world.pool[SAUCER]), hash(|_| {}));
    }
}
