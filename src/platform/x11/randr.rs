//! Reads the bounds and refresh rate of a monitor through the RandR extension.

#![allow(unsafe_code)]

use super::damage::PixelRect;
use super::{X11Connection, to_size};
use std::ptr::NonNull;
use x11_dl::xlib::{Display, Xlib};
use x11_dl::xrandr::{RR_DoubleScan, RR_Interlace, XRRModeInfo, Xrandr};

/// Loads libXrandr. Returns `None` if it is not installed or the server is older than `min_version`.
///
/// # Safety
///
/// `display` must be an open connection.
pub unsafe fn load_randr(display: *mut Display, min_version: (i32, i32)) -> Option<Xrandr> {
    let (randr, mut major, mut minor) = (Xrandr::open().ok()?, 0, 0);
    // SAFETY: the connection is open.
    let has_extension = unsafe {
        (randr.XRRQueryExtension)(display, &mut 0, &mut 0) != 0
            && (randr.XRRQueryVersion)(display, &mut major, &mut minor) != 0
    };
    (has_extension && (major, minor) >= min_version).then_some(randr)
}

/// Returns the bounds of the first active monitor, which is the primary one if there is one.
///
/// # Safety
///
/// `display` must be an open connection.
pub unsafe fn query_primary_monitor(library: &Xlib, display: *mut Display) -> Option<PixelRect> {
    // SAFETY: the reply is read before it is freed.
    unsafe {
        let (randr, root) = (load_randr(display, (1, 5))?, (library.XDefaultRootWindow)(display));
        let mut monitor_count = 0;
        let monitors = NonNull::new((randr.XRRGetMonitors)(display, root, true.into(), &mut monitor_count))?;
        let monitor = (monitor_count > 0).then(|| monitors.read());
        (randr.XRRFreeMonitors)(monitors.as_ptr());
        monitor.map(|monitor| PixelRect {
            left: monitor.x.max(0) as usize,
            top: monitor.y.max(0) as usize,
            size: to_size(monitor.width, monitor.height),
        })
    }
}

/// Returns the refresh rate in hertz of the monitor that holds the centre of the window.
pub fn query_refresh_rate(x11: &X11Connection, randr: &Xrandr) -> Option<f32> {
    let &X11Connection { ref library, display, window, size, .. } = x11;
    // SAFETY: the connection is open, and each reply is read before it is freed.
    unsafe {
        let root = (library.XDefaultRootWindow)(display);
        let [mut x, mut y] = [size.width, size.height].map(|side| side as i32 / 2);
        (library.XTranslateCoordinates)(display, window, root, x, y, &mut x, &mut y, &mut 0);
        // Unlike `XRRGetScreenResources`, this does not probe the hardware.
        let resources = NonNull::new((randr.XRRGetScreenResourcesCurrent)(display, root))?.as_ptr();
        let mode_id = (0..(*resources).ncrtc as usize).find_map(|index| {
            let reply = (randr.XRRGetCrtcInfo)(display, resources, *(*resources).crtcs.add(index));
            let crtc = *reply.as_ref()?;
            (randr.XRRFreeCrtcInfo)(reply);
            let holds_centre = (0..crtc.width as i32).contains(&(x - crtc.x))
                && (0..crtc.height as i32).contains(&(y - crtc.y));
            holds_centre.then_some(crtc.mode)
        });
        let mode = (0..(*resources).nmode as usize)
            .map(|index| *(*resources).modes.add(index))
            .find(|mode| Some(mode.id) == mode_id);
        (randr.XRRFreeScreenResources)(resources);
        compute_refresh_rate(&mode?)
    }
}

/// Returns `None` for a mode with no timings, which a virtual server may report.
fn compute_refresh_rate(mode: &XRRModeInfo) -> Option<f32> {
    let get_factor = |flag| if mode.modeFlags as i32 & flag != 0 { 2.0 } else { 1.0 };
    let line_count = mode.vTotal as f32 * get_factor(RR_DoubleScan) / get_factor(RR_Interlace);
    Some(mode.dotClock as f32 / (mode.hTotal as f32 * line_count)).filter(|rate| rate.is_normal())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn refresh_rate_follows_from_the_mode_timings() {
        // SAFETY: every field is an integer or a raw pointer.
        let empty: XRRModeInfo = unsafe { std::mem::zeroed() };
        let progressive = XRRModeInfo { dotClock: 148_500_000, hTotal: 2200, vTotal: 1125, ..empty };
        let interlaced = XRRModeInfo { dotClock: 74_250_000, modeFlags: RR_Interlace as _, ..progressive };
        let double_scan = XRRModeInfo { modeFlags: RR_DoubleScan as _, ..progressive };
        let actual = [progressive, interlaced, double_scan, empty].map(|mode| compute_refresh_rate(&mode));
        assert_eq!(actual, [Some(60.0), Some(60.0), Some(30.0), None]);
    }
}
