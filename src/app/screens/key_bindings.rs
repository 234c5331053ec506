//! The grid in which keys are rebound.
//!
//! The cursor is `row * COLUMN_COUNT + column`. There is one row per layout, one for the shortcuts, and then
//! the two rows of the menu.

use crate::app::button_labels::{format_action, get_button_label};
use crate::app::notices::show_notice;
use crate::app::screen::Screen;
use crate::app::state::App;
use crate::app::widgets::key_chart::draw_key;
use crate::app::widgets::menu::{Menu, MenuRow, draw_menu, find_menu_target};
use crate::app::widgets::target::Target;
use crate::input::{Action, Bindings, InputSource, Key, KeyLayout, MenuAction, Shortcut, get_layout_label};
use crate::math::{Vec2, vec2};
use crate::raster::{Align, Rect};
use crate::sim::Button;
use crate::view::page::Page;
use crate::view::style::{AMBER, GREY, PINK};

const COLUMN_COUNT: usize = Button::ALL.len();
const SHORTCUT_ROW: usize = KeyLayout::ALL.len();
const RESET_ROW: usize = SHORTCUT_ROW + 1;
const BACK_ROW: usize = RESET_ROW + 1;

/// Returns the action in the cell at `cell_index`, or `None` after the last shortcut and in the rows of the menu.
fn get_cell_action(cell_index: usize) -> Option<Action> {
    match (cell_index / COLUMN_COUNT, cell_index % COLUMN_COUNT) {
        (SHORTCUT_ROW, column) => Some(Action::Shortcut(*Shortcut::ALL.get(column)?)),
        (row, column) => Some(Action::Ship(*KeyLayout::ALL.get(row)?, Button::ALL[column])),
    }
}

fn get_column_count(row: usize) -> usize {
    if row == SHORTCUT_ROW { Shortcut::ALL.len() } else { COLUMN_COUNT }
}

fn get_cell_position(row: usize, column: usize) -> Vec2 {
    let y = if row == SHORTCUT_ROW { 620.0 } else { 300.0 + 58.0 * row as f32 };
    vec2(-275.0 + 700.0 * column as f32 / (get_column_count(row) - 1) as f32, y)
}

fn get_cell_bounds(cell_index: usize) -> Rect {
    Rect::from_centre(
        get_cell_position(cell_index / COLUMN_COUNT, cell_index % COLUMN_COUNT),
        vec2(132.0, 46.0),
    )
}

pub fn find_target(app: &App, point: Vec2) -> Option<Target> {
    let cell_index = (0..RESET_ROW * COLUMN_COUNT)
        .find(|&index| get_cell_action(index).is_some() && get_cell_bounds(index).contains(point));
    let cursor = cell_index
        .or_else(|| Some((RESET_ROW + find_menu_target(&build_menu(app), point)?.cursor?) * COLUMN_COUNT))?;
    Some(Target::new(Some(cursor), MenuAction::Accept))
}

pub fn build_menu(app: &App) -> Menu {
    let reset_label = if get_undo_bindings(app).is_some() { "undo reset" } else { "reset all" };
    let selected_index = (app.cursor() / COLUMN_COUNT).checked_sub(RESET_ROW);
    Menu::new(vec2(-110.0, 720.0), [reset_label, "back"].map(MenuRow::new), selected_index)
}

pub fn handle_action(app: &mut App, action: MenuAction) {
    let (row, column) = (app.cursor() / COLUMN_COUNT, app.cursor() % COLUMN_COUNT);
    match (action, row) {
        (MenuAction::Up | MenuAction::Down, _) => {
            let next_row = action.wrap_index(row, BACK_ROW + 1);
            app.set_cursor(next_row * COLUMN_COUNT + column.min(get_column_count(next_row) - 1));
        }
        (MenuAction::Left | MenuAction::Right, _) => {
            app.set_cursor(row * COLUMN_COUNT + action.wrap_index(column, get_column_count(row)));
        }
        (MenuAction::Back, _) | (MenuAction::Accept, BACK_ROW) => app.pop_screen(),
        (MenuAction::Accept, RESET_ROW) => toggle_reset(app),
        (MenuAction::Accept, _) => app.push_screen(Screen::KeyCapture, app.cursor()),
    }
}

