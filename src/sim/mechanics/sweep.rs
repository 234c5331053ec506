//! Swept collisions, for rules under which an object could pass through another between two ticks.

use super::encounters::list_encounters;
use crate::math::{Vec2, vec2, wrapped_offset};
use crate::sim::object::SpaceObject;
use crate::sim::rules::Rules;
use crate::sim::timer::TICK_SECONDS;

/// The chord at two thirds of a circle's radius from its centre, in radii: 2√5 / 3, rounded down.
const MIN_CHORD_RADII: f32 = 1.49;

/// Whether `rules`, derived from `base`, let a path within two thirds of a contact distance miss between two ticks.
///
/// If `rules` has the speeds and radii of `base`, it returns the choice of `base`, so that a built-in mode keeps its
/// outcomes.
pub fn needs_swept_collisions(rules: &Rules, base: &Rules) -> bool {
    if list_encounters(rules).eq(list_encounters(base)) {
        return base.swept_collisions;
    }
    list_encounters(rules)
        .any(|encounter| encounter.closing_distance > MIN_CHORD_RADII * encounter.contact_distance)
}

/// Returns how far beyond their contact distance two objects can be at the end of a tick in which they collide.
pub fn compute_sweep_margin(rules: &Rules) -> f32 {
    if !rules.swept_collisions {
        return 0.0;
    }
    list_encounters(rules).map(|encounter| encounter.closing_distance).fold(0.0, f32::max)
}

/// Whether collisions are swept, and `a` and `b` came within `contact_distance` during this tick's movement.
#[inline(always)]
pub fn is_swept_contact(rules: &Rules, a: &SpaceObject, b: &SpaceObject, contact_distance: f32) -> bool {
    rules.swept_collisions && is_path_within_distance(a, b, contact_distance, rules.field)
}

/// Each velocity must be the one that moved its object in this tick. `before_movement` ensures that.
#[cold]
fn is_path_within_distance(a: &SpaceObject, b: &SpaceObject, distance: f32, field: Vec2) -> bool {
    let end = wrapped_offset(a.position, b.position, field);
    let displacement = (b.velocity - a.velocity) * TICK_SECONDS;
    if end.length() > distance + displacement.length() {
        return false;
    }
    // A displacement is shorter than the field, so on each axis at most two periodic images are ever the nearest.
    let start = end - displacement;
    let far = end - vec2(field.x.copysign(start.x), field.y.copysign(start.y));
    [end, vec2(far.x, end.y), vec2(end.x, far.y), far]
        .into_iter()
        .any(|end| find_closest_approach(end, displacement).length() <= distance)
}

