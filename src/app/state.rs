//! The app's state, and navigation on its stack of screens.

use super::demo::Demo;
use super::gif_export::GifExport;
use super::notices::Notices;
use super::online::Online;
use super::overrides::GameOverrides;
use super::pacing::compute_display_frame_rate;
use super::player_setup::{PlayerSetup, get_player_setup};
use super::request::Request;
use super::screen::{HIGH_SCORES_BACK_INDEX, Screen};
use super::screens::replay_viewer::ReplayViewer;
use super::session::Session;
use super::suspended_game::{GameId, SuspendedGame};
use crate::audio::AudioState;
use crate::challenges::{BUILTIN_CHALLENGES, BuiltinChallenge};
use crate::formats::progress::Progress;
use crate::formats::replay::{Replay, ReplayHeader};
use crate::formats::rule_file::Challenge;
use crate::formats::scores::{Initials, Letters, ScoreTable, Scores};
use crate::formats::settings::{ExpeditionChoice, FrameRate, Settings};
use crate::input::{Bindings, HeldInputs, Key, Keymap, MAX_PAD_COUNT, MenuAction, PointerTracker};
use crate::math::Vec2;
use crate::modes::Mode;
use crate::progress::GameStatistics;
use crate::sim::{MAX_PLAYERS, Rules, to_ticks};
use fastrand::Rng;
use jiff::civil::Date;
use std::ops::Range;

const MENU_FRAME_RATE: f32 = 60.0;
/// The frame rate of [`FrameRate::Display`] if the refresh rate is unknown.
const FALLBACK_FRAME_RATE: f32 = 60.0;
/// Presenting a frame costs far more than drawing it, so an idle menu presents fewer.
const IDLE_FRAME_RATE: f32 = 30.0;
const IDLE_TIMEOUT_TICKS: u32 = to_ticks(15.0);
/// Reserved at startup, so that opening a screen does not allocate.
const SCREEN_STACK_CAPACITY: usize = 8;
/// Seeds stay below this, since every JSON or TOML parser represents 53-bit integers exactly.
const SEED_LIMIT: u64 = 1 << 53;

#[derive(Clone, Copy)]
struct OpenScreen {
    screen: Screen,
    /// The index of the selected row, cell or page.
    cursor: usize,
}

/// All user-interface state.
pub struct App {
    /// The current settings. The caller saves them when they change.
    pub settings: Settings,
    /// The high scores.
    pub scores: Scores,
    /// What the player has earned.
    pub progress: Progress,
    /// The date in UTC, which selects the daily expedition.
    pub today: Date,
    /// Mixer commands that are queued for the audio output.
    pub audio: AudioState,
    /// Pending requests, oldest first.
    pub requests: Vec<Request>,
    /// Whether the last drawn frame is stale.
    pub needs_redraw: bool,
    /// The refresh rate of the window's display in hertz, if it is known.
    pub refresh_rate: Option<f32>,
    /// The connection to another player, and the requests for its socket.
    pub online: Box<Online>,
    /// The keyboard layout.
    pub keymap: Keymap,
    pub(super) overrides: GameOverrides,
    /// Indexed by [`Mode`]. Like `online` and `gif_export`, they are too large for the stack.
    pub(super) demos: Vec<Demo>,
    /// The built-in challenges, which are parsed when their screen first opens.
    pub(super) challenges: Vec<Challenge>,
    pub(super) gif_export: Option<Box<GifExport>>,
    pub(super) session: Option<Session>,
    /// The game of the player whose turn is next.
    pub(super) waiting_session: Option<Session>,
    pub(super) suspended_games: Vec<SuspendedGame>,
    pub(super) replay_viewer: Option<ReplayViewer>,
    pub(super) notices: Notices,
    /// Each player's initials, which are also the default for the next high score.
    pub(super) initials: [Letters; MAX_PLAYERS],
    /// The player whose initials are being edited.
    pub(super) initials_player_index: usize,
    /// The bindings that Reset All replaced.
    pub(super) bindings_before_reset: Option<Bindings>,
    /// The bindings and the mouse steering setting that a preset replaced.
    pub(super) custom_controls: Option<(Bindings, bool)>,
    pub(super) held_inputs: HeldInputs,
    pub(super) pointer: PointerTracker,
    /// How long the pointer has rested on the escape button.
    pub(super) escape_hover_ticks: u32,
    /// Whether each player's last press came from a gamepad.
    pub(super) uses_gamepad: [bool; MAX_PLAYERS],
    /// The direction of each gamepad's stick, by slot.
    pub(super) stick_aims: [Option<Vec2>; MAX_PAD_COUNT],
    /// The key of the last press, if the character that it types counts as text.
    pub(super) typing_key: Option<Key>,
    /// Whether another window has the focus.
    pub(super) in_background: bool,
    /// Ticks since the last input.
    pub(super) idle_ticks: u32,
    /// Whether the last update changed the scene.
    pub(super) is_animating: bool,
    /// Generates each game's seed.
    pub(super) seed_rng: Rng,
    /// Never empty. The last screen is the current one.
    screen_stack: Vec<OpenScreen>,
}

