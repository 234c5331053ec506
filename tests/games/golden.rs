//! Seeded games end exactly as they did in release 0.1.0, whose results are in `tests/golden/games.txt`.

use asteroids::autopilot::compute_autopilot_controls;
use asteroids::formats::rule_file::read_rules;
use asteroids::modes::Mode;
use asteroids::sim::{Button, Controls, Rules, hash_game, new_game, step, to_ticks, total_score};

fn read_golden_file(name: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/golden/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// Loads a built-in mode, or else a file in `tests/golden/rules` without sweeping, as its replay from 0.1.0 plays.
fn load_rules(name: &str) -> Rules {
    match Mode::ALL.into_iter().find(|mode| mode.name() == name) {
        Some(mode) => *mode.rules(),
        None => {
            let (_, rules) = read_rules(&read_golden_file(&format!("rules/{name}.toml"))).unwrap();
            Rules { swept_collisions: false, ..rules }
        }
    }
}

/// Expands a file of bot control lines into the controls of each tick, for the first `player_count` players.
fn load_script(name: &str, player_count: usize) -> Vec<Controls> {
    let mut script = Vec::new();
    for line in read_golden_file(&format!("{name}.txt")).lines() {
        let (tick_count, players) = line.split_once(' ').unwrap();
        let mut controls = Controls::default();
        for (buttons, names) in controls.iter_mut().zip(players.split('|')).take(player_count) {
            for (button, name) in
                Button::ALL.into_iter().zip(["left", "right", "thrust", "fire", "hyperspace"])
            {
                *buttons = buttons.with(button, names.contains(name));
            }
        }
        script.extend(std::iter::repeat_n(controls, tick_count.parse().unwrap()));
    }
    script
}

/// Plays the game on one line of `games.txt`. Returns a message if the result differs from the recorded one.
fn find_mismatch(line: &str) -> Option<String> {
    let [rules, player_count, seed, pilot, seconds, expected] =
        line.splitn(6, ' ').collect::<Vec<_>>().try_into().unwrap();
    let (player_count, max_ticks) = (player_count.parse().unwrap(), to_ticks(seconds.parse().unwrap()));
    let script = match pilot {
        "auto" => None,
        "idle" => Some(vec![Controls::default()]),
        name => Some(load_script(name, player_count)),
    };
    let mut game = new_game(&load_rules(rules), player_count, seed.parse().unwrap());
    while !game.over && game.tick < max_ticks {
        let controls = match &script {
            Some(script) => script[game.tick as usize % script.len()],
            None => compute_autopilot_controls(&game),
        };
        step(&mut game, controls);
    }
    let actual = format!("{} {} {} {:016x}", game.tick, total_score(&game), game.wave, hash_game(&game));
    (actual != expected).then(|| format!("expected {line}, found {actual}"))
}

fn assert_games_match(sample_interval: usize) {
    let text = read_golden_file("games.txt");
    let lines: Vec<_> = text.lines().filter(|line| !line.starts_with('#')).collect();
    assert!(lines.len() >= 300, "expected at least 300 games, found {}", lines.len());
    let mismatches: Vec<_> = lines.into_iter().step_by(sample_interval).filter_map(find_mismatch).collect();
    assert!(mismatches.is_empty(), "{} games differ:\n{}", mismatches.len(), mismatches.join("\n"));
}

#[test]
fn sampled_games_match_their_golden_results() {
    // Each rule file has five consecutive games, so this interval covers every file and every pilot.
    assert_games_match(4);
}

#[test]
#[ignore = "takes four times as long as the sample"]
fn all_games_match_their_golden_results() {
    assert_games_match(1);
}
