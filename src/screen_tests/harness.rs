//! Runs the app and its storage as the main loop does.

use crate::app::{
    App, FrameStep, GameOverrides, Screen, advance_app, draw_app, get_selected_label, handle_input,
    is_on_selected_line, run_background_work,
};
use crate::desktop::storage::{Storage, apply_keymap, load_settings};
use crate::input::{Input, InputSource, Key, Keymap, PadButton};
use crate::platform::directories::AppDirectories;
use crate::raster::{Canvas, Size};
use crate::sim::{Game, to_ticks};
use std::path::Path;
use tempfile::TempDir;

const TICKS_PER_FRAME: u32 = 2;
/// More than any screen has rows.
const MAX_SELECTION_STEPS: usize = 32;

/// One run of the program. Dropping it without [`AppHarness::close`] simulates a crash.
pub struct AppHarness {
    pub app: App,
    pub canvas: Canvas,
    pub quit_requested: bool,
    pub storage: Storage,
}

impl AppHarness {
    /// Starts the app with all its files in `directory`.
    pub fn open(directory: &Path) -> Self {
        Self::open_with(directory, GameOverrides::default(), 1)
    }

    pub fn open_with(directory: &Path, overrides: GameOverrides, seed: u64) -> Self {
        Self::open_with_keymap(directory, overrides, seed, Keymap::US)
    }

    pub fn open_with_keymap(directory: &Path, overrides: GameOverrides, seed: u64, keymap: Keymap) -> Self {
        let directories = AppDirectories::all_in(directory);
        let loaded_settings = load_settings(&directories);
        let mut app = App::new(loaded_settings.settings, overrides, seed);
        apply_keymap(&loaded_settings, &mut app, keymap);
        let mut storage = Storage::open(directories, &mut app, loaded_settings.error);
        storage.run_background_work(&mut app, || false);
        Self { app, canvas: Canvas::new(Size { width: 160, height: 120 }), quit_requested: false, storage }
    }

    pub fn close(mut self) {
        self.storage.suspend_game(&mut self.app, &self.canvas);
        self.storage.close(&mut self.app, &self.canvas);
    }

    /// Advances the app by `ticks` and processes its requests, without drawing.
    pub fn run_frame(&mut self, ticks: u32) {
        advance_app(&mut self.app, FrameStep::from_ticks(ticks), || false);
        self.app.audio.commands.clear();
        self.quit_requested |= !self.storage.process_requests(&mut self.app, &self.canvas);
        run_background_work(&mut self.app, || false);
        self.storage.run_background_work(&mut self.app, || false);
    }

    pub fn advance_seconds(&mut self, seconds: f64) {
        (0..to_ticks(seconds) / TICKS_PER_FRAME).for_each(|_| self.run_frame(TICKS_PER_FRAME));
    }

    /// Runs frames until a game that has been resumed advances.
    pub fn finish_countdown(&mut self) {
        let paused_tick = self.game().tick;
        while self.game().tick == paused_tick {
            assert_eq!(self.app.screen(), Screen::Playing);
            self.run_frame(TICKS_PER_FRAME);
        }
    }

    /// Presses and releases `source` within one frame, then draws.
    pub fn tap_input(&mut self, source: InputSource) {
        handle_input(&mut self.app, Input::Press(source));
        if let InputSource::Key(key) = source
            && self.app.keymap.get_keycap(key).is_some()
        {
            let character = self.app.keymap.get_symbol(key).unwrap_or(char::REPLACEMENT_CHARACTER);
            handle_input(&mut self.app, Input::Text(character));
        }
        handle_input(&mut self.app, Input::Release(source));
        self.run_frame(TICKS_PER_FRAME);
        draw_app(&mut self.canvas, &self.app, FrameStep::from_ticks(TICKS_PER_FRAME));
    }

    /// Taps each key, and returns the resulting screen.
    pub fn tap_keys(&mut self, keys: &[Key]) -> Screen {
        keys.iter().for_each(|&key| self.tap_input(InputSource::Key(key)));
        self.app.screen()
    }

    /// Taps each button on the first gamepad, and returns the resulting screen.
    pub fn tap_pad_buttons(&mut self, buttons: &[PadButton]) -> Screen {
        buttons.iter().for_each(|&button| self.tap_input(InputSource::Pad(0, button)));
        self.app.screen()
    }

    /// Taps `direction` until the line of the menu item `label` is highlighted, and then Right until the item is.
    #[track_caller]
    pub fn select_item_with(&mut self, direction: InputSource, label: &str) {
        for _ in 0..MAX_SELECTION_STEPS {
            if get_selected_label(&self.app) == Some(label) {
                return;
            }
            self.tap_input(match direction {
                _ if !is_on_selected_line(&self.app, label) => direction,
                InputSource::Pad(slot, _) => InputSource::Pad(slot, PadButton::Right),
                _ => InputSource::Key(Key::Right),
            });
        }
        panic!("expected a menu item {label:?} on {:?}, found none", self.app.screen());
    }

    /// Taps Down until the menu item `label` is highlighted.
    #[track_caller]
    pub fn select_item(&mut self, label: &str) {
        self.select_item_with(InputSource::Key(Key::Down), label);
    }

    /// Selects the menu item `label`, taps Enter, and returns the resulting screen.
    #[track_caller]
    pub fn activate_item(&mut self, label: &str) -> Screen {
        self.select_item(label);
        self.tap_keys(&[Key::Enter])
    }

    pub fn game(&self) -> &Game {
        self.app.game().unwrap()
    }

    /// Holds Left and taps fire until the game is over. Returns the first player's score.
    pub fn play_until_game_over(&mut self) -> u64 {
        handle_input(&mut self.app, Input::Press(InputSource::Key(Key::Left)));
        while self.app.screen() == Screen::Playing {
            self.tap_keys(&[Key::K]);
            self.advance_seconds(0.2);
        }
        handle_input(&mut self.app, Input::Release(InputSource::Key(Key::Left)));
        self.game().players[0].score
    }

    /// Returns the initials and score of every high-score entry.
    pub fn get_scores(&self) -> Vec<(String, u64)> {
        self.app.scores.entries().iter().map(|entry| (entry.initials.to_string(), entry.score)).collect()
    }
}

pub fn create_temp_directory() -> TempDir {
    tempfile::tempdir().unwrap()
}
