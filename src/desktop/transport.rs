//! Moves datagrams between a socket and a [`Connection`], and gives it the time.

use crate::net::{
    Code, Connection, DEFAULT_PORT, Heartbeat, MAX_DATAGRAM_BYTES, Phase, Setup, host_game, join_game,
    receive_datagram, update_connection,
};
use crate::platform::socket::{
    SocketError, bind_all_interfaces, bind_for_peer, bind_socket, find_reachable_address, read_entropy,
};
use std::io::ErrorKind;
use std::net::{SocketAddr, UdpSocket};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::time::{Duration, Instant};

/// Limits the time that a flood of datagrams can take from one frame.
const MAX_DATAGRAMS_PER_FRAME: usize = 2048;
/// A heartbeat is sent each time that this passes without a frame.
const HEARTBEAT_INTERVAL: Duration = Duration::from_millis(300);

/// The socket of one connection. Dropping it closes the socket.
pub struct Transport {
    /// The host's address, as a guest would type it.
    pub host_address: SocketAddr,
    socket: Arc<UdpSocket>,
    /// Signals each frame to the heartbeat thread, which exits when this is dropped.
    frame_sender: Option<SyncSender<()>>,
}

impl Transport {
    /// Listens on `bind_address`, or else on `DEFAULT_PORT` of every interface.
    pub fn open_host(
        bind_address: Option<SocketAddr>,
        setup: Setup,
    ) -> Result<(Self, Connection), SocketError> {
        let socket = bind_address.map_or_else(|| bind_all_interfaces(DEFAULT_PORT), bind_socket)?;
        let local_address = socket.local_addr().expect("a bound socket has an address");
        let transport = Self::new(socket, find_reachable_address(local_address));
        Ok((transport, host_game(setup, read_entropy()?, Instant::now())))
    }

    /// Starts to join the host at `host_address`.
    pub fn open_guest(host_address: SocketAddr, code: Code) -> Result<(Self, Connection), SocketError> {
        let transport = Self::new(bind_for_peer(host_address)?, host_address);
        Ok((transport, join_game(host_address, code, read_entropy()?, Instant::now())))
    }

    fn new(socket: UdpSocket, host_address: SocketAddr) -> Self {
        Self { host_address, socket: socket.into(), frame_sender: None }
    }

    /// Passes the waiting datagrams to `connection`, and updates it. Call it at the start of every frame.
    pub fn receive_datagrams(&mut self, connection: &mut Connection) {
        // The extra byte distinguishes an oversized datagram, which the system truncates.
        let mut buffer = [0; MAX_DATAGRAM_BYTES + 1];
        let now = Instant::now();
        for _ in 0..MAX_DATAGRAMS_PER_FRAME {
            match self.socket.recv_from(&mut buffer) {
                Ok((length, address)) => receive_datagram(connection, address, &buffer[..length], now),
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                // Windows reports an unreachable port and an oversized datagram as errors.
                Err(_) => {}
            }
        }
        update_connection(connection, now);
    }

    /// Sends the outbox of `connection`. Call it after the ticks of every frame, and after leaving.
    pub fn send_datagrams(&mut self, connection: &mut Connection) {
        for (address, bytes) in connection.outbox.iter() {
            // A failure is equivalent to a lost datagram.
            _ = self.socket.send_to(bytes, address);
        }
        connection.outbox.clear();
        match &self.frame_sender {
            Some(_) if connection.get_phase() == Phase::Ended => self.frame_sender = None,
            Some(sender) => _ = sender.try_send(()),
            None => {
                self.frame_sender =
                    connection.create_heartbeat().map(|heartbeat| self.spawn_heartbeat_thread(heartbeat))
            }
        }
    }

    /// Windows and macOS block the main loop while a window is dragged, for longer than the peer's timeout.
    fn spawn_heartbeat_thread(&self, heartbeat: Heartbeat) -> SyncSender<()> {
        let ((sender, receiver), socket) = (sync_channel(1), Arc::downgrade(&self.socket));
        let send_datagram = move || {
            let buffer = &mut [0; _];
            socket.upgrade()?.send_to(heartbeat.create_datagram(buffer)?, heartbeat.address).ok()
        };
        // If no thread can be created, only a blocked main loop is affected.
        _ = std::thread::Builder::new().name("heartbeat".into()).spawn(move || {
            while wait_for_missed_frame(&receiver) {
                send_datagram();
            }
        });
        sender
    }
}

/// Returns true after `HEARTBEAT_INTERVAL` without a frame, or false when the sender is dropped.
fn wait_for_missed_frame(frames: &Receiver<()>) -> bool {
    loop {
        if let Err(error) = frames.recv_timeout(HEARTBEAT_INTERVAL) {
            return error == RecvTimeoutError::Timeout;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::replay::ReplayHeader;
    use crate::modes::Mode;

    /// Runs frames on `sides` until all of them are in `expected`.
    fn wait_until_phase(sides: &mut [(Transport, Connection)], expected: Phase) {
        let deadline = Instant::now() + Duration::from_secs(9);
        while sides.iter().any(|(_, connection)| connection.get_phase() != expected) {
            assert!(Instant::now() < deadline, "timeout while waiting for {expected:?}");
            for (transport, connection) in &mut *sides {
                transport.receive_datagrams(connection);
                transport.send_datagrams(connection);
            }
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    #[test]
    fn a_blocked_main_loop_keeps_sending_heartbeats() {
        let setup = Setup { header: ReplayHeader::new(Mode::Classic, 2, 1), tick_limit: None };
        let host = Transport::open_host(Some("127.0.0.1:0".parse().unwrap()), setup).unwrap();
        let Phase::Listening(code) = host.1.get_phase() else { panic!("expected a listening host") };
        let guest = Transport::open_guest(host.0.host_address, code).unwrap();
        let mut sides = [host, guest];
        wait_until_phase(&mut sides, Phase::Playing);
        wait_until_phase(&mut sides[..1], Phase::PeerBusy);
        wait_until_phase(&mut sides, Phase::Playing);
    }
}
