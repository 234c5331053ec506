//! `asteroids install-desktop-entry`: a freedesktop.org desktop entry and icon for the current user.

use super::error::Error;
use crate::formats::image_export::write_png;
use crate::platform::directories::find_desktop_data_directory;
use crate::platform::files::{ignore_not_found, save_file};
use crate::platform::window::APPLICATION_ID;
use crate::view::icon::draw_icon;
use std::io::{self, Write, stdout};
use std::path::Path;

pub fn run_desktop_entry_command(should_remove: bool) -> Result<(), Error> {
    let (directory, icon) = (find_desktop_data_directory()?, draw_icon());
    let icon_path =
        directory.join(format!("icons/hicolor/{0}x{0}/apps/{APPLICATION_ID}.png", icon.size().width));
    let entry_path = directory.join(format!("applications/{APPLICATION_ID}.desktop"));
    let paths = [&icon_path, &entry_path];
    let mut report = String::new();
    if should_remove {
        for path in paths {
            if ignore_not_found(std::fs::remove_file(path))
                .map_err(|error| Error::from_write(path, error))?
                .is_some()
            {
                report += &format!("removed {}\n", path.display());
            }
        }
    } else {
        let entry = std::env::current_exe()
            .and_then(|executable| format_desktop_entry(&executable))
            .map_err(|error| Error::from_write(&entry_path, error))?;
        let mut png = Vec::new();
        write_png(&mut png, &icon).map_err(|error| Error::from_write(&icon_path, error))?;
        for (path, bytes) in paths.into_iter().zip([png, entry.into_bytes()]) {
            save_file(path, &bytes).map_err(|error| Error::from_write(path, error))?;
            report += &format!("wrote {}\n", path.display());
        }
    }
    Ok(stdout().write_all(report.as_bytes())?)
}

fn format_desktop_entry(executable: &Path) -> io::Result<String> {
    let path = executable.to_str().filter(|path| !path.contains(char::is_control)).ok_or_else(|| {
        io::Error::other(format!(
            "expected the executable's path to be UTF-8 with no control character, found {executable:?}"
        ))
    })?;
    Ok(format!(
        "[Desktop Entry]
Type=Application
Name=Asteroids
Comment=Shoot asteroids and saucers
Exec={}
Icon={APPLICATION_ID}
Terminal=false
Categories=Game;ArcadeGame;
StartupWMClass={APPLICATION_ID}
",
        format_exec_value(path)
    ))
}

/// Returns the value of `Exec` that runs the program at `path`.
fn format_exec_value(path: &str) -> String {
    // The specification forbids `=` in the program, and GLib looks the program up before it expands `%%`.
    // Such a path is passed as an argument, which the shell does not parse.
    if path.contains(['=', '%']) {
        format!("/bin/sh -c {} {}", quote_argument(r#"exec "$0""#), quote_argument(path))
    } else {
        quote_argument(path)
    }
}

/// Applies both levels of escaping: that of a quoted argument, and then that of a string value.
fn quote_argument(argument: &str) -> String {
    let mut escaped = argument.replace('%', "%%");
    for reserved in ['\\', '"', '`', '$'] {
        escaped = escaped.replace(reserved, &format!("\\{reserved}"));
    }
    format!("\"{}\"", escaped.replace('\\', r"\\"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reserved_characters_in_the_path_stay_text() {
        for (path, expected) in [
            ("/my games/it's", r#""/my games/it's""#),
            (r#"/"a"/$b/`c`/\d"#, r#""/\\"a\\"/\\$b/\\`c\\`/\\\\d""#),
            ("/100%f", r#"/bin/sh -c "exec \\"\\$0\\"" "/100%%f""#),
            ("/a=b", r#"/bin/sh -c "exec \\"\\$0\\"" "/a=b""#),
        ] {
            assert_eq!(format_exec_value(path), expected);
        }
    }

    #[test]
    fn a_path_with_a_line_break_is_rejected() {
        let error = format_desktop_entry("/a\nb".as_ref()).unwrap_err();
        assert!(error.to_string().ends_with(r#"no control character, found "/a\nb""#));
    }
}
