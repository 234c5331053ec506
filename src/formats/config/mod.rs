//! TOML documents with a schema, in which every key has a type and a range: settings, scores, progress and rule files.
//!
//! One list of [`Field`]s is used to parse, validate, print and update a document.

mod edit;
mod value;
mod version;

pub use edit::{insert_lines, update_document};
pub use value::Value;
pub use version::{DocumentError, create_version_field, find_version, parse_version, raise_version};

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::Range;
use toml_edit::{Document, Item, TableLike};

/// The limit on text that an error message quotes from a file.
const MAX_EXCERPT_CHARS: usize = 40;

/// One key of a document, and the variable that it sets.
pub struct Field<'a> {
    /// The tables that it is in and then its own name, joined by dots.
    pub key: String,
    /// The comment printed above it.
    pub description: &'static str,
    /// Its type, range and variable.
    pub value: Value<'a>,
    /// The line that it was read from.
    pub line: Option<usize>,
}

impl<'a> Field<'a> {
    pub fn new(key: impl Into<String>, description: &'static str, value: Value<'a>) -> Self {
        Self { key: key.into(), description, value, line: None }
    }

    /// Formats the message for a value that has the wrong type or is out of range.
    fn format_range_error(&self, actual: &str) -> String {
        let actual = sanitize_text(actual, MAX_EXCERPT_CHARS);
        format!("`{}` must be {}, found {actual}", self.key, self.value.describe_range())
    }

    /// Fails if the variable has a value that a file could not give it.
    pub fn check_range(&mut self) -> Result<(), String> {
        let item: Item = self.value.to_toml().into();
        self.value.assign(&item).ok_or_else(|| self.format_range_error(&item.to_string()))
    }
}

/// An error in a settings, score or rule file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct ConfigError {
    /// The line number, from 1.
    pub line: usize,
    /// The key, the expected value and the value found.
    pub message: String,
}

/// The position of `key = [{ … }, …]` in a document.
pub struct InlineTables {
    /// The span of the whole assignment.
    pub span: Range<usize>,
    /// The offset of each table, and the span of each `key = value` in it.
    pub tables: Vec<(usize, Vec<Range<usize>>)>,
}

/// The offsets of a text's line ends, to find the lines of many offsets without scanning it for each.
pub struct LineIndex(Vec<usize>);

impl LineIndex {
    pub fn new(text: &str) -> Self {
        Self(text.match_indices('\n').map(|(offset, _)| offset).collect())
    }

    /// Returns the number, from 1, of the line that contains `offset`.
    pub fn find_line(&self, offset: usize) -> usize {
        1 + self.0.partition_point(|&newline_offset| newline_offset < offset)
    }
}

/// The fields that are being read, with the indices that keep reading a long file from taking quadratic time.
struct Schema<'a, 'b> {
    fields: &'a mut [Field<'b>],
    field_indices: BTreeMap<String, usize>,
    line_index: LineIndex,
    rejects_unknown_keys: bool,
}

impl<'a, 'b> Schema<'a, 'b> {
    fn new(text: &str, fields: &'a mut [Field<'b>], rejects_unknown_keys: bool) -> Self {
        let field_indices = fields.iter().map(|field| field.key.clone()).zip(0..).collect();
        Self { fields, field_indices, line_index: LineIndex::new(text), rejects_unknown_keys }
    }
}

/// A parsed file.
pub struct ConfigDocument {
    /// The file as it was written.
    text: String,
    /// Parsed from a lowercase copy, whose spans are also valid in `text`.
    document: Document<String>,
}

impl ConfigDocument {
    /// Parses a file. It is case-insensitive, so everything except comments is converted to lowercase.
    pub fn parse(text: &str) -> Result<Self, ConfigError> {
        let lines = text.split_inclusive('\n').map(split_comment);
        let lowercase: String = lines.map(|(code, comment)| code.to_ascii_lowercase() + comment).collect();
        // Text copied from a web page has no-break spaces. Each is two bytes, so two spaces keep the spans valid.
        let lowercase = lowercase.replace('\u{a0}', "  ");
        Document::parse(lowercase).map(|document| Self { text: text.into(), document }).map_err(|error| {
            let line = get_line_number(text, error.span());
            let excerpt =
                sanitize_text(text.lines().nth(line - 1).unwrap_or_default().trim(), MAX_EXCERPT_CHARS);
            ConfigError { line, message: format!("{}, in `{excerpt}`", error.message()) }
        })
    }

    /// Sets one field from the top level of the file, if it is present. Other keys are ignored.
    pub fn read_top_level_field(&self, field: &mut Field) -> Result<(), ConfigError> {
        self.document.get_key_value(&field.key).map_or(Ok(()), |(key, item)| {
            self.assign_field(field, item, get_line_number(&self.text, key.span()))
        })
    }

    /// Returns the keys of the top-level table `name`, for a schema whose keys are data.
    pub fn list_keys(&self, name: &str) -> impl Iterator<Item = &str> {
        let table = self.document.get(name).and_then(Item::as_table_like);
        table.into_iter().flat_map(|table| table.iter()).map(|(key, _)| key)
    }

