//! The four layouts: where a sector's asteroids are, and how they flow.

use super::search::{blend_velocity, to_perpendicular};
use super::sector::get_pressure;
use crate::math::{Vec2, is_within_distance, vec2, wrap, wrap_axis};
use crate::sim::entities::asteroid::{count_asteroids, spawn_asteroid};
use crate::sim::entities::ship::get_latest_ship;
use crate::sim::game::World;
use crate::sim::mechanics::belts::{draw_belt_asteroid, get_steering_batch, sample_belt};
use crate::sim::rules::BeltRules;
use crate::sim::timer::to_seconds;
use crate::sim::{KindData, SpaceObject};

/// The fraction of its velocity error that an asteroid loses each time it is steered.
const STEERING_GAIN: f32 = 0.08;
/// The speed at which an asteroid returns to its layout.
const RESTORING_SPEED: f32 = 30.0;
/// The radius around each ship that is empty when a sector starts.
const START_CLEARANCE: f32 = 300.0;
const REFILL_ATTEMPTS_PER_TICK: u32 = 4;
const RING_SPACING: f32 = 620.0;
const CLUSTER_SPACING: f32 = 1024.0;
const STORM_FRONT_COUNT: f32 = 4.0;
/// The speed of a storm front, in multiples of the belts' speed.
const STORM_SPEED_FACTOR: f32 = 2.2;

/// The arrangement of a sector's asteroids. The discriminants enter the game's hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// Wavy horizontal belts, with lanes between them.
    Belts = 0,
    /// Concentric rings that turn in opposite directions.
    Rings = 1,
    /// Dense, slowly turning clusters in open space.
    Clusters = 2,
    /// Vertical fronts that cross the field quickly.
    Storm = 3,
}

impl Layout {
    /// Every layout.
    pub const ALL: [Self; 4] = [Self::Belts, Self::Rings, Self::Clusters, Self::Storm];

    /// Its name on the screen.
    pub fn label(self) -> &'static str {
        ["belts", "rings", "clusters", "storm"][self as usize]
    }
}

/// A layout at one point.
#[derive(Clone, Copy)]
pub struct Flow {
    /// The offset to the nearest point of the layout's centre line.
    offset: Vec2,
    /// The distance from the centre line that asteroids fill.
    half_width: f32,
    /// The velocity that all asteroids here share.
    drift: Vec2,
    /// The mean of the velocity that varies between asteroids.
    velocity: Vec2,
}

impl Flow {
    pub fn is_inside(&self) -> bool {
        self.offset.length() <= self.half_width
    }

    /// An asteroid's initial angle is constant, so it doubles as its own speed factor.
    pub fn get_velocity(&self, asteroid_angle: f32) -> Vec2 {
        let restoring = if self.is_inside() { Vec2::ZERO } else { self.offset.with_length(RESTORING_SPEED) };
        self.drift + self.velocity * (0.5 + asteroid_angle / 360.0) + restoring
    }
}

pub fn sample_flow(world: &World, rules: &BeltRules, point: Vec2) -> Flow {
    let (field, run) = (world.rules.field, &world.mechanics.run);
    let growth = rules.speed_growth * (world.wave.saturating_sub(1) as f32 + get_pressure(world));
    let speed = (rules.speed * (1.0 + growth)).min(rules.top_speed);
    let to_cell_centre =
        |cell: Vec2, point: Vec2| cell * 0.5 - vec2(wrap_axis(point.x, cell.x), wrap_axis(point.y, cell.y));
    let (offset, half_width, drift, direction) = match run.layout {
        Layout::Belts => {
            let (offset, half_width, direction) = sample_belt(world, rules, point);
            (offset, half_width, Vec2::ZERO, direction)
        }
        Layout::Rings => {
            let to_centre = to_cell_centre(vec2(field.x * 0.5, field.y), point);
            let ring_index = ((to_centre.length() / RING_SPACING) as u32).min(2);
            let inward = to_centre.with_length(1.0);
            let offset = to_centre - inward * ((ring_index as f32 + 0.6) * RING_SPACING);
            let spin = if ring_index == 1 { -1.3 } else { 1.3 };
            (offset, RING_SPACING * rules.fill_fraction * 0.55, Vec2::ZERO, to_perpendicular(inward) * spin)
        }
        Layout::Clusters => {
            let [width, height] =
                [field.x, field.y].map(|side| side / libm::roundf(side / CLUSTER_SPACING).max(1.0));
            let row_shift = ((point.y / height) as u32 % 2) as f32 * width * 0.5;
            let offset = to_cell_centre(vec2(width, height), point + vec2(row_shift, 0.0));
            let radius = width.min(height) * rules.fill_fraction * 0.7;
            (
                offset,
                radius,
                Vec2::ZERO,
                to_perpendicular(offset.clamp_length(radius)) * (1.0 / radius.max(1.0)),
            )
        }
        Layout::Storm => {
            let (spacing, front_speed) = (field.x / STORM_FRONT_COUNT, rules.speed * STORM_SPEED_FACTOR);
            let shift = front_speed * to_seconds(run.clock - run.sector_start_clock);
            let offset = spacing * 0.5 - wrap_axis(point.x - shift, spacing);
            (vec2(offset, 0.0), spacing * rules.fill_fraction * 0.5, vec2(front_speed, 0.0), vec2(0.0, 0.9))
        }
    };
    Flow { offset, half_width, drift, velocity: direction * speed }
}

