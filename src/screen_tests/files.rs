//! Persistence across restarts, after a normal exit or a crash.

use super::harness::{AppHarness, create_temp_directory};
use crate::app::{GameOverrides, Screen};
use crate::desktop::storage::RETRY_INTERVAL_FRAMES;
use crate::formats::replay::{
    ReplayError, ReplayHeader, read_replay, record_autopilot_game, recover_truncated_replay,
};
use crate::input::Key::*;
use crate::modes::Mode;
use crate::platform::files::testing::{Fault, cancel_fault, schedule_fault};
use crate::platform::files::{acquire_lock, list_directory, save_file};
use crate::sim::{TICKS_PER_SECOND, hash_game};
use std::assert_matches;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

const CLASSIC_REPLAY: &[u8] = include_bytes!("../../tests/stored/classic-1.replay");
const ARCADE_REPLAY: &[u8] = include_bytes!("../../tests/stored/arcade-1.replay");

fn list_replay_files(directory: &Path) -> Vec<String> {
    let names = directory
        .join("replays")
        .read_dir()
        .unwrap()
        .map(|file| file.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<_> = names.filter(|name| name.ends_with(".replay")).collect();
    names.sort();
    names
}

pub fn list_pending_files(directory: &Path) -> Vec<PathBuf> {
    let mut paths = list_directory(&directory.join("replays/pending")).unwrap();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "replay"));
    paths
}

pub fn set_read_only(path: &Path, is_read_only: bool) {
    let mut permissions = fs::metadata(path).unwrap().permissions();
    permissions.set_readonly(is_read_only);
    fs::set_permissions(path, permissions).unwrap();
}

/// Returns the last tick that can be read from the replay at `path`.
fn read_last_tick(path: &Path) -> u32 {
    read_replay(&recover_truncated_replay(&fs::read(path).unwrap()).unwrap()).unwrap().last_checkpoint().tick
}

fn wait_for_retry(harness: &mut AppHarness) {
    (0..RETRY_INTERVAL_FRAMES).for_each(|_| harness.run_frame(0));
}

/// Starts a game and plays until it has a nonzero score.
fn play_until_first_score(directory: &Path, seed: u64) -> AppHarness {
    let mut harness = AppHarness::open_with(directory, GameOverrides::default(), seed);
    harness.tap_keys(&[Q]);
    while harness.game().players[0].score == 0 {
        harness.tap_keys(&[D, K]);
    }
    harness
}

/// Restarts the app and accepts its default item, Continue.
fn continue_game(directory: &Path) -> AppHarness {
    let mut harness = AppHarness::open_with(directory, GameOverrides::default(), 99);
    assert_eq!(harness.tap_keys(&[Enter, Z]), Screen::Paused);
    harness
}

#[test]
fn a_score_is_saved_before_initials_entry() {
    let directory = create_temp_directory();
    let mut harness = AppHarness::open(directory.path());
    harness.tap_keys(&[Enter]);
    let score = harness.play_until_game_over();
    drop(harness);
    assert_eq!(AppHarness::open(directory.path()).get_scores(), [("---".into(), score)]);
    let file_names = list_replay_files(directory.path());
    assert_matches!(&file_names[..], [best, last] if best.starts_with("classic-1p-") && last == "last.replay");
}

#[test]
fn a_replay_is_retained_while_its_score_is_in_the_table() {
    let directory = create_temp_directory();
    let mut harness = AppHarness::open(directory.path());
    for _ in 0..14 {
        while harness.tap_keys(&[Enter]) != Screen::Playing {}
        harness.play_until_game_over();
    }
    assert_eq!((harness.get_scores().len(), list_replay_files(directory.path()).len()), (10, 11));
}

