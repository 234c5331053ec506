//! The Maw: a core with three sweeping arms. It gathers volatile asteroids, and so builds the seam that hurts it.
//!
//! Each attack is an aimed fan. From its second phase it also calls a comet, and in its third it fires a ring and
//! its arms turn the other way.

use super::{BossStatus, approach_target, fire_pattern, get_aim, position_part};
use crate::math::{direction, wrap_axis};
use crate::sim::game::World;
use crate::sim::mechanics::expedition::enemies::{EnemyKind, TargetShip, advance_attack, spawn_group};
use crate::sim::mechanics::expedition::search::{attract_asteroids, is_scan_due};
use crate::sim::object::SpaceObject;
use crate::sim::timer::{TICK_SECONDS, to_ticks};

const ARM_COUNT: usize = 3;
pub const SEGMENT_COUNT: usize = 5 * ARM_COUNT;
/// Each segment trails the one before it by this angle, which curves an arm.
const CURL_ANGLE: f32 = 11.0;

pub fn update_maw(world: &mut World, status: &BossStatus, target: Option<TargetShip>) {
    let slot = status.core_slot;
    approach_target(world, slot, target, 450.0, 170.0);
    let core = world.pool.get_mut(slot);
    let turn_rate: f32 = [22.0, 32.0, -42.0][usize::from(status.phase)];
    core.angle = wrap_axis(core.angle + turn_rate * TICK_SECONDS, 360.0);
    let SpaceObject { angle, position, .. } = *core;
    for index in 0..SEGMENT_COUNT {
        let (arm_index, joint_index) = ((index % ARM_COUNT) as f32, (index / ARM_COUNT) as f32);
        let segment_angle =
            angle + 360.0 * arm_index / ARM_COUNT as f32 - CURL_ANGLE.copysign(turn_rate) * joint_index;
        position_part(world, slot, slot + 1 + index, direction(segment_angle) * (104.0 + 52.0 * joint_index));
    }
    if is_scan_due(world, 9) {
        attract_asteroids(world, position, [210.0, 1000.0], SpaceObject::is_volatile);
    }
    if advance_attack(world, slot, get_aim(target), to_ticks(1.7)) {
        fire_pattern(world, slot, 300.0, (-3..=3).map(|index| 12.0 * index as f32));
        if status.phase >= 1 {
            spawn_group(world, EnemyKind::Comet, 1);
        }
        if status.phase >= 2 {
            fire_pattern(world, slot, 170.0, (0..18).map(|index| 20.0 * index as f32 + 10.0));
        }
    }
}
