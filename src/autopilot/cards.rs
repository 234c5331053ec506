//! Choosing an upgrade from an offer.

use crate::sim::expedition::{Family, Loadout, Upgrade, can_confirm_offer};
use crate::sim::{Button, Buttons, Game, Random};

/// How a pilot ranks cards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CardPolicy {
    /// Evolutions, then what keeps the ship alive, then firepower.
    #[default]
    Best,
    /// Any card of this family, and otherwise the best.
    Prefer(Family),
    /// Uniformly at random.
    Random,
}

/// Returns the buttons that select and confirm the best of a player's cards, or none if there is no offer.
pub fn choose_card(game: &Game, player: usize, policy: CardPolicy) -> Buttons {
    let loadout = &game.mechanics.run.loadouts[player];
    let cards = loadout.offer.iter().flat_map(|offer| offer.cards).flatten();
    let best_card = cards.enumerate().max_by_key(|&(_, upgrade)| rank_card(game, loadout, upgrade, policy));
    best_card.map_or(Buttons::NONE, |(index, _)| move_cursor_and_confirm(game, player, index))
}

/// Returns this tick's buttons that move a player's cursor to `index`, and confirm once it is there.
pub fn move_cursor_and_confirm(game: &Game, player: usize, index: usize) -> Buttons {
    let Some(offer) = &game.mechanics.run.loadouts[player].offer else { return Buttons::NONE };
    // Each action needs a new press, and so a released tick before it.
    if game.players[player].held != Buttons::NONE {
        return Buttons::NONE;
    }
    match index.cmp(&offer.cursor.into()) {
        std::cmp::Ordering::Less => Button::Left.into(),
        std::cmp::Ordering::Greater => Button::Right.into(),
        std::cmp::Ordering::Equal => Buttons::NONE.with(Button::Fire, can_confirm_offer(game, offer)),
    }
}

fn rank_card(game: &Game, loadout: &Loadout, upgrade: Upgrade, policy: CardPolicy) -> u32 {
    use Upgrade::*;
    let value = match upgrade {
        _ if upgrade.is_evolution() => 50,
        Plating | Repair => 40,
        Drone | Spread | Blades | Homing => 30,
        WideBursts | Pierce | Repulsor | Siphon | Ram | Primer => 20,
        _ => 10,
    } - u32::from(loadout.get_rank(upgrade));
    match policy {
        CardPolicy::Best => value,
        CardPolicy::Prefer(family) => value + 100 * u32::from(upgrade.stats().family == family),
        // The clock is constant during an offer, so the ranking is too.
        CardPolicy::Random => {
            Random::with_seed(u64::from(game.mechanics.run.clock) << 8 | upgrade as u64).draw_u32(..)
        }
    }
}
