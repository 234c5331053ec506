//! Converts the window system's pointer state and events to [`Input`].

use crate::input::{Input, InputSource, MouseButton, PointerPosition, WheelDirection};
use crate::math::{Vec2, vec2};
use crate::raster::{Rect, Size};

fn create_move_input(pixel: Vec2, size: Size) -> Input {
    let bounds = Rect { min: Vec2::ZERO, max: vec2(size.width as f32, size.height as f32) };
    Input::PointerMove(PointerPosition { pixel, bounds })
}

/// The X11 event mask for [`translate_x11_motion`] and [`translate_x11_button`].
#[cfg(target_os = "linux")]
pub const X11_POINTER_MASK: std::ffi::c_long =
    x11_dl::xlib::PointerMotionMask | x11_dl::xlib::ButtonPressMask | x11_dl::xlib::ButtonReleaseMask;

/// Converts a `MotionNotify` event in a window of `size`.
#[cfg(target_os = "linux")]
pub fn translate_x11_motion(event: &x11_dl::xlib::XMotionEvent, size: Size) -> Input {
    create_move_input(vec2(event.x as f32, event.y as f32), size)
}

/// Converts a `ButtonPress` or `ButtonRelease` event in a window of `size`. Its position comes first, because a
/// window that opens under the pointer gets no motion event.
#[cfg(target_os = "linux")]
pub fn translate_x11_button(event: &x11_dl::xlib::XButtonEvent, size: Size) -> impl Iterator<Item = Input> {
    let is_press = event.type_ == x11_dl::xlib::ButtonPress;
    let to_input = |button| Some(Input::from_state(InputSource::Mouse(button), is_press));
    let input = match event.button {
        1 => to_input(MouseButton::Left),
        2 => to_input(MouseButton::Middle),
        3 => to_input(MouseButton::Right),
        4 if is_press => Some(Input::Wheel(WheelDirection::Up)),
        5 if is_press => Some(Input::Wheel(WheelDirection::Down)),
        8 => to_input(MouseButton::Back),
        9 => to_input(MouseButton::Forward),
        _ => None,
    };
    is_press.then(|| create_move_input(vec2(event.x as f32, event.y as f32), size)).into_iter().chain(input)
}

/// Derives events from minifb's pointer state, where X11 events are not available.
#[derive(Default)]
pub struct PointerSampler {
    pixel: Option<Vec2>,
    /// Indexed by [`MouseButton`].
    is_down: [bool; MouseButton::ALL.len()],
}

impl PointerSampler {
    /// Emits the changes since the last call. Call it once after each update of `window`, which resets the wheel.
    pub fn sample(&mut self, window: &minifb::Window, mut emit_input: impl FnMut(Input)) {
        use minifb::MouseButton::{Back, Forward, Left, Middle, Right};
        let (width, height) = window.get_size();
        // The first sample is the initial position, not a motion.
        if let Some(pixel) = window.get_unscaled_mouse_pos(minifb::MouseMode::Pass).map(|(x, y)| vec2(x, y))
            && self.pixel.replace(pixel).is_some_and(|previous| previous != pixel)
        {
            emit_input(create_move_input(pixel, Size { width, height }.clamp_to_limits()));
        }
        for (button, minifb_button) in MouseButton::ALL.into_iter().zip([Left, Right, Middle, Back, Forward])
        {
            let is_down = window.get_mouse_down(minifb_button);
            if std::mem::replace(&mut self.is_down[button as usize], is_down) != is_down {
                emit_input(Input::from_state(InputSource::Mouse(button), is_down));
            }
        }
        if let Some((_, delta)) = window.get_scroll_wheel().filter(|&(_, delta)| delta != 0.0) {
            // Wayland's axis points down, and the others point up.
            let is_up = (delta > 0.0) != cfg!(target_os = "linux");
            emit_input(Input::Wheel(if is_up { WheelDirection::Up } else { WheelDirection::Down }));
        }
    }
}
