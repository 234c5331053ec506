//! Reads and updates a versioned file that several instances of the game may use concurrently.

use super::file_errors::{report_file_error, show_file_warning};
use crate::app::App;
use crate::formats::config::{ConfigError, DocumentError};
use crate::platform::files::{acquire_lock, back_up_corrupt_file, ignore_not_found, read_text};
use crate::platform::text_file::TextFile;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The longest that a frame waits for another instance to finish with the file. The save is then retried.
const LOCK_TIMEOUT: Duration = Duration::from_millis(30);

type Parser<T> = fn(&str) -> Result<T, DocumentError>;

#[derive(Debug, thiserror::Error)]
pub enum DataFileError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Parse(#[from] DocumentError),
}

/// Parses the file without modifying it. A missing file gives the default value.
pub fn read_data_file<T: Default>(path: &Path, parse: Parser<T>) -> Result<T, DataFileError> {
    Ok(ignore_not_found(read_text(path))?.map_or(Ok(T::default()), |text| parse(&text))?)
}

/// A read-modify-write in progress. It holds a lock that excludes other instances.
pub struct LockedFile<'a> {
    path: &'a Path,
    file: TextFile,
    /// The new path of the previous file, if it was corrupt.
    pub backup_path: Option<PathBuf>,
    _lock: File,
}

impl<'a> LockedFile<'a> {
    /// Locks and parses the file. A corrupt file is backed up, and gives the default value as a missing one does.
    pub fn open<T: Default>(path: &'a Path, parse: Parser<T>) -> Result<(Self, T), DataFileError> {
        let _lock = acquire_lock(&path.with_extension("lock"), LOCK_TIMEOUT)?;
        let existing_file = TextFile::read(path)?;
        let parsed = existing_file.as_ref().map(|file| parse(&file.text)).transpose();
        let (document, file, backup_path) = match parsed {
            Err(DocumentError::Corrupt(_)) => (None, None, Some(back_up_corrupt_file(path)?)),
            other => (other?, existing_file, None),
        };
        Ok((Self { path, file: file.unwrap_or_default(), backup_path, _lock }, document.unwrap_or_default()))
    }

    /// Replaces the file atomically, and releases the lock.
    pub fn save(self, text: String) -> io::Result<()> {
        self.file.with_text(text).save(self.path)
    }
}

/// Shows the first of `errors` followed by `consequence`, since the title screen has room for one. Logs the others.
pub fn show_line_errors(app: &mut App, path: &Path, errors: &[ConfigError], consequence: &str) {
    if let [first, others @ ..] = errors {
        let more = if others.is_empty() { String::new() } else { format!(" (and {} more)", others.len()) };
        show_file_warning(app, path, format_args!("{first}{more}. {consequence}"));
        others.iter().for_each(|error| _ = report_file_error(path, error));
    }
}
