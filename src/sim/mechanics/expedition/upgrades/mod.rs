//! Upgrades: their table, the shots that they fire, and one file of behaviour for each family.

pub mod chain;
pub mod field;
pub mod gun;
pub mod hull;
mod shot;
mod table;

pub use field::{DEVICES_PER_PLAYER, DeviceKind};
pub use gun::is_lance_charged;
pub use shot::{MAX_SHOT_RADIUS, ShotKind, get_shot_life_ticks, shot_radius};
pub use table::{Family, Upgrade, UpgradeStats};

use crate::sim::event::{Event, EventKind, emit_event};
use crate::sim::game::World;
use crate::sim::get_latest_ship;

/// Returns a player's rank of `upgrade`, or 0 if it is not owned.
#[inline]
pub fn get_rank(world: &World, player_index: usize, upgrade: Upgrade) -> u8 {
    world.mechanics.run.loadouts[player_index].get_rank(upgrade)
}

/// Raises a player's rank of `upgrade` by one, and applies any immediate effect.
pub fn grant_upgrade(world: &mut World, player_index: usize, upgrade: Upgrade) {
    let loadout = &mut world.state.mechanics.run.loadouts[player_index];
    loadout.ranks[upgrade as usize] += 1;
    match upgrade {
        Upgrade::Plating => loadout.plate_count += 1,
        Upgrade::Repair => hull::repair_ship(world, player_index),
        _ => {}
    }
}

/// Records that a player's `upgrade` acted, and emits an event for that at most once in a tick.
fn record_activation(world: &mut World, player_index: usize, upgrade: Upgrade) {
    let run = &mut world.state.mechanics.run;
    if std::mem::replace(&mut run.loadouts[player_index].activation_clocks[upgrade as usize], run.clock)
        != run.clock
    {
        let (object, player) = (get_latest_ship(world, player_index), Some(player_index as u8));
        emit_event(
            world,
            Event { object, player, upgrade: Some(upgrade), ..Event::new(EventKind::UpgradeActivated) },
        );
    }
}

/// If a player owns `upgrade` and it has not acted for `cooldown_ticks`, records an activation and returns true.
fn try_activate(world: &mut World, player_index: usize, upgrade: Upgrade, cooldown_ticks: u32) -> bool {
    let run = &world.mechanics.run;
    let last_clock = run.loadouts[player_index].activation_clocks[upgrade as usize];
    let is_ready = get_rank(world, player_index, upgrade) > 0
        && (last_clock == 0 || run.clock - last_clock >= cooldown_ticks);
    if is_ready {
        record_activation(world, player_index, upgrade);
    }
    is_ready
}
