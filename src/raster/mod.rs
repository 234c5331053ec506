//! The software rasterizer: anti-aliased strokes with a halo, and a stroke font, into a `u32` buffer.
//!
//! It does not depend on the game. Coordinates are in pixels, and the centre of the top left pixel is (0.5, 0.5).
//!
//! The passes are clipping (`clip.rs`), strip setup (`strips.rs`), distances (`distance.rs`), and coverage and
//! blending (`coverage.rs`). Each is a short loop over the output of the one before. Fused into one loop, they form a
//! dependency chain that is too long for the processor to overlap its iterations.

mod canvas;
mod clip;
mod colour;
mod coverage;
mod distance;
mod font;
mod pen;
mod strips;
mod stroke;

pub use canvas::{Canvas, Size, TILE_PIXELS, fade_pixels};
pub use colour::Colour;
pub use pen::Pen;
pub use stroke::draw_outline;

pub(crate) use canvas::{MAX_SIDE, Rect, dim_clip_rect};
pub(crate) use font::{ADVANCE_RATIO, Align, count_chars, draw_text, has_glyph};
pub(crate) use stroke::{draw_dot, draw_line, draw_path, draw_ring};
