//! `asteroids replay`: watch, verify, trace or export.

use super::args::{create_image_path_parser, parse_seconds, parse_size};
use super::error::Error;
use super::outputs::{TextOutput, check_not_shared, resolve_outputs};
use super::parallel::parallel_map_ordered;
use super::report::GameReport;
use super::simulate::OUTPUT_BUFFER_BYTES;
use crate::desktop::launch_replay_viewer;
use crate::formats::bot::{StateOptions, Tracker, track_tick, write_state};
use crate::formats::image_export::{DEFAULT_GIF_SIZE, GIF_FRAME_TICKS, Gif, GifRenderer};
use crate::formats::replay::{
    MAX_REPLAY_BYTES, Playback, Replay, ReplayError, play_tick, read_replay, recover_truncated_replay,
};
use crate::platform::directories::AppDirectories;
use crate::platform::files::read_bytes;
use crate::platform::output::Output;
use crate::platform::signals::{Interrupted, check_interrupt, defer_termination_signals};
use crate::platform::stream::STDOUT;
use crate::raster::Size;
use crate::sim::to_seconds;
use indicatif::ProgressBar;
use std::io::{self, BufWriter, Write};
use std::ops::Range;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct ReplayArgs {
    /// The replay
    pub file: PathBuf,
    /// Play all of it with no window, and check that the game goes as it was recorded
    #[arg(long)]
    pub verify: bool,
    /// Verify it, and print the result as a line of JSON
    #[arg(long)]
    pub json: bool,
    /// Print the state after every tick, as lines of JSON, with no window
    #[arg(long)]
    pub trace: bool,
    /// In a trace, list only the N asteroids nearest to each ship
    #[arg(long, value_name = "N", requires = "trace")]
    pub nearest: Option<usize>,
    /// Save it as a GIF, with no window
    #[arg(long, value_name = "FILE", value_parser = create_image_path_parser("gif"))]
    pub gif: Option<PathBuf>,
    /// Where to start watching, or the trace or GIF, in seconds
    #[arg(long, value_name = "S", default_value = "0", value_parser = parse_seconds)]
    pub from: u32,
    /// Where to stop [default: the end]
    #[arg(long, value_name = "S", value_parser = parse_seconds)]
    pub to: Option<u32>,
    /// The size of the window, or of the GIF [default: 640x480 for a GIF]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    pub size: Option<Size>,
}

pub fn run_replay_command(args: &ReplayArgs) -> Result<(), Error> {
    if let Some(end_tick) = args.to
        && end_tick <= args.from
    {
        let (from, to) = (to_seconds(args.from), to_seconds(end_tick));
        return Err(Error::Usage(format!(
            "--to must be later than --from ({from:.2} seconds), found {to:.2}"
        )));
    }
    let should_verify = args.verify || args.json;
    let bytes =
        read_bytes(&args.file, MAX_REPLAY_BYTES).map_err(|error| Error::Read(args.file.clone(), error))?;
    let (replay, warning) =
        parse_replay(&bytes, should_verify).map_err(|error| Error::Replay(args.file.clone(), error))?;
    let tick_range = get_tick_range(args, &replay)?;
    let outputs = resolve_outputs([("--gif", args.gif.as_deref())], &[("the replay", Some(&args.file))])?;
    if args.trace {
        check_not_shared(
            "--gif",
            outputs[0].as_ref(),
            STDOUT,
            "standard output, which receives the states of --trace",
        )?;
    }
    if let Some(warning) = &warning {
        _ = writeln!(
            TextOutput::open_for_warnings(&outputs)?,
            "asteroids: {}: {warning}",
            args.file.display()
        );
    }

    let mut print_result = Ok(());
    if args.trace {
        print_trace(args, &replay, &tick_range, &outputs)?;
    }
    if should_verify {
        let report = verify_replay(args, &replay)?;
        // With a trace, standard output must hold only JSON.
        if args.json || !args.trace {
            print_result = print_report(report, args.json, &outputs);
        }
    }
    match &outputs {
        [Some(output)] => save_gif(args, output, &replay, tick_range)?,
        [None] if should_verify || args.trace => {}
        [None] => {
            launch_replay_viewer(AppDirectories::find()?, replay, tick_range, args.size, warning.as_deref())?
        }
    }
    Ok(print_result?)
}

/// Unless `must_be_complete`, a truncated file yields its complete chunks and a warning.
fn parse_replay(bytes: &[u8], must_be_complete: bool) -> Result<(Replay, Option<String>), ReplayError> {
    match read_replay(bytes) {
        Err(ReplayError::Truncated) if !must_be_complete => {
            let replay = read_replay(&recover_truncated_replay(bytes)?)?;
            let seconds = to_seconds(replay.last_checkpoint().tick);
            Ok((
                replay,
                Some(format!("the replay is truncated, and plays only its first {seconds:.1} seconds")),
            ))
        }
        result => Ok((result?, None)),
    }
}

