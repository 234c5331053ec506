//! The one record that represents everything on the field, and each kind's kill radius.

use super::mechanics::expedition::{DeviceKind, EnemyKind, ShotKind, enemy_radius, gate_radius, shot_radius};
use super::mechanics::pickup::{PickupKind, pickup_radius};
use super::mechanics::shield::shield_radius;
use super::rules::{AsteroidRules, MissileRules, Rules, SaucerRules, ShipRules};
use super::timer::{to_seconds, to_ticks};
use crate::math::{Vec2, wrap_axis};
use bytemuck::Zeroable;

/// One object on the field. The [`Pool`](super::Pool) records whether its slot is active.
///
/// The first four floats stay together and in this order: the broad phase loads them with one 16-byte read.
#[derive(Clone, Copy, Debug, PartialEq, Zeroable)]
#[repr(C)]
pub struct SpaceObject {
    /// Its centre, always within the field.
    pub position: Vec2,
    /// Its [`kill_radius`], cached for the broad phase.
    pub cached_kill_radius: f32,
    /// A ship's heading, or an asteroid's initial angle (see [`compute_rotation`]).
    pub angle: f32,
    /// Units per second.
    pub velocity: Vec2,
    /// The tick in which it spawned. It first moves and collides in the next one.
    pub spawn_tick: u32,
    /// The type tag.
    pub kind: SpaceObjectType,
    /// Its size.
    pub scale: Scale,
    /// The index of the player whose ship or missile it is.
    pub owner: u8,
    /// Data that only its kind needs.
    pub kind_data: KindData,
    /// Degrees per second.
    pub spin: i16,
}

/// What a [`SpaceObject`] is. The discriminants enter the game's hash, so they never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Zeroable)]
#[repr(u8)]
pub enum SpaceObjectType {
    /// An asteroid.
    Asteroid = 0,
    /// A player's ship.
    Ship = 1,
    /// The enemy.
    Saucer = 2,
    /// A missile that scores for a player.
    Missile = 3,
    /// A missile that can destroy a ship.
    SaucerMissile = 4,
    /// The debris of a destroyed object. It collides with nothing.
    Splat = 5,
    /// An item for a ship to collect.
    Pickup = 6,
    /// An expedition's enemy, or a part of a boss.
    Enemy = 7,
    /// The exit of a sector.
    Gate = 8,
    /// A player's drone or gravity well. It collides with nothing.
    Device = 9,
}

/// The radius of the circle within which `object` kills and is killed.
#[inline]
pub fn kill_radius(rules: &Rules, object: &SpaceObject) -> f32 {
    use SpaceObjectType::*;
    match (object.kind, object.kind_data) {
        (Asteroid, _) => asteroid_radius(&rules.asteroid, object.scale),
        (Ship, KindData::Shielded) => shield_radius(rules),
        (Ship, _) => ship_radius(&rules.ship),
        (Saucer, _) => saucer_radius(&rules.saucer, object.scale),
        (Missile, KindData::Shot(kind, _)) => shot_radius(&rules.missile, kind),
        (Missile | SaucerMissile, _) => missile_radius(&rules.missile),
        (Pickup, _) => pickup_radius(rules),
        (Enemy, KindData::Enemy(kind)) => enemy_radius(kind, object.scale),
        (Gate, _) => gate_radius(),
        (Splat | Device | Enemy, _) => 0.0,
    }
}

/// The kill radius of an asteroid.
#[inline]
pub fn asteroid_radius(rules: &AsteroidRules, scale: Scale) -> f32 {
    rules.get_size(scale).radius
}

/// The kill radius of a ship.
#[inline]
pub fn ship_radius(rules: &ShipRules) -> f32 {
    rules.radius
}

/// The kill radius of a saucer.
#[inline]
pub fn saucer_radius(rules: &SaucerRules, scale: Scale) -> f32 {
    rules.get_size(scale).radius
}

/// The kill radius of a ship's or a saucer's missile.
#[inline]
pub fn missile_radius(rules: &MissileRules) -> f32 {
    rules.radius
}

/// The size of an object. The discriminant indexes tables that are ordered large, medium, small.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Zeroable)]
#[repr(u8)]
pub enum Scale {
    /// Scale 4.
    Large = 0,
    /// Scale 2.
    Medium = 1,
    /// Scale 1.
    Small = 2,
}

impl Scale {
    /// Jeffries' scale factor: 4, 2 or 1.
    #[inline]
    pub fn to_factor(self) -> u8 {
        4 >> self as u8
    }
}