impl App {
    /// Creates an app on the title screen. Each game's seed derives from `seed`.
    pub fn new(mut settings: Settings, overrides: GameOverrides, seed: u64) -> Self {
        let ExpeditionChoice { tier, hull } = settings.expedition;
        settings.expedition =
            ExpeditionChoice { tier: overrides.tier.unwrap_or(tier), hull: overrides.hull.unwrap_or(hull) };
        let mut seed_rng = Rng::with_seed(seed);
        let mut screen_stack = Vec::with_capacity(SCREEN_STACK_CAPACITY);
        screen_stack.push(OpenScreen { screen: Screen::Title, cursor: 0 });
        let demo_header = overrides.create_selected_header(&settings, seed_rng.u64(..));
        Self {
            settings,
            scores: Scores::default(),
            progress: Progress::default(),
            audio: AudioState::default(),
            requests: Vec::new(),
            needs_redraw: true,
            refresh_rate: None,
            keymap: Keymap::US,
            overrides,
            today: Date::default(),
            demos: Mode::ALL.into_iter().map(|mode| Demo::new(mode, &demo_header)).collect(),
            challenges: Vec::new(),
            gif_export: None,
            session: None,
            waiting_session: None,
            online: Box::default(),
            suspended_games: Vec::new(),
            replay_viewer: None,
            notices: Notices::default(),
            initials: [Initials::BLANK.0; _],
            initials_player_index: 0,
            bindings_before_reset: None,
            custom_controls: None,
            held_inputs: HeldInputs::default(),
            pointer: PointerTracker::default(),
            escape_hover_ticks: 0,
            uses_gamepad: [false; _],
            stick_aims: [None; MAX_PAD_COUNT],
            typing_key: None,
            in_background: false,
            idle_ticks: 0,
            is_animating: true,
            seed_rng,
            screen_stack,
        }
    }

    /// Returns the current screen.
    pub fn screen(&self) -> Screen {
        self.screen_stack[self.screen_stack.len() - 1].screen
    }

    /// Returns the player's game, if there is one.
    #[cfg(test)]
    pub fn game(&self) -> Option<&crate::sim::Game> {
        self.session.as_ref().map(|session| &session.game)
    }

    /// Returns the view of the player's game, if there is one.
    #[cfg(test)]
    pub fn view(&self) -> Option<&crate::view::View> {
        self.session.as_ref().map(|session| &session.view)
    }

    /// Returns the running game's ID and its replay, up to its last whole second.
    pub fn recording(&self) -> Option<(GameId, &[u8])> {
        let session = self.session.as_ref().filter(|_| self.screen() == Screen::Playing)?;
        Some((session.id, session.recorder.as_bytes()))
    }

    /// Returns the replay of each game that Continue offers, apart from the session.
    #[cfg(test)]
    pub fn list_suspended_games(&self) -> impl Iterator<Item = &Replay> {
        self.suspended_games.iter().map(|game| &game.replay)
    }

    /// Returns the statistics of the game `id`, if it is the session's and is over.
    pub fn find_final_statistics(&self, id: GameId) -> Option<&GameStatistics> {
        self.session
            .as_ref()
            .filter(|session| session.id == id && session.is_finished())
            .map(|session| &session.statistics)
    }

    /// Returns the rules of the game in progress, or behind the title screen those that Play would start.
    pub(super) fn get_current_rules(&self) -> Rules {
        let session = self.session.as_ref().filter(|_| self.root_screen() != Screen::Title);
        session.map_or_else(|| self.create_next_header(0).rules, |session| session.game.rules)
    }

    pub(super) fn unfinished_session(&self) -> Option<&Session> {
        self.session.as_ref().filter(|session| !session.is_finished())
    }

    /// Returns true while a game or a replay is advancing. The demo game behind the menus does not count.
    pub fn is_playing(&self) -> bool {
        matches!(self.screen(), Screen::Playing | Screen::ReplayViewer) && self.is_animating
    }

    /// Returns how many times per second to poll for input and, if needed, redraw.
    pub fn frame_rate(&self) -> f32 {
        if self.is_playing() {
            self.get_game_frame_rate()
        } else if self.online.connection.is_none()
            && (self.in_background || self.idle_ticks > IDLE_TIMEOUT_TICKS)
        {
            IDLE_FRAME_RATE
        } else {
            MENU_FRAME_RATE
        }
    }

    /// Returns the frames per second that `settings.frame_rate` selects on the current display.
    pub(super) fn get_game_frame_rate(&self) -> f32 {
        match self.settings.frame_rate {
            FrameRate::Fixed60 => 60.0,
            FrameRate::Fixed120 => 120.0,
            FrameRate::Display => {
                self.refresh_rate.and_then(compute_display_frame_rate).unwrap_or(FALLBACK_FRAME_RATE)
            }
        }
    }

