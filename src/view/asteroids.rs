//! Draws the asteroids, with view culling and level of detail.

use super::camera::ViewTransform;
use super::outlines::{MAX_EXTENT, Pose, draw_asteroid_outline, draw_volatile_marker};
use super::style::{ORANGE, StrokeStyle, get_asteroid_colours};
use crate::math::{direction, lerp, vec2};
use crate::raster::{Canvas, Pen, draw_ring};
use crate::sim::broad_phase::for_each_asteroid_near;
use crate::sim::{Game, KindData, SpaceObject, compute_rotation};

/// Below this radius in pixels, an outline uses every second vertex.
const HALF_DETAIL_RADIUS: f32 = 7.5;
/// Below this radius in pixels, an asteroid is drawn as a ring, provided that the scale is below `RING_MAX_SCALE`.
const RING_RADIUS: f32 = 5.5;
/// The scale, in pixels per field unit, below which rings may replace outlines.
const RING_MAX_SCALE: f32 = 0.35;
/// In field units per second. Culling allows for the extrapolation of asteroids up to this speed.
const MAX_CULLED_SPEED: f32 = 2000.0;

pub fn draw_asteroids(canvas: &mut Canvas, transform: &ViewTransform, style: &StrokeStyle, game: &Game) {
    // Dim non-volatile asteroids in a dense field, for contrast with ships and volatile asteroids.
    let inert_brightness =
        if game.rules.presentation.is_crowded { lerp(0.45, 0.95, 1.0 / transform.zoom) } else { 1.0 };
    // Zoomed out, volatile asteroids are dimmed too, for contrast with the chain's front.
    let pens = [
        style.make_pen(get_asteroid_colours(game)).scale_brightness(inert_brightness),
        style.make_pen(ORANGE).scale_brightness(lerp(0.6, 1.0, 1.0 / transform.zoom)),
    ];
    let overhang = game.rules.asteroid.max_radius() * (MAX_EXTENT - 1.0)
        + MAX_CULLED_SPEED * transform.extrapolation_seconds
        + 1.0;
    for_each_asteroid_near(
        game,
        transform.centre,
        transform.half_extent + vec2(overhang, overhang),
        |asteroid| draw_asteroid(canvas, transform, &pens, game, asteroid),
    );
}

#[inline]
fn draw_asteroid(
    canvas: &mut Canvas,
    transform: &ViewTransform,
    pens: &[Pen; 2],
    game: &Game,
    asteroid: &SpaceObject,
) {
    transform.for_each_object_copy(asteroid, asteroid.cached_kill_radius * MAX_EXTENT, |centre| {
        let (outline, is_volatile) = match asteroid.kind_data {
            KindData::Outline(outline) => (outline, false),
            KindData::Volatile(outline) => (outline, true),
            _ => (0, false),
        };
        let (pen, radius) = (&pens[usize::from(is_volatile)], asteroid.cached_kill_radius * transform.scale);
        if radius < RING_RADIUS && transform.scale < RING_MAX_SCALE {
            return draw_ring(canvas, pen, centre, radius);
        }
        let angle = compute_rotation(asteroid, game.tick)
            + f32::from(asteroid.spin) * transform.extrapolation_seconds;
        let pose = Pose { centre, x_axis: direction(angle) * radius };
        draw_asteroid_outline(canvas, pen, pose, outline, if radius < HALF_DETAIL_RADIUS { 2 } else { 1 });
        if is_volatile {
            draw_volatile_marker(canvas, pen, pose);
        }
    });
}
