//! The symbols of deaths, bosses and great chains, on the time bar and the score chart.

use crate::math::{Vec2, vec2};
use crate::progress::Highlight;
use crate::raster::Align;
use crate::view::page::{Page, measure_text_width};
use crate::view::style::{GREY, MAGENTA, ORANGE, RED};

const LEGEND_TEXT_HEIGHT: f32 = 13.0;

/// Draws a cross for a death, a diamond for a boss and a triangle for a great chain.
pub fn draw_highlight(page: &mut Page, centre: Vec2, highlight: Highlight) {
    let (colours, points): (_, &[(i8, i8)]) = match highlight {
        Highlight::Death => (RED, &[(-6, -6), (6, 6), (0, 0), (6, -6), (-6, 6)]),
        Highlight::Boss => (MAGENTA, &[(0, -9), (7, 0), (0, 9), (-7, 0), (0, -9)]),
        Highlight::GreatChain => (ORANGE, &[(0, -5), (5, 4), (-5, 4), (0, -5)]),
    };
    page.draw_path(colours, points.iter().map(|&(x, y)| centre + vec2(x.into(), y.into())));
}

/// Names each kind that occurs in `highlights`, from left to right, starting at `position`.
pub fn draw_highlight_legend(page: &mut Page, mut position: Vec2, highlights: &[(u32, Highlight)]) {
    for (kind, label) in
        [(Highlight::Death, "death"), (Highlight::Boss, "boss"), (Highlight::GreatChain, "chain")]
    {
        if highlights.iter().any(|&(_, highlight)| highlight == kind) {
            draw_highlight(page, position, kind);
            page.draw_label(position + vec2(16.0, 0.0), LEGEND_TEXT_HEIGHT, Align::Left, GREY, label);
            position.x += measure_text_width(label, LEGEND_TEXT_HEIGHT) + 42.0;
        }
    }
}
