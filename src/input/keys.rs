//! Keyboard keys, with their stored names and screen labels.

use super::Keymap;
use std::fmt::{self, Display};

/// A keyboard key. A character key is a physical position, named for its symbol in the US layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub enum Key {
    A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z,
    Key0, Key1, Key2, Key3, Key4, Key5, Key6, Key7, Key8, Key9,
    F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12, F13, F14, F15,
    Left, Right, Up, Down, Space, Enter, Escape, Tab, Backspace,
    Insert, Delete, Home, End, PageUp, PageDown, Pause, Menu, CapsLock, NumLock, ScrollLock,
    Apostrophe, Backquote, Backslash, Comma, Equal, LeftBracket, RightBracket, Minus, Period, Semicolon,
    Slash, IntlBackslash, IntlRo,
    LeftShift, RightShift, LeftCtrl, RightCtrl, LeftAlt, RightAlt, LeftSuper, RightSuper,
    NumPad0, NumPad1, NumPad2, NumPad3, NumPad4, NumPad5, NumPad6, NumPad7, NumPad8, NumPad9,
    NumPadDot, NumPadSlash, NumPadAsterisk, NumPadMinus, NumPadPlus, NumPadEnter,
    /// A key that the window system cannot identify. It has no name and cannot be bound.
    Unknown,
}

/// The name of each key in `settings.toml`. These strings are a stored format.
#[rustfmt::skip]
const KEY_NAMES: &[(Key, &str)] = &[
    (Key::A, "A"), (Key::B, "B"), (Key::C, "C"), (Key::D, "D"), (Key::E, "E"), (Key::F, "F"), (Key::G, "G"),
    (Key::H, "H"), (Key::I, "I"), (Key::J, "J"), (Key::K, "K"), (Key::L, "L"), (Key::M, "M"), (Key::N, "N"),
    (Key::O, "O"), (Key::P, "P"), (Key::Q, "Q"), (Key::R, "R"), (Key::S, "S"), (Key::T, "T"), (Key::U, "U"),
    (Key::V, "V"), (Key::W, "W"), (Key::X, "X"), (Key::Y, "Y"), (Key::Z, "Z"),
    (Key::Key0, "0"), (Key::Key1, "1"), (Key::Key2, "2"), (Key::Key3, "3"), (Key::Key4, "4"),
    (Key::Key5, "5"), (Key::Key6, "6"), (Key::Key7, "7"), (Key::Key8, "8"), (Key::Key9, "9"),
    (Key::F1, "F1"), (Key::F2, "F2"), (Key::F3, "F3"), (Key::F4, "F4"), (Key::F5, "F5"), (Key::F6, "F6"),
    (Key::F7, "F7"), (Key::F8, "F8"), (Key::F9, "F9"), (Key::F10, "F10"), (Key::F11, "F11"),
    (Key::F12, "F12"), (Key::F13, "F13"), (Key::F14, "F14"), (Key::F15, "F15"),
    (Key::Left, "Left"), (Key::Right, "Right"), (Key::Up, "Up"), (Key::Down, "Down"), (Key::Space, "Space"),
    (Key::Enter, "Enter"), (Key::Escape, "Escape"), (Key::Tab, "Tab"), (Key::Backspace, "Backspace"),
    (Key::Insert, "Insert"), (Key::Delete, "Delete"), (Key::Home, "Home"), (Key::End, "End"),
    (Key::PageUp, "PageUp"), (Key::PageDown, "PageDown"), (Key::Pause, "Pause"), (Key::Menu, "Menu"),
    (Key::CapsLock, "CapsLock"), (Key::NumLock, "NumLock"), (Key::ScrollLock, "ScrollLock"),
    (Key::Apostrophe, "Apostrophe"), (Key::Backquote, "Backquote"), (Key::Backslash, "Backslash"),
    (Key::Comma, "Comma"), (Key::Equal, "Equal"), (Key::LeftBracket, "LeftBracket"),
    (Key::RightBracket, "RightBracket"), (Key::Minus, "Minus"), (Key::Period, "Period"),
    (Key::Semicolon, "Semicolon"), (Key::Slash, "Slash"),
    (Key::IntlBackslash, "IntlBackslash"), (Key::IntlRo, "IntlRo"),
    (Key::LeftShift, "LeftShift"), (Key::RightShift, "RightShift"), (Key::LeftCtrl, "LeftCtrl"),
    (Key::RightCtrl, "RightCtrl"), (Key::LeftAlt, "LeftAlt"), (Key::RightAlt, "RightAlt"),
    (Key::LeftSuper, "LeftSuper"), (Key::RightSuper, "RightSuper"),
    (Key::NumPad0, "NumPad0"), (Key::NumPad1, "NumPad1"), (Key::NumPad2, "NumPad2"),
    (Key::NumPad3, "NumPad3"), (Key::NumPad4, "NumPad4"), (Key::NumPad5, "NumPad5"),
    (Key::NumPad6, "NumPad6"), (Key::NumPad7, "NumPad7"), (Key::NumPad8, "NumPad8"),
    (Key::NumPad9, "NumPad9"),
    (Key::NumPadDot, "NumPadDot"), (Key::NumPadSlash, "NumPadSlash"), (Key::NumPadAsterisk, "NumPadAsterisk"),
    (Key::NumPadMinus, "NumPadMinus"), (Key::NumPadPlus, "NumPadPlus"), (Key::NumPadEnter, "NumPadEnter"),
];

