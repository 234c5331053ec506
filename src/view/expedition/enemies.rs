//! Draws the enemies, and the warning before each attack. Only hostile things are red, magenta or violet.

use super::bosses::{draw_boss_part, get_phase_colours};
use super::get_clock_seconds;
use crate::math::{heading, lerp, vec2};
use crate::raster::{Canvas, Pen, draw_dot, draw_line};
use crate::sim::expedition::{
    EnemyKind, LineAttack, get_boss_status, get_enemy_state, get_line_attack, get_warning_fraction, is_armed,
};
use crate::sim::{Game, KindData, SpaceObject, to_seconds};
use crate::view::camera::ViewTransform;
use crate::view::outlines::Pose;
use crate::view::shapes::*;
use crate::view::style::{MAGENTA, PINK, RED, StrokeStyle, VIOLET, WHITE, mix_colours};

const HIT_FLASH_SECONDS: f32 = 0.12;
/// The time in which the ring around an unarmed enemy closes.
const MATERIALIZE_SECONDS: f32 = 0.8;
/// The greatest distance of a stroke from an enemy's centre, in kill radii.
const MAX_ENEMY_EXTENT: f32 = 10.0;
/// A line of attack is as long as the attack travels in this time.
const ATTACK_LINE_SECONDS: f32 = 2.4;

#[rustfmt::skip]
mod figures {
    use super::HalfFigure;
    pub const HUNTER: HalfFigure = &[&[(60, 0), (40, 30), (115, 34), (30, 88), (-72, 92), (-30, 42), (-105, 0)]];
    pub const HUNTER_EYE: HalfFigure = &[&[(25, 0), (-10, 22), (-50, 0)]];
    pub const COMET: HalfFigure = &[&[(108, 0), (70, 72), (0, 100), (-110, 72), (-66, 34), (-150, 0)]];
    pub const MINE_LAYER: HalfFigure = &[
        &[(108, 0), (82, 40), (-62, 40), (-108, 22)],
        &[(62, 72), (36, 98), (-62, 98), (-84, 72), (62, 72)],
        &[(26, 40), (16, 72)], &[(-36, 40), (-46, 72)], &[(70, 0), (56, 24), (40, 0)],
    ];
    pub const SNIPER: HalfFigure = &[
        &[(190, 9), (30, 12), (0, 42), (-50, 30), (-102, 0)],
        &[(72, 80), (-8, 104), (-74, 72), (-26, 74), (0, 42)],
    ];
    pub const CHEVRON: HalfFigure = &[&[(0, 0), (-70, 70)]];
}

/// The pose, pens and animation state of one enemy in one frame.
pub struct EnemyAppearance {
    pub pose: Pose,
    /// For the outline that spans the kill circle.
    pub outline_pen: Pen,
    /// For details and harmless appendages. It has no halo.
    pub detail_pen: Pen,
    /// For eyes and muzzles. It widens during a warning.
    pub point_pen: Pen,
    pub clock_seconds: f32,
    /// The elapsed fraction of the warning, or 0.
    pub warning: f32,
}

pub fn draw_enemy(
    canvas: &mut Canvas,
    transform: &ViewTransform,
    style: &StrokeStyle,
    game: &Game,
    slot: usize,
) {
    let enemy = &game.pool[slot];
    let KindData::Enemy(kind) = enemy.kind_data else { return };
    if let Some(attack) = get_line_attack(game, slot) {
        let warning = get_warning_fraction(game, slot).unwrap_or(0.0);
        draw_attack_line(canvas, transform, style, enemy, attack, warning);
    }
    transform.for_each_object_copy(enemy, enemy.cached_kill_radius * MAX_ENEMY_EXTENT, |centre| {
        let pose = Pose::unrotated(centre, enemy.cached_kill_radius * transform.scale).rotate(enemy.angle);
        let appearance = &compute_appearance(transform, style, game, slot, kind, pose);
        match kind {
            EnemyKind::Hunter => draw_hunter(canvas, appearance),
            EnemyKind::Ironclad => draw_ironclad(canvas, appearance),
            EnemyKind::Comet => draw_comet(canvas, appearance, enemy.velocity.length() > 200.0),
            EnemyKind::MineLayer => draw_mine_layer(canvas, appearance),
            EnemyKind::Sniper => draw_sniper(canvas, appearance),
            EnemyKind::BlackHole => draw_black_hole(canvas, appearance),
            EnemyKind::Mine => draw_mine(canvas, appearance),
            EnemyKind::BossCore | EnemyKind::BossSegment | EnemyKind::BossPlate => {
                draw_boss_part(canvas, transform, appearance, game, slot)
            }
        }
        if !is_armed(game, enemy) {
            let progress = transform.compute_age_seconds(game, enemy.spawn_tick) / MATERIALIZE_SECONDS;
            let ring_pose = pose.scale(lerp(2.4, 1.0, progress)).rotate(120.0 * progress);
            draw_dashed_circle(
                canvas,
                &style.without_halo().make_pen(PINK),
                ring_pose,
                6,
                lerp(0.2, 0.9, progress),
            );
        }
    });
}

