//! Checks the X screen, and creates the window on it.

#![allow(unsafe_code)]

use super::damage::PixelRect;
use super::randr::query_primary_monitor;
use crate::platform::window::{APPLICATION_ID, WindowError};
use crate::raster::Size;
use minifb::Window;
use std::env;
use std::ffi::{CString, c_int, c_uint};
use std::ptr::{self, NonNull};
use x11_dl::xcursor::Xcursor;
use x11_dl::xlib::{self, Xlib};

/// The window is created at this size and then resized. minifb fills a buffer of the first size, which stays resident,
/// between mapping the window and returning it, and some window managers read `WM_CLASS` only when they map it.
const CREATED_SIZE: Size = Size { width: 64, height: 48 };
/// The depth with 10 bits in each channel.
pub const DEEP_COLOUR_DEPTH: u8 = 30;

/// Calls `create_window` for X11 and then for Wayland. minifb prefers Wayland, where its window often has no title bar.
pub fn open_preferring_x11(
    choose_size: impl Fn(Option<Size>) -> Size,
    create_window: impl Fn(Size) -> Result<Window, WindowError>,
) -> Result<Window, WindowError> {
    let wayland_display = env::var_os("WAYLAND_DISPLAY");
    // SAFETY, here and below: the window opens before any other thread starts.
    unsafe {
        // minifb crashes if this names an input method that is not running, and the game needs none.
        env::set_var("XMODIFIERS", "@im=none");
        env::remove_var("WAYLAND_DISPLAY");
    }
    let x11_result = X11Screen::open().and_then(|screen| {
        let monitor = screen.query_monitor();
        screen.open_window(choose_size(Some(monitor.size)), monitor, &create_window)
    });
    x11_result.or_else(|x11_error| {
        let Some(wayland_display) = wayland_display else { return Err(x11_error) };
        unsafe {
            env::set_var("WAYLAND_DISPLAY", wayland_display);
            // Otherwise minifb would fall back to the screen that has just been rejected.
            env::remove_var("DISPLAY");
        }
        create_window(choose_size(None)).map_err(|_| x11_error)
    })
}

/// A connection to a screen that minifb supports. A server may reset when its last client disconnects, so this stays
/// open until minifb has connected.
struct X11Screen {
    library: Xlib,
    display: *mut xlib::Display,
}

impl X11Screen {
    fn open() -> Result<Self, WindowError> {
        env::var_os("DISPLAY").ok_or(WindowError::NoDisplay)?;
        let library = Xlib::open().map_err(|_| WindowError::MissingLibrary("libX11.so.6"))?;
        // SAFETY: `XInitThreads`, which minifb also calls, precedes every other call to Xlib.
        let (screen, depth) = unsafe {
            (library.XInitThreads)();
            let display =
                NonNull::new((library.XOpenDisplay)(ptr::null())).ok_or(WindowError::NoDisplay)?.as_ptr();
            let depth = (library.XDefaultDepth)(display, (library.XDefaultScreen)(display)) as u8;
            (Self { library, display }, depth)
        };
        Xcursor::open().map_err(|_| WindowError::MissingLibrary("libXcursor.so.1"))?;
        match depth {
            24 | DEEP_COLOUR_DEPTH | 32 => Ok(screen),
            // minifb crashes unless a pixel occupies 32 bits.
            _ => Err(WindowError::UnsupportedDepth(depth)),
        }
    }

    /// Returns the bounds of the primary monitor, or of the whole screen if RandR reports none.
    fn query_monitor(&self) -> PixelRect {
        let &Self { ref library, display } = self;
        // SAFETY: the connection is open.
        unsafe {
            query_primary_monitor(library, display).unwrap_or_else(|| {
                let screen = *(library.XDefaultScreenOfDisplay)(display);
                PixelRect { left: 0, top: 0, size: super::to_size(screen.width, screen.height) }
            })
        }
    }

    fn open_window(
        &self,
        Size { width, height }: Size,
        monitor: PixelRect,
        create_window: impl Fn(Size) -> Result<Window, WindowError>,
    ) -> Result<Window, WindowError> {
        let left = (monitor.left + monitor.size.width.saturating_sub(width) / 2) as c_int;
        let top = (monitor.top + monitor.size.height.saturating_sub(height) / 2) as c_int;
        let name = CString::new(APPLICATION_ID).expect("APPLICATION_ID has no NUL byte");
        let mut class =
            xlib::XClassHint { res_name: name.as_ptr().cast_mut(), res_class: name.as_ptr().cast_mut() };
        let window = create_window(CREATED_SIZE)?;
        let Some((display, id)) = super::get_xlib_handles(&window) else { return Ok(window) };
        // SAFETY: minifb's connection is open, and Xlib only reads `class`.
        unsafe {
            (self.library.XSetClassHint)(display, id, &mut class);
            (self.library.XMoveResizeWindow)(display, id, left, top, width as c_uint, height as c_uint);
            (self.library.XFlush)(display);
        }
        Ok(window)
    }
}

impl Drop for X11Screen {
    fn drop(&mut self) {
        // SAFETY: the connection is open, and nothing else refers to it.
        unsafe { (self.library.XCloseDisplay)(self.display) };
    }
}

/// Converts `pixels` from 8 bits in each channel to the format of a screen of `depth`.
pub fn convert_pixels(pixels: &mut [u32], depth: u8) {
    if depth == DEEP_COLOUR_DEPTH {
        for pixel in pixels {
            let high_bits = (*pixel & 0xff_0000) << 6 | (*pixel & 0xff00) << 4 | (*pixel & 0xff) << 2;
            // Repeating each channel's top two bits maps 255 to 1023.
            *pixel = high_bits | (high_bits >> 8 & 0x30_0c03);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pixels_are_converted_only_for_depth_30() {
        let original = [0, 0xff_ffff, 0xff_0000, 0x00_8001];
        for (depth, expected) in [(24, original), (30, [0, 0x3fff_ffff, 0x3ff << 20, 0x202 << 10 | 4])] {
            let mut actual = original;
            convert_pixels(&mut actual, depth);
            assert_eq!(actual, expected);
        }
    }
}
