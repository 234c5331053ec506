//! One playing note: oscillator, filter and envelope.

use super::tone::{Filter, Note, Pitch, Waveform};
use crate::math::lerp;
use fastrand::Rng;
use std::f32::consts::{FRAC_1_SQRT_2, PI};

/// The number of frames per update of the frequency and the envelope.
const BLOCK_FRAMES: usize = 32;
/// One noise among many is not missed, unlike a pitched note of the same amplitude.
const NOISE_PRIORITY_FACTOR: f32 = 0.1;
/// A gain below the resolution of a 16-bit sample.
const SILENCE_THRESHOLD: f32 = 1e-5;

#[derive(Clone)]
pub(super) struct Voice {
    pub note: Note,
    /// If set, the target amplitude is 0.
    pub released: bool,
    /// Multiplies the tone's frequency.
    pub frequency_ratio: f32,
    /// The age at which the note ends, if its tone is longer.
    pub max_seconds: f32,
    /// In `f64`, because a held note can last for hours.
    age_seconds: f64,
    /// The position in the oscillator's cycle, from 0 to 1.
    phase: f32,
    noise: f32,
    rng: Rng,
    /// The two integrator states of a state-variable filter.
    filter_state: [f32; 2],
    /// The current smoothed gains of the left and right channels.
    gains: [f32; 2],
}

impl Voice {
    pub fn new(note: Note, rng: Rng) -> Self {
        Self {
            note,
            released: false,
            frequency_ratio: 1.0,
            max_seconds: f32::INFINITY,
            age_seconds: 0.0,
            phase: 0.0,
            noise: 0.0,
            rng,
            filter_state: [0.0; 2],
            gains: [0.0; 2],
        }
    }

    fn compute_envelope(&self) -> f32 {
        let tone = self.note.tone;
        tone.amplitude * self.note.gain * libm::expf(-self.age_seconds as f32 / tone.decay_seconds)
    }

    /// Returns the target amplitude, before smoothing and panning.
    fn compute_amplitude(&self) -> f32 {
        let gated_off = (self.age_seconds as f32 / self.note.tone.gate_seconds) as u32 % 2 == 1;
        if self.is_ending() || gated_off { 0.0 } else { self.compute_envelope() }
    }

    /// The voice with the lowest priority is released first. It ignores the gate, which is off only briefly.
    pub fn compute_priority(&self) -> f32 {
        let is_noise = self.note.tone.waveform == Waveform::Noise;
        self.compute_envelope() * if is_noise { NOISE_PRIORITY_FACTOR } else { 1.0 }
    }

    pub fn is_ending(&self) -> bool {
        self.released || self.age_seconds >= self.note.tone.seconds.min(self.max_seconds).into()
    }

    fn has_ended(&self) -> bool {
        self.is_ending() && self.gains.iter().all(|&gain| gain < SILENCE_THRESHOLD)
    }

    fn compute_frequency(&self) -> f32 {
        match self.note.tone.pitch {
            Pitch::Constant(frequency_hz) => frequency_hz,
            Pitch::Sweep(from, to) => {
                lerp(from, to, (self.age_seconds as f32 / self.note.tone.seconds).min(1.0))
            }
            Pitch::Vibrato(low, high, rate) => {
                lerp(high, low, evaluate_triangle((self.age_seconds * f64::from(rate)).fract() as f32))
            }
        }
    }
}

/// Returns 1 at `phase` 0, 0 at `phase` 0.5, and 1 at `phase` 1.
fn evaluate_triangle(phase: f32) -> f32 {
    (2.0 * phase - 1.0).abs()
}

/// Adds the output of `voices` to `frames`, and frees the slots of those that have ended.
pub(super) fn render_voices(voices: &mut [Option<Voice>], frames: &mut [[f32; 2]], sample_rate: f32) {
    for slot in voices {
        if let Some(voice) = slot {
            frames.chunks_mut(BLOCK_FRAMES).for_each(|block| render_block(voice, block, sample_rate));
        }
        slot.take_if(|voice| voice.has_ended());
    }
}

/// Adds the voice's output to `frames`, which must be at most [`BLOCK_FRAMES`] long.
fn render_block(voice: &mut Voice, frames: &mut [[f32; 2]], sample_rate: f32) {
    let (tone, amplitude, pan) =
        (voice.note.tone, voice.compute_amplitude(), voice.note.pan.clamp(-1.0, 1.0));
    let target_gains = [1.0 - pan, 1.0 + pan].map(|power| power.sqrt() * amplitude);
    let slew = 1.0 / (tone.slew_seconds * sample_rate);
    let phase_step = voice.compute_frequency() * voice.frequency_ratio / sample_rate;
    let (frequency_hz, damping, [low_gain, band_gain]) = match tone.filter {
        Filter::LowPass(frequency_hz) => (frequency_hz, 1.0 / FRAC_1_SQRT_2, [1.0, 0.0]),
        Filter::BandPass(frequency_hz, q) => (frequency_hz, 1.0 / q, [0.0, 1.0 / q]),
    };
    let integrator_gain = libm::tanf(PI * (frequency_hz / sample_rate).min(0.45));
    let feedback = 1.0 / (1.0 + integrator_gain * (integrator_gain + damping));

    for frame in frames.iter_mut() {
        let input = step_oscillator(voice, tone.waveform, phase_step);
        let [band_state, low_state] = voice.filter_state;
        let band = (band_state + integrator_gain * (input - low_state)) * feedback;
        let low = low_state + integrator_gain * band;
        voice.filter_state = [2.0 * band - band_state, 2.0 * low - low_state];
        for channel in 0..2 {
            voice.gains[channel] += (target_gains[channel] - voice.gains[channel]) * slew;
            frame[channel] += (low * low_gain + band * band_gain) * voice.gains[channel];
        }
    }
    // Flush tiny gains to zero before they decay to denormals, which are slow.
    voice.gains = voice.gains.map(|gain| if gain < SILENCE_THRESHOLD / 10.0 { 0.0 } else { gain });
    voice.age_seconds += frames.len() as f64 / f64::from(sample_rate);
}

#[inline]
fn step_oscillator(voice: &mut Voice, waveform: Waveform, phase_step: f32) -> f32 {
    voice.phase += phase_step;
    if voice.phase >= 1.0 {
        voice.phase = voice.phase.fract();
        voice.noise = voice.rng.f32() * 2.0 - 1.0;
    }
    match waveform {
        Waveform::Noise => voice.noise,
        Waveform::Triangle => 2.0 * evaluate_triangle(voice.phase) - 1.0,
        // The difference of two sawtooth waves has no DC offset at any `duty_cycle`.
        Waveform::Pulse(duty_cycle) => {
            evaluate_sawtooth(voice.phase + f32::from(voice.phase < duty_cycle) - duty_cycle, phase_step)
                - evaluate_sawtooth(voice.phase, phase_step)
        }
    }
}

/// A sawtooth wave whose discontinuity is smoothed over two samples (PolyBLEP) to reduce aliasing.
#[inline]
fn evaluate_sawtooth(phase: f32, phase_step: f32) -> f32 {
    let residual = |distance: f32| (1.0 - distance / phase_step).max(0.0) * (1.0 - distance / phase_step);
    2.0 * phase - 1.0 + residual(phase) - residual(1.0 - phase)
}
