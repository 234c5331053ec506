//! Draws the parts of the three bosses. Each phase changes a boss's colour and adds to its outline.

use super::enemies::EnemyAppearance;
use crate::math::{Vec2, heading, lerp, vec2, wrapped_offset};
use crate::raster::{Canvas, Pen, draw_dot, draw_line};
use crate::sim::Game;
use crate::sim::expedition::{Boss, BossStatus, get_boss_status, get_enemy_state};
use crate::view::camera::ViewTransform;
use crate::view::outlines::Pose;
use crate::view::shapes::*;
use crate::view::style::{MAGENTA, PINK, RED, StrokeColours};

/// The Maw's segments alternate between its arms, so a segment's parent is this many slots before it.
const MAW_ARM_COUNT: usize = 3;

#[rustfmt::skip]
mod figures {
    use super::HalfFigure;
    pub const WYRM_HEAD: HalfFigure = &[&[(104, 0), (84, 26), (48, 44), (30, 84), (-30, 102), (-82, 66), (-102, 0)]];
    pub const WYRM_FACE: HalfFigure = &[&[(56, 16), (22, 56), (-14, 52), (6, 26), (56, 16)], &[(-10, 0), (-48, 34), (-86, 0)]];
    pub const WYRM_JAW: HalfFigure = &[&[(0, 16), (62, 30), (118, 4), (140, -34), (104, -14), (92, -30), (74, -8), (58, -24), (42, -4), (14, -22)]];
    pub const WYRM_HORN: HalfFigure = &[&[(14, 0), (-30, 44), (-112, 62), (-50, 24), (-30, -6)]];
    pub const WYRM_SEGMENT: HalfFigure = &[&[(102, 0), (62, 72), (-14, 102), (-84, 76), (-52, 34), (-100, 0)]];
    pub const WYRM_SPINE: HalfFigure = &[&[(62, 0), (4, 30), (-44, 0)], &[(4, 30), (-20, 72)]];
    pub const WYRM_LEG: HalfFigure = &[&[(0, 0), (6, 48), (-44, 88)]];
    pub const WYRM_FIN: HalfFigure = &[&[(26, -4), (-46, 74), (-30, -4)]];
    pub const WYRM_TAIL: HalfFigure = &[&[(0, 0), (-60, 46), (-190, 30), (-84, 16), (-60, 0)]];
    pub const BASTION_PLATE: HalfFigure = &[&[(102, 0), (76, 96), (-30, 94), (-58, 56), (-100, 30), (-100, 0)]];
    pub const BASTION_RIBS: HalfFigure = &[&[(66, 0), (48, 68), (-10, 66), (-34, 0)]];
    pub const BASTION_SPIKE: HalfFigure = &[&[(94, 30), (140, 0)]];
    pub const BASTION_BARREL: HalfFigure = &[&[(36, 12), (88, 9), (88, 15), (112, 15), (112, 0)]];
    pub const MAW_TOOTH: HalfFigure = &[&[(0, 17), (-40, 0)]];
    pub const MAW_SEGMENT: HalfFigure = &[&[(102, 0), (52, 48), (40, 108), (-8, 74), (-58, 82), (-102, 0)]];
    pub const MAW_CLAW: HalfFigure = &[&[(0, 14), (60, 34), (126, -14), (62, 4), (12, -22)]];
}

pub fn get_phase_colours(status: BossStatus) -> StrokeColours {
    [MAGENTA, PINK, RED][usize::from(status.phase).min(2)]
}

pub fn draw_boss_part(
    canvas: &mut Canvas,
    transform: &ViewTransform,
    appearance: &EnemyAppearance,
    game: &Game,
    slot: usize,
) {
    let Some(BossStatus { boss, core_slot, phase, .. }) = get_boss_status(game) else { return };
    let (part_index, phase) = (slot - core_slot, usize::from(phase));
    let get_part_pixel = |other_slot: usize| {
        let [from, to] = [slot, other_slot].map(|slot| transform.extrapolate_position(&game.pool[slot]));
        appearance.pose.centre + wrapped_offset(from, to, game.rules.field) * transform.scale
    };
    let has_part =
        |slot| game.pool.get(slot).is_some_and(|part| part.kind_data == game.pool[core_slot + 1].kind_data);
    let aim_pose =
        appearance.pose.rotate(heading(get_enemy_state(game, core_slot).aim) - game.pool[slot].angle);
    if appearance.outline_pen.halo_radius > 0.0 {
        // The glow gives the outline a body, and swells during a warning.
        let halo_radius = appearance.pose.x_axis.length() * (1.7 + 0.5 * appearance.warning);
        draw_dot(canvas, &Pen { width: 0.0, halo_radius, ..appearance.outline_pen }, appearance.pose.centre);
    }
    match (boss, part_index) {
        (Boss::Wyrm, 0) => draw_wyrm_head(canvas, appearance, phase),
        (Boss::Wyrm, _) => draw_wyrm_segment(canvas, appearance, phase, part_index, !has_part(slot + 1)),
        (Boss::Bastion, 0) => draw_bastion_core(canvas, appearance, phase, aim_pose),
        (Boss::Bastion, _) => draw_bastion_plate(canvas, appearance, phase, get_part_pixel(core_slot)),
        (Boss::Maw, 0) => draw_maw_core(canvas, appearance, phase, aim_pose),
        (Boss::Maw, _) => {
            let parent_pixel = get_part_pixel(core_slot + part_index.saturating_sub(MAW_ARM_COUNT));
            draw_maw_segment(
                canvas,
                appearance,
                phase,
                part_index,
                parent_pixel,
                !has_part(slot + MAW_ARM_COUNT),
            )
        }
    }
}