    /// Returns true while a replay is fast-forwarding, when the caller should not sleep between frames.
    pub fn is_fast_forwarding(&self) -> bool {
        self.screen() == Screen::Resuming || self.replay_viewer.as_ref().is_some_and(ReplayViewer::is_seeking)
    }

    /// Returns the header of the game that Play would start with `seed`. A locked tier or hull is unranked.
    pub(super) fn create_next_header(&self, seed: u64) -> ReplayHeader {
        self.create_header(get_player_setup(self), seed)
    }

    /// Returns the header of the game that Host would start with `seed`.
    pub(super) fn create_online_header(&self, seed: u64) -> ReplayHeader {
        self.create_header(PlayerSetup::Two, seed)
    }

    pub(super) fn draw_seed(&mut self) -> u64 {
        self.seed_rng.u64(..SEED_LIMIT)
    }

    fn create_header(&self, setup: PlayerSetup, seed: u64) -> ReplayHeader {
        let (mut settings, mut overrides) = (self.settings, self.overrides);
        setup.apply(&mut settings, &mut overrides);
        let header = overrides.create_selected_header(&settings, seed);
        let is_unlocked =
            header.rules.expedition.is_none_or(|rules| self.progress.unlocks.is_unlocked(&rules));
        ReplayHeader { ranked: header.ranked && is_unlocked, ..header }
    }

    /// Returns the screen at the bottom of the stack, which determines the background.
    pub(super) fn root_screen(&self) -> Screen {
        self.screen_stack[0].screen
    }

    pub(super) fn cursor(&self) -> usize {
        self.screen_stack[self.screen_stack.len() - 1].cursor
    }

    pub(super) fn set_cursor(&mut self, cursor: usize) {
        self.replace_screen(self.screen(), cursor);
    }

    /// Moves the cursor one step in the direction of `action`, wrapping within `0..item_count`.
    pub(super) fn move_cursor(&mut self, action: MenuAction, item_count: usize) {
        self.set_cursor(action.wrap_index(self.cursor(), item_count));
    }

    /// Replaces the current screen. A held direction keeps repeating.
    pub(super) fn replace_screen(&mut self, screen: Screen, cursor: usize) {
        self.screen_stack.pop();
        self.screen_stack.push(OpenScreen { screen, cursor });
    }

    /// Opens `screen` on top of the current one.
    pub(super) fn push_screen(&mut self, screen: Screen, cursor: usize) {
        self.screen_stack.push(OpenScreen { screen, cursor });
        self.held_inputs.stop_repeat();
    }

    /// Closes the current screen, or requests [`Request::Quit`] if it is the only one.
    pub(super) fn pop_screen(&mut self) {
        self.held_inputs.stop_repeat();
        if self.screen_stack.len() > 1 {
            self.screen_stack.pop();
        } else {
            self.requests.push(Request::Quit);
        }
    }

    /// Closes every screen and opens `screen`.
    pub(super) fn set_root_screen(&mut self, screen: Screen) {
        self.screen_stack.clear();
        self.replay_viewer = None;
        self.push_screen(screen, 0);
    }
}

/// Opens the high-score screen at `table`, or at the default mode's if its mode has none, and requests a reload.
pub(super) fn open_high_scores(app: &mut App, table: ScoreTable) {
    let table = ScoreTable::all()
        .find(|&other| other == table)
        .unwrap_or(ScoreTable { mode: Mode::default(), ..table });
    app.requests.push(Request::ReloadScores);
    app.push_screen(Screen::HighScores(table), HIGH_SCORES_BACK_INDEX);
}

/// Opens the grid of challenges at the one named `selected_name`, or else at the first.
pub(super) fn open_challenges(app: &mut App, selected_name: &str) {
    if app.challenges.is_empty() {
        app.challenges = BUILTIN_CHALLENGES.iter().map(BuiltinChallenge::load).collect();
    }
    let cursor = BUILTIN_CHALLENGES.iter().position(|challenge| challenge.name == selected_name);
    app.push_screen(Screen::Challenges, cursor.unwrap_or(0));
}

/// Opens the viewer on `tick_range` of `replay`. If `standalone`, closing the viewer exits the program.
pub fn open_replay_viewer(app: &mut App, replay: Replay, tick_range: Range<u32>, standalone: bool) {
    if standalone {
        app.set_root_screen(Screen::ReplayViewer);
    } else if app.screen() != Screen::ReplayViewer {
        app.push_screen(Screen::ReplayViewer, 0);
    }
    app.replay_viewer = Some(ReplayViewer::new(replay, tick_range));
}

/// Closes the replay viewer, which is the current screen.
pub(super) fn close_replay_viewer(app: &mut App) {
    app.replay_viewer = None;
    app.pop_screen();
}
