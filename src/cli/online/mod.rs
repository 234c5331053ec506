//! `asteroids host` and `asteroids join`.

mod headless;

use super::args::{GameArgs, parse_seconds};
use super::error::Error;
use super::outputs::resolve_outputs;
use super::play::{WindowArgs, launch_window};
use crate::app::GameOverrides;
use crate::desktop::transport::Transport;
use crate::desktop::{LaunchOptions, OnlineStart};
use crate::formats::replay::ReplayHeader;
use crate::net::{Code, DEFAULT_PORT, NetError, Setup};
use crate::platform::socket::{SocketError, resolve_address};
use crate::sim::MAX_PLAYERS;
use headless::run_headless;
use std::net::SocketAddr;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct HostArgs {
    /// The local address to listen on; port 0 takes a free one [default: port 7979 of every interface]
    #[arg(long, value_name = "ADDRESS:PORT")]
    bind: Option<String>,
    #[command(flatten)]
    net: NetArgs,
    #[command(flatten)]
    game: GameArgs,
}

#[derive(clap::Args)]
pub struct JoinArgs {
    /// The host's IP address or name, and its port [default port: 7979]
    #[arg(value_name = "ADDRESS[:PORT]")]
    address: String,
    /// The code that the host shows
    #[arg(long)]
    code: Code,
    #[command(flatten)]
    net: NetArgs,
}

#[derive(clap::Args)]
struct NetArgs {
    /// Save a replay
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Play with no window, in real time
    #[arg(long, conflicts_with_all = ["size", "fullscreen", "mute"])]
    headless: bool,
    /// Who flies this side's ship
    #[arg(long, default_value = "auto", ignore_case = true, requires = "headless")]
    pilot: Pilot,
    /// Stop after this much game time; the host's limit ends the game for both
    #[arg(long = "seconds", value_name = "S", value_parser = parse_seconds, requires = "headless")]
    tick_limit: Option<u32>,
    /// Print the address and the result as lines of JSON
    #[arg(long, requires = "headless")]
    json: bool,
    #[command(flatten)]
    window: WindowArgs,
}

impl NetArgs {
    fn create_options(&self, online: OnlineStart) -> LaunchOptions {
        LaunchOptions {
            online: Some(online),
            record_path: self.record.clone(),
            ..self.window.create_options()
        }
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Pilot {
    /// The autopilot
    Auto,
    /// Nobody
    Idle,
}

#[derive(Debug, thiserror::Error)]
pub enum OnlineError {
    #[error(transparent)]
    Socket(#[from] SocketError),
    #[error(transparent)]
    Connection(#[from] NetError),
}

pub fn run_host_command(args: &HostArgs) -> Result<(), Error> {
    let overrides = args.game.load_overrides()?;
    let setup = Setup { header: create_header(&args.game, &overrides)?, tick_limit: args.net.tick_limit };
    let bind_address = args.bind.as_deref().map(parse_address).transpose()?;
    if !args.net.headless {
        let options = args.net.create_options(OnlineStart::Host(bind_address));
        return launch_window(
            LaunchOptions { mode: args.game.mode, overrides, ..options },
            args.game.rules.as_deref(),
        );
    }
    let files = resolve_outputs(
        [("--record", args.net.record.as_deref())],
        &[("--rules", args.game.rules.as_deref())],
    )?;
    let (transport, connection) = Transport::open_host(bind_address, setup).map_err(OnlineError::from)?;
    run_headless(&args.net, &files, transport, connection)
}

/// Returns the header of an unranked game. Fails if `args` selects a game for one player.
fn create_header(args: &GameArgs, overrides: &GameOverrides) -> Result<ReplayHeader, Error> {
    if args.partner.is_some() {
        return Err(Error::Usage(
            "--partner cannot be used with host: the guest flies the second ship".into(),
        ));
    }
    let (mode, players) = (args.mode.unwrap_or_default(), args.players.unwrap_or(MAX_PLAYERS as u32));
    let header = overrides.create_header(mode, players, fastrand::u32(..).into());
    if header.players as usize != MAX_PLAYERS {
        let message = format!("an online game must have {MAX_PLAYERS} players, found {}", header.players);
        return Err(Error::Usage(message));
    }
    Ok(ReplayHeader { ranked: false, ..header })
}

pub fn run_join_command(args: &JoinArgs) -> Result<(), Error> {
    let address = parse_address(&args.address)?;
    if !args.net.headless {
        return launch_window(
            args.net.create_options(OnlineStart::Join(args.address.clone(), args.code)),
            None,
        );
    }
    let files = resolve_outputs([("--record", args.net.record.as_deref())], &[])?;
    let (transport, connection) = Transport::open_guest(address, args.code).map_err(OnlineError::from)?;
    run_headless(&args.net, &files, transport, connection)
}

fn parse_address(text: &str) -> Result<SocketAddr, Error> {
    resolve_address(text, DEFAULT_PORT).map_err(|error| match error {
        SocketError::InvalidAddress(_) => Error::Usage(error.to_string()),
        _ => OnlineError::from(error).into(),
    })
}
