//! The rules that restrict a game or end it early.

use crate::sim::controls::Buttons;

/// Restrictions, and conditions that end a game while ships remain.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LimitRules {
    /// The game ends in this tick.
    pub time_ticks: Option<u32>,
    /// The shots that each player has. The game ends when all are fired and no player's missile is in flight.
    pub shot_count: Option<u32>,
    /// The buttons that do not act on a ship.
    pub disabled_buttons: Buttons,
    /// The total score that wins.
    pub win_score: Option<u32>,
    /// Completing this wave, level or sector wins.
    pub win_wave: Option<u32>,
}

impl LimitRules {
    /// No limit.
    pub const NONE: Self = Self {
        time_ticks: None,
        shot_count: None,
        disabled_buttons: Buttons::NONE,
        win_score: None,
        win_wave: None,
    };
}
