//! `asteroids simulate`.

use crate::{create_command, run_command, run_command_in};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

#[test]
fn a_result_is_one_deterministic_line_of_json() {
    let [first, second] =
        [(); 2].map(|()| run_command("simulate --pilot idle --seed 7 --seconds 5 --json", "").stdout);
    assert!(
        first.starts_with(r#"{"seed":7,"ticks":600,"score":0,"wave":1,"over":false,"hash":""#),
        "{first}"
    );
    assert_eq!((&first[79..], &first), (",\"scores\":[0]}\n", &second));
}

#[test]
fn a_game_stops_when_it_is_over_and_more_ships_last_longer() {
    let [one_ship, nine_ships] = [1, 9].map(|ships| {
        run_command(&format!("simulate --pilot idle --seed 7 --ships {ships} --json"), "")
            .parse_json_lines()
            .remove(0)
    });
    assert_eq!(one_ship["over"], true);
    assert!(one_ship["ticks"].as_u64() < nine_ships["ticks"].as_u64());
}

#[test]
fn a_bot_gets_a_line_of_state_for_each_line_of_controls() {
    let output = run_command("simulate --pilot stdin --seed 7", "361\n30 fire\n\n");
    let lines: Vec<_> = output.stdout.lines().collect();
    assert_eq!(
        lines[1],
        concat!(
            r#"{"tick":361,"field":[1024,1024],"wave":0,"over":false,"players":[{"score":0,"spare_ships":3,"held":[]}],"#,
            r#""objects":[{"slot":0,"kind":"ship","x":512,"y":512,"dx":0,"dy":0,"angle":0,"radius":24,"id":5914624,"player":0}],"#,
            r#""events":[{"tick":361,"event":"ship_emerged","id":5914624,"x":512,"y":512,"player":0}]}"#
        )
    );
    let states = output.parse_json_lines();
    assert_eq!(states.iter().map(|state| &state["tick"]).collect::<Vec<_>>(), [0, 361, 391, 392]);
    assert_eq!(
        states[2]["events"],
        json!([{"tick": 362, "event": "ship_fired", "id": 5914624, "x": 512, "y": 512, "player": 0}])
    );
    assert_eq!((&states[2]["objects"][1]["kind"], &states[3]["events"]), (&json!("missile"), &json!([])));
}

#[test]
fn each_state_is_flushed_before_the_next_read_and_a_closed_pipe_is_not_an_error() {
    let home = tempfile::tempdir().unwrap();
    let mut child = create_command(home.path(), "simulate --pilot stdin")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut controls, mut states) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for tick in [0, 5, 10] {
        assert_eq!(serde_json::from_str::<Value>(&states.next().unwrap().unwrap()).unwrap()["tick"], tick);
        writeln!(controls, "5 left").unwrap();
    }
    drop((states, controls));
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_long_line_of_controls_stops_at_the_time_limit() {
    assert_eq!(
        run_command("simulate --pilot stdin --seconds 1", "4000000000\n").parse_json_lines().last().unwrap()
            ["tick"],
        120
    );
}

#[test]
fn a_trace_has_every_tick_of_any_pilot() {
    assert_eq!(run_command("simulate --pilot idle --seconds 1 --trace", "").parse_json_lines().len(), 121);
    assert_eq!(run_command("simulate --pilot stdin --trace", "7\n2 fire\n").parse_json_lines().len(), 10);
}

#[test]
fn only_the_line_at_the_time_limit_is_truncated_and_it_takes_no_reply() {
    let output = run_command("simulate --pilot stdin --seconds 1 --games 2", "100\n100\n7\n");
    let states = output.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let actual: Value = states.map(|state| json!([state["tick"], state["truncated"]])).collect();
    assert_eq!(actual, json!([[0, null], [100, null], [120, true], [0, null], [7, null]]));
    let states = run_command("simulate --pilot stdin --seed 7 --ships 1", "99999\n").parse_json_lines();
    assert_eq!((&states[1]["over"], states[1].get("truncated")), (&json!(true), None));
}

#[test]
fn a_player_has_its_held_buttons_and_the_ticks_until_its_ship_returns() {
    let controls = "360\nfire left\nhyperspace\n";
    let states = run_command("simulate --pilot stdin --seed 7", controls).parse_json_lines();
    let get_values =
        |key: &str| states.iter().map(|state| state["players"][0][key].clone()).collect::<Value>();
    assert_eq!(get_values("held"), json!([[], [], ["left", "fire"], ["hyperspace"]]));
    assert_eq!(get_values("respawn_ticks"), json!([361, 1, null, 361]));
}

#[test]
fn the_points_of_the_events_add_up_to_each_score() {
    let controls = "9 left fire | right fire\n9 left | right\n".repeat(200);
    let states = run_command("simulate --pilot stdin --players 2 --seed 7", &controls).parse_json_lines();
    let events: Vec<_> = states.iter().flat_map(|state| state["events"].as_array().unwrap()).collect();
    for player in [0, 1] {
        let hits = || events.iter().filter(|event| event["player"] == player && event["points"].is_u64());
        let points: u64 = hits().map(|event| event["points"].as_u64().unwrap()).sum();
        assert!(points > 0 && hits().all(|event| event["cause"] == "missile"));
        assert_eq!(states.last().unwrap()["players"][player]["score"], points);
    }
}

#[test]
fn reset_starts_the_game_of_a_seed_and_load_returns_to_a_save() {
    let home = tempfile::tempdir().unwrap();
    let simulate = |seed: u64, controls: &str| {
        let args = format!("simulate --pilot stdin --seed {seed} --json --record a.replay");
        let lines = run_command_in(home.path(), &args, controls).parse_json_lines();
        (lines, std::fs::read(home.path().join("a.replay")).unwrap())
    };
    let (expected, expected_replay) = simulate(7, "500 left\nhyperspace\n400 fire\n");
    let (lines, replay) = simulate(1, "900\nreset 7\n600\nreset\n500 left\nhyperspace\n400 fire\n");
    assert!(lines[4..] == expected && replay == expected_replay);

    let (lines, replay) =
        simulate(7, "500 left\nhyperspace\nsave 15\n700 thrust\nreset 2\nload 15\n400 fire\n");
    let mut saved_state = expected[2].clone();
    saved_state["events"] = json!([]);
    assert_eq!([&lines[3], &lines[6]], [&saved_state; 2]);
    assert!(lines[7..] == expected[3..] && replay == expected_replay);
}

#[test]
fn a_save_outlasts_its_game_and_an_empty_slot_is_an_error() {
    let output = run_command(
        "simulate --pilot stdin --seed 7 --seconds 1 --games 2 --json",
        "50\nsave 0\n99\nload 0\n",
    );
    assert!(
        output.stdout.lines().last().unwrap().starts_with(r#"{"seed":7,"ticks":50,"#),
        "{}",
        output.stdout
    );
    run_command("simulate --pilot stdin", "save 1\nload 2\n")
        .assert_failed(1, "line 2 of the controls: save slot 2 is empty");
}

#[test]
fn nearest_omits_only_the_farther_asteroids() {
    let [all, nearest] = ["", "--nearest 2"].map(|option| {
        let states = run_command(&format!("simulate --pilot stdin --seed 7 {option}"), "600 fire\n")
            .parse_json_lines();
        states[1]["objects"].as_array().unwrap().clone()
    });
    let get_distance = |object: &Value| {
        let [x, y] = ["x", "y"].map(|key| object[key].as_f64().unwrap() - 512.0);
        x.hypot(y)
    };
    let mut distances: Vec<_> =
        all.iter().filter(|object| object["kind"] == "asteroid").map(get_distance).collect();
    distances.sort_by(f64::total_cmp);
    let expected =
        all.iter().filter(|object| object["kind"] != "asteroid" || get_distance(object) < distances[2]);
    assert!(expected.eq(&nearest) && nearest.len() == all.len() - 2);
    run_command("simulate --nearest 2", "").assert_failed(2, "--nearest needs --trace or --pilot stdin");
}

#[test]
fn an_invalid_control_line_is_reported_with_its_line_number() {
    run_command("simulate --pilot stdin", "left\n\nwarp\n")
        .assert_failed(1, "line 3 of the controls: \"warp\" is not a button");
}

#[test]
fn a_screenshot_has_the_requested_size_and_is_not_blank() {
    let home = tempfile::tempdir().unwrap();
    assert_eq!(
        run_command_in(home.path(), "simulate --seed 1 --seconds 6 --screenshot a.png --size 300x200", "")
            .status,
        0
    );
    let file = BufReader::new(std::fs::File::open(home.path().join("a.png")).unwrap());
    let (mut reader, mut rgb) = (png::Decoder::new(file).read_info().unwrap(), vec![0; 300 * 200 * 3]);
    let frame = reader.next_frame(&mut rgb).unwrap();
    assert_eq!((frame.width, frame.height), (300, 200));
    assert!((500..20_000).contains(&rgb.iter().filter(|&&channel| channel > 128).count()));
    run_command_in(home.path(), "simulate --seconds 0 --screenshot no/a.png", "")
        .assert_failed(1, "cannot write no/a.png");
}

#[test]
fn a_usage_error_has_status_2_and_names_the_option() {
    for option in
        ["--ships 0", "--ships 100", "--seconds nan", "--size 0x0", "--pilot cat", "--mode easy", "--seed x"]
    {
        run_command(&format!("simulate {option}"), "").assert_failed(2, option.split(' ').next().unwrap());
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_missing_display_error_suggests_simulate() {
    let output = run_command("", "");
    output.assert_failed(1, "`asteroids simulate`");
    assert_eq!(output.stderr.lines().count(), 2, "{}", output.stderr);
}
