//! The tether that keeps two ships within one view.

use crate::math::{Vec2, vec2, wrap, wrapped_offset};
use crate::sim::game::World;
use crate::sim::timer::TICK_SECONDS;

/// Returns by how much `position` exceeds the tether's length from the other player's ship, on each axis.
pub(super) fn compute_overshoot(world: &World, player_index: usize, position: Vec2) -> Vec2 {
    let other = world.pool.live(world.ranges.ships).find(|&(slot, _)| slot != player_index);
    world.rules.ship.tether_length.zip(other).map_or(Vec2::ZERO, |(length, (_, other))| {
        let offset = wrapped_offset(other.position, position, world.rules.field);
        offset - offset.clamp_axes(length)
    })
}

/// Moves each ship back by half the overshoot, and equalises their velocities on an axis where they are separating.
pub(super) fn apply_tether(world: &mut World) {
    if world.pool.count(world.ranges.ships) < 2 {
        return;
    }
    let overshoot = compute_overshoot(world, 1, world.pool[1].position);
    let relative_velocity = world.pool[1].velocity - world.pool[0].velocity;
    let separation_speed = |overshoot: f32, speed: f32| if overshoot * speed > 0.0 { speed } else { 0.0 };
    let correction = vec2(
        separation_speed(overshoot.x, relative_velocity.x),
        separation_speed(overshoot.y, relative_velocity.y),
    );
    for (slot, factor) in [(0, 0.5), (1, -0.5)] {
        let ship = world.pool.get_mut(slot);
        ship.position = wrap(ship.position + overshoot * factor, world.rules.field);
        ship.velocity += correction * factor;
    }
}

/// Changes each ship's velocity by half of what keeps this tick's movement within the tether's length.
pub(super) fn constrain_velocities(world: &mut World) {
    if world.pool.count(world.ranges.ships) < 2 {
        return;
    }
    let displacement = (world.pool[1].velocity - world.pool[0].velocity) * TICK_SECONDS;
    let overshoot =
        compute_overshoot(world, 1, wrap(world.pool[1].position + displacement, world.rules.field));
    for (slot, factor) in [(0, 0.5), (1, -0.5)] {
        let ship = world.pool.get_mut(slot);
        ship.velocity =
            (ship.velocity + overshoot * (factor / TICK_SECONDS)).clamp_axes(world.rules.ship.top_speed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::Game;
    use crate::sim::SpaceObjectType::Ship;
    use crate::sim::testing::*;
    use crate::sim::{Button, Buttons, EventKind, SpaceObject, Timer, step};

    #[test]
    fn one_ship_tows_the_other_and_a_lost_one_returns_within_reach() {
        let mut game = new_multiplayer_game_without_spawns(&SWARM_WITHOUT_BELTS, 2);
        let offset =
            |game: &Game| wrapped_offset(game.pool[1].position, game.pool[0].position, game.rules.field);
        let run_with_thrust =
            |game: &mut Game| (0..1200).for_each(|_| step(game, [Button::Thrust.into(), Buttons::NONE]));
        [0, 1].into_iter().for_each(|owner| {
            _ = insert_object(&mut game, SpaceObject { owner, ..make_object(Ship, 12_000.0, 50.0) })
        });
        run_with_thrust(&mut game);
        assert!((offset(&game).x - 800.0).abs() < 0.01 && game.pool[1].position.x < 6000.0);
        assert_near(game.pool[0].velocity, game.pool[1].velocity);

        destroy_player_ship(&mut game, 1);
        game.state.players[1].respawn_timer = Timer::after(game.tick, 1200);
        game.state.players[1].spare_ships = 1;
        run_with_thrust(&mut game);
        run_until_event(&mut game, EventKind::ShipEmerged);
        assert!(offset(&game).x.abs() < 800.01);
    }
}
