//! The player's settings, and their format in `settings.toml`.

use crate::formats::config::{ConfigDocument, ConfigError, Field, Value, format_document, update_document};
use crate::formats::names::{StoredName, get_layout_table_name};
use crate::input::{Action, Assists, Bindings, Key, KeyLayout, Keymap, MouseButton, Shortcut};
use crate::modes::Mode;
use crate::raster::MAX_SIDE;
use crate::sim::Button;
use crate::sim::expedition::MAX_TIER;
use crate::sim::rules::Hull;
use crate::view::Effects;

const HEADING: &str = "Settings for Asteroids. Edit them here or in the game, which keeps your comments.
Leave a line out to get its default. Keys have names such as \"k\", \"7\", \"space\", \"up\", \"f5\" and \"left shift\".
\"position w\" is the key where a US keyboard has W, whatever your layout.";

/// The window size until the player chooses one. It is scaled to the monitor where that is known, and otherwise fits
/// a laptop's 1366 × 768 with a title bar and a task bar.
pub const DEFAULT_WINDOW_SIZE: [u32; 2] = [928, 696];

/// An IP address or a host name, with an optional port.
pub type Address = arrayvec::ArrayString<80>;

/// The frame rate of games and replays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FrameRate {
    /// 60 frames a second.
    Fixed60,
    /// 120 frames a second.
    Fixed120,
    /// The display's refresh rate, or 60 if that is unknown.
    Display,
}

impl FrameRate {
    /// Every variant, in the order of declaration.
    pub const ALL: [Self; 3] = [Self::Fixed60, Self::Fixed120, Self::Display];
}

/// The tier and ship of an expedition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ExpeditionChoice {
    /// From 1 to [`MAX_TIER`].
    pub tier: u8,
    /// The ship.
    pub hull: Hull,
}

/// Everything that a player can set.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// The mode last chosen.
    pub mode: Mode,
    /// The number of players last chosen.
    pub players: u32,
    /// The expedition last chosen.
    pub expedition: ExpeditionChoice,
    /// The address of the host last joined, as it was typed.
    pub last_address: Address,
    /// From 0 to 100.
    pub volume: u32,
    /// From 0 to 100, relative to `volume`.
    pub music_volume: u32,
    /// Whether the sound is off.
    pub mute: bool,
    /// Which effects are drawn.
    pub effects: Effects,
    /// The frame rate of games and replays.
    pub frame_rate: FrameRate,
    /// Whether the game fills the screen.
    pub full_screen: bool,
    /// The window's width and height.
    pub window: [u32; 2],
    /// Steering and autofire.
    pub assists: Assists,
    /// The key bindings.
    pub bindings: Bindings,
}

impl Settings {
    /// Returns the effective volume, which is 0 while muted.
    pub fn get_effective_volume(&self) -> u32 {
        if self.mute { 0 } else { self.volume }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            mode: Mode::Classic,
            players: 1,
            expedition: ExpeditionChoice { tier: 1, hull: Hull::default() },
            last_address: Address::new(),
            volume: 80,
            music_volume: 80,
            mute: false,
            assists: Assists::default(),
            effects: Effects::ALL,
            frame_rate: FrameRate::Display,
            full_screen: false,
            window: DEFAULT_WINDOW_SIZE,
            bindings: Bindings::default(),
        }
    }
}

