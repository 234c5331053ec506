//! A set of slots as a slice of words, one bit for each slot.

use super::ranges::SlotRange;
use crate::math::iter_set_bits;

pub const WORD_BITS: usize = u64::BITS as usize;

/// Returns the length of a set of `slot_count` slots. The spare word lets a read start at any slot.
pub const fn count_words(slot_count: usize) -> usize {
    slot_count / WORD_BITS + 2
}

#[inline(always)]
pub fn contains(words: &[u64], slot: usize) -> bool {
    words[slot / WORD_BITS] >> (slot % WORD_BITS) & 1 == 1
}

#[inline(always)]
pub fn insert(words: &mut [u64], slot: usize) {
    words[slot / WORD_BITS] |= 1 << (slot % WORD_BITS);
}

#[inline(always)]
pub fn remove(words: &mut [u64], slot: usize) {
    words[slot / WORD_BITS] &= !(1 << (slot % WORD_BITS));
}

/// Returns the members in `range`, lowest first.
#[inline(always)]
pub fn iter_slots(words: &[u64], range: SlotRange) -> impl Iterator<Item = usize> {
    iter_word_masks(range).flat_map(|(index, mask)| iter_word_slots(index, words[index] & mask))
}

/// Calls `visit` with each member in `range`, lowest first. Unlike a fold of [`iter_slots`], it is always inlined.
#[inline(always)]
pub fn for_each_slot(words: &[u64], range: SlotRange, mut visit: impl FnMut(usize)) {
    for (index, mask) in iter_word_masks(range) {
        for slot in iter_word_slots(index, words[index] & mask) {
            visit(slot);
        }
    }
}

pub fn count_slots(words: &[u64], range: SlotRange) -> u32 {
    iter_word_masks(range).map(|(index, mask)| (words[index] & mask).count_ones()).sum()
}

#[inline(always)]
pub fn contains_any(words: &[u64], range: SlotRange) -> bool {
    iter_word_masks(range).any(|(index, mask)| words[index] & mask != 0)
}

pub fn find_first_absent(words: &[u64], range: SlotRange) -> Option<usize> {
    iter_word_masks(range).find_map(|(index, mask)| iter_word_slots(index, !words[index] & mask).next())
}

/// Removes each member in `range` for which `predicate` is false.
#[inline(always)]
pub fn retain(words: &mut [u64], range: SlotRange, predicate: impl Fn(usize) -> bool) {
    for (index, mask) in iter_word_masks(range) {
        for slot in iter_word_slots(index, words[index] & mask).filter(|&slot| !predicate(slot)) {
            remove(words, slot);
        }
    }
}

/// Returns `range` shortened to end after its last member.
#[inline(always)]
pub fn trim_to_last_active(words: &[u64], range: SlotRange) -> SlotRange {
    let end = iter_word_masks(range).fold(range.start, |end, (index, mask)| {
        (words[index] & mask).highest_one().map_or(end, |bit| index * WORD_BITS + bit as usize + 1)
    });
    SlotRange { start: range.start, end }
}

/// Divides `range` into blocks of 64 slots from its start, and returns the first slot and the members of each.
#[inline(always)]
pub fn iter_blocks(words: &[u64], range: SlotRange) -> impl Iterator<Item = (usize, u64)> {
    range.iter().step_by(WORD_BITS).map(move |first_slot| {
        let (index, shift) = (first_slot / WORD_BITS, first_slot % WORD_BITS);
        let bits = words[index] >> shift | words[index + 1] << 1 << (WORD_BITS - 1 - shift);
        (first_slot, bits & u64::MAX >> (first_slot + WORD_BITS).saturating_sub(range.end))
    })
}

/// Returns the index of each word that `range` overlaps, with the mask of the range's bits in it.
#[inline(always)]
fn iter_word_masks(range: SlotRange) -> impl Iterator<Item = (usize, u64)> {
    let (last_index, last_mask) = (range.end / WORD_BITS, !(u64::MAX << (range.end % WORD_BITS)));
    let mut next_mask = u64::MAX << (range.start % WORD_BITS);
    (range.start / WORD_BITS..last_index + 1).map(move |index| {
        let mask = std::mem::replace(&mut next_mask, u64::MAX);
        (index, if index == last_index { mask & last_mask } else { mask })
    })
}

#[inline(always)]
fn iter_word_slots(word_index: usize, bits: u64) -> impl Iterator<Item = usize> {
    iter_set_bits(bits).map(move |bit| word_index * WORD_BITS + bit)
}

#[cfg(test)]
mod tests {
    use super::*;

    const WORDS: [u64; 3] = [1 << 63 | 1 << 5, 0b101, 0];

    #[test]
    fn trimming_ends_a_range_after_its_last_member() {
        let trim = |start, end| trim_to_last_active(&WORDS, SlotRange { start, end }).end;
        assert_eq!([trim(0, 128), trim(0, 66), trim(6, 63)], [67, 65, 6]);
    }

    #[test]
    fn an_unaligned_read_spans_two_words() {
        let collect_blocks = |start, end| iter_blocks(&WORDS, SlotRange { start, end }).collect::<Vec<_>>();
        assert_eq!(collect_blocks(62, 70), [(62, 0b1_0110)]);
        assert_eq!(collect_blocks(64, 66), [(64, 0b1)]);
    }
}
