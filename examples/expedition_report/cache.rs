//! Plays each scenario once, on all cores, so that rows share their runs.

use crate::run::{RunRecord, Scenario, play_run};
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

/// The runs that have been played.
pub struct RunCache {
    seed_count: u64,
    entries: Vec<(Scenario, Vec<RunRecord>)>,
}

impl RunCache {
    pub fn new(seed_count: u64) -> Self {
        Self { seed_count, entries: Vec::new() }
    }

    /// Returns one run of `scenario` for each seed, in no particular order.
    pub fn get_runs(&mut self, scenario: Scenario) -> &[RunRecord] {
        let index = self.entries.iter().position(|entry| entry.0 == scenario).unwrap_or_else(|| {
            self.entries.push((scenario, play_seeds(scenario, self.seed_count)));
            self.entries.len() - 1
        });
        &self.entries[index].1
    }

    /// Returns every run that has been played so far.
    pub fn iter_runs(&self) -> impl Iterator<Item = &RunRecord> {
        self.entries.iter().flat_map(|(_, runs)| runs)
    }
}

fn play_seeds(scenario: Scenario, seed_count: u64) -> Vec<RunRecord> {
    let next_seed = AtomicU64::new(0);
    let play_remaining_seeds = || -> Vec<_> {
        let seeds = std::iter::repeat_with(|| next_seed.fetch_add(1, Ordering::Relaxed));
        seeds.take_while(|&seed| seed < seed_count).map(|seed| play_run(scenario, seed)).collect()
    };
    let thread_count = thread::available_parallelism().map_or(1, usize::from);
    thread::scope(|scope| {
        let workers = Vec::from_fn(thread_count, |_| scope.spawn(play_remaining_seeds));
        workers.into_iter().flat_map(|worker| worker.join().expect("a run panicked")).collect()
    })
}
