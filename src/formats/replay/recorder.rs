//! Writes a replay as its game is played.

use super::ReplayHeader;
use super::format::{Block, CHUNK_TICKS, Writer};
use crate::sim::{Game, MAX_PLAYERS, hash_game, is_game_won, total_score};

/// Holds a day of keyboard input, so that recording does not allocate. Pages are committed only when written.
const INITIAL_CAPACITY_BYTES: usize = 4 << 20;

/// A recording in progress.
pub struct Recorder {
    writer: Writer,
    /// The runs of the input chunk that is not yet written.
    runs: Vec<u8>,
}

impl Recorder {
    /// Creates a recording with no ticks.
    pub fn new(header: &ReplayHeader) -> Self {
        Self {
            writer: Writer::new(header, INITIAL_CAPACITY_BYTES),
            runs: Vec::with_capacity(CHUNK_TICKS as usize * (1 + MAX_PLAYERS)),
        }
    }

    /// Returns the file up to the last complete input chunk. It is append-only.
    pub fn as_bytes(&self) -> &[u8] {
        &self.writer.bytes
    }

    /// Returns a complete file that ends at `game.tick`. Recording can continue afterwards.
    pub fn to_finalized_bytes(&self, game: &Game) -> Vec<u8> {
        let mut writer = self.writer.clone();
        if !self.runs.is_empty() {
            write_input_chunk(&mut writer, &self.runs, game);
        }
        writer.write_block(&Block::End);
        writer.bytes
    }
}

/// Records the buttons of the last tick. Call it after every `step`.
pub fn record_tick(Recorder { writer, runs }: &mut Recorder, game: &Game) {
    let buttons = game.players.iter().map(|player| player.held.to_bits());
    match runs.rchunks_exact_mut(1 + game.players.len()).next() {
        Some([length, held @ ..]) if held.iter().copied().eq(buttons.clone()) => *length += 1,
        _ => runs.extend([1].into_iter().chain(buttons)),
    }
    if game.tick.is_multiple_of(CHUNK_TICKS) {
        write_input_chunk(writer, runs, game);
        runs.clear();
    }
}

fn write_input_chunk(writer: &mut Writer, runs: &[u8], game: &Game) {
    let hash = hash_game(game).to_le_bytes();
    writer.write_block(&Block::InputChunk { runs, hash, score: total_score(game), wave: game.wave });
    if is_game_won(game) {
        writer.write_block(&Block::Won);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::modes::Mode;
    use crate::sim::{Buttons, step, to_ticks};

    #[test]
    fn ten_minutes_at_ten_presses_a_second_take_under_50_kilobytes() {
        let header = ReplayHeader::new(Mode::Arcade, 1, 1);
        let (mut game, mut recorder) = (header.create_game(), Recorder::new(&header));
        while game.tick < to_ticks(600.0) {
            let buttons = Buttons::from_bits((game.tick / 6 % 16) as u8).unwrap();
            step(&mut game, [buttons, Buttons::NONE]);
            record_tick(&mut recorder, &game);
        }
        assert!((20_000..50_000).contains(&recorder.to_finalized_bytes(&game).len()));
    }
}
