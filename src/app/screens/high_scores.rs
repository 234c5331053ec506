//! The high scores, one table at a time.
//!
//! Cursor indices below `TABLE_SIZE` select an entry, and the next two select a row of the menu.

use crate::app::request::Request;
use crate::app::screen::{HIGH_SCORES_BACK_INDEX as BACK_INDEX, Screen};
use crate::app::session::find_session_entry;
use crate::app::state::App;
use crate::app::widgets::menu::{Menu, MenuRow, draw_menu, find_menu_target};
use crate::app::widgets::page_selector::{draw_page_selector, find_page_selector_target};
use crate::app::widgets::target::Target;
use crate::formats::scores::{ScoreTable, TABLE_SIZE};
use crate::input::MenuAction;
use crate::math::{Vec2, vec2};
use crate::raster::{Align, Rect};
use crate::view::page::Page;
use crate::view::style::{AMBER, CYAN, GREEN, GREY, WHITE};

const ENTRY_SIZE: Vec2 = vec2(920.0, 45.0);
const TIER_X: f32 = 110.0;
const HULL_X: f32 = 155.0;

fn get_entry_bounds(rank: usize) -> Rect {
    Rect::from_centre(vec2(0.0, 282.0 + ENTRY_SIZE.y * rank as f32), ENTRY_SIZE)
}

pub fn build_menu(app: &App) -> Menu {
    let rows = ["watch last game", "back"].map(MenuRow::new);
    Menu::new(vec2(-180.0, 760.0), rows, app.cursor().checked_sub(TABLE_SIZE))
}

pub fn find_target(app: &App, table: ScoreTable, point: Vec2) -> Option<Target> {
    let rank = (0..app.scores.table(table).count()).find(|&rank| get_entry_bounds(rank).contains(point));
    let cursor = rank.or_else(|| Some(TABLE_SIZE + find_menu_target(&build_menu(app), point)?.cursor?));
    cursor.map(|cursor| Target::new(Some(cursor), MenuAction::Accept)).or(find_page_selector_target(point))
}

pub fn handle_action(app: &mut App, table: ScoreTable, action: MenuAction) {
    match (action, app.cursor()) {
        (MenuAction::Up | MenuAction::Down, _) => {
            let empty_rows = app.scores.table(table).count()..TABLE_SIZE;
            app.move_cursor(action, BACK_INDEX + 1);
            while empty_rows.contains(&app.cursor()) {
                app.move_cursor(action, BACK_INDEX + 1);
            }
        }
        (MenuAction::Left | MenuAction::Right, _) => {
            let index = ScoreTable::all().position(|candidate| candidate == table).unwrap_or(0);
            let next_table = ScoreTable::all().nth(action.wrap_index(index, ScoreTable::all().count()));
            app.replace_screen(Screen::HighScores(next_table.unwrap_or(table)), BACK_INDEX);
        }
        (MenuAction::Back, _) | (MenuAction::Accept, BACK_INDEX) => app.pop_screen(),
        (MenuAction::Accept, cursor) => {
            // Watch Last Game has no entry, and `None` requests the last game's replay.
            let entry = app.scores.table(table).nth(cursor).copied();
            app.requests.push(Request::LoadReplay(entry));
        }
    }
}

pub fn draw_screen(page: &mut Page, app: &App, table: ScoreTable) {
    page.draw_heading(100.0, "high scores");
    draw_page_selector(page, table);
    if app.scores.table(table).next().is_none() {
        page.draw_centred(460.0, 20.0, GREY, "none yet");
    } else {
        draw_entries(page, app, table);
    }
    draw_menu(page, &build_menu(app));
    page.draw_hint("← → other tables · enter on a score plays its replay");
}

fn draw_entries(page: &mut Page, app: &App, table: ScoreTable) {
    let has_runs = table.mode.rules().expedition.is_some();
    let (score_x, wave_x, date_x) = if has_runs { (-50.0, 60.0, 470.0) } else { (20.0, 150.0, 410.0) };
    if has_runs {
        page.draw_text(vec2(TIER_X, 240.0), 13.0, Align::Centre, GREY, "tier");
        page.draw_text(vec2(HULL_X, 240.0), 13.0, Align::Left, GREY, "ship");
    }
    for (x, heading) in
        [(score_x, "score"), (wave_x, table.mode.rules().presentation.wave_label), (date_x, "date")]
    {
        page.draw_text(vec2(x, 240.0), 13.0, Align::Right, GREY, heading);
    }
    let session_seed = find_session_entry(app).map(|(_, entry)| entry.seed);
    for (rank, entry) in app.scores.table(table).enumerate() {
        let y = get_entry_bounds(rank).centre().y;
        let is_selected = rank == app.cursor();
        let colours = if is_selected {
            AMBER
        } else if session_seed == Some(entry.seed) {
            CYAN
        } else {
            WHITE
        };
        page.draw_text(vec2(-360.0, y), 18.0, Align::Right, GREY, rank + 1);
        let initials_height = if entry.initials.1.is_some() { 14.0 } else { 22.0 };
        page.draw_text(vec2(-335.0, y), initials_height, Align::Left, colours, entry.initials);
        page.draw_text(vec2(score_x, y), 22.0, Align::Right, colours, format_args!("{:05}", entry.score));
        if entry.run.is_some_and(|run| run.won) {
            page.draw_text(vec2(wave_x, y), 18.0, Align::Right, GREEN, "won");
        } else {
            page.draw_text(vec2(wave_x, y), 18.0, Align::Right, GREY, entry.wave);
        }
        if let Some(run) = entry.run {
            page.draw_text(vec2(TIER_X, y), 18.0, Align::Centre, GREY, run.tier);
            page.draw_text(vec2(HULL_X, y), 18.0, Align::Left, GREY, run.hull.stats().label);
        }
        page.draw_text(vec2(date_x, y), 18.0, Align::Right, GREY, entry.date);
        if is_selected {
            page.draw_cursor(vec2(-435.0, y));
        }
    }
}
