//! Choosing an expedition, and choosing a card in it.

use super::harness::{AppHarness, create_temp_directory};
use super::pointer::{BOUNDS, LEFT_BUTTON};
use crate::app::{GameOverrides, Screen, get_selected_label, handle_input};
use crate::formats::progress::Unlocks;
use crate::formats::settings::ExpeditionChoice;
use crate::input::{Action, Autofire, Input, InputSource, Key, KeyLayout, PadButton, PointerPosition};
use crate::math::{direction, vec2};
use crate::modes::Mode;
use crate::raster::Size;
use crate::sim::expedition::Offer;
use crate::sim::rules::Hull;
use crate::sim::{Button, Buttons};
use crate::view::find_card_at;
use std::path::Path;

impl AppHarness {
    fn open_expedition_setup(directory: &Path, overrides: GameOverrides) -> Self {
        let mut harness = Self::open_with(directory, overrides, 1);
        harness.app.settings.mode = Mode::Expedition;
        harness.activate_item("play");
        harness
    }

    /// Plays with autofire and mouse steering, holding `held_input`, until the first offer opens.
    fn open_at_offer(directory: &Path, held_input: InputSource) -> Self {
        let mut rules = *Mode::Expedition.rules();
        rules.expedition.as_mut().unwrap().initial_ore = 10;
        let overrides = GameOverrides { rules: Some((Mode::Expedition, rules)), ..GameOverrides::default() };
        let mut harness = Self::open_expedition_setup(directory, overrides);
        let assists = &mut harness.app.settings.assists;
        (assists.autofire, assists.mouse_steering) = (Autofire::Always, true);
        handle_input(&mut harness.app, Input::Press(held_input));
        while harness.get_offer().is_none() {
            assert_eq!(harness.app.screen(), Screen::Playing);
            let offset = direction(harness.game().tick as f32 / 2.0) * 300.0;
            harness.move_pointer(offset.x, 500.0 + offset.y);
            harness.run_frame(1);
        }
        harness
    }

    fn get_offer(&self) -> Option<Offer> {
        self.game().mechanics.run.loadouts[0].offer
    }

    fn get_choice(&self) -> ExpeditionChoice {
        let rules = self.game().rules.expedition.unwrap();
        ExpeditionChoice { tier: rules.tier, hull: rules.hull }
    }

    fn move_pointer_to_card(&mut self, cursor: u8) {
        let mut pixels = (0..800).step_by(10).map(|x| vec2(x as f32, 250.0));
        let size = Size { width: 800, height: 500 };
        let pixel =
            pixels.find(|&pixel| find_card_at(self.game(), size, pixel) == Some((0, cursor))).unwrap();
        handle_input(&mut self.app, Input::PointerMove(PointerPosition { pixel, bounds: BOUNDS }));
    }

    #[track_caller]
    fn assert_card_taken(&self, offer: Offer, index: usize) {
        assert_eq!(self.game().mechanics.run.loadouts[0].get_rank(offer.cards[index].unwrap()), 1);
    }
}

#[test]
fn a_locked_ship_or_tier_is_neither_launched_nor_stored() {
    for label in ["ship", "tier"] {
        let directory = create_temp_directory();
        let mut harness = AppHarness::open_expedition_setup(directory.path(), GameOverrides::default());
        harness.activate_item(label);
        assert!(matches!(harness.activate_item("locked"), Screen::ExpeditionSetup(_)));
        assert_eq!(harness.tap_keys(&[Key::Q]), Screen::Playing);
        assert_eq!(harness.get_choice(), ExpeditionChoice { tier: 1, hull: Hull::Pioneer });
    }
}

#[test]
fn a_choice_by_gamepad_and_mouse_is_launched_restarted_and_remembered() {
    let (directory, expected) = (create_temp_directory(), ExpeditionChoice { tier: 2, hull: Hull::Sapper });
    let mut harness = AppHarness::open_expedition_setup(directory.path(), GameOverrides::default());
    harness.app.progress.unlocks = Unlocks { highest_tier_won: 1, furthest_sector: 12 };
    harness.tap_pad_buttons(&[PadButton::Down, PadButton::Left]);
    harness.click_item("tier", 250.0);
    assert_eq!(harness.click_item("launch", 0.0), Screen::Playing);
    assert_eq!(harness.get_choice(), expected);

    harness.app.settings.expedition.tier = 1;
    harness.tap_keys(&[Key::Escape]);
    harness.activate_item("restart");
    harness.tap_keys(&[Key::Down, Key::Enter]);
    assert_eq!((harness.app.screen(), harness.get_choice()), (Screen::Playing, expected));
    harness.close();
    assert_eq!(AppHarness::open(directory.path()).app.settings.expedition, expected);
}

