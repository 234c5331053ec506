//! The top right of the screen: the time and the shots that are left, and the result to aim for.

use super::overlay::Overlay;
use crate::math::vec2;
use crate::raster::{Align, Rect};
use crate::sim::{Game, TICKS_PER_SECOND, get_shots_left, get_ticks_left, to_seconds};
use crate::view::page::measure_text_width;
use crate::view::style::{PALE_BLUE, PINK, StrokeColours, WHITE};
use std::fmt::Arguments;

const MARGIN: f32 = 24.0;
/// The time left from which it is shown as a warning.
const WARNING_SECONDS: u32 = 10;

/// A result to aim for.
#[derive(Clone, Copy, Debug)]
pub struct HudTarget {
    pub label: &'static str,
    pub colours: StrokeColours,
    /// In points, or in ticks if `is_time`.
    pub threshold: u32,
    pub is_time: bool,
}

pub fn draw_limits_panel(overlay: &mut Overlay, game: &Game, target: Option<HudTarget>) {
    // The second player's panel has the corner itself.
    let mut top = overlay.bounds.min.y + if game.players.len() > 1 { 220.0 } else { MARGIN };
    let mut draw_line = |height: f32, colours, text: Arguments| {
        let (right, width) = (overlay.bounds.max.x - MARGIN, measure_text_width(text, height));
        let rect = Rect { min: vec2(right - width, top), max: vec2(right, top + height) };
        overlay.begin_panel(rect, 1.0).draw_text(
            vec2(right, rect.centre().y),
            height,
            Align::Right,
            colours,
            text,
        );
        top += height + 21.0;
    };
    match get_ticks_left(game).map(|ticks| ticks.div_ceil(TICKS_PER_SECOND)) {
        _ if target.is_some_and(|target| target.is_time) => {
            draw_line(26.0, WHITE, format_args!("{:.1} s", to_seconds(game.tick)))
        }
        Some(seconds) => draw_line(
            26.0,
            if seconds <= WARNING_SECONDS { PINK } else { WHITE },
            format_args!("{seconds} s"),
        ),
        None => {}
    }
    if let Some(shot_count) = get_shots_left(game, 0) {
        draw_line(17.0, PALE_BLUE, format_args!("shots {shot_count}"));
    }
    match target {
        Some(HudTarget { label, colours, threshold, is_time: true }) => {
            draw_line(17.0, colours, format_args!("{label} {} s", to_seconds(threshold).round()));
        }
        Some(HudTarget { label, colours, threshold, .. }) => {
            draw_line(17.0, colours, format_args!("{label} {threshold}"))
        }
        None => {}
    }
}
