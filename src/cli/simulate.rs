//! `asteroids simulate`: games with no window.

use super::args::{GameArgs, create_image_path_parser, parse_seconds, parse_size};
use super::error::Error;
use super::outputs::{
    TextOutput, check_not_shared, check_seeded_output, resolve_outputs, resolve_seeded_output,
};
use super::parallel::parallel_map_ordered;
use super::report::{GameReport, format_score_summary};
use crate::autopilot::{
    Novice, PartnerState, apply_partner_buttons, compute_autopilot_controls, compute_novice_controls,
};
use crate::formats::bot::{
    BotCommand, ControlLines, ControlsError, SAVE_SLOT_COUNT, StateOptions, Tracker, encode_replay,
    track_tick, write_state,
};
use crate::formats::image_export::write_png;
use crate::formats::replay::{Recorder, ReplayHeader, record_tick};
use crate::platform::log_to_stderr;
use crate::platform::output::Output;
use crate::platform::signals::{check_interrupt, defer_termination_signals};
use crate::platform::stream::{STDIN, STDOUT, Stream};
use crate::raster::{Canvas, Size};
use crate::sim::expedition::is_paused;
use crate::sim::{
    Controls, Game, Rules, Snapshot, new_snapshot, reset_game, restore_snapshot, step, to_ticks,
};
use crate::view::{Effects, View, draw_game, update_view};
use clap::{ValueEnum, value_parser};
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::PathBuf;

pub const OUTPUT_BUFFER_BYTES: usize = 1 << 16;
const DEFAULT_TICK_LIMIT: u32 = to_ticks(600.0);
/// About four times the length of a sector in a won run.
const DEFAULT_TICKS_PER_SECTOR: u32 = to_ticks(300.0);

#[derive(clap::Args)]
pub struct SimulateArgs {
    /// Who flies
    #[arg(long, default_value = "auto", ignore_case = true)]
    pub pilot: Pilot,
    /// Stop after this much game time [default: 600, or 300 for each sector of an expedition if that is more]
    #[arg(long = "seconds", value_name = "S", value_parser = parse_seconds)]
    pub tick_limit: Option<u32>,
    /// Play this many games, with seeds counting up from --seed
    #[arg(long, value_name = "N", default_value = "1", value_parser = value_parser!(u32).range(1..=10_000_000))]
    pub games: u32,
    /// Print each result as a line of JSON
    #[arg(long)]
    pub json: bool,
    /// Print the state after every tick, as lines of JSON
    #[arg(long)]
    pub trace: bool,
    /// In each state, list only the N asteroids nearest to each ship
    #[arg(long, value_name = "N")]
    pub nearest: Option<usize>,
    /// Save a replay; with --games, one for each seed, which is added to the name
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Save the last frame
    #[arg(long, value_name = "FILE.png", value_parser = create_image_path_parser("png"))]
    pub screenshot: Option<PathBuf>,
    /// The size of the screenshot
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse_size)]
    pub size: Size,
    #[command(flatten)]
    pub game: GameArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Pilot {
    /// The autopilot
    Auto,
    /// The autopilot with a reaction delay, noisy aim and random upgrades
    Novice,
    /// Nobody
    Idle,
    /// A bot: read a line of controls after printing each line of state
    Stdin,
}

/// The outputs of `--record` and `--screenshot`, in that order.
type OutputFiles = [Option<Output>; 2];

/// One game, and the state for the outputs that `args` enables.
struct Simulation<'a> {
    args: &'a SimulateArgs,
    header: ReplayHeader,
    game: Game,
    /// It keeps its default without `--partner`.
    partner: PartnerState,
    /// Present with `--screenshot`.
    view: Option<View>,
    /// Present with `--record`, unless a bot flies.
    recorder: Option<Recorder>,
    /// The controls of each tick, with `--record` if a bot flies: its `load` must rewind the recording.
    history: Vec<Controls>,
    /// Present if states are printed.
    tracker: Option<Tracker>,
}

/// A bot's input, and the games that it has saved. Both outlast a game.
struct Bot<R> {
    lines: ControlLines<R>,
    saves: [Option<Box<SavedGame>>; SAVE_SLOT_COUNT],
}

