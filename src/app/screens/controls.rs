//! The controls menu: presets, steering, autofire and the mouse buttons.

use crate::app::button_labels::get_button_label;
use crate::app::state::App;
use crate::app::widgets::menu::{Menu, MenuRow, MenuValue, draw_menu};
use crate::input::{Autofire, MenuAction, MouseButton, Preset, apply_preset, copy_preset_keys, find_preset};
use crate::math::vec2;
use crate::sim::Button;
use crate::view::page::Page;

/// The x of the labels. It leaves room for the widest value, "wasd + mouse".
const MENU_X: f32 = -390.0;

#[derive(Clone, Copy)]
enum Item {
    Preset,
    MouseSteering,
    StickSteering,
    Autofire,
    MouseButton(MouseButton),
    Back,
}

fn list_items() -> impl Iterator<Item = Item> {
    [Item::Preset, Item::MouseSteering, Item::StickSteering, Item::Autofire]
        .into_iter()
        .chain(MouseButton::ALL.map(Item::MouseButton))
        .chain([Item::Back])
}

fn get_selected_item(app: &App) -> Item {
    list_items().nth(app.cursor()).unwrap_or(Item::Back)
}

pub fn build_menu(app: &App) -> Menu {
    let (bindings, assists) = (&app.settings.bindings, &app.settings.assists);
    let rows = list_items().map(|item| match item {
        Item::Preset => {
            let name = find_preset(bindings, assists).map_or("custom", Preset::label);
            MenuRow::with_value("preset", MenuValue::Text(name))
        }
        Item::MouseSteering => {
            MenuRow::with_value("mouse steering", MenuValue::Toggle(assists.mouse_steering))
        }
        Item::StickSteering => {
            MenuRow::with_value("stick steering", MenuValue::Toggle(assists.stick_steering))
        }
        Item::Autofire => MenuRow::with_value("autofire", MenuValue::Text(assists.autofire.label())),
        Item::MouseButton(button) => {
            let name = bindings.mouse[button as usize]
                .map_or("none", |button| get_button_label(button, &app.get_current_rules()));
            MenuRow::with_value(button.label(), MenuValue::Text(name))
        }
        Item::Back => MenuRow::new("back"),
    });
    Menu::new(vec2(MENU_X, 300.0), rows, Some(app.cursor()))
}

pub fn handle_action(app: &mut App, action: MenuAction) {
    let item = get_selected_item(app);
    let assists = &mut app.settings.assists;
    match (action, item) {
        (MenuAction::Up | MenuAction::Down, _) => app.move_cursor(action, list_items().count()),
        (MenuAction::Back, _) | (MenuAction::Accept, Item::Back) => app.pop_screen(),
        (_, Item::Back) => {}
        (_, Item::Preset) => cycle_preset(app, action),
        (_, Item::MouseSteering) => assists.mouse_steering ^= true,
        (_, Item::StickSteering) => assists.stick_steering ^= true,
        (_, Item::Autofire) => {
            assists.autofire =
                Autofire::ALL[action.wrap_index(assists.autofire as usize, Autofire::ALL.len())];
        }
        (_, Item::MouseButton(button)) => {
            // The index after the last button is "none".
            let binding = &mut app.settings.bindings.mouse[button as usize];
            let index = binding.map_or(Button::ALL.len(), |button| button as usize);
            *binding = Button::ALL.get(action.wrap_index(index, Button::ALL.len() + 1)).copied();
        }
    }
}

/// Applies the next or previous preset. Custom controls stay in the cycle, after the last preset.
fn cycle_preset(app: &mut App, direction: MenuAction) {
    let (bindings, assists) = (&mut app.settings.bindings, &mut app.settings.assists);
    let current = find_preset(bindings, assists);
    if current.is_none() {
        app.custom_controls = Some((*bindings, assists.mouse_steering));
    }
    let choice_count = Preset::ALL.len() + usize::from(app.custom_controls.is_some());
    let index =
        direction.wrap_index(current.map_or(Preset::ALL.len(), |preset| preset as usize), choice_count);
    if let Some(&preset) = Preset::ALL.get(index) {
        apply_preset(preset, bindings, assists);
    } else if let Some((custom_bindings, mouse_steering)) = &app.custom_controls {
        copy_preset_keys(bindings, custom_bindings);
        assists.mouse_steering = *mouse_steering;
    }
}

pub fn draw_screen(page: &mut Page, app: &App) {
    page.draw_heading(150.0, "controls");
    draw_menu(page, &build_menu(app));
    page.draw_hint(match get_selected_item(app) {
        Item::Preset => "the keys of a one-player game",
        Item::MouseSteering => "the ship turns toward the pointer",
        Item::StickSteering => "the ship turns the way a gamepad's stick points",
        Item::Autofire => "presses fire for you",
        Item::MouseButton(_) => "what this mouse button does in a game",
        Item::Back => "esc back",
    });
}
