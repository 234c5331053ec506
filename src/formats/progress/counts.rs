//! The quantities that add up over games.

/// The counts of one game, or their sums over all games. They cover both players.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub games: u64,
    pub wins: u64,
    pub ticks: u64,
    pub asteroids: u64,
    pub saucers: u64,
    pub enemies: u64,
    pub bosses: u64,
    pub ships_lost: u64,
    /// Bullets that struck something. One that pierces or bounces counts again.
    pub hits: u64,
    /// Bullets that expired.
    pub misses: u64,
    pub detonations: u64,
}

impl Counts {
    /// Returns the percentage of bullets that hit, or `None` before the first one ends.
    pub fn compute_accuracy(&self) -> Option<u64> {
        self.hits.saturating_mul(100).checked_div(self.hits.saturating_add(self.misses))
    }

    /// Lists each count with its stored name.
    pub(super) fn list_named(&mut self) -> [(&'static str, &mut u64); 11] {
        [
            ("games", &mut self.games),
            ("wins", &mut self.wins),
            ("ticks", &mut self.ticks),
            ("asteroids", &mut self.asteroids),
            ("saucers", &mut self.saucers),
            ("enemies", &mut self.enemies),
            ("bosses", &mut self.bosses),
            ("ships_lost", &mut self.ships_lost),
            ("hits", &mut self.hits),
            ("misses", &mut self.misses),
            ("detonations", &mut self.detonations),
        ]
    }
}
