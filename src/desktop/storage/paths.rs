//! The name and location of each of the game's files.

use crate::formats::scores::ScoreTable;
use crate::platform::directories::AppDirectories;
use std::path::PathBuf;

pub fn get_settings_path(directories: &AppDirectories) -> PathBuf {
    directories.config.join("settings.toml")
}

pub fn get_scores_path(directories: &AppDirectories) -> PathBuf {
    directories.data.join("scores.toml")
}

pub fn get_progress_path(directories: &AppDirectories) -> PathBuf {
    directories.data.join("progress.toml")
}

pub fn get_screenshot_directory(directories: &AppDirectories) -> PathBuf {
    directories.data.join("screenshots")
}

pub fn get_replay_directory(directories: &AppDirectories) -> PathBuf {
    directories.data.join("replays")
}

/// The directory with a file for each game that is unfinished or not completely stored.
pub fn get_pending_directory(directories: &AppDirectories) -> PathBuf {
    get_replay_directory(directories).join("pending")
}

/// The autosave file of one running instance of version 0.1. `instance_number` starts at 1.
pub fn get_legacy_autosave_path(directories: &AppDirectories, instance_number: u32) -> PathBuf {
    match instance_number {
        1 => get_replay_path(directories, "suspended"),
        _ => get_replay_path(directories, &format!("suspended-{instance_number}")),
    }
}

/// The replay of the most recently finished game.
pub fn get_last_replay_path(directories: &AppDirectories) -> PathBuf {
    get_replay_path(directories, "last")
}

/// The replay of the game that set a high score.
pub fn get_score_replay_path(directories: &AppDirectories, table: ScoreTable, seed: u64) -> PathBuf {
    get_replay_path(directories, &format!("{}-{}p-{seed}", table.mode.name(), table.players))
}

fn get_replay_path(directories: &AppDirectories, file_stem: &str) -> PathBuf {
    get_replay_directory(directories).join(file_stem).with_extension("replay")
}
