//! Drives the connection of an online game, and keeps the session in step with it.
//!
//! The session's `game` is a copy of the predicted game, for presentation. Its recorder and its statistics get only
//! confirmed ticks.

use super::notices::show_notice;
use super::screen::{ONLINE_JOIN_INDEX, Screen};
use super::session::{Session, create_new_session, finish_session, start_countdown};
use super::state::App;
use super::suspended_game::{GameId, move_session_to_suspended_games};
use crate::audio::queue_event_sounds;
use crate::formats::replay::{ReplayHeader, record_tick};
use crate::input::KeyLayout;
use crate::math::wrap;
use crate::net::{
    Code, Connection, NetError, Phase, Role, Setup, begin_tick, confirm_tick, leave_game, offer_next_game,
    predict_tick, request_next_game, set_paused,
};
use crate::progress::update_statistics;
use crate::sim::{Buttons, MAX_PLAYERS, Snapshot, new_snapshot, restore_snapshot, save_snapshot, to_ticks};
use crate::view::update_view;
use std::net::SocketAddr;

/// The screen after a disconnection ignores input for this long, because the player may still be pressing ship keys.
const DISCONNECT_LOCKOUT_TICKS: u32 = to_ticks(1.0);

/// A socket for the caller to open. It answers by setting [`Online::connection`] or by calling [`report_open_error`].
#[derive(Clone, Debug, PartialEq)]
pub enum OpenRequest {
    Host(Box<Setup>),
    Join(String, Code),
}

#[derive(Default)]
pub struct Online {
    pub open_request: Option<OpenRequest>,
    pub connection: Option<Connection>,
    /// A connection that has ended. The caller sends its last datagrams and closes its socket.
    pub closed_connection: Option<Connection>,
    pub host_address: Option<SocketAddr>,
    /// Why the last attempt failed or the last game was cut short.
    pub(super) error_message: String,
    /// Whether that game can go on with the autopilot.
    pub(super) can_play_on: bool,
    /// The text of the code that is being entered.
    pub(super) typed_code: String,
    /// The `game_number` of `connection` that has been given a session.
    game_number: u32,
    /// The buffer through which a game is copied. It is present while the session's game is being played online.
    snapshot: Option<Snapshot>,
}

impl Online {
    /// Whether the session is an unfinished game of the connection.
    pub fn is_playing(&self) -> bool {
        self.snapshot.is_some()
    }

    pub fn get_phase(&self) -> Option<Phase> {
        self.connection.as_ref().map(Connection::get_phase)
    }
}

/// Returns the setup of a game for two, from the settings and the command line.
fn create_setup(app: &mut App) -> Setup {
    let seed = app.draw_seed();
    Setup { header: app.create_online_header(seed), tick_limit: None }
}

/// Requests a socket to host on, and opens the screen that waits for a guest.
pub fn start_hosting(app: &mut App) {
    let setup = create_setup(app);
    if setup.header.players as usize == MAX_PLAYERS {
        open_connection(app, OpenRequest::Host(setup.into()));
    } else {
        report_open_error(app, "a challenge or a daily expedition is for one player".into());
    }
}

/// Requests a socket to join `address` with, and opens the screen that waits for the host.
pub fn start_joining(app: &mut App, address: &str, code: Code) {
    app.settings.last_address = address.try_into().unwrap_or_default();
    app.online.typed_code = code.to_string();
    open_connection(app, OpenRequest::Join(address.into(), code));
}

fn open_connection(app: &mut App, request: OpenRequest) {
    let cursor = if matches!(request, OpenRequest::Join(..)) { ONLINE_JOIN_INDEX } else { 0 };
    (app.online.open_request, app.online.game_number) = (Some(request), 0);
    app.online.error_message.clear();
    app.set_root_screen(Screen::Title);
    app.push_screen(Screen::OnlineMenu, cursor);
    app.push_screen(Screen::Connecting, 0);
}

/// Returns to the online menu, which shows `message`.
pub fn report_open_error(app: &mut App, message: String) {
    app.online.error_message = message;
    app.needs_redraw = true;
    if app.screen() == Screen::Connecting {
        app.pop_screen();
    }
}

/// Requests another game with the same peer. It starts when both sides have requested it.
pub fn request_rematch(app: &mut App) {
    let setup = create_setup(app);
    match &mut app.online.connection {
        Some(connection) if connection.role == Role::Host => offer_next_game(connection, setup),
        Some(connection) => request_next_game(connection),
        None => {}
    }
}

/// Ends the connection, if there is one. A game in progress is saved as finished, at its last confirmed tick.
pub fn close_connection(app: &mut App) {
    if app.online.is_playing() {
        finish_online_game(app);
    }
    if let Some(mut connection) = app.online.connection.take() {
        leave_game(&mut connection);
        app.online.closed_connection = Some(connection);
    }
    app.online.open_request = None;
}

