//! The collision loop.
//!
//! The broad phase finds the candidates near each attacker, and [`colliding`] decides. Whatever is hit is removed at
//! once, so a missile destroys one object and an object is destroyed once.

use super::broad_phase::{CandidatePairs, find_candidate_pairs};
use super::entities::asteroid::destroy_asteroid;
use super::entities::saucer::destroy_saucer;

use super::entities::ship::hit_ship;
use super::game::{Game, World};
use super::mechanics;
use super::object::{SpaceObject, SpaceObjectType, kill_radius};
use super::ranges::SlotRange;
use super::rules::Rules;
use crate::math::distance_squared;

/// Finds and resolves every collision, in order of attacker slot and then of target slot.
pub fn check_collisions(game: &mut Game) {
    let world = &mut game.world;
    let candidates = find_candidate_pairs(&mut game.scratch, world.pool.as_view(), &world.ranges);
    if candidates.is_empty() {
        return;
    }
    check_ship_missiles(world, candidates);
    check_saucer_missiles(world, candidates);
    check_ships(world, candidates);
    check_saucers(world, candidates);
}

fn check_ship_missiles(world: &mut World, candidates: &CandidatePairs) {
    for missile in candidates.get_attackers(world.ranges.ship_missiles()) {
        check_saucer_vs_missile(world, missile);
        mechanics::check_missile_vs_enemies(world, missile);
        check_missile_vs_asteroids(world, missile, candidates.get_asteroids(missile));
    }
}

fn check_saucer_missiles(world: &mut World, candidates: &CandidatePairs) {
    for missile in candidates.get_attackers(world.ranges.saucer_missiles) {
        check_ship_vs_missile(world, missile);
        mechanics::check_missile_vs_enemies(world, missile);
        check_missile_vs_asteroids(world, missile, candidates.get_asteroids(missile));
    }
}

fn check_ships(world: &mut World, candidates: &CandidatePairs) {
    for ship in candidates.get_attackers(world.ranges.ships) {
        check_ship_vs_saucers(world, ship);
        check_ship_vs_asteroids(world, ship, candidates.get_asteroids(ship));
        mechanics::check_ship_vs_enemies(world, ship);
        mechanics::check_ship_vs_pickups(world, ship);
    }
}

fn check_saucers(world: &mut World, candidates: &CandidatePairs) {
    for saucer in candidates.get_attackers(world.ranges.saucers) {
        check_saucer_vs_asteroids(world, saucer, candidates.get_asteroids(saucer));
    }
}

/// The missile destroys the first of `asteroids` that it touches, and is removed.
pub fn check_missile_vs_asteroids(world: &mut World, missile: usize, asteroids: &[u16]) {
    for &asteroid in asteroids {
        if check_one_asteroid(world, missile, asteroid.into()) {
            world.pool.remove(missile);
            return;
        }
    }
}

/// If `attacker` touches `asteroid`, scores it, splits or kills it, and returns true.
pub fn check_one_asteroid(world: &mut World, attacker: usize, asteroid: usize) -> bool {
    if !is_hit(world, attacker, asteroid) {
        return false;
    }
    let attacker = world.pool[attacker];
    destroy_asteroid(world, &attacker, asteroid);
    true
}

/// Whether two objects touch: the distance between their centres is at most the sum of their kill radii.
#[inline(always)]
pub fn colliding(rules: &Rules, a: &SpaceObject, b: &SpaceObject) -> bool {
    let contact_distance = kill_radius(rules, a) + kill_radius(rules, b);
    distance_squared(a.position, b.position, rules.field) <= contact_distance * contact_distance
        || mechanics::is_swept_contact(rules, a, b, contact_distance)
}

/// The ship destroys each of `asteroids` that it touches, for as long as it survives.
pub fn check_ship_vs_asteroids(world: &mut World, ship: usize, asteroids: &[u16]) {
    for &asteroid in asteroids {
        if check_one_asteroid(world, ship, asteroid.into()) {
            hit_ship(world, ship, SpaceObjectType::Asteroid);
        }
    }
}

fn check_saucer_vs_asteroids(world: &mut World, saucer: usize, asteroids: &[u16]) {
    for &asteroid in asteroids {
        let record = world.pool[asteroid.into()];
        if check_one_asteroid(world, saucer, asteroid.into()) {
            destroy_saucer(world, saucer, record);
            return;
        }
    }
}

