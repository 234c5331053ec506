//! The autopilot as a person's teammate or opponent, at three strengths.

use super::CardPolicy;
use super::reaction::{PendingIntents, Skill, compute_delayed_buttons};
use crate::sim::{Buttons, Controls, Game, to_ticks};

/// The index of the player whose ship a partner flies.
pub const PARTNER_INDEX: usize = 1;

/// How well a partner plays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Strength {
    /// Slower and less accurate than a beginner.
    Easy,
    /// Between a beginner and the autopilot.
    #[default]
    Normal,
    /// The autopilot, with no delay and no aim error.
    Hard,
}

impl Strength {
    /// Every strength, weakest first.
    pub const ALL: [Self; 3] = [Self::Easy, Self::Normal, Self::Hard];

    fn get_skill(self) -> Skill {
        let (delay_seconds, max_aim_error, card_policy) = match self {
            Self::Easy => (0.5, 24.0, CardPolicy::Random),
            Self::Normal => (0.2, 5.0, CardPolicy::Best),
            Self::Hard => (0.0, 0.0, CardPolicy::Best),
        };
        Skill { delay_ticks: to_ticks(delay_seconds), max_aim_error, card_policy }
    }
}

/// The decisions that a partner has made and not yet acted on. Start each game with the default.
#[derive(Clone, Copy, Default)]
pub struct PartnerState {
    intents: PendingIntents,
}

/// Returns the buttons that a partner of `strength` holds for `player_index`. Call it once for each tick.
pub fn compute_partner_buttons(
    game: &Game,
    player_index: usize,
    strength: Strength,
    state: &mut PartnerState,
) -> Buttons {
    compute_delayed_buttons(game, player_index, strength.get_skill(), &mut state.intents)
}

/// Returns `controls` with a partner's buttons at [`PARTNER_INDEX`], or unchanged if `strength` is `None`.
#[inline]
pub fn apply_partner_buttons(
    game: &Game,
    mut controls: Controls,
    strength: Option<Strength>,
    state: &mut PartnerState,
) -> Controls {
    if let Some(strength) = strength {
        controls[PARTNER_INDEX] = compute_partner_buttons(game, PARTNER_INDEX, strength, state);
    }
    controls
}
