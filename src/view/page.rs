//! Draws text and shapes in resolution-independent page units.
//!
//! The shorter side of the area is 1,000 units. x is 0 at the centre, and y runs from 0 to 1,000.

use super::outlines::{Pose, draw_ship};
use super::style::{AMBER, Effects, GREY, StrokeColours, StrokeStyle, WHITE};
use crate::math::{Vec2, lerp, vec2};
use crate::raster::{
    ADVANCE_RATIO, Align, Canvas, Pen, Rect, count_chars, dim_clip_rect, draw_path, draw_text,
};
use std::fmt::Display;

/// The text height, in page units, at which the stroke width equals `style.width`.
const BODY_TEXT_HEIGHT: f32 = 22.0;

/// The brightness of the field behind text: low enough to read the text, and high enough to see a hazard.
const BACKGROUND_BRIGHTNESS: f32 = 0.42;
/// The distance between lines, as a multiple of the text height.
const LINE_SPACING: f32 = 1.6;

/// The mapping between page units and pixels.
#[derive(Clone, Copy)]
pub struct PageTransform {
    /// The pixel position of page point (0, 0).
    origin: Vec2,
    pixels_per_unit: f32,
}

impl PageTransform {
    /// Creates the transform of the largest square page that fits `area`, centred.
    pub fn new(area: Rect) -> Self {
        let pixels_per_unit = area.size().x.min(area.size().y) / 1000.0;
        Self { origin: area.centre() - vec2(0.0, 500.0 * pixels_per_unit), pixels_per_unit }
    }

    pub fn to_page_point(self, pixel: Vec2) -> Vec2 {
        (pixel - self.origin) * (1.0 / self.pixels_per_unit)
    }

    pub fn to_page_rect(self, pixels: Rect) -> Rect {
        Rect { min: self.to_page_point(pixels.min), max: self.to_page_point(pixels.max) }
    }

    pub fn to_pixel_rect(self, rect: Rect) -> Rect {
        Rect { min: self.to_pixel(rect.min), max: self.to_pixel(rect.max) }
    }

    pub fn to_pixel(self, point: Vec2) -> Vec2 {
        self.origin + point * self.pixels_per_unit
    }
}

/// Returns the width of `text` at `height`.
pub fn measure_text_width(text: impl Display, height: f32) -> f32 {
    count_chars(&text) as f32 * ADVANCE_RATIO * height
}

/// Returns the largest height, up to `max_height`, at which `text` fits `max_width`.
pub fn fit_text_height(text: impl Display, max_height: f32, max_width: f32) -> f32 {
    max_height.min(max_width / measure_text_width(text, 1.0))
}

pub struct Page<'a> {
    pub canvas: &'a mut Canvas,
    pub style: StrokeStyle,
    pub transform: PageTransform,
}

impl<'a> Page<'a> {
    /// The y coordinate of a screen's key hint.
    pub const HINT_Y: f32 = 885.0;

    /// Creates the largest square page that fits the canvas, centred.
    pub fn new(canvas: &'a mut Canvas, effects: Effects) -> Self {
        let bounds = canvas.bounds();
        Self::from_rect(canvas, bounds, effects)
    }

    /// Creates the largest square page that fits `area`, centred.
    pub fn from_rect(canvas: &'a mut Canvas, area: Rect, effects: Effects) -> Self {
        Self { canvas, style: StrokeStyle::new(area, effects, 1.0), transform: PageTransform::new(area) }
    }

    /// Converts `pixel` to page coordinates.
    pub fn to_page_point(&self, pixel: Vec2) -> Vec2 {
        self.transform.to_page_point(pixel)
    }

    /// The stroke width scales with the square root of `height`.
    fn make_text_pen(&self, colours: StrokeColours, height: f32) -> Pen {
        let (pen, weight) = (self.style.make_pen(colours), (height / BODY_TEXT_HEIGHT).sqrt());
        Pen {
            width: (pen.width * weight).max(1.0),
            halo_radius: pen.halo_radius * weight * weight.min(1.0),
            ..pen
        }
    }

    pub fn draw_text(
        &mut self,
        position: Vec2,
        height: f32,
        align: Align,
        colours: StrokeColours,
        text: impl Display,
    ) {
        let (pen, position) = (self.make_text_pen(colours, height), self.transform.to_pixel(position));
        draw_text(self.canvas, &pen, position, height * self.transform.pixels_per_unit, align, text);
    }

