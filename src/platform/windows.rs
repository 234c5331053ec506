//! Win32 features that minifb lacks.

#![allow(unsafe_code)]

use super::window::WindowError;
use crate::raster::Size;
use minifb::Window;
use windows_sys::Win32::Foundation::{HWND, LPARAM, LRESULT, RECT, WPARAM};
use windows_sys::Win32::Graphics::Gdi::{
    GetMonitorInfoW, MONITOR_DEFAULTTOPRIMARY, MONITORINFO, MonitorFromWindow,
};
use windows_sys::Win32::UI::HiDpi::{
    DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2, SetProcessDpiAwarenessContext,
};
use windows_sys::Win32::UI::Input::KeyboardAndMouse::VK_F4;
use windows_sys::Win32::UI::Shell::{DefSubclassProc, SetWindowSubclass};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    DefWindowProcW, GWL_STYLE, GetSystemMetrics, GetWindowLongW, GetWindowPlacement, GetWindowRect,
    SM_CXSCREEN, SM_CYSCREEN, SWP_FRAMECHANGED, SWP_NOMOVE, SWP_NOSIZE, SWP_NOZORDER, SetWindowLongW,
    SetWindowPlacement, SetWindowPos, WINDOWPLACEMENT, WM_SYSKEYDOWN, WS_OVERLAPPEDWINDOW,
};

const FRAME_STYLE: i32 = WS_OVERLAPPEDWINDOW as i32;

/// Creates a window, in physical pixels, at the centre of the work area.
pub fn open_window(
    choose_size: impl Fn(Option<Size>) -> Size,
    create_window: impl Fn(Size) -> Result<Window, WindowError>,
) -> Result<Window, WindowError> {
    // SAFETY: neither function takes a pointer to memory.
    let [width, height] = unsafe {
        // Otherwise Windows draws the window at 96 dpi and stretches it.
        SetProcessDpiAwarenessContext(DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2);
        [SM_CXSCREEN, SM_CYSCREEN].map(|metric| GetSystemMetrics(metric) as usize)
    };
    let mut window = create_window(choose_size(Some(Size { width, height }).filter(|_| width > 0)))?;
    let (handle, mut frame) = (window.get_window_handle(), RECT::default());
    // SAFETY: `handle` refers to an open window that this thread created.
    unsafe {
        SetWindowSubclass(handle, Some(forward_alt_f4), 0, 0);
        GetWindowRect(handle, &mut frame);
    }
    let area = query_monitor(&window).rcWork;
    let left = area.left + ((area.right - area.left) - (frame.right - frame.left)).max(0) / 2;
    let top = area.top + ((area.bottom - area.top) - (frame.bottom - frame.top)).max(0) / 2;
    window.set_position(left as isize, top as isize);
    // minifb ignores `WM_SIZE` until its first update.
    window.update();
    Ok(window)
}

/// Passes Alt+F4 to the default window procedure, which closes the window. minifb consumes every `WM_SYSKEYDOWN`.
unsafe extern "system" fn forward_alt_f4(
    handle: HWND,
    message: u32,
    wparam: WPARAM,
    lparam: LPARAM,
    _: usize,
    _: usize,
) -> LRESULT {
    // SAFETY: the arguments are those that Windows passed.
    unsafe {
        if message == WM_SYSKEYDOWN && wparam == WPARAM::from(VK_F4) {
            DefWindowProcW(handle, message, wparam, lparam)
        } else {
            DefSubclassProc(handle, message, wparam, lparam)
        }
    }
}

fn query_monitor(window: &Window) -> MONITORINFO {
    let mut monitor = MONITORINFO { cbSize: size_of::<MONITORINFO>() as u32, ..Default::default() };
    // SAFETY: the window is open, and `cbSize` is the size of `monitor`.
    unsafe {
        GetMonitorInfoW(MonitorFromWindow(window.get_window_handle(), MONITOR_DEFAULTTOPRIMARY), &mut monitor)
    };
    monitor
}

/// Implements full screen as a window with no frame that covers its monitor. `saved_placement` holds the placement
/// to restore, and is `Some` only in full screen.
pub fn set_full_screen(window: &Window, saved_placement: &mut Option<WINDOWPLACEMENT>, full_screen: bool) {
    let (handle, flags) = (window.get_window_handle(), SWP_FRAMECHANGED | SWP_NOZORDER);
    // SAFETY: `handle` refers to an open window that this thread created.
    unsafe {
        let style = GetWindowLongW(handle, GWL_STYLE);
        if full_screen && saved_placement.is_none() {
            let placement =
                WINDOWPLACEMENT { length: size_of::<WINDOWPLACEMENT>() as u32, ..Default::default() };
            GetWindowPlacement(handle, saved_placement.insert(placement));
            let RECT { left, top, right, bottom } = query_monitor(window).rcMonitor;
            SetWindowLongW(handle, GWL_STYLE, style & !FRAME_STYLE);
            SetWindowPos(handle, std::ptr::null_mut(), left, top, right - left, bottom - top, flags);
        } else if let Some(placement) = saved_placement.take_if(|_| !full_screen) {
            SetWindowLongW(handle, GWL_STYLE, style | FRAME_STYLE);
            SetWindowPlacement(handle, &placement);
            SetWindowPos(handle, std::ptr::null_mut(), 0, 0, 0, 0, flags | SWP_NOMOVE | SWP_NOSIZE);
        }
    }
}
