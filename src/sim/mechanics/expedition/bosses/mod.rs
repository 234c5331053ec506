//! Bosses. Each is a core in the first enemy slot, with its other parts in the next ones, and has three phases.

mod bastion;
mod maw;
mod wyrm;

pub use wyrm::LUNGE_SPEED;

use super::enemies::{self, EnemyKind, TargetShip, fire_enemy_missile, get_enemy_state, get_enemy_state_mut};
use super::search::{blend_velocity, to_perpendicular};
use super::tier::{Twist, get_health_factor, has_twist};
use crate::math::{Vec2, direction, heading, turn_between, wrap, wrapped_offset};
use crate::sim::event::{Event, EventKind, emit_event};
use crate::sim::game::World;
use crate::sim::object::Scale;
use crate::sim::rules::ExpeditionRules;
use crate::sim::timer::{TICK_SECONDS, Timer, to_ticks};

const PHASE_COUNT: u8 = 3;
/// A boss takes no damage for this long after a phase starts, so one chain cannot skip the next phase.
const IMMUNITY_TICKS: u32 = to_ticks(4.0);
/// Each boss's health, in multiples of the rules' `boss_health`.
const HEALTH_FACTORS: [f32; 3] = [1.0, 2.1, 8.0];
/// Beyond [`ATTACK_RANGE`], a boss approaches at this speed, so that a ship does not wait for it at a seam.
const PURSUIT_SPEED: f32 = 300.0;
/// A boss circles toward a seam that is within this distance of its target.
const LURE_RANGE: f32 = 750.0;
const LURE_SPEED_PER_DEGREE: f32 = 6.0;
/// A boss further than this from every ship does not attack, so no attack comes from out of view.
const ATTACK_RANGE: f32 = 560.0;

/// One of the three bosses, in the order in which they are met.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Boss {
    /// A serpent that lunges, and whose segments fire.
    Wyrm = 0,
    /// A core in a turning ring of plates, which fires rings with a gap.
    Bastion = 1,
    /// A core with three sweeping arms, which gathers asteroids and calls comets.
    Maw = 2,
}

impl Boss {
    /// Every boss.
    pub const ALL: [Self; 3] = [Self::Wyrm, Self::Bastion, Self::Maw];

    /// Its name on the screen.
    pub fn label(self) -> &'static str {
        ["the Wyrm", "the Bastion", "the Maw"][self as usize]
    }
}

/// What a boss's health bar shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BossStatus {
    /// Which boss it is.
    pub boss: Boss,
    /// The slot of its core.
    pub core_slot: usize,
    /// Its remaining health, from 0 to 1.
    pub health_fraction: f32,
    /// From 0 to 2.
    pub phase: u8,
    /// Whether it takes no damage, because a phase has just started.
    pub is_immune: bool,
}

/// Returns the boss that ends `sector`, if one does.
pub fn find_sector_boss(rules: &ExpeditionRules, sector: u32) -> Option<Boss> {
    Boss::ALL.into_iter().rfind(|&boss| sector == rules.sector_count * (boss as u32 + 1) / 3)
}

/// Returns the status of the boss, if one is on the field.
pub fn get_boss_status(world: &World) -> Option<BossStatus> {
    let (rules, core_slot) = (world.rules.expedition.as_ref()?, world.ranges.enemies.start);
    let boss = find_sector_boss(rules, world.wave).filter(|_| world.pool.is_active(core_slot))?;
    let health_fraction = get_enemy_state(world, core_slot).health / get_max_health(world, rules, boss);
    let run = &world.mechanics.run;
    let is_immune = run.boss_immunity_timer.is_counting(run.clock);
    Some(BossStatus { boss, core_slot, health_fraction, phase: run.boss_phase, is_immune })
}

fn get_max_health(world: &World, rules: &ExpeditionRules, boss: Boss) -> f32 {
    let player_factor = 0.5 + 0.5 * world.players.len() as f32;
    rules.boss_health.max(1) as f32 * HEALTH_FACTORS[boss as usize] * get_health_factor(rules) * player_factor
}

pub fn spawn_boss(world: &mut World, rules: &ExpeditionRules, boss: Boss) {
    let (core_slot, position) = (world.ranges.enemies.start, enemies::draw_entry_position(world));
    let scale = if boss == Boss::Wyrm { Scale::Medium } else { Scale::Large };
    enemies::spawn_enemy_at(world, core_slot, EnemyKind::BossCore, scale, position);
    get_enemy_state_mut(world, core_slot).health = get_max_health(world, rules, boss);
    start_phase(world, boss, has_twist(rules, Twist::Siege).into());
}

/// Starts `phase`, and spawns each missing part at the core.
fn start_phase(world: &mut World, boss: Boss, phase: u8) {
    let (core_slot, core) = (world.ranges.enemies.start, world.pool[world.ranges.enemies.start]);
    let (kind, part_count) = match boss {
        Boss::Wyrm => (EnemyKind::BossSegment, wyrm::SEGMENT_COUNT),
        Boss::Bastion => (EnemyKind::BossPlate, bastion::PLATE_COUNT),
        Boss::Maw => (EnemyKind::BossSegment, maw::SEGMENT_COUNT),
    };
    for slot in core_slot + 1..=core_slot + part_count {
        if !world.pool.is_active(slot) {
            enemies::spawn_enemy_at(world, slot, kind, Scale::Small, core.position);
        }
    }
    let run = &mut world.state.mechanics.run;
    (run.boss_phase, run.boss_immunity_timer) = (phase, Timer::after(run.clock, IMMUNITY_TICKS));
    emit_event(world, Event::with_object(EventKind::BossPhaseStarted, core));
}

