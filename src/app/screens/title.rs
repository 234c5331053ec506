//! The title screen: a card for each mode, and the main menu.

use crate::app::demo::restart_demo;
use crate::app::new_game::{GameSource, request_new_game};
use crate::app::player_setup::{PlayerSetup, get_player_setup, list_player_setups, select_player_setup};
use crate::app::screen::Screen;
use crate::app::state::{App, open_challenges, open_high_scores};
use crate::app::suspended_game::{count_unfinished_games, cycle_unfinished_games};
use crate::app::widgets::game_summary::draw_unfinished_game_line;
use crate::app::widgets::key_chart::draw_key_chart;
use crate::app::widgets::menu::{Menu, MenuRow, MenuValue, WIDE_MENU_X, draw_menu, find_menu_target};
use crate::app::widgets::mode_cards::{draw_mode_cards, find_mode_card};
use crate::app::widgets::target::{Click, Target};
use crate::formats::replay::ReplayHeader;
use crate::formats::scores::ScoreTable;
use crate::input::{KeyLayout, MenuAction};
use crate::math::{Vec2, vec2};
use crate::modes::Mode;
use crate::raster::Rect;
use crate::view::page::{Page, fit_text_height};
use crate::view::style::{GREY, PALE_BLUE, WHITE};

const SUBTITLE_Y: f32 = 392.0;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Item {
    Continue,
    Play,
    Players,
    Online,
    Daily,
    Challenges,
    HighScores,
    Achievements,
    Settings,
    Help,
    Quit,
}

fn get_items(app: &App) -> &'static [Item] {
    use Item::*;
    const ITEMS: &[Item] =
        &[Continue, Play, Players, Online, Daily, Challenges, HighScores, Achievements, Settings, Help, Quit];
    if count_unfinished_games(app) > 0 { ITEMS } else { &ITEMS[1..] }
}

pub fn build_menu(app: &App) -> Menu {
    let rows = get_items(app).iter().map(|item| match item {
        Item::Continue => match count_unfinished_games(app) {
            1 => MenuRow::new("continue"),
            game_count => MenuRow::with_value("continue", MenuValue::Count(game_count, "games")),
        },
        Item::Play => MenuRow::new("play"),
        Item::Players => MenuRow::with_value("players", MenuValue::Text(get_player_setup(app).label())),
        Item::Online => MenuRow::new("online"),
        Item::Daily => MenuRow::new("daily expedition"),
        Item::Challenges => MenuRow::new("challenges"),
        Item::HighScores => MenuRow::new_button("high scores", true),
        Item::Achievements => MenuRow::new_button("achievements", false),
        Item::Settings => MenuRow::new_button("settings", false),
        Item::Help => MenuRow::new_button("help", false),
        Item::Quit => MenuRow::new_button("quit", false),
    });
    let y = if count_unfinished_games(app) > 0 { 450.0 } else { 470.0 };
    Menu::new(vec2(WIDE_MENU_X, y), rows, Some(app.cursor()))
}

pub fn find_target(app: &App, bounds: Rect, point: Vec2) -> Option<Target> {
    let card = find_mode_card(bounds, point).map(|mode| Target {
        cursor: None,
        click: Click::ModeCard(mode),
        is_adjustable: false,
    });
    card.or_else(|| find_menu_target(&build_menu(app), point))
}

/// A click on the selected card plays it, and a click on another selects it.
pub fn handle_card_click(app: &mut App, mode: Mode) {
    if mode == app.settings.mode { activate_item(app, Item::Play) } else { select_mode(app, mode) }
}

pub fn handle_action(app: &mut App, action: MenuAction) {
    let (items, menu, cursor) = (get_items(app), build_menu(app), app.cursor());
    match action {
        MenuAction::Left | MenuAction::Right if menu.find_line(cursor).len() == 1 => {
            adjust_item(app, items[cursor], action)
        }
        MenuAction::Accept => activate_item(app, items[cursor]),
        // Back only selects Quit, so that an accidental Esc does not exit.
        MenuAction::Back => app.set_cursor(items.len() - 1),
        direction => app.set_cursor(menu.find_next_index(cursor, direction)),
    }
}

