//! Synthesis parameters.

/// The shape of an oscillator's cycle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Waveform {
    /// A pulse wave with this duty cycle; 0.5 is a square wave.
    Pulse(f32),
    /// A symmetric triangle wave.
    Triangle,
    /// Sample-and-hold noise: one random value per cycle.
    Noise,
}

/// The oscillator's frequency over time. All values are in hertz.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pitch {
    /// A fixed frequency.
    Constant(f32),
    /// A linear sweep from the first frequency to the second over [`Tone::seconds`].
    Sweep(f32, f32),
    /// Triangle modulation between the first and second frequencies, at the rate given by the third.
    Vibrato(f32, f32, f32),
}

/// The filter applied to the oscillator's output.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Filter {
    /// A low-pass filter with this cutoff in hertz.
    LowPass(f32),
    /// A band-pass filter with this centre frequency in hertz and this Q.
    BandPass(f32, f32),
}

/// The oscillator, filter and envelope parameters of one sound.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tone {
    /// The oscillator's waveform.
    pub waveform: Waveform,
    /// The oscillator's frequency over time.
    pub pitch: Pitch,
    /// The filter after the oscillator.
    pub filter: Filter,
    /// The envelope's initial amplitude.
    pub amplitude: f32,
    /// The duration; infinite for a held note.
    pub seconds: f32,
    /// The time constant of the envelope's exponential decay.
    pub decay_seconds: f32,
    /// The half-period of an on/off gate; infinite for no gating.
    pub gate_seconds: f32,
    /// The time constant of the attack and the release, which prevent clicks.
    pub slew_seconds: f32,
}

impl Tone {
    /// A 440 Hz square wave with no end, decay or gate: the base for struct update syntax.
    pub const DEFAULT: Self = Self {
        waveform: Waveform::Pulse(0.5),
        pitch: Pitch::Constant(440.0),
        filter: Filter::LowPass(6000.0),
        amplitude: 0.1,
        seconds: f32::INFINITY,
        decay_seconds: f32::INFINITY,
        gate_seconds: f32::INFINITY,
        slew_seconds: 0.002,
    };
}

/// A tone with a stereo position and a gain.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Note {
    /// The synthesis parameters.
    pub tone: &'static Tone,
    /// From -1 on the left to 1 on the right.
    pub pan: f32,
    /// Multiplies [`Tone::amplitude`].
    pub gain: f32,
}

impl Note {
    /// Creates a note with `pan` 0 and `gain` 1.
    pub const fn centred(tone: &'static Tone) -> Self {
        Self { tone, pan: 0.0, gain: 1.0 }
    }
}