#[test]
fn a_suspended_game_resumes_paused_at_the_same_tick_with_the_same_layout() {
    let directory = create_temp_directory();
    let harness = play_until_first_score(directory.path(), 1);
    let hash = hash_game(harness.game());
    harness.close();
    let mut harness = continue_game(directory.path());
    assert_eq!(hash_game(harness.game()), hash);
    harness.tap_keys(&[P]);
    harness.finish_countdown();
    harness.tap_keys(&[Space]);
    assert!(!harness.game().pool.is_active(0));
    let hash = hash_game(harness.game());
    harness.close();
    assert_eq!(hash_game(continue_game(directory.path()).game()), hash);
}

#[test]
fn a_crash_loses_less_than_a_second_of_the_game() {
    let directory = create_temp_directory();
    let tick = play_until_first_score(directory.path(), 1).game().tick;
    assert_eq!(continue_game(directory.path()).game().tick, tick - tick % 120);
}

#[test]
fn two_instances_suspend_separate_games() {
    let directory = create_temp_directory();
    let harnesses = [1, 2].map(|seed| play_until_first_score(directory.path(), seed));
    let hashes = harnesses.each_ref().map(|harness| hash_game(harness.game()));
    harnesses.into_iter().for_each(AppHarness::close);
    let harness = AppHarness::open(directory.path());
    let mut offered_hashes: Vec<_> =
        harness.app.list_suspended_games().map(|replay| replay.last_checkpoint().hash).collect();
    offered_hashes.sort_by_key(|&hash| hash != hashes[0]);
    assert_eq!(offered_hashes, hashes);
    assert_eq!(AppHarness::open(directory.path()).app.list_suspended_games().count(), 0);
}

#[test]
fn a_new_game_saves_the_score_of_the_abandoned_game() {
    let directory = create_temp_directory();
    let harness = play_until_first_score(directory.path(), 1);
    let score = harness.game().players[0].score;
    harness.close();
    let mut harness = AppHarness::open_with(directory.path(), GameOverrides::default(), 2);
    harness.tap_keys(&[Q]);
    harness.activate_item("new game");
    assert_eq!(harness.get_scores(), [("---".into(), score)]);
}

#[test]
fn an_unreadable_suspended_game_is_not_overwritten() {
    for (contents, expected_file_name) in
        [("junk", "suspended.damaged-1.replay"), ("asteroids replay\n\x09", "suspended.replay")]
    {
        let directory = create_temp_directory();
        fs::create_dir(directory.path().join("replays")).unwrap();
        fs::write(directory.path().join("replays/suspended.replay"), contents).unwrap();
        play_until_first_score(directory.path(), 1).close();
        assert_eq!(
            fs::read_to_string(directory.path().join("replays").join(expected_file_name)).unwrap(),
            contents
        );
        continue_game(directory.path());
    }
}

#[test]
fn a_score_is_saved_once_an_unwritable_directory_becomes_writable() {
    let directory = create_temp_directory();
    let blocked_path = directory.path().join("blocked");
    fs::write(&blocked_path, "").unwrap();
    let mut harness = AppHarness::open(&blocked_path);
    harness.tap_keys(&[Enter]);
    let score = harness.play_until_game_over();
    harness.tap_keys(&[Enter, A, B, C, Enter]);
    assert_eq!(harness.get_scores(), [("ABC".into(), score)]);
    fs::remove_file(&blocked_path).unwrap();
    harness.close();
    assert_eq!(AppHarness::open(&blocked_path).get_scores(), [("ABC".into(), score)]);
    assert!(list_replay_files(&blocked_path)[0].starts_with("classic-1p-"));
}

#[test]
fn saving_settings_preserves_comments_and_leaves_an_invalid_file_unchanged() {
    for (initial, expected) in [
        (
            "\u{feff}# Mine\r\n[sound]\r\nmute = false # Shh\r\n",
            "\u{feff}# Mine\r\n[sound]\r\nmute = true # Shh\r\n",
        ),
        ("[sound]\nvolume = 900\n", "[sound]\nvolume = 900\n"),
    ] {
        let directory = create_temp_directory();
        let path = directory.path().join("settings.toml");
        fs::write(&path, initial).unwrap();
        let mut harness = AppHarness::open(directory.path());
        harness.tap_keys(&[M]);
        harness.close();
        assert_eq!(fs::read_to_string(path).unwrap(), expected);
    }
}

