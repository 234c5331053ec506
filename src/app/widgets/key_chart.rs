//! The table of keys on the title, pause and help screens and at the start of a game.

use crate::app::button_labels::{GAMEPAD_LABELS, get_button_label};
use crate::app::state::App;
use crate::input::{Action, KeyLabel, KeyLayout, get_key_name, get_layout_label, get_ship_buttons};
use crate::math::{Vec2, vec2};
use crate::raster::Align;
use crate::sim::{Button, Rules};
use crate::view::page::Page;
use crate::view::style::{GREY, PINK, WHITE};

const ROW_HEIGHT: f32 = 42.0;
const KEY_TEXT_HEIGHT: f32 = 18.0;
const ROW_LABEL_WIDTH: f32 = 150.0;
/// Indexed by [`Button`]. A column is as wide as its heading needs.
const COLUMN_WIDTHS: [f32; Button::ALL.len()] = [105.0, 105.0, 115.0, 105.0, 175.0, 135.0];

/// The x positions in a chart that is centred on the page.
struct ChartColumns {
    row_label_x: f32,
    /// Indexed by [`Button`].
    button_xs: [f32; Button::ALL.len()],
}

fn compute_columns(rules: &Rules) -> ChartColumns {
    let buttons_width: f32 = COLUMN_WIDTHS[..get_ship_buttons(rules).len()].iter().sum();
    let half_width = (ROW_LABEL_WIDTH + buttons_width) / 2.0;
    let mut right_x = ROW_LABEL_WIDTH - half_width;
    let button_xs = COLUMN_WIDTHS.map(|width| {
        right_x += width;
        right_x - width / 2.0
    });
    ChartColumns { row_label_x: -half_width, button_xs }
}

/// Draws the column headings at `top`, and one row per layout below them.
pub fn draw_key_chart(
    page: &mut Page,
    top: f32,
    app: &App,
    rules: &Rules,
    layouts: impl IntoIterator<Item = KeyLayout>,
) {
    let columns = compute_columns(rules);
    let button_columns = get_ship_buttons(rules).iter().copied().zip(columns.button_xs);
    let button_columns =
        button_columns.filter(|&(button, _)| !rules.limits.disabled_buttons.contains(button));
    for (button, x) in button_columns.clone() {
        page.draw_text(vec2(x, top), 14.0, Align::Centre, GREY, get_button_label(button, rules));
    }
    for (row, layout) in layouts.into_iter().enumerate() {
        let y = top + ROW_HEIGHT * (row + 1) as f32;
        let row_label = get_layout_label(&app.settings.bindings, layout);
        page.draw_text(vec2(columns.row_label_x, y), 14.0, Align::Left, GREY, row_label);
        for (button, x) in button_columns.clone() {
            draw_key(page, vec2(x, y), app, Action::Ship(layout, button));
        }
    }
}

/// Draws the key bound to `action`, with a mark if it conflicts with another binding.
pub fn draw_key(page: &mut Page, position: Vec2, app: &App, action: Action) {
    let bindings = &app.settings.bindings;
    let key = bindings.get_key(action);
    let (colours, mark) = if bindings.find_conflict(action).is_some() { (PINK, "!") } else { (WHITE, "") };
    // A long name is drawn smaller, to fit its column.
    let is_long =
        app.keymap.get_keycap(key).is_none() && get_key_name(key).is_some_and(|name| name.len() > 5);
    let height = if is_long { 10.0 } else { KEY_TEXT_HEIGHT };
    page.draw_text(
        position,
        height,
        Align::Centre,
        colours,
        format_args!("{}{mark}", KeyLabel(key, &app.keymap)),
    );
}

/// Draws the gamepad's buttons at `y`, aligned with a key chart.
pub fn draw_gamepad_row(page: &mut Page, y: f32, rules: &Rules) {
    let columns = compute_columns(rules);
    page.draw_text(vec2(columns.row_label_x, y), 14.0, Align::Left, GREY, "gamepad");
    for &button in get_ship_buttons(rules) {
        let (x, label) = (columns.button_xs[button as usize], GAMEPAD_LABELS[button as usize]);
        page.draw_text(vec2(x, y), KEY_TEXT_HEIGHT, Align::Centre, WHITE, label);
    }
}
