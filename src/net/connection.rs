//! The state machine of one side: the handshake, then a series of games with one peer.

use super::channel::{Channel, Sealer, open_bytes, seal_message};
use super::checkpoints::is_desynchronized;
use super::game::{
    OnlineGame, can_predict_tick, poll_game, step_confirmed_game, step_predicted_game, take_skipped_tick,
};
use super::handshake::{CONNECT_TIMEOUT, Connector, Listener, accept_guest, answer_hello, receive_reply};
use super::rollback::{drain_messages, queue_message};
use super::setup::{Fragments, insert_fragment, split_setup};
use super::wire::{
    Buffer, CloseReason, Datagram, Message, Outbox, Refusal, Sealed, Status, decode_datagram, decode_message,
    encode_datagram,
};
use super::{Code, Entropy, NetError, Role, Setup};
use crate::formats::replay::{Recorder, ReplayHeader, format_header};
use crate::sim::{Buttons, Game};
use std::net::SocketAddr;
use std::time::{Duration, Instant};

/// The peer is lost after this long without an authenticated datagram.
pub(super) const PEER_TIMEOUT: Duration = Duration::from_secs(10);
/// The connection is reported as interrupted after this long without one.
const INTERRUPTION_DELAY: Duration = Duration::from_millis(750);
/// The interval between retransmissions of the status, the `Hello` and the setup.
const SEND_INTERVAL: Duration = Duration::from_millis(100);
/// The last status is sent this many times, because nothing acknowledges it.
const CLOSE_REPEAT_COUNT: usize = 5;

/// One side of an online session.
pub struct Connection {
    /// Which side this is.
    pub role: Role,
    /// The current or last game. The next game replaces it, and increments `game_number`.
    pub game: Option<OnlineGame>,
    /// The number of games started.
    pub game_number: u32,
    /// The datagrams to send.
    pub outbox: Outbox,
    stage: Stage,
    /// The host's next game, until the guest requests it.
    next_setup: Option<Setup>,
    requests_next_game: bool,
    is_paused: bool,
    /// The time of the last [`update_connection`].
    now: Instant,
    next_send_time: Instant,
}

enum Stage {
    Listening(Box<Listener>),
    Connecting(Box<Connector>),
    Connected(Peer),
    Ended(NetError),
}

struct Peer {
    address: SocketAddr,
    channel: Channel,
    last_receive_time: Instant,
    status: Status,
    /// Whether a `Busy` is more recent than `status`.
    is_busy: bool,
    /// The sequence number of the latest `Status` or `Busy`. Older ones are ignored.
    status_sequence_number: u64,
    fragments: Fragments,
}

/// What a connection is doing. The game's ticks run only in `Playing` and `Finished`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// The host is waiting for a guest with this code.
    Listening(Code),
    /// The guest is waiting for the host.
    Connecting,
    /// The sides are exchanging the setup of a game.
    Starting,
    /// The game is running.
    Playing,
    /// This side has paused.
    Paused,
    /// Only the peer has paused.
    PeerPaused,
    /// The peer's main loop is blocked, as while its window is dragged.
    PeerBusy,
    /// Nothing is arriving. The peer is lost if this continues for the given time.
    Interrupted(Duration),
    /// The confirmed game has ended. The predicted game can run on without input, as a background.
    Finished,
    /// The connection is closed. See [`Connection::get_error`].
    Ended,
}

/// Creates the datagrams that keep a connection alive while its main loop is blocked. Another thread can own it.
pub struct Heartbeat {
    /// The destination.
    pub address: SocketAddr,
    sealer: Sealer,
}

impl Heartbeat {
    /// Returns a new datagram, which puts the peer in [`Phase::PeerBusy`].
    pub fn create_datagram<'a>(&self, buffer: &'a mut Buffer) -> Option<&'a [u8]> {
        encode_datagram(&seal_message(&self.sealer, &Message::Busy, &mut [0; _])?, buffer)
    }
}

impl Connection {
    fn new(role: Role, stage: Stage, next_setup: Option<Setup>, now: Instant) -> Self {
        Self {
            role,
            game: None,
            game_number: 0,
            outbox: Outbox::new(),
            stage,
            next_setup,
            requests_next_game: true,
            is_paused: false,
            now,
            next_send_time: now,
        }
    }

    /// Returns the phase as of the last [`update_connection`].
    pub fn get_phase(&self) -> Phase {
        let peer = match &self.stage {
            Stage::Listening(listener) => return Phase::Listening(listener.code),
            Stage::Connecting(_) => return Phase::Connecting,
            Stage::Ended(_) => return Phase::Ended,
            Stage::Connected(peer) => peer,
        };
        let silence = self.now - peer.last_receive_time;
        match &self.game {
            Some(game) if game.is_finished() => Phase::Finished,
            _ if silence >= INTERRUPTION_DELAY => Phase::Interrupted(PEER_TIMEOUT.saturating_sub(silence)),
            _ if self.is_paused => Phase::Paused,
            _ if peer.status.is_paused => Phase::PeerPaused,
            _ if peer.is_busy => Phase::PeerBusy,
            Some(game) if game.rollback.is_running() => Phase::Playing,
            _ => Phase::Starting,
        }
    }

