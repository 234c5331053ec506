//! Draws missiles. A player's are narrow and in the player's colour; an enemy's are round and red.

use crate::math::{heading, lerp, vec2};
use crate::raster::{Canvas, Pen, draw_dot, draw_line, draw_ring};
use crate::sim::expedition::{Loadout, ShotKind, Upgrade};
use crate::sim::{Game, KindData, SpaceObject, get_missile_life_ticks, to_seconds};
use crate::view::camera::ViewTransform;
use crate::view::outlines::{Pose, draw_volatile_marker};
use crate::view::shapes::*;
use crate::view::style::{CYAN, ORANGE, PALE_YELLOW, RED, StrokeStyle, WHITE, YELLOW, get_player_colours};

/// The length of a lance's beam, in field units. No other shot is longer.
const LANCE_LENGTH: f32 = 420.0;
const MAX_ARC_LENGTH: f32 = 380.0;

/// In units of 10 field units, except where a shot has a larger kill radius.
#[rustfmt::skip]
mod figures {
    use super::HalfFigure;
    pub const PIERCE_HEAD: HalfFigure = &[&[(90, 0), (-20, 36)]];
    pub const RICOCHET_HEAD: HalfFigure = &[&[(50, 0), (0, 50), (-50, 0)]];
    pub const HOMING_FINS: HalfFigure = &[&[(-110, 0), (-170, 50)]];
    pub const DART: HalfFigure = &[&[(70, 0), (-60, 45), (-25, 0)]];
    pub const SHARD: HalfFigure = &[&[(60, 0), (0, 22), (-160, 0)]];
    pub const FLAME: HalfFigure = &[&[(100, 0), (40, 80), (-50, 70), (-20, 30), (-130, 0)]];
    pub const LANCE_HEAD: HalfFigure = &[&[(130, 0), (-60, 100), (-10, 0)]];
}

pub fn draw_shot(
    canvas: &mut Canvas,
    transform: &ViewTransform,
    style: &StrokeStyle,
    game: &Game,
    shot: &SpaceObject,
) {
    let KindData::Shot(kind, _) = shot.kind_data else { return };
    let loadout = &game.mechanics.run.loadouts[usize::from(shot.owner)];
    let age = transform.compute_age_seconds(game, shot.spawn_tick);
    let life_left = 1.0 - age / to_seconds(get_missile_life_ticks(&game.rules, shot));
    let pen = &style.make_pen(get_player_colours(game, shot.owner.into())).scale_brightness(0.85);
    let distance_flown = shot.velocity.length() * age;
    transform.for_each_object_copy(
        shot,
        if kind == ShotKind::Lance { LANCE_LENGTH } else { 50.0 },
        |centre| {
            let unit_pose = Pose::unrotated(centre, transform.scale).rotate(heading(shot.velocity));
            let (small_pose, pose) = (unit_pose.scale(10.0), unit_pose.scale(shot.cached_kill_radius));
            match kind {
                ShotKind::Bullet => {
                    draw_bullet(canvas, style, pen, small_pose, loadout, distance_flown / 10.0)
                }
                ShotKind::Lance => {
                    let length = distance_flown.min(LANCE_LENGTH) / shot.cached_kill_radius;
                    draw_lance(canvas, style, pen, pose, length, loadout.get_rank(Upgrade::Railgun) > 0)
                }
                ShotKind::Flame => {
                    let flame_pen = style.make_pen(YELLOW).scale_brightness(0.25 + 0.7 * life_left);
                    draw_symmetric(canvas, &flame_pen, pose.scale(lerp(1.1, 0.6, life_left)), figures::FLAME)
                }
                ShotKind::Mine => {
                    let pose = pose.rotate(50.0 * age);
                    draw_dashed_circle(
                        canvas,
                        &pen.without_halo().scale_brightness(0.3 + 4.0 * life_left),
                        pose,
                        3,
                        0.6,
                    );
                    draw_polygon(canvas, pen, pose.scale(0.5), 3);
                    if loadout.get_rank(Upgrade::DepthCharges) > 0 {
                        draw_volatile_marker(canvas, &style.make_pen(ORANGE), pose.scale(2.0));
                    }
                }
                // Blades surround the ship, so they must be fainter than its outline.
                ShotKind::Blade => draw_star(
                    canvas,
                    &pen.without_halo().scale_width(0.7).scale_brightness(0.75),
                    Pose::unrotated(centre, pose.x_axis.length() * 1.2).rotate(900.0 * age),
                    3,
                    0.25,
                ),
                ShotKind::Dart => {
                    let dart_pen =
                        if loadout.get_rank(Upgrade::Hornets) > 0 { &style.make_pen(YELLOW) } else { pen };
                    draw_symmetric(canvas, dart_pen, small_pose, figures::DART)
                }
                ShotKind::Shard => draw_symmetric(
                    canvas,
                    &style.make_pen(CYAN).scale_brightness(0.4 + life_left),
                    small_pose,
                    figures::SHARD,
                ),
            }
        },
    );
}

