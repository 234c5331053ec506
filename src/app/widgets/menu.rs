//! A vertical list of rows and of centred lines of buttons. A screen describes its menu as data, and this module lays it out, hit-tests it and draws it.

use super::slider::{Slider, draw_slider};
use super::target::Target;
use crate::input::MenuAction;
use crate::math::{Vec2, vec2};
use crate::raster::{Align, Rect};
use crate::view::page::{Page, measure_text_width};
use crate::view::style::{AMBER, GREY, WHITE};
use std::fmt::{self, Display};
use std::ops::Range;

/// The x of the labels in a menu that has a value column.
pub const WIDE_MENU_X: f32 = -250.0;
/// The x of the labels in a menu that has only labels.
pub const NARROW_MENU_X: f32 = -140.0;

/// A menu is built every frame, so its rows are stored inline. No more than this fit on a page.
const MAX_ROW_COUNT: usize = 16;
const ROW_HEIGHT: f32 = 50.0;
const TEXT_HEIGHT: f32 = 23.0;
const VALUE_X: f32 = 175.0;
/// The pointer adjusts a value within this distance of `VALUE_X`.
const VALUE_HALF_WIDTH: f32 = 200.0;
const SLIDER_WIDTH: f32 = 200.0;
/// The distance from the centre of a slider to its number.
const SLIDER_NUMBER_OFFSET: f32 = 125.0;
/// The distance from a row's left edge to its label. The right edge mirrors the left.
const ROW_PADDING: f32 = 65.0;
/// The distance from the cursor to the label on its right.
const CURSOR_OFFSET: f32 = 40.0;

const BUTTON_TEXT_HEIGHT: f32 = 17.0;
/// The distance from a button's label to its left and right edges.
const BUTTON_PADDING: f32 = 20.0;
/// The extra space above a line of buttons.
const BUTTON_LINE_GAP: f32 = 8.0;

