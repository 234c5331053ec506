//! Key events and the keyboard layout on X11, where minifb reports only symbols.

#![allow(unsafe_code)]

use super::X11Connection;
use crate::input::{CHARACTER_KEYS, Input, InputSource, Key, Keymap, WindowSystem};
use std::ptr;
use x11_dl::keysym::*;
use x11_dl::xlib::{self, XKeyEvent, Xlib};

/// An X11 keycode is the scan code plus this.
const KEYCODE_OFFSET: u8 = 8;

/// The keys that are identified by keysym, so that a remapping such as Caps Lock to Ctrl applies.
#[rustfmt::skip]
const FUNCTION_KEYS: &[(u32, Key)] = {
    use Key::*;
    &[
        (XK_F1, F1), (XK_F2, F2), (XK_F3, F3), (XK_F4, F4), (XK_F5, F5), (XK_F6, F6), (XK_F7, F7), (XK_F8, F8),
        (XK_F9, F9), (XK_F10, F10), (XK_F11, F11), (XK_F12, F12), (XK_F13, F13), (XK_F14, F14), (XK_F15, F15),
        (XK_Left, Left), (XK_Right, Right), (XK_Up, Up), (XK_Down, Down), (XK_space, Space),
        (XK_Return, Enter), (XK_Escape, Escape), (XK_Tab, Tab), (XK_BackSpace, Backspace),
        (XK_Insert, Insert), (XK_Delete, Delete), (XK_Home, Home), (XK_End, End), (XK_Page_Up, PageUp),
        (XK_Page_Down, PageDown), (XK_Pause, Pause), (XK_Menu, Menu), (XK_Caps_Lock, CapsLock),
        (XK_Num_Lock, NumLock), (XK_Scroll_Lock, ScrollLock),
        (XK_Shift_L, LeftShift), (XK_Shift_R, RightShift), (XK_Control_L, LeftCtrl), (XK_Control_R, RightCtrl),
        (XK_Alt_L, LeftAlt), (XK_Alt_R, RightAlt), (XK_Super_L, LeftSuper), (XK_Super_R, RightSuper),
        (XK_KP_Insert, NumPad0), (XK_KP_End, NumPad1), (XK_KP_Down, NumPad2), (XK_KP_Page_Down, NumPad3),
        (XK_KP_Left, NumPad4), (XK_KP_Begin, NumPad5), (XK_KP_Right, NumPad6), (XK_KP_Home, NumPad7),
        (XK_KP_Up, NumPad8), (XK_KP_Page_Up, NumPad9), (XK_KP_Delete, NumPadDot), (XK_KP_Divide, NumPadSlash),
        (XK_KP_Multiply, NumPadAsterisk), (XK_KP_Subtract, NumPadMinus), (XK_KP_Add, NumPadPlus),
        (XK_KP_Enter, NumPadEnter),
    ]
};

/// Returns the key at `keycode`, whose unshifted symbol is `keysym`.
fn identify_key(keysym: u32, keycode: u32) -> Key {
    let by_keysym = FUNCTION_KEYS.iter().find(|&&(candidate, _)| candidate == keysym).map(|&(_, key)| key);
    let by_keycode = CHARACTER_KEYS
        .iter()
        .find(|&&(_, scan_code, _)| u32::from(scan_code + KEYCODE_OFFSET) == keycode)
        .map(|&(key, ..)| key);
    by_keysym.or(by_keycode).unwrap_or(Key::Unknown)
}

/// Passes the press or release in `event` to `handle_input`, followed by any character that it types.
///
/// # Safety
///
/// `event.display` must be an open connection.
pub unsafe fn translate_key_event(
    library: &Xlib,
    event: &mut XKeyEvent,
    mut handle_input: impl FnMut(Input),
) {
    let mut text = [0_u8; 4];
    // SAFETY: the length passed is that of `text`, and the last two arguments are optional.
    let keysym = unsafe {
        let (buffer, length) = (text.as_mut_ptr().cast(), text.len() as _);
        (library.XLookupString)(event, buffer, length, ptr::null_mut(), ptr::null_mut());
        (library.XLookupKeysym)(event, 0)
    };
    let (key, is_press) = (identify_key(keysym as u32, event.keycode), event.type_ == xlib::KeyPress);
    handle_input(Input::from_state(InputSource::Key(key), is_press));
    if is_press && text[0].is_ascii_graphic() {
        handle_input(Input::Text(text[0].into()));
    } else if is_press && Keymap::US.get_symbol(key).is_some() {
        // Outside ASCII, the encoding of `text` depends on the locale.
        handle_input(Input::Text(char::REPLACEMENT_CHARACTER));
    }
}

/// Returns the first of the configured layouts, so that switching between them changes no label.
pub fn query_keymap(x11: &X11Connection) -> Keymap {
    // SAFETY: the connection is open. In the ASCII range, a keysym equals its code point.
    Keymap::from_fn(WindowSystem::X11, |_, scan_code| unsafe {
        (x11.library.XkbKeycodeToKeysym)(x11.display, scan_code + KEYCODE_OFFSET, 0, 0) as u32
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn character_keys_are_identified_by_keycode_and_others_by_keysym() {
        let actual = [(XK_Cyrillic_ef, 38), (XK_a, 24), (XK_slash, 24), (XK_Control_L, 66), (XK_Print, 107)]
            .map(|(keysym, keycode)| identify_key(keysym, keycode));
        assert_eq!(actual, [Key::A, Key::Q, Key::Q, Key::LeftCtrl, Key::Unknown]);
    }
}
