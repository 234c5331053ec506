//! Fair play: where a ship may spawn, and where a hazard may spawn.

use crate::math::{Vec2, distance_squared, is_within_distance, wrap};
use crate::sim::game::World;
use crate::sim::object::{SpaceObject, kill_radius};
use crate::sim::ranges::{SlotRange, join_ranges};
use crate::sim::rules::Rules;
use crate::sim::timer::{TICK_SECONDS, to_ticks};

/// The minimum distance from any ship at which an asteroid or saucer spawns.
const HAZARD_SPAWN_DISTANCE: f32 = 200.0;
/// The number of positions that [`find_spawn_position`] tries.
const SPAWN_ATTEMPTS: u32 = 64;
/// The longest that a ship waits for a safe position. Without it, a crowded rule file could make a game endless.
const RESPAWN_TIMEOUT_TICKS: u32 = to_ticks(30.0);

/// Whether `ship` may spawn: no hazard is within the safe distance, or would touch it within a second if both kept
/// their velocities.
pub fn safe_to_emerge(world: &World, ship: &SpaceObject) -> bool {
    !get_hazard_ranges(world)
        .into_iter()
        .any(|range| world.pool.live(range).any(|(_, hazard)| is_threat(&world.rules, ship, hazard)))
}

/// Returns [`safe_to_emerge`]. After [`RESPAWN_TIMEOUT_TICKS`] it first removes the hazards that block `ship`.
pub fn try_clear_spawn_area(world: &mut World, ship: &SpaceObject) -> bool {
    let due_tick = world.players[usize::from(ship.owner)].respawn_timer.due_tick();
    if world.tick.saturating_sub(due_tick) >= RESPAWN_TIMEOUT_TICKS {
        for range in get_hazard_ranges(world) {
            world.pool.retain(range, |hazard| !is_threat(&world.rules, ship, hazard));
        }
    }
    safe_to_emerge(world, ship)
}

/// Returns the ranges of everything that can destroy a ship.
fn get_hazard_ranges(world: &World) -> [SlotRange; 2] {
    [join_ranges(world.ranges.saucers, world.ranges.saucer_missiles), world.ranges.asteroids]
}

fn is_threat(rules: &Rules, ship: &SpaceObject, hazard: &SpaceObject) -> bool {
    is_within_distance(ship.position, hazard.position, rules.ship.safe_distance, rules.field)
        || find_contact_seconds(rules, ship, hazard, 1.0).is_some()
}

/// Returns the time until `a` and `b` touch at constant velocity, if that is within `horizon_seconds`.
fn find_contact_seconds(
    rules: &Rules,
    a: &SpaceObject,
    b: &SpaceObject,
    horizon_seconds: f32,
) -> Option<f32> {
    let contact_distance = kill_radius(rules, a) + kill_radius(rules, b);
    let velocity = b.velocity - a.velocity;
    let (speed, mut seconds) = (velocity.length(), 0.0);
    // Conservative advancement: unlike solving for the closest approach, it holds across any number of edges.
    while seconds <= horizon_seconds {
        let position = wrap(b.position + velocity * seconds, rules.field);
        let gap = distance_squared(a.position, position, rules.field).sqrt() - contact_distance;
        if gap <= 0.0 {
            return Some(seconds);
        }
        seconds += (gap / speed).max(TICK_SECONDS / 2.0);
    }
    None
}

/// Returns a random position on `path` that is at least [`HAZARD_SPAWN_DISTANCE`] from every ship. `path` maps
/// `0.0..1.0` to the field.
pub fn find_spawn_position(world: &mut World, path: impl Fn(f32) -> Vec2) -> Option<Vec2> {
    let (start, field) = (world.state.random.draw_fraction(), world.rules.field);
    let is_clear = |&position: &Vec2| {
        let mut ships = world.pool.live(world.ranges.ships);
        !ships.any(|(_, ship)| is_within_distance(position, ship.position, HAZARD_SPAWN_DISTANCE, field))
    };
    // A stride near the golden ratio visits each position once, without a bias toward the edge of a ship's zone.
    (0..SPAWN_ATTEMPTS)
        .map(|attempt| (start + (attempt * 39 % SPAWN_ATTEMPTS) as f32 / SPAWN_ATTEMPTS as f32).fract())
        .map(|fraction| wrap(path(fraction), field))
        .find(is_clear)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::vec2;
    use crate::modes::CLASSIC;
    use crate::sim::SpaceObjectType::*;
    use crate::sim::testing::*;

    fn is_safe_beside(other: SpaceObject) -> bool {
        let mut game = new_game_without_spawns(&CLASSIC);
        insert_object(&mut game, other);
        safe_to_emerge(&game, &make_object(Ship, 512.0, 512.0))
    }

    #[test]
    fn only_hazards_block_a_spawn() {
        let safe = |kind| is_safe_beside(make_object(kind, 614.0, 512.0));
        assert_eq!([Asteroid, Saucer, SaucerMissile].map(safe), [false; 3]);
        assert_eq!([Missile, Splat, Ship].map(safe), [true; 3]);
        assert!(is_safe_beside(make_object(Asteroid, 615.0, 512.0)));
    }

    #[test]
    fn what_would_touch_within_a_second_is_not_safe() {
        assert!(!is_safe_beside(with_velocity(make_object(Asteroid, 698.0, 512.0), -100.0, 0.0)));
        assert!(is_safe_beside(with_velocity(make_object(Asteroid, 702.0, 512.0), -100.0, 0.0)));
        assert!(is_safe_beside(with_velocity(make_object(Asteroid, 698.0, 512.0), 100.0, 0.0)));
    }

    #[test]
    fn contact_is_predicted_across_the_field_edge() {
        let ship = with_velocity(make_object(Ship, 512.0, 512.0), 500.0, 0.0);
        let time = find_contact_seconds(
            &CLASSIC,
            &ship,
            &with_velocity(make_object(Saucer, 100.0, 512.0), -150.0, 0.0),
            1.0,
        );
        assert!((time.unwrap() - (612.0 - 44.0) / 650.0).abs() < 0.01);
    }

    #[test]
    fn no_spawn_position_is_found_when_the_whole_path_is_near_a_ship() {
        let mut game = new_game_with_ship(&CLASSIC);
        assert_eq!(find_spawn_position(&mut game, |fraction| vec2(512.0, 400.0 + fraction * 200.0)), None);
    }

    #[test]
    fn blocking_hazards_are_removed_after_a_30_second_timeout() {
        let mut game = new_game_with_ship(&CLASSIC);
        insert_object(&mut game, make_object(Asteroid, 512.0, 512.0));
        insert_object(&mut game, make_object(Asteroid, 0.0, 0.0));
        let destroyed_tick = run_until_event(&mut game, crate::sim::EventKind::ShipDestroyed);
        game.world.pool.update_each(game.world.ranges.asteroids, |asteroid| asteroid.velocity = Vec2::ZERO);
        assert_eq!(
            run_until_event(&mut game, crate::sim::EventKind::ShipEmerged) - destroyed_tick,
            to_ticks(33.0) + 1
        );
        assert_eq!(collect_kinds(&game), [Ship, Asteroid]);
    }
}
