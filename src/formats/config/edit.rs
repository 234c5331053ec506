//! Sets fields by splicing the text of a file, so that every other byte is preserved.

use super::{ConfigDocument, ConfigError, Field};
use std::cmp::Reverse;
use toml_edit::{Item, Table};

/// Returns `text` with `fields` set. A missing key is added to its table.
pub fn update_document<'a>(
    text: &str,
    fields: impl Iterator<Item = Field<'a>>,
) -> Result<String, ConfigError> {
    let ConfigDocument { mut text, document } = ConfigDocument::parse(text)?;
    let (mut replacements, mut missing_fields) = (Vec::new(), Vec::new());
    for field in fields {
        match field
            .key
            .split('.')
            .try_fold(document.as_item(), |item, name| item.get(name))
            .and_then(Item::span)
        {
            Some(span) => replacements.push((span, field.value.to_toml().to_string())),
            None => missing_fields.push(field),
        }
    }
    // From the end, so that a replacement does not move the spans that remain.
    replacements.sort_by_key(|(span, _)| Reverse(span.start));
    replacements.into_iter().for_each(|(span, value)| text.replace_range(span, &value));
    missing_fields.iter().try_fold(text, |text, field| Ok(add_field(ConfigDocument::parse(&text)?, field)))
}

/// Returns the first line ending in `text`, or LF if there is none.
fn detect_line_ending(text: &str) -> &'static str {
    if text.split_once('\n').is_some_and(|(line, _)| line.ends_with('\r')) { "\r\n" } else { "\n" }
}

/// Inserts `lines` after the line of `text` that contains `offset`, with the line endings of `text`.
pub fn insert_lines(text: &mut String, offset: usize, lines: &str) {
    let line_ending = detect_line_ending(text);
    if !text[offset..].contains('\n') && !text.is_empty() && !text.ends_with('\n') {
        text.push_str(line_ending);
    }
    let line_end = text[offset..].find('\n').map_or(text.len(), |index| offset + index + 1);
    text.insert_str(line_end, &lines.replace('\n', line_ending));
}

fn add_field(ConfigDocument { mut text, document }: ConfigDocument, field: &Field) -> String {
    let (names, value): (Vec<_>, _) = (field.key.split('.').collect(), field.value.to_toml());
    // `path[depth]` is the item that the first `depth` names lead to, as far as the file has them.
    let mut path = vec![document.as_item()];
    while let Some(item) = names.get(path.len() - 1).and_then(|name| path[path.len() - 1].get(name)) {
        path.push(item);
    }

    // A table that dotted keys define is written inside its nearest ancestor that they do not.
    let is_dotted = |item: &&Item| item.as_table_like().is_some_and(|table| table.is_dotted());
    let depth = path.iter().rposition(|item| !is_dotted(item)).unwrap_or(0);
    let assignment = format!("{} = {value}", names[depth..].join("."));
    match path[depth] {
        Item::Value(toml_edit::Value::InlineTable(table)) => {
            let separator = if table.is_empty() { " " } else { "," };
            let offset = table.span().unwrap_or_default().start + "{".len();
            text.insert_str(offset, &format!(" {assignment}{separator}"));
        }
        Item::Table(table) if path.len() == names.len() && (depth == 0 || !table.is_implicit()) => {
            match find_table_end(table) {
                Some(offset) => insert_lines(&mut text, offset, &format!("{assignment}\n")),
                None => {
                    let offset = text.len() - text.trim_start_matches('\u{feff}').len();
                    text.insert_str(offset, &(assignment + detect_line_ending(&text)));
                }
            }
        }
        _ => {
            let ((table, name), offset) = (field.key.rsplit_once('.').unwrap_or_default(), text.len());
            insert_lines(&mut text, offset, &format!("\n[{table}]\n{name} = {value}\n"));
        }
    }
    text
}

/// Returns the end offset of the last value or the header of `table`. A root table may have neither.
fn find_table_end(table: &Table) -> Option<usize> {
    let value_spans = table.get_values().into_iter().filter_map(|(_, value)| value.span());
    value_spans.chain(table.span()).map(|span| span.end).max().filter(|&end| end > 0)
}
