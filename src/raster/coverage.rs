//! The coverage and blend pass, and the pipeline that feeds it every line, dot and ring.
//!
//! A pixel's distance from a segment gives both its coverage and its halo intensity. Blending takes the per-channel
//! maximum, so joins need no special case and the drawing order does not matter.

use super::canvas::{Canvas, MAX_SIDE, Surface};
use super::colour::{ColourLanes, FACTOR_BIAS, max_channels};
use super::distance::{RowQueue, compute_distances, subtract_radius};
use super::pen::Pen;
use super::strips::compute_strips;
use crate::math::Vec2;
use fearless_simd::{dispatch, prelude::*, u32x8};

/// Strokes the contour at distance `radius` from each segment of the polyline through `points`. A `radius` of 0
/// strokes the segments themselves. There are at most [`MAX_SEGMENTS`](super::strips::MAX_SEGMENTS) segments.
pub(super) fn draw_segments(canvas: &mut Canvas, pen: &Pen, points: &[Vec2], radius: f32) {
    // Skip the halo if the stroke's core would hide it.
    if pen.halo_radius > pen.coverage_radius() + 0.5 {
        dispatch!(canvas.level, simd => rasterize_segments::<_, true>(simd, canvas, *pen, points, radius));
    } else {
        dispatch!(canvas.level, simd => rasterize_segments::<_, false>(simd, canvas, *pen, points, radius));
    }
}

#[inline(always)]
fn rasterize_segments<S: Simd, const HALO: bool>(
    simd: S,
    canvas: &mut Canvas,
    pen: Pen,
    points: &[Vec2],
    radius: f32,
) {
    let max_distance = radius + if HALO { pen.halo_radius } else { pen.coverage_radius() };
    if !(0.0..MAX_SIDE as f32).contains(&max_distance) {
        return;
    }
    let clip = canvas.clip;
    let (mut surface, strips, queue) = canvas.borrow_parts();
    compute_strips(simd, strips, points, clip, max_distance);
    let mut strips = strips.iter();
    while strips.len() > 0 {
        compute_distances(simd, queue, &mut strips, &surface, clip);
        if radius != 0.0 {
            subtract_radius(simd, queue, radius);
        }
        blend_rows::<_, HALO>(simd, &mut surface, &pen, queue);
    }
}

/// Shades each row of `queue` with `pen`, and blends it into `surface`.
#[inline(always)]
fn blend_rows<S: Simd, const HALO: bool>(simd: S, surface: &mut Surface, pen: &Pen, queue: &RowQueue) {
    let colour = ColourLanes::from_pixels(u32x8::splat(simd, pen.colour.0));
    let halo_colour = ColourLanes::from_pixels(u32x8::splat(simd, pen.halo_colour.0));
    // Each square root starts one iteration early, so that its latency overlaps the blending of the previous row.
    let mut next_distance = queue.squared_distances[0].load(simd).sqrt();
    for (&index, next_row) in queue.pixel_indices[..queue.count].iter().zip(&queue.squared_distances[1..]) {
        let distance = std::mem::replace(&mut next_distance, next_row.load(simd).sqrt());
        let biased_coverage = -distance + (pen.coverage_radius() + FACTOR_BIAS);
        let mut source = colour.scale_brightness(biased_coverage.max(FACTOR_BIAS).min(FACTOR_BIAS + 1.0));
        if HALO {
            let falloff = distance.mul_add(-1.0 / pen.halo_radius, 1.0).max(0.0);
            source = source.max(halo_colour.scale_brightness(falloff.mul_add(falloff, FACTOR_BIAS)));
        }
        let pixels = surface.borrow_and_mark_dirty(index as usize);
        max_channels(u32x8::from_slice(simd, pixels), source.to_pixels()).store_slice(pixels);
    }
}
