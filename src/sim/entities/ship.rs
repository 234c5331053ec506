//! A ship on the field: its controls, its spawning and its destruction.

use super::{hyperspace, saucer, splat, weapon};
use crate::math::{Vec2, direction, distance_squared, wrap_axis};
use crate::sim::controls::{Button, Buttons, Controls};
use crate::sim::event::{Cause, Event, EventKind, emit_event};
use crate::sim::game::{World, spawn_at};
use crate::sim::mechanics;
use crate::sim::object::{KindData, Scale, SpaceObject, SpaceObjectType, new_object};
use crate::sim::rules::{DefenseRules, Rules, ShipRules};
use crate::sim::state::ShipState;
use crate::sim::timer::TICK_SECONDS;

/// Below this speed, drag stops a ship. Otherwise its velocity would decay into denormals, which are slow.
const MIN_SPEED: f32 = 0.01;

#[inline]
pub fn control_ships(world: &mut World, controls: Controls) {
    for player_index in world.ranges.ships {
        let held = controls[player_index];
        let pressed = held.difference(std::mem::replace(&mut world.state.players[player_index].held, held));
        if !world.pool.is_active(player_index) {
            continue;
        }
        if world.pool[player_index].spawn_tick != world.tick {
            steer_ship(&mechanics::get_ship_rules(world), world.pool.get_mut(player_index), held);
        }
        if held.contains(Button::Fire) {
            weapon::handle_fire_input(world, player_index, pressed.contains(Button::Fire));
        }
        mechanics::control_ship(world, player_index, pressed);
        let [is_pressed, is_held] = [pressed, held].map(|buttons| buttons.contains(Button::Hyperspace));
        match world.rules.defense {
            DefenseRules::Hyperspace(rules) if is_pressed => {
                hyperspace::enter_hyperspace(world, &rules, player_index)
            }
            DefenseRules::Hyperspace(_) => {}
            DefenseRules::Shield(rules) => {
                mechanics::update_shield(world, &rules, player_index, is_pressed, is_held)
            }
        }
    }
}

/// Applies one tick of turning, and of thrust or drag.
#[inline]
fn steer_ship(rules: &ShipRules, ship: &mut SpaceObject, held: Buttons) {
    let turn = f32::from(i8::from(held.contains(Button::Right)) - i8::from(held.contains(Button::Left)));
    ship.angle = wrap_axis(ship.angle + turn * rules.turn_rate * TICK_SECONDS, 360.0);
    ship.velocity = if held.contains(Button::Thrust) {
        let velocity = ship.velocity + direction(ship.angle) * (rules.thrust * TICK_SECONDS);
        if rules.top_speed_on_each_axis {
            velocity.clamp_axes(rules.top_speed)
        } else {
            velocity.clamp_length(rules.top_speed)
        }
    } else if ship.velocity.dot(ship.velocity) < MIN_SPEED * MIN_SPEED {
        Vec2::ZERO
    } else {
        ship.velocity * (1.0 - rules.drag * TICK_SECONDS)
    };
}

/// Returns a player's ship, or its record from when it left the field. `None` before the first spawn.
pub fn get_latest_ship(world: &World, player_index: usize) -> Option<SpaceObject> {
    world.pool.get(player_index).copied().or(world.players[player_index].last_ship)
}

