//! Belts: where their asteroids spawn, and the steering that keeps them in shape.
//!
//! All belts follow the same wave, so a point's y minus the wave gives its belt and its offset from that belt's centre
//! line. A lane passes through the centre of the field.

use crate::math::{Vec2, is_within_distance, vec2, wrap};
use crate::sim::entities::asteroid::{count_asteroids, spawn_asteroid};
use crate::sim::entities::ship::get_latest_ship;
use crate::sim::entities::wave::start_next_wave;
use crate::sim::game::World;
use crate::sim::object::{KindData, Scale, SpaceObject};
use crate::sim::random::Random;
use crate::sim::ranges::SlotRange;
use crate::sim::rules::BeltRules;
use crate::sim::timer::TICK_SECONDS;

/// Each tick steers one batch of the asteroids, so each asteroid is steered once in this many ticks.
const STEERING_INTERVAL_TICKS: usize = 32;
const STEERING_INTERVAL_SECONDS: f32 = STEERING_INTERVAL_TICKS as f32 * TICK_SECONDS;
/// The fraction of its velocity error that an asteroid loses each time it is steered.
const STEERING_GAIN: f32 = 0.06;
/// The approximate wavelength of a belt.
const WAVELENGTH: f32 = 3000.0;
/// The maximum spawn attempts in one tick, after the first tick has filled the field.
const MAX_SPAWNS_PER_TICK: u32 = 64;
/// How far a saucer may be from the centre of a lane before it turns back.
const LANE_TOLERANCE: f32 = 30.0;

/// The belts' geometry on one field, and their speed at one level.
struct Belts<'a> {
    rules: &'a BeltRules,
    field: Vec2,
    /// The vertical distance between adjacent belts.
    spacing: f32,
    /// Waves per unit of x. An integer number fit the field, so that a belt is continuous across the edge.
    frequency: f32,
    speed_factor: f32,
}

/// A point relative to its nearest belt.
struct BeltCoordinates {
    /// The distance below the belt's centre line.
    offset: f32,
    /// The belt's dy/dx.
    slope: f32,
    /// The belt's horizontal direction: -1 or 1.
    x_sign: f32,
}

impl<'a> Belts<'a> {
    fn new(world: &World, rules: &'a BeltRules) -> Self {
        let field = world.rules.field;
        Self {
            rules,
            field,
            spacing: field.y / rules.count as f32,
            frequency: libm::ceilf(field.x / WAVELENGTH - 0.5).max(1.0) / field.x,
            speed_factor: 1.0 + rules.speed_growth * world.wave.saturating_sub(1) as f32,
        }
    }

    /// Returns the y and the slope of the central lane at `x`. Two parabolas approximate a sine more cheaply.
    #[inline]
    fn sample_lane(&self, x: f32) -> (f32, f32) {
        let cycles = (x + self.field.x * 0.5) * self.frequency;
        let phase = 2.0 * (cycles - cycles as u32 as f32) - 1.0;
        let (height, slope) =
            (4.0 * phase * (1.0 - phase.abs()), 8.0 * (1.0 - 2.0 * phase.abs()) * self.frequency);
        (self.field.y * 0.5 + self.rules.amplitude * height, self.rules.amplitude * slope)
    }

    #[inline]
    fn to_belt_coordinates(&self, point: Vec2) -> BeltCoordinates {
        let (lane_y, slope) = self.sample_lane(point.x);
        // Adding four field heights keeps this positive for any amplitude.
        let index = (point.y - lane_y + 4.0 * self.field.y) / self.spacing;
        let x_sign = if (index as u32 % self.rules.count).is_multiple_of(2) { 1.0 } else { -1.0 };
        BeltCoordinates { offset: (index - index as u32 as f32 - 0.5) * self.spacing, slope, x_sign }
    }

    fn compute_velocity(&self, coordinates: &BeltCoordinates, x_speed: f32, lateral_speed: f32) -> Vec2 {
        vec2(x_speed, lateral_speed + coordinates.slope * x_speed).clamp_length(self.rules.top_speed)
    }

    fn half_width(&self) -> f32 {
        self.spacing * self.rules.fill_fraction * 0.5
    }
}

/// Advances the level, steers one batch of asteroids, and refills the population.
pub fn update_belts(world: &mut World, rules: &BeltRules) {
    if world.wave_timer.is_due(world.tick) {
        start_next_wave(world);
        world.state.wave_timer.start(world.state.tick, rules.level_ticks - 1);
    }
    let belts = Belts::new(world, rules);
    world.pool.update_each(get_steering_batch(world), |asteroid| steer_into_belt(&belts, asteroid));

    let deficit = rules.population.min(world.rules.asteroid.slots).saturating_sub(count_asteroids(world));
    for _ in 0..if world.tick == 1 { deficit } else { deficit.min(MAX_SPAWNS_PER_TICK) } {
        try_spawn_in_belt(world, &belts);
    }
}

