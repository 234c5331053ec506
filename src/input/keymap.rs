//! The symbols that the user's keyboard layout assigns to key positions.

use super::Key;
use crate::raster::has_glyph;

/// The keys whose symbols depend on the layout: each with its PC scan code, which is also its Linux evdev code,
/// and its symbol in the US layout.
#[rustfmt::skip]
pub const CHARACTER_KEYS: [(Key, u8, char); 49] = {
    use Key::*;
    [
        (Key1, 2, '1'), (Key2, 3, '2'), (Key3, 4, '3'), (Key4, 5, '4'), (Key5, 6, '5'), (Key6, 7, '6'),
        (Key7, 8, '7'), (Key8, 9, '8'), (Key9, 10, '9'), (Key0, 11, '0'), (Minus, 12, '-'), (Equal, 13, '='),
        (Q, 16, 'q'), (W, 17, 'w'), (E, 18, 'e'), (R, 19, 'r'), (T, 20, 't'), (Y, 21, 'y'), (U, 22, 'u'),
        (I, 23, 'i'), (O, 24, 'o'), (P, 25, 'p'), (LeftBracket, 26, '['), (RightBracket, 27, ']'),
        (A, 30, 'a'), (S, 31, 's'), (D, 32, 'd'), (F, 33, 'f'), (G, 34, 'g'), (H, 35, 'h'), (J, 36, 'j'),
        (K, 37, 'k'), (L, 38, 'l'), (Semicolon, 39, ';'), (Apostrophe, 40, '\''), (Backquote, 41, '`'),
        (Backslash, 43, '\\'), (Z, 44, 'z'), (X, 45, 'x'), (C, 46, 'c'), (V, 47, 'v'), (B, 48, 'b'),
        (N, 49, 'n'), (M, 50, 'm'), (Comma, 51, ','), (Period, 52, '.'), (Slash, 53, '/'),
        (IntlBackslash, 86, '<'), (IntlRo, 89, '_'),
    ]
};

/// A layout with fewer ASCII letters is for another script, whose keycaps also show the US symbols.
const MIN_LATIN_LETTER_COUNT: usize = 13;

/// The source of key events.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(dead_code, reason = "a build constructs only its own systems")]
pub enum WindowSystem {
    /// X11, including XWayland.
    X11,
    /// Wayland. minifb reports only symbols there, so each key is treated as the US key with its symbol.
    Wayland,
    /// Windows.
    Windows,
    /// macOS.
    MacOs,
}

/// A keyboard layout on one window system.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Keymap {
    system: WindowSystem,
    /// The unshifted symbol of each of [`CHARACTER_KEYS`], or 0 if it is not ASCII.
    symbols: [u8; CHARACTER_KEYS.len()],
}

impl Keymap {
    /// The US layout on X11, where every name means the same key as a symbol and as a position.
    pub const US: Self = Self::create_us(WindowSystem::X11);

    /// Returns the US layout on `system`.
    pub const fn create_us(system: WindowSystem) -> Self {
        let (mut symbols, mut index) = ([0; CHARACTER_KEYS.len()], 0);
        while index < symbols.len() {
            symbols[index] = CHARACTER_KEYS[index].2 as u8;
            index += 1;
        }
        Self { system, symbols }
    }

    /// Creates a keymap from `get_code_point`, which returns the unshifted symbol of a key and its scan code.
    pub fn from_fn(system: WindowSystem, mut get_code_point: impl FnMut(Key, u8) -> u32) -> Self {
        let symbols = CHARACTER_KEYS.map(|(key, scan_code, _)| {
            let symbol = u8::try_from(get_code_point(key, scan_code)).ok().filter(u8::is_ascii_graphic);
            symbol.unwrap_or(0).to_ascii_lowercase()
        });
        Self { system, symbols }
    }

    /// Returns the unshifted symbol of `key`, if it is a character key and the symbol is ASCII.
    pub fn get_symbol(&self, key: Key) -> Option<char> {
        let index = CHARACTER_KEYS.iter().position(|&(candidate, ..)| candidate == key)?;
        (self.symbols[index] != 0).then(|| self.symbols[index].into())
    }

    /// Returns the uppercase symbol on the keycap of `key`, or its US symbol if the font cannot show that.
    /// Returns `None` unless `key` is a character key.
    pub fn get_keycap(&self, key: Key) -> Option<char> {
        let us_symbol = Self::US.get_symbol(key)?;
        let letter_count = self.symbols.iter().filter(|symbol| symbol.is_ascii_lowercase()).count();
        // AZERTY shifts its digits, but they still identify the keys of the top row.
        let uses_layout = letter_count >= MIN_LATIN_LETTER_COUNT && !us_symbol.is_ascii_digit();
        let symbol = self.get_symbol(key).filter(|&symbol| uses_layout && has_glyph(symbol));
        Some(symbol.unwrap_or(us_symbol).to_ascii_uppercase())
    }