/// Draws a streak of at most `max_length` model units, with a mark for each upgrade that acts on it.
fn draw_bullet(
    canvas: &mut Canvas,
    style: &StrokeStyle,
    pen: &Pen,
    pose: Pose,
    loadout: &Loadout,
    max_length: f32,
) {
    let length = (1.6 + 0.8 * f32::from(loadout.get_rank(Upgrade::Pierce))).min(max_length);
    draw_line(canvas, &pen.scale_width(1.2), pose.transform_point(vec2(-length, 0.0)), pose.centre);
    let tip_colours = if loadout.get_rank(Upgrade::Ignite) > 0 { ORANGE } else { WHITE };
    draw_dot(canvas, &style.without_halo().make_point_pen(tip_colours).scale_brightness(0.9), pose.centre);
    for (upgrade, figure) in [
        (Upgrade::Pierce, figures::PIERCE_HEAD),
        (Upgrade::Ricochet, figures::RICOCHET_HEAD),
        (Upgrade::Homing, figures::HOMING_FINS),
    ] {
        if loadout.get_rank(upgrade) > 0 {
            draw_symmetric(canvas, &pen.without_halo().scale_width(0.7), pose, figure);
        }
    }
}

/// Draws a beam of `length` model units that tapers behind its head. A railgun's has coils.
fn draw_lance(canvas: &mut Canvas, style: &StrokeStyle, pen: &Pen, pose: Pose, length: f32, has_coils: bool) {
    let tail = pose.transform_point(vec2(-length, 0.0));
    draw_symmetric(canvas, pen, pose, figures::LANCE_HEAD);
    draw_line(canvas, &style.make_point_pen(WHITE).scale_brightness(0.9), tail, pose.centre);
    for y in [-1.0, 1.0] {
        draw_line(canvas, &pen.scale_brightness(0.7), tail, pose.transform_point(vec2(-0.6, y)));
    }
    if has_coils {
        for index in 1..(length / 2.0) as u32 {
            let coil_pose = pose.translate(vec2(-2.0 * index as f32, 0.0)).scale(1.5 - 0.1 * index as f32);
            draw_arc(canvas, &style.make_pen(CYAN), coil_pose, 150.0);
        }
    }
}

/// Draws a ring around a bright core, with a tail.
pub fn draw_enemy_missile(
    canvas: &mut Canvas,
    transform: &ViewTransform,
    style: &StrokeStyle,
    missile: &SpaceObject,
) {
    let radius = (missile.cached_kill_radius + 5.0) * transform.scale * transform.zoom.sqrt();
    transform.for_each_object_copy(missile, 60.0, |centre| {
        let (pen, tail) = (style.make_pen(RED), missile.velocity * (-0.05 * transform.scale));
        draw_line(canvas, &pen.without_halo().scale_brightness(0.6), centre, centre + tail);
        draw_ring(canvas, &pen.scale_width(1.4), centre, radius);
        draw_dot(
            canvas,
            &Pen { colour: WHITE.0, ..style.make_point_pen(RED) }.scale_brightness(style.brightness),
            centre,
        );
    });
}

/// Draws an arc of a chain as lightning, from the burst that fired it. A thunderstorm's is forked.
pub fn draw_chain_arc(
    canvas: &mut Canvas,
    transform: &ViewTransform,
    style: &StrokeStyle,
    game: &Game,
    slot: usize,
) {
    let missile = &game.pool[slot];
    let tail = (missile.velocity * -transform.compute_age_seconds(game, missile.spawn_tick))
        .clamp_length(MAX_ARC_LENGTH);
    let seed = (slot as u32) << 16 ^ if style.flicker { game.mechanics.run.clock / 6 } else { 0 };
    let is_forked =
        game.mechanics.run.loadouts[usize::from(missile.owner)].get_rank(Upgrade::Thunderstorm) > 0;
    transform.for_each_object_copy(missile, MAX_ARC_LENGTH, |centre| {
        let start = centre + tail * transform.scale;
        draw_lightning(canvas, &style.make_streak_pen(CYAN), start, centre, seed);
        if is_forked {
            draw_lightning(canvas, &style.without_halo().make_pen(PALE_YELLOW), start, centre, !seed);
        }
    });
}
