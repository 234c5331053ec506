//! The songs that repeat. `parse_bar` describes the notation.
//!
//! The key of each contains the C minor pentatonic scale, so the notes of a chain and of an upgrade fit all of them.

use super::parts::*;
use crate::audio::synth::{Bar, Section, Song, parse_bar};

/// The songs of a game, in playing order.
pub const FIELD_THEMES: [&Song; 3] = [&BELT_THEME, &ORE_THEME, &OUTER_THEME];

/// In C minor.
pub const TITLE_THEME: Song = Song {
    title: "title",
    tempo_bpm: 96,
    sections: &[
        Section { bars: TITLE_A, parts: &[LEAD, PAD, SLOW_BASS, SLOW_ARPEGGIO] },
        Section { bars: TITLE_B, parts: &[LEAD, PAD, SLOW_BASS, SLOW_ARPEGGIO, HALF_TIME_DRUMS, FILL] },
        Section {
            bars: TITLE_A,
            parts: &[LOW_LEAD, PAD, SYNCOPATED_BASS, RISING_ARPEGGIO, HALF_TIME_DRUMS, FILL],
        },
        Section { bars: TITLE_C, parts: &[LEAD, PAD, SLOW_BASS, SLOW_ARPEGGIO, HALF_TIME_DRUMS] },
    ],
};
const TITLE_A: &[Bar] = &[
    parse_bar("Cm", "G4:4 C5:4 Eb5:6 D5:2"),
    parse_bar("Ab", "C5:6 Eb5:2 Ab4:8"),
    parse_bar("Eb", "G4:4 Bb4:4 Eb5:4 G5:4"),
    parse_bar("Bb", "F5:6 Eb5:2 D5:6 r:2"),
    parse_bar("Cm", "G4:4 C5:4 Eb5:6 F5:2"),
    parse_bar("Ab", "Eb5:4 Ab5:6 G5:2 Eb5:4"),
    parse_bar("Fm", "F5:6 Eb5:2 C5:4 Ab4:4"),
    parse_bar("Gm", "Bb4:4 C5:2 D5:8 r:2"),
];
const TITLE_B: &[Bar] = &[
    parse_bar("Ab", "C5:2 Eb5:2 Ab5:8 G5:2 Ab5:2"),
    parse_bar("Bb", "Bb5:6 F5:6 D5:4"),
    parse_bar("Gm", "Bb4:2 D5:2 G5:8 F5:2 G5:2"),
    parse_bar("Cm", "G5:6 Eb5:6 C5:4"),
    parse_bar("Fm", "Ab4:2 C5:2 F5:8 Eb5:2 F5:2"),
    parse_bar("Ab", "Ab5:6 G5:2 Eb5:4 C5:4"),
    parse_bar("Bb", "D5:6 Eb5:2 F5:4 Bb4:4"),
    parse_bar("Gm", "D5:12 r:4"),
];
const TITLE_C: &[Bar] = &[
    parse_bar("Ab", "Eb5:8 C5:4 Eb5:4"),
    parse_bar("Eb", "Bb4:12 G4:4"),
    parse_bar("Fm", "C5:8 Ab4:4 C5:4"),
    parse_bar("Cm", "G4:12 r:4"),
    parse_bar("Ab", "Ab4:4 C5:4 Eb5:4 Ab5:4"),
    parse_bar("Bb", "F5:6 Eb5:2 D5:4 Bb4:4"),
    parse_bar("Cm", "C5:16"),
    parse_bar("Cm", "r:16"),
];

