//! The directories that hold the application's files.

use etcetera::BaseStrategy;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum DirectoryError {
    #[error("cannot find the home directory; set ASTEROIDS_HOME to a directory for the game's files")]
    NoHome(#[from] etcetera::HomeDirError),
}

/// Returns the directory in which the desktop finds the user's applications and icons: `$XDG_DATA_HOME`.
#[cfg(target_os = "linux")]
pub fn find_desktop_data_directory() -> Result<PathBuf, DirectoryError> {
    Ok(etcetera::base_strategy::choose_native_strategy()?.data_dir())
}

/// The directories that hold the application's files.
#[derive(Clone, Debug)]
pub struct AppDirectories {
    /// For configuration files.
    pub config: PathBuf,
    /// For all other files.
    pub data: PathBuf,
}

impl AppDirectories {
    /// Returns `$ASTEROIDS_HOME` if it is set, or else the operating system's standard directories.
    pub fn find() -> Result<Self, DirectoryError> {
        if let Some(home) = std::env::var_os("ASTEROIDS_HOME").filter(|home| !home.is_empty()) {
            return Ok(Self::all_in(home.as_ref()));
        }
        let base = etcetera::base_strategy::choose_native_strategy()?;
        // On macOS the preferences directory is reserved for property lists.
        let config = if cfg!(target_os = "macos") { base.data_dir() } else { base.config_dir() };
        Ok(Self { config: config.join("asteroids"), data: base.data_dir().join("asteroids") })
    }

    /// Uses `directory` for both configuration and data.
    pub fn all_in(directory: &Path) -> Self {
        Self { config: directory.into(), data: directory.into() }
    }
}