struct SavedGame {
    seed: u64,
    snapshot: Snapshot,
    partner: PartnerState,
    history: Vec<Controls>,
    tracker: Option<Tracker>,
}

impl<R: BufRead> Bot<R> {
    fn new(input: R) -> Self {
        Self { lines: ControlLines::new(input), saves: Default::default() }
    }
}

/// Returns the header of the first game that `args` describes.
pub fn create_first_header(args: &GameArgs) -> Result<ReplayHeader, Error> {
    let (mode, player_count) = (args.mode.unwrap_or_default(), args.players.unwrap_or(1));
    let header = args.load_overrides()?.create_header(mode, player_count, fastrand::u32(..).into());
    Ok(ReplayHeader { ranked: false, ..header })
}

pub fn run_simulate_command(args: &SimulateArgs) -> Result<(), Error> {
    if args.nearest.is_some() && !should_print_states(args) {
        return Err(Error::Usage("--nearest needs --trace or --pilot stdin, which print states".into()));
    }
    let first_header = create_first_header(&args.game)?;
    check_game_count(&first_header, args.games, "simulate")?;
    let files = &resolve_output_files(args, first_header.seed)?;
    let headers = (0..args.games).map(|game_index| ReplayHeader {
        seed: first_header.seed.wrapping_add(game_index.into()),
        ..first_header
    });
    defer_termination_signals();
    let output = &mut BufWriter::with_capacity(OUTPUT_BUFFER_BYTES, TextOutput::open_for_results(files)?);
    let scores = if should_print_states(args) {
        simulate_sequentially(args, files, headers, output)?
    } else {
        simulate_in_parallel(args, files, headers, output)?
    };
    match args.games {
        1 => {}
        // Standard output must hold only JSON.
        _ if args.json || should_print_states(args) => log_to_stderr(format_score_summary(scores)),
        _ => writeln!(output, "{}", format_score_summary(scores))?,
    }
    Ok(output.flush()?)
}

/// Fails if `game_count` games, each with a seed of its own, cannot have the rest of `header`.
pub fn check_game_count(header: &ReplayHeader, game_count: u32, command: &str) -> Result<(), Error> {
    (game_count == 1 || !header.has_fixed_seed()).ok_or_else(|| {
        let source = if header.daily.is_some() { "--daily" } else { "a challenge" };
        Error::Usage(format!(
            "--games must be 1 for {command} with {source}, which has one seed, found {game_count}"
        ))
    })
}

/// With `--games`, this resolves only the first replay.
fn resolve_output_files(args: &SimulateArgs, first_seed: u64) -> Result<OutputFiles, Error> {
    let rules_path = args.game.rules.as_deref();
    if args.games > 1 && args.screenshot.is_some() {
        return Err(Error::Usage(format!("--games must be 1 with --screenshot, found {}", args.games)));
    }
    if let Some(path) = args.record.as_ref().filter(|_| args.games > 1) {
        check_seeded_output(path, first_seed, rules_path)?;
        return Ok([Some(resolve_seeded_output(path, first_seed, rules_path)?), None]);
    }
    let paths = [("--record", args.record.as_deref()), ("--screenshot", args.screenshot.as_deref())];
    let files = resolve_outputs(paths, &[("--rules", rules_path)])?;
    if should_print_states(args) {
        let text = "standard output, which receives the states of --trace or --pilot stdin";
        for ((option, _), file) in paths.iter().zip(&files) {
            check_not_shared(option, file.as_ref(), STDOUT, text)?;
        }
    }
    Ok(files)
}

fn should_print_states(args: &SimulateArgs) -> bool {
    args.trace || args.pilot == Pilot::Stdin
}

/// Runs games that share standard input and output, and returns their scores.
fn simulate_sequentially(
    args: &SimulateArgs,
    files: &OutputFiles,
    headers: impl Iterator<Item = ReplayHeader>,
    output: &mut impl Write,
) -> Result<Vec<u64>, Error> {
    let stdin = Stream::from_descriptor(STDIN).map_err(ControlsError::Io)?;
    let bot = &mut Bot::new(BufReader::new(stdin));
    let mut scores = Vec::new();
    for header in headers {
        let report = simulate_game(args, files, header, bot, output)?;
        scores.push(report.score);
        if args.json { report.write_line(output, true) } else { output.flush() }?;
        if bot.lines.is_at_end() {
            break;
        }
    }
    Ok(scores)
}

