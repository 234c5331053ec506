//! The state of an expedition outside the array. Its timers count [`RunState::clock`], which an offer stops.

use super::enemies::{EnemyState, MAX_ENEMIES};
use super::layout::Layout;
use super::offer::Offer;
use super::seam::{SEAM_COUNT, Seam};
use super::upgrades::Upgrade;
use crate::sim::state::MAX_PLAYERS;
use crate::sim::timer::Timer;

/// The progress of a run. The sector number is [`State::wave`](crate::sim::State::wave).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RunState {
    /// The ticks played, not counting those paused by an offer.
    pub clock: u32,
    /// What the players must do next.
    pub stage: Stage,
    /// The clock at which the stage started.
    pub stage_start_clock: u32,
    /// The clock at which the sector started.
    pub sector_start_clock: u32,
    /// The layout of this sector.
    pub layout: Layout,
    /// The ore collected in this sector, by all players.
    pub ore: f32,
    /// The dense groups of volatile asteroids.
    pub seams: [Option<Seam>; SEAM_COUNT],
    /// Each player's build.
    pub loadouts: [Loadout; MAX_PLAYERS],
    /// The layouts of four consecutive sectors.
    pub(super) layout_order: [Layout; 4],
    /// Whether this sector's offer at half the ore has been made.
    pub(super) has_made_midway_offer: bool,
    pub(super) enemy_timer: Timer,
    /// The number of enemy groups spawned in this sector.
    pub(super) enemy_group_count: u32,
    /// Indexed by position in the enemy range.
    pub(super) enemies: [EnemyState; MAX_ENEMIES],
    pub(super) boss_phase: u8,
    /// Counts while the boss takes no damage, at the start of a phase.
    pub(super) boss_immunity_timer: Timer,
}

/// What the players must do next. The discriminants enter the game's hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Fill the ore meter.
    Mining = 0,
    /// Defeat the boss.
    Boss = 1,
    /// Fly through the gate.
    GateOpen = 2,
    /// Nothing: the last boss is defeated, and the game ends after a final chain.
    Won = 3,
}

/// One player's upgrades, and what they have charged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Loadout {
    /// The rank of each upgrade, indexed by [`Upgrade`]. It is 0 for one that is not owned.
    pub ranks: [u8; Upgrade::COUNT],
    /// The clock at which each upgrade last acted, or 0.
    pub activation_clocks: [u32; Upgrade::COUNT],
    /// The cards that the player must choose from.
    pub offer: Option<Offer>,
    /// The number of times that the player may replace an offer.
    pub reroll_count: u32,
    /// The detonator's charge. A detonation costs 1.
    pub detonator_charge: f32,
    /// The number of detonations so far.
    pub detonation_count: u32,
    /// Its integer part multiplies every score.
    pub multiplier: f32,
    /// The hits that armour plating can still absorb before the next boss is defeated.
    pub plate_count: u8,
    /// Counts while the ship dashes.
    pub dash_timer: Timer,
    pub(super) volley_count: u32,
    pub(super) last_volley_clock: u32,
    pub(super) near_miss_timer: Timer,
}

impl RunState {
    pub(in crate::sim) const INITIAL: Self = Self {
        clock: 0,
        stage: Stage::Mining,
        stage_start_clock: 0,
        sector_start_clock: 0,
        layout: Layout::Belts,
        ore: 0.0,
        seams: [None; _],
        loadouts: [Loadout::INITIAL; _],
        layout_order: Layout::ALL,
        has_made_midway_offer: false,
        enemy_timer: Timer::IDLE,
        enemy_group_count: 0,
        enemies: [EnemyState::INITIAL; _],
        boss_phase: 0,
        boss_immunity_timer: Timer::IDLE,
    };

    /// Whether the last boss is defeated.
    pub fn is_won(&self) -> bool {
        self.stage == Stage::Won
    }

    pub(super) fn set_stage(&mut self, stage: Stage) {
        (self.stage, self.stage_start_clock) = (stage, self.clock);
    }
}

impl Loadout {
    const INITIAL: Self = Self {
        ranks: [0; _],
        activation_clocks: [0; _],
        offer: None,
        reroll_count: 0,
        detonator_charge: 0.5,
        detonation_count: 0,
        multiplier: 1.0,
        plate_count: 0,
        dash_timer: Timer::IDLE,
        volley_count: 0,
        last_volley_clock: 0,
        near_miss_timer: Timer::IDLE,
    };

    /// Returns the rank of `upgrade`, or 0 if it is not owned.
    #[inline]
    pub fn get_rank(&self, upgrade: Upgrade) -> u8 {
        self.ranks[upgrade as usize]
    }

    /// Returns each owned upgrade with its rank, in table order.
    pub fn iter_upgrades(&self) -> impl Iterator<Item = (Upgrade, u8)> {
        Upgrade::ALL.into_iter().zip(self.ranks).filter(|&(_, rank)| rank > 0)
    }
}
