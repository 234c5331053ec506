//! Entry of the host's address and then its code, by typing or on a keypad.

use crate::app::online::start_joining;
use crate::app::screen::{JoinField, Screen};
use crate::app::state::App;
use crate::app::widgets::target::Target;
use crate::input::{InputSource, Key, MenuAction, PadButton};
use crate::math::{Vec2, vec2};
use crate::net::Code;
use crate::raster::{Align, Rect};
use crate::view::page::{Page, fit_text_height};
use crate::view::style::{AMBER, GREY, PALE_BLUE, PINK, WHITE};

/// Delete and Done follow these on the keypad.
const CHARACTERS: &[u8] = b"1234567890.ABCDEFGHIJ:KLMNOPQRST-UVWXYZ[]_";
const DELETE_INDEX: usize = CHARACTERS.len();
const DONE_INDEX: usize = DELETE_INDEX + 1;
const KEY_COUNT: usize = DONE_INDEX + 1;
const COLUMN_COUNT: usize = 11;
const KEY_SIZE: Vec2 = vec2(78.0, 66.0);

fn get_key_bounds(index: usize) -> Rect {
    let (column, row) =
        ((index % COLUMN_COUNT) as f32 - (COLUMN_COUNT / 2) as f32, (index / COLUMN_COUNT) as f32);
    Rect::from_centre(vec2(KEY_SIZE.x * column, 590.0 + KEY_SIZE.y * row), KEY_SIZE)
}

pub fn find_target(point: Vec2) -> Option<Target> {
    let index = (0..KEY_COUNT).find(|&index| get_key_bounds(index).contains(point))?;
    Some(Target::new(Some(index), MenuAction::Accept))
}

/// Handles the editing keys. Returns true if it consumed the press.
pub fn handle_press(app: &mut App, field: JoinField, source: InputSource) -> bool {
    match source {
        InputSource::Key(Key::Enter | Key::NumPadEnter) | InputSource::Pad(_, PadButton::Start) => {
            submit_field(app, field)
        }
        InputSource::Key(Key::Backspace) => delete_character(app, field),
        InputSource::Key(key) if MenuAction::from_source(source).is_none() => {
            app.typing_key = Some(key);
            // A key that may type a character must not also run a shortcut.
            return app.keymap.get_keycap(key).is_some();
        }
        _ => return false,
    }
    true
}

/// Enters the `character` that `key` typed, or on a layout with no Latin letters the one that it stands for.
pub fn handle_text(app: &mut App, field: JoinField, key: Key, character: char) {
    let byte = u8::try_from(character.to_ascii_uppercase()).ok().filter(|byte| CHARACTERS.contains(byte));
    if let Some(byte) = byte.or_else(|| app.keymap.to_alphanumeric(key, character)) {
        append_character(app, field, byte.into());
    }
}

pub fn handle_action(app: &mut App, field: JoinField, action: MenuAction) {
    match (action, app.cursor()) {
        (MenuAction::Left | MenuAction::Right, _) => app.move_cursor(action, KEY_COUNT),
        (MenuAction::Up, cursor) => app.set_cursor((cursor + KEY_COUNT - COLUMN_COUNT) % KEY_COUNT),
        (MenuAction::Down, cursor) => app.set_cursor((cursor + COLUMN_COUNT) % KEY_COUNT),
        (MenuAction::Accept, DELETE_INDEX) => delete_character(app, field),
        (MenuAction::Accept, DONE_INDEX) => submit_field(app, field),
        (MenuAction::Accept, cursor) => append_character(app, field, CHARACTERS[cursor].into()),
        (MenuAction::Back, _) => {
            app.online.error_message.clear();
            app.pop_screen();
        }
    }
}

fn append_character(app: &mut App, field: JoinField, character: char) {
    app.online.error_message.clear();
    match field {
        JoinField::Address => _ = app.settings.last_address.try_push(character.to_ascii_lowercase()),
        JoinField::Code
            if app.online.typed_code.len() < Code::LENGTH && character.is_ascii_alphanumeric() =>
        {
            app.online.typed_code.push(character);
        }
        JoinField::Code => {}
    }
}

fn delete_character(app: &mut App, field: JoinField) {
    app.online.error_message.clear();
    match field {
        JoinField::Address => app.settings.last_address.pop(),
        JoinField::Code => app.online.typed_code.pop(),
    };
}

fn submit_field(app: &mut App, field: JoinField) {
    let address = app.settings.last_address;
    match (field, app.online.typed_code.parse()) {
        (JoinField::Address, _) if address.is_empty() => {
            app.online.error_message = "enter the address first".into()
        }
        (JoinField::Address, _) => {
            app.online.typed_code.clear();
            app.push_screen(Screen::Join(JoinField::Code), 0);
        }
        (JoinField::Code, Ok(code)) => start_joining(app, &address, code),
        (JoinField::Code, Err(error)) => app.online.error_message = error.to_string(),
    }
}

pub fn draw_screen(page: &mut Page, app: &App, field: JoinField) {
    let (prompt, text): (_, &str) = match field {
        JoinField::Address => ("the address that the host shows", &app.settings.last_address),
        JoinField::Code => ("the code that the host shows", &app.online.typed_code),
    };
    page.draw_heading(150.0, "join a game");
    page.draw_centred(270.0, 17.0, PALE_BLUE, prompt);
    let text = format_args!("{text}_");
    page.draw_centred(360.0, fit_text_height(text, 40.0, 900.0), WHITE, text);
    page.draw_frame(GREY, Rect::from_centre(vec2(0.0, 360.0), vec2(940.0, 90.0)));
    page.draw_paragraph(vec2(0.0, 450.0), 16.0, 940.0, PINK, &app.online.error_message);
    for index in 0..KEY_COUNT {
        let (bounds, colours) = (get_key_bounds(index), if index == app.cursor() { AMBER } else { GREY });
        match CHARACTERS.get(index) {
            Some(&byte) => page.draw_text(bounds.centre(), 22.0, Align::Centre, colours, char::from(byte)),
            None => page.draw_text(
                bounds.centre(),
                22.0,
                Align::Centre,
                colours,
                if index == DONE_INDEX { "ok" } else { "←" },
            ),
        }
    }
    page.draw_frame(AMBER, get_key_bounds(app.cursor()).expand(-4.0));
    page.draw_hint("type it, or pick with arrows and space · enter goes on");
}