/// Runs games that print only their reports, and returns their scores.
fn simulate_in_parallel(
    args: &SimulateArgs,
    files: &OutputFiles,
    headers: impl ExactSizeIterator<Item = ReplayHeader> + Clone + Send,
    output: &mut impl Write,
) -> Result<Vec<u64>, Error> {
    let worker = |header| simulate_game(args, files, header, &mut Bot::new(io::empty()), &mut io::sink());
    let mut scores = Vec::new();
    let print_report = |result: Result<GameReport, Error>| {
        let report = result?;
        scores.push(report.score);
        report.write_line(output, args.json).map_err(Error::Output)
    };
    parallel_map_ordered(headers, || worker, print_report)?;
    Ok(scores)
}

fn simulate_game(
    args: &SimulateArgs,
    files: &OutputFiles,
    header: ReplayHeader,
    bot: &mut Bot<impl BufRead>,
    output: &mut impl Write,
) -> Result<GameReport, Error> {
    if args.games > 1 {
        // A game that has not started must not replace the replay of an earlier run.
        check_interrupt()?;
    }
    let game = header.create_game();
    let mut simulation = Simulation {
        args,
        header,
        view: args.screenshot.as_ref().map(|_| View::new(&game)),
        recorder: (args.record.is_some() && args.pilot != Pilot::Stdin).then(|| Recorder::new(&header)),
        partner: PartnerState::default(),
        history: Vec::new(),
        tracker: should_print_states(args).then(|| Tracker::new(&game)),
        game,
    };
    let result = run_until_finished(&mut simulation, bot, output);
    // The files are saved even if the bot's input was invalid or a signal arrived.
    save_output_files(&simulation, files)?;
    result.map(|()| GameReport::new(&simulation.header, &simulation.game))
}

fn save_replay(simulation: &Simulation, first_output: &Output) -> Result<(), Error> {
    let Simulation { args, header, game, recorder, history, .. } = simulation;
    let output = match &args.record {
        Some(path) if args.games > 1 => {
            &resolve_seeded_output(path, header.seed, args.game.rules.as_deref())?
        }
        _ => first_output,
    };
    let bytes = match recorder {
        Some(recorder) => recorder.to_finalized_bytes(game),
        None => encode_replay(header, history),
    };
    output
        .write_contents(|file| file.write_all(&bytes))
        .map_err(|error| Error::from_write(&output.path, error))
}

/// Attempts both files, and returns the first error.
fn save_output_files(simulation: &Simulation, [record, screenshot]: &OutputFiles) -> Result<(), Error> {
    let Simulation { args, game, view, .. } = simulation;
    let record_result = record.as_ref().map_or(Ok(()), |output| save_replay(simulation, output));
    let screenshot_result = screenshot.as_ref().zip(view.as_ref()).map_or(Ok(()), |(output, view)| {
        let mut canvas = Canvas::new(args.size);
        draw_game(&mut canvas, view, game, Effects::ALL);
        let result = output.write_contents(|file| write_png(file, &canvas));
        result.map_err(|error| Error::from_write(&output.path, error))
    });
    record_result.and(screenshot_result)
}

/// Steps the game until it is over, the time limit is reached, the bot's input ends or a termination signal arrives.
fn run_until_finished(
    simulation: &mut Simulation,
    bot: &mut Bot<impl BufRead>,
    output: &mut impl Write,
) -> Result<(), Error> {
    let args = simulation.args;
    let tick_limit = args.tick_limit.unwrap_or_else(|| compute_default_tick_limit(&simulation.game.rules));
    // The idle pilot never chooses a card, so nothing would change before the limit.
    let stops_at_offer = args.pilot == Pilot::Idle && args.tick_limit.is_none();
    let is_running =
        |game: &Game| !game.over && game.tick < tick_limit && !(stops_at_offer && is_paused(game));
    let mut novice = Novice::default();
    check_interrupt()?;
    print_state(simulation, output, !is_running(&simulation.game))?;
    while is_running(&simulation.game) {
        let (tick_count, controls) = match args.pilot {
            Pilot::Auto => (1, compute_autopilot_controls(&simulation.game)),
            Pilot::Novice => (1, compute_novice_controls(&simulation.game, &mut novice)),
            Pilot::Idle => (1, Controls::default()),
            Pilot::Stdin => match read_bot_controls(simulation, bot, output)? {
                Some(line) => line,
                None => break,
            },
        };
        for remaining_ticks in (0..tick_count).rev() {
            check_interrupt()?;
            step_simulation(simulation, controls);
            let has_ended = !is_running(&simulation.game);
            if args.trace || has_ended || remaining_ticks == 0 {
                print_state(simulation, output, has_ended)?;
            }
            if has_ended {
                break;
            }
        }
    }
    Ok(())
}