    /// Returns the cause of [`Phase::Ended`].
    pub fn get_error(&self) -> Option<&NetError> {
        if let Stage::Ended(error) = &self.stage { Some(error) } else { None }
    }

    /// Returns the latest round-trip time. It is `None` in the first second of a game.
    pub fn get_ping(&self) -> Option<Duration> {
        self.get_peer().and(self.game.as_ref())?.rollback.get_round_trip_time()
    }

    /// Whether both sides have finished the current game with the same hash, so that the peer needs no more input.
    pub fn is_result_agreed(&self) -> bool {
        let finished_game = self.game.as_ref().filter(|game| game.is_finished());
        finished_game
            .zip(self.get_peer_status())
            .is_some_and(|(game, status)| status.checkpoint == game.history[0])
    }

    /// Whether this side has requested another game, which has not started yet.
    pub fn is_next_game_requested(&self) -> bool {
        self.requests_next_game
    }

    /// Whether the peer has requested another game.
    pub fn is_next_game_requested_by_peer(&self) -> bool {
        self.get_peer_status().is_some_and(|status| status.requests_next_game)
    }

    /// Returns `None` unless the peer is connected.
    pub fn create_heartbeat(&self) -> Option<Heartbeat> {
        self.get_peer().map(|peer| Heartbeat { address: peer.address, sealer: peer.channel.sealer.clone() })
    }

    fn get_peer(&self) -> Option<&Peer> {
        if let Stage::Connected(peer) = &self.stage { Some(peer) } else { None }
    }

    /// Returns the peer's status if it describes the current game.
    fn get_peer_status(&self) -> Option<Status> {
        self.get_peer().map(|peer| peer.status).filter(|status| status.game_number == self.game_number)
    }
}

/// Returns a connection that waits for a guest, and then starts a game with `setup`.
pub fn host_game(setup: Setup, entropy: Entropy, now: Instant) -> Connection {
    Connection::new(Role::Host, Stage::Listening(Listener::new(entropy).into()), Some(setup), now)
}

/// Returns a connection that joins the host at `address`.
pub fn join_game(address: SocketAddr, code: Code, entropy: Entropy, now: Instant) -> Connection {
    let connector = Connector::new(address, code, entropy, now);
    Connection::new(Role::Guest, Stage::Connecting(connector.into()), None, now)
}

/// Handles a datagram from `address`. Unless it is part of the handshake or is the peer's, it is dropped.
pub fn receive_datagram(connection: &mut Connection, address: SocketAddr, bytes: &[u8], now: Instant) {
    let result = match decode_datagram(bytes) {
        Some(Datagram::Sealed(sealed)) => receive_sealed(connection, address, &sealed, now),
        Some(datagram) => receive_handshake(connection, address, &datagram, now),
        None => Ok(()),
    };
    close_on_error(connection, result);
}

fn receive_handshake(
    Connection { stage, outbox, role, .. }: &mut Connection,
    address: SocketAddr,
    datagram: &Datagram,
    now: Instant,
) -> Result<(), NetError> {
    match (stage, *datagram) {
        (Stage::Listening(listener), _) => answer_hello(listener, address, datagram, now, outbox),
        (Stage::Connecting(connector), _) => receive_reply(connector, datagram)?,
        (Stage::Connected(peer), Datagram::Hello { request_id, .. })
            if *role == Role::Host && address != peer.address =>
        {
            outbox.push_reply(address, &Datagram::Refusal { request_id, refusal: Refusal::GameFull });
        }
        _ => {}
    }
    Ok(())
}

/// The first authenticated datagram completes the handshake. Its message is dropped, since it is sent again.
fn receive_sealed(
    connection: &mut Connection,
    address: SocketAddr,
    sealed: &Sealed,
    now: Instant,
) -> Result<(), NetError> {
    let buffer = &mut [0; _];
    let new_peer = match &mut connection.stage {
        Stage::Listening(listener) => {
            accept_guest(listener, address, sealed).map(|channel| (address, channel))
        }
        Stage::Connecting(connector) => {
            let channel = connector.channel.take_if(|channel| open_bytes(channel, sealed, buffer).is_some());
            channel.map(|channel| (connector.host_address, channel))
        }
        Stage::Connected(peer) => {
            let Some(plaintext) = open_bytes(&mut peer.channel, sealed, buffer) else { return Ok(()) };
            peer.last_receive_time = now;
            let message = decode_message(plaintext).ok_or_else(|| {
                NetError::InvalidMessage(format!("cannot decode a message of {} bytes", plaintext.len()))
            })?;
            return receive_message(connection, message, sealed.sequence_number, now);
        }
        Stage::Ended(_) => None,
    };
    if let Some((address, channel)) = new_peer {
        connection.next_send_time = now;
        connection.stage = Stage::Connected(Peer {
            address,
            channel,
            last_receive_time: now,
            status: Status::default(),
            is_busy: false,
            status_sequence_number: 0,
            fragments: Fragments::new(),
        });
    }
    Ok(())
}

