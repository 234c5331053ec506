//! Entering hyperspace, leaving it, and the roll that can destroy a ship as it leaves.

use super::asteroid::count_asteroids;
use super::ship::{destroy_ship, new_ship, spawn_ship};
use super::spawn_clearance::try_clear_spawn_area;
use crate::math::{Vec2, vec2};
use crate::sim::event::{Cause, Event, EventKind, emit_event};
use crate::sim::game::World;
use crate::sim::object::SpaceObject;
use crate::sim::rules::HyperspaceRules;
use crate::sim::state::ShipState;

/// Whether `roll` destroys a ship as it leaves hyperspace. That is likelier with a lower `asteroid_count`.
pub fn hyperspace_failure(rules: &HyperspaceRules, roll: u32, asteroid_count: u32) -> bool {
    roll >= asteroid_count + rules.failure_offset
}

/// Removes a player's ship from the field and draws its landing position.
pub fn enter_hyperspace(world: &mut World, rules: &HyperspaceRules, player_index: usize) {
    let (field, ship, state) = (world.rules.field, world.pool.remove(player_index), &mut world.state);
    let mut draw_coordinate = |size: f32| state.random.draw_between(rules.margin, size - rules.margin);
    let landing = vec2(draw_coordinate(field.x), draw_coordinate(field.y));
    let player = &mut state.players[player_index];
    (player.ship_state, player.last_ship) = (ShipState::InHyperspace(landing), Some(ship));
    player.respawn_timer.start(state.tick, rules.duration_ticks);
    emit_event(world, Event::with_object(EventKind::ShipJumped, ship));
}

/// Returns a player's ship to the field at `landing`, unless it must wait for that position to be safe.
pub fn try_leave_hyperspace(world: &mut World, rules: &HyperspaceRules, player_index: usize, landing: Vec2) {
    let Some(departed) = world.players[player_index].last_ship else { return };
    let velocity = if rules.keeps_velocity { departed.velocity } else { Vec2::ZERO };
    let ship = SpaceObject { velocity, ..new_ship(&world.rules, player_index, landing, departed.angle) };
    if rules.waits_for_safety && !try_clear_spawn_area(world, &ship) {
        return;
    }
    let must_roll = world.state.random.draw_bool(rules.roll_probability);
    let roll = rules.min_roll + world.state.random.draw_u32(0..rules.roll_count) * rules.roll_step;
    if must_roll && hyperspace_failure(rules, roll, count_asteroids(world)) {
        destroy_ship(world, ship, Cause::HyperspaceFailure);
    } else {
        spawn_ship(world, ship);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::modes::CLASSIC;
    use crate::sim::Button;
    use crate::sim::Game;
    use crate::sim::SpaceObjectType::*;
    use crate::sim::testing::*;

    fn jump_with_failure_offset(failure_offset: u32) -> (Game, Vec2) {
        let mut game = new_game_with_ship(&CLASSIC);
        game.rules.defense = crate::sim::rules::DefenseRules::Hyperspace(HyperspaceRules {
            failure_offset,
            ..crate::modes::classic::HYPERSPACE
        });
        let ship = game.pool.get_mut(0);
        (ship.velocity, ship.angle) = (vec2(200.0, 300.0), 37.5);
        game.rules.ship.drag = 0.0;
        press_button(&mut game, Button::Hyperspace);
        game.rules.ship.drag = CLASSIC.ship.drag;
        let ShipState::InHyperspace(landing) = game.players[0].ship_state else {
            panic!("the ship did not jump")
        };
        (game, landing)
    }

    #[test]
    fn a_jump_fails_when_the_roll_reaches_the_asteroids_plus_44() {
        let cases = [(62, 19), (62, 18), (45, 0), (44, 0), (43, 0)];
        let fails = cases
            .map(|(roll, asteroids)| hyperspace_failure(&crate::modes::classic::HYPERSPACE, roll, asteroids));
        assert_eq!(fails, [false, true, true, true, false]);
    }

    #[test]
    fn a_ship_returns_after_three_seconds_with_its_velocity_and_heading_at_no_cost() {
        let (mut game, landing) = jump_with_failure_offset(63);
        run_ticks(&mut game, 360);
        assert_eq!(collect_kinds(&game), []);
        run_ticks(&mut game, 1);
        let ship = collect_objects(&game, Ship)[0];
        assert_eq!((ship.position, ship.velocity, ship.angle), (landing, vec2(200.0, 300.0), 37.5));
        assert_eq!(game.players[0].spare_ships, 3);
    }

    #[test]
    fn a_failed_jump_leaves_a_splat_at_the_landing_point_and_costs_a_ship() {
        let (mut game, landing) = jump_with_failure_offset(0);
        run_ticks(&mut game, 361);
        assert_eq!((collect_kinds(&game), collect_objects(&game, Splat)[0].position), (vec![Splat], landing));
        let destroyed_tick = game.tick;
        assert_eq!(run_until_event(&mut game, EventKind::ShipEmerged), destroyed_tick + 361);
        assert_eq!((game.pool[0].position, game.players[0].spare_ships), (vec2(512.0, 512.0), 2));
    }

    #[test]
    fn the_landing_waits_until_it_is_safe() {
        let (mut game, landing) = jump_with_failure_offset(63);
        let asteroid = insert_object(&mut game, make_small_asteroid(landing.x, landing.y));
        run_ticks(&mut game, 500);
        assert!(!game.pool.is_active(0));
        game.pool.remove(asteroid);
        run_ticks(&mut game, 1);
        assert_eq!((game.pool.is_active(0), game.pool[0].position), (true, landing));
    }

    #[test]
    fn the_last_ship_can_still_jump_and_return() {
        let (mut game, _) = jump_with_failure_offset(63);
        game.state.players[0].spare_ships = 0;
        run_ticks(&mut game, 361);
        assert!(game.pool.is_active(0) && !game.over);
    }

    #[test]
    fn small_asteroids_enter_the_odds_and_landings_keep_their_margin() {
        for (asteroids, expected) in [(0, 19.0 / 63.0), (10, 9.0 / 63.0), (19, 0.0)] {
            let (failures, landings) = sample_jumps(&CLASSIC, asteroids);
            assert!((failures - expected).abs() < 0.025, "{failures} with {asteroids} asteroids");
            assert!(
                landings
                    .iter()
                    .flat_map(|position| [position.x, position.y])
                    .all(|position| (102.4..=921.6).contains(&position))
            );
        }
    }
}
