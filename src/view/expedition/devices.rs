//! Draws the gate, drones and gravity wells.

use crate::math::{lerp, vec2};
use crate::raster::{Canvas, draw_dot};
use crate::sim::expedition::{DeviceKind, Upgrade};
use crate::sim::{Game, KindData, SpaceObject};
use crate::view::camera::ViewTransform;
use crate::view::outlines::Pose;
use crate::view::shapes::*;
use crate::view::style::{CYAN, GREEN, StrokeStyle, WHITE, YELLOW, get_player_colours};

const GATE_OPENING_SECONDS: f32 = 0.7;
const GATE_PYLON: HalfFigure = &[&[(100, 0), (112, 13), (134, 9), (152, 0)], &[(112, 0), (134, 0)]];
const INWARD_CHEVRON: HalfFigure = &[&[(0, 0), (14, 16)]];
const DRONE: HalfFigure = &[&[(120, 0), (20, 40), (-30, 100), (-80, 60), (-50, 0)]];
const HORNET_WINGS: HalfFigure = &[&[(-10, 70), (-90, 160), (-130, 110), (-70, 50)]];

/// Draws a ring of pylons around a tunnel of receding hexagons, with chevrons that point into it.
pub fn draw_gate(
    canvas: &mut Canvas,
    transform: &ViewTransform,
    style: &StrokeStyle,
    game: &Game,
    gate: &SpaceObject,
) {
    let age = transform.compute_age_seconds(game, gate.spawn_tick);
    let radius = gate.cached_kill_radius * (age / GATE_OPENING_SECONDS).min(1.0).sqrt();
    let (pen, detail_pen) = (style.make_pen(GREEN), style.without_halo().make_pen(CYAN));
    transform.for_each_object_copy(gate, 3.0 * radius, |centre| {
        let pose = Pose::unrotated(centre, radius * transform.scale).rotate(14.0 * age);
        draw_arc(canvas, &pen.scale_width(1.6), pose, 360.0);
        draw_dashed_circle(canvas, &detail_pen, pose.scale(1.12).rotate(30.0), 6, 0.6);
        for pylon_pose in repeat_around(pose, 6) {
            draw_symmetric(canvas, &pen, pylon_pose, GATE_PYLON);
            let progress = (0.8 * age).fract();
            let chevron_pose = pylon_pose.rotate(30.0).translate(vec2(lerp(2.4, 1.3, progress), 0.0));
            draw_symmetric(
                canvas,
                &pen.scale_brightness(sample_sine(0.5 * progress)),
                chevron_pose,
                INWARD_CHEVRON,
            );
        }
        for index in 0..6 {
            let depth = (0.4 * age + index as f32 / 6.0).fract();
            let hexagon_pose = pose.scale(0.95 * (1.0 - depth) * (1.0 - depth)).rotate(90.0 * depth);
            draw_polygon(canvas, &detail_pen.scale_brightness(0.2 + 2.0 * depth), hexagon_pose, 6);
        }
        draw_dot(canvas, &style.make_point_pen(WHITE), centre);
    });
}

pub fn draw_device(
    canvas: &mut Canvas,
    transform: &ViewTransform,
    style: &StrokeStyle,
    game: &Game,
    device: &SpaceObject,
) {
    let KindData::Device(kind) = device.kind_data else { return };
    let loadout = &game.mechanics.run.loadouts[usize::from(device.owner)];
    let pen = style.make_pen(get_player_colours(game, device.owner.into())).scale_brightness(0.8);
    let age = transform.compute_age_seconds(game, device.spawn_tick);
    transform.for_each_object_copy(device, 100.0, |centre| {
        let pose = Pose::unrotated(centre, transform.scale);
        match kind {
            DeviceKind::Drone => {
                let pose = pose.scale(10.0).rotate(device.angle);
                draw_symmetric(canvas, &pen, pose, DRONE);
                if loadout.get_rank(Upgrade::Hornets) > 0 {
                    draw_symmetric(canvas, &style.make_pen(YELLOW), pose, HORNET_WINGS);
                }
            }
            DeviceKind::GravityWell => {
                let arm_count = 2 + usize::from(loadout.get_rank(Upgrade::GravityWell));
                let pose = pose.scale(70.0 * (4.0 * age).min(1.0)).rotate(160.0 * age);
                draw_vortex(canvas, &pen.scale_brightness(0.6).scale_width(0.7), pose, arm_count, 0.15);
                draw_polygon(canvas, &pen, pose.scale(0.12), 4);
            }
        }
    });
}
