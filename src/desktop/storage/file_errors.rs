//! Reports file errors on standard error and on the screen.

use crate::app::{App, show_notice, show_warning};
use crate::platform::log_to_stderr;
use std::fmt::Display;
use std::path::Path;

/// Logs `message` with the full `path`, and returns it with only the file name, which fits on the screen.
pub fn report_file_error(path: &Path, message: impl Display) -> String {
    log_to_stderr(format_args!("{} {message}", path.display()));
    format!("{} {message}", path.file_name().unwrap_or_default().display())
}

/// Shows a notice if `result` is an error. Returns true if the file was saved.
pub fn report_save_result(app: &mut App, path: &Path, result: Result<(), impl Display>) -> bool {
    if let Err(error) = &result {
        show_notice(app, report_file_error(path, format_args!("was not saved: {error}")));
    }
    result.is_ok()
}

/// Logs `message` and shows it on the title screen until the program exits.
pub fn show_file_warning(app: &mut App, path: &Path, message: impl Display) {
    show_warning(app, &report_file_error(path, message));
}
