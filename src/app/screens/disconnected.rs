//! The end of an online game that was cut short. Its score and its replay are saved already.

use crate::app::screen::Screen;
use crate::app::session::{find_session_entry, open_results};
use crate::app::state::App;
use crate::app::suspended_game::{GameId, SuspendedGame};
use crate::app::widgets::menu::{Menu, MenuRow, WIDE_MENU_X, draw_menu};
use crate::autopilot::Strength;
use crate::input::MenuAction;
use crate::math::vec2;

use crate::view::page::Page;
use crate::view::style::PINK;

fn get_labels(app: &App) -> &'static [&'static str] {
    &["play on with the autopilot", "see the report"][usize::from(!app.online.can_play_on)..]
}

pub fn build_menu(app: &App) -> Menu {
    Menu::new(
        vec2(WIDE_MENU_X - 60.0, 620.0),
        get_labels(app).iter().copied().map(MenuRow::new),
        Some(app.cursor()),
    )
}

pub fn handle_action(app: &mut App, lockout_ticks: u32, action: MenuAction) {
    match action {
        _ if lockout_ticks > 0 => {}
        MenuAction::Up | MenuAction::Down => app.move_cursor(action, get_labels(app).len()),
        MenuAction::Left | MenuAction::Right => {}
        MenuAction::Accept if app.online.can_play_on && app.cursor() == 0 => play_on(app),
        MenuAction::Accept | MenuAction::Back => open_results(app),
    }
}

/// Continues as a separate, unranked game. Resuming records it again under its new header.
fn play_on(app: &mut App) {
    let id = GameId(app.draw_seed());
    let Some(session) = &app.session else { return };
    let Some(mut replay) = session.final_replay.clone() else { return };
    (replay.header.partner, replay.header.ranked) = (Some(Strength::Normal), false);
    replay.header.is_partner_first = session.get_first_local_index() > 0;
    app.suspended_games.push(SuspendedGame { id, bytes: Vec::new(), replay, progress: None });
    app.push_screen(Screen::Resuming, 0);
}

pub fn update_screen(app: &mut App, lockout_ticks: u32, ticks: u32) {
    app.replace_screen(Screen::Disconnected(lockout_ticks.saturating_sub(ticks)), app.cursor());
}

pub fn draw_screen(page: &mut Page, app: &App) {
    page.draw_heading(280.0, "disconnected");
    page.draw_paragraph(vec2(0.0, 380.0), 19.0, 900.0, PINK, &app.online.error_message);
    draw_menu(page, &build_menu(app));
    let has_entry = find_session_entry(app).is_some();
    page.draw_hint(if has_entry {
        "the score and the replay so far are saved"
    } else {
        "the replay so far is saved"
    });
}
