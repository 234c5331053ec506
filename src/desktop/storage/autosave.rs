//! A replay file that is appended to during play, so that a killed process loses at most a second.

use super::retry::RetryTimer;
use crate::platform::files::{append_bytes, open_for_append, save_file};
use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

/// The additional play time that a power failure can lose.
const SYNC_INTERVAL: Duration = Duration::from_secs(2);

pub struct AutosaveFile {
    pub path: PathBuf,
    pub retry_timer: RetryTimer,
    state: State,
}

enum State {
    /// The file is not open. The next recording replaces it, which also repairs a partial append.
    Closed,
    /// The open file, and the number of bytes of the recording that it holds.
    Appending(Arc<File>, usize),
    /// A finalized replay that has yet to replace the file.
    Unsaved(Vec<u8>),
}

impl AutosaveFile {
    pub fn new(path: PathBuf) -> Self {
        Self { path, retry_timer: RetryTimer::default(), state: State::Closed }
    }

    /// Makes the next [`Self::write_changes`] replace the file with the finalized `replay`.
    pub fn set_finalized_replay(&mut self, replay: Vec<u8>) {
        self.state = State::Unsaved(replay);
    }

    /// Returns true if the file is behind `recording`, or if there is none, behind the finalized replay.
    pub fn has_changes(&self, recording: Option<&[u8]>) -> bool {
        match (&self.state, recording) {
            (State::Appending(_, length), Some(recording)) => *length != recording.len(),
            (state, _) => recording.is_some() || matches!(state, State::Unsaved(_)),
        }
    }

    /// Brings the file up to date. An append neither allocates nor syncs.
    pub fn write_changes(&mut self, recording: Option<&[u8]>) -> io::Result<()> {
        match (&mut self.state, recording) {
            (State::Appending(file, length), Some(recording)) => {
                let new_bytes = &recording[std::mem::replace(length, recording.len())..];
                append_bytes(file, &self.path, new_bytes).inspect_err(|_| self.state = State::Closed)
            }
            (_, Some(recording)) => self.start_appending(recording),
            (State::Unsaved(replay), None) => {
                save_file(&self.path, replay).map(|()| self.state = State::Closed)
            }
            (_, None) => Ok(()),
        }
    }

    fn start_appending(&mut self, recording: &[u8]) -> io::Result<()> {
        save_file(&self.path, recording)?;
        let file = Arc::new(open_for_append(&self.path)?);
        let weak_file = Arc::downgrade(&file);
        // Syncing can take longer than a frame. The thread exits when the file is closed.
        std::thread::Builder::new().spawn(move || {
            loop {
                std::thread::sleep(SYNC_INTERVAL);
                let Some(file) = weak_file.upgrade() else { break };
                _ = file.sync_data();
            }
        })?;
        self.state = State::Appending(file, recording.len());
        Ok(())
    }
}