/// Does nothing unless states are printed.
#[inline]
fn print_state(simulation: &mut Simulation, output: &mut impl Write, is_last: bool) -> io::Result<()> {
    let Some(tracker) = &mut simulation.tracker else { return Ok(()) };
    write_state(
        output,
        &simulation.game,
        tracker,
        StateOptions { nearest_count: simulation.args.nearest, is_last },
    )
}

/// Runs and answers the bot's commands up to its next line of controls, and returns that line's tick count and
/// controls. Returns `None` at the end of its input.
fn read_bot_controls(
    simulation: &mut Simulation,
    Bot { lines, saves }: &mut Bot<impl BufRead>,
    output: &mut impl Write,
) -> Result<Option<(u32, Controls)>, Error> {
    loop {
        check_interrupt()?;
        output.flush()?;
        match lines.read(simulation.header.count_controlled_players())? {
            None => return Ok(None),
            Some(BotCommand::Step { tick_count, controls }) => return Ok(Some((tick_count, controls))),
            Some(BotCommand::Reset { seed }) => {
                reset_simulation(simulation, seed.unwrap_or(simulation.header.seed))
            }
            Some(BotCommand::Save(index)) => saves[index] = Some(save_simulation(simulation)),
            Some(BotCommand::Load(index)) => {
                let create_error = || {
                    lines.create_error(format!("save slot {index} is empty; expected `save {index}` first"))
                };
                load_simulation(simulation, saves[index].as_ref().ok_or_else(create_error)?);
            }
        }
        print_state(simulation, output, false)?;
    }
}

fn reset_simulation(simulation: &mut Simulation, seed: u64) {
    let Simulation { header, game, partner, view, history, tracker, .. } = simulation;
    header.seed = seed;
    reset_game(game, seed);
    *partner = PartnerState::default();
    history.clear();
    *tracker = Some(Tracker::new(game));
    *view = view.as_ref().map(|_| View::new(game));
}

fn save_simulation(
    Simulation { header, game, partner, history, tracker, .. }: &Simulation,
) -> Box<SavedGame> {
    let (history, tracker) = (history.clone(), tracker.clone());
    Box::new(SavedGame {
        seed: header.seed,
        snapshot: new_snapshot(game),
        partner: *partner,
        history,
        tracker,
    })
}

fn load_simulation(simulation: &mut Simulation, saved: &SavedGame) {
    let Simulation { header, game, partner, view, history, tracker, .. } = simulation;
    header.seed = saved.seed;
    restore_snapshot(game, &saved.snapshot);
    *partner = saved.partner;
    history.clone_from(&saved.history);
    tracker.clone_from(&saved.tracker);
    *view = view.as_ref().map(|_| View::new(game));
}

pub fn compute_default_tick_limit(rules: &Rules) -> u32 {
    let sector_count = rules.expedition.map_or(0, |expedition| expedition.sector_count);
    DEFAULT_TICK_LIMIT.max(sector_count * DEFAULT_TICKS_PER_SECTOR)
}

#[inline]
fn step_simulation(simulation: &mut Simulation, controls: Controls) {
    let Simulation { args, header, game, partner, view, recorder, history, tracker } = simulation;
    let controls = apply_partner_buttons(game, controls, header.partner, partner);
    step(game, controls);
    if let Some(view) = view {
        update_view(view, game);
    }
    match recorder {
        Some(recorder) => record_tick(recorder, game),
        None if args.record.is_some() => history.push(controls),
        None => {}
    }
    if let Some(tracker) = tracker {
        track_tick(tracker, game);
    }
}
