//! Target selection and intercept calculation.

use super::perception::{Threat, ThreatList, compute_time_to_contact, find_first_hit};
use crate::math::{heading, turn_between};
use crate::sim::{Game, Scale, SpaceObject, SpaceObjectType, new_missile, to_seconds};

/// A candidate target and its firing solution.
#[derive(Clone, Copy)]
pub struct Target {
    /// The index in the [`ThreatList`].
    pub index: usize,
    /// The heading at which a missile intercepts the target.
    pub angle: f32,
    /// The turn time plus the missile's flight time.
    pub seconds: f32,
    pub in_range: bool,
    /// True if the target is predicted to pass within 1.5 kill distances of the ship in under 1 s.
    pub is_urgent: bool,
    cost: f32,
}

/// Returns the target with the lowest cost: the time to hit it, less a bonus for the opponent, saucers, volatile
/// asteroids and threats on a collision course.
pub fn select_target(game: &Game, ship: &SpaceObject, threats: &ThreatList) -> Option<Target> {
    let rules = &game.rules;
    let evaluate_target = |(index, threat): (usize, &Threat)| {
        let velocity = threat.velocity - ship.velocity;
        let flight_seconds = compute_intercept_seconds(game, ship, threat)?;
        let angle = heading(threat.offset + velocity * flight_seconds);
        let turn_seconds = turn_between(ship.angle, angle).abs() / rules.ship.turn_rate;
        let impact_time =
            compute_time_to_contact(threat.offset, velocity, (threat.radius + ship.cached_kill_radius) * 1.5);
        let urgency = impact_time.map_or(0.0, |time| (3.0 - time).max(0.0));
        let priority_bonus = match threat.kind {
            SpaceObjectType::Ship => 2.5,
            SpaceObjectType::Saucer | SpaceObjectType::Enemy => 1.2,
            // With a detonator, a volatile asteroid is worth more intact.
            _ if threat.is_volatile && rules.expedition.is_none() => 1.2,
            _ => 0.0,
        };
        // Prefer small asteroids, which limits the number of fragments on the field.
        let size_penalty = 0.12 * f32::from(threat.scale.to_factor());
        let in_range = flight_seconds < to_seconds(rules.missile.life_ticks);
        Some(Target {
            index,
            angle,
            seconds: turn_seconds + flight_seconds,
            in_range,
            // The gun cannot stop a boss, so it is evaded instead.
            is_urgent: urgency > 2.0 && !threat.is_boss_part,
            cost: 1.5 * turn_seconds + 0.6 * flight_seconds + size_penalty - urgency - priority_bonus,
        })
    };
    let is_candidate = |(_, threat): &(usize, &Threat)| !threat.is_targeted && threat.is_shootable;
    threats
        .as_slice()
        .iter()
        .enumerate()
        .filter(is_candidate)
        .filter_map(evaluate_target)
        .min_by(|a, b| a.cost.total_cmp(&b.cost))
}

/// Returns a missile's flight time to `threat`, or `None` if there is no intercept within 60 s.
fn compute_intercept_seconds(game: &Game, ship: &SpaceObject, threat: &Threat) -> Option<f32> {
    let missile = &game.rules.missile;
    let (velocity, muzzle_distance) = (
        threat.velocity - ship.velocity,
        missile.start_radii * ship.cached_kill_radius + missile.start_distance,
    );
    // The missile is `muzzle_distance + speed × time` from the ship. Solve for the time when the threat is too.
    let squared_gap = threat.offset.dot(threat.offset) - muzzle_distance * muzzle_distance;
    let closing = muzzle_distance * missile.speed - threat.offset.dot(velocity);
    let root =
        (closing * closing + (missile.speed * missile.speed - velocity.dot(velocity)) * squared_gap).sqrt();
    if squared_gap <= 0.0 {
        Some(0.0)
    } else {
        Some(squared_gap / (closing + root)).filter(|time| (0.0..60.0).contains(time))
    }
}

/// Returns true if a missile fired in this tick would hit an untargeted threat, or a nearby one that splits.
pub fn would_hit_target(game: &Game, ship: &SpaceObject, threats: &ThreatList) -> bool {
    let (missile, life_seconds) =
        (new_missile(&game.rules, ship, ship.angle), to_seconds(game.rules.missile.life_ticks));
    find_first_hit(game, ship, &missile, life_seconds, threats.as_slice()).is_some_and(|index| {
        let threat = &threats.as_slice()[index];
        // A second missile at a nearby asteroid hits one of its fragments.
        !threat.is_targeted
            || (threat.scale != Scale::Small
                && threat.offset.length() < 4.0 * (threat.radius + ship.cached_kill_radius))
    })
}
