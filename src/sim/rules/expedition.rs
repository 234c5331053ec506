//! The rules of an expedition.

use crate::sim::expedition::Upgrade;

/// A run of sectors, with a detonator, upgrades, enemies and bosses. It needs belts, chains and a shield.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ExpeditionRules {
    /// The difficulty, from 1 to 5. Each tier has the twists of those below it.
    pub tier: u8,
    /// The ship that every player flies.
    pub hull: Hull,
    /// The number of sectors. A boss ends the last, and those a third and two thirds of the way there.
    pub sector_count: u32,
    /// The sector in which the run starts.
    pub first_sector: u32,
    /// The upgrades that every ship starts with, if its hull has them at no higher rank.
    pub initial_upgrades: UpgradeRanks,
    /// Whether upgrades are offered.
    pub offers_upgrades: bool,
    /// The ore that opens the first gate. A sector that needs none starts with its boss or its gate.
    pub initial_ore: u32,
    /// The ore that each later sector adds to that.
    pub ore_growth: u32,
    /// The distance from the ship at which a gate opens.
    pub gate_distance: f32,
    /// The time in one sector that adds 1 to the pressure.
    pub pressure_ticks: u32,
    /// The interval between enemies at the start of the first sector.
    pub enemy_interval_ticks: u32,
    /// The health of the first boss.
    pub boss_health: u32,
    /// The number of asteroids in a new seam.
    pub seam_size: u32,
    /// The fraction of those that are volatile.
    pub seam_volatile_fraction: f32,
    /// The kills that charge the detonator once.
    pub detonator_kills: u32,
    /// How far ahead of the ship the detonator reaches.
    pub detonator_range: f32,
    /// Half the angle of the detonator's cone.
    pub detonator_half_angle: f32,
    /// The speed of the missiles in a detonated chain.
    pub detonation_speed: f32,
}

/// A rank for each upgrade, indexed by [`Upgrade`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UpgradeRanks(pub [u8; Upgrade::COUNT]);

impl UpgradeRanks {
    /// No upgrade.
    pub const NONE: Self = Self([0; _]);
}

/// A ship that a player can choose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hull {
    /// Balanced.
    #[default]
    Pioneer = 0,
    /// Fast, with a dash.
    Wasp = 1,
    /// Slow and armoured, with a ramming shield.
    Bulwark = 2,
    /// A slow gun, mines and a second detonator charge.
    Sapper = 3,
}
