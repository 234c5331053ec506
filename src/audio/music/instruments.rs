//! The synthesis parameters of the music's instruments. Each pitched one is tuned to A4.

use crate::audio::synth::Filter::{BandPass, LowPass};
use crate::audio::synth::Pitch::{Constant, Sweep, Vibrato};
use crate::audio::synth::Waveform::{Noise, Pulse, Triangle};
use crate::audio::synth::{Note, Tone};

const fn make_instrument(pan: f32, tone: &'static Tone) -> Note {
    Note { tone, pan, gain: 1.0 }
}

const NOISE: Tone =
    Tone { waveform: Noise, pitch: Constant(20_000.0), slew_seconds: 0.0005, ..Tone::DEFAULT };

pub const KICK: Note = make_instrument(
    0.0,
    &Tone {
        waveform: Triangle,
        pitch: Sweep(150.0, 20.0),
        filter: LowPass(900.0),
        amplitude: 0.55,
        seconds: 0.13,
        decay_seconds: 0.07,
        slew_seconds: 0.001,
        ..Tone::DEFAULT
    },
);
pub const SNARE: Note = make_instrument(
    0.1,
    &Tone { filter: BandPass(1900.0, 0.5), amplitude: 0.55, seconds: 0.22, decay_seconds: 0.06, ..NOISE },
);
pub const TOM: Note = make_instrument(
    -0.3,
    &Tone {
        waveform: Triangle,
        pitch: Sweep(230.0, 110.0),
        amplitude: 0.3,
        seconds: 0.16,
        decay_seconds: 0.07,
        ..Tone::DEFAULT
    },
);
pub const HI_HAT: Note = make_instrument(
    0.35,
    &Tone { filter: BandPass(9000.0, 1.5), amplitude: 0.22, seconds: 0.09, decay_seconds: 0.022, ..NOISE },
);
pub const CYMBAL: Note = make_instrument(
    -0.3,
    &Tone { filter: BandPass(6500.0, 0.9), amplitude: 0.14, seconds: 1.6, decay_seconds: 0.4, ..NOISE },
);

pub const BASS: Note = make_instrument(
    0.0,
    &Tone {
        waveform: Pulse(0.35),
        filter: LowPass(650.0),
        amplitude: 0.14,
        decay_seconds: 0.35,
        slew_seconds: 0.004,
        ..Tone::DEFAULT
    },
);
pub const QUIET_BASS: Note = Note { gain: 0.75, ..BASS };
pub const SOFT_BASS: Note = make_instrument(
    0.0,
    &Tone {
        waveform: Pulse(0.4),
        filter: LowPass(330.0),
        amplitude: 0.1,
        decay_seconds: 2.5,
        slew_seconds: 0.015,
        ..Tone::DEFAULT
    },
);
pub const LEFT_PAD: Note = make_instrument(
    -0.8,
    &Tone {
        waveform: Pulse(0.3),
        pitch: Constant(438.8),
        filter: LowPass(900.0),
        amplitude: 0.02,
        slew_seconds: 0.06,
        ..Tone::DEFAULT
    },
);
/// The two pads are detuned in opposite directions, for a chorus effect.
pub const RIGHT_PAD: Note =
    Note { tone: &Tone { pitch: Constant(441.2), ..*LEFT_PAD.tone }, pan: 0.8, ..LEFT_PAD };
pub const PLUCK: Note = make_instrument(
    -0.45,
    &Tone {
        waveform: Pulse(0.2),
        filter: LowPass(2400.0),
        amplitude: 0.065,
        decay_seconds: 0.11,
        slew_seconds: 0.003,
        ..Tone::DEFAULT
    },
);
pub const STAB: Note = Note { gain: 0.6, pan: 0.45, ..PLUCK };

pub const SOFT_LEAD: Note = make_instrument(
    0.0,
    &Tone {
        waveform: Triangle,
        pitch: Vibrato(438.0, 442.0, 5.0),
        amplitude: 0.17,
        decay_seconds: 1.3,
        slew_seconds: 0.01,
        ..Tone::DEFAULT
    },
);
pub const BRIGHT_LEAD: Note = make_instrument(
    0.0,
    &Tone {
        waveform: Pulse(0.3),
        pitch: Vibrato(437.0, 443.0, 6.0),
        filter: LowPass(3200.0),
        amplitude: 0.14,
        decay_seconds: 1.1,
        slew_seconds: 0.005,
        ..Tone::DEFAULT
    },
);
pub const BELL: Note = make_instrument(
    -0.3,
    &Tone { waveform: Triangle, amplitude: 0.08, decay_seconds: 0.35, slew_seconds: 0.004, ..Tone::DEFAULT },
);
pub const ECHO: Note = Note { gain: 0.27, pan: 0.7, ..SOFT_LEAD };
