//! Decides the window's first size, and keeps the `[window]` settings consistent with the window.

use crate::formats::settings::{DEFAULT_WINDOW_SIZE, Settings};
use crate::raster::Size;
use std::time::Duration;

/// The fraction of the monitor's width or height that the default window takes on a large monitor.
const PREFERRED_MONITOR_FRACTION: f64 = 0.8;
/// The largest such fraction, which leaves room for a title bar and a task bar.
const MAX_MONITOR_FRACTION: f64 = 0.93;
/// Resizes this soon after startup come from the window manager, not the player.
const STARTUP_RESIZE_PERIOD: Duration = Duration::from_secs(1);
/// How long a size must last to be saved. A window manager may resize the window before it reports full screen.
const RESIZE_DEBOUNCE_PERIOD: Duration = Duration::from_millis(250);
/// In pixels. A smaller window is unreadable, so its size is not saved.
const MIN_SAVED_WINDOW_SIDE: usize = 200;

/// Returns the size to open: `saved_size` if the player chose it and it fits, or else one that suits the monitor.
pub fn choose_window_size(saved_size: [u32; 2], monitor_size: Option<Size>) -> Size {
    let [width, height] = saved_size.map(f64::from);
    let scale = monitor_size.map_or(1.0, |monitor| {
        let filling_scale = (monitor.width as f64 / width).min(monitor.height as f64 / height);
        match saved_size {
            DEFAULT_WINDOW_SIZE => (filling_scale * PREFERRED_MONITOR_FRACTION)
                .max(1.0)
                .min(filling_scale * MAX_MONITOR_FRACTION),
            _ if filling_scale < 1.0 => filling_scale * MAX_MONITOR_FRACTION,
            _ => 1.0,
        }
    });
    Size { width: (width * scale).round() as usize, height: (height * scale).round() as usize }
        .clamp_to_limits()
}

/// What earlier frames observed of the window.
pub struct WindowState {
    is_full_screen: bool,
    /// The value of `Settings::full_screen` after the last frame.
    full_screen_setting: bool,
    /// The size on the last frame, or `None` in full screen.
    candidate_size: Option<Size>,
    /// When the window was last resized or full screen.
    resize_time: Duration,
    /// The last size outside full screen. Returning to it is not a choice of size.
    windowed_size: Size,
}

impl WindowState {
    pub fn new(size: Size) -> Self {
        Self {
            is_full_screen: false,
            full_screen_setting: false,
            candidate_size: Some(size),
            resize_time: Duration::ZERO,
            windowed_size: size,
        }
    }
}

/// Returns the state to request if the player has changed `settings.full_screen`. Otherwise copies a change of
/// `is_full_screen`, which the desktop may have made, to `settings`.
pub fn sync_full_screen(
    state: &mut WindowState,
    settings: &mut Settings,
    is_full_screen: bool,
) -> Option<bool> {
    let request = (settings.full_screen != state.full_screen_setting).then_some(settings.full_screen);
    if request.is_none() && is_full_screen != state.is_full_screen {
        settings.full_screen = is_full_screen;
    }
    (state.is_full_screen, state.full_screen_setting) = (is_full_screen, settings.full_screen);
    request
}

/// Copies `size` to `settings` if the player has chosen it. `elapsed` is the time since startup.
pub fn sync_window_size(state: &mut WindowState, settings: &mut Settings, size: Size, elapsed: Duration) {
    let candidate_size = (!state.is_full_screen && !settings.full_screen).then_some(size);
    if candidate_size.is_none() || candidate_size != state.candidate_size {
        (state.candidate_size, state.resize_time) = (candidate_size, elapsed);
    }
    if size != state.windowed_size && elapsed >= state.resize_time + RESIZE_DEBOUNCE_PERIOD {
        state.windowed_size = size;
        if state.resize_time > STARTUP_RESIZE_PERIOD && size.width.min(size.height) >= MIN_SAVED_WINDOW_SIDE {
            settings.window = [size.width as u32, size.height as u32];
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn to_size([width, height]: [usize; 2]) -> Size {
        Size { width, height }
    }

    #[test]
    fn the_default_size_follows_the_monitor_and_a_saved_size_only_shrinks_to_fit() {
        for (saved_size, monitor_size, expected) in [
            (DEFAULT_WINDOW_SIZE, None, [928, 696]),
            (DEFAULT_WINDOW_SIZE, Some([800, 600]), [744, 558]),
            (DEFAULT_WINDOW_SIZE, Some([1366, 768]), [928, 696]),
            (DEFAULT_WINDOW_SIZE, Some([1920, 1080]), [1152, 864]),
            (DEFAULT_WINDOW_SIZE, Some([3840, 2160]), [2304, 1728]),
            (DEFAULT_WINDOW_SIZE, Some([1440, 2560]), [1152, 864]),
            ([640, 480], Some([3840, 2160]), [640, 480]),
            ([1920, 1000], Some([1920, 1080]), [1920, 1000]),
            ([4000, 2000], Some([1000, 1000]), [930, 465]),
            ([8192, 1], Some([100, 100]), [93, 1]),
        ] {
            assert_eq!(choose_window_size(saved_size, monitor_size.map(to_size)), to_size(expected));
        }
    }

    #[test]
    fn one_toggle_leaves_a_full_screen_that_the_desktop_entered() {
        let (mut state, mut settings) = (WindowState::new(to_size([640, 480])), Settings::default());
        assert_eq!((sync_full_screen(&mut state, &mut settings, true), settings.full_screen), (None, true));
        settings.full_screen = false;
        assert_eq!(sync_full_screen(&mut state, &mut settings, true), Some(false));
        // The window manager takes a frame to respond.
        for is_full_screen in [true, false] {
            assert_eq!(
                (sync_full_screen(&mut state, &mut settings, is_full_screen), settings.full_screen),
                (None, false)
            );
        }
    }

    #[test]
    fn only_a_size_that_the_player_chose_is_saved() {
        let (mut state, mut settings) = (WindowState::new(to_size([640, 480])), Settings::default());
        for (milliseconds, size, is_full_screen, expected) in [
            // The window manager's first placement.
            (100, [700, 500], false, DEFAULT_WINDOW_SIZE),
            (2000, [700, 500], false, DEFAULT_WINDOW_SIZE),
            // Into full screen and out, with each change reported in two steps.
            (3000, [1920, 1080], false, DEFAULT_WINDOW_SIZE),
            (3020, [1920, 1080], true, DEFAULT_WINDOW_SIZE),
            (4000, [1920, 1080], true, DEFAULT_WINDOW_SIZE),
            (5000, [1920, 1080], false, DEFAULT_WINDOW_SIZE),
            (5020, [700, 500], false, DEFAULT_WINDOW_SIZE),
            (6000, [700, 500], false, DEFAULT_WINDOW_SIZE),
            // A readable size, and an unreadable one.
            (7000, [800, 600], false, DEFAULT_WINDOW_SIZE),
            (7300, [800, 600], false, [800, 600]),
            (8000, [800, 100], false, [800, 600]),
            (9000, [800, 100], false, [800, 600]),
        ] {
            sync_full_screen(&mut state, &mut settings, is_full_screen);
            sync_window_size(&mut state, &mut settings, to_size(size), Duration::from_millis(milliseconds));
            assert_eq!(settings.window, expected, "at {milliseconds} ms");
        }
    }
}
