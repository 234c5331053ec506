//! The names that a game's prompts give to each player's buttons.

use super::state::App;
use crate::input::{Action, KeyLabel, KeyLayout, MouseButton};
use crate::sim::{Button, Rules};
use crate::view::ButtonLabel;
use std::fmt::{self, Display};

/// Indexed by [`Button`].
pub const GAMEPAD_LABELS: [&str; Button::ALL.len()] = ["←", "→", "B/RB", "A", "Y/LB", "X"];

/// Returns the name that `button` has under `rules`.
pub fn get_button_label(button: Button, rules: &Rules) -> &'static str {
    if button == Button::Hyperspace && rules.shield().is_some() { "shield" } else { button.label() }
}

/// Names `action` as under `rules`.
pub fn format_action(action: Action, rules: &Rules) -> impl Display {
    fmt::from_fn(move |formatter| match action {
        Action::Ship(layout, button) => {
            write!(formatter, "{} {}", layout.label(), get_button_label(button, rules))
        }
        Action::Shortcut(shortcut) => formatter.write_str(shortcut.label()),
    })
}

/// Sets the session's labels from the current bindings, and from the device that each player last used.
pub fn update_button_labels(app: &mut App) {
    let Some(session) = &mut app.session else { return };
    let bindings = &app.settings.bindings;
    let fires_by_click = app.settings.assists.mouse_steering
        && bindings.mouse[MouseButton::Left as usize] == Some(Button::Fire);
    let layouts = if session.count_local_players() == 1 {
        [session.header.layout; _]
    } else {
        KeyLayout::get_active(2)
    };
    let mouse_player_index = session.get_first_local_index();
    for (player_index, layout) in layouts.into_iter().enumerate() {
        session.view.button_labels[player_index] = Button::ALL.map(|button| match button {
            _ if app.uses_gamepad[player_index] => ButtonLabel::new(GAMEPAD_LABELS[button as usize]),
            Button::Fire if fires_by_click && player_index == mouse_player_index => ButtonLabel::new("click"),
            _ => ButtonLabel::new(KeyLabel(bindings.get_key(Action::Ship(layout, button)), &app.keymap)),
        });
    }
}
