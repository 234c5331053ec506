//! A uniform grid of attackers. Each is inserted in the 2 × 2 cells around it, so each asteroid reads only one cell.

use super::candidates::CandidatePairs;
use super::columns::{GROUP_SIZE, load_columns};
use crate::math::{Vec2, distance_squared, iter_set_bits, vec2};
use crate::sim::mechanics::expedition::MAX_SHOT_RADIUS;
use crate::sim::object::{SpaceObject, missile_radius};
use crate::sim::pool::PoolView;
use crate::sim::ranges::{Ranges, SlotRange, join_ranges};
use crate::sim::rules::Rules;
use crate::sim::slot_set::{WORD_BITS, iter_blocks, iter_slots};
use fearless_simd::{prelude::*, u16x16};

/// A coordinate is a 16-bit number: the cell in the high byte, and a fraction of it in the low byte.
const STEPS_PER_CELL: u16 = 256;
const MAX_CELLS_PER_AXIS: f32 = 254.0;
/// The smallest cell, in contact distances. The excess over 2 covers the rounding to steps.
const MIN_CELL_SIZE: f32 = 2.04;
/// The number of asteroids whose cells are read before their distance tests are made.
const BATCH_SIZE: usize = 1024;

/// A linked list of attackers for each cell. Node `4 × (slot + 1) + corner` is an attacker in one of its cells; 0 is null.
pub(super) struct Grid {
    field: Vec2,
    margin: f32,
    missile_radius: f32,
    max_asteroid_radius: f32,
    heads: Box<[u16; 1 << 16]>,
    next: Box<[u16]>,
    /// Each is `asteroid << 16 | node`: a distance test to be made.
    tests: Box<[u32; BATCH_SIZE]>,
    hits: Box<[u32; BATCH_SIZE]>,
}

/// How one tick divides the field into cells. The first cell is centred on the origin.
#[derive(Clone, Copy)]
struct GridLayout {
    column_count: u16,
    row_count: u16,
    steps_per_unit: Vec2,
}

impl GridLayout {
    /// Returns `None` if fewer than two cells fit on an axis.
    fn new(field: Vec2, max_contact_distance: f32) -> Option<Self> {
        let [column_count, row_count] = [field.x, field.y]
            .map(|side| (side / (MIN_CELL_SIZE * max_contact_distance)).min(MAX_CELLS_PER_AXIS) as u16);
        let steps_per_unit =
            vec2(f32::from(column_count) / field.x, f32::from(row_count) / field.y) * STEPS_PER_CELL.into();
        (column_count >= 2 && row_count >= 2).then_some(Self { column_count, row_count, steps_per_unit })
    }

    /// Returns the x and y of each record, in steps.
    #[inline(always)]
    fn load_positions<S: Simd>(self, simd: S, group: &[SpaceObject; GROUP_SIZE]) -> [u16x16<S>; 2] {
        let [x, y, _] = load_columns(simd, group, [self.steps_per_unit.x, self.steps_per_unit.y, 0.0]);
        [x.bitcast(), y.bitcast()]
    }

    /// Returns the index of the cell whose centre is at or before each position.
    #[inline(always)]
    fn to_cell_indices<S: Simd>(self, x: u16x16<S>, y: u16x16<S>) -> [u16; GROUP_SIZE] {
        let (column, row) = (x >> STEPS_PER_CELL.ilog2(), y >> STEPS_PER_CELL.ilog2());
        // Below the count, the unsigned subtraction wraps to a larger number.
        (row.min(row - self.row_count) * self.column_count + column.min(column - self.column_count)).into()
    }
}

impl Grid {
    pub fn new(rules: &Rules, attacker_count: usize, margin: f32) -> Self {
        Self {
            field: rules.field,
            margin,
            missile_radius: missile_radius(&rules.missile)
                .max(rules.expedition.map_or(0.0, |_| MAX_SHOT_RADIUS)),
            max_asteroid_radius: rules.asteroid.max_radius(),
            heads: bytemuck::zeroed_box(),
            next: vec![0; 4 * (attacker_count + 1)].into(),
            tests: bytemuck::zeroed_box(),
            hits: bytemuck::zeroed_box(),
        }
    }

    /// Adds the near pairs to `candidates`. Returns false if the field is too small for a grid.
    #[inline(never)]
    pub fn find_pairs<S: Simd>(
        &mut self,
        simd: S,
        pool: PoolView,
        ranges: &Ranges,
        candidates: &mut CandidatePairs,
    ) -> bool {
        let craft = iter_slots(pool.active, join_ranges(ranges.ships, ranges.saucers));
        let max_attacker_radius =
            craft.fold(self.missile_radius, |max, slot| pool.objects[slot].cached_kill_radius.max(max));
        let max_contact_distance = self.max_asteroid_radius + max_attacker_radius + self.margin;
        let Some(layout) = GridLayout::new(self.field, max_contact_distance) else { return false };
        simd.vectorize(
            #[inline(always)]
            || {
                self.insert_attackers(simd, layout, pool, ranges.attackers());
                for start in ranges.asteroids.iter().step_by(BATCH_SIZE) {
                    let batch = SlotRange { start, end: ranges.asteroids.end.min(start + BATCH_SIZE) };
                    let test_count = self.read_cells(simd, layout, pool, batch);
                    self.test_distances(pool, test_count, candidates);
                }
            },
        );
        true
    }

