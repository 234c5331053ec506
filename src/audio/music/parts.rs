//! The groups of tracks that songs are arranged from.
//!
//! In a game, intensity 0 has a pad and a sustained bass. 1 adds the melody, a bass line and a beat, 2 a snare and
//! an arpeggio, 3 a bright lead and faster drums, and 4 the melody's upper octave and chord stabs.

use super::instruments::*;
use crate::audio::synth::Source::{Arpeggio, Chord, Drum, Melody};
use crate::audio::synth::{Note, Source, Track, parse_pattern};
use std::ops::RangeInclusive;

pub const MAX_INTENSITY: u8 = 4;

const A1: u8 = 33;
const G3: u8 = 55;
const FIRST_BAR: u8 = 1;
const EIGHTH_BAR: u8 = 1 << 7;

const fn make_track(intensities: RangeInclusive<u8>, instrument: Note, source: Source) -> Track {
    Track {
        instrument,
        source,
        intensity_limits: [*intensities.start(), *intensities.end()],
        bar_mask: u8::MAX,
    }
}

const fn limit_to_bars(bar_mask: u8, track: Track) -> Track {
    Track { bar_mask, ..track }
}

const MELODY: Source = Melody { semitones: 0, delay_steps: 0 };
const UPPER_MELODY: Source = Melody { semitones: 12, delay_steps: 0 };
const DELAYED_MELODY: Source = Melody { semitones: 0, delay_steps: 3 };

pub const LEAD: &[Track] = &[
    make_track(1..=2, SOFT_LEAD, MELODY),
    make_track(1..=4, ECHO, DELAYED_MELODY),
    make_track(3..=4, BRIGHT_LEAD, MELODY),
    make_track(4..=4, BELL, UPPER_MELODY),
];
/// A variation for a repeated section.
pub const LOW_LEAD: &[Track] = &[
    make_track(1..=4, BRIGHT_LEAD, Melody { semitones: -12, delay_steps: 0 }),
    make_track(1..=4, ECHO, DELAYED_MELODY),
    make_track(3..=4, BELL, UPPER_MELODY),
];

#[rustfmt::skip]
pub const PAD: &[Track] = &[
    make_track(0..=4, LEFT_PAD,  Chord(G3, parse_pattern(b"0---------------"))),
    make_track(0..=4, RIGHT_PAD, Chord(G3, parse_pattern(b"0---------------"))),
];

#[rustfmt::skip]
pub const SLOW_BASS: &[Track] = &[
    make_track(0..=2, SOFT_BASS,  Arpeggio(A1, parse_pattern(b"0-----0---2-3---"))),
    make_track(3..=4, BASS,       Arpeggio(A1, parse_pattern(b"0-0-0-0-0-0-2-3-"))),
];
#[rustfmt::skip]
pub const SYNCOPATED_BASS: &[Track] = &[
    make_track(0..=0, SOFT_BASS,  Arpeggio(A1, parse_pattern(b"0---------------"))),
    make_track(1..=2, QUIET_BASS, Arpeggio(A1, parse_pattern(b"0--0--0-0--3--2-"))),
    make_track(3..=4, BASS,       Arpeggio(A1, parse_pattern(b"0-30-03-0-30-323"))),
];
#[rustfmt::skip]
pub const OCTAVE_BASS: &[Track] = &[
    make_track(0..=0, SOFT_BASS,  Arpeggio(A1, parse_pattern(b"0---------------"))),
    make_track(1..=2, QUIET_BASS, Arpeggio(A1, parse_pattern(b"0-0-3-0-0-3-0-2-"))),
    make_track(3..=4, BASS,       Arpeggio(A1, parse_pattern(b"0-330-330-330-23"))),
];
#[rustfmt::skip]
pub const GALLOP_BASS: &[Track] = &[
    make_track(0..=0, SOFT_BASS,  Arpeggio(A1, parse_pattern(b"0-------0-------"))),
    make_track(1..=4, BASS,       Arpeggio(A1, parse_pattern(b"0-000-000-003-20"))),
];

