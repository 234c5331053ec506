//! The autopilot against a pilot who spins and fires.

use asteroids::autopilot::{compute_autopilot_controls, spin_and_fire};
use asteroids::modes::Mode;
use asteroids::sim::{Controls, Game, new_game, step, to_ticks, total_score};

fn compute_median_score(mode: Mode, pilot: impl Fn(&Game) -> Controls) -> u64 {
    let score = |seed| {
        let mut game = new_game(mode.rules(), 1, seed);
        while !game.over && game.tick < to_ticks(300.0) {
            let controls = pilot(&game);
            step(&mut game, controls);
        }
        total_score(&game)
    };
    let mut scores: Vec<_> = (0..100).map(score).collect();
    *scores.select_nth_unstable(50).1
}

#[test]
fn its_median_score_is_at_least_three_times_that_of_spinning_and_firing() {
    for mode in [Mode::Classic, Mode::Arcade] {
        let (auto, spinning) = (
            compute_median_score(mode, compute_autopilot_controls),
            compute_median_score(mode, |game| [spin_and_fire(game); 2]),
        );
        println!("{mode:?}: {auto} against {spinning}");
        assert!(auto >= 3 * spinning && spinning > 0);
    }
}
