//! The pixel buffer, with dirty-tile tracking for fading and clearing between frames.

use super::colour::{Colour, ColourLanes, FACTOR_BIAS};
use super::distance::RowQueue;
use super::strips::{STRIP_WIDTH, StripList};
use crate::math::{Vec2, iter_set_bits, vec2};
use fearless_simd::{Level, dispatch, f32x8, prelude::*, u8x64, u32x8};
use memmap2::MmapMut;

/// The maximum width or height of a canvas, in pixels.
pub const MAX_SIDE: usize = 8192;
/// The number of pixels in a tile: one cache line.
pub const TILE_PIXELS: usize = 16;

/// A width and a height in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    /// The number of columns.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
}

impl Size {
    /// Clamps `width` and `height` to `1..=MAX_SIDE`.
    #[must_use]
    pub(crate) fn clamp_to_limits(self) -> Self {
        Self { width: self.width.clamp(1, MAX_SIDE), height: self.height.clamp(1, MAX_SIDE) }
    }
}

/// A rectangle, in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    /// The top left corner.
    pub min: Vec2,
    /// The bottom right corner.
    pub max: Vec2,
}

impl Rect {
    /// Creates a rectangle of `size` centred on `centre`.
    pub fn from_centre(centre: Vec2, size: Vec2) -> Self {
        Self { min: centre - size * 0.5, max: centre + size * 0.5 }
    }

    /// The centre point.
    pub fn centre(self) -> Vec2 {
        (self.min + self.max) * 0.5
    }

    /// The width and height.
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// Moves each edge outward by `margin`, or inward if it is negative.
    #[must_use]
    pub fn expand(self, margin: f32) -> Self {
        Self { min: self.min - vec2(margin, margin), max: self.max + vec2(margin, margin) }
    }

    /// The distance to `point`, which is 0 if it is inside.
    pub fn distance_to(self, point: Vec2) -> f32 {
        let (before, after) = (self.min - point, point - self.max);
        vec2(before.x.max(after.x).max(0.0), before.y.max(after.y).max(0.0)).length()
    }

    /// Whether `point` is inside. The right and bottom edges are excluded.
    pub fn contains(self, point: Vec2) -> bool {
        (self.min.x..self.max.x).contains(&point.x) && (self.min.y..self.max.y).contains(&point.y)
    }

    /// The corners, clockwise from `min`.
    pub fn corners(self) -> [Vec2; 4] {
        [self.min, vec2(self.max.x, self.min.y), self.max, vec2(self.min.x, self.max.y)]
    }
}

/// A framebuffer with a clip rectangle.
pub struct Canvas {
    /// The SIMD instruction set. Defaults to the best that the CPU supports.
    pub level: Level,
    size: Size,
    /// The pixels, plus at least one tile of padding so that vector accesses stay in bounds.
    buffer: MmapMut,
    /// 1 for each tile that may hold a nonzero pixel, so that a fade skips the other tiles.
    dirty_tiles: Vec<u8>,
    /// Has integer coordinates and lies inside the canvas.
    pub(super) clip: Rect,
    /// Scratch buffers between the passes that draw a stroke.
    strips: StripList,
    queue: RowQueue,
}

impl Canvas {
    /// Creates a black canvas. Each side of `size` is clamped to `1..=MAX_SIDE`.
    pub fn new(size: Size) -> Self {
        let size = size.clamp_to_limits();
        let tile_count = (size.width * size.height / TILE_PIXELS + 2).next_multiple_of(u64::BITS as usize);
        let buffer = MmapMut::map_anon(tile_count * TILE_PIXELS * size_of::<u32>())
            .expect("failed to allocate the pixel buffer");
        // With 4 KiB pages each row of a strip is in a different page, and misses the TLB.
        #[cfg(target_os = "linux")]
        let _ = buffer.advise(memmap2::Advice::HugePage);
        let clip = Rect { min: Vec2::ZERO, max: vec2(size.width as f32, size.height as f32) };
        let (strips, queue) = (StripList::new(size.width), RowQueue::new(size.height));
        Self { level: Level::new(), size, buffer, dirty_tiles: vec![0; tile_count], clip, strips, queue }
    }

    /// The size in pixels.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The rectangle that covers the whole canvas.
    pub(crate) fn bounds(&self) -> Rect {
        Rect { min: Vec2::ZERO, max: vec2(self.size.width as f32, self.size.height as f32) }
    }

    /// The pixels in row-major order from the top, each `0x00RRGGBB`.
    pub fn pixels(&self) -> &[u32] {
        &bytemuck::cast_slice(&self.buffer)[..self.size.width * self.size.height]
    }

    /// One flag for each run of [`TILE_PIXELS`] in [`Self::pixels`], then padding. A tile whose flag is 0 is black.
    pub fn dirty_tiles(&self) -> &[u8] {
        &self.dirty_tiles
    }

    /// Clips later drawing to `rect`, rounded to whole pixels and clamped to the canvas.
    pub(crate) fn set_clip(&mut self, rect: Rect) {
        let limit = self.bounds().max;
        let snap_and_clamp =
            |point: Vec2| vec2(point.x.round().max(0.0).min(limit.x), point.y.round().max(0.0).min(limit.y));
        self.clip = Rect { min: snap_and_clamp(rect.min), max: snap_and_clamp(rect.max) };
    }

    /// Borrows the pixels and the scratch buffers at once.
    #[inline(always)]
    pub(super) fn borrow_parts(&mut self) -> (Surface<'_>, &mut StripList, &mut RowQueue) {
        let pixels = bytemuck::cast_slice_mut(&mut self.buffer);
        (
            Surface { pixels, dirty_tiles: &mut self.dirty_tiles, stride: self.size.width },
            &mut self.strips,
            &mut self.queue,
        )
    }
}

