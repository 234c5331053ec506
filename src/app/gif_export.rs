//! Renders a part of a replay as a GIF, a few frames at a time.

use super::notices::show_notice;
use super::pacing::should_yield;
use super::request::Request;
use super::state::App;
use crate::formats::image_export::{DEFAULT_GIF_SIZE, GIF_FRAME_TICKS, Gif, GifRenderer};
use crate::formats::replay::Replay;
use crate::sim::TICKS_PER_SECOND;
use std::io;
use std::ops::Range;

/// The time to draw and compress a frame, in ticks of a game with many slots. It only weights the progress.
const FRAME_COST_TICKS: u32 = 200;

pub struct GifExport {
    replay: Replay,
    tick_range: Range<u32>,
    renderer: GifRenderer,
    gif: Gif<Vec<u8>>,
}

impl GifExport {
    pub fn new(replay: Replay, tick_range: Range<u32>) -> Self {
        let gif = Gif::new(Vec::new(), DEFAULT_GIF_SIZE).expect("writing to a `Vec` cannot fail");
        Self { renderer: GifRenderer::new(&replay, DEFAULT_GIF_SIZE), replay, tick_range, gif }
    }

    /// Returns the fraction of the work that is done.
    pub fn estimate_progress(&self) -> f32 {
        let to_cost = |tick: u32| {
            tick as f32
                + (tick.saturating_sub(self.tick_range.start) / GIF_FRAME_TICKS * FRAME_COST_TICKS) as f32
        };
        to_cost(self.renderer.game().tick) / to_cost(self.tick_range.end).max(1.0)
    }
}

/// Continues the export, if there is one, and requests that the finished GIF be saved.
pub fn advance_gif_export(app: &mut App, is_out_of_time: impl Fn() -> bool) {
    let Some(mut export) = app.gif_export.take() else { return };
    app.needs_redraw = true;
    match render_frames(&mut export, is_out_of_time) {
        Ok(false) => app.gif_export = Some(export),
        result => match result.and_then(|_| export.gif.into_writer()) {
            Ok(bytes) => app.requests.push(Request::SaveGif(bytes)),
            Err(error) => show_notice(app, format!("Cannot make the GIF: {error}")),
        },
    }
}

/// Returns true once the last frame is added.
fn render_frames(export: &mut GifExport, is_out_of_time: impl Fn() -> bool) -> io::Result<bool> {
    let GifExport { replay, tick_range, renderer, gif } = export;
    while renderer.game().tick < tick_range.end && renderer.play_tick(replay)? {
        // Frames are counted from the end, so that the last tick is one. It is held before the GIF loops.
        let (tick, ticks_left) = (renderer.game().tick, tick_range.end - renderer.game().tick);
        let is_frame = tick > tick_range.start && ticks_left.is_multiple_of(GIF_FRAME_TICKS);
        if is_frame {
            gif.add(
                renderer.render_frame(),
                if ticks_left == 0 { TICKS_PER_SECOND } else { GIF_FRAME_TICKS },
            )?;
        }
        if if is_frame { is_out_of_time() } else { should_yield(renderer.game(), &is_out_of_time) } {
            return Ok(false);
        }
    }
    Ok(true)
}
