//! A seeded fuzz test of the screens.

use super::harness::{AppHarness, create_temp_directory};
use crate::app::{GameOverrides, Screen, handle_input};
use crate::input::Key::*;
use crate::input::{Input, InputSource, Key, MouseButton, PadButton, WheelDirection};
use std::collections::HashSet;
use std::path::Path;

/// A key that is listed more than once is proportionally more likely.
const KEYS: [Key; 20] = [
    Up, Up, Down, Down, Left, Right, Enter, Enter, Enter, Space, Escape, Escape, P, Q, M, K, J, Key5,
    Backspace, End,
];
const PAD_BUTTONS: [PadButton; 3] = [PadButton::South, PadButton::East, PadButton::Start];

/// Sends `input_count` random inputs, and asserts that the scores survive each quit and restart.
/// Returns the number of distinct screens that were shown.
fn send_random_input(directory: &Path, seed: u64, input_count: u32) -> usize {
    let (mut rng, mut visited_screens) = (fastrand::Rng::with_seed(seed), HashSet::new());
    let mut harness = AppHarness::open_with(directory, GameOverrides::default(), seed);
    for _ in 0..input_count {
        match rng.u32(0..200) {
            0 => handle_input(&mut harness.app, Input::Focus(rng.bool())),
            1 => handle_input(&mut harness.app, Input::PadDisconnected),
            2 => harness.advance_seconds(3.0),
            3 if harness.app.screen() == Screen::Playing && harness.game().rules.asteroid.slots < 100 => {
                harness.play_until_game_over();
            }
            14..24 => harness.move_pointer(rng.i32(-500..500) as f32, rng.i32(0..1000) as f32),
            24..32 => harness.tap_input(InputSource::Mouse(MouseButton::Left)),
            32..34 => handle_input(&mut harness.app, Input::Press(InputSource::Mouse(MouseButton::Left))),
            34..36 => harness.tap_input(InputSource::Mouse(MouseButton::Right)),
            36..40 => handle_input(&mut harness.app, Input::Wheel(WheelDirection::Down)),
            4..14 => {
                _ = harness.tap_pad_buttons(&[PAD_BUTTONS[rng.u32(0..PAD_BUTTONS.len() as u32) as usize]])
            }
            _ => _ = harness.tap_keys(&[KEYS[rng.u32(0..KEYS.len() as u32) as usize]]),
        }
        visited_screens.insert(std::mem::discriminant(&harness.app.screen()));
        if harness.quit_requested {
            let expected_scores = harness.get_scores();
            harness.close();
            harness = AppHarness::open_with(directory, GameOverrides::default(), rng.u64(..));
            assert_eq!(harness.get_scores(), expected_scores);
        }
    }
    visited_screens.len()
}

#[test]
fn random_input_reaches_most_screens_and_loses_no_score() {
    assert!(send_random_input(create_temp_directory().path(), 1, 4000) >= 10);
}
