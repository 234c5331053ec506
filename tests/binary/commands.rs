//! `replay`, `rules` and `scores`, and every command's handling of invalid files.

use crate::{run_command, run_command_in};
use serde_json::json;
use std::fs::{self, File};

fn create_home() -> tempfile::TempDir {
    tempfile::tempdir().unwrap()
}

#[test]
fn printed_rules_match_their_mode_with_a_byte_order_mark_and_crlf() {
    let home = create_home();
    for mode in ["classic", "arcade", "swarm"] {
        let file = run_command(&format!("rules {mode}"), "").stdout;
        fs::write(home.path().join("mine.toml"), format!("\u{feff}{}", file.replace('\n', "\r\n\r\n")))
            .unwrap();
        let simulate = |game_args: &str| {
            run_command_in(
                home.path(),
                &format!("simulate {game_args} --players 2 --seed 3 --seconds 12 --json"),
                "",
            )
            .parse_json_lines()
        };
        assert_eq!(simulate("--rules mine.toml"), simulate(&format!("--mode {mode}")));
    }
}

#[test]
fn a_rule_file_error_names_the_file_and_line() {
    let home = create_home();
    fs::write(home.path().join("mine.toml"), "base = 'classic'\n\n[ship]\nradius = -1").unwrap();
    for command in ["", "simulate"] {
        run_command_in(home.path(), &format!("{command} --rules mine.toml"), "")
            .assert_failed(1, "mine.toml, line 4: `ship.radius` must be a number from 0.5 to 200");
    }
}

