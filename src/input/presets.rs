//! Predefined controls for one player. A preset is not stored: it sets mouse steering and the keys of
//! [`KeyLayout::Arrows`], the layout of a game that is started from the menu.

use super::{Assists, Bindings, Key, KeyLayout};
use crate::sim::Button;

const PRESET_LAYOUT: KeyLayout = KeyLayout::Arrows;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Preset {
    Arrows,
    HomeRow,
    Wasd,
    WasdWithMouse,
}

impl Preset {
    /// Every preset, in declaration order.
    pub const ALL: [Self; 4] = [Self::Arrows, Self::HomeRow, Self::Wasd, Self::WasdWithMouse];

    /// Returns the screen label.
    pub fn label(self) -> &'static str {
        ["arrows", "home row", "wasd", "wasd + mouse"][self as usize]
    }
}

/// Copies the keys that a preset sets from `source` to `bindings`.
pub fn copy_preset_keys(bindings: &mut Bindings, source: &Bindings) {
    bindings.layouts[PRESET_LAYOUT as usize] = source.layouts[PRESET_LAYOUT as usize];
}

/// Returns the default bindings, with the keys of `preset`.
fn create_preset_bindings(preset: Preset) -> Bindings {
    let mut bindings = Bindings::default();
    let (layouts, fire) = (bindings.layouts, Button::Fire as usize);
    let keys = &mut bindings.layouts[PRESET_LAYOUT as usize];
    match preset {
        Preset::Arrows => {}
        Preset::HomeRow => *keys = layouts[KeyLayout::HomeRow as usize],
        Preset::Wasd | Preset::WasdWithMouse => {
            *keys = layouts[KeyLayout::PlayerOne as usize];
            keys[fire] = layouts[KeyLayout::Arrows as usize][fire];
            keys[Button::Detonate as usize] = Key::E;
        }
    }
    bindings
}

fn has_preset_keys(bindings: &Bindings, preset: Preset) -> bool {
    bindings.layouts[PRESET_LAYOUT as usize] == create_preset_bindings(preset).layouts[PRESET_LAYOUT as usize]
}

pub fn apply_preset(preset: Preset, bindings: &mut Bindings, assists: &mut Assists) {
    copy_preset_keys(bindings, &create_preset_bindings(preset));
    assists.mouse_steering = preset == Preset::WasdWithMouse;
}

/// Returns the preset that `bindings` and `assists` match, or `None` if they are customized.
pub fn find_preset(bindings: &Bindings, assists: &Assists) -> Option<Preset> {
    Preset::ALL.into_iter().find(|&preset| {
        has_preset_keys(bindings, preset) && assists.mouse_steering == (preset == Preset::WasdWithMouse)
    })
}

/// Returns the screen label of `layout`, which is a preset's if it has that preset's keys.
pub fn get_layout_label(bindings: &Bindings, layout: KeyLayout) -> &'static str {
    let preset =
        Preset::ALL.into_iter().find(|&preset| layout == PRESET_LAYOUT && has_preset_keys(bindings, preset));
    preset.map_or(layout.label(), Preset::label)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::Action;

    #[test]
    fn each_preset_is_recognized_and_has_no_conflict() {
        let (mut bindings, mut assists) = (Bindings::default(), Assists::default());
        assert_eq!(find_preset(&bindings, &assists), Some(Preset::Arrows));
        for preset in Preset::ALL {
            apply_preset(preset, &mut bindings, &mut assists);
            assert_eq!(find_preset(&bindings, &assists), Some(preset));
            for button in Button::ALL {
                assert_eq!(bindings.find_conflict(Action::Ship(PRESET_LAYOUT, button)), None);
            }
        }
    }
}
