//! `asteroids challenges`, `--challenge`, `--daily`, and rule files that have a goal.

use crate::{run_command, run_command_in};
use asteroids::challenges::{find_daily_date, is_builtin_challenge};
use asteroids::formats::replay::{ReplayHeader, read_replay};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::json;
use std::fs;
use std::path::Path;

fn record_header(home: &Path, args: &str) -> ReplayHeader {
    run_command_in(home, &format!("simulate --json --seconds 0.1 --record game.replay {args}"), "")
        .parse_json_lines();
    read_replay(&fs::read(home.join("game.replay")).unwrap()).unwrap().header
}

#[test]
fn the_list_has_each_challenge_as_text_and_as_json() {
    let (lines, text) =
        (run_command("challenges --json", "").parse_json_lines(), run_command("challenges", "").stdout);
    assert_eq!(lines.len(), 20);
    assert_eq!(
        lines[0],
        json!({
            "name": "clean-sweep", "title": "Clean sweep", "description": "Clear one wave as fast as you can",
            "mode": "arcade", "seed": 1, "measure": "seconds_to_win", "bronze": 70, "silver": 40, "gold": 22,
        })
    );
    assert!(lines.iter().all(|line| text.contains(line["name"].as_str().unwrap())));
    assert!(text.contains("win within 70, 40 or 22 s"), "{text}");
}

#[test]
fn a_printed_challenge_is_the_built_in_one_until_it_is_edited() {
    let home = tempfile::tempdir().unwrap();
    let (text, path) = (run_command("rules --challenge turret", "").stdout, home.path().join("mine.toml"));
    fs::write(&path, &text).unwrap();
    let header = record_header(home.path(), "--challenge Turret");
    assert!(is_builtin_challenge(&header));
    assert_eq!(record_header(home.path(), "--rules mine.toml"), header);

    fs::write(&path, text.replace("time = 60", "time = 600")).unwrap();
    let edited = record_header(home.path(), "--rules mine.toml");
    assert!(edited.goal == header.goal && !is_builtin_challenge(&edited));
    for option in ["--seed", "--ships", "--players", "--tier"] {
        run_command_in(home.path(), &format!("simulate --rules mine.toml {option} 1"), "").assert_failed(
            2,
            &format!("{option} cannot be used with a --rules file that has a [goal] table"),
        );
    }
}

#[test]
fn the_daily_is_that_of_the_given_date_or_of_today_in_utc() {
    let home = tempfile::tempdir().unwrap();
    let find_date = |args| find_daily_date(&record_header(home.path(), args)).unwrap();
    assert_eq!(find_date("--daily 2027-01-05"), jiff::civil::date(2027, 1, 5));
    let get_today = || Timestamp::now().to_zoned_datetime(TimeZone::UTC).date();
    let (date_before, date, date_after) = (get_today(), find_date("--daily"), get_today());
    assert!((date_before..=date_after).contains(&date));
}

#[test]
fn invalid_and_conflicting_options_are_usage_errors() {
    run_command("simulate --challenge turet", "").assert_failed(2, "a similar value exists: 'turret'");
    run_command("rules --challenge oneshot", "").assert_failed(2, "a similar value exists: 'one-shot'");
    run_command("rules swarm --challenge turret", "").assert_failed(2, "cannot be used with");
    run_command("--daily --challenge turret", "").assert_failed(2, "cannot be used with");
    for date in ["2027-02-30", "01/02/2027", "2027-01-05T23:00-08:00"] {
        run_command(&format!("simulate --daily {date}"), "").assert_failed(2, "expected a date such as");
    }
    for option in
        ["--mode swarm", "--rules x", "--seed 1", "--ships 1", "--players 2", "--tier 2", "--hull wasp"]
    {
        for game in ["--daily", "--challenge turret"] {
            run_command(&format!("simulate {game} {option}"), "").assert_failed(2, "cannot be used with");
        }
    }
}

#[test]
fn a_result_gives_the_medal_and_verification_identifies_the_game() {
    let verify = |name: &str, option: &str| {
        let args = format!("replay {name}.replay {option}");
        run_command_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests"), &args, "")
    };
    let line = verify("golden/challenges/clean-sweep", "--json").parse_json_lines().remove(0);
    assert_eq!(json!([line["won"], line["medal"], line["challenge"]]), json!([true, "gold", "clean-sweep"]));
    let text = verify("golden/challenges/clean-sweep", "--verify").stdout;
    assert!(text.ends_with(" s, gold medal (the challenge clean-sweep)\n"), "{text}");
    assert_eq!(verify("stored/daily-1", "--json").parse_json_lines()[0]["daily"], "2027-01-05");
    assert!(verify("stored/daily-1", "--verify").stdout.ends_with("(the daily expedition of 2027-01-05)\n"));
    let line =
        run_command("simulate --challenge clean-sweep --seconds 1 --json", "").parse_json_lines().remove(0);
    assert_eq!((&line["won"], line.get("medal")), (&json!(false), Some(&json!(null))));
}

#[test]
fn a_game_with_a_fixed_seed_is_simulated_once() {
    run_command("simulate --challenge turret --games 2", "")
        .assert_failed(2, "--games must be 1 for simulate with a challenge, which has one seed, found 2");
    run_command("simulate --daily --games 2", "").assert_failed(2, "with --daily");
}
