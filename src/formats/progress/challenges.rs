//! The best medal and the best result of each built-in challenge.

use crate::formats::config::{Field, Value};
use crate::formats::goal::{Measure, Medal};
use std::collections::BTreeMap;

/// In each field, 0 means none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ChallengeResult {
    /// 1 for bronze, up to 3 for gold. It is stored so that it outlasts a change to the thresholds.
    medal: u8,
    /// The most points, or the most ticks survived.
    highest: u64,
    /// The fewest ticks to a win.
    lowest: u64,
}

impl ChallengeResult {
    pub fn new(measure: Measure, result: u64, medal: Option<Medal>) -> Self {
        let (highest, lowest) = if measure == Measure::WinTime { (0, result) } else { (result, 0) };
        Self { medal: medal.map_or(0, |medal| medal as u8 + 1), highest, lowest }
    }

    pub fn get_medal(self) -> Option<Medal> {
        Medal::ALL.get(usize::from(self.medal).checked_sub(1)?).copied()
    }

    pub fn get_best(self, measure: Measure) -> Option<u64> {
        Some(if measure == Measure::WinTime { self.lowest } else { self.highest }).filter(|&best| best > 0)
    }

    fn merge(self, other: Self) -> Self {
        let lowest = [self.lowest, other.lowest].into_iter().filter(|&ticks| ticks > 0).min().unwrap_or(0);
        Self { medal: self.medal.max(other.medal), highest: self.highest.max(other.highest), lowest }
    }
}

/// Keyed by the challenge's name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ChallengeResults(BTreeMap<String, ChallengeResult>);

impl ChallengeResults {
    pub fn get(&self, name: &str) -> ChallengeResult {
        self.0.get(name).copied().unwrap_or_default()
    }

    /// Merges `result` into that of `name`.
    pub fn insert(&mut self, name: &str, result: ChallengeResult) {
        if result != ChallengeResult::default() {
            self.0.insert(name.into(), self.get(name).merge(result));
        }
    }

    /// Returns the number of challenges with `medal` or a better one.
    pub fn count_medals(&self, medal: Medal) -> usize {
        self.0.values().filter(|result| result.get_medal() >= Some(medal)).count()
    }

    pub(super) fn merge(&mut self, other: &Self) {
        other.0.iter().for_each(|(name, &result)| self.insert(name, result));
    }

    /// Adds an empty result for each of `names` that has none, so that [`Self::list_fields`] has its keys.
    pub(super) fn add_keys<'a>(&mut self, names: impl Iterator<Item = &'a str>) {
        let is_bare_key = |name: &&str| {
            !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
        };
        names.filter(is_bare_key).for_each(|name| _ = self.0.entry(name.into()).or_default());
    }

    pub(super) fn list_fields(&mut self) -> impl Iterator<Item = Field<'_>> {
        self.0.iter_mut().flat_map(|(name, ChallengeResult { medal, highest, lowest })| {
            [
                ("medal", Value::SmallInteger(medal, 0..=Medal::ALL.len() as u8)),
                ("highest", Value::LargeInteger(highest)),
                ("lowest", Value::LargeInteger(lowest)),
            ]
            .map(|(key, value)| Field::new(format!("challenges.{name}.{key}"), "", value))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_result_is_the_highest_score_or_the_shortest_win() {
        let mut results = ChallengeResults::default();
        for (result, medal) in [(50, Some(Medal::Silver)), (90, None), (70, Some(Medal::Bronze))] {
            results.insert("a", ChallengeResult::new(Measure::Score, result, medal));
            results.insert("b", ChallengeResult::new(Measure::WinTime, result, None));
        }
        assert_eq!(
            (results.get("a").get_best(Measure::Score), results.get("b").get_best(Measure::WinTime)),
            (Some(90), Some(50))
        );
        assert_eq!(Medal::ALL.map(|medal| results.count_medals(medal)), [1, 1, 0]);
    }
}
