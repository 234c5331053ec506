//! The synthesis parameters of every sound. The arcade cabinet's sounds follow MAME's model of its circuit.

use crate::audio::synth::Filter::{BandPass, LowPass};
use crate::audio::synth::Pitch::{Constant, Sweep, Vibrato};
use crate::audio::synth::Tone;
use crate::audio::synth::Waveform::{Noise, Pulse, Triangle};

const fn make_heartbeat(frequency_hz: f32) -> Tone {
    Tone {
        pitch: Constant(frequency_hz),
        filter: LowPass(480.0),
        amplitude: 0.3,
        seconds: 0.065,
        ..Tone::DEFAULT
    }
}

pub const HEARTBEATS: [Tone; 2] = [make_heartbeat(82.0), make_heartbeat(87.0)];

pub const SHIP_FIRE: Tone = Tone {
    waveform: Pulse(0.3),
    pitch: Sweep(820.0, 110.0),
    amplitude: 0.16,
    seconds: 0.28,
    decay_seconds: 0.081,
    ..Tone::DEFAULT
};
pub const SAUCER_FIRE: Tone =
    Tone { pitch: Sweep(830.0, 630.0), amplitude: 0.08, decay_seconds: 0.3, ..SHIP_FIRE };

pub const LARGE_SAUCER: Tone =
    Tone { waveform: Triangle, pitch: Vibrato(500.0, 1420.0, 5.75), amplitude: 0.08, ..Tone::DEFAULT };
pub const SMALL_SAUCER: Tone = Tone { pitch: Vibrato(750.0, 1670.0, 8.25), ..LARGE_SAUCER };

/// Two noise layers: the cabinet's at 90 Hz, and one at 380 Hz for small speakers that cannot reproduce the first.
pub const THRUST: [Tone; 2] = [
    Tone {
        waveform: Noise,
        pitch: Constant(12_000.0),
        filter: BandPass(90.0, 7.6),
        amplitude: 3.5,
        ..Tone::DEFAULT
    },
    Tone {
        waveform: Noise,
        pitch: Constant(12_000.0),
        filter: BandPass(380.0, 0.9),
        amplitude: 0.2,
        ..Tone::DEFAULT
    },
];

const fn make_explosion(frequency_hz: f32, amplitude: f32) -> Tone {
    Tone {
        waveform: Noise,
        pitch: Constant(frequency_hz),
        filter: LowPass(frequency_hz * 0.6),
        amplitude,
        seconds: 1.0,
        decay_seconds: 0.24,
        ..Tone::DEFAULT
    }
}

/// Large, medium and small.
pub const EXPLOSIONS: [Tone; 3] =
    [make_explosion(1000.0, 0.62), make_explosion(2400.0, 0.46), make_explosion(4000.0, 0.34)];
pub const SHIP_EXPLOSION: Tone = Tone { seconds: 1.8, decay_seconds: 0.42, ..make_explosion(800.0, 0.85) };

pub const BONUS_SHIP: Tone =
    Tone { pitch: Constant(3000.0), amplitude: 0.05, seconds: 1.4, gate_seconds: 0.065, ..Tone::DEFAULT };

pub const HYPERSPACE_JUMP: Tone = Tone {
    waveform: Triangle,
    pitch: Sweep(260.0, 2200.0),
    amplitude: 0.16,
    seconds: 0.3,
    decay_seconds: 0.16,
    ..Tone::DEFAULT
};
pub const SHIP_SPAWN: Tone = Tone { pitch: Sweep(1300.0, 330.0), amplitude: 0.12, ..HYPERSPACE_JUMP };

pub const VOLATILE_EXPLOSION: Tone = Tone {
    pitch: Sweep(5000.0, 500.0),
    filter: BandPass(900.0, 1.2),
    seconds: 0.6,
    decay_seconds: 0.16,
    ..make_explosion(1000.0, 1.1)
};
pub const SHIELD: Tone = Tone { pitch: Vibrato(230.0, 262.0, 9.0), amplitude: 0.07, ..LARGE_SAUCER };
pub const PICKUP: Tone = Tone {
    pitch: Sweep(700.0, 2100.0),
    gate_seconds: 0.04,
    seconds: 0.36,
    decay_seconds: 0.4,
    ..HYPERSPACE_JUMP
};

pub const MENU_MOVE: Tone =
    Tone { pitch: Constant(660.0), amplitude: 0.14, seconds: 0.07, decay_seconds: 0.03, ..HYPERSPACE_JUMP };
pub const MENU_ACCEPT: Tone =
    Tone { pitch: Sweep(660.0, 1320.0), seconds: 0.12, decay_seconds: 0.06, ..MENU_MOVE };

