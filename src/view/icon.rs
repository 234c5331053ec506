//! The window's icon.

use super::outlines::{Pose, draw_asteroid_outline, draw_ship};
use super::style::{AMBER, PALE_BLUE, StrokeStyle};
use crate::math::vec2;
use crate::raster::{Canvas, Size};

/// Draws a ship that points at an asteroid, on a 64×64 canvas.
pub fn draw_icon() -> Canvas {
    let mut canvas = Canvas::new(Size { width: 64, height: 64 });
    let style = StrokeStyle { width: 3.0, halo_radius: 6.0, brightness: 1.0, flicker: false };
    draw_asteroid_outline(
        &mut canvas,
        &style.make_pen(PALE_BLUE),
        Pose::unrotated(vec2(44.0, 20.0), 15.0),
        0,
        1,
    );
    draw_ship(
        &mut canvas,
        &style.make_pen(AMBER),
        Pose { centre: vec2(19.0, 45.0), x_axis: vec2(9.0, -9.0) },
        0,
    );
    canvas
}