#[test]
fn verifying_a_replay_prints_the_recorded_result() {
    let home = create_home();
    for (game_args, controls) in
        [("--mode arcade --players 2 --seconds 40.3", ""), ("--pilot stdin", "400\n30 fire left\n7 thrust")]
    {
        let expected =
            run_command_in(home.path(), &format!("simulate {game_args} --record a.replay --json"), controls)
                .parse_json_lines()
                .pop();
        assert_eq!(
            run_command_in(home.path(), "replay a.replay --verify --json", "").parse_json_lines().pop(),
            expected
        );
    }
    assert_eq!(home.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_gif_has_the_requested_size_and_duration() {
    let home = create_home();
    run_command_in(home.path(), "simulate --seed 1 --seconds 20 --record a.replay", "");
    assert_eq!(
        run_command_in(home.path(), "replay a.replay --gif a.gif --from 8 --to 10 --size 200x100", "").status,
        0
    );
    let gif = gif::DecodeOptions::new().read_info(File::open(home.path().join("a.gif")).unwrap()).unwrap();
    assert_eq!((gif.width(), gif.height()), (200, 100));
    let frames: Vec<_> = gif.into_iter().map(Result::unwrap).collect();
    assert_eq!((frames.len(), frames.iter().map(|frame| frame.delay).sum()), (60, 200));
    assert_ne!(frames[0].buffer, frames[59].buffer);
    run_command_in(home.path(), "replay a.replay --gif a.gif --from 21", "")
        .assert_failed(2, "end, at 20.0 seconds, found 21.0");
    run_command_in(home.path(), "replay a.replay --gif a.gif --from 3 --to 2", "")
        .assert_failed(2, "--to must be later than --from (3.00 seconds), found 2.00");
}

#[test]
fn a_truncated_replay_makes_a_gif_with_a_warning_and_fails_verification() {
    let home = create_home();
    run_command_in(home.path(), "simulate --seed 1 --seconds 3 --record a.replay", "");
    let bytes = fs::read(home.path().join("a.replay")).unwrap();
    fs::write(home.path().join("cut"), &bytes[..bytes.len() - 8]).unwrap();
    let output = run_command_in(home.path(), "replay cut --gif a.gif --size 64x48", "");
    assert_eq!(
        (output.status, output.stderr.as_str()),
        (0, "asteroids: cut: the replay is truncated, and plays only its first 2.0 seconds\n")
    );
    let gif = gif::DecodeOptions::new().read_info(File::open(home.path().join("a.gif")).unwrap()).unwrap();
    assert_eq!(gif.into_iter().map(|frame| frame.unwrap().delay).sum::<u16>(), 200);
    for option in ["--verify", "--json"] {
        run_command_in(home.path(), &format!("replay cut {option}"), "").assert_failed(1, "it is truncated");
    }
    fs::write(home.path().join("cut"), &bytes[..40]).unwrap();
    run_command_in(home.path(), "replay cut --gif a.gif", "").assert_failed(1, "it is truncated");
}

#[test]
fn an_image_path_with_the_wrong_extension_is_rejected() {
    let home = create_home();
    assert_eq!(
        run_command_in(home.path(), "simulate --seconds 1 --record a.replay --screenshot a.PNG", "").status,
        0
    );
    run_command_in(home.path(), "simulate --screenshot a.jpg", "")
        .assert_failed(2, "expected the extension .png, found .jpg");
    run_command_in(home.path(), "replay a.replay --gif a.replay", "")
        .assert_failed(2, "expected the extension .gif, found .replay");
}

#[test]
fn a_result_counts_levels_in_swarm_and_waves_elsewhere() {
    for (mode, expected) in [("swarm", "level 1"), ("arcade", "wave 1")] {
        assert!(run_command(&format!("simulate --mode {mode} --seconds 5"), "").stdout.contains(expected));
    }
}

#[test]
fn games_are_printed_in_seed_order_and_json_output_excludes_the_summary() {
    let output = run_command("simulate --games 5 --seed 10 --seconds 20 --json", "");
    let single_game_outputs =
        (10..15).map(|seed| run_command(&format!("simulate --seed {seed} --seconds 20 --json"), "").stdout);
    assert_eq!(output.stdout, single_game_outputs.collect::<String>());
    assert!(output.stderr.contains("5 games: median"));
    assert!(
        run_command("simulate --games 2 --seconds 1", "")
            .stdout
            .ends_with("2 games: median 0, middle half 0 to 0, all 0 to 0\n")
    );
    run_command("simulate --games 2 --screenshot a.png", "")
        .assert_failed(2, "--games must be 1 with --screenshot, found 2");
}

#[test]
fn a_replay_is_recorded_for_each_seed() {
    let home = create_home();
    let args = "simulate --games 3 --seed 9 --seconds 9 --json --record run.1.replay";
    let expected = run_command_in(home.path(), args, "").stdout;
    let actual = (9..12)
        .map(|seed| run_command_in(home.path(), &format!("replay run.1-{seed}.replay --json"), "").stdout);
    assert_eq!((actual.collect::<String>(), home.path().read_dir().unwrap().count()), (expected, 3));
}

#[test]
fn the_trace_of_a_replay_equals_that_of_its_game() {
    let home = create_home();
    let run = |args: &str| run_command_in(home.path(), args, "").parse_json_lines();
    let expected =
        run("simulate --mode arcade --players 2 --seed 1 --seconds 6 --trace --nearest 2 --json --record a");
    assert!(expected.iter().any(|state| state["players"][1]["held"] == json!(["fire"])));
    assert!(run("replay a --trace --nearest 2 --json") == expected);
    let mut expected = expected[480..=600].to_vec();
    expected[120]["truncated"] = json!(true);
    assert!(run("replay a --trace --nearest 2 --verify --from 4 --to 5") == expected);
}

#[test]
fn the_scores_are_printed_as_tables_or_as_json() {
    let home = create_home();
    assert_eq!(run_command("scores --json", "").stdout, "");
    fs::write(home.path().join("scores.toml"), include_str!("../stored/scores-1.toml")).unwrap();
    assert!(
        run_command_in(home.path(), "scores", "")
            .stdout
            .starts_with("classic\n  1  RON       4210  wave 3   2027-01-05\n")
    );
    assert_eq!(
        run_command_in(home.path(), "scores --json", "").parse_json_lines()[0],
        json!({"mode": "classic", "players": 1, "initials": "RON", "score": 4210, "wave": 3, "date": "2027-01-05", "seed": 7})
    );
}

#[test]
fn every_command_reports_a_missing_empty_oversized_or_invalid_file_in_one_line() {
    let home = create_home();
    let path = home.path().join("scores.toml");
    let assert_all_fail = |expected_message: &str, commands: &[&str]| {
        for command in commands {
            let output = run_command_in(home.path(), command, "");
            output.assert_failed(1, expected_message);
            assert!(
                output.stderr.contains("scores.toml") && output.stderr.lines().count() == 1,
                "{}",
                output.stderr
            );
        }
    };
    let commands = [
        "scores",
        "replay scores.toml",
        "replay scores.toml --verify",
        "simulate --rules scores.toml",
        "--rules scores.toml",
    ];
    assert_all_fail("cannot read", &commands[1..]);
    for bytes in [&b""[..], b"\x89PNG\r\n\x1a\n\0\0\xff", "[".repeat(100_000).as_bytes()] {
        fs::write(&path, bytes).unwrap();
        assert_all_fail("", &commands);
    }
    File::create(&path).unwrap().set_len(100 << 20).unwrap();
    assert_all_fail("larger than the limit", &commands);
    fs::remove_file(&path).and_then(|()| fs::create_dir(&path)).unwrap();
    assert_all_fail("cannot read", &commands);
    assert_all_fail(
        "cannot write",
        &[
            "simulate --record scores.toml",
            "simulate --screenshot scores.toml/no/a.png",
            "--record scores.toml",
        ],
    );
}

#[test]
fn out_of_range_numbers_are_usage_errors() {
    for args in [
        "--games 0",
        "--games 99999999999",
        "--players 3",
        "--seconds 1e99",
        "--seconds=-1",
        "--size 9999999x1",
        "--seed 18446744073709551616",
    ] {
        run_command(&format!("simulate {args}"), "").assert_failed(2, args.split([' ', '=']).next().unwrap());
    }
    assert_eq!(
        run_command("simulate --seed 18446744073709551615 --games 2 --seconds 0 --json", "").status,
        0
    );
}
