//! Stores a finished game's score, its progress, its table replay and `last.replay`.
//!
//! The game's own file is a write-ahead log: it is saved first and removed last, and each step between is
//! idempotent. After a failure or a kill, the steps are repeated.

use super::game_file::{EntryDetails, GameFile};
use super::paths::{get_last_replay_path, get_progress_path, get_score_replay_path, get_scores_path};
use super::progress_store::store_progress;
use super::retry::RetryTimer;
use super::score_policy::{create_entry, find_stored_entry};
use super::score_store::store_entry;
use crate::app::{App, should_yield};
use crate::formats::replay::{Playback, Replay, play_tick};
use crate::formats::scores::ScoreEntry;
use crate::platform::directories::AppDirectories;
use crate::platform::files::save_file;
use crate::progress::{
    GameStatistics, compute_record_progress, compute_result_progress, earns_progress, update_statistics,
};

/// A game that was abandoned, or recovered after a crash, is replayed to count its statistics.
pub enum Statistics {
    /// The game earns no progress.
    Unused,
    Counting(Option<Box<(Playback, GameStatistics)>>),
    Complete(Box<GameStatistics>),
}

pub struct FinishedGame {
    pub statistics: Statistics,
    pub file: GameFile,
    /// The encoded form of `replay`.
    pub bytes: Vec<u8>,
    pub replay: Replay,
    pub details: EntryDetails,
    pub retry_timer: RetryTimer,
    /// False once `last.replay` holds this game, or a later game has finished.
    pub needs_last_replay: bool,
    needs_table_replay: bool,
    /// Whether every step has succeeded since `details` last changed.
    pub is_stored: bool,
}

impl FinishedGame {
    pub fn new(file: GameFile, bytes: Vec<u8>, replay: Replay, details: EntryDetails) -> Self {
        let retry_timer = RetryTimer::default();
        Self {
            statistics: if earns_progress(&replay.header) {
                Statistics::Counting(None)
            } else {
                Statistics::Unused
            },
            file,
            bytes,
            replay,
            details,
            retry_timer,
            needs_last_replay: true,
            needs_table_replay: true,
            is_stored: false,
        }
    }

    /// Returns the game's score entry, if it is ranked and has points.
    pub fn get_entry(&self) -> Option<ScoreEntry> {
        create_entry(&self.replay, self.details.date, self.details.initials)
    }

    /// Returns true if `entry` is for this game.
    pub fn has_entry(&self, entry: ScoreEntry) -> bool {
        self.get_entry().is_some_and(|own| (own.table, own.seed) == (entry.table, entry.seed))
    }

    pub fn lacks_statistics(&self) -> bool {
        matches!(self.statistics, Statistics::Counting(_))
    }

    /// Replays the game until `is_out_of_time` returns true. Returns true once the statistics are complete.
    pub fn count_statistics(&mut self, is_out_of_time: impl Fn() -> bool) -> bool {
        let Statistics::Counting(progress) = &mut self.statistics else { return true };
        let (playback, statistics) = &mut **progress
            .get_or_insert_with(|| Box::new((Playback::new(&self.replay), GameStatistics::default())));
        while play_tick(playback, &self.replay) == Ok(true) {
            update_statistics(statistics, &playback.game);
            if should_yield(&playback.game, &is_out_of_time) {
                return false;
            }
        }
        self.statistics = Statistics::Complete(Box::new(std::mem::take(statistics)));
        true
    }

    /// Attempts every remaining step, even after one fails.
    pub fn store(&mut self, directories: &AppDirectories, app: &mut App) {
        let log_result = self.file.save_finished(&self.bytes, self.details);
        let is_entry_stored = self.get_entry().is_none_or(|entry| self.store_score(directories, app, entry));
        let is_progress_stored = self.store_progress(directories, app);
        if self.needs_last_replay {
            let path = get_last_replay_path(directories);
            self.needs_last_replay =
                !self.retry_timer.record_result(app, &path, save_file(&path, &self.bytes));
        }
        let is_complete = is_entry_stored && is_progress_stored && !self.needs_last_replay;
        // Once the steps are complete, it does not matter whether the log was saved.
        let result = if is_complete { self.file.remove() } else { log_result };
        self.is_stored = self.retry_timer.record_result(app, &self.file.get_path(), result) && is_complete;
    }

    /// Stores what the game has earned, whether or not its score is in a table. Returns true on success.
    fn store_progress(&mut self, directories: &AppDirectories, app: &mut App) -> bool {
        let path = get_progress_path(directories);
        let (header, serial_number) = (&self.replay.header, self.file.get_serial_number());
        let earned = compute_result_progress(header, self.replay.last_checkpoint());
        let result = store_progress(&path, app, |progress| {
            progress.merge(&earned);
            if let Statistics::Complete(statistics) = &self.statistics {
                progress.merge(&compute_record_progress(header, statistics));
                progress.add_game(serial_number, statistics.counts);
            }
        });
        self.retry_timer.record_result(app, &path, result) && !self.lacks_statistics()
    }

    /// Stores `entry`, and the replay if the entry is in its table. Returns true on success.
    fn store_score(&mut self, directories: &AppDirectories, app: &mut App, entry: ScoreEntry) -> bool {
        let result = store_entry(directories, app, entry).map(|scores| app.scores = scores);
        if !self.retry_timer.record_result(app, &get_scores_path(directories), result) {
            return false;
        }
        let is_in_table =
            find_stored_entry(&app.scores, entry).is_some_and(|stored| stored.score == entry.score);
        if is_in_table && self.needs_table_replay {
            let path = get_score_replay_path(directories, entry.table, entry.seed);
            self.needs_table_replay =
                !self.retry_timer.record_result(app, &path, save_file(&path, &self.bytes));
        }
        !(is_in_table && self.needs_table_replay)
    }
}
