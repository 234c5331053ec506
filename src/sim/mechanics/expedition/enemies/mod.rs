//! Enemies: their state, and the warning that precedes every attack.
//!
//! An enemy passes through asteroids. Its missiles do not, so asteroids are cover.

mod behaviour;
mod damage;
mod spawn;
mod table;

pub use damage::{apply_blast, check_missile_vs_enemies, check_ship_vs_enemies, destroy_all_enemies};
pub use spawn::{draw_entry_position, reset_spawning, spawn_enemy, spawn_enemy_at, spawn_group};
pub use table::{EnemyKind, EnemyStats, enemy_radius};

use super::bosses::{Boss, LUNGE_SPEED, get_boss_status};
use crate::math::{Vec2, wrap, wrapped_offset};
use crate::sim::entities::ship::find_nearest_ship;
use crate::sim::event::{Event, EventKind, emit_event};
use crate::sim::game::{World, spawn_in};
use crate::sim::object::{KindData, Scale, SpaceObject, SpaceObjectType, new_object};
use crate::sim::rules::ExpeditionRules;
use crate::sim::timer::{Timer, to_seconds, to_ticks};

/// The length of the enemy range.
pub const MAX_ENEMIES: usize = 64;
/// The first slots of the enemy range are for the parts of a boss.
pub const BOSS_SLOT_COUNT: usize = 16;
/// The duration of the warning before an attack, and the time for which a new enemy is harmless.
pub const WARNING_TICKS: u32 = to_ticks(0.8);

/// The state of one enemy outside its record.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EnemyState {
    /// The damage that it can still take.
    pub health: f32,
    /// The direction of its next attack, as a unit vector. It is fixed during the warning.
    pub aim: Vec2,
    /// The number of attacks that it has made.
    pub attack_count: u32,
    /// The clock at which it was last hit, or 0.
    pub hit_clock: u32,
    /// Counts until its next attack.
    pub(super) attack_timer: Timer,
}

impl EnemyState {
    pub(super) const INITIAL: Self =
        Self { health: 0.0, aim: Vec2::ZERO, attack_count: 0, hit_clock: 0, attack_timer: Timer::IDLE };
}

/// Returns the state of the enemy in `slot`.
pub fn get_enemy_state(world: &World, slot: usize) -> &EnemyState {
    &world.mechanics.run.enemies[slot - world.ranges.enemies.start]
}

pub fn get_enemy_state_mut(world: &mut World, slot: usize) -> &mut EnemyState {
    &mut world.state.mechanics.run.enemies[slot - world.ranges.enemies.start]
}

/// Whether `enemy` is old enough to destroy a ship.
pub fn is_armed(world: &World, enemy: &SpaceObject) -> bool {
    world.tick - enemy.spawn_tick >= WARNING_TICKS
}

/// While the enemy in `slot` warns of an attack, returns how much of the warning has passed, from 0 to 1.
pub fn get_warning_fraction(world: &World, slot: usize) -> Option<f32> {
    let ticks_left = get_enemy_state(world, slot).attack_timer.ticks_left(world.mechanics.run.clock);
    (1..=WARNING_TICKS).contains(&ticks_left).then(|| 1.0 - ticks_left as f32 / WARNING_TICKS as f32)
}

/// An announced attack along a straight line from an enemy: a comet's flight, a sniper's shot or a lunge.
#[derive(Clone, Copy, Debug)]
pub struct LineAttack {
    /// The velocity of what will come.
    pub velocity: Vec2,
    /// Its kill radius.
    pub radius: f32,
    /// The time until it starts.
    pub delay_seconds: f32,
}

