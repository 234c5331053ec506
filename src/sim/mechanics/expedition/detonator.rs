//! The detonator: kills charge it, and it starts a chain at full heat in the volatile asteroids ahead of the ship.

use super::tier::{Twist, has_twist};
use super::upgrades::{Upgrade, chain, get_rank};
use crate::math::{Vec2, direction, is_within_distance, wrapped_offset};
use crate::sim::entities::asteroid::destroy_asteroid;
use crate::sim::entities::ship::find_nearest_ship;
use crate::sim::event::{Event, EventKind, emit_event};
use crate::sim::game::World;
use crate::sim::mechanics::chain::start_chain;
use crate::sim::object::{KindData, Scale, SpaceObject, SpaceObjectType, new_object};
use crate::sim::rules::ExpeditionRules;
use crate::sim::timer::TICK_SECONDS;

/// What each later sector adds to the kills that a charge requires, because later ships kill faster.
const KILLS_PER_SECTOR: f32 = 0.2;
/// The charge lost per second under [`Twist::Leak`].
const LEAK_PER_SECOND: f32 = 0.02;

/// The region in which a detonation bursts volatile asteroids.
#[derive(Clone, Copy, Debug)]
pub struct DetonatorCone {
    /// The position of the ship.
    pub apex: Vec2,
    /// The ship's heading, as a unit vector.
    pub axis: Vec2,
    /// The cone's radius.
    pub range: f32,
    /// The unit vector at half the cone's angle.
    pub edge: Vec2,
}

/// Returns the cone of a player's detonator, charged or not. `None` if the ship is absent or has no detonator.
pub fn get_detonator_cone(world: &World, player_index: usize) -> Option<DetonatorCone> {
    let (rules, ship) = (world.rules.expedition.as_ref()?, world.pool.get(player_index)?);
    let factor = 1.0 + 0.25 * f32::from(get_rank(world, player_index, Upgrade::Primer));
    Some(DetonatorCone {
        apex: ship.position,
        axis: direction(ship.angle),
        range: rules.detonator_range * factor,
        edge: direction(rules.detonator_half_angle * factor),
    })
}

/// Whether `position` is in `cone`.
#[inline]
pub fn is_in_cone(cone: &DetonatorCone, position: Vec2, field: Vec2) -> bool {
    let offset = wrapped_offset(cone.apex, position, field);
    offset.dot(offset) <= cone.range * cone.range && offset.dot(cone.axis) >= offset.length() * cone.edge.x
}

/// Returns the number of volatile asteroids in the cone of a player's detonator.
pub fn count_cone_targets(world: &World, player_index: usize) -> u32 {
    let Some(cone) = get_detonator_cone(world, player_index) else { return 0 };
    let is_target = |asteroid: &SpaceObject| {
        asteroid.is_volatile() && is_in_cone(&cone, asteroid.position, world.rules.field)
    };
    world.pool.live(world.ranges.asteroids).filter(|(_, asteroid)| is_target(asteroid)).count() as u32
}

/// Returns the number of charges that a player's detonator holds.
pub fn get_detonator_capacity(world: &World, player_index: usize) -> u32 {
    1 + u32::from(get_rank(world, player_index, Upgrade::TwinCharge))
}

/// Charges the detonator of `owner` by the worth of `kill_count` kills.
pub fn add_kills(world: &mut World, rules: &ExpeditionRules, owner: u8, kill_count: f32) {
    let required_kills =
        rules.detonator_kills.max(1) as f32 * (1.0 + KILLS_PER_SECTOR * world.wave.saturating_sub(1) as f32);
    add_charge(world, owner, kill_count / required_kills);
}

/// Adds `gain` to the charge of the detonator of `owner`, up to its capacity.
pub fn add_charge(world: &mut World, owner: u8, gain: f32) {
    let capacity = get_detonator_capacity(world, owner.into()) as f32;
    let charge = &mut world.state.mechanics.run.loadouts[usize::from(owner)].detonator_charge;
    let old_charge = *charge;
    *charge = (old_charge + gain).min(capacity);
    if *charge as u32 > old_charge as u32 {
        emit_event(world, Event { player: Some(owner), ..Event::new(EventKind::DetonatorCharged) });
    }
}

/// Under [`Twist::Leak`], drains each partial charge. A whole charge is kept.
pub fn leak_charge(world: &mut World, rules: &ExpeditionRules) {
    if has_twist(rules, Twist::Leak) {
        for loadout in &mut world.state.mechanics.run.loadouts {
            let charge = loadout.detonator_charge;
            loadout.detonator_charge = (charge - LEAK_PER_SECOND * TICK_SECONDS).max(libm::floorf(charge));
        }
    }
}

/// Detonates the volatile asteroids in the cone. If there is none, the charge is kept.
pub fn try_detonate(world: &mut World, rules: &ExpeditionRules, player_index: usize) {
    let Some(cone) = get_detonator_cone(world, player_index) else { return };
    let (field, ship) = (world.rules.field, world.pool[player_index]);
    if world.mechanics.run.loadouts[player_index].detonator_charge < 1.0 {
        return;
    }
    let is_target = |asteroid: &SpaceObject| is_in_cone(&cone, asteroid.position, field);
    chain::prime_asteroids(world, player_index, is_target);
    if detonate_asteroids(world, &ship, chain::get_detonation_heat(world, rules, player_index), is_target) {
        let loadout = &mut world.state.mechanics.run.loadouts[player_index];
        loadout.detonator_charge -= 1.0;
        loadout.detonation_count += 1;
        chain::on_detonated(world, player_index);
    }
}

