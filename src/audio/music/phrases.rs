//! The short phrases that play once.

use super::parts::{CHIME, FANFARE, LAMENT, PAD};
use crate::audio::synth::{Section, Song, parse_bar};

/// In C minor pentatonic, because it plays over any song.
pub const UPGRADE_PHRASE: Song = Song {
    title: "upgrade",
    tempo_bpm: 240,
    sections: &[Section {
        bars: &[parse_bar("Eb", "Bb4:1 Eb5:1 F5:1 G5:1 Bb5:2 G5:2 Eb6:8")],
        parts: &[CHIME],
    }],
};

/// In E flat major.
pub const RECORD_PHRASE: Song = Song {
    title: "record",
    tempo_bpm: 168,
    sections: &[Section {
        bars: &[
            parse_bar("Bb", "Bb4:2 D5:2 F5:2 Bb5:4 F5:2 G5:2 Ab5:2"),
            parse_bar("Eb", "G5:2 Eb5:1 G5:1 Bb5:12"),
        ],
        parts: &[FANFARE, PAD],
    }],
};

/// It rises from the chords of C minor to end in C major.
pub const WIN_PHRASE: Song = Song {
    title: "win",
    tempo_bpm: 144,
    sections: &[Section {
        bars: &[
            parse_bar("Cm", "G4:2 C5:2 Eb5:2 G5:6 Eb5:2 G5:2"),
            parse_bar("Ab", "Ab5:6 Eb5:2 C5:2 Eb5:2 Ab5:4"),
            parse_bar("Bb", "Bb5:6 F5:2 D5:2 F5:2 Bb5:4"),
            parse_bar("C", "C6:16"),
        ],
        parts: &[FANFARE, PAD],
    }],
};

/// In C minor.
pub const GAME_OVER_PHRASE: Song = Song {
    title: "game over",
    tempo_bpm: 160,
    sections: &[Section {
        bars: &[parse_bar("Fm", "C5:4 Ab4:4 F4:4 D4:4"), parse_bar("Cm", "Eb4:3 D4:1 C4:12")],
        parts: &[LAMENT, PAD],
    }],
};