/// A ship's missile destroys the first saucer that it touches, and is removed.
pub fn check_saucer_vs_missile(world: &mut World, missile: usize) {
    if let Some(saucer) = find_first_hit(world, missile, world.ranges.saucers) {
        destroy_saucer(world, saucer, world.pool[missile]);
        world.pool.remove(missile);
    }
}

fn check_ship_vs_missile(world: &mut World, missile: usize) {
    if let Some(ship) = find_first_hit(world, missile, world.ranges.ships) {
        hit_ship(world, ship, SpaceObjectType::SaucerMissile);
        world.pool.remove(missile);
    }
}

fn check_ship_vs_saucers(world: &mut World, ship: usize) {
    if let Some(saucer) = find_first_hit(world, ship, world.ranges.saucers) {
        destroy_saucer(world, saucer, world.pool[ship]);
        hit_ship(world, ship, SpaceObjectType::Saucer);
    }
}

/// Returns the lowest slot in `targets` that `attacker` touches.
#[expect(clippy::manual_find, reason = "every loop in this file is a plain `for`")]
fn find_first_hit(world: &World, attacker: usize, targets: SlotRange) -> Option<usize> {
    for target in targets {
        if is_hit(world, attacker, target) {
            return Some(target);
        }
    }
    None
}

/// Whether the objects in two slots can collide in this tick, and touch.
#[inline]
pub(super) fn is_hit(world: &World, attacker: usize, target: usize) -> bool {
    can_collide(world, target)
        && can_collide(world, attacker)
        && colliding(&world.rules, &world.pool[attacker], &world.pool[target])
}

