//! Keys pressed while Ctrl, Alt or Super is held.

use super::{Key, Keymap};

/// What a key press means while a modifier is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Chord {
    /// Ctrl+Q, by symbol as in other programs.
    Quit,
    /// Alt+Enter.
    FullScreen,
    /// Any other chord. It belongs to the desktop, so it is no command here.
    Unassigned,
}

/// Returns the chord that `key` forms with `held_keys`, or `None` if no other held key is a modifier.
pub fn find_chord(key: Key, held_keys: impl Iterator<Item = Key>, keymap: &Keymap) -> Option<Chord> {
    let (mut has_ctrl, mut has_alt, mut has_super) = (false, false, false);
    for held in held_keys.filter(|&held| held != key) {
        has_ctrl |= matches!(held, Key::LeftCtrl | Key::RightCtrl);
        has_alt |= matches!(held, Key::LeftAlt | Key::RightAlt);
        has_super |= matches!(held, Key::LeftSuper | Key::RightSuper);
    }
    match (has_ctrl, has_alt, has_super, key) {
        (false, false, false, _) => None,
        (true, false, false, _) if key == keymap.find_key_by_symbol(Key::Q) => Some(Chord::Quit),
        (false, true, false, Key::Enter | Key::NumPadEnter) => Some(Chord::FullScreen),
        _ => Some(Chord::Unassigned),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_ctrl_q_and_alt_enter_are_assigned() {
        for (held_keys, key, expected) in [
            (&[Key::RightCtrl][..], Key::Q, Some(Chord::Quit)),
            (&[Key::LeftAlt], Key::NumPadEnter, Some(Chord::FullScreen)),
            (&[Key::LeftCtrl, Key::LeftAlt], Key::Q, Some(Chord::Unassigned)),
            (&[Key::LeftSuper], Key::P, Some(Chord::Unassigned)),
            (&[Key::LeftShift], Key::Q, None),
            (&[Key::LeftCtrl], Key::LeftCtrl, None),
        ] {
            assert_eq!(
                find_chord(key, held_keys.iter().copied(), &Keymap::US),
                expected,
                "{held_keys:?} {key:?}"
            );
        }
    }
}
