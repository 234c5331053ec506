//! Who plays the next game on this machine: the choices of the title screen's Players row.

use super::overrides::GameOverrides;
use super::state::App;
use crate::autopilot::Strength;
use crate::formats::settings::Settings;
use crate::sim::Rules;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlayerSetup {
    One,
    Two,
    Turns,
    Partner(Strength),
}

impl PlayerSetup {
    const ALL: [Self; 6] = [
        Self::One,
        Self::Two,
        Self::Turns,
        Self::Partner(Strength::Easy),
        Self::Partner(Strength::Normal),
        Self::Partner(Strength::Hard),
    ];

    pub fn label(self) -> &'static str {
        match self {
            Self::One => "1",
            Self::Two => "2",
            Self::Turns => "2, in turns",
            Self::Partner(Strength::Easy) => "1 + easy bot",
            Self::Partner(Strength::Normal) => "1 + normal bot",
            Self::Partner(Strength::Hard) => "1 + hard bot",
        }
    }

    pub fn describe(self, rules: &Rules) -> &'static str {
        match self {
            Self::One => "← → for a second player, or the autopilot",
            Self::Two => "two ships at once, on one keyboard or two pads",
            Self::Turns => "one set of keys: swap whenever a ship is lost",
            Self::Partner(_) if rules.versus.is_some() => "the autopilot is your opponent",
            Self::Partner(_) => "the autopilot is your teammate, and no score is kept",
        }
    }

    fn suits(self, rules: &Rules) -> bool {
        match self {
            Self::One => rules.versus.is_none(),
            Self::Turns => GameOverrides { turns: true, ..GameOverrides::default() }.has_turns(rules),
            Self::Two | Self::Partner(_) => true,
        }
    }

    pub fn apply(self, settings: &mut Settings, overrides: &mut GameOverrides) {
        settings.players = if self == Self::Two { 2 } else { 1 };
        overrides.turns = self == Self::Turns;
        overrides.partner = if let Self::Partner(strength) = self { Some(strength) } else { None };
    }
}

/// Lists the choices that suit the selected rules. A challenge or a daily expedition has one player.
pub fn list_player_setups(app: &App) -> impl Iterator<Item = PlayerSetup> + Clone + use<> {
    let rules = app.overrides.rules.map_or(*app.settings.mode.rules(), |(_, rules)| rules);
    let is_fixed = app.overrides.challenge.is_some() || app.overrides.daily.is_some();
    PlayerSetup::ALL
        .into_iter()
        .filter(move |&setup| if is_fixed { setup == PlayerSetup::One } else { setup.suits(&rules) })
}

/// Stores `setup`. Where one player implies it, as the opponent in versus, it stores that, so other modes get no partner.
pub fn select_player_setup(app: &mut App, setup: PlayerSetup) {
    PlayerSetup::One.apply(&mut app.settings, &mut app.overrides);
    if get_player_setup(app) != setup {
        setup.apply(&mut app.settings, &mut app.overrides);
    }
}

/// Returns the stored choice, or the nearest that suits the selected rules.
pub fn get_player_setup(app: &App) -> PlayerSetup {
    let preferences = match app.overrides {
        GameOverrides { partner: Some(strength), .. } => [PlayerSetup::Partner(strength); 2],
        GameOverrides { turns: true, .. } => [PlayerSetup::Turns, PlayerSetup::Two],
        _ if app.settings.players == 2 => [PlayerSetup::Two; 2],
        _ => [PlayerSetup::One, PlayerSetup::Partner(Strength::Normal)],
    };
    let is_listed = |&preferred: &PlayerSetup| list_player_setups(app).any(|setup| setup == preferred);
    preferences.into_iter().find(is_listed).unwrap_or(PlayerSetup::One)
}
