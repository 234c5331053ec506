//! The music's part of the mix: a repeating song, a phrase that plays once over it, volume and ducking.

use super::sequencer::{Sequencer, play_step, release_voices, render_sequencer, set_song};
use super::song::{STEPS_PER_BAR, STEPS_PER_BEAT, Song};

/// -9 dB.
const DUCKED_GAIN: f32 = 0.35;
/// The song's gain while a phrase plays.
const UNDER_PHRASE_GAIN: f32 = 0.3;
/// The time for a gain to fall from 1 to 0.
const GAIN_FALL_SECONDS: f32 = 0.04;
/// The time for a gain to rise from 0 to 1.
const GAIN_RISE_SECONDS: f32 = 0.4;

/// The music that should be playing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MusicControls {
    /// Another song starts on the next beat. `None` fades out at once.
    pub song: Option<&'static Song>,
    /// Selects the song's tracks. They follow a rise on the next beat, and a fall by one level per bar.
    pub intensity: u8,
    /// Whether the song is silent and keeps its position.
    pub is_paused: bool,
    /// The gain of the song and the phrases, from 0 to 1.
    pub volume: f32,
}

pub(super) struct MusicBus {
    pub controls: MusicControls,
    /// Starts when the current phrase ends.
    pub next_phrase: Option<&'static Song>,
    song: Sequencer,
    phrase: Sequencer,
    /// The highest requested intensity in the current bar.
    peak_intensity: u8,
    duck_frames_left: usize,
    song_gain: f32,
    gain: f32,
    sample_rate: f32,
}

impl MusicBus {
    pub fn new(sample_rate: u32) -> Self {
        Self {
            controls: MusicControls::default(),
            next_phrase: None,
            song: Sequencer::new(sample_rate),
            phrase: Sequencer::new(sample_rate),
            peak_intensity: 0,
            duck_frames_left: 0,
            song_gain: 1.0,
            gain: 0.0,
            sample_rate: sample_rate as f32,
        }
    }
}

/// Lowers the music for at least `seconds`.
pub(super) fn duck_music(bus: &mut MusicBus, seconds: f32) {
    bus.duck_frames_left = bus.duck_frames_left.max((seconds * bus.sample_rate) as usize);
}

/// Writes the music to `frames`, which must be silent.
pub(super) fn render_music(bus: &mut MusicBus, mut frames: &mut [[f32; 2]]) {
    while !frames.is_empty() {
        update_phrase(bus);
        update_song(bus);
        // A counter at 0 is idle, since a due step has just been played.
        let counters = [bus.song.frames_left, bus.phrase.frames_left, bus.duck_frames_left];
        let frame_count = counters.into_iter().filter(|&count| count > 0).fold(frames.len(), usize::min);
        let span;
        (span, frames) = frames.split_at_mut(frame_count);

        render_sequencer(&mut bus.song, span);
        let song_gain = if bus.phrase.song.is_some() { UNDER_PHRASE_GAIN } else { 1.0 };
        apply_gain(span, &mut bus.song_gain, song_gain, bus.sample_rate);
        render_sequencer(&mut bus.phrase, span);
        let gain = bus.controls.volume * if bus.duck_frames_left > 0 { DUCKED_GAIN } else { 1.0 };
        apply_gain(span, &mut bus.gain, gain, bus.sample_rate);
        bus.duck_frames_left = bus.duck_frames_left.saturating_sub(frame_count);
    }
}

fn update_phrase(bus: &mut MusicBus) {
    let sequencer = &mut bus.phrase;
    if sequencer.frames_left > 0 {
        return;
    }
    if sequencer.song.is_none_or(|phrase| sequencer.step == phrase.count_steps()) {
        set_song(sequencer, bus.next_phrase.take());
    }
    if let Some(phrase) = sequencer.song {
        play_step(sequencer, phrase);
    }
}

fn update_song(bus: &mut MusicBus) {
    let (sequencer, controls) = (&mut bus.song, bus.controls);
    let Some(requested_song) = controls.song else { return set_song(sequencer, None) };
    let is_other_song = sequencer.song.is_none_or(|song| song.title != requested_song.title);
    if controls.is_paused {
        // Another song must not wait for a beat of this one after the pause.
        return if is_other_song { set_song(sequencer, None) } else { release_voices(sequencer) };
    }
    bus.peak_intensity = bus.peak_intensity.max(controls.intensity);
    if sequencer.frames_left > 0 {
        return;
    }
    if sequencer.step.is_multiple_of(STEPS_PER_BEAT) {
        if is_other_song && bus.phrase.song.is_none() {
            set_song(sequencer, Some(requested_song));
            (sequencer.intensity, bus.peak_intensity) = (controls.intensity, controls.intensity);
        }
        sequencer.intensity = sequencer.intensity.max(bus.peak_intensity);
    }
    if sequencer.step.is_multiple_of(STEPS_PER_BAR) {
        sequencer.intensity -= u8::from(bus.peak_intensity < sequencer.intensity);
        bus.peak_intensity = controls.intensity;
    }
    if let Some(song) = sequencer.song {
        play_step(sequencer, song);
    }
}

