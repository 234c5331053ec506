//! Pickups: how they are dropped, attracted to a ship and collected, and the power-ups that they grant.

use super::chain::fire_ring;
use crate::math::{Vec2, wrapped_offset};
use crate::sim::collision::is_hit;
use crate::sim::entities::missile::try_fire_missile;
use crate::sim::entities::score::award_ships;
use crate::sim::entities::ship::find_nearest_ship;
use crate::sim::event::{Event, EventKind, emit_event};
use crate::sim::game::{World, spawn_in};
use crate::sim::object::{KindData, Scale, SpaceObject, SpaceObjectType, new_object};
use crate::sim::rules::{PickupRules, Rules};
use crate::sim::timer::Timer;

/// What a pickup grants. The discriminants enter the game's hash, so they never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PickupKind {
    /// Three missiles for each shot, for a limited time.
    SpreadShot = 0,
    /// A shorter reload time, for a limited time.
    RapidFire = 1,
    /// A full shield charge.
    FullShield = 2,
    /// An immediate ring of missiles.
    Nova = 3,
    /// One more spare ship.
    ExtraShip = 4,
}

impl PickupKind {
    /// Every kind, in discriminant order.
    pub const ALL: [Self; 5] =
        [Self::SpreadShot, Self::RapidFire, Self::FullShield, Self::Nova, Self::ExtraShip];
}

/// One player's timed power-ups.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PowerUpState {
    /// Counts while spread shot lasts.
    pub spread_shot_timer: Timer,
    /// Counts while rapid fire lasts.
    pub rapid_fire_timer: Timer,
}

impl PowerUpState {
    pub(super) const INITIAL: Self = Self { spread_shot_timer: Timer::IDLE, rapid_fire_timer: Timer::IDLE };
}

/// The radius within which a pickup is collected.
pub fn pickup_radius(rules: &Rules) -> f32 {
    rules.pickup.as_ref().map_or(0.0, |pickup| pickup.radius)
}

/// Drops a pickup from a destroyed `saucer`, with the rules' probability.
pub fn drop_saucer_pickup(world: &mut World, saucer: &SpaceObject) {
    if let Some(rules) = world.rules.pickup
        && world.state.random.draw_bool(rules.saucer_drop_probability)
    {
        spawn_pickup(world, &rules, saucer.position);
    }
}

/// Drops a pickup from `asteroid` if `chain_size` is the rules' drop size times a power of two.
pub(super) fn drop_chain_pickup(world: &mut World, asteroid: &SpaceObject, chain_size: u32) {
    if let Some(rules) = world.rules.pickup
        && chain_size.is_multiple_of(rules.chain_drop_size)
        && (chain_size / rules.chain_drop_size).is_power_of_two()
    {
        spawn_pickup(world, &rules, asteroid.position);
    }
}

fn spawn_pickup(world: &mut World, rules: &PickupRules, position: Vec2) {
    let kind = if world.state.random.draw_bool(rules.extra_ship_probability) {
        PickupKind::ExtraShip
    } else {
        PickupKind::ALL[world.state.random.draw_u32(0..4) as usize]
    };
    let pickup = new_object(&world.rules, SpaceObjectType::Pickup, Scale::Large, position);
    spawn_in(world, world.ranges.pickups, SpaceObject { kind_data: KindData::Pickup(kind), ..pickup });
}

/// Expires old pickups, and moves the others toward a ship within the magnet distance.
pub(super) fn update_pickups(world: &mut World, rules: &PickupRules) {
    let tick = world.tick;
    world.pool.retain(world.ranges.pickups, |pickup| {
        !Timer::after(pickup.spawn_tick, rules.life_ticks).is_due(tick)
    });
    for slot in world.ranges.pickups {
        let Some(&SpaceObject { position, .. }) = world.pool.get(slot) else { continue };
        let offset = find_nearest_ship(world, position)
            .map(|ship| wrapped_offset(position, ship.position, world.rules.field))
            .filter(|offset| offset.length() < rules.magnet_distance);
        world.pool.get_mut(slot).velocity =
            offset.map_or(Vec2::ZERO, |offset| offset * (rules.magnet_speed / offset.length().max(1.0)));
    }
}

/// The ship in `ship_slot` collects each pickup that it touches.
pub fn check_ship_vs_pickups(world: &mut World, ship_slot: usize) {
    for pickup_slot in world.ranges.pickups {
        if is_hit(world, ship_slot, pickup_slot) {
            collect_pickup(world, ship_slot, pickup_slot);
        }
    }
}

fn collect_pickup(world: &mut World, player_index: usize, slot: usize) {
    let (pickup, ship) = (world.pool.remove(slot), world.pool[player_index]);
    let (KindData::Pickup(kind), Some(rules)) = (pickup.kind_data, world.rules.pickup) else { return };
    let (timer, mechanics) = (Timer::after(world.tick, rules.power_up_ticks), &mut world.state.mechanics);
    match kind {
        PickupKind::SpreadShot => mechanics.power_ups[player_index].spread_shot_timer = timer,
        PickupKind::RapidFire => mechanics.power_ups[player_index].rapid_fire_timer = timer,
        PickupKind::FullShield => mechanics.shields[player_index].charge = 1.0,
        PickupKind::Nova => {
            fire_ring(world, &ship, rules.nova_missiles, world.rules.missile.speed, KindData::Nova)
        }
        PickupKind::ExtraShip => award_ships(world, ship.owner, 1),
    }
    emit_event(
        world,
        Event { player: Some(ship.owner), ..Event::with_object(EventKind::PickupTaken, pickup) },
    );
}

