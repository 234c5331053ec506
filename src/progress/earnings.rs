//! What one game adds to the player's progress.

use super::statistics::GameStatistics;
use crate::challenges::{find_daily_date, is_builtin_challenge};
use crate::formats::goal::{find_medal, find_result};
use crate::formats::progress::{ChallengeResult, Progress, Record, Records, Unlocks};
use crate::formats::replay::{Checkpoint, ReplayHeader};
use crate::modes::Mode;
use crate::sim::TICKS_PER_SECOND;

/// Whether the game enters the lifetime statistics: it is ranked, a daily expedition or a built-in challenge.
pub fn earns_progress(header: &ReplayHeader) -> bool {
    header.ranked || find_daily_date(header).is_some() || is_builtin_challenge(header)
}

/// Returns the unlocks, the daily score or the medal of a game that ended at `checkpoint` .
pub fn compute_result_progress(header: &ReplayHeader, checkpoint: Checkpoint) -> Progress {
    let mut progress = Progress::default();
    progress.unlocks = compute_unlocks(header, checkpoint.wave, checkpoint.won);
    if let Some(date) = find_daily_date(header) {
        progress.daily.insert_score(date, checkpoint.score);
    }
    if let Some(goal) = header.goal.filter(|_| is_builtin_challenge(header))
        && let Some(result) = find_result(goal.measure, checkpoint)
    {
        let result = ChallengeResult::new(goal.measure, result, find_medal(&goal, checkpoint));
        progress.challenges.insert(&goal.name, result);
    }
    progress
}

/// Returns the unlocks and the records of a game so far. Only a ranked game has any. It does not allocate.
pub fn compute_record_progress(header: &ReplayHeader, statistics: &GameStatistics) -> Progress {
    let mut progress = Progress::default();
    progress.unlocks = compute_unlocks(header, statistics.wave, statistics.counts.wins > 0);
    if header.ranked {
        progress.records = measure_records(header, statistics);
    }
    progress
}

fn compute_unlocks(header: &ReplayHeader, sector: u32, is_won: bool) -> Unlocks {
    let rules = header.rules.expedition.filter(|_| header.ranked);
    rules.map_or_default(|rules| Unlocks {
        highest_tier_won: if is_won { rules.tier } else { 0 },
        furthest_sector: sector,
    })
}

/// Returns the value of each record in one game. It is 0 where the record does not apply.
fn measure_records(header: &ReplayHeader, statistics: &GameStatistics) -> Records {
    let rules = &header.rules;
    Record::ALL.map(|(record, _)| {
        let (applies, value) = match record {
            Record::ClassicScore => (header.mode == Mode::Classic && header.players == 1, statistics.score),
            Record::ArcadeScore => (header.mode == Mode::Arcade && header.players == 1, statistics.score),
            Record::SwarmSeconds => {
                (header.mode == Mode::Swarm, statistics.counts.ticks / u64::from(TICKS_PER_SECOND))
            }
            Record::Saucers => (true, statistics.counts.saucers),
            Record::FlawlessWaves => (rules.waves().is_some(), statistics.flawless_waves.into()),
            Record::FlawlessSectors => (rules.expedition.is_some(), statistics.flawless_waves.into()),
            // In a belt, nearly every shot hits.
            Record::HitStreak => (rules.waves().is_some(), statistics.longest_hit_streak),
            Record::SurvivedJumps => (true, statistics.survived_jumps.into()),
            Record::LargestChain => (true, statistics.largest_chain.into()),
            Record::ShieldSmashes => (rules.shield().is_some(), statistics.rammed_asteroids.into()),
            Record::NearMisses => (true, statistics.near_misses.into()),
            Record::Evolutions => (true, statistics.evolutions.into()),
            Record::TwoPlayerWave => (header.players == 2, statistics.wave.into()),
        };
        if applies { value } else { 0 }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::challenges::{BUILTIN_CHALLENGES, create_daily_header};
    use crate::formats::goal::Medal;
    use jiff::civil::Date;

    const DATE: Date = Date::constant(2027, 1, 7);

    #[test]
    fn only_a_ranked_expedition_earns_unlocks() {
        let get_unlocks = |mode, ranked, won| {
            let mut header = ReplayHeader { ranked, ..ReplayHeader::new(mode, 1, 0) };
            header.rules.expedition.iter_mut().for_each(|rules| rules.tier = 3);
            compute_result_progress(&header, Checkpoint { wave: 12, won, ..Checkpoint::default() }).unlocks
        };
        assert_eq!(
            [true, false].map(|won| get_unlocks(Mode::Expedition, true, won)),
            [3, 0].map(|highest_tier_won| Unlocks { highest_tier_won, furthest_sector: 12 })
        );
        assert_eq!(get_unlocks(Mode::Expedition, false, true), Unlocks::default());
        assert_eq!(get_unlocks(Mode::Swarm, true, false), Unlocks::default());
    }

    #[test]
    fn a_daily_or_a_challenge_with_any_change_earns_nothing() {
        let checkpoint = Checkpoint { tick: 1, score: 1 << 30, wave: 12, won: true, ..Checkpoint::default() };
        let headers = [create_daily_header(DATE), BUILTIN_CHALLENGES[0].load().create_header()];
        let [daily, challenge] = headers.map(|header| compute_result_progress(&header, checkpoint));
        assert_eq!((daily.daily.find_best_score(DATE), daily.unlocks), (Some(1 << 30), Unlocks::default()));
        assert_eq!(challenge.challenges.get(BUILTIN_CHALLENGES[0].name).get_medal(), Some(Medal::Gold));
        for mut header in headers {
            assert!(earns_progress(&header));
            header.rules.ship.count += 1;
            assert!(!earns_progress(&header));
            assert_eq!(compute_result_progress(&header, checkpoint), Progress::default());
        }
    }

    #[test]
    fn an_unranked_game_sets_no_record() {
        let mut statistics = GameStatistics::default();
        statistics.score = 70;
        assert_eq!(
            compute_record_progress(&ReplayHeader::new(Mode::Classic, 1, 0), &statistics),
            Progress::default()
        );
    }

    #[test]
    fn a_score_counts_only_for_its_own_mode_and_one_player() {
        let mut statistics = GameStatistics::default();
        statistics.score = 70;
        let scores = [(Mode::Classic, 1), (Mode::Arcade, 1), (Mode::Classic, 2), (Mode::Swarm, 1)].map(
            |(mode, players)| {
                let records = measure_records(&ReplayHeader::new(mode, players, 0), &statistics);
                [Record::ClassicScore, Record::ArcadeScore].map(|record| records[record as usize])
            },
        );
        assert_eq!(scores, [[70, 0], [0, 70], [0, 0], [0, 0]]);
    }
}
