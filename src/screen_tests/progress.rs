//! The daily expedition, challenges, achievements and the report after a game.

use super::harness::{AppHarness, create_temp_directory};
use crate::app::{GameId, GameOverrides, Request, Screen, handle_input, offer_suspended_game};
use crate::challenges::{BUILTIN_CHALLENGES, create_daily_header};
use crate::formats::progress::{Progress, Record};
use crate::formats::replay::{ReplayHeader, record_autopilot_game};
use crate::input::{Input, InputSource, Key};
use crate::modes::Mode;
use crate::progress::list_earned_flags;
use crate::sim::{to_ticks, total_score};
use jiff::civil::Date;

#[test]
fn a_finished_game_enters_the_lifetime_statistics_once_and_a_custom_game_never() {
    for (seed, expected_game_count) in [(None, 1), (Some(3), 0)] {
        let directory = create_temp_directory();
        let mut harness =
            AppHarness::open_with(directory.path(), GameOverrides { seed, ..GameOverrides::default() }, 1);
        harness.activate_item("play");
        let score = harness.play_until_game_over();
        harness.tap_keys(&[Key::Enter, Key::A]);
        harness.close();
        let progress = AppHarness::open(directory.path()).app.progress;
        assert_eq!(
            (progress.totals.games, progress.totals.ships_lost),
            (expected_game_count, 4 * expected_game_count)
        );
        assert_eq!(progress.records[Record::ClassicScore as usize], score * expected_game_count);
    }
}

#[test]
fn an_abandoned_game_is_replayed_for_its_statistics_and_achievements() {
    let header = ReplayHeader { ranked: true, ..ReplayHeader::new(Mode::Arcade, 1, 2) };
    let (game, bytes) = record_autopilot_game(&header, to_ticks(90.0));
    let directory = create_temp_directory();
    let mut harness = AppHarness::open(directory.path());
    harness.app.requests.push(Request::SaveFinishedGame(GameId(1), bytes));
    harness.run_frame(1);
    let progress = AppHarness::open(directory.path()).app.progress;
    assert_eq!(
        (progress.totals.ticks, progress.records[Record::ArcadeScore as usize]),
        (u64::from(game.tick), total_score(&game))
    );
    assert!(list_earned_flags(&progress)[0]);
}

#[test]
fn an_achievement_is_saved_while_its_game_is_still_running() {
    let header = ReplayHeader { ranked: true, ..ReplayHeader::new(Mode::Arcade, 1, 2) };
    let directory = create_temp_directory();
    let mut harness = AppHarness::open(directory.path());
    offer_suspended_game(&mut harness.app, GameId(1), &record_autopilot_game(&header, to_ticks(90.0)).1)
        .unwrap();
    assert_eq!(harness.tap_keys(&[Key::Enter, Key::Enter]), Screen::Playing);
    harness.advance_seconds(1.3);
    drop(harness);
    let progress = AppHarness::open(directory.path()).app.progress;
    assert_eq!((list_earned_flags(&progress)[0], progress.totals.games), (true, 0));
}

#[test]
fn two_copies_of_the_game_add_up_their_totals() {
    let directory = create_temp_directory();
    let mut harnesses =
        [1, 2].map(|seed| AppHarness::open_with(directory.path(), GameOverrides::default(), seed));
    for harness in &mut harnesses {
        harness.activate_item("play");
        harness.play_until_game_over();
    }
    harnesses.into_iter().for_each(AppHarness::close);
    assert_eq!(AppHarness::open(directory.path()).app.progress.totals.ships_lost, 8);
}

#[test]
fn a_challenge_is_played_beside_an_unfinished_game_and_keeps_its_result() {
    let (directory, challenge) = (create_temp_directory(), BUILTIN_CHALLENGES[0].load());
    let mut harness = AppHarness::open(directory.path());
    harness.tap_keys(&[Key::Enter, Key::Escape]);
    harness.activate_item("quit to title");
    assert_eq!(harness.activate_item("challenges"), Screen::Challenges);
    assert_eq!(harness.tap_keys(&[Key::Enter]), Screen::Playing);
    let score = harness.play_until_game_over();
    assert_eq!(harness.tap_keys(&[Key::Enter]), Screen::GameOver);
    assert_eq!(
        (harness.activate_item("play again"), harness.game().rules),
        (Screen::Playing, challenge.rules)
    );
    harness.close();

    let harness = AppHarness::open(directory.path());
    assert_eq!(
        (harness.app.list_suspended_games().count(), harness.get_scores(), harness.app.settings.mode),
        (2, vec![], Mode::Classic)
    );
    assert!(score > 0 && harness.app.progress != Progress::default());
}

