//! Music as plain data, and the notation that it is compiled from. A notation error fails the build.

use super::tone::Note;

/// A step is a sixteenth note.
pub const STEPS_PER_BEAT: usize = 4;
/// Every song is in 4/4 time.
pub const STEPS_PER_BAR: usize = 4 * STEPS_PER_BEAT;

/// A piece of music. Pitches are MIDI note numbers: 60 is C4, and 69 is A4 at 440 Hz.
#[derive(Debug, PartialEq)]
pub struct Song {
    /// Identifies the song, because a `const` has no unique address.
    pub title: &'static str,
    /// Quarter notes per minute.
    pub tempo_bpm: u32,
    /// In playing order.
    pub sections: &'static [Section],
}

/// A chord progression and its melody, with the tracks that play them.
#[derive(Debug, PartialEq)]
pub struct Section {
    /// At most 8, which is the width of [`Track::bar_mask`].
    pub bars: &'static [Bar],
    /// Groups of tracks, such as the drums and the bass.
    pub parts: &'static [&'static [Track]],
}

/// One bar's harmony and melody.
#[derive(Debug, PartialEq)]
pub struct Bar {
    /// The root, third and fifth, in semitones above the C below the root.
    pub chord: [u8; 3],
    /// Each value is a pitch.
    pub melody: Pattern,
}

/// The note that starts at each step of a bar.
pub type Pattern = [Option<PatternNote>; STEPS_PER_BAR];

/// One note of a [`Pattern`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PatternNote {
    /// Its meaning depends on the [`Source`].
    pub value: u8,
    /// The note's length.
    pub step_count: u8,
}

/// One instrument, and when it plays.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Track {
    /// The sound. Unless it is a drum, its tone is tuned to A4 and transposed to each pitch.
    pub instrument: Note,
    /// What it plays.
    pub source: Source,
    /// The lowest and the highest intensity at which it plays.
    pub intensity_limits: [u8; 2],
    /// Bit `n` is set if it plays in bar `n` of a section.
    pub bar_mask: u8,
}

/// Where a [`Track`] gets its notes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    /// [`Bar::melody`].
    Melody {
        /// Added to each pitch.
        semitones: i8,
        /// Nonzero for an echo.
        delay_steps: usize,
    },
    /// The whole chord, in the inversion that fits the octave from this pitch. The pattern gives only the rhythm.
    Chord(u8, Pattern),
    /// Single chord tones above a root in the octave from this pitch. Value 0 is the root, 1 the third, 2 the fifth,
    /// 3 the octave, and so on.
    Arpeggio(u8, Pattern),
    /// An unpitched sound. Each value is a gain in ninths.
    Drum(Pattern),
}

impl Song {
    /// Returns the total length of the sections.
    pub fn count_steps(&self) -> usize {
        self.sections.iter().map(|section| section.bars.len() * STEPS_PER_BAR).sum()
    }

    /// Returns the section that contains `step`, and the bar's index within it. The song repeats after its end.
    pub fn find_bar(&self, step: usize) -> (&Section, usize) {
        let (mut section_index, mut bar_index) = (0, step % self.count_steps() / STEPS_PER_BAR);
        while bar_index >= self.sections[section_index].bars.len() {
            bar_index -= self.sections[section_index].bars.len();
            section_index += 1;
        }
        (&self.sections[section_index], bar_index)
    }
}

/// Parses one character per step: a digit starts a note with that value, `-` extends it, and `.` is a rest.
pub const fn parse_pattern(text: &[u8; STEPS_PER_BAR]) -> Pattern {
    let (mut pattern, mut step, mut step_count) = ([None; _], STEPS_PER_BAR, 1);
    while step > 0 {
        step -= 1;
        match text[step] {
            digit @ b'0'..=b'9' => pattern[step] = Some(PatternNote { value: digit - b'0', step_count }),
            b'-' | b'.' => {}
            _ => panic!("expected a digit, `-` or `.` in `text`"),
        }
        step_count = if text[step] == b'-' { step_count + 1 } else { 1 };
    }
    pattern
}

/// Parses a major or minor `chord`, such as `Ab` or `Cm`, and a `melody` such as `Eb5:6 D5:2 r:8`, in which each
/// pitch, or `r` for a rest, is followed by its length in steps.
pub const fn parse_bar(chord: &str, melody: &str) -> Bar {
    let chord = match parse_pitch_class(chord.as_bytes()) {
        (root, []) => [root, root + 4, root + 7],
        (root, [b'm']) => [root, root + 3, root + 7],
        _ => panic!("expected `m` or nothing after the root of `chord`"),
    };
    let (mut pattern, mut step, mut text) = ([None; _], 0, melody.as_bytes());
    while !text.is_empty() {
        let (pitch, remainder) = parse_pitch(text);
        let [b':', remainder @ ..] = remainder else { panic!("expected `:` after a pitch in `melody`") };
        let (step_count, remainder) = parse_number(remainder);
        if let Some(value) = pitch {
            pattern[step] = Some(PatternNote { value, step_count });
        }
        (step, text) = (step + step_count as usize, remainder.trim_ascii_start());
    }
    assert!(step == STEPS_PER_BAR, "expected the lengths in `melody` to total 16 steps");
    Bar { chord, melody: pattern }
}

/// Returns the pitch at the start of `text`, or `None` for a rest, and the remaining text.
const fn parse_pitch(text: &[u8]) -> (Option<u8>, &[u8]) {
    if let [b'r', remainder @ ..] = text {
        return (None, remainder);
    }
    let (pitch_class, remainder) = parse_pitch_class(text);
    let (octave, remainder) = parse_number(remainder);
    (Some(12 * (octave + 1) + pitch_class), remainder)
}

/// Returns the semitones above C of the note name at the start of `text`, and the remaining text.
const fn parse_pitch_class(text: &[u8]) -> (u8, &[u8]) {
    let [letter @ b'A'..=b'G', remainder @ ..] = text else { panic!("expected a note name from A to G") };
    let natural = [9, 11, 0, 2, 4, 5, 7][(*letter - b'A') as usize];
    if let [b'b', remainder @ ..] = remainder { (natural - 1, remainder) } else { (natural, remainder) }
}

const fn parse_number(mut text: &[u8]) -> (u8, &[u8]) {
    assert!(matches!(text, [b'0'..=b'9', ..]), "expected a digit at the start of `text`");
    let mut number = 0;
    while let [digit @ b'0'..=b'9', remainder @ ..] = text {
        (number, text) = (10 * number + (*digit - b'0'), remainder);
    }
    (number, text)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list_notes(pattern: Pattern) -> Vec<(usize, u8, u8)> {
        (0..).zip(pattern).filter_map(|(step, note)| Some((step, note?.value, note?.step_count))).collect()
    }

    #[test]
    fn a_bar_parses_to_midi_pitches_and_a_triad() {
        let bar = parse_bar("Bbm", "A4:1 r:2 Eb5:12 C4:1");
        assert_eq!(list_notes(bar.melody), [(0, 69, 1), (3, 75, 12), (15, 60, 1)]);
        assert_eq!([bar.chord, parse_bar("C", "r:16").chord], [[10, 13, 17], [0, 4, 7]]);
    }

    #[test]
    fn a_pattern_parses_to_values_and_lengths() {
        assert_eq!(
            list_notes(parse_pattern(b"0--.33-.......9-")),
            [(0, 0, 3), (4, 3, 1), (5, 3, 2), (14, 9, 2)]
        );
    }

    #[test]
    #[should_panic(expected = "total 16 steps")]
    fn a_short_bar_is_rejected() {
        parse_bar("C", "C4:15");
    }
}
