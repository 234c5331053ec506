//! The command line in expedition mode.

use crate::{create_command, run_command, run_command_in};
use serde_json::{Value, json};
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

/// The first offer opens after one asteroid is destroyed.
const SHORT_RULES: &str = "base = 'expedition'\nship.count = 99\nbelts.population = 300\n\
                           [expedition]\nsectors = 1\nfirst_ore = 1\nboss_health = 1";

fn create_home_with_rules(text: &str) -> tempfile::TempDir {
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("mine.toml"), text).unwrap();
    home
}

#[test]
fn a_tier_or_hull_is_a_usage_error_in_another_mode_or_out_of_range() {
    for (args, expected_message) in [
        ("--tier 2", "--tier needs --mode expedition, found no mode"),
        ("simulate --mode swarm --hull wasp", "--hull needs --mode expedition, found swarm"),
        ("rules classic --tier 2", "--tier needs --mode expedition, found classic"),
        ("simulate --mode expedition --tier 0", "0 is not in 1..=5"),
        ("simulate --mode expedition --tier 6", "6 is not in 1..=5"),
        ("rules expedition --hull bee", "pioneer, wasp, bulwark, sapper"),
    ] {
        run_command(args, "").assert_failed(2, expected_message);
    }
}

#[test]
fn printed_rules_with_a_tier_and_hull_play_as_those_options_do() {
    let options = "--mode expedition --tier 4 --hull Sapper";
    let home = create_home_with_rules(&run_command(&format!("rules {options}"), "").stdout);
    let [from_file, from_options, default] =
        ["--rules mine.toml", options, "--mode expedition"].map(|game| {
            run_command_in(home.path(), &format!("simulate {game} --seed 1 --seconds 5 --json"), "")
                .parse_json_lines()
        });
    assert!(from_file == from_options && from_options != default);
}

#[test]
fn a_won_run_is_reported_by_simulate_and_by_its_replay() {
    let home = create_home_with_rules(SHORT_RULES);
    let args = "simulate --rules mine.toml --seed 1 --players 2 --pilot novice --json --record won.replay";
    let result = run_command_in(home.path(), args, "").parse_json_lines().remove(0);
    assert_eq!((&result["over"], &result["won"]), (&json!(true), &json!(true)));
    let [first, second] = serde_json::from_value::<[u64; 2]>(result["scores"].clone()).unwrap();
    assert_eq!(result["score"], first + second);
    assert_eq!(run_command_in(home.path(), "replay won.replay --json", "").parse_json_lines(), [result]);
}

#[test]
fn an_idle_pilot_stops_at_an_offer() {
    let home = create_home_with_rules(&SHORT_RULES.replace("300", "3000"));
    let output = run_command_in(home.path(), "simulate --rules mine.toml --seed 1 --pilot idle --json", "");
    let result = output.parse_json_lines().remove(0);
    assert!(result["over"] == false && result["ticks"].as_u64().unwrap() < 72_000, "{result}");
}

#[test]
fn a_bot_chooses_a_card_as_the_manual_describes() {
    let home = create_home_with_rules(SHORT_RULES);
    let mut command = create_command(home.path(), "simulate --rules mine.toml --seed 1 --pilot stdin");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().skip(1);
    let mut send_controls = |controls: &str| -> Value {
        writeln!(child.stdin.as_ref().unwrap(), "{controls}").unwrap();
        serde_json::from_str(&lines.next().unwrap().unwrap()).unwrap()
    };
    while send_controls("60 left fire detonate")["players"][0]["offer"].is_null() {}
    let locked = send_controls("59")["players"][0].clone();
    assert_eq!((&locked["cursor"], &locked["can_confirm"]), (&json!(1), &json!(false)));
    let ready = send_controls("2 right")["players"][0].clone();
    assert_eq!((&ready["cursor"], &ready["can_confirm"]), (&json!(2), &json!(true)));
    let (state, card) = (send_controls("fire"), ready["offer"][2].as_str().unwrap());
    assert_eq!(
        state["events"],
        json!([{"tick": state["tick"], "event": "upgrade_taken", "upgrade": card, "player": 0}])
    );
    assert_eq!(state["players"][0]["upgrades"], json!({card: 1}));
    assert!(state["players"][0]["offer"].is_null() && child.wait().unwrap().success());
}

#[test]
fn scores_shows_the_tier_the_ship_and_a_win() {
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("scores.toml"), include_str!("../stored/scores-2.toml")).unwrap();
    let output = run_command_in(home.path(), "scores", "").stdout;
    assert!(output.ends_with("ACE    8120450  sector 12  2027-01-07  tier 3  Wasp     won\n"), "{output}");
}
