//! What the player has earned across games, and its format in `progress.toml`.
//!
//! Each section is a field of [`Progress`] and a TOML table. A release that adds a key raises the format version.

mod challenges;
mod counts;
mod daily;
mod file;
mod records;
mod unlocks;

pub use challenges::{ChallengeResult, ChallengeResults};
pub use counts::Counts;
pub use daily::DailyResults;
pub use file::ProgressDocument;
pub use records::{Record, Records};
pub use unlocks::{Requirement, Unlocks, get_hull_requirement, get_tier_requirement};

use crate::formats::config::{Field, Value};

/// A game is stored again only until the next start, so few other games can come between.
const REMEMBERED_GAME_COUNT: usize = 32;

/// Every section of the progress file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    pub unlocks: Unlocks,
    pub records: Records,
    pub challenges: ChallengeResults,
    pub daily: DailyResults,
    pub totals: Counts,
    /// The serial numbers of the last games in `totals`, indexed by their ordinal modulo the length.
    counted_games: [u64; REMEMBERED_GAME_COUNT],
}

impl Progress {
    /// Keeps the better of each value. It is idempotent, so a game may be merged again after a crash.
    ///
    /// Totals cannot be merged, so those of `other` are taken only if there are none.
    pub fn merge(&mut self, other: &Self) {
        self.unlocks = self.unlocks.merge(other.unlocks);
        self.records = std::array::from_fn(|index| self.records[index].max(other.records[index]));
        self.challenges.merge(&other.challenges);
        self.daily.merge(&other.daily);
        if self.totals == Counts::default() {
            (self.totals, self.counted_games) = (other.totals, other.counted_games);
        }
    }

    /// Adds `counts` to the totals, unless the game with the nonzero `serial_number` is in them already.
    pub fn add_game(&mut self, serial_number: u64, mut counts: Counts) {
        if !self.counted_games.contains(&serial_number) {
            self.counted_games[(self.totals.games % REMEMBERED_GAME_COUNT as u64) as usize] = serial_number;
            for ((_, total), (_, count)) in self.totals.list_named().into_iter().zip(counts.list_named()) {
                *total = total.saturating_add(*count);
            }
        }
    }

    fn list_fields(&mut self) -> Vec<Field<'_>> {
        let records = Record::ALL
            .iter()
            .zip(&mut self.records)
            .map(|((_, name), value)| (format!("records.{name}"), value));
        let totals = self.totals.list_named().map(|(name, value)| (format!("totals.{name}"), value));
        let counted_games = (1..)
            .zip(&mut self.counted_games)
            .map(|(number, value)| (format!("counted_games.{number}"), value));
        let integers = records
            .chain(totals)
            .chain(counted_games)
            .map(|(key, value)| Field::new(key, "", Value::LargeInteger(value)));
        let fields = self.unlocks.list_fields().into_iter().chain(integers);
        fields.chain(self.challenges.list_fields()).chain(self.daily.list_fields()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const COUNTS: Counts = Counts {
        games: 1,
        wins: 0,
        ticks: 9,
        asteroids: 5,
        saucers: 0,
        enemies: 0,
        bosses: 0,
        ships_lost: 3,
        hits: 0,
        misses: 0,
        detonations: 0,
    };

    #[test]
    fn a_game_that_is_added_again_after_31_others_counts_once() {
        let mut progress = Progress::default();
        (1..=100).chain([69, 100]).for_each(|serial_number| progress.add_game(serial_number, COUNTS));
        assert_eq!(
            progress.totals,
            Counts { games: 100, ticks: 900, asteroids: 500, ships_lost: 300, ..COUNTS }
        );
    }

    #[test]
    fn merging_restores_lost_totals_and_never_replaces_others() {
        let [mut empty, mut shorter, mut longer] = std::array::from_fn(|_| Progress::default());
        shorter.add_game(1, COUNTS);
        (2..5).for_each(|serial_number| longer.add_game(serial_number, COUNTS));
        empty.merge(&longer);
        shorter.merge(&longer);
        assert_eq!((empty, shorter.totals), (longer, COUNTS));
    }
}
