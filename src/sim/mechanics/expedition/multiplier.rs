//! The score multiplier, which chains and near misses raise and a death resets.

use super::search::{find_nearest, get_offset, is_scan_due};
use super::upgrades::field::on_near_miss;
use crate::sim::event::{Event, EventKind, emit_event};
use crate::sim::game::World;
use crate::sim::object::{KindData, SpaceObject};
use crate::sim::timer::{Timer, to_ticks};

const MAX_MULTIPLIER: f32 = 5.0;
/// A chain adds [`CHAIN_GAIN`] at this size, and at each doubling of it.
const CHAIN_STEP_SIZE: u32 = 50;
const CHAIN_GAIN: f32 = 0.25;
const NEAR_MISS_GAIN: f32 = 0.1;
/// The largest gap between kill circles that is a near miss.
const NEAR_MISS_GAP: f32 = 26.0;
/// The least relative speed of a near miss.
const NEAR_MISS_SPEED: f32 = 140.0;
const NEAR_MISS_INTERVAL_TICKS: u32 = to_ticks(0.6);

/// Returns the factor on every score of `owner`. It does not apply to the ending's chain, which takes no skill.
pub fn get_player_multiplier(world: &World, owner: u8) -> u32 {
    let run = &world.mechanics.run;
    if run.is_won() { 1 } else { run.loadouts[usize::from(owner)].multiplier as u32 }
}

fn raise_multiplier(world: &mut World, owner: u8, gain: f32) {
    let multiplier = &mut world.state.mechanics.run.loadouts[usize::from(owner)].multiplier;
    *multiplier = (*multiplier + gain).min(MAX_MULTIPLIER);
}

pub fn reset_multiplier(world: &mut World, owner: u8) {
    world.state.mechanics.run.loadouts[usize::from(owner)].multiplier = 1.0;
}

pub fn add_chain_hit(world: &mut World, owner: u8, chain_size: u32) {
    if chain_size.is_multiple_of(CHAIN_STEP_SIZE) && (chain_size / CHAIN_STEP_SIZE).is_power_of_two() {
        raise_multiplier(world, owner, CHAIN_GAIN);
    }
}

/// Rewards an unshielded ship that has just passed close to an asteroid.
pub fn detect_near_miss(world: &mut World, player_index: usize) {
    let (run, clock) = (&world.mechanics.run, world.mechanics.run.clock);
    let Some(&ship) = world.pool.get(player_index) else { return };
    if !is_scan_due(world, 1 + player_index)
        || ship.kind_data == KindData::Shielded
        || run.loadouts[player_index].near_miss_timer.is_counting(clock)
    {
        return;
    }
    let max_distance = ship.cached_kill_radius + world.rules.asteroid.max_radius() + NEAR_MISS_GAP;
    let is_fast = |asteroid: &SpaceObject| (asteroid.velocity - ship.velocity).length() > NEAR_MISS_SPEED;
    let Some(slot) = find_nearest(world, world.ranges.asteroids, ship.position, max_distance, is_fast) else {
        return;
    };
    let (asteroid, offset) = (&world.pool[slot], get_offset(world, ship.position, slot));
    let is_receding = offset.dot(asteroid.velocity - ship.velocity) > 0.0;
    if is_receding && offset.length() - asteroid.cached_kill_radius - ship.cached_kill_radius < NEAR_MISS_GAP
    {
        world.state.mechanics.run.loadouts[player_index].near_miss_timer =
            Timer::after(clock, NEAR_MISS_INTERVAL_TICKS);
        raise_multiplier(world, ship.owner, NEAR_MISS_GAIN);
        on_near_miss(world, player_index);
        emit_event(world, Event::with_object(EventKind::NearMiss, ship));
    }
}