/// Returns the point nearest to the origin on the segment from `end - displacement` to `end`.
fn find_closest_approach(end: Vec2, displacement: Vec2) -> Vec2 {
    let fraction = end.dot(displacement) / displacement.dot(displacement).max(f32::MIN_POSITIVE);
    end - displacement * fraction.clamp(0.0, 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::direction;
    use crate::modes::{ARCADE, CLASSIC, Mode, SWARM};
    use crate::sim::SpaceObjectType::*;
    use crate::sim::testing::*;
    use crate::sim::{Button, EventKind, KindData, PickupKind, colliding, total_score};

    const SWEPT_SWARM: Rules = Rules { swept_collisions: true, ..SWARM_WITHOUT_BELTS };

    /// Each pair meets head on, `offset_fraction` of its contact distance aside, from every phase of a tick.
    fn assert_every_path_hits(rules: &Rules, offset_fraction: f32) {
        for encounter in list_encounters(rules) {
            // Classic's missile and ship stand in for the pair, with radii that sum to its contact distance.
            let mut pair_rules = Rules { swept_collisions: rules.swept_collisions, ..CLASSIC };
            pair_rules.ship.radius = encounter.contact_distance - CLASSIC.missile.radius;
            let y = 500.0 + encounter.contact_distance * offset_fraction;
            for phase in 0..50 {
                let is_hit = |tick: i32| {
                    let x = 500.0 + encounter.closing_distance * (tick as f32 + phase as f32 / 50.0);
                    let speed = encounter.closing_distance / TICK_SECONDS;
                    let missile = with_velocity(make_object(Missile, x, y), speed, 0.0);
                    colliding(&pair_rules, &missile, &make_object(Ship, 500.0, 500.0))
                };
                assert!((-9..9).any(is_hit), "{encounter:?}");
            }
        }
    }

    #[test]
    fn a_path_within_two_thirds_of_the_radii_always_hits_at_the_highest_speeds() {
        for mut rules in Mode::ALL.map(|mode| *mode.rules()) {
            rules.ship.tether_length = None;
            assert_every_path_hits(&rules, 2.0 / 3.0);
        }
    }

    #[test]
    fn a_path_within_three_fifths_of_the_radii_always_hits_when_the_tether_adds_speed() {
        assert_every_path_hits(&SWARM, 0.6);
    }

    #[test]
    fn sweeping_starts_at_the_radius_that_the_highest_speeds_can_skip() {
        let needs_sweep = |radius| {
            let mut rules = ARCADE;
            rules.asteroid.sizes[2].radius = radius;
            needs_swept_collisions(&rules, &ARCADE)
        };
        // Missile and asteroid close by (492 + 492√2 + 238√2) / 120 = 12.70 a tick, which is 1.49 × (1 + 7.53).
        assert_eq!([10.5, 7.6, 7.5, 2.0].map(needs_sweep), [false, false, true, true]);
    }

    #[test]
    fn the_sweep_covers_this_ticks_movement_and_no_more() {
        let rules = Rules { swept_collisions: true, ..CLASSIC };
        let is_hit = |(x, y)| {
            let missile = with_velocity(make_object(Missile, x, y), 12_000.0, 0.0);
            colliding(&rules, &missile, &make_small_asteroid(1000.0, 5.0))
        };
        assert_eq!(
            [(982.0, 5.0), (984.0, 5.0), (92.0, 5.0), (94.0, 5.0)].map(is_hit),
            [false, true, true, false]
        );
        assert_eq!([(26.0, 1013.0), (26.0, 1011.0)].map(is_hit), [true, false]);
    }

    #[test]
    fn the_sweep_finds_a_target_more_than_half_a_field_behind() {
        let rules = Rules { swept_collisions: true, field: vec2(512.0, 512.0), ..CLASSIC };
        let missile = with_velocity(make_object(SaucerMissile, 300.0, 9.0), 34_800.0, 0.0);
        assert!(colliding(&rules, &missile, &make_small_asteroid(10.0, 9.0)));
    }

    #[test]
    fn a_missile_hits_from_its_spawn_position_to_the_end_of_its_lifetime() {
        let mut rules = Rules { swept_collisions: true, ..CLASSIC };
        (rules.missile.speed, rules.missile.life_ticks, rules.asteroid.sizes[2].radius) = (3000.0, 6, 1.0);
        let get_score = |x| {
            let mut game = new_game_with_ship(&rules);
            insert_object(&mut game, make_small_asteroid(x, 512.0));
            press_button(&mut game, Button::Fire);
            run_ticks(&mut game, 9);
            total_score(&game)
        };
        // The missile spawns at x = 562 and moves 25 in each of 6 ticks.
        assert_eq!([555.0, 562.0, 575.0, 700.0, 712.0, 720.0].map(get_score), [0, 100, 100, 100, 100, 0]);
    }

    #[test]
    fn a_ship_collects_a_pickup_that_the_magnet_pulls_through_it() {
        let mut rules = SWEPT_SWARM;
        let pickup_rules = rules.pickup.as_mut().unwrap();
        (pickup_rules.radius, pickup_rules.magnet_speed) = (0.5, 3000.0);
        (rules.ship.radius, rules.defense) = (0.5, CLASSIC.defense);
        let mut game = new_game_with_ship(&rules);
        let position = game.pool[0].position + vec2(10.0, 0.0);
        let pickup = make_object(Pickup, position.x, position.y);
        insert_object(
            &mut game,
            SpaceObject { kind_data: KindData::Pickup(PickupKind::FullShield), ..pickup },
        );
        run_ticks(&mut game, 1);
        assert!(has_event(&game, EventKind::PickupTaken));
    }

    #[test]
    fn tethered_ships_move_by_exactly_their_velocities() {
        let mut game = new_multiplayer_game_without_spawns(&SWEPT_SWARM, 2);
        let velocity = direction(30.0) * 460.0;
        insert_object(&mut game, make_object(Ship, 1000.0, 1000.0));
        insert_object(&mut game, SpaceObject { owner: 1, velocity, ..make_object(Ship, 1790.0, 1000.0) });
        for _ in 0..30 {
            let starts = [0, 1].map(|slot| game.pool[slot].position);
            run_ticks(&mut game, 1);
            for (slot, start) in starts.into_iter().enumerate() {
                assert_near(game.pool[slot].position, start + game.pool[slot].velocity * TICK_SECONDS);
            }
        }
        assert!((game.pool[1].position.x - game.pool[0].position.x - 800.0).abs() < 0.01);
    }
}