    /// Sets each field that the file has. A key that is not in `fields` is an error.
    pub fn read_fields(&self, fields: &mut [Field]) -> Result<(), ConfigError> {
        self.read_table(self.document.as_table(), "", &mut Schema::new(&self.text, fields, true))
    }

    /// Sets each field that the file has. Other keys are ignored.
    pub fn read_known_fields(&self, fields: &mut [Field]) -> Result<(), ConfigError> {
        self.read_table(self.document.as_table(), "", &mut Schema::new(&self.text, fields, false))
    }

    /// Like [`Self::read_fields`], but a field that the file omits is an error at line 1.
    pub fn read_required_fields(&self, fields: &mut [Field]) -> Result<(), ConfigError> {
        self.read_fields(fields)?;
        fields.iter().find(|field| field.line.is_none()).map_or(Ok(()), |field| {
            Err(ConfigError { line: 1, message: format!("the key `{}` is missing", field.key) })
        })
    }

    /// Fails unless the document, which is one line, is the header `[[name]]`.
    pub fn check_array_header(&self, name: &str) -> Result<(), ConfigError> {
        self.document.contains_array_of_tables(name).ok_or_else(|| {
            let actual = sanitize_text(self.text.trim(), MAX_EXCERPT_CHARS);
            ConfigError { line: 1, message: format!("expected `[[{name}]]`, found `{actual}`") }
        })
    }

    /// Returns the position of the top-level key `name`, if its value is an array of inline tables.
    pub fn find_inline_tables(&self, name: &str) -> Option<InlineTables> {
        let (key, item) = self.document.get_key_value(name)?;
        let tables = item.as_array()?.iter().map(|element| {
            let assignments = element.as_inline_table()?.get_values().into_iter();
            let spans = assignments.map(|(keys, value)| Some(keys.first()?.span()?.start..value.span()?.end));
            Some((element.span()?.start, spans.collect::<Option<_>>()?))
        });
        Some(InlineTables {
            span: key.span()?.start..item.span()?.end,
            tables: tables.collect::<Option<_>>()?,
        })
    }

    fn read_table(
        &self,
        table: &(impl TableLike + ?Sized),
        prefix: &str,
        schema: &mut Schema,
    ) -> Result<(), ConfigError> {
        for (name, item) in table.iter() {
            let offset = table.key(name).and_then(|key| key.span()).map_or(0, |span| span.start);
            let line = schema.line_index.find_line(offset);
            let (key, table_prefix) = (format!("{prefix}{name}"), format!("{prefix}{name}."));
            let is_table = || schema.fields.iter().any(|field| field.key.starts_with(&table_prefix));
            match (schema.field_indices.get(&key), item.as_table_like()) {
                (Some(&index), _) => self.assign_field(&mut schema.fields[index], item, line)?,
                (None, Some(table)) if !table.is_empty() || is_table() => {
                    self.read_table(table, &table_prefix, schema)?
                }
                (None, _) if !schema.rejects_unknown_keys => {}
                (None, _) => {
                    return Err(ConfigError { line, message: format_unknown_key_error(&key, schema.fields) });
                }
            }
        }
        Ok(())
    }

    fn assign_field(&self, field: &mut Field, item: &Item, line: usize) -> Result<(), ConfigError> {
        field.line = Some(line);
        let source =
            item.as_value().and_then(|value| value.span()).map_or("a table", |span| &self.text[span]);
        let result = match field.value {
            // `item` is in lowercase.
            Value::Text(..) => source.parse().ok().and_then(|value| field.value.assign(&Item::Value(value))),
            _ => field.value.assign(item),
        };
        result.ok_or_else(|| ConfigError { line, message: field.format_range_error(source) })
    }
}

/// Splits `line` before its comment. Only a [`Value::Text`], which is read as written, can contain `#`.
pub fn split_comment(line: &str) -> (&str, &str) {
    line.split_at(line.find('#').unwrap_or(line.len()))
}

/// Returns the number, from 1, of the line of `text` on which `span` begins.
pub fn get_line_number(text: &str, span: Option<Range<usize>>) -> usize {
    let offset = span.map_or(0, |span| span.start).min(text.len().saturating_sub(1));
    1 + text.as_bytes()[..offset].iter().filter(|&&byte| byte == b'\n').count()
}

/// Truncates `text` to `max_chars` and replaces control characters, so that it is safe to print.
pub fn sanitize_text(text: &str, max_chars: usize) -> String {
    text.chars()
        .take(max_chars)
        .map(|character| if character.is_control() { '?' } else { character })
        .collect()
}

fn format_unknown_key_error(key: &str, fields: &[Field]) -> String {
    let get_last_segment = |key: &str| key.rsplit('.').next().unwrap_or_default().to_owned();
    // The last segments are also compared, to find a key that is under the wrong table.
    let compute_similarity = |known: &str| {
        strsim::jaro_winkler(key, known) + strsim::jaro(&get_last_segment(key), &get_last_segment(known))
    };
    let nearest = fields
        .iter()
        .map(|field| (compute_similarity(&field.key), &field.key))
        .max_by(|a, b| a.0.total_cmp(&b.0));
    let hint = nearest.map_or_default(|(_, known)| format!("; the nearest is `{known}`"));
    format!("there is no key `{:.60}`{hint}", key.escape_debug().to_string())
}

