//! Mixes voices and music into one stereo stream, with smoothed gains and a peak limiter.

use super::music_bus::{MusicBus, MusicControls, duck_music, render_music};
use super::song::Song;
use super::tone::Note;
use super::voice::{Voice, render_voices};
use fastrand::Rng;

/// The number of channels for [`MixerCommand::SetHeldNote`].
pub const HELD_CHANNEL_COUNT: usize = 8;
const ONE_SHOT_VOICE_COUNT: usize = 32;
/// At this many active one-shot voices, a new note releases the one of lowest priority. The remaining slots hold
/// released voices while they fade out.
const MAX_POLYPHONY: usize = 20;
/// The time constant of the limiter's peak decay.
const LIMITER_RELEASE_SECONDS: f32 = 0.15;
const VOLUME_SLEW_SECONDS: f32 = 0.005;

/// A command for [`apply_command`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MixerCommand {
    /// Plays a note once, to its end.
    Play(Note),
    /// Sustains a note on a channel below [`HELD_CHANNEL_COUNT`], or releases the channel if `None`.
    SetHeldNote(usize, Option<Note>),
    /// Sets the master volume, from 0 to 1.
    SetVolume(f32),
    /// Sets the music that repeats, and the music's volume.
    SetMusic(MusicControls),
    /// Plays a song once, after the phrase that is playing. It replaces any phrase that is waiting.
    PlayPhrase(&'static Song),
    /// Lowers the music for this many seconds.
    DuckMusic(f32),
}

/// The voices and the master gain state. It never allocates.
pub struct Mixer {
    sample_rate: f32,
    /// The first [`HELD_CHANNEL_COUNT`] slots are the held channels; the rest are one-shot voices.
    voices: [Option<Voice>; HELD_CHANNEL_COUNT + ONE_SHOT_VOICE_COUNT],
    music: MusicBus,
    rng: Rng,
    target_volume: f32,
    volume: f32,
    peak: f32,
}

impl Mixer {
    /// Creates a mixer with no voices, at full volume.
    pub fn new(sample_rate: u32) -> Self {
        let voices = std::array::from_fn(|_| None);
        Self {
            sample_rate: sample_rate as f32,
            voices,
            music: MusicBus::new(sample_rate),
            rng: Rng::with_seed(0),
            target_volume: 1.0,
            volume: 1.0,
            peak: 0.0,
        }
    }
}

/// Applies `command`. A `Play` is dropped if no voice slot is free.
pub fn apply_command(mixer: &mut Mixer, command: MixerCommand) {
    let (held, one_shots) = mixer.voices.split_at_mut(HELD_CHANNEL_COUNT);
    match command {
        MixerCommand::Play(note) => {
            let active_voices = one_shots.iter_mut().flatten().filter(|voice| !voice.is_ending());
            let compare_priority =
                |a: &&mut Voice, b: &&mut Voice| a.compute_priority().total_cmp(&b.compute_priority());
            let mut active_count = 0;
            let lowest = active_voices.inspect(|_| active_count += 1).min_by(compare_priority);
            if let Some(lowest) = lowest.filter(|_| active_count >= MAX_POLYPHONY) {
                lowest.released = true;
            }
            if let Some(free_slot) = one_shots.iter_mut().find(|voice| voice.is_none()) {
                *free_slot = Some(Voice::new(note, mixer.rng.fork()));
            }
        }
        MixerCommand::SetHeldNote(channel, note) => match (&mut held[channel], note) {
            (Some(voice), Some(note)) => (voice.note, voice.released) = (note, false),
            (Some(voice), None) => voice.released = true,
            (free_slot, note) => *free_slot = note.map(|note| Voice::new(note, mixer.rng.fork())),
        },
        MixerCommand::SetVolume(volume) => mixer.target_volume = volume,
        MixerCommand::SetMusic(controls) => mixer.music.controls = controls,
        MixerCommand::PlayPhrase(phrase) => mixer.music.next_phrase = Some(phrase),
        MixerCommand::DuckMusic(seconds) => duck_music(&mut mixer.music, seconds),
    }
}