/// Multiplies `frames` by `gain`, while moving it toward `target_gain`.
fn apply_gain(frames: &mut [[f32; 2]], gain: &mut f32, target_gain: f32, sample_rate: f32) {
    let [max_fall, max_rise] =
        [GAIN_FALL_SECONDS, GAIN_RISE_SECONDS].map(|seconds| 1.0 / (seconds * sample_rate));
    for frame in frames {
        *gain = target_gain.max(*gain - max_fall).min(*gain + max_rise);
        *frame = frame.map(|sample| sample * *gain);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::audio::synth::MixerCommand::{DuckMusic, PlayPhrase, SetMusic};
    use crate::audio::synth::testing::*;
    use crate::audio::synth::*;

    const TRIANGLE: Tone = Tone { waveform: Waveform::Triangle, ..Tone::DEFAULT };
    const MELODY: Track = Track {
        instrument: Note::centred(&TRIANGLE),
        source: Source::Melody { semitones: 0, delay_steps: 0 },
        intensity_limits: [0, u8::MAX],
        bar_mask: u8::MAX,
    };
    /// A bar lasts 1 s.
    const LOW_SONG: Song = Song {
        title: "low",
        tempo_bpm: 240,
        sections: &[Section {
            bars: &[parse_bar("Am", "A3:16"), parse_bar("Am", "E4:16")],
            parts: &[&[MELODY]],
        }],
    };
    const HIGH_SONG: Song = Song {
        title: "high",
        sections: &[Section { bars: &[parse_bar("Am", "A5:16")], parts: &[&[MELODY]] }],
        ..LOW_SONG
    };

    fn make_controls(song: &'static Song) -> MusicControls {
        MusicControls { song: Some(song), intensity: 0, is_paused: false, volume: 1.0 }
    }

    /// Returns a mixer that has played `LOW_SONG` for 0.55 s.
    fn start_low_song() -> Mixer {
        let mut mixer = Mixer::new(SAMPLE_RATE);
        render_commands(&mut mixer, &[SetMusic(make_controls(&LOW_SONG))], 0.55);
        mixer
    }

    #[track_caller]
    fn assert_frequency(frames: &[[f32; 2]], from: f32, to: f32, expected_hz: f32) {
        let found_hz = count_cycles(slice_seconds(frames, from, to)) as f32 / (to - from);
        assert!(
            (found_hz - expected_hz).abs() * (to - from) <= 1.1,
            "expected {expected_hz} Hz, found {found_hz}"
        );
    }

    #[test]
    fn every_note_starts_at_its_exact_frame_for_any_buffer_size() {
        const SONG: Song = Song {
            title: "clicks",
            tempo_bpm: 133,
            sections: &[Section {
                bars: &[parse_bar("C", "r:16")],
                parts: &[&[Track {
                    instrument: Note::centred(&Tone { seconds: 0.01, ..TRIANGLE }),
                    source: Source::Drum(parse_pattern(b"9999999999999999")),
                    ..MELODY
                }]],
            }],
        };
        for (sample_rate, buffer_size) in [(48_000, 1), (44_100, 333), (22_050, 8192)] {
            let (mut bus, mut frames) =
                (MusicBus::new(sample_rate), vec![[0.0; 2]; 3 * sample_rate as usize]);
            bus.controls = make_controls(&SONG);
            frames.chunks_mut(buffer_size).for_each(|buffer| render_music(&mut bus, buffer));
            let is_onset = |&index: &usize| {
                frames[index][0] != 0.0
                    && frames[index.saturating_sub(9)..index].iter().all(|frame| frame[0] == 0.0)
            };
            let onsets: Vec<_> = (0..frames.len()).filter(is_onset).collect();
            assert_eq!(onsets, Vec::from_fn(27, |step| step * 15 * sample_rate as usize / 133));
        }
    }

    #[test]
    fn a_song_plays_its_pitches_and_repeats() {
        let frames =
            render_commands(&mut Mixer::new(SAMPLE_RATE), &[SetMusic(make_controls(&LOW_SONG))], 3.0);
        for (start, expected_hz) in [(0.0, 220.0), (1.0, 329.6), (2.0, 220.0)] {
            assert_frequency(&frames, start + 0.05, start + 0.95, expected_hz);
        }
    }

    #[test]
    fn another_song_starts_on_the_next_beat_without_a_click() {
        let frames = render_commands(&mut start_low_song(), &[SetMusic(make_controls(&HIGH_SONG))], 0.5);
        assert_frequency(&frames, 0.0, 0.2, 220.0);
        assert_frequency(&frames, 0.205, 0.5, 880.0);
        // A triangle wave at 880 Hz and amplitude 0.1 changes by 0.0073 per frame.
        assert!(find_max_sample_delta(&frames) < 0.009, "{}", find_max_sample_delta(&frames));
    }

    #[test]
    fn intensity_rises_on_the_next_beat_and_falls_by_one_level_per_bar() {
        let mut bus = MusicBus::new(1000);
        let mut run_until = |intensity, frame_count| {
            bus.controls = MusicControls { intensity, ..make_controls(&LOW_SONG) };
            render_music(&mut bus, &mut vec![[0.0; 2]; frame_count]);
            bus.song.intensity
        };
        let requests = [(1, 100), (3, 10), (1, 140), (1, 1), (1, 1749), (1, 1), (1, 999), (1, 1), (1, 5000)];
        assert_eq!(
            requests.map(|(intensity, count)| run_until(intensity, count)),
            [1, 1, 1, 3, 3, 2, 2, 1, 1]
        );
    }

    #[test]
    fn ducking_lowers_the_music_by_9_db_and_recovers_without_a_click() {
        let [normal, ducked] = [&[][..], &[DuckMusic(0.3), DuckMusic(0.1)]]
            .map(|commands| render_commands(&mut start_low_song(), commands, 0.8));
        let compute_ratio = |from, to| {
            compute_rms(slice_seconds(&ducked, from, to)) / compute_rms(slice_seconds(&normal, from, to))
        };
        assert!((compute_ratio(0.04, 0.3) - 0.35).abs() < 0.01, "{}", compute_ratio(0.04, 0.3));
        assert!((compute_ratio(0.6, 0.8) - 1.0).abs() < 0.01, "{}", compute_ratio(0.6, 0.8));
        assert!(find_max_sample_delta(&ducked) < 0.004);
    }

    #[test]
    fn a_paused_song_is_silent_and_keeps_its_position() {
        let (mut mixer, controls) = (start_low_song(), make_controls(&LOW_SONG));
        let paused =
            render_commands(&mut mixer, &[SetMusic(MusicControls { is_paused: true, ..controls })], 1.3);
        assert!(
            compute_rms(slice_seconds(&paused, 0.05, 1.3)) == 0.0 && find_max_sample_delta(&paused) < 0.003
        );
        assert_frequency(&render_commands(&mut mixer, &[SetMusic(controls)], 1.4), 0.45, 1.4, 329.6);
    }

    #[test]
    fn phrases_play_once_in_order_and_a_song_waits_for_them() {
        let mut mixer = Mixer::new(SAMPLE_RATE);
        let commands = [PlayPhrase(&HIGH_SONG), SetMusic(make_controls(&HIGH_SONG))];
        assert_frequency(&render_commands(&mut mixer, &commands, 0.5), 0.0, 0.5, 880.0);
        let frames = render_commands(&mut mixer, &[PlayPhrase(&LOW_SONG)], 3.4);
        for (from, to, expected_hz) in
            [(0.0, 0.45, 880.0), (0.55, 1.45, 220.0), (1.55, 2.45, 329.6), (2.55, 3.4, 880.0)]
        {
            assert_frequency(&frames, from, to, expected_hz);
        }
    }

    #[test]
    fn the_music_volume_does_not_affect_effects() {
        let silent_music = SetMusic(MusicControls { volume: 0.0, ..make_controls(&LOW_SONG) });
        let effect = MixerCommand::Play(Note::centred(&TRIANGLE));
        let [alone, mixed] = [&[effect][..], &[effect, silent_music, PlayPhrase(&HIGH_SONG), DuckMusic(1.0)]]
            .map(|commands| render_commands(&mut Mixer::new(SAMPLE_RATE), commands, 0.2));
        assert!(alone == mixed && compute_rms(&mixed) > 0.05);
    }
}
