//! Xlib error handlers that record the error. The default ones call `exit`, which would skip saving the game.

#![allow(unsafe_code)]

use crate::platform::dynamic_library::load_function;
use std::ffi::{c_int, c_void};
use std::sync::OnceLock;
use x11_dl::xlib::{self, Display, XErrorEvent, Xlib};

type ExitHandler = extern "C" fn(*mut Display, *mut c_void);
type SetExitHandler = unsafe extern "C" fn(*mut Display, ExitHandler, *mut c_void);

static FIRST_ERROR: OnceLock<X11Error> = OnceLock::new();

/// An error after which the window is unusable.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum X11Error {
    #[error("the connection to the X server was lost")]
    ConnectionLost,
    #[error("another X client destroyed the window")]
    WindowDestroyed,
    #[error("the X server rejected request {request_code} with error code {error_code}")]
    RequestRejected { request_code: u8, error_code: u8 },
}

/// Returns the first error on any connection. After one, Xlib must not be called again.
pub fn get_first_error() -> Option<X11Error> {
    FIRST_ERROR.get().copied()
}

/// Stores `error` unless there is an earlier one.
pub fn record_error(error: X11Error) {
    _ = FIRST_ERROR.set(error);
}

/// Installs the handlers. Before libX11 1.7 a lost connection always exits, so its default handler is kept.
///
/// # Safety
///
/// Each of `displays` must be an open connection.
pub unsafe fn install_error_handlers(library: &Xlib, displays: [*mut Display; 2]) {
    // SAFETY: `SetExitHandler` is the function's signature in Xlib.h.
    unsafe {
        (library.XSetErrorHandler)(Some(record_protocol_error));
        // x11-dl has no binding for this function.
        if let Some(set_exit_handler) =
            load_function::<SetExitHandler>(c"libX11.so.6", c"XSetIOErrorExitHandler")
        {
            (library.XSetIOErrorHandler)(Some(record_io_error));
            for display in displays {
                set_exit_handler(display, skip_exit, std::ptr::null_mut());
            }
        }
    }
}

unsafe extern "C" fn record_protocol_error(_: *mut Display, event: *mut XErrorEvent) -> c_int {
    // SAFETY: Xlib passes a valid event.
    let XErrorEvent { request_code, error_code, .. } = unsafe { *event };
    record_error(match error_code {
        xlib::BadWindow | xlib::BadDrawable => X11Error::WindowDestroyed,
        _ => X11Error::RequestRejected { request_code, error_code },
    });
    0
}

extern "C" fn record_io_error(_: *mut Display) -> c_int {
    record_error(X11Error::ConnectionLost);
    0
}

extern "C" fn skip_exit(_: *mut Display, _: *mut c_void) {}
