//! Creates the window, the app and the storage, and starts the main loop.

use super::main_loop::run_main_loop;
use super::network::Network;
use super::storage::{Storage, apply_keymap, load_settings};
use super::window_state::choose_window_size;
use crate::app::{App, GameOverrides, open_replay_viewer, show_notice, start_hosting, start_joining};
use crate::formats::replay::Replay;
use crate::formats::settings::Settings;
use crate::modes::Mode;
use crate::net::Code;
use crate::platform::directories::AppDirectories;
use crate::platform::window::{Window, WindowError};
use crate::raster::Size;
use crate::view::icon::draw_icon;
use std::net::SocketAddr;
use std::ops::Range;
use std::path::PathBuf;

/// An online game to open at once.
pub enum OnlineStart {
    /// On this local address, or else on the default port of every interface.
    Host(Option<SocketAddr>),
    Join(String, Code),
}

/// Options that take precedence over the settings file for one run.
#[derive(Default)]
pub struct LaunchOptions {
    pub mode: Option<Mode>,
    pub player_count: Option<u32>,
    pub mute: bool,
    pub full_screen: bool,
    pub window_size: Option<Size>,
    /// An extra file that receives the replay of the latest game.
    pub record_path: Option<PathBuf>,
    pub overrides: GameOverrides,
    pub online: Option<OnlineStart>,
}

/// Opens the window at the title screen, and returns when the player quits.
pub fn launch_game(directories: AppDirectories, options: LaunchOptions) -> Result<(), WindowError> {
    let loaded_settings = load_settings(&directories);
    // `Storage` saves only the settings that change after it opens, so `options` is never saved.
    let settings = apply_options(loaded_settings.settings, &options);
    let window = open_window(&settings, options.window_size)?;
    let mut app = App::new(settings, options.overrides, fastrand::u64(..));
    app.today = super::get_utc_date();
    apply_keymap(&loaded_settings, &mut app, window.query_keymap());
    let mut storage = Storage::open(directories, &mut app, loaded_settings.error);
    storage.set_record_path(options.record_path);
    let mut network = Network::default();
    match options.online {
        Some(OnlineStart::Host(bind_address)) => {
            network = Network::new(bind_address);
            start_hosting(&mut app);
        }
        Some(OnlineStart::Join(address, code)) => start_joining(&mut app, &address, code),
        None => {}
    }
    run_main_loop(window, app, storage, network)
}

/// Opens the window on `tick_range` of `replay`, and returns when the viewer is closed.
pub fn launch_replay_viewer(
    directories: AppDirectories,
    replay: Replay,
    tick_range: Range<u32>,
    window_size: Option<Size>,
    notice: Option<&str>,
) -> Result<(), WindowError> {
    let loaded_settings = load_settings(&directories);
    let settings = loaded_settings.settings;
    let window = open_window(&settings, window_size)?;
    let mut app = App::new(settings, GameOverrides::default(), fastrand::u64(..));
    apply_keymap(&loaded_settings, &mut app, window.query_keymap());
    open_replay_viewer(&mut app, replay, tick_range, true);
    if let Some(notice) = notice {
        show_notice(&mut app, notice);
    }
    run_main_loop(window, app, Storage::without_autosave(directories), Network::default())
}

fn apply_options(mut settings: Settings, options: &LaunchOptions) -> Settings {
    let rule_file_base = options.overrides.rules.map(|(base, _)| base);
    settings.mode = options.mode.or(rule_file_base).unwrap_or(settings.mode);
    settings.players = options.player_count.unwrap_or(settings.players);
    settings.mute |= options.mute;
    settings.full_screen = options.full_screen || (settings.full_screen && options.window_size.is_none());
    settings
}

fn open_window(settings: &Settings, size: Option<Size>) -> Result<Window, WindowError> {
    let choose_size =
        |monitor_size| size.unwrap_or_else(|| choose_window_size(settings.window, monitor_size));
    Window::open("Asteroids", choose_size, &draw_icon())
}
