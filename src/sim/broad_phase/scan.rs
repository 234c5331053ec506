//! Tests a few boxes against every record of a range, sixteen at a time.
//!
//! Coordinates are scaled so that the field spans a 16-bit integer. A wrapping subtraction then gives the shortest
//! offset across the edges.

use super::columns::{GROUP_SIZE, ROUNDING_BIAS, load_columns};
use crate::math::{Vec2, iter_set_bits, vec2};
use crate::sim::object::SpaceObject;
use crate::sim::pool::PoolView;
use crate::sim::ranges::SlotRange;
use crate::sim::slot_set::{WORD_BITS, iter_blocks};
use fearless_simd::{f32x4, i16x16, mask16x16, prelude::*, u32x4, u32x8};

/// A record's radius is loaded in units of this many steps, so that one larger than the field does not wrap.
const RADIUS_UNIT: i16 = 16;
/// Covers the rounding of a record's radius by half a unit, and of two coordinates and a half extent.
const ROUNDING_STEPS: f32 = (RADIUS_UNIT / 2 + 4) as f32;
/// Half the field, which is the largest offset.
const MAX_STEPS: f32 = i16::MAX as f32;

/// The conversion from field units to 16-bit steps.
pub(super) struct ScanScale {
    /// Steps per unit for a box's x, y, half width and half height.
    factors: [f32; 4],
    /// Added to those four after scaling.
    offsets: [f32; 4],
    /// The same for a record's x, y and radius. It has one radius for both axes, which takes the larger factor.
    record_factors: [f32; 3],
}

impl ScanScale {
    pub fn new(field: Vec2, margin: f32) -> Self {
        let [x, y] = [field.x, field.y].map(|side| 65_536.0 / side);
        let to_padding = |factor: f32| ROUNDING_BIAS + margin * factor + ROUNDING_STEPS;
        Self {
            factors: [x, y, x, y],
            offsets: [ROUNDING_BIAS, ROUNDING_BIAS, to_padding(x), to_padding(y)],
            record_factors: [x, y, x.max(y) / f32::from(RADIUS_UNIT)],
        }
    }
}

/// A box, in steps.
#[derive(Clone, Copy, Default)]
pub(super) struct Probe {
    /// Its x, y, half width and half height. Each is in both halves of its word, so that a load can broadcast it.
    words: [u32; 4],
    slot: usize,
}

impl Probe {
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, scale: &ScanScale, centre: Vec2, half_extent: Vec2, slot: usize) -> Self {
        let limits = [f32::MAX, f32::MAX, ROUNDING_BIAS + MAX_STEPS, ROUNDING_BIAS + MAX_STEPS];
        let values: f32x4<S> = [centre.x, centre.y, half_extent.x, half_extent.y].simd_into(simd);
        let steps: u32x4<S> = values.mul_add(scale.factors, scale.offsets).min(limits).bitcast();
        Self { words: (steps & 0xffff | steps << 16).into(), slot }
    }
}

/// Writes the bounding box of each active record in `range` to `probes`, and returns their count.
#[inline(always)]
pub(super) fn collect_probes<S: Simd>(
    simd: S,
    scale: &ScanScale,
    pool: PoolView,
    range: SlotRange,
    probes: &mut [Probe],
) -> usize {
    let mut count = 0;
    for (first_slot, active) in iter_blocks(pool.active, range) {
        for slot in iter_set_bits(active).map(|bit| first_slot + bit) {
            let SpaceObject { position, cached_kill_radius: radius, .. } = pool.objects[slot];
            probes[count] = Probe::new(simd, scale, position, vec2(radius, radius), slot);
            count += 1;
        }
    }
    count
}

/// For each block of 64 slots in `range` and each probe, calls `emit` with the probe's slot, the block's first slot,
/// and a bit for each active record whose bounding box overlaps the probe.
#[inline(always)]
pub(super) fn scan_range<S: Simd>(
    simd: S,
    scale: &ScanScale,
    pool: PoolView,
    range: SlotRange,
    probes: &[Probe],
    mut emit: impl FnMut(usize, usize, u64),
) {
    for block @ (first_slot, active) in iter_blocks(pool.active, range) {
        let groups = pool.objects[first_slot..].as_chunks().0;
        // A constant group count keeps the columns in registers.
        match (WORD_BITS - active.leading_zeros() as usize).div_ceil(GROUP_SIZE) {
            0 => {}
            1 => scan_block::<S, 1>(simd, scale, groups, probes, block, &mut emit),
            2 => scan_block::<S, 2>(simd, scale, groups, probes, block, &mut emit),
            3 => scan_block::<S, 3>(simd, scale, groups, probes, block, &mut emit),
            _ => scan_block::<S, 4>(simd, scale, groups, probes, block, &mut emit),
        }
    }
}

#[inline(always)]
fn scan_block<S: Simd, const GROUP_COUNT: usize>(
    simd: S,
    scale: &ScanScale,
    groups: &[[SpaceObject; GROUP_SIZE]],
    probes: &[Probe],
    (first_slot, active): (usize, u64),
    emit: &mut impl FnMut(usize, usize, u64),
) {
    let mut boxes = [[i16x16::splat(simd, 0); 3]; GROUP_COUNT];
    for (boxes, group) in boxes.iter_mut().zip(&groups[..GROUP_COUNT]) {
        let [x, y, radius] = load_columns(simd, group, scale.record_factors);
        *boxes = [x, y, radius.min(i16::MAX / RADIUS_UNIT) * RADIUS_UNIT];
    }
    for probe in probes {
        let mut far = 0;
        for index in (0..GROUP_COUNT).step_by(2) {
            let second_index = (index + 1).min(GROUP_COUNT - 1);
            let mask =
                test_boxes(simd, boxes[index], probe).narrow(test_boxes(simd, boxes[second_index], probe));
            far |= mask.to_bitmask() << (index * GROUP_SIZE);
        }
        emit(probe.slot, first_slot, active & !far);
    }
}

/// Returns the lanes that do not overlap `probe`.
#[inline(always)]
fn test_boxes<S: Simd>(simd: S, [x, y, radius]: [i16x16<S>; 3], probe: &Probe) -> mask16x16<S> {
    let broadcast = |index: usize| u32x8::splat(simd, probe.words[index]).bitcast::<i16x16<S>>();
    let x_gap = (x - broadcast(0)).abs().saturating_sub(broadcast(2));
    let y_gap = (y - broadcast(1)).abs().saturating_sub(broadcast(3));
    x_gap.max(y_gap).simd_gt(radius)
}
