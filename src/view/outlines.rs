//! Object outlines in model space: the kill radius is 1 and the heading is +x.

use crate::math::{Vec2, direction, vec2};
use crate::raster::{Canvas, Pen, draw_line, draw_outline, draw_path};
use crate::sim::rules::Hull;
use crate::sim::{PickupKind, Rules};

/// The transform from model space to pixels.
#[derive(Clone, Copy)]
pub struct Pose {
    /// The pixel position of the model's origin.
    pub centre: Vec2,
    /// The model's +x axis in pixels: the heading times the radius.
    pub x_axis: Vec2,
}

impl Pose {
    pub fn unrotated(centre: Vec2, radius: f32) -> Self {
        Self { centre, x_axis: vec2(radius, 0.0) }
    }

    #[inline]
    pub fn transform_point(self, point: Vec2) -> Vec2 {
        self.centre + point.rotate(self.x_axis)
    }

    pub fn scale(self, factor: f32) -> Self {
        Self { x_axis: self.x_axis * factor, ..self }
    }

    pub fn rotate(self, degrees: f32) -> Self {
        Self { x_axis: self.x_axis.rotate(direction(degrees)), ..self }
    }

    /// Moves the origin to `point`, which is in model space.
    pub fn translate(self, point: Vec2) -> Self {
        Self { centre: self.transform_point(point), ..self }
    }
}

/// Converts vertices from hundredths of the radius, a unit that keeps the tables short.
pub const fn from_hundredths<const N: usize>(hundredths: [(i16, i16); N]) -> [Vec2; N] {
    let (mut points, mut index) = ([Vec2::ZERO; N], 0);
    while index < N {
        points[index] = vec2(hundredths[index].0 as f32 / 100.0, hundredths[index].1 as f32 / 100.0);
        index += 1;
    }
    points
}

/// The maximum distance of any vertex from the origin, in model units.
pub const MAX_EXTENT: f32 = 1.25;

/// The even-indexed vertices of each outline form its half-detail version. Notches are shallow, so that a
/// collision at one shows only a small gap.
#[rustfmt::skip]
const ASTEROID_OUTLINES: [[Vec2; 12]; 6] = [
    from_hundredths([(107, -30), (92, 52), (58, 93), (14, 86), (-25, 109), (-92, 56), (-109, 1), (-79, -36), (-73, -83), (-6, -106), (57, -94), (70, -52)]),
    from_hundredths([(107, 22), (72, 48), (65, 91), (-8, 106), (-62, 86), (-102, 34), (-98, -30), (-74, -76), (-34, -105), (5, -87), (53, -99), (98, -40)]),
    from_hundredths([(109, -17), (100, 38), (58, 88), (8, 104), (-51, 98), (-68, 54), (-108, 30), (-92, -50), (-44, -96), (14, -104), (68, -86), (76, -43)]),
    from_hundredths([(109, 5), (79, 36), (78, 80), (6, 102), (-50, 94), (-94, 44), (-110, -13), (-74, -46), (-62, -92), (2, -104), (48, -92), (92, -54)]),
    from_hundredths([(112, 4), (84, 62), (35, 106), (-7, 87), (-49, 99), (-96, 42), (-102, -22), (-82, -68), (-30, -102), (22, -100), (83, -72), (82, -28)]),
    from_hundredths([(97, -50), (104, 26), (64, 84), (14, 102), (-44, 96), (-84, 62), (-108, 20), (-84, -22), (-86, -69), (-18, -104), (37, -104), (58, -65)]),
];

pub const SHIP_OUTLINE: [Vec2; 5] =
    from_hundredths([(100, 0), (-100, 67), (-62, 30), (-62, -30), (-100, -67)]);
#[rustfmt::skip]
const WASP_OUTLINE: [Vec2; 12] = from_hundredths([(118, 0), (20, 20), (-20, 30), (34, 84), (-72, 56), (-52, 20), (-104, 0), (-52, -20), (-72, -56), (34, -84), (-20, -30), (20, -20)]);
#[rustfmt::skip]
const BULWARK_OUTLINE: [Vec2; 11] = from_hundredths([(104, 0), (62, 62), (8, 62), (-10, 84), (-88, 84), (-100, 30), (-100, -30), (-88, -84), (-10, -84), (8, -62), (62, -62)]);
#[rustfmt::skip]
const SAPPER_OUTLINE: [Vec2; 12] = from_hundredths([(44, 0), (36, 26), (112, 32), (20, 74), (-66, 74), (-54, 32), (-104, 0), (-54, -32), (-66, -74), (20, -74), (112, -32), (36, -26)]);
/// Added to the second player's ship, so that the ships differ in shape as well as colour.
const CANOPY_OUTLINE: [Vec2; 3] = from_hundredths([(-30, 20), (22, 0), (-30, -20)]);

const SAUCER_OUTLINE: [Vec2; 10] = from_hundredths([
    (-118, 18),
    (-54, 68),
    (54, 68),
    (118, 18),
    (50, -24),
    (34, -64),
    (14, -76),
    (-14, -76),
    (-34, -64),
    (-50, -24),
]);

pub fn draw_asteroid_outline(canvas: &mut Canvas, pen: &Pen, pose: Pose, outline: u8, stride: usize) {
    let vertices = &ASTEROID_OUTLINES[usize::from(outline) % ASTEROID_OUTLINES.len()];
    draw_outline(canvas, pen, vertices.iter().step_by(stride).map(|&point| pose.transform_point(point)));
}

