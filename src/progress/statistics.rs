//! The statistics of one game, counted from its events. A replay gives the same ones as the game that it records.

use crate::formats::progress::Counts;
use crate::sim::expedition::{EnemyKind, ShotKind, is_paused};
use crate::sim::{
    Cause, Event, EventKind, Game, KindData, MAX_PLAYERS, SpaceObject, SpaceObjectType, TICKS_PER_SECOND,
    Timer, find_winner, get_missile_life_ticks, is_game_won, total_score,
};
use std::ops::Range;

/// The size from which a chain is a [`Highlight`].
const GREAT_CHAIN_SIZE: u32 = 500;
/// Later highlights are dropped.
const MAX_HIGHLIGHT_COUNT: usize = 128;
const MAX_SCORE_SAMPLE_COUNT: usize = 128;
/// The best moment is the period of this length in which the most points were scored.
const MOMENT_SECONDS: usize = 5;
/// The time that is shown before and after the best moment.
const MOMENT_MARGIN_TICKS: u32 = TICKS_PER_SECOND;

/// A kind of event that the time bar and the score chart mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Highlight {
    Death,
    Boss,
    GreatChain,
}

/// What destroyed a ship.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Killer {
    pub cause: Cause,
    /// The kind of enemy that the ship touched, if it is known.
    pub enemy: Option<EnemyKind>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct GameStatistics {
    pub counts: Counts,
    pub score: u64,
    pub player_scores: [u64; MAX_PLAYERS],
    pub wave: u32,
    pub largest_chain: u32,
    pub longest_hit_streak: u64,
    /// The waves, levels or sectors completed before the first ship was lost.
    pub flawless_waves: u32,
    pub survived_jumps: u32,
    pub rammed_asteroids: u32,
    pub near_misses: u32,
    pub evolutions: u32,
    pub last_killer: Option<Killer>,
    /// In the order in which they were counted.
    pub highlights: Vec<(u32, Highlight)>,
    /// Each player's score at each multiple of `sample_interval_ticks`, from tick 0.
    score_samples: Vec<[u64; MAX_PLAYERS]>,
    sample_interval_ticks: u32,
    /// The score at each of the last whole seconds, indexed by the second modulo its length.
    recent_scores: [u64; MOMENT_SECONDS],
    /// The points of the best moment, and its last tick.
    best_moment: (u64, u32),
    hit_streak: u64,
    live_bullet_count: u64,
    /// The number of live bullets that expire in the next tick.
    due_bullet_count: u64,
    /// Whether each player's ship is in hyperspace.
    pending_jumps: [bool; MAX_PLAYERS],
    has_boss: bool,
    was_paused: bool,
}

impl Default for GameStatistics {
    /// Reserves every buffer, so that a tick does not allocate.
    fn default() -> Self {
        let mut score_samples = Vec::with_capacity(MAX_SCORE_SAMPLE_COUNT);
        score_samples.push([0; _]);
        Self {
            counts: Counts { games: 1, ..Counts::default() },
            score: 0,
            player_scores: [0; _],
            wave: 0,
            largest_chain: 0,
            longest_hit_streak: 0,
            flawless_waves: 0,
            survived_jumps: 0,
            rammed_asteroids: 0,
            near_misses: 0,
            evolutions: 0,
            last_killer: None,
            highlights: Vec::with_capacity(MAX_HIGHLIGHT_COUNT),
            score_samples,
            sample_interval_ticks: TICKS_PER_SECOND / 4,
            recent_scores: [0; _],
            best_moment: (0, 0),
            hit_streak: 0,
            live_bullet_count: 0,
            due_bullet_count: 0,
            pending_jumps: [false; _],
            has_boss: false,
            was_paused: false,
        }
    }
}

impl GameStatistics {
    pub fn get_tick_count(&self) -> u32 {
        self.counts.ticks as u32
    }

