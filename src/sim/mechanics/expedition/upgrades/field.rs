//! The field family.

use super::gun::find_target;
use super::shot::{ShotKind, fire_shot_ring, new_shot, spawn_shot};
use super::{Upgrade, get_rank, record_activation, try_activate};
use crate::math::{Vec2, direction, heading, is_within_distance, wrap, wrapped_offset};
use crate::sim::game::{World, spawn_at};
use crate::sim::mechanics::chain::{fire_ring, start_chain};
use crate::sim::mechanics::expedition::detonator::add_kills;
use crate::sim::mechanics::expedition::search::{
    SCAN_INTERVAL_TICKS, attract_asteroids, get_offset, is_scan_due,
};
use crate::sim::object::{KindData, Scale, SpaceObject, SpaceObjectType, new_object};
use crate::sim::rules::ExpeditionRules;
use crate::sim::timer::{TICK_SECONDS, to_seconds, to_ticks};

const MAX_DRONES: usize = 3;
/// The drones and the gravity well.
pub const DEVICES_PER_PLAYER: usize = MAX_DRONES + 1;
const DRONE_ORBIT_RADIUS: f32 = 105.0;
const DRONE_RANGE: f32 = 380.0;
const DRONE_RELOAD_TICKS: u32 = to_ticks(0.6);
const BLADE_ORBIT_RADIUS: f32 = 62.0;
const BLADE_REGROWTH_TICKS: u32 = to_ticks(0.6);
/// The speed limit of a blade or a device, which keeps a blade from skipping a target.
const MAX_ORBITER_SPEED: f32 = 1500.0;
const MINE_INTERVAL_TICKS: u32 = to_ticks(2.4);
const MINE_MIN_SHIP_SPEED: f32 = 60.0;
const WELL_DISTANCE: f32 = 340.0;
/// The distance from a ship within which its repulsor acts.
pub const REPULSOR_RADIUS: f32 = 150.0;

/// What a device is. It collides with nothing. The discriminants enter the game's hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeviceKind {
    /// It orbits the ship and fires.
    Drone = 0,
    /// It stays ahead of the ship and attracts volatile asteroids.
    GravityWell = 1,
}

pub fn update_field_upgrades(world: &mut World, player_index: usize) {
    let first_slot = world.ranges.devices.start + 1 + player_index * DEVICES_PER_PLAYER;
    let Some(&ship) = world.pool.get(player_index) else {
        (first_slot..first_slot + DEVICES_PER_PLAYER).for_each(|slot| _ = world.pool.remove(slot));
        return world
            .pool
            .retain(world.ranges.player_missiles[player_index], |shot| get_blade_index(shot).is_none());
    };
    update_drones(world, &ship, first_slot);
    update_gravity_well(world, &ship, first_slot + MAX_DRONES);
    update_blades(world, &ship);
    lay_mine(world, &ship);
    repel_hazards(world, &ship);
}

/// Returns the offset from the ship of the orbiter at `index` of `count`.
fn get_orbit_offset(clock: u32, index: u8, count: u8, radius: f32, period_ticks: u32) -> Vec2 {
    let turns = (clock % period_ticks) as f32 / period_ticks as f32 + f32::from(index) / f32::from(count);
    direction(360.0 * turns) * radius
}

/// Sets the velocity that takes `object` to `offset` from where `ship` will be after this tick.
fn follow_ship(object: &mut SpaceObject, ship: &SpaceObject, offset: Vec2, field: Vec2) {
    let error = wrapped_offset(object.position, ship.position, field) + offset;
    object.velocity = (ship.velocity + error * (0.2 / TICK_SECONDS)).clamp_length(MAX_ORBITER_SPEED);
}

/// Spawns a device in `slot` if it is free, and steers it to `offset` from `ship`.
fn position_device(world: &mut World, slot: usize, kind: DeviceKind, ship: &SpaceObject, offset: Vec2) {
    let field = world.rules.field;
    if !world.pool.is_active(slot) {
        let device = new_object(
            &world.rules,
            SpaceObjectType::Device,
            Scale::Large,
            wrap(ship.position + offset, field),
        );
        spawn_at(world, slot, SpaceObject { owner: ship.owner, kind_data: KindData::Device(kind), ..device });
    }
    follow_ship(world.pool.get_mut(slot), ship, offset, field);
}

