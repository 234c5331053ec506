//! The causes that end a connection.

use super::connection::PEER_TIMEOUT;
use super::handshake::{ATTEMPT_LIFETIME, CONNECT_TIMEOUT, VERSION};
use crate::formats::replay::ReplayError;
use std::net::SocketAddr;

/// Why a connection ended.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NetError {
    /// The host at this address did not complete the handshake.
    #[error(
        "no answer from {0} in {seconds} s; check the address, and that the host's UDP port is reachable",
        seconds = CONNECT_TIMEOUT.as_secs()
    )]
    NoAnswer(SocketAddr),
    /// The host has this version.
    #[error("different version: the host has {0}, and this is {VERSION}; both players need the same version")]
    VersionMismatch(String),
    /// The host has a different code.
    #[error("wrong code; use the code that the host shows")]
    WrongCode,
    /// The host is limiting the rate of guesses.
    #[error("too many attempts to join; try again in {} s", ATTEMPT_LIFETIME.as_secs())]
    RateLimited,
    /// The host already has a guest.
    #[error("the game is full: the host already has a second player")]
    GameFull,
    /// The host's rules or seed failed validation.
    #[error("cannot play the host's game: {0}")]
    InvalidHeader(ReplayError),
    /// The guest could not use the rules or seed.
    #[error("the other player's program rejected the rules; both players need the same version")]
    HeaderRejected,
    /// The peer sent the described invalid data.
    #[error("invalid message from the other player: {0}")]
    InvalidMessage(String),
    /// The peer received invalid data.
    #[error("the other player's program rejected a message; both players need the same version")]
    MessageRejected,
    /// The two games differ at this tick.
    #[error("desync: the two games have different states at tick {0}; both players need the same build")]
    Desync(u32),
    /// The peer stopped sending.
    #[error("lost the other player: nothing received for {} s", PEER_TIMEOUT.as_secs())]
    PeerLost,
    /// The peer called [`leave_game`](super::leave_game).
    #[error("the other player left the game")]
    PeerLeft,
    /// This side called [`leave_game`](super::leave_game).
    #[error("you left the game")]
    Left,
}
