//! A model of a beginner: the autopilot with a reaction delay, noisy aim and random cards.

use super::CardPolicy;
use super::reaction::{PendingIntents, Skill, compute_delayed_buttons};
use crate::sim::{Controls, Game, MAX_PLAYERS, to_ticks};

const NOVICE_SKILL: Skill =
    Skill { delay_ticks: to_ticks(0.25), max_aim_error: 6.0, card_policy: CardPolicy::Random };

/// The decisions that a novice has made and not yet acted on.
#[derive(Clone, Copy, Default)]
pub struct Novice {
    intents: [PendingIntents; MAX_PLAYERS],
}

/// Returns the novice's buttons for every player. Call it once for each tick.
pub fn compute_novice_controls(game: &Game, novice: &mut Novice) -> Controls {
    std::array::from_fn(|player| {
        compute_delayed_buttons(game, player, NOVICE_SKILL, &mut novice.intents[player])
    })
}
