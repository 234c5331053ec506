//! Starting, controlling, pausing and ending a game.

use super::harness::{AppHarness, create_temp_directory};
use crate::app::{FrameStep, GameOverrides, Screen, advance_app, handle_input};
use crate::audio::synth::MixerCommand;
use crate::formats::settings::FrameRate;
use crate::input::Key::*;
use crate::input::{Input, InputSource, Key, PadButton};
use crate::sim::{Button, ShipState};
use std::assert_matches;
use tempfile::TempDir;

/// Long enough for the ships of a new game to spawn.
const SPAWN_SECONDS: f64 = 3.1;

/// Starts a game with `start_key` and waits for the ship to spawn.
fn start_game(directory: &TempDir, start_key: Key) -> AppHarness {
    let mut harness = AppHarness::open(directory.path());
    assert_eq!(harness.tap_keys(&[start_key]), Screen::Playing);
    harness.advance_seconds(SPAWN_SECONDS);
    harness
}

fn start_two_player_game(directory: &TempDir) -> AppHarness {
    let mut harness = AppHarness::open(directory.path());
    harness.select_item("players");
    harness.tap_keys(&[Right]);
    assert_eq!(harness.activate_item("play"), Screen::Playing);
    harness.advance_seconds(SPAWN_SECONDS);
    harness
}

fn count_missiles(harness: &AppHarness, player_index: usize) -> u32 {
    harness.game().pool.count(harness.game().ranges.player_missiles[player_index])
}

#[test]
fn the_start_key_selects_the_primary_layout_and_both_layouts_are_active() {
    let mut harness = start_game(&create_temp_directory(), Enter);
    harness.tap_keys(&[Space, K]);
    assert_eq!(count_missiles(&harness, 0), 2);
    let mut harness = start_game(&create_temp_directory(), Q);
    harness.tap_keys(&[Space]);
    assert_matches!(harness.game().players[0].ship_state, ShipState::InHyperspace(_));
}

#[test]
fn three_taps_within_one_frame_fire_three_missiles() {
    let mut harness = start_game(&create_temp_directory(), Enter);
    for input in [Input::Press, Input::Release].repeat(3) {
        handle_input(&mut harness.app, input(InputSource::Key(Space)));
    }
    harness.advance_seconds(0.1);
    assert_eq!(count_missiles(&harness, 0), 3);
}

#[test]
fn two_players_have_separate_keys_and_pads() {
    let mut harness = start_two_player_game(&create_temp_directory());
    harness.tap_keys(&[F, Enter, Enter]);
    harness.tap_input(InputSource::Pad(1, PadButton::South));
    assert_eq!([0, 1].map(|player| count_missiles(&harness, player)), [1, 3]);
}

#[test]
fn pause_focus_loss_and_pad_disconnection_stop_the_game_and_its_looping_sounds() {
    for input in [
        Input::Press(InputSource::Key(P)),
        Input::Press(InputSource::Pad(0, PadButton::Start)),
        Input::Focus(false),
        Input::PadDisconnected,
    ] {
        let mut harness = start_game(&create_temp_directory(), Enter);
        let has_looping_sound = |harness: &mut AppHarness| {
            advance_app(&mut harness.app, FrameStep::from_ticks(2), || false);
            harness
                .app
                .audio
                .commands
                .iter()
                .any(|command| matches!(command, MixerCommand::SetHeldNote(_, Some(_))))
        };
        handle_input(&mut harness.app, Input::Press(InputSource::Key(J)));
        assert!(has_looping_sound(&mut harness));
        let tick = harness.game().tick;
        handle_input(&mut harness.app, input);
        assert!(!has_looping_sound(&mut harness));
        assert_eq!((harness.app.screen(), harness.game().tick), (Screen::Paused, tick));
        assert_eq!(harness.tap_keys(&[Escape]), Screen::Playing);
        harness.finish_countdown();
        assert_eq!(harness.game().players[0].held.contains(Button::Thrust), matches!(input, Input::Press(_)));
    }
}

#[test]
fn a_paused_game_needs_no_redraw() {
    let mut harness = start_game(&create_temp_directory(), Enter);
    harness.tap_keys(&[P]);
    harness.app.needs_redraw = false;
    harness.advance_seconds(1.0);
    assert!(!harness.app.needs_redraw);
}