/// In C minor.
const BELT_THEME: Song = Song {
    title: "belt",
    tempo_bpm: 124,
    sections: &[
        Section { bars: BELT_A, parts: &[LEAD, PAD, SYNCOPATED_BASS, RISING_ARPEGGIO, STRAIGHT_DRUMS, FILL] },
        Section { bars: BELT_B, parts: &[LEAD, PAD, OCTAVE_BASS, FALLING_ARPEGGIO, SYNCOPATED_DRUMS, FILL] },
        Section {
            bars: BELT_A,
            parts: &[LOW_LEAD, PAD, SYNCOPATED_BASS, FALLING_ARPEGGIO, STRAIGHT_DRUMS, FILL],
        },
        Section { bars: BELT_C, parts: &[LEAD, PAD, SLOW_BASS, SLOW_ARPEGGIO, HALF_TIME_DRUMS, FILL] },
        Section { bars: BELT_A, parts: &[PAD, OCTAVE_BASS, SLOW_ARPEGGIO, SYNCOPATED_DRUMS, FILL] },
        Section {
            bars: BELT_B,
            parts: &[LOW_LEAD, PAD, SYNCOPATED_BASS, RISING_ARPEGGIO, STRAIGHT_DRUMS, FILL],
        },
        Section { bars: BELT_A, parts: &[LEAD, PAD, OCTAVE_BASS, FALLING_ARPEGGIO, SYNCOPATED_DRUMS, FILL] },
        Section {
            bars: BELT_C,
            parts: &[LOW_LEAD, PAD, SYNCOPATED_BASS, RISING_ARPEGGIO, STRAIGHT_DRUMS, FILL],
        },
    ],
};
const BELT_A: &[Bar] = &[
    parse_bar("Cm", "C5:3 Eb5:3 G5:4 F5:2 Eb5:2 F5:2"),
    parse_bar("Cm", "G5:6 C5:6 r:4"),
    parse_bar("Ab", "C5:3 Eb5:3 Ab5:4 G5:2 F5:2 Eb5:2"),
    parse_bar("Bb", "F5:6 D5:6 r:4"),
    parse_bar("Cm", "C5:3 Eb5:3 G5:4 F5:2 G5:2 Bb5:2"),
    parse_bar("Eb", "G5:6 Eb5:6 F5:2 G5:2"),
    parse_bar("Fm", "Ab5:3 G5:3 F5:4 Eb5:2 C5:4"),
    parse_bar("Gm", "D5:10 r:2 G4:2 Bb4:2"),
];
const BELT_B: &[Bar] = &[
    parse_bar("Ab", "Eb5:6 C5:2 Eb5:4 Ab5:4"),
    parse_bar("Bb", "F5:6 D5:2 F5:4 Bb5:4"),
    parse_bar("Eb", "G5:6 Ab5:2 Bb5:4 G5:4"),
    parse_bar("Cm", "Eb5:4 D5:2 C5:8 r:2"),
    parse_bar("Ab", "Eb5:6 C5:2 Eb5:4 Ab5:4"),
    parse_bar("Bb", "Bb5:6 Ab5:2 F5:4 D5:4"),
    parse_bar("Gm", "G5:3 F5:3 D5:2 Bb4:4 D5:4"),
    parse_bar("Cm", "C5:12 r:4"),
];
const BELT_C: &[Bar] = &[
    parse_bar("Fm", "Ab4:8 C5:6 Bb4:2"),
    parse_bar("Cm", "G4:12 r:4"),
    parse_bar("Fm", "Ab4:8 C5:4 F5:4"),
    parse_bar("Eb", "Eb5:12 r:4"),
    parse_bar("Ab", "C5:8 Eb5:6 D5:2"),
    parse_bar("Fm", "C5:8 Ab4:8"),
    parse_bar("Bb", "Bb4:8 D5:4 F5:4"),
    parse_bar("Gm", "G5:8 D5:4 Bb4:4"),
];