/// Returns the ship nearest to `position`, if any is on the field.
pub fn find_nearest_ship(world: &World, position: Vec2) -> Option<SpaceObject> {
    let distance = |ship: &SpaceObject| distance_squared(position, ship.position, world.rules.field);
    let ships = world.pool.live(world.ranges.ships).map(|(_, ship)| *ship);
    ships.min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

pub fn new_ship(rules: &Rules, player_index: usize, position: Vec2, angle: f32) -> SpaceObject {
    SpaceObject {
        angle,
        owner: player_index as u8,
        ..new_object(rules, SpaceObjectType::Ship, Scale::Large, position)
    }
}

pub fn spawn_ship(world: &mut World, ship: SpaceObject) {
    spawn_at(world, ship.owner.into(), ship);
    let player = &mut world.state.players[usize::from(ship.owner)];
    player.ship_state = ShipState::Flying;
    player.respawn_timer.cancel();
    saucer::on_ship_spawned(world);
    emit_event(world, Event::with_object(EventKind::ShipEmerged, ship));
}

/// Destroys the ship in `slot`, unless its shield is up or its plating absorbs the hit.
pub fn hit_ship(world: &mut World, slot: usize, attacker_kind: SpaceObjectType) {
    if world.pool[slot].kind_data != KindData::Shielded && !mechanics::try_absorb_hit(world, slot) {
        let ship = world.pool.remove(slot);
        destroy_ship(world, ship, Cause::Collision(attacker_kind));
    }
}

/// Records the destruction of `ship`, which is not in the pool.
pub fn destroy_ship(world: &mut World, ship: SpaceObject, cause: Cause) {
    let player = &mut world.state.players[usize::from(ship.owner)];
    (player.ship_state, player.last_ship) = (ShipState::AwaitingSpawn, Some(ship));
    player.respawn_timer.cancel();
    splat::spawn_splat(world, &ship);
    mechanics::on_ship_destroyed(world, &ship);
    emit_event(world, Event { cause: Some(cause), ..Event::with_object(EventKind::ShipDestroyed, ship) });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::vec2;
    use crate::modes::CLASSIC;
    use crate::sim::SpaceObjectType::*;
    use crate::sim::testing::*;

    #[test]
    fn a_ship_turns_250_degrees_a_second_either_way() {
        let mut game = new_game_with_ship(&CLASSIC);
        hold_button(&mut game, Button::Right, 120);
        assert!((game.pool[0].angle - 250.0).abs() < 0.01);
        hold_button(&mut game, Button::Left, 240);
        assert!((game.pool[0].angle - 110.0).abs() < 0.01);
    }

    #[test]
    fn thrust_adds_120_a_second_up_to_500() {
        let mut game = new_game_with_ship(&CLASSIC);
        hold_button(&mut game, Button::Thrust, 120);
        assert_near(game.pool[0].velocity, vec2(120.0, 0.0));
        hold_button(&mut game, Button::Thrust, 600);
        assert_near(game.pool[0].velocity, vec2(500.0, 0.0));
    }

    #[test]
    fn drag_slows_a_coasting_ship_to_a_stop() {
        let mut game = new_game_with_ship(&CLASSIC);
        game.pool.get_mut(0).velocity = vec2(0.0, 100.0);
        run_ticks(&mut game, 120);
        assert!((game.pool[0].velocity.y - 60.6).abs() < 0.1);
        run_ticks(&mut game, 3000);
        assert_eq!(game.pool[0].velocity, Vec2::ZERO);
    }

    #[test]
    fn holding_fire_shoots_once() {
        let mut game = new_game_with_ship(&CLASSIC);
        hold_button(&mut game, Button::Fire, 100);
        assert_eq!(collect_objects(&game, Missile).len(), 1);
    }

    #[test]
    fn a_press_made_with_no_ship_is_dropped() {
        for button in [Button::Fire, Button::Hyperspace] {
            let mut game = new_game_with_ship(&CLASSIC);
            destroy_player_ship(&mut game, 0);
            hold_button(&mut game, button, 400);
            assert_eq!(collect_kinds(&game), [Ship]);
        }
    }

    #[test]
    fn a_lost_ship_is_absent_after_three_seconds_and_present_a_tick_later() {
        let mut game = new_game_with_ship(&CLASSIC);
        *game.pool.get_mut(0) =
            SpaceObject { angle: 77.0, ..with_velocity(make_object(Ship, 9.0, 9.0), 5.0, 5.0) };
        insert_object(&mut game, make_small_asteroid(9.0, 9.0));
        run_until_event(&mut game, EventKind::ShipDestroyed);
        run_ticks(&mut game, 360);
        assert!(!game.pool.is_active(0));
        run_ticks(&mut game, 1);
        let ship = collect_objects(&game, Ship)[0];
        assert_eq!((ship.position, ship.velocity, ship.angle), (vec2(512.0, 512.0), Vec2::ZERO, 0.0));
    }

    #[test]
    fn a_ship_waits_for_an_asteroid_on_the_centre() {
        let mut game = new_game_with_ship(&CLASSIC);
        destroy_player_ship(&mut game, 0);
        let asteroid = insert_object(&mut game, make_object(Asteroid, 512.0, 512.0));
        run_ticks(&mut game, 1000);
        assert!(!game.pool.is_active(0));
        game.pool.remove(asteroid);
        run_ticks(&mut game, 1);
        assert!(game.pool.is_active(0));
    }

    #[test]
    fn the_game_ends_when_a_return_falls_due_so_the_last_missile_still_scores() {
        let mut game = new_game_with_ship(&CLASSIC);
        game.state.players[0].spare_ships = 0;
        insert_object(&mut game, make_small_asteroid(900.0, 512.0));
        press_button(&mut game, Button::Fire);
        insert_object(&mut game, make_object(SaucerMissile, 512.0, 512.0));
        let destroyed_tick = run_until_event(&mut game, EventKind::ShipDestroyed);
        assert_eq!(run_until_event(&mut game, EventKind::GameOver), destroyed_tick + 361);
        assert_eq!((game.over, game.players[0].score), (true, 100));
    }
}
