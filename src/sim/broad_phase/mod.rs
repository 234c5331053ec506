//! The broad phase: finds the attackers that might touch something, and the asteroids near each.
//!
//! It may report a pair that does not touch, but never omits one that does. [`colliding`](super::colliding) decides, so
//! neither the method nor the vector instructions affect an outcome.

mod candidates;
mod columns;
mod grid;
mod scan;

pub use candidates::CandidatePairs;

use super::game::Game;
use super::mechanics::compute_sweep_margin;
use super::object::SpaceObject;
use super::pool::PoolView;
use super::ranges::{Ranges, join_ranges};
use super::rules::Rules;
use super::slot_set::{contains_any, count_slots};
use crate::math::{Vec2, iter_set_bits};
use fearless_simd::{Level, Simd, dispatch};
use grid::Grid;
use scan::{Probe, ScanScale, collect_probes, scan_range};

/// Added to every contact distance, so that rounding can add a candidate but never omit one.
const MARGIN: f32 = 1.0 / 16.0;

/// How to search. Every choice gives the same game.
#[derive(Clone, Copy, Debug)]
pub struct SearchOptions {
    /// The vector instructions to use.
    pub level: Level,
    /// The method to use. With `None`, each tick chooses by its object counts.
    pub method: Option<Method>,
}

/// A way to find candidates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Tests every attacker against every asteroid, with vector instructions.
    Scan,
    /// Tests only the pairs that share a grid cell.
    Grid,
    /// Makes every active asteroid a candidate of every active attacker. It is the fallback when candidates overflow.
    All,
}

/// The scan costs the product of the two counts, and the grid their sum plus a constant.
#[inline(always)]
fn choose_method(attacker_count: usize, asteroid_count: usize) -> Method {
    if attacker_count * asteroid_count > 20 * asteroid_count + 80 * attacker_count + 2000 {
        Method::Grid
    } else {
        Method::Scan
    }
}

/// The broad phase's buffers. Every call of [`find_candidate_pairs`] rebuilds their contents.
pub struct BroadPhase {
    /// How to search. The default is the fastest way.
    pub options: SearchOptions,
    scale: ScanScale,
    probes: Box<[Probe]>,
    grid: Grid,
    candidates: CandidatePairs,
}

impl BroadPhase {
    /// Allocates the buffers for a game with these `rules` and `ranges`.
    pub fn new(rules: &Rules, ranges: &Ranges) -> Self {
        let (attacker_count, margin) = (ranges.attackers().end, MARGIN + compute_sweep_margin(rules));
        Self {
            options: SearchOptions { level: Level::new(), method: None },
            scale: ScanScale::new(rules.field, margin),
            probes: vec![Probe::default(); attacker_count + ranges.optional_targets().iter().len()].into(),
            grid: Grid::new(rules, attacker_count, margin),
            candidates: CandidatePairs::new(attacker_count, ranges.asteroids.iter().len()),
        }
    }
}

/// Finds the candidates of this tick.
#[inline]
pub fn find_candidate_pairs<'a>(
    scratch: &'a mut BroadPhase,
    pool: PoolView,
    ranges: &Ranges,
) -> &'a CandidatePairs {
    dispatch!(scratch.options.level, simd => search(simd, scratch, pool, ranges));
    &scratch.candidates
}

#[inline(always)]
fn search<S: Simd>(simd: S, scratch: &mut BroadPhase, pool: PoolView, ranges: &Ranges) {
    scratch.candidates.clear();
    let attacker_count = count_slots(pool.active, ranges.attackers()) as usize;
    let method =
        scratch.options.method.unwrap_or(choose_method(attacker_count, ranges.asteroids.iter().len()));
    let is_done =
        method == Method::Grid && scratch.grid.find_pairs(simd, pool, ranges, &mut scratch.candidates);
    if !is_done && method != Method::All {
        scan_asteroids(simd, scratch, pool, ranges);
    }
    if method == Method::All || scratch.candidates.has_overflowed() {
        scratch.candidates.set_all(pool.active, ranges.attackers(), ranges.asteroids);
    } else if contains_any(pool.active, join_ranges(ranges.saucers, ranges.saucer_missiles))
        || (!ranges.optional_targets().is_empty() && contains_any(pool.active, ranges.optional_targets()))
    {
        scan_other_targets(simd, scratch, pool, ranges);
    }
}

#[inline(always)]
fn scan_asteroids<S: Simd>(simd: S, scratch: &mut BroadPhase, pool: PoolView, ranges: &Ranges) {
    let BroadPhase { scale, probes, candidates, .. } = scratch;
    let probe_count = collect_probes(simd, scale, pool, ranges.attackers(), probes);
    scan_range(
        simd,
        scale,
        pool,
        ranges.asteroids,
        &probes[..probe_count],
        #[inline(always)]
        |attacker, first_slot, mut near| {
            if first_slot == ranges.asteroids.start {
                candidates.add_first_pair(attacker, first_slot + near.trailing_zeros() as usize, near != 0);
                near &= near.wrapping_sub(1);
            }
            for bit in iter_set_bits(near) {
                candidates.add_pair(attacker, first_slot + bit);
            }
        },
    );
}

/// Adds the attackers that are near a ship, a saucer, a pickup or an enemy.
#[inline(always)]
fn scan_other_targets<S: Simd>(simd: S, scratch: &mut BroadPhase, pool: PoolView, ranges: &Ranges) {
    let BroadPhase { scale, probes, candidates, .. } = scratch;
    let mut probe_count =
        collect_probes(simd, scale, pool, join_ranges(ranges.ships, ranges.saucers), probes);
    if !ranges.optional_targets().is_empty() {
        probe_count +=
            collect_probes(simd, scale, pool, ranges.optional_targets(), &mut probes[probe_count..]);
    }
    scan_range(
        simd,
        scale,
        pool,
        ranges.attackers(),
        &probes[..probe_count],
        #[inline(always)]
        |target, first_slot, near| {
            // A ship or a saucer is always near itself.
            let own_bit = 1_u64.unbounded_shl(target.wrapping_sub(first_slot) as u32);
            for bit in iter_set_bits(near & !own_bit) {
                candidates.add_attacker(first_slot + bit);
            }
        },
    );
}

/// Calls `visit` with each asteroid whose kill circle overlaps the box of `half_extent` around `centre`, lowest slot
/// first. It may also visit some that are slightly outside.
pub fn for_each_asteroid_near(
    game: &Game,
    centre: Vec2,
    half_extent: Vec2,
    mut visit: impl FnMut(&SpaceObject),
) {
    let (scale, pool) = (&game.scratch.scale, game.pool.as_view());
    dispatch!(game.scratch.options.level, simd => {
        let probe = Probe::new(simd, scale, centre, half_extent, 0);
        scan_range(simd, scale, pool, game.ranges.asteroids, &[probe], #[inline(always)] |_, first_slot, near| {
            iter_set_bits(near).for_each(|bit| visit(&pool.objects[first_slot + bit]));
        });
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn few_attackers_or_few_asteroids_are_scanned_and_many_of_both_use_the_grid() {
        for (attacker_count, asteroid_count, method) in [
            (8, 44, Method::Scan),
            (6, 12_288, Method::Scan),
            (2048, 44, Method::Scan),
            (24, 12_288, Method::Grid),
            (256, 1024, Method::Grid),
        ] {
            assert_eq!(choose_method(attacker_count, asteroid_count), method);
        }
    }
}
