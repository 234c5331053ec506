//! Detects a desync, by comparing hashes of the two confirmed games.

use crate::sim::{Game, hash_game, to_ticks};
use serde::{Deserialize, Serialize};

const INTERVAL_TICKS: u32 = to_ticks(0.25);
/// It spans more ticks than one side can confirm ahead of the other.
const HISTORY_LENGTH: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Checkpoint {
    pub tick: u32,
    pub hash: u64,
    /// Whether the game finished at `tick`.
    pub is_final: bool,
}

/// The latest checkpoints, newest first.
pub type History = [Option<Checkpoint>; HISTORY_LENGTH];

/// Adds a checkpoint of `game` if one is due. Call it after every confirmed tick.
pub fn update_history(history: &mut History, game: &Game, is_final: bool) {
    if is_final || game.tick.is_multiple_of(INTERVAL_TICKS) {
        history.rotate_right(1);
        history[0] = Some(Checkpoint { tick: game.tick, hash: hash_game(game), is_final });
    }
}

/// Whether `remote` contradicts the local game, which has `history` and is at `confirmed_tick`.
pub fn is_desynchronized(history: &History, confirmed_tick: u32, remote: Checkpoint) -> bool {
    match history.iter().flatten().find(|local| local.tick == remote.tick) {
        Some(&local) => local != remote,
        None => remote.is_final && confirmed_tick >= remote.tick,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_different_hash_or_final_tick_is_a_desync() {
        let local = Checkpoint { tick: 30, hash: 1, is_final: false };
        let history = &[Some(local); _];
        assert!(!is_desynchronized(history, 40, local));
        assert!(!is_desynchronized(history, 40, Checkpoint { tick: 41, hash: 2, is_final: true }));
        assert!(is_desynchronized(history, 40, Checkpoint { tick: 40, hash: 2, is_final: true }));
        assert!(is_desynchronized(history, 40, Checkpoint { hash: 2, ..local }));
    }
}
