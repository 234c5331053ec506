//! The command line: its arguments, and a file for each command.

mod args;
mod challenges;
#[cfg(target_os = "linux")]
mod desktop_entry;
mod env;
mod error;
mod online;
mod outputs;
mod parallel;
mod play;
mod replay;
mod report;
mod rules;
mod scores;
mod simulate;

use crate::platform::log_to_stderr;
use crate::platform::signals::terminate_if_interrupted;
use clap::{Parser, Subcommand};
use error::Error;
use std::io::ErrorKind;
use std::process::ExitCode;

/// Asteroids. With no command, play it in a window.
#[derive(Parser)]
#[command(name = "asteroids", version, args_conflicts_with_subcommands = true)]
struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    play: play::PlayArgs,
}

#[derive(Subcommand)]
enum Command {
    /// Play with no window, as fast as possible
    Simulate(simulate::SimulateArgs),
    /// Watch a replay, verify it, or make a GIF of it
    Replay(replay::ReplayArgs),
    /// Host an online game for one other player
    Host(online::HostArgs),
    /// Join an online game
    Join(online::JoinArgs),
    /// Step a batch of games in binary frames, to train a bot
    Env(env::EnvArgs),
    /// List the challenges
    Challenges(challenges::ChallengesArgs),
    /// Print the high scores
    Scores {
        /// Print each score as a line of JSON
        #[arg(long)]
        json: bool,
    },
    /// Print a rule set as commented TOML, to change and play with --rules
    Rules(rules::RulesArgs),
    /// Add the game and its icon to the desktop's application menu
    #[cfg(target_os = "linux")]
    InstallDesktopEntry {
        /// Remove them instead
        #[arg(long)]
        remove: bool,
    },
}

/// Runs the `asteroids` program. The exit status is 0 for success, 1 for a failure and 2 for a usage error.
/// After a termination signal, the command saves its files and the process is killed by that signal.
pub fn run_command_line() -> ExitCode {
    let args = Args::parse();
    let result = match args.command {
        None => play::run_play_command(&args.play),
        Some(Command::Simulate(args)) => simulate::run_simulate_command(&args),
        Some(Command::Replay(args)) => replay::run_replay_command(&args),
        Some(Command::Host(args)) => online::run_host_command(&args),
        Some(Command::Join(args)) => online::run_join_command(&args),
        Some(Command::Env(args)) => env::run_env_command(&args),
        Some(Command::Challenges(args)) => challenges::run_challenges_command(&args),
        Some(Command::Scores { json }) => scores::run_scores_command(json),
        Some(Command::Rules(args)) => rules::run_rules_command(&args),
        #[cfg(target_os = "linux")]
        Some(Command::InstallDesktopEntry { remove }) => desktop_entry::run_desktop_entry_command(remove),
    };
    let exit_code = match result {
        Ok(()) => ExitCode::SUCCESS,
        // A reader such as `head` may close the pipe early, which is not a failure.
        Err(Error::Output(error)) if error.kind() == ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) if error.is_interrupt() => ExitCode::FAILURE,
        Err(error) => {
            log_to_stderr(&error);
            ExitCode::from(if matches!(error, Error::Usage(_) | Error::SameFile(..)) { 2 } else { 1 })
        }
    };
    terminate_if_interrupted();
    exit_code
}