fn compute_appearance(
    transform: &ViewTransform,
    style: &StrokeStyle,
    game: &Game,
    slot: usize,
    kind: EnemyKind,
    pose: Pose,
) -> EnemyAppearance {
    let base_colours = match kind {
        EnemyKind::Hunter | EnemyKind::Mine | EnemyKind::Ironclad => RED,
        EnemyKind::Comet => PINK,
        EnemyKind::MineLayer | EnemyKind::Sniper => MAGENTA,
        EnemyKind::BlackHole => VIOLET,
        _ => get_boss_status(game).map_or(RED, get_phase_colours),
    };
    let hit_clock = get_enemy_state(game, slot).hit_clock;
    let hit_age = to_seconds(game.mechanics.run.clock.saturating_sub(hit_clock));
    let flash = if hit_clock > 0 { (1.0 - hit_age / HIT_FLASH_SECONDS).max(0.0) } else { 0.0 };
    let colours = mix_colours(base_colours, WHITE, flash * if style.flicker { 0.9 } else { 0.25 });
    let warning_slot = if kind.is_boss_part() { game.ranges.enemies.start } else { slot };
    let warning = get_warning_fraction(game, warning_slot).unwrap_or(0.0);
    let brightness = if is_armed(game, &game.pool[slot]) { 1.0 } else { 0.45 };
    let point_pen = style.make_point_pen(mix_colours(colours, WHITE, 0.6)).scale_brightness(brightness);
    EnemyAppearance {
        pose,
        outline_pen: style.make_pen(colours).scale_brightness(brightness).scale_width(1.3 + 0.5 * flash),
        detail_pen: style
            .without_halo()
            .make_pen(colours)
            .scale_brightness(0.75 * brightness)
            .scale_width(0.8),
        point_pen: point_pen.scale_width(1.0 + 1.2 * warning),
        clock_seconds: get_clock_seconds(transform, game),
        warning,
    }
}

/// Draws the lane that `attack` will cross, with chevrons that move along it. `enemy` may be out of view.
fn draw_attack_line(
    canvas: &mut Canvas,
    transform: &ViewTransform,
    style: &StrokeStyle,
    enemy: &SpaceObject,
    attack: LineAttack,
    warning: f32,
) {
    const CHEVRON_SPACING: f32 = 90.0;
    let length = attack.velocity.length() * ATTACK_LINE_SECONDS;
    let pen = style.make_pen(RED).scale_brightness(lerp(0.6, 1.0, warning));
    transform.for_each_object_copy(enemy, length, |centre| {
        let pose = Pose::unrotated(centre, transform.scale).rotate(heading(attack.velocity));
        // The edges converge on the lane as the attack nears.
        let half_width = attack.radius + 14.0 * (1.0 - warning);
        for y in [-half_width, half_width] {
            let [from, to] = [enemy.cached_kill_radius, length].map(|x| pose.transform_point(vec2(x, y)));
            draw_line(canvas, &pen, from, to);
        }
        for index in 1..(length / CHEVRON_SPACING) as u32 {
            let tip = vec2((index as f32 + (2.0 * warning).fract()) * CHEVRON_SPACING, 0.0);
            draw_symmetric(
                canvas,
                &pen.without_halo(),
                pose.translate(tip).scale(half_width),
                figures::CHEVRON,
            );
        }
    });
}

fn draw_hunter(canvas: &mut Canvas, appearance: &EnemyAppearance) {
    let EnemyAppearance { pose, outline_pen, detail_pen, point_pen, .. } = appearance;
    draw_symmetric(canvas, outline_pen, *pose, figures::HUNTER);
    draw_symmetric(canvas, detail_pen, *pose, figures::HUNTER_EYE);
    draw_dot(canvas, &point_pen.scale_width(0.7), pose.transform_point(vec2(-0.1, 0.0)));
}

