//! The hull circle: the parts of a ship's kill circle that lie outside its outline, shown while a hazard is near.

use super::outlines::Pose;
use super::style::{GREY, StrokeStyle};
use crate::math::{Vec2, distance_squared, vec2};
use crate::raster::{Canvas, draw_path};
use crate::sim::broad_phase::for_each_asteroid_near;
use crate::sim::{Game, SpaceObject, join_ranges};

/// The gap between the kill circles of a ship and a hazard below which the hull circle is visible, in field units.
const FADE_DISTANCE: f32 = 48.0;
const SEGMENT_COUNT: usize = 90;
/// The rotation from one vertex to the next: 4°.
const SEGMENT_ROTATION: Vec2 = vec2(0.997_564, 0.069_756_5);

/// Returns 0 if no hazard is within [`FADE_DISTANCE`] of `ship`, rising to 1 at contact.
pub fn compute_hull_brightness(game: &Game, ship: &SpaceObject) -> f32 {
    let mut min_gap = FADE_DISTANCE;
    let mut measure_gap = |hazard: &SpaceObject| {
        let distance = distance_squared(ship.position, hazard.position, game.rules.field).sqrt();
        min_gap = min_gap.min(distance - ship.cached_kill_radius - hazard.cached_kill_radius);
    };
    let range = ship.cached_kill_radius + FADE_DISTANCE;
    for_each_asteroid_near(game, ship.position, vec2(range, range), &mut measure_gap);
    for (_, hazard) in game
        .pool
        .live(join_ranges(game.ranges.saucers, game.ranges.saucer_missiles))
        .chain(game.pool.live(game.ranges.enemies))
    {
        measure_gap(hazard);
    }
    1.0 - min_gap.max(0.0) / FADE_DISTANCE
}

/// Draws the arcs outside `outline`, that of the ship at `pose`. `model_radius` is the kill radius in model units.
pub fn draw_hull(
    canvas: &mut Canvas,
    style: &StrokeStyle,
    pose: Pose,
    outline: &[Vec2],
    model_radius: f32,
    brightness: f32,
) {
    let mut vertices = [vec2(model_radius, 0.0); SEGMENT_COUNT + 1];
    for index in 1..SEGMENT_COUNT {
        vertices[index] = vertices[index - 1].rotate(SEGMENT_ROTATION);
    }
    let pen = style.make_pen(GREY).scale_brightness(brightness);
    for arc in vertices.split(|&vertex| is_inside_outline(outline, vertex)).filter(|arc| arc.len() > 1) {
        draw_path(canvas, &pen, arc.iter().map(|&vertex| pose.transform_point(vertex)));
    }
}

/// The even-odd rule, with a ray from `point` toward +x.
fn is_inside_outline(outline: &[Vec2], point: Vec2) -> bool {
    let edges = outline.iter().zip(outline.iter().cycle().skip(1));
    let crossings = edges.filter(|(from, to)| {
        (from.y > point.y) != (to.y > point.y)
            && point.x < from.x + (point.y - from.y) / (to.y - from.y) * (to.x - from.x)
    });
    crossings.count() % 2 == 1
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::modes::CLASSIC;
    use crate::sim::SpaceObjectType::*;
    use crate::sim::testing::{insert_object, make_object, new_game_without_spawns};
    use crate::view::outlines::SHIP_OUTLINE;

    #[test]
    fn brightness_rises_as_a_hazard_nears_across_an_edge() {
        let get_brightness = |kind, gap: f32| {
            let mut game = new_game_without_spawns(&CLASSIC);
            let x = gap + make_object(kind, 0.0, 0.0).cached_kill_radius;
            insert_object(&mut game, make_object(kind, x, 9.0));
            compute_hull_brightness(&game, &make_object(Ship, 1000.0, 9.0))
        };
        for kind in [Asteroid, Saucer, SaucerMissile] {
            assert_eq!([99.0, 48.0, 24.0, 0.0].map(|gap| get_brightness(kind, gap)), [0.0, 0.0, 0.5, 1.0]);
        }
        assert_eq!(get_brightness(Missile, 0.0), 0.0);
    }

    #[test]
    fn the_flanks_and_the_tail_notch_are_outside_the_outline() {
        let points = [vec2(0.6, 0.0), vec2(-0.8, 0.55), vec2(0.0, 0.6), vec2(-0.8, 0.0)];
        assert_eq!(points.map(|point| is_inside_outline(&SHIP_OUTLINE, point)), [true, true, false, false]);
    }
}
