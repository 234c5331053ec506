//! Online play for two: the handshake, authentication and rollback. It knows no socket, clock or screen.
//!
//! | File | Job |
//! |---|---|
//! | `connection` | the state machine that a caller drives |
//! | `game` | the confirmed and the predicted game; `events` removes repeated events and `checkpoints` detects a desync |
//! | `rollback` | the rollback library, which exchanges and predicts buttons |
//! | `handshake`, `code` | SPAKE2, which derives a key from the host's code |
//! | `channel` | ChaCha20-Poly1305 and the replay window |
//! | `wire`, `setup` | the datagram and message formats, and the transfer of a game's header |
//!
//! # A frame
//!
//! Create a [`Connection`] with [`host_game`] or [`join_game`]. Then, in every frame and every [`Phase`]:
//!
//! 1. Pass each datagram to [`receive_datagram`], and call [`update_connection`].
//! 2. Call [`confirm_tick`] until it returns `None`. It yields each final tick once, already recorded.
//! 3. For each tick that is due, call [`begin_tick`] and, if it returns true, [`predict_tick`] with the local
//!    buttons. That yields the game to present, whose `events` have not been presented before.
//! 4. Send and clear [`Connection::outbox`].
//!
//! `desktop::transport` does steps 1 and 4 with a socket.
//!
//! # Phases
//!
//! ```text
//! Listening  ─┐            ┌─ Paused, PeerPaused, PeerBusy, Interrupted
//!             ├→ Starting → Playing → Finished ─ both request another game ─→ Starting
//! Connecting ─┘
//! ```
//!
//! Any phase can become [`Phase::Ended`], with a [`NetError`] in [`Connection::get_error`]. [`take_game`] then
//! returns the confirmed game and its recorder, to be saved or played on alone.

mod channel;
mod checkpoints;
mod code;
mod connection;
mod error;
mod events;
mod game;
mod handshake;
mod rollback;
mod setup;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod wire;

pub use code::{Code, CodeError};
pub use connection::{
    Connection, Heartbeat, Phase, begin_tick, confirm_tick, host_game, join_game, leave_game,
    offer_next_game, predict_tick, receive_datagram, request_next_game, set_paused, take_game,
    update_connection,
};
pub use error::NetError;
pub use game::{OnlineGame, ShipCorrection};
pub use setup::Setup;
pub use wire::{MAX_DATAGRAM_BYTES, Outbox};

/// The UDP port of an address that names none.
pub const DEFAULT_PORT: u16 = 7979;

/// Bytes from the system's random source. The code and the secret keys of one connection derive from them.
pub type Entropy = [u8; 32];

/// The side of a connection. The discriminant is the index of its player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It listens, and chooses the rules and the seed.
    Host = 0,
    /// It joins with the host's address and code.
    Guest = 1,
}

impl Role {
    /// Returns the index of this side's player, which is also the slot of its ship.
    pub fn to_player_index(self) -> usize {
        self as usize
    }

    fn to_peer(self) -> Self {
        match self {
            Self::Host => Self::Guest,
            Self::Guest => Self::Host,
        }
    }
}
