//! The hull family.

use super::shot::{ShotKind, fire_shot_ring, new_shot, spawn_shot};
use super::{Upgrade, get_rank, record_activation, try_activate};
use crate::math::direction;
use crate::sim::controls::{Button, Buttons};
use crate::sim::entities::score::award_ships;
use crate::sim::game::World;
use crate::sim::mechanics::expedition::get_ship_rules;
use crate::sim::object::{KindData, SpaceObject, SpaceObjectType, kill_radius};
use crate::sim::timer::{Timer, to_ticks};

const DASH_SPEED: f32 = 950.0;
const DASH_TICKS: u32 = to_ticks(0.25);
/// The shield outlasts the dash, so that the ship does not stop inside a hazard.
const DASH_SHIELD_TICKS: u32 = to_ticks(0.7);
const DASH_COOLDOWN_TICKS: u32 = to_ticks(5.0);
const NOVA_COOLDOWN_TICKS: u32 = to_ticks(3.0);
const NOVA_SHOTS_PER_RANK: u32 = 14;
const PLATING_SHIELD_TICKS: u32 = to_ticks(1.5);
/// A fragment cannot destroy a ship until it is this old.
const FRAGMENT_GRACE_TICKS: u32 = to_ticks(0.5);
/// Long enough for the shield to be seen.
const DEFLECTION_SHIELD_TICKS: u32 = to_ticks(0.15);
/// The shield charge that each rammed asteroid adds, for each rank.
const RAM_CHARGE: f32 = 0.05;

/// Applies the upgrades that respond to thrust and to the shield button.
pub fn update_hull_upgrades(world: &mut World, player_index: usize, pressed: Buttons) {
    let (ship, clock) = (world.pool[player_index], world.mechanics.run.clock);
    let forward = direction(ship.angle);
    let [afterburner_rank, dash_rank, nova_rank] = [Upgrade::Afterburner, Upgrade::Dash, Upgrade::Nova]
        .map(|upgrade| u32::from(get_rank(world, player_index, upgrade)));
    if world.players[player_index].held.contains(Button::Thrust)
        && try_activate(world, player_index, Upgrade::Afterburner, 12 / afterburner_rank.max(1))
    {
        let velocity =
            direction(ship.angle + world.state.random.draw_signed(14.0 * afterburner_rank as f32)) * -220.0;
        spawn_shot(
            world,
            new_shot(world, ship.owner, ShotKind::Flame, 0, ship.position - forward * 22.0, velocity),
        );
    }
    if pressed.contains(Button::Hyperspace) {
        if try_activate(world, player_index, Upgrade::Nova, NOVA_COOLDOWN_TICKS) {
            fire_shot_ring(world, &ship, ShotKind::Shard, NOVA_SHOTS_PER_RANK * nova_rank);
        }
        if try_activate(world, player_index, Upgrade::Dash, DASH_COOLDOWN_TICKS / dash_rank.max(1)) {
            world.state.mechanics.run.loadouts[player_index].dash_timer = Timer::after(clock, DASH_TICKS);
            grant_free_shield(world, player_index, DASH_SHIELD_TICKS);
        }
    }
    update_dash(world, player_index);
}

fn update_dash(world: &mut World, player_index: usize) {
    let (ship, run) = (world.pool[player_index], &world.mechanics.run);
    let ticks_left = run.loadouts[player_index].dash_timer.ticks_left(run.clock);
    if ticks_left == 0 {
        return;
    }
    let speed = if ticks_left == 1 { get_ship_rules(world).top_speed * 0.4 } else { DASH_SPEED };
    world.pool.get_mut(player_index).velocity = direction(ship.angle) * speed;
    if try_activate(world, player_index, Upgrade::Meteor, 2) {
        for angle in [-90.0, 90.0] {
            spawn_shot(
                world,
                new_shot(
                    world,
                    ship.owner,
                    ShotKind::Flame,
                    0,
                    ship.position,
                    direction(ship.angle + angle) * 360.0,
                ),
            );
        }
    }
}

