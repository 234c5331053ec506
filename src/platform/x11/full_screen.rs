//! The full-screen state, which the window manager owns (EWMH).

use super::X11Connection;
use std::ffi::c_long;
use x11_dl::xlib;

/// More than the number of states that a window can have.
const MAX_STATE_COUNT: c_long = 64;

/// Returns the atoms of the state property and of its full-screen value. Xlib caches them.
fn get_atoms(x11: &X11Connection) -> [xlib::Atom; 2] {
    // SAFETY: the connection is open.
    [c"_NET_WM_STATE", c"_NET_WM_STATE_FULLSCREEN"]
        .map(|name| unsafe { (x11.library.XInternAtom)(x11.display, name.as_ptr(), xlib::False) })
}

/// Returns true if the window manager has made the window full screen, at anyone's request.
pub fn query_full_screen(x11: &X11Connection) -> bool {
    let [state_atom, full_screen_atom] = get_atoms(x11);
    let (mut format, mut state_count, mut states) = (0, 0, std::ptr::null_mut());
    // SAFETY: the connection is open. Xlib returns a property of format 32 as an array of `long`.
    unsafe {
        (x11.library.XGetWindowProperty)(
            x11.display,
            x11.window,
            state_atom,
            0,
            MAX_STATE_COUNT,
            xlib::False,
            xlib::XA_ATOM,
            &mut 0,
            &mut format,
            &mut state_count,
            &mut 0,
            &mut states,
        );
        if states.is_null() {
            return false;
        }
        let is_full_screen = format == 32
            && std::slice::from_raw_parts(states.cast::<xlib::Atom>(), state_count as usize)
                .contains(&full_screen_atom);
        (x11.library.XFree)(states.cast());
        is_full_screen
    }
}

/// Sends the window manager an EWMH request to enter or leave full screen.
pub fn set_full_screen(x11: &X11Connection, full_screen: bool) {
    let &X11Connection { ref library, display, window, .. } = x11;
    let [state_atom, full_screen_atom] = get_atoms(x11);
    // SAFETY: the connection is open.
    unsafe {
        let mut event = xlib::XEvent::from(xlib::XClientMessageEvent {
            type_: xlib::ClientMessage,
            serial: 0,
            send_event: xlib::True,
            display,
            window,
            message_type: state_atom,
            format: 32,
            // Action (0 removes, 1 adds), first property, second property, source (1 is an application), unused.
            data: [c_long::from(full_screen), full_screen_atom as c_long, 0, 1, 0].into(),
        });
        let mask = xlib::SubstructureRedirectMask | xlib::SubstructureNotifyMask;
        (library.XSendEvent)(display, (library.XDefaultRootWindow)(display), xlib::False, mask, &mut event);
        (library.XFlush)(display);
    }
}
