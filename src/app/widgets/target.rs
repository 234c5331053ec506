//! The result of a hit test: what the pointer does at one point of a page.

use crate::input::MenuAction;
use crate::modes::Mode;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    /// The cursor index that hovering selects.
    pub cursor: Option<usize>,
    pub click: Click,
    /// Whether the wheel acts as Right and Left, instead of Up and Down.
    pub is_adjustable: bool,
}

/// The effect of the left button.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Click {
    Action(MenuAction),
    /// Starts to drag the screen's slider.
    Drag,
    /// Selects or plays a card on the title screen.
    ModeCard(Mode),
}

impl Target {
    /// Creates a target that selects `cursor`, and sends `action` on a click.
    pub fn new(cursor: Option<usize>, action: MenuAction) -> Self {
        Self { cursor, click: Click::Action(action), is_adjustable: false }
    }

    /// Creates the target of a `◀ value ▶` selector, for a pointer at `x_offset` from its centre.
    pub fn for_selector(cursor: Option<usize>, x_offset: f32) -> Self {
        let action = if x_offset < 0.0 { MenuAction::Left } else { MenuAction::Right };
        Self { is_adjustable: true, ..Self::new(cursor, action) }
    }

    pub fn for_slider(cursor: Option<usize>) -> Self {
        Self { cursor, click: Click::Drag, is_adjustable: true }
    }
}
