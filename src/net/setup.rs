//! Transfers the header of a game from the host to the guest, as the text that a replay stores.

use super::NetError;
use super::wire::SetupFragment;
use crate::formats::replay::{ReplayError, ReplayHeader, parse_header};
use crate::sim::MAX_PLAYERS;

const FRAGMENT_BYTES: usize = 1024;
const MAX_FRAGMENT_COUNT: u8 = 32;

/// The parameters of an online game, which the host chooses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Setup {
    /// The rules and the seed. `players` must be 2.
    pub header: ReplayHeader,
    /// The tick at which the game is finished even if it is not over.
    pub tick_limit: Option<u32>,
}

/// The fragments received so far, by index.
pub type Fragments = Vec<Option<Vec<u8>>>;

/// Splits `header_text` into the fragments of game `game_number`.
pub fn split_setup(
    header_text: &str,
    tick_limit: Option<u32>,
    game_number: u32,
) -> impl Iterator<Item = SetupFragment<'_>> {
    let chunks = header_text.as_bytes().chunks(FRAGMENT_BYTES);
    let count = u8::try_from(chunks.len()).unwrap_or(u8::MAX);
    (0..count).zip(chunks).map(move |(index, bytes)| SetupFragment {
        game_number,
        tick_limit,
        index,
        count,
        bytes,
    })
}

/// Stores `fragment`. When it is the last one missing, empties `fragments` and returns the validated setup.
pub fn insert_fragment(
    fragments: &mut Fragments,
    fragment: SetupFragment,
) -> Result<Option<Setup>, NetError> {
    let SetupFragment { index, count, bytes, tick_limit, .. } = fragment;
    if index >= count || count > MAX_FRAGMENT_COUNT {
        return Err(NetError::InvalidMessage(format!(
            "expected a fragment index < count <= {MAX_FRAGMENT_COUNT}, found index {index} and count {count}"
        )));
    }
    fragments.resize(count.into(), None);
    fragments[usize::from(index)] = Some(bytes.into());
    if fragments.contains(&None) {
        return Ok(None);
    }
    let bytes: Vec<u8> = fragments.drain(..).flatten().flatten().collect();
    let header = parse_remote_header(&String::from_utf8_lossy(&bytes)).map_err(NetError::InvalidHeader)?;
    Ok(Some(Setup { header, tick_limit }))
}

fn parse_remote_header(text: &str) -> Result<ReplayHeader, ReplayError> {
    let header = parse_header(text)?;
    if header.players as usize != MAX_PLAYERS {
        return Err(ReplayError::Corrupt(format!(
            "`players` must be {MAX_PLAYERS}, found {}",
            header.players
        )));
    }
    if header.partner.is_some() {
        return Err(ReplayError::Corrupt(
            "`partner` must be absent, because the guest flies the second ship".into(),
        ));
    }
    Ok(ReplayHeader { ranked: header.ranked && is_standard_game(&header), ..header })
}

/// Whether `header` is an ordinary game of its mode, at any tier and with any hull. No other enters the guest's scores.
fn is_standard_game(header: &ReplayHeader) -> bool {
    let mut expected = ReplayHeader::new(header.mode, header.players, header.seed);
    if let (Some(expected), Some(actual)) = (&mut expected.rules.expedition, header.rules.expedition) {
        (expected.tier, expected.hull) = (actual.tier, actual.hull);
    }
    *header == ReplayHeader { layout: header.layout, ranked: header.ranked, ..expected }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::replay::format_header;
    use crate::modes::Mode;

    fn transfer_text(text: &str) -> Result<Setup, NetError> {
        let mut sent: Vec<_> = split_setup(text, Some(9), 1).collect();
        let (first, mut fragments) = (sent.remove(0), Fragments::new());
        for &fragment in sent.iter().rev().chain(&sent) {
            assert_eq!(insert_fragment(&mut fragments, fragment)?, None);
        }
        insert_fragment(&mut fragments, first).map(Option::unwrap)
    }

    #[test]
    fn every_header_survives_reordered_and_duplicated_fragments() {
        for mode in Mode::ALL {
            let header = ReplayHeader::new(mode, 2, u64::MAX);
            let header = ReplayHeader { ranked: header.can_be_ranked(), ..header };
            assert_eq!(transfer_text(&format_header(&header)), Ok(Setup { header, tick_limit: Some(9) }));
        }
    }

    #[test]
    fn a_header_is_validated() {
        let mut header = ReplayHeader { ranked: true, ..ReplayHeader::new(Mode::Arcade, 2, 1) };
        let get_message = |text: &str| transfer_text(text).unwrap_err().to_string();
        assert!(get_message(&format_header(&ReplayHeader { players: 1, ..header })).contains("must be 2"));
        assert!(
            get_message(&format_header(&header).replacen('{', r#"{"new":1,"#, 1)).contains("newer version")
        );
        assert!(get_message(&" ".repeat(33 * FRAGMENT_BYTES)).contains("count 33"));
        header.rules.ship.count = 99;
        assert!(!transfer_text(&format_header(&header)).unwrap().header.ranked);
        header.rules.ship.radius = -1.0;
        assert!(get_message(&format_header(&header)).contains("radius"));
    }
}
