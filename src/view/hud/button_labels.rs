//! The names that prompts give to buttons.

use crate::sim::{Button, MAX_PLAYERS};
use std::fmt::{self, Display};
use std::io::Write;

/// A label for each button, indexed by player and then by [`Button`].
pub type ButtonLabels = [[ButtonLabel; Button::ALL.len()]; MAX_PLAYERS];

/// The name of a button, stored inline as UTF-8 padded with zeros. It displays in brackets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ButtonLabel([u8; 16]);

impl ButtonLabel {
    /// Creates a label from `name`, truncated to 16 bytes. Does not allocate.
    pub fn new(name: impl Display) -> Self {
        let mut bytes = [0; _];
        // The only error is a full buffer.
        _ = write!(&mut bytes[..], "{name}");
        Self(bytes)
    }
}

impl Display for ButtonLabel {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let name = self.0.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        write!(formatter, "[{}]", name.trim_end_matches('\0'))
    }
}

pub fn get_default_button_labels() -> ButtonLabels {
    let get_name = |button: Button| if button == Button::Hyperspace { "shield" } else { button.label() };
    [Button::ALL.map(get_name).map(ButtonLabel::new); _]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_label_is_truncated_at_a_character_boundary() {
        assert_eq!(ButtonLabel::new("space").to_string(), "[space]");
        assert_eq!(ButtonLabel::new("←←←←←←←").to_string(), "[←←←←←]");
    }
}
