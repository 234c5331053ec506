//! The report after a game, and its menu.

use crate::app::gif_export::GifExport;
use crate::app::new_game::restart_game;
use crate::app::request::Request;
use crate::app::screen::Screen;
use crate::app::session::{Session, quit_to_title};
use crate::app::share_line::format_share_line;
use crate::app::state::{App, open_challenges, open_high_scores, open_replay_viewer};
use crate::app::turns::pass_turn;
use crate::app::widgets::game_report::draw_game_report;
use crate::app::widgets::menu::{Menu, MenuRow, draw_menu};
use crate::app::widgets::slider::{Slider, draw_slider};
use crate::formats::scores::ScoreTable;
use crate::input::{InputSource, KeyLayout, MenuAction, PadButton};
use crate::math::vec2;
use crate::raster::Align;
use crate::view::page::Page;
use crate::view::style::AMBER;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Item {
    PlayAgain,
    WatchReplay,
    SaveGif,
    CopyResult,
    Challenges,
    HighScores,
    QuitToTitle,
}

/// The index of the first item on the second line.
const SECOND_LINE_INDEX: usize = 3;

fn list_items(app: &App) -> [Item; 5] {
    let fourth_item = match app.session.as_ref().map(|session| &session.header) {
        Some(header) if header.daily.is_some() => Item::CopyResult,
        Some(header) if header.goal.is_some() => Item::Challenges,
        _ => Item::HighScores,
    };
    [Item::PlayAgain, Item::WatchReplay, Item::SaveGif, fourth_item, Item::QuitToTitle]
}

pub fn build_menu(app: &App) -> Menu {
    let labels = list_items(app).map(|item| match item {
        Item::PlayAgain if app.waiting_session.is_some() => "next player",
        Item::PlayAgain => "play again",
        Item::WatchReplay => "watch replay",
        Item::SaveGif => "save gif",
        Item::CopyResult => "copy result",
        Item::Challenges => "challenges",
        Item::HighScores => "high scores",
        Item::QuitToTitle => "quit to title",
    });
    let rows =
        (0..).zip(labels).map(|(index, label)| MenuRow::new_button(label, index % SECOND_LINE_INDEX == 0));
    Menu::new(vec2(0.0, 790.0), rows, Some(app.cursor()))
}

/// Handles the keys that activate an item in one press. Returns true if it consumed the press.
pub fn handle_press(app: &mut App, source: InputSource) -> bool {
    let item = match source {
        InputSource::Key(key) => {
            match app.keymap.get_symbol(key).and_then(|symbol| app.keymap.to_alphanumeric(key, symbol)) {
                Some(b'R') => Item::WatchReplay,
                Some(b'G') => Item::SaveGif,
                Some(b'C') if list_items(app).contains(&Item::CopyResult) => Item::CopyResult,
                _ => return false,
            }
        }
        InputSource::Pad(_, PadButton::West) => Item::WatchReplay,
        InputSource::Pad(_, PadButton::North) => Item::SaveGif,
        _ => return false,
    };
    activate_item(app, item);
    true
}

pub fn handle_action(app: &mut App, action: MenuAction) {
    match action {
        MenuAction::Accept => activate_item(app, list_items(app)[app.cursor()]),
        MenuAction::Back => activate_item(app, Item::QuitToTitle),
        direction => app.set_cursor(build_menu(app).find_next_index(app.cursor(), direction)),
    }
}

fn activate_item(app: &mut App, item: Item) {
    let Some(session @ Session { final_replay: Some(replay), .. }) = &app.session else {
        return quit_to_title(app);
    };
    match item {
        Item::PlayAgain if app.waiting_session.is_some() => {
            pass_turn(app);
            app.set_root_screen(Screen::Playing);
        }
        Item::PlayAgain => restart_game(app, Some(KeyLayout::Arrows)),
        Item::WatchReplay => open_replay_viewer(app, replay.clone(), 0..u32::MAX, false),
        Item::SaveGif if app.gif_export.is_some() => {}
        Item::SaveGif => {
            app.gif_export = Some(GifExport::new(replay.clone(), session.statistics.get_best_moment()).into())
        }
        Item::CopyResult => app.requests.push(Request::CopyText(format_share_line(session).to_string())),
        Item::Challenges => {
            let name = session.header.goal.unwrap_or_default().name;
            quit_to_title(app);
            open_challenges(app, &name);
        }
        Item::HighScores => open_high_scores(app, ScoreTable::from_header(&session.header)),
        Item::QuitToTitle => quit_to_title(app),
    }
}

fn get_rematch_status(app: &App) -> Option<&'static str> {
    match app.online.connection.as_ref()? {
        connection if connection.is_next_game_requested() => Some("waiting for the other player"),
        connection => {
            connection.is_next_game_requested_by_peer().then_some("the other player wants to play again")
        }
    }
}

pub fn draw_screen(page: &mut Page, app: &App) {
    draw_game_report(page, app);
    draw_menu(page, &build_menu(app));
    let position = vec2(0.0, 905.0);
    if let Some(export) = &app.gif_export {
        page.draw_text(position - vec2(90.0, 0.0), 15.0, Align::Right, AMBER, "making the gif");
        draw_slider(
            page,
            Slider { centre: position + vec2(130.0, 0.0), width: 380.0 },
            export.estimate_progress(),
            AMBER,
        );
    } else if let Some(status) = get_rematch_status(app) {
        page.draw_text(position, 17.0, Align::Centre, AMBER, status);
    } else {
        let [replay, gif] = if app.uses_gamepad[0] { ["x", "y"] } else { ["r", "g"] };
        let has_copy_key = list_items(app).contains(&Item::CopyResult) && !app.uses_gamepad[0];
        let copy = if has_copy_key { " · c copy" } else { "" };
        page.draw_hint_at(position, format_args!("{replay} replay · {gif} gif of the best moment{copy}"));
    }
}
