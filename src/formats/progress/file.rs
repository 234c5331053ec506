//! `progress.toml`. An invalid line is reported and skipped, and becomes a comment at the next save.

use super::Progress;
use super::daily::{SCORE_TABLE, STREAK_TABLE};
use crate::formats::config::{
    ConfigDocument, ConfigError, DocumentError, Field, create_version_field, find_version, format_document,
    update_document,
};
use std::collections::BTreeMap;

/// The version of the file's format. Version 1 has only the unlocks.
const VERSION: u32 = 2;
/// A file with more invalid lines is corrupt. Each one costs a parse of the whole file.
const MAX_INVALID_LINES: usize = 20;

/// The text of a progress file and its parsed values. Edits preserve comments.
#[derive(Debug, Default)]
pub struct ProgressDocument {
    /// Valid TOML, in which the invalid lines are comments.
    text: String,
    pub progress: Progress,
    /// In file order.
    pub invalid_lines: Vec<ConfigError>,
}

impl ProgressDocument {
    /// Parses the text of a progress file.
    pub fn parse(text: &str) -> Result<Self, DocumentError> {
        let version = find_version(text, VERSION)?;
        let (mut text, mut invalid_lines) = (text.to_owned(), Vec::new());
        let progress = loop {
            match parse_progress(&text) {
                Ok(progress) => break progress,
                Err(error) if invalid_lines.len() == MAX_INVALID_LINES => {
                    return Err(DocumentError::Corrupt(invalid_lines.first().unwrap_or(&error).to_string()));
                }
                Err(error) => {
                    comment_out_line(&mut text, error.line);
                    invalid_lines.push(error);
                }
            }
        };
        if version.is_none() && progress == Progress::default() {
            return Err(DocumentError::Corrupt("the key `version` is missing".into()));
        }
        invalid_lines.sort_by_key(|error| error.line);
        Ok(Self { text, progress, invalid_lines })
    }

    /// Returns the text with the version, and each key whose value differs in `progress`, set. An absent key is 0.
    pub fn format_with(mut self, mut progress: Progress) -> String {
        let to_entry = |field: &Field| (field.key.clone(), field.value.to_toml().to_string());
        let stored_entries = BTreeMap::from_iter(self.progress.list_fields().iter().map(to_entry));
        let is_changed =
            |field: &Field| stored_entries.get(&field.key).map_or("0", String::as_str) != to_entry(field).1;
        let changed_fields = progress.list_fields().into_iter().filter(is_changed);
        let mut version = VERSION;
        let fields = [create_version_field(&mut version)].into_iter().chain(changed_fields);
        // Each key that an update adds costs a parse, and a file that was lost may need thousands.
        if self.text.is_empty() {
            return format_document("", &fields.collect::<Vec<_>>()).trim_start().into();
        }
        update_document(&self.text, fields).expect("the text has been parsed")
    }
}

fn parse_progress(text: &str) -> Result<Progress, ConfigError> {
    let (document, mut parsed) = (ConfigDocument::parse(text)?, Progress::default());
    parsed.daily.add_keys(document.list_keys(SCORE_TABLE).chain(document.list_keys(STREAK_TABLE)));
    parsed.challenges.add_keys(document.list_keys("challenges"));
    let (mut version, mut fields) = (VERSION, parsed.list_fields());
    fields.push(create_version_field(&mut version));
    document.read_fields(&mut fields)?;
    // Merging drops the entries that are still empty.
    let mut progress = Progress::default();
    progress.merge(&parsed);
    Ok(progress)
}