/// Call it once per frame on every screen, before any tick is predicted.
pub fn update_online(app: &mut App) {
    let is_paused = app.root_screen() == Screen::Paused;
    let Some(connection) = &mut app.online.connection else { return };
    set_paused(connection, is_paused);
    // The phase and the peer's requests are on the screen, and change without any input.
    app.needs_redraw = true;
    if connection.game_number > app.online.game_number {
        start_online_session(app);
    }
    if confirm_ticks(app) {
        finish_online_game(app);
    }
    if let Some(error) = app.online.connection.as_ref().and_then(Connection::get_error).cloned() {
        handle_error(app, &error);
    }
}

fn start_online_session(app: &mut App) {
    let Some(Connection { game: Some(online_game), game_number, role, .. }) = &app.online.connection else {
        return;
    };
    let (header, role) = (ReplayHeader { layout: KeyLayout::Arrows, ..online_game.setup.header }, *role);
    app.online.game_number = *game_number;
    move_session_to_suspended_games(app);
    let id = GameId(app.draw_seed());
    let session = create_new_session(app, id, header);
    app.online.snapshot = Some(new_snapshot(&session.game));
    app.session =
        Some(Session { lone_player_index: Some(role.to_player_index()), is_online: true, ..session });
    app.set_root_screen(Screen::Playing);
}

/// Records and counts the ticks that have become final. Returns true if the game has ended.
fn confirm_ticks(app: &mut App) -> bool {
    let (true, Some(connection), Some(session)) =
        (app.online.is_playing(), &mut app.online.connection, &mut app.session)
    else {
        return false;
    };
    while let Some(game) = confirm_tick(connection) {
        record_tick(&mut session.recorder, game);
        update_statistics(&mut session.statistics, game);
    }
    // Both sides count down when a pause ends, so neither is surprised.
    if matches!(connection.get_phase(), Phase::Starting | Phase::Paused | Phase::PeerPaused) {
        start_countdown(session);
    }
    connection.game.as_ref().is_some_and(|game| game.is_finished())
}

fn finish_online_game(app: &mut App) {
    let Some(session) = &mut app.session else { return };
    // This applies any last correction, so that the game behind the report ends as the confirmed one did.
    if predict_online_tick(&mut app.online, session, Buttons::NONE) {
        update_view(&mut session.view, &session.game);
        queue_event_sounds(&mut app.audio, &session.game, &session.view);
    }
    app.online.snapshot = None;
    if let Some(Connection { game: Some(online_game), .. }) = &app.online.connection {
        let bytes = session.recorder.to_finalized_bytes(&online_game.confirmed);
        finish_session(app, bytes);
    }
}

fn handle_error(app: &mut App, error: &NetError) {
    let was_playing = app.online.is_playing();
    close_connection(app);
    if was_playing {
        let is_cooperative =
            app.session.as_ref().is_some_and(|session| session.header.rules.versus.is_none());
        app.online.can_play_on = is_cooperative && !matches!(error, NetError::Desync(_));
        app.online.error_message = error.to_string();
        app.set_root_screen(Screen::Disconnected(DISCONNECT_LOCKOUT_TICKS));
    } else if app.screen() == Screen::Connecting {
        report_open_error(app, error.to_string());
    } else {
        show_notice(app, error.to_string());
    }
}

/// Returns false if the tick that is due must be dropped, in which case no input may be consumed.
pub fn begin_online_tick(online: &mut Online) -> bool {
    online.connection.as_mut().is_some_and(begin_tick)
}

/// Predicts a tick with the local `buttons`, and copies it to the session. Returns false if the connection failed.
pub fn predict_online_tick(
    online: &mut Online,
    Session { game, .. }: &mut Session,
    buttons: Buttons,
) -> bool {
    let (Some(connection), Some(snapshot)) = (&mut online.connection, &mut online.snapshot) else {
        return false;
    };
    let has_tick = predict_tick(connection, buttons).is_some();
    let Some(online_game) = connection.game.as_ref().filter(|_| has_tick) else { return false };
    save_snapshot(&online_game.predicted, snapshot);
    restore_snapshot(game, snapshot);
    game.events.clone_from(&online_game.predicted.events);
    // A ship that a rollback has moved is drawn gliding to its new position.
    let field = game.rules.field;
    for (slot, correction) in game.ranges.ships.iter().zip(online_game.corrections) {
        if game.pool.is_active(slot) {
            let ship = game.pool.get_mut(slot);
            (ship.position, ship.angle) =
                (wrap(ship.position + correction.offset, field), ship.angle + correction.angle);
        }
    }
    true
}
