//! Test helpers that render and measure audio.

use super::{Mixer, MixerCommand, apply_command, mix_frames};

pub const SAMPLE_RATE: u32 = 48_000;

/// Applies `commands`, then returns the next `seconds` of output.
pub fn render_commands(mixer: &mut Mixer, commands: &[MixerCommand], seconds: f32) -> Vec<[f32; 2]> {
    commands.iter().for_each(|&command| apply_command(mixer, command));
    let mut frames = vec![[0.0; 2]; (seconds * SAMPLE_RATE as f32) as usize];
    frames.chunks_mut(256).for_each(|chunk| mix_frames(mixer, chunk));
    frames
}

/// Counts the rising zero crossings of the left channel.
pub fn count_cycles(frames: &[[f32; 2]]) -> usize {
    frames.array_windows().filter(|&&[[last, _], [next, _]]| last < 0.0 && next >= 0.0).count()
}

/// Returns the root mean square of the left channel.
pub fn compute_rms(frames: &[[f32; 2]]) -> f32 {
    (frames.iter().map(|frame| frame[0] * frame[0]).sum::<f32>() / frames.len() as f32).sqrt()
}

/// Returns the largest change between consecutive samples of the left channel.
pub fn find_max_sample_delta(frames: &[[f32; 2]]) -> f32 {
    frames.array_windows().map(|[[last, _], [next, _]]| (next - last).abs()).fold(0.0, f32::max)
}

/// Returns the frames between the times `from` and `to`.
pub fn slice_seconds(frames: &[[f32; 2]], from: f32, to: f32) -> &[[f32; 2]] {
    &frames[(from * SAMPLE_RATE as f32) as usize..(to * SAMPLE_RATE as f32) as usize]
}

/// Returns the largest magnitude in either channel.
pub fn find_peak(frames: &[[f32; 2]]) -> f32 {
    frames.as_flattened().iter().fold(0.0, |peak, sample| sample.abs().max(peak))
}
