//! Reads and writes on pipes, devices and inherited descriptors that a termination signal can interrupt.
//!
//! A blocked system call restarts after a signal, so each one is preceded by a `poll` with a timeout. On Windows a
//! blocked call ends only with a second signal.

#![allow(unsafe_code)]

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
#[cfg(unix)]
use {
    super::signals::check_interrupt,
    std::os::fd::{AsRawFd, BorrowedFd},
    std::os::unix::fs::{FileTypeExt, OpenOptionsExt},
    std::time::Duration,
};

/// A file descriptor. Windows has only the three standard ones.
pub type Descriptor = i32;
pub const STDIN: Descriptor = 0;
pub const STDOUT: Descriptor = 1;
pub const STDERR: Descriptor = 2;

/// After a signal, a stream that makes no progress for this long is abandoned.
#[cfg(unix)]
const POLL_TIMEOUT: Duration = Duration::from_millis(250);
/// The most bytes that a pipe accepts without blocking once `poll` reports it writable.
#[cfg(unix)]
const MAX_PIPE_WRITE_BYTES: usize = libc::PIPE_BUF;

/// An unbuffered reader or writer that fails if it is blocked after a termination signal.
pub struct Stream {
    file: File,
    can_block: bool,
}

impl Stream {
    /// Shares the offset and append mode of `descriptor`, which opening it by path would not.
    pub fn from_descriptor(descriptor: Descriptor) -> io::Result<Self> {
        duplicate_descriptor(descriptor).map(Self::from)
    }

    /// Opens a device or a named pipe for writing. A named pipe waits for its reader.
    #[cfg(unix)]
    pub fn open(path: &Path) -> io::Result<Self> {
        let is_pipe = path.metadata()?.file_type().is_fifo();
        let flags = if is_pipe { libc::O_NONBLOCK } else { 0 };
        loop {
            match File::options().write(true).custom_flags(flags).open(path) {
                Err(error) if is_pipe && error.raw_os_error() == Some(libc::ENXIO) => {
                    check_interrupt().map_err(io::Error::other)?;
                    std::thread::sleep(POLL_TIMEOUT);
                }
                result => return result.map(Self::from),
            }
        }
    }

    /// Opens a device or a named pipe for writing.
    #[cfg(not(unix))]
    pub fn open(path: &Path) -> io::Result<Self> {
        File::options().write(true).open(path).map(Self::from)
    }

    #[cfg(unix)]
    fn wait_until_ready(&self, events: libc::c_short) -> io::Result<()> {
        let mut request = libc::pollfd { fd: self.file.as_raw_fd(), events, revents: 0 };
        loop {
            // SAFETY: `request` is one valid `pollfd`.
            match unsafe { libc::poll(&mut request, 1, POLL_TIMEOUT.as_millis() as libc::c_int) } {
                0 => check_interrupt().map_err(io::Error::other)?,
                // The callers of `read` and `write` retry after `EINTR`.
                ..0 => return Err(io::Error::last_os_error()),
                _ => return Ok(()),
            }
        }
    }
}

impl From<File> for Stream {
    fn from(file: File) -> Self {
        Self { can_block: !file.metadata().is_ok_and(|metadata| metadata.is_file()), file }
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        #[cfg(unix)]
        self.wait_until_ready(libc::POLLIN)?;
        self.file.read(buffer)
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !self.can_block {
            return self.file.write(bytes);
        }
        #[cfg(unix)]
        self.wait_until_ready(libc::POLLOUT)?;
        #[cfg(unix)]
        let bytes = &bytes[..bytes.len().min(MAX_PIPE_WRITE_BYTES)];
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Returns the status flags of `descriptor`, or an error if it is not open.
#[cfg(unix)]
fn get_status_flags(descriptor: Descriptor) -> io::Result<libc::c_int> {
    // SAFETY: `F_GETFL` accepts any number, and changes nothing.
    match unsafe { libc::fcntl(descriptor, libc::F_GETFL) } {
        -1 => Err(io::Error::last_os_error()),
        flags => Ok(flags),
    }
}

/// Fails unless `descriptor` is open for writing.
#[cfg(unix)]
pub(super) fn check_descriptor_writable(descriptor: Descriptor) -> io::Result<()> {
    if get_status_flags(descriptor)? & libc::O_ACCMODE == libc::O_RDONLY {
        return Err(io::Error::other(format!("descriptor {descriptor} is open only for reading")));
    }
    Ok(())
}

/// Returns an unbuffered file that shares the offset and mode of `descriptor`.
#[cfg(unix)]
pub fn duplicate_descriptor(descriptor: Descriptor) -> io::Result<File> {
    get_status_flags(descriptor)?;
    // SAFETY: `descriptor` is open, and the program never closes one that it inherited.
    Ok(unsafe { BorrowedFd::borrow_raw(descriptor) }.try_clone_to_owned()?.into())
}

/// Returns an unbuffered file that shares the offset and mode of `descriptor`.
#[cfg(windows)]
pub fn duplicate_descriptor(descriptor: Descriptor) -> io::Result<File> {
    use std::os::windows::io::AsHandle;
    let handle = match descriptor {
        STDIN => io::stdin().as_handle().try_clone_to_owned(),
        STDOUT => io::stdout().as_handle().try_clone_to_owned(),
        _ => io::stderr().as_handle().try_clone_to_owned(),
    };
    Ok(handle?.into())
}
