//! The binary format of a replay.
//!
//! A magic line and a version byte are followed by blocks: one [`Block::Header`], a [`Block::InputChunk`] for each
//! second, and [`Block::End`]. Each block is encoded with postcard and followed by the CRC-32 of all blocks so far.
//! The file is append-only, so after a crash it is readable up to its last complete block.

use super::header::{format_header, parse_header};
use super::{Checkpoint, Replay, ReplayHeader};
use crate::formats::config::sanitize_text;
use crate::sim::{Buttons, MAX_PLAYERS, TICKS_PER_SECOND};
use postcard::{DecodeError, DeserializerError};
use serde::{Deserialize, Serialize};

const MAGIC: &[u8] = b"asteroids replay\n";
const VERSION: u8 = 1;
/// The limit on an error message, which may quote the file.
const MAX_MESSAGE_CHARS: usize = 160;
/// The maximum file size, which holds two days of input that changes every tick.
pub const MAX_REPLAY_BYTES: u64 = 64 << 20;
/// The maximum tick count of an input chunk. It bounds playback time by file size.
pub(super) const CHUNK_TICKS: u32 = TICKS_PER_SECOND;

/// The variant index and the field order and types are the format, so they never change. Names are not stored.
#[derive(Serialize, Deserialize)]
pub(super) enum Block<'a> {
    /// A [`ReplayHeader`] as JSON, so that later versions can add rules.
    Header(&'a str),
    InputChunk {
        /// For each run of ticks with the same buttons: its length, then each player's buttons, a byte each.
        runs: &'a [u8],
        hash: [u8; 8],
        score: u64,
        wave: u32,
    },
    End,
    /// Follows each input chunk at whose last tick the game is won.
    Won,
}

/// An error in parsing a replay.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReplayError {
    /// The file does not begin with the magic line.
    #[error("it is not an Asteroids replay")]
    InvalidMagic,
    /// The file has a format version, key, variant or button that this version does not know. The text names it.
    #[error("it is from a newer version of the game ({0}); upgrade to play it")]
    UnsupportedVersion(String),
    /// The file ends before its end block.
    #[error("it is truncated: expected an end block, found the end of the file")]
    Truncated,
    /// A checksum or a value is invalid.
    #[error("it is corrupt: {0}")]
    Corrupt(String),
}

impl ReplayError {
    pub(super) fn corrupt(message: String) -> Self {
        Self::Corrupt(sanitize_text(&message, MAX_MESSAGE_CHARS))
    }

    pub(super) fn unsupported(message: String) -> Self {
        Self::UnsupportedVersion(sanitize_text(&message, MAX_MESSAGE_CHARS))
    }
}

/// Encodes blocks and appends their checksums.
#[derive(Clone)]
pub(super) struct Writer {
    pub bytes: Vec<u8>,
    crc: crc32fast::Hasher,
}

impl Writer {
    pub fn new(header: &ReplayHeader, capacity: usize) -> Self {
        let mut writer = Self { bytes: Vec::with_capacity(capacity), crc: crc32fast::Hasher::new() };
        writer.bytes.extend(MAGIC.iter().chain(&[VERSION]));
        writer.write_block(&Block::Header(&format_header(header)));
        writer
    }

    pub fn write_block(&mut self, block: &Block) {
        let block_offset = self.bytes.len();
        postcard::to_extend(block, &mut self.bytes).expect("writing to a Vec cannot fail");
        self.crc.update(&self.bytes[block_offset..]);
        self.bytes.extend(self.crc.clone().finalize().to_le_bytes());
    }
}

/// Decodes blocks and verifies their checksums.
struct Reader<'a> {
    remaining: &'a [u8],
    file_length: usize,
    crc: crc32fast::Hasher,
}

impl<'a> Reader<'a> {
    fn new(bytes: &'a [u8]) -> Result<Self, ReplayError> {
        match bytes.strip_prefix(MAGIC) {
            Some([VERSION, remaining @ ..]) => {
                Ok(Self { remaining, file_length: bytes.len(), crc: crc32fast::Hasher::new() })
            }
            Some(&[version, ..]) if version > VERSION => {
                Err(ReplayError::unsupported(format!("format {version}, expected {VERSION}")))
            }
            _ if !bytes.is_empty() && MAGIC.starts_with(bytes) => Err(ReplayError::Truncated),
            _ => Err(ReplayError::InvalidMagic),
        }
    }

