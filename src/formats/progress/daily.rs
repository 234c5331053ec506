//! The best score of each day's expedition, and the days that form streaks.

use crate::formats::config::{Field, Value};
use jiff::civil::Date;
use std::collections::BTreeMap;

pub(super) const SCORE_TABLE: &str = "daily";
pub(super) const STREAK_TABLE: &str = "streak_days";

/// Outside parsing, no score is 0 and no flag is false.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DailyResults {
    scores: BTreeMap<Date, u64>,
    /// The days whose expedition was started on that day in UTC.
    streak_days: BTreeMap<Date, bool>,
}

impl DailyResults {
    /// Keeps `score` if it is the best of `date`.
    pub fn insert_score(&mut self, date: Date, score: u64) {
        if Some(score) > self.find_best_score(date) && score > 0 {
            self.scores.insert(date, score);
        }
    }

    pub fn insert_streak_day(&mut self, date: Date) {
        self.streak_days.insert(date, true);
    }

    pub fn find_best_score(&self, date: Date) -> Option<u64> {
        self.scores.get(&date).copied()
    }

    /// Returns the number of consecutive days up to `today`, or up to yesterday while today's game is unplayed.
    pub fn count_streak(&self, today: Date) -> u64 {
        let dates = std::iter::successors(Some(today), |date| date.yesterday().ok());
        let dates = dates.skip(usize::from(!self.streak_days.contains_key(&today)));
        dates.take_while(|date| self.streak_days.contains_key(date)).count() as u64
    }

    pub fn count_longest_streak(&self) -> u64 {
        let lengths = self.streak_days.keys().scan((None, 0), |(next_date, length), &date| {
            *length = if *next_date == Some(date) { *length + 1 } else { 1 };
            *next_date = date.tomorrow().ok();
            Some(*length)
        });
        lengths.max().unwrap_or(0)
    }

    pub(super) fn merge(&mut self, other: &Self) {
        other.scores.iter().for_each(|(&date, &score)| self.insert_score(date, score));
        self.streak_days.extend(other.streak_days.iter().filter(|&(_, &is_played)| is_played));
    }

    /// Adds empty entries for each date in `keys`, so that [`Self::list_fields`] has its keys.
    pub(super) fn add_keys<'a>(&mut self, keys: impl Iterator<Item = &'a str>) {
        for date in keys.filter_map(|key| key.parse().ok()) {
            self.scores.entry(date).or_default();
            self.streak_days.entry(date).or_default();
        }
    }

    pub(super) fn list_fields(&mut self) -> impl Iterator<Item = Field<'_>> {
        let scores =
            self.scores.iter_mut().map(|(date, score)| (SCORE_TABLE, date, Value::LargeInteger(score)));
        let days = self
            .streak_days
            .iter_mut()
            .map(|(date, is_played)| (STREAK_TABLE, date, Value::Boolean(is_played)));
        scores.chain(days).map(|(table, date, value)| Field::new(format!("{table}.{date}"), "", value))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use jiff::civil::date;

    #[test]
    fn a_streak_lasts_until_a_whole_day_is_missed() {
        let mut results = DailyResults::default();
        for day in [date(2026, 12, 20), date(2026, 12, 30), date(2026, 12, 31), date(2027, 1, 1)] {
            results.insert_streak_day(day);
        }
        assert_eq!([1, 2, 3].map(|day| results.count_streak(date(2027, 1, day))), [3, 3, 0]);
        assert_eq!(results.count_longest_streak(), 3);
    }

    #[test]
    fn each_day_keeps_its_best_score_which_extends_no_streak() {
        let mut results = DailyResults::default();
        for (day, score) in [(5, 30), (5, 20), (6, 40), (7, 0)] {
            results.insert_score(date(2027, 1, day), score);
        }
        assert_eq!(
            [5, 6, 7].map(|day| results.find_best_score(date(2027, 1, day))),
            [Some(30), Some(40), None]
        );
        assert_eq!(results.count_longest_streak(), 0);
    }
}
