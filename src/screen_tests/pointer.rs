//! The mouse on every screen, and steering and autofire in a game.

use super::harness::{AppHarness, create_temp_directory};
use crate::app::{Screen, get_selected_label, handle_input, is_cursor_hidden};
use crate::input::{
    Autofire, Input, InputSource, Key, MouseButton, PadButton, PointerPosition, WheelDirection,
};
use crate::math::{Vec2, turn_between, vec2};
use crate::raster::Rect;
use crate::sim::{Button, Buttons};

/// A window in which a page unit is half a pixel, and the page is not at the origin.
pub const BOUNDS: Rect = Rect { min: Vec2::ZERO, max: vec2(800.0, 500.0) };
pub const LEFT_BUTTON: InputSource = InputSource::Mouse(MouseButton::Left);

impl AppHarness {
    /// Moves the pointer to the page point (`x`, `y`).
    pub fn move_pointer(&mut self, x: f32, y: f32) {
        let pixel = vec2(400.0 + x / 2.0, y / 2.0);
        handle_input(&mut self.app, Input::PointerMove(PointerPosition { pixel, bounds: BOUNDS }));
    }

    pub fn click_at(&mut self, x: f32, y: f32) -> Screen {
        self.move_pointer(x, y);
        self.tap_input(LEFT_BUTTON);
        self.app.screen()
    }

    /// Clicks the menu item `label`, in the column `x` if it spans that. It is located by hovering, after Down deselects it.
    #[track_caller]
    pub fn click_item(&mut self, label: &str, x: f32) -> Screen {
        let columns = [x].into_iter().chain((-9..=9_i8).map(|index| 50.0 * f32::from(index)));
        let mut points = columns.flat_map(|x| (0..40).map(move |index| (x, 10.0 + 25.0 * index as f32)));
        let point = points.find(|&(x, y)| {
            if get_selected_label(&self.app) == Some(label) {
                self.tap_keys(&[Key::Down]);
            }
            self.move_pointer(x, y);
            get_selected_label(&self.app) == Some(label)
        });
        let (x, y) = point.unwrap_or_else(|| panic!("expected a menu item {label:?}, found none"));
        self.click_at(x, y)
    }

    fn turn_wheel(&mut self, direction: WheelDirection) {
        handle_input(&mut self.app, Input::Wheel(direction));
    }

    fn start_game_with_ship(&mut self) {
        if self.click_item("play", 0.0) != Screen::Playing {
            self.click_item("launch", 0.0);
        }
        while self.game().pool.get(0).is_none() {
            self.run_frame(1);
        }
    }

    fn count_missiles(&self) -> usize {
        self.game().pool.live(self.game().ranges.player_missiles[0]).count()
    }
}

#[test]
fn a_whole_visit_needs_no_keyboard() {
    let directory = create_temp_directory();
    let mut harness = AppHarness::open(directory.path());
    assert_eq!(harness.click_item("help", 0.0), Screen::Help);
    assert_eq!(harness.click_at(-430.0, 935.0), Screen::Title);
    assert_eq!(harness.click_item("play", 0.0), Screen::Playing);
    assert_eq!(harness.click_at(-430.0, 935.0), Screen::Paused);
    assert_eq!(harness.click_item("resume", 0.0), Screen::Playing);
    harness.app.settings.assists.mouse_steering = true;
    while harness.app.screen() == Screen::Playing {
        harness.click_at(if harness.game().tick % 400 < 200 { 300.0 } else { -300.0 }, 300.0);
        harness.advance_seconds(0.2);
    }
    let score = harness.game().players[0].score;
    harness.advance_seconds(2.0);
    assert_eq!(harness.click_at(-100.0, 595.0), Screen::Initials);
    harness.move_pointer(0.0, 660.0);
    (0..2).for_each(|_| harness.turn_wheel(WheelDirection::Up));
    harness.click_at(100.0, 595.0);
    harness.click_at(100.0, 725.0);
    assert_eq!(harness.click_at(230.0, 660.0), Screen::GameOver);
    assert!(matches!(harness.click_item("high scores", 0.0), Screen::HighScores(_)));
    assert_eq!(harness.get_scores(), [("AB-".into(), score)]);

    assert_eq!(harness.click_at(0.0, 282.0), Screen::ReplayViewer);
    harness.tap_input(InputSource::Mouse(MouseButton::Right));
    let table_screen = harness.app.screen();
    assert_ne!(harness.click_at(100.0, 180.0), table_screen);
    assert_eq!(harness.click_at(-100.0, 180.0), table_screen);
    assert_eq!(harness.click_at(0.0, 810.0), Screen::GameOver);
    assert_eq!(harness.click_item("quit to title", 0.0), Screen::Title);
    harness.click_item("quit", 0.0);
    assert!(harness.quit_requested);
}

#[test]
fn a_resting_pointer_does_not_override_the_arrow_keys() {
    let directory = create_temp_directory();
    let mut harness = AppHarness::open(directory.path());
    harness.move_pointer(0.0, 470.0);
    harness.tap_keys(&[Key::Down]);
    harness.move_pointer(2.0, 472.0);
    assert_eq!(get_selected_label(&harness.app), Some("players"));
    harness.move_pointer(20.0, 470.0);
    assert_eq!(get_selected_label(&harness.app), Some("play"));
}

