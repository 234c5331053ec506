//! A saucer on the field: its zigzag, its fire and its removal. `spawn.rs` decides when one enters.

mod spawn;

pub use spawn::{choose_x_sign, on_asteroid_hit, on_wave_started, start_saucer_timer, try_spawn_saucer};

use super::missile::try_fire_missile;
use super::score::{get_highest_score, score_hit};
use super::ship::find_nearest_ship;
use super::splat::spawn_splat;
use crate::math::{Vec2, heading, vec2, wrap, wrapped_offset};
use crate::sim::event::{Event, EventKind, emit_event};
use crate::sim::game::World;
use crate::sim::mechanics;
use crate::sim::object::{Scale, SpaceObject};
use crate::sim::rules::SaucerRules;
use crate::sim::timer::{TICKS_PER_SECOND, Timer, to_seconds};
use std::f32::consts::FRAC_1_SQRT_2;

/// The maximum number of saucer slots in a rule set.
pub const MAX_SAUCERS: usize = 8;

/// The saucers' state outside the array.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SaucerState {
    pub spawn_count: u32,
    pub spawn_timer: Timer,
    /// Restarted by each hit on an asteroid.
    pub idle_timer: Timer,
    /// Counts for a second after a ship spawns.
    pub fire_inhibit_timer: Timer,
    /// Indexed by position in the saucer range.
    pub timers: [SaucerTimers; MAX_SAUCERS],
}

/// The timers of one saucer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SaucerTimers {
    pub zigzag: Timer,
    pub shot: Timer,
    pub exit: Timer,
}

impl SaucerState {
    pub const INITIAL: Self = Self {
        spawn_count: 0,
        spawn_timer: Timer::IDLE,
        idle_timer: Timer::IDLE,
        fire_inhibit_timer: Timer::IDLE,
        timers: [SaucerTimers { zigzag: Timer::IDLE, shot: Timer::IDLE, exit: Timer::IDLE }; _],
    };
}

/// Returns the ticks until the saucer in `slot` leaves the field.
pub fn get_saucer_ticks_left(world: &World, slot: usize) -> u32 {
    world.saucers.timers[slot - world.ranges.saucers.start].exit.ticks_left(world.tick)
}

#[inline]
pub fn run_saucer_timers(world: &mut World) {
    let tick = world.tick;
    for (index, slot) in world.ranges.saucers.iter().enumerate() {
        if !world.pool.is_active(slot) {
            continue;
        }
        let timers = world.saucers.timers[index];
        if timers.exit.is_due(tick) {
            dismiss_saucer(world, slot);
            continue;
        }
        if timers.zigzag.is_due(tick) {
            world.state.saucers.timers[index].zigzag = Timer::after(tick, world.rules.saucer.zigzag_ticks);
            change_course(world, slot);
        }
        if timers.shot.is_due(tick) {
            world.state.saucers.timers[index].shot = Timer::after(tick, world.rules.saucer.reload_ticks);
            fire_at_ship(world, slot);
        }
    }
    spawn::run_spawn_timer(world);
}

/// Sends a saucer level, up or down, with odds of 2:1:1.
fn change_course(world: &mut World, slot: usize) {
    let slope = mechanics::get_slope_toward_lane(world, world.pool[slot].position)
        .unwrap_or_else(|| [0.0, 0.0, -1.0, 1.0][world.state.random.draw_u32(0..4) as usize]);
    let saucer = world.pool.get_mut(slot);
    saucer.velocity = compute_velocity(&world.rules.saucer, saucer.velocity.x.signum(), slope);
}

/// `x_sign` is -1 or 1, and `slope` is -1, 0 or 1.
fn compute_velocity(rules: &SaucerRules, x_sign: f32, slope: f32) -> Vec2 {
    let factor = if slope == 0.0 || rules.keeps_horizontal_speed { 1.0 } else { FRAC_1_SQRT_2 };
    vec2(x_sign, slope) * (rules.speed * factor)
}

fn fire_at_ship(world: &mut World, slot: usize) {
    let mut saucer = world.pool[slot];
    let Some(ship) = find_nearest_ship(world, saucer.position) else { return };
    if world.saucers.fire_inhibit_timer.is_counting(world.tick) {
        return;
    }
    let angle = if world.state.random.draw_bool(world.rules.saucer.get_size(saucer.scale).aim_probability) {
        let field = world.rules.field;
        let target = wrap(ship.position + ship.velocity * to_seconds(world.rules.saucer.lead_ticks), field);
        let max_error = get_aim_error(world, saucer.scale);
        // An aimed shot does not inherit the saucer's velocity.
        saucer.velocity = Vec2::ZERO;
        heading(find_aim_point(saucer.position, target, field) - saucer.position)
            + world.state.random.draw_signed(max_error)
    } else {
        world.state.random.draw_angle()
    };
    if try_fire_missile(world, world.ranges.saucer_missiles, &saucer, angle) {
        emit_event(world, Event::with_object(EventKind::SaucerFired, saucer));
    }
}

