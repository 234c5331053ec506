//! The confirmation before a new game ends an unfinished one.

use crate::app::new_game::start_game;
use crate::app::screen::{NewGamePrompt, Screen};
use crate::app::state::App;
use crate::app::widgets::game_summary::draw_unfinished_game_line;
use crate::app::widgets::menu::{Menu, MenuRow, NARROW_MENU_X, draw_menu};
use crate::input::MenuAction;
use crate::math::vec2;
use crate::view::page::Page;

/// Cancel is first, so that Accept alone discards nothing.
const LABELS: [&str; 2] = ["keep it", "new game"];
const CONFIRM_INDEX: usize = 1;

pub fn build_menu(app: &App) -> Menu {
    Menu::new(vec2(NARROW_MENU_X, 570.0), LABELS.map(MenuRow::new), Some(app.cursor()))
}

pub fn handle_action(app: &mut App, prompt: NewGamePrompt, action: MenuAction) {
    match action {
        MenuAction::Back => app.pop_screen(),
        _ if prompt.lockout_ticks > 0 => {}
        MenuAction::Up | MenuAction::Down => app.move_cursor(action, LABELS.len()),
        MenuAction::Left | MenuAction::Right => {}
        MenuAction::Accept if app.cursor() == CONFIRM_INDEX => start_game(app, prompt.layout, prompt.source),
        MenuAction::Accept => app.pop_screen(),
    }
}

pub fn update_screen(app: &mut App, prompt: NewGamePrompt, ticks: u32) {
    let prompt = NewGamePrompt { lockout_ticks: prompt.lockout_ticks.saturating_sub(ticks), ..prompt };
    app.replace_screen(Screen::ConfirmNewGame(prompt), app.cursor());
}

pub fn draw_screen(page: &mut Page, app: &App) {
    page.draw_heading(320.0, "end this game?");
    draw_unfinished_game_line(page, app, 400.0);
    draw_menu(page, &build_menu(app));
    page.draw_hint("an ended game cannot be continued · esc keeps it");
}
