//! The file of `--record`, which holds the latest game.

use super::autosave::AutosaveFile;
use crate::app::App;

use std::path::PathBuf;

pub struct RecordFile {
    autosave: AutosaveFile,
}

impl RecordFile {
    pub fn new(path: PathBuf) -> Self {
        Self { autosave: AutosaveFile::new(path) }
    }

    /// Sets the replay of a game that was suspended or finished. Any later recording starts the file again.
    pub fn set_finalized_replay(&mut self, replay: &[u8]) {
        self.autosave.set_finalized_replay(replay.to_vec());
    }

    /// Keeps the file up to date. Call it once per frame.
    pub fn update(&mut self, app: &mut App) {
        if self.autosave.retry_timer.advance_frame() {
            self.write_changes(app);
        }
    }

    /// Writes a finalized replay that is not written yet.
    pub fn close(mut self, app: &mut App) {
        self.write_changes(app);
    }

    fn write_changes(&mut self, app: &mut App) {
        let recording = app.recording().map(|(_, recording)| recording);
        if self.autosave.has_changes(recording) {
            let result = self.autosave.write_changes(recording);
            self.autosave.retry_timer.record_result(app, &self.autosave.path, result);
        }
    }
}
