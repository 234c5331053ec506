//! Encrypts and authenticates messages with ChaCha20-Poly1305, and rejects replayed ones.

use super::Role;
use super::wire::{Buffer, Datagram, Message, Sealed, encode_message};
use chacha20poly1305::{AeadInOut, ChaCha20Poly1305, KeyInit, Nonce};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

pub type Key = [u8; 32];

/// Both directions of a connection.
pub struct Channel {
    pub sealer: Sealer,
    window: ReplayWindow,
}

/// The sending direction. Clones share the sequence number, so that no nonce is used twice.
#[derive(Clone)]
pub struct Sealer {
    cipher: ChaCha20Poly1305,
    role: Role,
    next_sequence_number: Arc<AtomicU64>,
}

/// The sequence numbers received, as in IPsec (RFC 4303).
#[derive(Default)]
struct ReplayWindow {
    highest: u64,
    /// Bit `n` is set if `highest - n` was received.
    received: u128,
}

impl Channel {
    pub fn new(key: Key, role: Role) -> Self {
        let cipher = ChaCha20Poly1305::new(&key.into());
        Self { sealer: Sealer { cipher, role, next_sequence_number: Arc::default() }, window: <_>::default() }
    }
}

/// The sender's role is part of the nonce, so the directions share a key and a reflected datagram fails.
fn create_nonce(sender: Role, sequence_number: u64) -> Nonce {
    let mut nonce = [sender as u8; 12];
    nonce[4..].copy_from_slice(&sequence_number.to_le_bytes());
    nonce.into()
}

/// Encrypts `plaintext` in place.
pub fn seal_bytes<'a>(sealer: &Sealer, plaintext: &'a mut [u8]) -> Sealed<'a> {
    let sequence_number = sealer.next_sequence_number.fetch_add(1, Relaxed);
    let nonce = create_nonce(sealer.role, sequence_number);
    let tag = sealer.cipher.encrypt_inout_detached(&nonce, &[], plaintext.into());
    let tag = tag.expect("a datagram is within the cipher's length limit").into();
    Sealed { sequence_number, tag, ciphertext: plaintext }
}

/// Returns `None` if `message` is too large for a datagram.
pub fn seal_message<'a>(sealer: &Sealer, message: &Message, buffer: &'a mut Buffer) -> Option<Datagram<'a>> {
    Some(Datagram::Sealed(seal_bytes(sealer, encode_message(message, buffer)?)))
}

/// Returns the plaintext of `sealed` if the peer sealed it and it has not been opened before.
pub fn open_bytes<'a>(channel: &mut Channel, sealed: &Sealed, buffer: &'a mut Buffer) -> Option<&'a [u8]> {
    let Channel { sealer, window } = channel;
    let plaintext = buffer.get_mut(..sealed.ciphertext.len())?;
    plaintext.copy_from_slice(sealed.ciphertext);
    let nonce = create_nonce(sealer.role.to_peer(), sealed.sequence_number);
    sealer.cipher.decrypt_inout_detached(&nonce, &[], plaintext.into(), &sealed.tag.into()).ok()?;
    mark_received(window, sealed.sequence_number).then_some(plaintext)
}

/// Returns false if `sequence_number` was already received, or is older than the window.
fn mark_received(window: &mut ReplayWindow, sequence_number: u64) -> bool {
    let to_shift = |distance: u64| u32::try_from(distance).unwrap_or(u32::MAX);
    let highest = window.highest.max(sequence_number);
    let received = window.received.unbounded_shl(to_shift(highest - window.highest));
    let bit = 1_u128.unbounded_shl(to_shift(highest - sequence_number));
    *window = ReplayWindow { highest, received: received | bit };
    bit & !received != 0
}

/// Returns a channel that opens what `sealer` seals.
#[cfg(test)]
pub fn create_peer_channel(sealer: &Sealer) -> Channel {
    Channel { sealer: Sealer { role: sealer.role.to_peer(), ..sealer.clone() }, window: <_>::default() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_peer_opens_a_message_and_only_once() {
        let [mut host, mut guest] = [Role::Host, Role::Guest].map(|role| Channel::new([1; _], role));
        let (mut plaintext, buffer) = (*b"thrust", &mut [0; _]);
        let sealed = seal_bytes(&host.sealer, &mut plaintext);
        assert_ne!(sealed.ciphertext, b"thrust");
        assert_eq!(open_bytes(&mut host, &sealed, buffer), None);
        assert_eq!(open_bytes(&mut Channel::new([2; _], Role::Guest), &sealed, buffer), None);
        assert_eq!(open_bytes(&mut guest, &Sealed { sequence_number: 999, ..sealed }, buffer), None);
        assert_eq!(open_bytes(&mut guest, &Sealed { ciphertext: b"thrust", ..sealed }, buffer), None);
        assert_eq!(open_bytes(&mut guest, &sealed, buffer), Some(&b"thrust"[..]));
        assert_eq!(open_bytes(&mut guest, &sealed, buffer), None);
    }

    #[test]
    fn the_window_accepts_reordering_and_rejects_duplicates() {
        let window = &mut ReplayWindow::default();
        let actual =
            [0, 0, 5, 3, 5, 200, 73, 72, 73, u64::MAX, 201].map(|number| mark_received(window, number));
        assert_eq!(actual, [true, false, true, true, false, true, true, false, false, true, false]);
    }
}