fn activate_item(app: &mut App, item: Item) {
    match item {
        Item::Continue if app.unfinished_session().is_some() => app.set_root_screen(Screen::Paused),
        Item::Continue => app.push_screen(Screen::Resuming, 0),
        Item::Play if app.overrides.rules.is_none() && app.settings.mode.rules().expedition.is_some() => {
            app.push_screen(Screen::ExpeditionSetup(app.settings.expedition), 0);
        }
        Item::Play => request_new_game(app, KeyLayout::Arrows, GameSource::Settings),
        Item::Players => adjust_item(app, item, MenuAction::Right),
        Item::Online => app.push_screen(Screen::OnlineMenu, 0),
        Item::Daily => app.push_screen(Screen::Daily, 0),
        Item::Challenges => open_challenges(app, ""),
        Item::HighScores => {
            open_high_scores(app, ScoreTable { mode: app.settings.mode, players: app.settings.players });
        }
        Item::Achievements => app.push_screen(Screen::Achievements, 0),
        Item::Settings => app.push_screen(Screen::Settings, 0),
        Item::Help => app.push_screen(Screen::Help, 0),
        Item::Quit => app.pop_screen(),
    }
}

/// Changes the value of `item`. On an item with no value, it selects the next card and Play.
fn adjust_item(app: &mut App, item: Item, direction: MenuAction) {
    match item {
        Item::Continue if count_unfinished_games(app) > 1 => {
            cycle_unfinished_games(app, direction == MenuAction::Right)
        }
        Item::Players => {
            let (mut setups, current) = (list_player_setups(app), get_player_setup(app));
            let index = setups.clone().position(|setup| setup == current).unwrap_or(0);
            let next_index = direction.wrap_index(index, setups.clone().count());
            select_player_setup(app, setups.nth(next_index).unwrap_or(current));
            restart_demo(app);
        }
        _ => select_mode(app, Mode::ALL[direction.wrap_index(app.settings.mode as usize, Mode::ALL.len())]),
    }
}

/// Selects the card of `mode`, unless the command line has fixed the rules, and then Play.
fn select_mode(app: &mut App, mode: Mode) {
    if app.overrides.rules.is_none() {
        app.settings.mode = mode;
    }
    app.set_cursor(usize::from(count_unfinished_games(app) > 0));
}

pub fn draw_screen(page: &mut Page, app: &App) {
    let next_header = app.create_next_header(0);
    page.draw_centred(80.0, 64.0, WHITE, "asteroids");
    draw_mode_cards(page, app);
    draw_subtitle(page, app, &next_header);
    draw_menu(page, &build_menu(app));
    // Enter starts a game with the arrows. Help lists the other layouts.
    let local_count = if get_player_setup(app) == PlayerSetup::Two { 2 } else { 1 };
    let layouts = KeyLayout::get_active(local_count)
        .into_iter()
        .filter(|&layout| local_count > 1 || layout == KeyLayout::Arrows);
    draw_key_chart(page, 825.0, app, &next_header.rules, layouts);
    page.draw_centred(955.0, 14.0, GREY, "arrows choose · enter confirms");
}

/// Describes what the selected item leads to.
fn draw_subtitle(page: &mut Page, app: &App, next_header: &ReplayHeader) {
    let text = match get_items(app)[app.cursor()] {
        Item::Continue => return draw_unfinished_game_line(page, app, SUBTITLE_Y),
        Item::Players => get_player_setup(app).describe(&next_header.rules),
        Item::Online => "play with a friend on another machine",
        Item::Daily => "a new run each day, the same for everyone",
        Item::Challenges => "short games with one idea and three medals",
        _ if let Some(date) = next_header.daily => {
            return page.draw_centred(
                SUBTITLE_Y,
                17.0,
                PALE_BLUE,
                format_args!("the daily expedition of {date}"),
            );
        }
        _ if let Some(challenge) = &app.overrides.challenge => &challenge.description,
        _ if next_header.ranked || next_header.partner.is_some() || next_header.rules.versus.is_some() => {
            next_header.mode.summary()
        }
        _ => "a custom game, which enters no score table",
    };
    page.draw_centred(SUBTITLE_Y, fit_text_height(text, 17.0, 980.0), PALE_BLUE, text);
}
