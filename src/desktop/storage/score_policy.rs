//! Decides which finished games enter the score table. It does no I/O.

use crate::formats::replay::Replay;
use crate::formats::scores::{Initials, RunResult, ScoreEntry, ScoreTable, Scores};
use jiff::civil::Date;

/// The largest integer that TOML can store.
const MAX_STORED_SCORE: u64 = i64::MAX as u64;

/// Returns the entry for the game in `replay`, or `None` if the game is unranked or has no points.
pub fn create_entry(replay: &Replay, date: Date, initials: Initials) -> Option<ScoreEntry> {
    let (header, checkpoint) = (&replay.header, replay.last_checkpoint());
    (header.ranked && checkpoint.score > 0).then_some(ScoreEntry {
        table: ScoreTable::from_header(header),
        initials,
        score: checkpoint.score.min(MAX_STORED_SCORE),
        wave: checkpoint.wave,
        date,
        seed: header.seed,
        run: header.rules.expedition.map(|rules| RunResult {
            tier: rules.tier,
            hull: rules.hull,
            won: checkpoint.won,
        }),
    })
}

/// Returns the entry in `scores` for the same game as `entry`.
pub fn find_stored_entry(scores: &Scores, entry: ScoreEntry) -> Option<ScoreEntry> {
    scores.table(entry.table).copied().find(|stored| stored.seed == entry.seed)
}

/// Returns what must be inserted into `scores` to account for `entry`, if anything.
///
/// A game may be submitted again after a crash. It keeps its best score, and blank initials replace none.
pub fn get_entry_to_insert(scores: &Scores, entry: ScoreEntry) -> Option<ScoreEntry> {
    let Some(stored) = find_stored_entry(scores, entry) else {
        return scores.find_rank(entry.table, entry.score).map(|_| entry);
    };
    let initials = if entry.initials == Initials::BLANK { stored.initials } else { entry.initials };
    let best = if entry.score > stored.score { entry } else { stored };
    Some(ScoreEntry { initials, ..best }).filter(|&merged| merged != stored)
}

/// Returns true if the game of `entry` is not in its table, and the table is full of scores at least as high.
pub fn is_evicted(scores: &Scores, entry: ScoreEntry) -> bool {
    find_stored_entry(scores, entry).is_none() && scores.find_rank(entry.table, entry.score).is_none()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::replay::read_replay;
    use crate::formats::scores::TABLE_SIZE;

    const DATE: Date = jiff::civil::date(2027, 1, 5);

    fn load_replay(is_ranked: bool) -> Replay {
        let mut replay = read_replay(include_bytes!("../../../tests/stored/classic-1.replay")).unwrap();
        replay.header.ranked = is_ranked;
        replay
    }

    fn load_entry() -> ScoreEntry {
        create_entry(&load_replay(true), DATE, Initials::BLANK).unwrap()
    }

    #[test]
    fn an_unranked_game_does_not_qualify() {
        assert_eq!(create_entry(&load_replay(false), DATE, Initials::BLANK), None);
    }

    #[test]
    fn a_ranked_game_qualifies_once() {
        let (mut scores, replay, entry) = (Scores::default(), load_replay(true), load_entry());
        assert_eq!((entry.score, entry.seed), (replay.last_checkpoint().score, replay.header.seed));
        assert_eq!(get_entry_to_insert(&scores, entry), Some(entry));
        scores.insert_entry(entry);
        assert_eq!(get_entry_to_insert(&scores, entry), None);
    }

    #[test]
    fn a_resubmitted_game_keeps_its_initials_and_its_best_score() {
        let (mut scores, entry) = (Scores::default(), load_entry());
        let stored = ScoreEntry { initials: Initials::new(*b"ABC"), ..entry };
        scores.insert_entry(stored);
        let [lower, higher] = [entry.score - 1, entry.score + 1];
        assert_eq!(
            [lower, entry.score, higher]
                .map(|score| get_entry_to_insert(&scores, ScoreEntry { score, ..entry })),
            [None, None, Some(ScoreEntry { score: higher, ..stored })]
        );
    }

    #[test]
    fn a_score_below_a_full_table_does_not_qualify() {
        let (mut scores, entry) = (Scores::default(), load_entry());
        for offset in 1..=TABLE_SIZE as u64 {
            assert!(!is_evicted(&scores, entry));
            scores.insert_entry(ScoreEntry {
                score: entry.score + offset,
                seed: entry.seed + offset,
                ..entry
            });
        }
        assert_eq!((get_entry_to_insert(&scores, entry), is_evicted(&scores, entry)), (None, true));
    }
}
