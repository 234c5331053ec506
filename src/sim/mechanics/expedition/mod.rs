//! Expedition: a run of sectors in which a ship is built up, with enemies, bosses and an ending.
//!
//! `state.rs` has its state and `hooks.rs` its part of a tick. The tables are in `upgrades/table.rs`, `enemies/table.rs`,
//! `hull.rs` and `tier.rs`.

pub(in crate::sim) mod hooks;
mod state;

mod bosses;
mod detonator;
mod enemies;
mod hash;
mod hull;
mod layout;
mod multiplier;
mod offer;
mod seam;
mod search;
mod sector;
mod tier;
mod upgrades;

#[cfg(test)]
mod testing;

pub use bosses::{Boss, BossStatus, get_boss_status};
pub use detonator::{
    DetonatorCone, count_cone_targets, get_detonator_capacity, get_detonator_cone, is_in_cone,
};
pub use enemies::{
    EnemyKind, EnemyState, EnemyStats, LineAttack, MAX_ENEMIES, enemy_radius, get_enemy_state,
    get_line_attack, get_warning_fraction, is_armed,
};
pub use hull::{HullStats, get_ship_rules};
pub use layout::Layout;
pub use offer::{Offer, can_confirm_offer, is_paused};
pub use seam::{SEAM_RADIUS, Seam};
pub use sector::{gate_radius, get_gate, get_ore_fraction, get_pressure};
pub use state::{Loadout, RunState, Stage};
pub use tier::{MAX_TIER, Twist};
pub use upgrades::field::REPULSOR_RADIUS;
pub use upgrades::{DeviceKind, Family, ShotKind, Upgrade, UpgradeStats, is_lance_charged, shot_radius};

pub(crate) use upgrades::{MAX_SHOT_RADIUS, get_shot_life_ticks};

/// The slots for the gate, and for each player's drones and gravity well.
pub(in crate::sim) const DEVICE_SLOTS: u32 =
    1 + (crate::sim::MAX_PLAYERS * upgrades::DEVICES_PER_PLAYER) as u32;
