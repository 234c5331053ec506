//! Menus, settings and replays.

use super::harness::{AppHarness, create_temp_directory};
use crate::app::{Screen, handle_input, open_replay_viewer};
use crate::formats::replay::read_replay;
use crate::input::Key::*;
use crate::input::{Action, Input, InputSource, KeyLayout, PadButton};
use crate::modes::Mode;
use crate::sim::Button;
use std::assert_matches;

/// Selects the menu item `label` with the d-pad's `direction`, and activates it with South.
fn activate_with_pad(harness: &mut AppHarness, direction: PadButton, label: &str) -> Screen {
    harness.select_item_with(InputSource::Pad(0, direction), label);
    harness.tap_pad_buttons(&[PadButton::South])
}

/// Plays one game, submits blank initials, and selects the game's entry on the high-score screen.
fn select_new_high_score(harness: &mut AppHarness) {
    harness.activate_item("play");
    harness.play_until_game_over();
    harness.tap_keys(&[Enter, Enter]);
    harness.activate_item("high scores");
    // The cursor wraps from the last row to the first entry.
    harness.select_item("back");
    harness.tap_keys(&[Down]);
}

#[test]
fn every_screen_is_reachable_with_only_a_pad() {
    use PadButton::{Down, East, South, Start, Up};
    let directory = create_temp_directory();
    let mut harness = AppHarness::open(directory.path());
    assert_matches!(activate_with_pad(&mut harness, Down, "high scores"), Screen::HighScores(_));
    harness.tap_pad_buttons(&[East]);
    assert_eq!(activate_with_pad(&mut harness, Down, "settings"), Screen::Settings);
    assert_eq!(activate_with_pad(&mut harness, Up, "keys"), Screen::KeyBindings);
    assert_eq!(
        [harness.tap_pad_buttons(&[South]), harness.tap_pad_buttons(&[East])],
        [Screen::KeyCapture, Screen::KeyBindings]
    );
    harness.tap_pad_buttons(&[East, East]);
    assert_eq!(activate_with_pad(&mut harness, Down, "help"), Screen::Help);
    harness.tap_pad_buttons(&[East]);
    harness.select_item_with(InputSource::Pad(0, Down), "play");
    assert_eq!(harness.tap_pad_buttons(&[Start]), Screen::Playing);
    harness.tap_pad_buttons(&[Start]);
    assert_eq!(activate_with_pad(&mut harness, Up, "quit to title"), Screen::Title);
    harness.tap_pad_buttons(&[East]);
    assert!(!harness.quit_requested);
    harness.tap_pad_buttons(&[South]);
    assert!(harness.quit_requested);
}

#[test]
fn the_mode_selected_on_the_title_screen_persists() {
    let directory = create_temp_directory();
    let mut harness = AppHarness::open(directory.path());

    harness.tap_keys(&[Right]);
    harness.select_item("play");
    harness.tap_keys(&[Space]);
    assert_eq!(&harness.game().rules, Mode::Arcade.rules());
    harness.close();
    assert_eq!(AppHarness::open(directory.path()).app.settings.mode, Mode::Arcade);
}

#[test]
fn a_held_arrow_repeats_in_a_menu() {
    let directory = create_temp_directory();
    let mut harness = AppHarness::open(directory.path());
    harness.activate_item("settings");
    harness.select_item("volume");
    handle_input(&mut harness.app, Input::Press(InputSource::Key(Left)));
    harness.advance_seconds(2.0);
    assert_eq!(harness.app.settings.volume, 0);
}

#[test]
fn a_rebound_key_controls_the_ship_and_a_conflict_is_detected() {
    let directory = create_temp_directory();
    let mut harness = AppHarness::open(directory.path());
    harness.activate_item("settings");
    harness.activate_item("keys");
    harness.tap_keys(&[Enter, F]);
    let [left, right] = [Button::Left, Button::Right].map(|button| Action::Ship(KeyLayout::HomeRow, button));
    assert_eq!(harness.app.settings.bindings.find_conflict(left), Some(right));
    harness.tap_keys(&[Enter, Z]);
    harness.close();

    let mut harness = AppHarness::open(directory.path());
    harness.tap_keys(&[Q]);
    harness.advance_seconds(3.1);
    harness.tap_keys(&[Z]);
    assert!(harness.game().pool[0].angle > 350.0);
}

