//! Plays one song, starting each note at its exact frame.

use super::song::{STEPS_PER_BAR, STEPS_PER_BEAT, Song, Source, Track};
use super::tone::Note;
use super::voice::{Voice, render_voices};
use fastrand::Rng;

const VOICE_COUNT: usize = 48;
/// The pitch to which an instrument's tone is tuned.
const A4_PITCH: u8 = 69;
/// The silence before the next note, so that a repeated pitch is heard twice.
const NOTE_GAP_STEPS: f32 = 0.25;

/// A position in a song, and the voices that it has started.
pub(super) struct Sequencer {
    pub song: Option<&'static Song>,
    /// The index of the next step. It keeps counting when the song repeats.
    pub step: usize,
    /// Selects the tracks that play.
    pub intensity: u8,
    /// The frames until the next step is due.
    pub frames_left: usize,
    /// The remainder of the division that gave `frames_left`. Carrying it prevents tempo drift.
    frame_remainder: u32,
    sample_rate: u32,
    voices: [Option<Voice>; VOICE_COUNT],
    rng: Rng,
}

impl Sequencer {
    pub fn new(sample_rate: u32) -> Self {
        Self {
            song: None,
            step: 0,
            intensity: 0,
            frames_left: 0,
            frame_remainder: 0,
            sample_rate,
            voices: [const { None }; _],
            rng: Rng::with_seed(0),
        }
    }
}

/// Fades out the playing notes, and moves to the start of `song`.
pub(super) fn set_song(sequencer: &mut Sequencer, song: Option<&'static Song>) {
    release_voices(sequencer);
    (sequencer.song, sequencer.step, sequencer.frames_left, sequencer.frame_remainder) = (song, 0, 0, 0);
}

pub(super) fn release_voices(sequencer: &mut Sequencer) {
    sequencer.voices.iter_mut().flatten().for_each(|voice| voice.released = true);
}

/// Starts the notes of the next step, and schedules the step after it.
pub(super) fn play_step(sequencer: &mut Sequencer, song: &Song) {
    let steps_per_minute = song.tempo_bpm * STEPS_PER_BEAT as u32;
    let step_seconds = 60.0 / steps_per_minute as f32;
    let Sequencer { step, intensity, voices, rng, .. } = sequencer;
    for_each_note(song, *step, *intensity, |note, pitch, step_count| {
        if let Some(free_slot) = voices.iter_mut().find(|voice| voice.is_none()) {
            let voice = free_slot.insert(Voice::new(note, rng.fork()));
            if let Some(pitch) = pitch {
                voice.frequency_ratio = libm::exp2f((f32::from(pitch) - f32::from(A4_PITCH)) / 12.0);
                voice.max_seconds = (f32::from(step_count) - NOTE_GAP_STEPS) * step_seconds;
            }
        }
    });
    let dividend = 60 * sequencer.sample_rate + sequencer.frame_remainder;
    sequencer.frames_left = (dividend / steps_per_minute) as usize;
    sequencer.frame_remainder = dividend % steps_per_minute;
    sequencer.step += 1;
}

/// Calls `visit` with the instrument, the pitch (`None` for a drum) and the length in steps of each note that
/// starts at `step`.
pub fn for_each_note(song: &Song, step: usize, intensity: u8, mut visit: impl FnMut(Note, Option<u8>, u8)) {
    let (section, bar_index) = song.find_bar(step);
    let (chord, bar_step) = (section.bars[bar_index].chord, step % STEPS_PER_BAR);
    let is_enabled = |track: &&Track| {
        let [min, max] = track.intensity_limits;
        (min..=max).contains(&intensity) && track.bar_mask >> bar_index & 1 == 1
    };
    for &Track { instrument, source, .. } in section.parts.iter().copied().flatten().filter(is_enabled) {
        match source {
            Source::Melody { semitones, delay_steps } => {
                let Some(step) = step.checked_sub(delay_steps) else { continue };
                let (section, bar_index) = song.find_bar(step);
                let Some(note) = section.bars[bar_index].melody[step % STEPS_PER_BAR] else { continue };
                visit(instrument, Some(note.value.saturating_add_signed(semitones)), note.step_count);
            }
            Source::Chord(min_pitch, pattern) => {
                let Some(note) = pattern[bar_step] else { continue };
                for pitch in chord {
                    visit(instrument, Some(transpose_into_octave(pitch, min_pitch)), note.step_count);
                }
            }
            Source::Arpeggio(min_pitch, pattern) => {
                let Some(note) = pattern[bar_step] else { continue };
                let interval = chord[usize::from(note.value % 3)] - chord[0] + 12 * (note.value / 3);
                visit(
                    instrument,
                    Some(transpose_into_octave(chord[0], min_pitch) + interval),
                    note.step_count,
                );
            }
            Source::Drum(pattern) => {
                let Some(note) = pattern[bar_step] else { continue };
                let gain = instrument.gain * f32::from(note.value) / 9.0;
                visit(Note { gain, ..instrument }, None, note.step_count);
            }
        }
    }
}

/// Moves `pitch` by whole octaves into `min_pitch..min_pitch + 12`.
fn transpose_into_octave(pitch: u8, min_pitch: u8) -> u8 {
    min_pitch + (pitch + 12 - min_pitch % 12) % 12
}

/// Adds the playing notes to `frames`. While the song advances, `frames` must end by the next step.
pub(super) fn render_sequencer(sequencer: &mut Sequencer, frames: &mut [[f32; 2]]) {
    render_voices(&mut sequencer.voices, frames, sequencer.sample_rate as f32);
    sequencer.frames_left = sequencer.frames_left.saturating_sub(frames.len());
}
