//! Termination signals, deferred so that a command can save its files first.

#![allow(unsafe_code)]

use signal_hook::consts::signal;
use signal_hook::low_level::{emulate_default_handler, register};
use std::ffi::c_int;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI32, AtomicU64};
use std::time::Instant;

const TERMINATION_SIGNALS: &[c_int] = cfg_select! {
    unix => &[signal::SIGINT, signal::SIGTERM, signal::SIGHUP],
    _ => &[signal::SIGINT, signal::SIGTERM],
};
/// Signals within this period count as one: `timeout` and a closing terminal each send theirs twice.
const DUPLICATE_PERIOD_MILLISECONDS: u64 = 100;

/// The number of the first termination signal, or 0.
static RECEIVED_SIGNAL: AtomicI32 = AtomicI32::new(0);

/// A termination signal was received.
#[derive(Debug, thiserror::Error)]
#[error("interrupted by signal {0}")]
pub struct Interrupted(c_int);

/// Makes the first termination signal fail [`check_interrupt`], and a second one terminate the process.
///
/// A signal that the parent process set to be ignored, as `nohup` does, stays ignored.
pub fn defer_termination_signals() {
    let start_time = Instant::now();
    let first_signal_time = Arc::new(AtomicU64::new(u64::MAX));
    for &signal in TERMINATION_SIGNALS.iter().filter(|&&signal| !is_ignored(signal)) {
        let first_signal_time = Arc::clone(&first_signal_time);
        let handle_signal = move || {
            _ = RECEIVED_SIGNAL.compare_exchange(0, signal, Relaxed, Relaxed);
            let time = start_time.elapsed().as_millis() as u64;
            if time.saturating_sub(first_signal_time.fetch_min(time, Relaxed)) > DUPLICATE_PERIOD_MILLISECONDS
            {
                _ = emulate_default_handler(signal);
            }
        };
        // SAFETY: atomics, the monotonic clock and `emulate_default_handler` are async-signal-safe.
        unsafe { register(signal, handle_signal) }.expect("a termination signal can be caught");
    }
}

#[cfg(unix)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and a null new action only reads the current one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

/// Windows does not deliver Ctrl+C to a process that inherited the flag to ignore it.
#[cfg(not(unix))]
fn is_ignored(_: c_int) -> bool {
    false
}

/// Fails once a termination signal has been received.
#[inline]
pub fn check_interrupt() -> Result<(), Interrupted> {
    match RECEIVED_SIGNAL.load(Relaxed) {
        0 => Ok(()),
        signal => Err(Interrupted(signal)),
    }
}

/// Raises the deferred signal, if any, with its default action, so that the parent sees the usual status.
pub fn terminate_if_interrupted() {
    if let Err(Interrupted(signal)) = check_interrupt() {
        _ = emulate_default_handler(signal);
    }
}
