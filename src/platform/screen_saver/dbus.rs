//! Inhibits the screen saver through the session bus.

use crate::platform::dynamic_library::load_function;
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::os::unix::ffi::OsStringExt;
use std::ptr::{NonNull, null_mut};
use std::sync::mpsc::{Receiver, Sender, channel};

const LIBRARY: &CStr = c"libdbus-1.so.3";
const SERVICE: &CStr = c"org.freedesktop.ScreenSaver";
const OBJECT_PATH: &CStr = c"/org/freedesktop/ScreenSaver";
const TYPE_STRING: c_int = b's' as c_int;
const TYPE_INVALID: c_int = 0;
const REPLY_TIMEOUT_MILLISECONDS: c_int = 2000;

type Pointer = *mut c_void;
type Text = *const c_char;

/// An inhibition on the session bus, which Wayland desktops need. A thread holds it, because D-Bus calls block.
pub struct ScreenSaverInhibitor {
    _stop_sender: Sender<!>,
}

impl ScreenSaverInhibitor {
    pub fn start() -> Self {
        let (_stop_sender, stop_receiver) = channel();
        if let Some(address) = std::env::var_os("DBUS_SESSION_BUS_ADDRESS")
            && let Ok(address) = CString::new(address.into_vec())
        {
            _ = std::thread::Builder::new().spawn(move || hold_inhibition(&address, &stop_receiver));
        }
        Self { _stop_sender }
    }
}

/// Calls `Inhibit`, and disconnects once `stop_receiver` has no sender, which ends the inhibition.
/// Returns `None` if libdbus or the bus is absent.
fn hold_inhibition(address: &CStr, stop_receiver: &Receiver<!>) -> Option<()> {
    // SAFETY: each type is the function's signature in dbus.h, where a `DBusError` pointer may be null.
    unsafe {
        let open: unsafe extern "C" fn(Text, Pointer) -> Pointer =
            load_function(LIBRARY, c"dbus_connection_open_private")?;
        let register: unsafe extern "C" fn(Pointer, Pointer) -> u32 =
            load_function(LIBRARY, c"dbus_bus_register")?;
        let create_call: unsafe extern "C" fn(Text, Text, Text, Text) -> Pointer =
            load_function(LIBRARY, c"dbus_message_new_method_call")?;
        let append_args: unsafe extern "C" fn(Pointer, c_int, ...) -> u32 =
            load_function(LIBRARY, c"dbus_message_append_args")?;
        let send_call: unsafe extern "C" fn(Pointer, Pointer, c_int, Pointer) -> Pointer =
            load_function(LIBRARY, c"dbus_connection_send_with_reply_and_block")?;
        let free_message: unsafe extern "C" fn(Pointer) = load_function(LIBRARY, c"dbus_message_unref")?;
        let close: unsafe extern "C" fn(Pointer) = load_function(LIBRARY, c"dbus_connection_close")?;
        let free_connection: unsafe extern "C" fn(Pointer) =
            load_function(LIBRARY, c"dbus_connection_unref")?;

        let connection = NonNull::new(open(address.as_ptr(), null_mut()))?.as_ptr();
        if register(connection, null_mut()) != 0
            && let Some(call) = NonNull::new(create_call(
                SERVICE.as_ptr(),
                OBJECT_PATH.as_ptr(),
                SERVICE.as_ptr(),
                c"Inhibit".as_ptr(),
            ))
        {
            let (application, reason) = (c"Asteroids".as_ptr(), super::REASON.as_ptr());
            append_args(
                call.as_ptr(),
                TYPE_STRING,
                &raw const application,
                TYPE_STRING,
                &raw const reason,
                TYPE_INVALID,
            );
            let reply = send_call(connection, call.as_ptr(), REPLY_TIMEOUT_MILLISECONDS, null_mut());
            free_message(call.as_ptr());
            if !reply.is_null() {
                free_message(reply);
            }
            _ = stop_receiver.recv();
        }
        close(connection);
        free_connection(connection);
    }
    Some(())
}