#[test]
fn the_daily_expedition_keeps_its_best_score_and_gives_a_line_to_share() {
    let (directory, date) = (create_temp_directory(), Date::constant(2027, 1, 7));
    let mut harness = AppHarness::open(directory.path());
    harness.app.today = date;
    harness.activate_item("daily expedition");
    assert_eq!(
        (harness.activate_item("launch"), harness.game().rules),
        (Screen::Playing, create_daily_header(date).rules)
    );
    handle_input(&mut harness.app, Input::Press(InputSource::Key(Key::Up)));
    while harness.app.screen() == Screen::Playing {
        harness.tap_keys(&[Key::K]);
        harness.run_frame(90);
    }
    assert_eq!(harness.app.progress.daily.find_best_score(date), Some(total_score(harness.game())));
    assert_eq!(AppHarness::open(directory.path()).app.progress.daily.count_streak(date), 1);
    assert_eq!(harness.tap_keys(&[Key::Enter]), Screen::GameOver);
    handle_input(&mut harness.app, Input::Press(InputSource::Key(Key::C)));
    let Some(Request::CopyText(line)) = harness.app.requests.pop() else {
        panic!("expected a request to copy text")
    };
    assert!(
        line.starts_with("Asteroids daily 2027-01-07 (") && line.contains(", sector 1, chain "),
        "{line}"
    );
}

#[test]
fn the_daily_expedition_of_another_day_starts_no_streak() {
    let directory = create_temp_directory();
    let mut harness =
        AppHarness::open_with(directory.path(), GameOverrides::from_daily(Date::constant(2027, 1, 8)), 1);
    harness.app.today = Date::constant(2027, 1, 7);
    assert_eq!(
        (harness.activate_item("play"), harness.app.progress.daily.count_longest_streak()),
        (Screen::Playing, 0)
    );
}

#[test]
fn one_press_on_the_report_watches_the_replay_or_saves_a_gif() {
    let directory = create_temp_directory();
    let mut harness = AppHarness::open(directory.path());
    harness.activate_item("play");
    harness.play_until_game_over();
    assert_eq!(harness.tap_keys(&[Key::Enter, Key::Enter]), Screen::GameOver);
    assert_eq!(
        [Key::R, Key::Escape].map(|key| harness.tap_keys(&[key])),
        [Screen::ReplayViewer, Screen::GameOver]
    );
    handle_input(&mut harness.app, Input::Press(InputSource::Key(Key::G)));
    // The export outlasts the window.
    harness.close();
    let path = directory.path().join("screenshots").read_dir().unwrap().next().unwrap().unwrap().path();
    let mut decoder = gif::DecodeOptions::new().read_info(std::fs::File::open(path).unwrap()).unwrap();
    let frame_count = std::iter::from_fn(|| decoder.next_frame_info().unwrap().map(drop)).count();
    assert!((150..=210).contains(&frame_count), "{frame_count}");
}

#[test]
fn two_players_each_enter_initials() {
    let directory = create_temp_directory();
    let mut harness = AppHarness::open(directory.path());
    harness.activate_item("players");
    harness.activate_item("play");
    while harness.app.screen() != Screen::Initials {
        harness.advance_seconds(if harness.app.screen() == Screen::Playing { 0.2 } else { 3.0 });
        if harness.app.screen() == Screen::Playing {
            harness.tap_keys(&[Key::F]);
        }
    }
    assert_eq!(harness.tap_keys(&[Key::A, Key::B, Key::Enter]), Screen::Initials);
    assert_eq!(harness.tap_keys(&[Key::X, Key::Y, Key::Z, Key::Enter]), Screen::GameOver);
    harness.close();
    assert_eq!(AppHarness::open(directory.path()).get_scores()[0].0, "AB-+XYZ");
}

#[test]
fn resuming_counts_down_before_the_game_advances() {
    let directory = create_temp_directory();
    let mut harness = AppHarness::open(directory.path());
    harness.tap_keys(&[Key::Enter, Key::P]);
    let paused_tick = harness.game().tick;
    assert_eq!(harness.tap_keys(&[Key::P]), Screen::Playing);
    harness.advance_seconds(1.0);
    assert_eq!(harness.game().tick, paused_tick);
    harness.advance_seconds(0.5);
    assert!(harness.game().tick > paused_tick);
}

#[test]
fn a_click_selects_a_mode_card_and_a_second_click_plays_it() {
    let directory = create_temp_directory();
    let mut harness = AppHarness::open(directory.path());
    assert_eq!((harness.click_at(-300.0, 240.0), harness.app.settings.mode), (Screen::Title, Mode::Arcade));
    assert_eq!(
        (harness.click_at(-300.0, 240.0), &harness.game().rules),
        (Screen::Playing, Mode::Arcade.rules())
    );
}
