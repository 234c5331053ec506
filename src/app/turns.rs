//! Two players who alternate at one set of keys. Each has an ordinary one-player game.
//!
//! The two seeds differ in one bit. That alone pairs the games again when one of them is continued.

use super::session::{Session, request_suspension, start_countdown};
use super::state::App;
use crate::formats::replay::ReplayHeader;
use crate::progress::list_earned_flags;
use crate::sim::{EventKind, to_ticks};

/// The bit that is set in the second player's seed, unless the seed was chosen.
pub const SECOND_SEED_BIT: u64 = 1 << 52;
/// The time from the loss of a ship to the end of its turn.
const HANDOVER_TICKS: u32 = to_ticks(1.5);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn {
    pub player_index: usize,
    /// The tick in which this turn ends, once its ship is lost.
    end_tick: Option<u32>,
    /// The other player's score when this turn began.
    pub other_score: u64,
}

/// Returns the header of the other player's game.
pub fn get_paired_header(header: &ReplayHeader) -> ReplayHeader {
    ReplayHeader { seed: header.seed ^ SECOND_SEED_BIT, ..*header }
}

/// Pairs `other` with the session, and gives the turn to whoever has lost fewer ships.
pub fn pair_sessions(app: &mut App, other: Session) {
    let Some(session) = app.session.take() else { return };
    let mut sessions = [session, other];
    sessions.sort_by_key(|session| session.header.seed & SECOND_SEED_BIT);
    let scores = sessions.each_ref().map(|session| session.statistics.score);
    for (player_index, session) in sessions.iter_mut().enumerate() {
        session.turn = Some(Turn { player_index, end_tick: None, other_score: scores[1 - player_index] });
    }
    sessions.sort_by_key(|session| session.statistics.counts.ships_lost);
    let [current, waiting] = sessions;
    (app.session, app.waiting_session) = (Some(current), Some(waiting));
}

/// Call it after every tick. Returns true if the turn is over. The last ship's turn lasts until the game is over.
pub fn is_turn_over(Session { turn, game, .. }: &mut Session) -> bool {
    let Some(Turn { end_tick, .. }) = turn else { return false };
    if game.players[0].spare_ships > 0
        && game.events.iter().any(|event| event.kind == EventKind::ShipDestroyed)
    {
        *end_tick = Some(game.tick + HANDOVER_TICKS.min(game.rules.ship.respawn_ticks));
    }
    end_tick.take_if(|end_tick| *end_tick <= game.tick).is_some()
}

/// Makes the waiting player's game the session, if there is one. The game that it replaces waits unless it is finished.
pub fn pass_turn(app: &mut App) {
    let Some(mut next) = app.waiting_session.take() else { return };
    start_countdown(&mut next);
    if let (Some(turn), Some(previous)) = (&mut next.turn, &app.session) {
        turn.other_score = previous.statistics.score;
        // A finished game's report has listed these already.
        if previous.is_finished() {
            next.initial_achievements = list_earned_flags(&app.progress);
        }
    }
    app.waiting_session = app.session.replace(next).filter(|session| !session.is_finished());
    if let Some(session) = &mut app.waiting_session {
        session.latches = Default::default();
        request_suspension(&mut app.requests, session);
    }
}

/// If the session is finished, replaces it with the waiting player's game.
pub fn promote_waiting_session(app: &mut App) {
    if app.unfinished_session().is_none() {
        pass_turn(app);
    }
}
