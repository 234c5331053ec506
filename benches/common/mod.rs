//! How every benchmark is run.

use criterion::Criterion;
use std::time::Duration;

pub const SAMPLE_COUNT: usize = 30;

/// Runs a benchmark, briefly enough that all of them take a few minutes.
pub fn run_benchmark(benchmark: impl FnOnce(&mut Criterion)) {
    let brief = Criterion::default()
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(2));
    let mut criterion = brief.sample_size(SAMPLE_COUNT).configure_from_args();
    benchmark(&mut criterion);
    criterion.final_summary();
}
