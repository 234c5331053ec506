//! `asteroids env`.

use crate::{CommandOutput, create_command, run_command, run_command_in};
use asteroids::modes::Mode;
use serde_json::{Value, json};
use std::io::{Seek, Write};
use std::path::Path;

const STEP: u8 = 0;
const RESET: u8 = 1;
const OBSERVE: u8 = 2;
const RENDER: u8 = 3;
/// The bits of `left`, `thrust` and `fire`.
const LEFT: u8 = 1;
const THRUST: u8 = 4;
const FIRE: u8 = 8;

fn encode_request(command: u8, seed: u64, buttons: &[u8]) -> Vec<u8> {
    let mut record = [&seed.to_le_bytes()[..], &[command], buttons].concat();
    record.resize(16, 0);
    record
}

/// Encodes `frame_count` frames in which every ship turns and fires in alternate steps.
fn encode_spinning_frames(frame_count: usize, game_count: usize, player_count: usize) -> Vec<u8> {
    let encode_frame = |index: usize| {
        encode_request(STEP, 0, &vec![[LEFT | THRUST, LEFT | FIRE][index % 2]; player_count])
            .repeat(game_count)
    };
    (0..frame_count).flat_map(encode_frame).collect()
}

/// The standard output of a run, which is decoded as its header describes.
struct EnvOutput {
    header: Value,
    bytes: Vec<u8>,
    /// The exit status and standard error.
    result: CommandOutput,
}

fn run_env_in(home: &Path, args: &str, input: &[u8]) -> EnvOutput {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input).and_then(|()| file.rewind()).unwrap();
    let mut output = create_command(home, &format!("env {args}")).stdin(file).output().unwrap();
    let stdout = std::mem::take(&mut output.stdout);
    let result = CommandOutput::from(output);
    let header_end =
        stdout.iter().position(|&byte| byte == b'\n').unwrap_or_else(|| panic!("{}", result.stderr));
    let header = serde_json::from_slice(&stdout[..header_end]).unwrap();
    EnvOutput { header, bytes: stdout[header_end + 1..].into(), result }
}

fn run_env(args: &str, input: &[u8]) -> EnvOutput {
    run_env_in(tempfile::tempdir().unwrap().path(), args, input)
}

fn to_usize(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}

fn find_by_name<'a>(array: &'a Value, name: &str) -> &'a Value {
    array.as_array().unwrap().iter().find(|item| item["name"] == name).unwrap()
}

impl EnvOutput {
    /// Returns the values of a field in each response.
    fn read_field(&self, name: &str) -> Vec<Vec<f64>> {
        let field = find_by_name(&self.header["response"]["fields"], name);
        let value_count = field["shape"].as_array().unwrap().iter().map(to_usize).product();
        let decode_value = |bytes: &[u8], index: usize| match field["type"].as_str().unwrap() {
            "uint64" => u64::from_le_bytes(bytes.as_chunks().0[index]) as f64,
            "uint32" => u32::from_le_bytes(bytes.as_chunks().0[index]).into(),
            "float32" => f32::from_le_bytes(bytes.as_chunks().0[index]).into(),
            _ => bytes[index].into(),
        };
        let records = self.bytes.chunks_exact(to_usize(&self.header["response"]["bytes"]));
        let fields = records.map(|record| &record[to_usize(&field["offset"])..]);
        fields.map(|bytes| (0..value_count).map(|index| decode_value(bytes, index)).collect()).collect()
    }

    /// Returns the first value of a field in each response.
    fn read_integers(&self, name: &str) -> Vec<u64> {
        self.read_field(name).iter().map(|values| values[0] as u64).collect()
    }
}

#[test]
fn the_header_of_classic_has_the_documented_layout() {
    let output = run_env("--games 3", &[]);
    assert_eq!((output.result.status, output.bytes.len()), (0, 0));
    let manual = include_str!("../../docs/training.md");
    let documented = manual.split("```json").nth(1).unwrap().split("```").next().unwrap();
    assert_eq!(output.header, serde_json::from_str::<Value>(documented).unwrap());
}

