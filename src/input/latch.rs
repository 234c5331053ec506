//! Buffers each press until a tick has read it, so that a tap shorter than a tick is not lost.

use crate::sim::{Button, Buttons};

/// One player's presses that no tick has read yet.
#[derive(Clone, Copy, Debug, Default)]
pub struct ButtonLatch {
    /// Indexed by [`Button`].
    pending_counts: [u8; Button::ALL.len()],
}

impl ButtonLatch {
    /// Records a press.
    pub fn press(&mut self, button: Button) {
        let pending_count = &mut self.pending_counts[button as usize];
        *pending_count = pending_count.saturating_add(1);
    }

    /// Returns the next tick's buttons, given those physically `held` and those of the `previous` tick.
    pub fn take_buttons(&mut self, held: Buttons, previous: Buttons) -> Buttons {
        let mut buttons = Buttons::NONE;
        for (button, pending_count) in Button::ALL.into_iter().zip(&mut self.pending_counts) {
            // The simulation detects rising edges, so a pending press must follow a released tick.
            let pressed = if *pending_count > 0 { !previous.contains(button) } else { held.contains(button) };
            *pending_count = pending_count.saturating_sub(pressed.into());
            buttons = buttons.with(button, pressed);
        }
        buttons
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the state of Fire on each of `N` ticks that follow `press_count` presses.
    fn sample_fire_button<const N: usize>(press_count: usize, is_held: bool) -> [bool; N] {
        let (mut latch, mut buttons) = (ButtonLatch::default(), Buttons::NONE);
        (0..press_count).for_each(|_| latch.press(Button::Fire));
        [(); N].map(|()| {
            buttons = latch.take_buttons(Buttons::NONE.with(Button::Fire, is_held), buttons);
            buttons.contains(Button::Fire)
        })
    }

    #[test]
    fn each_buffered_tap_is_one_pressed_tick_and_one_released_tick() {
        assert_eq!(sample_fire_button(2, false), [true, false, true, false, false]);
    }

    #[test]
    fn a_held_button_stays_held() {
        assert_eq!(sample_fire_button(1, true), [true; 3]);
        assert_eq!(sample_fire_button(2, true), [true, false, true, true]);
    }
}
