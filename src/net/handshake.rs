//! Derives a connection's key from the code with SPAKE2, so that captured datagrams do not reveal the code.
//!
//! The guest sends `Hello`, the host replies with `Welcome`, and the guest's first sealed datagram completes the
//! handshake. A `Welcome` lets its receiver test one guess, so the host limits their rate.

use super::channel::{Channel, open_bytes, seal_bytes};
use super::wire::{Datagram, Outbox, Refusal, RequestId, Sealed};
use super::{Code, Entropy, NetError, Role};
use crate::formats::config::sanitize_text;
use chacha20::ChaCha20Rng;
use chacha20::rand_core::{Rng, SeedableRng};
use spake2::{Ed25519Group, Identity, Password, Spake2};
use std::net::SocketAddr;
use std::time::{Duration, Instant};

/// Both sides must have the same text. Increment the protocol number with any change to `wire` or the rollback library.
pub const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), " (protocol 1)");
const MAX_VERSION_CHARS: usize = 40;
pub const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// The period in which an attempt can be completed, and counts against the limits.
pub const ATTEMPT_LIFETIME: Duration = CONNECT_TIMEOUT;
pub const MAX_ATTEMPTS: usize = 32;
pub const MAX_ATTEMPTS_PER_IP_ADDRESS: usize = 5;

/// The host's side, until a guest completes the handshake.
pub struct Listener {
    pub code: Code,
    rng: ChaCha20Rng,
    attempts: Vec<Attempt>,
}

/// A `Hello` that was answered. A retransmission gets the same answer, which permits no further guess.
struct Attempt {
    address: SocketAddr,
    request_id: RequestId,
    start_time: Instant,
    key_share: Vec<u8>,
    channel: Channel,
}

/// The guest's side, until the host's first sealed datagram.
pub struct Connector {
    pub host_address: SocketAddr,
    pub start_time: Instant,
    /// Present after a valid `Welcome`.
    pub channel: Option<Channel>,
    request_id: RequestId,
    key_share: Vec<u8>,
    /// `None` after the first `Welcome`, so that an impostor can test only one guess.
    exchange: Option<Spake2<Ed25519Group>>,
}

impl Listener {
    pub fn new(entropy: Entropy) -> Self {
        let mut rng = ChaCha20Rng::from_seed(entropy);
        Self { code: Code::generate(&mut rng), rng, attempts: Vec::new() }
    }
}

impl Connector {
    pub fn new(host_address: SocketAddr, code: Code, entropy: Entropy, start_time: Instant) -> Self {
        let rng = &mut ChaCha20Rng::from_seed(entropy);
        let (exchange, key_share) = start_exchange(code, Role::Guest, rng);
        let request_id = rng.next_u64().to_le_bytes();
        Self { host_address, start_time, channel: None, request_id, key_share, exchange: Some(exchange) }
    }

    pub fn create_hello(&self) -> Datagram<'_> {
        Datagram::Hello { request_id: self.request_id, version: VERSION, key_share: &self.key_share }
    }
}

/// Returns the state of the exchange, and the key share for the peer.
fn start_exchange(code: Code, role: Role, rng: &mut ChaCha20Rng) -> (Spake2<Ed25519Group>, Vec<u8>) {
    let password = Password::new(code.as_bytes());
    let [guest, host] =
        ["guest", "host"].map(|side| Identity::new(format!("asteroids {VERSION} {side}").as_bytes()));
    match role {
        Role::Guest => Spake2::start_a_with_rng(&password, &guest, &host, rng),
        Role::Host => Spake2::start_b_with_rng(&password, &guest, &host, rng),
    }
}

/// Returns `None` if `peer_key_share` is malformed.
fn finish_exchange(exchange: Spake2<Ed25519Group>, role: Role, peer_key_share: &[u8]) -> Option<Channel> {
    Some(Channel::new(exchange.finish(peer_key_share).ok()?.try_into().ok()?, role))
}

/// Replies to `datagram` if it is a `Hello`.
pub fn answer_hello(
    listener: &mut Listener,
    address: SocketAddr,
    datagram: &Datagram,
    now: Instant,
    outbox: &mut Outbox,
) {
    let &Datagram::Hello { request_id, version, key_share: guest_key_share } = datagram else { return };
    let mut refuse = |refusal| outbox.push_reply(address, &Datagram::Refusal { request_id, refusal });
    if version != VERSION {
        return refuse(Refusal::Version(VERSION));
    }
    let Listener { code, rng, attempts } = listener;
    attempts.retain(|attempt| now - attempt.start_time < ATTEMPT_LIFETIME);
    let is_same_request = |attempt: &Attempt| (attempt.address, attempt.request_id) == (address, request_id);
    let index = attempts.iter().position(is_same_request).unwrap_or(attempts.len());
    if index == attempts.len() {
        let same_ip_count = attempts.iter().filter(|attempt| attempt.address.ip() == address.ip()).count();
        if attempts.len() >= MAX_ATTEMPTS || same_ip_count >= MAX_ATTEMPTS_PER_IP_ADDRESS {
            return refuse(Refusal::RateLimited);
        }
        let (exchange, key_share) = start_exchange(*code, Role::Host, rng);
        // A malformed key share also counts against the limits, which bound the time spent on curve arithmetic.
        let channel = finish_exchange(exchange, Role::Host, guest_key_share)
            .unwrap_or_else(|| Channel::new(std::array::from_fn(|_| rng.next_u32() as u8), Role::Host));
        attempts.push(Attempt { address, request_id, start_time: now, key_share, channel });
    }
    let Attempt { key_share, channel, .. } = &attempts[index];
    let proof = seal_bytes(&channel.sealer, &mut []);
    outbox.push_reply(address, &Datagram::Welcome { request_id, key_share, proof });
}

/// Returns the channel of the attempt from `address` whose key authenticates `sealed`.
pub fn accept_guest(listener: &mut Listener, address: SocketAddr, sealed: &Sealed) -> Option<Channel> {
    let index = listener.attempts.iter_mut().position(|attempt| {
        attempt.address == address && open_bytes(&mut attempt.channel, sealed, &mut [0; _]).is_some()
    })?;
    Some(listener.attempts.swap_remove(index).channel)
}

/// Handles `datagram` if it is a reply to the `Hello` of `connector`.
///
/// The source address is not checked, because a host with several addresses may reply from any of them.
pub fn receive_reply(connector: &mut Connector, datagram: &Datagram) -> Result<(), NetError> {
    match *datagram {
        Datagram::Refusal { request_id, refusal } if request_id == connector.request_id => {
            Err(match refusal {
                Refusal::Version(version) => {
                    NetError::VersionMismatch(sanitize_text(version, MAX_VERSION_CHARS))
                }
                Refusal::RateLimited => NetError::RateLimited,
                Refusal::GameFull => NetError::GameFull,
            })
        }
        Datagram::Welcome { request_id, key_share, proof } if request_id == connector.request_id => {
            let Some(exchange) = connector.exchange.take() else { return Ok(()) };
            let mut channel = finish_exchange(exchange, Role::Guest, key_share).ok_or(NetError::WrongCode)?;
            open_bytes(&mut channel, &proof, &mut [0; _]).ok_or(NetError::WrongCode)?;
            connector.channel = Some(channel);
            Ok(())
        }
        _ => Ok(()),
    }
}
