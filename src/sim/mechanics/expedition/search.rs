//! Searches and steering that upgrades and enemies share.

use crate::math::{Vec2, distance_squared, vec2, wrapped_offset};
use crate::sim::game::World;
use crate::sim::object::SpaceObject;
use crate::sim::ranges::SlotRange;

/// Work that reads every asteroid is done once in this many ticks.
pub const SCAN_INTERVAL_TICKS: u32 = 12;

/// Whether this tick does the periodic work that has `phase`. Different phases spread the cost over the interval.
pub fn is_scan_due(world: &World, phase: usize) -> bool {
    (world.mechanics.run.clock + phase as u32).is_multiple_of(SCAN_INTERVAL_TICKS)
}

/// Returns the slot of the nearest object in `range` that is within `max_distance` and satisfies `predicate`.
pub fn find_nearest(
    world: &World,
    range: SlotRange,
    position: Vec2,
    max_distance: f32,
    predicate: impl Fn(&SpaceObject) -> bool,
) -> Option<usize> {
    let (mut nearest, mut limit) = (None, max_distance * max_distance);
    world.pool.live(range).for_each(|(slot, object)| {
        let distance = distance_squared(position, object.position, world.rules.field);
        if distance < limit && predicate(object) {
            (nearest, limit) = (Some(slot), distance);
        }
    });
    nearest
}

/// Returns the wrapped offset from `position` to the object in `slot`.
pub fn get_offset(world: &World, position: Vec2, slot: usize) -> Vec2 {
    wrapped_offset(position, world.pool[slot].position, world.rules.field)
}

/// Returns `vector` rotated a quarter turn clockwise.
pub fn to_perpendicular(vector: Vec2) -> Vec2 {
    vec2(-vector.y, vector.x)
}

/// Moves the velocity of `object` by `fraction` of the way to `target_velocity`.
pub fn blend_velocity(object: &mut SpaceObject, target_velocity: Vec2, fraction: f32) {
    object.velocity += (target_velocity - object.velocity) * fraction;
}

/// Steers the asteroids within `radius` of `centre` toward an orbit of `orbit_radius`, if they satisfy `predicate`.
pub fn attract_asteroids(
    world: &mut World,
    centre: Vec2,
    [orbit_radius, radius]: [f32; 2],
    predicate: impl Fn(&SpaceObject) -> bool,
) {
    const MAX_SPEED: f32 = 170.0;
    let field = world.rules.field;
    world.pool.update_each(world.ranges.asteroids, |asteroid| {
        if distance_squared(asteroid.position, centre, field) < radius * radius && predicate(asteroid) {
            let offset = wrapped_offset(asteroid.position, centre, field);
            let inward = offset.with_length(1.0);
            let inward_speed = (offset.length() - orbit_radius).clamp(-MAX_SPEED, MAX_SPEED);
            blend_velocity(asteroid, inward * inward_speed + to_perpendicular(inward) * 60.0, 0.12);
        }
    });
}