/// Other names that [`parse_key`] accepts.
#[rustfmt::skip]
const KEY_ALIASES: &[(Key, &str)] = &[
    (Key::Escape, "esc"), (Key::Enter, "return"), (Key::Space, "spacebar"), (Key::Delete, "del"),
    (Key::Apostrophe, "'"), (Key::Backquote, "`"), (Key::Backslash, "\\"), (Key::Comma, ","),
    (Key::Equal, "="), (Key::LeftBracket, "["), (Key::RightBracket, "]"), (Key::Minus, "-"),
    (Key::Period, "."), (Key::Semicolon, ";"), (Key::Slash, "/"),
];

/// Marks a stored name as a position. See [`Keymap::resolve_plain_name`] for a name without it.
const POSITION_PREFIX: &str = "position ";

/// Returns the stored name of `key`, or `None` for [`Key::Unknown`].
pub fn get_key_name(key: Key) -> Option<&'static str> {
    KEY_NAMES.iter().find(|&&(candidate, _)| candidate == key).map(|&(_, name)| name)
}

/// Parses a key name or alias, ignoring case and word separators. `Key0` to `Key9` also name the digits.
fn parse_key(text: &str) -> Option<Key> {
    let text =
        text.strip_prefix("Key").filter(|rest| matches!(rest.as_bytes(), [b'0'..=b'9'])).unwrap_or(text);
    let without_separators = text.replace([' ', '_', '-'], "");
    KEY_NAMES
        .iter()
        .chain(KEY_ALIASES)
        .find(|&&(_, name)| name == text || name.eq_ignore_ascii_case(&without_separators))
        .map(|&(key, _)| key)
}

/// Parses a binding in `settings.toml`.
pub fn parse_binding(text: &str, keymap: &Keymap) -> Option<Key> {
    match text.split_at_checked(POSITION_PREFIX.len()) {
        Some((prefix, name)) if prefix.eq_ignore_ascii_case(POSITION_PREFIX) => parse_key(name),
        _ => parse_key(text).map(|key| keymap.resolve_plain_name(key)),
    }
}

/// Formats a binding for `settings.toml`, so that it means the same key in every layout.
pub fn format_binding(key: Key) -> String {
    let prefix = if Keymap::US.get_symbol(key).is_some() { POSITION_PREFIX } else { "" };
    format!("{prefix}{}", get_key_name(key).unwrap_or_default().to_ascii_lowercase())
}

/// Returns the value of a digit key in the top row or on the numeric keypad.
pub fn get_digit(key: Key) -> Option<u32> {
    get_key_name(key)?.trim_start_matches("NumPad").parse().ok()
}

/// Formats a key for the screen, by its keycap in a layout.
pub struct KeyLabel<'a>(pub Key, pub &'a Keymap);

impl Display for KeyLabel<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if let Some(keycap) = self.1.get_keycap(self.0) {
            return write!(formatter, "{keycap}");
        }
        formatter.write_str(match self.0 {
            Key::Left => "←",
            Key::Right => "→",
            Key::Up => "↑",
            Key::Down => "↓",
            key => {
                let name = get_key_name(key).unwrap_or("?");
                // Abbreviate to fit a column of the key chart.
                for (prefix, abbreviation) in [("NumPad", "pad "), ("Left", "l "), ("Right", "r ")] {
                    if let Some(rest) = name.strip_prefix(prefix) {
                        return write!(formatter, "{abbreviation}{rest:.5}");
                    }
                }
                name
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn name_table_lists_every_known_key_in_order() {
        assert!(KEY_NAMES.iter().map(|&(key, _)| key as usize).eq(0..Key::Unknown as usize));
        assert_eq!(get_key_name(Key::Unknown), None);
    }

    #[test]
    fn every_name_round_trips_in_either_case() {
        for &(key, _) in KEY_NAMES {
            let name = get_key_name(key).unwrap();
            assert_eq!([parse_key(&name.to_lowercase()), parse_key(&name.to_uppercase())], [Some(key); 2]);
        }
    }

    #[test]
    fn parse_key_accepts_aliases_and_separators() {
        let expected = [Key::LeftShift, Key::LeftShift, Key::Key7, Key::Key7, Key::Minus, Key::Enter];
        assert_eq!(
            ["left shift", "Left_Shift", "7", "Key7", "-", "Return"].map(parse_key),
            expected.map(Some)
        );
        assert_eq!(["", " ", "banana", "KeyA"].map(parse_key), [None; 4]);
    }

    #[test]
    fn only_digit_keys_have_a_value() {
        let actual = [Key::Q, Key::Key3, Key::NumPad4, Key::Space, Key::F1].map(get_digit);
        assert_eq!(actual, [None, Some(3), Some(4), None, None]);
    }

    #[test]
    fn labels_are_abbreviated() {
        let labels = [Key::Up, Key::Semicolon, Key::LeftShift, Key::NumPad4]
            .map(|key| KeyLabel(key, &Keymap::US).to_string());
        assert_eq!(labels, ["↑", ";", "l Shift", "pad 4"]);
    }
}
