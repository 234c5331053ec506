//! Draws a player's ship, with its shield and flame.

use super::camera::ViewTransform;
use super::expedition::{draw_attachments, draw_detonator_cone};
use super::hull::{compute_hull_brightness, draw_hull};
use super::outlines::{Pose, draw_circle, draw_flame, draw_ship_outline, get_ship_outline};
use super::shapes::draw_dashed_circle;
use super::style::{AMBER, CYAN, StrokeStyle, WHITE, get_player_colours, mix_colours};
use crate::math::{direction, lerp};
use crate::raster::{Canvas, Pen, draw_dot};
use crate::sim::expedition::{get_ship_rules, is_paused};
use crate::sim::{Button, Buttons, Game, KindData, SpaceObject, to_ticks};

/// The initial scale of a ship's spawn animation.
const SPAWN_SCALE: f32 = 3.0;
/// The time that a spawned ship takes to shrink from `SPAWN_SCALE` to 1.
const SPAWN_ANIMATION_SECONDS: f32 = 2.0 / 3.0;
/// The factor on a ship's size in a crowded field.
const CROWDED_SCALE: f32 = 1.25;
/// The greatest distance of a stroke from a ship's centre, in outline radii.
pub const MAX_SHIP_EXTENT: f32 = 8.0;

pub fn draw_ship_object(
    canvas: &mut Canvas,
    transform: &ViewTransform,
    style: &StrokeStyle,
    game: &Game,
    ship: &SpaceObject,
) {
    let player = usize::from(ship.owner);
    let animation_left =
        (1.0 - transform.compute_age_seconds(game, ship.spawn_tick) / SPAWN_ANIMATION_SECONDS).max(0.0);
    // Scale by `zoom^0.75` so that the ship stays visible when the camera zooms out.
    let magnification = transform.zoom.sqrt() * transform.zoom.sqrt().sqrt();
    let radius = game.rules.ship.outline_radius()
        * lerp(1.0, SPAWN_SCALE, animation_left * animation_left)
        * magnification
        * if game.rules.presentation.is_crowded { CROWDED_SCALE } else { 1.0 };
    let hull_brightness = compute_hull_brightness(game, ship);
    // During an offer, the buttons choose a card.
    let held = if is_paused(game) { Buttons::default() } else { game.players[player].held };
    let outline = get_ship_outline(&game.rules);
    let turn_sign = f32::from(held.contains(Button::Right)) - f32::from(held.contains(Button::Left));
    let angle = ship.angle + turn_sign * get_ship_rules(game).turn_rate * transform.extrapolation_seconds;
    draw_detonator_cone(canvas, transform, style, game, ship);
    transform.for_each_object_copy(ship, (radius * MAX_SHIP_EXTENT).max(ship.cached_kill_radius), |centre| {
        let pose = Pose { centre, x_axis: direction(angle) * (radius * transform.scale) };
        if ship.kind_data == KindData::Shielded {
            // In a match, cyan is the colour of one player.
            let colours = game.rules.versus.map_or(CYAN, |_| get_player_colours(game, player));
            let pen =
                style.make_pen(colours).scale_brightness(compute_shield_brightness(style, game, player));
            draw_circle(
                canvas,
                &pen,
                Pose::unrotated(centre, ship.cached_kill_radius * magnification * transform.scale),
            );
        } else if hull_brightness > 0.0 {
            draw_hull(canvas, style, pose, outline, ship.cached_kill_radius / radius, hull_brightness);
        }
        let pen = style.make_pen(get_player_colours(game, player));
        draw_ship_outline(canvas, &pen, pose, outline, player);
        if game.rules.presentation.is_crowded {
            draw_ship_highlight(canvas, transform, style, game, player, pose);
        }
        if game.rules.expedition.is_some() {
            draw_attachments(canvas, transform, style, game, player, pose);
        }
        if held.contains(Button::Thrust) {
            let flame_scale =
                if style.flicker { [1.0, 0.6, 1.2, 0.75, 1.1][game.tick as usize / 4 % 5] } else { 1.0 };
            draw_flame(canvas, &style.make_pen(AMBER), pose, 0.9 * flame_scale);
        }
    });
}

/// Makes the ship at `pose` the brightest thing in a crowded field: a heavy outline in a glow, and brackets around it
/// while the camera is zoomed out.
fn draw_ship_highlight(
    canvas: &mut Canvas,
    transform: &ViewTransform,
    style: &StrokeStyle,
    game: &Game,
    player: usize,
    pose: Pose,
) {
    let colours = get_player_colours(game, player);
    let pen = style.make_pen(colours);
    let core_colour = style.make_pen(mix_colours(colours, WHITE, 0.45)).colour;
    let heavy_pen = Pen { colour: core_colour, halo_radius: 1.5 * pen.halo_radius, ..pen.scale_width(1.6) };
    draw_ship_outline(canvas, &heavy_pen, pose, get_ship_outline(&game.rules), player);
    draw_dot(canvas, &Pen { halo_radius: 6.0 * pen.halo_radius, ..pen.scale_brightness(0.7) }, pose.centre);
    if transform.zoom > 1.5 {
        let bracket_pose = Pose::unrotated(pose.centre, 3.2 * pose.x_axis.length()).rotate(45.0);
        draw_dashed_circle(canvas, &pen.scale_brightness(transform.zoom - 1.5), bracket_pose, 4, 0.5);
    }
}

/// Returns the expiry brightness in the last 0.8 s of an automatic shield, unless the shield button is held; else
/// 1.
fn compute_shield_brightness(style: &StrokeStyle, game: &Game, player: usize) -> f32 {
    match game.mechanics.shields[player]
        .respawn_timer
        .ticks_left(game.tick)
        .max(game.mechanics.chains.large_chain_timer.ticks_left(game.tick))
    {
        ticks
            if ticks > 0
                && ticks < to_ticks(0.8)
                && !(game.rules.shield().is_some()
                    && game.players[player].held.contains(Button::Hyperspace)) =>
        {
            style.compute_expiry_brightness(ticks)
        }
        _ => 1.0,
    }
}
