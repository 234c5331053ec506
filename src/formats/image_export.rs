//! PNG and GIF encoding.

use super::replay::{Playback, Replay, play_tick};
use crate::raster::{Canvas, Colour, Size};
use crate::sim::{Game, TICKS_PER_SECOND};
use crate::view::style::{PALETTE_COLOURS, StrokeColours};
use crate::view::{Effects, View, draw_game, fade_canvas, update_view};
use std::io::{self, Write};

pub const DEFAULT_GIF_SIZE: Size = Size { width: 640, height: 480 };
pub const GIF_FRAME_TICKS: u32 = TICKS_PER_SECOND / 30;
/// Screen shake is off because it would change every pixel of every frame.
const GIF_EFFECTS: Effects = Effects { shake: false, ..Effects::ALL };

pub fn write_png(file: &mut impl Write, canvas: &Canvas) -> io::Result<()> {
    let rgb: Vec<_> = canvas.pixels().iter().map(|&pixel| Colour(pixel).to_rgb()).collect();
    let mut encoder = png::Encoder::new(file, canvas.size().width as u32, canvas.size().height as u32);
    encoder.set_color(png::ColorType::Rgb);
    // A screenshot is encoded between two frames, so speed matters more than size.
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(rgb.as_flattened())?;
    Ok(writer.finish()?)
}

/// The top bits of each channel, which determine a pixel's palette index.
const QUANTIZATION_MASK: u32 = 0xfc_fcfc;

/// The colours of a GIF. Every pixel is a shade of a stroke or of a halo, approximately, so one palette serves
/// all frames.
struct Palette {
    colours: Vec<[u8; 3]>,
    /// The nearest palette index for each quantized colour, computed on first use.
    index_cache: Vec<Option<u8>>,
}

impl Palette {
    fn new() -> Self {
        let list_shades = |colour: Colour, count: u8| {
            (1..=count).map(move |shade| colour.scale_brightness(f32::from(shade) / f32::from(count)))
        };
        let stroke_shades = PALETTE_COLOURS
            .into_iter()
            .flat_map(|StrokeColours(stroke, halo)| list_shades(stroke, 10).chain(list_shades(halo, 5)));
        Self {
            colours: [Colour(0)].into_iter().chain(stroke_shades).map(Colour::to_rgb).collect(),
            index_cache: vec![None; 1 << 18],
        }
    }

    /// Quantizes and compresses `canvas` as a frame for [`Gif::add`].
    fn encode_frame(&mut self, canvas: &Canvas) -> gif::Frame<'static> {
        let mut indices = vec![0; canvas.pixels().len()];
        for (index, pixel) in indices.iter_mut().zip(canvas.pixels()) {
            let quantized = pixel & QUANTIZATION_MASK;
            if quantized != 0 {
                let key = quantized >> 6 & 0x3_f000 | quantized >> 4 & 0xfc0 | quantized >> 2 & 0x3f;
                *index = *self.index_cache[key as usize]
                    .get_or_insert_with(|| find_nearest_index(&self.colours, Colour(quantized).to_rgb()));
            }
        }
        let Size { width, height } = canvas.size();
        let mut frame = gif::Frame::from_indexed_pixels(width as u16, height as u16, indices, None);
        frame.make_lzw_pre_encoded();
        frame
    }
}

/// Plays a replay, and draws any of its ticks as a frame of a GIF.
pub struct GifRenderer {
    playback: Playback,
    view: View,
    canvas: Canvas,
    palette: Palette,
}

impl GifRenderer {
    pub fn new(replay: &Replay, size: Size) -> Self {
        let playback = Playback::new(replay);
        Self { view: View::new(&playback.game), playback, canvas: Canvas::new(size), palette: Palette::new() }
    }

    pub fn game(&self) -> &Game {
        &self.playback.game
    }

    /// Returns false if `replay` has ended. An error holds a [`HashMismatch`](super::replay::HashMismatch).
    pub fn play_tick(&mut self, replay: &Replay) -> io::Result<bool> {
        let has_tick = play_tick(&mut self.playback, replay).map_err(io::Error::other)?;
        if has_tick {
            update_view(&mut self.view, &self.playback.game);
        }
        Ok(has_tick)
    }

    /// Draws, quantizes and compresses the current tick, for [`Gif::add`].
    pub fn render_frame(&mut self) -> gif::Frame<'static> {
        fade_canvas(&mut self.canvas, GIF_EFFECTS, 0.0);
        draw_game(&mut self.canvas, &self.view, &self.playback.game, GIF_EFFECTS);
        self.palette.encode_frame(&self.canvas)
    }
}

/// A looping GIF, written a frame at a time.
pub struct Gif<W: Write> {
    encoder: gif::Encoder<W>,
    elapsed_ticks: u64,
}

impl<W: Write> Gif<W> {
    pub fn new(file: W, Size { width, height }: Size) -> io::Result<Self> {
        let mut encoder =
            gif::Encoder::new(file, width as u16, height as u16, Palette::new().colours.as_flattened())
                .map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        Ok(Self { encoder, elapsed_ticks: 0 })
    }

    /// Adds a frame that is shown for `ticks` ticks.
    pub fn add(&mut self, mut frame: gif::Frame, ticks: u32) -> io::Result<()> {
        // GIF delays are centiseconds. Rounding the elapsed time, rather than each delay, prevents drift.
        let to_centiseconds = |ticks: u64| ticks * 100 / u64::from(TICKS_PER_SECOND);
        let start_ticks = self.elapsed_ticks;
        self.elapsed_ticks += u64::from(ticks);
        frame.delay = (to_centiseconds(self.elapsed_ticks) - to_centiseconds(start_ticks)) as u16;
        self.encoder.write_lzw_pre_encoded_frame(&frame).map_err(io::Error::other)
    }

    /// Writes the end of the file.
    pub fn into_writer(self) -> io::Result<W> {
        self.encoder.into_inner().map_err(io::Error::other)
    }
}

fn find_nearest_index(palette: &[[u8; 3]], colour: [u8; 3]) -> u8 {
    let distance =
        |other: &[u8; 3]| other.iter().zip(colour).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum::<u32>();
    (0..=u8::MAX).zip(palette).min_by_key(|(_, other)| distance(other)).map_or(0, |(index, _)| index)
}
