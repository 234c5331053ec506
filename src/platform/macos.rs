//! AppKit features that minifb lacks. AppKit and minifb measure in points, and these functions in pixels.

#![allow(unsafe_code)]

use super::window::WindowError;
use crate::raster::Size;
use minifb::Window;
use objc2::MainThreadMarker;
use objc2_app_kit::{NSScreen, NSWindow, NSWindowCollectionBehavior, NSWindowStyleMask};
use objc2_foundation::NSSize;

fn get_native_window(window: &Window) -> &NSWindow {
    // SAFETY: minifb's handle is an instance of a subclass of `NSWindow`, which lives as long as `window`.
    unsafe { &*window.get_window_handle().cast() }
}

fn scale_size(NSSize { width, height }: NSSize, factor: f64) -> Size {
    Size { width: (width * factor) as usize, height: (height * factor) as usize }.clamp_to_limits()
}

pub fn open_window(
    choose_size: impl Fn(Option<Size>) -> Size,
    create_window: impl Fn(Size) -> Result<Window, WindowError>,
) -> Result<Window, WindowError> {
    let screen = MainThreadMarker::new().and_then(NSScreen::mainScreen);
    let scale_factor = screen.as_ref().map_or(1.0, |screen| screen.backingScaleFactor());
    let size = choose_size(screen.map(|screen| scale_size(screen.frame().size, scale_factor)));
    let window =
        create_window(scale_size(NSSize::new(size.width as f64, size.height as f64), scale_factor.recip()))?;
    get_native_window(&window).setCollectionBehavior(NSWindowCollectionBehavior::FullScreenPrimary);
    Ok(window)
}

/// Returns the pixels per point on the window's screen.
pub fn get_scale_factor(window: &Window) -> f64 {
    get_native_window(window).backingScaleFactor()
}

/// Returns the size of the content area. minifb updates its own copy only when a drag ends.
pub fn get_size(window: &Window) -> Size {
    scale_size(get_native_window(window).contentLayoutRect().size, get_scale_factor(window))
}

/// Returns true if the window has the keyboard focus. minifb's `is_active` does not change when it is lost.
pub fn is_focused(window: &Window) -> bool {
    get_native_window(window).isKeyWindow()
}

pub fn is_full_screen(window: &Window) -> bool {
    get_native_window(window).styleMask().contains(NSWindowStyleMask::FullScreen)
}

pub fn set_full_screen(window: &Window, full_screen: bool) {
    if is_full_screen(window) != full_screen {
        get_native_window(window).toggleFullScreen(None);
    }
}
