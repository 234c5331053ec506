//! The progress screen of Continue, which replays a suspended game up to its last tick.

use crate::app::notices::show_notice;
use crate::app::pacing::should_yield;
use crate::app::request::Request;
use crate::app::screen::Screen;
use crate::app::session::{Session, create_session, finish_game};
use crate::app::state::App;
use crate::app::suspended_game::{SuspendedGame, find_paired_game};
use crate::app::turns::{get_paired_header, pair_sessions};
use crate::app::widgets::slider::{Slider, draw_slider};
use crate::formats::replay::{HashMismatch, Playback, Recorder, Replay, play_tick, record_tick};
use crate::math::vec2;
use crate::progress::{GameStatistics, update_statistics};
use crate::view::page::Page;
use crate::view::style::AMBER;

/// Replays ticks until the frame is out of time. At the end of the replay, the game becomes the session.
pub fn update_screen(app: &mut App, is_out_of_time: impl Fn() -> bool) {
    let Some(SuspendedGame { id, bytes, replay, progress }) = app.suspended_games.pop() else {
        return;
    };
    let (mut playback, mut recorder, mut statistics) = progress.unwrap_or_else(|| {
        (Playback::new(&replay), Recorder::new(&replay.header), GameStatistics::default())
    });
    match play_batch(&mut playback, &mut recorder, &mut statistics, &replay, is_out_of_time) {
        Ok(true) => {
            app.suspended_games.push(SuspendedGame {
                id,
                bytes,
                replay,
                progress: Some((playback, recorder, statistics)),
            });
        }
        Ok(false) => {
            let session = create_session(app, id, replay.header, playback.game, recorder, statistics);
            enter_session(app, session);
        }
        Err(mismatch) => {
            app.requests.push(Request::SaveFinishedGame(id, bytes));
            app.set_root_screen(Screen::Title);
            show_notice(app, format!("Cannot continue: {mismatch}"));
        }
    }
}

/// Opens the game paused. If it is one of two that take turns, the other is resumed first.
fn enter_session(app: &mut App, session: Session) {
    let paired_header = get_paired_header(&session.header);
    let first_session = app.session.take_if(|first| first.header == paired_header && !first.is_finished());
    let (is_over, paired_index) = (session.game.over, find_paired_game(app, &session.header));
    app.session = Some(session);
    if is_over {
        app.waiting_session = first_session;
        return finish_game(app);
    }
    if let Some(first_session) = first_session {
        pair_sessions(app, first_session);
    } else if let Some(index) = paired_index {
        return app.suspended_games[index..].rotate_left(1);
    }
    app.set_root_screen(Screen::Paused);
}

/// Plays and records a batch of ticks. Returns false once `replay` is exhausted.
fn play_batch(
    playback: &mut Playback,
    recorder: &mut Recorder,
    statistics: &mut GameStatistics,
    replay: &Replay,
    is_out_of_time: impl Fn() -> bool,
) -> Result<bool, HashMismatch> {
    while play_tick(playback, replay)? {
        record_tick(recorder, &playback.game);
        update_statistics(statistics, &playback.game);
        if should_yield(&playback.game, &is_out_of_time) {
            return Ok(true);
        }
    }
    Ok(false)
}

pub fn draw_screen(page: &mut Page, app: &App) {
    if let Some(SuspendedGame { replay, progress: Some((playback, ..)), .. }) = app.suspended_games.last() {
        page.draw_heading(440.0, "continuing");
        let fraction = playback.game.tick as f32 / replay.last_checkpoint().tick as f32;
        draw_slider(page, Slider { centre: vec2(0.0, 540.0), width: 700.0 }, fraction, AMBER);
    }
}
