//! Makes a replay from a list of controls, which a bot can rewind and a [`Recorder`] cannot.

use crate::formats::replay::{Recorder, ReplayHeader, record_tick};
use crate::sim::{Controls, step};

/// Plays the game of `header` with one element of `history` for each tick, and returns its replay file.
pub fn encode_replay(header: &ReplayHeader, history: &[Controls]) -> Vec<u8> {
    let (mut game, mut recorder) = (header.create_game(), Recorder::new(header));
    for &controls in history {
        step(&mut game, controls);
        record_tick(&mut recorder, &game);
    }
    recorder.to_finalized_bytes(&game)
}