/// The jaws open during the warning.
fn draw_wyrm_head(canvas: &mut Canvas, appearance: &EnemyAppearance, phase: usize) {
    let &EnemyAppearance { pose, ref outline_pen, ref detail_pen, clock_seconds, warning, .. } = appearance;
    draw_symmetric(canvas, &outline_pen.scale_width(1.3), pose, figures::WYRM_HEAD);
    draw_symmetric(canvas, detail_pen, pose, figures::WYRM_FACE);
    let jaw_angle = 7.0 * sample_sine(0.9 * clock_seconds) + 48.0 * warning.sqrt();
    draw_hinged(canvas, outline_pen, pose, figures::WYRM_JAW, vec2(0.4, 0.62), jaw_angle - 4.0);
    for index in 0..=phase {
        let hinge = vec2(-0.2 - 0.16 * index as f32, 0.95 - 0.08 * index as f32);
        draw_hinged(
            canvas,
            outline_pen,
            pose,
            figures::WYRM_HORN,
            hinge,
            22.0 * index as f32 - 30.0 - 20.0 * warning,
        );
    }
    for y in [-0.38, 0.38] {
        draw_dot(canvas, &appearance.point_pen, pose.transform_point(vec2(0.2, y)));
    }
}

fn draw_wyrm_segment(
    canvas: &mut Canvas,
    appearance: &EnemyAppearance,
    phase: usize,
    part_index: usize,
    is_tail: bool,
) {
    let &EnemyAppearance { pose, ref outline_pen, ref detail_pen, clock_seconds, warning, .. } = appearance;
    let wave = sample_sine((1.0 + 0.4 * phase as f32) * clock_seconds + 1.0 - 0.16 * part_index as f32);
    draw_symmetric(canvas, outline_pen, pose, figures::WYRM_SEGMENT);
    draw_symmetric(canvas, &detail_pen.scale_brightness(0.75 + 0.25 * wave), pose, figures::WYRM_SPINE);
    let limb = if phase == 2 { figures::WYRM_FIN } else { figures::WYRM_LEG };
    draw_hinged(canvas, detail_pen, pose, limb, vec2(0.05, 0.95), 26.0 * wave);
    if is_tail {
        draw_hinged(canvas, outline_pen, pose, figures::WYRM_TAIL, vec2(-0.8, 0.1), 9.0 * wave - 8.0);
    }
    // Every other segment fires sideways from the second phase.
    if phase >= 1 && part_index % 2 == 1 {
        for side in [-1.0, 1.0] {
            let [muzzle, end] = [1.0, 1.0 + 3.0 * warning].map(|y| pose.transform_point(vec2(0.0, side * y)));
            draw_dot(canvas, &appearance.point_pen, muzzle);
            draw_line(canvas, detail_pen, muzzle, end);
        }
    }
}

/// During the warning, an arc shows the ring that it will fire, and so the gap in it.
fn draw_bastion_core(canvas: &mut Canvas, appearance: &EnemyAppearance, phase: usize, aim_pose: Pose) {
    let &EnemyAppearance { pose, ref outline_pen, ref detail_pen, clock_seconds, warning, .. } = appearance;
    draw_polygon(canvas, &outline_pen.scale_width(1.3), pose.scale(1.04), 14);
    draw_star(canvas, detail_pen, pose.scale(0.95), 14, 0.8);
    draw_dashed_circle(canvas, outline_pen, pose.scale(0.64).rotate(-110.0 * clock_seconds), 3 + phase, 0.7);
    draw_polygon(canvas, outline_pen, aim_pose.scale(0.4), 6);
    draw_spokes(canvas, detail_pen, aim_pose.scale(0.4), 6, 0.4);
    draw_dot(canvas, &appearance.point_pen.scale_width(2.0), pose.centre);
    for index in 0..=2 * phase {
        let barrel_pose = aim_pose.rotate(34.0 * (index as f32 - phase as f32));
        draw_symmetric(canvas, outline_pen, barrel_pose, figures::BASTION_BARREL);
    }
    if warning > 0.0 {
        draw_arc(
            canvas,
            &outline_pen.scale_brightness(0.4 + warning),
            aim_pose.scale(lerp(3.8, 2.9, warning)),
            288.0,
        );
    }
}