fn list_fields(settings: &mut Settings) -> Vec<Field<'_>> {
    let Settings {
        mode,
        players,
        expedition: ExpeditionChoice { tier, hull },
        last_address,
        volume,
        music_volume,
        mute,
        assists,
        effects,
        frame_rate,
        full_screen,
        window: [width, height],
        bindings,
    } = settings;
    let mut fields = vec![
        Field::new("mode", "The rule set on the title screen", Value::Mode(mode)),
        Field::new("players", "The players on the title screen", Value::Choice(players, [1, 2])),
        Field::new("expedition.tier", "The difficulty last chosen", Value::SmallInteger(tier, 1..=MAX_TIER)),
        Field::new("expedition.hull", "The ship last chosen", Value::Hull(hull)),
        Field::new("online.last_address", "The host last joined", Value::Address(last_address)),
        Field::new("sound.volume", "How loud", Value::Integer(volume, 0..=100)),
        Field::new(
            "sound.music_volume",
            "How loud the music is, relative to the volume",
            Value::Integer(music_volume, 0..=100),
        ),
        Field::new("sound.mute", "No sound at all", Value::Boolean(mute)),
        Field::new("effects.glow", "Halos and afterglow", Value::Boolean(&mut effects.glow)),
        Field::new("effects.shake", "The jolt of an explosion", Value::Boolean(&mut effects.shake)),
        Field::new(
            "effects.flicker",
            "The flame's flutter, and anything that blinks",
            Value::Boolean(&mut effects.flicker),
        ),
        Field::new("window.frame_rate", "Frames a second", Value::FrameRate(frame_rate)),
        Field::new("window.full_screen", "Fill the screen", Value::Boolean(full_screen)),
        Field::new(
            "window.width",
            "Pixels across (928 by 696 is scaled to the screen)",
            Value::Integer(width, 1..=MAX_SIDE as u32),
        ),
        Field::new("window.height", "Pixels down", Value::Integer(height, 1..=MAX_SIDE as u32)),
    ];
    fields.extend([
        Field::new(
            "controls.mouse_steering",
            "The ship turns toward the pointer",
            Value::Boolean(&mut assists.mouse_steering),
        ),
        Field::new(
            "controls.stick_steering",
            "The ship turns the way a gamepad's stick points",
            Value::Boolean(&mut assists.stick_steering),
        ),
        Field::new("controls.autofire", "When fire repeats", Value::Autofire(&mut assists.autofire)),
    ]);
    for (button, binding) in MouseButton::ALL.into_iter().zip(&mut bindings.mouse) {
        let description = if button == MouseButton::Left { "What each button does in a game" } else { "" };
        fields.push(Field::new(
            format!("mouse.{}", button.to_stored_name()),
            description,
            Value::OptionalButton(binding),
        ));
    }
    let mut add_key_field =
        |key: String, variable| fields.push(Field::new(key, "", Value::Key(variable, &Keymap::US)));
    for (shortcut, key) in Shortcut::ALL.into_iter().zip(&mut bindings.shortcuts) {
        add_key_field(format!("keys.{}", shortcut.to_stored_name()), key);
    }
    for (layout, keys) in KeyLayout::ALL.into_iter().zip(&mut bindings.layouts) {
        for (button, key) in Button::ALL.into_iter().zip(keys) {
            add_key_field(format_field_key(layout, button), key);
        }
    }
    fields
}

fn format_field_key(layout: KeyLayout, button: Button) -> String {
    format!("keys.{}.{}", get_layout_table_name(layout), button.to_stored_name())
}

/// Parses a settings file, looking up each symbol in `keymap`. Also returns the layouts whose detonate key it omits.
fn parse_settings(text: &str, keymap: &Keymap) -> Result<(Settings, Vec<KeyLayout>), ConfigError> {
    let mut settings = Settings::default();
    let mut fields = list_fields(&mut settings);
    for field in &mut fields {
        if let Value::Key(_, field_keymap) = &mut field.value {
            *field_keymap = keymap;
        }
    }
    ConfigDocument::parse(text)?.read_fields(&mut fields)?;
    let is_omitted = |key| fields.iter().any(|field| field.key == key && field.line.is_none());
    let mut incomplete_layouts = KeyLayout::ALL.to_vec();
    incomplete_layouts.retain(|&layout| is_omitted(format_field_key(layout, Button::Detonate)));
    // A file that predates the detonator may use its default key for another action.
    incomplete_layouts.iter().for_each(|&layout| settings.bindings.resolve_detonate_conflict(layout));
    Ok((settings, incomplete_layouts))
}

/// Parses a settings file. An omitted key has its default value. Bindings are read for the US layout.
pub fn read_settings(text: &str) -> Result<Settings, ConfigError> {
    Ok(parse_settings(text, &Keymap::US)?.0)
}

/// Parses the bindings of a settings file, looking up each symbol in `keymap`.
pub fn read_bindings(text: &str, keymap: &Keymap) -> Result<Bindings, ConfigError> {
    Ok(parse_settings(text, keymap)?.0.bindings)
}