#[test]
fn a_shortcut_on_a_menu_key_does_not_block_menu_navigation() {
    let directory = create_temp_directory();
    std::fs::write(directory.path().join("settings.toml"), "keys.new_game = 'up'").unwrap();
    let mut harness = AppHarness::open(directory.path());
    harness.select_item_with(InputSource::Key(Up), "settings");
    assert_eq!(harness.tap_keys(&[Enter]), Screen::Settings);
}

#[test]
fn a_score_plays_its_replay_and_seeking_in_either_direction_draws_the_same_frame() {
    let directory = create_temp_directory();
    let mut harness = AppHarness::open(directory.path());
    select_new_high_score(&mut harness);
    assert_eq!(harness.tap_keys(&[Enter]), Screen::ReplayViewer);
    let mut get_pixels_after = |keys: &[_]| {
        harness.tap_keys(keys);
        harness.tap_keys(&[Z, Z]);
        harness.canvas.pixels().to_vec()
    };
    let (forward, end, backward) =
        (get_pixels_after(&[Space, Key5]), get_pixels_after(&[End]), get_pixels_after(&[Key5]));
    assert!(forward == backward && forward != end);
    assert_matches!(harness.tap_keys(&[Escape]), Screen::HighScores(_));
}

#[test]
fn two_presses_in_one_frame_open_one_replay() {
    let directory = create_temp_directory();
    let mut harness = AppHarness::open(directory.path());
    select_new_high_score(&mut harness);
    handle_input(&mut harness.app, Input::Press(InputSource::Key(Space)));
    assert_eq!(harness.tap_keys(&[Enter]), Screen::ReplayViewer);
    assert_matches!(harness.tap_keys(&[Escape]), Screen::HighScores(_));
}

#[test]
fn the_new_game_key_exits_a_standalone_replay_viewer() {
    let directory = create_temp_directory();
    let mut harness = AppHarness::open(directory.path());
    open_replay_viewer(
        &mut harness.app,
        read_replay(include_bytes!("../../tests/stored/classic-1.replay")).unwrap(),
        0..100,
        true,
    );
    assert_eq!((harness.tap_keys(&[Q]), harness.quit_requested), (Screen::ReplayViewer, true));
}

#[test]
fn pad_input_is_ignored_while_another_window_has_the_focus() {
    let directory = create_temp_directory();
    let mut harness = AppHarness::open(directory.path());
    handle_input(&mut harness.app, Input::Focus(false));
    assert_eq!(harness.tap_pad_buttons(&[PadButton::Start]), Screen::Title);
}

#[test]
fn resetting_the_keys_can_be_undone() {
    let directory = create_temp_directory();
    let mut harness = AppHarness::open(directory.path());
    let default_bindings = harness.app.settings.bindings;
    harness.activate_item("settings");
    harness.activate_item("keys");
    harness.tap_keys(&[Enter, Z]);
    let custom_bindings = harness.app.settings.bindings;
    assert_ne!(custom_bindings, default_bindings);
    let actual = ["reset all", "undo reset", "reset all"].map(|label| {
        harness.activate_item(label);
        harness.app.settings.bindings
    });
    assert_eq!(actual, [default_bindings, custom_bindings, default_bindings]);
}

#[test]
fn a_tap_in_a_slow_frame_is_one_step() {
    let directory = create_temp_directory();
    let mut harness = AppHarness::open(directory.path());
    harness.activate_item("settings");
    harness.select_item("volume");
    handle_input(&mut harness.app, Input::Press(InputSource::Key(Left)));
    harness.run_frame(60);
    assert_eq!(harness.app.settings.volume, 70);
}
