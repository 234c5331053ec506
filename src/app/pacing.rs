//! Decides how many ticks a frame runs, so that game speed is independent of the frame rate.

use crate::sim::{Game, TICKS_PER_SECOND};
use std::ops::RangeInclusive;
use std::time::Duration;

/// The tick limit of a frame that follows fast frames.
const MIN_TICK_LIMIT: u64 = 8;
/// The tick limit of a frame that follows consistently slow frames.
const MAX_TICK_LIMIT: u64 = 60;
const NANOS_PER_SECOND: u128 = 1_000_000_000;
/// A power of two, so that sums of tick fractions are exact in an `f32`.
const SUBTICKS_PER_TICK: u64 = 1 << 16;
/// In hertz. A lower rate would delay input, and a higher one is a driver's error.
const REFRESH_RATE_RANGE: RangeInclusive<f32> = 48.0..=1000.0;
/// Limits the processor load. It includes displays that run slightly above a nominal 240 Hz.
const MAX_FRAME_RATE: f32 = 245.0;

/// The time by which one frame advances the app.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FrameStep {
    /// The number of ticks to run.
    pub tick_count: u32,
    /// The time from the last tick to the frame, in `0.0..1.0` ticks. It is 0 if the frame rate divides the tick rate.
    pub tick_fraction: f32,
    /// The time since the previous frame, in ticks.
    pub elapsed_ticks: f32,
}

impl FrameStep {
    /// Returns the step between two frames that are both on tick boundaries.
    #[cfg(test)]
    pub fn from_ticks(tick_count: u32) -> Self {
        Self { tick_count, tick_fraction: 0.0, elapsed_ticks: tick_count as f32 }
    }
}

/// Converts elapsed time to steps. The deadline of frame `n` is `n / frame_rate` seconds, so errors do not accumulate.
#[derive(Clone, Copy, Debug, Default)]
pub struct FramePacer {
    /// The elapsed time at which the previous frame began.
    frame_start: Duration,
    /// The time that the previous frame showed, in subticks.
    shown_subticks: u64,
    /// The number of ticks that the previous frame ran.
    tick_count: u64,
}

impl FramePacer {
    /// Returns the step of a frame that begins at `elapsed`. Time lost in a stall is dropped.
    pub fn take_step(&mut self, elapsed: Duration, frame_rate: f32) -> FrameStep {
        // A frame shows its deadline plus only whole ticks of delay, so that wake-up jitter does not affect motion.
        let deadline = to_subticks(compute_deadline(count_frames(elapsed, frame_rate), frame_rate));
        let delay_ticks = (to_subticks(elapsed) - deadline) / SUBTICKS_PER_TICK;
        let previous = self.shown_subticks;
        let current = (deadline + delay_ticks * SUBTICKS_PER_TICK).max(previous);

        let tick_limit = (3 * self.tick_count).clamp(MIN_TICK_LIMIT, MAX_TICK_LIMIT);
        let tick_count = (current / SUBTICKS_PER_TICK - previous / SUBTICKS_PER_TICK).min(tick_limit);
        *self = Self { frame_start: elapsed, shown_subticks: current, tick_count };
        let [previous_fraction, tick_fraction] =
            [previous, current].map(|time| (time % SUBTICKS_PER_TICK) as f32 / SUBTICKS_PER_TICK as f32);
        FrameStep {
            tick_count: tick_count as u32,
            tick_fraction,
            elapsed_ticks: tick_count as f32 + tick_fraction - previous_fraction,
        }
    }

    /// Returns the first deadline after the start of the previous frame.
    pub fn get_next_frame_time(&self, frame_rate: f32) -> Duration {
        compute_deadline(count_frames(self.frame_start, frame_rate) + 1, frame_rate)
    }
}

/// An integer rate makes `count_frames` the exact inverse of `compute_deadline`, even at 59.94 Hz.
fn to_frames_per_kilosecond(frame_rate: f32) -> u128 {
    (frame_rate * 1000.0).round() as u128
}

/// Returns the index of the last frame whose deadline is at or before `elapsed`.
fn count_frames(elapsed: Duration, frame_rate: f32) -> u128 {
    elapsed.as_nanos() * to_frames_per_kilosecond(frame_rate) / (1000 * NANOS_PER_SECOND)
}

fn compute_deadline(frame_index: u128, frame_rate: f32) -> Duration {
    let nanos = (frame_index * 1000 * NANOS_PER_SECOND).div_ceil(to_frames_per_kilosecond(frame_rate));
    Duration::from_nanos_u128(nanos)
}

