//! A seeded random stream. Every draw takes fixed-width integers, so it is the same on every target.

use crate::math::lerp;
use fastrand::Rng;
use std::ops::RangeBounds;

/// The state of a fastrand generator, as `Copy` data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Random {
    pub(super) seed: u64,
}

impl Random {
    pub const fn with_seed(seed: u64) -> Self {
        Self { seed }
    }

    #[inline]
    pub fn draw_u32(&mut self, range: impl RangeBounds<u32>) -> u32 {
        let mut generator = Rng::with_seed(self.seed);
        let value = generator.u32(range);
        self.seed = generator.get_seed();
        value
    }

    /// Returns a number in `0.0..1.0`.
    pub fn draw_fraction(&mut self) -> f32 {
        (self.draw_u32(..) >> 8) as f32 / (1 << 24) as f32
    }

    pub fn draw_between(&mut self, min: f32, max: f32) -> f32 {
        lerp(min, max, self.draw_fraction())
    }

    /// Returns a number from `-max_magnitude` to `max_magnitude`.
    pub fn draw_signed(&mut self, max_magnitude: f32) -> f32 {
        self.draw_between(-max_magnitude, max_magnitude)
    }

    /// Returns an angle in degrees.
    pub fn draw_angle(&mut self) -> f32 {
        self.draw_between(0.0, 360.0)
    }

    /// Returns true with `probability`.
    pub fn draw_bool(&mut self, probability: f32) -> bool {
        self.draw_fraction() < probability
    }

    /// Returns -1 or 1.
    pub fn draw_sign(&mut self) -> f32 {
        if self.draw_bool(0.5) { -1.0 } else { 1.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// fastrand has changed its output between minor versions. If this fails, so does every stored replay.
    #[test]
    fn the_stream_matches_the_one_in_stored_replays() {
        let mut random = Random::with_seed(7);
        assert_eq!(
            [random.draw_u32(..), random.draw_u32(..), random.draw_u32(0..=62), random.draw_u32(0..4)],
            [1887335057, 1159629856, 25, 2]
        );
    }
}
