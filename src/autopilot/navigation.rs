//! Where to fly in an expedition, and when to detonate.

use super::Strategy;
use super::intent::Movement;
use crate::math::{Vec2, direction, heading, is_within_distance, wrapped_offset};
use crate::sim::expedition::{SEAM_RADIUS, Stage, count_cone_targets, get_boss_status, get_gate};
use crate::sim::{Game, SpaceObject};

/// The number of volatile asteroids in the cone that is worth a detonation.
const MIN_TARGET_COUNT: u32 = 6;
/// The area of a seam, in cones.
const CONES_PER_SEAM: u32 = 7;
/// The cone is counted once in this many ticks.
const DECISION_INTERVAL_TICKS: u32 = 6;
/// The distance from a seam's centre at which the ship stops and faces it.
const STANDOFF_DISTANCE: f32 = 300.0;
/// The distance from a seam's centre at which the ship waits for a boss.
const LURE_DISTANCE: f32 = 520.0;
/// A chain reaches a boss whose core is within this distance of its centre.
const MAX_BOSS_DISTANCE: f32 = 580.0;

fn is_charged(game: &Game, ship: &SpaceObject) -> bool {
    game.rules.expedition.is_some()
        && game.mechanics.run.loadouts[usize::from(ship.owner)].detonator_charge >= 1.0
}

/// Returns the offset to the seam with the most volatile asteroids for its distance.
fn find_best_seam(game: &Game, ship: &SpaceObject) -> Option<Vec2> {
    let seams = game.mechanics.run.seams.iter().flatten().map(|seam| {
        let offset = wrapped_offset(ship.position, seam.position, game.rules.field);
        (offset, seam.volatile_count as f32 / (offset.length() + 500.0))
    });
    seams.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(offset, _)| offset)
}

fn find_boss_offset(game: &Game, ship: &SpaceObject) -> Option<Vec2> {
    get_boss_status(game)
        .map(|status| wrapped_offset(ship.position, game.pool[status.core_slot].position, game.rules.field))
}

fn is_boss_in_reach(boss_offset: Vec2, chain_offset: Vec2) -> bool {
    (boss_offset - chain_offset).length() < MAX_BOSS_DISTANCE
}

/// Returns the movement toward the gate, or toward a seam if the detonator is charged.
pub fn plan_movement(game: &Game, ship: &SpaceObject, strategy: Strategy) -> Option<Movement> {
    let fly_to = |offset: Vec2| {
        let velocity = offset.with_length(1.0) * 300.0;
        let correction = velocity - ship.velocity;
        if correction.length() > 110.0 {
            Movement::Thrust(heading(correction + velocity * 0.3))
        } else {
            Movement::Turn(heading(offset))
        }
    };
    if let Some(gate) = get_gate(game) {
        return Some(fly_to(wrapped_offset(ship.position, gate.position, game.rules.field)));
    }
    let seam =
        find_best_seam(game, ship).filter(|_| is_charged(game, ship) && !strategy.detonates_at_once)?;
    // A boss circles into the seam by itself, so the ship waits outside, where it does not shoot the seam apart.
    let is_boss_away = find_boss_offset(game, ship).is_some_and(|boss| !is_boss_in_reach(boss, seam));
    let standoff_distance = if is_boss_away { LURE_DISTANCE } else { STANDOFF_DISTANCE };
    Some(if seam.length() > standoff_distance { fly_to(seam) } else { Movement::Turn(heading(seam)) })
}

/// A thin seam never fills the cone, so within one the requirement falls to the cone's share of it.
fn compute_required_target_count(game: &Game, ship: &SpaceObject) -> u32 {
    (game.mechanics.run.seams.iter().flatten())
        .filter(|seam| is_within_distance(ship.position, seam.position, SEAM_RADIUS, game.rules.field))
        .fold(MIN_TARGET_COUNT, |count, seam| count.min(seam.volatile_count / CONES_PER_SEAM))
}

/// Whether the cone holds enough volatile asteroids, and any boss is vulnerable and within reach.
pub fn should_detonate(game: &Game, ship: &SpaceObject, strategy: Strategy) -> bool {
    if !is_charged(game, ship) || !game.tick.is_multiple_of(DECISION_INTERVAL_TICKS) {
        return false;
    }
    if strategy.detonates_at_once {
        return true;
    }
    let cone_centre = direction(ship.angle) * STANDOFF_DISTANCE;
    let is_boss_placed = find_boss_offset(game, ship).is_none_or(|boss| is_boss_in_reach(boss, cone_centre));
    game.mechanics.run.stage != Stage::GateOpen
        && is_boss_placed
        && get_boss_status(game).is_none_or(|status| !status.is_immune)
        && count_cone_targets(game, ship.owner.into()) >= compute_required_target_count(game, ship)
}
