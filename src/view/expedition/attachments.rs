//! Draws a ship's upgrades as attachments. They are thinner than its outline, because they do not collide.
//!
//! Each family has its own row: hull upgrades on the nose, guns on the wings' leading edges, chain upgrades on their
//! trailing edges, and field upgrades on the tail. No two attachments cross, and every build points along the heading.

use super::get_clock_seconds;
use crate::math::{Vec2, vec2};
use crate::raster::{Canvas, draw_dot, draw_line};
use crate::sim::expedition::{Family, Loadout, REPULSOR_RADIUS, Upgrade, is_lance_charged};
use crate::sim::{Game, to_seconds};
use crate::view::camera::ViewTransform;
use crate::view::outlines::Pose;
use crate::view::shapes::*;
use crate::view::style::*;

/// The time for which an attachment is brighter after its upgrade acts.
const ACTIVATION_SECONDS: f32 = 0.3;
/// The length of a row that an attachment of rank 1 occupies, in the ship's model space.
const PITCH: f32 = 0.44;
const SCALE_PER_RANK: f32 = 0.2;
const EVOLUTION_SCALE: f32 = 1.4;
/// The start of the right wing, and its displacement per unit of span.
const WING_ROOT: Vec2 = vec2(-0.35, 0.88);
const WING_AXIS: Vec2 = vec2(-0.55, 1.0);

/// Returns the figure of `upgrade`. On a wing it is within 20 of the x axis. On the nose or the tail it is within 20
/// of the chevron `x = -0.7 * y`, so that the figures of a row nest.
#[rustfmt::skip]
fn get_figure(upgrade: Upgrade) -> HalfFigure {
    use Upgrade::*;
    match upgrade {
        Spread       => &[&[(110, 0), (0, 0)], &[(30, 0), (95, 19)]],
        Pierce       => &[&[(0, 0), (125, 0), (85, 17)]],
        Ricochet     => &[&[(0, 0), (60, 0), (85, 18), (110, 0)]],
        RearGun      => &[&[(12, 0), (45, 17), (45, 0), (80, 0), (80, 17)]],
        Homing       => &[&[(0, 0), (55, 0), (68, 17), (100, 17)]],
        Lance        => &[&[(0, 0), (25, 14), (150, 0)]],
        Starburst    => &[&[(0, 0), (60, 4), (55, 20), (80, 8), (105, 20), (100, 4), (140, 0)]],
        Railgun      => &[&[(15, 0), (15, 11), (170, 11)], &[(60, 0), (60, 19)], &[(100, 0), (100, 19)]],
        WideBursts   => &[&[(-30, 0), (-20, 10)], &[(-58, 0), (-44, 16)], &[(-88, 0), (-70, 20)]],
        Ignite       => &[&[(0, 0), (-35, 18), (-105, 0)]],
        Arc          => &[&[(0, 0), (-30, 16), (-55, 0), (-80, 16), (-105, 0)]],
        TwinCharge   => &[&[(-18, 0), (-18, 16), (-85, 16), (-85, 0)], &[(-52, 0), (-52, 16)]],
        Siphon       => &[&[(0, 0), (-50, 0), (-90, 19), (-90, 0)]],
        Primer       => &[&[(0, 0), (-45, 0), (-55, 17), (-80, 17), (-90, 0)]],
        Thunderstorm => &[&[(0, 0), (-60, 19), (-50, 4), (-110, 17), (-100, 2), (-150, 0)]],
        Ram          => &[&[(20, 0), (-44, 62), (-12, 0)]],
        Afterburner  => &[&[(2, 0), (-24, 36)], &[(-8, 36), (-50, 46), (-22, 56), (-8, 36)]],
        Dash         => &[&[(14, 0), (-18, 46)], &[(-10, 0), (-42, 46)]],
        Nova         => &[&[(18, 0), (-20, 14), (-4, 30), (-42, 40), (-26, 60)]],
        Repair       => &[&[(18, 0), (-18, 0)], &[(0, 0), (0, 20)], &[(-20, 30), (-40, 56)]],
        Plating      => &[&[(10, 0), (-30, 56), (-52, 50), (-16, 0)]],
        Meteor       => &[&[(19, 0), (-4, 30), (-58, 60), (-28, 26), (-18, 0)]],
        Mines        => &[&[(0, 0), (-16, 24), (-10, 40), (-34, 48), (-36, 28), (-16, 24)]],
        Drone        => &[&[(0, 0), (-24, 36)], &[(-8, 38), (-46, 38), (-38, 56), (-8, 38)]],
        GravityWell  => &[&[(16, 0), (0, 18), (-16, 0)], &[(-6, 30), (-26, 50), (-48, 50)]],
        Prospector   => &[&[(8, 0), (-28, 52), (-48, 42)], &[(8, 0), (-18, 0)]],
        Blades       => &[&[(12, 0), (-4, 32), (-52, 58), (-22, 24), (-12, 0)]],
        Repulsor     => &[&[(0, 0), (-4, 22), (-18, 42), (-42, 58)]],
        Hornets      => &[&[(0, 0), (-10, 40), (-38, 60), (-42, 34), (0, 0)]],
        DepthCharges => &[&[(18, 0), (0, 16), (-18, 0)], &[(-8, 22), (-12, 44), (-36, 52), (-34, 26), (-8, 22)]],
    }
}

