//! A UDP proxy on the loopback address that delays, drops, duplicates and reorders datagrams.

use std::net::{SocketAddr, UdpSocket};
use std::sync::mpsc::{Sender, TryRecvError, channel};
use std::time::{Duration, Instant};

const MAX_LIFETIME: Duration = Duration::from_mins(1);

/// Dropping it stops its thread.
pub struct Proxy {
    pub address: SocketAddr,
    _stop_sender: Sender<()>,
}

/// Forwards between `host` and one guest, with a round trip of 150 ms, 30 ms of jitter, 5% loss and 5% duplicates.
/// `edit_datagram` can alter each datagram.
pub fn start_proxy(host: SocketAddr, edit_datagram: fn(&mut [u8])) -> Proxy {
    assert!(host.ip().is_loopback());
    let socket = UdpSocket::bind((host.ip(), 0)).unwrap();
    socket.set_read_timeout(Some(Duration::from_millis(2))).unwrap();
    let (address, (stop_sender, stop_receiver)) = (socket.local_addr().unwrap(), channel());
    std::thread::spawn(move || {
        let (start_time, mut rng) = (Instant::now(), fastrand::Rng::with_seed(1));
        let (mut guest, mut queue, mut buffer) = (address, Vec::new(), [0; 2048]);
        while stop_receiver.try_recv() == Err(TryRecvError::Empty) && start_time.elapsed() < MAX_LIFETIME {
            if let Ok((length, source)) = socket.recv_from(&mut buffer) {
                edit_datagram(&mut buffer[..length]);
                guest = if source == host { guest } else { source };
                let copy_count = match rng.u32(..100) {
                    0..5 => 0,
                    5..10 => 2,
                    _ => 1,
                };
                for _ in 0..copy_count {
                    let due_time = Instant::now() + Duration::from_millis(rng.u64(45..=105));
                    queue.push((
                        due_time,
                        if source == host { guest } else { host },
                        buffer[..length].to_vec(),
                    ));
                }
            }
            let now = Instant::now();
            for (_, destination, bytes) in queue.extract_if(.., |(due_time, ..)| *due_time <= now) {
                _ = socket.send_to(&bytes, destination);
            }
        }
    });
    Proxy { address, _stop_sender: stop_sender }
}
