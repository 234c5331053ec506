//! Presents the damaged rectangles of a canvas through memory shared with the X server (MIT-SHM).
//!
//! The segment is an anonymous file, which the kernel frees however the process ends. A System V segment would leak
//! after a kill between `shmget` and `IPC_RMID`, and in a container its ID can name another program's segment.

#![allow(unsafe_code)]

use super::X11Connection;
use super::damage::{DamageTracker, PixelRect, collect_damage};
use super::screen::convert_pixels;
use super::xcb::{Connection, Cookie, Xcb};
use crate::platform::dynamic_library::load_function;
use crate::raster::{Canvas, Size};
use std::fs::File;
use std::os::fd::{AsRawFd, FromRawFd, IntoRawFd};
use std::ptr;
use x11_dl::xlib;

/// A segment that holds one frame, and the state for presenting from it.
pub struct ShmPresenter {
    xcb: Xcb,
    connection: Connection,
    window: u32,
    graphics_context: u32,
    depth: u8,
    segment_id: u32,
    mapping: SharedMapping,
    /// A request sent after the last frame. The server may read the segment until it has replied.
    fence: Option<Cookie>,
    damage: DamageTracker,
}

impl ShmPresenter {
    /// Attaches a segment for frames of `size`, and clears the window. Returns `None` if shared memory is refused.
    pub fn attach(x11: &X11Connection, size: Size) -> Option<Self> {
        let &X11Connection { ref library, display, window, .. } = x11;
        let xcb = Xcb::load()?;
        // SAFETY: `display` is open, and the type of `get_connection` is the one in Xlib-xcb.h.
        unsafe {
            let get_connection: unsafe extern "C" fn(*mut xlib::Display) -> Connection =
                load_function(c"libX11-xcb.so.1", c"XGetXCBConnection")?;
            // libxcb closes the connection after a request to an absent extension.
            if (library.XQueryExtension)(display, c"MIT-SHM".as_ptr(), &mut 0, &mut 0, &mut 0) == xlib::False
            {
                return None;
            }
            let (mapping, file) = SharedMapping::create(size.width * size.height)?;
            let connection = get_connection(display);
            let segment_id = (xcb.generate_id)(connection);
            // libxcb closes the descriptor. The error of a checked request does not reach Xlib's error handler.
            let cookie = (xcb.shm_attach_fd_checked)(connection, segment_id, file.into_raw_fd(), true.into());
            let error = (xcb.request_check)(connection, cookie);
            if !error.is_null() {
                libc::free(error);
                return None;
            }
            (library.XClearWindow)(display, window);
            let screen = (library.XDefaultScreen)(display);
            Some(Self {
                xcb,
                connection,
                window: window as u32,
                graphics_context: (library.XGContextFromGC)((library.XDefaultGC)(display, screen)) as u32,
                depth: x11.depth,
                segment_id,
                mapping,
                fence: None,
                damage: DamageTracker::new(size),
            })
        }
    }

    pub fn size(&self) -> Size {
        self.damage.size()
    }

    /// Updates the window to `canvas`, which must have the presenter's size. This also repairs an exposed area,
    /// which the server has filled with black.
    pub fn present(&mut self, canvas: &Canvas) {
        self.wait_for_fence();
        // SAFETY: the server has finished reading, and reads again only after the requests below.
        let segment = unsafe { &mut *self.mapping.0 };
        let rects = collect_damage(&mut self.damage, canvas);
        copy_rects_to_segment(segment, canvas, rects);
        let pixel_count = rects.iter().map(|rect| rect.size.width * rect.size.height).sum();
        convert_pixels(&mut segment[..pixel_count], self.depth);
        let mut offset = 0;
        // SAFETY: the connection is never closed or shared between threads.
        unsafe {
            for &PixelRect { left, top, size: Size { width, height } } in rects {
                (self.xcb.shm_put_image)(
                    self.connection,
                    self.window,
                    self.graphics_context,
                    width as u16,
                    height as u16,
                    0,
                    0,
                    width as u16,
                    height as u16,
                    left as i16,
                    top as i16,
                    self.depth,
                    xlib::ZPixmap as u8,
                    false.into(),
                    self.segment_id,
                    offset as u32,
                );
                offset += width * height * size_of::<u32>();
            }
            self.fence = Some((self.xcb.get_input_focus)(self.connection));
            (self.xcb.flush)(self.connection);
        }
    }

    /// Blocks until the server has read the last frame, or the connection is lost.
    fn wait_for_fence(&mut self) {
        if let Some(cookie) = self.fence.take() {
            // SAFETY: as in `present`. The reply is null or comes from `malloc`.
            unsafe { libc::free((self.xcb.get_input_focus_reply)(self.connection, cookie, ptr::null_mut())) };
        }
    }
}

impl Drop for ShmPresenter {
    fn drop(&mut self) {
        self.wait_for_fence();
        // SAFETY: as in `present`.
        unsafe { (self.xcb.shm_detach)(self.connection, self.segment_id) };
    }
}

/// Packs the pixels of `rects` at the start of `segment`, so that the rest of it never becomes resident.
fn copy_rects_to_segment(segment: &mut [u32], canvas: &Canvas, rects: &[PixelRect]) {
    let (pixels, stride) = (canvas.pixels(), canvas.size().width);
    let mut offset = 0;
    for &PixelRect { left, top, size: Size { width, height } } in rects {
        for row in top..top + height {
            segment[offset..][..width].copy_from_slice(&pixels[row * stride + left..][..width]);
            offset += width;
        }
    }
}

/// The pixels of an anonymous file, mapped until drop.
struct SharedMapping(*mut [u32]);

impl SharedMapping {
    fn create(pixel_count: usize) -> Option<(Self, File)> {
        let byte_count = pixel_count * size_of::<u32>();
        // SAFETY: `file` is the only owner of the descriptor, and the mapping is new.
        unsafe {
            // Exceeding the file size limit would raise SIGXFSZ.
            let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
            libc::getrlimit(libc::RLIMIT_FSIZE, &mut limit);
            if byte_count as libc::rlim_t > limit.rlim_cur {
                return None;
            }
            let descriptor = libc::memfd_create(c"asteroids-frame".as_ptr(), libc::MFD_CLOEXEC);
            let file = (descriptor >= 0).then(|| File::from_raw_fd(descriptor))?;
            file.set_len(byte_count as u64).ok()?;
            let protection = libc::PROT_READ | libc::PROT_WRITE;
            let address =
                libc::mmap(ptr::null_mut(), byte_count, protection, libc::MAP_SHARED, file.as_raw_fd(), 0);
            (address != libc::MAP_FAILED)
                .then(|| (Self(ptr::slice_from_raw_parts_mut(address.cast(), pixel_count)), file))
        }
    }
}

impl Drop for SharedMapping {
    fn drop(&mut self) {
        // SAFETY: this is the range that `create` mapped.
        unsafe { libc::munmap(self.0.cast(), self.0.len() * size_of::<u32>()) };
    }
}