#[cfg(test)]
mod tests {
    use super::*;
    use crate::audio::synth::testing::*;
    use crate::audio::synth::{Mixer, MixerCommand, Note};

    fn render_tone(tone: &'static Tone) -> Vec<[f32; 2]> {
        render_commands(&mut Mixer::new(SAMPLE_RATE), &[MixerCommand::Play(Note::centred(tone))], 2.0)
    }

    #[test]
    fn tones_have_expected_frequency() {
        for (tone, from, to, frequency_hz) in [
            (&HEARTBEATS[0], 0.005, 0.065, 82.0),
            (&SHIP_FIRE, 0.0, 0.04, 769.0),
            (&SHIP_FIRE, 0.24, 0.28, 161.0),
            (&SAUCER_FIRE, 0.0, 0.28, 730.0),
            (&LARGE_SAUCER, 0.0, 4.0 / 5.75, 960.0),
            (&LARGE_SAUCER, 0.077, 0.097, 1367.0),
            (&SMALL_SAUCER, 0.0, 4.0 / 8.25, 1210.0),
            (&BONUS_SHIP, 0.0, 0.06, 3000.0),
        ] {
            let (found, expected) = (
                count_cycles(slice_seconds(&render_tone(tone), from, to)) as f32,
                frequency_hz * (to - from),
            );

            assert!((found - expected).abs() <= 1.5, "expected {expected} cycles, found {found}: {tone:?}");
        }
    }

    #[test]
    fn tones_have_expected_duration_and_end_in_silence() {
        for (tone, seconds) in [
            (&HEARTBEATS[1], 0.065),
            (&SHIP_FIRE, 0.28),
            (&SAUCER_FIRE, 0.28),
            (&EXPLOSIONS[0], 1.0),
            (&BONUS_SHIP, 1.365),
        ] {
            let frames = render_tone(tone);
            assert!(compute_rms(slice_seconds(&frames, seconds - 0.02, seconds)) > 1e-3, "{tone:?}");
            assert_eq!(compute_rms(slice_seconds(&frames, seconds + 0.04, 2.0)), 0.0, "{tone:?}");
        }
    }

    #[test]
    fn bonus_tone_is_gated_and_shot_tone_decays() {
        let [bonus, shot] = [&BONUS_SHIP, &SHIP_FIRE].map(render_tone);
        assert!(
            compute_rms(slice_seconds(&bonus, 0.09, 0.125)) < 1e-4
                && compute_rms(slice_seconds(&bonus, 0.14, 0.19)) > 0.03
        );
        let ratio =
            compute_rms(slice_seconds(&shot, 0.101, 0.141)) / compute_rms(slice_seconds(&shot, 0.02, 0.06));
        assert!((ratio - 0.37).abs() < 0.03, "{ratio}");
    }

    #[test]
    fn smaller_explosions_have_higher_frequency() {
        assert!(
            EXPLOSIONS
                .each_ref()
                .map(|tone| count_cycles(&render_tone(tone)))
                .is_sorted_by(|a, b| a * 5 < b * 4)
        );
    }

    #[test]
    fn bass_tones_are_audible_after_200_hz_high_pass() {
        for tone in [&HEARTBEATS[0], &THRUST[1], &EXPLOSIONS[0], &SHIP_EXPLOSION] {
            let mut frames = render_tone(tone);
            // Two high-pass stages at 200 Hz.
            for _ in 0..2 {
                frames.iter_mut().fold(0.0, |low, frame| {
                    frame[0] -= low;
                    low + frame[0] * 0.026
                });
            }
            assert!(compute_rms(slice_seconds(&frames, 0.0, 0.06)) > 0.015, "{tone:?}");
        }
    }

    #[test]
    fn thrust_spectrum_peaks_near_90_hz() {
        let frames = render_tone(&THRUST[0]);
        let measure_magnitude = |frequency_hz: u32| {
            let to_phasor = |(index, frame): (u32, &[f32; 2])| {
                crate::math::direction(
                    (index * frequency_hz % SAMPLE_RATE) as f32 * 360.0 / SAMPLE_RATE as f32,
                ) * frame[0]
            };
            (0..)
                .zip(&frames)
                .map(to_phasor)
                .fold(crate::math::Vec2::ZERO, |sum, phasor| sum + phasor)
                .length()
        };
        let [below, near, above] = [45, 90, 180]
            .map(|frequency_hz| (frequency_hz - 4..frequency_hz + 4).map(measure_magnitude).sum::<f32>());
        assert!(near > 4.0 * below.max(above), "{below} {near} {above}");
    }
}
