//! The Wyrm: a head that lunges along a line that it shows first, and a body that follows it.
//!
//! From its second phase, every other segment fires sideways at each lunge. In its third, it also sheds hunters.

use super::{BossStatus, PURSUIT_SPEED, get_aim};
use crate::math::{Vec2, direction, heading, turn_between, wrapped_offset};
use crate::sim::game::World;
use crate::sim::mechanics::expedition::enemies::{
    EnemyKind, TargetShip, WARNING_TICKS, advance_attack, fire_enemy_missile, get_enemy_state,
    get_warning_fraction, spawn_enemy,
};
use crate::sim::mechanics::expedition::search::to_perpendicular;
use crate::sim::object::Scale;
use crate::sim::timer::{TICK_SECONDS, to_ticks};

pub const SEGMENT_COUNT: usize = 13;
const SEGMENT_SPACING: f32 = 58.0;
const CRUISE_SPEED: f32 = 150.0;
pub const LUNGE_SPEED: f32 = 560.0;
const BROADSIDE_SPEED: f32 = 200.0;
const LUNGE_TICKS: u32 = to_ticks(1.1);
const COOLDOWN_TICKS: u32 = to_ticks(3.6);
/// Degrees per second.
const TURN_RATE: f32 = 55.0;

pub fn update_wyrm(world: &mut World, status: &BossStatus, target: Option<TargetShip>) {
    let (slot, clock) = (status.core_slot, world.mechanics.run.clock);
    if advance_attack(world, slot, get_aim(target), COOLDOWN_TICKS) && status.phase >= 2 {
        let tail = world.pool[slot + SEGMENT_COUNT];
        spawn_enemy(world, EnemyKind::Hunter, Scale::Medium, tail.position, Vec2::ZERO);
    }
    if status.phase >= 1 {
        advance_broadside(world, slot);
    }
    let (state, is_warning) = (*get_enemy_state(world, slot), get_warning_fraction(world, slot).is_some());
    let is_lunging = state.attack_timer.ticks_left(clock) > COOLDOWN_TICKS + WARNING_TICKS - LUNGE_TICKS;
    let head = world.pool.get_mut(slot);
    let speed = if is_warning {
        head.angle = heading(state.aim);
        0.0
    } else if is_lunging {
        LUNGE_SPEED
    } else {
        let turn = target.map_or(f32::MAX, |target| turn_between(head.angle, heading(target.offset)));
        head.angle =
            turn_between(0.0, head.angle + turn.clamp(-TURN_RATE * TICK_SECONDS, TURN_RATE * TICK_SECONDS));
        get_aim(target).map_or(PURSUIT_SPEED, |_| CRUISE_SPEED * (1.0 + 0.15 * f32::from(status.phase)))
    };
    head.velocity = direction(head.angle) * speed;
    (slot + 1..=slot + SEGMENT_COUNT).for_each(|slot| follow_leader(world, slot));
}

/// Pulls the segment in `slot` to [`SEGMENT_SPACING`] behind the one before it.
fn follow_leader(world: &mut World, slot: usize) {
    let offset = wrapped_offset(world.pool[slot].position, world.pool[slot - 1].position, world.rules.field);
    let (segment, slack) = (world.pool.get_mut(slot), offset.length() - SEGMENT_SPACING);
    segment.angle = heading(offset);
    segment.velocity =
        if slack > 0.0 { offset.with_length((slack / TICK_SECONDS).min(LUNGE_SPEED)) } else { Vec2::ZERO };
}

/// Every other segment warns when the head does, and then fires to both sides.
fn advance_broadside(world: &mut World, core_slot: usize) {
    let has_warning_started = get_warning_fraction(world, core_slot) == Some(0.0);
    for slot in (core_slot + 1..=core_slot + SEGMENT_COUNT).step_by(2) {
        let segment = world.pool[slot];
        let aim = has_warning_started.then(|| to_perpendicular(direction(segment.angle)));
        if advance_attack(world, slot, aim, COOLDOWN_TICKS / 2) {
            let velocity = get_enemy_state(world, slot).aim * BROADSIDE_SPEED;
            fire_enemy_missile(world, &segment, velocity);
            fire_enemy_missile(world, &segment, -velocity);
        }
    }
}