/// If `attacker` is a shielded ship with a ram, refunds some charge and scatters shards.
pub fn on_asteroid_rammed(world: &mut World, attacker: &SpaceObject) {
    let player_index = usize::from(attacker.owner);
    if attacker.kind == SpaceObjectType::Ship
        && attacker.kind_data == KindData::Shielded
        && try_activate(world, player_index, Upgrade::Ram, 6)
    {
        let rank = get_rank(world, player_index, Upgrade::Ram);
        let charge = &mut world.state.mechanics.shields[player_index].charge;
        *charge = (*charge + RAM_CHARGE * f32::from(rank)).min(1.0);
        fire_shot_ring(world, attacker, ShotKind::Shard, 2 + 2 * u32::from(rank));
    }
}

/// If the owner of `ship`, which was destroyed, has a nova, fires one of twice the size.
pub fn fire_death_nova(world: &mut World, ship: &SpaceObject) {
    if try_activate(world, ship.owner.into(), Upgrade::Nova, 0) {
        let rank = get_rank(world, ship.owner.into(), Upgrade::Nova);
        fire_shot_ring(world, ship, ShotKind::Bullet, 2 * NOVA_SHOTS_PER_RANK * u32::from(rank));
    }
}

pub fn repair_ship(world: &mut World, player_index: usize) {
    award_ships(world, player_index as u8, 1);
    record_activation(world, player_index, Upgrade::Repair);
}

pub fn restore_plating(world: &mut World, player_index: usize) {
    world.state.mechanics.run.loadouts[player_index].plate_count =
        get_rank(world, player_index, Upgrade::Plating);
}

/// If the ship in `slot` has a plate, spends it, raises the shield and returns true.
pub fn try_absorb_hit(world: &mut World, slot: usize) -> bool {
    let plate_count = &mut world.state.mechanics.run.loadouts[slot].plate_count;
    let Some(remaining_count) = plate_count.checked_sub(1) else { return false };
    *plate_count = remaining_count;
    raise_shield_at_once(world, slot, PLATING_SHIELD_TICKS);
    record_activation(world, slot, Upgrade::Plating);
    true
}

/// If `attacker` is a ship and `asteroid` is a fragment too new to have been avoided, shields the ship from it.
pub fn deflect_new_fragment(world: &mut World, attacker: &SpaceObject, asteroid: &SpaceObject) {
    if attacker.kind == SpaceObjectType::Ship
        && attacker.kind_data != KindData::Shielded
        && asteroid.spawn_tick > world.wave_start_tick
        && world.tick - asteroid.spawn_tick < FRAGMENT_GRACE_TICKS
    {
        raise_shield_at_once(world, attacker.owner.into(), DEFLECTION_SHIELD_TICKS);
    }
}

/// Grants a free shield that is already up for the remaining hits of this tick.
fn raise_shield_at_once(world: &mut World, slot: usize, duration_ticks: u32) {
    grant_free_shield(world, slot, duration_ticks);
    let ship = world.pool.get_mut(slot);
    ship.kind_data = KindData::Shielded;
    ship.cached_kill_radius = kill_radius(&world.rules, ship);
}

/// Keeps a player's shield up, at no cost, for at least `duration_ticks`.
pub fn grant_free_shield(world: &mut World, player_index: usize, duration_ticks: u32) {
    let (tick, timer) = (world.state.tick, &mut world.state.mechanics.shields[player_index].respawn_timer);
    if timer.ticks_left(tick) <= duration_ticks {
        *timer = Timer::after(tick, duration_ticks);
    }
}

#[cfg(test)]
mod tests {
    use crate::sim::mechanics::expedition::testing::*;
    use Upgrade::*;

    fn hold_shield(upgrades: &[Upgrade], tick_count: u32) -> Game {
        let mut game = new_run(upgrades);
        hold_button(&mut game, Button::Hyperspace, tick_count);
        game
    }

