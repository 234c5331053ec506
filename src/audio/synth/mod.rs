//! A synthesizer: tones and songs described as data, and a mixer that plays them. It does not depend on the game.

mod mixer;
mod music_bus;
mod sequencer;
mod song;
#[cfg(test)]
pub(crate) mod testing;
mod tone;
mod voice;

pub use mixer::{HELD_CHANNEL_COUNT, Mixer, MixerCommand, apply_command, mix_frames};
pub use music_bus::MusicControls;
#[cfg(test)]
pub use sequencer::for_each_note;
pub use song::{Bar, Section, Song, Source, Track, parse_bar, parse_pattern};
pub use tone::{Filter, Note, Pitch, Tone, Waveform};