/// Returns the text of a new file, with every setting at its default.
pub fn format_default_settings() -> String {
    format_document(HEADING, &list_fields(&mut Settings::default()))
}

/// Writes the settings that differ between `before` and `after` into `text`, preserving every other byte.
pub fn update_settings_text(
    text: &str,
    mut before: Settings,
    mut after: Settings,
) -> Result<String, ConfigError> {
    let (_, incomplete_layouts) = parse_settings(text, &Keymap::US)?;
    if before.bindings != after.bindings {
        // An omitted detonate key is derived from the other keys, so it is written when they change.
        for layout in incomplete_layouts {
            before.bindings.set_key(Action::Ship(layout, Button::Detonate), Key::Unknown);
        }
    }
    let pairs = list_fields(&mut before).into_iter().zip(list_fields(&mut after));
    update_document(text, pairs.filter(|(old, new)| old.value != new.value).map(|(_, new)| new))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::WindowSystem;
    use crate::input::test_layouts::{self, create_keymap};

    #[test]
    fn an_empty_file_and_a_new_one_both_hold_the_defaults() {
        assert_eq!(
            [read_settings(""), read_settings(&format_default_settings())],
            [Ok(Settings::default()), Ok(Settings::default())]
        );
    }

    #[test]
    fn a_new_file_matches_the_golden_file() {
        assert_eq!(format_default_settings(), include_str!("../../tests/golden/settings.toml"));
    }

    #[test]
    fn every_golden_key_name_round_trips() {
        for name in include_str!("../../tests/golden/key-names.txt").split_whitespace() {
            let text = format!("keys.pause = \"{name}\"\n");
            let mut settings = read_settings(&text).unwrap();
            let saved = format_document("", &list_fields(&mut settings));
            let is_character_key = Keymap::US.get_symbol(settings.bindings.shortcuts[1]).is_some();
            let prefix = if is_character_key { "position " } else { "" };
            assert!(saved.contains(&format!("\npause = \"{prefix}{name}\"\n")), "{name}");
            assert_eq!(read_settings(&saved), Ok(settings));
        }
    }

    #[test]
    fn a_new_file_binds_the_same_positions_in_every_layout() {
        for layout in test_layouts::ALL {
            let keymap = create_keymap(WindowSystem::X11, layout);
            assert_eq!(
                read_bindings(&format_default_settings(), &keymap),
                Ok(Bindings::default()),
                "{layout}"
            );
        }
    }

    #[test]
    fn the_stored_sample_binds_symbols_on_linux_and_positions_elsewhere() {
        for (system, layout, expected) in [
            (WindowSystem::X11, test_layouts::FRENCH, [Key::Q, Key::D, Key::Z]),
            (WindowSystem::X11, test_layouts::DVORAK, [Key::A, Key::H, Key::Comma]),
            (WindowSystem::X11, test_layouts::RUSSIAN, [Key::A, Key::D, Key::W]),
            (WindowSystem::Windows, test_layouts::FRENCH, [Key::A, Key::D, Key::W]),
            (WindowSystem::MacOs, test_layouts::DVORAK, [Key::A, Key::D, Key::W]),
        ] {
            let text = include_str!("../../tests/stored/settings.toml");
            let bindings = read_bindings(text, &create_keymap(system, layout)).unwrap();
            assert_eq!(bindings.layouts[KeyLayout::PlayerOne as usize][..3], expected, "{system:?} {layout}");
        }
    }

    #[test]
    fn a_key_that_the_system_does_not_report_leaves_the_default() {
        let text = "keys = { new_game = 'left alt', pause = 'caps lock' }";
        for (system, expected) in [
            (WindowSystem::X11, [Key::LeftAlt, Key::CapsLock]),
            (WindowSystem::Windows, [Key::Q, Key::CapsLock]),
            (WindowSystem::MacOs, [Key::LeftAlt, Key::P]),
        ] {
            assert_eq!(read_bindings(text, &Keymap::create_us(system)).unwrap().shortcuts[..2], expected);
        }
    }

    #[test]
    fn keys_are_read_in_any_letter_case() {
        let bindings = read_settings("[Keys.Player_2]\nFIRE = \"Right Ctrl\"\nleft = 4\n").unwrap().bindings;
        assert_eq!(
            bindings.layouts[3],
            [Key::Key4, Key::Right, Key::Up, Key::RightCtrl, Key::Down, Key::RightShift]
        );
    }

    #[test]
    fn an_omitted_detonate_key_yields_to_a_stored_binding_and_survives_a_save() {
        let text = "[keys]\nmute = 'l'\nhome_row.fire = 'x'\nplayer_1.fire = 'right shift'\n";
        let before = read_settings(text).unwrap();
        let detonate_keys = before.bindings.layouts.map(|keys| keys[Button::Detonate as usize]);
        assert_eq!(detonate_keys, [Key::E, Key::C, Key::G, Key::E]);
        assert_eq!(before.bindings.find_shortcut(Key::L), Some(Shortcut::Mute));

        let mut after = before;
        after.bindings.set_key(Action::Shortcut(Shortcut::Mute), Key::M);
        assert_eq!(read_settings(&update_settings_text(text, before, after).unwrap()), Ok(after));
    }

    #[test]
    fn a_frame_rate_is_a_number_or_a_name() {
        let read_frame_rate = |value| {
            read_settings(&format!("window.frame_rate = {value}")).ok().map(|settings| settings.frame_rate)
        };
        assert_eq!(["60", "120.0", "'display'"].map(read_frame_rate), FrameRate::ALL.map(Some));
        assert_eq!(["0", "144", "'fast'", "true"].map(read_frame_rate), [None; 4]);
    }

    #[test]
    fn an_error_names_its_line_number() {
        let get_error_message = |text| read_settings(text).unwrap_err().to_string();
        assert_eq!(
            get_error_message("[window]\n\nframe_rate = 75"),
            r#"line 3: `window.frame_rate` must be 60, 120 or "display", found 75"#
        );
        assert!(
            get_error_message("[keys]\npause = \"paws\"")
                .starts_with("line 2: `keys.pause` must be the name of a key")
        );
    }

    #[test]
    fn every_setting_round_trips_through_any_existing_file() {
        let mut bindings = Bindings { layouts: [[Key::Backslash; 6]; 4], ..Bindings::default() };
        bindings.shortcuts.reverse();
        bindings.mouse.reverse();
        let mode = Mode::ALL[Mode::ALL.len() - 1];
        let changed = Settings {
            last_address: Address::from("[::1]:7979").unwrap(),
            mode,
            players: 2,
            expedition: ExpeditionChoice { tier: MAX_TIER, hull: Hull::Sapper },
            volume: 5,
            music_volume: 15,
            mute: true,
            assists: Assists {
                mouse_steering: true,
                stick_steering: true,
                autofire: crate::input::Autofire::Hold,
            },
            effects: Effects::NONE,
            frame_rate: FrameRate::Fixed120,
            full_screen: true,
            window: [7, 9],
            bindings,
        };
        for text in ["", &format_default_settings(), "keys = { arrows = { left = 'x' } }\nsound.volume = 1"] {
            assert_eq!(
                read_settings(&update_settings_text(text, Settings::default(), changed).unwrap()),
                Ok(changed),
                "{text}"
            );
        }
    }

    #[test]
    fn saving_keeps_comments_and_an_edit_made_while_the_game_ran() {
        let (before, text) =
            (Settings::default(), "# Mine\n[sound]\nvolume = 30 # Quiet\nmute = false # Why\n");
        let updated = update_settings_text(text, before, Settings { mute: true, ..before });
        assert_eq!(updated.as_deref(), Ok("# Mine\n[sound]\nvolume = 30 # Quiet\nmute = true # Why\n"));
        assert!(update_settings_text("volume = 30", before, before).is_err());
    }

    #[test]
    fn the_stored_sample_parses() {
        let mut expected = Settings {
            mode: Mode::Swarm,
            volume: 35,
            frame_rate: FrameRate::Fixed120,
            ..Settings::default()
        };
        expected.bindings.layouts[0][3] = crate::input::Key::LeftShift;
        assert_eq!(read_settings(include_str!("../../tests/stored/settings.toml")), Ok(expected));
    }
}