/// Returns true if `slot` is active and spawned before this tick. This excludes a fragment in its parent's slot.
#[inline]
fn can_collide(world: &World, slot: usize) -> bool {
    world.pool.is_active(slot) && world.pool[slot].spawn_tick != world.tick
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Vec2;
    use crate::modes::{CLASSIC, Mode};
    use crate::sim::SpaceObjectType::*;
    use crate::sim::testing::*;
    use crate::sim::{EventKind, Scale, count_asteroids, new_object};

    #[test]
    fn a_missile_hits_a_large_asteroid_from_65_away_and_no_further() {
        let hit =
            |x, y| colliding(&CLASSIC, &make_object(Asteroid, 100.0, 100.0), &make_object(Missile, x, y));
        assert!(!hit(200.0, 200.0) && hit(110.0, 110.0) && hit(165.0, 100.0) && !hit(165.01, 100.0));
    }

    #[test]
    fn objects_collide_across_the_edges() {
        assert!(colliding(
            &CLASSIC,
            &make_object(Asteroid, 10.0, 1020.0),
            &make_object(Missile, 1000.0, 20.0)
        ));
    }

    #[test]
    fn a_free_slot_collides_with_nothing() {
        for freed_kind in [Asteroid, Missile] {
            let mut game = new_game_without_spawns(&CLASSIC);
            let [asteroid, missile] =
                [Asteroid, Missile].map(|kind| insert_object(&mut game, make_object(kind, 5.0, 5.0)));
            game.pool.remove(if freed_kind == Asteroid { asteroid } else { missile });
            assert!(!check_one_asteroid(&mut game, missile, asteroid));
        }
    }

    #[test]
    fn a_missile_tests_only_its_candidates() {
        let mut game = new_game_without_spawns(&CLASSIC);
        let [first, second] = [(); 2].map(|()| insert_object(&mut game, make_small_asteroid(5.0, 5.0)));
        let missile = insert_object(&mut game, make_object(Missile, 5.0, 5.0));
        check_missile_vs_asteroids(&mut game, missile, &[second as u16]);
        assert_eq!([first, second, missile].map(|slot| game.pool.is_active(slot)), [true, false, false]);
    }

    #[test]
    fn an_event_names_the_player_the_points_and_the_cause() {
        let describe = |objects: &[SpaceObject]| -> Vec<_> {
            let events = collide_objects(&CLASSIC, objects).world.events;
            events.iter().map(|event| (event.kind, event.player, event.points, event.cause)).collect()
        };
        let (asteroid, cause) =
            (make_small_asteroid(9.0, 9.0), |kind| Some(crate::sim::Cause::Collision(kind)));
        assert_eq!(
            describe(&[asteroid, SpaceObject { owner: 1, ..make_object(Missile, 9.0, 9.0) }]),
            [(EventKind::AsteroidDestroyed, Some(1), 100, cause(Missile))]
        );
        assert_eq!(
            describe(&[asteroid, make_object(Ship, 9.0, 9.0)]),
            [
                (EventKind::AsteroidDestroyed, None, 0, cause(Ship)),
                (EventKind::ShipDestroyed, Some(0), 0, cause(Asteroid))
            ]
        );
    }

    #[test]
    fn the_smallest_asteroid_and_a_missile_are_both_gone_for_100_points() {
        let game =
            collide_objects(&CLASSIC, &[make_small_asteroid(9.0, 9.0), make_object(Missile, 9.0, 9.0)]);
        assert_eq!((collect_kinds(&game), game.players[0].score), (vec![Splat], 100));
    }

    #[test]
    fn a_saucers_missile_splits_an_asteroid_for_no_points() {
        let game = collide_objects(
            &CLASSIC,
            &[make_object(Asteroid, 9.0, 9.0), make_object(SaucerMissile, 9.0, 9.0)],
        );
        let scales: Vec<_> = collect_objects(&game, Asteroid).iter().map(|asteroid| asteroid.scale).collect();
        assert_eq!((scales, game.players[0].score), (vec![Scale::Medium; 2], 0));
    }

    #[test]
    fn a_missile_and_the_saucer_are_both_gone_for_200_points() {
        let game = collide_objects(
            &CLASSIC,
            &[make_object(Saucer, 100.0, 100.0), make_object(Missile, 120.0, 100.0)],
        );
        assert_eq!((collect_kinds(&game), game.players[0].score), (vec![Splat], 200));
    }

    #[test]
    fn every_pair_of_kinds_meets_as_the_table_says() {
        let lethal_pairs = [
            (Missile, Asteroid),
            (Missile, Saucer),
            (SaucerMissile, Asteroid),
            (SaucerMissile, Ship),
            (Ship, Asteroid),
            (Ship, Saucer),
            (Saucer, Asteroid),
        ];
        let harmless_pairs = [
            (Missile, Ship),
            (SaucerMissile, Saucer),
            (Missile, SaucerMissile),
            (Missile, Missile),
            (Asteroid, Asteroid),
        ];
        for rules in Mode::ALL.map(Mode::rules).into_iter().filter(|rules| rules.saucer.slots > 0) {
            let survivors = |(a, b)| {
                let small = |kind| new_object(rules, kind, Scale::Small, Vec2::ZERO);
                let game = collide_objects(rules, &[small(a), small(b)]);
                collect_objects(&game, a).len() + collect_objects(&game, b).len()
            };
            assert_eq!(lethal_pairs.map(survivors), [0; 7]);
            assert_eq!(harmless_pairs.map(survivors), [2, 2, 2, 4, 4]);
        }
    }

    #[test]
    fn a_missile_destroys_only_the_asteroid_in_the_lowest_slot() {
        let game = collide_objects(
            &CLASSIC,
            &[make_small_asteroid(9.0, 9.0), make_small_asteroid(1.0, 1.0), make_object(Missile, 1.0, 1.0)],
        );
        assert_eq!(
            collect_objects(&game, Asteroid).iter().map(|left| left.position.x).collect::<Vec<_>>(),
            [1.0]
        );
    }

    #[test]
    fn a_second_missile_passes_through_fragments_of_the_same_tick() {
        let missile = make_object(Missile, 9.0, 9.0);
        let game = collide_objects(&CLASSIC, &[make_object(Asteroid, 9.0, 9.0), missile, missile]);
        assert_eq!(
            (count_asteroids(&game), collect_objects(&game, Missile).len(), game.players[0].score),
            (2, 1, 20)
        );
    }

    #[test]
    fn a_missile_saves_the_ship_from_an_asteroid_in_the_same_tick() {
        let game = collide_objects(
            &CLASSIC,
            &[make_small_asteroid(9.0, 9.0), make_object(Ship, 9.0, 9.0), make_object(Missile, 9.0, 9.0)],
        );
        assert_eq!(collect_kinds(&game), [Ship, Splat]);
    }
}
