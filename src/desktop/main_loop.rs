//! The main loop: input, network, simulation, sound, storage, drawing, sleep.

use super::network::Network;
use super::storage::Storage;
use super::window_state::{WindowState, sync_full_screen, sync_window_size};
use crate::app::{
    App, FramePacer, advance_app, draw_app, handle_input, is_cursor_hidden, run_background_work, show_notice,
};
use crate::platform::audio::AudioOutput;
use crate::platform::gamepad::Gamepads;
use crate::platform::log_to_stderr;
use crate::platform::signals::{check_interrupt, defer_termination_signals};
use crate::platform::window::{Window, WindowError};
use crate::raster::Canvas;
use std::time::{Duration, Instant};

/// The interval for saving changed settings, and for reading the date and the keyboard layout.
const MAINTENANCE_INTERVAL: Duration = Duration::from_secs(1);
/// The longest that one frame simulates, so that the window stays responsive.
const MAX_SIMULATION_TIME: Duration = Duration::from_millis(20);

/// Background work stops this long before the next frame, so that its last step does not delay that frame.
const BACKGROUND_WORK_MARGIN: Duration = Duration::from_millis(2);

/// Runs frames until the player quits, the window fails or a termination signal arrives, and then closes `storage`.
pub fn run_main_loop(
    mut window: Window,
    mut app: App,
    mut storage: Storage,
    mut network: Network,
) -> Result<(), WindowError> {
    defer_termination_signals();
    let mut canvas = Canvas::new(window.size());
    let mut window_state = WindowState::new(window.size());
    let mut gamepads = Gamepads::open();
    let mut audio_output = None;
    let mut pacer = FramePacer::default();
    let start_time = Instant::now();
    let mut next_maintenance = Duration::ZERO;
    let mut present_result = Ok(());

    while window.is_open() && present_result.is_ok() && check_interrupt().is_ok() {
        window.poll_input(|input| handle_input(&mut app, input));
        gamepads.poll_input(|input| handle_input(&mut app, input));

        let elapsed = start_time.elapsed();
        let step = pacer.take_step(elapsed, app.frame_rate());
        network.receive_datagrams(&mut app);
        advance_app(&mut app, step, || start_time.elapsed() > elapsed + MAX_SIMULATION_TIME);
        network.send_datagrams(&mut app);
        update_audio(&mut audio_output, &mut app);

        let should_continue = storage.process_requests(&mut app, &canvas);
        if !should_continue {
            break;
        }

        update_window_state(&mut window, &mut window_state, &mut app, elapsed);
        let window_size = window.size();
        if canvas.size() != window_size {
            canvas = Canvas::new(window_size);
            app.needs_redraw = true;
        }

        let needs_redraw = window.is_visible() && std::mem::take(&mut app.needs_redraw);
        if needs_redraw {
            draw_app(&mut canvas, &app, step);
        }
        if needs_redraw || window.needs_repaint() {
            present_result = window.present(&canvas);
        }
        if elapsed >= next_maintenance {
            storage.save_settings(&mut app);
            app.today = super::get_utc_date();
            let keymap = window.query_keymap();
            app.needs_redraw |= std::mem::replace(&mut app.keymap, keymap) != keymap;
            next_maintenance = elapsed + MAINTENANCE_INTERVAL;
        }

        if !app.is_fast_forwarding() {
            let next_frame_time = pacer.get_next_frame_time(app.frame_rate());
            let is_out_of_time = || start_time.elapsed() + BACKGROUND_WORK_MARGIN > next_frame_time;
            run_background_work(&mut app, is_out_of_time);
            storage.run_background_work(&mut app, is_out_of_time);
            std::thread::sleep(next_frame_time.saturating_sub(start_time.elapsed()));
        }
    }

    // The game is saved while the window is still open. What may take seconds, such as a GIF, follows without it.
    storage.suspend_game(&mut app, &canvas);
    network.send_datagrams(&mut app);
    let close_result = window.close();
    storage.close(&mut app, &canvas);
    close_result.and(present_result)
}

/// Sends this frame's mixer commands. The device is not opened until the volume is first nonzero.
fn update_audio(audio_output: &mut Option<AudioOutput>, app: &mut App) {
    if app.settings.get_effective_volume() > 0 {
        audio_output.get_or_insert_with(AudioOutput::start);
    }
    let Some(output) = audio_output else { return app.audio.commands.clear() };
    for command in app.audio.commands.drain(..) {
        output.send_command(command);
    }
    if let Some(error) = output.take_first_error() {
        log_to_stderr(format_args!("no sound: {error}"));
        show_notice(app, format!("No sound: {error}"));
    }
}

/// Reads the refresh rate of `window`, and synchronises its pointer, screen saver, full screen and size with `app`.
fn update_window_state(window: &mut Window, state: &mut WindowState, app: &mut App, elapsed: Duration) {
    app.refresh_rate = window.refresh_rate();
    window.set_pointer_hidden(is_cursor_hidden(app));
    window.set_screen_saver_inhibited(app.is_playing() && window.is_visible());
    if let Some(full_screen) = sync_full_screen(state, &mut app.settings, window.is_full_screen())
        && !window.request_full_screen(full_screen)
    {
        app.settings.full_screen = false;
        show_notice(app, "Use your desktop's own key or button for full screen");
    }
    sync_window_size(state, &mut app.settings, window.size(), elapsed);
}