    /// Draws small text without a halo, which would blur it.
    pub fn draw_label(
        &mut self,
        position: Vec2,
        height: f32,
        align: Align,
        colours: StrokeColours,
        text: impl Display,
    ) {
        let style = self.style;
        self.style = style.without_halo();
        self.draw_text(position, height, align, colours, text);
        self.style = style;
    }

    pub fn draw_centred(&mut self, y: f32, height: f32, colours: StrokeColours, text: impl Display) {
        self.draw_text(vec2(0.0, y), height, Align::Centre, colours, text);
    }

    /// Draws `text` in centred lines of at most `max_width`, broken at spaces. The first line is at `position`.
    pub fn draw_paragraph(
        &mut self,
        mut position: Vec2,
        height: f32,
        max_width: f32,
        colours: StrokeColours,
        mut text: &str,
    ) {
        let max_length = (max_width / (ADVANCE_RATIO * height)) as usize;
        while !text.is_empty() {
            let line_ends = text.match_indices(' ').map(|(index, _)| index).chain([text.len()]);
            let length = line_ends.reduce(|length, end| if end <= max_length { end } else { length });
            let (line, rest) = text.split_at(length.unwrap_or(text.len()));
            self.draw_label(position, height, Align::Centre, colours, line);
            (text, position.y) = (rest.trim_start(), position.y + LINE_SPACING * height);
        }
    }

    /// Dims a rectangle, as a background for text. It fades with `style.brightness`, and never hides the field.
    pub fn dim_rect(&mut self, centre: Vec2, size: Vec2) {
        let factor = lerp(1.0, BACKGROUND_BRIGHTNESS, self.style.brightness.clamp(0.0, 1.0));
        self.dim_rect_by(Rect::from_centre(centre, size), factor);
    }

    /// Multiplies the pixels of `rect` by `factor`.
    pub fn dim_rect_by(&mut self, rect: Rect, factor: f32) {
        self.canvas.set_clip(self.transform.to_pixel_rect(rect));
        dim_clip_rect(self.canvas, factor);
        self.canvas.set_clip(self.canvas.bounds());
    }

    /// Fills `rect`. Like any stroke, it only brightens what is behind it.
    pub fn fill_rect(&mut self, colours: StrokeColours, rect: Rect) {
        let pixels = self.transform.to_pixel_rect(rect);
        let (y, height) = (pixels.centre().y, pixels.size().y.round().max(1.0));
        let pen = Pen { width: height + 2.0, ..self.style.without_halo().make_pen(colours) };
        // The clip squares the stroke's round ends.
        self.canvas.set_clip(Rect::from_centre(pixels.centre(), vec2(pixels.size().x, height)));
        draw_path(self.canvas, &pen, [vec2(pixels.min.x, y), vec2(pixels.max.x, y)]);
        self.canvas.set_clip(self.canvas.bounds());
    }

    pub fn draw_heading(&mut self, y: f32, text: &str) {
        self.draw_centred(y, 46.0, WHITE, text);
    }

    pub fn draw_hint(&mut self, text: impl Display) {
        self.draw_hint_at(vec2(0.0, Self::HINT_Y), text);
    }

    pub fn draw_hint_at(&mut self, centre: Vec2, text: impl Display) {
        self.draw_text(centre, 14.0, Align::Centre, GREY, text);
    }

    /// Draws the ship icon that marks the selected row.
    pub fn draw_cursor(&mut self, position: Vec2) {
        self.draw_shape(position, vec2(13.0, 0.0), AMBER, |canvas, pen, pose| {
            draw_ship(canvas, pen, pose, 0)
        });
    }

    /// Draws the outline of `rect`.
    pub fn draw_frame(&mut self, colours: StrokeColours, rect: Rect) {
        self.draw_path(colours, rect.corners().into_iter().chain([rect.min]));
    }

    pub fn draw_path(&mut self, colours: StrokeColours, points: impl IntoIterator<Item = Vec2>) {
        draw_path(
            self.canvas,
            &self.style.make_pen(colours),
            points.into_iter().map(|point| self.transform.to_pixel(point)),
        );
    }

    /// Calls `draw` with a pen and a pose in pixels. `x_axis` is the shape's heading times its radius, in page
    /// units.
    pub fn draw_shape(
        &mut self,
        position: Vec2,
        x_axis: Vec2,
        colours: StrokeColours,
        draw: impl FnOnce(&mut Canvas, &Pen, Pose),
    ) {
        let pose = Pose {
            centre: self.transform.to_pixel(position),
            x_axis: x_axis * self.transform.pixels_per_unit,
        };
        draw(self.canvas, &self.style.make_pen(colours), pose);
    }
}