/// `line_number` starts at 1. A control character is replaced, since TOML forbids one in a comment.
fn comment_out_line(text: &mut String, line_number: usize) {
    let line_start: usize = text.split_inclusive('\n').take(line_number - 1).map(str::len).sum();
    let line = text[line_start..].lines().next().unwrap_or_default();
    let comment = format!("# {}", line.trim_start_matches('\u{feff}').replace(char::is_control, " "));
    text.replace_range(line_start..line_start + line.len(), &comment);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::goal::Measure;
    use crate::formats::progress::Unlocks;
    use proptest::prelude::*;
    use std::assert_matches;

    const STORED_TEXT: &str = include_str!("../../../tests/stored/progress-1.toml");
    const LATEST_TEXT: &str = include_str!("../../../tests/stored/progress-2.toml");

    fn create_progress(highest_tier_won: u8, furthest_sector: u32) -> Progress {
        Progress { unlocks: Unlocks { highest_tier_won, furthest_sector }, ..Progress::default() }
    }

    #[test]
    fn the_sample_of_version_1_opens_and_is_saved_as_version_2() {
        let document = ProgressDocument::parse(STORED_TEXT).unwrap();
        assert_eq!((&document.progress, &document.invalid_lines), (&create_progress(2, 12), &vec![]));
        assert_eq!(
            document.format_with(create_progress(2, 12)),
            STORED_TEXT.replace("version = 1", "version = 2")
        );
    }

    #[test]
    fn the_sample_of_version_2_round_trips() {
        let ProgressDocument { progress, invalid_lines, .. } = ProgressDocument::parse(LATEST_TEXT).unwrap();
        assert_eq!(
            (progress.totals.ticks, progress.daily.count_longest_streak(), invalid_lines),
            (98_000, 2, vec![])
        );
        assert_eq!(progress.challenges.get("wyrm").get_best(Measure::WinTime), Some(4980));
        assert_eq!(ProgressDocument::default().format_with(progress), LATEST_TEXT);
    }

    #[test]
    fn saving_preserves_comments_spelling_and_line_endings() {
        let text = format!("\u{feff}# Mine\n{STORED_TEXT}").to_uppercase().replace('\n', "\r\n");
        let saved = ProgressDocument::parse(&text).unwrap().format_with(create_progress(3, 12));
        assert_eq!(saved, text.replace("= 2", "= 3").replace("VERSION = 1", "VERSION = 2"));
    }

    #[test]
    fn an_invalid_line_is_reported_and_preserved_and_affects_no_other() {
        for (line, expected_message) in [
            (
                "highest_tier_won = 6",
                "`unlocks.highest_tier_won` must be a whole number from 0 to 5, found 6",
            ),
            ("highest_tier_won = 'two", ""),
            ("highest_tier = 2", "there is no key `unlocks.highest_tier`; the nearest is"),
            ("My notes", ""),
        ] {
            let document =
                ProgressDocument::parse(&STORED_TEXT.replace("highest_tier_won = 2", line)).unwrap();
            assert_matches!(
                &document.invalid_lines[..],
                [ConfigError { line: 4, message }] if message.starts_with(expected_message)
            );
            assert_eq!(document.progress, create_progress(0, 12));
            assert!(document.format_with(create_progress(1, 12)).contains(&format!("# {line}\n")));
        }
    }

    #[test]
    fn only_a_newer_version_or_another_kind_of_file_is_rejected() {
        let newer = ProgressDocument::parse("a = ?\nversion = 3\n[medals]");
        assert_matches!(newer, Err(DocumentError::UnsupportedVersion(3)));
        for text in ["", "\0\0", "[sound]\nvolume = 3", &"a\n".repeat(10_000)] {
            assert_matches!(ProgressDocument::parse(text), Err(DocumentError::Corrupt(_)));
        }
        let unversioned = ProgressDocument::parse(&STORED_TEXT.replace("version = 1", "")).unwrap();
        assert_eq!(unversioned.progress, create_progress(2, 12));
    }

    proptest! {
        #![proptest_config(crate::seeded(500))]
        #[test]
        fn a_file_that_parses_after_any_edit_is_valid_after_a_save(
            offset in 0..LATEST_TEXT.len(),
            removed_length in 0_usize..30,
            inserted in "[\\[\\]{}.=#'\" \n\r\0é1a]{0,3}",
        ) {
            let mut text = LATEST_TEXT.to_owned();
            text.replace_range(offset..text.len().min(offset + removed_length), &inserted);
            if let Ok(document) = ProgressDocument::parse(&text) {
                let mut expected = document.progress.clone();
                expected.merge(&ProgressDocument::parse(LATEST_TEXT).unwrap().progress);
                let saved = ProgressDocument::parse(&document.format_with(expected.clone())).unwrap();
                prop_assert_eq!((saved.progress, saved.invalid_lines), (expected, vec![]));
            }
        }
    }
}
