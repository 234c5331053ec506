//! The chain family. Twin charge, and the primer's range, are in `detonator.rs`.

use super::{ShotKind, Upgrade, get_rank, record_activation, try_activate};
use crate::math::is_within_distance;
use crate::sim::game::{World, spawn_in};
use crate::sim::mechanics::chain::get_chain;
use crate::sim::mechanics::expedition::enemies::is_enemy_vulnerable;
use crate::sim::mechanics::expedition::search::{find_nearest, get_offset};
use crate::sim::object::{KindData, Scale, SpaceObject};
use crate::sim::ranges::SlotRange;
use crate::sim::rules::ExpeditionRules;

const IGNITE_RANGE: f32 = 200.0;
const IGNITE_PROBABILITY_PER_RANK: f32 = 0.1;
const PRIME_PROBABILITY_PER_RANK: f32 = 0.15;
const ARC_SPEED: f32 = 1100.0;
const ARC_RANGE: f32 = 520.0;
const ARC_PROBABILITY_PER_RANK: f32 = 0.2;
/// The shield charge that each asteroid of a chain adds, for each rank.
const SIPHON_CHARGE: f32 = 0.004;

/// Returns the speed of the missiles in a player's detonated chains.
pub fn get_detonation_heat(world: &World, rules: &ExpeditionRules, player_index: usize) -> f32 {
    rules.detonation_speed * (1.0 + 0.2 * f32::from(get_rank(world, player_index, Upgrade::WideBursts)))
}

/// Returns the number of missiles in a burst of `owner`, where the rules give `base_count`.
pub fn count_burst_missiles(world: &World, owner: u8, base_count: u32) -> u32 {
    base_count + 2 * u32::from(get_rank(world, owner.into(), Upgrade::WideBursts))
}

/// Records the activation of the upgrades that act through every detonation.
pub fn on_detonated(world: &mut World, player_index: usize) {
    for upgrade in [Upgrade::WideBursts, Upgrade::TwinCharge] {
        try_activate(world, player_index, upgrade, 0);
    }
}

pub fn make_volatile(asteroid: &mut SpaceObject) {
    if let KindData::Outline(outline) = asteroid.kind_data {
        asteroid.kind_data = KindData::Volatile(outline);
    }
}

/// Before a detonation, turns some of the asteroids that satisfy `is_target` volatile.
pub fn prime_asteroids(world: &mut World, player_index: usize, is_target: impl Fn(&SpaceObject) -> bool) {
    if try_activate(world, player_index, Upgrade::Primer, 0) {
        let probability =
            PRIME_PROBABILITY_PER_RANK * f32::from(get_rank(world, player_index, Upgrade::Primer));
        world.pool.update_each(world.ranges.asteroids, |asteroid| {
            if is_target(asteroid) && world.state.random.draw_bool(probability) {
                make_volatile(asteroid);
            }
        });
    }
}

/// After a hit by a bullet, may turn the nearest inert asteroid volatile.
pub fn ignite_neighbour(world: &mut World, attacker: &SpaceObject) {
    let (player_index, tick) = (usize::from(attacker.owner), world.tick);
    let rank = get_rank(world, player_index, Upgrade::Ignite);
    if rank > 0
        && matches!(attacker.kind_data, KindData::Shot(ShotKind::Bullet, _))
        && world.state.random.draw_bool(IGNITE_PROBABILITY_PER_RANK * f32::from(rank + 1))
        && let Some(slot) =
            find_nearest(world, world.ranges.asteroids, attacker.position, IGNITE_RANGE, |asteroid| {
                !asteroid.is_volatile() && asteroid.spawn_tick != tick
            })
    {
        make_volatile(world.pool.get_mut(slot));
        record_activation(world, player_index, Upgrade::Ignite);
    }
}

/// Applies siphon, arc and thunderstorm after `missile`, of a detonated chain, has destroyed `asteroid`.
pub fn on_chain_hit(world: &mut World, missile: &SpaceObject, asteroid: &SpaceObject) {
    let player_index = usize::from(missile.owner);
    let [siphon_rank, arc_rank, thunderstorm_rank] = [Upgrade::Siphon, Upgrade::Arc, Upgrade::Thunderstorm]
        .map(|upgrade| get_rank(world, player_index, upgrade));
    let charge = &mut world.state.mechanics.shields[player_index].charge;
    if siphon_rank > 0 && *charge < 1.0 {
        *charge = (*charge + SIPHON_CHARGE * f32::from(siphon_rank)).min(1.0);
        record_activation(world, player_index, Upgrade::Siphon);
    }
    let is_chain_alive = get_chain(world, missile)
        .zip(world.rules.chain)
        .is_some_and(|(chain, rules)| world.tick - chain.start_tick < rules.max_age_ticks);
    if !asteroid.is_volatile() || !is_chain_alive {
        return;
    }
    let source = SpaceObject { position: asteroid.position, ..*missile };
    if arc_rank > 0 && world.state.random.draw_bool(ARC_PROBABILITY_PER_RANK * f32::from(arc_rank)) {
        let field = world.rules.field;
        // The burst itself reaches the nearer ones.
        let is_far = |other: &SpaceObject| {
            !is_within_distance(source.position, other.position, ARC_RANGE / 2.0, field)
        };
        fire_arc(world, &source, Upgrade::Arc, world.ranges.asteroids, |other| {
            other.is_volatile() && is_far(other)
        });
    }
    if thunderstorm_rank > 0 {
        fire_arc(world, &source, Upgrade::Thunderstorm, world.ranges.enemies, is_enemy_vulnerable);
    }
}

