//! The interface to the operating system: window, audio output, gamepads, files and signals.
//! It holds the only `unsafe`.

pub mod audio;
pub mod clipboard;
pub mod directories;
#[cfg(target_os = "linux")]
mod dynamic_library;
pub mod file_id;
pub mod files;
pub mod gamepad;
mod keyboard;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(target_os = "macos")]
mod macos_keyboard;
pub mod output;
mod pointer;
mod screen_saver;
pub mod signals;
pub mod socket;
pub mod stream;
pub mod text_file;
pub mod window;
#[cfg(windows)]
mod windows;
#[cfg(windows)]
mod windows_keyboard;
#[cfg(target_os = "linux")]
mod x11;

use std::io::Write;

/// Writes a message to standard error. Unlike `eprintln!`, this does not panic if the stream is closed.
pub fn log_to_stderr(message: impl std::fmt::Display) {
    _ = writeln!(std::io::stderr(), "asteroids: {message}");
}
