//! The pause menu.

use crate::app::new_game::restart_game;
use crate::app::screen::Screen;
use crate::app::session::{quit_to_title, resume_game};
use crate::app::state::App;
use crate::app::widgets::key_chart::draw_key_chart;
use crate::app::widgets::menu::{Menu, MenuRow, NARROW_MENU_X, draw_menu};
use crate::input::MenuAction;
use crate::math::vec2;
use crate::view::page::Page;

#[derive(Clone, Copy)]
enum Item {
    Resume,
    Restart,
    Settings,
    Help,
    QuitToTitle,
}

fn get_items(app: &App) -> &'static [Item] {
    use Item::*;
    if app.online.is_playing() {
        &[Resume, Settings, Help, QuitToTitle]
    } else {
        &[Resume, Restart, Settings, Help, QuitToTitle]
    }
}

pub fn build_menu(app: &App) -> Menu {
    let rows = get_items(app).iter().map(|item| match item {
        Item::Resume => MenuRow::new("resume"),
        Item::Restart => MenuRow::new("restart"),
        Item::Settings => MenuRow::new("settings"),
        Item::Help => MenuRow::new("help"),
        Item::QuitToTitle if app.online.is_playing() => MenuRow::new("leave the game"),
        Item::QuitToTitle => MenuRow::new("quit to title"),
    });
    Menu::new(vec2(NARROW_MENU_X, 240.0), rows, Some(app.cursor()))
}

pub fn handle_action(app: &mut App, action: MenuAction) {
    match action {
        MenuAction::Up | MenuAction::Down => app.move_cursor(action, get_items(app).len()),
        MenuAction::Left | MenuAction::Right => {}
        MenuAction::Accept => activate_item(app, get_items(app)[app.cursor()]),
        MenuAction::Back => activate_item(app, Item::Resume),
    }
}

fn activate_item(app: &mut App, item: Item) {
    match item {
        Item::Resume => resume_game(app),
        Item::Restart => restart_game(app, None),
        Item::Settings => app.push_screen(Screen::Settings, 0),
        Item::Help => app.push_screen(Screen::Help, 0),
        Item::QuitToTitle => quit_to_title(app),
    }
}

pub fn draw_screen(page: &mut Page, app: &App) {
    let Some(session) = &app.session else { return };
    // Nothing is drawn at the centre of the page, where the ship often is.
    page.draw_heading(180.0, "paused");
    draw_menu(page, &build_menu(app));
    let layouts = session.get_displayed_layouts();
    draw_key_chart(page, 760.0, app, &session.game.rules, layouts);
}
