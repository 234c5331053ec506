//! Collision avoidance.

use super::perception::{Threat, ThreatList, compute_time_to_contact};
use super::targeting::Target;
use crate::math::{Vec2, direction, turn_between};
use crate::sim::expedition::get_ship_rules;
use crate::sim::{Game, Scale, SpaceObject, SpaceObjectType};

/// The ship thrusts only while its heading error is below this.
pub const MAX_THRUST_ERROR_DEGREES: f32 = 20.0;
/// The number of linear steps in a simulated path.
const PATH_STEP_COUNT: usize = 8;
const HEADING_COUNT: u32 = 12;
/// The preferred gap between two kill circles, in field units.
const CLEARANCE_MARGIN: f32 = 14.0;

/// Returns the heading to thrust along, or `None` if coasting and firing is safer.
pub fn choose_escape_heading(
    game: &Game,
    ship: &SpaceObject,
    threats: &ThreatList,
    target: Option<Target>,
) -> Option<f32> {
    let rules = get_ship_rules(game);
    // The time to turn 90 degrees and then thrust clear of an asteroid, at most 3 s.
    let horizon = (90.0 / rules.turn_rate
        + 2.0 * ((ship.cached_kill_radius + 40.0) / rules.thrust.max(1.0)).sqrt())
    .min(3.0);
    let time_to_contact = |threat: &Threat| {
        compute_time_to_contact(
            threat.offset,
            threat.velocity - ship.velocity,
            threat.radius + ship.cached_kill_radius + CLEARANCE_MARGIN / 2.0,
        )
    };
    let mut imminent = threats.as_slice().iter().enumerate().filter_map(|(index, threat)| {
        Some((index, threat, time_to_contact(threat).filter(|&time| time < horizon)?))
    });
    let is_destroyed_in_time = |(index, threat, time): (usize, &Threat, f32)| {
        let leaves_no_fragments =
            threat.scale == Scale::Small || threat.is_volatile || threat.kind == SpaceObjectType::Saucer;
        let will_be_hit = threat.is_targeted
            || target.is_some_and(|target| target.index == index && target.seconds < time + 0.1);
        // An enemy takes several hits, and the opponent can evade.
        let may_survive = matches!(threat.kind, SpaceObjectType::Enemy | SpaceObjectType::Ship);
        will_be_hit && !may_survive && (leaves_no_fragments || time > horizon * 0.4)
    };
    if imminent.all(is_destroyed_in_time) {
        return None;
    }
    let headings = (0..HEADING_COUNT).map(|index| Some(index as f32 * 360.0 / HEADING_COUNT as f32));
    let candidates = [None, Some(ship.angle)].into_iter().chain(headings);
    candidates
        .map(|candidate| (candidate, compute_path_cost(game, ship, threats, candidate, horizon * 1.2)))
        .min_by(|a, b| a.1.total_cmp(&b.1))?
        .0
}

/// Returns true if a threat hits the ship within 0.4 s, which is too soon to evade.
pub fn is_collision_imminent(ship: &SpaceObject, threats: &ThreatList) -> bool {
    let time_to_contact = |threat: &Threat| {
        compute_time_to_contact(
            threat.offset,
            threat.velocity - ship.velocity,
            threat.radius + ship.cached_kill_radius,
        )
    };
    threats.as_slice().iter().any(|threat| time_to_contact(threat).is_some_and(|time| time < 0.4))
}

/// Simulates `horizon` seconds of turning to `heading` and thrusting, or of coasting if it is `None`. Returns the
/// summed intrusion of threats into the clearance margin, with earlier steps weighted more.
fn compute_path_cost(
    game: &Game,
    ship: &SpaceObject,
    threats: &ThreatList,
    heading: Option<f32>,
    horizon: f32,
) -> f32 {
    let (rules, step_seconds) = (get_ship_rules(game), horizon / PATH_STEP_COUNT as f32);
    let (turn_seconds, acceleration) = heading.map_or((horizon, Vec2::ZERO), |heading| {
        let turn_seconds = (turn_between(ship.angle, heading).abs() - MAX_THRUST_ERROR_DEGREES / 2.0)
            .max(0.0)
            / rules.turn_rate;
        (turn_seconds, direction(heading) * rules.thrust)
    });
    let (mut position, mut velocity, mut cost) = (Vec2::ZERO, ship.velocity, 0.0);
    for start_seconds in (0..PATH_STEP_COUNT).map(|index| index as f32 * step_seconds) {
        let thrust_seconds = ((start_seconds + step_seconds).min(turn_seconds + horizon * 0.4)
            - start_seconds.max(turn_seconds))
        .max(0.0);
        let next_velocity = (velocity + acceleration * thrust_seconds)
            * (1.0 - rules.drag * (step_seconds - thrust_seconds)).max(0.0);
        let mean_velocity = (velocity + next_velocity) * 0.5;
        for threat in threats.as_slice() {
            let (offset, relative_velocity) =
                (threat.offset + threat.velocity * start_seconds - position, threat.velocity - mean_velocity);
            let closest_time = (-offset.dot(relative_velocity)
                / relative_velocity.dot(relative_velocity).max(1.0))
            .clamp(0.0, step_seconds);
            let clearance = (offset + relative_velocity * closest_time).length()
                - threat.radius
                - ship.cached_kill_radius;
            let intrusion = (1.0 - clearance / (2.0 * CLEARANCE_MARGIN)).max(0.0);
            cost += intrusion * intrusion / (start_seconds + step_seconds);
        }
        (position, velocity) = (position + mean_velocity * step_seconds, next_velocity);
    }
    // Break ties by lower final speed and shorter turn time.
    cost + 0.0005 * velocity.length() + 0.05 * turn_seconds.min(1.0)
}
