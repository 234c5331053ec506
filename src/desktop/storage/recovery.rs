//! At startup, finds the games that earlier runs left, and removes the files that a kill left.

use super::file_errors::show_file_warning;
use super::game_file::GameFile;
use super::paths::{
    get_legacy_autosave_path, get_pending_directory, get_replay_directory, get_score_replay_path,
    get_screenshot_directory,
};
use super::score_policy::{create_entry, is_evicted};
use crate::app::App;
use crate::formats::replay::{MAX_REPLAY_BYTES, Replay, ReplayError, read_replay, recover_truncated_replay};
use crate::formats::scores::{Initials, ScoreTable, Scores};
use crate::platform::directories::AppDirectories;
use crate::platform::files::{
    acquire_lock, back_up_corrupt_file, get_modified_time, list_directory, read_bytes, remove_abandoned_file,
    remove_file, remove_temporary_files, rename_file,
};
use jiff::civil::Date;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::{Duration, SystemTime};

/// The number of autosave files in version 0.1.
const LEGACY_AUTOSAVE_COUNT: u32 = 16;

/// A game from an earlier run, whose lock this instance holds.
pub struct RecoveredGame {
    pub file: GameFile,
    pub modified_time: SystemTime,
    /// The encoded form of `replay`.
    pub bytes: Vec<u8>,
    pub replay: Replay,
}

/// Locks and returns every game that no running instance holds, oldest first.
pub fn recover_games(directories: &AppDirectories, app: &mut App) -> Vec<RecoveredGame> {
    let directory = get_pending_directory(directories);
    for number in 1..=LEGACY_AUTOSAVE_COUNT {
        let path = get_legacy_autosave_path(directories, number);
        if path.exists() {
            let result = migrate_legacy_autosave(app, &path, &directory);
            report_open_result(app, &path, result);
        }
    }
    let paths = report_open_result(app, &directory, list_directory(&directory)).unwrap_or_default();
    let mut files: Vec<_> = paths.iter().filter_map(|path| GameFile::from_path(path)).collect();
    // A finished file supersedes the unfinished file of the same game.
    files.sort_by_key(|file| (file.get_lock_path(), file.saved_details.is_none()));
    files.dedup_by_key(|file| file.get_lock_path());
    let mut games = Vec::new();
    for file in files {
        let path = file.get_path();
        let result = recover_game(app, file);
        games.extend(report_open_result(app, &path, result).flatten());
    }
    games.sort_by_key(|game| game.modified_time);
    games
}

/// Warns of an error, unless it is that a running instance holds the file.
fn report_open_result<T>(app: &mut App, path: &Path, result: io::Result<T>) -> Option<T> {
    if let Err(error) = &result
        && error.kind() != ErrorKind::WouldBlock
    {
        show_file_warning(app, path, format_args!("cannot be opened: {error}"));
    }
    result.ok()
}

/// Moves the autosave at `path` into `directory`. A running instance of version 0.1 holds the same lock.
fn migrate_legacy_autosave(app: &mut App, path: &Path, directory: &Path) -> io::Result<()> {
    let _lock = acquire_lock(&path.with_extension("lock"), Duration::ZERO)?;
    if read_game(app, path)?.is_some() {
        rename_file(path, &GameFile::new(directory).get_path())?;
    }
    Ok(())
}

fn recover_game(app: &mut App, mut file: GameFile) -> io::Result<Option<RecoveredGame>> {
    file.acquire_lock()?;
    let path = file.get_path();
    // Another instance may have stored the game since the directory was listed.
    let Some(modified_time) = get_modified_time(&path)? else { return Ok(None) };
    Ok(read_game(app, &path)?.map(|(bytes, replay)| RecoveredGame { file, modified_time, bytes, replay }))
}

/// Reads a replay that may be truncated. A corrupt file is renamed, and one from a newer version is left as it is.
fn read_game(app: &mut App, path: &Path) -> io::Result<Option<(Vec<u8>, Replay)>> {
    let result = recover_truncated_replay(&read_bytes(path, MAX_REPLAY_BYTES)?)
        .and_then(|bytes| read_replay(&bytes).map(|replay| (bytes, replay)));
    if let Err(error) = &result {
        let is_newer = matches!(error, ReplayError::UnsupportedVersion(_));
        let path = if is_newer { path } else { &back_up_corrupt_file(path)? };
        show_file_warning(app, path, format_args!("cannot be continued: {error}"));
    }
    Ok(result.ok())
}

/// Removes temporary files, locks without a game, and replays of evicted entries. Errors wait for the next start.
pub fn remove_leftover_files(directories: &AppDirectories, scores: &Scores) {
    let (replays, pending) = (get_replay_directory(directories), get_pending_directory(directories));
    for directory in
        [&directories.config, &directories.data, &replays, &pending, &get_screenshot_directory(directories)]
    {
        remove_temporary_files(directory);
    }
    let paths = list_directory(&pending).unwrap_or_default();
    let used_locks: Vec<_> =
        paths.iter().filter_map(|path| Some(GameFile::from_path(path)?.get_lock_path())).collect();
    for path in paths {
        if path.extension().is_some_and(|extension| extension == "lock") && !used_locks.contains(&path) {
            _ = remove_abandoned_file(&path);
        }
    }
    for path in list_directory(&replays).unwrap_or_default() {
        if is_evicted_replay(directories, scores, &path) == Some(true) {
            _ = remove_file(&path);
        }
    }
}

/// Returns whether `path` is the table replay of an evicted game, or `None` if it is no candidate.
///
/// A replay that merely lacks an entry is kept, since the entry may be in a backup or have a typing error.
fn is_evicted_replay(directories: &AppDirectories, scores: &Scores, path: &Path) -> Option<bool> {
    let seed = path.file_stem()?.to_str()?.rsplit_once('-')?.1.parse().ok()?;
    let table = ScoreTable::all().find(|&table| get_score_replay_path(directories, table, seed) == path)?;
    if scores.table(table).any(|entry| entry.seed == seed) {
        return None;
    }
    let replay = read_replay(&read_bytes(path, MAX_REPLAY_BYTES).ok()?).ok()?;
    let entry = create_entry(&replay, Date::default(), Initials::BLANK)?;
    Some((entry.table, entry.seed) == (table, seed) && is_evicted(scores, entry))
}
