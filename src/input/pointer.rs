//! The mouse: its buttons, and whether its pointer is in use.

use crate::math::Vec2;
use crate::raster::Rect;
use crate::sim::{Button, to_ticks};

/// The distance in pixels that an idle pointer must move to become active, which filters out sensor noise.
const ACTIVATION_DISTANCE: f32 = 4.0;
const IDLE_TIMEOUT_TICKS: u32 = to_ticks(2.0);

/// A mouse button.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MouseButton {
    Left,
    Right,
    Middle,
    Back,
    Forward,
}

impl MouseButton {
    /// Every button, in declaration order.
    pub const ALL: [Self; 5] = [Self::Left, Self::Right, Self::Middle, Self::Back, Self::Forward];

    /// Returns the screen label.
    pub fn label(self) -> &'static str {
        ["left button", "right button", "middle button", "side button 1", "side button 2"][self as usize]
    }
}

/// The ship button that each [`MouseButton`] controls, if any.
pub type MouseBindings = [Option<Button>; MouseButton::ALL.len()];

pub const DEFAULT_MOUSE_BINDINGS: MouseBindings =
    [Some(Button::Fire), Some(Button::Thrust), Some(Button::Detonate), Some(Button::Hyperspace), None];

/// The direction of one step of the wheel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WheelDirection {
    Up,
    Down,
}

/// The pointer's position in a window.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PointerPosition {
    /// It is outside `bounds` if a drag leaves the window.
    pub pixel: Vec2,
    /// The window's bounds at the time of the event.
    pub bounds: Rect,
}

/// The pointer's position and activity. Only an active pointer selects what it is over.
#[derive(Default)]
pub struct PointerTracker {
    /// `None` until the first pointer event.
    pub position: Option<PointerPosition>,
    /// Whether the left button is dragging a slider.
    pub is_dragging: bool,
    /// The last pixel at which the pointer was active.
    anchor_pixel: Option<Vec2>,
    active_ticks_left: u32,
}

impl PointerTracker {
    pub fn is_active(&self) -> bool {
        self.active_ticks_left > 0 || self.is_dragging
    }

    /// Records a motion event. Returns true if the pointer is active after it.
    pub fn move_to(&mut self, position: PointerPosition) -> bool {
        self.position = Some(position);
        let is_far = |anchor: Vec2| (position.pixel - anchor).length() >= ACTIVATION_DISTANCE;
        if self.anchor_pixel.is_none_or(is_far) {
            self.activate();
        }
        self.is_active()
    }

    /// Restarts the idle timeout.
    pub fn activate(&mut self) {
        self.anchor_pixel = self.position.map(|position| position.pixel);
        self.active_ticks_left = IDLE_TIMEOUT_TICKS;
    }

    /// Makes the pointer idle until it moves by `ACTIVATION_DISTANCE`, and ends any drag.
    pub fn deactivate(&mut self) {
        self.anchor_pixel = self.position.map(|position| position.pixel);
        (self.active_ticks_left, self.is_dragging) = (0, false);
    }

    /// Advances the idle timeout by `ticks`. Returns true if it expired in this call.
    pub fn advance_timeout(&mut self, ticks: u32) -> bool {
        let was_active = self.is_active();
        self.active_ticks_left = self.active_ticks_left.saturating_sub(ticks);
        was_active && !self.is_active()
    }
}
