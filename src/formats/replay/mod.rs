//! Replays: a header, the buttons held in every tick, and state hashes to verify playback.
//!
//! A replay is stored data and must play in every later release. `format.rs` defines its blocks, and `header.rs` its JSON header.

mod format;
mod header;
mod json;
mod playback;
mod recorder;

pub use crate::input::KeyLayout;
pub(crate) use format::{MAX_REPLAY_BYTES, recover_truncated_replay};
pub use format::{ReplayError, read_replay};
pub(crate) use header::{format_header, parse_header};
pub use playback::{HashMismatch, Playback, play_tick, restore_playback};
pub use recorder::{Recorder, record_tick};

use crate::autopilot::Strength;
use crate::formats::goal::Goal;
use crate::modes::Mode;
use crate::sim::{Controls, Game, MAX_PLAYERS, Rules, count_required_players, new_game};
use jiff::civil::Date;

/// The parameters that determine a game's initial state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ReplayHeader {
    /// The mode that its rules are, or are based on.
    pub mode: Mode,
    /// The seed of its random stream.
    pub seed: u64,
    /// 1 or 2.
    pub players: u32,
    /// The active key layout, restored when the game is continued.
    pub layout: KeyLayout,
    /// Whether it may enter a score table.
    pub ranked: bool,
    /// The complete rules, so that playback is independent of later changes to the mode.
    pub rules: Rules,
    /// The UTC date of the daily expedition that it claims to be. `challenges::find_daily_date` checks the claim.
    pub daily: Option<Date>,
    /// The goal, if it is a challenge.
    pub goal: Option<Goal>,
    /// The strength of the autopilot, if it flies the second ship. Its buttons are recorded as a player's are.
    pub partner: Option<Strength>,
    /// Whether the partner flies the first ship instead, as it does when a guest plays on without the host.
    pub is_partner_first: bool,
}

impl ReplayHeader {
    /// Creates the header of an unranked game of a built-in mode. `players` is raised to what the mode requires.
    pub fn new(mode: Mode, players: u32, seed: u64) -> Self {
        let (layout, rules) = (KeyLayout::default(), *mode.rules());
        let mut header = Self {
            mode,
            seed,
            players,
            layout,
            ranked: false,
            rules,
            daily: None,
            goal: None,
            partner: None,
            is_partner_first: false,
        };
        header.players = players.max(header.count_required_players());
        header
    }

    /// Returns the lowest value of `players` that its rules and its partner allow.
    pub fn count_required_players(&self) -> u32 {
        (if self.partner.is_some() { MAX_PLAYERS } else { count_required_players(&self.rules) }) as u32
    }

    /// Returns the number of players that are not its partner.
    pub fn count_controlled_players(&self) -> usize {
        self.players as usize - usize::from(self.partner.is_some())
    }

    /// Whether it is a challenge or a daily expedition, which another seed would make a different game.
    pub fn has_fixed_seed(&self) -> bool {
        self.goal.is_some() || self.daily.is_some()
    }

    /// Whether `ranked` may be set: a match has no score table, and a partner's points are not a player's.
    pub fn can_be_ranked(&self) -> bool {
        self.partner.is_none() && self.rules.versus.is_none() && self.mode.rules().versus.is_none()
    }

    /// Creates the game at tick 0.
    pub fn create_game(&self) -> Game {
        new_game(&self.rules, self.players as usize, self.seed)
    }
}

/// A parsed and validated recording.
#[derive(Clone, Debug, PartialEq)]
pub struct Replay {
    /// The initial parameters.
    pub header: ReplayHeader,
    /// The buttons, each with the last tick for which they were held.
    runs: Vec<(u32, Controls)>,
    checkpoints: Vec<Checkpoint>,
}

/// A summary of the game state after a tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Checkpoint {
    /// The tick number.
    pub tick: u32,
    /// The game's hash.
    pub hash: u64,
    /// The total score of all players.
    pub score: u64,
    /// The wave.
    pub wave: u32,
    /// Whether the game is won.
    pub won: bool,
}

impl Replay {
    /// Returns the checkpoint at the end of the recording.
    pub fn last_checkpoint(&self) -> Checkpoint {
        self.checkpoints.last().copied().unwrap_or_default()
    }
}

#[cfg(test)]
pub(crate) fn record_autopilot_game(header: &ReplayHeader, tick_count: u32) -> (Game, Vec<u8>) {
    let (mut game, mut recorder) = (header.create_game(), Recorder::new(header));
    for _ in 0..tick_count {
        let controls = crate::autopilot::compute_autopilot_controls(&game);
        crate::sim::step(&mut game, controls);
        record_tick(&mut recorder, &game);
    }
    let bytes = recorder.to_finalized_bytes(&game);
    (game, bytes)
}
