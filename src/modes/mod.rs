//! The built-in rule sets. Each is a plain [`Rules`] value, and the simulation never asks which one it has.

mod arcade;
pub(crate) mod classic;
mod expedition;
mod swarm;
mod versus;

pub use arcade::ARCADE;
pub use classic::CLASSIC;
pub use expedition::EXPEDITION;
pub use swarm::SWARM;
pub use versus::VERSUS;

use crate::sim::Rules;

/// The name of a built-in rule set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mode {
    /// Ron Jeffries' game
    #[default]
    Classic,
    /// The 1979 cabinet
    Arcade,
    /// Ten thousand asteroids, and chain reactions
    Swarm,
    /// Twelve sectors, upgrades, bosses and an ending
    Expedition,
    /// Two ships against each other
    Versus,
}

impl Mode {
    /// Every mode.
    pub const ALL: [Self; 5] = [Self::Classic, Self::Arcade, Self::Swarm, Self::Expedition, Self::Versus];

    /// Its rules.
    pub fn rules(self) -> &'static Rules {
        [&CLASSIC, &ARCADE, &SWARM, &EXPEDITION, &VERSUS][self as usize]
    }

    /// What it is, in a line.
    pub fn summary(self) -> &'static str {
        [
            "the pure game: split rocks, dodge the saucer",
            "as in the 1979 arcade: faster, and less forgiving",
            "survive 10,000 asteroids with chain reactions",
            "build a ship, beat three bosses, and win",
            "ship against ship: first to seven kills",
        ][self as usize]
    }

    /// Its name in files and on the command line.
    pub fn name(self) -> &'static str {
        ["classic", "arcade", "swarm", "expedition", "versus"][self as usize]
    }
}
