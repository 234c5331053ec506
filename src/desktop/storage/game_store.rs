//! The games that this instance holds. Each has a file until its score and replays are stored.

use super::autosave::AutosaveFile;
use super::file_errors::{report_file_error, show_file_warning};
use super::finished_game::{FinishedGame, Statistics};
use super::game_file::{EntryDetails, GameFile};
use super::paths::{
    get_last_replay_path, get_pending_directory, get_progress_path, get_score_replay_path, get_scores_path,
};
use super::progress_store::{load_progress, read_progress, store_progress};
use super::recovery::{RecoveredGame, recover_games};
use super::score_file::read_scores;
use super::score_policy::get_entry_to_insert;
use super::score_store::load_scores;
use crate::app::{App, GameId, offer_suspended_game, open_replay_viewer, show_notice};
use crate::formats::progress::ProgressDocument;
use crate::formats::replay::{MAX_REPLAY_BYTES, read_replay};
use crate::formats::scores::{Initials, ScoreEntry};
use crate::platform::directories::AppDirectories;
use crate::platform::files::{get_modified_time, ignore_not_found, read_bytes};
use crate::platform::log_to_stderr;
use std::io;

pub struct GameStore {
    directories: AppDirectories,
    unfinished_games: Vec<UnfinishedGame>,
    /// Oldest first. The last one stays after it is stored, since its initials may follow.
    finished_games: Vec<FinishedGame>,
}

struct UnfinishedGame {
    id: GameId,
    file: GameFile,
    autosave: AutosaveFile,
}

impl UnfinishedGame {
    fn new(id: GameId, file: GameFile) -> Self {
        Self { id, autosave: AutosaveFile::new(file.get_path()), file }
    }

    fn write_changes(&mut self, app: &mut App) {
        let recording = app.recording().filter(|&(id, _)| id == self.id).map(|(_, recording)| recording);
        if self.autosave.has_changes(recording) {
            let result = self.file.acquire_lock().and_then(|()| self.autosave.write_changes(recording));
            self.autosave.retry_timer.record_result(app, &self.autosave.path, result);
        }
    }
}

impl GameStore {
    pub fn new(directories: AppDirectories) -> Self {
        Self { directories, unfinished_games: Vec::new(), finished_games: Vec::new() }
    }

    /// Loads the scores and the progress, offers the unfinished games of earlier runs, and stores their finished games.
    pub fn open(&mut self, app: &mut App) {
        load_scores(&self.directories, app);
        load_progress(&get_progress_path(&self.directories), app);
        let last_replay_time = get_modified_time(&get_last_replay_path(&self.directories)).ok().flatten();
        for RecoveredGame { file, modified_time, bytes, replay } in recover_games(&self.directories, app) {
            if let Some(details) = file.saved_details {
                let mut game = FinishedGame::new(file, bytes, replay, details);
                game.needs_last_replay = last_replay_time <= Some(modified_time);
                self.push_finished_game(game);
            } else {
                let id = GameId(fastrand::u64(..));
                match offer_suspended_game(app, id, &bytes) {
                    Ok(()) => self.unfinished_games.push(UnfinishedGame::new(id, file)),
                    Err(error) => {
                        show_file_warning(app, &file.get_path(), format_args!("cannot be continued: {error}"))
                    }
                }
            }
        }
        self.store_finished_games(app);
    }

    /// Appends to the running game's file, and retries failed saves that are due. Call it once per frame.
    pub fn update(&mut self, app: &mut App) {
        if let Some((id, _)) = app.recording() {
            self.find_or_add_game(id);
        }
        for game in &mut self.unfinished_games {
            if game.autosave.retry_timer.advance_frame() {
                game.write_changes(app);
            }
        }
        // Retrying one game at most bounds the duration of a frame.
        let due_index = self
            .finished_games
            .iter_mut()
            .position(|game| !game.is_stored && !game.lacks_statistics() && game.retry_timer.advance_frame());
        if let Some(index) = due_index {
            self.store_finished_game(app, index);
        }
    }

    pub fn save_suspended_game(&mut self, app: &mut App, id: GameId, bytes: Vec<u8>) {
        let index = self.find_or_add_game(id);
        self.unfinished_games[index].autosave.set_finalized_replay(bytes);
        self.unfinished_games[index].write_changes(app);
    }

    pub fn save_finished_game(&mut self, app: &mut App, id: GameId, bytes: Vec<u8>) {
        let Ok(replay) = read_replay(&bytes) else { return };
        let index = self.find_or_add_game(id);
        let file = self.unfinished_games.remove(index).file;
        let details = EntryDetails { date: jiff::ZonedDateTime::now().date(), initials: Initials::BLANK };
        let mut game = FinishedGame::new(file, bytes, replay, details);
        if let Some(statistics) = app.find_final_statistics(id).filter(|_| game.lacks_statistics()) {
            game.statistics = Statistics::Complete(Box::new(statistics.clone()));
        }
        self.push_finished_game(game);
        self.store_finished_game(app, self.finished_games.len() - 1);
    }