fn receive_message(
    connection: &mut Connection,
    message: Message,
    sequence_number: u64,
    now: Instant,
) -> Result<(), NetError> {
    let Stage::Connected(peer) = &mut connection.stage else { return Ok(()) };
    let expects_setup = connection.role == Role::Guest && connection.requests_next_game;
    match message {
        Message::Status(status) if sequence_number >= peer.status_sequence_number => {
            (peer.status, peer.is_busy, peer.status_sequence_number) = (status, false, sequence_number);
        }
        Message::Busy if sequence_number >= peer.status_sequence_number => {
            (peer.is_busy, peer.status_sequence_number) = (true, sequence_number);
        }
        Message::SetupFragment(fragment)
            if expects_setup && fragment.game_number == connection.game_number + 1 =>
        {
            if let Some(setup) = insert_fragment(&mut peer.fragments, fragment)? {
                start_game(connection, setup, now);
            }
        }
        Message::Rollback { game_number, bytes } if game_number == connection.game_number => {
            connection.game.as_ref().map_or(Ok(()), |game| queue_message(&game.rollback, bytes))?;
        }
        _ => {}
    }
    Ok(())
}

fn start_game(connection: &mut Connection, setup: Setup, now: Instant) {
    connection.game = Some(OnlineGame::new(setup, connection.role, now));
    connection.game_number += 1;
    (connection.requests_next_game, connection.is_paused, connection.next_send_time) = (false, false, now);
}

/// Processes what was received, runs the timers, and queues the periodic datagrams.
pub fn update_connection(connection: &mut Connection, now: Instant) {
    connection.now = now;
    let result = match &connection.stage {
        Stage::Connecting(connector) if now - connector.start_time >= CONNECT_TIMEOUT => {
            Err(NetError::NoAnswer(connector.host_address))
        }
        Stage::Connected(peer) if now - peer.last_receive_time >= PEER_TIMEOUT => Err(NetError::PeerLost),
        Stage::Connected(_) => update_game(connection, now),
        _ => Ok(()),
    };
    close_on_error(connection, result);
    if now >= connection.next_send_time {
        connection.next_send_time = now + SEND_INTERVAL;
        send_hello(connection);
        send_status(connection, None);
        send_setup(connection);
    }
    send_rollback_messages(connection);
}

fn update_game(connection: &mut Connection, now: Instant) -> Result<(), NetError> {
    if connection.is_next_game_requested_by_peer()
        && let Some(setup) = connection.next_setup.take()
    {
        start_game(connection, setup, now);
    }
    let peer_checkpoint = connection.get_peer_status().and_then(|status| status.checkpoint);
    if let Some(game) = &mut connection.game {
        poll_game(game, now)?;
        if let Some(checkpoint) = peer_checkpoint
            && is_desynchronized(&game.history, game.confirmed.tick, checkpoint)
        {
            return Err(NetError::Desync(checkpoint.tick));
        }
    }
    match connection.get_peer().and_then(|peer| peer.status.close_reason) {
        None => Ok(()),
        Some(CloseReason::Left) => Err(NetError::PeerLeft),
        Some(CloseReason::Desync { tick }) => Err(NetError::Desync(tick)),
        Some(CloseReason::InvalidHeader) => Err(NetError::HeaderRejected),
        Some(CloseReason::InvalidMessage) => Err(NetError::MessageRejected),
    }
}

/// Advances the confirmed game by a tick, records it and returns it. Returns `None` if no further tick is final.
pub fn confirm_tick(connection: &mut Connection) -> Option<&Game> {
    step_confirmed_game(connection.game.as_mut()?)
}

/// Call it once for each tick that is due. Returns false if the tick is dropped, in which case no input must be consumed.
pub fn begin_tick(connection: &mut Connection) -> bool {
    is_tick_allowed(connection)
        && connection.game.as_mut().is_some_and(|game| game.is_finished() || !take_skipped_tick(game))
}

fn is_tick_allowed(connection: &Connection) -> bool {
    match connection.get_phase() {
        Phase::Playing => connection.game.as_ref().is_some_and(can_predict_tick),
        phase => phase == Phase::Finished,
    }
}

