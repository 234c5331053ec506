//! Gamepads: assigns each device a slot, and converts its stick to four buttons and a direction.

use super::{Input, InputSource};
use crate::math::Vec2;
use crate::sim::Button;

pub const MAX_PAD_COUNT: usize = 4;
/// The stick deflection above which a direction is pressed.
const PRESS_THRESHOLD: f32 = 0.55;
/// The deflection at which it is released. The hysteresis prevents chatter.
const RELEASE_THRESHOLD: f32 = 0.35;

/// A gamepad button or stick direction. The face buttons are named by compass position.
///
/// Buttons with the same function stay distinct, so that releasing one leaves the other held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PadButton {
    Up,
    Down,
    Left,
    Right,
    StickUp,
    StickDown,
    StickLeft,
    StickRight,
    North,
    South,
    West,
    East,
    LeftShoulder,
    RightShoulder,
    LeftTrigger,
    RightTrigger,
    Start,
}

impl PadButton {
    pub fn is_stick_direction(self) -> bool {
        matches!(self, Self::StickUp | Self::StickDown | Self::StickLeft | Self::StickRight)
    }

    /// Returns the one of `buttons` that this controls. Down has none, since a stick triggers it by accident.
    pub fn to_ship_button(self, buttons: &[Button]) -> Option<Button> {
        Some(match self {
            Self::Left | Self::StickLeft => Button::Left,
            Self::Right | Self::StickRight => Button::Right,
            Self::Up | Self::StickUp | Self::East | Self::RightShoulder | Self::RightTrigger => {
                Button::Thrust
            }
            Self::West if buttons.contains(&Button::Detonate) => Button::Detonate,
            Self::South | Self::West => Button::Fire,
            Self::North | Self::LeftShoulder | Self::LeftTrigger => Button::Hyperspace,
            Self::Down | Self::StickDown | Self::Start => return None,
        })
    }
}

/// A raw event from one gamepad.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PadEvent {
    /// A button was pressed (`true`) or released (`false`).
    Button(PadButton, bool),
    /// The stick's deflection, from -1 (left) to 1 (right).
    StickX(f32),
    /// The stick's deflection, from -1 (down) to 1 (up).
    StickY(f32),
    /// The device was disconnected.
    Disconnected,
}

/// The gamepads in use. A device gets the lowest free slot on its first press, so an idle one has none.
#[derive(Default)]
pub struct PadTracker {
    slots: [Option<PadState>; MAX_PAD_COUNT],
}

#[derive(Clone, Copy)]
struct PadState {
    device_id: usize,
    /// The stick direction that is held on each axis.
    stick_x: Option<PadButton>,
    stick_y: Option<PadButton>,
    /// The stick's deflection, with y down.
    deflection: Vec2,
}

impl PadState {
    /// Returns `deflection` if it is large enough to give a direction.
    fn get_aim(self) -> Option<Vec2> {
        Some(self.deflection).filter(|deflection| deflection.length() > PRESS_THRESHOLD)
    }
}

impl PadTracker {
    /// Calls `handle_input` with each [`Input`] that results from `event` on the device `device_id`.
    pub fn translate(&mut self, device_id: usize, event: PadEvent, mut handle_input: impl FnMut(Input)) {
        let assigned_index =
            self.slots.iter().position(|slot| slot.is_some_and(|pad| pad.device_id == device_id));
        let Some(index) = assigned_index.or(self.slots.iter().position(Option::is_none)) else { return };
        let mut pad = self.slots[index].unwrap_or(PadState {
            device_id,
            stick_x: None,
            stick_y: None,
            deflection: Vec2::ZERO,
        });
        let previous_aim = pad.get_aim();
        let mut any_pressed = false;
        let mut emit_button = |button, pressed| {
            any_pressed |= pressed;
            handle_input(Input::from_state(InputSource::Pad(index, button), pressed));
        };
        match event {
            PadEvent::Button(button, pressed) => emit_button(button, pressed),
            PadEvent::StickX(deflection) => {
                pad.deflection.x = deflection;
                let directions = [PadButton::StickLeft, PadButton::StickRight];
                update_stick_axis(&mut pad.stick_x, deflection, directions, emit_button);
            }
            PadEvent::StickY(deflection) => {
                pad.deflection.y = -deflection;
                let directions = [PadButton::StickDown, PadButton::StickUp];
                update_stick_axis(&mut pad.stick_y, deflection, directions, emit_button);
            }
            PadEvent::Disconnected => {
                if self.slots[index].take().is_some() {
                    handle_input(Input::PadDisconnected);
                }
                return;
            }
        }
        if any_pressed || assigned_index.is_some() {
            self.slots[index] = Some(pad);
            if pad.get_aim() != previous_aim {
                handle_input(Input::StickAim(index, pad.get_aim()));
            }
        }
    }
}

