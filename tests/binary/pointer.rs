//! The game in a real window, driven with a real pointer.

use crate::desktop::{Desktop, is_amber, is_white, wait_until};
use crate::window::is_paused;

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn a_player_starts_steers_fires_and_pauses_with_the_mouse() {
    let desktop = Desktop::start();
    std::fs::write(desktop.get_path("settings.toml"), "controls.mouse_steering = true\n").unwrap();
    let game = desktop.launch_game("--seed 5 --fullscreen");
    wait_until("the highlighted Play row", || desktop.has_pixel(250..340, 455..485, is_amber));
    desktop.run_xdotool("mousemove 300 470 click 1 mousemove 500 900");
    wait_until("a missile below the ship", || {
        desktop.run_xdotool("click 1");
        desktop.has_pixel(490..510, 800..870, is_white)
    });
    // While the mouse steers, the Pause button acts only after the pointer has rested on it for a second.
    desktop.run_xdotool("mousemove 65 935");
    wait_until("the pause menu", || {
        desktop.run_xdotool("sleep 1.5 click 1 sleep 0.3");
        is_paused(&desktop)
    });
    desktop.close_game(game);
}