/// Data that only one kind of object needs. Classic uses the first three variants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Zeroable)]
#[repr(u8)]
pub enum KindData {
    /// No data.
    None = 0,
    /// The index of an asteroid's outline.
    Outline(u8),
    /// The kind of object that left a splat.
    SplatSource(SpaceObjectType),
    /// The outline index of an asteroid that bursts instead of splitting.
    Volatile(u8),
    /// The index of the chain that a missile belongs to.
    Chain(u8),
    /// A missile that a nova fired.
    Nova,
    /// A ship whose shield is up.
    Shielded,
    /// What a pickup grants.
    Pickup(PickupKind),
    /// A missile of an upgraded ship, with the number of hits that it survives or with a blade's index.
    Shot(ShotKind, u8),
    /// Which enemy it is.
    Enemy(EnemyKind),
    /// Which device it is.
    Device(DeviceKind),
}

impl SpaceObject {
    /// Whether this is one of a ring of missiles, from a chain or a nova.
    #[inline]
    pub fn is_ring_missile(&self) -> bool {
        matches!(self.kind_data, KindData::Chain(_) | KindData::Nova)
    }

    /// Whether this is an asteroid that bursts instead of splitting.
    #[inline]
    pub fn is_volatile(&self) -> bool {
        matches!(self.kind_data, KindData::Volatile(_))
    }
}

/// Returns an object at rest at `position`.
pub fn new_object(rules: &Rules, kind: SpaceObjectType, scale: Scale, position: Vec2) -> SpaceObject {
    let object = SpaceObject { kind, scale, position, ..SpaceObject::zeroed() };
    SpaceObject { cached_kill_radius: kill_radius(rules, &object), ..object }
}

/// Returns the angle of `object` at `tick`. Spin affects no outcome, so a tick does not integrate it.
pub fn compute_rotation(object: &SpaceObject, tick: u32) -> f32 {
    // Any integer spin completes whole turns in 360 s; the modulus preserves the float's precision.
    let age_ticks = (tick - object.spawn_tick) % to_ticks(360.0);
    wrap_axis(object.angle + f32::from(object.spin) * to_seconds(age_ticks), 360.0)
}

#[cfg(test)]
mod tests {
    use super::SpaceObjectType::*;
    use super::*;
    use crate::modes::CLASSIC;
    use crate::sim::testing::make_object;

    #[test]
    fn each_kind_has_its_kill_radius() {
        let radius = |kind| kill_radius(&CLASSIC, &make_object(kind, 0.0, 0.0));
        assert_eq!([Missile, SaucerMissile, Ship, Saucer, Splat].map(radius), [1.0, 1.0, 24.0, 20.0, 0.0]);
    }

    #[test]
    fn an_asteroids_kill_radius_follows_its_scale() {
        let mut asteroid = make_object(Asteroid, 0.0, 0.0);
        assert_eq!(kill_radius(&CLASSIC, &asteroid), 64.0);
        asteroid.scale = Scale::Small;
        assert_eq!(kill_radius(&CLASSIC, &asteroid), 16.0);
    }

    #[test]
    fn the_record_stays_small() {
        assert_eq!(size_of::<SpaceObject>(), 36);
    }

    #[test]
    fn a_ship_is_as_large_as_its_shield_only_while_that_is_up() {
        let (rules, ship) = (&crate::modes::SWARM, make_object(SpaceObjectType::Ship, 0.0, 0.0));
        let radii = [KindData::None, KindData::Shielded]
            .map(|kind_data| kill_radius(rules, &SpaceObject { kind_data, ..ship }));
        assert_eq!(radii, [10.0, rules.shield().unwrap().radius]);
    }

    #[test]
    fn a_ships_outline_spans_its_kill_circle() {
        let ship = crate::modes::ARCADE.ship;
        assert_eq!(
            [ship, ShipRules { radius: 40.0, ..ship }].map(|ship| ship.outline_radius()),
            [12.0, 40.0]
        );
    }

    #[test]
    fn an_asteroid_turns_by_its_spin_for_each_second_of_its_age() {
        let asteroid = SpaceObject {
            angle: 10.0,
            spin: -20,
            spawn_tick: 60,
            ..make_object(SpaceObjectType::Asteroid, 0.0, 0.0)
        };
        assert!((compute_rotation(&asteroid, 60 + 3 * 120) - 310.0).abs() < 0.01);
    }
}