/// Turns every asteroid that is not small volatile, and detonates those within `radius` of a ship.
pub fn detonate_field(world: &mut World, rules: &ExpeditionRules, radius: f32) {
    let Some(ship) = find_nearest_ship(world, Vec2::ZERO) else { return };
    let field = world.rules.field;
    world.pool.update_each(world.ranges.asteroids, |asteroid| {
        if asteroid.scale != Scale::Small {
            chain::make_volatile(asteroid);
        }
    });
    let is_target =
        |asteroid: &SpaceObject| is_within_distance(ship.position, asteroid.position, radius, field);
    detonate_asteroids(world, &ship, 3.0 * rules.detonation_speed, is_target);
}

/// Bursts the volatile asteroids that satisfy `is_target`, as one chain. Returns false if there is none.
fn detonate_asteroids(
    world: &mut World,
    ship: &SpaceObject,
    heat: f32,
    is_target: impl Fn(&SpaceObject) -> bool,
) -> bool {
    let mut igniter = None;
    for slot in world.ranges.asteroids {
        if world.pool.get(slot).is_some_and(|asteroid| asteroid.is_volatile() && is_target(asteroid)) {
            let igniter = igniter.get_or_insert_with(|| {
                let index = start_chain(world, ship, Some(heat)) as u8;
                emit_event(
                    world,
                    Event { chain: Some(index), ..Event::with_object(EventKind::Detonated, *ship) },
                );
                let missile = new_object(&world.rules, SpaceObjectType::Missile, Scale::Small, ship.position);
                SpaceObject { owner: ship.owner, kind_data: KindData::Chain(index), ..missile }
            });
            destroy_asteroid(world, igniter, slot);
        }
    }
    igniter.is_some()
}

/// Whether a detonated chain has more than a few bursts' missiles in flight.
pub fn is_large_detonation_running(world: &World) -> bool {
    world
        .mechanics
        .chains
        .records
        .iter()
        .any(|chain| chain.heat.is_some() && chain.missile_count > 0 && chain.burst_count > 8)
}

#[cfg(test)]
mod tests {
    use crate::sim::count_asteroids;
    use crate::sim::mechanics::expedition::testing::*;

    #[test]
    fn a_detonation_bursts_only_the_volatile_asteroids_in_the_cone() {
        let mut game = new_run(&[]);
        let range = get_rules(&game).detonator_range;
        let [ahead, beside, beyond] =
            [(200.0, 0.0), (0.0, 200.0), (range + 1.0, 0.0)].map(|(x, y)| insert_volatile(&mut game, x, y));
        let inert = insert_asteroid(&mut game, 100.0, 0.0);
        charge_and_detonate(&mut game);
        assert_eq!(
            [ahead, beside, beyond, inert].map(|slot| game.pool.is_active(slot)),
            [false, true, true, true]
        );
        assert_eq!(get_loadout(&mut game).detonator_charge, 0.0);
    }

    #[test]
    fn it_needs_a_whole_charge_and_keeps_it_when_there_is_no_target() {
        let mut game = new_run(&[]);
        charge_and_detonate(&mut game);
        assert_eq!(get_loadout(&mut game).detonator_charge, 1.0);
        get_loadout(&mut game).detonator_charge = 0.99;
        let asteroid = insert_volatile(&mut game, 200.0, 0.0);
        run_ticks(&mut game, 1);
        hold_button(&mut game, Button::Detonate, 1);
        assert!(game.pool.is_active(asteroid));
    }

    #[test]
    fn kills_charge_it_to_a_capacity_that_twin_charge_raises() {
        let get_full_charge = |upgrades| {
            let mut game = new_run(upgrades);
            let rules = get_rules(&game);
            super::add_kills(&mut game, &rules, 0, 1000.0);
            assert!(has_event(&game, EventKind::DetonatorCharged));
            get_loadout(&mut game).detonator_charge
        };
        assert_eq!([&[][..], &[Upgrade::TwinCharge]].map(get_full_charge), [1.0, 2.0]);
    }

    #[test]
    fn a_detonation_burns_a_whole_seam_and_a_stray_shot_only_its_edge() {
        let count_survivors = |ignite: fn(&mut Game)| {
            let mut game = new_run(&[]);
            (0..60).for_each(|index| {
                _ = insert_volatile(&mut game, 200.0 + 80.0 * (index / 3) as f32, 80.0 * (index % 3) as f32)
            });
            ignite(&mut game);
            run_ticks(&mut game, to_ticks(6.0));
            count_asteroids(&game)
        };
        let (after_shot, after_detonation) =
            (count_survivors(fire_and_wait), count_survivors(charge_and_detonate));
        assert!(
            (45..60).contains(&after_shot) && after_detonation < 5,
            "{after_shot} and {after_detonation} survivors"
        );
    }
}