    /// Returns ticks and their scores, from the start of the game to its last tick.
    pub fn iter_score_samples(&self) -> impl Iterator<Item = (u32, [u64; MAX_PLAYERS])> {
        let ticks = (0..).step_by(self.sample_interval_ticks as usize);
        ticks.zip(self.score_samples.iter().copied()).chain([(self.get_tick_count(), self.player_scores)])
    }

    /// Returns the ticks around the best moment. In a game with no points, that is its end.
    pub fn get_best_moment(&self) -> Range<u32> {
        let last_tick = self.get_tick_count();
        let end_tick = if self.best_moment.0 > 0 { self.best_moment.1 } else { last_tick };
        let start_tick =
            end_tick.saturating_sub(MOMENT_SECONDS as u32 * TICKS_PER_SECOND + MOMENT_MARGIN_TICKS);
        start_tick..last_tick.min(end_tick + MOMENT_MARGIN_TICKS)
    }
}

/// Counts the last tick. Call it after every `step`.
pub fn update_statistics(statistics: &mut GameStatistics, game: &Game) {
    (statistics.counts.ticks, statistics.score, statistics.wave) =
        (game.tick.into(), total_score(game), game.wave);
    statistics.player_scores =
        std::array::from_fn(|index| game.players.get(index).map_or(0, |player| player.score));
    statistics.counts.wins = (is_game_won(game) || find_winner(game).is_some()).into();
    for (index, event) in game.events.iter().enumerate() {
        count_event(statistics, game, event, &game.events[index + 1..]);
    }
    if statistics.counts.ships_lost == 0 {
        statistics.flawless_waves = game.wave.saturating_sub(1) + statistics.counts.wins as u32;
    }
    // Nothing moves or ages in a tick that starts with an offer open.
    if !std::mem::replace(&mut statistics.was_paused, is_paused(game)) {
        count_bullets(statistics, game);
    }
    sample_score(statistics, game);
}

fn count_event(statistics: &mut GameStatistics, game: &Game, event: &Event, later_events: &[Event]) {
    let (counts, is_credited) = (&mut statistics.counts, event.player.is_some());
    match event.kind {
        EventKind::AsteroidDestroyed if is_credited => {
            counts.asteroids += 1;
            statistics.rammed_asteroids +=
                u32::from(event.cause == Some(Cause::Collision(SpaceObjectType::Ship)));
        }
        EventKind::SaucerDestroyed if is_credited => counts.saucers += 1,
        EventKind::EnemyDestroyed if get_enemy_kind(event) == Some(EnemyKind::BossCore) => {
            (counts.bosses, statistics.has_boss) = (counts.bosses + 1, false);
        }
        EventKind::EnemyDestroyed if is_credited => counts.enemies += 1,
        EventKind::Detonated => counts.detonations += 1,
        EventKind::NearMiss => statistics.near_misses += 1,
        EventKind::UpgradeTaken if event.upgrade.is_some_and(|upgrade| upgrade.is_evolution()) => {
            statistics.evolutions += 1;
        }
        EventKind::ShipJumped => statistics.pending_jumps[get_player_index(event)] = true,
        EventKind::ShipEmerged => {
            statistics.survived_jumps +=
                u32::from(std::mem::take(&mut statistics.pending_jumps[get_player_index(event)]));
        }
        EventKind::ShipDestroyed => {
            counts.ships_lost += 1;
            statistics.pending_jumps[get_player_index(event)] = false;
            // An enemy that destroys a ship is hit by it, which is the next event of an enemy.
            let is_enemy = event.cause == Some(Cause::Collision(SpaceObjectType::Enemy));
            let enemy = later_events.iter().find_map(get_enemy_kind).filter(|_| is_enemy);
            statistics.last_killer = event.cause.map(|cause| Killer { cause, enemy });
            add_highlight(statistics, game.tick, Highlight::Death);
        }
        EventKind::BossPhaseStarted if !statistics.has_boss => {
            statistics.has_boss = true;
            add_highlight(statistics, game.tick, Highlight::Boss);
        }
        EventKind::ChainEnded if let Some(index) = event.chain => {
            let chain = &game.mechanics.chains.records[usize::from(index)];
            // The chain after a win is an expedition's ending, which the player did not cause.
            if chain.multiplier > 0 && !game.mechanics.run.is_won() {
                statistics.largest_chain = statistics.largest_chain.max(chain.size);
                if chain.size >= GREAT_CHAIN_SIZE {
                    add_highlight(statistics, chain.start_tick, Highlight::GreatChain);
                }
            }
        }
        _ => {}
    }
}