fn draw_bastion_plate(canvas: &mut Canvas, appearance: &EnemyAppearance, phase: usize, core_pixel: Vec2) {
    let &EnemyAppearance { pose, ref outline_pen, ref detail_pen, .. } = appearance;
    draw_symmetric(canvas, outline_pen, pose, figures::BASTION_PLATE);
    draw_symmetric(canvas, detail_pen, pose, figures::BASTION_RIBS);
    if phase >= 1 {
        draw_symmetric(canvas, outline_pen, pose, figures::BASTION_SPIKE);
    }
    if phase == 2 {
        draw_dot(canvas, &appearance.point_pen, pose.transform_point(vec2(0.2, 0.0)));
    }
    let strut_end = core_pixel + (pose.centre - core_pixel) * 0.5;
    for y in [-0.3, 0.3] {
        draw_line(canvas, detail_pen, pose.transform_point(vec2(-1.0, y)), strut_end);
    }
}

/// Draws rings of teeth around an eye that follows the aim. The teeth retract during the warning.
fn draw_maw_core(canvas: &mut Canvas, appearance: &EnemyAppearance, phase: usize, aim_pose: Pose) {
    let &EnemyAppearance { pose, ref outline_pen, ref detail_pen, clock_seconds, warning, .. } = appearance;
    draw_star(canvas, &outline_pen.scale_width(1.3), pose.scale(1.14), 9 + 3 * phase, 0.85);
    let opening = 0.04 * sample_sine(0.7 * clock_seconds) + 0.16 * warning;
    for (pen, radius, turn_rate) in [(outline_pen, 0.78, -40.0), (detail_pen, 0.5, 65.0)] {
        let ring_pose = pose.scale(radius + opening).rotate(turn_rate * clock_seconds);
        draw_arc(canvas, detail_pen, ring_pose, 360.0);
        for tooth_pose in repeat_around(ring_pose, 10 + 2 * phase) {
            draw_symmetric(canvas, pen, tooth_pose.translate(vec2(1.0, 0.0)), figures::MAW_TOOTH);
        }
    }
    draw_dot(canvas, &appearance.point_pen.scale_width(2.2), aim_pose.transform_point(vec2(0.1, 0.0)));
    draw_vortex(
        canvas,
        &detail_pen.scale_brightness(0.35),
        pose.scale(6.0).rotate(50.0 * clock_seconds),
        6,
        0.25,
    );
    if warning > 0.0 {
        for index in -3..=3 {
            let ray_pose = aim_pose.rotate(12.0 * index as f32).scale(1.3 + 3.5 * warning);
            draw_spokes(canvas, &outline_pen.scale_width(0.7), ray_pose, 1, 0.6);
        }
    }
}

fn draw_maw_segment(
    canvas: &mut Canvas,
    appearance: &EnemyAppearance,
    phase: usize,
    part_index: usize,
    parent_pixel: Vec2,
    is_tip: bool,
) {
    let &EnemyAppearance { ref outline_pen, ref detail_pen, clock_seconds, warning, .. } = appearance;
    let Pose { centre, x_axis } = appearance.pose;
    let pose = Pose::unrotated(centre, x_axis.length()).rotate(heading(centre - parent_pixel));
    let wave = sample_sine(1.1 * clock_seconds + 1.0 - 0.06 * part_index as f32);
    draw_symmetric(canvas, outline_pen, pose, figures::MAW_SEGMENT);
    draw_polygon(canvas, detail_pen, pose.scale(0.34 + 0.1 * wave), 4 + 2 * phase);
    if phase >= 1 {
        draw_hinged(canvas, detail_pen, pose, figures::WYRM_LEG, vec2(0.3, 1.0), 24.0 * wave - 30.0);
    }
    if phase == 2 {
        draw_dot(canvas, &appearance.point_pen, centre);
    }
    if is_tip {
        draw_hinged(
            canvas,
            outline_pen,
            pose,
            figures::MAW_CLAW,
            vec2(0.5, 0.5),
            12.0 * wave + 30.0 * warning,
        );
    }
}
