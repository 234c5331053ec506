//! The distance pass: finds how far each pixel of a strip is from its segment.

use super::canvas::{Rect, Surface};
use super::strips::{STRIP_WIDTH, Strip};
use fearless_simd::{f32x8, i32x8, prelude::*};

/// The number of rows at which a [`RowQueue`] is full. Their distances and pixels fit in the L1 cache together.
const FULL_ROW_COUNT: usize = 128;
/// The number of rows per loop iteration. Their calculations are independent, so their latencies overlap.
const ROWS_PER_BLOCK: usize = 4;

/// Rows of strips that are waiting to be blended, in struct-of-arrays layout.
pub(super) struct RowQueue {
    /// The number of rows. Both arrays are longer.
    pub count: usize,
    /// The index in the canvas of each row's first pixel.
    pub pixel_indices: Vec<u32>,
    /// The squared distance of each pixel from its segment. It is infinite outside the clip rectangle, so that
    /// blending leaves those pixels unchanged.
    pub squared_distances: Vec<AlignedRow>,
}

/// One value for each pixel of a row, aligned so that it lies in one cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct AlignedRow([f32; STRIP_WIDTH]);

impl AlignedRow {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x8<S> {
        f32x8::from_slice(simd, &self.0)
    }
}

impl RowQueue {
    /// Creates a queue that, until it is full, accepts any strip of a canvas that is `height` pixels high.
    pub fn new(height: usize) -> Self {
        let capacity = FULL_ROW_COUNT + height + ROWS_PER_BLOCK;
        Self {
            count: 0,
            pixel_indices: vec![0; capacity],
            squared_distances: vec![AlignedRow::default(); capacity],
        }
    }
}

/// Fills `queue` with the rows of `strips`, until it is full or they end, and prefetches their pixels.
#[inline(always)]
pub(super) fn compute_distances<'a, S: Simd>(
    simd: S,
    queue: &mut RowQueue,
    strips: &mut impl Iterator<Item = Strip<'a>>,
    surface: &Surface,
    clip: Rect,
) {
    let (mut count, stride) = (0, surface.stride as i32);
    let (pixel_indices, rows) = (&mut queue.pixel_indices[..], &mut queue.squared_distances[..]);
    while count < FULL_ROW_COUNT
        && let Some(Strip { segment, left, top, bottom }) = strips.next()
    {
        let direction = segment.direction;
        let x = (i32x8::from_fn(simd, |lane| lane as i32) + left).to_float::<f32x8<S>>() + 0.5;
        let is_inside = x.simd_gt(clip.min.x) & x.simd_lt(clip.max.x);
        let x = x - segment.centre.x;
        // The coordinates along and across the segment, in the row of its centre.
        let along = x * direction.x;
        let across = is_inside.select(x * -direction.y, f32x8::splat(simd, f32::INFINITY));

        let mut y = f32x8::splat(simd, top as f32 + 0.5 - segment.centre.y);
        let mut index = (top * stride + left) as u32;
        let end = count + (bottom - top).max(0) as usize;
        while count < end {
            let block = count..count + ROWS_PER_BLOCK;
            for (pixel_index, row) in pixel_indices[block.clone()].iter_mut().zip(&mut rows[block]) {
                let past_end = (y.mul_add(direction.y, along).abs() - segment.half_length).max(0.0);
                let across = y.mul_add(direction.x, across);
                row.0 = past_end.mul_add(past_end, across * across).into();
                *pixel_index = index;
                surface.prefetch_pixel(index as usize);
                (y, index) = (y + 1.0, index + stride as u32);
            }
            count += ROWS_PER_BLOCK;
        }
        // The next strip overwrites the surplus rows of the last block.
        count = end;
    }
    queue.count = count;
}

/// Converts the distances in `queue` to distances from the contour that lies `radius` away from each segment.
#[inline(always)]
pub(super) fn subtract_radius<S: Simd>(simd: S, queue: &mut RowQueue, radius: f32) {
    for row in &mut queue.squared_distances[..queue.count] {
        let offset = row.load(simd).sqrt() - radius;
        row.0 = (offset * offset).into();
    }
}
