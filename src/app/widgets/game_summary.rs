//! The heading, the score and the rank of a finished game, and the line that describes an unfinished one.

use super::medal::{format_result, get_medal_colours};
use super::text::format_count;
use crate::app::session::{Session, find_session_entry};
use crate::app::state::App;
use crate::app::suspended_game::find_paired_game;
use crate::formats::goal::{Measure, find_medal, find_result};
use crate::formats::replay::{Checkpoint, ReplayHeader};
use crate::formats::scores::ScoreTable;
use crate::math::vec2;
use crate::raster::Align;
use crate::sim::total_score;
use crate::view::page::{Page, fit_text_height};
use crate::view::style::{AMBER, GREEN, GREY, PALE_BLUE, WHITE, get_player_colours};
use std::fmt::{self, Display};

/// Names the kind of game that `header` starts.
fn format_game_name(header: &ReplayHeader) -> impl Display {
    fmt::from_fn(move |formatter| match (header.daily, header.goal) {
        (Some(date), _) => write!(formatter, "daily {date}"),
        (_, Some(goal)) => goal.title.fmt(formatter),
        _ if header.partner.is_some() => write!(formatter, "{}, with a bot", header.mode.name()),
        _ => ScoreTable::from_header(header).fmt(formatter),
    })
}

/// Draws four lines, from `top` to 180 below it.
pub fn draw_game_summary(page: &mut Page, app: &App, top: f32) {
    // The game keeps advancing as a background, so the result is read from its replay.
    let Some(session @ Session { header, final_replay: Some(replay), .. }) = &app.session else { return };
    if header.rules.versus.is_some() {
        return draw_match_result(page, session, top);
    }
    let checkpoint = replay.last_checkpoint();
    match header.goal.map(|goal| find_medal(&goal, checkpoint)) {
        Some(Some(medal)) => {
            page.draw_centred(top, 48.0, get_medal_colours(medal), format_args!("{} medal", medal.label()))
        }
        Some(None) => page.draw_centred(top, 48.0, WHITE, "no medal"),
        None if checkpoint.won => page.draw_centred(top, 48.0, GREEN, "victory"),
        None if let Some(turn) = session.turn => {
            page.draw_centred(top, 44.0, WHITE, format_args!("game over, player {}", turn.player_index + 1));
        }
        None => page.draw_centred(top, 48.0, WHITE, "game over"),
    }
    let details = fmt::from_fn(|formatter| {
        write!(
            formatter,
            "{} · {} {}",
            format_game_name(header),
            header.rules.presentation.wave_label,
            checkpoint.wave
        )?;
        header.rules.expedition.map_or(Ok(()), |rules| {
            write!(formatter, " · tier {} · {}", rules.tier, rules.hull.stats().label)
        })
    });
    page.draw_centred(top + 60.0, fit_text_height(&details, 18.0, 960.0), GREY, details);
    draw_result(page, top + 122.0, app, session, checkpoint);
}

fn draw_match_result(page: &mut Page, session: &Session, top: f32) {
    let scores = session.statistics.player_scores;
    let winner = usize::from(scores[1] > scores[0]);
    let colours = get_player_colours(&session.game, winner);
    match session.lone_player_index {
        _ if session.statistics.counts.wins == 0 => page.draw_centred(top, 48.0, WHITE, "no result"),
        Some(index) => {
            page.draw_centred(top, 48.0, colours, if index == winner { "you win" } else { "you lose" })
        }
        None => page.draw_centred(top, 48.0, colours, format_args!("player {} wins", winner + 1)),
    }
    page.draw_centred(top + 122.0, 42.0, GREY, ':');
    for (index, (x, align)) in [(-40.0, Align::Right), (40.0, Align::Left)].into_iter().enumerate() {
        page.draw_text(
            vec2(x, top + 122.0),
            56.0,
            align,
            get_player_colours(&session.game, index),
            scores[index],
        );
    }
}

/// Draws the score or the time, and below it the gap to the player's best and the rank.
fn draw_result(page: &mut Page, y: f32, app: &App, session: &Session, checkpoint: Checkpoint) {
    let measure = session.header.goal.map_or(Measure::Score, |goal| goal.measure);
    let Some(result) = find_result(measure, checkpoint) else {
        return page.draw_centred(y, 30.0, WHITE, "not completed");
    };
    if measure.is_time() {
        page.draw_centred(y, 42.0, WHITE, format_result(measure, result));
    } else {
        page.draw_centred(y, 42.0, WHITE, format_args!("{result:05}"));
    }
    let rank = find_session_entry(app).map(|(rank, _)| rank);
    let is_best = session
        .previous_best
        .map_or(rank == Some(0), |best| result != best && measure.is_at_least(result, best));
    let text = fmt::from_fn(|formatter| {
        match session
            .previous_best
            .map(|best| (best == result, format_result(measure, best.abs_diff(result))))
        {
            Some((true, _)) => formatter.write_str("equal to your best")?,
            Some((_, gap)) if is_best => write!(formatter, "your best yet, by {gap}")?,
            Some((_, gap)) => write!(formatter, "{gap} short of your best")?,
            None if is_best => formatter.write_str("your best yet")?,
            None => {}
        }
        rank.filter(|&rank| rank > 0).map_or(Ok(()), |rank| write!(formatter, " · number {}", rank + 1))
    });
    page.draw_centred(y + 56.0, 19.0, if is_best { AMBER } else { PALE_BLUE }, text);
}

/// Draws the mode, score and wave of the game that Continue offers.
pub fn draw_unfinished_game_line(page: &mut Page, app: &App, y: f32) {
    let (header, score, wave) =
        match (app.unfinished_session().or(app.waiting_session.as_ref()), app.suspended_games.last()) {
            (Some(session), _) => (&session.header, total_score(&session.game), session.game.wave),
            (None, Some(game)) => {
                let checkpoint = game.replay.last_checkpoint();
                (&game.replay.header, checkpoint.score, checkpoint.wave)
            }
            (None, None) => return,
        };
    let (name, wave_label) = (format_game_name(header), header.rules.presentation.wave_label);
    let has_turns = app.waiting_session.is_some() || find_paired_game(app, header).is_some();
    let name = format_args!("{name}{}", if has_turns { ", in turns" } else { "" });
    page.draw_centred(
        y,
        16.0,
        PALE_BLUE,
        format_args!("{name} · {} points · {wave_label} {wave}", format_count(score)),
    );
}