    /// Returns the key with the symbol that `us_key` has in the US layout, or `us_key` if no key has it.
    pub fn find_key_by_symbol(&self, us_key: Key) -> Key {
        let Some(symbol) = Self::US.get_symbol(us_key) else { return us_key };
        let index = self.symbols.iter().position(|&candidate| char::from(candidate) == symbol);
        index.map_or(us_key, |index| CHARACTER_KEYS[index].0)
    }

    /// Returns the key that a stored name without the position prefix means: a symbol on Linux, and a position
    /// elsewhere.
    pub fn resolve_plain_name(&self, us_key: Key) -> Key {
        if self.system == WindowSystem::X11 { self.find_key_by_symbol(us_key) } else { us_key }
    }

    /// Returns false if the window system does not report each press and release of `key`.
    pub fn can_bind(&self, key: Key) -> bool {
        use Key::*;
        let unreported_keys: &[Key] = match self.system {
            WindowSystem::X11 => &[],
            WindowSystem::Wayland => &[IntlBackslash, IntlRo, F13, F14, F15],
            WindowSystem::Windows => {
                &[IntlBackslash, IntlRo, F13, F14, F15, LeftAlt, RightAlt, LeftSuper, RightSuper]
            }
            WindowSystem::MacOs => {
                &[IntlBackslash, IntlRo, F13, Backquote, CapsLock, ScrollLock, Pause, Menu]
            }
        };
        key != Unknown && !unreported_keys.contains(&key)
    }

    /// Returns the uppercase ASCII letter or digit for a press of `key` that typed `character`. Any other
    /// character is replaced by the keycap, so that initials can be typed in a Cyrillic or Hebrew layout.
    pub fn to_alphanumeric(self, key: Key, character: char) -> Option<u8> {
        let mut candidates = [character].into_iter().chain(self.get_keycap(key));
        candidates.find(char::is_ascii_alphanumeric).map(|symbol| symbol.to_ascii_uppercase() as u8)
    }
}

/// Real layouts, as their symbols in the order of [`CHARACTER_KEYS`].
#[cfg(test)]
pub mod test_layouts {
    use super::*;

    pub const US: &str = "1234567890-=qwertyuiop[]asdfghjkl;'`\\zxcvbnm,./<";
    pub const FRENCH: &str = "&é\"'(-è_çà)=azertyuiop^$qsdfghjklmù²*wxcvbn,;:!<";
    pub const GERMAN: &str = "1234567890ß´qwertzuiopü+asdfghjklöä^#yxcvbnm,.-<";
    pub const HEBREW: &str = "1234567890-=/'קראטוןםפ][שדגכעיחלךף,;\\זסבהנמצתץ.<";
    pub const RUSSIAN: &str = "1234567890-=йцукенгшщзхъфывапролджэё\\ячсмитьбю./";
    pub const DVORAK: &str = "1234567890[]',.pyfgcrl/=aoeuidhtns-`\\;qjkxbmwvz<";
    pub const ALL: [&str; 6] = [US, FRENCH, GERMAN, HEBREW, RUSSIAN, DVORAK];

    pub fn create_keymap(system: WindowSystem, layout: &str) -> Keymap {
        let mut symbols = layout.chars();
        Keymap::from_fn(system, |_, _| symbols.next().map_or(0, u32::from))
    }
}

#[cfg(test)]
mod tests {
    use super::test_layouts::*;
    use super::*;

    fn create_x11_keymaps() -> [Keymap; 6] {
        ALL.map(|layout| create_keymap(WindowSystem::X11, layout))
    }

    #[test]
    fn a_keycap_is_the_layout_symbol_or_else_the_us_symbol() {
        let keys = [Key::Q, Key::W, Key::Z, Key::M, Key::Semicolon, Key::RightBracket, Key::Key4];
        let actual = create_x11_keymaps()
            .map(|keymap| keys.iter().filter_map(|&key| keymap.get_keycap(key)).collect::<String>());
        assert_eq!(actual, ["QWZM;]4", "AZW,M]4", "QWYM;+4", "QWZM;]4", "QWZM;]4", "',;MS=4"]);
        assert_eq!(Keymap::US.get_keycap(Key::Space), None);
    }

    #[test]
    fn a_missing_symbol_falls_back_to_its_us_position() {
        let actual = create_x11_keymaps().map(|keymap| keymap.find_key_by_symbol(Key::Q));
        assert_eq!(actual, [Key::Q, Key::A, Key::Q, Key::Q, Key::Q, Key::X]);
    }

    #[test]
    fn a_typed_letter_takes_priority_over_the_keycap() {
        for (layout, key, character, expected) in [
            (US, Key::Q, 'a', Some(b'A')),
            (US, Key::NumPad4, '4', Some(b'4')),
            (FRENCH, Key::Key2, 'é', Some(b'2')),
            (FRENCH, Key::M, ',', None),
            (GERMAN, Key::Semicolon, 'ö', None),
            (HEBREW, Key::Q, '/', Some(b'Q')),
            (RUSSIAN, Key::W, 'ц', Some(b'W')),
        ] {
            let actual = create_keymap(WindowSystem::X11, layout).to_alphanumeric(key, character);
            assert_eq!(actual, expected, "{character}");
        }
    }
}