pub fn update_boss(world: &mut World) {
    let Some(mut status) = get_boss_status(world) else { return };
    let phase = (((1.0 - status.health_fraction) * f32::from(PHASE_COUNT)) as u8).min(PHASE_COUNT - 1);
    if phase > status.phase {
        status.phase = phase;
        start_phase(world, status.boss, phase);
    }
    let target = enemies::find_target_ship(world, world.pool[status.core_slot].position);
    match status.boss {
        Boss::Wyrm => wyrm::update_wyrm(world, &status, target),
        Boss::Bastion => bastion::update_bastion(world, &status, target),
        Boss::Maw => maw::update_maw(world, &status, target),
    }
}

/// Returns the offset to `target`, if it is within [`ATTACK_RANGE`].
fn get_aim(target: Option<TargetShip>) -> Option<Vec2> {
    target.map(|target| target.offset).filter(|offset| offset.length() < ATTACK_RANGE)
}

/// Steers the core toward `distance` from `target`, and around it toward a seam that the ship has led it to.
fn approach_target(
    world: &mut World,
    core_slot: usize,
    target: Option<TargetShip>,
    distance: f32,
    max_speed: f32,
) {
    let velocity = target.map_or(Vec2::ZERO, |target| {
        let max_speed = if target.offset.length() > ATTACK_RANGE { PURSUIT_SPEED } else { max_speed };
        let radial_speed = (target.offset.length() - distance).clamp(-0.3 * max_speed, max_speed);
        let inward = target.offset.with_length(1.0);
        let tangent = to_perpendicular(inward);
        let tangential_speed = find_lure(world, world.pool[core_slot].position + target.offset)
            .map_or(0.0, |lure| turn_between(heading(lure), heading(-inward)) * LURE_SPEED_PER_DEGREE);
        inward * radial_speed + tangent * tangential_speed.clamp(-max_speed, max_speed)
    });
    blend_velocity(world.pool.get_mut(core_slot), velocity, 1.5 * TICK_SECONDS);
}

/// Returns the offset from `ship_position` to the nearest seam within [`LURE_RANGE`].
fn find_lure(world: &World, ship_position: Vec2) -> Option<Vec2> {
    (world.mechanics.run.seams.iter().flatten())
        .map(|seam| wrapped_offset(wrap(ship_position, world.rules.field), seam.position, world.rules.field))
        .filter(|offset| offset.length() < LURE_RANGE)
        .min_by(|a, b| a.length().total_cmp(&b.length()))
}

/// Steers the part in `slot`, if it exists, to `offset` from the core, and faces it outward.
fn position_part(world: &mut World, core_slot: usize, slot: usize, offset: Vec2) {
    const MAX_RELATIVE_SPEED: f32 = 400.0;
    if world.pool.is_active(slot) {
        let (core, field) = (world.pool[core_slot], world.rules.field);
        let part = world.pool.get_mut(slot);
        let error = wrapped_offset(part.position, core.position, field) + offset;
        (part.velocity, part.angle) =
            (core.velocity + (error * 12.0).clamp_length(MAX_RELATIVE_SPEED), heading(offset));
    }
}

/// Fires a missile from the core at each of `angles` from its aim.
fn fire_pattern(world: &mut World, core_slot: usize, speed: f32, angles: impl Iterator<Item = f32>) {
    let (core, aim) = (world.pool[core_slot], get_enemy_state(world, core_slot).aim);
    angles.for_each(|angle| fire_enemy_missile(world, &core, aim.rotate(direction(angle)) * speed));
}

#[cfg(test)]
mod tests {
    use crate::sim::mechanics::expedition::testing::*;

    #[test]
    fn bosses_end_sectors_4_8_and_12() {
        let rules = get_rules(&new_run(&[]));
        let bosses: Vec<_> =
            (1..=12).filter_map(|sector| Some((sector, super::find_sector_boss(&rules, sector)?))).collect();
        assert_eq!(bosses, [(4, Boss::Wyrm), (8, Boss::Bastion), (12, Boss::Maw)]);
    }

    #[test]
    fn each_boss_has_many_parts_warns_before_it_attacks_and_changes_phase_with_its_health() {
        for boss in Boss::ALL {
            let mut game = new_boss_fight(boss);
            assert!(game.pool.count(game.ranges.enemies) > 10);
            let warning_tick = run_until_event(&mut game, EventKind::EnemyWarned);
            assert!(run_until_event(&mut game, EventKind::EnemyAttacked) - warning_tick > to_ticks(0.5));
            let phases = [(); 2].map(|()| {
                let core_slot = game.ranges.enemies.start;
                super::get_enemy_state_mut(&mut game, core_slot).health *= 0.5;
                run_ticks(&mut game, 1);
                get_boss_status(&game).unwrap().phase
            });
            assert_eq!(phases, [1, 2]);
        }
    }
}