/// In G minor.
const ORE_THEME: Song = Song {
    title: "ore",
    tempo_bpm: 132,
    sections: &[
        Section { bars: ORE_A, parts: &[LEAD, PAD, OCTAVE_BASS, RISING_ARPEGGIO, SYNCOPATED_DRUMS, FILL] },
        Section { bars: ORE_B, parts: &[LEAD, PAD, SYNCOPATED_BASS, FALLING_ARPEGGIO, STRAIGHT_DRUMS, FILL] },
        Section {
            bars: ORE_A,
            parts: &[LOW_LEAD, PAD, OCTAVE_BASS, FALLING_ARPEGGIO, SYNCOPATED_DRUMS, FILL],
        },
        Section { bars: ORE_C, parts: &[LEAD, PAD, SLOW_BASS, SLOW_ARPEGGIO, HALF_TIME_DRUMS, FILL] },
        Section { bars: ORE_A, parts: &[PAD, SYNCOPATED_BASS, SLOW_ARPEGGIO, STRAIGHT_DRUMS, FILL] },
        Section {
            bars: ORE_B,
            parts: &[LOW_LEAD, PAD, OCTAVE_BASS, RISING_ARPEGGIO, SYNCOPATED_DRUMS, FILL],
        },
        Section { bars: ORE_A, parts: &[LEAD, PAD, SYNCOPATED_BASS, FALLING_ARPEGGIO, STRAIGHT_DRUMS, FILL] },
        Section {
            bars: ORE_C,
            parts: &[LOW_LEAD, PAD, OCTAVE_BASS, RISING_ARPEGGIO, SYNCOPATED_DRUMS, FILL],
        },
    ],
};
const ORE_A: &[Bar] = &[
    parse_bar("Gm", "G4:2 G4:2 D5:4 Bb4:2 C5:2 D5:4"),
    parse_bar("F", "C5:2 A4:2 F4:4 r:2 F4:2 A4:2 C5:2"),
    parse_bar("Eb", "Bb4:2 Bb4:2 G5:4 Eb5:2 F5:2 G5:4"),
    parse_bar("Dm", "F5:2 D5:2 A4:8 r:4"),
    parse_bar("Gm", "G4:2 G4:2 D5:4 Bb4:2 C5:2 D5:4"),
    parse_bar("Bb", "F5:2 D5:2 Bb4:4 r:2 D5:2 F5:2 G5:2"),
    parse_bar("F", "A5:4 G5:2 F5:2 C5:4 A4:4"),
    parse_bar("Gm", "G4:12 r:4"),
];
const ORE_B: &[Bar] = &[
    parse_bar("Eb", "G5:6 F5:2 G5:2 Bb5:6"),
    parse_bar("Bb", "F5:6 Eb5:2 D5:8"),
    parse_bar("Cm", "Eb5:6 D5:2 Eb5:2 G5:6"),
    parse_bar("Gm", "D5:6 C5:2 Bb4:8"),
    parse_bar("Eb", "G4:2 Bb4:2 Eb5:4 G5:4 Eb5:4"),
    parse_bar("F", "A4:2 C5:2 F5:4 A5:4 F5:4"),
    parse_bar("Bb", "Bb5:6 A5:2 F5:4 D5:4"),
    parse_bar("Dm", "A5:8 F5:2 D5:2 A4:4"),
];
const ORE_C: &[Bar] = &[
    parse_bar("Cm", "r:4 G4:4 C5:4 D5:4"),
    parse_bar("Cm", "Eb5:12 C5:4"),
    parse_bar("Gm", "r:4 G4:4 Bb4:4 C5:4"),
    parse_bar("Gm", "D5:12 Bb4:4"),
    parse_bar("Eb", "r:4 Bb4:4 Eb5:4 F5:4"),
    parse_bar("Eb", "G5:12 Eb5:4"),
    parse_bar("F", "F5:8 C5:8"),
    parse_bar("Dm", "D5:8 A4:6 r:2"),
];

/// In F minor.
const OUTER_THEME: Song = Song {
    title: "outer",
    tempo_bpm: 140,
    sections: &[
        Section { bars: OUTER_A, parts: &[LEAD, PAD, GALLOP_BASS, RISING_ARPEGGIO, STRAIGHT_DRUMS, FILL] },
        Section { bars: OUTER_B, parts: &[LEAD, PAD, OCTAVE_BASS, FALLING_ARPEGGIO, SYNCOPATED_DRUMS, FILL] },
        Section {
            bars: OUTER_A,
            parts: &[LOW_LEAD, PAD, GALLOP_BASS, FALLING_ARPEGGIO, STRAIGHT_DRUMS, FILL],
        },
        Section { bars: OUTER_C, parts: &[LEAD, PAD, SLOW_BASS, SLOW_ARPEGGIO, HALF_TIME_DRUMS, FILL] },
        Section { bars: OUTER_A, parts: &[PAD, OCTAVE_BASS, SLOW_ARPEGGIO, SYNCOPATED_DRUMS, FILL] },
        Section {
            bars: OUTER_B,
            parts: &[LOW_LEAD, PAD, GALLOP_BASS, RISING_ARPEGGIO, STRAIGHT_DRUMS, FILL],
        },
        Section { bars: OUTER_A, parts: &[LEAD, PAD, OCTAVE_BASS, FALLING_ARPEGGIO, SYNCOPATED_DRUMS, FILL] },
        Section {
            bars: OUTER_C,
            parts: &[LOW_LEAD, PAD, GALLOP_BASS, RISING_ARPEGGIO, STRAIGHT_DRUMS, FILL],
        },
    ],
};
const OUTER_A: &[Bar] = &[
    parse_bar("Fm", "F5:6 C5:2 F5:2 G5:2 Ab5:4"),
    parse_bar("Eb", "G5:6 Eb5:2 Bb4:8"),
    parse_bar("Db", "F5:6 Db5:2 F5:2 G5:2 Ab5:4"),
    parse_bar("Eb", "Bb5:4 Ab5:2 G5:8 r:2"),
    parse_bar("Fm", "F5:6 C5:2 F5:2 G5:2 Ab5:4"),
    parse_bar("Ab", "C6:6 Bb5:2 Ab5:4 Eb5:4"),
    parse_bar("Bbm", "F5:4 Db5:4 Bb4:4 Db5:4"),
    parse_bar("Cm", "C5:8 Eb5:4 G5:4"),
];
const OUTER_B: &[Bar] = &[
    parse_bar("Db", "Ab5:3 F5:3 Db5:2 Ab5:3 F5:3 Db5:2"),
    parse_bar("Eb", "Bb5:3 G5:3 Eb5:2 Bb4:8"),
    parse_bar("Cm", "G5:3 Eb5:3 C5:2 G5:3 Eb5:3 C5:2"),
    parse_bar("Fm", "Ab5:3 G5:3 F5:2 C5:8"),
    parse_bar("Bbm", "Db5:4 F5:4 Bb5:6 Ab5:2"),
    parse_bar("Eb", "G5:4 Eb5:4 Bb5:6 G5:2"),
    parse_bar("Db", "Ab5:6 F5:2 Eb5:4 G5:4"),
    parse_bar("Fm", "F5:12 r:4"),
];
const OUTER_C: &[Bar] = &[
    parse_bar("Db", "Ab4:12 F4:4"),
    parse_bar("Ab", "Eb5:8 C5:8"),
    parse_bar("Bbm", "Db5:12 Bb4:4"),
    parse_bar("Fm", "C5:8 Ab4:6 r:2"),
    parse_bar("Db", "Ab4:8 Db5:4 F5:4"),
    parse_bar("Ab", "Eb5:8 Ab5:8"),
    parse_bar("Eb", "G5:8 Eb5:4 Bb4:4"),
    parse_bar("Cm", "C5:12 r:4"),
];