fn get_player_index(event: &Event) -> usize {
    event.player.map_or(0, usize::from)
}

fn get_enemy_kind(event: &Event) -> Option<EnemyKind> {
    if let KindData::Enemy(kind) = event.object?.kind_data { Some(kind) } else { None }
}

fn add_highlight(statistics: &mut GameStatistics, tick: u32, highlight: Highlight) {
    if statistics.highlights.len() < MAX_HIGHLIGHT_COUNT {
        statistics.highlights.push((tick, highlight));
    }
}

/// A bullet that is gone has missed if it was due to expire, and otherwise has hit.
fn count_bullets(statistics: &mut GameStatistics, game: &Game) {
    let is_bullet = |missile: &SpaceObject| {
        matches!(missile.kind_data, KindData::None | KindData::Shot(ShotKind::Bullet, _))
    };
    let missiles = game.ranges.player_missiles.into_iter().flat_map(|range| game.pool.live(range));
    let (mut live_count, mut older_count, mut due_count) = (0, 0, 0);
    for (_, bullet) in missiles.filter(|(_, missile)| is_bullet(missile)) {
        let expiry = Timer::after(bullet.spawn_tick, get_missile_life_ticks(&game.rules, bullet));
        live_count += 1;
        older_count += u64::from(bullet.spawn_tick != game.tick);
        due_count += u64::from(expiry.is_due(game.tick + 1));
    }
    let miss_count = std::mem::replace(&mut statistics.due_bullet_count, due_count);
    let hit_count = std::mem::replace(&mut statistics.live_bullet_count, live_count)
        .saturating_sub(older_count + miss_count);
    statistics.counts.hits += hit_count;
    statistics.counts.misses += miss_count;
    statistics.hit_streak = if miss_count > 0 { 0 } else { statistics.hit_streak + hit_count };
    statistics.longest_hit_streak = statistics.longest_hit_streak.max(statistics.hit_streak);
}

