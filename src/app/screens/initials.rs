//! Entry of each player's initials for a high score, by typing or with the arrows.

use crate::app::screen::Screen;
use crate::app::session::submit_initials;
use crate::app::state::App;
use crate::app::widgets::game_summary::draw_game_summary;
use crate::app::widgets::target::Target;
use crate::formats::scores::{Initials, Letters};
use crate::input::{InputSource, Key, MenuAction, PadButton, get_digit};
use crate::math::{Vec2, vec2};
use crate::raster::{Align, Rect};
use crate::view::page::Page;
use crate::view::style::{AMBER, GREY, WHITE, get_player_colours};

/// The cursor index of Done, which follows the three letters.
const DONE_INDEX: usize = 3;
const LETTER_Y: f32 = 660.0;
const LETTER_HEIGHT: f32 = 60.0;
/// The distance from a letter to the arrows above and below it.
const ARROW_OFFSET: Vec2 = vec2(0.0, 65.0);

/// Returns the bounds of the letter at `index` with its arrows, or of Done.
fn get_item_bounds(index: usize) -> Rect {
    if index == DONE_INDEX {
        Rect::from_centre(vec2(232.0, LETTER_Y), vec2(140.0, LETTER_HEIGHT))
    } else {
        Rect::from_centre(vec2(100.0 * (index as f32 - 1.0), LETTER_Y), vec2(100.0, 190.0))
    }
}

fn get_letters(app: &mut App) -> &mut Letters {
    &mut app.initials[app.initials_player_index]
}

/// Passes the entry to the next player, or submits the initials after the last.
fn finish_player(app: &mut App) {
    if app
        .session
        .as_ref()
        .is_some_and(|session| app.initials_player_index + 1 < session.count_local_players())
    {
        app.initials_player_index += 1;
        app.set_cursor(0);
    } else {
        submit_initials(app);
    }
}

pub fn find_target(point: Vec2) -> Option<Target> {
    let index = (0..=DONE_INDEX).find(|&index| get_item_bounds(index).contains(point))?;
    let action = match index {
        DONE_INDEX => MenuAction::Accept,
        _ if point.y > LETTER_Y + LETTER_HEIGHT / 2.0 => MenuAction::Down,
        _ => MenuAction::Up,
    };
    Some(Target::new(Some(index), action))
}

/// Handles the editing keys. Returns true if it consumed the press.
pub fn handle_press(app: &mut App, source: InputSource) -> bool {
    let cursor = app.cursor();
    match source {
        InputSource::Key(Key::Enter | Key::NumPadEnter) | InputSource::Pad(_, PadButton::Start) => {
            finish_player(app)
        }
        InputSource::Key(Key::Backspace) => {
            let previous_index = cursor.saturating_sub(1);
            get_letters(app)[previous_index] = b'-';
            app.set_cursor(previous_index);
        }
        InputSource::Key(key) => {
            app.typing_key = Some(key);
            // A key that may type a character must not also run a shortcut.
            return app.keymap.get_keycap(key).is_some() || get_digit(key).is_some();
        }
        InputSource::Pad(..) | InputSource::Mouse(_) => return false,
    }
    true
}

/// Enters the `character` that `key` typed, if it gives a letter or a digit.
pub fn handle_text(app: &mut App, key: Key, character: char) {
    let cursor = app.cursor();
    if let Some(letter) = app.keymap.to_alphanumeric(key, character)
        && app.screen() == Screen::Initials
        && cursor < DONE_INDEX
    {
        if cursor == 0 {
            *get_letters(app) = Initials::BLANK.0;
        }
        get_letters(app)[cursor] = letter;
        app.set_cursor(cursor + 1);
    }
}

pub fn handle_action(app: &mut App, action: MenuAction) {
    let cursor = app.cursor();
    match (action, get_letters(app).get_mut(cursor)) {
        (MenuAction::Up | MenuAction::Down, Some(letter)) => {
            let index = Initials::ALPHABET.iter().position(|candidate| candidate == letter).unwrap_or(0);
            // Up selects the next letter, the opposite of its direction in a list.
            let direction = if action == MenuAction::Up { MenuAction::Right } else { MenuAction::Left };
            *letter = Initials::ALPHABET[direction.wrap_index(index, Initials::ALPHABET.len())];
        }
        (MenuAction::Left, _) => app.set_cursor(cursor.saturating_sub(1)),
        (MenuAction::Right | MenuAction::Accept, Some(_)) => app.set_cursor(cursor + 1),
        (MenuAction::Accept | MenuAction::Back, _) => finish_player(app),
        _ => {}
    }
}

pub fn draw_screen(page: &mut Page, app: &App) {
    let get_colours = |index| if index == app.cursor() { AMBER } else { WHITE };
    draw_game_summary(page, app, 250.0);
    let player_index = app.initials_player_index;
    match app.session.as_ref().filter(|session| session.count_local_players() > 1) {
        Some(session) => {
            let colours = get_player_colours(&session.game, player_index);
            page.draw_centred(530.0, 20.0, colours, format_args!("initials of player {}", player_index + 1));
        }
        None => page.draw_centred(530.0, 18.0, GREY, "your initials"),
    }
    for (index, letter) in app.initials[player_index].into_iter().enumerate() {
        let centre = get_item_bounds(index).centre();
        page.draw_text(centre, LETTER_HEIGHT, Align::Centre, get_colours(index), char::from(letter));
        if index == app.cursor() {
            page.draw_text(centre - ARROW_OFFSET, 20.0, Align::Centre, AMBER, '↑');
            page.draw_text(centre + ARROW_OFFSET, 20.0, Align::Centre, AMBER, '↓');
        }
    }
    page.draw_text(
        get_item_bounds(DONE_INDEX).centre(),
        22.0,
        Align::Centre,
        get_colours(DONE_INDEX),
        "done",
    );
    page.draw_hint("type them, or pick with the arrows · enter saves");
}
