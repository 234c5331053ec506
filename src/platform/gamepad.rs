//! Gamepads, through gilrs. On Linux that needs the `gamepad` feature, and without it there are none.

pub use backend::Gamepads;

#[cfg(not(any(feature = "gamepad", not(target_os = "linux"))))]
mod backend {
    pub struct Gamepads;

    impl Gamepads {
        pub fn open() -> Self {
            Self
        }

        pub fn poll_input(&mut self, _: impl FnMut(crate::input::Input)) {}
    }
}

#[cfg(any(feature = "gamepad", not(target_os = "linux")))]
mod backend {
    use crate::input::{Input, PadButton, PadEvent, PadTracker};
    use gilrs::{Axis, Button, EventType, Gilrs, GilrsBuilder};

    pub struct Gamepads {
        gilrs: Option<Gilrs>,
        tracker: PadTracker,
    }

    impl Gamepads {
        pub fn open() -> Self {
            // Force feedback would start a thread that wakes twenty times a second.
            Self {
                gilrs: GilrsBuilder::new().with_force_feedback(false).build().ok(),
                tracker: PadTracker::default(),
            }
        }

        /// Passes each input since the last call to `handle_input`, including those of newly connected pads.
        pub fn poll_input(&mut self, mut handle_input: impl FnMut(Input)) {
            while let Some(gilrs::Event { id, event, .. }) = self.gilrs.as_mut().and_then(Gilrs::next_event) {
                translate_event(event)
                    .inspect(|&event| self.tracker.translate(id.into(), event, &mut handle_input));
            }
        }
    }

    fn translate_event(event: EventType) -> Option<PadEvent> {
        Some(match event {
            EventType::ButtonPressed(pressed, _) => PadEvent::Button(translate_button(pressed)?, true),
            EventType::ButtonReleased(released, _) => PadEvent::Button(translate_button(released)?, false),
            // gilrs reports a d-pad as two axes if its mapping is incomplete.
            EventType::AxisChanged(Axis::LeftStickX | Axis::DPadX, value, _) => PadEvent::StickX(value),
            EventType::AxisChanged(Axis::LeftStickY | Axis::DPadY, value, _) => PadEvent::StickY(value),
            EventType::Disconnected => PadEvent::Disconnected,
            _ => return None,
        })
    }

    fn translate_button(button: Button) -> Option<PadButton> {
        Some(match button {
            Button::DPadUp => PadButton::Up,
            Button::DPadDown => PadButton::Down,
            Button::DPadLeft => PadButton::Left,
            Button::DPadRight => PadButton::Right,
            Button::North => PadButton::North,
            Button::South => PadButton::South,
            Button::West => PadButton::West,
            Button::East => PadButton::East,
            Button::LeftTrigger => PadButton::LeftShoulder,
            Button::LeftTrigger2 => PadButton::LeftTrigger,
            Button::RightTrigger => PadButton::RightShoulder,
            Button::RightTrigger2 => PadButton::RightTrigger,
            Button::Start => PadButton::Start,
            _ => return None,
        })
    }
}
