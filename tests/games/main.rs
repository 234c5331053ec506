//! Whole games, played through the library.

mod autopilot;
mod broad_phase;
mod challenges;
mod daily;
mod expedition;
mod fair_play;
mod golden;
mod invariants;
mod rule_files;
#[path = "../../benches/scenes/mod.rs"]
mod scenes;
mod snapshots;
mod stored;
mod stress;
mod swarm;
mod tunnelling;
mod versus;

use proptest::test_runner::{Config, RngSeed};

/// Settings that make a property test the same on every run.
fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1979), failure_persistence: None, ..Config::default() }
}
