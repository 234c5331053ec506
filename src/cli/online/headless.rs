//! One online game with no window, in real time.

use super::{NetArgs, OnlineError, Pilot};
use crate::app::FramePacer;
use crate::autopilot::compute_player_buttons;
use crate::cli::error::Error;
use crate::cli::outputs::TextOutput;
use crate::cli::report::GameReport;
use crate::desktop::transport::Transport;
use crate::net::{
    Connection, NetError, OnlineGame, Phase, begin_tick, confirm_tick, leave_game, predict_tick, take_game,
};
use crate::platform::output::Output;
use crate::platform::signals::{check_interrupt, defer_termination_signals};
use crate::sim::{Buttons, TICKS_PER_SECOND};
use std::io::Write;
use std::time::Instant;

const FRAME_RATE: f32 = TICKS_PER_SECOND as f32;

/// Plays until the game or the connection ends. Then saves and prints the confirmed game, if one started.
pub fn run_headless(
    args: &NetArgs,
    files @ [record]: &[Option<Output>; 1],
    mut transport: Transport,
    mut connection: Connection,
) -> Result<(), Error> {
    defer_termination_signals();
    let output = &mut TextOutput::open_for_results(files)?;
    if let Phase::Listening(code) = connection.get_phase() {
        let address = transport.host_address;
        let line = if args.json {
            format!(r#"{{"address":"{address}","code":"{code}"}}"#)
        } else {
            format!("Waiting for the other player to run: asteroids join {address} --code {code}")
        };
        // One write, so that a reader never sees part of the line.
        output.write_all((line + "\n").as_bytes())?;
    }

    let result = run_frames(args, &mut transport, &mut connection);
    leave_game(&mut connection);
    transport.send_datagrams(&mut connection);

    let Some((header, game, recorder)) = take_game(&mut connection) else { return result };
    let record_result = record.as_ref().map_or(Ok(()), |record| {
        let result = record.write_contents(|file| file.write_all(&recorder.to_finalized_bytes(&game)));
        result.map_err(|error| Error::from_write(&record.path, error))
    });
    let report_result = GameReport::new(&header, &game).write_line(output, args.json);
    record_result.and(result).and(report_result.map_err(Error::Output))
}

fn run_frames(args: &NetArgs, transport: &mut Transport, connection: &mut Connection) -> Result<(), Error> {
    let (start_time, mut pacer) = (Instant::now(), FramePacer::default());
    loop {
        check_interrupt()?;
        transport.receive_datagrams(connection);
        while !is_at_local_limit(args, connection) && confirm_tick(connection).is_some() {}
        if let Some(result) = find_outcome(args, connection) {
            return Ok(result.map_err(OnlineError::from)?);
        }
        for _ in 0..pacer.take_step(start_time.elapsed(), FRAME_RATE).tick_count {
            if begin_tick(connection) {
                predict_tick(connection, compute_buttons(args.pilot, connection));
            }
        }
        transport.send_datagrams(connection);
        std::thread::sleep(pacer.get_next_frame_time(FRAME_RATE).saturating_sub(start_time.elapsed()));
    }
}

fn compute_buttons(pilot: Pilot, connection: &Connection) -> Buttons {
    match (pilot, &connection.game) {
        (Pilot::Auto, Some(game)) => {
            compute_player_buttons(&game.predicted, connection.role.to_player_index())
        }
        _ => Buttons::NONE,
    }
}

/// Whether a guest's `--seconds` has passed before the end of the host's game.
fn is_at_local_limit(args: &NetArgs, connection: &Connection) -> bool {
    connection
        .game
        .as_ref()
        .is_some_and(|game| !game.is_finished() && Some(game.confirmed.tick) == args.tick_limit)
}

/// Returns `None` while the game must continue. A finished side stays until the peer has all of its input.
fn find_outcome(args: &NetArgs, connection: &Connection) -> Option<Result<(), NetError>> {
    let is_finished = connection.game.as_ref().is_some_and(OnlineGame::is_finished);
    match connection.get_error() {
        Some(NetError::PeerLeft | NetError::PeerLost) if is_finished => Some(Ok(())),
        Some(error) => Some(Err(error.clone())),
        None => (is_at_local_limit(args, connection) || connection.is_result_agreed()).then_some(Ok(())),
    }
}
