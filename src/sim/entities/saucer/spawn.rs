//! When a saucer spawns, which size it is and where it enters.

use super::{SaucerTimers, compute_velocity};
use crate::math::{Vec2, lerp, vec2};
use crate::sim::entities::asteroid::count_asteroids;
use crate::sim::entities::score::get_highest_score;
use crate::sim::entities::spawn_clearance::find_spawn_position;
use crate::sim::event::{Event, EventKind, emit_event};
use crate::sim::game::{World, spawn_in};
use crate::sim::mechanics;
use crate::sim::object::{Scale, SpaceObject, SpaceObjectType, new_object};
use crate::sim::rules::{SaucerRules, SaucerSpawnConditions, SmallSaucerRules};
use crate::sim::timer::{Timer, to_ticks};

#[inline]
pub fn start_saucer_timer(world: &mut World) {
    let saucers = &mut world.state.saucers;
    if saucers.spawn_timer == Timer::IDLE && !world.pool.any(world.ranges.saucers) {
        saucers
            .spawn_timer
            .start(world.state.tick, compute_gap_ticks(&world.rules.saucer, saucers.spawn_count));
    }
}

/// Returns the delay before the next saucer, after `spawn_count` have spawned.
fn compute_gap_ticks(rules: &SaucerRules, spawn_count: u32) -> u32 {
    let reduction = to_ticks(f64::from(rules.gap_shrink_seconds) * f64::from(spawn_count.saturating_sub(1)));
    rules.gap_ticks.saturating_sub(reduction).max(rules.min_gap_ticks.min(rules.gap_ticks))
}

pub fn on_wave_started(world: &mut World) {
    if let Some(conditions) = &world.rules.saucer.spawn_conditions {
        world.state.saucers.spawn_timer = Timer::after(world.tick, conditions.after_wave_ticks);
    }
}

pub fn on_asteroid_hit(world: &mut World) {
    if let Some(conditions) = &world.rules.saucer.spawn_conditions {
        world.state.saucers.idle_timer = Timer::after(world.tick, conditions.idle_timeout_ticks);
    }
}

#[inline]
pub(super) fn run_spawn_timer(world: &mut World) {
    let conditions = world.rules.saucer.spawn_conditions.as_ref();
    if conditions.is_some() && !world.pool.any(world.ranges.ships) {
        world.state.saucers.spawn_timer.delay_one_tick();
    } else if world.saucers.spawn_timer.is_due(world.tick)
        && conditions.is_none_or(|conditions| is_spawn_condition_met(world, conditions))
        && try_spawn_saucers(world)
    {
        world.state.saucers.spawn_timer.cancel();
    }
}

fn is_spawn_condition_met(world: &World, conditions: &SaucerSpawnConditions) -> bool {
    let threshold = (conditions.initial_asteroid_threshold + world.wave.saturating_sub(1))
        .min(conditions.max_asteroid_threshold);
    !world.saucers.idle_timer.is_counting(world.tick) || (1..threshold).contains(&count_asteroids(world))
}

/// Returns false if the spawn must be retried, for lack of a free slot or of a position clear of the ships.
fn try_spawn_saucers(world: &mut World) -> bool {
    if let Some(squadron) = world.rules.saucer.squadron {
        return mechanics::try_spawn_squadron(world, &squadron);
    }
    let height = world.rules.field.y;
    let Some(position) = find_spawn_position(world, |fraction| vec2(0.0, fraction * height)) else {
        return false;
    };
    let x_sign = choose_x_sign(world);
    try_spawn_saucer(world, position, x_sign)
}

/// Returns the horizontal direction of the next saucer: -1 or 1.
pub fn choose_x_sign(world: &mut World) -> f32 {
    match (world.rules.saucer.alternates_sides, world.saucers.spawn_count % 2) {
        (true, 0) => 1.0,
        (true, _) => -1.0,
        (false, _) => world.state.random.draw_sign(),
    }
}

