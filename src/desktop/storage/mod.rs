//! Performs the app's file requests. An I/O error is reported to the player and never stops a game.

mod autosave;
pub mod data_file;
mod file_errors;
mod finished_game;
mod game_file;
mod game_store;
pub mod paths;
pub mod progress_store;
mod record_file;
mod recovery;
mod retry;
pub mod score_file;
mod score_policy;
mod score_store;
mod settings_file;

#[cfg(test)]
pub use retry::RETRY_INTERVAL_FRAMES;
pub use settings_file::{apply_keymap, load_settings};

use crate::app::{App, Request, advance_gif_export, show_notice, suspend_session};
use crate::formats::image_export::write_png;
use crate::formats::settings::{Settings, format_default_settings};
use crate::platform::clipboard::Clipboard;
use crate::platform::directories::AppDirectories;
use crate::platform::files::save_file;
use crate::platform::log_to_stderr;
use crate::raster::Canvas;
use file_errors::{report_save_result, show_file_warning};
use game_store::GameStore;
use paths::{get_screenshot_directory, get_settings_path};
use record_file::RecordFile;
use recovery::remove_leftover_files;
use retry::RetryTimer;
use settings_file::update_settings_file;
use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// The longest that closing counts statistics. The rest are counted at the next start.
const CLOSE_TIMEOUT: Duration = Duration::from_millis(500);

/// The game's files, for one run of the program.
pub struct Storage {
    directories: AppDirectories,
    /// The settings at the last save. `None` if the settings file must not be written.
    saved_settings: Option<Settings>,
    settings_retry_timer: RetryTimer,
    game_store: GameStore,
    record_file: Option<RecordFile>,
    clipboard: Clipboard,
}

impl Storage {
    /// Creates storage that saves neither settings nor a suspended game, for the replay viewer.
    pub fn without_autosave(directories: AppDirectories) -> Self {
        Self {
            game_store: GameStore::new(directories.clone()),
            directories,
            saved_settings: None,
            settings_retry_timer: RetryTimer::default(),
            record_file: None,
            clipboard: Clipboard::default(),
        }
    }

    /// Loads the scores, the progress and the suspended games into `app`. `settings_error` comes from [`load_settings`].
    pub fn open(directories: AppDirectories, app: &mut App, settings_error: Option<String>) -> Self {
        let path = get_settings_path(&directories);
        let mut storage = Self::without_autosave(directories);
        match settings_error {
            Some(error) => {
                let message = format!("{error}. Using the defaults, and leaving the file as it is.");
                show_file_warning(app, &path, message);
            }
            None => storage.saved_settings = Some(app.settings),
        }
        if !path.exists() {
            report_save_result(app, &path, save_file(&path, format_default_settings().as_bytes()));
        }
        storage.game_store.open(app);
        remove_leftover_files(&storage.directories, &app.scores);
        storage
    }

    /// Sets an extra file that receives the replay of the latest game.
    pub fn set_record_path(&mut self, path: Option<PathBuf>) {
        self.record_file = path.map(RecordFile::new);
    }

    /// Drains `app.requests` and updates the autosaves. Call it once per frame.
    ///
    /// Returns false if the app asked to quit.
    pub fn process_requests(&mut self, app: &mut App, canvas: &Canvas) -> bool {
        let mut should_continue = true;
        for request in std::mem::take(&mut app.requests) {
            if let Request::SaveFinishedGame(_, bytes) | Request::SaveSuspendedGame(_, bytes) = &request
                && let Some(record_file) = &mut self.record_file
            {
                record_file.set_finalized_replay(bytes);
            }
            match request {
                Request::Quit => should_continue = false,
                Request::SaveScreenshot => self.save_screenshot(app, canvas),
                Request::SaveGif(bytes) => self.save_picture(app, "gif", Ok(bytes)),
                Request::CopyText(text) => self.copy_text(app, &text),
                Request::SaveProgress => self.game_store.save_progress(app),
                Request::SaveFinishedGame(id, bytes) => self.game_store.save_finished_game(app, id, bytes),
                Request::SaveSuspendedGame(id, bytes) => self.game_store.save_suspended_game(app, id, bytes),
                Request::SaveInitials(entry) => self.game_store.save_initials(app, entry),
                Request::ReloadScores => self.game_store.reload_scores(app),
                Request::LoadReplay(entry) => self.game_store.load_replay(app, entry),
            }
            app.needs_redraw = true;
        }
        self.game_store.update(app);
        if let Some(record_file) = &mut self.record_file {
            record_file.update(app);
        }
        should_continue
    }

    /// Continues to count the statistics of finished games that lack them, until `is_out_of_time` returns true.
    pub fn run_background_work(&mut self, app: &mut App, is_out_of_time: impl Fn() -> bool) {
        self.game_store.count_statistics(app, is_out_of_time);
    }

    /// Saves the current game and the settings.
    pub fn suspend_game(&mut self, app: &mut App, canvas: &Canvas) {
        suspend_session(app);
        self.process_requests(app, canvas);
        self.save_settings(app);
    }

    /// Finishes the work in progress, and makes a last attempt at everything that is not saved.
    pub fn close(mut self, app: &mut App, canvas: &Canvas) {
        advance_gif_export(app, || false);
        self.process_requests(app, canvas);
        let start_time = Instant::now();
        self.run_background_work(app, || start_time.elapsed() > CLOSE_TIMEOUT);
        self.save_settings(app);
        self.game_store.close(app);
        if let Some(record_file) = self.record_file {
            record_file.close(app);
        }
    }

    /// Writes the settings that have changed since the last successful call.
    pub fn save_settings(&mut self, app: &mut App) {
        let Some(previous) = self.saved_settings.filter(|saved| *saved != app.settings) else { return };
        let path = get_settings_path(&self.directories);
        let result = update_settings_file(&path, previous, app.settings);
        if self.settings_retry_timer.record_result(app, &path, result) {
            self.saved_settings = Some(app.settings);
        }
    }

    /// The text is also printed, since a clipboard may be missing, or may not outlast the program.
    fn copy_text(&mut self, app: &mut App, text: &str) {
        log_to_stderr(text);
        match self.clipboard.copy_text(text) {
            Ok(()) => show_notice(app, "Copied"),
            Err(error) => show_notice(app, format!("Cannot copy, so the line is in the terminal: {error}")),
        }
    }

    fn save_screenshot(&self, app: &mut App, canvas: &Canvas) {
        let mut png = Vec::new();
        let result = write_png(&mut png, canvas);
        self.save_picture(app, "png", result.map(|()| png));
    }

    fn save_picture(&self, app: &mut App, extension: &str, bytes: io::Result<Vec<u8>>) {
        let file_name = format!("{}.{extension}", jiff::ZonedDateTime::now().strftime("%Y-%m-%d-%H%M%S-%3f"));
        let path = get_screenshot_directory(&self.directories).join(&file_name);
        let result = bytes.and_then(|bytes| save_file(&path, &bytes));
        if report_save_result(app, &path, result) {
            log_to_stderr(format_args!("saved {}", path.display()));
            show_notice(app, format!("Saved screenshots/{file_name}"));
        }
    }
}