/// Returns the bindings that Reset All replaced, unless a key has been rebound since.
fn get_undo_bindings(app: &App) -> Option<Bindings> {
    let current = app.settings.bindings;
    app.bindings_before_reset.filter(|&previous| current == Bindings::default() && previous != current)
}

/// Resets the bindings to their defaults, or undoes the last reset.
fn toggle_reset(app: &mut App) {
    let bindings = get_undo_bindings(app).unwrap_or_default();
    app.bindings_before_reset = Some(std::mem::replace(&mut app.settings.bindings, bindings));
}

/// Binds the pressed key to the selected cell, and ends the capture. Esc or any button cancels.
pub fn capture_key(app: &mut App, source: InputSource) {
    match (source, get_cell_action(app.cursor())) {
        (InputSource::Key(key), _) if !app.keymap.can_bind(key) => {
            show_notice(app, "That key cannot be used")
        }
        (InputSource::Key(key), Some(action)) if key != Key::Escape => {
            app.settings.bindings.set_key(action, key)
        }
        _ => {}
    }
    app.pop_screen();
}

pub fn draw_screen(page: &mut Page, app: &App) {
    page.draw_heading(130.0, "keys");
    draw_grid_labels(page, app);
    draw_cells(page, app);
    draw_menu(page, &build_menu(app));
    draw_status_line(page, app);
}

fn draw_grid_labels(page: &mut Page, app: &App) {
    let (bindings, rules) = (&app.settings.bindings, app.get_current_rules());
    for (row, headings) in [
        (0, &Button::ALL.map(|button| get_button_label(button, &rules))[..]),
        (SHORTCUT_ROW, &Shortcut::ALL.map(Shortcut::label)),
    ] {
        for (column, heading) in headings.iter().enumerate() {
            let position = get_cell_position(row, column) - vec2(0.0, 52.0);
            page.draw_text(position, 12.0, Align::Centre, GREY, heading);
        }
    }
    for (row, layout) in KeyLayout::ALL.into_iter().enumerate() {
        page.draw_text(
            vec2(-480.0, get_cell_position(row, 0).y),
            14.0,
            Align::Left,
            GREY,
            get_layout_label(bindings, layout),
        );
    }
}

fn draw_cells(page: &mut Page, app: &App) {
    for (cell_index, action) in (0..).map_while(get_cell_action).enumerate() {
        let position = get_cell_bounds(cell_index).centre();
        let is_selected = cell_index == app.cursor();
        if is_selected {
            page.draw_frame(AMBER, get_cell_bounds(cell_index));
        }
        if is_selected && app.screen() == Screen::KeyCapture {
            page.draw_text(position, 18.0, Align::Centre, AMBER, "?");
        } else {
            draw_key(page, position, app, action);
        }
    }
}

/// Draws the capture prompt, the selected key's conflict, or a usage hint.
fn draw_status_line(page: &mut Page, app: &App) {
    let Some(action) = get_cell_action(app.cursor()) else { return page.draw_hint("esc back") };
    let rules = app.get_current_rules();
    if app.screen() == Screen::KeyCapture {
        page.draw_hint(format_args!("press a key for {} · esc cancels", format_action(action, &rules)));
    } else if let Some(conflict) = app.settings.bindings.find_conflict(action) {
        page.draw_centred(
            Page::HINT_Y,
            15.0,
            PINK,
            format_args!("! this key is also {}", format_action(conflict, &rules)),
        );
    } else {
        page.draw_hint("enter changes a key · esc back");
    }
}
