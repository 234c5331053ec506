//! Finds the objects nearest to a ship, across the edges of the field.

use crate::math::{Vec2, distance_squared, vec2};
use crate::sim::broad_phase::for_each_asteroid_near;
use crate::sim::{Game, SlotRange, SpaceObject, get_latest_ship};

/// With more asteroid slots than this for each result, a search of a box is quicker than measuring them all.
const MIN_SLOTS_PER_RESULT: usize = 32;

/// The position from which a player observes the field.
#[derive(Clone, Copy)]
pub struct Viewpoint {
    pub position: Vec2,
    pub velocity: Vec2,
    pub angle: f32,
}

/// Returns a player's ship. An absent ship is at rest where it left the field, or at the centre before it spawns.
#[inline]
pub fn get_viewpoint(game: &Game, player_index: usize) -> Viewpoint {
    let ship = get_latest_ship(game, player_index);
    Viewpoint {
        position: ship.map_or(game.rules.field * 0.5, |ship| ship.position),
        velocity: game.pool.get(player_index).map_or(Vec2::ZERO, |ship| ship.velocity),
        angle: ship.map_or(0.0, |ship| ship.angle),
    }
}

/// The buffer of a search.
#[derive(Default)]
pub struct NearestObjects {
    /// Each is the bits of a squared distance, above a slot. Non-negative floats order as their bits do.
    keys: Vec<u64>,
}

impl NearestObjects {
    /// Returns the slots of up to `count` objects in `range`, by the distance of their centres from `origin`, and
    /// then by slot.
    #[inline]
    pub fn find(
        &mut self,
        game: &Game,
        range: SlotRange,
        origin: Vec2,
        count: usize,
    ) -> impl Iterator<Item = usize> {
        let is_sparse_query =
            range == game.ranges.asteroids && range.iter().len() > MIN_SLOTS_PER_RESULT * count;
        if !(is_sparse_query && self.try_collect_near_asteroids(game, origin, count)) {
            self.keys.clear();
            game.pool
                .live(range)
                .for_each(|(slot, object)| self.keys.push(compute_key(game, origin, slot, object)));
        }
        // Partitioning first is quicker only if it discards most of the keys.
        if self.keys.len() > 3 * count {
            self.keys.select_nth_unstable(count);
            self.keys.truncate(count);
        }
        sort_distinct_keys(&mut self.keys);
        self.keys.iter().take(count).map(|&key| key as u32 as usize)
    }

    /// Collects the asteroids in ever larger circles. Returns false if none that fits the field holds `count`.
    fn try_collect_near_asteroids(&mut self, game: &Game, origin: Vec2, count: usize) -> bool {
        let (field, objects) = (game.rules.field, game.pool.as_view().objects);
        // In a full and uniform field, the first circle would hold 25 times `count`: enough for a gap between belts.
        let mut radius =
            (8.0 * field.x * field.y * count as f32 / game.ranges.asteroids.iter().len() as f32).sqrt();
        while radius < field.x.max(field.y) / 2.0 {
            self.keys.clear();
            let max_key = u64::from((radius * radius).to_bits()) << 32;
            for_each_asteroid_near(game, origin, vec2(radius, radius), |asteroid| {
                let slot = objects.element_offset(asteroid).expect("the asteroid is in the pool");
                self.keys.push(compute_key(game, origin, slot, asteroid));
            });
            self.keys.retain(|&key| key < max_key);
            if self.keys.len() >= count {
                return true;
            }
            radius *= 2.0;
        }
        false
    }
}

/// Sorts a few keys by counting the smaller ones, because an insertion sort mispredicts a branch for each key.
#[inline]
fn sort_distinct_keys(keys: &mut [u64]) {
    match keys.len() {
        0 | 1 => {}
        2..=4 => sort_by_rank::<4>(keys),
        5..=8 => sort_by_rank::<8>(keys),
        9..=16 => sort_by_rank::<16>(keys),
        _ => keys.sort_unstable(),
    }
}

#[inline(always)]
fn sort_by_rank<const CAPACITY: usize>(keys: &mut [u64]) {
    let padded: [u64; CAPACITY] = std::array::from_fn(|index| keys.get(index).copied().unwrap_or(u64::MAX));
    for &key in &padded[..keys.len()] {
        keys[padded.iter().map(|&other| usize::from(other < key)).sum::<usize>()] = key;
    }
}

#[inline(always)]
fn compute_key(game: &Game, origin: Vec2, slot: usize, object: &SpaceObject) -> u64 {
    u64::from(distance_squared(origin, object.position, game.rules.field).to_bits()) << 32 | slot as u64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::modes::Mode;
    use crate::sim::{Controls, new_game, step};

    #[test]
    fn the_search_agrees_with_sorting_every_asteroid() {
        for mode in Mode::ALL {
            let (mut game, mut nearest) = (new_game(mode.rules(), 1, 3), NearestObjects::default());
            while game.wave == 0 && game.tick < 1000 {
                step(&mut game, Controls::default());
            }
            let (field, range) = (game.rules.field, game.ranges.asteroids);
            for origin in [0.0, 0.13, 0.5, 0.999].map(|fraction| field * fraction) {
                let get_distance = |slot: usize| distance_squared(origin, game.pool[slot].position, field);
                let mut expected: Vec<_> = game.pool.live(range).map(|(slot, _)| slot).collect();
                expected.sort_by(|&a, &b| get_distance(a).total_cmp(&get_distance(b)));
                for count in [0, 1, 3, 8, 13, 300, 16_384] {
                    let actual: Vec<_> = nearest.find(&game, range, origin, count).collect();
                    assert_eq!(actual, expected[..count.min(expected.len())], "{mode:?}, count {count}");
                }
            }
        }
    }
}
