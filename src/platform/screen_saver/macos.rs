//! Inhibits the screen saver through a process activity.

use objc2::msg_send;
use objc2::rc::Retained;
use objc2::runtime::AnyObject;
use objc2_foundation::{NSActivityOptions, NSProcessInfo, NSString};

/// Holds the token of an `NSProcessInfo` activity.
pub struct ScreenSaverInhibitor(Retained<AnyObject>);

impl ScreenSaverInhibitor {
    pub fn start() -> Self {
        let reason = NSString::from_str(&super::REASON.to_string_lossy());
        let options = NSActivityOptions::IdleDisplaySleepDisabled;
        Self(NSProcessInfo::processInfo().beginActivityWithOptions_reason(options, &reason).into())
    }
}

impl Drop for ScreenSaverInhibitor {
    fn drop(&mut self) {
        // SAFETY: the argument is the token that `start` received.
        unsafe { msg_send![&NSProcessInfo::processInfo(), endActivity: &*self.0] }
    }
}
