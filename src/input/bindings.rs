//! The mapping between keys and actions.

use super::pointer::{DEFAULT_MOUSE_BINDINGS, MouseBindings};
use super::{InputSource, Key};
use crate::sim::{Button, Rules};

/// Returns the buttons that have an effect under `rules`. No other may be recorded: a version that predates a button
/// rejects a replay that holds it.
pub fn get_ship_buttons(rules: &Rules) -> &'static [Button] {
    if rules.expedition.is_some() { &Button::ALL } else { &Button::ALL[..Button::Detonate as usize] }
}

/// A set of keys that controls a ship.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum KeyLayout {
    /// Jeffries' keys.
    HomeRow,
    /// The arrows and Space.
    #[default]
    Arrows,
    /// The first of two players.
    PlayerOne,
    /// The second of two players.
    PlayerTwo,
}

impl KeyLayout {
    /// Every layout, in declaration order.
    pub const ALL: [Self; 4] = [Self::HomeRow, Self::Arrows, Self::PlayerOne, Self::PlayerTwo];

    /// Returns the screen label.
    pub fn label(self) -> &'static str {
        ["home row", "arrows", "player 1", "player 2"][self as usize]
    }

    /// Returns the two layouts that are active in a game of `player_count` players.
    pub fn get_active(player_count: usize) -> [Self; 2] {
        if player_count == 1 { [Self::HomeRow, Self::Arrows] } else { [Self::PlayerOne, Self::PlayerTwo] }
    }
}

/// A command that is available on every screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortcut {
    /// Start a new game.
    NewGame,
    /// Pause or resume.
    Pause,
    /// Toggle the sound.
    Mute,
    /// Toggle full-screen mode.
    FullScreen,
    /// Save the current frame as an image.
    Screenshot,
}

impl Shortcut {
    /// Every shortcut, in declaration order.
    pub const ALL: [Self; 5] = [Self::NewGame, Self::Pause, Self::Mute, Self::FullScreen, Self::Screenshot];

    /// Returns the screen label.
    pub fn label(self) -> &'static str {
        ["new game", "pause", "mute", "full screen", "screenshot"][self as usize]
    }
}

/// Something that a key can be bound to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// A ship button in one layout.
    Ship(KeyLayout, Button),
    /// A shortcut.
    Shortcut(Shortcut),
}

impl Action {
    /// Returns true if `self` and `other` need different keys. The two single-player layouts may share a key,
    /// because the primary layout takes priority.
    fn needs_distinct_key(self, other: Self) -> bool {
        let is_two_player = |layout| KeyLayout::get_active(2).contains(&layout);
        match (self, other) {
            _ if self == other => false,
            (Self::Ship(layout, _), Self::Ship(other_layout, _)) => {
                layout == other_layout || (is_two_player(layout) && is_two_player(other_layout))
            }
            _ => true,
        }
    }
}

/// A key for every [`Action`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bindings {
    /// Indexed by [`KeyLayout`], then by [`Button`].
    pub layouts: [[Key; Button::ALL.len()]; KeyLayout::ALL.len()],
    /// The mouse buttons, which control the first player.
    pub mouse: MouseBindings,
    /// Indexed by [`Shortcut`].
    pub shortcuts: [Key; Shortcut::ALL.len()],
}

impl Default for Bindings {
    fn default() -> Self {
        use Key::*;
        Self {
            layouts: [
                [D, F, J, K, Space, L],
                [Left, Right, Up, Space, Down, X],
                [A, D, W, F, S, G],
                [Left, Right, Up, Enter, Down, RightShift],
            ],
            mouse: DEFAULT_MOUSE_BINDINGS,
            shortcuts: [Q, P, M, F11, F12],
        }
    }
}

impl Bindings {
    /// Returns the key bound to `action`.
    pub fn get_key(&self, action: Action) -> Key {
        match action {
            Action::Ship(layout, button) => self.layouts[layout as usize][button as usize],
            Action::Shortcut(shortcut) => self.shortcuts[shortcut as usize],
        }
    }

    /// Binds `key` to `action`.
    pub fn set_key(&mut self, action: Action, key: Key) {
        match action {
            Action::Ship(layout, button) => self.layouts[layout as usize][button as usize] = key,
            Action::Shortcut(shortcut) => self.shortcuts[shortcut as usize] = key,
        }
    }

    /// Returns another action whose key conflicts with that of `action`. Esc counts as bound to Pause.
    pub fn find_conflict(&self, action: Action) -> Option<Action> {
        let ship_actions = KeyLayout::ALL
            .into_iter()
            .flat_map(|layout| Button::ALL.map(|button| Action::Ship(layout, button)));
        ship_actions
            .chain(Shortcut::ALL.map(Action::Shortcut))
            .map(|other| (other, self.get_key(other)))
            .chain([(Action::Shortcut(Shortcut::Pause), Key::Escape)])
            .find(|&(other, key)| key == self.get_key(action) && action.needs_distinct_key(other))
            .map(|(other, _)| other)
    }

    /// Rebinds `layout`'s detonate to a free key, if a shortcut or a simultaneously active layout uses its key.
    pub fn resolve_detonate_conflict(&mut self, layout: KeyLayout) {
        use Key::*;
        let action = Action::Ship(layout, Button::Detonate);
        let player_count = if KeyLayout::get_active(1).contains(&layout) { 1 } else { 2 };
        let other_keys = (KeyLayout::get_active(player_count).into_iter())
            .flat_map(|layout| Button::ALL.map(|button| Action::Ship(layout, button)))
            .filter(|&other| other != action)
            .map(|other| self.get_key(other))
            .chain(self.shortcuts);
        // There are more candidates than `other_keys`, so one is free.
        let candidates = [self.get_key(action), E, C, V, Z, R, B, H, N, T, Y, U, I, O, G, L, X, Tab];
        let free_key = candidates.into_iter().find(|&key| other_keys.clone().all(|other| other != key));
        self.set_key(action, free_key.unwrap_or(candidates[0]));
    }

