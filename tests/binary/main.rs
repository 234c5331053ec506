//! End-to-end tests of the binary. Those that need a display or a sound server are `#[ignore]`d.

mod challenges;
mod commands;
#[cfg(target_os = "linux")]
mod desktop;
#[cfg(target_os = "linux")]
mod desktop_integration;
mod env;
mod expedition;
#[cfg(target_os = "linux")]
mod layouts;
mod online;
#[cfg(target_os = "linux")]
mod outputs;
#[cfg(target_os = "linux")]
mod pointer;
#[cfg(target_os = "linux")]
mod presenting;
mod scores;
#[cfg(target_os = "linux")]
mod signals;
mod simulate;
#[cfg(target_os = "linux")]
mod sound;
mod versus;
#[cfg(target_os = "linux")]
mod window;

use serde_json::Value;
use std::io::{Seek, Write};
use std::path::Path;
use std::process::Command;

/// Creates a command for the binary with no display, no sound server, and all of its files in `home`.
fn create_command(home: &Path, args: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_asteroids"));
    command.args(args.split_whitespace()).current_dir(home).env("ASTEROIDS_HOME", home).env("HOME", home);
    command.env("PULSE_SERVER", format!("unix:{}", home.join("pulse.socket").display()));
    for name in [
        "DISPLAY",
        "WAYLAND_DISPLAY",
        "XDG_RUNTIME_DIR",
        "XDG_CONFIG_HOME",
        "PULSE_COOKIE",
        "XDG_DATA_HOME",
        "DBUS_SESSION_BUS_ADDRESS",
    ] {
        command.env_remove(name);
    }
    command
}

struct CommandOutput {
    status: i32,
    stdout: String,
    stderr: String,
}

impl From<std::process::Output> for CommandOutput {
    fn from(output: std::process::Output) -> Self {
        let to_text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code().unwrap(),
            stdout: to_text(output.stdout),
            stderr: to_text(output.stderr),
        }
    }
}

impl CommandOutput {
    #[track_caller]
    fn parse_json_lines(&self) -> Vec<Value> {
        assert_eq!((self.status, self.stderr.as_str()), (0, ""));
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    fn assert_failed(&self, expected_status: i32, expected_message: &str) {
        assert!(
            self.status == expected_status && self.stderr.contains(expected_message),
            "{}: {}",
            self.status,
            self.stderr
        );
    }
}

fn run_command_in(home: &Path, args: &str, input: &str) -> CommandOutput {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input.as_bytes()).and_then(|()| file.rewind()).unwrap();
    create_command(home, args).stdin(file).output().unwrap().into()
}

/// Runs a command in a temporary directory, and asserts that it creates no file.
fn run_command(args: &str, input: &str) -> CommandOutput {
    let home = tempfile::tempdir().unwrap();
    let output = run_command_in(home.path(), args, input);
    assert_eq!(home.path().read_dir().unwrap().count(), 0);
    output
}
