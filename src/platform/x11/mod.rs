//! X11 features that minifb lacks.

#![allow(unsafe_code)]

mod damage;
pub mod errors;
pub mod full_screen;
pub mod keyboard;
mod randr;
pub mod screen;
mod shm;
pub mod window;
mod xcb;

use super::window::FocusChange;
use crate::input::Input;
use crate::platform::pointer::{X11_POINTER_MASK, translate_x11_button, translate_x11_motion};
use crate::raster::{Canvas, Size};
use errors::{X11Error, get_first_error, install_error_handlers, record_error};
use minifb::{Icon, Window};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle, RawDisplayHandle, RawWindowHandle};
use std::ffi::{c_int, c_ulong};
use std::ptr::{self, NonNull};
use x11_dl::xlib;

/// Returns minifb's connection and the ID of `window`, or `None` on Wayland.
fn get_xlib_handles(window: &Window) -> Option<(*mut xlib::Display, xlib::Window)> {
    match (window.display_handle().ok()?.as_raw(), window.window_handle().ok()?.as_raw()) {
        (RawDisplayHandle::Xlib(display), RawWindowHandle::Xlib(window)) => {
            Some((display.display?.as_ptr().cast(), window.window))
        }
        _ => None,
    }
}

/// A second connection to the X server, which receives events for minifb's window.
pub struct X11Connection {
    pub library: xlib::Xlib,
    pub display: *mut xlib::Display,
    minifb_display: *mut xlib::Display,
    pub window: xlib::Window,
    pub size: Size,
    /// The bits of colour in a pixel.
    pub depth: u8,
    pub is_full_screen: bool,
    /// False while the window is minimised.
    pub is_mapped: bool,
    /// True if the server has discarded part of the last frame.
    pub is_exposed: bool,
}

impl X11Connection {
    /// Connects to the server that displays `window`. Returns `None` on Wayland.
    pub fn open(window: &Window) -> Option<Self> {
        let ((minifb_display, window), library) = (get_xlib_handles(window)?, xlib::Xlib::open().ok()?);
        // SAFETY: minifb's connection is open. Once it is synced, the server knows the window.
        unsafe {
            let display = NonNull::new((library.XOpenDisplay)(ptr::null()))?.as_ptr();
            install_error_handlers(&library, [minifb_display, display]);
            // minifb fills a window-sized buffer on `ConfigureNotify`, and reports keys by symbol, so it gets neither.
            let key_mask = xlib::KeyPressMask | xlib::KeyReleaseMask;
            (library.XSelectInput)(minifb_display, window, xlib::NoEventMask);
            (library.XSync)(minifb_display, xlib::False);
            let state_mask = xlib::FocusChangeMask
                | xlib::StructureNotifyMask
                | xlib::ExposureMask
                | xlib::PropertyChangeMask;
            (library.XSelectInput)(display, window, key_mask | state_mask | X11_POINTER_MASK);
            // Without this, the server sends a release event before each auto-repeat.
            (library.XkbSetDetectableAutoRepeat)(display, xlib::True, ptr::null_mut());
            let mut attributes: xlib::XWindowAttributes = std::mem::zeroed();
            (library.XGetWindowAttributes)(display, window, &mut attributes);
            let size = to_size(attributes.width, attributes.height);
            let is_mapped = attributes.map_state != xlib::IsUnmapped;
            Some(Self {
                library,
                display,
                minifb_display,
                window,
                size,
                depth: attributes.depth as u8,
                is_full_screen: false,
                is_mapped,
                is_exposed: true,
            })
        }
    }

    /// Returns true if events are queued on minifb's connection.
    pub fn has_minifb_events(&self) -> bool {
        // SAFETY: minifb's connection is open while its window exists.
        unsafe { (self.library.XPending)(self.minifb_display) > 0 }
    }