/// Returns the asteroid slots that this tick steers.
pub(super) fn get_steering_batch(world: &World) -> SlotRange {
    let asteroids = world.ranges.asteroids;
    let batch_size = asteroids.iter().len().div_ceil(STEERING_INTERVAL_TICKS);
    let start =
        asteroids.end.min(asteroids.start + batch_size * (world.tick as usize % STEERING_INTERVAL_TICKS));
    SlotRange { start, end: asteroids.end.min(start + batch_size) }
}

/// Returns the offset from `point` to the centre line of its belt, the belt's half width, and its direction.
pub(super) fn sample_belt(world: &World, rules: &BeltRules, point: Vec2) -> (Vec2, f32, Vec2) {
    let belts = Belts::new(world, rules);
    let coordinates = belts.to_belt_coordinates(point);
    (vec2(0.0, -coordinates.offset), belts.half_width(), vec2(1.0, coordinates.slope) * coordinates.x_sign)
}

/// Returns the scale of a new asteroid, and whether it is volatile.
pub(super) fn draw_belt_asteroid(
    random: &mut Random,
    rules: &BeltRules,
    volatile_fraction: f32,
) -> (Scale, bool) {
    let is_volatile = random.draw_bool(volatile_fraction);
    let scale = match random.draw_fraction() {
        draw if is_volatile || draw < rules.large_fraction => Scale::Large,
        draw if draw < rules.large_fraction + rules.medium_fraction => Scale::Medium,
        _ => Scale::Small,
    };
    (scale, is_volatile)
}

#[inline]
fn steer_into_belt(belts: &Belts, asteroid: &mut SpaceObject) {
    let (coordinates, rules) = (belts.to_belt_coordinates(asteroid.position), belts.rules);
    // Lateral speed is relative to the slope where the asteroid was last steered, so that it follows the curve.
    let previous_x = asteroid.position.x - asteroid.velocity.x * STEERING_INTERVAL_SECONDS + belts.field.x;
    let mut lateral_speed = asteroid.velocity.y - belts.sample_lane(previous_x).1 * asteroid.velocity.x;
    // The initial angle is random and constant, so it doubles as each asteroid's own speed factor.
    let speed_factor = belts.speed_factor * (0.5 + asteroid.angle / 360.0);
    if coordinates.offset.abs() > belts.half_width() {
        let impulse = rules.restoring_acceleration * belts.speed_factor * STEERING_INTERVAL_SECONDS;
        lateral_speed -= impulse.copysign(coordinates.offset);
    }
    let target_lateral_speed = (rules.max_lateral_speed * speed_factor * 0.67).copysign(lateral_speed);
    lateral_speed += (target_lateral_speed - lateral_speed) * STEERING_GAIN;
    let target_x_speed = coordinates.x_sign * rules.speed * speed_factor;
    let x_speed = asteroid.velocity.x + (target_x_speed - asteroid.velocity.x) * STEERING_GAIN;
    asteroid.velocity = belts.compute_velocity(&coordinates, x_speed, lateral_speed);
}

/// Tries one random position. After the first tick, it spawns nothing near a ship or where one will respawn.
fn try_spawn_in_belt(world: &mut World, belts: &Belts) {
    let (rules, is_first_tick, random) = (belts.rules, world.tick == 1, &mut world.state.random);
    let (x, belt_index) = (random.draw_between(0.0, belts.field.x), random.draw_u32(0..rules.count));
    let y = belts.sample_lane(x).0
        + (belt_index as f32 + 0.5) * belts.spacing
        + random.draw_signed(belts.half_width());
    let position = wrap(vec2(x, y), belts.field);
    let is_near_ship = |player_index| {
        // Stored replays depend on the origin standing in for a ship that has not spawned yet.
        let ship_position = get_latest_ship(world, player_index).map_or(Vec2::ZERO, |ship| ship.position);
        is_within_distance(position, ship_position, rules.entry_distance, belts.field)
    };
    if !is_first_tick && world.ranges.ships.iter().any(is_near_ship) {
        return;
    }
    let random = &mut world.state.random;
    let volatile_fraction =
        if is_first_tick { rules.initial_volatile_fraction } else { rules.refill_volatile_fraction };
    let (scale, is_volatile) = draw_belt_asteroid(random, rules, volatile_fraction);
    let coordinates = belts.to_belt_coordinates(position);
    let x_speed = coordinates.x_sign * rules.speed * belts.speed_factor * random.draw_between(0.5, 1.5);
    let lateral_speed = random.draw_signed(rules.max_lateral_speed * belts.speed_factor);
    let velocity = belts.compute_velocity(&coordinates, x_speed, lateral_speed);
    spawn_asteroid(
        world,
        scale,
        position,
        velocity,
        if is_volatile { KindData::Volatile } else { KindData::Outline },
    );
}

