//! The errors that end a command.

use super::env::EnvError;
use super::online::OnlineError;
use crate::desktop::storage::data_file::DataFileError;
use crate::formats::bot::ControlsError;
use crate::formats::config::ConfigError;
use crate::formats::replay::{HashMismatch, ReplayError};
use crate::platform::directories::DirectoryError;
use crate::platform::signals::Interrupted;
use crate::platform::window::WindowError;
use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}\nTo run a game with no window, use `asteroids simulate`.")]
    NoDisplay(WindowError),
    #[error(transparent)]
    Window(WindowError),
    #[error("cannot write to standard output: {0}")]
    Output(#[from] io::Error),
    #[error(transparent)]
    Controls(#[from] ControlsError),
    #[error(transparent)]
    Env(#[from] EnvError),
    #[error(transparent)]
    Online(#[from] OnlineError),
    #[error("cannot write {0}: {1}")]
    Write(PathBuf, io::Error),
    #[error("cannot read {0}: {1}")]
    Read(PathBuf, io::Error),
    #[error("{0}, {1}")]
    Rules(PathBuf, ConfigError),
    #[error("cannot play {0}: {1}")]
    Replay(PathBuf, ReplayError),
    #[error("{0} does not verify: {1}")]
    HashMismatch(PathBuf, HashMismatch),
    #[error("cannot read {0}: {1}")]
    Scores(PathBuf, DataFileError),
    #[error(transparent)]
    Directory(#[from] DirectoryError),
    #[error("{0}")]
    Usage(String),
    #[error("{0} is the same file as {1}; expected a different file")]
    SameFile(String, String),
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
}

impl Error {
    pub fn from_write(path: &Path, error: io::Error) -> Self {
        Self::Write(path.into(), error)
    }

    /// Returns true if a termination signal stopped the command, or a read or write of its text.
    pub fn is_interrupt(&self) -> bool {
        match self {
            Self::Output(error) | Self::Controls(ControlsError::Io(error)) => {
                error.get_ref().is_some_and(|source| source.is::<Interrupted>())
            }
            _ => matches!(self, Self::Interrupted(_)),
        }
    }
}

impl From<WindowError> for Error {
    fn from(error: WindowError) -> Self {
        match error {
            #[cfg(target_os = "linux")]
            WindowError::NoDisplay => Self::NoDisplay(error),
            WindowError::Open(_) => Self::NoDisplay(error),
            _ => Self::Window(error),
        }
    }
}
