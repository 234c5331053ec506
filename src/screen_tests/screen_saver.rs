//! When the screen saver is inhibited.

use super::harness::{AppHarness, create_temp_directory};
use crate::app::{Screen, handle_input};
use crate::input::{Input, Key};

#[track_caller]
fn assert_playing(harness: &mut AppHarness, expected: (Screen, bool)) {
    harness.run_frame(2);
    assert_eq!((harness.app.screen(), harness.app.is_playing()), expected);
}

#[test]
fn only_an_advancing_game_or_replay_counts_as_playing() {
    let directory = create_temp_directory();
    let harness = &mut AppHarness::open(directory.path());
    assert_playing(harness, (Screen::Title, false));
    harness.tap_keys(&[Key::Enter]);
    assert_playing(harness, (Screen::Playing, true));
    harness.tap_keys(&[Key::Escape]);
    assert_playing(harness, (Screen::Paused, false));

    let replay =
        crate::formats::replay::read_replay(include_bytes!("../../tests/stored/classic-1.replay")).unwrap();
    crate::app::open_replay_viewer(&mut harness.app, replay, 0..240, true);
    assert_playing(harness, (Screen::ReplayViewer, true));
    for is_focused in [false, true] {
        handle_input(&mut harness.app, Input::Focus(is_focused));
        assert_playing(harness, (Screen::ReplayViewer, is_focused));
    }
    for expected in [false, true] {
        harness.tap_keys(&[Key::Space]);
        assert_playing(harness, (Screen::ReplayViewer, expected));
    }
    harness.advance_seconds(3.0);
    assert_playing(harness, (Screen::ReplayViewer, false));
}
