//! When a ship fires.

use super::missile::new_missile;
use crate::sim::event::{Event, EventKind, emit_event};
use crate::sim::game::{World, spawn_in};
use crate::sim::mechanics;
use crate::sim::timer::Timer;

/// Handles a held fire button. A new press always fires; holding fires only if the rules have a reload time.
#[inline]
pub fn handle_fire_input(world: &mut World, player_index: usize, is_new_press: bool) {
    let has_reloaded = || !world.players[player_index].reload_timer.is_counting(world.tick);
    if is_new_press || (world.rules.ship.reload_ticks.is_some() && has_reloaded()) {
        fire_weapon(world, player_index);
    }
}

fn fire_weapon(world: &mut World, player_index: usize) {
    let ship = world.pool[player_index];
    let missile = new_missile(&world.rules, &ship, ship.angle);
    let Some(slot) = spawn_in(world, world.ranges.player_missiles[player_index], missile) else { return };
    if let Some(reload_ticks) = mechanics::get_ship_rules(world).reload_ticks {
        world.state.players[player_index].reload_timer = Timer::after(world.tick, reload_ticks);
    }
    mechanics::on_ship_fired(world, &ship, slot);
    emit_event(world, Event::with_object(EventKind::ShipFired, ship));
}