/// Returns false if no saucer slot is free.
pub fn try_spawn_saucer(world: &mut World, position: Vec2, x_sign: f32) -> bool {
    let (rules, tick, scale) = (world.rules.saucer, world.tick, choose_scale(world));
    let saucer = SpaceObject {
        velocity: compute_velocity(&rules, x_sign, 0.0),
        ..new_object(&world.rules, SpaceObjectType::Saucer, scale, position)
    };
    let Some(slot) = spawn_in(world, world.ranges.saucers, saucer) else { return false };
    let crossing_ticks = to_ticks(f64::from(world.rules.field.x / rules.speed));
    world.state.saucers.timers[slot - world.ranges.saucers.start] = SaucerTimers {
        zigzag: Timer::after(tick, rules.zigzag_ticks),
        shot: Timer::after(tick, rules.first_shot_ticks),
        exit: Timer::after(tick, rules.lifetime_ticks.unwrap_or(crossing_ticks)),
    };
    world.state.saucers.spawn_count += 1;
    emit_event(world, Event::with_object(EventKind::SaucerEntered, saucer));
    true
}

fn choose_scale(world: &mut World) -> Scale {
    let (rules, spawn_count) = (&world.rules.saucer, world.saucers.spawn_count);
    let Some(small) = &rules.small else { return Scale::Large };
    let large_probability = if spawn_count < small.initial_large_count {
        1.0
    } else if get_highest_score(world) >= small.small_only_score.into() {
        0.0
    } else {
        compute_large_probability(rules, small, spawn_count)
    };
    if world.state.random.draw_bool(large_probability) { Scale::Large } else { Scale::Small }
}

/// The probability falls linearly with the gap between saucers.
fn compute_large_probability(rules: &SaucerRules, small: &SmallSaucerRules, spawn_count: u32) -> f32 {
    let excess_ticks =
        |count: u32| compute_gap_ticks(rules, count + 1).saturating_sub(rules.min_gap_ticks) as f32;
    let fraction = excess_ticks(spawn_count) / excess_ticks(small.initial_large_count).max(1.0);
    lerp(small.final_large_probability, small.initial_large_probability, fraction)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::is_within_distance;
    use crate::modes::CLASSIC;
    use crate::sim::SpaceObjectType::*;
    use crate::sim::new_game;
    use crate::sim::testing::*;

    #[test]
    fn the_saucer_is_absent_at_a_tenth_of_a_second_and_present_at_seven_point_two() {
        let mut game = new_game(&CLASSIC, 1, 1);
        run_ticks(&mut game, to_ticks(0.1));
        assert_eq!(collect_objects(&game, Saucer).len(), 0);
        run_ticks(&mut game, to_ticks(7.1));
        assert_eq!(collect_objects(&game, Saucer).len(), 1);
    }

    #[test]
    fn saucers_stay_seven_seconds_wait_seven_and_alternate_sides() {
        let mut game = new_game_with_saucers(&CLASSIC);
        game.pool.remove(0);
        let mut left = game.tick + 1;
        for speed in [150.0, -150.0, 150.0] {
            let entered = run_until_event(&mut game, EventKind::SaucerEntered);
            let saucer = collect_objects(&game, Saucer)[0];
            assert_eq!((entered - left, saucer.position.x, saucer.velocity), (841, 0.0, vec2(speed, 0.0)));
            left = run_until_event(&mut game, EventKind::SaucerLeft);
            assert_eq!(left - entered, 841);
        }
    }

    #[test]
    fn a_saucer_never_enters_near_a_ship() {
        let mut game = new_game_without_spawns(&CLASSIC);
        insert_object(&mut game, make_object(Ship, 1000.0, 300.0));
        for _ in 0..500 {
            assert!(try_spawn_saucers(&mut game));
            let saucer = game.world.pool.remove(game.world.ranges.saucers.start);
            assert!(!is_within_distance(saucer.position, vec2(1000.0, 300.0), 200.0, CLASSIC.field));
        }
    }

    #[test]
    fn the_chance_of_a_large_saucer_falls_step_by_step_with_the_gap() {
        let rules = &crate::modes::ARCADE.saucer;
        let chances = [3, 10, 17, 18, 40]
            .map(|entered| compute_large_probability(rules, &rules.small.unwrap(), entered));
        assert_eq!(chances.map(|chance| (chance * 100.0).round()), [24.0, 16.0, 8.0, 7.0, 7.0]);
    }
}
