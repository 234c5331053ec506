//! When and where enemies spawn.

use super::{BOSS_SLOT_COUNT, EnemyKind, EnemyState, get_enemy_state_mut};
use crate::math::{Vec2, direction, wrap, wrapped_offset};
use crate::sim::event::{Event, EventKind, emit_event};
use crate::sim::game::{World, spawn_at};
use crate::sim::mechanics::expedition::layout::{get_lead_position, is_near_any_ship};
use crate::sim::mechanics::expedition::sector::get_overtime;
use crate::sim::mechanics::expedition::tier::{Twist, get_health_factor, has_twist};
use crate::sim::mechanics::expedition::{Stage, get_pressure};
use crate::sim::object::{KindData, Scale, SpaceObject, SpaceObjectType, kill_radius, new_object};
use crate::sim::ranges::SlotRange;
use crate::sim::rules::ExpeditionRules;
use crate::sim::timer::{Timer, to_ticks};

/// The distance from the lead ship at which an enemy spawns. It is just out of view.
const ENTRY_DISTANCE: f32 = 1150.0;
/// The minimum distance from any other ship.
const MIN_ENTRY_DISTANCE: f32 = 600.0;
/// What each later sector, the first unit of pressure and each unit of overtime add to the spawn rate.
const RATE_PER_SECTOR: f32 = 0.6;
const RATE_PER_PRESSURE: f32 = 0.4;
const RATE_PER_OVERTIME: f32 = 2.0;
/// The factor on the spawn rate while a boss is on the field.
const BOSS_RATE_FACTOR: f32 = 0.35;
/// Each unit of overtime adds a hunter to every group, up to this many.
const MAX_OVERTIME_HUNTERS: f32 = 4.0;
/// Upgrades multiply one another, so an enemy's health grows with the square of the sectors after the second.
const HEALTH_PER_SECTOR_SQUARED: f32 = 0.19;
/// What each unit of overtime adds to an enemy's health.
const HEALTH_PER_OVERTIME: f32 = 2.0;
const MIN_INTERVAL_TICKS: u32 = to_ticks(0.4);

/// Returns the slots of the enemies that are not parts of a boss.
pub fn get_common_range(world: &World) -> SlotRange {
    SlotRange { start: world.ranges.enemies.start + BOSS_SLOT_COUNT, end: world.ranges.enemies.end }
}

pub fn reset_spawning(world: &mut World, rules: &ExpeditionRules) {
    let run = &mut world.state.mechanics.run;
    (run.enemy_group_count, run.enemy_timer) = (0, Timer::after(run.clock, rules.enemy_interval_ticks / 2));
}

pub fn run_spawn_timer(world: &mut World, rules: &ExpeditionRules) {
    let run = &world.mechanics.run;
    if !run.enemy_timer.is_due(run.clock) || run.is_won() || !world.pool.any(world.ranges.ships) {
        return;
    }
    let overtime = get_overtime(world);
    let rate = (1.0 + RATE_PER_SECTOR * world.wave.saturating_sub(1) as f32)
        * (1.0 + RATE_PER_PRESSURE * get_pressure(world).min(1.0) + RATE_PER_OVERTIME * overtime)
        * if run.stage == Stage::Boss { BOSS_RATE_FACTOR } else { 1.0 };
    let interval_ticks = (rules.enemy_interval_ticks as f32 / rate) as u32;
    world.state.mechanics.run.enemy_timer = Timer::after(run.clock, interval_ticks.max(MIN_INTERVAL_TICKS));

    spawn_group(world, EnemyKind::Hunter, libm::ceilf(overtime).min(MAX_OVERTIME_HUNTERS) as u32);
    if let Some(kind) = choose_kind(world) {
        world.state.mechanics.run.enemy_group_count += 1;
        let is_pair = has_twist(rules, Twist::Packs) && kind != EnemyKind::BlackHole;
        spawn_group(world, kind, 1 + u32::from(is_pair));
    }
}

