//! One tick, from top to bottom.

use super::collision::check_collisions;
use super::controls::Controls;
use super::entities::{missile, respawn, saucer, ship, splat, wave};
use super::game::{Game, World};
use super::mechanics;
use super::timer::TICK_SECONDS;
use crate::math::wrap;

/// Advances `game` by one tick with `controls` held. [`World::events`] then lists what happened.
pub fn step(game: &mut Game, controls: Controls) {
    game.state.tick += 1;
    game.events.clear();
    if mechanics::run_pause(game, controls) {
        return;
    }

    let controls = mechanics::filter_controls(game, controls);
    run_timers(game);
    ship::control_ships(game, controls);
    mechanics::before_movement(game);
    move_objects(game);
    mechanics::after_movement(game);
    expire_objects(game);
    mechanics::before_collisions(game);
    if game.pool.any(game.ranges.attackers()) {
        check_collisions(game);
    }
    start_timers(game);
    mechanics::after_collisions(game);
}

fn run_timers(world: &mut World) {
    wave::run_wave_timer(world);
    saucer::run_saucer_timers(world);
    respawn::run_respawn_timers(world);
}

/// Moves every object that spawned before this tick.
fn move_objects(world: &mut World) {
    let (tick, field) = (world.tick, world.rules.field);
    world.pool.update_each(world.ranges.all(), move |object| {
        if object.spawn_tick != tick {
            object.position = wrap(object.position + object.velocity * TICK_SECONDS, field);
        }
    });
}

fn expire_objects(world: &mut World) {
    splat::expire_splats(world);
    missile::expire_missiles(world);
}

/// Starts the timer of each wave, saucer or ship that is absent.
pub(super) fn start_timers(world: &mut World) {
    wave::start_wave_timer(world);
    saucer::start_saucer_timer(world);
    respawn::start_respawn_timers(world);
}

#[cfg(test)]
mod tests {
    use crate::math::vec2;
    use crate::modes::CLASSIC;
    use crate::sim::SpaceObjectType::*;
    use crate::sim::testing::*;
    use crate::sim::*;

    #[test]
    fn timers_spawn_the_first_ship_wave_and_saucer() {
        let mut game = new_game(&CLASSIC, 1, 1);
        let firsts = [EventKind::ShipEmerged, EventKind::WaveStarted, EventKind::SaucerEntered];
        assert_eq!(firsts.map(|kind| run_until_event(&mut game, kind)), [361, 481, 841]);
    }

    #[test]
    fn objects_move_by_their_velocity_and_wrap() {
        let mut game = new_game_without_spawns(&CLASSIC);
        let slot =
            insert_object(&mut game, with_velocity(make_object(Asteroid, 1000.0, 10.0), 120.0, -120.0));
        run_ticks(&mut game, 30);
        assert_near(game.pool[slot].position, vec2(6.0, 1004.0));
    }

    #[test]
    fn an_object_first_moves_in_the_tick_after_it_spawns() {
        let mut game = new_game_with_ship(&CLASSIC);
        press_button(&mut game, Button::Fire);
        assert_eq!(collect_objects(&game, Missile)[0].position, vec2(562.0, 512.0));
        run_ticks(&mut game, 1);
        assert!(collect_objects(&game, Missile)[0].position.x > 562.0);
    }

    #[test]
    fn a_reset_during_the_wave_timer_gives_exactly_one_wave_of_four() {
        let mut game = new_game(&CLASSIC, 1, 1);
        run_ticks(&mut game, 240);
        reset_game(&mut game, 2);
        run_ticks(&mut game, 480);
        assert_eq!(count_asteroids(&game), 0);
        run_ticks(&mut game, 1);
        assert_eq!(count_asteroids(&game), 4);
        run_ticks(&mut game, 500);
        assert_eq!(game.wave, 1);
    }
}
