//! Returning an absent ship to the field, and ending the game when none is left.

use super::ship::{new_ship, spawn_ship};
use super::spawn_clearance::try_clear_spawn_area;
use super::{hyperspace, saucer};
use crate::math::vec2;
use crate::sim::event::{Event, EventKind, emit_event};
use crate::sim::game::World;
use crate::sim::mechanics;
use crate::sim::object::SpaceObject;
use crate::sim::rules::DefenseRules;
use crate::sim::state::ShipState;

/// With two players, each ship spawns this far to one side of the centre.
const SPAWN_OFFSET: f32 = 64.0;

#[inline]
pub fn start_respawn_timers(world: &mut World) {
    for player in world.state.players.iter_mut() {
        if player.ship_state == ShipState::AwaitingSpawn {
            player.respawn_timer.start(world.state.tick, world.rules.ship.respawn_ticks);
        }
    }
}

#[inline]
pub fn run_respawn_timers(world: &mut World) {
    for player_index in world.ranges.ships {
        let player = &world.players[player_index];
        if !player.respawn_timer.is_due(world.tick) {
            continue;
        }
        match (world.rules.defense, player.ship_state) {
            (DefenseRules::Hyperspace(rules), ShipState::InHyperspace(landing)) => {
                hyperspace::try_leave_hyperspace(world, &rules, player_index, landing)
            }
            _ if let Some(rules) = world.rules.versus => {
                mechanics::respawn_far_from_opponent(world, &rules, player_index)
            }
            _ if player.spare_ships == 0 => eliminate_player(world, player_index),
            (DefenseRules::Hyperspace(_), _) => respawn_if_safe(world, player_index),
            (DefenseRules::Shield(rules), _) => mechanics::respawn_with_shield(world, &rules, player_index),
        }
    }
}

fn respawn_if_safe(world: &mut World, player_index: usize) {
    let ship = new_spare_ship(world, player_index);
    if try_clear_spawn_area(world, &ship) {
        spawn_spare_ship(world, ship);
    }
}

/// Returns a player's next ship, at rest at the centre of the field.
pub fn new_spare_ship(world: &World, player_index: usize) -> SpaceObject {
    let side = (2 * player_index + 1) as f32 - world.players.len() as f32;
    let position = world.rules.field * 0.5 + vec2(side * SPAWN_OFFSET, 0.0);
    let last_ship = world.players[player_index].last_ship.filter(|_| world.rules.ship.keeps_heading);
    new_ship(&world.rules, player_index, position, last_ship.map_or(0.0, |ship| ship.angle))
}

/// Spawns `ship` at the cost of one spare ship.
pub fn spawn_spare_ship(world: &mut World, ship: SpaceObject) {
    world.state.players[usize::from(ship.owner)].spare_ships -= 1;
    if world.rules.ship.dismisses_saucers {
        saucer::dismiss_saucers(world);
    }
    spawn_ship(world, ship);
}

fn eliminate_player(world: &mut World, player_index: usize) {
    let player = &mut world.state.players[player_index];
    player.ship_state = ShipState::Eliminated;
    player.respawn_timer.cancel();
    if world.players.iter().all(|player| player.ship_state == ShipState::Eliminated) {
        world.state.over = true;
        emit_event(world, Event::new(EventKind::GameOver));
    }
}