/// A sector opens with the enemy that it introduces. Then each available kind is equally likely.
fn choose_kind(world: &mut World) -> Option<EnemyKind> {
    let has_black_hole = world
        .pool
        .live(world.ranges.enemies)
        .any(|(_, enemy)| enemy.kind_data == KindData::Enemy(EnemyKind::BlackHole));
    let sector = world.wave;
    let is_available = |kind: &EnemyKind| {
        kind.stats().first_sector.is_some_and(|first| first <= sector)
            && !(has_black_hole && *kind == EnemyKind::BlackHole)
    };
    let mut kinds = EnemyKind::ALL.into_iter().filter(is_available);
    let new_kind = kinds.clone().find(|kind| kind.stats().first_sector == Some(sector));
    new_kind.filter(|_| world.mechanics.run.enemy_group_count < 2).or_else(|| {
        let kind_count = kinds.clone().count() as u32;
        kinds.nth(world.state.random.draw_u32(0..kind_count.max(1)) as usize)
    })
}

/// Returns a random position that is out of view.
pub fn draw_entry_position(world: &mut World) -> Vec2 {
    let (origin, field) = (get_lead_position(world), world.rules.field);
    let offset = direction(world.state.random.draw_angle()) * ENTRY_DISTANCE;
    let position = wrap(origin + offset, field);
    if is_near_any_ship(world, position, MIN_ENTRY_DISTANCE) {
        wrap(origin - offset, field)
    } else {
        position
    }
}

/// Spawns `count` enemies out of view, drifting toward the lead ship.
pub fn spawn_group(world: &mut World, kind: EnemyKind, count: u32) {
    for _ in 0..count {
        let position = draw_entry_position(world);
        let velocity =
            wrapped_offset(position, get_lead_position(world), world.rules.field).with_length(70.0);
        if let Some(slot) = spawn_enemy(world, kind, Scale::Large, position, velocity) {
            emit_event(world, Event::with_object(EventKind::EnemyEntered, world.pool[slot]));
        }
    }
}

/// Spawns an enemy in the lowest free common slot and returns that slot, or `None` if the range is full.
pub fn spawn_enemy(
    world: &mut World,
    kind: EnemyKind,
    scale: Scale,
    position: Vec2,
    velocity: Vec2,
) -> Option<usize> {
    let slot = world.pool.find_free_slot(get_common_range(world))?;
    spawn_enemy_at(world, slot, kind, scale, position);
    world.pool.get_mut(slot).velocity = velocity;
    Some(slot)
}

/// Spawns an enemy at rest in `slot`. Its health grows with the sector, the tier and the overtime.
pub fn spawn_enemy_at(world: &mut World, slot: usize, kind: EnemyKind, scale: Scale, position: Vec2) {
    let record = new_object(&world.rules, SpaceObjectType::Enemy, scale, wrap(position, world.rules.field));
    let enemy = SpaceObject { kind_data: KindData::Enemy(kind), ..record };
    spawn_at(world, slot, SpaceObject { cached_kill_radius: kill_radius(&world.rules, &enemy), ..enemy });
    let tier_factor = world.rules.expedition.as_ref().map_or(1.0, get_health_factor);
    let scale_factor = if kind == EnemyKind::Hunter { f32::from(scale.to_factor()) / 4.0 } else { 1.0 };
    let sector_count = world.wave.saturating_sub(2) as f32;
    let sector_factor = 1.0 + HEALTH_PER_SECTOR_SQUARED * sector_count * sector_count;
    let overtime_factor = 1.0 + HEALTH_PER_OVERTIME * get_overtime(world);
    // A comet, a mine and a plate always break at one hit of the right weapon.
    let is_brittle = matches!(kind, EnemyKind::Comet | EnemyKind::Mine | EnemyKind::BossPlate);
    let growth_factor = if is_brittle { 1.0 } else { tier_factor * sector_factor * overtime_factor };
    let health = kind.stats().health * scale_factor * growth_factor;
    *get_enemy_state_mut(world, slot) = EnemyState { health: health.min(f32::MAX), ..EnemyState::INITIAL };
}