/// Formats a complete file: `heading`, then each field under a comment with its description and range.
pub fn format_document(heading: &str, fields: &[Field]) -> String {
    let (mut text, mut last_table) = (String::new(), "");
    // Writing to a `String` cannot fail.
    heading.lines().for_each(|line| _ = writeln!(text, "# {line}"));
    for field in fields {
        let (table, name) = field.key.rsplit_once('.').unwrap_or(("", &field.key));
        if std::mem::replace(&mut last_table, table) != table {
            _ = writeln!(text, "\n[{table}]");
        } else if table.is_empty() {
            text.push('\n');
        }
        if !field.description.is_empty() {
            _ = writeln!(text, "# {} ({})", field.description, field.value.describe_range());
        }
        _ = writeln!(text, "{name} = {}", field.value.to_toml());
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, Default, PartialEq)]
    struct Sample(bool, u32, f32);

    fn list_fields(Sample(on, count, speed): &mut Sample) -> Vec<Field<'_>> {
        vec![
            Field::new("on", "Whether", Value::Boolean(on)),
            Field::new("ship.count", "How many", Value::Integer(count, 1..=9)),
            Field::new("ship.top.speed", "How fast", Value::Number(speed, 0.0..=50.0)),
        ]
    }

    fn parse_sample(text: &str) -> Result<Sample, String> {
        let mut sample = Sample::default();
        ConfigDocument::parse(text)
            .and_then(|document| document.read_fields(&mut list_fields(&mut sample)))
            .map_err(|error| error.to_string())?;
        Ok(sample)
    }

    #[test]
    fn equivalent_toml_spellings_parse_to_the_same_values() {
        for text in [
            &format_document("A sample", &list_fields(&mut Sample(true, 4, 2.0))),
            "On = True\r\n\r\n[SHIP]\r\ncount = 4.0 # Four\r\ntop = { speed = 2 }",
            "on\u{a0}=\u{a0}true\n\u{a0}[ship]\ncount = 4\ntop.speed = 2",
            "ship.top.speed=2e0\nship.count=4\non=true\n",
        ] {
            assert_eq!(parse_sample(text), Ok(Sample(true, 4, 2.0)), "{text}");
        }
    }

    #[test]
    fn an_error_names_the_line_the_key_the_range_and_the_value() {
        for (text, message) in [
            ("\n[ship]\ncount = 10", "line 3: `ship.count` must be a whole number from 1 to 9, found 10"),
            ("ship.count = 1.5", "line 1: `ship.count` must be a whole number from 1 to 9, found 1.5"),
            ("ship.top.speed = nan", "line 1: `ship.top.speed` must be a number from 0 to 50, found nan"),
            ("[on]", "line 1: `on` must be true or false, found a table"),
            ("on = 'Yes' # Why", "line 1: `on` must be true or false, found 'Yes'"),
            ("[ship]\ncuont = 2", "line 2: there is no key `ship.cuont`; the nearest is `ship.count`"),
            ("[shop]\ncount = 2", "line 2: there is no key `shop.count`; the nearest is `ship.count`"),
            ("speed = 2", "line 1: there is no key `speed`; the nearest is `ship.top.speed`"),
            ("\n[shop]", "line 2: there is no key `shop`"),
            ("ship = 3", "line 1: there is no key `ship`"),
            ("on = true\nON = false", "line 2: duplicate key"),
            ("\n\non = ", "line 3: "),
        ] {
            assert!(parse_sample(text).unwrap_err().starts_with(message), "{:?}", parse_sample(text));
        }
    }

    #[test]
    fn updating_preserves_comments_and_adds_missing_keys() {
        for (text, expected) in [
            (
                "# My Notes\non = false # Why\n",
                "# My Notes\non = true # Why\n\n[ship]\ncount = 4\n\n[ship.top]\nspeed = 2.5\n",
            ),
            (
                "\u{feff}[Ship.TOP]\r\nOther = TRUE",
                "\u{feff}on = true\r\n[Ship.TOP]\r\nOther = TRUE\r\nspeed = 2.5\r\n\r\n[ship]\r\ncount = 4\r\n",
            ),
            (
                "ON=False\r\nShip.Top = {}\n# End",
                "ON=true\r\nShip.Top = { speed = 2.5 }\nship.count = 4\r\n# End",
            ),
            ("Ship = { Top.Speed = 1 }", "Ship = { count = 4, Top.Speed = 2.5 }\non = true\n"),
            ("[SHIP] # A\n[SHIP.TOP]", "on = true\n[SHIP] # A\ncount = 4\n[SHIP.TOP]\nspeed = 2.5\n"),
        ] {
            let updated = update_document(text, list_fields(&mut Sample(true, 4, 2.5)).into_iter());
            assert_eq!(updated.as_deref(), Ok(expected));
        }
    }
}
