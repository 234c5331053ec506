//! One tick of real games, played consecutively, and one snapshot. docs/performance.md has the method.

mod common;
mod heaviest;
mod ratios;

use asteroids::autopilot::{compute_autopilot_controls, spin_and_fire};
use asteroids::modes::{Mode, SWARM};
use asteroids::sim::rules::AsteroidSpawnRules;
use asteroids::sim::{
    Controls, Game, Rules, new_game, new_snapshot, reset_game, restore_snapshot, save_snapshot, step,
};
use ratios::{Timings, select_vector_level};
use std::hint::black_box;

/// Each mode, and the swarm at a tenth of its load: a tenth of the asteroids, in a tenth of the area.
fn list_rule_sets() -> impl Iterator<Item = (&'static str, Rules)> {
    let (mut tenth, shrink) = (SWARM, 0.1_f32.sqrt());
    (tenth.field, tenth.asteroid.slots) = (SWARM.field * shrink, SWARM.asteroid.slots / 10);
    if let AsteroidSpawnRules::Belts(belts) = &mut tenth.asteroid_spawn {
        (belts.population, belts.count, belts.entry_distance) =
            (belts.population / 10, 3, belts.entry_distance * shrink);
    }
    Mode::ALL.into_iter().map(|mode| (mode.name(), *mode.rules())).chain([("swarm_tenth", tenth)])
}

fn time_ticks(timings: &mut Timings, id: &str, rules: &Rules, pilot: impl Fn(&mut Game) -> Controls) -> Game {
    let (mut game, mut seed) = (new_game(rules, 1, 0), 0);
    game.scratch.options.level = select_vector_level();
    timings.time_calls(id, || {
        if game.over {
            seed += 1;
            reset_game(&mut game, seed);
        }
        let controls = pilot(&mut game);
        step(&mut game, controls);
    });
    game
}

fn main() {
    common::run_benchmark(|criterion| {
        let mut timings = Timings::new(criterion);
        time_ticks(&mut timings, "tick/expedition/heaviest", &heaviest::make_rules(), |game| {
            heaviest::maximise_build(game);
            compute_autopilot_controls(game)
        });
        for (name, rules) in list_rule_sets() {
            let (tick_id, snapshot_id) = (format!("tick/{name}/mean"), format!("snapshot/{name}"));
            time_ticks(&mut timings, &format!("tick/{name}/autopilot"), &rules, |game| {
                compute_autopilot_controls(game)
            });
            let mut game = time_ticks(&mut timings, &tick_id, &rules, |game| [spin_and_fire(game); 2]);
            let mut snapshot = new_snapshot(&game);
            timings.time_calls(&snapshot_id, || {
                save_snapshot(black_box(&game), &mut snapshot);
                restore_snapshot(&mut game, black_box(&snapshot));
            });
            println!(
                "{snapshot_id} vs one tick: {}\n",
                timings.format_ratio([snapshot_id.clone()], &tick_id)
            );
        }
    });
}
