//! The window's relation to the screen, the window manager and the application menu.

use crate::desktop::{Desktop, wait_until};
use crate::{CommandOutput, create_command, run_command_in};
use std::fs;

#[test]
fn the_desktop_entry_and_icon_are_installed_and_removed() {
    let home = tempfile::tempdir().unwrap();
    let paths = ["applications/asteroids.desktop", "icons/hicolor/64x64/apps/asteroids.png"]
        .map(|path| home.path().join(".local/share").join(path));
    assert_eq!(run_command_in(home.path(), "install-desktop-entry", "").status, 0);
    let entry = fs::read_to_string(&paths[0]).unwrap();
    assert!(
        entry.contains("/asteroids\"\nIcon=asteroids\n") && entry.contains("\nStartupWMClass=asteroids\n"),
        "{entry}"
    );
    assert!(fs::read(&paths[1]).unwrap().starts_with(b"\x89PNG"));
    for expected_line_count in [2, 0] {
        let output = run_command_in(home.path(), "install-desktop-entry --remove", "");
        assert_eq!((output.status, output.stdout.lines().count()), (0, expected_line_count));
        assert!(!paths.iter().any(|path| path.exists()));
    }
}

fn wait_for_size(desktop: &Desktop, size: &str) {
    wait_until(size, || desktop.run_xdotool("search --class ^asteroids$ getwindowgeometry").contains(size));
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and wmctrl"]
fn the_first_size_follows_the_screen_and_full_screen_follows_the_window_manager() {
    let desktop = Desktop::start_with_server_args(&["-screen", "0", "2560x1600x24"]);
    let game = desktop.launch_game("--mute");
    wait_for_size(&desktop, "1707x1280");
    desktop.run_program("wmctrl", "-r :ACTIVE: -b add,fullscreen");
    wait_until("the setting", || desktop.read_text("settings.toml").contains("full_screen = true"));
    assert!(desktop.read_text("settings.toml").contains("width = 928"));
    desktop.run_xdotool("key F11");
    wait_for_size(&desktop, "1707x1280");
    desktop.close_game(game);
    assert!(desktop.read_text("settings.toml").contains("full_screen = false"));
}

#[test]
#[ignore = "needs Xvfb and openbox"]
fn a_screen_of_depth_16_is_rejected_with_the_cause() {
    let desktop = Desktop::start_with_server_args(&["-screen", "0", "640x480x16"]);
    let output = create_command(desktop.home.path(), "").env("DISPLAY", &desktop.display).output().unwrap();
    CommandOutput::from(output).assert_failed(1, "expected an X screen of depth 24, 30 or 32, found 16");
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn a_screen_of_depth_30_shows_amber_with_and_without_shared_memory() {
    for extension_flag in ["+extension", "-extension"] {
        let desktop =
            Desktop::start_with_server_args(&["-screen", "0", "1000x1000x30", extension_flag, "MIT-SHM"]);
        let _game = desktop.launch_game("--fullscreen --mute");
        wait_until("the selected menu item", || {
            let file = fs::read(desktop.get_path("Xvfb_screen0")).unwrap();
            let pixels = file[file.len() - 4_000_000..].as_chunks().0.iter();
            let colours =
                pixels.map(|&pixel| [22, 12, 2].map(|shift| (u32::from_le_bytes(pixel) >> shift) as u8));
            colours.filter(|&colour| crate::desktop::is_amber(colour)).count() > 100
        });
    }
}
