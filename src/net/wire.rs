//! The formats of datagrams, and of the messages that sealed datagrams carry. Both are encoded with postcard.
//!
//! Decoded values borrow from their input, so a corrupt length prefix causes no allocation.

use super::checkpoints::Checkpoint;
use serde::{Deserialize, Serialize};
use std::net::SocketAddr;

/// The size limit of a datagram. With its headers it fits the minimum MTU of IPv6.
pub const MAX_DATAGRAM_BYTES: usize = 1200;
/// The size limit of an encoded [`Message`], which leaves room for the fields of [`Datagram::Sealed`].
pub const MAX_MESSAGE_BYTES: usize = MAX_DATAGRAM_BYTES - 48;
/// A [`Datagram::Hello`] is padded to this size, which no reply exceeds.
pub const HELLO_BYTES: usize = 128;
const MAGIC: &[u8; 4] = b"ASTR";
const OUTBOX_CAPACITY: usize = 256;

pub type Buffer = [u8; MAX_DATAGRAM_BYTES];
/// A random value that a reply repeats, so that only a receiver of the request can answer it.
pub type RequestId = [u8; 8];

/// The encodings of `Hello` and [`Refusal::Version`] never change, so that any two versions can report a mismatch.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Datagram<'a> {
    Hello {
        request_id: RequestId,
        version: &'a str,
        key_share: &'a [u8],
    },
    Refusal {
        request_id: RequestId,
        refusal: Refusal<'a>,
    },
    /// `proof` authenticates an empty plaintext with the host's key.
    Welcome {
        request_id: RequestId,
        key_share: &'a [u8],
        proof: Sealed<'a>,
    },
    Sealed(Sealed<'a>),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Refusal<'a> {
    /// The host's version.
    Version(&'a str),
    RateLimited,
    GameFull,
}

/// An encrypted and authenticated plaintext.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sealed<'a> {
    pub sequence_number: u64,
    pub tag: [u8; 16],
    pub ciphertext: &'a [u8],
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Message<'a> {
    Status(Status),
    /// The sender's main loop is blocked.
    Busy,
    SetupFragment(#[serde(borrow)] SetupFragment<'a>),
    /// A message of the rollback library.
    Rollback {
        game_number: u32,
        bytes: &'a [u8],
    },
}

/// The state of one side. It is sent periodically and the latest wins, so it needs no acknowledgement.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Status {
    /// The number of games started on this connection.
    pub game_number: u32,
    /// The latest checkpoint of the current game.
    pub checkpoint: Option<Checkpoint>,
    pub is_paused: bool,
    /// Whether the sender is ready for the game after `game_number`.
    pub requests_next_game: bool,
    pub close_reason: Option<CloseReason>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum CloseReason {
    Left,
    Desync { tick: u32 },
    InvalidHeader,
    InvalidMessage,
}

/// A part of a header's text.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SetupFragment<'a> {
    pub game_number: u32,
    pub tick_limit: Option<u32>,
    pub index: u8,
    pub count: u8,
    pub bytes: &'a [u8],
}

/// Returns `None` if the encoding of `datagram` does not fit `buffer`.
pub fn encode_datagram<'a>(datagram: &Datagram, buffer: &'a mut Buffer) -> Option<&'a [u8]> {
    buffer[..HELLO_BYTES].fill(0);
    buffer[..MAGIC.len()].copy_from_slice(MAGIC);
    let length = MAGIC.len() + postcard::to_slice(datagram, &mut buffer[MAGIC.len()..]).ok()?.len();
    let min_length = if matches!(datagram, Datagram::Hello { .. }) { HELLO_BYTES } else { 0 };
    Some(&buffer[..length.max(min_length)])
}

/// Returns `None` if `bytes` is oversized or malformed, or is a `Hello` without its padding.
pub fn decode_datagram(bytes: &[u8]) -> Option<Datagram<'_>> {
    let (datagram, padding) = postcard::take_from_bytes(bytes.strip_prefix(MAGIC)?).ok()?;
    let has_valid_padding = match datagram {
        Datagram::Hello { .. } => bytes.len() >= HELLO_BYTES,
        _ => padding.is_empty(),
    };
    (has_valid_padding && bytes.len() <= MAX_DATAGRAM_BYTES).then_some(datagram)
}