#[test]
fn the_volume_follows_a_drag_until_release_and_the_wheel() {
    let directory = create_temp_directory();
    let mut harness = AppHarness::open(directory.path());
    harness.click_item("settings", 0.0);
    harness.move_pointer(175.0, 300.0);
    handle_input(&mut harness.app, Input::Press(LEFT_BUTTON));
    assert_eq!(harness.app.settings.volume, 50);
    harness.move_pointer(-400.0, 600.0);
    assert_eq!(harness.app.settings.volume, 0);
    handle_input(&mut harness.app, Input::Release(LEFT_BUTTON));
    harness.move_pointer(175.0, 300.0);
    harness.turn_wheel(WheelDirection::Up);
    assert_eq!(harness.app.settings.volume, 10);
}

#[test]
fn a_click_selects_a_key_cell_and_another_cancels_the_capture() {
    let directory = create_temp_directory();
    let mut harness = AppHarness::open(directory.path());
    harness.click_item("settings", 0.0);
    harness.click_item("keys", 0.0);
    assert_eq!([(); 2].map(|()| harness.click_at(-90.0, 358.0)), [Screen::KeyCapture, Screen::KeyBindings]);
    assert_eq!(harness.click_item("back", 0.0), Screen::Settings);
}

#[test]
fn cycling_through_the_presets_returns_to_custom_keys() {
    let directory = create_temp_directory();
    let mut harness = AppHarness::open(directory.path());
    harness.app.settings.bindings.layouts[1].reverse();
    let custom_settings = harness.app.settings;
    harness.click_item("settings", 0.0);
    harness.click_item("controls", 0.0);
    harness.click_item("preset", 100.0);
    assert!(harness.app.settings.assists.mouse_steering);
    (0..4).for_each(|_| harness.turn_wheel(WheelDirection::Down));
    assert_eq!(harness.app.settings, custom_settings);
}

#[test]
fn a_click_shorter_than_a_tick_presses_the_bound_button() {
    let directory = create_temp_directory();
    let mut harness = AppHarness::open(directory.path());
    harness.start_game_with_ship();
    assert_eq!(harness.count_missiles(), 0);
    harness.tap_input(LEFT_BUTTON);
    assert_eq!(harness.count_missiles(), 1);
    harness.app.settings.bindings.mouse[MouseButton::Left as usize] = Some(Button::Thrust);
    harness.tap_input(LEFT_BUTTON);
    assert!(harness.game().pool[0].velocity.x > 0.0);
    assert_eq!(harness.count_missiles(), 1);
}

#[test]
fn the_cursor_is_hidden_in_play_while_it_is_idle_or_steering() {
    let directory = create_temp_directory();
    let mut harness = AppHarness::open(directory.path());
    harness.start_game_with_ship();
    harness.advance_seconds(2.0);
    assert!(is_cursor_hidden(&harness.app));
    harness.move_pointer(200.0, 200.0);
    assert!(!is_cursor_hidden(&harness.app));
    harness.app.settings.assists.mouse_steering = true;
    assert!(is_cursor_hidden(&harness.app));
    harness.tap_keys(&[Key::Escape]);
    assert!(!is_cursor_hidden(&harness.app));
}

#[test]
fn the_ship_turns_toward_the_pointer_or_the_stick_in_every_mode() {
    // The pointer's positions are relative to a ship at the centre, where versus has none.
    for mode in crate::modes::Mode::ALL.into_iter().filter(|mode| mode.rules().versus.is_none()) {
        let directory = create_temp_directory();
        let mut harness = AppHarness::open(directory.path());
        let settings = &mut harness.app.settings;
        (settings.mode, settings.assists.mouse_steering, settings.assists.stick_steering) =
            (mode, true, true);
        harness.start_game_with_ship();
        let assert_heading = |harness: &mut AppHarness, expected: f32| {
            harness.advance_seconds(0.8);
            assert!(turn_between(harness.game().pool[0].angle, expected).abs() < 3.0, "{mode:?} {expected}");
            assert_eq!(harness.game().players[0].held, Buttons::NONE);
        };
        harness.move_pointer(200.0, 700.0);
        assert_heading(&mut harness, 45.0);
        handle_input(&mut harness.app, Input::Press(InputSource::Pad(0, PadButton::StickUp)));
        handle_input(&mut harness.app, Input::StickAim(0, Some(vec2(0.0, -1.0))));
        assert_heading(&mut harness, -90.0);
    }
}

#[test]
fn while_steering_the_pause_button_needs_a_resting_pointer() {
    let directory = create_temp_directory();
    let mut harness = AppHarness::open(directory.path());
    harness.app.settings.assists.mouse_steering = true;
    harness.start_game_with_ship();
    for _ in 0..4 {
        assert_eq!(harness.click_at(-430.0, 935.0), Screen::Playing);
        harness.advance_seconds(0.4);
    }
    assert!(harness.count_missiles() > 0);
    harness.advance_seconds(1.0);
    assert_eq!(harness.click_at(-430.0, 935.0), Screen::Paused);
}

#[test]
fn autofire_shoots_with_no_button_held() {
    let directory = create_temp_directory();
    let mut harness = AppHarness::open(directory.path());
    harness.start_game_with_ship();
    harness.app.settings.assists.autofire = Autofire::Always;
    harness.advance_seconds(0.5);
    assert_eq!(harness.count_missiles(), 3);
}