/// Returns the ticks from `--from` to `--to`, limited to the length of `replay`.
fn get_tick_range(args: &ReplayArgs, replay: &Replay) -> Result<Range<u32>, Error> {
    let last_tick = replay.last_checkpoint().tick;
    if args.from > 0 && args.from >= last_tick {
        let (from, end) = (to_seconds(args.from), to_seconds(last_tick));
        return Err(Error::Usage(format!(
            "--from must be earlier than the replay's end, at {end:.1} seconds, found {from:.1}"
        )));
    }
    Ok(args.from..args.to.unwrap_or(last_tick).min(last_tick))
}

/// Plays all of `replay`, checking its hashes. It has nothing to save, so signals keep their default action.
fn verify_replay(args: &ReplayArgs, replay: &Replay) -> Result<GameReport, Error> {
    let mut playback = Playback::new(replay);
    while play_tick(&mut playback, replay).map_err(|error| Error::HashMismatch(args.file.clone(), error))? {}
    Ok(GameReport::new(&replay.header, &playback.game).identify_game(&replay.header))
}

/// Prints the state at each tick from `tick_range.start` to `tick_range.end`, inclusive.
fn print_trace(
    args: &ReplayArgs,
    replay: &Replay,
    tick_range: &Range<u32>,
    outputs: &[Option<Output>],
) -> Result<(), Error> {
    let mut output = BufWriter::with_capacity(OUTPUT_BUFFER_BYTES, TextOutput::open_for_results(outputs)?);
    let mut playback = Playback::new(replay);
    let mut tracker = Tracker::new(&playback.game);
    loop {
        let options =
            StateOptions { nearest_count: args.nearest, is_last: playback.game.tick >= tick_range.end };
        if playback.game.tick >= tick_range.start {
            write_state(&mut output, &playback.game, &mut tracker, options)?;
        }
        if options.is_last {
            return Ok(output.flush()?);
        }
        play_tick(&mut playback, replay).map_err(|error| Error::HashMismatch(args.file.clone(), error))?;
        tracker.clear_events();
        track_tick(&mut tracker, &playback.game);
    }
}

fn print_report(report: GameReport, json: bool, outputs: &[Option<Output>]) -> io::Result<()> {
    let mut text_output = BufWriter::new(TextOutput::open_for_results(outputs)?);
    if !json {
        write!(text_output, "verified: ")?;
    }
    report.write_line(&mut text_output, json)
}

fn save_gif(
    args: &ReplayArgs,
    output: &Output,
    replay: &Replay,
    tick_range: Range<u32>,
) -> Result<(), Error> {
    defer_termination_signals();
    let size = args.size.unwrap_or(DEFAULT_GIF_SIZE);
    let Err(error) = output.write_contents(|file| export_gif(file, replay, tick_range, size)) else {
        return Ok(());
    };
    Err(match error.downcast().map_err(io::Error::downcast) {
        Ok(mismatch) => Error::HashMismatch(args.file.clone(), mismatch),
        Err(Ok(interrupted)) => Error::Interrupted(interrupted),
        Err(Err(error)) => Error::from_write(&output.path, error),
    })
}

/// After a termination signal the GIF ends with the frames so far, or fails if there are none.
///
/// Compressing a frame costs far more than simulating it, so each worker runs a playback of its own.
fn export_gif(file: impl Write, replay: &Replay, tick_range: Range<u32>, size: Size) -> io::Result<()> {
    let create_worker = || {
        let mut renderer = GifRenderer::new(replay, size);
        move |tick| {
            while renderer.game().tick < tick && renderer.play_tick(replay)? {
                check_interrupt().map_err(io::Error::other)?;
            }
            io::Result::Ok(renderer.render_frame())
        }
    };
    let Range { start, end } = tick_range;
    let frame_ticks = (start..end.max(start + 1)).step_by(GIF_FRAME_TICKS as usize);
    let mut gif = Gif::new(file, size)?;
    let progress_bar = ProgressBar::new(frame_ticks.len() as u64);
    let result = parallel_map_ordered(frame_ticks, create_worker, |frame| {
        check_interrupt().map_err(io::Error::other)?;
        gif.add(frame?, GIF_FRAME_TICKS).inspect(|()| progress_bar.inc(1))
    });
    match result.map_err(io::Error::downcast::<Interrupted>) {
        Err(Ok(interrupted)) if progress_bar.position() == 0 => Err(io::Error::other(interrupted)),
        Ok(()) | Err(Ok(_)) => gif.into_writer().map(drop),
        Err(Err(error)) => Err(error),
    }
}
