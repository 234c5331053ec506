//! A horizontal bar that shows a fraction, and that the pointer can drag.

use crate::math::{Vec2, vec2};
use crate::raster::Rect;
use crate::view::page::Page;
use crate::view::style::{GREY, StrokeColours};

/// The distance from the bar within which the pointer hits it.
const HIT_MARGIN: f32 = 20.0;
const HANDLE_HALF_HEIGHT: f32 = 8.0;

#[derive(Clone, Copy)]
pub struct Slider {
    pub centre: Vec2,
    pub width: f32,
}

impl Slider {
    pub fn contains(self, point: Vec2) -> bool {
        Rect::from_centre(self.centre, vec2(self.width + 2.0 * HIT_MARGIN, 2.0 * HIT_MARGIN)).contains(point)
    }

    /// Returns the fraction at `point`, clamped to `0.0..=1.0`.
    pub fn to_fraction(self, point: Vec2) -> f32 {
        ((point.x - self.centre.x) / self.width + 0.5).clamp(0.0, 1.0)
    }

    /// Returns the point of the bar at `fraction`.
    pub fn to_point(self, fraction: f32) -> Vec2 {
        self.centre + vec2((fraction - 0.5) * self.width, 0.0)
    }
}

/// Draws `slider`, filled with `colours` up to `fraction`.
pub fn draw_slider(page: &mut Page, slider: Slider, fraction: f32, colours: StrokeColours) {
    let (handle, half_height) = (slider.to_point(fraction), vec2(0.0, HANDLE_HALF_HEIGHT));
    page.draw_path(GREY, [handle, slider.to_point(1.0)]);
    page.draw_path(colours, [slider.to_point(0.0), handle, handle - half_height, handle + half_height]);
}