#[rustfmt::skip]
pub const SLOW_ARPEGGIO: &[Track] = &[
    make_track(0..=4, PLUCK, Arpeggio(G3, parse_pattern(b"0-2-3-2-4-3-2-1-"))),
];
#[rustfmt::skip]
pub const RISING_ARPEGGIO: &[Track] = &[
    make_track(2..=4, PLUCK, Arpeggio(G3, parse_pattern(b"0123012301234321"))),
    make_track(4..=4, STAB,  Chord(G3,    parse_pattern(b"..0...0...0...0."))),
];
#[rustfmt::skip]
pub const FALLING_ARPEGGIO: &[Track] = &[
    make_track(2..=4, PLUCK, Arpeggio(G3, parse_pattern(b"3203203204204212"))),
    make_track(4..=4, STAB,  Chord(G3,    parse_pattern(b"0..0..0...0..0.."))),
];

#[rustfmt::skip]
pub const HALF_TIME_DRUMS: &[Track] = &[
    make_track(1..=4, KICK,   Drum(parse_pattern(b"8.........6....."))),
    make_track(1..=4, HI_HAT, Drum(parse_pattern(b"5...4...5...4.3."))),
    make_track(2..=4, SNARE,  Drum(parse_pattern(b"........7......."))),
    make_track(3..=4, HI_HAT, Drum(parse_pattern(b"..6...6...6....4"))),
    make_track(4..=4, TOM,    Drum(parse_pattern(b"...6..6......6.."))),
];
#[rustfmt::skip]
pub const STRAIGHT_DRUMS: &[Track] = &[
    make_track(1..=2, KICK,   Drum(parse_pattern(b"7.......7......."))),
    make_track(3..=4, KICK,   Drum(parse_pattern(b"7.......7......."))),
    make_track(1..=2, HI_HAT, Drum(parse_pattern(b"..7...7...7...7."))),
    make_track(3..=4, HI_HAT, Drum(parse_pattern(b"4394439443944395"))),
    make_track(2..=4, SNARE,  Drum(parse_pattern(b"....9.......9..."))),
];
#[rustfmt::skip]
pub const SYNCOPATED_DRUMS: &[Track] = &[
    make_track(1..=2, KICK,   Drum(parse_pattern(b"7.....6...7....."))),
    make_track(3..=4, KICK,   Drum(parse_pattern(b"9..7..9...9..6.."))),
    make_track(1..=2, HI_HAT, Drum(parse_pattern(b"7.4.7.4.7.4.7.4."))),
    make_track(3..=4, HI_HAT, Drum(parse_pattern(b"8353835383538395"))),
    make_track(2..=4, SNARE,  Drum(parse_pattern(b"....9..3....9..3"))),
];
/// Marks the start and the end of a section.
#[rustfmt::skip]
pub const FILL: &[Track] = &[
    limit_to_bars(FIRST_BAR,  make_track(2..=4, CYMBAL, Drum(parse_pattern(b"9...............")))),
    limit_to_bars(EIGHTH_BAR, make_track(1..=4, TOM,    Drum(parse_pattern(b"........7.77.9.9")))),
    limit_to_bars(EIGHTH_BAR, make_track(3..=4, SNARE,  Drum(parse_pattern(b".........45..67.")))),
];

/// A phrase always plays at intensity 0.
pub const CHIME: &[Track] = &[make_track(0..=0, SOFT_LEAD, MELODY), make_track(0..=0, BELL, UPPER_MELODY)];
#[rustfmt::skip]
pub const FANFARE: &[Track] = &[
    make_track(0..=0, BRIGHT_LEAD, MELODY),
    make_track(0..=0, BELL,   UPPER_MELODY),
    make_track(0..=0, BASS,   Arpeggio(A1, parse_pattern(b"0---2---3-------"))),
    make_track(0..=0, KICK,   Drum(parse_pattern(b"9.......7......."))),
    make_track(0..=0, CYMBAL, Drum(parse_pattern(b"9..............."))),
];
#[rustfmt::skip]
pub const LAMENT: &[Track] = &[
    make_track(0..=0, SOFT_LEAD, MELODY),
    make_track(0..=0, SOFT_BASS,  Arpeggio(A1, parse_pattern(b"0---------------"))),
];
