//! Waves of asteroids: when the next is due, its size and where it spawns.

use super::asteroid::{draw_velocity, spawn_asteroid};
use super::saucer;
use super::spawn_clearance::find_spawn_position;
use crate::math::{Vec2, vec2};
use crate::sim::event::{Event, EventKind, emit_event};
use crate::sim::game::World;
use crate::sim::mechanics;
use crate::sim::object::Scale;
use crate::sim::rules::{AsteroidSpawnRules, Rules, WaveRules};
use crate::sim::timer::Timer;

/// Returns the size of the wave after one of `last_size` asteroids, which is 0 before the first.
pub fn next_wave_size(rules: &WaveRules, last_size: u32) -> u32 {
    if last_size == 0 { rules.first_size } else { last_size + rules.growth }.min(rules.max_size)
}

pub fn new_first_wave_timer(rules: &Rules) -> Timer {
    Timer::after(0, rules.waves().map_or(0, |waves| waves.first_delay_ticks))
}

#[inline]
pub fn start_wave_timer(world: &mut World) {
    if let Some(rules) = world.rules.waves()
        && !world.pool.any(world.ranges.asteroids)
    {
        world.state.wave_timer.start(world.state.tick, rules.delay_ticks);
    }
}

#[inline]
pub fn run_wave_timer(world: &mut World) {
    match world.rules.asteroid_spawn {
        AsteroidSpawnRules::Waves(rules) => {
            if world.wave_timer.is_due(world.tick)
                && !(rules.waits_for_saucers && world.pool.any(world.ranges.saucers))
            {
                spawn_wave(world, &rules);
            }
        }
        AsteroidSpawnRules::Belts(rules) => mechanics::update_field(world, &rules),
    }
}

fn spawn_wave(world: &mut World, rules: &WaveRules) {
    // Two ships can cover every edge of a small field. The wave then waits for one to move.
    let Some(mut position) = find_edge_position(world) else { return };
    world.state.wave_size = next_wave_size(rules, world.wave_size);
    for _ in 0..world.wave_size {
        spawn_large_asteroid(world, position);
        position = find_edge_position(world).unwrap_or(position);
    }
    start_next_wave(world);
}

pub fn spawn_large_asteroid(world: &mut World, position: Vec2) {
    let angle = world.state.random.draw_angle();
    let velocity = draw_velocity(&world.rules.asteroid.velocity, &mut world.state.random, Vec2::ZERO, angle);
    let to_kind_data = mechanics::draw_wave_asteroid_kind(world);
    spawn_asteroid(world, Scale::Large, position, velocity, to_kind_data);
}

/// Increments the wave number and cancels the wave timer.
pub fn start_next_wave(world: &mut World) {
    world.state.wave_timer.cancel();
    world.state.wave += 1;
    world.state.wave_start_tick = world.tick;
    saucer::on_wave_started(world);
    emit_event(world, Event::new(EventKind::WaveStarted));
}

/// The field wraps, so the top and left edges are also the bottom and right edges.
pub fn find_edge_position(world: &mut World) -> Option<Vec2> {
    let field = world.rules.field;
    find_spawn_position(world, |fraction| {
        let distance = fraction * (field.x + field.y);
        if distance < field.x { vec2(distance, 0.0) } else { vec2(0.0, distance - field.x) }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::is_within_distance;
    use crate::modes::CLASSIC;
    use crate::sim::SpaceObjectType::*;
    use crate::sim::testing::*;
    use crate::sim::{SpaceObject, count_asteroids, new_game};

    #[test]
    fn waves_grow_by_two_up_to_eleven() {
        assert_eq!(
            [0, 4, 6, 8, 10, 11].map(|last| next_wave_size(&crate::modes::classic::WAVES, last)),
            [4, 6, 8, 10, 11, 11]
        );
    }

    #[test]
    fn six_waves_in_a_row_each_come_four_seconds_after_the_last_is_cleared() {
        let mut game = new_game(&CLASSIC, 1, 3);
        let mut cleared = 0;
        for size in [4, 6, 8, 10, 11, 11] {
            assert_eq!(run_until_event(&mut game, EventKind::WaveStarted), cleared + 481);
            assert_eq!(count_asteroids(&game), size);
            game.world.pool.retain(game.world.ranges.asteroids, |_| false);
            cleared = game.tick + 1;
        }
    }

    #[test]
    fn a_small_asteroid_delays_the_next_wave() {
        let mut game = new_game_with_ship(&CLASSIC);
        game.state.wave_timer.cancel();
        insert_object(&mut game, make_small_asteroid(9.0, 9.0));
        run_ticks(&mut game, 1000);
        assert_eq!((game.wave, count_asteroids(&game)), (0, 1));
    }

    #[test]
    fn asteroids_enter_on_the_edges_and_never_near_a_ship() {
        let mut game = new_game_without_spawns(&CLASSIC);
        insert_object(&mut game, make_object(Ship, 30.0, 1000.0));
        for _ in 0..200 {
            spawn_wave(&mut game, &crate::modes::classic::WAVES);
            for SpaceObject { position, scale, .. } in collect_objects(&game, Asteroid) {
                assert!(scale == Scale::Large && (position.x == 0.0 || position.y == 0.0));
                assert!(!is_within_distance(position, vec2(30.0, 1000.0), 200.0, CLASSIC.field));
            }
            game.world.pool.retain(game.world.ranges.asteroids, |_| false);
        }
    }
}
