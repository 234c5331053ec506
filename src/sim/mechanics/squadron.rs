//! Squadrons: saucers that spawn in groups near a ship, with more members and better aim at each level.

use super::belts::compute_lane_offset;
use crate::math::vec2;
use crate::sim::entities::saucer::{choose_x_sign, try_spawn_saucer};
use crate::sim::entities::spawn_clearance::find_spawn_position;
use crate::sim::game::World;
use crate::sim::rules::SquadronRules;

/// The horizontal distance between consecutive saucers on one side.
const SPACING: f32 = 130.0;

/// Spawns saucers on both sides of a ship, in its lane. Returns false if no ship is on the field.
pub fn try_spawn_squadron(world: &mut World, rules: &SquadronRules) -> bool {
    let Some(target) = world.pool.live(world.ranges.ships).next().map(|(_, ship)| ship.position) else {
        return false;
    };
    let size =
        (1 + (rules.growth * world.wave.saturating_sub(1) as f32) as u32).min(world.rules.saucer.slots);
    for index in 0..size {
        let x_sign = choose_x_sign(world);
        let level_position = target - vec2(x_sign * (rules.distance + SPACING * (index / 2) as f32), 0.0);
        let start = level_position + vec2(0.0, compute_lane_offset(world, level_position).unwrap_or(0.0));
        if let Some(position) =
            find_spawn_position(world, |fraction| start - vec2(x_sign * SPACING * fraction, 0.0))
        {
            try_spawn_saucer(world, position, x_sign);
        }
    }
    true
}

/// Returns the factor on a saucer's aim error at the current level.
pub fn get_aim_error_factor(world: &World) -> f32 {
    let exponent = world.wave.saturating_sub(1) as f32;
    world.rules.saucer.squadron.map_or(1.0, |rules| libm::powf(rules.aim_error_factor, exponent))
}