/// Fills `frames` with the next left and right samples, all between -1 and 1.
pub fn mix_frames(mixer: &mut Mixer, frames: &mut [[f32; 2]]) {
    frames.fill([0.0; 2]);
    render_music(&mut mixer.music, frames);
    if mixer.voices.iter().all(Option::is_none) && frames.iter().all(|frame| *frame == [0.0; 2]) {
        (mixer.volume, mixer.peak) = (mixer.target_volume, 0.0);
        return;
    }
    render_voices(&mut mixer.voices, frames, mixer.sample_rate);
    let peak_decay = 1.0 - 1.0 / (LIMITER_RELEASE_SECONDS * mixer.sample_rate);
    let slew = 1.0 / (VOLUME_SLEW_SECONDS * mixer.sample_rate);
    for frame in frames {
        // No sample exceeds `peak`, so this soft-knee gain keeps every magnitude below 1.
        mixer.peak = (mixer.peak * peak_decay).max(frame[0].abs()).max(frame[1].abs());
        mixer.volume += (mixer.target_volume - mixer.volume).clamp(-slew, slew);
        let gain = mixer.volume / (1.0 + mixer.peak * mixer.peak).sqrt();
        *frame = frame.map(|sample| sample * gain);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::audio::synth::testing::*;
    use crate::audio::synth::{Pitch, Tone, Waveform};

    const TRIANGLE_TONE: Tone =
        Tone { waveform: Waveform::Triangle, pitch: Pitch::Constant(100.0), amplitude: 0.5, ..Tone::DEFAULT };
    const SHORT_TONE: Tone = Tone { seconds: 0.103, ..TRIANGLE_TONE };

    #[test]
    fn frequency_and_duration_are_independent_of_sample_rate() {
        for rate in [22_050, 44_100, 96_000] {
            let (mut mixer, mut frames) = (Mixer::new(rate), vec![[9.0; 2]; rate as usize]);
            apply_command(
                &mut mixer,
                MixerCommand::Play(Note::centred(&Tone { seconds: 0.5, ..Tone::DEFAULT })),
            );
            mix_frames(&mut mixer, &mut frames);
            assert!(count_cycles(&frames[..rate as usize / 2]).abs_diff(220) <= 1);
            assert!(frames[rate as usize * 54 / 100..].iter().all(|frame| *frame == [0.0; 2]));
            assert!(mixer.voices.iter().all(Option::is_none));
        }
    }

    #[test]
    fn pan_sets_channel_gain_ratio() {
        let frames = render_commands(
            &mut Mixer::new(SAMPLE_RATE),
            &[MixerCommand::Play(Note { pan: -0.8, ..Note::centred(&SHORT_TONE) })],
            0.1,
        );
        assert!(
            frames.iter().all(|[left, right]| (left - 3.0 * right).abs() < 1e-3)
                && compute_rms(&frames) > 0.1
        );
    }

    #[test]
    fn commands_cause_no_discontinuity() {
        let (mut mixer, note) = (Mixer::new(SAMPLE_RATE), Note::centred(&TRIANGLE_TONE));
        let commands = [
            MixerCommand::SetHeldNote(0, Some(note)),
            MixerCommand::SetHeldNote(0, Some(Note { pan: 1.0, ..note })),
            MixerCommand::SetHeldNote(0, Some(note)),
            MixerCommand::SetVolume(0.0),
            MixerCommand::SetVolume(1.0),
            MixerCommand::SetHeldNote(0, None),
            MixerCommand::Play(Note::centred(&SHORT_TONE)),
            MixerCommand::SetVolume(1.0),
        ];
        let frames: Vec<_> = commands
            .into_iter()
            .flat_map(|command| render_commands(&mut mixer, &[command], 0.0851))
            .collect();
        assert!(find_max_sample_delta(&frames) < 0.012, "{}", find_max_sample_delta(&frames));
        assert_eq!(frames.last(), Some(&[0.0; 2]));
    }

    #[test]
    fn voice_overload_does_not_clip_click_or_block_later_notes() {
        let mut mixer = Mixer::new(SAMPLE_RATE);
        let frames: Vec<_> = (0..10)
            .flat_map(|_| {
                render_commands(&mut mixer, &[MixerCommand::Play(Note::centred(&SHORT_TONE)); 1000], 0.04)
            })
            .collect();
        assert!(frames.iter().flatten().all(|sample| sample.abs() < 1.0) && compute_rms(&frames) > 0.3);
        assert!(find_max_sample_delta(&frames) < 0.2, "{}", find_max_sample_delta(&frames));
        apply_command(&mut mixer, MixerCommand::Play(Note::centred(&TRIANGLE_TONE)));
        assert!(compute_rms(&render_commands(&mut mixer, &[], 1.0)[40_000..]) > 0.1);
    }

    #[test]
    fn a_quiet_gated_note_outlasts_a_flood_of_louder_noise() {
        const WARNING: Tone = Tone { amplitude: 0.08, seconds: 1.0, gate_seconds: 0.05, ..TRIANGLE_TONE };
        const NOISE: Tone = Tone { waveform: Waveform::Noise, ..SHORT_TONE };
        let mut mixer = Mixer::new(SAMPLE_RATE);
        apply_command(&mut mixer, MixerCommand::Play(Note::centred(&WARNING)));
        for _ in 0..40 {
            render_commands(&mut mixer, &[MixerCommand::Play(Note::centred(&NOISE)); 2], 0.008);
        }
        assert!(compute_rms(slice_seconds(&render_commands(&mut mixer, &[], 0.6), 0.3, 0.6)) > 0.02);
    }
}
