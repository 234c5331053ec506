//! Run-time bindings to the libxcb functions for MIT-SHM 1.2, which passes file descriptors. Xlib has only the
//! System V version.

#![allow(unsafe_code)]

use crate::platform::dynamic_library::load_function;
use std::ffi::{CStr, c_int, c_uint, c_void};

/// An `xcb_connection_t` pointer.
pub type Connection = *mut c_void;

/// The sequence number of a request.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Cookie(c_uint);

/// The functions of xcb.h, xproto.h and shm.h that have these names after `xcb_`.
#[derive(Clone, Copy)]
pub struct Xcb {
    pub generate_id: unsafe extern "C" fn(Connection) -> u32,
    pub flush: unsafe extern "C" fn(Connection) -> c_int,
    pub request_check: unsafe extern "C" fn(Connection, Cookie) -> *mut c_void,
    pub get_input_focus: unsafe extern "C" fn(Connection) -> Cookie,
    pub get_input_focus_reply: unsafe extern "C" fn(Connection, Cookie, error: *mut c_void) -> *mut c_void,
    pub shm_attach_fd_checked: unsafe extern "C" fn(Connection, id: u32, fd: c_int, read_only: u8) -> Cookie,
    pub shm_detach: unsafe extern "C" fn(Connection, id: u32) -> Cookie,
    pub shm_put_image: unsafe extern "C" fn(
        Connection,
        drawable: u32,
        graphics_context: u32,
        total_width: u16,
        total_height: u16,
        source_x: u16,
        source_y: u16,
        source_width: u16,
        source_height: u16,
        destination_x: i16,
        destination_y: i16,
        depth: u8,
        format: u8,
        send_event: u8,
        id: u32,
        offset: u32,
    ) -> Cookie,
}

impl Xcb {
    /// Returns `None` if libxcb-shm is not installed.
    pub fn load() -> Option<Self> {
        const LIBRARY: &CStr = c"libxcb-shm.so.0";
        // SAFETY: each field has its function's signature. `dlsym` also searches libxcb, which is a dependency.
        unsafe {
            Some(Self {
                generate_id: load_function(LIBRARY, c"xcb_generate_id")?,
                flush: load_function(LIBRARY, c"xcb_flush")?,
                request_check: load_function(LIBRARY, c"xcb_request_check")?,
                get_input_focus: load_function(LIBRARY, c"xcb_get_input_focus")?,
                get_input_focus_reply: load_function(LIBRARY, c"xcb_get_input_focus_reply")?,
                shm_attach_fd_checked: load_function(LIBRARY, c"xcb_shm_attach_fd_checked")?,
                shm_detach: load_function(LIBRARY, c"xcb_shm_detach")?,
                shm_put_image: load_function(LIBRARY, c"xcb_shm_put_image")?,
            })
        }
    }
}