/// After `ship` has fired, adds the side missiles of spread shot and applies the reload time of rapid fire.
pub fn apply_weapon_power_ups(world: &mut World, ship: &SpaceObject) {
    let Some(rules) = world.rules.pickup else { return };
    let player_index = usize::from(ship.owner);
    let power_ups = world.mechanics.power_ups[player_index];
    if power_ups.spread_shot_timer.is_counting(world.tick) {
        for angle in [ship.angle - rules.spread_angle, ship.angle + rules.spread_angle] {
            try_fire_missile(world, world.ranges.player_missiles[player_index], ship, angle);
        }
    }
    if power_ups.rapid_fire_timer.is_counting(world.tick) {
        world.state.players[player_index].reload_timer = Timer::after(world.tick, rules.rapid_reload_ticks);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::vec2;
    use crate::sim::Game;
    use crate::sim::SpaceObjectType::*;
    use crate::sim::testing::*;
    use crate::sim::{Button, to_ticks};

    /// A game with a pickup this far to the ship's right.
    fn new_game_with_pickup(kind: PickupKind, distance: f32) -> Game {
        let mut game = new_game_with_ship(&SWARM_WITHOUT_BELTS);
        let position = game.pool[0].position + vec2(distance, 0.0);
        insert_object(
            &mut game,
            SpaceObject { kind_data: KindData::Pickup(kind), ..make_object(Pickup, position.x, position.y) },
        );
        game
    }

    fn collect_pickup_of_kind(kind: PickupKind) -> Game {
        let mut game = new_game_with_pickup(kind, 200.0);
        game.state.mechanics.shields[0].charge = 0.0;
        run_until_event(&mut game, EventKind::PickupTaken);
        game
    }

    fn count_missiles_in_half_a_second(game: &mut Game) -> usize {
        hold_button(game, Button::Fire, 60);
        collect_objects(game, Missile).len()
    }

    #[test]
    fn a_pickup_beyond_the_magnet_distance_stays_at_rest_and_expires() {
        let mut game = new_game_with_pickup(PickupKind::Nova, 400.0);
        run_ticks(&mut game, to_ticks(19.9));
        assert_eq!(collect_objects(&game, Pickup)[0].velocity, Vec2::ZERO);
        run_ticks(&mut game, to_ticks(0.2));
        assert_eq!(collect_kinds(&game), [Ship]);
    }

    #[test]
    fn spread_shot_and_rapid_fire_add_missiles_for_a_while() {
        for (kind, missiles) in
            [(PickupKind::FullShield, 3), (PickupKind::SpreadShot, 9), (PickupKind::RapidFire, 8)]
        {
            let mut game = collect_pickup_of_kind(kind);
            assert_eq!(count_missiles_in_half_a_second(&mut game), missiles);
            run_ticks(&mut game, to_ticks(12.0));
            assert_eq!(count_missiles_in_half_a_second(&mut game), 3);
        }
    }

    #[test]
    fn shield_nova_and_extra_ship_apply_immediately() {
        assert_eq!(collect_pickup_of_kind(PickupKind::FullShield).mechanics.shields[0].charge, 1.0);
        assert_eq!(collect_objects(&collect_pickup_of_kind(PickupKind::Nova), Missile).len(), 128);
        assert_eq!(collect_pickup_of_kind(PickupKind::ExtraShip).players[0].spare_ships, 3);
    }

    #[test]
    fn a_spread_shot_goes_evenly_to_either_side_of_the_heading() {
        let mut game = collect_pickup_of_kind(PickupKind::SpreadShot);
        game.pool.get_mut(0).angle = 90.0;
        press_button(&mut game, Button::Fire);
        let spread = game.rules.pickup.unwrap().spread_angle;
        for (missile, angle) in
            collect_objects(&game, Missile).into_iter().zip([90.0, 90.0 - spread, 90.0 + spread])
        {
            assert_near(missile.velocity, crate::math::direction(angle) * game.rules.missile.speed);
        }
    }

    #[test]
    fn pickup_events_name_the_collecting_player() {
        let kind = SpaceObject {
            kind_data: KindData::Pickup(PickupKind::ExtraShip),
            ..make_object(Pickup, 9.0, 9.0)
        };
        let game = collide_objects(
            &SWARM_WITHOUT_BELTS,
            &[SpaceObject { owner: 1, ..make_object(Ship, 9.0, 9.0) }, kind],
        );
        let reports: Vec<_> = game.events.iter().map(|event| (event.kind, event.player)).collect();
        assert_eq!(reports, [(EventKind::BonusShip, Some(1)), (EventKind::PickupTaken, Some(1))]);
    }
}
