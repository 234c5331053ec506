//! `scores.toml`. Each entry is parsed separately, so that an error in one cannot affect another.

use super::inline_array::expand_inline_array;
use super::{Initials, RunResult, ScoreEntry, ScoreTable, Scores, TABLE_SIZE, list_fields};
use crate::formats::config::{
    ConfigDocument, ConfigError, DocumentError, Field, Value, find_version, insert_lines, parse_version,
    raise_version, split_comment, update_document,
};
use crate::modes::Mode;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

/// The latest format, which adds a second player's initials.
const VERSION: u32 = 3;
/// The format that adds the entries of expeditions.
const EXPEDITION_VERSION: u32 = 2;
/// A file keeps this version until an entry needs a later one, so that release 0.1 can still read it.
const BASE_VERSION: u32 = 1;
/// The name of the array of tables that holds the entries.
pub(super) const ARRAY_NAME: &str = "score";

/// The lines from one table header to the next.
struct Section {
    line: usize,
    span: Range<usize>,
}

/// The text of a score file and its parsed entries. Edits preserve comments and invalid entries.
pub struct ScoreDocument {
    text: String,
    /// The entries in the tables, in file order.
    sections: Vec<(Section, ScoreEntry)>,
    scores: Scores,
}

impl Default for ScoreDocument {
    fn default() -> Self {
        Self { text: format!("version = {BASE_VERSION}\n"), sections: Vec::new(), scores: Scores::default() }
    }
}

impl ScoreDocument {
    /// Parses the text of a score file.
    pub fn parse(text: &str) -> Result<Self, DocumentError> {
        let expanded = expand_inline_array(text, get_preamble(text, &split_sections(text)).len());
        let text = expanded.as_ref().map_or(text, |expanded| &expanded.text);
        let get_source_line = |line: usize| {
            expanded
                .as_ref()
                .and_then(|expanded| expanded.source_lines.get(line - 1).copied())
                .unwrap_or(line)
        };
        let all_sections = split_sections(text);
        let preamble = get_preamble(text, &all_sections);
        let version = find_version(preamble, VERSION)?;
        let mut errors = Vec::from_iter(parse_version(preamble).err());
        if version.is_none() && !text.lines().any(|line| check_header(line).is_ok()) {
            return Err(DocumentError::Corrupt(errors.iter().map(ConfigError::to_string).collect()));
        }
        let mut sections = Vec::new();
        for section in all_sections {
            match parse_entry(&text[section.span.clone()]) {
                Ok(entry) => {
                    sections.push((Section { line: get_source_line(section.line), ..section }, entry))
                }
                Err(error) => {
                    errors.push(ConfigError { line: get_source_line(section.line + error.line - 1), ..error })
                }
            }
        }
        reject_duplicates(&mut sections, &mut errors);
        sections.sort_by_key(|(_, entry)| (entry.table, Reverse(entry.score)));
        reject_excess_entries(&mut sections, &mut errors);
        let entries = sections.iter().map(|&(_, entry)| entry).collect();
        sections.sort_by_key(|(section, _)| section.span.start);
        errors.sort_by_key(|error| error.line);
        Ok(Self { text: text.into(), sections, scores: Scores { entries, invalid_entries: errors } })
    }

    /// Returns the tables.
    pub fn into_scores(self) -> Scores {
        self.scores
    }

    /// Returns the text with `entries` inserted, and the entries that they evicted from full tables.
    pub fn insert_entries(mut self, entries: &[ScoreEntry]) -> (String, Vec<ScoreEntry>) {
        let evicted_entries = entries.iter().filter_map(|&entry| self.scores.insert_entry(entry)).collect();
        let version = self.scores.entries.iter().map(get_required_version).max().unwrap_or(BASE_VERSION);
        let mut unwritten = self.scores.entries;
        // In reverse, so that an edit does not move the spans that remain.
        for (Section { span, .. }, old) in self.sections.into_iter().rev() {
            let section_text = &self.text[span.clone()];
            let replacement = match unwritten.iter().position(|new| new.get_game_id() == old.get_game_id()) {
                Some(index) => update_entry(section_text, old, unwritten.remove(index)),
                None => extract_comments(section_text),
            };
            self.text.replace_range(span, &replacement);
        }
        for entry in unwritten {
            let offset = self.text.len();
            let separator =
                if self.text.ends_with("\n\n") || self.text.ends_with("\n\r\n") { "" } else { "\n" };
            insert_lines(&mut self.text, offset, &format!("{separator}{}", format_entry(entry)));
        }
        (if version > BASE_VERSION { raise_version(&self.text, version) } else { self.text }, evicted_entries)
    }
}

