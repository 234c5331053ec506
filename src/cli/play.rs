//! `asteroids` with no subcommand: play in a window.

use super::args::{GameArgs, parse_size};
use super::error::Error;
use super::outputs::{check_not_shared, resolve_outputs};
use crate::app::GameOverrides;
use crate::desktop::storage::paths::{get_progress_path, get_scores_path, get_settings_path};
use crate::desktop::{LaunchOptions, launch_game};
use crate::formats::replay::MAX_REPLAY_BYTES;
use crate::platform::directories::AppDirectories;
use crate::platform::files::{ignore_not_found, read_bytes};
use crate::platform::output::{Output, create_temporary_directory};
use crate::platform::stream::STDERR;
use crate::raster::Size;
use std::io::Write;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct WindowArgs {
    /// The size of the window
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    pub size: Option<Size>,
    /// Fill the screen
    #[arg(long)]
    pub fullscreen: bool,
    /// Start with the sound off
    #[arg(long)]
    pub mute: bool,
}

impl WindowArgs {
    pub fn create_options(&self) -> LaunchOptions {
        LaunchOptions {
            mute: self.mute,
            full_screen: self.fullscreen,
            window_size: self.size,
            ..LaunchOptions::default()
        }
    }
}

#[derive(clap::Args)]
pub struct PlayArgs {
    #[command(flatten)]
    pub window: WindowArgs,
    /// Save a replay of the latest game
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Two players alternate when a ship is lost, in classic or arcade
    #[arg(long, conflicts_with_all = ["players", "partner", "challenge", "daily"])]
    pub turns: bool,
    #[command(flatten)]
    pub game: GameArgs,
}

/// Returns the overrides of the game options and `--turns`. Fails if the selected rules do not allow turns.
fn load_overrides(args: &PlayArgs) -> Result<GameOverrides, Error> {
    let overrides = GameOverrides { turns: args.turns, ..args.game.load_overrides()? };
    let actual = match args.game.select_rules(overrides.rules) {
        _ if !args.turns => return Ok(overrides),
        _ if overrides.challenge.is_some() => "a --rules file that has a [goal] table",
        Some((_, rules)) if rules.versus.is_some() => "versus",
        Some((_, rules)) if !overrides.has_turns(&rules) => "rules without waves",
        _ => return Ok(overrides),
    };
    Err(Error::Usage(format!("--turns needs classic or arcade, found {actual}")))
}

pub fn run_play_command(args: &PlayArgs) -> Result<(), Error> {
    let options = LaunchOptions {
        mode: args.game.mode,
        player_count: args.game.players,
        record_path: args.record.clone(),
        overrides: load_overrides(args)?,
        ..args.window.create_options()
    };
    launch_window(options, args.game.rules.as_deref())
}

/// Opens the window, unless `options.record_path` is one of the game's own files or `rules_path`.
pub fn launch_window(options: LaunchOptions, rules_path: Option<&Path>) -> Result<(), Error> {
    let directories = AppDirectories::find()?;
    let (settings_path, scores_path) = (get_settings_path(&directories), get_scores_path(&directories));
    let progress_path = get_progress_path(&directories);
    let inputs = [
        ("--rules", rules_path),
        ("the settings file", Some(&settings_path)),
        ("the score file", Some(&scores_path)),
        ("the progress file", Some(&progress_path)),
    ];
    let [record] = resolve_outputs([("--record", options.record_path.as_deref())], &inputs)?;
    check_not_shared("--record", record.as_ref(), STDERR, "standard error, which receives warnings")?;
    match record {
        Some(output) if !output.is_replaceable() => launch_recording_to_stream(directories, options, &output),
        _ => Ok(launch_game(directories, options)?),
    }
}

/// Each game replaces the recording, which a stream does not allow. So `output` gets a copy when the window closes.
fn launch_recording_to_stream(
    directories: AppDirectories,
    options: LaunchOptions,
    output: &Output,
) -> Result<(), Error> {
    let to_write_error = |error| Error::from_write(&output.path, error);
    let temporary_directory = create_temporary_directory().map_err(to_write_error)?;
    let path = temporary_directory.path().join("latest.replay");
    let result = launch_game(directories, LaunchOptions { record_path: Some(path.clone()), ..options });
    if let Some(bytes) = ignore_not_found(read_bytes(&path, MAX_REPLAY_BYTES)).map_err(to_write_error)? {
        output.write_contents(|stream| stream.write_all(&bytes)).map_err(to_write_error)?;
    }
    Ok(result?)
}