/// Updates the `held` direction of one axis, and emits the release and press that a change causes.
fn update_stick_axis(
    held: &mut Option<PadButton>,
    deflection: f32,
    [negative, positive]: [PadButton; 2],
    mut emit_button: impl FnMut(PadButton, bool),
) {
    let direction = if deflection > 0.0 { positive } else { negative };
    let threshold = if *held == Some(direction) { RELEASE_THRESHOLD } else { PRESS_THRESHOLD };
    let next = (deflection.abs() > threshold).then_some(direction);
    if next != *held {
        held.inspect(|&button| emit_button(button, false));
        next.inspect(|&button| emit_button(button, true));
        *held = next;
    }
}

#[cfg(test)]
mod tests {
    use super::PadButton::*;
    use super::*;
    use crate::math::vec2;

    fn translate_events(events: impl IntoIterator<Item = (usize, PadEvent)>) -> Vec<Input> {
        let (mut tracker, mut inputs) = (PadTracker::default(), Vec::new());
        for (device_id, event) in events {
            tracker.translate(device_id, event, |input| inputs.push(input));
        }
        inputs
    }

    fn is_aim(input: &Input) -> bool {
        matches!(input, Input::StickAim(..))
    }

    #[test]
    fn the_stick_aims_only_outside_its_dead_zone() {
        let events =
            [PadEvent::StickY(1.0), PadEvent::StickX(0.25), PadEvent::StickY(0.0), PadEvent::StickX(0.0)];
        let mut inputs = translate_events(events.map(|event| (7, event)));
        inputs.retain(is_aim);
        assert_eq!(
            inputs,
            [Some(vec2(0.0, -1.0)), Some(vec2(0.25, -1.0)), None].map(|aim| Input::StickAim(0, aim))
        );
    }

    #[test]
    fn the_stick_presses_and_releases_with_hysteresis() {
        let deflections = [0.2, 0.6, 0.5, 0.6, -0.9, -0.4, 0.0];
        let mut inputs = translate_events(deflections.map(|deflection| (7, PadEvent::StickX(deflection))));
        inputs.retain(|input| !is_aim(input));
        let [left, right] = [StickLeft, StickRight].map(|button| InputSource::Pad(0, button));
        assert_eq!(
            inputs,
            [Input::Press(right), Input::Release(right), Input::Press(left), Input::Release(left)]
        );
        assert_eq!(
            translate_events([(7, PadEvent::StickY(1.0))]),
            [Input::Press(InputSource::Pad(0, StickUp)), Input::StickAim(0, Some(vec2(0.0, -1.0)))]
        );
    }

    #[test]
    fn a_slot_is_assigned_on_the_first_press_and_freed_on_disconnection() {
        let (fire, drift) = (PadEvent::Button(South, true), PadEvent::StickX(0.1));
        let inputs = translate_events([
            (1, drift),
            (5, fire),
            (6, fire),
            (1, PadEvent::Disconnected),
            (5, PadEvent::Disconnected),
            (9, fire),
        ]);
        let [first, second] = [0, 1].map(|slot| Input::Press(InputSource::Pad(slot, South)));
        assert_eq!(inputs, [first, second, Input::PadDisconnected, first]);
    }
}
