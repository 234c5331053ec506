//! The window, with the workarounds that minifb needs.

use super::keyboard::{create_key_queue, drain_key_queue};
use super::pointer::PointerSampler;
use super::screen_saver::ScreenSaverInhibitor;
#[cfg(target_os = "linux")]
use super::x11;
#[cfg(target_os = "linux")]
use super::x11::errors::{X11Error, get_first_error};
#[cfg(target_os = "linux")]
use super::x11::window::X11Window;
use crate::input::{Input, Keymap};
use crate::raster::{Canvas, Size};
use minifb::{ScaleMode, WindowOptions};
use std::sync::mpsc::{Receiver, SyncSender};
use std::time::{Duration, Instant};

/// The name that links the window (`WM_CLASS`) to its desktop entry and icon.
#[cfg(target_os = "linux")]
pub const APPLICATION_ID: &str = "asteroids";

/// The interval for reading the refresh rate, which changes if the window moves to another monitor.
const REFRESH_RATE_QUERY_INTERVAL: Duration = Duration::from_secs(1);
/// The interval for presenting an unchanged frame where exposure is not reported. Outside Linux it is zero, because
/// the window receives events only during [`Window::present`].
const REPAINT_INTERVAL: Duration = Duration::from_secs(if cfg!(target_os = "linux") { 1 } else { 0 });

