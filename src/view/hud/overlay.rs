//! The page that the HUD is drawn on, and the panels that keep it from hiding the field.

use crate::math::{Vec2, lerp, vec2, wrapped_offset};
use crate::raster::Align;
use crate::raster::{Canvas, Rect};
use crate::sim::{Game, MAX_PLAYERS};
use crate::view::camera::ViewTransform;
use crate::view::page::{Page, fit_text_height, measure_text_width};
use crate::view::style::{Effects, GREY, PALE_BLUE, StrokeColours};
use std::fmt::Display;

pub const LABEL_HEIGHT: f32 = 14.0;
/// The widest caption that clears the corner panels and the radar at 4:3.
const MAX_CAPTION_WIDTH: f32 = 640.0;
const PANEL_PADDING: f32 = 10.0;
/// A panel starts to fade when a ship is this far from it.
const FADE_DISTANCE: f32 = 70.0;
/// The brightness of a panel that a ship is under.
const MIN_PANEL_BRIGHTNESS: f32 = 0.3;
const MAX_PANELS: usize = 12;

/// One frame's HUD. Every position is in page units.
pub struct Overlay<'a> {
    pub page: Page<'a>,
    /// The viewport.
    pub bounds: Rect,
    pub transform: &'a ViewTransform,
    field: Vec2,
    is_crowded: bool,
    ship_points: [Option<Vec2>; MAX_PLAYERS],
    /// The rectangles that markers and pop-ups must avoid.
    reserved_rects: [Option<Rect>; MAX_PANELS],
}

impl<'a> Overlay<'a> {
    pub fn new(canvas: &'a mut Canvas, transform: &'a ViewTransform, game: &Game, effects: Effects) -> Self {
        let page = Page::from_rect(canvas, transform.viewport, effects);
        let mut overlay = Self {
            bounds: page.transform.to_page_rect(transform.viewport),
            page,
            transform,
            field: game.rules.field,
            is_crowded: game.rules.presentation.is_crowded,
            ship_points: [None; _],
            reserved_rects: [None; _],
        };
        for (slot, ship) in game.pool.live(game.ranges.ships) {
            overlay.ship_points[slot] = Some(overlay.to_page_point(transform.extrapolate_position(ship)));
        }
        overlay
    }

    /// Converts a field `position` to the page. The result is outside `bounds` if it is out of view.
    pub fn to_page_point(&self, position: Vec2) -> Vec2 {
        let offset = wrapped_offset(self.transform.centre, position, self.field);
        self.page.to_page_point(self.transform.viewport.centre() + offset * self.transform.scale)
    }

    /// Returns the factor on the brightness of `rect`, which falls as a ship nears it.
    pub fn compute_ship_fade(&self, rect: Rect) -> f32 {
        let distances = self.ship_points.iter().flatten().map(|&point| rect.distance_to(point));
        lerp(MIN_PANEL_BRIGHTNESS, 1.0, distances.fold(FADE_DISTANCE, f32::min) / FADE_DISTANCE)
    }

    /// Reserves `rect` and returns the page, with its brightness set. On a crowded field, it also dims the background
    /// and fades near a ship.
    pub fn begin_panel(&mut self, rect: Rect, brightness: f32) -> &mut Page<'a> {
        self.page.style.brightness = brightness.min(1.0);
        if self.is_crowded {
            self.page.style.brightness *= self.compute_ship_fade(rect);
            // Dimming an area twice would hide what is in it.
            let background = rect.expand(PANEL_PADDING);
            if self.is_free(background) {
                self.page.dim_rect(background.centre(), background.size());
            }
        }
        self.reserve_rect(rect.expand(PANEL_PADDING));
        &mut self.page
    }

    pub fn reserve_rect(&mut self, rect: Rect) {
        if let Some(entry) = self.reserved_rects.iter_mut().find(|entry| entry.is_none()) {
            *entry = Some(rect);
        }
    }

    /// Whether `rect` overlaps no reserved rectangle.
    pub fn is_free(&self, rect: Rect) -> bool {
        self.reserved_rects.iter().flatten().all(|other| {
            other.max.x <= rect.min.x
                || other.min.x >= rect.max.x
                || other.max.y <= rect.min.y
                || other.min.y >= rect.max.y
        })
    }
}

/// The placement and look of a centred title.
#[derive(Clone, Copy)]
pub struct CaptionStyle {
    pub y: f32,
    pub height: f32,
    pub colours: StrokeColours,
    pub brightness: f32,
}

/// Draws `title` in a panel, with `detail` in smaller text below it unless that is empty.
pub fn draw_caption(overlay: &mut Overlay, style: CaptionStyle, title: impl Display, detail: impl Display) {
    let title_height = fit_text_height(&title, style.height, MAX_CAPTION_WIDTH);
    let detail_height = fit_text_height(&detail, 17.0, MAX_CAPTION_WIDTH);
    let detail_width = measure_text_width(&detail, detail_height);
    let half_width = measure_text_width(&title, title_height).max(detail_width) / 2.0;
    let detail_y = style.y + title_height / 2.0 + if detail_width > 0.0 { 24.0 } else { 0.0 };
    let rect = Rect {
        min: vec2(-half_width, style.y - title_height / 2.0),
        max: vec2(half_width, detail_y + detail_height / 2.0),
    };
    let page = overlay.begin_panel(rect, style.brightness);
    page.draw_centred(style.y, title_height, style.colours, title);
    page.draw_label(vec2(0.0, detail_y), detail_height, Align::Centre, PALE_BLUE, detail);
}

/// Draws a horizontal gauge from `start`, filled to `fraction`, which is clamped to 0..=1.
pub fn draw_gauge(page: &mut Page, start: Vec2, length: f32, fraction: f32, colours: StrokeColours) {
    let make_rect = |length, half_height| Rect {
        min: start - vec2(0.0, half_height),
        max: start + vec2(length, half_height),
    };
    page.fill_rect(GREY, make_rect(length, 1.0));
    page.fill_rect(colours, make_rect(length * fraction.clamp(0.0, 1.0), 4.5));
}