#[test]
fn the_press_that_resumes_fires_nothing() {
    let mut harness = start_game(&create_temp_directory(), Enter);
    harness.tap_keys(&[P]);
    handle_input(&mut harness.app, Input::Press(InputSource::Key(Space)));
    harness.advance_seconds(0.1);
    assert_eq!((harness.app.screen(), count_missiles(&harness, 0)), (Screen::Playing, 0));
}

#[test]
fn repeated_fire_presses_keep_the_final_score_open() {
    let directory = create_temp_directory();
    let mut harness = start_game(&directory, Enter);
    harness.play_until_game_over();
    for _ in 0..20 {
        assert_matches!(harness.tap_keys(&[Space, K]), Screen::FinalScore(_));
        harness.advance_seconds(0.4);
    }
    harness.advance_seconds(1.0);
    assert_eq!(harness.app.screen(), Screen::Initials);
}

#[test]
fn initials_are_typed_or_selected_and_letters_trigger_no_shortcuts() {
    let directory = create_temp_directory();
    let mut harness = start_game(&directory, Enter);
    let score = harness.play_until_game_over();
    assert_matches!(harness.tap_keys(&[Enter, Q, M, X, Backspace, P, Enter]), Screen::GameOver);
    assert_eq!((harness.get_scores(), harness.app.settings.mute), (vec![("QMP".into(), score)], false));

    assert_eq!(harness.activate_item("play again"), Screen::Playing);
    let score = harness.play_until_game_over();
    harness.advance_seconds(2.0);
    use PadButton as Pad;
    assert_matches!(
        harness.tap_pad_buttons(&[Pad::Up, Pad::South, Pad::Down, Pad::South, Pad::South, Pad::South]),
        Screen::GameOver
    );
    assert!(harness.get_scores().contains(&("RLP".into(), score)));
}

#[test]
fn a_game_with_a_seed_or_ships_override_is_unranked() {
    for overrides in [
        GameOverrides { seed: Some(3), ..GameOverrides::default() },
        GameOverrides { ships: Some(2), ..GameOverrides::default() },
    ] {
        let directory = create_temp_directory();
        let mut harness = AppHarness::open_with(directory.path(), overrides, 1);
        harness.tap_keys(&[Enter]);
        assert!(harness.play_until_game_over() > 0);
        harness.advance_seconds(2.0);
        assert_eq!((harness.app.screen(), harness.get_scores()), (Screen::GameOver, vec![]));
    }
}

#[test]
fn releasing_the_stick_leaves_the_d_pad_held() {
    let mut harness = start_game(&create_temp_directory(), Enter);
    handle_input(&mut harness.app, Input::Press(InputSource::Pad(0, PadButton::Left)));
    harness.tap_pad_buttons(&[PadButton::StickLeft]);
    harness.advance_seconds(0.1);
    assert!(harness.game().players[0].held.contains(Button::Left));
}

#[test]
fn only_gameplay_uses_the_full_frame_rate_and_an_idle_menu_reduces_it() {
    let directory = create_temp_directory();
    let mut harness = AppHarness::open(directory.path());
    harness.app.settings.frame_rate = FrameRate::Fixed120;
    let mut get_frame_rate_after = |keys: &[Key], seconds| {
        harness.tap_keys(keys);
        harness.advance_seconds(seconds);
        harness.app.frame_rate()
    };
    let rates = [
        get_frame_rate_after(&[], 1.0),
        get_frame_rate_after(&[], 15.0),
        get_frame_rate_after(&[Z], 1.0),
        get_frame_rate_after(&[Q], 16.0),
        get_frame_rate_after(&[P], 1.0),
    ];
    assert_eq!(rates, [60.0, 30.0, 60.0, 120.0, 60.0]);
}

#[test]
fn the_frame_rate_setting_cycles_through_the_refresh_rate_60_and_120() {
    let directory = create_temp_directory();
    let mut harness = start_game(&directory, Enter);
    assert_eq!(harness.app.frame_rate(), 60.0, "the refresh rate is unknown");
    harness.app.refresh_rate = Some(143.9);
    for expected in [60.0, 120.0, 143.9] {
        harness.tap_keys(&[Escape]);
        harness.activate_item("settings");
        harness.activate_item("frame rate");
        assert_eq!(harness.tap_keys(&[Escape, Escape]), Screen::Playing);
        assert_eq!(harness.app.frame_rate(), expected);
    }
}