/// Returns `None` if the encoding of `message` exceeds `MAX_MESSAGE_BYTES`.
pub fn encode_message<'a>(message: &Message, buffer: &'a mut Buffer) -> Option<&'a mut [u8]> {
    let length = postcard::to_slice(message, &mut buffer[..MAX_MESSAGE_BYTES]).ok()?.len();
    Some(&mut buffer[..length])
}

pub fn decode_message(bytes: &[u8]) -> Option<Message<'_>> {
    postcard::from_bytes_exact(bytes).ok()
}

/// The datagrams that are waiting to be sent. When it is full it drops new ones, as a network would.
pub struct Outbox {
    datagrams: Vec<(SocketAddr, Buffer, usize)>,
}

impl Outbox {
    pub(super) fn new() -> Self {
        Self { datagrams: Vec::with_capacity(OUTBOX_CAPACITY) }
    }

    /// Returns the destination and the bytes of each datagram, in order.
    pub fn iter(&self) -> impl Iterator<Item = (SocketAddr, &[u8])> {
        self.datagrams.iter().map(|(address, buffer, length)| (*address, &buffer[..*length]))
    }

    /// Removes every datagram.
    pub fn clear(&mut self) {
        self.datagrams.clear();
    }

    pub(super) fn push(&mut self, address: SocketAddr, datagram: &Datagram) {
        let mut buffer = [0; _];
        if self.datagrams.len() < OUTBOX_CAPACITY
            && let Some(length) = encode_datagram(datagram, &mut buffer).map(<[u8]>::len)
        {
            self.datagrams.push((address, buffer, length));
        }
    }

    /// Queues a reply to an unauthenticated sender. Such replies cannot displace the datagrams of a game.
    pub(super) fn push_reply(&mut self, address: SocketAddr, datagram: &Datagram) {
        if self.datagrams.len() < OUTBOX_CAPACITY / 8 {
            self.push(address, datagram);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn hello_and_version_refusal_have_fixed_encodings() {
        let hello = Datagram::Hello { request_id: *b"abcdefgh", version: "v1", key_share: b"key" };
        let mut expected = b"ASTR\0abcdefgh\x02v1\x03key".to_vec();
        assert_eq!(decode_datagram(&expected), None);
        expected.resize(HELLO_BYTES, 0);
        assert_eq!(encode_datagram(&hello, &mut [0xff; _]), Some(&expected[..]));
        assert_eq!(decode_datagram(&expected), Some(hello));
        expected.resize(MAX_DATAGRAM_BYTES + 1, 0);
        assert_eq!(decode_datagram(&expected), None);

        let refusal = Datagram::Refusal { request_id: *b"abcdefgh", refusal: Refusal::Version("v2") };
        assert_eq!(encode_datagram(&refusal, &mut [0; _]), Some(&b"ASTR\x01abcdefgh\0\x02v2"[..]));
    }

    #[test]
    fn the_largest_message_fits_a_datagram() {
        let sealed = Sealed { sequence_number: u64::MAX, tag: [0; _], ciphertext: &[0; MAX_MESSAGE_BYTES] };
        assert!(encode_datagram(&Datagram::Sealed(sealed), &mut [0; _]).is_some());
    }

    proptest! {
        #![proptest_config(crate::seeded(3000))]
        #[test]
        fn any_bytes_are_rejected_or_round_trip(
            bytes in prop::collection::vec(prop_oneof![4 => 0..4_u8, 1 => any::<u8>()], 0..24),
            padding in prop::sample::select(&[0, 16, HELLO_BYTES][..]),
        ) {
            let mut buffer = [0; _];
            if let Some(message) = decode_message(&bytes) {
                prop_assert_eq!(decode_message(encode_message(&message, &mut buffer).unwrap()), Some(message));
            }
            let bytes = [&MAGIC[..], &bytes, &vec![0; padding]].concat();
            if let Some(datagram) = decode_datagram(&bytes) {
                prop_assert_eq!(decode_datagram(encode_datagram(&datagram, &mut buffer).unwrap()), Some(datagram));
            }
        }
    }
}
