//! Long runs of every mode and of random rules, with the invariants checked in every tick.

use crate::invariants::{play_checked, randomize_controls};
use crate::rule_files::play_random_rules;
use asteroids::autopilot::compute_autopilot_controls;
use asteroids::modes::Mode;
use asteroids::sim::to_ticks;
use fastrand::Rng;

#[test]
#[ignore = "takes minutes; a debug build adds overflow checks"]
fn the_invariants_hold_for_a_hundred_million_ticks() {
    for (mode, target_tick_count) in
        [(Mode::Classic, 50_000_000), (Mode::Arcade, 50_000_000), (Mode::Swarm, 1_000_000)]
    {
        let (mut tick_count, mut rng) = (0, Rng::with_seed(mode as u64));
        while tick_count < target_tick_count {
            let (seed, uses_autopilot) =
                (rng.u64(..), rng.u32(0..20) == 0 || (mode == Mode::Swarm && rng.bool()));
            let pilot = |game: &_, held| {
                if uses_autopilot {
                    compute_autopilot_controls(game)
                } else {
                    randomize_controls(&mut rng, held)
                }
            };
            tick_count +=
                play_checked(mode.rules(), 1 + seed as usize % 2, seed, to_ticks(1800.0), pilot).tick;
        }
        println!("{mode:?}: {tick_count} ticks");
    }
    println!("random rules: {} ticks", (0..1000).map(|seed| play_random_rules(seed, 2_000_000)).sum::<u32>());
}