    /// Replays the finished games that lack statistics until `is_out_of_time` returns true, and stores each that ends.
    pub fn count_statistics(&mut self, app: &mut App, is_out_of_time: impl Fn() -> bool) {
        while let Some(index) = self.finished_games.iter().position(FinishedGame::lacks_statistics)
            && self.finished_games[index].count_statistics(&is_out_of_time)
        {
            self.store_finished_game(app, index);
        }
    }

    /// Saves `app.progress`. An error is left to the game that earned it, which stores it again when it ends.
    pub fn save_progress(&self, app: &mut App) {
        let earned = app.progress.clone();
        _ = store_progress(&get_progress_path(&self.directories), app, |progress| progress.merge(&earned));
    }

    /// Saves the initials of `entry`, which is for a game that has just finished.
    pub fn save_initials(&mut self, app: &mut App, entry: ScoreEntry) {
        let Some(index) = self.finished_games.iter().rposition(|game| game.has_entry(entry)) else { return };
        let game = &mut self.finished_games[index];
        (game.details.initials, game.is_stored) = (entry.initials, false);
        self.store_finished_game(app, index);
    }

    /// Retries every failed save, and logs the scores that are in no file.
    pub fn close(&mut self, app: &mut App) {
        self.unfinished_games.iter_mut().for_each(|game| game.write_changes(app));
        self.store_finished_games(app);
        for game in self.finished_games.iter().filter(|game| !game.is_stored) {
            if game.file.saved_details == Some(game.details) {
                log_to_stderr(format_args!(
                    "{} will be stored at the next start",
                    game.file.get_path().display()
                ));
            } else if let Some(ScoreEntry { initials, score, table, .. }) = game.get_entry() {
                log_to_stderr(format_args!("score not saved to the table for {table}: {initials} {score}"));
            }
        }
    }

    /// Returns the index of the game in `unfinished_games`.
    fn find_or_add_game(&mut self, id: GameId) -> usize {
        self.unfinished_games.iter().position(|game| game.id == id).unwrap_or_else(|| {
            let file = GameFile::new(&get_pending_directory(&self.directories));
            self.unfinished_games.push(UnfinishedGame::new(id, file));
            self.unfinished_games.len() - 1
        })
    }

    fn push_finished_game(&mut self, game: FinishedGame) {
        self.finished_games.retain(|earlier| !earlier.is_stored);
        self.finished_games.iter_mut().for_each(|earlier| earlier.needs_last_replay = false);
        self.finished_games.push(game);
    }

    fn store_finished_games(&mut self, app: &mut App) {
        for index in 0..self.finished_games.len() {
            if !self.finished_games[index].is_stored {
                self.store_finished_game(app, index);
            }
        }
    }

    fn store_finished_game(&mut self, app: &mut App, index: usize) {
        self.finished_games[index].store(&self.directories, app);
        self.show_pending_entries(app);
        app.needs_redraw = true;
    }

    /// Updates `app.scores` and `app.progress` from their files, if those can be read.
    pub fn reload_scores(&self, app: &mut App) {
        if let Ok(ProgressDocument { mut progress, .. }) =
            read_progress(&get_progress_path(&self.directories))
        {
            progress.merge(&app.progress);
            app.progress = progress;
        }
        if let Ok(scores) = read_scores(&get_scores_path(&self.directories)) {
            app.scores = scores;
            self.show_pending_entries(app);
        }
    }

    /// Adds the entries that may not be in the score file yet to `app.scores`.
    fn show_pending_entries(&self, app: &mut App) {
        for game in self.finished_games.iter().filter(|game| !game.is_stored) {
            if let Some(entry) = game.get_entry().and_then(|entry| get_entry_to_insert(&app.scores, entry)) {
                app.scores.insert_entry(entry);
            }
        }
    }

    /// Opens the replay viewer on the game of `entry`, or on the last game if `entry` is `None`.
    pub fn load_replay(&self, app: &mut App, entry: Option<ScoreEntry>) {
        let pending_game = self.finished_games.iter().rfind(|game| {
            entry.map_or(game.needs_last_replay, |entry| !game.is_stored && game.has_entry(entry))
        });
        if let Some(game) = pending_game {
            return open_replay_viewer(app, game.replay.clone(), 0..u32::MAX, false);
        }
        let (path, not_found_message) = match entry {
            Some(ScoreEntry { table, seed, .. }) => {
                (get_score_replay_path(&self.directories, table, seed), "That game's replay was not found")
            }
            None => (get_last_replay_path(&self.directories), "No game has been played yet"),
        };
        let result = read_bytes(&path, MAX_REPLAY_BYTES)
            .and_then(|bytes| read_replay(&bytes).map_err(io::Error::other));
        match ignore_not_found(result) {
            Ok(Some(replay)) => open_replay_viewer(app, replay, 0..u32::MAX, false),
            Ok(None) => show_notice(app, not_found_message),
            Err(error) => {
                show_notice(app, report_file_error(&path, format_args!("cannot be played: {error}")))
            }
        }
    }
}
