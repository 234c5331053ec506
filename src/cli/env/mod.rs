//! `asteroids env`: steps a batch of games in binary frames, over standard input and output.

mod episode;
mod shard;

use super::args::{GameArgs, parse_seconds, parse_size};
use super::error::Error;
use super::outputs::check_seeded_output;
use super::parallel::Workers;
use super::simulate::{check_game_count, compute_default_tick_limit, create_first_header};
use crate::formats::bot::{
    BatchLayout, FeatureLayout, ObservationLayout, REQUEST_BYTES, RequestError, parse_request, write_header,
};
use crate::platform::signals::{Interrupted, check_interrupt, defer_termination_signals};
use crate::platform::stream::{STDIN, STDOUT, Stream, duplicate_descriptor};
use crate::raster::Size;
use crate::sim::POOL_SIZE;
use clap::value_parser;
use shard::{Shard, choose_thread_count, run_requests, write_images};
use std::io::{self, ErrorKind, Read, Write};
use std::path::PathBuf;
use std::thread;

const MAX_FRAME_BYTES: usize = 1 << 30;

#[derive(clap::Args)]
pub struct EnvArgs {
    /// The number of games in the batch
    #[arg(long, value_name = "N", default_value = "1", value_parser = value_parser!(u16).range(1..=16_384))]
    games: u16,
    /// The ticks in a step; a second has 120
    #[arg(long, value_name = "K", default_value = "4", value_parser = value_parser!(u32).range(1..=1200))]
    frame_skip: u32,
    /// Observe up to this many objects of each kind
    #[arg(long, value_name = "N", default_value = "8", value_parser = value_parser!(u16).range(0..=POOL_SIZE as i64))]
    nearest: u16,
    /// Observe a grey image of this size instead
    #[arg(long, value_name = "WxH", value_parser = parse_size, conflicts_with = "nearest")]
    pixels: Option<Size>,
    /// Allow requests for a colour image of this size, as the window would show it
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    render: Option<Size>,
    /// Truncate an episode after this much game time [default: as for simulate]
    #[arg(long = "seconds", value_name = "S", value_parser = parse_seconds)]
    tick_limit: Option<u32>,
    /// Save a replay of each episode, with its seed added to this name
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// The results are the same with any number [default: every core, if the batch is large enough to gain]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    #[command(flatten)]
    game: GameArgs,
}

/// Frames are numbered from 1, and games from 0.
#[derive(Debug, thiserror::Error)]
pub enum EnvError {
    #[error("cannot read standard input: {0}")]
    Input(io::Error),
    #[error("request frame {frame_number} is incomplete: expected {expected} bytes, found {actual}")]
    ShortFrame { frame_number: u64, expected: usize, actual: usize },
    #[error("request frame {frame_number}, game {game_index}: {source}")]
    InvalidRequest { frame_number: u64, game_index: usize, source: RequestError },
}

pub fn run_env_command(args: &EnvArgs) -> Result<(), Error> {
    let layout = &create_layout(args)?;
    if let Some(path) = &args.record {
        // A replay is named by its seed.
        check_game_count(&layout.first_header, args.games.into(), "--record")?;
        check_seeded_output(path, layout.first_header.seed, args.game.rules.as_deref())?;
    }
    let thread_count =
        args.threads.map_or_else(|| choose_thread_count(layout), usize::from).min(layout.game_count);
    let get_first_index = |shard_index| shard_index * layout.game_count / thread_count;
    let create_shard = |index| Shard::new(args, layout, get_first_index(index)..get_first_index(index + 1));
    let mut shards: Vec<_> = (0..thread_count).map(create_shard).collect();

    if args.record.is_none() {
        // With nothing to save, a signal may end the process, so the streams need no `poll` before each call.
        // `io::stdout` would split a frame at its last line feed, which takes a second system call.
        return serve_requests(layout, &mut shards, io::stdin().lock(), duplicate_descriptor(STDOUT)?);
    }
    defer_termination_signals();
    let input = Stream::from_descriptor(STDIN).map_err(EnvError::Input)?;
    let result = serve_requests(layout, &mut shards, input, Stream::from_descriptor(STDOUT)?);
    // Unfinished episodes are saved even if a frame was invalid or a signal arrived.
    shards.iter_mut().try_for_each(Shard::save_replays).and(result)
}

fn create_layout(args: &EnvArgs) -> Result<BatchLayout, Error> {
    let first_header = create_first_header(&args.game)?;
    let game = first_header.create_game();
    let layout = BatchLayout {
        first_header,
        game_count: args.games.into(),
        player_count: first_header.count_controlled_players(),
        frame_skip: args.frame_skip,
        tick_limit: args.tick_limit.unwrap_or_else(|| compute_default_tick_limit(&game.rules)),
        observation: match args.pixels {
            Some(size) => ObservationLayout::Pixels(size),
            None => ObservationLayout::Features(FeatureLayout::new(&game, args.nearest.into())),
        },
        render_size: args.render,
    };
    match layout.game_count.saturating_mul(layout.count_response_bytes()) {
        ..=MAX_FRAME_BYTES => Ok(layout),
        frame_bytes => Err(Error::Usage(format!(
            "a response frame must have at most {MAX_FRAME_BYTES} bytes, found {frame_bytes}; \
             reduce --games, --pixels or --nearest"
        ))),
    }
}

/// Writes the header, and answers each request frame until `input` ends.
fn serve_requests(
    layout: &BatchLayout,
    shards: &mut Vec<Shard>,
    mut input: impl Read,
    mut output: impl Write,
) -> Result<(), Error> {
    write_header(&mut output, layout)?;
    let mut frame = vec![0; layout.game_count * REQUEST_BYTES];
    thread::scope(|scope| {
        let workers = Workers::spawn(scope, shards.len() - 1, run_requests);
        for frame_number in 1.. {
            check_interrupt()?;
            if !read_frame(&mut input, &mut frame, frame_number)? {
                break;
            }
            let requests = shards.iter_mut().flat_map(|shard| &mut shard.requests);
            for (game_index, (request, record)) in requests.zip(frame.as_chunks().0).enumerate() {
                *request = parse_request(record, layout).map_err(|source| EnvError::InvalidRequest {
                    frame_number,
                    game_index,
                    source,
                })?;
            }
            workers.process_items(shards, run_requests);
            if let Some(error) = shards.iter_mut().find_map(|shard| shard.error.take()) {
                return Err(error);
            }
            shards.iter().try_for_each(|shard| output.write_all(&shard.responses))?;
            shards.iter_mut().try_for_each(|shard| write_images(&mut output, shard))?;
        }
        Ok(())
    })
}

/// Fills `frame`. Returns false if `input` ends before its first byte.
fn read_frame(input: &mut impl Read, frame: &mut [u8], frame_number: u64) -> Result<bool, Error> {
    let (expected, mut actual) = (frame.len(), 0);
    while actual < expected {
        match input.read(&mut frame[actual..]) {
            Ok(0) if actual == 0 => return Ok(false),
            Ok(0) => return Err(EnvError::ShortFrame { frame_number, expected, actual }.into()),
            Ok(byte_count) => actual += byte_count,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => {
                return Err(error
                    .downcast::<Interrupted>()
                    .map_or_else(|error| EnvError::Input(error).into(), Error::from));
            }
        }
    }
    Ok(true)
}