    #[inline(always)]
    fn insert_attackers<S: Simd>(
        &mut self,
        simd: S,
        layout: GridLayout,
        pool: PoolView,
        attackers: SlotRange,
    ) {
        self.heads[..usize::from(layout.column_count) * usize::from(layout.row_count)].fill(0);
        let (heads, next) = (&mut *self.heads, self.next.as_chunks_mut::<4>().0);
        for (first_slot, active) in iter_blocks(pool.active, attackers) {
            let mut corners = [[[0; GROUP_SIZE]; WORD_BITS / GROUP_SIZE]; 4];
            let group_count = (WORD_BITS - active.leading_zeros() as usize).div_ceil(GROUP_SIZE);
            for (index, group) in pool.objects[first_slot..].as_chunks().0[..group_count].iter().enumerate() {
                let [left, top] = layout.load_positions(simd, group);
                let (right, bottom) = (left + STEPS_PER_CELL, top + STEPS_PER_CELL);
                corners[0][index] = layout.to_cell_indices(left, top);
                corners[1][index] = layout.to_cell_indices(right, top);
                corners[2][index] = layout.to_cell_indices(left, bottom);
                corners[3][index] = layout.to_cell_indices(right, bottom);
            }
            for bit in iter_set_bits(active) {
                let index = first_slot + bit + 1;
                for (corner, next) in next[index].iter_mut().enumerate() {
                    let cell = corners[corner].as_flattened()[bit % WORD_BITS];
                    *next = std::mem::replace(&mut heads[usize::from(cell)], (4 * index + corner) as u16);
                }
            }
        }
    }

    /// Writes a test for each asteroid in `batch` whose cell is not empty, and returns their count.
    #[inline(always)]
    fn read_cells<S: Simd>(
        &mut self,
        simd: S,
        layout: GridLayout,
        pool: PoolView,
        batch: SlotRange,
    ) -> usize {
        let (heads, tests, mut test_count) = (&*self.heads, &mut *self.tests, 0);
        for (first_slot, active) in iter_blocks(pool.active, batch) {
            let group_count = (WORD_BITS - active.leading_zeros() as usize).div_ceil(GROUP_SIZE);
            let mut cells = [[0; GROUP_SIZE]; WORD_BITS / GROUP_SIZE];
            for (cells, group) in
                cells.iter_mut().zip(&pool.objects[first_slot..].as_chunks().0[..group_count])
            {
                let [x, y] = layout.load_positions(simd, group);
                *cells = layout.to_cell_indices(x + STEPS_PER_CELL / 2, y + STEPS_PER_CELL / 2);
            }
            // `black_box` keeps both arrays in memory. Moving each lane through a register is slower.
            let mut nodes = [0; WORD_BITS];
            for (node, &cell) in nodes.iter_mut().zip(std::hint::black_box(&cells).as_flattened()) {
                *node = heads[usize::from(cell)];
            }
            let nodes = std::hint::black_box(&nodes);
            let mut empty = 0;
            for (index, nodes) in nodes.as_chunks::<{ 2 * GROUP_SIZE }>().0.iter().enumerate() {
                let (low, high) = (
                    u16x16::from_slice(simd, &nodes[..GROUP_SIZE]),
                    u16x16::from_slice(simd, &nodes[GROUP_SIZE..]),
                );
                empty |= low.simd_eq(0).narrow(high.simd_eq(0)).to_bitmask() << (index * 2 * GROUP_SIZE);
            }
            for bit in iter_set_bits(active & !empty) {
                tests[test_count % BATCH_SIZE] =
                    ((first_slot + bit) as u32) << 16 | u32::from(nodes[bit % WORD_BITS]);
                test_count += 1;
            }
        }
        test_count
    }

    /// Follows every list one node per pass. No pass branches on its data: it always writes, and advances by 0 or 1.
    #[inline(always)]
    fn test_distances(&mut self, pool: PoolView, mut test_count: usize, candidates: &mut CandidatePairs) {
        let (tests, hits, next, field, margin) =
            (&mut *self.tests, &mut *self.hits, &*self.next, self.field, self.margin);
        while test_count > 0 {
            let mut hit_count = 0;
            for index in 0..std::mem::take(&mut test_count) {
                let test = tests[index % BATCH_SIZE];
                let node = test as u16 as usize;
                let (asteroid, attacker) =
                    (&pool.objects[(test >> 16) as usize], &pool.objects[node / 4 - 1]);
                let distance = asteroid.cached_kill_radius + attacker.cached_kill_radius + margin;
                hits[hit_count % BATCH_SIZE] = test;
                hit_count += usize::from(
                    distance_squared(asteroid.position, attacker.position, field) <= distance * distance,
                );
                tests[test_count % BATCH_SIZE] = test & !0xffff | u32::from(next[node]);
                test_count += usize::from(next[node] != 0);
            }
            for &hit in &hits[..hit_count] {
                candidates.add_pair(hit as u16 as usize / 4 - 1, (hit >> 16) as usize);
            }
        }
    }
}
