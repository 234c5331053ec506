//! Limits the rate at which a failed save is retried, and reports only its first failure.

use super::file_errors::report_save_result;
use crate::app::App;
use std::fmt::Display;
use std::path::Path;

/// Two seconds at 60 frames per second.
pub const RETRY_INTERVAL_FRAMES: u32 = 120;

#[derive(Default)]
pub struct RetryTimer {
    frames_left: u32,
    has_reported: bool,
}

impl RetryTimer {
    /// Counts one frame. Returns true if a save may be attempted in it.
    pub fn advance_frame(&mut self) -> bool {
        self.frames_left = self.frames_left.saturating_sub(1);
        self.frames_left == 0
    }

    /// Delays the next attempt if `result` is an error. Returns true if `path` was saved.
    pub fn record_result(&mut self, app: &mut App, path: &Path, result: Result<(), impl Display>) -> bool {
        if result.is_ok() {
            return true;
        }
        self.frames_left = RETRY_INTERVAL_FRAMES;
        if !std::mem::replace(&mut self.has_reported, true) {
            report_save_result(app, path, result);
        }
        false
    }
}
