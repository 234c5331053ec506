//! The rollback library, fortress-rollback, with its socket and its clock replaced by shared data.
//!
//! It is a fork of ggrs, whose 0.13 reads the system clock, decompresses a peer's input without a size limit, and
//! panics on some disconnects and frame numbers.

use super::wire::Buffer;
use super::{NetError, Role};
use crate::sim::{Buttons, Controls, MAX_PLAYERS, TICKS_PER_SECOND};
use fortress_rollback::__internal::message_metadata;
use fortress_rollback::network::codec;
use fortress_rollback::{
    Config, DesyncDetection, FortressError, FortressRequest, Frame, Message, MessageKind, NonBlockingSocket,
    P2PSession, PlayerHandle, ProtocolConfig, SessionBuilder, SessionState, SyncConfig,
};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// The limit on unconfirmed ticks. It covers a one-way delay of 267 ms; beyond that the game slows.
pub const MAX_PREDICTED_TICKS: u32 = 32;
const RETRY_INTERVAL: Duration = Duration::from_millis(50);
/// The limit on the messages of one poll. More are dropped.
const MAX_INCOMING_MESSAGES: usize = 256;
/// The library's own timeout never expires. `connection` detects a lost peer.
const LIBRARY_TIMEOUT: Duration = Duration::from_secs(u32::MAX as u64);

pub struct Rollback {
    session: P2PSession<Types>,
    shared: SharedState,
    role: Role,
    was_running: bool,
}

struct Types;

impl Config for Types {
    /// The bits of [`Buttons`].
    type Input = u8;
    /// A rollback always starts from the confirmed game, so the library holds no snapshots.
    type State = ();
    /// There is one peer.
    type Address = ();
}

/// What the library's socket and clock read and write.
#[derive(Clone)]
struct SharedState(Arc<Mutex<Queues>>);

struct Queues {
    now: Instant,
    incoming: Vec<((), Message)>,
    outgoing: Vec<Message>,
}

impl SharedState {
    fn lock(&self) -> MutexGuard<'_, Queues> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl NonBlockingSocket<()> for SharedState {
    fn send_to(&mut self, message: &Message, (): &()) {
        self.lock().outgoing.push(message.clone());
    }

    fn receive_all_messages(&mut self) -> Vec<((), Message)> {
        std::mem::take(&mut self.lock().incoming)
    }
}

impl Rollback {
    pub fn new(role: Role, now: Instant) -> Self {
        let shared = SharedState(Arc::new(Mutex::new(Queues { now, incoming: vec![], outgoing: vec![] })));
        let session = start_session(role, &shared).expect("the constant configuration is valid");
        Self { session, shared, role, was_running: false }
    }

    /// Whether the library's own handshake is complete.
    pub fn is_running(&self) -> bool {
        self.session.current_state() == SessionState::Running
    }

    pub fn get_round_trip_time(&self) -> Option<Duration> {
        let stats = self.session.network_stats(to_handle(self.role.to_peer())).ok()?;
        Some(Duration::from_millis(stats.ping.try_into().ok()?))
    }

    /// Returns the estimated number of ticks by which this side is ahead of the peer.
    pub fn get_lead_ticks(&self) -> i32 {
        self.session.frames_ahead()
    }
}

fn start_session(role: Role, shared: &SharedState) -> Result<P2PSession<Types>, FortressError> {
    let clock_state = shared.clone();
    SessionBuilder::new()
        .with_num_players(MAX_PLAYERS)?
        .with_fps(TICKS_PER_SECOND as usize)?
        .with_input_delay(0)?
        // The margin makes the library accept every tick that `MAX_PREDICTED_TICKS` allows.
        .with_max_prediction_window(MAX_PREDICTED_TICKS as usize + 2)
        .with_desync_detection_mode(DesyncDetection::Off)
        .with_disconnect_timeout(LIBRARY_TIMEOUT)
        .with_sync_config(SyncConfig {
            num_sync_packets: 1,
            sync_timeout: None,
            sync_retry_interval: RETRY_INTERVAL,
            running_retry_interval: RETRY_INTERVAL,
            ..SyncConfig::default()
        })
        .with_protocol_config(ProtocolConfig {
            // The seed only determines request numbers. `channel` does the authentication.
            protocol_rng_seed: Some(role as u64 + 1),
            clock: Some(Arc::new(move || clock_state.lock().now)),
            ..ProtocolConfig::default()
        })
        .add_local_player(role.to_player_index())?
        .add_remote_player(role.to_peer().to_player_index(), ())?
        .start_p2p_session(shared.clone())
}

