//! Bindings, chords and text under several keyboard layouts.

use super::harness::{AppHarness, create_temp_directory};
use crate::app::{GameOverrides, Screen, handle_input};
use crate::input::Key::*;
use crate::input::test_layouts::{self, DVORAK, FRENCH, GERMAN, HEBREW, RUSSIAN, US, create_keymap};
use crate::input::{Bindings, Input, InputSource, Key, Keymap, WindowSystem};
use std::fs;
use tempfile::TempDir;

fn open_app(directory: &TempDir, layout: &str) -> AppHarness {
    let keymap = create_keymap(WindowSystem::X11, layout);
    AppHarness::open_with_keymap(directory.path(), GameOverrides::default(), 1, keymap)
}

fn press_key(harness: &mut AppHarness, key: Key) {
    handle_input(&mut harness.app, Input::Press(InputSource::Key(key)));
}

#[test]
fn initials_are_the_typed_letters() {
    let expected_initials = ["QWZ", "AZW", "QWY", "QWZ", "QWZ"];
    for (layout, expected) in [US, FRENCH, GERMAN, HEBREW, RUSSIAN].into_iter().zip(expected_initials) {
        let directory = create_temp_directory();
        let mut harness = open_app(&directory, layout);
        harness.tap_keys(&[Enter]);
        harness.play_until_game_over();
        harness.tap_keys(&[Enter, Q, W, Z, Enter]);
        assert_eq!(harness.get_scores()[0].0, expected, "{layout}");
    }
}

#[test]
fn auto_repeat_and_chords_type_no_initials() {
    let directory = create_temp_directory();
    let mut harness = open_app(&directory, US);
    harness.tap_keys(&[Enter]);
    harness.play_until_game_over();
    assert_eq!(harness.tap_keys(&[Enter]), Screen::Initials);
    for _ in 0..2 {
        press_key(&mut harness, K);
        handle_input(&mut harness.app, Input::Text('k'));
    }
    press_key(&mut harness, LeftAlt);
    harness.tap_keys(&[X, LeftAlt, Enter]);
    assert_eq!(harness.get_scores()[0].0, "K--");
}

#[test]
fn ctrl_q_follows_the_symbol() {
    for (layout, expected) in [(US, Q), (FRENCH, A), (HEBREW, Q), (RUSSIAN, Q), (DVORAK, X)] {
        for key in [Q, A, X] {
            let directory = create_temp_directory();
            let mut harness = open_app(&directory, layout);
            press_key(&mut harness, LeftCtrl);
            assert_eq!(harness.tap_keys(&[key]), Screen::Title);
            assert_eq!(harness.quit_requested, key == expected, "{layout} {key:?}");
        }
    }
}

#[test]
fn stored_symbols_are_not_rewritten_and_a_reset_stores_positions() {
    let (directory, stored) = (create_temp_directory(), include_str!("../../tests/stored/settings.toml"));
    let path = directory.path().join("settings.toml");
    fs::write(&path, stored).unwrap();
    for layout in test_layouts::ALL {
        open_app(&directory, layout).close();
        assert_eq!(fs::read_to_string(&path).unwrap(), stored);
    }

    let mut harness = open_app(&directory, FRENCH);
    assert_eq!(harness.tap_keys(&[Q]), Screen::Title);
    harness.activate_item("settings");
    harness.activate_item("keys");
    harness.activate_item("reset all");
    harness.close();
    let mut harness = open_app(&directory, FRENCH);
    assert_eq!(harness.app.settings.bindings, Bindings::default());
    assert_eq!(harness.tap_keys(&[Q]), Screen::Playing);
}

#[test]
fn a_key_that_the_system_does_not_report_cannot_be_captured() {
    for (system, is_bound) in [(WindowSystem::X11, true), (WindowSystem::Windows, false)] {
        let directory = create_temp_directory();
        let mut harness = AppHarness::open(directory.path());
        harness.app.keymap = Keymap::create_us(system);
        harness.activate_item("settings");
        harness.activate_item("keys");
        assert_eq!(harness.tap_keys(&[Enter, LeftAlt]), Screen::KeyBindings);
        assert_eq!(harness.app.settings.bindings != Bindings::default(), is_bound);
    }
}
