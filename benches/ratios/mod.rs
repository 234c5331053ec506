//! Keeps the times that criterion measures, so that a benchmark can print ratios from one run.

use criterion::Criterion;
use fearless_simd::Level;
use std::collections::HashMap;
use std::time::{Duration, Instant};

/// Returns the processor's best vector level, but at most AVX2, for which the targets are set.
pub fn select_vector_level() -> Level {
    let level = Level::new();
    cfg_select! {
        any(target_arch = "x86", target_arch = "x86_64") => level.as_avx2().map_or(level, Level::Avx2),
        _ => level,
    }
}

/// The median seconds per iteration of each benchmark that has run.
pub struct Timings<'a> {
    criterion: &'a mut Criterion,
    medians: HashMap<String, f64>,
}

impl<'a> Timings<'a> {
    pub fn new(criterion: &'a mut Criterion) -> Self {
        Self { criterion, medians: HashMap::new() }
    }

    /// Benchmarks `routine`.
    pub fn time_calls(&mut self, id: &str, mut routine: impl FnMut()) {
        self.time_iterations(id, |iteration_count| {
            let start = Instant::now();
            (0..iteration_count).for_each(|_| routine());
            start.elapsed()
        });
    }

    /// Benchmarks `measure`, which returns the duration of a given number of iterations.
    pub fn time_iterations(&mut self, id: &str, mut measure: impl FnMut(u64) -> Duration) {
        let mut samples = Vec::new();
        self.criterion.bench_function(id, |bencher| {
            bencher.iter_custom(|iteration_count| {
                let duration = measure(iteration_count);
                samples.push(duration.as_secs_f64() / iteration_count as f64);
                duration
            });
        });
        // The earlier calls are the warm-up.
        let mut samples = samples.split_off(samples.len().saturating_sub(crate::common::SAMPLE_COUNT));
        samples.sort_by(f64::total_cmp);
        self.medians.extend(samples.get(samples.len() / 2).map(|&median| (id.to_owned(), median)));
    }

    /// Formats the least time of `numerator_ids` divided by the time of `denominator_id`, or `-` if one did not run.
    pub fn format_ratio(
        &self,
        numerator_ids: impl IntoIterator<Item = String>,
        denominator_id: &str,
    ) -> String {
        let times: Option<Vec<f64>> =
            numerator_ids.into_iter().map(|id| self.medians.get(&id).copied()).collect();
        let least_time = times.and_then(|times| times.into_iter().reduce(f64::min));
        least_time.zip(self.medians.get(denominator_id)).map_or("-".into(), |(a, b)| format!("{:.1}x", a / b))
    }
}
