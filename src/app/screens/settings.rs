//! The settings menu.

use crate::app::screen::Screen;
use crate::app::state::App;
use crate::app::widgets::menu::{Menu, MenuRow, MenuValue, compute_slider_percentage, draw_menu};
use crate::formats::settings::{FrameRate, Settings};
use crate::input::MenuAction;
use crate::math::{Vec2, vec2};
use crate::view::page::Page;

/// The x of the labels. It leaves room for the widest value, "display 240".
const MENU_X: f32 = -310.0;
const VOLUME_STEP: u32 = 10;
const MAX_VOLUME: u32 = 100;

#[derive(Clone, Copy, PartialEq)]
enum Item {
    Volume,
    Music,
    Sound,
    Glow,
    Shake,
    Flicker,
    FrameRate,
    FullScreen,
    Controls,
    Keys,
    Back,
}

const ITEMS: &[Item] = {
    use Item::*;
    &[Volume, Music, Sound, Glow, Shake, Flicker, FrameRate, FullScreen, Controls, Keys, Back]
};

pub fn build_menu(app: &App) -> Menu {
    let settings = &app.settings;
    let rows = ITEMS.iter().map(|item| match item {
        Item::Volume => MenuRow::with_value("volume", MenuValue::Percentage(settings.volume)),
        Item::Music => MenuRow::with_value("music", MenuValue::Percentage(settings.music_volume)),
        Item::Sound => MenuRow::with_value("sound", MenuValue::Toggle(!settings.mute)),
        Item::Glow => MenuRow::with_value("glow", MenuValue::Toggle(settings.effects.glow)),
        Item::Shake => MenuRow::with_value("shake", MenuValue::Toggle(settings.effects.shake)),
        Item::Flicker => MenuRow::with_value("flicker", MenuValue::Toggle(settings.effects.flicker)),
        Item::FrameRate => MenuRow::with_value("frame rate", describe_frame_rate(app)),
        Item::FullScreen => MenuRow::with_value("full screen", MenuValue::Toggle(settings.full_screen)),
        Item::Controls => MenuRow::new("controls"),
        Item::Keys => MenuRow::new("keys"),
        Item::Back => MenuRow::new("back"),
    });
    Menu::new(vec2(MENU_X, 300.0), rows, Some(app.cursor()))
}

fn describe_frame_rate(app: &App) -> MenuValue {
    let frames_per_second = app.get_game_frame_rate().round() as u32;
    match app.settings.frame_rate {
        FrameRate::Display => MenuValue::NamedNumber("display", frames_per_second),
        FrameRate::Fixed60 | FrameRate::Fixed120 => MenuValue::Number(frames_per_second),
    }
}

pub fn handle_action(app: &mut App, action: MenuAction) {
    match (action, ITEMS[app.cursor()]) {
        (MenuAction::Up | MenuAction::Down, _) => app.move_cursor(action, ITEMS.len()),
        (MenuAction::Back, _) | (MenuAction::Accept, Item::Back) => app.pop_screen(),
        (MenuAction::Accept, Item::Controls) => app.push_screen(Screen::Controls, 0),
        (MenuAction::Accept, Item::Keys) => app.push_screen(Screen::KeyBindings, 0),
        (MenuAction::Left | MenuAction::Right | MenuAction::Accept, item) => {
            adjust_item(&mut app.settings, item, action);
        }
    }
}

/// Whether this screen is open with the music's slider selected.
pub fn is_music_selected(app: &App) -> bool {
    app.screen() == Screen::Settings && ITEMS[app.cursor()] == Item::Music
}

/// Sets the selected slider.
pub fn handle_drag(app: &mut App, point: Vec2) {
    let percentage = compute_slider_percentage(&build_menu(app), app.cursor(), point);
    match ITEMS[app.cursor()] {
        Item::Volume => app.settings.volume = percentage,
        Item::Music => app.settings.music_volume = percentage,
        _ => {}
    }
}

fn adjust_volume(volume: &mut u32, action: MenuAction) {
    *volume = match action {
        MenuAction::Left => volume.saturating_sub(VOLUME_STEP),
        _ => (*volume + VOLUME_STEP).min(MAX_VOLUME),
    };
}

fn adjust_item(settings: &mut Settings, item: Item, action: MenuAction) {
    match item {
        Item::Volume => adjust_volume(&mut settings.volume, action),
        Item::Music => adjust_volume(&mut settings.music_volume, action),
        Item::Sound => settings.mute ^= true,
        Item::Glow => settings.effects.glow ^= true,
        Item::Shake => settings.effects.shake ^= true,
        Item::Flicker => settings.effects.flicker ^= true,
        Item::FrameRate => {
            settings.frame_rate =
                FrameRate::ALL[action.wrap_index(settings.frame_rate as usize, FrameRate::ALL.len())];
        }
        Item::FullScreen => settings.full_screen ^= true,
        Item::Controls | Item::Keys | Item::Back => {}
    }
}

pub fn draw_screen(page: &mut Page, app: &App) {
    page.draw_heading(150.0, "settings");
    draw_menu(page, &build_menu(app));
    page.draw_hint("← → change · esc back");
}
