//! Rewrites `score = [{ … }]`, which TOML treats as equivalent, as `[[score]]` sections.

use super::file::{ARRAY_NAME, extract_comments};
use crate::formats::config::{ConfigDocument, LineIndex, insert_lines};

/// The text of a score file without an inline array.
pub struct ExpandedText {
    pub text: String,
    /// For each line of `text`, the number of the line that it came from.
    pub source_lines: Vec<usize>,
}

impl ExpandedText {
    /// Appends `lines`, which start at line `source_line` of the original text.
    fn append_lines(&mut self, lines: &str, source_line: usize) {
        self.source_lines.extend((source_line..).take(lines.lines().count()));
        let offset = self.text.len();
        insert_lines(&mut self.text, offset, &lines.replace("\r\n", "\n"));
    }
}

/// Returns `None` unless the first `preamble_length` bytes of `text` are valid TOML with an inline array of entries.
pub fn expand_inline_array(text: &str, preamble_length: usize) -> Option<ExpandedText> {
    let array = ConfigDocument::parse(&text[..preamble_length]).ok()?.find_inline_tables(ARRAY_NAME)?;
    let line_index = LineIndex::new(text);

    // The array keeps its comments and its line count. The sections follow every other top-level key.
    let array_lines = text[array.span.clone()].split_inclusive('\n');
    let blanked_array = array_lines.map(|line| match extract_comments(line) {
        comment if comment.is_empty() => line[line.trim_end_matches(['\r', '\n']).len()..].to_owned(),
        comment => comment,
    });
    let preamble = [
        &text[..array.span.start],
        &blanked_array.collect::<String>(),
        &text[array.span.end..preamble_length],
    ]
    .concat();
    let mut expanded =
        ExpandedText { source_lines: (1..=preamble.lines().count()).collect(), text: preamble };
    for (table_offset, assignments) in array.tables {
        expanded.append_lines(&format!("[[{ARRAY_NAME}]]\n"), line_index.find_line(table_offset));
        for span in assignments {
            expanded
                .append_lines(&format!("{}\n", text.get(span.clone())?), line_index.find_line(span.start));
        }
    }
    if preamble_length < text.len() {
        expanded.append_lines(&text[preamble_length..], line_index.find_line(preamble_length));
    }
    Some(expanded)
}