fn sample_score(statistics: &mut GameStatistics, game: &Game) {
    let GameStatistics { score, player_scores, score_samples, sample_interval_ticks, .. } = statistics;
    if game.tick == *sample_interval_ticks * score_samples.len() as u32 {
        // Dropping every other sample keeps a game of any length within the buffer.
        if score_samples.len() == MAX_SCORE_SAMPLE_COUNT {
            let mut is_kept = false;
            score_samples.retain(|_| {
                is_kept = !is_kept;
                is_kept
            });
            *sample_interval_ticks *= 2;
        }
        score_samples.push(*player_scores);
    }
    // Every won expedition has the same ending, which would otherwise be its best moment.
    if (game.tick.is_multiple_of(TICKS_PER_SECOND) || game.over) && !game.mechanics.run.is_won() {
        let index = game.tick.div_ceil(TICKS_PER_SECOND) as usize % MOMENT_SECONDS;
        let points = score.saturating_sub(std::mem::replace(&mut statistics.recent_scores[index], *score));
        if points > statistics.best_moment.0 {
            statistics.best_moment = (points, game.tick);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::autopilot::compute_autopilot_controls;
    use crate::modes::{CLASSIC, EXPEDITION};
    use crate::sim::testing::{insert_object, make_small_asteroid, new_game_with_ship};
    use crate::sim::{Button, Buttons, new_game, step, to_ticks};

    /// Holds `button` for one tick, and then runs for `seconds`.
    fn press_and_run(statistics: &mut GameStatistics, game: &mut Game, button: Button, seconds: f64) {
        for index in 0..to_ticks(seconds) {
            step(game, [Buttons::NONE.with(button, index == 0); 2]);
            update_statistics(statistics, game);
        }
    }

    #[test]
    fn a_bullet_counts_as_one_hit_or_one_miss() {
        let (mut statistics, mut game) = (GameStatistics::default(), new_game_with_ship(&CLASSIC));
        assert_eq!(statistics.counts.compute_accuracy(), None);
        for has_target in [true, true, false, true] {
            if has_target {
                insert_object(&mut game, make_small_asteroid(700.0, 512.0));
            }
            press_and_run(&mut statistics, &mut game, Button::Fire, 3.5);
        }
        let Counts { hits, misses, asteroids, .. } = statistics.counts;
        assert_eq!((hits, misses, asteroids, statistics.longest_hit_streak), (3, 1, 3, 2));
        assert_eq!(statistics.counts.compute_accuracy(), Some(75));
    }

    #[test]
    fn a_death_records_its_cause_and_its_tick() {
        let (mut statistics, mut game) = (GameStatistics::default(), new_game_with_ship(&CLASSIC));
        insert_object(&mut game, make_small_asteroid(512.0, 512.0));
        let death_tick = game.tick + 1;
        press_and_run(&mut statistics, &mut game, Button::Left, 1.0);
        let killer = Killer { cause: Cause::Collision(SpaceObjectType::Asteroid), enemy: None };
        assert_eq!((statistics.counts.ships_lost, statistics.last_killer), (1, Some(killer)));
        assert_eq!(statistics.highlights, [(death_tick, Highlight::Death)]);
    }

    #[test]
    fn each_jump_is_survived_or_loses_a_ship() {
        let (mut statistics, mut game) = (GameStatistics::default(), new_game_with_ship(&CLASSIC));
        game.state.players[0].spare_ships = 20;
        (0..12).for_each(|_| press_and_run(&mut statistics, &mut game, Button::Hyperspace, 6.5));
        assert!(statistics.survived_jumps > 0 && statistics.counts.ships_lost > 0);
        assert_eq!(u64::from(statistics.survived_jumps) + statistics.counts.ships_lost, 12);
    }

    #[test]
    fn the_samples_and_the_best_moment_agree_with_the_score_of_every_tick() {
        let (mut statistics, mut game, mut scores) =
            (GameStatistics::default(), new_game(&CLASSIC, 1, 5), vec![0]);
        for _ in 0..to_ticks(100.0) {
            let controls = compute_autopilot_controls(&game);
            step(&mut game, controls);
            update_statistics(&mut statistics, &game);
            scores.push(total_score(&game));
        }
        assert!(statistics.iter_score_samples().all(|(tick, [score, _])| scores[tick as usize] == score));
        assert!((64..=129).contains(&statistics.iter_score_samples().count()));
        let best_points =
            scores.windows(601).step_by(120).map(|period| period[600] - period[0]).max().unwrap();
        let start_tick = (statistics.get_best_moment().start + MOMENT_MARGIN_TICKS) as usize;
        assert_eq!(scores[start_tick + 600] - scores[start_tick], best_points);
    }

    #[test]
    fn an_expedition_counts_its_detonations_and_its_largest_chain() {
        let (mut statistics, mut game) = (GameStatistics::default(), new_game(&EXPEDITION, 1, 0));
        while statistics.largest_chain < 100 {
            assert!(game.tick < to_ticks(60.0));
            let controls = compute_autopilot_controls(&game);
            step(&mut game, controls);
            update_statistics(&mut statistics, &game);
        }
        assert_eq!(statistics.counts.detonations, u64::from(game.mechanics.run.loadouts[0].detonation_count));
        assert!(statistics.counts.asteroids >= u64::from(statistics.largest_chain));
    }
}
