//! The fixed controls of menus.

use super::{InputSource, Key, PadButton};

/// A menu command. These cannot be rebound, so menus are usable under any bindings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MenuAction {
    /// Select the previous item.
    Up,
    /// Select the next item.
    Down,
    /// Select the previous value.
    Left,
    /// Select the next value.
    Right,
    /// Activate the selected item.
    Accept,
    /// Close the screen.
    Back,
}

impl MenuAction {
    /// Returns the action that `source` triggers in a menu, if any.
    pub fn from_source(source: InputSource) -> Option<Self> {
        Some(match source {
            InputSource::Key(Key::Up) | InputSource::Pad(_, PadButton::Up | PadButton::StickUp) => Self::Up,
            InputSource::Key(Key::Down) | InputSource::Pad(_, PadButton::Down | PadButton::StickDown) => {
                Self::Down
            }
            InputSource::Key(Key::Left) | InputSource::Pad(_, PadButton::Left | PadButton::StickLeft) => {
                Self::Left
            }
            InputSource::Key(Key::Right) | InputSource::Pad(_, PadButton::Right | PadButton::StickRight) => {
                Self::Right
            }
            InputSource::Key(Key::Enter | Key::NumPadEnter | Key::Space) => Self::Accept,
            InputSource::Pad(_, PadButton::South | PadButton::Start) => Self::Accept,
            InputSource::Key(Key::Escape) | InputSource::Pad(_, PadButton::East) => Self::Back,
            _ => return None,
        })
    }

    /// Returns true for `Up`, `Down`, `Left` and `Right`.
    pub fn is_direction(self) -> bool {
        !matches!(self, Self::Accept | Self::Back)
    }

    /// Returns `index - 1` for `Up` and `Left`, and otherwise `index + 1`, wrapped to `0..count`.
    pub fn wrap_index(self, index: usize, count: usize) -> usize {
        let offset = if matches!(self, Self::Up | Self::Left) { count - 1 } else { 1 };
        (index + offset) % count
    }
}