/// Steers one batch of asteroids, and refills the population out of view.
pub fn update_asteroids(world: &mut World, rules: &BeltRules) {
    for slot in get_steering_batch(world) {
        if let Some(&SpaceObject { position, angle, .. }) = world.pool.get(slot) {
            let velocity = sample_flow(world, rules, position).get_velocity(angle);
            blend_velocity(world.pool.get_mut(slot), velocity, STEERING_GAIN);
        }
    }
    let deficit = rules.population.saturating_sub(count_asteroids(world));
    for _ in 0..deficit.min(REFILL_ATTEMPTS_PER_TICK) {
        try_spawn_at_random(world, rules, rules.refill_volatile_fraction, rules.entry_distance);
    }
}

/// Fills the field for a new sector.
pub fn fill_field(world: &mut World, rules: &BeltRules) {
    let mut deficit = rules.population.min(world.rules.asteroid.slots).saturating_sub(count_asteroids(world));
    for _ in 0..8 * deficit {
        if deficit > 0 && try_spawn_at_random(world, rules, rules.initial_volatile_fraction, START_CLEARANCE)
        {
            deficit -= 1;
        }
    }
}

fn try_spawn_at_random(world: &mut World, rules: &BeltRules, volatile_fraction: f32, clearance: f32) -> bool {
    let (field, random) = (world.rules.field, &mut world.state.random);
    let position = wrap(vec2(random.draw_between(0.0, field.x), random.draw_between(0.0, field.y)), field);
    try_spawn_in_layout(world, rules, position, volatile_fraction, clearance).is_some()
}

/// Spawns an asteroid if `position` is in the layout and at least `clearance` from every ship. Returns its slot.
pub fn try_spawn_in_layout(
    world: &mut World,
    rules: &BeltRules,
    position: Vec2,
    volatile_fraction: f32,
    clearance: f32,
) -> Option<usize> {
    let flow = sample_flow(world, rules, position);
    if !flow.is_inside() || is_near_any_ship(world, position, clearance) {
        return None;
    }
    let (scale, is_volatile) = draw_belt_asteroid(&mut world.state.random, rules, volatile_fraction);
    let to_kind_data = if is_volatile { KindData::Volatile } else { KindData::Outline };
    spawn_asteroid(world, scale, position, flow.get_velocity(180.0), to_kind_data)
}

/// Returns the position of a player's ship, or where it will spawn.
pub fn get_ship_position(world: &World, player_index: usize) -> Vec2 {
    get_latest_ship(world, player_index).map_or(world.rules.field * 0.5, |ship| ship.position)
}

/// Returns the position of the first ship on the field, or where the first player's will spawn.
pub fn get_lead_position(world: &World) -> Vec2 {
    get_ship_position(world, world.pool.live(world.ranges.ships).next().map_or(0, |(slot, _)| slot))
}

pub fn is_near_any_ship(world: &World, position: Vec2, distance: f32) -> bool {
    let is_near =
        |index| is_within_distance(position, get_ship_position(world, index), distance, world.rules.field);
    world.ranges.ships.iter().any(is_near)
}
