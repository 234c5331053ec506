//! The silent games that the autopilot plays on the title screen, one for each mode.

use super::pacing::should_yield;
use super::screen::Screen;
use super::state::App;
use crate::autopilot::compute_autopilot_controls;
use crate::formats::replay::ReplayHeader;
use crate::modes::Mode;
use crate::sim::rules::AsteroidSpawnRules;
use crate::sim::{Controls, Game, step, to_ticks};
use crate::view::{View, update_view};

/// A demo restarts after this long, before saucers become too frequent for a background.
const MAX_DEMO_TICKS: u32 = to_ticks(150.0);

pub struct Demo {
    pub game: Game,
    pub view: View,
}

impl Demo {
    /// Creates the demo of `mode`. It plays `next_header`, the game that Play would start, if that has this mode.
    pub fn new(mode: Mode, next_header: &ReplayHeader) -> Self {
        let mut header = if next_header.mode == mode {
            *next_header
        } else {
            ReplayHeader::new(mode, 1, next_header.seed)
        };
        // Skip the delays before the first wave and the first ship, so that the first frame has both.
        if let AsteroidSpawnRules::Waves(waves) = &mut header.rules.asteroid_spawn {
            waves.first_delay_ticks = 0;
        }
        header.rules.ship.first_spawn_ticks = 0;
        let mut game = header.create_game();
        step(&mut game, Controls::default());
        Self { view: View::new(&game), game }
    }
}

/// Returns the demo of the selected mode, which is the background of the title screen and its menus.
pub fn get_selected_demo(app: &App) -> &Demo {
    &app.demos[app.settings.mode as usize]
}

/// Restarts the demo of the selected mode, as the game that Play would start.
pub fn restart_demo(app: &mut App) {
    restart_mode_demo(app, app.settings.mode);
}

fn restart_mode_demo(app: &mut App, mode: Mode) {
    let seed = app.seed_rng.u64(..);
    app.demos[mode as usize] = Demo::new(mode, &app.create_next_header(seed));
}

/// Advances each demo that is visible.
pub fn advance_demos(app: &mut App, ticks: u32, is_out_of_time: impl Fn() -> bool) {
    for mode in Mode::ALL {
        if app.screen() != Screen::Title && mode != app.settings.mode {
            continue;
        }
        let game = &app.demos[mode as usize].game;
        if game.over || game.tick > MAX_DEMO_TICKS {
            restart_mode_demo(app, mode);
        }
        let Demo { game, view } = &mut app.demos[mode as usize];
        for _ in 0..ticks {
            let controls = compute_autopilot_controls(game);
            step(game, controls);
            update_view(view, game);
            if should_yield(game, &is_out_of_time) {
                break;
            }
        }
    }
}
