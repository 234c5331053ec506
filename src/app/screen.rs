//! The identity of each screen, and the cursor positions that other screens open it at.

use super::new_game::GameSource;
use crate::formats::scores::{ScoreTable, TABLE_SIZE};
use crate::formats::settings::ExpeditionChoice;
use crate::input::KeyLayout;

/// The cursor index of Back on the high-score screen, which follows the entries and Watch Last Game.
pub(super) const HIGH_SCORES_BACK_INDEX: usize = TABLE_SIZE + 1;

/// The cursor index of Join in the online menu.
pub(super) const ONLINE_JOIN_INDEX: usize = 2;

/// Identifies a screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Screen {
    /// The main menu, over a demo game.
    Title,
    /// The choice of tier and ship, with the one that is shown.
    ExpeditionSetup(ExpeditionChoice),
    /// Today's expedition.
    Daily,
    /// The choice between hosting and joining.
    OnlineMenu,
    /// Entry of the host's address or code.
    Join(JoinField),
    /// The wait for the other player.
    Connecting,
    /// The end of an online game that was cut short, with the number of ticks for which it ignores input.
    Disconnected(u32),
    /// The grid of challenges.
    Challenges,
    /// The achievements and the lifetime statistics.
    Achievements,
    /// A progress bar, while a suspended game is replayed to its last tick.
    Resuming,
    /// The running game.
    Playing,
    /// The pause menu.
    Paused,
    /// The confirmation before a new game ends an unfinished one.
    ConfirmNewGame(NewGamePrompt),
    /// The final score, with the number of ticks until the next screen.
    FinalScore(u32),
    /// Entry of initials for a high score.
    Initials,
    /// The report after a game.
    GameOver,
    /// One high-score table.
    HighScores(ScoreTable),
    /// The controls and each mode's scoring.
    Help,
    /// The settings menu.
    Settings,
    /// The menu of presets, steering, autofire and mouse buttons.
    Controls,
    /// The grid of key bindings.
    KeyBindings,
    /// The same grid, waiting for a key to bind to the selected cell.
    KeyCapture,
    /// Replay playback.
    ReplayViewer,
}

/// What the join screen asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JoinField {
    Address,
    Code,
}

/// A new game that awaits confirmation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NewGamePrompt {
    pub(super) layout: KeyLayout,
    pub(super) source: GameSource,
    /// Until this reaches 0 only Back is accepted, because the player may still be pressing ship keys.
    pub(super) lockout_ticks: u32,
}
