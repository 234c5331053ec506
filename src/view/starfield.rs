//! The parallax starfield behind a field that scrolls. Stars are dim points with no halo, unlike any hazard.

use super::camera::{SCROLL_PERIOD, ViewTransform};
use super::shapes::{hash_to_fraction, sample_sine};
use super::style::{PALE_BLUE, StrokeStyle, get_asteroid_colours, mix_colours};
use crate::math::{Vec2, vec2, wrap};
use crate::raster::{Canvas, draw_line};
use crate::sim::Game;

/// The side of the square in which each layer repeats, in pixels of a 1080p screen.
const TILE_SIZE: f32 = 2048.0;
/// The time for which stars streak after a ship enters the gate.
const WARP_SECONDS: f32 = 1.3;

struct Layer {
    star_count: u32,
    /// The number of tiles that it scrolls per [`SCROLL_PERIOD`]. It is an integer, so that the wrap is seamless.
    tiles_per_period: u8,
    brightness: f32,
    width_factor: f32,
}

const LAYERS: [Layer; 3] = [
    Layer { star_count: 420, tiles_per_period: 2, brightness: 0.42, width_factor: 0.85 },
    Layer { star_count: 170, tiles_per_period: 5, brightness: 0.55, width_factor: 1.05 },
    Layer { star_count: 60, tiles_per_period: 10, brightness: 0.7, width_factor: 1.35 },
];

/// `gate_entry_tick` is the last tick in which a ship entered the gate.
pub fn draw_starfield(
    canvas: &mut Canvas,
    transform: &ViewTransform,
    style: &StrokeStyle,
    game: &Game,
    gate_entry_tick: Option<u32>,
) {
    let half_size = transform.viewport.size() * 0.5;
    let pixel_scale = (half_size.x / 960.0).max(half_size.y / 540.0);
    let warp_progress = gate_entry_tick
        .filter(|&tick| style.flicker && tick <= game.tick)
        .map_or(1.0, |tick| transform.compute_age_seconds(game, tick) / WARP_SECONDS);
    let warp = if warp_progress < 1.0 { sample_sine(0.5 * warp_progress.sqrt()) } else { 0.0 };
    let colours = mix_colours(get_asteroid_colours(game), PALE_BLUE, 0.4);
    for (seed, layer) in (0..).zip(&LAYERS) {
        // Zoomed out, asteroids are nearly points too, so the stars fade.
        let brightness = layer.brightness * (1.0 / transform.zoom + 0.7 * warp);
        let pen = style
            .without_halo()
            .make_pen(colours)
            .scale_brightness(brightness)
            .scale_width(layer.width_factor);
        for index in 0..layer.star_count {
            let offset = compute_star_offset(layer, seed, index, transform.scroll) * pixel_scale;
            if offset.x.abs() < half_size.x && offset.y.abs() < half_size.y {
                let pixel = transform.viewport.centre() + offset;
                draw_line(canvas, &pen, pixel, pixel + offset * (0.7 * warp * layer.brightness));
            }
        }
    }
}

/// Returns the offset of a star from the centre of its tile.
fn compute_star_offset(layer: &Layer, seed: u32, index: u32, scroll: Vec2) -> Vec2 {
    let origin = vec2(hash_to_fraction(seed, 2 * index), hash_to_fraction(seed, 2 * index + 1));
    let position = origin - scroll * (f32::from(layer.tiles_per_period) / SCROLL_PERIOD);
    (wrap(vec2(position.x.fract(), position.y.fract()), vec2(1.0, 1.0)) - vec2(0.5, 0.5)) * TILE_SIZE
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_layer_scrolls_slower_than_the_field_and_wraps_seamlessly() {
        let distances = LAYERS.each_ref().map(|layer| {
            let [start, moved, wrapped] =
                [0.0, 32.0, SCROLL_PERIOD].map(|x| compute_star_offset(layer, 1, 1, vec2(x, 0.0)));
            assert!((wrapped - start).length() < 0.01);
            (start.x - moved.x).round()
        });
        assert_eq!(distances, [2.0, 5.0, 10.0]);
    }
}
