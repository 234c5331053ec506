//! The debris of destroyed objects.

use crate::sim::game::{World, spawn_at};
use crate::sim::object::{KindData, SpaceObject, SpaceObjectType, new_object};
use crate::sim::timer::Timer;

/// Spawns a splat that drifts at half the velocity of `source`.
///
/// The range is a ring buffer. All splats have the same lifetime, so the next slot is free or holds the oldest.
pub fn spawn_splat(world: &mut World, source: &SpaceObject) {
    let splat = SpaceObject {
        velocity: source.velocity * 0.5,
        angle: source.angle,
        owner: source.owner,
        kind_data: KindData::SplatSource(source.kind),
        ..new_object(&world.rules, SpaceObjectType::Splat, source.scale, source.position)
    };
    let range = world.ranges.splats;
    spawn_at(world, range.start + world.next_splat_index, splat);
    world.state.next_splat_index = (world.next_splat_index + 1) % (range.end - range.start);
}

#[inline]
pub fn expire_splats(world: &mut World) {
    let (tick, life_ticks) = (world.tick, world.rules.splat.life_ticks);
    world.pool.retain(world.ranges.splats, |splat| !Timer::after(splat.spawn_tick, life_ticks).is_due(tick));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::vec2;
    use crate::modes::CLASSIC;
    use crate::sim::SpaceObjectType::*;
    use crate::sim::testing::*;

    #[test]
    fn a_splat_drifts_at_half_the_velocity_of_what_left_it() {
        let mut game = new_game_without_spawns(&CLASSIC);
        spawn_splat(&mut game, &with_velocity(make_object(Saucer, 9.0, 9.0), 100.0, -40.0));
        assert_eq!(collect_objects(&game, Splat)[0].velocity, vec2(50.0, -20.0));
    }

    #[test]
    fn a_new_splat_replaces_the_oldest() {
        let mut game = new_game_without_spawns(&CLASSIC);
        for _ in 0..18 {
            run_ticks(&mut game, 1);
            spawn_splat(&mut game, &make_object(Asteroid, 9.0, 9.0));
        }
        let mut ages: Vec<_> =
            collect_objects(&game, Splat).iter().map(|splat| game.tick - splat.spawn_tick).collect();
        ages.sort_unstable();
        assert_eq!(ages, (0..16).collect::<Vec<_>>());
    }
}
