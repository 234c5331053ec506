//! The result of the broad phase.

use crate::sim::ranges::SlotRange;
use crate::sim::slot_set::{self, WORD_BITS, count_words, iter_slots};

/// The capacity for each attacker slot. An attacker may use the others' share.
const CANDIDATES_PER_ATTACKER: usize = 128;

/// The attackers that might touch something, and for each the asteroids that it might touch.
pub struct CandidatePairs {
    /// A set of slots.
    attackers: Box<[u64]>,
    /// For each member of `attackers`, its part of `asteroids`.
    spans: Box<[Span]>,
    asteroids: Box<[u16]>,
    /// The length of the allocated part of `asteroids`. It exceeds the capacity after an overflow.
    allocated_length: usize,
}

/// Its capacity is its length, rounded up to a power of two.
#[derive(Clone, Copy, Default)]
struct Span {
    start: u16,
    length: u16,
}

impl CandidatePairs {
    pub(super) fn new(attacker_count: usize, asteroid_count: usize) -> Self {
        let capacity = (attacker_count * CANDIDATES_PER_ATTACKER).max(asteroid_count).min(u16::MAX.into());
        Self {
            attackers: vec![0; count_words(attacker_count)].into(),
            spans: vec![Span::default(); attacker_count].into(),
            asteroids: vec![0; capacity].into(),
            allocated_length: 0,
        }
    }

    /// Returns true if no attacker might touch anything, as in most ticks.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.attackers.iter().all(|&word| word == 0)
    }

    /// Returns the attackers in `range` that might touch something, lowest slot first.
    #[inline(always)]
    pub fn get_attackers(&self, range: SlotRange) -> impl Iterator<Item = usize> {
        iter_slots(&self.attackers, range)
    }

    /// Returns the slots of the asteroids near `attacker`, lowest first. It must come from [`Self::get_attackers`].
    #[inline(always)]
    pub fn get_asteroids(&self, attacker: usize) -> &[u16] {
        let Span { start, length } = self.spans[attacker];
        &self.asteroids[start.into()..usize::from(start) + usize::from(length)]
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        // Most games need only the first word, and a call of memset would cost more than it.
        match &mut *self.attackers {
            [first, _] => *first = 0,
            words => words.fill(0),
        }
        self.allocated_length = 0;
    }

    #[inline(always)]
    pub(super) fn has_overflowed(&self) -> bool {
        self.allocated_length > self.asteroids.len()
    }

    /// Adds a pair that is not yet present. Pairs may come in any order.
    #[inline(always)]
    pub(super) fn add_pair(&mut self, attacker: usize, asteroid: usize) {
        if slot_set::contains(&self.attackers, attacker) {
            return self.extend_span(attacker, asteroid as u16);
        }
        self.add_first_pair(attacker, asteroid, true);
    }

    /// If `is_near`, adds the first pair of `attacker`. It does not branch on `is_near`, which is unpredictable.
    #[inline(always)]
    pub(super) fn add_first_pair(&mut self, attacker: usize, asteroid: usize, is_near: bool) {
        if let Some(element) = self.asteroids.get_mut(self.allocated_length) {
            *element = asteroid as u16;
            self.spans[attacker] = Span { start: self.allocated_length as u16, length: 1 };
            self.attackers[attacker / WORD_BITS] |= u64::from(is_near) << (attacker % WORD_BITS);
        }
        self.allocated_length += usize::from(is_near);
    }

    /// Inserts `asteroid` in order. A full span first moves to one of twice the capacity.
    #[cold]
    fn extend_span(&mut self, attacker: usize, asteroid: u16) {
        let span = &mut self.spans[attacker];
        let (mut start, length) = (usize::from(span.start), usize::from(span.length));
        if length.is_power_of_two() {
            let new_start = self.allocated_length;
            self.allocated_length += 2 * length;
            if self.allocated_length > self.asteroids.len() {
                return;
            }
            self.asteroids.copy_within(start..start + length, new_start);
            start = new_start;
        }
        *span = Span { start: start as u16, length: span.length + 1 };
        let mut index = start + length;
        while index > start && self.asteroids[index - 1] > asteroid {
            self.asteroids[index] = self.asteroids[index - 1];
            index -= 1;
        }
        self.asteroids[index] = asteroid;
    }

    /// Adds `attacker` with no asteroids, unless it is already present. No pair may be added afterwards.
    pub(super) fn add_attacker(&mut self, attacker: usize) {
        if !slot_set::contains(&self.attackers, attacker) {
            slot_set::insert(&mut self.attackers, attacker);
            self.spans[attacker] = Span::default();
        }
    }

    /// Replaces the contents with every active slot in `attackers`, each with every active slot in `asteroids`.
    pub(super) fn set_all(&mut self, active: &[u64], attackers: SlotRange, asteroids: SlotRange) {
        self.clear();
        let mut length = 0;
        iter_slots(active, asteroids).for_each(|slot| {
            self.asteroids[usize::from(length)] = slot as u16;
            length += 1;
        });
        iter_slots(active, attackers).for_each(|attacker| {
            slot_set::insert(&mut self.attackers, attacker);
            self.spans[attacker] = Span { start: 0, length };
        });
    }
}
