//! Draws a charged detonator's cone, and marks the volatile asteroids in it.

use super::get_clock_seconds;
use crate::math::{heading, vec2};
use crate::raster::{Canvas, draw_line};
use crate::sim::broad_phase::for_each_asteroid_near;
use crate::sim::expedition::{get_detonator_cone, is_in_cone};
use crate::sim::{Game, SpaceObject};
use crate::view::camera::ViewTransform;
use crate::view::outlines::Pose;
use crate::view::shapes::{draw_arc, draw_dashed_circle};
use crate::view::style::{AMBER, StrokeStyle, YELLOW};

const DASH_COUNT: u32 = 12;
/// The gap between a marked asteroid's kill circle and its marker, in field units.
const MARKER_GAP: f32 = 7.0;

pub fn draw_detonator_cone(
    canvas: &mut Canvas,
    transform: &ViewTransform,
    style: &StrokeStyle,
    game: &Game,
    ship: &SpaceObject,
) {
    let player_index = usize::from(ship.owner);
    let is_charged = game.mechanics.run.loadouts[player_index].detonator_charge >= 1.0;
    let Some(cone) =
        get_detonator_cone(game, player_index).filter(|_| is_charged && !game.mechanics.run.is_won())
    else {
        return;
    };
    let (marker_pen, marker_angle) = (style.make_pen(YELLOW), 90.0 * get_clock_seconds(transform, game));
    let mut has_target = false;
    for_each_asteroid_near(game, cone.apex, vec2(cone.range, cone.range), |asteroid| {
        if asteroid.is_volatile() && is_in_cone(&cone, asteroid.position, game.rules.field) {
            has_target = true;
            let radius = 1.1 * asteroid.cached_kill_radius + MARKER_GAP;
            transform.for_each_object_copy(asteroid, radius, |centre| {
                let pose = Pose::unrotated(centre, radius * transform.scale).rotate(marker_angle);
                draw_dashed_circle(canvas, &marker_pen, pose, 4, 0.55);
            });
        }
    });
    let pen = style.without_halo().make_pen(AMBER).scale_width(0.75).scale_brightness(if has_target {
        0.5
    } else {
        0.3
    });
    transform.for_each_object_copy(ship, cone.range, |centre| {
        let pose = Pose { centre, x_axis: cone.axis * (cone.range * transform.scale) };
        draw_arc(canvas, &pen, pose, 2.0 * heading(cone.edge));
        for edge in [cone.edge, vec2(cone.edge.x, -cone.edge.y)] {
            for index in 2..=DASH_COUNT {
                let [from, to] = [index as f32 - 0.5, index as f32]
                    .map(|distance| pose.transform_point(edge * (distance / DASH_COUNT as f32)));
                draw_line(canvas, &pen, from, to);
            }
        }
    });
}
