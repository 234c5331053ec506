//! Asteroids, built flat: one fixed array of [`sim::SpaceObject`] records, free functions, and a software line
//! rasterizer.
//!
//! A bot needs [`sim`], [`modes`] and [`math`]; start at [`sim::new_game`] and [`sim::step`]. To draw a game, add
//! [`view`] and [`raster`].

pub mod autopilot;
pub mod challenges;
pub mod formats;
pub mod math;
pub mod modes;
pub mod net;
pub mod raster;
pub mod sim;
pub mod view;

mod app;
mod audio;
mod cli;
mod desktop;
mod input;
mod platform;
mod progress;
#[cfg(test)]
mod screen_tests;

pub use cli::run_command_line;

/// The manual's bot is run as a test.
#[cfg(doctest)]
#[doc = include_str!("../docs/replays-and-bots.md")]
struct Manual;

/// Every set of vector instructions that this processor has, for tests and benchmarks to compare.
pub fn vector_levels() -> impl Iterator<Item = fearless_simd::Level> {
    use fearless_simd::Level;
    let best = Level::new();
    let levels = cfg_select! {
        any(target_arch = "x86", target_arch = "x86_64") => [
            best.as_sse2().map(Level::Sse2),
            best.as_sse4_2().map(Level::Sse4_2),
            best.as_avx2().map(Level::Avx2),
            best.as_avx512().map(Level::Avx512),
        ],
        _ => [Some(best)],
    };
    levels.into_iter().flatten()
}

/// Settings that make a property test the same on every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1979), failure_persistence: None, ..Config::default() }
}
