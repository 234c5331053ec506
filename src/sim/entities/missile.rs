//! Firing and expiring missiles.

use super::splat::spawn_splat;
use crate::math::{direction, wrap};
use crate::sim::game::{World, spawn_in};
use crate::sim::mechanics::expedition::get_shot_life_ticks;
use crate::sim::object::{Scale, SpaceObject, SpaceObjectType, kill_radius, new_object};
use crate::sim::ranges::SlotRange;
use crate::sim::rules::Rules;
use crate::sim::slot_set::trim_to_last_active;
use crate::sim::timer::Timer;

/// Returns the missile that `shooter` would fire at `angle`.
pub fn new_missile(rules: &Rules, shooter: &SpaceObject, angle: f32) -> SpaceObject {
    let (kind, slowdown) = match shooter.kind {
        SpaceObjectType::Saucer => (SpaceObjectType::SaucerMissile, rules.missile.saucer_slowdown),
        _ => (SpaceObjectType::Missile, 1.0),
    };
    let (missile, forward) = (&rules.missile, direction(angle));
    let start_distance = missile.start_radii * kill_radius(rules, shooter) + missile.start_distance;
    let velocity = shooter.velocity + forward * (missile.speed / slowdown);
    SpaceObject {
        velocity: missile.top_speed.map_or(velocity, |top_speed| velocity.clamp_axes(top_speed)),
        owner: shooter.owner,
        ..new_object(
            rules,
            kind,
            Scale::Large,
            wrap(shooter.position + forward * start_distance, rules.field),
        )
    }
}

/// Fires a missile into the lowest free slot of `range`. Returns false if the range is full.
pub fn try_fire_missile(world: &mut World, range: SlotRange, shooter: &SpaceObject, angle: f32) -> bool {
    spawn_in(world, range, new_missile(&world.rules, shooter, angle)).is_some()
}

/// Returns the whole lifetime of `missile`.
#[inline]
pub fn get_missile_life_ticks(rules: &Rules, missile: &SpaceObject) -> u32 {
    match (missile.kind, &rules.chain) {
        (SpaceObjectType::SaucerMissile, _) => {
            (rules.missile.life_ticks as f32 * rules.missile.saucer_slowdown) as u32
        }
        (_, Some(chain)) if missile.is_ring_missile() => chain.life_ticks,
        _ if let crate::sim::KindData::Shot(kind, _) = missile.kind_data => {
            get_shot_life_ticks(&rules.missile, kind)
        }
        _ => rules.missile.life_ticks,
    }
}

#[inline]
pub fn expire_missiles(world: &mut World) {
    for slot in trim_to_last_active(&world.pool.active, world.ranges.missiles()) {
        if let Some(missile) = world.pool.get(slot)
            && Timer::after(missile.spawn_tick, get_missile_life_ticks(&world.rules, missile))
                .is_due(world.tick)
        {
            let expired = world.pool.remove(slot);
            if world.rules.missile.leaves_splat {
                spawn_splat(world, &expired);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::vec2;
    use crate::modes::CLASSIC;
    use crate::sim::Button;
    use crate::sim::SpaceObjectType::*;
    use crate::sim::testing::*;

    #[test]
    fn a_missile_starts_clear_of_its_shooter_and_adds_its_velocity() {
        let missile =
            new_missile(&CLASSIC, &with_velocity(make_object(Ship, 100.0, 100.0), 10.0, 20.0), 90.0);
        assert_near(missile.position, vec2(100.0, 150.0));
        assert_near(missile.velocity, vec2(10.0, 20.0 + 500.0 / 3.0));
        assert_near(new_missile(&CLASSIC, &make_object(Saucer, 1000.0, 9.0), 0.0).position, vec2(18.0, 9.0));
    }

    #[test]
    fn a_missile_lives_three_seconds_and_its_splat_the_full_two() {
        let mut game = new_game_with_ship(&CLASSIC);
        press_button(&mut game, Button::Fire);
        for (wait, expected) in [(360, Missile), (1, Splat), (240, Splat)] {
            run_ticks(&mut game, wait);
            assert_eq!(collect_kinds(&game), [Ship, expected]);
        }
        run_ticks(&mut game, 1);
        assert_eq!(collect_kinds(&game), [Ship]);
    }

    #[test]
    fn with_no_free_slot_no_missile_is_fired() {
        let mut game = new_game_with_ship(&CLASSIC);
        for _ in 0..5 {
            run_ticks(&mut game, 1);
            press_button(&mut game, Button::Fire);
        }
        assert_eq!((collect_objects(&game, Missile).len(), game.events.len()), (4, 0));
    }
}
