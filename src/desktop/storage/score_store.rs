//! Loads the score file at startup, and enters games in it.

use super::data_file::{DataFileError, show_line_errors};
use super::file_errors::show_file_warning;
use super::paths::{get_score_replay_path, get_scores_path};
use super::score_file::{merge_scores, read_scores};
use super::score_policy::get_entry_to_insert;
use crate::app::App;
use crate::formats::config::DocumentError;
use crate::formats::scores::{ScoreEntry, Scores};
use crate::platform::directories::AppDirectories;
use crate::platform::files::remove_file;

/// Sets `app.scores` from the score file, and warns of whatever cannot be read.
pub fn load_scores(directories: &AppDirectories, app: &mut App) {
    let path = get_scores_path(directories);
    let result = match read_scores(&path) {
        Err(DataFileError::Parse(DocumentError::Corrupt(_))) => write_entries(directories, app, &[]),
        other => other,
    };
    match result {
        Ok(scores) => app.scores = scores,
        Err(error) => show_file_warning(app, &path, format_args!("cannot be read: {error}")),
    }
    let errors = app.scores.invalid_entries().to_vec();
    show_line_errors(app, &path, &errors, "Invalid entries stay in the file.");
}

/// Enters the game of `entry` unless the file accounts for it already. Returns the scores in the file.
pub fn store_entry(
    directories: &AppDirectories,
    app: &mut App,
    entry: ScoreEntry,
) -> Result<Scores, DataFileError> {
    let scores = match read_scores(&get_scores_path(directories)) {
        Err(DataFileError::Parse(DocumentError::Corrupt(_))) => Scores::default(),
        other => other?,
    };
    match get_entry_to_insert(&scores, entry) {
        Some(entry) => write_entries(directories, app, &[entry]),
        None => Ok(scores),
    }
}

fn write_entries(
    directories: &AppDirectories,
    app: &mut App,
    entries: &[ScoreEntry],
) -> Result<Scores, DataFileError> {
    let path = get_scores_path(directories);

    let merged = merge_scores(&path, entries)?;
    for entry in merged.evicted_entries {
        // After a failure or a kill, `remove_leftover_files` removes it at the next start.
        _ = remove_file(&get_score_replay_path(directories, entry.table, entry.seed));
    }
    if let Some(backup_path) = merged.backup_path {
        show_file_warning(
            app,
            &backup_path,
            "is a backup of the corrupt score file. A new score file was created.",
        );
    }
    Ok(merged.scores)
}
