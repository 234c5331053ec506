//! Spawning and splitting asteroids.

use super::{saucer, splat};
use crate::math::{Vec2, direction, vec2};
use crate::sim::game::{World, spawn_in};
use crate::sim::object::{KindData, Scale, SpaceObject, SpaceObjectType, new_object};
use crate::sim::random::Random;
use crate::sim::rules::AsteroidVelocityRules;

/// Returns the number of asteroids on the field, of every size.
pub fn count_asteroids(world: &World) -> u32 {
    world.pool.count(world.ranges.asteroids)
}

/// Scores the asteroid in `slot` for `attacker`, and splits or kills it.
pub fn destroy_asteroid(world: &mut World, attacker: &SpaceObject, slot: usize) {
    let asteroid = world.pool[slot];
    super::score::score_hit(world, attacker, &asteroid);
    split_or_kill_asteroid(world, slot);
    crate::sim::mechanics::on_asteroid_destroyed(world, attacker, &asteroid);
}

/// Removes the asteroid in `slot`. Unless it is small or volatile, two of the next size spawn at its position.
pub fn split_or_kill_asteroid(world: &mut World, slot: usize) {
    let parent = world.pool.remove(slot);
    splat::spawn_splat(world, &parent);
    saucer::on_asteroid_hit(world);
    let scale = match parent.scale {
        _ if parent.is_volatile() => return,
        Scale::Large => Scale::Medium,
        Scale::Medium => Scale::Small,
        Scale::Small => return,
    };
    let first_angle = world.state.random.draw_angle();
    let second_angle = first_angle + world.state.random.draw_between(90.0, 270.0);
    for angle in [first_angle, second_angle] {
        let velocity =
            draw_velocity(&world.rules.asteroid.velocity, &mut world.state.random, parent.velocity, angle);
        spawn_asteroid(world, scale, parent.position, velocity, KindData::Outline);
    }
}

/// Returns the velocity of a new asteroid. The rules use either `parent_velocity` or `angle`.
pub fn draw_velocity(
    rules: &AsteroidVelocityRules,
    random: &mut Random,
    parent_velocity: Vec2,
    angle: f32,
) -> Vec2 {
    match *rules {
        AsteroidVelocityRules::Scatter { speed } => direction(angle) * speed,
        AsteroidVelocityRules::Inherit { max_impulse, min_speed, max_speed } => {
            let mut add_impulse = |speed: f32| {
                let speed = speed + random.draw_signed(max_impulse);
                speed.abs().max(min_speed).min(max_speed).copysign(speed)
            };
            vec2(add_impulse(parent_velocity.x), add_impulse(parent_velocity.y))
        }
    }
}

/// Spawns an asteroid with a random spin, angle and outline index, which `to_kind_data` wraps. Returns its slot.
pub fn spawn_asteroid(
    world: &mut World,
    scale: Scale,
    position: Vec2,
    velocity: Vec2,
    to_kind_data: fn(u8) -> KindData,
) -> Option<usize> {
    let (rules, random) = (&world.rules.asteroid, &mut world.state.random);
    let spin = random.draw_between(rules.min_spin as f32, rules.max_spin as f32) * random.draw_sign();
    let asteroid = SpaceObject {
        velocity,
        angle: random.draw_angle(),
        spin: spin as i16,
        kind_data: to_kind_data(random.draw_u32(..) as u8),
        ..new_object(&world.rules, SpaceObjectType::Asteroid, scale, position)
    };
    spawn_in(world, world.ranges.asteroids, asteroid)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{heading, turn_between};
    use crate::modes::CLASSIC;
    use crate::sim::SpaceObjectType::*;
    use crate::sim::testing::*;

    #[test]
    fn three_asteroids_and_a_ship_count_as_three() {
        let mut game = new_game_with_ship(&CLASSIC);
        for _ in 0..3 {
            insert_object(&mut game, make_object(Asteroid, 9.0, 9.0));
        }
        assert_eq!(count_asteroids(&game), 3);
    }

    #[test]
    fn fragments_spawn_at_the_parents_position_and_slot_and_diverge_by_at_least_90_degrees() {
        let mut game = new_game_without_spawns(&CLASSIC);
        for _ in 0..300 {
            let slot = insert_object(&mut game, make_object(Asteroid, 9.0, 8.0));
            split_or_kill_asteroid(&mut game, slot);
            let [a, b] = [slot, slot + 1].map(|slot| game.pool.remove(slot));
            assert!(turn_between(heading(a.velocity), heading(b.velocity)).abs() >= 89.99);
            for fragment in [a, b] {
                assert_eq!((fragment.position, fragment.scale), (vec2(9.0, 8.0), Scale::Medium));
                assert!((fragment.velocity.length() - 100.0).abs() < 1e-3);
                assert!((10..=90).contains(&fragment.spin.abs()));
            }
        }
    }

    #[test]
    fn a_large_asteroid_takes_seven_hits_to_clear() {
        let mut game = new_game_without_spawns(&CLASSIC);
        insert_object(&mut game, make_object(Asteroid, 9.0, 8.0));
        let mut hits = 0;
        while let Some(slot) = game.ranges.asteroids.iter().find(|&slot| game.pool.is_active(slot)) {
            split_or_kill_asteroid(&mut game, slot);
            hits += 1;
        }
        assert_eq!(hits, 7);
    }

    #[test]
    fn with_every_slot_taken_a_split_makes_one_fragment() {
        let mut game = new_game_without_spawns(&CLASSIC);
        let slots = Vec::from_fn(44, |_| insert_object(&mut game, make_object(Asteroid, 9.0, 8.0)));
        split_or_kill_asteroid(&mut game, slots[7]);
        assert_eq!((count_asteroids(&game), game.pool[slots[7]].scale), (44, Scale::Medium));
    }
}
