//! Loads the progress file, and merges into it what finished games earn.

use super::data_file::{DataFileError, LockedFile, read_data_file, show_line_errors};
use super::file_errors::show_file_warning;
use crate::app::App;
use crate::formats::config::DocumentError;
use crate::formats::progress::{Progress, ProgressDocument};
use std::path::Path;

/// Reads the file without modifying it. A missing file gives no progress.
pub fn read_progress(path: &Path) -> Result<ProgressDocument, DataFileError> {
    read_data_file(path, ProgressDocument::parse)
}

/// Sets `app.progress` from the file, and warns of whatever cannot be read.
pub fn load_progress(path: &Path, app: &mut App) {
    let result = match read_progress(path) {
        Err(DataFileError::Parse(DocumentError::Corrupt(_))) => write_progress(path, app, |_| {}),
        other => other.map(|document| {
            app.progress = document.progress;
            show_line_errors(app, path, &document.invalid_lines, "Invalid lines are ignored.");
        }),
    };
    if let Err(error) = result {
        show_file_warning(app, path, format_args!("cannot be read: {error}"));
    }
}

/// Applies the idempotent `update` to `app.progress`, even after an error, and to the file unless that changes nothing.
pub fn store_progress(
    path: &Path,
    app: &mut App,
    update: impl Fn(&mut Progress),
) -> Result<(), DataFileError> {
    let is_unchanged = |progress: &Progress| {
        let mut updated = progress.clone();
        update(&mut updated);
        updated == *progress
    };
    update(&mut app.progress);
    if is_unchanged(&Progress::default())
        || read_progress(path).is_ok_and(|file| is_unchanged(&file.progress))
    {
        return Ok(());
    }
    write_progress(path, app, update)
}

/// Sets both the file and `app.progress` to the merge of the two, with `update` applied.
fn write_progress(path: &Path, app: &mut App, update: impl Fn(&mut Progress)) -> Result<(), DataFileError> {
    let (file, document) = LockedFile::open(path, ProgressDocument::parse)?;
    if let Some(backup_path) = &file.backup_path {
        show_file_warning(app, backup_path, "is a backup of the corrupt progress file.");
    }
    let mut progress = document.progress.clone();
    progress.merge(&app.progress);
    update(&mut progress);
    app.progress = progress.clone();
    Ok(file.save(document.format_with(progress))?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::progress::Unlocks;
    use std::fs;

    fn create_app() -> App {
        App::new(Default::default(), Default::default(), 0)
    }

    fn create_progress(highest_tier_won: u8, furthest_sector: u32) -> Progress {
        let mut progress = Progress::default();
        progress.unlocks = Unlocks { highest_tier_won, furthest_sector };
        progress
    }

    #[test]
    fn concurrent_instances_keep_each_others_progress() {
        let directory = tempfile::tempdir().unwrap();
        let path = &directory.path().join("progress.toml");
        std::thread::scope(|scope| {
            for (tier_factor, sector_factor) in [(1, 0), (0, 2)] {
                scope.spawn(move || {
                    let mut app = create_app();
                    for step in 1..=5 {
                        let earned = create_progress(step * tier_factor, u32::from(step) * sector_factor);
                        // The lock may time out, after which the game also retries.
                        assert!((0..1000).any(|_| {
                            store_progress(path, &mut app, |progress| progress.merge(&earned)).is_ok()
                        }));
                    }
                });
            }
        });
        assert_eq!(read_progress(path).unwrap().progress, create_progress(5, 10));
    }

    #[test]
    fn a_corrupt_file_is_backed_up() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("progress.toml");
        fs::write(&path, "Shopping list").unwrap();
        load_progress(&path, &mut create_app());
        let backup = fs::read_to_string(directory.path().join("progress.damaged-1.toml")).unwrap();
        assert_eq!(
            (&*backup, read_progress(&path).unwrap().progress),
            ("Shopping list", Progress::default())
        );
    }

    #[test]
    fn a_newer_file_is_not_modified_and_the_app_keeps_the_progress() {
        let (directory, mut app) = (tempfile::tempdir().unwrap(), create_app());
        let path = directory.path().join("progress.toml");
        fs::write(&path, "version = 3").unwrap();
        let error =
            store_progress(&path, &mut app, |progress| progress.merge(&create_progress(1, 12))).unwrap_err();
        assert!(error.to_string().contains("newer version"));
        assert_eq!(
            (&*fs::read_to_string(&path).unwrap(), app.progress),
            ("version = 3", create_progress(1, 12))
        );
    }
}
