//! Reads and updates the settings file.

use super::paths::get_settings_path;
use crate::app::App;
use crate::formats::settings::{
    Settings, format_default_settings, read_bindings, read_settings, update_settings_text,
};
use crate::input::Keymap;
use crate::platform::directories::AppDirectories;
use crate::platform::files::{ignore_not_found, read_text};
use crate::platform::text_file::TextFile;
use std::io;
use std::path::Path;

/// The result of reading the settings file once.
#[derive(Default)]
pub struct LoadedSettings {
    /// The stored settings, or the defaults if there is no valid file.
    pub settings: Settings,
    /// Why the file was not used, as a message to follow its name.
    pub error: Option<String>,
    text: String,
}

pub fn load_settings(directories: &AppDirectories) -> LoadedSettings {
    let load = || {
        let text = ignore_not_found(read_text(&get_settings_path(directories)))
            .map_err(|error| format!("cannot be read: {error}"))?
            .unwrap_or_default();
        let settings = read_settings(&text).map_err(|error| error.to_string())?;
        Ok(LoadedSettings { settings, error: None, text })
    };
    load().unwrap_or_else(|message| LoadedSettings { error: Some(message), ..Default::default() })
}

/// Sets `app.keymap`, and parses the bindings again for it. This is separate from [`load_settings`] because the keymap
/// comes from the window, whose size is a setting. Call it before `Storage::open`, so that it counts as no change.
pub fn apply_keymap(loaded: &LoadedSettings, app: &mut App, keymap: Keymap) {
    app.keymap = keymap;
    if let Ok(bindings) = read_bindings(&loaded.text, &keymap) {
        app.settings.bindings = bindings;
    }
}

/// Rewrites the values that differ between `previous` and `current`, and preserves the rest of the file.
pub fn update_settings_file(path: &Path, previous: Settings, current: Settings) -> io::Result<()> {
    let mut file =
        TextFile::read(path)?.unwrap_or_else(|| TextFile::default().with_text(format_default_settings()));
    file.text = update_settings_text(&file.text, previous, current).map_err(io::Error::other)?;
    file.save(path)
}
