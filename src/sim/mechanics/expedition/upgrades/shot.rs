//! The missiles that upgrades fire.

use crate::math::{Vec2, direction, heading, wrap};
use crate::sim::game::{World, spawn_in};
use crate::sim::object::{KindData, Scale, SpaceObject, SpaceObjectType, kill_radius, new_object};
use crate::sim::ranges::SlotRange;
use crate::sim::rules::MissileRules;
use crate::sim::timer::to_ticks;

/// The largest constant that [`shot_radius`] returns.
pub const MAX_SHOT_RADIUS: f32 = 22.0;
/// Upgrades leave this many of a player's missile slots to the main gun, so that it can always fire.
const RESERVED_SLOT_COUNT: usize = 16;

/// The kind of a player's missile in an expedition. The discriminants enter the game's hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShotKind {
    /// From the gun.
    Bullet = 0,
    /// A wide beam that passes through many asteroids.
    Lance = 1,
    /// A part of the afterburner's trail.
    Flame = 2,
    /// A stationary mine.
    Mine = 3,
    /// A blade that circles the ship.
    Blade = 4,
    /// From a drone.
    Dart = 5,
    /// A fragment from a ram, a nova or a mine.
    Shard = 6,
}

/// The kill radius of a shot.
#[inline]
pub fn shot_radius(rules: &MissileRules, kind: ShotKind) -> f32 {
    match kind {
        ShotKind::Bullet | ShotKind::Dart | ShotKind::Shard => rules.radius,
        ShotKind::Flame | ShotKind::Blade => 12.0,
        ShotKind::Lance | ShotKind::Mine => MAX_SHOT_RADIUS,
    }
}

/// Returns the lifetime of a shot, from its spawn or from its last hit.
#[inline]
pub fn get_shot_life_ticks(rules: &MissileRules, kind: ShotKind) -> u32 {
    match kind {
        ShotKind::Bullet | ShotKind::Dart | ShotKind::Lance => rules.life_ticks,
        ShotKind::Shard => to_ticks(0.4),
        ShotKind::Flame => to_ticks(0.9),
        ShotKind::Mine => to_ticks(12.0),
        ShotKind::Blade => u32::MAX,
    }
}

/// Returns a shot of `owner`. `count` is the number of hits that it survives, or a blade's index.
pub fn new_shot(
    world: &World,
    owner: u8,
    kind: ShotKind,
    count: u8,
    position: Vec2,
    velocity: Vec2,
) -> SpaceObject {
    let missile =
        new_object(&world.rules, SpaceObjectType::Missile, Scale::Large, wrap(position, world.rules.field));
    let shot = SpaceObject {
        owner,
        velocity,
        angle: heading(velocity),
        kind_data: KindData::Shot(kind, count),
        ..missile
    };
    SpaceObject { cached_kill_radius: kill_radius(&world.rules, &shot), ..shot }
}

/// Spawns `shot` in its owner's range, outside the reserved slots. If none is free, it is dropped.
pub fn spawn_shot(world: &mut World, shot: SpaceObject) {
    let range = world.ranges.player_missiles[usize::from(shot.owner)];
    spawn_in(
        world,
        SlotRange { start: range.end.min(range.start + RESERVED_SLOT_COUNT), end: range.end },
        shot,
    );
}

/// Fires `shot_count` shots at equal angles from `source`.
pub fn fire_shot_ring(world: &mut World, source: &SpaceObject, kind: ShotKind, shot_count: u32) {
    for index in 0..shot_count {
        let velocity =
            direction(source.angle + 360.0 * index as f32 / shot_count as f32) * world.rules.missile.speed;
        spawn_shot(world, new_shot(world, source.owner, kind, 0, source.position, velocity));
    }
}