    fn get_offset(&self) -> usize {
        self.file_length - self.remaining.len()
    }

    /// A block borrows from the file, so a corrupt length prefix causes no allocation.
    fn read_block(&mut self) -> Result<Block<'a>, ReplayError> {
        let (block, after_block) =
            postcard::take_from_bytes(self.remaining).map_err(|error| match error {
                DeserializerError::Decode(DecodeError::Pop(_)) => ReplayError::Truncated,
                _ => ReplayError::corrupt(format!(
                    "invalid block at byte offset {}: {error}",
                    self.get_offset()
                )),
            })?;
        let (stored_crc, remaining) = after_block.split_first_chunk().ok_or(ReplayError::Truncated)?;
        self.crc.update(&self.remaining[..self.remaining.len() - after_block.len()]);
        let (expected, actual) = (self.crc.clone().finalize(), u32::from_le_bytes(*stored_crc));
        if actual != expected {
            let offset = self.file_length - after_block.len();
            return Err(ReplayError::corrupt(format!(
                "CRC-32 mismatch at byte offset {offset}: expected {expected:08x}, found {actual:08x}"
            )));
        }
        self.remaining = remaining;
        Ok(block)
    }

    fn read_header(&mut self) -> Result<ReplayHeader, ReplayError> {
        match self.read_block()? {
            Block::Header(json) => parse_header(json),
            _ => Err(ReplayError::corrupt("expected a header as the first block, found another type".into())),
        }
    }
}

/// Parses and validates a complete replay file.
pub fn read_replay(bytes: &[u8]) -> Result<Replay, ReplayError> {
    let mut reader = Reader::new(bytes)?;
    let mut replay = Replay { header: reader.read_header()?, runs: Vec::new(), checkpoints: Vec::new() };
    loop {
        let offset = reader.get_offset();
        match reader.read_block()? {
            Block::InputChunk { runs, hash, score, wave } => {
                let tick = append_runs(&mut replay, runs)?;
                let (hash, won) = (u64::from_le_bytes(hash), replay.last_checkpoint().won);
                replay.checkpoints.push(Checkpoint { tick, hash, score, wave, won });
            }
            Block::Won => match replay.checkpoints.last_mut() {
                Some(checkpoint) => checkpoint.won = true,
                None => {
                    return Err(ReplayError::corrupt(format!(
                        "expected an input chunk or an end block at byte offset {offset}, found a win"
                    )));
                }
            },
            Block::End if reader.remaining.is_empty() => return Ok(replay),
            Block::End => {
                return Err(ReplayError::corrupt(format!(
                    "expected the end of the file at byte offset {}, found {} more bytes",
                    reader.get_offset(),
                    reader.remaining.len()
                )));
            }
            Block::Header(_) => {
                return Err(ReplayError::corrupt(format!(
                    "expected an input chunk or an end block at byte offset {offset}, found a header"
                )));
            }
        }
    }
}

/// Appends the `runs` of one input chunk to `replay`, and returns the chunk's last tick.
fn append_runs(replay: &mut Replay, runs: &[u8]) -> Result<u32, ReplayError> {
    let (start_tick, run_width) = (replay.last_checkpoint().tick, 1 + replay.header.players as usize);
    let new_chunk_error = || {
        ReplayError::corrupt(format!(
            "invalid input chunk after tick {start_tick}: expected runs of {run_width} bytes that total \
             1..={CHUNK_TICKS} ticks, found {:?}",
            &runs[..runs.len().min(MAX_MESSAGE_CHARS)]
        ))
    };
    let mut tick = start_tick;
    for run in runs.chunks(run_width) {
        let is_valid = run.len() == run_width && run[0] > 0;
        tick = tick.checked_add(run[0].into()).filter(|_| is_valid).ok_or_else(new_chunk_error)?;
        let mut controls = [Buttons::NONE; MAX_PLAYERS];
        for (buttons, &bits) in controls.iter_mut().zip(&run[1..]) {
            *buttons = Buttons::from_bits(bits).ok_or_else(|| {
                ReplayError::unsupported(format!("unknown button bit {} at tick {tick}", bits.ilog2()))
            })?;
        }
        replay.runs.push((tick, controls));
    }
    (1..=CHUNK_TICKS).contains(&(tick - start_tick)).then_some(tick).ok_or_else(new_chunk_error)
}

