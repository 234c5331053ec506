//! Plays one run, and records what the rows need.

use crate::fairness::{FairnessMonitor, FairnessRecord, update_monitor};
use asteroids::autopilot::{
    Novice, Strategy, compute_novice_controls, compute_strategy_buttons, spin_and_fire,
};
use asteroids::modes::EXPEDITION;
use asteroids::sim::expedition::Stage;
use asteroids::sim::rules::{ExpeditionRules, Hull};
use asteroids::sim::{Controls, EventKind, Game, Rules, new_game, step, to_seconds, to_ticks, total_score};

/// A game that is not over after this long is recorded as endless.
const TIMEOUT_TICKS: u32 = to_ticks(40.0 * 60.0);

/// A model of a player.
#[derive(Clone, Copy, PartialEq)]
pub enum Pilot {
    Autopilot(Strategy),
    Novice,
    /// Parks, spins and fires.
    Parked,
}

/// Everything that decides a run, except its seed.
#[derive(Clone, Copy, PartialEq)]
pub struct Scenario {
    pub pilot: Pilot,
    pub tier: u8,
    pub hull: Hull,
    pub player_count: usize,
    pub offers_upgrades: bool,
}

impl Scenario {
    /// One player at tier 1, in the first ship.
    pub fn new(pilot: Pilot) -> Self {
        Self { pilot, tier: 1, hull: Hull::Pioneer, player_count: 1, offers_upgrades: true }
    }
}

/// The measurements of one run. Times include the pauses for offers.
#[derive(Default)]
pub struct RunRecord {
    pub is_over: bool,
    pub is_won: bool,
    pub seconds: f32,
    /// One for each sector that was entered.
    pub sectors: Vec<SectorRecord>,
    /// One for each chain that the detonator started.
    pub detonations: Vec<Detonation>,
    pub fairness: FairnessRecord,
}

#[derive(Clone, Copy, Default)]
pub struct SectorRecord {
    pub points: u64,
    pub seconds: f32,
    pub boss_seconds: f32,
    pub boss_detonation_count: u32,
}

pub struct Detonation {
    /// The time in the run at which its chain ended.
    pub end_seconds: f32,
    pub chain_size: u32,
}

pub fn play_run(scenario: Scenario, seed: u64) -> RunRecord {
    let Scenario { pilot, tier, hull, player_count, offers_upgrades } = scenario;
    let expedition =
        EXPEDITION.expedition.map(|rules| ExpeditionRules { tier, hull, offers_upgrades, ..rules });
    let mut game = new_game(&Rules { expedition, ..EXPEDITION }, player_count, seed);
    let (mut record, mut novice, mut monitor) =
        (RunRecord::default(), Novice::default(), FairnessMonitor::default());
    let mut detonated_chains = Vec::new();
    while !game.over && game.tick < TIMEOUT_TICKS {
        let (controls, old_score) = (compute_controls(&game, pilot, &mut novice), total_score(&game));
        step(&mut game, controls);
        update_monitor(&mut monitor, &mut record.fairness, &game);
        record_sector(&mut record, &game, total_score(&game) - old_score);
        record_detonations(&mut record, &mut detonated_chains, &game);
    }
    RunRecord {
        is_over: game.over,
        is_won: game.mechanics.run.is_won(),
        seconds: to_seconds(game.tick),
        ..record
    }
}

fn compute_controls(game: &Game, pilot: Pilot, novice: &mut Novice) -> Controls {
    match pilot {
        Pilot::Autopilot(strategy) => {
            std::array::from_fn(|player| compute_strategy_buttons(game, player, strategy))
        }
        Pilot::Novice => compute_novice_controls(game, novice),
        Pilot::Parked => [spin_and_fire(game); _],
    }
}

/// Adds the last tick, in which `points` were scored, to the current sector.
fn record_sector(record: &mut RunRecord, game: &Game, points: u64) {
    record.sectors.resize(game.wave as usize, SectorRecord::default());
    let Some(sector) = record.sectors.last_mut() else { return };
    sector.points += points;
    sector.seconds += to_seconds(1);
    if game.mechanics.run.stage == Stage::Boss {
        sector.boss_seconds += to_seconds(1);
        sector.boss_detonation_count +=
            game.events.iter().filter(|event| event.kind == EventKind::Detonated).count() as u32;
    }
}

/// `detonated_chains` holds the indices of the detonator's running chains, which excludes those of depth charges.
fn record_detonations(record: &mut RunRecord, detonated_chains: &mut Vec<u8>, game: &Game) {
    for event in &game.events {
        match (event.kind, event.chain) {
            (EventKind::Detonated, Some(index)) => detonated_chains.push(index),
            (EventKind::ChainEnded, Some(index)) if detonated_chains.contains(&index) => {
                detonated_chains.retain(|&other| other != index);
                let chain_size = game.mechanics.chains.records[usize::from(index)].size;
                record.detonations.push(Detonation { end_seconds: to_seconds(game.tick), chain_size });
            }
            _ => {}
        }
    }
}