/// Draws a riveted octagon.
fn draw_ironclad(canvas: &mut Canvas, appearance: &EnemyAppearance) {
    let EnemyAppearance { outline_pen, detail_pen, .. } = appearance;
    let pose = appearance.pose.rotate(9.0 * appearance.clock_seconds).scale(1.05);
    draw_polygon(canvas, &outline_pen.scale_width(1.4), pose, 8);
    draw_polygon(canvas, detail_pen, pose.scale(0.66), 8);
    draw_spokes(canvas, detail_pen, pose, 8, 0.66);
    draw_star(canvas, detail_pen, pose.scale(0.42), 4, 0.45);
    for pose in repeat_around(pose.rotate(22.5), 8) {
        draw_dot(canvas, &detail_pen.scale_width(2.4), pose.transform_point(vec2(0.77, 0.0)));
    }
}

fn draw_comet(canvas: &mut Canvas, appearance: &EnemyAppearance, is_launched: bool) {
    let &EnemyAppearance { pose, ref outline_pen, clock_seconds, .. } = appearance;
    draw_symmetric(canvas, outline_pen, pose, figures::COMET);
    draw_star(canvas, &appearance.detail_pen, pose.scale(0.55).rotate(200.0 * clock_seconds), 4, 0.4);
    draw_dot(canvas, &appearance.point_pen, pose.centre);
    for y in [-0.72_f32, -0.36, 0.0, 0.36, 0.72] {
        let length = if is_launched { 7.5 - 5.0 * y.abs() } else { 0.8 }
            + 0.5 * sample_sine(3.0 * clock_seconds + 2.0 * y);
        let [from, to] =
            [vec2(-1.5, y), vec2(-1.5 - length, 0.6 * y)].map(|point| pose.transform_point(point));
        draw_line(canvas, &outline_pen.scale_width(0.6).scale_brightness(0.8 - 0.4 * y.abs()), from, to);
    }
}

/// The next mine grows in the bay during the warning.
fn draw_mine_layer(canvas: &mut Canvas, appearance: &EnemyAppearance) {
    let &EnemyAppearance { pose, warning, .. } = appearance;
    draw_symmetric(canvas, &appearance.outline_pen, pose, figures::MINE_LAYER);
    let mine_pose = pose.translate(vec2(-0.1 - 0.9 * warning, 0.0)).scale(0.2 + 0.25 * warning);
    draw_star(canvas, &appearance.detail_pen, mine_pose, 6, 0.55);
}

fn draw_sniper(canvas: &mut Canvas, appearance: &EnemyAppearance) {
    let &EnemyAppearance { pose, warning, .. } = appearance;
    draw_symmetric(canvas, &appearance.outline_pen, pose, figures::SNIPER);
    draw_dot(canvas, &appearance.point_pen, pose.transform_point(vec2(lerp(-0.2, 1.9, warning), 0.0)));
}

/// Draws the horizon at the kill radius, inside a vortex and rings that fall toward it.
fn draw_black_hole(canvas: &mut Canvas, appearance: &EnemyAppearance) {
    let &EnemyAppearance { pose, ref detail_pen, clock_seconds, .. } = appearance;
    draw_arc(canvas, &appearance.outline_pen.scale_width(1.6), pose, 360.0);
    draw_vortex(canvas, detail_pen, pose.scale(2.6).rotate(140.0 * clock_seconds), 6, 1.1 / 2.6);
    for index in 0..3 {
        let progress = (0.35 * clock_seconds + index as f32 / 3.0).fract();
        let ring_pose = pose.scale(lerp(7.0, 2.0, progress * progress)).rotate(90.0 * progress);
        draw_dashed_circle(canvas, &detail_pen.scale_brightness(0.8 * progress), ring_pose, 14, 0.35);
    }
}

fn draw_mine(canvas: &mut Canvas, appearance: &EnemyAppearance) {
    let pose = appearance.pose.rotate(40.0 * appearance.clock_seconds);
    draw_star(canvas, &appearance.outline_pen, pose.scale(1.2), 8, 0.58);
    draw_dot(canvas, &appearance.point_pen.scale_width(0.8), pose.centre);
}