    #[test]
    fn a_ram_refunds_shield_charge_and_scatters_shards() {
        let [plain, ram] = [&[][..], &[Ram]].map(|build| {
            let mut game = hold_shield(build, 60);
            insert_asteroid(&mut game, 20.0, 0.0);
            hold_button(&mut game, Button::Hyperspace, 1);
            (game.mechanics.shields[0].charge, count_shots(&game, ShotKind::Shard))
        });
        assert!(ram.0 > plain.0 && ram.1 > 0 && plain.1 == 0, "{plain:?} and {ram:?}");
    }

    #[test]
    fn an_afterburner_destroys_what_is_behind_a_thrusting_ship() {
        let mut game = new_run(&[Afterburner]);
        let asteroid = insert_asteroid(&mut game, -70.0, 0.0);
        run_ticks(&mut game, 60);
        assert!(game.pool.is_active(asteroid));
        hold_button(&mut game, Button::Thrust, 60);
        assert!(!game.pool.is_active(asteroid));
    }

    #[test]
    fn a_dash_carries_the_ship_through_an_asteroid_and_then_cools_down() {
        let mut game = new_run(&[Dash]);
        let (start, asteroid) = (game.pool[0].position, insert_asteroid(&mut game, 120.0, 0.0));
        hold_button(&mut game, Button::Hyperspace, 1);
        run_ticks(&mut game, super::DASH_TICKS + 1);
        assert!(
            game.pool.is_active(0)
                && !game.pool.is_active(asteroid)
                && game.pool[0].position.x > start.x + 150.0
        );
        hold_button(&mut game, Button::Hyperspace, 1);
        assert!(game.pool[0].velocity.length() < game.rules.ship.top_speed);
    }

    #[test]
    fn a_meteor_adds_flames_to_a_dash() {
        let has_flames = |build| count_shots(&hold_shield(build, 10), ShotKind::Flame) > 0;
        assert_eq!([&[Dash][..], &[Dash, Meteor]].map(has_flames), [false, true]);
    }

    #[test]
    fn a_nova_fires_when_the_shield_rises_and_when_the_ship_is_destroyed() {
        assert_eq!(
            count_shots(&hold_shield(&[Nova], 5), ShotKind::Shard),
            super::NOVA_SHOTS_PER_RANK as usize
        );
        let mut game = new_run(&[Nova]);
        destroy_player_ship(&mut game, 0);
        assert_eq!(count_shots(&game, ShotKind::Bullet), 2 * super::NOVA_SHOTS_PER_RANK as usize);
    }

    #[test]
    fn repair_adds_a_spare_ship() {
        assert_eq!(new_run(&[Repair]).players[0].spare_ships, new_run(&[]).players[0].spare_ships + 1);
    }

    #[test]
    fn a_plate_absorbs_the_hits_of_one_tick_and_no_later_one() {
        let mut game = new_run(&[Plating]);
        run_ticks(&mut game, to_ticks(1.0));
        let survives = [2, 1].map(|asteroid_count| {
            for _ in 0..asteroid_count {
                let slot = insert_asteroid(&mut game, 5.0, 0.0);
                game.pool.get_mut(slot).spawn_tick -= super::FRAGMENT_GRACE_TICKS;
            }
            run_ticks(&mut game, 1);
            let is_active = game.pool.is_active(0);
            run_ticks(&mut game, super::PLATING_SHIELD_TICKS + 1);
            is_active
        });
        assert_eq!(survives, [true, false]);
    }

    #[test]
    fn a_fragment_destroys_a_ship_only_after_its_grace_period() {
        let survives = [super::FRAGMENT_GRACE_TICKS - 1, super::FRAGMENT_GRACE_TICKS].map(|age_ticks| {
            let mut game = new_run(&[]);
            run_ticks(&mut game, to_ticks(1.0));
            let slot = insert_asteroid(&mut game, 5.0, 0.0);
            game.pool.get_mut(slot).spawn_tick = game.tick + 1 - age_ticks;
            run_ticks(&mut game, 1);
            game.pool.is_active(0)
        });
        assert_eq!(survives, [true, false]);
    }
}