/// Returns the y offset from `point` to the centre of the nearest lane, or `None` if the rules have no belts.
pub fn compute_lane_offset(world: &World, point: Vec2) -> Option<f32> {
    let belts = Belts::new(world, world.rules.belts()?);
    let offset = belts.to_belt_coordinates(wrap(point, belts.field)).offset;
    Some((belts.spacing * 0.5).copysign(offset) - offset)
}

/// Returns the slope, -1 or 1, that takes a saucer at `position` back to a lane, if it has left one.
pub fn get_slope_toward_lane(world: &World, position: Vec2) -> Option<f32> {
    compute_lane_offset(world, position).filter(|offset| offset.abs() > LANE_TOLERANCE).map(f32::signum)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::modes::SWARM;
    use crate::sim::Game;
    use crate::sim::SpaceObjectType::Asteroid;
    use crate::sim::testing::{assert_fraction, collect_objects, run_ticks, run_until_event};
    use crate::sim::{EventKind, new_game, to_ticks};

    fn is_in_lane(game: &Game, asteroid: &SpaceObject) -> bool {
        compute_lane_offset(game, asteroid.position).unwrap().abs() < 100.0
    }

    #[test]
    fn the_first_tick_brings_10_000_asteroids_of_mixed_sizes_and_one_in_ten_volatile() {
        let mut game = new_game(&SWARM, 1, 1);
        run_ticks(&mut game, 1);
        let asteroids = collect_objects(&game, Asteroid);
        assert_eq!((asteroids.len(), game.wave), (10_000, 1));
        assert_fraction(&asteroids, |asteroid| asteroid.cached_kill_radius == 32.0, 0.145);
        assert_fraction(&asteroids, |asteroid| asteroid.cached_kill_radius == 16.0, 0.225);
        assert_fraction(&asteroids, |asteroid| asteroid.is_volatile(), 0.1);
        assert!(!asteroids.iter().any(|asteroid| is_in_lane(&game, asteroid)));
        assert!(compute_lane_offset(&game, SWARM.field * 0.5).unwrap().abs() < 1.0);
    }

    #[test]
    fn a_level_lasts_30_seconds_and_the_next_is_faster_with_its_lanes_still_open() {
        let mut game = new_game(&SWARM, 1, 1);
        let speed = |game: &Game| {
            collect_objects(game, Asteroid).iter().map(|asteroid| asteroid.velocity.length()).sum::<f32>()
        };
        let (first, initial_speed) = (run_until_event(&mut game, EventKind::WaveStarted), speed(&game));
        assert_eq!(run_until_event(&mut game, EventKind::WaveStarted) - first, to_ticks(30.0));
        run_ticks(&mut game, to_ticks(15.0));
        assert!(speed(&game) > 1.2 * initial_speed);
        assert_fraction(&collect_objects(&game, Asteroid), |asteroid| is_in_lane(&game, asteroid), 0.0);
    }

    #[test]
    fn replacement_asteroids_spawn_far_from_the_ship() {
        let mut game = new_game(&SWARM, 1, 1);
        let emptied_tick = run_until_event(&mut game, EventKind::ShipEmerged);
        game.world.pool.retain(game.world.ranges.asteroids, |asteroid| asteroid.angle < 180.0);
        run_ticks(&mut game, 120);
        assert_eq!(count_asteroids(&game), 10_000);
        let is_near = |asteroid: &SpaceObject| {
            is_within_distance(asteroid.position, game.pool[0].position, 1400.0, SWARM.field)
        };
        assert!(
            !collect_objects(&game, Asteroid)
                .iter()
                .any(|asteroid| asteroid.spawn_tick > emptied_tick && is_near(asteroid))
        );
    }

    #[test]
    fn no_level_drives_an_asteroid_past_the_top_speed() {
        let mut game = new_game(&SWARM, 1, 1);
        game.state.wave = 100;
        run_ticks(&mut game, 40);
        assert!(collect_objects(&game, Asteroid).iter().all(|asteroid| asteroid.velocity.length() < 700.01));
    }
}
