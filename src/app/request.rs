//! The side effects that the app asks its caller for.

use super::suspended_game::GameId;
use crate::formats::scores::ScoreEntry;

/// A side effect for the caller to perform.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    /// Exit the program.
    Quit,
    /// Save the current frame as an image.
    SaveScreenshot,
    /// Save these bytes of a GIF beside the screenshots.
    SaveGif(Vec<u8>),
    /// Put this text on the clipboard.
    CopyText(String),
    /// Merge `App::progress` into its file.
    SaveProgress,
    /// Save the replay of a finished or abandoned game, and record its score.
    SaveFinishedGame(GameId, Vec<u8>),
    /// Save the replay of a game that can be continued.
    SaveSuspendedGame(GameId, Vec<u8>),
    /// Save an entry's new initials.
    SaveInitials(ScoreEntry),
    /// Reload `App::scores`, which another process may have changed on disk.
    ReloadScores,
    /// Call `open_replay_viewer` with the entry's replay, or with the last game's for `None`.
    LoadReplay(Option<ScoreEntry>),
}
