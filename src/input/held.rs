//! Tracks which keys and buttons are held, and auto-repeats menu directions.

use super::{InputSource, Key, MenuAction};
use crate::sim::to_ticks;

/// Presses beyond this many are ignored, so that tracking never allocates.
const MAX_HELD_COUNT: usize = 32;
const REPEAT_DELAY_TICKS: u32 = to_ticks(0.35);
const REPEAT_INTERVAL_TICKS: u32 = to_ticks(0.08);

struct HeldInput {
    source: InputSource,
    /// Whether a screen has handled the press, which then must not control a ship.
    consumed: bool,
}

struct AutoRepeat {
    source: InputSource,
    ticks_left: u32,
}

/// The held inputs, tracked from events. Polling the window would miss short taps and leave keys stuck.
pub struct HeldInputs {
    inputs: Vec<HeldInput>,
    repeat: Option<AutoRepeat>,
}

impl Default for HeldInputs {
    fn default() -> Self {
        Self { inputs: Vec::with_capacity(MAX_HELD_COUNT), repeat: None }
    }
}

impl HeldInputs {
    /// Records a press. Returns false if `source` is already held, as with keyboard auto-repeat.
    pub fn press(&mut self, source: InputSource) -> bool {
        let is_new =
            self.inputs.len() < MAX_HELD_COUNT && !self.inputs.iter().any(|held| held.source == source);
        if is_new {
            self.inputs.push(HeldInput { source, consumed: false });
            self.repeat = None;
        }
        is_new
    }

    /// Records a release.
    pub fn release(&mut self, source: InputSource) {
        self.inputs.retain(|held| held.source != source);
        self.repeat.take_if(|repeat| repeat.source == source);
    }

    /// Records that a menu handled `source`. A direction starts to auto-repeat, and anything else is consumed.
    pub fn mark_menu_press(&mut self, source: InputSource) {
        if MenuAction::from_source(source).is_some_and(MenuAction::is_direction) {
            self.repeat = Some(AutoRepeat { source, ticks_left: REPEAT_DELAY_TICKS });
        } else {
            self.consume(source);
        }
    }

    /// Prevents `source` from controlling a ship until it is pressed again.
    pub fn consume(&mut self, source: InputSource) {
        if let Some(held) = self.inputs.iter_mut().find(|held| held.source == source) {
            held.consumed = true;
        }
    }

    /// Cancels the auto-repeat of the held direction.
    pub fn stop_repeat(&mut self) {
        self.repeat = None;
    }

    /// Returns every held key.
    pub fn iter_keys(&self) -> impl Iterator<Item = Key> {
        self.inputs
            .iter()
            .filter_map(|held| if let InputSource::Key(key) = held.source { Some(key) } else { None })
    }

    /// Returns the held inputs that may control a ship.
    pub fn iter_unconsumed(&self) -> impl Iterator<Item = InputSource> {
        self.inputs.iter().filter(|held| !held.consumed).map(|held| held.source)
    }

    /// Advances the auto-repeat timer by `ticks`. Returns the held direction if the timer expired.
    pub fn advance_repeat(&mut self, ticks: u32) -> Option<MenuAction> {
        let repeat = self.repeat.as_mut()?;
        // `ticks` is capped because most of a slow frame may precede the press, and a tap must not repeat.
        repeat.ticks_left = repeat.ticks_left.saturating_sub(ticks.min(REPEAT_INTERVAL_TICKS));
        if repeat.ticks_left > 0 {
            return None;
        }
        repeat.ticks_left = REPEAT_INTERVAL_TICKS;
        MenuAction::from_source(repeat.source)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DOWN: InputSource = InputSource::Key(Key::Down);
    const SPACE: InputSource = InputSource::Key(Key::Space);

    #[test]
    fn keyboard_auto_repeat_is_not_a_new_press() {
        let mut held = HeldInputs::default();
        assert_eq!([held.press(SPACE), held.press(SPACE)], [true, false]);
        held.release(SPACE);
        assert!(held.press(SPACE));
    }

    #[test]
    fn a_menu_consumes_accept_but_not_a_direction() {
        let mut held = HeldInputs::default();
        for source in [SPACE, DOWN] {
            held.press(source);
            held.mark_menu_press(source);
        }
        assert_eq!(held.iter_unconsumed().collect::<Vec<_>>(), [DOWN]);
    }

    #[test]
    fn a_held_direction_repeats_after_a_delay_until_released() {
        let mut held = HeldInputs::default();
        held.press(DOWN);
        held.mark_menu_press(DOWN);
        let repeat_ticks = (1..=60).filter(|_| held.advance_repeat(1) == Some(MenuAction::Down));
        assert_eq!(repeat_ticks.collect::<Vec<_>>(), [42, 51, 60]);
        held.release(DOWN);
        assert_eq!(held.advance_repeat(100), None);
    }
}
