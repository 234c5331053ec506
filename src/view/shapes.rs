//! Geometric figures in model space, from which the larger outlines are composed.

use super::outlines::Pose;
use crate::math::{Vec2, direction, vec2};
use crate::raster::{Canvas, Pen, draw_line, draw_outline, draw_path};
use std::iter::successors;

/// One half of a figure that is symmetric about its x axis: polylines in hundredths of the radius.
pub type HalfFigure = &'static [&'static [(i16, i16)]];

/// Converts a vertex of a [`HalfFigure`] to model units.
pub fn to_model_point((x, y): (i16, i16)) -> Vec2 {
    vec2(x.into(), y.into()) * 0.01
}

/// Draws `figure` and its mirror image.
pub fn draw_symmetric(canvas: &mut Canvas, pen: &Pen, pose: Pose, figure: HalfFigure) {
    draw_hinged(canvas, pen, pose, figure, Vec2::ZERO, 0.0);
}

/// Draws `figure`, rotated by `degrees` about its origin and then moved to `hinge`, and the mirror image of that.
pub fn draw_hinged(
    canvas: &mut Canvas,
    pen: &Pen,
    pose: Pose,
    figure: HalfFigure,
    hinge: Vec2,
    degrees: f32,
) {
    let rotation = direction(degrees);
    for side in [1.0, -1.0] {
        for path in figure {
            let points = path.iter().map(|&vertex| hinge + to_model_point(vertex).rotate(rotation));
            draw_path(canvas, pen, points.map(|point| pose.transform_point(vec2(point.x, point.y * side))));
        }
    }
}

/// Returns `count` copies of `pose`, rotated by equal angles over a full turn.
pub fn repeat_around(pose: Pose, count: usize) -> impl Iterator<Item = Pose> {
    let rotation = direction(360.0 / count.max(1) as f32);
    successors(Some(pose), move |pose| Some(Pose { x_axis: pose.x_axis.rotate(rotation), ..*pose }))
        .take(count)
}

/// Draws a regular polygon of radius 1.
pub fn draw_polygon(canvas: &mut Canvas, pen: &Pen, pose: Pose, side_count: usize) {
    draw_outline(canvas, pen, repeat_around(pose, side_count).map(|pose| pose.centre + pose.x_axis));
}

/// Draws a star whose points are at radius 1 and whose notches are at `inner_radius`.
pub fn draw_star(canvas: &mut Canvas, pen: &Pen, pose: Pose, point_count: usize, inner_radius: f32) {
    let vertices = repeat_around(pose, 2 * point_count).zip([1.0, inner_radius].into_iter().cycle());
    draw_outline(canvas, pen, vertices.map(|(pose, radius)| pose.centre + pose.x_axis * radius));
}

/// Draws `count` radial segments from `inner_radius` to radius 1.
pub fn draw_spokes(canvas: &mut Canvas, pen: &Pen, pose: Pose, count: usize, inner_radius: f32) {
    for Pose { centre, x_axis } in repeat_around(pose, count) {
        draw_line(canvas, pen, centre + x_axis * inner_radius, centre + x_axis);
    }
}

/// Draws an arc of radius 1 that spans `degrees` and is centred on +x.
pub fn draw_arc(canvas: &mut Canvas, pen: &Pen, pose: Pose, degrees: f32) {
    draw_spiral(canvas, pen, pose.rotate(-0.5 * degrees), degrees, 1.0);
}

/// Draws a logarithmic spiral that starts at (1, 0), turns by `degrees` and ends at `end_radius`.
pub fn draw_spiral(canvas: &mut Canvas, pen: &Pen, pose: Pose, degrees: f32, end_radius: f32) {
    // This count keeps each chord within about half a pixel of the curve.
    let segment_count =
        (degrees.abs().to_radians() * 0.5 * pose.x_axis.length().sqrt()).clamp(1.0, 95.0).ceil();
    let step = direction(degrees / segment_count) * libm::powf(end_radius, 1.0 / segment_count);
    let offsets = successors(Some(pose.x_axis), |offset| Some(offset.rotate(step)));
    draw_path(canvas, pen, offsets.take(segment_count as usize + 1).map(|offset| pose.centre + offset));
}

/// Draws a circle of radius 1 as `dash_count` arcs, which cover `fill_fraction` of it.
pub fn draw_dashed_circle(canvas: &mut Canvas, pen: &Pen, pose: Pose, dash_count: usize, fill_fraction: f32) {
    for pose in repeat_around(pose, dash_count) {
        draw_arc(canvas, pen, pose, 360.0 * fill_fraction / dash_count as f32);
    }
}

/// Draws `arm_count` spirals that wind inward from radius 1 to `end_radius`.
pub fn draw_vortex(canvas: &mut Canvas, pen: &Pen, pose: Pose, arm_count: usize, end_radius: f32) {
    repeat_around(pose, arm_count).for_each(|pose| draw_spiral(canvas, pen, pose, 130.0, end_radius));
}

/// Draws a jagged line between two pixels. Equal values of `seed` give equal shapes.
pub fn draw_lightning(canvas: &mut Canvas, pen: &Pen, from: Vec2, to: Vec2, seed: u32) {
    const SEGMENT_COUNT: u32 = 8;
    let pose = Pose { centre: from, x_axis: to - from };
    let points = (0..=SEGMENT_COUNT).map(|index| {
        let amplitude = if index.is_multiple_of(SEGMENT_COUNT) { 0.0 } else { 0.18 };
        vec2(index as f32 / SEGMENT_COUNT as f32, (hash_to_fraction(seed, index) - 0.5) * amplitude)
    });
    draw_path(canvas, pen, points.map(|point| pose.transform_point(point)));
}

/// Returns a pseudorandom value in `0.0..1.0` that depends only on `seed` and `index`.
#[inline]
pub fn hash_to_fraction(seed: u32, index: u32) -> f32 {
    let mix_bits = |bits: u32| (bits ^ bits >> 15).wrapping_mul(0x2c1b_3c6d);
    let bits = mix_bits(mix_bits(seed.wrapping_mul(0x9e37_79b9) ^ index.wrapping_mul(0x85eb_ca6b)));
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// Returns a sine wave in -1..=1 with a period of one in `cycles`.
pub fn sample_sine(cycles: f32) -> f32 {
    direction(360.0 * cycles.fract()).y
}
