//! The running count of the largest chain, and its final tally.

use super::overlay::{CaptionStyle, Overlay, draw_caption};
use crate::sim::{Chain, Game, MAX_CHAINS, to_seconds, total_score};
use crate::view::style::{PALE_YELLOW, WHITE};

/// Smaller chains are too frequent to show.
const MIN_CHAIN_SIZE: u32 = 15;
/// The time for which the final tally stays.
const TALLY_SECONDS: f32 = 2.6;

pub struct ChainTally {
    /// The total score before each chain record's first burst.
    start_scores: [u64; MAX_CHAINS],
    shown: Option<ShownChain>,
}

#[derive(Clone, Copy)]
struct ShownChain {
    index: usize,
    chain: Chain,
    /// All the points scored while it ran.
    points: u64,
    ticks_since_end: u32,
}

impl ChainTally {
    pub fn new(game: &Game) -> Self {
        Self { start_scores: [total_score(game); _], shown: None }
    }
}

pub fn update_chain_tally(tally: &mut ChainTally, game: &Game) {
    let (records, score) = (&game.mechanics.chains.records, total_score(game));
    let measure_chain = |index: usize| ShownChain {
        index,
        chain: records[index],
        points: score.saturating_sub(tally.start_scores[index]),
        ticks_since_end: 0,
    };
    tally.shown = tally.shown.and_then(|shown| {
        if shown.chain.missile_count > 0 {
            return Some(measure_chain(shown.index));
        }
        let ticks_since_end = shown.ticks_since_end + 1;
        (to_seconds(ticks_since_end) < TALLY_SECONDS).then_some(ShownChain { ticks_since_end, ..shown })
    });
    for (index, chain) in records.iter().enumerate() {
        let min_size = tally.shown.map_or(MIN_CHAIN_SIZE, |shown| shown.chain.size + 1);
        if chain.missile_count > 0 && chain.multiplier > 0 && chain.size >= min_size {
            tally.shown = Some(measure_chain(index));
        }
    }
    for (start_score, _) in
        tally.start_scores.iter_mut().zip(records).filter(|(_, chain)| chain.missile_count == 0)
    {
        *start_score = score;
    }
}

pub fn draw_chain_tally(overlay: &mut Overlay, tally: &ChainTally) {
    let Some(ShownChain { chain, points, ticks_since_end, .. }) = tally.shown else { return };
    let (height, age) = (18.0 + (chain.size as f32).sqrt().min(45.0) * 0.45, to_seconds(ticks_since_end));
    let style = CaptionStyle { y: 185.0, height, colours: WHITE, brightness: TALLY_SECONDS - age };
    if chain.missile_count > 0 {
        draw_caption(overlay, style, format_args!("chain {} ×{}", chain.size, chain.multiplier), "");
    } else {
        let style = CaptionStyle { height: height * (1.3 - age).max(1.1), colours: PALE_YELLOW, ..style };
        draw_caption(overlay, style, format_args!("chain {}", chain.size), format_args!("+{points} points"));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::testing::*;
    use crate::sim::to_ticks;

    #[test]
    fn final_tally_has_the_last_size_and_the_points_since_the_first_burst() {
        let mut game = new_game_with_ship(&SWARM_WITHOUT_BELTS);
        let mut tally = ChainTally::new(&game);
        // The last row reuses the record for a small chain.
        for (size, missile_count, score) in
            [(0, 0, 100), (3, 9, 160), (20, 9, 900), (25, 0, 1100), (2, 9, 1200)]
        {
            game.state.mechanics.chains.records[4] =
                Chain { size, missile_count, multiplier: 1, ..Chain::UNUSED };
            game.state.players[0].score = score;
            update_chain_tally(&mut tally, &game);
        }
        assert_eq!(tally.shown.map(|shown| (shown.chain.size, shown.points)), Some((25, 1000)));
        (0..to_ticks(TALLY_SECONDS.into())).for_each(|_| update_chain_tally(&mut tally, &game));
        assert!(tally.shown.is_none());
    }
}
