//! The worst case of each pair of kinds that collide: their highest speeds and their smallest radii.

use crate::sim::object::Scale;
use crate::sim::rules::{AsteroidVelocityRules, Rules};
use crate::sim::timer::TICK_SECONDS;
use std::f32::consts::SQRT_2;

/// Two kinds that meet head on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Encounter {
    /// An upper bound on their relative displacement in one tick.
    pub closing_distance: f32,
    /// The smallest sum of their kill radii.
    pub contact_distance: f32,
}

/// The limits of one kind.
#[derive(Clone, Copy)]
struct KindLimits {
    max_speed: f32,
    min_radius: f32,
}

/// Lists an encounter for each pair of kinds that collide and that both have slots under `rules`.
pub(super) fn list_encounters(rules: &Rules) -> impl Iterator<Item = Encounter> {
    let new_limits = |slot_count: u32, max_speed, min_radius| {
        (slot_count > 0).then_some(KindLimits { max_speed, min_radius })
    };
    let new_missile_limits = |slot_count, speed: f32| {
        let max_speed = rules.missile.top_speed.map_or(speed, |top_speed| speed.min(top_speed * SQRT_2));
        new_limits(slot_count, max_speed, rules.missile.radius)
    };
    let (ship_speed, saucer_speed) = (compute_max_ship_speed(rules), compute_max_saucer_speed(rules));
    let saucer_radius = rules.saucer.large.radius.min(rules.saucer.get_size(Scale::Small).radius);
    let asteroid_radius = rules.asteroid.sizes.iter().map(|size| size.radius).fold(f32::MAX, f32::min);

    // A shield never makes a ship smaller.
    let ship = new_limits(1, ship_speed, rules.ship.radius);
    let saucer = new_limits(rules.saucer.slots, saucer_speed, saucer_radius);
    let asteroid = new_limits(rules.asteroid.slots, compute_max_asteroid_speed(rules), asteroid_radius);
    let missile = new_missile_limits(rules.ship.missile_slots, ship_speed + rules.missile.speed);
    let saucer_missile = new_missile_limits(
        rules.saucer.slots.min(rules.saucer.missile_slots),
        saucer_speed + rules.missile.speed / rules.missile.saucer_slowdown,
    );
    // A nova's ring has the same speed limit as a chain's.
    let ring_missile =
        rules.chain.and_then(|chain| new_limits(chain.missile_slots, chain.top_speed, rules.missile.radius));
    let pickup = rules.pickup.and_then(|pickup| new_limits(pickup.slots, pickup.magnet_speed, pickup.radius));
    let opponent = ship.filter(|_| rules.versus.is_some());

    let pairs = [
        (missile, asteroid),
        (missile, saucer),
        (ring_missile, asteroid),
        (ring_missile, saucer),
        (saucer_missile, asteroid),
        (saucer_missile, ship),
        (ship, asteroid),
        (ship, saucer),
        (ship, pickup),
        (saucer, asteroid),
        (missile, opponent),
        (ship, opponent),
    ];
    pairs.into_iter().filter_map(|(attacker, target)| attacker.zip(target)).map(|(attacker, target)| {
        Encounter {
            closing_distance: (attacker.max_speed + target.max_speed) * TICK_SECONDS,
            contact_distance: attacker.min_radius + target.min_radius,
        }
    })
}

/// The tether averages two ships' velocities on one axis at a time, so it preserves only a limit on each axis.
fn compute_max_ship_speed(rules: &Rules) -> f32 {
    let is_limit_per_axis = rules.ship.top_speed_on_each_axis || rules.ship.tether_length.is_some();
    rules.ship.top_speed * if is_limit_per_axis { SQRT_2 } else { 1.0 }
}

fn compute_max_saucer_speed(rules: &Rules) -> f32 {
    rules.saucer.speed * if rules.saucer.keeps_horizontal_speed { SQRT_2 } else { 1.0 }
}

/// A fragment keeps the velocity that it spawned with until a belt steers it, so either limit can be the higher.
fn compute_max_asteroid_speed(rules: &Rules) -> f32 {
    let spawn_speed = match rules.asteroid.velocity {
        AsteroidVelocityRules::Scatter { speed } => speed,
        AsteroidVelocityRules::Inherit { max_speed, .. } => max_speed * SQRT_2,
    };
    rules.belts().map_or(spawn_speed, |belts| belts.top_speed.max(spawn_speed))
}