    /// Restarts the server's idle timer, as input does.
    pub fn reset_screen_saver(&self) {
        // SAFETY: the connection is open.
        unsafe {
            (self.library.XResetScreenSaver)(self.display);
            (self.library.XFlush)(self.display);
        }
    }

    /// Resizes the buffer from which `window` presents, by passing it a `ConfigureNotify` event.
    pub fn resize_minifb_buffer(&self, window: &mut Window, Size { width, height }: Size) {
        if window.get_size() == (width, height) {
            return;
        }
        // SAFETY: as in `has_minifb_events`. Zero is valid for every field of the event.
        unsafe {
            let mut event = xlib::XEvent::from(xlib::XConfigureEvent {
                type_: xlib::ConfigureNotify,
                display: self.minifb_display,
                event: self.window,
                window: self.window,
                width: width as c_int,
                height: height as c_int,
                ..std::mem::zeroed()
            });
            (self.library.XPutBackEvent)(self.minifb_display, &mut event);
        }
        window.update();
    }

    /// Updates the window's state, passes each key event to `handle_input`, and returns the focus
    /// changes since the last call.
    ///
    /// minifb stores only the latest focus state, which hides a loss between two frames. It also reports focus
    /// when the pointer is over a minimised window.
    pub fn poll_events(&mut self, mut handle_input: impl FnMut(Input)) -> FocusChange {
        let (mut change, mut event) = (FocusChange::default(), xlib::XEvent { pad: [0; 24] });
        // SAFETY: the connection is never closed or shared between threads, and `get_type` selects the union field.
        unsafe {
            // Losing minifb's connection also destroys the window, so detect the cause before the effect.
            (self.library.XPending)(self.minifb_display);
            while (self.library.XPending)(self.display) > 0 {
                (self.library.XNextEvent)(self.display, &mut event);
                match event.get_type() {
                    kind @ (xlib::FocusIn | xlib::FocusOut)
                        if event.focus_change.detail != xlib::NotifyPointer =>
                    {
                        change.record_focus(kind == xlib::FocusIn)
                    }
                    xlib::KeyPress | xlib::KeyRelease => {
                        keyboard::translate_key_event(&self.library, &mut event.key, &mut handle_input)
                    }
                    xlib::MappingNotify => _ = (self.library.XRefreshKeyboardMapping)(&mut event.mapping),
                    xlib::ConfigureNotify => {
                        self.size = to_size(event.configure.width, event.configure.height)
                    }
                    kind @ (xlib::MapNotify | xlib::UnmapNotify) => self.is_mapped = kind == xlib::MapNotify,
                    xlib::PropertyNotify if get_first_error().is_none() => {
                        self.is_full_screen = full_screen::query_full_screen(self)
                    }
                    xlib::MotionNotify => handle_input(translate_x11_motion(&event.motion, self.size)),
                    xlib::ButtonPress | xlib::ButtonRelease => {
                        translate_x11_button(&event.button, self.size).for_each(&mut handle_input)
                    }
                    xlib::Expose => self.is_exposed = true,
                    xlib::DestroyNotify => record_error(X11Error::WindowDestroyed),
                    _ => {}
                }
            }
        }
        change
    }
}

fn to_size(width: c_int, height: c_int) -> Size {
    Size { width: width as usize, height: height as usize }.clamp_to_limits()
}

/// Sets the window's icon. Call it only on X11: minifb panics on Wayland.
pub fn set_icon(window: &mut Window, icon: &Canvas) {
    let dimensions = [icon.size().width, icon.size().height].map(|side| side as c_ulong);
    let property_data: Vec<_> = dimensions
        .into_iter()
        .chain(icon.pixels().iter().map(|&pixel| c_ulong::from(pixel | 0xff00_0000)))
        .collect();
    // minifb takes a raw pointer, so `property_data` must outlive the call.
    window.set_icon(Icon::Buffer(property_data.as_ptr().cast(), property_data.len() as u32));
}