#[derive(Debug, thiserror::Error)]
pub enum WindowError {
    #[cfg(target_os = "linux")]
    #[error("cannot open a window: no display was found, or it rejected the connection")]
    NoDisplay,
    #[cfg(target_os = "linux")]
    #[error("cannot open a window: the library {0} cannot be loaded; install its package")]
    MissingLibrary(&'static str),
    #[cfg(target_os = "linux")]
    #[error("cannot open a window: expected an X screen of depth 24, 30 or 32, found {0}")]
    UnsupportedDepth(u8),
    #[error("cannot open a window: {0}")]
    Open(#[source] minifb::Error),
    #[error("cannot draw in the window: {0}")]
    Present(#[source] minifb::Error),
    #[cfg(target_os = "linux")]
    #[error(transparent)]
    X11(X11Error),
}

/// A resizable native window that displays a [`Canvas`] and reports [`Input`].
pub struct Window {
    /// `None` on Wayland. It is dropped first, so that its last frame is complete before the window is destroyed.
    #[cfg(target_os = "linux")]
    x11: Option<X11Window>,
    window: minifb::Window,
    refresh_rate: Option<f32>,
    next_refresh_rate_query: Instant,
    next_repaint: Instant,
    key_events: Receiver<Input>,
    is_focused: bool,
    #[cfg(windows)]
    saved_placement: Option<windows_sys::Win32::UI::WindowsAndMessaging::WINDOWPLACEMENT>,
    screen_saver_inhibitor: Option<ScreenSaverInhibitor>,
    is_pointer_hidden: bool,
    pointer_sampler: PointerSampler,
    /// Queues the sampled pointer events with the key events.
    pointer_sender: SyncSender<Input>,
}

/// The focus changes between two frames. Both fields are true if focus was lost and then regained.
#[derive(Default)]
pub(super) struct FocusChange {
    lost: bool,
    gained: bool,
}

impl FocusChange {
    pub fn record_focus(&mut self, is_focused: bool) {
        self.lost |= !is_focused;
        self.gained = is_focused;
    }
}

/// Fails if the window system has reported an error, after which it must get no more requests.
fn check_connection() -> Result<(), WindowError> {
    #[cfg(target_os = "linux")]
    if let Some(error) = get_first_error() {
        return Err(WindowError::X11(error));
    }
    Ok(())
}

impl Window {
    /// Opens the window. `choose_size` receives the size of the monitor in pixels, if it is known.
    ///
    /// This may set environment variables, so call it before any thread is spawned.
    #[cfg_attr(not(target_os = "linux"), allow(unused_variables, reason = "only X11 takes an icon"))]
    pub fn open(
        title: &str,
        choose_size: impl Fn(Option<Size>) -> Size,
        icon: &Canvas,
    ) -> Result<Self, WindowError> {
        let create_window = |size: Size| {
            // The canvas has the window's size in pixels. On macOS minifb counts points, so only `Stretch` is 1:1.
            let scale_mode =
                if cfg!(target_os = "macos") { ScaleMode::Stretch } else { ScaleMode::UpperLeft };
            let options = WindowOptions { resize: true, scale_mode, ..WindowOptions::default() };
            minifb::Window::new(title, size.width, size.height, options).map_err(WindowError::Open)
        };
        let mut window = cfg_select! {
            target_os = "linux" => x11::screen::open_preferring_x11(choose_size, create_window),
            target_os = "macos" => super::macos::open_window(choose_size, create_window),
            windows => super::windows::open_window(choose_size, create_window),
        }?;

        #[cfg(target_os = "linux")]
        let x11 = X11Window::open(&window).inspect(|_| x11::set_icon(&mut window, icon));

        // minifb's frame limiter sleeps after it reads input, which adds latency. The caller paces the frames.
        window.set_target_fps(0);
        let (sender, key_events) = create_key_queue(&mut window);
        Ok(Self {
            window,
            #[cfg(target_os = "linux")]
            x11,
            refresh_rate: None,
            next_refresh_rate_query: Instant::now(),
            next_repaint: Instant::now(),
            key_events,
            is_focused: false,
            #[cfg(windows)]
            saved_placement: None,
            screen_saver_inhibitor: None,
            is_pointer_hidden: false,
            pointer_sampler: PointerSampler::default(),
            pointer_sender: sender,
        })
    }

    /// Returns false once the user has closed the window, or the window system has failed.
    pub fn is_open(&self) -> bool {
        self.window.is_open() && check_connection().is_ok()
    }

    /// Closes the window, and returns the window system's error if it has failed.
    pub fn close(self) -> Result<(), WindowError> {
        // minifb's destructor would send requests on the failed connection.
        check_connection().inspect_err(|_| std::mem::forget(self))
    }

    /// The current size. It is at least 1 × 1, although a minimised window may report zero.
    pub fn size(&self) -> Size {
        #[cfg(target_os = "linux")]
        if let Some(x11) = &self.x11 {
            return x11.connection.size;
        }
        cfg_select! {
            target_os = "macos" => super::macos::get_size(&self.window),
            _ => {
                let (width, height) = self.window.get_size();
                Size { width, height }.clamp_to_limits()
            }
        }
    }

    /// The refresh rate in hertz of the monitor that holds the window, or `None` if it is unknown.
    pub fn refresh_rate(&self) -> Option<f32> {
        self.refresh_rate
    }

    /// Returns the current keyboard layout.
    pub fn query_keymap(&self) -> Keymap {
        cfg_select! {
            target_os = "linux" => match self.x11.as_ref().filter(|_| check_connection().is_ok()) {
                Some(x11) => x11::keyboard::query_keymap(&x11.connection),
                None => Keymap::create_us(crate::input::WindowSystem::Wayland),
            },
            windows => super::windows_keyboard::query_keymap(),
            target_os = "macos" => super::macos_keyboard::query_keymap(),
        }
    }

    /// Returns false if the window is known to be minimised, when drawing and presenting have no effect.
    pub fn is_visible(&self) -> bool {
        cfg_select! {
            target_os = "linux" => self.x11.as_ref().is_none_or(|x11| x11.connection.is_mapped),
            _ => true,
        }
    }

    /// Returns true if [`Self::present`] must be called even if the canvas has not changed.
    pub fn needs_repaint(&self) -> bool {
        #[cfg(target_os = "linux")]
        if let Some(x11) = &self.x11 {
            return x11.connection.is_exposed && x11.connection.is_mapped;
        }
        Instant::now() >= self.next_repaint
    }

    /// Returns true if the window is full screen, whether the game or the desktop made it so.
    pub fn is_full_screen(&self) -> bool {
        cfg_select! {
            target_os = "linux" => self.x11.as_ref().is_some_and(|x11| x11.connection.is_full_screen),
            target_os = "macos" => super::macos::is_full_screen(&self.window),
            windows => self.saved_placement.is_some(),
        }
    }

    /// Asks to enter or leave full screen. Returns false if the window system has no such request.
    pub fn request_full_screen(&mut self, full_screen: bool) -> bool {
        cfg_select! {
            target_os = "linux" => {
                let Some(x11) = &self.x11 else { return !full_screen };
                if check_connection().is_ok() {
                    x11::full_screen::set_full_screen(&x11.connection, full_screen);
                }
            }
            target_os = "macos" => { super::macos::set_full_screen(&self.window, full_screen); }
            windows => { super::windows::set_full_screen(&self.window, &mut self.saved_placement, full_screen); }
        }
        true
    }

    /// Inhibits or allows the screen saver. Call it on every frame.
    pub fn set_screen_saver_inhibited(&mut self, is_inhibited: bool) {
        if is_inhibited != self.screen_saver_inhibitor.is_some() {
            self.screen_saver_inhibitor = is_inhibited.then(ScreenSaverInhibitor::start);
        }
        #[cfg(target_os = "linux")]
        if let Some(x11) = self.x11.as_mut().filter(|_| is_inhibited && check_connection().is_ok()) {
            x11.postpone_screen_saver();
        }
    }

    pub fn set_pointer_hidden(&mut self, is_hidden: bool) {
        // On X11, each call to `set_cursor_visibility` leaks a cursor.
        if std::mem::replace(&mut self.is_pointer_hidden, is_hidden) != is_hidden
            && check_connection().is_ok()
        {
            self.window.set_cursor_visibility(!is_hidden);
        }
    }

    /// Copies `canvas` to the window.
    pub fn present(&mut self, canvas: &Canvas) -> Result<(), WindowError> {
        check_connection()?;
        self.next_repaint = Instant::now() + REPAINT_INTERVAL;
        let Size { width, height } = canvas.size();
        #[cfg(target_os = "linux")]
        if let Some(x11) = &mut self.x11 {
            if x11.try_present(canvas) {
                return Ok(());
            }
            check_connection()?;
            x11.connection.resize_minifb_buffer(&mut self.window, canvas.size());
            let pixels = x11.convert_canvas(canvas);
            return self.window.update_with_buffer(pixels, width, height).map_err(WindowError::Present);
        }
        self.window.update_with_buffer(canvas.pixels(), width, height).map_err(WindowError::Present)?;
        self.sample_pointer();
        Ok(())
    }

    /// Queues the pointer's changes in minifb's last update, unless X11 reports them as events.
    fn sample_pointer(&mut self) {
        #[cfg(target_os = "linux")]
        if self.x11.is_some() {
            return;
        }
        self.pointer_sampler.sample(&self.window, |input| _ = self.pointer_sender.try_send(input));
    }

    /// Passes each key and focus event since the last call to `handle_input`.
    pub fn poll_input(&mut self, mut handle_input: impl FnMut(Input)) {
        // Focus is read before the keys and reported after them, so that a loss releases every earlier press.
        let FocusChange { lost, gained } = self.poll_focus(&mut handle_input);
        // Collect the events that arrived during the frame's sleep. Windows repaints from the address of the
        // last buffer, so there only `present` may pump events. On X11, `update` makes a round trip to the server.
        #[cfg(target_os = "linux")]
        if check_connection().is_ok()
            && self.x11.as_ref().is_none_or(|x11| x11.connection.has_minifb_events())
        {
            self.window.update();
            self.sample_pointer();
        }
        self.update_refresh_rate();
        drain_key_queue(&self.key_events, &mut handle_input);
        if lost {
            handle_input(Input::Focus(false));
        }
        if gained {
            handle_input(Input::Focus(true));
        }
    }

    fn update_refresh_rate(&mut self) {
        let now = Instant::now();
        if now >= self.next_refresh_rate_query && self.is_visible() && check_connection().is_ok() {
            self.next_refresh_rate_query = now + REFRESH_RATE_QUERY_INTERVAL;
            self.refresh_rate = cfg_select! {
                target_os = "linux" => self.x11.as_ref().and_then(X11Window::query_refresh_rate),
                _ => None,
            };
        }
    }

    #[cfg_attr(not(target_os = "linux"), allow(unused_variables, reason = "only X11 reports extra keys"))]
    fn poll_focus(&mut self, handle_input: impl FnMut(Input)) -> FocusChange {
        #[cfg(target_os = "linux")]
        if let Some(x11) = &mut self.x11 {
            return x11.connection.poll_events(handle_input);
        }
        let is_focused = cfg_select! {
            target_os = "macos" => super::macos::is_focused(&self.window),
            _ => self.window.is_active(),
        };
        let mut change = FocusChange::default();
        if std::mem::replace(&mut self.is_focused, is_focused) != is_focused {
            change.record_focus(is_focused);
        }
        change
    }
}
