//! Seams: dense groups of volatile asteroids. A detonated chain sustains itself only within one.

use super::layout::{get_lead_position, sample_flow, try_spawn_in_layout};
use super::search::SCAN_INTERVAL_TICKS;
use crate::math::{Vec2, direction, is_within_distance, wrap, wrapped_offset};
use crate::sim::game::World;
use crate::sim::rules::{BeltRules, ExpeditionRules};

pub const SEAM_COUNT: usize = 5;
/// The radius of a seam.
pub const SEAM_RADIUS: f32 = 380.0;
/// A seam with fewer volatile asteroids is exhausted, and another replaces it.
const MIN_VOLATILE_COUNT: u32 = 14;
/// The distance from the ship to a sector's first seam, which is then just in view.
const FIRST_SEAM_DISTANCE: f32 = 850.0;
/// The minimum distance from a ship to an asteroid of a sector's initial seams.
const INITIAL_CLEARANCE: f32 = 400.0;

/// The position and strength of a seam, which follow its asteroids.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Seam {
    /// The centroid of its volatile asteroids.
    pub position: Vec2,
    /// The number of volatile asteroids within [`SEAM_RADIUS`] of it.
    pub volatile_count: u32,
}

/// Spawns the seams of a new sector, each further from the ship than the last.
pub fn spawn_initial_seams(world: &mut World, rules: &ExpeditionRules, belts: &BeltRules) {
    world.state.mechanics.run.seams = [None; _];
    for index in 0..SEAM_COUNT {
        let distance = FIRST_SEAM_DISTANCE + 450.0 * index as f32;
        world.state.mechanics.run.seams[index] =
            try_spawn_seam(world, rules, belts, distance, INITIAL_CLEARANCE);
    }
}

/// Measures one seam in turn, or replaces it out of view if it is exhausted.
pub fn update_seams(world: &mut World, rules: &ExpeditionRules, belts: &BeltRules) {
    let run = &world.mechanics.run;
    if !run.clock.is_multiple_of(SCAN_INTERVAL_TICKS) || run.is_won() {
        return;
    }
    let index = (run.clock / SCAN_INTERVAL_TICKS) as usize % SEAM_COUNT;
    world.state.mechanics.run.seams[index] = match run.seams[index] {
        Some(seam) => measure_seam(world, seam.position)
            .filter(|seam| !is_near_other_seam(world, seam.position, index, SEAM_RADIUS)),
        None => try_spawn_seam(world, rules, belts, belts.entry_distance + SEAM_RADIUS, belts.entry_distance),
    };
}

/// Returns the seam around `position`, or `None` if too few volatile asteroids are there.
fn measure_seam(world: &World, position: Vec2) -> Option<Seam> {
    let (field, mut offset_sum, mut volatile_count) = (world.rules.field, Vec2::ZERO, 0);
    world.pool.live(world.ranges.asteroids).for_each(|(_, asteroid)| {
        if asteroid.is_volatile() && is_within_distance(position, asteroid.position, SEAM_RADIUS, field) {
            offset_sum += wrapped_offset(position, asteroid.position, field);
            volatile_count += 1;
        }
    });
    (volatile_count >= MIN_VOLATILE_COUNT).then(|| Seam {
        position: wrap(position + offset_sum * (1.0 / volatile_count as f32), field),
        volatile_count,
    })
}

fn is_near_other_seam(world: &World, position: Vec2, own_index: usize, distance: f32) -> bool {
    let is_near = |seam: Seam| is_within_distance(position, seam.position, distance, world.rules.field);
    world
        .mechanics
        .run
        .seams
        .iter()
        .enumerate()
        .any(|(index, seam)| index != own_index && seam.is_some_and(is_near))
}

fn try_spawn_seam(
    world: &mut World,
    rules: &ExpeditionRules,
    belts: &BeltRules,
    distance: f32,
    clearance: f32,
) -> Option<Seam> {
    const POSITION_ATTEMPTS: u32 = 16;
    let (origin, field, first_angle) =
        (get_lead_position(world), world.rules.field, world.state.random.draw_angle());
    let centre = (0..POSITION_ATTEMPTS)
        .map(|attempt| wrap(origin + direction(first_angle + 137.5 * attempt as f32) * distance, field))
        .find(|&centre| {
            sample_flow(world, belts, centre).is_inside()
                && !is_near_other_seam(world, centre, SEAM_COUNT, 3.0 * SEAM_RADIUS)
        })?;
    let mut remaining_count = rules.seam_size;
    for _ in 0..6 * rules.seam_size {
        if remaining_count == 0 {
            break;
        }
        let random = &mut world.state.random;
        let offset = direction(random.draw_angle()) * (SEAM_RADIUS * random.draw_fraction().sqrt());
        if let Some(slot) = try_spawn_in_layout(
            world,
            belts,
            wrap(centre + offset, field),
            rules.seam_volatile_fraction,
            clearance,
        ) {
            // Similar angles give similar speeds, so the seam stays together.
            world.pool.get_mut(slot).angle = world.state.random.draw_between(160.0, 200.0);
            remaining_count -= 1;
        }
    }
    measure_seam(world, centre)
}
