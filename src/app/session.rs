//! The life cycle of the player's game: start, pause, suspend and finish.

use super::demo::restart_demo;
use super::offer_input::PointedCard;
use super::online::close_connection;
use super::request::Request;
use super::screen::Screen;
use super::state::App;
use super::suspended_game::GameId;
use super::turns::{Turn, promote_waiting_session};
use crate::autopilot::PartnerState;
use crate::challenges::{find_daily_date, is_builtin_challenge};
use crate::progress::{ACHIEVEMENTS, GameStatistics, list_earned_flags};
use crate::sim::expedition::is_paused;

use crate::formats::replay::{Recorder, Replay, ReplayHeader, read_replay};
use crate::formats::scores::{Initials, ScoreEntry, ScoreTable};

use crate::input::{AutofireTimer, Bindings, ButtonLatch, InputSource, KeyLayout, get_ship_buttons};
use crate::sim::{Button, Controls, Game, MAX_PLAYERS, step, to_ticks};
use crate::view::{View, update_view};

/// The minimum time for which the final score is shown, unless the player dismisses it.
const FINAL_SCORE_TICKS: u32 = to_ticks(1.5);
/// How long each number of the countdown after a pause is shown.
pub const COUNTDOWN_STEP_TICKS: u32 = to_ticks(0.4);

/// The player's game, with its view and recording.
pub struct Session {
    pub id: GameId,
    pub header: ReplayHeader,
    pub game: Game,
    pub view: View,
    pub recorder: Recorder,
    /// Set when the game ends. `game` keeps advancing afterwards, as a background.
    pub final_replay: Option<Replay>,
    /// The ship of the only player at this machine, in a game whose other ship is the autopilot's or a peer's.
    pub lone_player_index: Option<usize>,
    /// The state of the autopilot that flies the other ship, if `header.partner` is set.
    pub partner: PartnerState,
    pub is_online: bool,
    /// Present while two players take turns.
    pub turn: Option<Turn>,
    pub latches: [ButtonLatch; MAX_PLAYERS],
    pub autofire_timers: [AutofireTimer; MAX_PLAYERS],
    pub pointed_card: Option<PointedCard>,
    /// Up to the end of the game.
    pub statistics: GameStatistics,
    /// The time until play resumes after a pause.
    pub countdown_ticks: u32,
    /// The player's best result in this kind of game when the session started.
    pub previous_best: Option<u64>,
    /// Whether each achievement was earned when the session started.
    pub initial_achievements: [bool; ACHIEVEMENTS.len()],
}

impl Session {
    pub fn is_finished(&self) -> bool {
        self.final_replay.is_some()
    }

    /// Returns the complete replay of a local game, up to its current tick.
    pub fn to_replay_bytes(&self) -> Vec<u8> {
        self.recorder.to_finalized_bytes(&self.game)
    }

    /// Returns the number of players who share this machine's keys at once.
    pub fn count_local_players(&self) -> usize {
        if self.lone_player_index.is_some() { 1 } else { self.game.players.len() }
    }

    /// Returns the player index of the first local player, who has the mouse.
    pub fn get_first_local_index(&self) -> usize {
        self.lone_player_index.unwrap_or(0)
    }

    /// Returns the player index and the button that `source` controls in this game.
    pub fn find_button(&self, bindings: &Bindings, source: InputSource) -> Option<(usize, Button)> {
        let buttons = get_ship_buttons(&self.game.rules);
        let (index, button) =
            bindings.find_button(source, self.count_local_players(), self.header.layout, buttons)?;
        Some((self.get_first_local_index() + index, button))
    }

    /// Returns the layouts that the key chart lists for this game.
    pub fn get_displayed_layouts(&self) -> impl Iterator<Item = KeyLayout> {
        let player_count = self.count_local_players();
        KeyLayout::get_active(player_count)
            .into_iter()
            .filter(move |&layout| player_count > 1 || layout == self.header.layout)
    }
}

/// Returns the best score of the game's table or day, or the best result of its challenge.
fn find_best_result(app: &App, header: &ReplayHeader) -> Option<u64> {
    if let Some(goal) = header.goal.filter(|_| is_builtin_challenge(header)) {
        app.progress.challenges.get(&goal.name).get_best(goal.measure)
    } else if let Some(date) = find_daily_date(header) {
        app.progress.daily.find_best_score(date)
    } else {
        app.scores
            .table(ScoreTable::from_header(header))
            .next()
            .filter(|_| header.ranked)
            .map(|entry| entry.score)
    }
}

/// Creates a session for the game of `header`, at tick 0.
pub fn create_new_session(app: &App, id: GameId, header: ReplayHeader) -> Session {
    create_session(app, id, header, header.create_game(), Recorder::new(&header), GameStatistics::default())
}