/// Fires a copy of `source` at the nearest target in `range`. Its large scale distinguishes it from a burst's missile.
fn fire_arc(
    world: &mut World,
    source: &SpaceObject,
    upgrade: Upgrade,
    range: SlotRange,
    is_target: impl Fn(&SpaceObject) -> bool,
) {
    if let Some(target) = find_nearest(world, range, source.position, ARC_RANGE, is_target) {
        let velocity = get_offset(world, source.position, target).with_length(ARC_SPEED);
        spawn_in(world, world.ranges.ring_missiles, SpaceObject { velocity, scale: Scale::Large, ..*source });
        record_activation(world, source.owner.into(), upgrade);
    }
}

#[cfg(test)]
mod tests {
    use crate::sim::count_asteroids;
    use crate::sim::mechanics::expedition::testing::*;
    use Upgrade::*;

    /// Detonates one volatile asteroid, and returns the game in that tick.
    fn detonate_one(upgrades: &[Upgrade], prepare: impl Fn(&mut Game)) -> Game {
        let mut game = new_run(upgrades);
        insert_volatile(&mut game, 200.0, 0.0);
        prepare(&mut game);
        charge_and_detonate(&mut game);
        game
    }

    #[test]
    fn wide_bursts_fire_more_and_faster_missiles() {
        let [plain, wide] = [&[][..], &[WideBursts]].map(|build| {
            let game = detonate_one(build, |_| {});
            let missiles = game.ranges.ring_missiles;
            (game.pool.count(missiles), game.pool[missiles.start].velocity.length())
        });
        assert!(wide.0 > plain.0 && wide.1 > plain.1, "{plain:?} and {wide:?}");
    }

    #[test]
    fn ignite_turns_a_neighbour_of_a_hit_volatile() {
        let ignites = |upgrades| {
            let mut game = new_run(upgrades);
            let neighbour = insert_asteroid(&mut game, 100.0, 90.0);
            for _ in 0..40 {
                insert_asteroid(&mut game, 100.0, 0.0);
                hold_button(&mut game, Button::Fire, 1);
                run_ticks(&mut game, 20);
            }
            game.pool[neighbour].is_volatile()
        };
        assert_eq!([&[][..], &[Ignite]].map(ignites), [false, true]);
    }

    #[test]
    fn an_arc_reaches_a_volatile_asteroid_that_no_burst_does() {
        let count_survivors = |upgrades| {
            let mut game = detonate_one(upgrades, |game| {
                (0..30).for_each(|_| _ = insert_volatile(game, 200.0, 0.0));
                insert_volatile(game, 200.0, 480.0);
            });
            run_ticks(&mut game, to_ticks(1.0));
            count_asteroids(&game)
        };
        assert_eq!([&[][..], &[Arc]].map(count_survivors), [1, 0]);
    }

    #[test]
    fn a_thunderstorm_strikes_an_enemy_beyond_the_blast() {
        let count_survivors = |upgrades| {
            let mut game =
                detonate_one(upgrades, |game| _ = insert_enemy(game, EnemyKind::Mine, 200.0, 480.0));
            run_ticks(&mut game, to_ticks(1.0));
            count_enemies(&game, EnemyKind::Mine)
        };
        assert_eq!([&[][..], &[Thunderstorm]].map(count_survivors), [1, 0]);
    }

    #[test]
    fn siphon_refills_the_shield() {
        let get_charge = |upgrades| {
            detonate_one(upgrades, |game| game.state.mechanics.shields[0].charge = 0.0).mechanics.shields[0]
                .charge
        };
        assert!(get_charge(&[Siphon]) > get_charge(&[]));
    }

    #[test]
    fn a_primer_detonates_inert_asteroids() {
        let detonates = |upgrades| {
            let mut game = new_run(upgrades);
            (0..60).for_each(|_| _ = insert_asteroid(&mut game, 200.0, 0.0));
            charge_and_detonate(&mut game);
            has_event(&game, EventKind::Detonated)
        };
        assert_eq!([&[][..], &[Primer]].map(detonates), [false, true]);
    }
}
