//! Damage tracking: the rectangles in which a canvas may differ from the previous frame.
//!
//! The canvas is divided into horizontal bands, and each band into cells one tile wide. A cell is damaged if it may
//! hold a nonzero pixel in this frame or the previous one.

use crate::raster::{Canvas, Size, TILE_PIXELS};

/// More bands fit the damage more tightly, but need more rectangles.
const BAND_COUNT: usize = 36;
/// The fixed cost of presenting a rectangle, as the number of pixels that take as long to copy.
const RECT_COST_PIXELS: usize = 2048;
/// The requests for this many rectangles fit in libxcb's 16 KiB buffer, so the server gets a frame in one write.
const MAX_RECT_COUNT: usize = 400;

/// A rectangle of whole pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PixelRect {
    pub left: usize,
    pub top: usize,
    pub size: Size,
}

/// The damage state of a window that starts black.
pub struct DamageTracker {
    size: Size,
    /// For each band and column, nonzero if the cell was dirty in the previous frame.
    previous_cells: Vec<u8>,
    /// The cells of one band of the current frame.
    band_cells: Vec<u8>,
    rects: Vec<PixelRect>,
}

impl DamageTracker {
    pub fn new(size: Size) -> Self {
        let column_count = size.width.div_ceil(TILE_PIXELS);
        Self {
            size,
            previous_cells: vec![0; BAND_COUNT * column_count],
            band_cells: vec![0; column_count],
            rects: Vec::with_capacity(BAND_COUNT * column_count),
        }
    }

    pub fn size(&self) -> Size {
        self.size
    }
}

/// Returns disjoint rectangles that cover every pixel that is nonzero in `canvas` or was in the previous call.
/// `canvas` must have the size of `tracker`.
pub fn collect_damage<'a>(tracker: &'a mut DamageTracker, canvas: &Canvas) -> &'a [PixelRect] {
    let DamageTracker { size, previous_cells, band_cells, rects } = tracker;
    let band_height = size.height.div_ceil(BAND_COUNT);
    let band_tops = (0..size.height).step_by(band_height);
    rects.clear();
    for (top, previous_cells) in band_tops.zip(previous_cells.chunks_exact_mut(band_cells.len())) {
        let height = band_height.min(size.height - top);
        band_cells.fill(0);
        (top..top + height).for_each(|row| mark_dirty_cells(band_cells, canvas, row));
        for (column, (previous, &current)) in previous_cells.iter_mut().zip(&*band_cells).enumerate() {
            if std::mem::replace(previous, current) | current != 0 {
                let left = column * TILE_PIXELS;
                let width = TILE_PIXELS.min(size.width - left);
                push_or_merge_rect(rects, PixelRect { left, top, size: Size { width, height } });
            }
        }
    }
    let cost: usize = rects.iter().map(|rect| rect.size.width * rect.size.height + RECT_COST_PIXELS).sum();
    if rects.len() > MAX_RECT_COUNT || cost > size.width * size.height {
        rects.clear();
        rects.push(PixelRect { left: 0, top: 0, size: *size });
    }
    rects
}

/// Marks each of `cells` that overlaps a dirty tile in `row`.
fn mark_dirty_cells(cells: &mut [u8], canvas: &Canvas, row: usize) {
    // Tiles run on from row to row, so a cell overlaps two unless the row starts on a tile boundary.
    let row_start = row * canvas.size().width;
    let [left_tiles, right_tiles] = [row_start / TILE_PIXELS, row_start.div_ceil(TILE_PIXELS)]
        .map(|first_tile| &canvas.dirty_tiles()[first_tile..]);
    for ((cell, left), right) in cells.iter_mut().zip(left_tiles).zip(right_tiles) {
        *cell |= left | right;
    }
}

/// Extends the last of `rects` over `cell` if the gap between them costs less than another rectangle.
fn push_or_merge_rect(rects: &mut Vec<PixelRect>, cell: PixelRect) {
    if let Some(last) = rects.last_mut()
        && last.top == cell.top
        && (cell.left - last.left - last.size.width) * cell.size.height <= RECT_COST_PIXELS
    {
        last.size.width = cell.left + cell.size.width - last.left;
    } else {
        rects.push(cell);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::vec2;
    use crate::raster::{Colour, Pen, draw_line, fade_pixels};

    const PEN_COLOUR: Colour = Colour(0xff_8040);

    #[test]
    fn copying_only_the_damage_reproduces_every_frame() {
        let mut rng = fastrand::Rng::with_seed(13);
        for (width, height) in [(1, 1), (7, 900), (900, 3), (640, 480), (1001, 707)] {
            let size = Size { width, height };
            let (mut canvas, mut tracker) = (Canvas::new(size), DamageTracker::new(size));
            let mut window = vec![0; width * height];
            for frame in 0..40 {
                fade_pixels(&mut canvas, if rng.bool() { 0.0 } else { 0.3 });
                for _ in 0..if frame == 20 { 2000 } else { rng.u32(0..6) } {
                    let start = vec2(rng.f32() * width as f32, rng.f32() * height as f32);
                    let offset = vec2(rng.f32() - 0.5, rng.f32() - 0.5) * 200.0;
                    draw_line(&mut canvas, &Pen::new(PEN_COLOUR, 2.0), start, start + offset);
                }
                for rect in collect_damage(&mut tracker, &canvas) {
                    for row in rect.top..rect.top + rect.size.height {
                        let range = row * width + rect.left..row * width + rect.left + rect.size.width;
                        window[range.clone()].copy_from_slice(&canvas.pixels()[range]);
                    }
                }
                assert!(window == canvas.pixels(), "frame {frame} differs at {size:?}");
            }
        }
    }

    #[test]
    fn a_short_line_damages_a_small_area_until_it_is_erased() {
        let size = Size { width: 1920, height: 1080 };
        let (mut canvas, mut tracker) = (Canvas::new(size), DamageTracker::new(size));
        draw_line(&mut canvas, &Pen::new(PEN_COLOUR, 2.0), vec2(100.0, 45.0), vec2(140.0, 45.0));
        let drawn = collect_damage(&mut tracker, &canvas).to_vec();
        assert!(matches!(drawn[..], [PixelRect { top: 30, size: Size { width: ..=96, height: 30 }, .. }]));
        fade_pixels(&mut canvas, 0.0);
        assert_eq!(collect_damage(&mut tracker, &canvas), drawn);
        assert_eq!(collect_damage(&mut tracker, &canvas), []);
    }
}