fn get_required_version(entry: &ScoreEntry) -> u32 {
    match entry {
        ScoreEntry { initials: Initials(_, Some(_)), .. } => VERSION,
        ScoreEntry { run: Some(_), .. } => EXPEDITION_VERSION,
        _ => BASE_VERSION,
    }
}

/// Splits at every line that begins with `[`, so that a malformed header also ends the previous entry.
fn split_sections(text: &str) -> Vec<Section> {
    let (mut sections, mut offset) = (Vec::<Section>::new(), 0);
    for (line, line_text) in (1..).zip(text.split_inclusive('\n')) {
        if line_text.trim_start_matches('\u{feff}').trim_start().starts_with('[') {
            sections.push(Section { line, span: offset..offset });
        }
        offset += line_text.len();
        if let Some(section) = sections.last_mut() {
            section.span.end = offset;
        }
    }
    sections
}

/// Returns the text before the first of `sections`.
fn get_preamble<'a>(text: &'a str, sections: &[Section]) -> &'a str {
    &text[..sections.first().map_or(text.len(), |section| section.span.start)]
}

/// Splits a section before the LF that ends its header, so that line numbers in the body are the section's.
fn split_header(section_text: &str) -> (&str, &str) {
    section_text.split_at(section_text.find('\n').unwrap_or(section_text.len()))
}

fn check_header(line: &str) -> Result<(), ConfigError> {
    ConfigDocument::parse(line.trim_end())?.check_array_header(ARRAY_NAME)
}

fn parse_entry(section_text: &str) -> Result<ScoreEntry, ConfigError> {
    let (header, body) = split_header(section_text);
    check_header(header)?;
    let (document, mut mode) = (ConfigDocument::parse(body)?, Mode::default());
    document.read_top_level_field(&mut Field::new("mode", "", Value::Mode(&mut mode)))?;
    let (table, run) =
        (ScoreTable { mode, players: 1 }, mode.rules().expedition.map(|_| RunResult::default()));
    let mut entry = ScoreEntry {
        table,
        initials: Initials::BLANK,
        score: 0,
        wave: 0,
        date: Default::default(),
        seed: 0,
        run,
    };
    document.read_required_fields(&mut list_fields(&mut entry))?;
    Ok(entry)
}

/// Moves each later entry for the same game to `errors`.
fn reject_duplicates(sections: &mut Vec<(Section, ScoreEntry)>, errors: &mut Vec<ConfigError>) {
    let mut first_lines = BTreeMap::new();
    sections.retain(|&(Section { line, .. }, entry)| {
        let is_duplicate = first_lines.contains_key(&entry.get_game_id());
        let first_line = *first_lines.entry(entry.get_game_id()).or_insert(line);
        if is_duplicate {
            let message = format!(
                "`seed` must be unique in its table, found {} here and in the entry at line {first_line}",
                entry.seed
            );
            errors.push(ConfigError { line, message });
        }
        !is_duplicate
    });
}

/// Moves the entries that rank below a full table to `errors`. `sections` is sorted by rank.
fn reject_excess_entries(sections: &mut Vec<(Section, ScoreEntry)>, errors: &mut Vec<ConfigError>) {
    let mut entry_counts = BTreeMap::new();
    sections.retain(|&(Section { line, .. }, ScoreEntry { table, score, .. })| {
        let rank = *entry_counts.entry(table).and_modify(|count| *count += 1).or_insert(1);
        if rank > TABLE_SIZE {
            let message = format!(
                "the table \"{table}\" holds at most {TABLE_SIZE} entries, found `score` {score} at rank {rank}"
            );
            errors.push(ConfigError { line, message });
        }
        rank <= TABLE_SIZE
    });
}