#[test]
fn command_line_options_preselect_a_locked_choice_and_are_not_saved() {
    let directory = create_temp_directory();
    let overrides = GameOverrides { tier: Some(4), hull: Some(Hull::Wasp), ..GameOverrides::default() };
    let mut harness = AppHarness::open_expedition_setup(directory.path(), overrides);
    assert_eq!(harness.activate_item("launch"), Screen::Playing);
    assert_eq!(harness.get_choice(), ExpeditionChoice { tier: 4, hull: Hull::Wasp });
    harness.close();
    assert_eq!(AppHarness::open(directory.path()).app.settings.expedition.tier, 1);
}

#[test]
fn the_detonate_key_is_recorded_only_under_rules_with_a_detonator() {
    for mode in Mode::ALL {
        let directory = create_temp_directory();
        let mut harness = AppHarness::open(directory.path());
        harness.app.settings.mode = mode;
        harness.tap_keys(&[Key::Q]);
        handle_input(&mut harness.app, Input::Press(InputSource::Key(Key::L)));
        harness.advance_seconds(0.1);
        let expected = Buttons::NONE.with(Button::Detonate, mode == Mode::Expedition);
        assert_eq!(harness.game().players[0].held, expected, "{mode:?}");
    }
}

#[test]
fn prompts_name_the_bound_key_or_the_gamepad_button() {
    let directory = create_temp_directory();
    let mut harness = AppHarness::open_expedition_setup(directory.path(), GameOverrides::default());
    let get_label = |harness: &AppHarness| {
        harness.app.view().unwrap().button_labels[0][Button::Detonate as usize].to_string()
    };
    harness.app.settings.bindings.set_key(Action::Ship(KeyLayout::Arrows, Button::Detonate), Key::Tab);
    harness.activate_item("launch");
    assert_eq!(get_label(&harness), "[Tab]");
    harness.tap_pad_buttons(&[PadButton::South]);
    assert_eq!(get_label(&harness), "[X]");
}

#[test]
fn held_or_rapid_clicks_never_choose_and_a_separate_click_does() {
    let directory = create_temp_directory();
    let mut harness = AppHarness::open_at_offer(directory.path(), LEFT_BUTTON);
    let offer = harness.get_offer().unwrap();
    harness.move_pointer_to_card(0);
    harness.advance_seconds(0.3);
    handle_input(&mut harness.app, Input::Release(LEFT_BUTTON));
    for _ in 0..8 {
        harness.tap_input(LEFT_BUTTON);
        harness.advance_seconds(0.2);
    }
    handle_input(&mut harness.app, Input::Press(LEFT_BUTTON));
    harness.advance_seconds(2.0);
    handle_input(&mut harness.app, Input::Release(LEFT_BUTTON));
    assert_eq!(harness.get_offer().map(|offer| offer.cursor), Some(0));

    harness.move_pointer_to_card(2);
    harness.tap_input(LEFT_BUTTON);
    harness.advance_seconds(0.1);
    harness.assert_card_taken(offer, 2);
}

#[test]
fn an_offer_survives_focus_loss_and_continue_and_takes_menu_keys() {
    let directory = create_temp_directory();
    let mut harness = AppHarness::open_at_offer(directory.path(), InputSource::Key(Key::K));
    harness.advance_seconds(1.0);
    let offer = harness.get_offer().unwrap();
    handle_input(&mut harness.app, Input::Focus(false));
    assert_eq!(harness.app.screen(), Screen::Paused);
    harness.close();

    let mut harness = AppHarness::open(directory.path());
    harness.app.settings.bindings.layouts[KeyLayout::Arrows as usize][..2].copy_from_slice(&[Key::A, Key::S]);
    harness.activate_item("continue");
    harness.advance_seconds(1.0);
    assert_eq!(get_selected_label(&harness.app), Some("resume"));
    assert_eq!(harness.tap_keys(&[Key::Enter]), Screen::Playing);
    harness.advance_seconds(1.0);
    assert_eq!(harness.get_offer(), Some(offer));
    harness.tap_keys(&[Key::Left, Key::Enter]);
    harness.assert_card_taken(offer, usize::from(offer.cursor) - 1);
}