    /// Returns the shortcut that `key` is bound to.
    pub fn find_shortcut(&self, key: Key) -> Option<Shortcut> {
        Shortcut::ALL.into_iter().find(|&shortcut| self.get_key(Action::Shortcut(shortcut)) == key)
    }

    /// Returns the player index and the one of `buttons` that `source` controls. `primary_layout` takes priority
    /// for a key that both active layouts bind.
    pub fn find_button(
        &self,
        source: InputSource,
        player_count: usize,
        primary_layout: KeyLayout,
        buttons: &[Button],
    ) -> Option<(usize, Button)> {
        let key = match source {
            InputSource::Key(key) => key,
            InputSource::Mouse(button) => {
                return Some((0, self.mouse[button as usize].filter(|bound| buttons.contains(bound))?));
            }
            InputSource::Pad(slot, button) => {
                return Some((slot % player_count, button.to_ship_button(buttons)?));
            }
        };
        let mut layouts = KeyLayout::get_active(player_count);
        layouts.sort_unstable_by_key(|&layout| layout != primary_layout);
        let find_bound_button = |key| {
            layouts.into_iter().find_map(|layout| {
                let &button =
                    buttons.iter().find(|&&button| self.get_key(Action::Ship(layout, button)) == key)?;
                Some((usize::from(layout == KeyLayout::PlayerTwo), button))
            })
        };
        // Keypad Enter acts as Enter, as in menus, unless it has a binding of its own.
        find_bound_button(key).or_else(|| find_bound_button(Key::Enter).filter(|_| key == Key::NumPadEnter))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_layouts_are_active_and_the_primary_layout_decides_space() {
        let find_buttons = |primary_layout| {
            [Key::K, Key::Up, Key::Space].map(|key| {
                Bindings::default()
                    .find_button(InputSource::Key(key), 1, primary_layout, &Button::ALL)
                    .unwrap()
                    .1
            })
        };
        assert_eq!(find_buttons(KeyLayout::HomeRow), [Button::Fire, Button::Thrust, Button::Hyperspace]);
        assert_eq!(find_buttons(KeyLayout::Arrows), [Button::Fire, Button::Thrust, Button::Fire]);
    }

    #[test]
    fn two_players_have_separate_layouts() {
        let actual = [Key::F, Key::D, Key::Enter, Key::Space].map(|key| {
            Bindings::default().find_button(InputSource::Key(key), 2, KeyLayout::Arrows, &Button::ALL)
        });
        assert_eq!(
            actual,
            [Some((0, Button::Fire)), Some((0, Button::Right)), Some((1, Button::Fire)), None]
        );
    }

    #[test]
    fn only_rules_with_a_detonator_have_its_button() {
        use crate::input::{MouseButton, PadButton};
        use crate::modes::Mode;
        let sources = [
            InputSource::Key(Key::X),
            InputSource::Mouse(MouseButton::Middle),
            InputSource::Pad(0, PadButton::West),
        ];
        let find_buttons = |mode: Mode| {
            let buttons = get_ship_buttons(mode.rules());
            sources
                .map(|source| Some(Bindings::default().find_button(source, 1, KeyLayout::Arrows, buttons)?.1))
        };
        assert_eq!(find_buttons(Mode::Expedition), [Some(Button::Detonate); 3]);
        assert_eq!(find_buttons(Mode::Swarm), [None, None, Some(Button::Fire)]);
    }

    #[test]
    fn keypad_enter_acts_as_enter_unless_it_is_bound() {
        let (mut bindings, source) = (Bindings::default(), InputSource::Key(Key::NumPadEnter));
        assert_eq!(bindings.find_button(source, 2, KeyLayout::Arrows, &Button::ALL), Some((1, Button::Fire)));
        bindings.set_key(Action::Ship(KeyLayout::PlayerOne, Button::Left), Key::NumPadEnter);
        assert_eq!(bindings.find_button(source, 2, KeyLayout::Arrows, &Button::ALL), Some((0, Button::Left)));
    }

    #[test]
    fn a_conflict_is_one_key_bound_to_two_simultaneously_active_actions() {
        for (layout, key, expected) in [
            (KeyLayout::Arrows, Key::Space, None),
            (KeyLayout::Arrows, Key::D, None),
            (KeyLayout::HomeRow, Key::W, None),
            (KeyLayout::Arrows, Key::Up, Some(Action::Ship(KeyLayout::Arrows, Button::Thrust))),
            (KeyLayout::PlayerTwo, Key::W, Some(Action::Ship(KeyLayout::PlayerOne, Button::Thrust))),
            (KeyLayout::HomeRow, Key::M, Some(Action::Shortcut(Shortcut::Mute))),
            (KeyLayout::HomeRow, Key::Escape, Some(Action::Shortcut(Shortcut::Pause))),
        ] {
            let (mut bindings, fire) = (Bindings::default(), Action::Ship(layout, Button::Fire));
            bindings.set_key(fire, key);
            assert_eq!(bindings.find_conflict(fire), expected);
        }
    }
}