/// Draws the star that marks a volatile asteroid, so that it differs in shape as well as colour.
pub fn draw_volatile_marker(canvas: &mut Canvas, pen: &Pen, pose: Pose) {
    for half_segment in from_hundredths([(42, 0), (21, 36), (-21, 36)]) {
        draw_line(canvas, pen, pose.transform_point(half_segment), pose.transform_point(-half_segment));
    }
}

pub fn draw_circle(canvas: &mut Canvas, pen: &Pen, pose: Pose) {
    const FIFTEEN_DEGREES: Vec2 = vec2(0.965_926, 0.258_819);
    let offsets = std::iter::successors(Some(pose.x_axis), |offset| Some(offset.rotate(FIFTEEN_DEGREES)));
    draw_outline(canvas, pen, offsets.take(24).map(|offset| pose.centre + offset));
}

/// Draws a diamond that contains the symbol for `kind`.
pub fn draw_pickup(canvas: &mut Canvas, pen: &Pen, pose: Pose, kind: PickupKind) {
    draw_outline(
        canvas,
        pen,
        from_hundredths([(125, 0), (0, 125), (-125, 0), (0, -125)]).map(|point| pose.transform_point(point)),
    );
    let mut draw_symbol =
        |points: &[Vec2]| draw_path(canvas, pen, points.iter().map(|&point| pose.transform_point(point)));
    match kind {
        PickupKind::SpreadShot => {
            draw_symbol(&from_hundredths([(-42, -32), (0, 50), (0, -52), (0, 50), (42, -32)]))
        }
        PickupKind::RapidFire => {
            [from_hundredths([(-38, -4), (0, -46), (38, -4)]), from_hundredths([(-38, 42), (0, 0), (38, 42)])]
                .iter()
                .for_each(|points| draw_symbol(points))
        }
        PickupKind::FullShield => draw_circle(canvas, pen, Pose { x_axis: pose.x_axis * 0.48, ..pose }),
        PickupKind::Nova => draw_volatile_marker(canvas, pen, Pose { x_axis: pose.x_axis * 1.4, ..pose }),
        PickupKind::ExtraShip => {
            draw_ship(canvas, pen, Pose { x_axis: pose.x_axis.rotate(vec2(0.0, -0.48)), ..pose }, 0)
        }
    }
}

pub fn get_hull_outline(hull: Hull) -> &'static [Vec2] {
    match hull {
        Hull::Pioneer => &SHIP_OUTLINE,
        Hull::Wasp => &WASP_OUTLINE,
        Hull::Bulwark => &BULWARK_OUTLINE,
        Hull::Sapper => &SAPPER_OUTLINE,
    }
}

/// Returns the outline of the ships that fly under `rules`.
pub fn get_ship_outline(rules: &Rules) -> &'static [Vec2] {
    rules.expedition.map_or(&SHIP_OUTLINE, |expedition| get_hull_outline(expedition.hull))
}

pub fn draw_ship(canvas: &mut Canvas, pen: &Pen, pose: Pose, player: usize) {
    draw_ship_outline(canvas, pen, pose, &SHIP_OUTLINE, player);
}

pub fn draw_ship_outline(canvas: &mut Canvas, pen: &Pen, pose: Pose, outline: &[Vec2], player: usize) {
    draw_outline(canvas, pen, outline.iter().map(|&point| pose.transform_point(point)));
    if player > 0 {
        draw_outline(canvas, pen, CANOPY_OUTLINE.map(|point| pose.transform_point(point)));
    }
}

/// `length` is in ship radii.
pub fn draw_flame(canvas: &mut Canvas, pen: &Pen, pose: Pose, length: f32) {
    draw_path(
        canvas,
        pen,
        [vec2(-0.72, 0.22), vec2(-0.72 - length, 0.0), vec2(-0.72, -0.22)]
            .map(|point| pose.transform_point(point)),
    );
}

pub fn draw_saucer(canvas: &mut Canvas, pen: &Pen, pose: Pose) {
    let points = SAUCER_OUTLINE.map(|point| pose.transform_point(point));
    draw_outline(canvas, pen, points);
    draw_path(canvas, pen, [points[0], points[3]]);
    draw_path(canvas, pen, [points[4], points[9]]);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn measure_extent(shape: &[Vec2], degrees: i16) -> f32 {
        shape.iter().map(|point| point.dot(direction(degrees.into()))).fold(0.0, f32::max)
    }

    #[test]
    fn no_asteroid_edge_is_more_than_15_percent_inside_the_kill_circle() {
        for vertices in &ASTEROID_OUTLINES {
            for (&from, &to) in vertices.iter().zip(vertices.iter().cycle().skip(1)) {
                let mut points = (0..20).map(|index| from + (to - from) * (index as f32 / 20.0));
                assert!(points.all(|point| point.length() >= 0.85), "{from:?} to {to:?}");
            }
        }
    }

    #[test]
    fn outline_extents_match_kill_radius() {
        for vertices in &ASTEROID_OUTLINES {
            assert!(
                (0..360).all(|degrees| (0.87..MAX_EXTENT).contains(&measure_extent(vertices, degrees))),
                "{vertices:?}"
            );
        }
        for shape in Hull::ALL.map(get_hull_outline).into_iter().chain([&SAUCER_OUTLINE[..]]) {
            assert!([0, 180].into_iter().all(|degrees| measure_extent(shape, degrees) > 0.999));
            assert!((0..360).all(|degrees| measure_extent(shape, degrees) < MAX_EXTENT));
        }
    }
}
