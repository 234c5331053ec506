//! Chooses the header of a new game, and asks before that game ends an unfinished one.

use super::online::request_rematch;
use super::player_setup::{PlayerSetup, get_player_setup, select_player_setup};
use super::request::Request;
use super::screen::{NewGamePrompt, Screen};
use super::session::{create_new_session, pause_game, quit_to_title, request_suspension};
use super::state::App;
use super::suspended_game::{GameId, find_paired_game, move_session_to_suspended_games};
use super::turns::{SECOND_SEED_BIT, get_paired_header, pair_sessions};
use crate::challenges::{BUILTIN_CHALLENGES, create_daily_header};
use crate::formats::replay::ReplayHeader;
use crate::formats::settings::ExpeditionChoice;
use crate::input::KeyLayout;

use crate::sim::to_ticks;
use jiff::civil::Date;

/// How long the confirmation of a new game ignores input after it interrupts play.
const PROMPT_LOCKOUT_TICKS: u32 = to_ticks(0.4);

/// What decides the header of a new game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameSource {
    /// The settings and the command line.
    Settings,
    /// The daily expedition of this date.
    Daily(Date),
    /// The built-in challenge at this index.
    Challenge(usize),
    /// The session's own header.
    Session,
}

/// Returns the source of a restart: a daily expedition or a challenge is repeated exactly.
pub fn get_restart_source(app: &App) -> GameSource {
    let header =
        app.session.as_ref().filter(|_| app.root_screen() != Screen::Title).map(|session| &session.header);
    let is_fixed = header.is_some_and(ReplayHeader::has_fixed_seed);
    if is_fixed { GameSource::Session } else { GameSource::Settings }
}

/// Starts a new game, after a confirmation if that would end an unfinished one.
pub fn request_new_game(app: &mut App, layout: KeyLayout, source: GameSource) {
    // A new game would end the connection, which only Quit to Title does.
    if app.online.connection.is_some() {
        return;
    }
    if keeps_unfinished_games(source)
        || (app.unfinished_session().or(app.waiting_session.as_ref()).is_none()
            && !is_suspended_game_selected(app))
    {
        return start_game(app, layout, source);
    }
    let lockout_ticks = if app.screen() == Screen::Playing { PROMPT_LOCKOUT_TICKS } else { 0 };
    pause_game(app);
    app.push_screen(Screen::ConfirmNewGame(NewGamePrompt { layout, source, lockout_ticks }), 0);
}

/// A game from its own menu is played beside the unfinished ones, which Continue goes on offering.
fn keeps_unfinished_games(source: GameSource) -> bool {
    matches!(source, GameSource::Daily(_) | GameSource::Challenge(_))
}

/// Whether Continue is on offer. From any other screen, a new game leaves the suspended games as they are.
fn is_suspended_game_selected(app: &App) -> bool {
    app.root_screen() == Screen::Title && !app.suspended_games.is_empty()
}

/// Starts a new game. The unfinished game that this ends has its score and replay saved.
pub fn start_game(app: &mut App, layout: KeyLayout, source: GameSource) {
    let repeated_header = app.session.as_ref().map(|session| session.header);
    if keeps_unfinished_games(source) {
        move_session_to_suspended_games(app);
    } else {
        end_unfinished_game(app);
    }
    // The drawn number identifies the game even when its seed is fixed.
    let has_turns = source == GameSource::Settings && get_player_setup(app) == PlayerSetup::Turns;
    let seed = app.draw_seed() & if has_turns { !SECOND_SEED_BIT } else { u64::MAX };
    let header = match (source, repeated_header) {
        (GameSource::Daily(date), _) => create_daily_header(date),
        (GameSource::Challenge(index), _) => BUILTIN_CHALLENGES[index].load().create_header(),
        (GameSource::Session, Some(header)) => header,
        _ => app.create_next_header(seed),
    };
    let header = ReplayHeader { layout, ..header };
    app.session = Some(create_new_session(app, GameId(seed), header));
    if header.daily == Some(app.today) {
        app.progress.daily.insert_streak_day(app.today);
        app.requests.push(Request::SaveProgress);
    }
    if has_turns {
        let second_session =
            create_new_session(app, GameId(seed | SECOND_SEED_BIT), get_paired_header(&header));
        request_suspension(&mut app.requests, &second_session);
        pair_sessions(app, second_session);
    }
    app.set_root_screen(Screen::Playing);
}

/// Two games that take turns end together.
fn end_unfinished_game(app: &mut App) {
    let sessions = [app.waiting_session.take(), app.session.take_if(|session| !session.is_finished())];
    let mut ended_games =
        Vec::from_iter(sessions.iter().flatten().map(|session| (session.id, session.to_replay_bytes())));
    if ended_games.is_empty()
        && is_suspended_game_selected(app)
        && let Some(game) = app.suspended_games.pop()
    {
        let paired_game =
            find_paired_game(app, &game.replay.header).map(|index| app.suspended_games.remove(index));
        ended_games.extend(paired_game.into_iter().chain([game]).map(|game| (game.id, game.bytes)));
    }
    app.requests.extend(ended_games.into_iter().map(|(id, bytes)| Request::SaveFinishedGame(id, bytes)));
}

/// Starts a game with the session's mode, player count, tier and hull, which may differ from the settings.
pub fn restart_game(app: &mut App, new_layout: Option<KeyLayout>) {
    let Some(session) = &app.session else { return };
    let (ReplayHeader { mode, players, layout, rules, partner, .. }, source) =
        (session.header, get_restart_source(app));
    if session.is_online && app.online.connection.is_some() {
        return request_rematch(app);
    } else if session.is_online {
        quit_to_title(app);
        return app.push_screen(Screen::OnlineMenu, 0);
    }
    if source == GameSource::Settings {
        let setup = match partner {
            Some(strength) => PlayerSetup::Partner(strength),
            None if session.turn.is_some() => PlayerSetup::Turns,
            None if players == 2 => PlayerSetup::Two,
            None => PlayerSetup::One,
        };
        app.settings.mode = mode;
        select_player_setup(app, setup);
        if let Some(rules) = rules.expedition.filter(|_| app.overrides.rules.is_none()) {
            app.settings.expedition = ExpeditionChoice { tier: rules.tier, hull: rules.hull };
        }
    }
    request_new_game(app, new_layout.unwrap_or(layout), source);
}
