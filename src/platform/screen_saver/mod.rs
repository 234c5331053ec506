//! Inhibits the desktop's screen saver while a [`ScreenSaverInhibitor`] exists.

#![allow(unsafe_code)]

#[cfg_attr(target_os = "linux", path = "dbus.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

pub use system::ScreenSaverInhibitor;

#[cfg(not(windows))]
const REASON: &std::ffi::CStr = c"A game or replay is playing";
