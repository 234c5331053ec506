//! Fails one file operation of the current thread, or simulates a kill at it.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;
use tempfile::NamedTempFile;

/// What happens at the selected operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// It fails, and later operations succeed.
    Failure,
    /// It and all later operations fail, so the files stay as a killed process would leave them.
    Kill,
}

struct Injection {
    fault: Fault,
    /// The number of operations that succeed before the fault.
    remaining_count: usize,
    /// Describes the operation at which the fault occurred.
    failed_operation: Option<String>,
}

thread_local! {
    static INJECTION: RefCell<Option<Injection>> = const { RefCell::new(None) };
}

/// Schedules `fault` for the operation at `operation_index`, counted from this call.
pub fn schedule_fault(fault: Fault, operation_index: usize) {
    INJECTION.set(Some(Injection { fault, remaining_count: operation_index, failed_operation: None }));
}

/// Describes the operation at which the fault occurred, if it did.
pub fn get_failed_operation() -> Option<String> {
    INJECTION.with_borrow(|injection| injection.as_ref()?.failed_operation.clone())
}

/// Cancels the fault, and returns the last value of [`get_failed_operation`].
pub fn cancel_fault() -> Option<String> {
    INJECTION.take()?.failed_operation
}

/// Returns true once a [`Fault::Kill`] has occurred.
pub fn is_killed() -> bool {
    INJECTION.with_borrow(|injection| {
        matches!(injection, Some(Injection { fault: Fault::Kill, failed_operation: Some(_), .. }))
    })
}

/// Returns true while a fault is scheduled. Syncing is then skipped: it is slow, and no fault depends on it.
pub(super) fn is_injecting() -> bool {
    INJECTION.with_borrow(Option::is_some)
}

pub(super) fn inject_fault(operation: &str, path: &Path) -> io::Result<()> {
    let should_fail = INJECTION.with_borrow_mut(|injection| match injection {
        None => false,
        Some(Injection { fault, failed_operation: Some(_), .. }) => *fault == Fault::Kill,
        Some(Injection { remaining_count: 0, failed_operation, .. }) => {
            *failed_operation = Some(format!("{operation} {}", path.display()));
            true
        }
        Some(Injection { remaining_count, .. }) => {
            *remaining_count -= 1;
            false
        }
    });
    if should_fail { Err(ErrorKind::StorageFull.into()) } else { Ok(()) }
}

/// Follows a write of `byte_count` bytes at the end of `file`. A fault removes the second half of them.
pub(super) fn inject_partial_write(file: &File, path: &Path, byte_count: u64) -> io::Result<()> {
    inject_fault("partial write", path).inspect_err(|_| {
        // Windows cannot truncate through a handle that only appends.
        let length = file.metadata().unwrap().len() - byte_count.div_ceil(2);
        file.set_len(length).or_else(|_| File::options().write(true).open(path)?.set_len(length)).unwrap();
    })
}

/// A temporary file that is not removed after a [`Fault::Kill`].
pub(super) struct TemporaryFile(Option<NamedTempFile>);

impl TemporaryFile {
    pub fn new(file: NamedTempFile) -> Self {
        Self(Some(file))
    }

    pub fn as_file(&self) -> &File {
        self.0.as_ref().unwrap().as_file()
    }

    pub fn persist(mut self, path: &Path) -> io::Result<File> {
        Ok(self.0.take().unwrap().persist(path)?)
    }
}

impl Drop for TemporaryFile {
    fn drop(&mut self) {
        if let Some(file) = &mut self.0 {
            file.disable_cleanup(is_killed());
        }
    }
}
