//! A game's score over time, with its highlights.

use super::highlights::{draw_highlight, draw_highlight_legend};
use super::text::format_count;
use crate::math::vec2;
use crate::progress::GameStatistics;
use crate::raster::{Align, Rect};
use crate::sim::Game;
use crate::view::page::Page;
use crate::view::style::{AMBER, CYAN, GREY, get_player_colours};

const DASH_COUNT: u8 = 40;

/// Draws a curve for each player of `game` in `bounds`. A lone curve has a dashed line at `best_score`, unless that
/// would flatten it.
pub fn draw_score_chart(
    page: &mut Page,
    bounds: Rect,
    game: &Game,
    statistics: &GameStatistics,
    best_score: Option<u64>,
) {
    let is_alone = game.players.len() == 1;
    let best_score = best_score.filter(|&best_score| is_alone && best_score / 4 < statistics.score);
    let max_score = statistics.player_scores.into_iter().chain(best_score).fold(1, u64::max);
    let to_x =
        |tick: u32| bounds.min.x + bounds.size().x * tick as f32 / statistics.get_tick_count().max(1) as f32;
    let to_y = |score: u64| bounds.max.y - bounds.size().y * score as f32 / max_score as f32;

    page.draw_path(GREY, [bounds.min, vec2(bounds.min.x, bounds.max.y), bounds.max]);
    for index in 0..game.players.len() {
        let colours = if is_alone { CYAN } else { get_player_colours(game, index) };
        page.draw_path(
            colours,
            statistics.iter_score_samples().map(|(tick, scores)| vec2(to_x(tick), to_y(scores[index]))),
        );
        if !is_alone {
            let text =
                format_args!("player {}: {}", index + 1, format_count(statistics.player_scores[index]));
            page.draw_label(
                bounds.min + vec2(18.0, 10.0 + 26.0 * index as f32),
                14.0,
                Align::Left,
                colours,
                text,
            );
        }
    }
    if let Some(y) = best_score.map(to_y) {
        let pitch = bounds.size().x / f32::from(DASH_COUNT);
        for x in (0..DASH_COUNT).map(|index| bounds.min.x + pitch * f32::from(index)) {
            page.draw_path(GREY, [vec2(x, y), vec2(x + 0.3 * pitch, y)]);
        }
        page.draw_label(vec2(bounds.min.x - 10.0, y), 13.0, Align::Right, AMBER, "best");
    }
    for &(tick, highlight) in &statistics.highlights {
        draw_highlight(page, vec2(to_x(tick), bounds.max.y + 14.0), highlight);
    }
    draw_highlight_legend(page, vec2(bounds.min.x + 8.0, bounds.max.y + 42.0), &statistics.highlights);
    page.draw_label(vec2(bounds.max.x, bounds.max.y + 42.0), 13.0, Align::Right, GREY, "score over time");
}
