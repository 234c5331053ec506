//! Plays expeditions with models of players, and prints each balance target beside its measured value.
//!
//! `cargo run --release --example expedition_report -- [--seeds N] [--rows autopilot,novice,...]`

mod cache;
mod fairness;
mod rows;
mod run;

use cache::RunCache;
use clap::{Parser, ValueEnum};
use rows::{Row, RowGroup, measure_rows};
use std::process::ExitCode;

/// Prints the expedition's balance targets and their measured values. Fails if a target is missed.
#[derive(Parser)]
struct Arguments {
    /// The number of seeds that each pilot plays, from seed 0.
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u64).range(1..))]
    seeds: u64,
    /// The groups of rows to measure [default: all].
    #[arg(long, value_delimiter = ',')]
    rows: Vec<RowGroup>,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let is_selected = |group: &&RowGroup| arguments.rows.is_empty() || arguments.rows.contains(group);
    let (mut cache, mut has_miss) = (RunCache::new(arguments.seeds), false);
    println!("| Over {} seeds | Target | Measured | Result |\n|---|---|---|---|", arguments.seeds);
    for &group in RowGroup::value_variants().iter().filter(is_selected) {
        for Row { label, target, measured, is_met } in measure_rows(&mut cache, group) {
            let result = is_met.map_or("", |is_met| if is_met { "pass" } else { "miss" });
            println!("| {label} | {target} | {measured} | {result} |");
            has_miss |= is_met == Some(false);
        }
    }
    if has_miss { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}
