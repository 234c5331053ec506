//! Time, counted in ticks, and the timer that acts once after a delay.

/// Ticks in one second of play.
pub const TICKS_PER_SECOND: u32 = 120;
/// The length of one tick.
pub const TICK_SECONDS: f32 = 1.0 / TICKS_PER_SECOND as f32;

/// The whole ticks in a number of seconds.
pub const fn to_ticks(seconds: f64) -> u32 {
    // The epsilon keeps a product such as 2.05 × 120 = 245.999… from truncating to one tick fewer.
    (seconds * TICKS_PER_SECOND as f64 + 1e-6) as u32
}

/// The seconds in a number of ticks.
pub fn to_seconds(ticks: u32) -> f32 {
    ticks as f32 * TICK_SECONDS
}

/// The tick at which something is due. Once due it stays due, so it can wait for a condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timer {
    due: u32,
}

impl Timer {
    /// A timer that is not running.
    pub const IDLE: Self = Self { due: u32::MAX };

    /// A timer that is due once *more* than `delay_ticks` have passed since `now`.
    pub const fn after(now: u32, delay_ticks: u32) -> Self {
        Self { due: now.saturating_add(delay_ticks).saturating_add(1) }
    }

    /// Starts the timer, unless it already runs.
    pub fn start(&mut self, now: u32, delay_ticks: u32) {
        if *self == Self::IDLE {
            *self = Self::after(now, delay_ticks);
        }
    }

    /// Stops the timer.
    pub fn cancel(&mut self) {
        *self = Self::IDLE;
    }

    /// Postpones a running timer by one tick.
    pub fn delay_one_tick(&mut self) {
        self.due = self.due.saturating_add(1);
    }

    /// Whether the delay has passed.
    pub fn is_due(self, now: u32) -> bool {
        now >= self.due
    }

    /// The tick at which it is or was due.
    pub(super) fn due_tick(self) -> u32 {
        self.due
    }

    /// Whether the timer runs and its delay has not passed.
    pub fn is_counting(self, now: u32) -> bool {
        self != Self::IDLE && !self.is_due(now)
    }

    /// The ticks until it is due; 0 if it is due or idle.
    pub fn ticks_left(self, now: u32) -> u32 {
        if self.is_counting(now) { self.due - now } else { 0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn three_seconds_from_tick_zero_is_tick_361() {
        let timer = Timer::after(0, to_ticks(3.0));
        assert!(!timer.is_due(360) && timer.is_counting(360));
        assert!(timer.is_due(361) && !timer.is_counting(361));
    }

    #[test]
    fn starting_a_running_timer_changes_nothing() {
        let mut timer = Timer::after(0, 10);
        timer.start(5, 10);
        assert_eq!(timer.ticks_left(5), 6);
    }

    #[test]
    fn a_timer_waits_past_its_time_until_cancelled() {
        let mut timer = Timer::after(0, 10);
        assert!(timer.is_due(9999));
        timer.cancel();
        assert!(!timer.is_due(9999) && !timer.is_counting(0));
    }

    #[test]
    fn a_delay_postpones_a_running_timer_and_not_an_idle_one() {
        let (mut running, mut idle) = (Timer::after(0, 10), Timer::IDLE);
        running.delay_one_tick();
        idle.delay_one_tick();
        assert_eq!((running, idle), (Timer::after(1, 10), Timer::IDLE));
    }

    #[test]
    fn seconds_convert_without_losing_a_tick() {
        assert_eq!([2.05, 2.06, 1.15].map(to_ticks), [246, 247, 138]);
    }
}