/// Creates a session for `game`, whose tick is nonzero when resuming.
pub fn create_session(
    app: &App,
    id: GameId,
    header: ReplayHeader,
    game: Game,
    recorder: Recorder,
    statistics: GameStatistics,
) -> Session {
    let previous_best = find_best_result(app, &header);
    let best_score = previous_best.filter(|_| header.goal.is_none_or(|goal| !goal.measure.is_time()));
    let view = View::with_high_score(&game, best_score.unwrap_or(0));
    Session {
        lone_player_index: header.partner.map(|_| header.is_partner_first.into()),
        partner: PartnerState::default(),
        is_online: false,
        turn: None,
        id,
        header,
        game,
        view,
        recorder,
        final_replay: None,
        latches: Default::default(),
        autofire_timers: Default::default(),
        pointed_card: None,
        statistics,
        countdown_ticks: 0,
        previous_best,
        initial_achievements: list_earned_flags(&app.progress),
    }
}

/// Opens the pause menu and discards latched presses. Does nothing unless the game is running.
pub fn pause_game(app: &mut App) {
    if app.screen() == Screen::Playing
        && let Some(session) = &mut app.session
    {
        (session.latches, session.pointed_card) = Default::default();
        app.set_root_screen(Screen::Paused);
    }
}

/// Delays the next tick by a countdown, unless an offer holds the field still anyway.
pub fn start_countdown(session: &mut Session) {
    session.countdown_ticks = if is_paused(&session.game) { 0 } else { 3 * COUNTDOWN_STEP_TICKS };
}

pub fn resume_game(app: &mut App) {
    app.session.iter_mut().for_each(start_countdown);
    app.set_root_screen(Screen::Playing);
}

/// Requests that the game of `session` be saved at its current tick, to be continued.
pub fn request_suspension(requests: &mut Vec<Request>, session: &Session) {
    requests.push(Request::SaveSuspendedGame(session.id, session.to_replay_bytes()));
}

/// Pauses an unfinished game and requests that it be saved. Submits pending initials, and leaves an online game.
pub fn suspend_session(app: &mut App) {
    if app.screen() == Screen::Initials {
        submit_initials(app);
    }
    close_connection(app);
    pause_game(app);
    if let Some(session) = app.session.as_ref().filter(|session| !session.is_finished()) {
        request_suspension(&mut app.requests, session);
    }
}

/// Suspends the session and returns to the title screen.
pub fn quit_to_title(app: &mut App) {
    suspend_session(app);
    promote_waiting_session(app);
    restart_demo(app);
    app.set_root_screen(Screen::Title);
}

/// Finishes the session at the current tick of its game.
pub fn finish_game(app: &mut App) {
    if let Some(session) = &app.session {
        finish_session(app, session.to_replay_bytes());
    }
}

/// Shows the final score of `replay_bytes`. Saving is requested first, so that a crash during initials entry loses no score.
pub fn finish_session(app: &mut App, replay_bytes: Vec<u8>) {
    if let Some(session) = &mut app.session {
        session.final_replay = Some(read_replay(&replay_bytes).expect("a recorder writes a valid replay"));
        app.requests.push(Request::SaveFinishedGame(session.id, replay_bytes));
    }
    app.set_root_screen(Screen::FinalScore(FINAL_SCORE_TICKS));
}

/// Opens the entry of initials if the game is in its table, and otherwise the report.
pub fn open_results(app: &mut App) {
    app.set_root_screen(if find_session_entry(app).is_some() { Screen::Initials } else { Screen::GameOver });
}

/// Advances a finished game by `ticks` without input, as the background of the screens that follow it.
pub fn advance_finished_game(app: &mut App, ticks: u32) {
    let Some(Session { game, view, final_replay: Some(_), .. }) = &mut app.session else { return };
    for _ in 0..ticks {
        step(game, Controls::default());
        update_view(view, game);
    }
}

/// Returns the zero-based rank and the entry of the session's game, if it is in its high-score table.
pub fn find_session_entry(app: &App) -> Option<(usize, ScoreEntry)> {
    let header = app.session.as_ref().map(|session| &session.header).filter(|header| header.ranked)?;
    let entries = app.scores.table(ScoreTable::from_header(header)).copied();
    entries.enumerate().find(|(_, entry)| entry.seed == header.seed)
}

/// Saves `app.initials` to the session's entry, and opens the report.
pub fn submit_initials(app: &mut App) {
    app.set_root_screen(Screen::GameOver);
    if let Some((_, entry)) = find_session_entry(app) {
        let has_second = std::mem::take(&mut app.initials_player_index) > 0;
        let initials = Initials(app.initials[0], has_second.then_some(app.initials[1]));
        app.requests.push(Request::SaveInitials(ScoreEntry { initials, ..entry }));
    }
}