fn update_drones(world: &mut World, ship: &SpaceObject, first_slot: usize) {
    let (player_index, clock) = (usize::from(ship.owner), world.mechanics.run.clock);
    let drone_count = get_rank(world, player_index, Upgrade::Drone);
    for (index, slot) in (0..drone_count).zip(first_slot..) {
        let offset = get_orbit_offset(clock, index, drone_count, DRONE_ORBIT_RADIUS, to_ticks(5.0));
        position_device(world, slot, DeviceKind::Drone, ship, offset);
        if (clock + u32::from(index) * DRONE_RELOAD_TICKS / u32::from(drone_count))
            .is_multiple_of(DRONE_RELOAD_TICKS)
        {
            fire_drone(world, slot);
        }
    }
}

fn fire_drone(world: &mut World, slot: usize) {
    let (drone, speed) = (world.pool[slot], world.rules.missile.speed);
    let Some(target) = find_target(world, drone.position, DRONE_RANGE) else { return };
    let offset = get_offset(world, drone.position, target);
    let angle = heading(offset + world.pool[target].velocity * (offset.length() / speed.max(1.0)));
    world.pool.get_mut(slot).angle = angle;
    record_activation(world, drone.owner.into(), Upgrade::Drone);
    let is_swarm = try_activate(world, drone.owner.into(), Upgrade::Hornets, 0);
    for &spread in if is_swarm { &[-50.0, -25.0, 0.0, 25.0, 50.0][..] } else { &[0.0] } {
        spawn_shot(
            world,
            new_shot(
                world,
                drone.owner,
                ShotKind::Dart,
                0,
                drone.position,
                direction(angle + spread) * speed,
            ),
        );
    }
}

fn update_gravity_well(world: &mut World, ship: &SpaceObject, slot: usize) {
    let player_index = usize::from(ship.owner);
    let rank = get_rank(world, player_index, Upgrade::GravityWell);
    if rank == 0 || world.mechanics.run.loadouts[player_index].detonator_charge < 1.0 {
        world.pool.remove(slot);
        return;
    }
    position_device(world, slot, DeviceKind::GravityWell, ship, direction(ship.angle) * WELL_DISTANCE);
    if is_scan_due(world, 5 + player_index) {
        let (centre, field) = (world.pool[slot].position, world.rules.field);
        // Asteroids that are nearer to the ship than to the well would be pulled through the ship.
        let is_beyond_ship = |asteroid: &SpaceObject| {
            wrapped_offset(ship.position, asteroid.position, field).dot(direction(ship.angle)) > 0.0
        };
        attract_asteroids(world, centre, [70.0, 400.0 + 300.0 * f32::from(rank)], |asteroid| {
            asteroid.is_volatile() && is_beyond_ship(asteroid)
        });
        try_activate(world, player_index, Upgrade::GravityWell, to_ticks(1.0));
    }
}

fn get_blade_index(shot: &SpaceObject) -> Option<u8> {
    if let KindData::Shot(ShotKind::Blade, index) = shot.kind_data { Some(index) } else { None }
}

/// Moves the blades around `ship`, and regrows one that a hit removed.
fn update_blades(world: &mut World, ship: &SpaceObject) {
    let (player_index, clock, field) =
        (usize::from(ship.owner), world.mechanics.run.clock, world.rules.field);
    let blade_count = 2 * get_rank(world, player_index, Upgrade::Blades);
    if blade_count == 0 {
        return;
    }
    let get_blade_offset =
        |index| get_orbit_offset(clock, index, blade_count, BLADE_ORBIT_RADIUS, to_ticks(1.1));
    let mut present_bits = 0_u8;
    world.pool.update_each(world.ranges.player_missiles[player_index], |shot| {
        if let Some(index) = get_blade_index(shot) {
            follow_ship(shot, ship, get_blade_offset(index), field);
            present_bits |= 1 << index;
        }
    });
    let index = present_bits.trailing_ones() as u8;
    if index < blade_count && try_activate(world, player_index, Upgrade::Blades, BLADE_REGROWTH_TICKS) {
        spawn_shot(
            world,
            new_shot(
                world,
                ship.owner,
                ShotKind::Blade,
                index,
                ship.position + get_blade_offset(index),
                ship.velocity,
            ),
        );
    }
}