#[test]
fn an_observation_agrees_with_the_json_state_in_every_mode() {
    for mode in Mode::ALL.map(Mode::name) {
        let game_args = format!("--mode {mode} --players 2 --seed 5 --nearest 5");
        let frames = [[0, 0], [LEFT | THRUST, FIRE]].map(|buttons| encode_request(STEP, 0, &buttons));
        let output = run_env(&format!("{game_args} --frame-skip 260"), &frames.concat());
        let states =
            run_command(&format!("simulate {game_args} --pilot stdin"), "260\n260 left thrust | fire");
        let state = states.parse_json_lines().remove(2);
        let (observations, objects) =
            (output.read_field("observation").remove(1), state["objects"].as_array().unwrap());
        let group = find_by_name(&output.header["observation"]["groups"], "asteroid");
        let names = group["features"].as_array().unwrap();
        let get_number = |object: &Value, key: &str| object[key].as_f64().unwrap();

        let mut checked_count = 0;
        for ship in objects.iter().filter(|object| object["kind"] == "ship") {
            let (sin, cos) = get_number(ship, "angle").to_radians().sin_cos();
            let to_local = |asteroid: &Value| {
                let [x, y] = [("x", 0), ("y", 1)].map(|(key, axis)| {
                    let size = state["field"][axis].as_f64().unwrap();
                    (get_number(asteroid, key) - get_number(ship, key) + 1.5 * size) % size - 0.5 * size
                });
                [x.hypot(y), x * cos + y * sin, y * cos - x * sin, get_number(asteroid, "radius")]
            };
            let mut expected: Vec<_> =
                objects.iter().filter(|object| object["kind"] == "asteroid").map(to_local).collect();
            expected.sort_by(|a, b| a[0].total_cmp(&b[0]));
            let start = to_usize(&ship["player"]) * observations.len() / 2 + to_usize(&group["start"]);
            for (row, expected) in observations[start..].chunks(names.len()).take(5).zip(expected) {
                for (name, expected) in ["distance", "x", "y", "radius"].into_iter().zip(expected) {
                    let actual = 512.0 * row[names.iter().position(|other| other == name).unwrap()];
                    assert!(
                        (actual - expected).abs() < 0.01,
                        "{mode}, {name}: expected {expected}, found {actual}"
                    );
                }
                checked_count += 1;
            }
        }
        assert!(checked_count > 0, "{mode}");
    }
}

#[test]
fn a_game_that_has_ended_is_reset_by_its_next_step_with_a_new_seed() {
    let output = run_env("--games 2 --seed 10 --frame-skip 50 --seconds 1", &encode_spinning_frames(5, 2, 1));
    assert_eq!(output.read_integers("tick"), [50, 50, 100, 100, 120, 120, 0, 0, 50, 50]);
    assert_eq!(output.read_integers("seed"), [10, 11, 10, 11, 10, 11, 12, 13, 12, 13]);
    assert_eq!(output.read_integers("truncated"), [0, 0, 0, 0, 1, 1, 0, 0, 0, 0]);
    assert_eq!(output.read_integers("terminated"), [0; 10]);
}

#[test]
fn the_limits_of_a_rule_file_are_observed_and_terminate_an_episode() {
    let home = tempfile::tempdir().unwrap();
    std::fs::write(
        home.path().join("mine.toml"),
        "base = 'classic'\n[limits]\ntime = 12\nshots = 20\nwin_wave = 9",
    )
    .unwrap();
    let output =
        run_env_in(home.path(), "--rules mine.toml --frame-skip 720", &encode_spinning_frames(2, 1, 1));
    assert_eq!(
        (output.read_integers("terminated"), output.read_integers("truncated")),
        (vec![0, 1], vec![0, 0])
    );
    assert_eq!(
        output.read_field("observation")[0][11..13],
        [2.0, (asteroids::sim::to_seconds(720) / 60.0).into()]
    );
    let state = run_command_in(home.path(), "simulate --rules mine.toml --pilot stdin", "")
        .parse_json_lines()
        .remove(0);
    assert_eq!(
        json!([state["won"], state["ticks_left"], state["players"][0]["shots_left"]]),
        json!([false, 1440, 20])
    );
}

