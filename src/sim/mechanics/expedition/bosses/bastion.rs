//! The Bastion: a core in a turning ring of plates. Only a chain breaks a plate, and each phase regrows them.
//!
//! It fires a ring with a gap on the side away from its aim. From its second phase it alternates that with an aimed fan,
//! and in its third it fires both.

use super::{BossStatus, approach_target, fire_pattern, get_aim, position_part};
use crate::math::{direction, wrap_axis};
use crate::sim::game::World;
use crate::sim::mechanics::expedition::enemies::{TargetShip, advance_attack, get_enemy_state};
use crate::sim::timer::{TICK_SECONDS, to_ticks};

pub const PLATE_COUNT: usize = 12;
/// The ring has room for this many plates, which leaves a gap for the gun.
const PLATE_POSITION_COUNT: f32 = 14.0;
const RING_RADIUS: f32 = 150.0;

pub fn update_bastion(world: &mut World, status: &BossStatus, target: Option<TargetShip>) {
    let (slot, phase) = (status.core_slot, f32::from(status.phase));
    approach_target(world, slot, target, 400.0, 190.0);
    let core = world.pool.get_mut(slot);
    core.angle = wrap_axis(core.angle + (25.0 + 15.0 * phase) * TICK_SECONDS, 360.0);
    let angle = core.angle;
    for index in 0..PLATE_COUNT {
        let offset = direction(angle + 360.0 * index as f32 / PLATE_POSITION_COUNT) * RING_RADIUS;
        position_part(world, slot, slot + 1 + index, offset);
    }
    if advance_attack(world, slot, get_aim(target), to_ticks(1.8)) {
        let is_fan_turn = get_enemy_state(world, slot).attack_count.is_multiple_of(2);
        if status.phase != 1 || !is_fan_turn {
            fire_pattern(world, slot, 190.0, (-8..=8).map(|index| 18.0 * index as f32));
        }
        if status.phase == 2 || (status.phase == 1 && is_fan_turn) {
            fire_pattern(world, slot, 330.0, (-2..=2).map(|index| 9.0 * index as f32));
        }
    }
}
