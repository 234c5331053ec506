//! Inhibits the screen saver through the execution state of the thread.

use windows_sys::Win32::System::Power::{ES_CONTINUOUS, ES_DISPLAY_REQUIRED, SetThreadExecutionState};

pub struct ScreenSaverInhibitor;

impl ScreenSaverInhibitor {
    pub fn start() -> Self {
        // SAFETY: the function has no preconditions.
        unsafe { SetThreadExecutionState(ES_CONTINUOUS | ES_DISPLAY_REQUIRED) };
        Self
    }
}

impl Drop for ScreenSaverInhibitor {
    fn drop(&mut self) {
        // SAFETY: as in `start`.
        unsafe { SetThreadExecutionState(ES_CONTINUOUS) };
    }
}