fn lay_mine(world: &mut World, ship: &SpaceObject) {
    let interval_ticks =
        MINE_INTERVAL_TICKS / u32::from(get_rank(world, ship.owner.into(), Upgrade::Mines)).max(1);
    if ship.velocity.length() > MINE_MIN_SHIP_SPEED
        && try_activate(world, ship.owner.into(), Upgrade::Mines, interval_ticks)
    {
        let position = ship.position - ship.velocity.with_length(40.0);
        spawn_shot(world, new_shot(world, ship.owner, ShotKind::Mine, 0, position, Vec2::ZERO));
    }
}

/// If `shot` is a mine, which has just hit something, fires its ring.
pub fn explode_mine(world: &mut World, rules: &ExpeditionRules, shot: &SpaceObject) {
    if !matches!(shot.kind_data, KindData::Shot(ShotKind::Mine, _)) {
        return;
    }
    if try_activate(world, shot.owner.into(), Upgrade::DepthCharges, 0) {
        let index = start_chain(world, shot, Some(rules.detonation_speed));
        fire_ring(world, shot, 20, rules.detonation_speed, KindData::Chain(index as u8));
    } else {
        fire_shot_ring(world, shot, ShotKind::Shard, 10);
    }
}

fn repel_hazards(world: &mut World, ship: &SpaceObject) {
    const ACCELERATION_PER_RANK: f32 = 420.0;
    let (player_index, field) = (usize::from(ship.owner), world.rules.field);
    let rank = get_rank(world, player_index, Upgrade::Repulsor);
    if rank == 0 || !is_scan_due(world, 7 + player_index) {
        return;
    }
    let max_impulse = ACCELERATION_PER_RANK * f32::from(rank) * to_seconds(SCAN_INTERVAL_TICKS);
    let mut has_repelled = false;
    for range in [world.ranges.asteroids, world.ranges.saucer_missiles] {
        world.pool.update_each(range, |hazard| {
            if is_within_distance(ship.position, hazard.position, REPULSOR_RADIUS, field) {
                let outward = wrapped_offset(ship.position, hazard.position, field).with_length(1.0);
                let closing_speed = (ship.velocity - hazard.velocity).dot(outward);
                hazard.velocity += outward * closing_speed.clamp(0.0, max_impulse);
                has_repelled |= closing_speed > 0.0;
            }
        });
    }
    if has_repelled {
        record_activation(world, player_index, Upgrade::Repulsor);
    }
}

/// Pays a prospector for a near miss.
pub fn on_near_miss(world: &mut World, player_index: usize) {
    if let Some(rules) = world.rules.expedition
        && try_activate(world, player_index, Upgrade::Prospector, 0)
    {
        let rank = f32::from(get_rank(world, player_index, Upgrade::Prospector));
        let mechanics = &mut world.state.mechanics;
        mechanics.run.ore += 8.0 * rank;
        mechanics.shields[player_index].charge =
            (mechanics.shields[player_index].charge + 0.1 * rank).min(1.0);
        add_kills(world, &rules, player_index as u8, 4.0 * rank);
    }
}

#[cfg(test)]
mod tests {
    use crate::sim::mechanics::expedition::testing::*;
    use Upgrade::*;

    /// Whether the ship destroys a stationary asteroid at `distance` behind it within three seconds, without firing.
    fn destroys_unaided(upgrades: &[Upgrade], distance: f32) -> bool {
        let mut game = new_run(upgrades);
        let asteroid = insert_asteroid(&mut game, -distance, 0.0);
        run_ticks(&mut game, to_ticks(3.0));
        !game.pool.is_active(asteroid)
    }

