//! The keyboard layout on Windows, and the modifiers that minifb does not report there.

#![allow(unsafe_code)]

use crate::input::{Key, Keymap, WindowSystem};
use windows_sys::Win32::UI::Input::KeyboardAndMouse::{
    GetKeyState, MAPVK_VK_TO_CHAR, MAPVK_VSC_TO_VK, MapVirtualKeyW, VK_LMENU, VK_LWIN, VK_RMENU, VK_RWIN,
};

/// Returns the calling thread's layout.
pub fn query_keymap() -> Keymap {
    // SAFETY: the function accepts any code, and returns 0 if it has no translation.
    Keymap::from_fn(WindowSystem::Windows, |_, scan_code| unsafe {
        MapVirtualKeyW(MapVirtualKeyW(scan_code.into(), MAPVK_VSC_TO_VK), MAPVK_VK_TO_CHAR)
    })
}

/// Returns whether each Alt and Windows key was held at the time of the message being processed.
pub fn query_modifiers() -> [(Key, bool); 4] {
    [
        (Key::LeftAlt, VK_LMENU),
        (Key::RightAlt, VK_RMENU),
        (Key::LeftSuper, VK_LWIN),
        (Key::RightSuper, VK_RWIN),
    ]
    // SAFETY: the function accepts any code.
    .map(|(key, virtual_key)| (key, unsafe { GetKeyState(virtual_key.into()) } < 0))
}
