//! The body of the report after a game: its figures, its chart, its builds and what it earned.

use super::game_summary::draw_game_summary;
use super::medal::draw_thresholds;
use super::score_chart::draw_score_chart;
use super::text::{format_count, format_duration, format_percentage};
use crate::app::session::Session;
use crate::app::share_line::format_share_line;
use crate::app::state::App;
use crate::formats::goal::find_medal;
use crate::math::vec2;
use crate::progress::{ACHIEVEMENTS, Achievement, Killer};
use crate::raster::{Align, Rect};
use crate::sim::{Cause, Rules, SpaceObjectType};
use crate::view::draw_build_row;
use crate::view::page::{Page, fit_text_height};
use crate::view::style::{AMBER, GREEN, GREY, PINK, WHITE};
use std::fmt::{self, Arguments, Display};

const CHART_TOP: f32 = 400.0;
const CHART_HALF_WIDTH: f32 = 400.0;
/// The bottom of the chart, when nothing is listed between it and the menu.
const MAX_CHART_BOTTOM: f32 = 685.0;
const BUILD_ROW_HEIGHT: f32 = 52.0;
const THRESHOLD_ROW_HEIGHT: f32 = 62.0;
const TEXT_ROW_HEIGHT: f32 = 32.0;
const MAX_TEXT_WIDTH: f32 = 970.0;

pub fn draw_game_report(page: &mut Page, app: &App) {
    let Some(session) = &app.session else { return };
    draw_game_summary(page, app, 65.0);
    draw_figures(page, session);
    if let Some(killer) = session.statistics.last_killer.filter(|_| session.header.rules.versus.is_none()) {
        let text = format_args!("last destroyed by {}", format_killer(killer, &session.header.rules));
        page.draw_centred(368.0, 15.0, PINK, text);
    }
    let rows_height = draw_rows(page, app, session);
    let bounds = Rect {
        min: vec2(-CHART_HALF_WIDTH, CHART_TOP),
        max: vec2(CHART_HALF_WIDTH, MAX_CHART_BOTTOM - rows_height),
    };
    let is_scored = session.header.goal.is_none_or(|goal| !goal.measure.is_time());
    draw_score_chart(
        page,
        bounds,
        &session.game,
        &session.statistics,
        session.previous_best.filter(|_| is_scored),
    );
}

fn draw_figures(page: &mut Page, Session { header, statistics, .. }: &Session) {
    // The other figures are sums over both ships, which mean nothing for opponents.
    let is_match = header.rules.versus.is_some();
    let mut x = if is_match { 0.0 } else { -360.0 };
    let mut draw_figure = |label: &str, value: Arguments| {
        page.draw_label(vec2(x, 292.0), 13.0, Align::Centre, GREY, label);
        page.draw_text(vec2(x, 324.0), 24.0, Align::Centre, WHITE, value);
        x += 240.0;
    };
    let counts = &statistics.counts;
    draw_figure("time", format_args!("{}", format_duration(counts.ticks)));
    if is_match {
        return;
    }
    draw_figure("accuracy", format_args!("{}", format_percentage(counts.compute_accuracy())));
    draw_figure("asteroids", format_args!("{}", format_count(counts.asteroids)));
    if header.rules.chain.is_some() {
        draw_figure("biggest chain", format_args!("{}", format_count(statistics.largest_chain)));
    } else {
        draw_figure("hits in a row", format_args!("{}", statistics.longest_hit_streak));
    }
}

fn format_killer(killer: Killer, rules: &Rules) -> impl Display {
    let (label, article) = match (killer.cause, killer.enemy) {
        (_, Some(enemy)) if enemy.is_boss_part() => ("boss", "the "),
        (_, Some(enemy)) => (enemy.stats().label, "the "),
        (Cause::HyperspaceFailure, _) => ("hyperspace", ""),
        (Cause::Collision(SpaceObjectType::Asteroid), _) => ("asteroid", "an "),
        (Cause::Collision(SpaceObjectType::Saucer), _) => ("saucer", "a "),
        (Cause::Collision(SpaceObjectType::SaucerMissile), _) if rules.saucer.slots > 0 => {
            ("saucer's shot", "a ")
        }
        (Cause::Collision(SpaceObjectType::SaucerMissile), _) => ("enemy fire", ""),

        _ => ("enemy", "an "),
    };
    fmt::from_fn(move |formatter| write!(formatter, "{article}{label}"))
}

/// Draws the rows that apply, upward from the menu, and returns their total height.
fn draw_rows(page: &mut Page, app: &App, session: &Session) -> f32 {
    let mut total_height = 0.0;
    let mut take_row = |height: f32| {
        total_height += height;
        MAX_CHART_BOTTOM + 66.0 - total_height + height / 2.0
    };
    if let Some(turn) = session.turn.filter(|_| app.waiting_session.is_none()) {
        let (score, y) = (session.statistics.score, take_row(TEXT_ROW_HEIGHT));
        let winner_index = if score > turn.other_score { turn.player_index } else { 1 - turn.player_index };
        let [high, low] = [score.max(turn.other_score), score.min(turn.other_score)].map(format_count);
        match score == turn.other_score {
            true => page.draw_centred(y, 19.0, AMBER, "a draw"),
            false => page.draw_centred(
                y,
                19.0,
                AMBER,
                format_args!("player {} wins, {high} to {low}", winner_index + 1),
            ),
        }
    }
    if session.header.daily.is_some() {
        let line = format_share_line(session);
        let height = fit_text_height(&line, 14.0, MAX_TEXT_WIDTH);
        page.draw_label(vec2(0.0, take_row(TEXT_ROW_HEIGHT)), height, Align::Centre, AMBER, line);
    }
    let list_new_achievements = || {
        let rows = ACHIEVEMENTS.iter().zip(session.initial_achievements);
        rows.filter(|&(achievement, was_earned)| !was_earned && achievement.is_earned(&app.progress))
            .map(|row| row.0)
    };
    if list_new_achievements().next().is_some() {
        let text = fmt::from_fn(|formatter| write_achievements(formatter, list_new_achievements()));
        let height = fit_text_height(&text, 16.0, MAX_TEXT_WIDTH);
        page.draw_label(vec2(0.0, take_row(TEXT_ROW_HEIGHT)), height, Align::Centre, GREEN, text);
    }
    if let (Some(goal), Some(replay)) = (&session.header.goal, &session.final_replay) {
        draw_thresholds(
            page,
            take_row(THRESHOLD_ROW_HEIGHT),
            goal,
            find_medal(goal, replay.last_checkpoint()),
        );
    }
    for loadout in session.game.mechanics.run.loadouts[..session.game.players.len()].iter().rev() {
        if loadout.iter_upgrades().next().is_some() {
            draw_build_row(page, vec2(0.0, take_row(BUILD_ROW_HEIGHT) - 4.0), MAX_TEXT_WIDTH, loadout);
        }
    }
    total_height
}

/// Names one achievement with its reward, preferring the last that has one, and counts the others.
fn write_achievements<'a>(
    formatter: &mut fmt::Formatter,
    achievements: impl Iterator<Item = &'a Achievement> + Clone,
) -> fmt::Result {
    let Some(named) = achievements.clone().max_by_key(|achievement| achievement.has_reward()) else {
        return Ok(());
    };
    write!(formatter, "earned: {}", named.label)?;
    if named.has_reward() {
        write!(formatter, " ({})", named.format_reward())?;
    }
    match achievements.count() - 1 {
        0 => Ok(()),
        other_count => write!(formatter, ", and {other_count} more"),
    }
}
