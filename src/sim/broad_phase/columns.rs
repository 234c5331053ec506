//! Reads sixteen records as columns of 16-bit fixed-point numbers.

use crate::sim::object::SpaceObject;
use crate::sim::ranges::ASTEROID_GROUP_SIZE;
use fearless_simd::{f32x4, f32x8, i16x16, prelude::*, u32x8};

pub(super) const GROUP_SIZE: usize = ASTEROID_GROUP_SIZE;

/// Added to a float below 2²², this leaves the nearest integer in the low bits of the mantissa.
pub(super) const ROUNDING_BIAS: f32 = (3 << 22) as f32;

/// Returns the x, y and kill radius of each record, multiplied by `factors`, rounded, and wrapped to 16 bits.
#[inline(always)]
pub(super) fn load_columns<S: Simd>(
    simd: S,
    group: &[SpaceObject; GROUP_SIZE],
    factors: [f32; 3],
) -> [i16x16<S>; 3] {
    let factors = f32x8::block_splat([factors[0], factors[1], factors[2], 0.0].simd_into(simd));
    let (a, b) = (load_row(simd, group, 0, factors), load_row(simd, group, 2, factors));
    let (c, d) = (load_row(simd, group, 4, factors), load_row(simd, group, 6, factors));
    // A 4 × 4 transpose within each 128-bit half, where AVX2's shuffles are cheapest.
    let ([positions_ac, radii_ac], [positions_bd, radii_bd]) =
        (interleave_halves(a, c), interleave_halves(b, d));
    let ([x, y], [radius, _]) =
        (interleave_halves(positions_ac, positions_bd), interleave_halves(radii_ac, radii_bd));
    [x.bitcast(), y.bitcast(), radius.bitcast()]
}

/// Packs the records at `index` and `index + 1` into the low and high 16 bits of the first four lanes, and the two
/// records eight further on into the last four.
#[inline(always)]
fn load_row<S: Simd>(
    simd: S,
    group: &[SpaceObject; GROUP_SIZE],
    index: usize,
    factors: f32x8<S>,
) -> u32x8<S> {
    let even = load_record(simd, &group[index]).combine(load_record(simd, &group[index + 8]));
    let odd = load_record(simd, &group[index + 1]).combine(load_record(simd, &group[index + 9]));
    let (even, odd) = (even.mul_add(factors, ROUNDING_BIAS), odd.mul_add(factors, ROUNDING_BIAS));
    even.bitcast::<u32x8<S>>() & 0xffff | odd.bitcast::<u32x8<S>>() << 16
}

/// The angle is unused, but including it makes this a single load.
#[inline(always)]
fn load_record<S: Simd>(simd: S, record: &SpaceObject) -> f32x4<S> {
    [record.position.x, record.position.y, record.cached_kill_radius, record.angle].simd_into(simd)
}

/// Interleaves the lanes of `a` and `b` in each 128-bit half separately.
#[inline(always)]
fn interleave_halves<S: Simd>(a: u32x8<S>, b: u32x8<S>) -> [u32x8<S>; 2] {
    let (low, high) = a.interleave(b);
    let (low, high) = (low.split(), high.split());
    [low.0.combine(high.0), low.1.combine(high.1)]
}