/// In C Phrygian.
pub const BOSS_THEME: Song = Song {
    title: "boss",
    tempo_bpm: 152,
    sections: &[
        Section {
            bars: BOSS_A,
            parts: &[LOW_LEAD, PAD, GALLOP_BASS, FALLING_ARPEGGIO, SYNCOPATED_DRUMS, FILL],
        },
        Section { bars: BOSS_A, parts: &[LEAD, PAD, GALLOP_BASS, RISING_ARPEGGIO, STRAIGHT_DRUMS, FILL] },
        Section { bars: BOSS_B, parts: &[LEAD, PAD, OCTAVE_BASS, FALLING_ARPEGGIO, STRAIGHT_DRUMS, FILL] },
        Section {
            bars: BOSS_B,
            parts: &[LOW_LEAD, PAD, GALLOP_BASS, RISING_ARPEGGIO, HALF_TIME_DRUMS, FILL],
        },
    ],
};
const BOSS_A: &[Bar] = &[
    parse_bar("Cm", "C5:2 C5:1 C5:1 G5:2 C5:2 Db5:3 C5:3 Bb4:2"),
    parse_bar("Cm", "C5:2 C5:1 C5:1 G5:2 C5:2 Ab5:3 G5:5"),
    parse_bar("Db", "Db5:2 Db5:1 Db5:1 Ab5:2 Db5:2 F5:3 Eb5:3 Db5:2"),
    parse_bar("Cm", "C5:8 r:4 G4:2 Bb4:2"),
    parse_bar("Cm", "C5:2 C5:1 C5:1 G5:2 C5:2 Db5:3 C5:3 Bb4:2"),
    parse_bar("Ab", "C5:2 C5:1 C5:1 Ab5:2 C5:2 Bb5:3 Ab5:5"),
    parse_bar("Bbm", "Bb5:3 Ab5:3 F5:2 Db5:3 F5:3 Bb4:2"),
    parse_bar("Db", "Db5:8 F5:2 Eb5:2 Db5:4"),
];
const BOSS_B: &[Bar] = &[
    parse_bar("Fm", "F5:6 G5:2 Ab5:8"),
    parse_bar("Db", "Ab5:4 G5:2 F5:2 Db5:8"),
    parse_bar("Cm", "Eb5:6 F5:2 G5:8"),
    parse_bar("Cm", "G5:4 F5:2 Eb5:2 C5:8"),
    parse_bar("Fm", "F5:6 Ab5:2 C6:8"),
    parse_bar("Bbm", "Db6:4 C6:2 Bb5:2 F5:8"),
    parse_bar("Db", "Ab5:3 F5:3 Db5:2 F5:2 Ab5:2 Db6:4"),
    parse_bar("Cm", "C6:8 G5:2 Eb5:2 Db5:4"),
];
