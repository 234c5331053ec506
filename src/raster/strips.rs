//! Strip setup: splits the pixels that a stroke may cover into vertical strips, each one vector wide.
//!
//! Strips start at multiples of [`STRIP_WIDTH`], so a row of a strip is one aligned vector if the canvas's width is
//! also such a multiple, and the next row is a constant stride away.

use super::canvas::Rect;
use super::clip::clip_to_guard_band;
use crate::math::{Vec2, vec2};
use fearless_simd::{f32x4, f32x8, i32x4, i32x8, prelude::*};

/// The width of a strip, in pixels.
pub(super) const STRIP_WIDTH: usize = 8;
/// The maximum number of segments in a [`StripList`].
pub(super) const MAX_SEGMENTS: usize = 16;
/// The number of adjacent strips that are set up together, one per lane.
const STRIPS_PER_GROUP: usize = 8;

/// A segment in the form that distance calculations use.
#[derive(Clone, Copy, Default)]
pub(super) struct Segment {
    pub centre: Vec2,
    /// The offset from `centre` to the lower end. Its `x` is nonzero.
    half_delta: Vec2,
    pub half_length: f32,
    /// `half_delta` as a unit vector.
    pub direction: Vec2,
}

impl Segment {
    #[inline(always)]
    fn new(from: Vec2, to: Vec2) -> Self {
        /// In pixels. It gives a vertical segment a finite slope, and a zero-length segment a direction.
        const MIN_HALF_WIDTH: f32 = 1e-5;
        let offset = (to - from) * 0.5;
        let half_delta =
            vec2((offset.x.abs() + MIN_HALF_WIDTH).copysign(offset.x * offset.y), offset.y.abs());
        let half_length = half_delta.dot(half_delta).sqrt();
        Self { centre: from + offset, half_delta, half_length, direction: half_delta * (1.0 / half_length) }
    }

    /// Returns the greatest y of any point in `min_x..=max_x` that is within `max_distance` of the segment. All
    /// coordinates are relative to `centre`.
    #[inline(always)]
    fn compute_bottom<S: Simd>(&self, min_x: f32x8<S>, max_x: f32x8<S>, max_distance: f32) -> f32x8<S> {
        // The stroke is convex, so that point is in the column nearest to the lower end.
        let x = min_x.max(self.half_delta.x).min(max_x);
        // It lies on the circle around the nearest point of the segment, `t * half_delta`.
        let normal_x = (max_distance * self.direction.y).copysign(self.half_delta.x);
        let t = ((x + normal_x) * (1.0 / self.half_delta.x)).max(-1.0).min(1.0);
        let offset_x = t.mul_sub(self.half_delta.x, x);
        t.mul_add(self.half_delta.y, offset_x.mul_add(-offset_x, max_distance * max_distance).max(0.0).sqrt())
    }
}

/// The pixels near `segment` in columns `left..left + STRIP_WIDTH` and rows `top..bottom`, which may be empty.
pub(super) struct Strip<'a> {
    pub segment: &'a Segment,
    pub left: i32,
    pub top: i32,
    pub bottom: i32,
}

/// The strips of one polyline, in struct-of-arrays layout.
pub(super) struct StripList {
    count: usize,
    segments: [Segment; MAX_SEGMENTS],
    segment_indices: Vec<i32>,
    lefts: Vec<i32>,
    tops: Vec<i32>,
    bottoms: Vec<i32>,
}

impl StripList {
    /// Creates a list with the capacity for any polyline on a canvas that is `width` pixels wide.
    pub fn new(width: usize) -> Self {
        let capacity = MAX_SEGMENTS * width.div_ceil(STRIP_WIDTH) + STRIPS_PER_GROUP;
        let [segment_indices, lefts, tops, bottoms] = std::array::from_fn(|_| vec![0; capacity]);
        Self { count: 0, segments: Default::default(), segment_indices, lefts, tops, bottoms }
    }

    /// Iterates over the strips, segment by segment and from left to right.
    #[inline(always)]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Strip<'_>> {
        (0..self.count).map(|index| Strip {
            segment: &self.segments[self.segment_indices[index] as usize],
            left: self.lefts[index],
            top: self.tops[index],
            bottom: self.bottoms[index],
        })
    }
}

/// Fills `strips` to cover the pixels inside `clip` whose centres lie within `max_distance` of the polyline through
/// `points`, which has at most [`MAX_SEGMENTS`] segments.
#[inline(always)]
pub(super) fn compute_strips<S: Simd>(
    simd: S,
    strips: &mut StripList,
    points: &[Vec2],
    clip: Rect,
    max_distance: f32,
) {
    let mut segment_count = 0;
    for &[from, to] in points.array_windows() {
        if let Some((from, to)) = clip_to_guard_band(from, to) {
            strips.segments[segment_count] = Segment::new(from, to);
            segment_count += 1;
        }
    }
    let mut count = 0;
    for (segment_index, segment) in strips.segments[..segment_count].iter().enumerate() {
        let (Vec2 { x, y }, extent) = (segment.centre, segment.half_delta.x.abs() + max_distance);
        // Clamping and converting in a vector takes fewer instructions than the scalar forms, which handle NaN.
        let columns = f32x4::simd_from(simd, [x - extent, x + extent, 0.0, 0.0]) + 0.5;
        let [left, right, ..] = columns.max(clip.min.x).min(clip.max.x).to_int::<i32x4<S>>().to_array();
        let mut left = left & -(STRIP_WIDTH as i32);
        while left < right {
            let lefts = i32x8::from_fn(simd, |strip| (strip * STRIP_WIDTH) as i32) + left;
            let min_x = lefts.to_float::<f32x8<S>>() + (0.5 - x);
            let max_x = min_x + (STRIP_WIDTH - 1) as f32;
            // The stroke is symmetric about its centre, so its top is the bottom of the reflected strip.
            let tops = -segment.compute_bottom(-max_x, -min_x, max_distance) + (y + 0.5);
            let bottoms = segment.compute_bottom(min_x, max_x, max_distance) + (y + 0.5);

            // Every lane is stored, and the next group overwrites those that are past `right`.
            let group = count..count + STRIPS_PER_GROUP;
            strips.segment_indices[group.clone()].fill(segment_index as i32);
            lefts.store_slice(&mut strips.lefts[group.clone()]);
            tops.max(clip.min.y).to_int::<i32x8<S>>().store_slice(&mut strips.tops[group.clone()]);
            bottoms.min(clip.max.y).to_int::<i32x8<S>>().store_slice(&mut strips.bottoms[group]);
            count += ((right - left) as usize).div_ceil(STRIP_WIDTH).min(STRIPS_PER_GROUP);
            left += (STRIPS_PER_GROUP * STRIP_WIDTH) as i32;
        }
    }
    strips.count = count;
}
