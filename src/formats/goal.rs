//! The goal of a challenge, and the medals that a game earns against it.

use crate::formats::replay::Checkpoint;
use crate::sim::{World, is_game_won, total_score};
use arrayvec::ArrayString;

/// What a challenge asks for. It is part of a replay's header.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Goal {
    /// The challenge's name in files and on the command line.
    pub name: ArrayString<24>,
    /// Its name on the screen.
    pub title: ArrayString<32>,
    /// What is measured.
    pub measure: Measure,
    /// The result that earns each [`Medal`], in points or ticks.
    pub thresholds: [u32; 3],
}

/// The quantity that decides a medal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Measure {
    /// The total score.
    #[default]
    Score,
    /// The ticks until the game is over.
    SurvivalTime,
    /// The ticks until a won game is over. Fewer is better, and a lost game has no result.
    WinTime,
}

/// A medal. The discriminant indexes [`Goal::thresholds`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Medal {
    /// The lowest.
    Bronze = 0,
    /// The middle one.
    Silver = 1,
    /// The highest.
    Gold = 2,
}

impl Medal {
    /// Every medal, from the lowest.
    pub const ALL: [Self; 3] = [Self::Bronze, Self::Silver, Self::Gold];

    /// Its name on the screen.
    pub fn label(self) -> &'static str {
        ["bronze", "silver", "gold"][self as usize]
    }
}

impl Measure {
    /// Whether `result` is as good as `other`, or better.
    pub fn is_at_least(self, result: u64, other: u64) -> bool {
        if self == Self::WinTime { result <= other } else { result >= other }
    }

    /// Whether its results are ticks. Otherwise they are points.
    pub fn is_time(self) -> bool {
        self != Self::Score
    }
}

/// Returns the points or ticks of a game that ended at `checkpoint`, or `None` if `measure` needs a win that it lacks.
pub fn find_result(measure: Measure, checkpoint: Checkpoint) -> Option<u64> {
    match measure {
        Measure::Score => Some(checkpoint.score),
        Measure::SurvivalTime => Some(checkpoint.tick.into()),
        Measure::WinTime => checkpoint.won.then_some(checkpoint.tick.into()),
    }
}

/// Returns the medal of a game that ended at `checkpoint`.
pub fn find_medal(goal: &Goal, checkpoint: Checkpoint) -> Option<Medal> {
    find_result_medal(goal, find_result(goal.measure, checkpoint)?)
}

/// Returns the best medal whose threshold `result` meets.
pub fn find_result_medal(goal: &Goal, result: u64) -> Option<Medal> {
    let is_earned = |&medal: &Medal| goal.measure.is_at_least(result, goal.thresholds[medal as usize].into());
    Medal::ALL.into_iter().rfind(is_earned)
}

/// Returns the points or ticks of a game in progress.
pub fn measure_game(measure: Measure, world: &World) -> u64 {
    if measure.is_time() { world.tick.into() } else { total_score(world) }
}

/// Returns the medal that `world` earns by ending in its current tick.
pub fn find_game_medal(goal: &Goal, world: &World) -> Option<Medal> {
    let (tick, score, won) = (world.tick, total_score(world), is_game_won(world));
    find_medal(goal, Checkpoint { tick, score, won, ..Checkpoint::default() })
}

#[cfg(test)]
mod tests {
    use super::Medal::*;
    use super::*;

    #[test]
    fn a_score_or_a_survival_time_earns_the_highest_threshold_that_it_reaches() {
        let expected = [None, Some(Bronze), Some(Bronze), Some(Silver), Some(Gold), Some(Gold)];
        let results = [9, 10, 19, 20, 30, 99];
        let goal = Goal { measure: Measure::Score, thresholds: [10, 20, 30], ..Goal::default() };
        let checkpoint = Checkpoint { tick: 500, score: 500, ..Checkpoint::default() };
        assert_eq!(results.map(|score| find_medal(&goal, Checkpoint { score, ..checkpoint })), expected);
        let goal = Goal { measure: Measure::SurvivalTime, ..goal };
        assert_eq!(
            results.map(|tick| find_medal(&goal, Checkpoint { tick: tick as u32, ..checkpoint })),
            expected
        );
    }

    #[test]
    fn a_win_time_needs_a_win_and_lower_is_better() {
        let goal = Goal { measure: Measure::WinTime, thresholds: [30, 20, 10], ..Goal::default() };
        let find = |tick, won| find_medal(&goal, Checkpoint { tick, won, ..Checkpoint::default() });
        assert_eq!(
            [31, 30, 20, 11, 10].map(|tick| find(tick, true)),
            [None, Some(Bronze), Some(Silver), Some(Silver), Some(Gold)]
        );
        assert_eq!(find(1, false), None);
    }
}