fn format_entry(mut entry: ScoreEntry) -> String {
    let lines = list_fields(&mut entry)
        .into_iter()
        .map(|field| format!("{} = {}\n", field.key, field.value.to_toml()));
    format!("[[{ARRAY_NAME}]]\n{}", lines.collect::<String>())
}

/// Rewrites the values that differ between `old`, which was parsed from `section_text`, and `new`.
fn update_entry(section_text: &str, mut old: ScoreEntry, mut new: ScoreEntry) -> String {
    let (header, body) = split_header(section_text);
    let pairs = list_fields(&mut old).into_iter().zip(list_fields(&mut new));
    let changed_fields = pairs.filter(|(old, new)| old.value != new.value).map(|(_, new)| new);
    header.to_owned() + &update_document(body, changed_fields).expect("the entry has been parsed")
}

pub(super) fn extract_comments(section_text: &str) -> String {
    section_text.split_inclusive('\n').map(|line| split_comment(line).1).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::scores::tests::create_entry;
    use std::assert_matches;

    const GOLDEN_TEXT: &str = include_str!("../../../tests/golden/scores.toml");

    fn insert_entries(text: &str, entries: &[ScoreEntry]) -> String {
        ScoreDocument::parse(text).unwrap().insert_entries(entries).0
    }

    fn list_errors(text: &str) -> Vec<String> {
        Scores::read(text).unwrap().invalid_entries().iter().map(ConfigError::to_string).collect()
    }

    fn format_table(entry_count: u64) -> String {
        let entries = (1..=entry_count).map(|seed| format_entry(create_entry(seed * 100, seed)));
        "version = 1\n".to_owned() + &entries.collect::<String>()
    }

    #[test]
    fn toml_and_json_match_the_golden_files() {
        let scores = Scores::read(GOLDEN_TEXT).unwrap();
        assert_eq!(ScoreDocument::default().insert_entries(scores.entries()).0, GOLDEN_TEXT);
        let lines: String = scores.entries().iter().map(|entry| entry.to_json() + "\n").collect();
        assert_eq!(lines, include_str!("../../../tests/golden/scores.jsonl"));
    }

    #[test]
    fn the_stored_sample_round_trips() {
        let text = include_str!("../../../tests/stored/scores-1.toml");
        let scores = Scores::read(text).unwrap();
        assert_eq!(scores.entries().iter().map(|entry| entry.score).collect::<Vec<_>>(), [4210, 1_369_220]);
        assert_eq!(insert_entries(text, scores.entries()), text);
    }

    #[test]
    fn the_initials_of_two_players_need_version_3() {
        let text = include_str!("../../../tests/stored/scores-3.toml");
        let scores = Scores::read(text).unwrap();
        assert_eq!(scores.entries()[0].initials, Initials(*b"ABC", Some(*b"XY-")));
        assert_eq!(ScoreDocument::default().insert_entries(scores.entries()).0, text);
    }

    #[test]
    fn the_first_expedition_migrates_a_file_from_version_1() {
        let old_text = include_str!("../../../tests/stored/scores-1.toml");
        let new_text = include_str!("../../../tests/stored/scores-2.toml");
        let scores = Scores::read(new_text).unwrap();
        let (expedition, old_entries) = scores.entries().split_last().unwrap();
        assert_eq!(old_entries, Scores::read(old_text).unwrap().entries());
        assert_eq!(insert_entries(old_text, &[*expedition]), new_text);
        assert_eq!(ScoreDocument::default().insert_entries(scores.entries()).0, new_text);
        assert!(expedition.to_json().ends_with(r#""seed":42,"tier":3,"hull":"wasp","won":true}"#));
        let annotated = insert_entries("My scores\r\nVERSION = 1 # Keep\r\n", &[*expedition]);
        assert!(annotated.starts_with("My scores\r\nVERSION = 2 # Keep\r\n"), "{annotated}");
        for (old, new, expected_message) in [
            ("tier = 3", "tier = 6", "line 29: `tier` must be a whole number from 1 to 5, found 6"),
            ("wasp", "bee", "line 30: `hull` must be one of \"pioneer\""),
            ("won = true", "", "line 21: the key `won` is missing"),
        ] {
            let errors = list_errors(&new_text.replace(old, new));
            assert_matches!(&errors[..], [message] if message.starts_with(expected_message));
        }
    }

    #[test]
    fn an_inline_array_opens_whole_and_accepts_another_entry() {
        let sections = GOLDEN_TEXT.split("[[score]]").skip(1);
        let tables: Vec<_> =
            sections.map(|body| format!("{{ {} }}", body.trim().replace('\n', ", "))).collect();
        let multiline = format!("version = 1\nscore = [ # Mine\n  {},\n]\n", tables.join(",\n  "));
        let last_section = GOLDEN_TEXT.rsplit_once("\n\n").unwrap().1;
        for text in [
            multiline.clone(),
            multiline.replace('\n', "\r\n"),
            format!("\u{feff}score = [{}] # Mine\nversion = 1", tables.join(",")),
            format!("version = 1\nscore = [{}] # Mine\n{last_section}", tables[..2].join(",")),
        ] {
            assert_eq!(Scores::read(&text), Scores::read(GOLDEN_TEXT), "{text}");
            let saved = insert_entries(&text, &[create_entry(5, 5)]);
            assert_eq!(
                Scores::read(&saved),
                Scores::read(&insert_entries(GOLDEN_TEXT, &[create_entry(5, 5)]))
            );
            assert!(saved.contains("# Mine") && ConfigDocument::parse(&saved).is_ok(), "{saved}");
        }
        assert_eq!(Scores::read("version = 1\nscore = []"), Ok(Scores::default()));
        let errors = list_errors(&multiline.replace("R-7", "R 7"));
        assert_matches!(&errors[..], [message] if message.starts_with("line 4: `initials` must be"));
        assert_eq!(list_errors(&format!("version = 1\nscore = [{0}, {0}]", tables[0])).len(), 1);
    }

    #[test]
    fn equivalent_spellings_parse_as_the_golden_file_does() {
        let edits = [
            ("\"2027-01-05\"", "2027-01-05"),
            ("classic", "CLASSIC"),
            ("RON", "ron"),
            ("4210", "4210.0"),
            ("\n", "\n\u{a0}"),
            ("\n", "\r\n\r\n"),
            ("version = 1", "\u{feff}Version = 1.0"),
            ("[[score]]", "  [[ Score ]] # [mine]"),
        ];
        let texts = edits.map(|(old, new)| GOLDEN_TEXT.replace(old, new));
        for text in texts.into_iter().chain([GOLDEN_TEXT.to_uppercase()]) {
            assert_eq!(Scores::read(&text), Scores::read(GOLDEN_TEXT), "{text}");
        }
    }

    #[test]
    fn an_invalid_entry_is_reported_and_preserved_and_affects_no_other() {
        for (old, new, expected_message) in [
            (
                "RON",
                "R J",
                "line 6: `initials` must be up to three letters or digits in quotes, or two such groups joined by +, found \"R J\"",
            ),
            ("RON", "ABCD", "line 6: `initials` must be"),
            ("RON", "../", "line 6: `initials` must be"),
            ("\"RON\"", "RJ", "line 6: "),
            ("\"RON\"", "\"RON", "line 6: "),
            ("\"RON\"", "[\"RON\"]", "line 6: `initials` must be"),
            ("classic", "clasic", "line 4: `mode` must be one of"),
            ("players = 1", "players = 3", "line 5: `players` must be 1 or 2, found 3"),
            ("4210", "\"many\"", "line 7: `score` must be a whole number"),
            ("4210", "-1", "line 7: `score` must be a whole number"),
            ("4210", "4210.5", "line 7: `score` must be a whole number"),
            ("seed = 7", "seed = 9007199254740993.0", "line 10: `seed` must be a whole number"),
            ("2027-01", "2027-13", "line 9: `date` must be a date"),
            ("wave = 3\n", "", "line 3: the key `wave` is missing"),
            ("wave", "wvae", "line 8: there is no key `wvae`; the nearest is `wave`"),
            ("wave = 3", "wave = 3\nWAVE = 4", "line 9: duplicate key"),
            ("[[score]]", "[[scores]]", "line 3: expected `[[score]]`, found `[[scores]]`"),
            ("[[score]]", "[[score]", "line 3: "),
        ] {
            let text = GOLDEN_TEXT.replacen(old, new, 1);
            assert_matches!(&list_errors(&text)[..], [message] if message.starts_with(expected_message));
            assert_eq!(
                Scores::read(&text).unwrap().entries(),
                &Scores::read(GOLDEN_TEXT).unwrap().entries()[1..]
            );
            let saved = insert_entries(&text, &[create_entry(5, 5)]);
            assert_eq!(saved, format!("{text}\n{}", format_entry(create_entry(5, 5))));
            assert_eq!(Scores::read(&saved).unwrap().entries().len(), 3);
        }
    }

    #[test]
    fn a_truncated_file_keeps_its_complete_entries_and_accepts_another() {
        for length in "version = 1".len()..GOLDEN_TEXT.len() {
            let saved = insert_entries(&GOLDEN_TEXT[..length], &[create_entry(5, 5)]);
            let scores = Scores::read(&saved).unwrap();
            assert!(
                saved.starts_with(&GOLDEN_TEXT[..length]) && scores.entries().contains(&create_entry(5, 5))
            );
            assert!(scores.entries().len() > GOLDEN_TEXT[..length].matches("\n\n").count().saturating_sub(1));
        }
    }

    #[test]
    fn a_duplicate_and_an_eleventh_entry_are_reported_and_survive_an_eviction() {
        let duplicate = format_entry(create_entry(7, 11));
        let text = format_table(11) + &duplicate;
        assert_eq!(
            list_errors(&text),
            [
                "line 2: the table \"Classic\" holds at most 10 entries, found `score` 100 at rank 11"
                    .replace("Classic", Mode::Classic.name()),
                "line 90: `seed` must be unique in its table, found 11 here and in the entry at line 82"
                    .into()
            ]
        );
        let (saved, evicted) = ScoreDocument::parse(&text).unwrap().insert_entries(&[create_entry(5000, 50)]);
        assert_eq!((evicted, list_errors(&saved).len()), (vec![create_entry(200, 2)], 2));
        assert!(saved.contains(&duplicate) && saved.contains("score = 100\n") && !saved.contains("= 200\n"));
    }

    #[test]
    fn saving_preserves_comments_spelling_and_line_endings() {
        let text = format_table(10).replace("seed = 1\n", "seed = 1 # First\n# Mine\n");
        let text = text.to_uppercase().replace('\n', "\r\n");
        let named_entry = ScoreEntry { initials: Initials::new(*b"R-7"), ..create_entry(200, 2) };
        let saved = insert_entries(&text, &[named_entry, create_entry(5000, 50)]);
        let kept = text.split_once("# MINE\r\n").unwrap().1.replacen("---", "R-7", 1);
        let added = format_entry(create_entry(5000, 50)).replace('\n', "\r\n");
        assert_eq!(saved, format!("VERSION = 1\r\n# FIRST\r\n# MINE\r\n{kept}\r\n{added}"));
    }

    #[test]
    fn only_a_newer_version_or_another_kind_of_file_is_rejected() {
        for text in ["version = 4\nscore = 'anything'", "a = ?\nVERSION = 4\n[[score]]\nkills = 3"] {
            assert_eq!(Scores::read(text), Err(DocumentError::UnsupportedVersion(4)));
        }
        for text in ["", "\0\0", "[sound]\nvolume = 3"] {
            assert_matches!(Scores::read(text), Err(DocumentError::Corrupt(_)), "{text}");
        }
        for preamble in ["", "version = one", "version = 1\nMy scores"] {
            let scores = Scores::read(&GOLDEN_TEXT.replace("version = 1", preamble)).unwrap();
            assert_eq!((scores.entries().len(), scores.invalid_entries().len()), (3, 1));
        }
    }

    #[test]
    fn every_entry_of_a_mebibyte_file_is_ranked_or_reported() {
        let scores = Scores::read(&format_table(10_000)).unwrap();
        assert_eq!((scores.entries()[9].seed, scores.invalid_entries().len()), (9991, 9990));
    }
}
