//! The buttons held during one tick. The simulation detects presses itself.

use super::state::MAX_PLAYERS;

/// Each player's buttons for one tick.
pub type Controls = [Buttons; MAX_PLAYERS];

/// One of a ship's buttons. The discriminant is its bit in a replay.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    /// Turn anticlockwise.
    Left = 0,
    /// Turn clockwise.
    Right = 1,
    /// Accelerate along the heading.
    Thrust = 2,
    /// Fire a missile.
    Fire = 3,
    /// Enter hyperspace, or raise the shield in rules that have one.
    Hyperspace = 4,
    /// Fire the detonator, in rules that have one.
    Detonate = 5,
}

impl Button {
    /// Every button, in bit order.
    pub const ALL: [Self; 6] =
        [Self::Left, Self::Right, Self::Thrust, Self::Fire, Self::Hyperspace, Self::Detonate];

    /// Its name on the screen.
    pub fn label(self) -> &'static str {
        ["left", "right", "thrust", "fire", "hyperspace", "detonate"][self as usize]
    }
}

/// A set of buttons.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Buttons(u8);

impl Buttons {
    /// The empty set.
    pub const NONE: Self = Self(0);

    /// Returns this set, plus `button` if `is_held`.
    #[must_use]
    pub const fn with(self, button: Button, is_held: bool) -> Self {
        Self(self.0 | (is_held as u8) << button as u8)
    }

    /// Whether `button` is in the set.
    pub const fn contains(self, button: Button) -> bool {
        self.0 >> button as u8 & 1 == 1
    }

    /// Iterates over the buttons in the set, in bit order.
    pub fn iter(self) -> impl Iterator<Item = Button> {
        Button::ALL.into_iter().filter(move |&button| self.contains(button))
    }

    pub(crate) fn difference(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub(crate) fn to_bits(self) -> u8 {
        self.0
    }

    /// Returns `None` if `bits` has a bit that is no button's.
    pub(crate) fn from_bits(bits: u8) -> Option<Self> {
        (bits >> Button::ALL.len() == 0).then_some(Self(bits))
    }
}

impl From<Button> for Buttons {
    fn from(button: Button) -> Self {
        Self::NONE.with(button, true)
    }
}

impl FromIterator<Button> for Buttons {
    fn from_iter<T: IntoIterator<Item = Button>>(buttons: T) -> Self {
        buttons.into_iter().fold(Self::NONE, |set, button| set.with(button, true))
    }
}
