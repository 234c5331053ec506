//! The difficulty tiers.

use crate::sim::rules::ExpeditionRules;

/// The highest tier.
pub const MAX_TIER: u8 = 5;
/// What each tier after the first adds to enemies' health, and to the rate at which pressure rises.
const HEALTH_PER_TIER: f32 = 0.35;
const PRESSURE_PER_TIER: f32 = 0.35;

/// The change of rules that a tier adds. The discriminant is that tier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Twist {
    /// No change.
    Survey = 1,
    /// Enemies spawn in pairs.
    Packs = 2,
    /// A destroyed enemy leaves a mine.
    Wreckage = 3,
    /// The detonator loses charge over time.
    Leak = 4,
    /// An offer has two cards, and bosses skip their first phase.
    Siege = 5,
}

impl Twist {
    /// Every twist, in tier order.
    pub const ALL: [Self; MAX_TIER as usize] =
        [Self::Survey, Self::Packs, Self::Wreckage, Self::Leak, Self::Siege];

    /// Its name on the screen.
    pub fn label(self) -> &'static str {
        ["Survey", "Packs", "Wreckage", "Leak", "Siege"][self as usize - 1]
    }

    /// What it changes, in one line.
    pub fn summary(self) -> &'static str {
        match self {
            Self::Survey => "the standard run",
            Self::Packs => "enemies arrive in pairs",
            Self::Wreckage => "a destroyed enemy leaves a mine",
            Self::Leak => "the detonator leaks its charge",
            Self::Siege => "two cards to an offer, and bosses start enraged",
        }
    }
}

pub(super) fn has_twist(rules: &ExpeditionRules, twist: Twist) -> bool {
    rules.tier >= twist as u8
}

/// Returns the factor on enemies' health.
pub(super) fn get_health_factor(rules: &ExpeditionRules) -> f32 {
    1.0 + HEALTH_PER_TIER * f32::from(rules.tier.saturating_sub(1))
}

/// Returns the factor on the rate at which pressure rises.
pub(super) fn get_pressure_factor(rules: &ExpeditionRules) -> f32 {
    1.0 + PRESSURE_PER_TIER * f32::from(rules.tier.saturating_sub(1))
}
