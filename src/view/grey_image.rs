//! A small grey image of the field, for a bot that learns from pixels.
//!
//! Outlines are illegible at 84 × 84, so each object is a disc of its kill radius, in a brightness for its kind.

use super::outlines::Pose;
use crate::math::{Vec2, direction, vec2, wrapped_offset};
use crate::raster::{
    Canvas, Colour, Pen, Rect, TILE_PIXELS, draw_dot, draw_line, draw_outline, draw_ring, fade_pixels,
};
use crate::sim::broad_phase::for_each_asteroid_near;
use crate::sim::{Game, KindData, SpaceObject, SpaceObjectType, get_latest_ship, join_ranges};

/// In pixels. A smaller disc would dim as it moved between pixel centres.
const MIN_DISC_RADIUS: f32 = 0.9;
/// In pixels. The heading of a smaller ship would be unclear.
const MIN_SHIP_RADIUS: f32 = 3.5;
const SHIP_TRIANGLE: [Vec2; 3] = [vec2(1.0, 0.0), vec2(-0.7, 0.5), vec2(-0.7, -0.5)];
/// The height of the row of cards during an offer, as a fraction of the image's.
const CARD_HEIGHT: f32 = 0.08;

/// The mapping from field to pixels.
struct Projection {
    field: Vec2,
    /// The field position at the centre of the viewport.
    centre: Vec2,
    viewport: Rect,
    /// Pixels per field unit.
    scale: f32,
}

/// Draws what a player sees on `canvas`, and copies it to `image` with one byte for each pixel.
///
/// It shows the whole field or, if the rules scroll, their view height around the player's ship.
pub fn draw_grey_image(image: &mut [u8], canvas: &mut Canvas, game: &Game, player_index: usize) {
    let projection = compute_projection(canvas.bounds(), game, player_index);
    fade_pixels(canvas, 0.0);
    canvas.set_clip(projection.viewport);
    let half_extent = projection.viewport.size() * (0.5 / projection.scale);
    for_each_asteroid_near(game, projection.centre, half_extent, |asteroid| {
        draw_object(canvas, &projection, asteroid, player_index);
    });
    for range in [game.ranges.attackers(), join_ranges(game.ranges.pickups, game.ranges.devices)] {
        game.pool.live(range).for_each(|(_, object)| draw_object(canvas, &projection, object, player_index));
    }
    draw_cards(canvas, projection.viewport, game, player_index);

    image.fill(0);
    let tiles = image.chunks_mut(TILE_PIXELS).zip(canvas.pixels().chunks(TILE_PIXELS));
    for ((bytes, pixels), _) in tiles.zip(canvas.dirty_tiles()).filter(|&(_, &flag)| flag != 0) {
        bytes.iter_mut().zip(pixels).for_each(|(byte, &pixel)| *byte = pixel as u8);
    }
}

fn compute_projection(bounds: Rect, game: &Game, player_index: usize) -> Projection {
    let (field, size) = (game.rules.field, bounds.size());
    let visible_size = game.rules.view_height.map_or(field, |height| vec2(height, height));
    let scale = (size.x / visible_size.x).min(size.y / visible_size.y);
    let ship = game.rules.view_height.and_then(|_| get_latest_ship(game, player_index));
    let viewport_size = vec2(size.x.min(field.x * scale), size.y.min(field.y * scale));
    Projection {
        field,
        centre: ship.map_or(field * 0.5, |ship| ship.position),
        viewport: Rect::from_centre(bounds.centre(), viewport_size),
        scale,
    }
}

fn get_brightness(object: &SpaceObject, player_index: usize) -> u8 {
    use SpaceObjectType::*;
    match object.kind {
        Ship if usize::from(object.owner) == player_index => 255,
        Missile | Device if usize::from(object.owner) == player_index => 160,
        Ship | Missile | Device => 180,
        SaucerMissile => 230,
        Saucer | Enemy => 205,
        Pickup | Gate => 135,
        Asteroid if object.is_volatile() => 110,
        Asteroid | Splat => 70,
    }
}

/// Only the low byte of each pixel is copied to the image.
fn create_pen(brightness: u8, width: f32) -> Pen {
    Pen::new(Colour(brightness.into()), width)
}

