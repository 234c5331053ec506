//! The one fixed array.

use super::object::SpaceObject;
use super::ranges::SlotRange;
use super::slot_set;
use std::ops::Index;

/// The length of the array, whatever the rules.
pub const POOL_SIZE: usize = 16_384;

/// Every object in the game. An object never changes slot, and a spawn takes the lowest free slot in its range.
pub struct Pool {
    pub(super) objects: Box<[SpaceObject; POOL_SIZE]>,
    /// One bit for each slot, and the only record of which are active. A free slot may hold any bytes.
    pub(super) active: [u64; slot_set::count_words(POOL_SIZE)],
}

/// The records and the active bits of a pool, or of its first slots.
#[derive(Clone, Copy)]
pub struct PoolView<'a> {
    /// The records, free slots included.
    pub objects: &'a [SpaceObject],
    /// One bit for each slot, and a spare word.
    pub active: &'a [u64],
}

impl Pool {
    pub(super) fn new() -> Self {
        // The system maps zeroed pages on first use, so slots that the rules do not use cost no memory.
        Self { objects: bytemuck::zeroed_box(), active: [0; _] }
    }

    /// Borrows the records and the active bits.
    #[inline]
    pub fn as_view(&self) -> PoolView<'_> {
        PoolView { objects: &self.objects[..], active: &self.active }
    }

    /// Whether `slot` holds an object.
    #[inline]
    pub fn is_active(&self, slot: usize) -> bool {
        slot_set::contains(&self.active, slot)
    }

    /// Returns the object in `slot`, or `None` if the slot is free.
    #[inline]
    pub fn get(&self, slot: usize) -> Option<&SpaceObject> {
        self.is_active(slot).then(|| &self.objects[slot])
    }

    /// Returns the active objects in `range`, each with its slot.
    #[inline]
    pub fn live(&self, range: SlotRange) -> impl Iterator<Item = (usize, &SpaceObject)> {
        slot_set::iter_slots(&self.active, range).map(|slot| (slot, &self.objects[slot]))
    }

    /// Returns the number of active objects in `range`.
    pub fn count(&self, range: SlotRange) -> u32 {
        slot_set::count_slots(&self.active, range)
    }

    /// Whether any slot in `range` is active.
    #[inline]
    pub fn any(&self, range: SlotRange) -> bool {
        slot_set::contains_any(&self.active, range)
    }

    /// Returns the lowest free slot in `range`.
    pub fn find_free_slot(&self, range: SlotRange) -> Option<usize> {
        slot_set::find_first_absent(&self.active, range)
    }

    /// Stores `object` in `slot` and activates the slot.
    #[inline]
    pub fn insert(&mut self, slot: usize, object: SpaceObject) {
        self.objects[slot] = object;
        slot_set::insert(&mut self.active, slot);
    }

    /// Frees `slot` and returns the record that it held.
    #[inline]
    pub fn remove(&mut self, slot: usize) -> SpaceObject {
        slot_set::remove(&mut self.active, slot);
        self.objects[slot]
    }

    /// Returns the object in an active `slot`.
    #[inline]
    pub(crate) fn get_mut(&mut self, slot: usize) -> &mut SpaceObject {
        debug_assert!(self.is_active(slot), "slot {slot} is free");
        &mut self.objects[slot]
    }

    /// Frees each active slot in `range` for which `predicate` is false.
    #[inline]
    pub(crate) fn retain(&mut self, range: SlotRange, predicate: impl Fn(&SpaceObject) -> bool) {
        slot_set::retain(&mut self.active, range, |slot| predicate(&self.objects[slot]));
    }

    /// Calls `update` on each active object in `range`.
    #[inline]
    pub(crate) fn update_each(&mut self, range: SlotRange, mut update: impl FnMut(&mut SpaceObject)) {
        let objects = &mut *self.objects;
        slot_set::for_each_slot(&self.active, range, |slot| update(&mut objects[slot]));
    }
}

/// The record in a slot. It is meaningful only if the slot [is active](Pool::is_active).
impl Index<usize> for Pool {
    type Output = SpaceObject;
    #[inline]
    fn index(&self, slot: usize) -> &SpaceObject {
        &self.objects[slot]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use bytemuck::Zeroable;

    fn new_pool_with(slots: &[usize]) -> Pool {
        let mut pool = Pool::new();
        slots.iter().for_each(|&slot| pool.insert(slot, SpaceObject::zeroed()));
        pool
    }

    #[test]
    fn a_range_covers_only_its_own_slots_across_words() {
        let (pool, range) = (new_pool_with(&[59, 60, 63, 64, 129, 130]), SlotRange { start: 60, end: 130 });
        assert_eq!(pool.live(range).map(|(slot, _)| slot).collect::<Vec<_>>(), [60, 63, 64, 129]);
        assert_eq!(pool.count(range), 4);
    }

    #[test]
    fn a_range_may_end_with_a_word_or_with_the_array() {
        let pool = new_pool_with(&[63, 64, POOL_SIZE - 1]);
        for (start, end, count) in [(0, 64, 1), (64, 64, 0), (64, POOL_SIZE, 2)] {
            assert_eq!(pool.count(SlotRange { start, end }), count);
        }
        assert_eq!(pool.find_free_slot(SlotRange { start: POOL_SIZE - 1, end: POOL_SIZE }), None);
    }

    #[test]
    fn an_empty_range_has_no_active_slot_and_no_free_slot() {
        let (pool, range) = (new_pool_with(&[4, 5]), SlotRange { start: 5, end: 5 });
        assert_eq!((pool.any(range), pool.find_free_slot(range)), (false, None));
    }

    #[test]
    fn the_lowest_free_slot_is_found_first() {
        let (mut pool, range) = (new_pool_with(&[62, 63, 64, 65]), SlotRange { start: 62, end: 66 });
        assert_eq!(pool.find_free_slot(range), None);
        pool.remove(65);
        pool.remove(63);
        assert_eq!((pool.find_free_slot(range), pool.get(63)), (Some(63), None));
    }
}