fn to_handle(role: Role) -> PlayerHandle {
    PlayerHandle::new(role.to_player_index())
}

fn to_net_error(error: impl ToString) -> NetError {
    NetError::InvalidMessage(error.to_string())
}

fn to_controls(inputs: impl IntoIterator<Item = u8>) -> Result<Controls, NetError> {
    let mut controls = Controls::default();
    for (buttons, bits) in controls.iter_mut().zip(inputs) {
        *buttons = Buttons::from_bits(bits)
            .ok_or_else(|| to_net_error(format!("unknown button bit {}", bits.ilog2())))?;
    }
    Ok(controls)
}

/// Queues an authenticated message for the next [`poll_session`].
pub fn queue_message(rollback: &Rollback, bytes: &[u8]) -> Result<(), NetError> {
    use MessageKind::{Input, InputAck, KeepAlive, QualityReply, QualityReport, SyncReply, SyncRequest};
    let (message, _) = codec::decode_message(bytes).map_err(to_net_error)?;
    // This configuration sends no other kind, and the library would store checksum reports without a limit.
    let (_, kind) = message_metadata(&message);
    if ![SyncRequest, SyncReply, Input, InputAck, QualityReport, QualityReply, KeepAlive].contains(&kind) {
        return Err(to_net_error(format!("unexpected rollback message {kind:?}")));
    }
    let incoming = &mut rollback.shared.lock().incoming;
    if incoming.len() < MAX_INCOMING_MESSAGES {
        incoming.push(((), message));
    }
    Ok(())
}

/// Passes the encoding of each outgoing message to `send`.
pub fn drain_messages(rollback: &Rollback, mut send: impl FnMut(&[u8])) {
    let buffer: &mut Buffer = &mut [0; _];
    for message in rollback.shared.lock().outgoing.drain(..) {
        if let Ok(length) = codec::encode_into(&message, buffer) {
            send(&buffer[..length]);
        }
    }
}

/// Processes the queued messages and the library's timers.
pub fn poll_session(rollback: &mut Rollback, now: Instant) -> Result<(), NetError> {
    rollback.shared.lock().now = now;
    rollback.session.poll_remote_clients();
    rollback.session.events().for_each(drop);
    if rollback.was_running && !rollback.is_running() {
        return Err(to_net_error("it halted the rollback session"));
    }
    rollback.was_running = rollback.is_running();
    Ok(())
}

/// Returns the controls of the tick after `previous_tick`, if both players' buttons are known.
pub fn get_confirmed_controls(rollback: &Rollback, previous_tick: u32) -> Result<Option<Controls>, NetError> {
    let frame = Frame::new(previous_tick.cast_signed());
    if frame > rollback.session.confirmed_frame() {
        return Ok(None);
    }
    to_controls(rollback.session.confirmed_inputs_for_frame(frame).map_err(to_net_error)?).map(Some)
}

/// Submits the local `buttons` of the next tick. Calls `set_controls` with the number and the controls of each
/// earlier tick whose prediction is revised, and then of the next tick.
pub fn advance_session(
    rollback: &mut Rollback,
    buttons: Buttons,
    mut set_controls: impl FnMut(u32, Controls),
) -> Result<(), NetError> {
    let session = &mut rollback.session;
    let mut tick = session.current_frame().as_i32().cast_unsigned();
    let expected_tick = tick + 1;
    session.add_local_input(to_handle(rollback.role), buttons.to_bits()).map_err(to_net_error)?;
    for request in session.advance_frame().map_err(to_net_error)? {
        match request {
            FortressRequest::SaveGameState { cell, frame } => _ = cell.save(frame, Some(()), None),
            FortressRequest::LoadGameState { frame, .. } => tick = frame.as_i32().cast_unsigned(),
            FortressRequest::AdvanceFrame { inputs } => {
                tick += 1;
                set_controls(tick, to_controls(inputs.into_iter().map(|(bits, _)| bits))?);
            }
        }
    }
    if tick != expected_tick {
        return Err(to_net_error(format!(
            "expected the rollback session at tick {expected_tick}, found {tick}"
        )));
    }
    Ok(())
}
