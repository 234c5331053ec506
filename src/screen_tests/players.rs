//! Turns, and the autopilot as a partner.

use super::harness::{AppHarness, create_temp_directory};
use crate::app::{GameOverrides, Screen, handle_input};
use crate::formats::scores::ScoreTable;
use crate::input::{Input, InputSource, Key};
use crate::modes::Mode;
use crate::sim::{Button, hash_game};
use std::path::Path;

fn start_turns(directory: &Path) -> AppHarness {
    let mut harness =
        AppHarness::open_with(directory, GameOverrides { turns: true, ..GameOverrides::default() }, 1);
    harness.activate_item("play");
    handle_input(&mut harness.app, Input::Press(InputSource::Key(Key::Left)));
    harness
}

/// Fires until the other game is the session or the screen changes. Returns the ID of the game that was played.
fn play_turn(harness: &mut AppHarness) -> u64 {
    let get_id = |harness: &AppHarness| harness.app.recording().map(|(id, _)| id.0);
    let id = get_id(harness);
    while get_id(harness) == id {
        harness.tap_keys(&[Key::K]);
        harness.advance_seconds(0.2);
    }
    id.unwrap()
}

#[test]
fn two_players_alternate_and_each_has_an_entry_of_their_own() {
    let directory = create_temp_directory();
    let mut harness = start_turns(directory.path());
    let mut ids = Vec::from_fn(7, |_| play_turn(&mut harness));
    assert_eq!(harness.tap_keys(&[Key::Enter, Key::A, Key::Enter]), Screen::GameOver);
    harness.activate_item("next player");
    ids.push(play_turn(&mut harness));
    assert_eq!(harness.tap_keys(&[Key::Enter, Key::B, Key::Enter]), Screen::GameOver);
    assert!(ids[0] != ids[1] && ids.chunks(2).all(|pair| pair == &ids[..2]));

    let mut entries = Vec::from_iter(
        harness
            .app
            .scores
            .entries()
            .iter()
            .map(|entry| (entry.initials.to_string(), entry.table.players, entry.seed)),
    );
    entries.sort();
    assert_eq!(entries, [("A--".into(), 1, ids[0]), ("B--".into(), 1, ids[1])]);
    harness.close();
    assert_eq!(AppHarness::open(directory.path()).app.list_suspended_games().count(), 0);
}

#[test]
fn continue_resumes_both_games_with_the_same_player_to_play() {
    for turn_count in 0..3 {
        let directory = create_temp_directory();
        let mut harness = start_turns(directory.path());
        (0..turn_count).for_each(|_| _ = play_turn(&mut harness));
        let hash = hash_game(harness.game());
        harness.close();

        let mut harness = AppHarness::open(directory.path());
        harness.tap_keys(&[Key::Enter, Key::Z]);
        assert_eq!((harness.app.screen(), hash_game(harness.game())), (Screen::Paused, hash));
        harness.tap_keys(&[Key::Enter]);
        play_turn(&mut harness);
        assert_eq!((harness.app.screen(), harness.app.list_suspended_games().count()), (Screen::Playing, 0));
    }
}

#[test]
fn declining_a_new_game_on_the_first_report_leaves_the_other_game_untouched() {
    let directory = create_temp_directory();
    let mut harness = start_turns(directory.path());
    (0..7).for_each(|_| _ = play_turn(&mut harness));
    harness.tap_keys(&[Key::Enter, Key::Enter]);
    assert!(matches!(harness.tap_keys(&[Key::Q]), Screen::ConfirmNewGame(_)));
    harness.advance_seconds(2.0);
    assert_eq!(
        (harness.tap_keys(&[Key::Escape]), harness.activate_item("next player")),
        (Screen::GameOver, Screen::Playing)
    );
    harness.advance_seconds(2.0);
    harness.close();
    assert_eq!(AppHarness::open(directory.path()).tap_keys(&[Key::Enter, Key::Z]), Screen::Paused);
}

#[test]
fn a_new_game_ends_both_suspended_games_of_a_pair() {
    let directory = create_temp_directory();
    start_turns(directory.path()).close();
    let mut harness = AppHarness::open_with(directory.path(), GameOverrides::default(), 2);
    harness.tap_keys(&[Key::Q]);
    assert_eq!(
        (harness.activate_item("new game"), harness.app.list_suspended_games().count()),
        (Screen::Playing, 0)
    );
}

#[test]
fn restarting_a_match_gives_other_modes_no_partner() {
    let directory = create_temp_directory();
    let mut harness = AppHarness::open(directory.path());
    harness.app.settings.mode = Mode::Versus;
    harness.tap_keys(&[Key::Enter, Key::Escape]);
    harness.activate_item("restart");
    harness.activate_item("new game");
    harness.app.settings.mode = Mode::Classic;
    harness.tap_keys(&[Key::Escape, Key::Q]);
    harness.activate_item("new game");
    assert_eq!(harness.game().players.len(), 1);
}

#[test]
fn a_lone_player_in_versus_faces_the_autopilot_also_after_continue() {
    let directory = create_temp_directory();
    let mut harness = AppHarness::open(directory.path());
    harness.app.settings.mode = Mode::Versus;
    harness.activate_item("play");
    harness.close();

    let mut harness = AppHarness::open(directory.path());
    harness.tap_keys(&[Key::Enter, Key::Enter]);
    handle_input(&mut harness.app, Input::Press(InputSource::Key(Key::Right)));
    harness.finish_countdown();
    assert!(harness.game().players[0].held.contains(Button::Right));
    let (id, _) = harness.app.recording().unwrap();
    while harness.app.screen() == Screen::Playing {
        harness.run_frame(60);
    }
    assert!(harness.game().players[1].score >= 7 && harness.get_scores().is_empty());
    assert_eq!(harness.app.find_final_statistics(id).unwrap().counts.wins, 1);
    harness.tap_keys(&[Key::Enter]);
    assert_eq!(
        harness.activate_item("high scores"),
        Screen::HighScores(ScoreTable { mode: Mode::Classic, players: 2 })
    );
}