/// The position of an attachment on the nose, the tail or the right wing, in the ship's model space.
#[derive(Clone, Copy)]
struct Mount {
    upgrade: Upgrade,
    position: Vec2,
    scale: f32,
}

impl Mount {
    /// Returns the pose of each copy on the ship at `ship_pose`: one for each wing, or one on the axis.
    fn iter_poses(self, ship_pose: Pose) -> impl Iterator<Item = Pose> {
        let Vec2 { x, y } = self.position;
        let copy_count = if y == 0.0 { 1 } else { 2 };
        [y, -y].into_iter().take(copy_count).map(move |y| ship_pose.translate(vec2(x, y)).scale(self.scale))
    }
}

/// Packs each family's attachments outward from the hull, without gaps.
fn iter_mounts(loadout: &Loadout) -> impl Iterator<Item = Mount> {
    let mut row_lengths = [0.0; Family::ALL.len()];
    loadout.iter_upgrades().map(move |(upgrade, rank)| {
        let family = upgrade.stats().family;
        let scale =
            if upgrade.is_evolution() { EVOLUTION_SCALE } else { 1.0 + SCALE_PER_RANK * f32::from(rank - 1) };
        let distance = row_lengths[family as usize] + 0.5 * PITCH * scale;
        row_lengths[family as usize] += PITCH * scale;
        let position = match family {
            Family::Gun => WING_ROOT + WING_AXIS * distance + vec2(0.02, 0.0),
            Family::Chain => WING_ROOT + WING_AXIS * distance - vec2(0.02, 0.0),
            Family::Hull => vec2(1.4 + distance, 0.0),
            Family::Field => vec2(-1.15 - distance, 0.0),
        };
        Mount { upgrade, position, scale }
    })
}

/// Returns 1 in the tick in which `upgrade` acts, falling to 0 over [`ACTIVATION_SECONDS`]. It is 0 without flicker.
fn compute_activation(style: &StrokeStyle, game: &Game, loadout: &Loadout, upgrade: Upgrade) -> f32 {
    match loadout.activation_clocks[upgrade as usize] {
        clock if clock == 0 || !style.flicker => 0.0,
        clock => {
            (1.0 - to_seconds(game.mechanics.run.clock.saturating_sub(clock)) / ACTIVATION_SECONDS).max(0.0)
        }
    }
}

