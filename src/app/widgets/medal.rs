//! Medals, and the results that earn them.

use super::text::format_count;
use crate::formats::goal::{Goal, Measure, Medal};
use crate::math::{Vec2, direction, vec2};
use crate::raster::Align;
use crate::sim::to_seconds;
use crate::view::page::Page;
use crate::view::style::{GREY, ORANGE, PALE_BLUE, StrokeColours, YELLOW};
use std::fmt::{self, Display};

pub fn get_medal_colours(medal: Medal) -> StrokeColours {
    [ORANGE, PALE_BLUE, YELLOW][medal as usize]
}

/// Formats points, or ticks as seconds.
pub fn format_result(measure: Measure, result: u64) -> impl Display {
    fmt::from_fn(move |formatter| match measure.is_time() {
        true => write!(formatter, "{:.1} s", to_seconds(result as u32)),
        false => write!(formatter, "{}", format_count(result)),
    })
}

/// Draws a star if `medal` is earned, and otherwise a dot.
pub fn draw_medal(page: &mut Page, centre: Vec2, radius: f32, medal: Medal, is_earned: bool) {
    let (colours, radii) =
        if is_earned { (get_medal_colours(medal), [1.0, 0.45]) } else { (GREY, [0.15; 2]) };
    let get_point = |index: u8| {
        centre + direction(36.0 * f32::from(index) - 90.0) * (radius * radii[usize::from(index % 2)])
    };
    page.draw_path(colours, (0..=10).map(get_point));
}

/// Draws the three thresholds of `goal` across the page, with a star for each that `best_medal` covers.
pub fn draw_thresholds(page: &mut Page, y: f32, goal: &Goal, best_medal: Option<Medal>) {
    for (medal, threshold) in Medal::ALL.into_iter().zip(goal.thresholds) {
        let x = 300.0 * (f32::from(medal as u8) - 1.0) - 60.0;
        draw_medal(page, vec2(x - 30.0, y), 19.0, medal, best_medal >= Some(medal));
        page.draw_label(vec2(x, y - 14.0), 13.0, Align::Left, get_medal_colours(medal), medal.label());
        page.draw_text(
            vec2(x, y + 13.0),
            18.0,
            Align::Left,
            get_medal_colours(medal),
            format_result(goal.measure, threshold.into()),
        );
    }
}
