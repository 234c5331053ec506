//! The game in a real window, driven with real keys.

use crate::desktop::{Desktop, is_amber, is_white, wait_until};

const FULL_EXTENT: std::ops::Range<usize> = 0..1000;

/// Returns true if the pause menu's RESUME item is highlighted.
pub fn is_paused(desktop: &Desktop) -> bool {
    desktop.find_pixels(360..520, 215..245, is_amber).len() > 150
}

/// Waits for the title to fill the screen, and then sends keys.
fn send_keys_at_title(desktop: &Desktop, keys: &str) {
    wait_until("the title", || desktop.find_pixels(FULL_EXTENT, 40..120, is_white).len() > 1000);
    desktop.run_xdotool(keys);
}

/// Starts a game and waits for the ship to appear at the centre of the screen.
pub fn start_game(desktop: &Desktop, start_key: &str) {
    send_keys_at_title(desktop, &format!("key {start_key}"));
    wait_until("the ship", || {
        let ship = desktop.find_pixels(420..580, 420..580, is_white);
        ship.len() > 30 && ship.iter().all(|&(x, y)| x.abs_diff(500) < 26 && y.abs_diff(500) < 26)
    });
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn a_player_starts_a_game_steers_thrusts_and_fires() {
    let desktop = Desktop::start();
    let game = desktop.launch_game("--seed 5 --fullscreen");

    start_game(&desktop, "Return");

    desktop.run_xdotool("key space");
    wait_until("a missile ahead of the ship", || desktop.has_pixel(600..900, 495..505, is_white));
    desktop.run_xdotool("keydown Right");
    wait_until("the ship to turn", || !desktop.has_pixel(518..526, 495..505, is_white));
    desktop.run_xdotool("keyup Right keydown j");
    wait_until("the flame", || desktop.has_pixel(FULL_EXTENT, 300..700, is_amber));
    desktop.run_xdotool("keyup j");
    wait_until("the flame to disappear", || !desktop.has_pixel(FULL_EXTENT, 300..700, is_amber));
    desktop.close_game(game);
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn losing_focus_pauses_the_game_and_releases_the_keys() {
    let desktop = Desktop::start();
    let game = desktop.launch_game("--seed 5 --fullscreen");
    start_game(&desktop, "q");
    desktop.run_xdotool("keydown j");
    wait_until("the flame", || desktop.has_pixel(FULL_EXTENT, 450..550, is_amber));
    let window = desktop.run_xdotool("getactivewindow");
    // Stop the process so that focus is lost and regained between two frames, as it can be under load.
    game.send_signal("STOP");
    desktop.run_xdotool(&format!("windowminimize {window}"));
    wait_until("the focus to be lost", || desktop.run_xdotool("getwindowfocus") != window);
    desktop.run_xdotool(&format!("keyup j windowactivate {window}"));
    wait_until("the focus to return", || desktop.run_xdotool("getwindowfocus") == window);
    game.send_signal("CONT");
    wait_until("the pause screen", || is_paused(&desktop));
    desktop.run_xdotool("key p");
    wait_until("play with no flame", || {
        desktop.has_pixel(FULL_EXTENT, 470..530, is_white)
            && !desktop.has_pixel(FULL_EXTENT, 300..700, is_amber)
    });
    desktop.close_game(game);
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn the_game_keeps_running_after_extreme_resizes() {
    let desktop = Desktop::start();
    let game = desktop.launch_game("--seed 5");
    desktop.run_xdotool("key Return");
    for size in ["1 1", "3840 2160", "7 900", "900 3", "1000 960"] {
        desktop.run_xdotool(&format!("getactivewindow windowsize {size} windowmove 0 0 sleep 0.2"));
    }
    wait_until("the score in the corner", || desktop.find_pixels(30..250, 40..100, is_white).len() > 100);
    desktop.close_game(game);
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn a_score_and_its_initials_persist_after_a_restart() {
    let desktop = Desktop::start();
    let game = desktop.launch_game("--fullscreen --mode arcade");
    // Ship collisions score in arcade mode, so this game is short and still qualifies for the table.
    send_keys_at_title(&desktop, "key Return keydown Up");
    wait_until("the game to end", || {
        desktop.run_xdotool("key --delay 40 space Left");
        desktop.read_text("scores.toml").contains("---")
    });
    desktop.run_xdotool("keyup Up");
    wait_until("the initials", || desktop.has_pixel(350..450, 580..740, is_amber));
    desktop.run_xdotool("key q m p Return");
    wait_until("the initials to be saved", || desktop.read_text("scores.toml").contains("QMP"));
    desktop.close_game(game);

    let game = desktop.launch_game("--fullscreen --mode arcade");
    send_keys_at_title(&desktop, "key Up Return");
    wait_until("the first line of the table", || {
        desktop.find_pixels(170..270, 265..300, is_white).len() > 100
    });
    assert!(!desktop.has_pixel(170..270, 310..345, is_white));
    desktop.close_game(game);
    assert!(crate::run_command_in(desktop.home.path(), "scores", "").stdout.starts_with("arcade\n  1  QMP"));
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn a_killed_game_can_be_continued_and_a_settings_error_is_reported() {
    let desktop = Desktop::start();
    std::fs::write(desktop.get_path("settings.toml"), "\n[sound]\nvolme = 3\n").unwrap();
    let game = desktop.launch_game("--fullscreen");
    wait_until("the settings error on the title screen", || {
        desktop.has_pixel(FULL_EXTENT, 880..1000, |[red, green, _]| red > 0xe0 && green < 0x90)
    });
    assert!(desktop.read_text("stderr.log").contains("settings.toml line 3: there is no key `sound.volme`"));
    start_game(&desktop, "Return");
    drop(game);
    wait_until("the window to close", || desktop.run_xdotool("search --name ^Asteroids$").is_empty());

    let game = desktop.launch_game("--fullscreen");
    send_keys_at_title(&desktop, "key Return");
    wait_until("the pause screen", || is_paused(&desktop));
    desktop.close_game(game);
    assert_eq!(desktop.read_text("settings.toml"), "\n[sound]\nvolme = 3\n");
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn a_truncated_replay_plays_with_a_notice() {
    let desktop = Desktop::start();
    let bytes = include_bytes!("../stored/classic-1.replay");
    std::fs::write(desktop.get_path("cut"), &bytes[..bytes.len() / 2]).unwrap();
    let game = desktop.launch_game("replay cut --size 1000x960");
    wait_until("the notice", || {
        desktop.find_pixels(FULL_EXTENT, 880..1000, |[red, _, blue]| red > 0xa0 && blue < 0x70).len() > 500
    });
    desktop.close_game(game);
    assert!(desktop.read_text("stderr.log").contains("cut: the replay is truncated"));
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn two_windows_play_online_and_save_replays_that_verify() {
    let [host_desktop, guest_desktop] = [(); 2].map(|()| Desktop::start());
    let host = host_desktop.launch_game("host --bind 127.0.0.1:0 --mode arcade --fullscreen");
    wait_until("the code", || host_desktop.has_pixel(FULL_EXTENT, 540..620, is_amber));
    host_desktop.run_xdotool("key Return");
    wait_until("the invitation", || host_desktop.read_text("stderr.log").contains("--code"));
    let log = host_desktop.read_text("stderr.log");
    let invitation = log.lines().find_map(|line| line.strip_prefix("asteroids: asteroids ")).unwrap();
    let guest = guest_desktop.launch_game(&format!("{invitation} --fullscreen"));

    guest_desktop.run_xdotool("keydown Up");
    wait_until("the guest's flame in the host's window", || {
        !host_desktop.has_pixel(0..450, 540..620, is_amber)
            && host_desktop.has_pixel(550..1000, 480..520, is_amber)
    });
    guest_desktop.run_xdotool("keyup Up");
    guest_desktop.close_game(guest);
    wait_until("the host's replay", || host_desktop.get_path("replays/last.replay").exists());
    host_desktop.close_game(host);
    for desktop in [host_desktop, guest_desktop] {
        let output = crate::run_command_in(desktop.home.path(), "replay replays/last.replay --verify", "");
        assert!(output.stdout.starts_with("verified"), "{}", output.stderr);
    }
}

/// Returns the command for a click inside the active window.
fn format_random_click(desktop: &Desktop, rng: &mut fastrand::Rng) -> String {
    let geometry = desktop.run_xdotool("getactivewindow getwindowgeometry --shell");
    let [x, y] = ["WIDTH=", "HEIGHT="].map(|key| {
        let length = geometry.lines().find_map(|line| line.strip_prefix(key)?.parse().ok());
        rng.u32(..length.unwrap_or(1))
    });
    format!("getactivewindow mousemove --window %1 {x} {y} click {}", rng.u32(1..6))
}

/// `STRESS_SECONDS=600` makes this a long run.
#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn random_keys_resizes_and_focus_changes_cause_no_errors() {
    const KEYS: [&str; 16] = [
        "Up", "Down", "Left", "Right", "Return", "space", "Escape", "q", "p", "m", "k", "j", "5", "F11",
        "End", "eacute",
    ];
    let (desktop, mut rng) = (Desktop::start(), fastrand::Rng::with_seed(1979));
    let seconds: u32 = std::env::var("STRESS_SECONDS").map_or(8, |seconds| seconds.parse().unwrap());
    let mut game = desktop.launch_game_without_network("");
    for _ in 0..seconds * 25 {
        let key = KEYS[rng.u32(0..16) as usize];
        desktop.run_xdotool(&match rng.u32(0..40) {
            0 => format!("getactivewindow windowsize {} {} sleep 0.03", rng.u32(1..1500), rng.u32(1..1500)),
            1 => {
                "getactivewindow windowminimize sleep 0.1 search --name ^Asteroids$ windowactivate sleep 0.1"
                    .into()
            }
            2..8 if key != "F11" => format!("keydown {key} sleep 0.1 keyup {key}"),
            8..12 => format_random_click(&desktop, &mut rng),
            _ => format!("key --delay 30 {key}"),
        });
        // Some key sequences select Quit.
        if let Some(status) = game.0.try_wait().unwrap() {
            assert!(status.success(), "{}", desktop.read_text("stderr.log"));
            game = desktop.launch_game_without_network("");
        }
    }

    desktop.close_game(game);
    // The input may have saved a picture or copied a line.
    let is_expected = |line: &str| {
        ["no sound", "/screenshots/", "asteroids join", "Asteroids daily"]
            .iter()
            .any(|text| line.contains(text))
    };
    assert!(desktop.read_text("stderr.log").lines().all(is_expected), "{}", desktop.read_text("stderr.log"));
    assert_eq!(crate::run_command_in(desktop.home.path(), "scores", "").status, 0);
}
