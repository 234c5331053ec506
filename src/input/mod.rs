//! Maps keys and gamepad buttons to actions. It is independent of the window: `platform` supplies the events.

mod assists;
mod bindings;
mod chord;
mod held;
mod keymap;
mod keys;
mod latch;
mod menu_action;
#[cfg_attr(
    all(target_os = "linux", not(feature = "gamepad")),
    allow(dead_code, reason = "nothing reports a pad in this build")
)]
mod pad;
mod pointer;
mod presets;

pub use assists::{Assists, Autofire, AutofireTimer, apply_assists};
pub use bindings::{Action, Bindings, KeyLayout, Shortcut, get_ship_buttons};
pub use chord::{Chord, find_chord};
pub use held::HeldInputs;
#[cfg(target_os = "linux")]
pub use keymap::CHARACTER_KEYS;
#[cfg(test)]
pub use keymap::test_layouts;
pub use keymap::{Keymap, WindowSystem};
pub use keys::{Key, KeyLabel, format_binding, get_digit, get_key_name, parse_binding};
pub use latch::ButtonLatch;
pub use menu_action::MenuAction;
pub use pad::{MAX_PAD_COUNT, PadButton};
#[cfg(any(feature = "gamepad", not(target_os = "linux")))]
pub use pad::{PadEvent, PadTracker};
pub use pointer::{MouseButton, PointerPosition, PointerTracker, WheelDirection};
pub use presets::{Preset, apply_preset, copy_preset_keys, find_preset, get_layout_label};

use crate::math::Vec2;

/// An input event.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input {
    /// A key or button was pressed. Keyboard auto-repeat may send this again without a release.
    Press(InputSource),
    /// A key or button was released.
    Release(InputSource),
    /// The key of the preceding [`Input::Press`] typed this character.
    Text(char),
    /// The window gained (`true`) or lost (`false`) the keyboard focus.
    Focus(bool),
    /// A gamepad that was in use was disconnected.
    PadDisconnected,
    /// A gamepad's slot index and its stick's direction, with y down. `None` while the stick is near its centre.
    StickAim(usize, Option<Vec2>),
    /// The pointer moved.
    PointerMove(PointerPosition),
    /// The mouse wheel turned by one step.
    Wheel(WheelDirection),
}

impl Input {
    /// Returns a press of `source` if `pressed`, and otherwise a release.
    pub fn from_state(source: InputSource, pressed: bool) -> Self {
        if pressed { Self::Press(source) } else { Self::Release(source) }
    }
}

/// A key, a gamepad button or a mouse button.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputSource {
    /// A keyboard key.
    Key(Key),
    /// A gamepad's slot index, and one of its buttons.
    Pad(usize, PadButton),
    /// A mouse button.
    Mouse(MouseButton),
}
