//! The keyboard layout on macOS.

#![allow(unsafe_code)]

use crate::input::{Key, Keymap, WindowSystem};
use std::ffi::{c_ulong, c_void};

/// `kUCKeyActionDisplay`.
const ACTION_DISPLAY: u16 = 3;
/// `kUCKeyTranslateNoDeadKeysMask`.
const NO_DEAD_KEYS: u32 = 1;

/// The character keys, indexed by virtual key code.
#[rustfmt::skip]
const VIRTUAL_KEYS: [Key; 48] = {
    use Key::*;
    [
        A, S, D, F, H, G, Z, X, C, V, Unknown, B, Q, W, E, R,
        Y, T, Key1, Key2, Key3, Key4, Key6, Key5, Equal, Key9, Key7, Minus, Key8, Key0, RightBracket, O,
        U, LeftBracket, I, P, Unknown, L, J, Apostrophe, K, Semicolon, Backslash, Comma, Slash, N, M, Period,
    ]
};

#[link(name = "Carbon", kind = "framework")]
unsafe extern "C" {
    fn TISCopyCurrentKeyboardLayoutInputSource() -> *const c_void;
    fn TISGetInputSourceProperty(source: *const c_void, key: *const c_void) -> *const c_void;
    fn LMGetKbdType() -> u8;
    fn UCKeyTranslate(
        layout: *const u8,
        virtual_key: u16,
        action: u16,
        modifiers: u32,
        keyboard_type: u32,
        options: u32,
        dead_key_state: *mut u32,
        max_length: c_ulong,
        length: *mut c_ulong,
        text: *mut u16,
    ) -> i32;
}

#[link(name = "CoreFoundation", kind = "framework")]
unsafe extern "C" {
    fn CFDataGetBytePtr(data: *const c_void) -> *const u8;
    fn CFRelease(object: *const c_void);
}

/// Returns the current layout, or the US layout if the system has no data for it. Call it on the main thread.
pub fn query_keymap() -> Keymap {
    let mut keymap = Keymap::create_us(WindowSystem::MacOs);
    // SAFETY: each pointer is checked for null, and `source` owns the layout data until it is released.
    unsafe {
        let property_key = libc::dlsym(libc::RTLD_DEFAULT, c"kTISPropertyUnicodeKeyLayoutData".as_ptr());
        let Some(&property_key) = property_key.cast::<*const c_void>().as_ref() else { return keymap };
        let source = TISCopyCurrentKeyboardLayoutInputSource();
        if source.is_null() {
            return keymap;
        }
        let data = TISGetInputSourceProperty(source, property_key);
        if !data.is_null() {
            let (layout, keyboard_type) = (CFDataGetBytePtr(data), LMGetKbdType().into());
            keymap = Keymap::from_fn(WindowSystem::MacOs, |key, _| {
                let mut symbol = 0;
                if let Some(code) = VIRTUAL_KEYS.iter().position(|&candidate| candidate == key) {
                    UCKeyTranslate(
                        layout,
                        code as u16,
                        ACTION_DISPLAY,
                        0,
                        keyboard_type,
                        NO_DEAD_KEYS,
                        &mut 0,
                        1,
                        &mut 0,
                        &mut symbol,
                    );
                }
                symbol.into()
            });
        }
        CFRelease(source);
    }
    keymap
}
