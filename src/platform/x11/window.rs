//! The X11 state of the window: the presentation path, the monitor's refresh rate and the screen saver.

use super::X11Connection;
use super::randr::{load_randr, query_refresh_rate};
use super::screen::{DEEP_COLOUR_DEPTH, convert_pixels};
use super::shm::ShmPresenter;
use crate::raster::Canvas;
use std::time::{Duration, Instant};
use x11_dl::xrandr::Xrandr;

/// Half of the shortest timeout that an X server accepts.
const SCREEN_SAVER_RESET_INTERVAL: Duration = Duration::from_millis(500);

pub struct X11Window {
    /// `None` once shared memory has been refused.
    presenter: Option<ShmPresenter>,
    /// The frame that minifb presents on a screen of depth 30.
    converted_pixels: Vec<u32>,
    randr: Option<Xrandr>,
    next_screen_saver_reset: Instant,
    pub connection: X11Connection,
}

impl X11Window {
    /// Returns `None` on Wayland.
    pub fn open(window: &minifb::Window) -> Option<Self> {
        let connection = X11Connection::open(window)?;
        let presenter = ShmPresenter::attach(&connection, connection.size);
        // SAFETY: the connection is open.
        let randr = unsafe { load_randr(connection.display, (1, 3)) };
        Some(Self {
            presenter,
            converted_pixels: Vec::new(),
            randr,
            next_screen_saver_reset: Instant::now(),
            connection,
        })
    }

    pub fn query_refresh_rate(&self) -> Option<f32> {
        query_refresh_rate(&self.connection, self.randr.as_ref()?)
    }

    /// Keeps the server's screen saver and power management from starting, as long as it is called on every frame.
    pub fn postpone_screen_saver(&mut self) {
        let now = Instant::now();
        if now >= self.next_screen_saver_reset {
            self.next_screen_saver_reset = now + SCREEN_SAVER_RESET_INTERVAL;
            self.connection.reset_screen_saver();
        }
    }

    /// Returns the pixels of `canvas` in the screen's format.
    pub fn convert_canvas<'a>(&'a mut self, canvas: &'a Canvas) -> &'a [u32] {
        if self.connection.depth != DEEP_COLOUR_DEPTH {
            return canvas.pixels();
        }
        canvas.pixels().clone_into(&mut self.converted_pixels);
        convert_pixels(&mut self.converted_pixels, self.connection.depth);
        &self.converted_pixels
    }

    /// Presents `canvas` through shared memory. Returns false if that is refused, and minifb must present it.
    pub fn try_present(&mut self, canvas: &Canvas) -> bool {
        self.connection.is_exposed = false;
        if self.presenter.take_if(|presenter| presenter.size() != canvas.size()).is_some() {
            self.presenter = ShmPresenter::attach(&self.connection, canvas.size());
        }
        self.presenter.as_mut().map(|presenter| presenter.present(canvas)).is_some()
    }
}