/// The current value of an adjustable row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MenuValue {
    Text(&'static str),
    Number(u32),
    /// From 0 to 100, shown as a slider.
    Percentage(u32),
    /// A number and its plural noun.
    Count(usize, &'static str),
    /// A name and the number that it stands for.
    NamedNumber(&'static str, u32),
    Toggle(bool),
}

impl Display for MenuValue {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Text(text) => text.fmt(formatter),
            Self::Number(number) | Self::Percentage(number) => number.fmt(formatter),
            Self::Count(count, noun) => write!(formatter, "{count} {noun}"),
            Self::NamedNumber(name, number) => write!(formatter, "{name} {number}"),
            Self::Toggle(enabled) => formatter.write_str(if enabled { "on" } else { "off" }),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MenuRow {
    pub label: &'static str,
    pub value: Option<MenuValue>,
    placement: Placement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Placement {
    /// Alone on its line.
    Row,
    /// The first button of a line.
    FirstButton,
    /// A button on the line of the one before it.
    NextButton,
}

impl MenuRow {
    pub fn new(label: &'static str) -> Self {
        Self { label, value: None, placement: Placement::Row }
    }

    pub fn with_value(label: &'static str, value: MenuValue) -> Self {
        Self { value: Some(value), ..Self::new(label) }
    }

    /// Creates a button. Unless it `starts_line`, it joins the line of the button before it.
    pub fn new_button(label: &'static str, starts_line: bool) -> Self {
        Self {
            placement: if starts_line { Placement::FirstButton } else { Placement::NextButton },
            ..Self::new(label)
        }
    }

    fn get_button_width(&self) -> f32 {
        measure_text_width(self.label, BUTTON_TEXT_HEIGHT) + 2.0 * BUTTON_PADDING
    }
}

/// The content and position of a menu for one frame.
pub struct Menu {
    /// The page position of the first row's label.
    origin: Vec2,
    rows: [MenuRow; MAX_ROW_COUNT],
    row_count: usize,
    /// `None` when the screen's cursor is outside the menu.
    pub selected_index: Option<usize>,
}

impl Menu {
    /// Panics if `rows` has more than `MAX_ROW_COUNT` items.
    pub fn new(origin: Vec2, rows: impl IntoIterator<Item = MenuRow>, selected_index: Option<usize>) -> Self {
        let mut menu = Self { origin, rows: [MenuRow::new(""); MAX_ROW_COUNT], row_count: 0, selected_index };
        for row in rows {
            menu.rows[menu.row_count] = row;
            menu.row_count += 1;
        }
        menu
    }

    pub fn rows(&self) -> &[MenuRow] {
        &self.rows[..self.row_count]
    }

    /// Returns the indices of the items that share a line with the one at `index`.
    pub fn find_line(&self, index: usize) -> Range<usize> {
        let starts_line = |&index: &usize| self.rows[index].placement != Placement::NextButton;
        let start = (0..=index).rfind(starts_line).unwrap_or(0);
        start..(index + 1..self.row_count).find(starts_line).unwrap_or(self.row_count)
    }

    /// Returns the index that a direction selects: Up and Down change the line, and Left and Right stay on it.
    pub fn find_next_index(&self, index: usize, direction: MenuAction) -> usize {
        let line = self.find_line(index);
        let next_line = match direction {
            MenuAction::Up => self.find_line(direction.wrap_index(line.start, self.row_count)),
            MenuAction::Down => self.find_line(line.end % self.row_count),
            _ => return line.start + direction.wrap_index(index - line.start, line.len()),
        };
        (next_line.start + index - line.start).min(next_line.end - 1)
    }
}

/// The page positions of the parts of one row.
struct RowLayout {
    cursor: Vec2,
    label: Vec2,
    value: Vec2,
    slider: Slider,
    bounds: Rect,
}

fn compute_row_layout(menu: &Menu, index: usize) -> RowLayout {
    let line_heights = menu.rows()[1..=index].iter().map(|row| match row.placement {
        Placement::Row => ROW_HEIGHT,
        Placement::FirstButton => ROW_HEIGHT + BUTTON_LINE_GAP,
        Placement::NextButton => 0.0,
    });
    let (x, y) = (menu.origin.x, menu.origin.y + line_heights.sum::<f32>());
    let sum_widths =
        |indices: Range<usize>| menu.rows[indices].iter().map(MenuRow::get_button_width).sum::<f32>();
    let (row, line) = (&menu.rows[index], menu.find_line(index));
    let (centre_x, width) = match (row.placement, row.get_button_width()) {
        (Placement::Row, _) => (0.0, 2.0 * (ROW_PADDING - x)),
        (_, width) => (sum_widths(line.start..index) + (width - sum_widths(line)) / 2.0, width),
    };
    RowLayout {
        cursor: vec2(x - CURSOR_OFFSET, y),
        label: vec2(x, y),
        value: vec2(VALUE_X, y),
        slider: Slider { centre: vec2(VALUE_X, y), width: SLIDER_WIDTH },
        bounds: Rect::from_centre(vec2(centre_x, y), vec2(width, ROW_HEIGHT)),
    }
}

/// Returns the target at `point`. Its cursor is the row's index.
pub fn find_menu_target(menu: &Menu, point: Vec2) -> Option<Target> {
    let index = (0..menu.row_count).find(|&index| compute_row_layout(menu, index).bounds.contains(point))?;
    let (layout, cursor) = (compute_row_layout(menu, index), Some(index));
    let x_offset = point.x - layout.value.x;
    Some(match menu.rows[index].value {
        Some(MenuValue::Percentage(_)) if layout.slider.contains(point) => Target::for_slider(cursor),
        Some(_) if x_offset.abs() < VALUE_HALF_WIDTH => Target::for_selector(cursor, x_offset),
        _ => Target::new(cursor, MenuAction::Accept),
    })
}

/// Returns the percentage at `point` on the slider of the row at `index`.
pub fn compute_slider_percentage(menu: &Menu, index: usize, point: Vec2) -> u32 {
    (100.0 * compute_row_layout(menu, index).slider.to_fraction(point)).round() as u32
}

pub fn draw_menu(page: &mut Page, menu: &Menu) {
    for (index, row) in menu.rows().iter().enumerate() {
        let layout = compute_row_layout(menu, index);
        let is_selected = menu.selected_index == Some(index);
        match row.value {
            Some(MenuValue::Percentage(percentage)) => {
                let colours = if is_selected { AMBER } else { GREY };
                draw_slider(page, layout.slider, percentage as f32 / 100.0, colours);
                let position = layout.value + vec2(SLIDER_NUMBER_OFFSET, 0.0);
                page.draw_text(position, TEXT_HEIGHT, Align::Left, colours, percentage);
            }
            Some(value) if is_selected => {
                page.draw_text(layout.value, TEXT_HEIGHT, Align::Centre, AMBER, format_args!("◀ {value} ▶"));
            }
            Some(value) => page.draw_text(layout.value, TEXT_HEIGHT, Align::Centre, GREY, value),
            None => {}
        }
        let colours = if is_selected { AMBER } else { WHITE };
        if row.placement == Placement::Row {
            page.draw_text(layout.label, TEXT_HEIGHT, Align::Left, colours, row.label);
        } else {
            page.draw_text(layout.bounds.centre(), BUTTON_TEXT_HEIGHT, Align::Centre, colours, row.label);
        }
        match row.placement {
            _ if !is_selected => {}
            Placement::Row => page.draw_cursor(layout.cursor),
            _ => page.draw_frame(AMBER, layout.bounds.expand(-4.0)),
        }
    }
}