#[test]
fn each_game_has_its_own_command() {
    let frames = [(STEP, 0), (STEP, 0), (RESET, 77), (OBSERVE, 0), (STEP, 0), (STEP, 0)];
    let output = run_env(
        "--games 2 --seed 1",
        &frames.map(|(command, seed)| encode_request(command, seed, &[])).concat(),
    );
    assert_eq!(output.read_integers("tick"), [4, 4, 0, 4, 4, 8]);
    assert_eq!(output.read_integers("seed"), [1, 2, 77, 2, 77, 2]);
}

#[test]
fn each_episode_is_recorded_as_a_replay_whose_score_is_the_sum_of_its_rewards() {
    let home = tempfile::tempdir().unwrap();
    std::fs::write(home.path().join("mine.toml"), "base = 'arcade'\nship.count = 1").unwrap();
    let args = "--rules mine.toml --players 2 --seed 3 --frame-skip 30 --record a.replay";
    let output = run_env_in(home.path(), args, &encode_spinning_frames(400, 1, 2));
    let [seeds, ticks, terminations] = ["seed", "tick", "terminated"].map(|name| output.read_integers(name));
    let (rewards, last_seed) = (output.read_field("rewards"), *seeds.last().unwrap());
    assert!(last_seed > 3 && ticks.last() != Some(&0) && rewards.concat().iter().sum::<f64>() > 0.0);
    for seed in 3..=last_seed {
        let steps =
            seeds.partition_point(|&other| other < seed)..seeds.partition_point(|&other| other <= seed);
        let scores =
            [0, 1].map(|player| steps.clone().map(|index| rewards[index][player] as u64).sum::<u64>());
        let result = run_command_in(home.path(), &format!("replay a-{seed}.replay --json"), "")
            .parse_json_lines()
            .remove(0);
        let expected = json!([scores, ticks[steps.end - 1], terminations[steps.end - 1] == 1]);
        assert_eq!(json!([result["scores"], result["ticks"], result["over"]]), expected);
    }
}

#[test]
fn the_thread_count_and_the_batch_size_change_no_result() {
    for observation in ["", "--pixels 21x13"] {
        let args = format!("--mode arcade --seed 1 --frame-skip 20 --seconds 8 {observation}");
        let [one_thread, three_threads] = [1, 3].map(|thread_count| {
            run_env(&format!("{args} --games 7 --threads {thread_count}"), &encode_spinning_frames(60, 7, 1))
        });
        assert_eq!(one_thread.read_integers("tick").len(), 420);
        assert!(one_thread.bytes == three_threads.bytes);
        // A batch of this size keeps its games as snapshots.
        let large = run_env(&format!("{args} --games 130"), &encode_spinning_frames(20, 130, 1));
        let expected = one_thread.read_field("observation");
        assert!(
            large
                .read_field("observation")
                .chunks(130)
                .map(|frame| &frame[..7])
                .eq(expected.chunks(7).take(20))
        );
        let alone = run_env(&args, &encode_spinning_frames(48, 1, 1)).read_field("observation");
        assert!(three_threads.read_field("observation").into_iter().step_by(7).take(48).eq(alone));
    }
}

#[test]
fn a_grey_image_shows_each_player_their_own_ship_in_every_mode() {
    for mode in Mode::ALL.map(Mode::name) {
        let args = format!("--mode {mode} --players 2 --seed 1 --frame-skip 365 --pixels 84x60");
        let images = run_env(&args, &encode_request(STEP, 0, &[])).read_field("observation").remove(0);
        let (first, second) = images.split_at(84 * 60);
        assert!(first != second && second.len() == first.len(), "{mode}");
        assert!([first, second].iter().all(|image| image.iter().any(|&pixel| pixel > 200.0)), "{mode}");
    }
}

