//! The table of achievements. None is stored: each follows from a record, a total or an unlock.

use crate::challenges::BUILTIN_CHALLENGES;
use crate::formats::goal::Medal;
use crate::formats::progress::{Progress, Record, Requirement, get_hull_requirement, get_tier_requirement};
use crate::sim::expedition::MAX_TIER;
use crate::sim::rules::Hull;
use std::fmt::{self, Display};

/// One row of the table.
pub struct Achievement {
    pub label: &'static str,
    pub description: &'static str,
    condition: Condition,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Condition {
    /// A record of at least this value.
    Best(Record, u64),
    /// What also unlocks a hull or a tier, if any has this requirement.
    Unlock(Requirement),
    TotalAsteroids(u64),
    DailyStreak(u64),
    /// This many challenges with this medal or a better one.
    Medals(Medal, usize),
}

pub const ACHIEVEMENTS: [Achievement; 24] = {
    use Condition::*;
    use Record::*;
    use Requirement::*;
    const fn new_row(label: &'static str, description: &'static str, condition: Condition) -> Achievement {
        Achievement { label, description, condition }
    }
    [
        new_row("first contact", "destroy a saucer", Best(Saucers, 1)),
        new_row("clean sweep", "clear the first wave without losing a ship", Best(FlawlessWaves, 1)),
        new_row("marksman", "hit 12 times in a row in classic or arcade", Best(HitStreak, 12)),
        new_row("gambler", "survive 5 hyperspace jumps in one game", Best(SurvivedJumps, 5)),
        new_row("old school", "score 10,000 alone in classic", Best(ClassicScore, 10_000)),
        new_row("last quarter", "score 30,000 alone in arcade", Best(ArcadeScore, 30_000)),
        new_row("wingmates", "reach wave 3 with two players", Best(TwoPlayerWave, 3)),
        new_row("belt runner", "last 240 seconds in swarm", Best(SwarmSeconds, 240)),
        new_row("wyrm slayer", "beat the first boss and reach sector 5", Unlock(ReachSector(5))),
        new_row("siege breaker", "beat the second boss and reach sector 9", Unlock(ReachSector(9))),
        new_row("homecoming", "win an expedition", Unlock(WinTier(1))),
        new_row("veteran", "win at tier 2", Unlock(WinTier(2))),
        new_row("captain", "win at tier 3", Unlock(WinTier(3))),
        new_row("admiral", "win at tier 4", Unlock(WinTier(4))),
        new_row("legend", "win at tier 5", Unlock(WinTier(5))),
        new_row("untouchable", "finish the first 4 sectors without losing a ship", Best(FlawlessSectors, 4)),
        new_row("evolved", "take an evolution", Best(Evolutions, 1)),
        new_row("close shave", "make 100 near misses in one expedition", Best(NearMisses, 100)),
        new_row("bulldozer", "smash 100 asteroids with the shield in one game", Best(ShieldSmashes, 100)),
        new_row("wildfire", "start a chain of 1,000 asteroids", Best(LargestChain, 1000)),
        new_row("geologist", "destroy 100,000 asteroids in all", TotalAsteroids(100_000)),
        new_row("regular", "play the daily expedition 7 days in a row", DailyStreak(7)),
        new_row("medallist", "win a medal in 10 challenges", Medals(Medal::Bronze, 10)),
        new_row(
            "gold standard",
            "win gold in every challenge",
            Medals(Medal::Gold, BUILTIN_CHALLENGES.len()),
        ),
    ]
};

impl Achievement {
    /// Returns the value that `progress` has reached, and the value that earns the achievement.
    pub fn measure(&self, progress: &Progress) -> (u64, u64) {
        match self.condition {
            Condition::Best(record, target) => (progress.records[record as usize], target),
            Condition::Unlock(requirement) => progress.unlocks.measure(requirement),
            Condition::TotalAsteroids(target) => (progress.totals.asteroids, target),
            Condition::DailyStreak(target) => (progress.daily.count_longest_streak(), target),
            Condition::Medals(medal, target) => {
                (progress.challenges.count_medals(medal) as u64, target as u64)
            }
        }
    }

    pub fn is_earned(&self, progress: &Progress) -> bool {
        let (value, target) = self.measure(progress);
        value >= target
    }

    /// Returns the hull and the tier that it unlocks.
    fn find_rewards(&self) -> (Option<Hull>, Option<u8>) {
        let is_condition =
            |requirement: Option<_>| requirement.map(Condition::Unlock) == Some(self.condition);
        let hull = Hull::ALL.into_iter().find(|&hull| is_condition(get_hull_requirement(hull)));
        (hull, (1..=MAX_TIER).find(|&tier| is_condition(get_tier_requirement(tier))))
    }

    pub fn has_reward(&self) -> bool {
        self.find_rewards() != (None, None)
    }

    /// Names its rewards. The text is empty if there are none.
    pub fn format_reward(&self) -> impl Display {
        let (hull, tier) = self.find_rewards();
        fmt::from_fn(move |formatter| match (hull.map(|hull| hull.stats().label), tier) {
            (Some(hull), Some(tier)) => write!(formatter, "unlocks {hull}, tier {tier}"),
            (Some(hull), None) => write!(formatter, "unlocks {hull}"),
            (None, Some(tier)) => write!(formatter, "unlocks tier {tier}"),
            (None, None) => Ok(()),
        })
    }
}

/// Returns whether each row of [`ACHIEVEMENTS`] is earned.
pub fn list_earned_flags(progress: &Progress) -> [bool; ACHIEVEMENTS.len()] {
    ACHIEVEMENTS.map(|achievement| achievement.is_earned(progress))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_is_earned_at_first() {
        assert_eq!(list_earned_flags(&Progress::default()), [false; _]);
    }

    #[test]
    fn every_locked_hull_and_tier_is_the_reward_of_one_achievement() {
        let rewards = ACHIEVEMENTS.map(|achievement| achievement.format_reward().to_string());
        let expected = ["Wasp", "Bulwark", "Sapper, tier 2", "tier 3", "tier 4", "tier 5"];
        assert_eq!(
            Vec::from_iter(rewards.iter().filter_map(|reward| reward.strip_prefix("unlocks "))),
            expected
        );
    }

    #[test]
    fn each_record_earns_one_achievement_at_its_target() {
        for (record, name) in Record::ALL {
            let mut progress = Progress::default();
            progress.records[record as usize] = u64::MAX;
            let earned =
                Vec::from_iter(ACHIEVEMENTS.iter().filter(|achievement| achievement.is_earned(&progress)));
            assert_eq!(earned.len(), 1, "{name}");
            let (_, target) = earned[0].measure(&progress);
            for (value, expected) in [(target - 1, false), (target, true)] {
                progress.records[record as usize] = value;
                assert_eq!(earned[0].is_earned(&progress), expected, "{name}");
            }
        }
    }
}
