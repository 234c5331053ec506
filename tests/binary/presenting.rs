//! Presenting on X11: partial updates through shared memory, and the fallback to minifb.

use crate::desktop::{ChildGuard, Desktop, is_amber, wait_until};
use crate::window::{is_paused, start_game};
use std::fs;

/// Returns the size in bytes of each frame segment that `process` has mapped.
fn get_segment_sizes(process: &ChildGuard) -> Vec<usize> {
    let maps = fs::read_to_string(format!("/proc/{}/maps", process.0.id())).unwrap();
    let get_size = |line: &str| {
        let mut addresses = line.split(['-', ' ']).map(|field| usize::from_str_radix(field, 16).unwrap());
        addresses.next().unwrap().abs_diff(addresses.next().unwrap())
    };
    maps.lines().filter(|line| line.contains("memfd:asteroids-frame")).map(get_size).collect()
}

/// Waits until the server has exactly one segment, which holds `width` × `height` pixels in whole pages.
fn wait_for_segment(desktop: &Desktop, width: usize, height: usize) {
    const MAX_PAGE_SIZE: usize = 65536;
    let expected_range = width * height * 4..width * height * 4 + MAX_PAGE_SIZE;
    wait_until(
        "a segment of the window's size",
        || matches!(get_segment_sizes(&desktop.server)[..], [size] if expected_range.contains(&size)),
    );
}

/// Starts a full-screen game, moves the ship so that pixels turn on and off, and pauses.
fn play_and_pause(desktop: &Desktop) {
    start_game(desktop, "Return");
    desktop.run_xdotool("keydown j");
    wait_until("the flame", || desktop.has_pixel(0..1000, 450..550, is_amber));
    desktop.run_xdotool("key space sleep 0.3 keyup j key p");
    wait_until("the pause screen", || is_paused(desktop));
}

/// Returns the screen once it has stopped changing.
fn read_stable_screen(desktop: &Desktop) -> Vec<[u8; 3]> {
    let mut screen = Vec::new();
    wait_until("a stable screen", || {
        std::thread::sleep(std::time::Duration::from_millis(500));
        std::mem::replace(&mut screen, desktop.read_screen()) == screen
    });
    screen
}

/// Asserts that the screen equals the game's own screenshot, which is the whole canvas.
#[track_caller]
fn assert_screen_equals_canvas(desktop: &Desktop) {
    let screen = read_stable_screen(desktop);
    desktop.run_xdotool("key F12");
    wait_until("the screenshot", || desktop.read_text("stderr.log").contains(".png"));
    let path = desktop.get_path("screenshots").read_dir().unwrap().next().unwrap().unwrap().path();
    let mut reader = png::Decoder::new(std::io::Cursor::new(fs::read(path).unwrap())).read_info().unwrap();
    let mut canvas = vec![[0; 3]; screen.len()];
    reader.next_frame(canvas.as_flattened_mut()).unwrap();
    assert_eq!(screen.iter().zip(&canvas).filter(|(actual, expected)| actual != expected).count(), 0);
}

/// Minimises and restores the paused game, which discards the window's contents.
fn assert_exposure_repaints(desktop: &Desktop) {
    let expected = read_stable_screen(desktop);
    let window = desktop.run_xdotool("getactivewindow");
    desktop.run_xdotool(&format!("windowminimize {window}"));
    wait_until("the window to disappear", || !is_paused(desktop));
    desktop.run_xdotool(&format!("windowactivate {window}"));
    wait_until("the same frame", || desktop.read_screen() == expected);
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn partial_updates_reproduce_the_canvas() {
    let desktop = Desktop::start();
    let game = desktop.launch_game("--seed 5 --fullscreen --mute");
    play_and_pause(&desktop);
    wait_for_segment(&desktop, 1000, 1000);
    assert_screen_equals_canvas(&desktop);
    desktop.close_game(game);
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn exposure_repaints_with_and_without_shared_memory() {
    for (server_args, expected_segment_count) in [(&[][..], 1), (&["-extension", "MIT-SHM"], 0)] {
        let desktop = Desktop::start_with_server_args(server_args);
        let game = desktop.launch_game("--seed 5 --fullscreen --mute");
        play_and_pause(&desktop);
        assert_eq!(get_segment_sizes(&game).len(), expected_segment_count);
        assert_exposure_repaints(&desktop);
        assert_screen_equals_canvas(&desktop);
        desktop.close_game(game);
    }
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn each_resize_replaces_the_segment() {
    let desktop = Desktop::start();
    let game = desktop.launch_game("--seed 5 --mute");
    for (width, height) in [(333, 777), (1920, 1080), (640, 480)] {
        desktop.run_xdotool(&format!("getactivewindow windowsize {width} {height}"));
        wait_for_segment(&desktop, width, height);
    }
    desktop.run_xdotool("key F11");
    play_and_pause(&desktop);
    assert_screen_equals_canvas(&desktop);
    desktop.close_game(game);
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn a_segment_refused_on_a_resize_falls_back_to_minifb() {
    for is_refused_by_server in [true, false] {
        let desktop = Desktop::start();
        let game = desktop.launch_game("--seed 5 --mute --size 640x480");
        wait_for_segment(&desktop, 640, 480);
        // Each limit is too low for a segment of 4096 × 4096 pixels, which is 64 MiB.
        let (process, limit) = if is_refused_by_server {
            let status = desktop.server.read_status("VmSize:");
            let kibibytes: usize = status.trim_end_matches(" kB").parse().unwrap();
            (&desktop.server, format!("--as={}", (kibibytes << 10) + (32 << 20)))
        } else {
            (&game, format!("--fsize={}", 32 << 20))
        };
        desktop.run_program("prlimit", &format!("--pid {} {limit}", process.0.id()));
        desktop.run_xdotool("getactivewindow windowsize 4096 4096");
        wait_until("the segment to be detached", || get_segment_sizes(&desktop.server).is_empty());
        desktop.run_xdotool("key F11");
        play_and_pause(&desktop);
        assert_eq!(get_segment_sizes(&game), [0; 0]);
        assert_screen_equals_canvas(&desktop);
        desktop.close_game(game);
    }
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn no_segment_outlives_a_kill() {
    let desktop = Desktop::start();
    let game = desktop.launch_game("--size 640x480");
    wait_for_segment(&desktop, 640, 480);
    game.send_signal("KILL");
    wait_until("the server to free the segment", || get_segment_sizes(&desktop.server).is_empty());
    const CREATOR_COLUMN: usize = 4;
    let (segments, process_id) = (fs::read_to_string("/proc/sysvipc/shm").unwrap(), game.0.id().to_string());
    assert!(segments.lines().all(|line| line.split_whitespace().nth(CREATOR_COLUMN) != Some(&process_id)));
}