fn to_subticks(time: Duration) -> u64 {
    (time.as_nanos() * u128::from(TICKS_PER_SECOND) * u128::from(SUBTICKS_PER_TICK) / NANOS_PER_SECOND) as u64
}

/// Returns the frame rate for a display's `refresh_rate`: the rate divided by the smallest integer that brings it
/// within `MAX_FRAME_RATE`. Returns `None` if `refresh_rate` is outside `REFRESH_RATE_RANGE`.
pub fn compute_display_frame_rate(refresh_rate: f32) -> Option<f32> {
    REFRESH_RATE_RANGE.contains(&refresh_rate).then(|| refresh_rate / (refresh_rate / MAX_FRAME_RATE).ceil())
}

/// Whether a loop over the ticks of `game` must stop for this frame, so that the window stays responsive.
pub fn should_yield(game: &Game, is_out_of_time: impl Fn() -> bool) -> bool {
    // Reading the clock costs about as much as a tick of a small game, so such a game reads it less often.
    let interval_ticks = (1024 / game.ranges.all().end).max(1) as u32;
    game.tick.is_multiple_of(interval_ticks) && is_out_of_time()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ten_seconds_are_1200_ticks_at_any_frame_rate() {
        for frame_rate in [5, 24, 30, 59, 60, 144, 1000] {
            let mut pacer = FramePacer::default();
            let tick_counts: Vec<_> = (1..=11 * frame_rate)
                .map(|frame| pacer.take_step(Duration::from_secs(frame) / frame_rate as u32, 60.0).tick_count)
                .collect();
            assert_eq!(
                tick_counts[frame_rate as usize..].iter().sum::<u32>(),
                1200,
                "frame_rate = {frame_rate}"
            );
        }
    }

    fn take_next_step(pacer: &mut FramePacer, frame_rate: f32, delay_micros: u64) -> FrameStep {
        pacer.take_step(
            pacer.get_next_frame_time(frame_rate) + Duration::from_micros(delay_micros),
            frame_rate,
        )
    }

    #[test]
    fn every_frame_at_60_or_120_runs_the_same_number_of_whole_ticks() {
        for (frame_rate, tick_count) in [(60.0, 2), (120.0, 1)] {
            let mut pacer = FramePacer::default();
            for frame in 0..1000 {
                assert_eq!(
                    take_next_step(&mut pacer, frame_rate, frame * 8),
                    FrameStep::from_ticks(tick_count)
                );
            }
        }
    }

    #[test]
    fn steps_are_equal_at_any_frame_rate_despite_jitter() {
        for frame_rate in [59.94, 75.0, 143.981, 165.0, 240.0] {
            let mut pacer = FramePacer::default();
            for frame in 0..100_000 {
                let step = take_next_step(&mut pacer, frame_rate, frame * 997 % 4000);
                assert!((step.elapsed_ticks - 120.0 / frame_rate).abs() < 1e-4, "{frame_rate} Hz: {step:?}");
            }
        }
    }

    #[test]
    fn a_change_of_frame_rate_does_not_reverse_time() {
        let (mut pacer, mut total_ticks) = (FramePacer::default(), 0.0);
        for (millis, frame_rate) in (1..=1000).zip([144.0, 60.0, 75.0].into_iter().cycle()) {
            let step = pacer.take_step(Duration::from_millis(millis), frame_rate);
            assert!(step.elapsed_ticks >= 0.0, "{millis} ms: {step:?}");
            total_ticks += step.elapsed_ticks;
        }
        assert_eq!(total_ticks, 120.0);
    }

    #[test]
    fn ticks_lost_in_a_stall_are_dropped() {
        let mut pacer = FramePacer::default();
        take_next_step(&mut pacer, 60.0, 0);
        assert_eq!(pacer.take_step(Duration::from_secs(5), 60.0), FrameStep::from_ticks(8));
        assert_eq!(take_next_step(&mut pacer, 60.0, 0), FrameStep::from_ticks(2));
    }

    #[test]
    fn a_high_refresh_rate_is_divided_and_an_invalid_one_is_rejected() {
        let frame_rates = [59.94, 240.1, 360.0, 480.0].map(compute_display_frame_rate);
        assert_eq!(frame_rates, [59.94, 240.1, 180.0, 240.0].map(Some));
        assert_eq!([0.0, 30.0, 1e6, f32::NAN].map(compute_display_frame_rate), [None; 4]);
    }
}
