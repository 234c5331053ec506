//! The optional mechanics. Classic uses none of them.
//!
//! The rest of the simulation calls only the functions named here. Each does nothing unless its rule is enabled.

pub mod belts;
pub mod chain;
mod encounters;
pub mod expedition;
pub mod limits;
pub mod pickup;
pub mod shield;
mod squadron;
mod sweep;
mod tether;
pub mod versus;

pub use belts::get_slope_toward_lane;
pub use chain::draw_wave_asteroid_kind;
pub use expedition::get_ship_rules;
pub use expedition::hooks::{hash_run, try_absorb_hit};
pub use limits::{filter_controls, hash_limits};
pub use pickup::{check_ship_vs_pickups, drop_saucer_pickup as on_saucer_destroyed};
pub use shield::{respawn_with_shield, update_shield};
pub use squadron::{get_aim_error_factor, try_spawn_squadron};
pub use sweep::{compute_sweep_margin, is_swept_contact, needs_swept_collisions};
pub use versus::{count_required_players, respawn_far_from_opponent};

use super::controls::{Buttons, Controls};
use super::game::World;
use super::object::SpaceObject;
use super::rules::BeltRules;
use super::state::MAX_PLAYERS;
use chain::ChainState;
use expedition::{RunState, hooks};
use limits::LimitState;
use pickup::PowerUpState;
use shield::ShieldState;

/// The state of each optional mechanic. It keeps its initial value unless the mechanic is enabled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MechanicsState {
    /// Each player's shield.
    pub shields: [ShieldState; MAX_PLAYERS],
    /// Each player's power-ups.
    pub power_ups: [PowerUpState; MAX_PLAYERS],
    /// The chain reactions.
    pub chains: ChainState,
    /// The expedition.
    pub run: RunState,
    limits: LimitState,
}

impl MechanicsState {
    pub(super) const INITIAL: Self = Self {
        shields: [ShieldState::INITIAL; _],
        power_ups: [PowerUpState::INITIAL; _],
        chains: ChainState::INITIAL,
        run: RunState::INITIAL,
        limits: LimitState::INITIAL,
    };
}

/// If a player's choice has paused the field, handles `controls` and returns true.
#[inline]
pub fn run_pause(world: &mut World, controls: Controls) -> bool {
    let is_paused = world.rules.expedition.is_some_and(|rules| hooks::run_offers(world, &rules, controls));
    if is_paused {
        limits::check_limits(world);
    }
    is_paused
}

/// Maintains a field of asteroids that spawn continuously.
pub fn update_field(world: &mut World, belts: &BeltRules) {
    match world.rules.expedition {
        Some(rules) => hooks::update_field(world, &rules, belts),
        None => belts::update_belts(world, belts),
    }
}

#[inline]
pub fn control_ship(world: &mut World, player_index: usize, pressed: Buttons) {
    if let Some(rules) = world.rules.expedition {
        hooks::control_ship(world, &rules, player_index, pressed);
    }
    if world.rules.versus.is_some() {
        versus::update_spawn_shield(world, player_index);
    }
}

/// `missile_slot` holds the missile that `ship` has just fired.
pub fn on_ship_fired(world: &mut World, ship: &SpaceObject, missile_slot: usize) {
    limits::count_shot(world, ship.owner.into());
    pickup::apply_weapon_power_ups(world, ship);
    if world.rules.expedition.is_some() {
        hooks::fire_volley(world, ship, missile_slot);
    }
}

#[inline]
pub fn check_missile_vs_enemies(world: &mut World, missile: usize) {
    if let Some(rules) = world.rules.expedition {
        hooks::check_missile_vs_enemies(world, &rules, missile);
    }
}

pub use hooks::check_ship_vs_enemies;

pub fn on_ship_destroyed(world: &mut World, ship: &SpaceObject) {
    hooks::on_ship_destroyed(world, ship);
    if world.rules.versus.is_some() {
        versus::score_kill(world, ship);
    }
}

/// Returns the factor on the points for a hit by `attacker`. In a match it is 0, because only kills score.
pub fn get_score_multiplier(world: &World, attacker: &SpaceObject) -> u32 {
    if world.rules.versus.is_some() {
        return 0;
    }
    chain::get_chain(world, attacker).map_or(1, |chain| chain.multiplier)
        * hooks::get_player_multiplier(world, attacker.owner)
}

pub fn on_asteroid_destroyed(world: &mut World, attacker: &SpaceObject, asteroid: &SpaceObject) {
    chain::propagate_chain(world, attacker, asteroid);
    if let Some(rules) = world.rules.expedition {
        hooks::on_asteroid_destroyed(world, &rules, attacker, asteroid);
    }
}

/// A sweep derives each path from its velocity, so with swept collisions the tether and the magnet act here.
#[inline]
pub fn before_movement(world: &mut World) {
    if let Some(rules) = world.rules.expedition {
        hooks::before_movement(world, &rules);
    }
    if world.rules.swept_collisions {
        tether::constrain_velocities(world);
        if let Some(rules) = world.rules.pickup {
            pickup::update_pickups(world, &rules);
        }
    }
}

#[inline]
pub fn after_movement(world: &mut World) {
    if world.rules.swept_collisions {
        return;
    }
    if world.rules.ship.tether_length.is_some() {
        tether::apply_tether(world);
    }
    if let Some(rules) = world.rules.pickup {
        pickup::update_pickups(world, &rules);
    }
}

#[inline]
pub fn before_collisions(world: &mut World) {
    if world.rules.versus.is_some() {
        versus::check_ship_vs_opponent(world);
    }
}

#[inline]
pub fn after_collisions(world: &mut World) {
    if let Some(rules) = world.rules.chain {
        chain::count_chain_missiles(world, &rules);
    }
    if let Some(rules) = world.rules.expedition {
        hooks::after_collisions(world, &rules);
    }
    if let Some(rules) = world.rules.versus {
        if rules.replaces_asteroids {
            versus::replace_asteroid(world);
        }
        versus::check_winner(world, &rules);
    }
    limits::check_limits(world);
}
