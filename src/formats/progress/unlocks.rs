//! The tiers and hulls that ranked expeditions have unlocked.

use crate::formats::config::{Field, Value};
use crate::sim::expedition::MAX_TIER;
use crate::sim::rules::{ExpeditionRules, Hull};
use std::fmt::{self, Display};

/// The best results of ranked expeditions, from which every unlock follows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Unlocks {
    /// 0 before the first win.
    pub highest_tier_won: u8,
    /// 0 before the first expedition.
    pub furthest_sector: u32,
}

/// What unlocks a tier or a hull. It displays as a line of text for the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Requirement {
    /// Reach this sector, at any tier.
    ReachSector(u32),
    /// Win at this tier or a higher one.
    WinTier(u8),
}

impl Display for Requirement {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::ReachSector(sector) => write!(formatter, "reach sector {sector} to unlock"),
            Self::WinTier(1) => write!(formatter, "win an expedition to unlock"),
            Self::WinTier(tier) => write!(formatter, "win at tier {tier} to unlock"),
        }
    }
}

pub fn get_tier_requirement(tier: u8) -> Option<Requirement> {
    (tier > 1).then(|| Requirement::WinTier(tier - 1))
}

pub fn get_hull_requirement(hull: Hull) -> Option<Requirement> {
    match hull {
        Hull::Pioneer => None,
        Hull::Wasp => Some(Requirement::ReachSector(5)),
        Hull::Bulwark => Some(Requirement::ReachSector(9)),
        Hull::Sapper => Some(Requirement::WinTier(1)),
    }
}

impl Unlocks {
    /// Returns the requirement for `tier`, or `None` if it is unlocked.
    pub fn find_tier_lock(self, tier: u8) -> Option<Requirement> {
        get_tier_requirement(tier).filter(|&requirement| !self.is_met(requirement))
    }

    /// Returns the requirement for `hull`, or `None` if it is unlocked.
    pub fn find_hull_lock(self, hull: Hull) -> Option<Requirement> {
        get_hull_requirement(hull).filter(|&requirement| !self.is_met(requirement))
    }

    /// Whether both the tier and the hull of `rules` are unlocked.
    pub fn is_unlocked(self, rules: &ExpeditionRules) -> bool {
        self.find_tier_lock(rules.tier).or(self.find_hull_lock(rules.hull)).is_none()
    }

    /// Returns the value that has been reached, and the value that `requirement` needs.
    pub fn measure(self, requirement: Requirement) -> (u64, u64) {
        match requirement {
            Requirement::ReachSector(sector) => (self.furthest_sector.into(), sector.into()),
            Requirement::WinTier(tier) => (self.highest_tier_won.into(), tier.into()),
        }
    }

    fn is_met(self, requirement: Requirement) -> bool {
        let (value, target) = self.measure(requirement);
        value >= target
    }

    pub(super) fn merge(self, other: Self) -> Self {
        Self {
            highest_tier_won: self.highest_tier_won.max(other.highest_tier_won),
            furthest_sector: self.furthest_sector.max(other.furthest_sector),
        }
    }

    pub(super) fn list_fields(&mut self) -> [Field<'_>; 2] {
        [
            ("unlocks.highest_tier_won", Value::SmallInteger(&mut self.highest_tier_won, 0..=MAX_TIER)),
            ("unlocks.furthest_sector", Value::Integer(&mut self.furthest_sector, 0..=u32::MAX)),
        ]
        .map(|(key, value)| Field::new(key, "", value))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_win_unlocks_the_next_tier() {
        let tier_counts = [0, 1, 2, 3, 4, 5].map(|highest_tier_won| {
            let unlocks = Unlocks { highest_tier_won, furthest_sector: 12 };
            (1..=MAX_TIER).take_while(|&tier| unlocks.find_tier_lock(tier).is_none()).count()
        });
        assert_eq!(tier_counts, [1, 2, 3, 4, 5, 5]);
    }

    #[test]
    fn sectors_5_and_9_and_a_win_each_unlock_a_hull() {
        let results = [(0, 0), (0, 4), (0, 5), (0, 8), (0, 9), (0, 12), (1, 12)];
        let hull_counts = results.map(|(highest_tier_won, furthest_sector)| {
            let unlocks = Unlocks { highest_tier_won, furthest_sector };
            Hull::ALL.into_iter().take_while(|&hull| unlocks.find_hull_lock(hull).is_none()).count()
        });
        assert_eq!(hull_counts, [1, 1, 2, 2, 3, 3, 4]);
    }

    #[test]
    fn a_lock_states_its_requirement() {
        let unlocks = Unlocks::default();
        let locks =
            [unlocks.find_hull_lock(Hull::Wasp), unlocks.find_tier_lock(2), unlocks.find_tier_lock(5)];
        assert_eq!(
            locks.map(|lock| lock.unwrap().to_string()),
            ["reach sector 5 to unlock", "win an expedition to unlock", "win at tier 4 to unlock"]
        );
    }
}