#[test]
fn f12_saves_a_screenshot() {
    let directory = create_temp_directory();
    AppHarness::open(directory.path()).tap_keys(&[F12]);
    let path = directory.path().join("screenshots").read_dir().unwrap().next().unwrap().unwrap().path();
    assert!(fs::read(path).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn a_retried_score_save_removes_the_suspended_game() {
    let directory = create_temp_directory();
    let mut harness = AppHarness::open(directory.path());
    fs::write(directory.path().join("scores.toml"), "version = 4").unwrap();
    harness.tap_keys(&[Enter]);
    let score = harness.play_until_game_over();
    assert_eq!(list_replay_files(directory.path()), ["last.replay"]);
    assert_eq!(list_pending_files(directory.path()).len(), 1);
    fs::remove_file(directory.path().join("scores.toml")).unwrap();
    harness.tap_keys(&[Enter, A, B]);
    harness.close();
    assert_eq!(AppHarness::open(directory.path()).get_scores(), [("AB-".into(), score)]);
    assert_matches!(&list_replay_files(directory.path())[..], [_, last] if last == "last.replay");
    assert_eq!(list_pending_files(directory.path()).len(), 0);
}

#[test]
fn finishing_an_already_recorded_game_preserves_its_initials() {
    let directory = create_temp_directory();
    let mut harness = AppHarness::open(directory.path());
    harness.tap_keys(&[Enter]);
    let score = harness.play_until_game_over();
    harness.tap_keys(&[Enter, A, B, C, Enter]);
    harness.close();
    fs::copy(directory.path().join("replays/last.replay"), directory.path().join("replays/suspended.replay"))
        .unwrap();
    let mut harness = AppHarness::open_with(directory.path(), GameOverrides::default(), 2);
    harness.tap_keys(&[Q]);
    harness.activate_item("new game");
    assert_eq!(harness.get_scores(), [("ABC".into(), score)]);
}

#[test]
fn a_score_and_its_initials_outlast_a_read_only_score_file() {
    let directory = create_temp_directory();
    let path = directory.path().join("scores.toml");
    fs::write(&path, "version = 1").unwrap();
    set_read_only(&path, true);
    let mut harness = AppHarness::open(directory.path());
    harness.tap_keys(&[Enter]);
    let score = harness.play_until_game_over();
    assert_eq!(harness.tap_keys(&[Enter, A, B, C, Enter, Escape, Q]), Screen::Playing);
    harness.close();
    set_read_only(&path, false);
    let harness = AppHarness::open(directory.path());
    assert_eq!(
        (harness.get_scores(), harness.app.list_suspended_games().count()),
        (vec![("ABC".into(), score)], 1)
    );
    assert!(fs::read_to_string(path).unwrap().contains("ABC"));
}

#[test]
fn a_pending_game_keeps_its_date_and_does_not_replace_a_later_last_replay() {
    let directory = create_temp_directory();
    let header = ReplayHeader { ranked: true, ..ReplayHeader::new(Mode::Arcade, 1, 1) };
    let path = directory.path().join("replays/pending/0123456789abcdef.2026-12-31.R-7.replay");
    save_file(&path, &record_autopilot_game(&header, 600).1).unwrap();
    fs::File::options().write(true).open(path).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    fs::write(directory.path().join("replays/last.replay"), CLASSIC_REPLAY).unwrap();
    let entry = AppHarness::open(directory.path()).app.scores.entries()[0];
    assert_eq!(format!("{} {}", entry.date, entry.initials), "2026-12-31 R-7");
    assert_eq!(fs::read(directory.path().join("replays/last.replay")).unwrap(), CLASSIC_REPLAY);
}

#[test]
fn the_autosave_is_retried_after_an_interval_if_an_append_fails_or_is_partial() {
    for operation_index in [0, 1] {
        let directory = create_temp_directory();
        let mut harness = play_until_first_score(directory.path(), 1);
        let path = &list_pending_files(directory.path())[0];
        let saved_tick = read_last_tick(path);
        schedule_fault(Fault::Failure, operation_index);
        (0..2).for_each(|_| harness.run_frame(TICKS_PER_SECOND));
        assert!(cancel_fault().is_some());
        assert_eq!(read_last_tick(path), saved_tick);
        wait_for_retry(&mut harness);
        harness.run_frame(TICKS_PER_SECOND);
        assert_eq!(read_last_tick(path), saved_tick + 3 * TICKS_PER_SECOND);
    }
}

#[test]
fn replays_that_failed_to_save_are_retried_during_the_run() {
    let directory = create_temp_directory();
    let mut harness = play_until_first_score(directory.path(), 1);
    let seed = harness.app.recording().unwrap().0.0;
    let paths = [format!("replays/classic-1p-{seed}.replay"), "replays/last.replay".into()]
        .map(|name| directory.path().join(name));
    paths.iter().for_each(|path| fs::create_dir(path).unwrap());
    harness.play_until_game_over();
    paths.iter().for_each(|path| fs::remove_dir(path).unwrap());
    wait_for_retry(&mut harness);
    assert!(paths.iter().all(|path| read_replay(&fs::read(path).unwrap()).is_ok()));
    assert_eq!(list_directory(&directory.path().join("replays/pending")).unwrap().len(), 0);
}

#[test]
fn a_locked_score_file_postpones_the_score() {
    let directory = create_temp_directory();
    let lock = acquire_lock(&directory.path().join("scores.lock"), Duration::ZERO).unwrap();
    let mut harness = play_until_first_score(directory.path(), 1);
    let score = harness.play_until_game_over();
    assert!(!directory.path().join("scores.toml").exists());
    drop(lock);
    wait_for_retry(&mut harness);
    assert_eq!(AppHarness::open(directory.path()).get_scores(), [("---".into(), score)]);
}

#[test]
fn the_autosaves_of_version_0_1_are_migrated_unless_it_holds_their_lock() {
    let directory = create_temp_directory();
    let get_path = |name| directory.path().join("replays").join(name);
    let truncated_replay = &CLASSIC_REPLAY[..CLASSIC_REPLAY.len() / 2];
    save_file(&get_path("suspended.replay"), ARCADE_REPLAY).unwrap();
    save_file(&get_path("suspended-16.replay"), truncated_replay).unwrap();
    let expected = read_replay(&recover_truncated_replay(truncated_replay).unwrap()).unwrap();
    let lock = acquire_lock(&get_path("suspended.lock"), Duration::ZERO).unwrap();

    let mut harness = AppHarness::open(directory.path());
    assert_eq!(harness.app.list_suspended_games().collect::<Vec<_>>(), [&expected]);
    harness.tap_keys(&[Enter]);
    while harness.app.screen() == Screen::Resuming {
        harness.run_frame(1);
    }
    assert_eq!(hash_game(harness.game()), expected.last_checkpoint().hash);
    harness.close();
    assert_eq!(list_replay_files(directory.path()), ["suspended.replay"]);

    drop(lock);
    assert_eq!(AppHarness::open(directory.path()).app.list_suspended_games().count(), 2);
    assert_eq!(list_replay_files(directory.path()).len(), 0);
}

#[test]
fn the_record_file_follows_the_game_without_allocating_and_is_finalized_on_exit() {
    let directory = create_temp_directory();
    let path = directory.path().join("mine.replay");
    let mut harness = AppHarness::open(directory.path());
    harness.storage.set_record_path(Some(path.clone()));
    harness.tap_keys(&[Enter]);
    assert_eq!(allocation_counter::measure(|| harness.advance_seconds(2.5)).count_total, 0);
    assert_eq!(read_replay(&fs::read(&path).unwrap()), Err(ReplayError::Truncated));
    assert_eq!(read_last_tick(&path), 2 * TICKS_PER_SECOND);
    let tick = harness.game().tick;
    harness.close();
    assert_eq!(read_replay(&fs::read(&path).unwrap()).unwrap().last_checkpoint().tick, tick);
}