/// Draws up to four copies of `object`, if it crosses the field's edges.
fn draw_object(canvas: &mut Canvas, projection: &Projection, object: &SpaceObject, player_index: usize) {
    let &Projection { field, centre, viewport, scale } = projection;
    let min_radius = if object.kind == SpaceObjectType::Ship { MIN_SHIP_RADIUS } else { MIN_DISC_RADIUS };
    let (radius, brightness) =
        ((object.cached_kill_radius * scale).max(min_radius), get_brightness(object, player_index));
    let near = wrapped_offset(centre, object.position, field);
    let far = near - vec2(field.x.copysign(near.x), field.y.copysign(near.y));
    for offset in [near, vec2(far.x, near.y), vec2(near.x, far.y), far] {
        let centre = viewport.centre() + offset * scale;
        if !viewport.expand(radius + 1.0).contains(centre) {
            continue;
        }
        match object.kind {
            SpaceObjectType::Ship => draw_ship(canvas, brightness, centre, radius, object),
            SpaceObjectType::Pickup | SpaceObjectType::Gate => {
                draw_ring(canvas, &create_pen(brightness, 1.0), centre, radius)
            }
            _ => draw_dot(canvas, &create_pen(brightness, 2.0 * radius), centre),
        }
    }
}

fn draw_ship(canvas: &mut Canvas, brightness: u8, centre: Vec2, radius: f32, ship: &SpaceObject) {
    let pose = Pose { centre, x_axis: direction(ship.angle) * radius };
    draw_outline(
        canvas,
        &create_pen(brightness, 1.0),
        SHIP_TRIANGLE.map(|point| pose.transform_point(point)),
    );
    if ship.kind_data == KindData::Shielded {
        draw_ring(canvas, &create_pen(brightness / 2, 1.0), centre, radius + 1.0);
    }
}

/// Draws a bar for each card of an offer, along the top. The selected one is brightest.
fn draw_cards(canvas: &mut Canvas, viewport: Rect, game: &Game, player_index: usize) {
    let Some(offer) = game.mechanics.run.loadouts[player_index].offer else { return };
    let (size, spacing) = (viewport.size(), viewport.size().x / (offer.card_count() + 1) as f32);
    for index in 0..offer.card_count() {
        let centre = viewport.min + vec2(spacing * (index + 1) as f32, size.y * CARD_HEIGHT);
        let pen =
            create_pen(if index == usize::from(offer.cursor) { 255 } else { 135 }, size.y * CARD_HEIGHT);
        draw_line(canvas, &pen, centre - vec2(spacing / 4.0, 0.0), centre + vec2(spacing / 4.0, 0.0));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::modes::{CLASSIC, SWARM};
    use crate::raster::Size;
    use crate::sim::{Rules, Scale, new_game, new_object};

    const SIDE: usize = 84;

    fn draw_one_object(canvas: &mut Canvas, rules: &Rules, kind: SpaceObjectType, position: Vec2) -> Vec<u8> {
        let (mut game, mut image) = (new_game(rules, 1, 0), vec![1; SIDE * SIDE]);
        let slot = if kind == SpaceObjectType::Ship { 0 } else { game.ranges.asteroids.start };
        game.pool.insert(slot, new_object(rules, kind, Scale::Large, position));
        draw_grey_image(&mut image, canvas, &game, 0);
        image
    }

    #[test]
    fn an_asteroid_at_a_corner_is_in_all_four_and_leaves_no_trace() {
        let canvas = &mut Canvas::new(Size { width: SIDE, height: SIDE });
        let corner_indices = [0, SIDE - 1, SIDE * (SIDE - 1), SIDE * SIDE - 1];
        let image = draw_one_object(canvas, &CLASSIC, SpaceObjectType::Asteroid, Vec2::ZERO);
        assert_eq!(corner_indices.map(|index| image[index]), [70; 4]);
        let area = image.iter().map(|&byte| f32::from(byte) / 70.0).sum::<f32>();
        assert!((area - std::f32::consts::PI * 5.25 * 5.25).abs() < 3.0, "{area}");
        let image = draw_one_object(canvas, &CLASSIC, SpaceObjectType::Asteroid, vec2(512.0, 512.0));
        assert_eq!(corner_indices.map(|index| image[index]), [0; 4]);
    }

    #[test]
    fn a_scrolling_view_is_centred_on_the_ship() {
        let canvas = &mut Canvas::new(Size { width: SIDE, height: SIDE });
        let image = draw_one_object(canvas, &SWARM, SpaceObjectType::Ship, vec2(3.0, 5000.0));
        let lit_indices: Vec<_> = (0..image.len()).filter(|&index| image[index] > 0).collect();
        let is_central =
            |index: &usize| [index % SIDE, index / SIDE].iter().all(|axis| (37..47).contains(axis));
        assert!(lit_indices.len() > 15 && lit_indices.iter().all(is_central), "{lit_indices:?}");
    }
}
