//! The autopilot with a reaction delay, noisy aim and a choice of card policy.

use super::intent::{Intent, Movement, convert_to_buttons};
use super::{CardPolicy, Strategy, cards, decide_intent, get_ship};
use crate::sim::expedition::is_paused;
use crate::sim::{Buttons, Game, Random, to_ticks};

/// The upper limit of [`Skill::delay_ticks`].
const MAX_DELAY_TICKS: usize = to_ticks(0.5) as usize;
/// How long one aim error lasts.
const NOISE_INTERVAL_TICKS: u32 = to_ticks(0.25);

/// How far a pilot falls short of the autopilot.
#[derive(Clone, Copy)]
pub struct Skill {
    /// The time from a decision to its buttons.
    pub delay_ticks: u32,
    /// The largest error of a heading, in degrees.
    pub max_aim_error: f32,
    pub card_policy: CardPolicy,
}

/// The decisions that a pilot has made and not yet acted on: a ring buffer, indexed by tick.
#[derive(Clone, Copy)]
pub struct PendingIntents([Intent; MAX_DELAY_TICKS]);

impl Default for PendingIntents {
    fn default() -> Self {
        Self([Intent::default(); _])
    }
}

/// Returns the buttons of a pilot with `skill`. Call it once for each tick.
///
/// The delay applies to each decision. The turn toward a decided heading is not delayed, so it does not oscillate.
pub fn compute_delayed_buttons(
    game: &Game,
    player: usize,
    skill: Skill,
    pending: &mut PendingIntents,
) -> Buttons {
    if is_paused(game) {
        return cards::choose_card(game, player, skill.card_policy);
    }
    let Some(ship) = get_ship(game, player) else { return Buttons::NONE };
    let mut intent = decide_intent(game, ship, Strategy::default());
    if let Movement::Turn(angle) | Movement::Cruise(angle) | Movement::Thrust(angle) = &mut intent.movement {
        *angle +=
            Random::with_seed((game.tick / NOISE_INTERVAL_TICKS).into()).draw_signed(skill.max_aim_error);
    }
    if let Some(index) = game.tick.checked_rem(skill.delay_ticks) {
        std::mem::swap(&mut pending.0[index as usize], &mut intent);
    }
    convert_to_buttons(game, ship, intent)
}