/// The canvas fields that drawing needs, borrowed so that they can stay in registers.
pub(super) struct Surface<'a> {
    pub pixels: &'a mut [u32],
    dirty_tiles: &'a mut [u8],
    /// The number of pixels per row.
    pub stride: usize,
}

impl Surface<'_> {
    /// Starts loading the cache line of the pixel at `index`, which may be out of bounds. Each row of a strip is in
    /// a different line, and serial cache misses would stall the blend.
    #[inline(always)]
    pub fn prefetch_pixel(&self, index: usize) {
        /// Selects the L1 cache.
        const PREFETCH_LOCALITY: i32 = 0;
        branches::prefetch_read_data::<_, PREFETCH_LOCALITY>(self.pixels.as_ptr().wrapping_add(index));
    }

    /// Returns the [`STRIP_WIDTH`] pixels from `index`, and marks their tiles as dirty. The column of `index` must
    /// be a multiple of [`STRIP_WIDTH`].
    #[inline(always)]
    pub fn borrow_and_mark_dirty(&mut self, index: usize) -> &mut [u32] {
        self.dirty_tiles[index / TILE_PIXELS] = 1;
        // Only an unaligned row can straddle two tiles.
        if !self.stride.is_multiple_of(STRIP_WIDTH) {
            self.dirty_tiles[(index + STRIP_WIDTH - 1) / TILE_PIXELS] = 1;
        }
        &mut self.pixels[index..index + STRIP_WIDTH]
    }
}

/// Multiplies every pixel inside the clip rectangle by `factor`, clamped to 0..=1.
pub fn dim_clip_rect(canvas: &mut Canvas, factor: f32) {
    let Rect { min, max } = canvas.clip;
    for row in min.y as usize..max.y as usize {
        let start = row * canvas.size.width;
        for pixel in
            &mut canvas.borrow_parts().0.pixels[start + min.x.min(max.x) as usize..start + max.x as usize]
        {
            *pixel = Colour(*pixel).scale_brightness(factor).0;
        }
    }
}

/// Multiplies every pixel by `factor`, clamped to 0..=1. A `factor` of 0 clears the canvas.
pub fn fade_pixels(canvas: &mut Canvas, factor: f32) {
    dispatch!(canvas.level, simd => fade_tiles(simd, canvas, factor.clamp(0.0, 1.0)));
}

#[inline(always)]
fn fade_tiles<S: Simd>(simd: S, canvas: &mut Canvas, factor: f32) {
    const TILES_PER_BLOCK: usize = u64::BITS as usize;
    let Surface { pixels, dirty_tiles, .. } = canvas.borrow_parts().0;
    let blocks = pixels.as_chunks_mut::<TILE_PIXELS>().0.as_chunks_mut::<TILES_PER_BLOCK>().0;
    for (tiles, dirty_flags) in blocks.iter_mut().zip(dirty_tiles.as_chunks_mut::<TILES_PER_BLOCK>().0) {
        for tile in iter_set_bits(u8x64::from_slice(simd, dirty_flags).simd_eq(1).to_bitmask()) {
            dirty_flags[tile] = u8::from(fade_tile(simd, &mut tiles[tile], factor));
        }
    }
}

/// Multiplies `tile` by `factor`. Returns true if any pixel is still nonzero.
#[inline(always)]
fn fade_tile<S: Simd>(simd: S, tile: &mut [u32; TILE_PIXELS], factor: f32) -> bool {
    /// A pixel with no channel above 3 looks black. Zeroing it makes its tile clean several frames sooner.
    const VISIBLE_BITS: u32 = 0xfc_fcfc;
    if factor == 0.0 {
        *tile = [0; TILE_PIXELS];
        return false;
    }
    let (biased_factors, zero) = (f32x8::splat(simd, factor + FACTOR_BIAS), u32x8::splat(simd, 0));
    let mut visible_bits = zero;
    for pixels in tile.as_chunks_mut::<STRIP_WIDTH>().0 {
        let faded = ColourLanes::from_pixels(u32x8::from_slice(simd, pixels))
            .scale_brightness(biased_factors)
            .to_pixels();
        (faded & VISIBLE_BITS).simd_eq(0).select(zero, faded).store_slice(pixels);
        visible_bits |= faded & VISIBLE_BITS;
    }
    !visible_bits.simd_eq(0).all_true()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::raster::{Pen, draw_line};

    #[test]
    fn canvas_size_is_clamped_to_limits() {
        assert_eq!(Canvas::new(Size { width: 0, height: 0 }).pixels().len(), 1);
        assert_eq!(Canvas::new(Size { width: usize::MAX, height: 2 }).pixels().len(), 2 * MAX_SIDE);
    }

    #[test]
    fn repeated_fades_reach_black_and_clear_dirty_flags() {
        let mut canvas = Canvas::new(Size { width: 37, height: 9 });
        draw_line(&mut canvas, &Pen::new(Colour(0xff_8040), 3.0), vec2(0.0, 4.5), vec2(37.0, 4.5));
        fade_pixels(&mut canvas, 0.5);
        assert_eq!(canvas.pixels()[4 * 37..5 * 37], [0x7f_4020; 37]);
        (0..5).for_each(|_| fade_pixels(&mut canvas, 0.5));
        assert!(canvas.pixels().iter().all(|&pixel| pixel == 0));
        assert!(!canvas.dirty_tiles.contains(&1));
    }
}