    fn trigger_mine(upgrades: &[Upgrade]) -> Game {
        let mut game = new_run(upgrades);
        run_ticks(&mut game, 60);
        assert_eq!(count_shots(&game, ShotKind::Mine), 0);
        hold_button(&mut game, Button::Thrust, 60);
        let (_, mine) = game.pool.live(game.ranges.player_missiles[0]).next().unwrap();
        let offset = mine.position - game.pool[0].position;
        insert_asteroid(&mut game, offset.x, offset.y);
        run_ticks(&mut game, 1);
        game
    }

    #[test]
    fn a_moving_ship_lays_mines_that_explode() {
        let game = trigger_mine(&[Mines]);
        assert!(count_shots(&game, ShotKind::Shard) > 0 && !game.pool.any(game.ranges.ring_missiles));
    }

    #[test]
    fn a_depth_charge_starts_a_chain_at_full_heat() {
        let game = trigger_mine(&[Mines, DepthCharges]);
        let chain = game.mechanics.chains.records[0];
        assert!(chain.heat.is_some() && chain.missile_count > 0);
    }

    #[test]
    fn a_drone_shoots_and_blades_cut() {
        assert_eq!(
            [&[][..], &[Drone], &[Blades]].map(|build| destroys_unaided(build, 250.0)),
            [false, true, false]
        );
        assert!(destroys_unaided(&[Blades], super::BLADE_ORBIT_RADIUS));
    }

    #[test]
    fn hornets_multiply_a_drones_darts() {
        let [plain, hornets] = [&[Drone][..], &[Drone, Hornets]].map(|build| {
            let mut game = new_run(build);
            insert_asteroid(&mut game, -250.0, 0.0);
            run_until_event(&mut game, EventKind::UpgradeActivated);
            count_shots(&game, ShotKind::Dart)
        });
        assert!(plain == 1 && hornets > 2, "{plain} and {hornets} darts");
    }

    #[test]
    fn devices_and_blades_leave_with_the_ship() {
        let mut game = new_run(&[Drone, Blades]);
        run_ticks(&mut game, 120);
        assert_eq!((game.pool.count(game.ranges.devices), count_shots(&game, ShotKind::Blade)), (1, 2));
        destroy_player_ship(&mut game, 0);
        run_ticks(&mut game, 1);
        assert_eq!((game.pool.count(game.ranges.devices), count_shots(&game, ShotKind::Blade)), (0, 0));
    }

    #[test]
    fn a_gravity_well_pulls_volatile_asteroids_into_the_cone_only_while_charged() {
        let count_targets = |charge| {
            let mut game = new_run(&[GravityWell]);
            get_loadout(&mut game).detonator_charge = charge;
            insert_volatile(&mut game, 340.0, 450.0);
            (0..to_ticks(8.0))
                .map(|_| {
                    run_ticks(&mut game, 1);
                    count_cone_targets(&game, 0)
                })
                .max()
        };
        assert_eq!([0.5, 1.0].map(count_targets), [Some(0), Some(1)]);
    }

    #[test]
    fn a_repulsor_stops_a_slow_asteroid() {
        let survives = |upgrades| {
            let mut game = new_run(upgrades);
            let asteroid = insert_asteroid(&mut game, 200.0, 0.0);
            game.pool.get_mut(asteroid).velocity = vec2(-150.0, 0.0);
            run_ticks(&mut game, to_ticks(2.0));
            game.pool.is_active(0)
        };
        assert_eq!([&[][..], &[Repulsor]].map(survives), [false, true]);
    }

    #[test]
    fn a_prospector_is_paid_for_a_near_miss() {
        let is_paid = |upgrades| {
            let mut game = new_run(upgrades);
            let asteroid = insert_asteroid(&mut game, 200.0, 24.0);
            game.pool.get_mut(asteroid).velocity = vec2(-200.0, 0.0);
            run_until_event(&mut game, EventKind::NearMiss);
            assert!(get_loadout(&mut game).multiplier > 1.0);
            game.mechanics.run.ore > 0.0
        };
        assert_eq!([&[][..], &[Prospector]].map(is_paid), [false, true]);
    }
}
