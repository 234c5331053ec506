//! The range of the array that a rule set assigns to each kind. Slots enter the game's hash, so the layout is fixed.

use super::mechanics::expedition::{DEVICE_SLOTS, MAX_ENEMIES};
use super::rules::Rules;
use super::state::MAX_PLAYERS;

/// The asteroid range is padded to a multiple of this, so that the broad phase can read whole vectors.
pub(super) const ASTEROID_GROUP_SIZE: usize = 16;

/// A range of slots.
pub type SlotRange = std::range::Range<usize>;

/// Returns the range from the start of `first` to the end of `last`.
#[inline]
pub fn join_ranges(first: SlotRange, last: SlotRange) -> SlotRange {
    SlotRange { start: first.start, end: last.end }
}

/// The slots of each kind, in array order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ranges {
    /// Player `n`'s ship is in slot `n`.
    pub ships: SlotRange,
    /// The saucers.
    pub saucers: SlotRange,
    /// Shared by all saucers.
    pub saucer_missiles: SlotRange,
    /// One range for each player, so that neither can exhaust the other's slots.
    pub player_missiles: [SlotRange; MAX_PLAYERS],
    /// The missiles of chains and novas.
    pub ring_missiles: SlotRange,
    /// The asteroids. Unused padding slots follow them.
    pub asteroids: SlotRange,
    /// The pickups.
    pub pickups: SlotRange,
    /// An expedition's enemies. The first are the parts of a boss.
    pub enemies: SlotRange,
    /// An expedition's gate, and then each player's drones and gravity well.
    pub devices: SlotRange,
    /// The splats.
    pub splats: SlotRange,
}

impl Ranges {
    /// Lays out the slots that `rules` require for `player_count` players.
    pub fn new(rules: &Rules, player_count: usize) -> Self {
        let mut next_slot = 0;
        let mut allocate = |slot_count: u32, multiple: usize| {
            let start = next_slot;
            next_slot += (slot_count as usize).next_multiple_of(multiple);
            SlotRange { start, end: start + slot_count as usize }
        };
        Self {
            ships: allocate(player_count as u32, 1),
            saucers: allocate(rules.saucer.slots, 1),
            saucer_missiles: allocate(rules.saucer.missile_slots, 1),
            player_missiles: std::array::from_fn(|player| {
                allocate(if player < player_count { rules.ship.missile_slots } else { 0 }, 1)
            }),
            ring_missiles: allocate(rules.chain.map_or(0, |chain| chain.missile_slots), 1),
            asteroids: allocate(rules.asteroid.slots, ASTEROID_GROUP_SIZE),
            pickups: allocate(rules.pickup.map_or(0, |pickup| pickup.slots), 1),
            enemies: allocate(rules.expedition.map_or(0, |_| MAX_ENEMIES as u32), 1),
            devices: allocate(rules.expedition.map_or(0, |_| DEVICE_SLOTS), 1),
            splats: allocate(rules.splat.slots, 1),
        }
    }

    /// Every missile that scores for a player.
    #[inline]
    pub fn ship_missiles(&self) -> SlotRange {
        SlotRange { start: self.saucer_missiles.end, end: self.asteroids.start }
    }

    /// Every missile.
    #[inline]
    pub fn missiles(&self) -> SlotRange {
        join_ranges(self.saucer_missiles, self.ship_missiles())
    }

    /// Everything that can destroy an asteroid.
    #[inline]
    pub fn attackers(&self) -> SlotRange {
        join_ranges(self.ships, self.missiles())
    }

    /// What an attacker can touch, apart from asteroids and other attackers.
    #[inline]
    pub fn optional_targets(&self) -> SlotRange {
        join_ranges(self.pickups, self.enemies)
    }

    /// Every slot that the rules use.
    #[inline]
    pub fn all(&self) -> SlotRange {
        join_ranges(self.ships, self.splats)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::modes::CLASSIC;

    #[test]
    fn classic_has_jeffries_ship_saucer_and_missile_slots() {
        let ranges = Ranges::new(&CLASSIC, 1);
        let kinds = [ranges.ships, ranges.saucers, ranges.ship_missiles(), ranges.saucer_missiles];
        assert_eq!(kinds.map(|range| range.iter().len()), [1, 1, 4, 2]);
    }

    /// His game has 26 asteroid slots and 3 splat slots, and skips a fragment or a splat when they are full.
    #[test]
    fn classic_has_a_slot_for_every_fragment_of_its_largest_wave() {
        let (ranges, max_wave_size) = (Ranges::new(&CLASSIC, 1), CLASSIC.waves().unwrap().max_size);
        assert_eq!(
            (ranges.asteroids.iter().len(), ranges.splats.iter().len()),
            (4 * max_wave_size as usize, 16)
        );
    }
}