#[test]
fn a_rendered_image_follows_the_frame_and_equals_a_screenshot() {
    let home = tempfile::tempdir().unwrap();
    run_command_in(
        home.path(),
        "simulate --pilot idle --seed 2 --seconds 5 --screenshot a.png --size 64x48",
        "",
    );
    let file = std::io::BufReader::new(std::fs::File::open(home.path().join("a.png")).unwrap());
    let mut expected = vec![0; 64 * 48 * 3];
    png::Decoder::new(file).read_info().unwrap().next_frame(&mut expected).unwrap();

    let frames = [STEP, STEP, OBSERVE, RENDER].map(|command| encode_request(command, 0, &[])).concat();
    let output = run_env("--games 2 --seed 1 --frame-skip 600 --render 64x48", &frames);
    assert!(output.bytes[4 * to_usize(&output.header["response"]["bytes"])..] == expected);
}

#[test]
fn an_invalid_frame_is_reported_in_one_line_and_the_earlier_frames_are_answered_and_recorded() {
    let valid = encode_request(STEP, 0, &[]);
    for (record, expected) in [
        (valid[..5].to_vec(), "request frame 2 is incomplete: expected 32 bytes, found 21"),
        (encode_request(9, 0, &[]), "request frame 2, game 1: `command` must be 0 (step)"),
        (b"30 left thrust\r\n".to_vec(), "3 (render), found 116"),
        (encode_request(RENDER, 0, &[]), "needs --render WxH"),
        (encode_request(STEP, 0, &[64]), "`buttons` must be from 0 to 63, found 64"),
        (encode_request(RESET, 0, &[0, 1]), "byte 10 of the request is padding and must be 0, found 1"),
    ] {
        let home = tempfile::tempdir().unwrap();
        let output =
            run_env_in(home.path(), "--games 2 --seed 1 --record a", &[valid.repeat(3), record].concat());
        output.result.assert_failed(1, expected);
        assert_eq!((output.result.stderr.lines().count(), output.read_integers("tick")), (1, vec![4, 4]));
        assert_eq!(run_command_in(home.path(), "replay a-2 --json", "").parse_json_lines()[0]["ticks"], 4);
    }
}

#[test]
fn an_invalid_option_is_refused_before_the_header() {
    for (args, expected_status, expected_message) in [
        ("--games 0", 2, "--games"),
        ("--games 16385", 2, "--games"),
        ("--frame-skip 0", 2, "--frame-skip"),
        ("--nearest 99999", 2, "--nearest"),
        ("--threads 0", 2, "--threads"),
        ("--pixels 0x0", 2, "--pixels"),
        ("--pixels 84x84 --nearest 3", 2, "cannot be used with"),
        ("--pixels 8192x8192 --games 16", 2, "at most 1073741824 bytes, found 1073742464"),
        ("--record no/a.replay", 1, "cannot write no/a.replay"),
    ] {
        let output = run_command(&format!("env {args}"), "");
        output.assert_failed(expected_status, expected_message);
        assert_eq!(output.stdout, "");
    }
}

#[test]
fn a_partner_flies_the_second_ship_as_in_simulate() {
    let game_args = "--mode versus --partner hard --seed 3";
    let result =
        run_command(&format!("simulate {game_args} --pilot idle --json"), "").parse_json_lines().remove(0);
    let step_count = to_usize(&result["ticks"]).div_ceil(1200);
    let output =
        run_env(&format!("{game_args} --frame-skip 1200"), &encode_request(STEP, 0, &[]).repeat(step_count));
    assert_eq!((&output.header["players"], &result["winner"]), (&json!(1), &json!(1)));
    let last_values = ["tick", "terminated", "won"].map(|name| output.read_integers(name).pop().unwrap());
    assert_eq!(json!(last_values), json!([result["ticks"], 1, 0]));
}

#[test]
fn every_episode_of_a_challenge_keeps_its_seed() {
    let frames = [encode_request(RESET, 77, &[]), encode_request(STEP, 0, &[]).repeat(5)].concat();
    let output = run_env("--challenge clean-sweep --games 2 --seconds 0.01", &frames);
    assert_eq!(output.read_integers("seed"), [1; 6]);
    run_command("env --daily --games 2 --record run.replay", "")
        .assert_failed(2, "--games must be 1 for --record with --daily");
}
