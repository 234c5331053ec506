//! `--mode versus`, `--partner` and `--turns`.

use crate::{run_command, run_command_in};
use asteroids::autopilot::Strength;
use asteroids::formats::replay::read_replay;
use serde_json::json;

#[test]
fn the_result_of_a_match_names_the_winner_and_its_replay_verifies() {
    let home = tempfile::tempdir().unwrap();
    let run = |args: &str| run_command_in(home.path(), args, "");
    let lines = run("simulate --mode versus --pilot idle --partner auto --seed 1 --json --record a.replay")
        .parse_json_lines();
    assert_eq!((&lines[0]["winner"], &lines[0]["scores"][1]), (&json!(1), &json!(7)));
    assert_eq!(run("replay a.replay --json").parse_json_lines(), lines);
    assert!(run("replay a.replay --verify").stdout.contains("kills to 7, player 2 won after"));
    let header = read_replay(&std::fs::read(home.path().join("a.replay")).unwrap()).unwrap().header;
    assert_eq!((header.players, header.partner, header.ranked), (2, Some(Strength::Normal), false));
    let unfinished = run("simulate --mode versus --seconds 1 --json").parse_json_lines();
    assert_eq!(unfinished[0].get("winner"), Some(&json!(null)));
}

#[test]
fn a_bot_controls_one_ship_and_its_load_restores_the_partner() {
    let args = "simulate --mode versus --partner easy --pilot stdin --seed 1";
    let states = run_command(args, "400\nsave 0\n300\nload 0\n300\nreset\n700").parse_json_lines();
    assert!([5, 7].iter().all(|&index| states[index]["objects"] == states[3]["objects"]));
    let is_moving = |object: &serde_json::Value| object["kind"] == "ship" && object["dx"] != 0;
    assert!(states[3]["objects"].as_array().unwrap().iter().any(is_moving));
    run_command(args, "fire | fire").assert_failed(1, "the player count is 1");
}

#[test]
fn conflicting_options_are_usage_errors_that_name_the_cause() {
    for (args, expected_message) in [
        ("--mode versus --players 1", "versus needs --players 2, found 1"),
        ("simulate --mode versus --ships 3", "ships are unlimited"),
        ("--partner auto --players 2", "cannot be used with '--players"),
        ("--partner hard --challenge turret", "cannot be used with '--challenge"),
        ("simulate --partner easy --daily", "cannot be used with '--daily"),
        ("--partner expert", "possible values: auto, easy, normal, hard"),
        ("host --partner auto --bind 127.0.0.1:0", "--partner cannot be used with host"),
        ("--turns --partner auto", "cannot be used with '--partner"),
        ("--turns --players 2", "cannot be used with '--players"),
        ("--turns --challenge turret", "cannot be used with '--challenge"),
        ("--turns --daily", "cannot be used with '--daily"),
        ("--turns --mode versus", "--turns needs classic or arcade, found versus"),
        ("--turns --mode swarm", "--turns needs classic or arcade, found rules without waves"),
        ("simulate --turns", "unexpected argument '--turns'"),
    ] {
        run_command(args, "").assert_failed(2, expected_message);
    }
}
