//! The final score. It absorbs leftover fire presses, which would otherwise enter initials or start a game.

use crate::app::screen::Screen;
use crate::app::session::{advance_finished_game, open_results};
use crate::app::state::App;
use crate::app::widgets::game_summary::draw_game_summary;
use crate::input::{InputSource, MenuAction};
use crate::sim::to_ticks;
use crate::view::page::Page;

/// The screen stays open for at least this long after the last press of a ship button.
const DEBOUNCE_TICKS: u32 = to_ticks(1.0);

/// A ship button extends the timeout. Any other Accept or Back press closes the screen.
pub fn handle_press(app: &mut App, ticks_left: u32, source: InputSource) {
    let Some(session) = &app.session else { return };
    if session.find_button(&app.settings.bindings, source).is_some() {
        app.replace_screen(Screen::FinalScore(ticks_left.max(DEBOUNCE_TICKS)), 0);
    } else if matches!(MenuAction::from_source(source), Some(MenuAction::Accept | MenuAction::Back)) {
        open_results(app);
    }
}

pub fn update_screen(app: &mut App, ticks_left: u32, ticks: u32) {
    advance_finished_game(app, ticks);
    if ticks_left > ticks {
        app.replace_screen(Screen::FinalScore(ticks_left - ticks), 0);
    } else {
        open_results(app);
    }
}

pub fn draw_screen(page: &mut Page, app: &App) {
    draw_game_summary(page, app, 250.0);
    page.draw_hint("let go of the keys to go on");
}
