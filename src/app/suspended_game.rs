//! Unfinished games other than the session, each held as a replay. Continue offers the last of the list.

use super::state::App;
use super::turns::{SECOND_SEED_BIT, get_paired_header};
use crate::formats::replay::{
    Playback, Recorder, Replay, ReplayError, ReplayHeader, read_replay, recover_truncated_replay,
};
use crate::progress::GameStatistics;

/// Identifies one game to storage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GameId(pub u64);

pub struct SuspendedGame {
    pub id: GameId,
    /// The encoded form of `replay`.
    pub bytes: Vec<u8>,
    pub replay: Replay,
    /// The partly replayed game, its new recording and its statistics, once resuming has begun.
    pub progress: Option<(Playback, Recorder, GameStatistics)>,
}

/// Adds a game to Continue, ahead of those already offered. `file_bytes` may be a replay that a crash truncated.
pub fn offer_suspended_game(app: &mut App, id: GameId, file_bytes: &[u8]) -> Result<(), ReplayError> {
    let bytes = recover_truncated_replay(file_bytes)?;
    app.suspended_games.push(SuspendedGame { id, replay: read_replay(&bytes)?, bytes, progress: None });
    Ok(())
}

/// Returns the number of games that Continue offers. Two that take turns count as one.
pub fn count_unfinished_games(app: &App) -> usize {
    let is_second_turn =
        |header: &ReplayHeader| header.seed & SECOND_SEED_BIT != 0 && find_paired_game(app, header).is_some();
    let suspended_count =
        app.suspended_games.iter().filter(|game| !is_second_turn(&game.replay.header)).count();
    suspended_count + usize::from(app.unfinished_session().is_some())
}

/// Returns the index of the suspended game that takes turns with the game of `header`.
pub fn find_paired_game(app: &App, header: &ReplayHeader) -> Option<usize> {
    let paired_header = get_paired_header(header);
    app.suspended_games.iter().position(|game| game.replay.header == paired_header)
}

/// Moves each unfinished session, which has been saved, to the end of `app.suspended_games`.
pub fn move_session_to_suspended_games(app: &mut App) {
    let sessions = [app.waiting_session.take(), app.session.take_if(|session| !session.is_finished())];
    for session in sessions.into_iter().flatten() {
        offer_suspended_game(app, session.id, &session.to_replay_bytes())
            .expect("a recorder writes a valid replay");
    }
}

/// Makes Continue offer the next older game, or the next newer one, wrapping at the ends.
pub fn cycle_unfinished_games(app: &mut App, toward_older: bool) {
    move_session_to_suspended_games(app);
    app.suspended_games.iter_mut().for_each(|game| game.progress = None);
    let skipped_header = app.suspended_games.last().map(|game| get_paired_header(&game.replay.header));
    let games = &mut app.suspended_games;
    loop {
        if toward_older {
            games.rotate_right(1)
        } else {
            games.rotate_left(1)
        }
        if games.last().is_none_or(|game| Some(game.replay.header) != skipped_header) {
            break;
        }
    }
}