/// Returns a complete file that holds the blocks of `bytes` up to the first unreadable one.
pub fn recover_truncated_replay(bytes: &[u8]) -> Result<Vec<u8>, ReplayError> {
    let mut reader = Reader::new(bytes)?;
    let mut writer = Writer::new(&reader.read_header()?, bytes.len());
    while let Ok(block @ (Block::InputChunk { .. } | Block::Won)) = reader.read_block() {
        writer.write_block(&block);
    }
    writer.write_block(&Block::End);
    Ok(writer.bytes)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::replay::{Playback, Recorder, play_tick, record_autopilot_game, record_tick};
    use crate::formats::rule_file::read_rules;
    use crate::modes::Mode;
    use crate::sim::{Button, step, to_ticks};
    use proptest::prelude::*;
    use std::assert_matches;

    fn create_header() -> ReplayHeader {
        ReplayHeader::new(Mode::Arcade, 2, u64::MAX)
    }

    fn record_file() -> Vec<u8> {
        record_autopilot_game(&create_header(), 700).1
    }

    /// Encodes `header` and `runs` with valid checksums, without validating them.
    fn encode_replay(header: &ReplayHeader, runs: &[u8]) -> Vec<u8> {
        let mut writer = Writer::new(header, 0);
        [Block::InputChunk { runs, hash: [0; 8], score: 0, wave: 0 }, Block::End]
            .iter()
            .for_each(|block| writer.write_block(block));
        writer.bytes
    }

    #[test]
    fn a_file_round_trips_its_header_and_tick_count() {
        let replay = read_replay(&record_file()).unwrap();
        assert_eq!(
            (replay.header, replay.last_checkpoint().tick, replay.checkpoints.len()),
            (create_header(), 700, 6)
        );
    }

    #[test]
    fn every_prefix_of_a_file_is_truncated() {
        let file = record_file();
        assert!((1..file.len()).all(|len| read_replay(&file[..len]) == Err(ReplayError::Truncated)));
    }

    #[test]
    fn any_changed_or_added_byte_is_detected() {
        let file = record_file();
        for index in 0..file.len() {
            let mut changed = file.clone();
            changed[index] ^= 1 << (index % 8);
            assert!(read_replay(&changed).is_err(), "byte {index}");
        }
        assert_matches!(read_replay(&[&file[..], &[0]].concat()), Err(ReplayError::Corrupt(_)));
    }

    #[test]
    fn invalid_magic_and_a_newer_version_are_distinct_errors() {
        assert_eq!(
            [&b""[..], b"GIF89a"].map(read_replay),
            [Err(ReplayError::InvalidMagic), Err(ReplayError::InvalidMagic)]
        );
        assert_eq!(
            read_replay(&[MAGIC, &[2]].concat()),
            Err(ReplayError::UnsupportedVersion("format 2, expected 1".into()))
        );
    }

    #[test]
    fn an_oversized_length_prefix_is_reported_as_truncation() {
        assert_eq!(
            read_replay(&[MAGIC, &[VERSION, 0, 0xff, 0xff, 0xff, 0xff, 0x0f]].concat()),
            Err(ReplayError::Truncated)
        );
    }

    #[test]
    fn invalid_rules_or_controls_are_rejected_despite_valid_checksums() {
        let mut invalid_header = create_header();
        invalid_header.rules.splat.slots = 0;
        assert!(
            read_replay(&encode_replay(&invalid_header, &[1, 0, 0]))
                .unwrap_err()
                .to_string()
                .contains("`splat.slots` must be")
        );
        assert!(
            read_replay(&encode_replay(&ReplayHeader { players: 3, ..create_header() }, &[1, 0, 0, 0]))
                .is_err()
        );
        for runs in [&[][..], &[0, 0, 0], &[121, 0, 0], &[1, 0]] {
            assert_matches!(
                read_replay(&encode_replay(&create_header(), runs)),
                Err(ReplayError::Corrupt(_)),
                "{runs:?}"
            );
        }
        assert!(read_replay(&encode_replay(&create_header(), &[120, 31, 0])).is_ok());
    }

    #[test]
    fn an_unknown_button_bit_is_from_a_newer_version() {
        assert_eq!(
            read_replay(&encode_replay(&create_header(), &[4, 0, 0, 1, 0, 64])),
            Err(ReplayError::UnsupportedVersion("unknown button bit 6 at tick 5".into()))
        );
    }

    #[test]
    fn the_detonate_button_round_trips_as_bit_5() {
        let header = ReplayHeader::new(Mode::Expedition, 1, 1);
        let (mut game, mut recorder) = (header.create_game(), Recorder::new(&header));
        let controls = [Button::Detonate.into(), Buttons::NONE];
        step(&mut game, controls);
        record_tick(&mut recorder, &game);
        let replay = read_replay(&recorder.to_finalized_bytes(&game)).unwrap();
        assert_eq!((replay.header, &replay.runs), (header, &vec![(1, controls)]));
        assert_eq!(read_replay(&encode_replay(&header, &[1, 1 << 5])).unwrap().runs, replay.runs);
    }

    #[test]
    fn a_win_round_trips_and_survives_recovery() {
        let text = "base = 'expedition'\nbelts.population = 0\nship.count = 99\nasteroid.slots = 16";
        let mut rules = read_rules(text).unwrap().1;
        let expedition = rules.expedition.as_mut().unwrap();
        (expedition.sector_count, expedition.initial_ore, expedition.boss_health) = (1, 1, 1);
        let header = ReplayHeader { rules, ..ReplayHeader::new(Mode::Expedition, 1, 1) };
        let (game, file) = record_autopilot_game(&header, to_ticks(120.0) + 1);
        let replay = read_replay(&file).unwrap();
        assert!(game.mechanics.run.is_won());
        assert_eq!((replay.checkpoints[0].won, replay.last_checkpoint().won), (false, true));
        assert_eq!(recover_truncated_replay(&file).unwrap(), file);
    }

    #[test]
    fn a_truncated_file_is_recovered_up_to_its_last_complete_chunk() {
        let file = record_file();
        assert_eq!(recover_truncated_replay(&file).unwrap(), file);
        assert_eq!(
            read_replay(&recover_truncated_replay(&file[..file.len() - 8]).unwrap())
                .unwrap()
                .last_checkpoint()
                .tick,
            600
        );
    }

    proptest! {
        #![proptest_config(crate::seeded(std::env::var("FUZZ_CASES").map_or(1000, |cases| cases.parse().unwrap())))]
        #[test]
        fn no_edit_of_the_header_or_the_controls_makes_the_parser_or_the_game_panic(
            edits in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(&b"0123456789-e.,:n"[..])), 0..3),
            runs in prop::collection::vec(0_u8..34, 0..12),
            random_bytes in prop::collection::vec(any::<u8>(), 0..40),
        ) {
            let mut json = format_header(&create_header()).into_bytes();
            let digits: Vec<_> = (0..json.len()).filter(|&index| json[index].is_ascii_digit()).collect();
            edits.iter().for_each(|(index, byte)| json[*index.get(&digits)] = *byte);
            if let Ok(replay) = parse_header(str::from_utf8(&json).unwrap()).and_then(|header| read_replay(&encode_replay(&header, &runs))) {
                let mut playback = Playback::new(&replay);
                prop_assert!((0..=CHUNK_TICKS).any(|_| play_tick(&mut playback, &replay).is_err()));
            }
            prop_assert!(read_replay(&[MAGIC, &[VERSION], &random_bytes].concat()).is_err());
        }
    }
}
