//! The `version` key of a file that the game maintains: scores and progress.

use super::{ConfigDocument, ConfigError, Field, Value, update_document};

/// An error that applies to a whole file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DocumentError {
    /// The file has a later format version.
    #[error("it is from a newer version of the game (format {0}), so it is left alone; upgrade to use it")]
    UnsupportedVersion(u32),
    /// The file is not recognizable as one of its kind.
    #[error("it is corrupt: {0}")]
    Corrupt(String),
}

pub fn create_version_field(version: &mut u32) -> Field<'_> {
    Field::new("version", "", Value::Integer(version, 0..=u32::MAX))
}

/// Parses a document whose only key is `version`.
pub fn parse_version(text: &str) -> Result<u32, ConfigError> {
    let mut version = 0;
    ConfigDocument::parse(text)?.read_required_fields(&mut [create_version_field(&mut version)])?;
    Ok(version)
}

/// Returns the version in `text`, even if its other lines are invalid. Fails if it exceeds `latest_version`.
pub fn find_version(text: &str, latest_version: u32) -> Result<Option<u32>, DocumentError> {
    match text.lines().find_map(|line| parse_version(line).ok()) {
        Some(version) if version > latest_version => Err(DocumentError::UnsupportedVersion(version)),
        version => Ok(version),
    }
}

/// Returns `text` with the version that [`find_version`] finds raised to at least `min_version`.
pub fn raise_version(text: &str, mut min_version: u32) -> String {
    let lines = text.split_inclusive('\n');
    let mut lines: Vec<_> = lines.map(String::from).collect();
    if let Some((version, line)) = lines.iter_mut().find_map(|line| Some((parse_version(line).ok()?, line)))
        && version < min_version
    {
        *line = update_document(line, [create_version_field(&mut min_version)].into_iter())
            .expect("the line has been parsed");
    }
    lines.concat()
}