/// Returns the periodic image of `target` that is nearest to `shooter`. It may lie outside the field.
fn find_aim_point(shooter: Vec2, target: Vec2, field: Vec2) -> Vec2 {
    shooter + wrapped_offset(shooter, target, field)
}

fn get_aim_error(world: &World, scale: Scale) -> f32 {
    match &world.rules.saucer.small {
        Some(small)
            if scale == Scale::Small && get_highest_score(world) >= small.accurate_aim_score.into() =>
        {
            small.accurate_aim_error
        }
        _ => world.rules.saucer.get_size(scale).aim_error * mechanics::get_aim_error_factor(world),
    }
}

pub fn on_ship_spawned(world: &mut World) {
    world.state.saucers.fire_inhibit_timer = Timer::after(world.tick, TICKS_PER_SECOND);
}

pub fn dismiss_saucers(world: &mut World) {
    for slot in world.ranges.saucers {
        if world.pool.is_active(slot) {
            dismiss_saucer(world, slot);
        }
    }
}

fn dismiss_saucer(world: &mut World, slot: usize) {
    let saucer = world.pool.remove(slot);
    emit_event(world, Event::with_object(EventKind::SaucerLeft, saucer));
}

/// Destroys the saucer in `slot`, and scores it if `attacker` scores.
pub fn destroy_saucer(world: &mut World, slot: usize, attacker: SpaceObject) {
    let saucer = world.pool.remove(slot);
    score_hit(world, &attacker, &saucer);
    spawn_splat(world, &saucer);
    mechanics::on_saucer_destroyed(world, &saucer);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::modes::CLASSIC;
    use crate::sim::SpaceObjectType::*;
    use crate::sim::testing::*;

    #[test]
    fn a_saucer_aims_across_the_edges() {
        assert_eq!(
            find_aim_point(vec2(100.0, 1000.0), vec2(900.0, 100.0), CLASSIC.field),
            vec2(-124.0, 1124.0)
        );
    }

    #[test]
    fn a_saucer_goes_level_up_or_down_with_odds_of_two_one_one() {
        let courses = sample_saucer_velocities(&CLASSIC);
        assert!(courses.iter().all(|course| (course.length() - 150.0).abs() < 0.01));
        assert!(courses.iter().all(|course| course.y == 0.0 || course.y.abs() == course.x.abs()));
        assert_fraction(&courses, |course| course.y == 0.0, 0.5);
        assert_fraction(&courses, |course| course.y > 0.0, 0.25);
    }

    #[test]
    fn one_shot_in_four_leads_the_ship_and_leaves_without_the_saucers_velocity() {
        let mut game = new_game_without_spawns(&CLASSIC);
        insert_object(&mut game, with_velocity(make_object(Ship, 400.0, 250.0), 0.0, 100.0));
        let saucer = insert_object(&mut game, with_velocity(make_object(Saucer, 100.0, 100.0), 150.0, 0.0));
        let shots = sample_saucer_shots(&mut game, saucer);
        let aimed = |shot: &Vec2| (*shot - vec2(1.0, 1.0) * (500.0 / 3.0 * FRAC_1_SQRT_2)).length() < 0.01;
        assert_fraction(&shots, aimed, 0.25);
        let at_random = |shot: &Vec2| ((*shot - vec2(150.0, 0.0)).length() - 500.0 / 3.0).abs() < 0.01;
        assert!(shots.iter().all(|shot| aimed(shot) || at_random(shot)));
    }

    #[test]
    fn a_saucer_holds_its_fire_with_no_ship_and_for_a_second_after_one_appears() {
        let mut game = new_game_without_spawns(&CLASSIC);
        let saucer = insert_object(&mut game, make_object(Saucer, 100.0, 100.0));
        fire_at_ship(&mut game, saucer);
        insert_object(&mut game, make_object(Ship, 512.0, 512.0));
        on_ship_spawned(&mut game);
        for (wait, missiles) in [(120, 0), (1, 1)] {
            run_ticks(&mut game, wait);
            fire_at_ship(&mut game, saucer);
            assert_eq!(collect_objects(&game, SaucerMissile).len(), missiles);
        }
    }

    #[test]
    fn a_saucer_fires_every_half_second_while_a_slot_is_free() {
        let mut game = new_game_with_saucers(&CLASSIC);
        let entered = run_until_event(&mut game, EventKind::SaucerEntered);
        let shots = [(); 3].map(|()| run_until_event(&mut game, EventKind::SaucerFired) - entered);
        assert_eq!(shots, [61, 122, 427]);
    }
}