/// Returns the attack that the enemy in `slot` warns of, if it is along a line. A comet's lasts through its flight,
/// because it starts out of view.
pub fn get_line_attack(world: &World, slot: usize) -> Option<LineAttack> {
    let enemy = &world.pool[slot];
    let is_comet_in_flight =
        enemy.kind_data == KindData::Enemy(EnemyKind::Comet) && get_enemy_state(world, slot).attack_count > 0;
    let fraction = get_warning_fraction(world, slot).or(is_comet_in_flight.then_some(1.0))?;
    let (speed, radius) = match enemy.kind_data {
        KindData::Enemy(EnemyKind::Comet) => (behaviour::COMET_SPEED, enemy.cached_kill_radius),
        KindData::Enemy(EnemyKind::Sniper) => (behaviour::SNIPER_MISSILE_SPEED, world.rules.missile.radius),
        KindData::Enemy(EnemyKind::BossCore) if get_boss_status(world)?.boss == Boss::Wyrm => {
            (LUNGE_SPEED, enemy.cached_kill_radius)
        }
        _ => return None,
    };
    let delay_seconds = (1.0 - fraction) * to_seconds(WARNING_TICKS);
    Some(LineAttack { velocity: get_enemy_state(world, slot).aim * speed, radius, delay_seconds })
}

/// Whether `object` is an enemy that a gun can damage.
pub fn is_target(object: &SpaceObject) -> bool {
    matches!(object.kind_data, KindData::Enemy(kind) if kind.stats().gun_damage_factor > 0.0)
}

/// Whether `object` is an enemy that a chain can damage.
pub fn is_enemy_vulnerable(object: &SpaceObject) -> bool {
    object.kind_data != KindData::Enemy(EnemyKind::BlackHole)
}

/// The nearest ship, as an enemy perceives it.
#[derive(Clone, Copy)]
pub struct TargetShip {
    pub offset: Vec2,
    pub velocity: Vec2,
}

pub fn find_target_ship(world: &World, position: Vec2) -> Option<TargetShip> {
    find_nearest_ship(world, position).map(|ship| TargetShip {
        offset: wrapped_offset(position, ship.position, world.rules.field),
        velocity: ship.velocity,
    })
}

/// Runs the attack cycle of the enemy in `slot`, and returns true in the tick of an attack.
///
/// The enemy aims along `aim` until the warning starts. With `None`, the warning does not start. After an attack, it
/// waits `cooldown_ticks` before the next warning.
pub fn advance_attack(world: &mut World, slot: usize, aim: Option<Vec2>, cooldown_ticks: u32) -> bool {
    let (clock, enemy) = (world.mechanics.run.clock, world.pool[slot]);
    let state = get_enemy_state_mut(world, slot);
    if state.attack_timer.is_due(clock) {
        state.attack_timer = Timer::after(clock, cooldown_ticks + WARNING_TICKS);
        state.attack_count += 1;
        emit_event(world, Event::with_object(EventKind::EnemyAttacked, enemy));
        return true;
    }
    state.attack_timer.start(clock, WARNING_TICKS);
    let ticks_left = state.attack_timer.ticks_left(clock);
    match aim {
        Some(aim) if ticks_left >= WARNING_TICKS => {
            state.aim = aim.with_length(1.0);
            if ticks_left == WARNING_TICKS {
                emit_event(world, Event::with_object(EventKind::EnemyWarned, enemy));
            }
        }
        None if ticks_left == WARNING_TICKS => state.attack_timer.delay_one_tick(),
        _ => {}
    }
    false
}

/// Fires a missile at `velocity` from the edge of `enemy`.
pub fn fire_enemy_missile(world: &mut World, enemy: &SpaceObject, velocity: Vec2) {
    let position = enemy.position + velocity.with_length(enemy.cached_kill_radius + 8.0);
    let missile = new_object(
        &world.rules,
        SpaceObjectType::SaucerMissile,
        Scale::Large,
        wrap(position, world.rules.field),
    );
    spawn_in(world, world.ranges.saucer_missiles, SpaceObject { velocity, ..missile });
}

/// Steers each enemy that is not a part of a boss, and spawns more.
pub fn update_enemies(world: &mut World, rules: &ExpeditionRules) {
    for slot in spawn::get_common_range(world) {
        if world.pool.is_active(slot) {
            behaviour::update_enemy(world, slot);
        }
    }
    spawn::run_spawn_timer(world, rules);
}
