//! No single key, and no chord, discards a game.

use super::harness::{AppHarness, create_temp_directory};
use crate::app::{FrameStep, GameOverrides, Screen, advance_app, handle_input};
use crate::input::Key::*;
use crate::input::{Input, InputSource, Key};
use crate::sim::hash_game;
use std::assert_matches;
use std::path::Path;

fn start_game(directory: &Path, seed: u64) -> AppHarness {
    let mut harness = AppHarness::open_with(directory, GameOverrides::default(), seed);
    harness.activate_item("play");
    harness.advance_seconds(3.1);
    harness
}

fn tap_chord(harness: &mut AppHarness, modifier: Key, key: Key) -> Screen {
    handle_input(&mut harness.app, Input::Press(InputSource::Key(modifier)));
    harness.tap_keys(&[key]);
    handle_input(&mut harness.app, Input::Release(InputSource::Key(modifier)));
    harness.app.screen()
}

#[test]
fn a_stray_q_and_the_ship_keys_that_follow_it_keep_the_game_and_its_layout() {
    let directory = create_temp_directory();
    let mut harness = start_game(directory.path(), 1);
    let hash = hash_game(harness.game());
    assert_matches!(harness.tap_keys(&[Q, Q, Down, Space, Q]), Screen::ConfirmNewGame(_));
    harness.advance_seconds(1.0);
    assert_eq!((harness.tap_keys(&[Enter]), hash_game(harness.game())), (Screen::Paused, hash));
    harness.tap_keys(&[P]);
    harness.finish_countdown();
    harness.tap_keys(&[Space]);
    assert_eq!(harness.game().pool.count(harness.game().ranges.missiles()), 1);
}

#[test]
fn q_play_and_restart_each_start_a_new_game_only_after_confirmation() {
    let requests: [fn(&mut AppHarness) -> Screen; 4] = [
        |harness| harness.tap_keys(&[Q]),
        |harness| [harness.tap_keys(&[P]), harness.activate_item("restart")][1],
        |harness| {
            [harness.tap_keys(&[P]), harness.activate_item("quit to title"), harness.activate_item("play")][2]
        },
        |harness| [harness.tap_keys(&[P]), harness.activate_item("quit to title"), harness.tap_keys(&[Q])][2],
    ];
    for request_new_game in requests {
        let directory = create_temp_directory();
        let mut harness = start_game(directory.path(), 1);
        assert_matches!(request_new_game(&mut harness), Screen::ConfirmNewGame(_));
        assert!(harness.game().tick > 360);
        assert_eq!((harness.activate_item("new game"), harness.game().tick), (Screen::Playing, 2));
    }
}

#[test]
fn q_leaves_a_replay_and_keeps_the_suspended_game() {
    let directory = create_temp_directory();
    let mut harness = start_game(directory.path(), 1);
    harness.play_until_game_over();
    harness.tap_keys(&[Enter, Enter, Q]);
    harness.close();

    let mut harness = AppHarness::open(directory.path());
    harness.activate_item("high scores");
    assert_eq!(harness.activate_item("watch last game"), Screen::ReplayViewer);
    assert_matches!(harness.tap_keys(&[Q]), Screen::HighScores(_));
    assert_eq!(harness.app.list_suspended_games().count(), 1);
}

#[test]
fn q_at_the_final_score_does_not_skip_the_initials() {
    let directory = create_temp_directory();
    let mut harness = start_game(directory.path(), 1);
    harness.play_until_game_over();
    harness.tap_keys(&[Q]);
    harness.advance_seconds(2.0);
    assert_eq!(harness.app.screen(), Screen::Initials);
}

#[test]
fn ctrl_q_quits_and_the_game_can_be_continued() {
    let directory = create_temp_directory();
    let mut harness = start_game(directory.path(), 1);
    tap_chord(&mut harness, LeftCtrl, Q);
    assert!(harness.quit_requested);
    let hash = hash_game(harness.game());
    harness.close();
    let mut harness = AppHarness::open(directory.path());
    assert_eq!((harness.activate_item("continue"), hash_game(harness.game())), (Screen::Paused, hash));
}

#[test]
fn alt_enter_is_full_screen_and_other_chords_are_no_commands() {
    let directory = create_temp_directory();
    let mut harness = AppHarness::open(directory.path());
    assert_eq!(
        (tap_chord(&mut harness, LeftAlt, Enter), harness.app.settings.full_screen),
        (Screen::Title, true)
    );
    for (modifier, key) in [(LeftAlt, Q), (LeftSuper, Q), (RightCtrl, Enter), (LeftCtrl, M)] {
        assert_eq!(tap_chord(&mut harness, modifier, key), Screen::Title);
    }
    assert!(!harness.app.settings.mute && !harness.quit_requested);
}

#[test]
fn a_modifier_that_is_a_ship_button_forms_no_chord_in_play() {
    let directory = create_temp_directory();
    std::fs::write(directory.path().join("settings.toml"), "keys.arrows.fire = 'left ctrl'").unwrap();
    let mut harness = start_game(directory.path(), 1);
    assert_eq!(tap_chord(&mut harness, LeftCtrl, P), Screen::Paused);
    assert_eq!(harness.tap_keys(&[P]), Screen::Playing);
    assert_matches!(tap_chord(&mut harness, LeftCtrl, Q), Screen::ConfirmNewGame(_));
    assert!(!harness.quit_requested);
}

#[test]
fn continue_reaches_every_unfinished_game() {
    let directory = create_temp_directory();
    let harnesses = [1, 2].map(|seed| start_game(directory.path(), seed));
    let mut expected = harnesses.each_ref().map(|harness| hash_game(harness.game()));
    harnesses.into_iter().for_each(AppHarness::close);

    let mut harness = AppHarness::open(directory.path());
    let mut actual = [(); 2].map(|()| {
        harness.tap_keys(&[Right, Enter]);
        let hash = hash_game(harness.game());
        harness.activate_item("quit to title");
        hash
    });
    [&mut actual, &mut expected].into_iter().for_each(|hashes| hashes.sort_unstable());
    assert_eq!(actual, expected);
}

#[test]
fn continuing_yields_as_soon_as_the_frame_is_out_of_time() {
    let directory = create_temp_directory();
    std::fs::write(directory.path().join("settings.toml"), "mode = 'swarm'").unwrap();
    let harness = start_game(directory.path(), 1);
    let tick_count = harness.game().tick as usize;
    harness.close();

    let mut harness = AppHarness::open(directory.path());
    handle_input(&mut harness.app, Input::Press(InputSource::Key(Enter)));
    let frames = std::iter::from_fn(|| {
        harness
            .app
            .is_fast_forwarding()
            .then(|| advance_app(&mut harness.app, FrameStep::from_ticks(0), || true))
    });
    assert_eq!(frames.count(), tick_count + 1);
}