/// Advances the predicted game by a tick with the local `buttons`, after a rollback if one is due, and returns it.
///
/// Its `events` are those that no earlier call returned: of this tick, and of the ticks that the rollback corrected.
/// Returns `None` if no tick can run, or the connection failed.
pub fn predict_tick(connection: &mut Connection, buttons: Buttons) -> Option<&Game> {
    let is_allowed = is_tick_allowed(connection);
    let result = step_predicted_game(connection.game.as_mut().filter(|_| is_allowed)?, buttons);
    close_on_error(connection, result);
    send_rollback_messages(connection);
    connection.get_peer().and(connection.game.as_ref()).map(|game| &game.predicted)
}

/// Sets or clears this side's pause. The game runs only while neither side is paused.
pub fn set_paused(connection: &mut Connection, is_paused: bool) {
    if std::mem::replace(&mut connection.is_paused, is_paused) != is_paused {
        send_status(connection, None);
    }
}

/// On the host, requests a game with `setup`. It starts when the guest also requests it.
/// Does nothing outside [`Phase::Finished`].
pub fn offer_next_game(connection: &mut Connection, setup: Setup) {
    if connection.role == Role::Host && connection.get_phase() == Phase::Finished {
        (connection.next_setup, connection.requests_next_game) = (Some(setup), true);
    }
}

/// On the guest, requests the host's next game. Does nothing outside [`Phase::Finished`].
pub fn request_next_game(connection: &mut Connection) {
    connection.requests_next_game |=
        connection.role == Role::Guest && connection.get_phase() == Phase::Finished;
}

/// Ends the connection, and queues the datagrams that tell the peer.
pub fn leave_game(connection: &mut Connection) {
    close_on_error(connection, Err(NetError::Left));
}

/// Leaves, and removes the confirmed game with its header and recorder. Its tick may precede that of the predicted game.
pub fn take_game(connection: &mut Connection) -> Option<(ReplayHeader, Game, Recorder)> {
    leave_game(connection);
    connection.game.take().map(|game| (game.setup.header, game.confirmed, game.recorder))
}

/// Ends the connection if `result` is its first error.
fn close_on_error(connection: &mut Connection, result: Result<(), NetError>) {
    let (Err(error), None) = (result, connection.get_error()) else { return };
    let reason = match error {
        NetError::Desync(tick) => CloseReason::Desync { tick },
        NetError::InvalidHeader(_) => CloseReason::InvalidHeader,
        NetError::InvalidMessage(_) => CloseReason::InvalidMessage,
        _ => CloseReason::Left,
    };
    for _ in 0..CLOSE_REPEAT_COUNT {
        send_status(connection, Some(reason));
    }
    connection.stage = Stage::Ended(error);
}

fn send_hello(connection: &mut Connection) {
    if let Stage::Connecting(connector) = &connection.stage {
        connection.outbox.push(connector.host_address, &connector.create_hello());
    }
}

fn send_status(connection: &mut Connection, close_reason: Option<CloseReason>) {
    let Connection { game_number, is_paused, requests_next_game, .. } = *connection;
    let checkpoint = connection.game.as_ref().and_then(|game| game.history[0]);
    let status = Status { game_number, checkpoint, is_paused, requests_next_game, close_reason };
    send_message(&connection.stage, &mut connection.outbox, &Message::Status(status));
}

/// Sends the setup of the current game if the guest has not started it.
fn send_setup(connection: &mut Connection) {
    let is_pending =
        connection.get_peer().is_some_and(|peer| peer.status.game_number < connection.game_number);
    let Connection { role: Role::Host, game: Some(game), game_number, stage, outbox, .. } = connection else {
        return;
    };
    if is_pending {
        for fragment in split_setup(&format_header(&game.setup.header), game.setup.tick_limit, *game_number) {
            send_message(stage, outbox, &Message::SetupFragment(fragment));
        }
    }
}

fn send_rollback_messages(Connection { game, game_number, stage, outbox, .. }: &mut Connection) {
    let Some(game) = game else { return };
    drain_messages(&game.rollback, |bytes| {
        send_message(stage, outbox, &Message::Rollback { game_number: *game_number, bytes });
    });
}

/// Does nothing unless `stage` has a key.
fn send_message(stage: &Stage, outbox: &mut Outbox, message: &Message) {
    let (address, channel) = match stage {
        Stage::Connected(peer) => (peer.address, Some(&peer.channel)),
        Stage::Connecting(connector) => (connector.host_address, connector.channel.as_ref()),
        Stage::Listening(_) | Stage::Ended(_) => return,
    };
    let buffer = &mut [0; _];
    if let Some(datagram) = channel.and_then(|channel| seal_message(&channel.sealer, message, buffer)) {
        outbox.push(address, &datagram);
    }
}

#[cfg(test)]
pub(super) fn get_sealer(connection: &Connection) -> Option<Sealer> {
    connection.get_peer().map(|peer| peer.channel.sealer.clone())
}
