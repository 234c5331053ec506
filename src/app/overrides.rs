//! The options that take priority over the settings in a new game's header.

use crate::autopilot::Strength;
use crate::challenges::create_daily_header;
use crate::formats::replay::ReplayHeader;
use crate::formats::rule_file::Challenge;
use crate::formats::settings::{ExpeditionChoice, Settings};
use crate::modes::Mode;
use crate::sim::Rules;
use crate::sim::rules::Hull;
use jiff::civil::Date;

/// Command-line options that apply to every game. Each but `tier`, `hull` and `turns` makes a game unranked.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct GameOverrides {
    /// The base mode and rules of a rule file, a challenge or a daily expedition.
    pub rules: Option<(Mode, Rules)>,
    /// The seed.
    pub seed: Option<u64>,
    /// The initial number of ships.
    pub ships: Option<u32>,
    /// An expedition's difficulty.
    pub tier: Option<u8>,
    /// An expedition's ship.
    pub hull: Option<Hull>,
    /// A challenge, which decides the whole header.
    pub challenge: Option<Challenge>,
    /// The date of a daily expedition, which decides the whole header.
    pub daily: Option<Date>,
    /// The strength of the autopilot, if it flies the second ship.
    pub partner: Option<Strength>,
    /// Whether two players alternate, each in a one-player game. It applies if [`Self::has_turns`].
    pub turns: bool,
}

impl GameOverrides {
    /// Returns the overrides under which every game is `challenge`.
    pub fn from_challenge(challenge: Challenge) -> Self {
        Self { rules: Some((challenge.mode, challenge.rules)), challenge: Some(challenge), ..Self::default() }
    }

    /// Returns the overrides under which every game is the expedition of `date`.
    pub fn from_daily(date: Date) -> Self {
        let ReplayHeader { mode, rules, .. } = create_daily_header(date);
        Self { rules: Some((mode, rules)), daily: Some(date), ..Self::default() }
    }

    /// Returns the header of a new game. `mode`, `players` and `seed` apply unless they are overridden.
    pub fn create_header(&self, mode: Mode, players: u32, seed: u64) -> ReplayHeader {
        if let Some(challenge) = &self.challenge {
            return challenge.create_header();
        }
        if let Some(date) = self.daily {
            return create_daily_header(date);
        }
        let (mode, mut rules) = self.rules.unwrap_or((mode, *mode.rules()));
        rules.ship.count = self.ships.unwrap_or(rules.ship.count);
        if let Some(expedition) = &mut rules.expedition {
            expedition.tier = self.tier.unwrap_or(expedition.tier);
            expedition.hull = self.hull.unwrap_or(expedition.hull);
        }
        let (players, seed) = (if self.has_turns(&rules) { 1 } else { players }, self.seed.unwrap_or(seed));
        let header = ReplayHeader { rules, partner: self.partner, ..ReplayHeader::new(mode, players, seed) };
        let is_standard = Self { tier: None, hull: None, turns: false, ..*self } == Self::default();
        ReplayHeader {
            players: players.max(header.count_required_players()),
            ranked: is_standard && header.can_be_ranked(),
            ..header
        }
    }

    /// Whether two players alternate in a game under `rules`. That needs `turns`, waves, and no other second player.
    pub fn has_turns(&self, rules: &Rules) -> bool {
        self.turns && self.partner.is_none() && rules.waves().is_some() && rules.versus.is_none()
    }

    /// Returns the header of the game that `settings` selects. A rule file takes priority over its tier and hull.
    pub(super) fn create_selected_header(&self, settings: &Settings, seed: u64) -> ReplayHeader {
        let ExpeditionChoice { tier, hull } = settings.expedition;
        let overrides =
            if self.rules.is_some() { *self } else { Self { tier: Some(tier), hull: Some(hull), ..*self } };
        overrides.create_header(settings.mode, settings.players, seed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versus_a_partner_and_turns_decide_the_player_count_and_the_ranking() {
        let none = GameOverrides::default();
        let partner = GameOverrides { partner: Some(Strength::Hard), ..none };
        let turns = GameOverrides { turns: true, ..none };
        for (overrides, mode, players, expected) in [
            (none, Mode::Arcade, 1, (1, true)),
            (none, Mode::Versus, 1, (2, false)),
            (partner, Mode::Swarm, 1, (2, false)),
            (turns, Mode::Classic, 2, (1, true)),
            (turns, Mode::Swarm, 2, (2, true)),
            (turns, Mode::Versus, 1, (2, false)),
        ] {
            let header = overrides.create_header(mode, players, 0);
            assert_eq!((header.players, header.ranked), expected, "{mode:?}");
            assert_eq!(header.partner, overrides.partner);
        }
    }
}
