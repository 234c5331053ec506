//! An expedition's part of a tick. The callers have checked that its rule is enabled.

use super::upgrades::{chain, field, gun, hull};
use super::{bosses, detonator, enemies, layout, multiplier, seam, sector};
use crate::sim::controls::{Button, Buttons};
use crate::sim::game::World;
use crate::sim::mechanics::chain::get_chain;
use crate::sim::object::{SpaceObject, SpaceObjectType};
use crate::sim::rules::{BeltRules, ExpeditionRules};

pub use super::enemies::{check_missile_vs_enemies, check_ship_vs_enemies};
pub use super::hash::hash_run;
pub use super::multiplier::get_player_multiplier;
pub use super::offer::run_offers;
pub use chain::count_burst_missiles;
pub use gun::fire_volley;
pub use hull::try_absorb_hit;

/// Advances the clock, and maintains the sector's asteroids.
pub fn update_field(world: &mut World, rules: &ExpeditionRules, belts: &BeltRules) {
    world.state.mechanics.run.clock += 1;
    if world.wave_timer.is_due(world.tick) {
        sector::start_run(world, rules);
    }
    if world.wave > 0 {
        layout::update_asteroids(world, belts);
        seam::update_seams(world, rules, belts);
    }
}

/// Handles the buttons of an active ship, before its shield is updated.
pub fn control_ship(world: &mut World, rules: &ExpeditionRules, player_index: usize, pressed: Buttons) {
    if pressed.contains(Button::Detonate) {
        detonator::try_detonate(world, rules, player_index);
    }
    hull::update_hull_upgrades(world, player_index, pressed);
}

/// Sets the velocity of everything that steers itself.
pub fn before_movement(world: &mut World, rules: &ExpeditionRules) {
    enemies::update_enemies(world, rules);
    bosses::update_boss(world);
    for player_index in world.ranges.ships {
        field::update_field_upgrades(world, player_index);
        gun::steer_homing_shots(world, player_index);
        multiplier::detect_near_miss(world, player_index);
    }
}

/// Pays the ore, charge and multiplier for `asteroid`, and applies the upgrades that act on a hit.
pub fn on_asteroid_destroyed(
    world: &mut World,
    rules: &ExpeditionRules,
    attacker: &SpaceObject,
    asteroid: &SpaceObject,
) {
    if attacker.kind == SpaceObjectType::SaucerMissile {
        return;
    }
    hull::deflect_new_fragment(world, attacker, asteroid);
    let chain = get_chain(world, attacker).copied();
    if chain.is_some_and(|chain| chain.multiplier == 0) {
        return;
    }
    sector::add_asteroid_ore(world, chain.map_or(0, |chain| chain.size));
    match chain {
        Some(chain) if chain.heat.is_some() => {
            multiplier::add_chain_hit(world, attacker.owner, chain.size);
            chain::on_chain_hit(world, attacker, asteroid);
            if asteroid.is_volatile() {
                enemies::apply_blast(world, attacker, asteroid.position);
            }
        }
        _ => detonator::add_kills(world, rules, attacker.owner, 1.0),
    }
    gun::continue_shot(world, attacker);
    chain::ignite_neighbour(world, attacker);
    field::explode_mine(world, rules, attacker);
    hull::on_asteroid_rammed(world, attacker);
}

/// Resets the multiplier of the owner of `ship`, which was destroyed.
pub fn on_ship_destroyed(world: &mut World, ship: &SpaceObject) {
    multiplier::reset_multiplier(world, ship.owner);
    hull::fire_death_nova(world, ship);
}

/// Makes the offers, opens the gate, and starts the next sector or the ending.
pub fn after_collisions(world: &mut World, rules: &ExpeditionRules) {
    if !world.over && world.wave > 0 {
        sector::advance_stage(world, rules);
    }
}
