//! Simulates a replay, and verifies the state hash at each checkpoint.

use super::Replay;
use crate::sim::{Game, Snapshot, hash_game, restore_snapshot, step};

/// A position in a replay.
pub struct Playback {
    /// The game at that position.
    pub game: Game,
    next_run: usize,
    next_checkpoint: usize,
}

/// The state hash differs from the recorded hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the game differs from its recording at tick {tick}: expected hash {expected:016x}, found {actual:016x}"
)]
pub struct HashMismatch {
    /// The tick of the first checkpoint that differs.
    pub tick: u32,
    actual: u64,
    expected: u64,
}

impl Playback {
    /// Creates a playback at tick 0.
    pub fn new(replay: &Replay) -> Self {
        Self { game: replay.header.create_game(), next_run: 0, next_checkpoint: 0 }
    }
}

/// Moves `playback` to the tick of `snapshot`, which must be from the same replay.
pub fn restore_playback(playback: &mut Playback, replay: &Replay, snapshot: &Snapshot) {
    restore_snapshot(&mut playback.game, snapshot);
    playback.next_run = replay.runs.partition_point(|&(last_tick, _)| last_tick <= snapshot.tick());
    playback.next_checkpoint =
        replay.checkpoints.partition_point(|checkpoint| checkpoint.tick <= snapshot.tick());
}

/// Simulates the next tick. Returns `false` if the replay has ended.
pub fn play_tick(playback: &mut Playback, replay: &Replay) -> Result<bool, HashMismatch> {
    let Playback { game, next_run, next_checkpoint } = playback;
    let Some(&(last_tick, controls)) = replay.runs.get(*next_run) else { return Ok(false) };
    step(game, controls);
    *next_run += usize::from(game.tick == last_tick);
    let checkpoint = &replay.checkpoints[*next_checkpoint];
    if game.tick == checkpoint.tick {
        *next_checkpoint += 1;
        let actual = hash_game(game);
        if actual != checkpoint.hash {
            return Err(HashMismatch { tick: game.tick, actual, expected: checkpoint.hash });
        }
    }
    Ok(true)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::replay::{ReplayHeader, read_replay, record_autopilot_game};
    use crate::modes::Mode;

    fn play_to_end(replay: &Replay) -> Result<Game, HashMismatch> {
        let mut playback = Playback::new(replay);
        while play_tick(&mut playback, replay)? {}
        Ok(playback.game)
    }

    #[test]
    fn a_replay_ends_with_the_game_that_was_recorded() {
        for (mode, players, ticks) in
            Mode::ALL.into_iter().flat_map(|mode| [(mode, 1, 0), (mode, 1, 960), (mode, 2, 1001)])
        {
            let (game, bytes) = record_autopilot_game(&ReplayHeader::new(mode, players, 5), ticks);
            assert_eq!(hash_game(&play_to_end(&read_replay(&bytes).unwrap()).unwrap()), hash_game(&game));
        }
    }

    #[test]
    fn playback_continues_from_a_snapshot_of_any_tick() {
        let (game, bytes) = record_autopilot_game(&ReplayHeader::new(Mode::Arcade, 1, 5), 500);
        let replay = read_replay(&bytes).unwrap();
        let [mut source, mut restored] = [(); 2].map(|()| Playback::new(&replay));
        while play_tick(&mut source, &replay).unwrap() {
            restore_playback(&mut restored, &replay, &crate::sim::new_snapshot(&source.game));
            while play_tick(&mut restored, &replay).unwrap() {}
            assert_eq!(hash_game(&restored.game), hash_game(&game));
        }
    }

    #[test]
    fn a_mismatch_names_the_first_checkpoint_after_the_divergence() {
        let mut replay =
            read_replay(&record_autopilot_game(&ReplayHeader::new(Mode::Classic, 1, 5), 1000).1).unwrap();
        replay.header.rules.asteroid.sizes[0].points = 21;
        let first_scoring_tick =
            replay.checkpoints.iter().find(|checkpoint| checkpoint.score > 0).unwrap().tick;
        assert_eq!(play_to_end(&replay).err().unwrap().tick, first_scoring_tick);
    }
}