/// Draws the attachments and status effects of a player's ship, which is at `pose`.
pub fn draw_attachments(
    canvas: &mut Canvas,
    transform: &ViewTransform,
    style: &StrokeStyle,
    game: &Game,
    player_index: usize,
    pose: Pose,
) {
    let (loadout, clock_seconds) =
        (&game.mechanics.run.loadouts[player_index], get_clock_seconds(transform, game));
    let mut wing_tip = WING_ROOT;
    for mount @ Mount { upgrade, position, .. } in iter_mounts(loadout) {
        let activation = compute_activation(style, game, loadout, upgrade);
        let is_spent = upgrade == Upgrade::Plating && loadout.plate_count == 0;
        let pen = (style.without_halo().make_pen(get_upgrade_colours(upgrade)))
            .scale_brightness(if is_spent { 0.25 } else { 0.7 + 0.3 * activation })
            .scale_width(0.65 + 0.2 * activation);
        mount.iter_poses(pose).for_each(|pose| draw_symmetric(canvas, &pen, pose, get_figure(upgrade)));
        if position.y > wing_tip.y {
            wing_tip = position;
        }
    }
    if wing_tip != WING_ROOT {
        let pen = style.without_halo().make_pen(get_player_colours(game, player_index)).scale_brightness(0.6);
        for side in [1.0, -1.0] {
            let [from, to] = [WING_ROOT - WING_AXIS * 0.2, wing_tip + WING_AXIS * (0.5 * PITCH)]
                .map(|point| pose.transform_point(vec2(point.x, side * point.y)));
            draw_line(canvas, &pen, from, to);
        }
    }
    if loadout.get_rank(Upgrade::Repulsor) > 0 {
        let brightness = 0.22 + 0.3 * compute_activation(style, game, loadout, Upgrade::Repulsor);
        let field_pose =
            Pose::unrotated(pose.centre, REPULSOR_RADIUS * transform.scale).rotate(-20.0 * clock_seconds);
        draw_dashed_circle(
            canvas,
            &style.without_halo().make_pen(GREEN).scale_brightness(brightness),
            field_pose,
            18,
            0.4,
        );
    }
    if is_lance_charged(game, player_index) {
        let muzzle_pose = pose.translate(vec2(1.5, 0.0)).scale(0.55).rotate(180.0 * clock_seconds);
        draw_spokes(canvas, &style.make_pen(WHITE).scale_width(0.7), muzzle_pose, 4, 0.0);
        draw_dot(canvas, &style.make_point_pen(WHITE).scale_width(1.4), muzzle_pose.centre);
    }
    if loadout.dash_timer.is_counting(game.mechanics.run.clock) {
        let pen = style.make_streak_pen(if loadout.get_rank(Upgrade::Meteor) > 0 { YELLOW } else { CYAN });
        for y in [-0.9_f32, -0.45, 0.0, 0.45, 0.9] {
            let [from, to] = [-1.2, 4.0 * y.abs() - 8.0].map(|x| pose.transform_point(vec2(x, y)));
            draw_line(canvas, &pen, from, to);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::modes::EXPEDITION;
    use crate::sim::new_game;
    use crate::sim::rules::Hull;
    use crate::view::outlines::get_hull_outline;
    use crate::view::ship::MAX_SHIP_EXTENT;
    use std::collections::HashSet;

    type Segment = [Vec2; 2];

    /// Returns the segments of every copy of the attachment at `mount`, in the ship's model space.
    fn collect_segments(mount: Mount) -> Vec<Segment> {
        let mut segments = Vec::new();
        for pose in mount.iter_poses(Pose::unrotated(Vec2::ZERO, 1.0)) {
            for edge in get_figure(mount.upgrade).iter().flat_map(|path| path.array_windows()) {
                let to_points = |side| edge.map(|(x, y)| pose.transform_point(to_model_point((x, side * y))));
                segments.extend([1, -1].map(to_points));
            }
        }
        segments
    }

    fn has_intersection(first: &[Segment], second: &[Segment]) -> bool {
        let is_separated = |[from, to]: Segment, points: Segment| {
            let normal = (to - from).rotate(vec2(0.0, 1.0));
            normal.dot(points[0] - from) * normal.dot(points[1] - from) < -1e-9
        };
        first.iter().any(|&a| second.iter().any(|&b| is_separated(a, b) && is_separated(b, a)))
    }

    #[test]
    fn each_upgrade_has_a_distinct_figure() {
        assert_eq!(HashSet::from(Upgrade::ALL.map(get_figure)).len(), Upgrade::COUNT);
    }

    #[test]
    fn no_attachment_crosses_another_or_a_hull() {
        let mut loadout = new_game(&EXPEDITION, 1, 0).mechanics.run.loadouts[0];
        let hull_segments = Vec::from_iter(Hull::ALL.into_iter().map(get_hull_outline).flat_map(|outline| {
            outline.iter().zip(outline.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
        }));
        let mut random = fastrand::Rng::with_seed(1);
        for build_index in 0..40 {
            loadout.ranks = Upgrade::ALL.map(|upgrade| upgrade.stats().max_rank);
            if build_index > 0 {
                loadout.ranks = loadout.ranks.map(|max_rank| random.u8(0..=max_rank));
            }
            let mut drawn_segments = hull_segments.clone();
            for mount in iter_mounts(&loadout) {
                let (segments, upgrade) = (collect_segments(mount), mount.upgrade);
                assert!(!has_intersection(&segments, &drawn_segments), "{upgrade:?} in {:?}", loadout.ranks);
                assert!(segments.as_flattened().iter().all(|point| point.length() < MAX_SHIP_EXTENT));
                drawn_segments.extend(segments);
            }
        }
    }
}
