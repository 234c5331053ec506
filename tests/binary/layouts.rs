//! The key commands under real XKB layouts. A number in an xdotool command is a keycode, that is, a position.

use crate::desktop::{Desktop, is_white, wait_until};
use crate::window::is_paused;
use asteroids::formats::replay::{Playback, play_tick, read_replay};
use asteroids::sim::Button;
use std::fs;

/// Each layout, with the keycode that quits when pressed with Ctrl.
const LAYOUTS: [(&str, u8); 6] =
    [("us", 24), ("fr", 38), ("de", 24), ("il", 24), ("ru", 24), ("us -variant dvorak", 53)];

/// Each player's keys for `Button::ALL`: A, D, W, F, S and G, and then Left, Right, Up, keypad Enter, Down and right Shift.
const BUTTON_KEYCODES: &str = "38 40 25 41 39 42 113 114 111 104 116 62";

/// Returns, for each player, the first tick at which each button is held in a replay.
fn find_first_press_ticks(bytes: &[u8]) -> [[Option<u32>; Button::ALL.len()]; 2] {
    let replay = read_replay(bytes).unwrap();
    let (mut playback, mut first_ticks) = (Playback::new(&replay), [[None; _]; _]);
    while play_tick(&mut playback, &replay).unwrap() {
        for (player, ticks) in playback.game.players.iter().zip(&mut first_ticks) {
            for (button, tick) in Button::ALL.into_iter().zip(ticks) {
                *tick = tick.or(player.held.contains(button).then_some(playback.game.tick));
            }
        }
    }
    first_ticks
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and setxkbmap"]
fn every_key_command_works_in_each_layout() {
    for (layout, quit_keycode) in LAYOUTS {
        println!("layout: {layout}");
        let desktop = Desktop::start();
        desktop.run_program("setxkbmap", layout);
        let mut game =
            desktop.launch_game("--mode expedition --seed 5 --players 2 --fullscreen --record game.replay");
        wait_until("the title", || desktop.find_pixels(0..1000, 40..120, is_white).len() > 1000);

        // Q, the ship buttons and M.
        desktop.run_xdotool(&format!("key --delay 25 24 {BUTTON_KEYCODES} 58"));
        wait_until("mute to be saved", || desktop.read_text("settings.toml").contains("mute = true"));
        // P, and then F12 and F11.
        desktop.run_xdotool("key 33");
        wait_until("the pause screen", || is_paused(&desktop));
        desktop.run_xdotool("key 96 95");
        wait_until("the screenshot", || desktop.get_path("screenshots").exists());
        wait_until("full screen to end", || {
            !desktop.run_xdotool("getactivewindow getwindowgeometry").contains("1000x1000")
        });
        desktop.run_xdotool(&format!("key 37+{quit_keycode}"));
        wait_until("the game to end", || game.0.try_wait().unwrap().is_some());

        for ticks in find_first_press_ticks(&fs::read(desktop.get_path("game.replay")).unwrap()) {
            assert!(ticks[0].is_some() && ticks.is_sorted(), "{layout}: {ticks:?}");
        }
    }
}
