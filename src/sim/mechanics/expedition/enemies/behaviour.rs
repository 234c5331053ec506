//! How each enemy moves and attacks.

use super::{
    EnemyKind, TargetShip, WARNING_TICKS, advance_attack, find_target_ship, fire_enemy_missile,
    get_enemy_state, get_warning_fraction, spawn_enemy,
};
use crate::math::{Vec2, heading, is_within_distance, wrapped_offset};
use crate::sim::game::World;
use crate::sim::mechanics::expedition::get_pressure;
use crate::sim::mechanics::expedition::search::{
    attract_asteroids, blend_velocity, is_scan_due, to_perpendicular,
};
use crate::sim::object::{KindData, Scale, SpaceObject};
use crate::sim::timer::{TICK_SECONDS, to_seconds, to_ticks};

/// An enemy further than this from every ship is removed.
const DESPAWN_DISTANCE: f32 = 2000.0;
/// Indexed by scale.
const HUNTER_SPEEDS: [f32; 3] = [130.0, 175.0, 220.0];
/// The factor on those speeds, and what each sector and each unit of pressure add to it.
const HUNTER_SPEED_FACTOR: f32 = 0.42;
const HUNTER_SPEED_PER_SECTOR: f32 = 0.1;
const HUNTER_SPEED_PER_PRESSURE: f32 = 0.2;
/// At this factor a small hunter outruns a ship, and still takes over 0.5 s to cross the view to it.
const MAX_HUNTER_SPEED_FACTOR: f32 = 2.2;
pub const COMET_SPEED: f32 = 760.0;
const SNIPER_DISTANCE: f32 = 440.0;
pub const SNIPER_MISSILE_SPEED: f32 = 850.0;
const MINE_LAYER_DISTANCE: f32 = 380.0;
const BLACK_HOLE_RANGE: f32 = 620.0;

pub fn update_enemy(world: &mut World, slot: usize) {
    let enemy = world.pool[slot];
    let KindData::Enemy(kind) = enemy.kind_data else { return };
    let target = find_target_ship(world, enemy.position);
    let life_ticks = match kind {
        EnemyKind::Comet => to_ticks(5.0),
        EnemyKind::Mine => to_ticks(25.0),
        EnemyKind::BlackHole => to_ticks(30.0),
        _ => u32::MAX,
    };
    if world.tick - enemy.spawn_tick > life_ticks
        || target.is_some_and(|target| target.offset.length() > DESPAWN_DISTANCE)
    {
        world.pool.remove(slot);
        return;
    }
    match kind {
        EnemyKind::Hunter => update_hunter(world, slot, target),
        EnemyKind::Comet => update_comet(world, slot, target),
        EnemyKind::MineLayer => update_mine_layer(world, slot, target),
        EnemyKind::Sniper => update_sniper(world, slot, target),
        EnemyKind::BlackHole => update_black_hole(world, slot),
        // These keep their velocity, or `bosses` moves them.
        EnemyKind::Ironclad
        | EnemyKind::Mine
        | EnemyKind::BossCore
        | EnemyKind::BossSegment
        | EnemyKind::BossPlate => {}
    }
}

/// A smaller hunter is faster, and pressure and later sectors make all of them faster.
fn update_hunter(world: &mut World, slot: usize, target: Option<TargetShip>) {
    let speed_factor = (HUNTER_SPEED_FACTOR
        + HUNTER_SPEED_PER_SECTOR * world.wave as f32
        + HUNTER_SPEED_PER_PRESSURE * get_pressure(world))
    .min(MAX_HUNTER_SPEED_FACTOR);
    let hunter = world.pool.get_mut(slot);
    let speed = HUNTER_SPEEDS[hunter.scale as usize] * speed_factor;
    blend_velocity(
        hunter,
        target.map_or(Vec2::ZERO, |target| target.offset.with_length(speed)),
        1.3 * TICK_SECONDS,
    );
    hunter.angle = heading(hunter.velocity);
}

fn update_comet(world: &mut World, slot: usize, target: Option<TargetShip>) {
    if get_enemy_state(world, slot).attack_count == 0 {
        let aim = target.map(|target| target.offset + target.velocity * 1.5);
        let is_launched = advance_attack(world, slot, aim, to_ticks(60.0));
        let aim = get_enemy_state(world, slot).aim;
        let comet = world.pool.get_mut(slot);
        (comet.angle, comet.velocity) =
            (heading(aim), if is_launched { aim * COMET_SPEED } else { Vec2::ZERO });
    }
}

/// Returns the velocity that circles `target` at `distance`.
fn compute_orbit_velocity(target: TargetShip, distance: f32, orbit_speed: f32) -> Vec2 {
    let inward = target.offset.with_length(1.0);
    inward * (target.offset.length() - distance).clamp(-160.0, 260.0) + to_perpendicular(inward) * orbit_speed
}

fn update_mine_layer(world: &mut World, slot: usize, target: Option<TargetShip>) {
    let layer = world.pool.get_mut(slot);
    blend_velocity(
        layer,
        target.map_or(Vec2::ZERO, |target| compute_orbit_velocity(target, MINE_LAYER_DISTANCE, 170.0)),
        2.0 * TICK_SECONDS,
    );
    layer.angle = heading(layer.velocity);
    let (position, aim) = (layer.position, -layer.velocity);
    let is_in_range = target.is_some_and(|target| target.offset.length() < 2.0 * MINE_LAYER_DISTANCE);
    if advance_attack(world, slot, is_in_range.then_some(aim), to_ticks(0.3)) {
        spawn_enemy(world, EnemyKind::Mine, Scale::Small, position, Vec2::ZERO);
    }
}

/// A sniper leads its target, and holds still while its line of aim is fixed.
fn update_sniper(world: &mut World, slot: usize, target: Option<TargetShip>) {
    let aim = target.filter(|target| target.offset.length() < 1.2 * SNIPER_DISTANCE).map(|target| {
        target.offset
            + target.velocity
                * (to_seconds(WARNING_TICKS) + 0.5 * target.offset.length() / SNIPER_MISSILE_SPEED)
    });
    let has_fired = advance_attack(world, slot, aim, to_ticks(2.2));
    let (aim, is_warning) = (get_enemy_state(world, slot).aim, get_warning_fraction(world, slot).is_some());
    let sniper = world.pool.get_mut(slot);
    sniper.angle = heading(aim);
    match target {
        Some(target) if !is_warning => {
            blend_velocity(sniper, compute_orbit_velocity(target, SNIPER_DISTANCE, 50.0), 3.0 * TICK_SECONDS)
        }
        _ => sniper.velocity = Vec2::ZERO,
    }
    if has_fired {
        let sniper = *sniper;
        fire_enemy_missile(world, &sniper, aim * SNIPER_MISSILE_SPEED);
    }
}

fn update_black_hole(world: &mut World, slot: usize) {
    const BEND_ACCELERATION: f32 = 1500.0;
    let (centre, field) = (world.pool[slot].position, world.rules.field);
    if is_scan_due(world, slot) {
        attract_asteroids(world, centre, [190.0, BLACK_HOLE_RANGE], |_| true);
    }
    let bend_missile = |missile: &mut SpaceObject| {
        if is_within_distance(missile.position, centre, BLACK_HOLE_RANGE / 2.0, field) {
            let impulse =
                wrapped_offset(missile.position, centre, field).with_length(BEND_ACCELERATION * TICK_SECONDS);
            missile.velocity = (missile.velocity + impulse).with_length(missile.velocity.length());
        }
    };
    world.ranges.player_missiles.into_iter().for_each(|range| world.pool.update_each(range, bend_missile));
}

#[cfg(test)]
mod tests {
    use crate::sim::mechanics::expedition::testing::*;
    use EnemyKind::*;

    #[test]
    fn a_hunter_catches_a_parked_ship() {
        let mut game = new_run(&[]);
        insert_enemy(&mut game, Hunter, -400.0, 200.0);
        assert!(run_until_event(&mut game, EventKind::ShipDestroyed) < to_ticks(10.0));
    }

    #[test]
    fn a_comet_and_a_sniper_show_their_line_for_over_half_a_second_and_then_hit_a_parked_ship() {
        for (kind, distance) in [(Comet, 900.0), (Sniper, 400.0)] {
            let mut game = new_run(&[]);
            let slot = insert_enemy(&mut game, kind, 0.0, distance);
            let warning_tick = run_until_event(&mut game, EventKind::EnemyWarned);
            assert!(get_line_attack(&game, slot).unwrap().velocity.y < 0.0);
            assert!(run_until_event(&mut game, EventKind::EnemyAttacked) - warning_tick > to_ticks(0.5));
            assert!(run_until_event(&mut game, EventKind::ShipDestroyed) - warning_tick < to_ticks(4.0));
        }
    }

    #[test]
    fn an_asteroid_or_an_ironclad_is_cover_from_a_sniper() {
        let insert_covers: [fn(&mut Game) -> usize; 2] =
            [|game| insert_asteroid(game, 0.0, 60.0), |game| insert_enemy(game, Ironclad, 0.0, 120.0)];
        for insert_cover in insert_covers {
            let mut game = new_run(&[]);
            insert_cover(&mut game);
            insert_enemy(&mut game, Sniper, 0.0, 400.0);
            run_until_event(&mut game, EventKind::EnemyAttacked);
            run_ticks(&mut game, to_ticks(1.0));
            assert!(game.pool.is_active(0));
        }
    }

    #[test]
    fn a_mine_layer_lays_mines() {
        let mut game = new_run(&[]);
        insert_enemy(&mut game, MineLayer, 400.0, 0.0);
        run_ticks(&mut game, to_ticks(6.0));
        assert!(count_enemies(&game, Mine) >= 2);
    }

    #[test]
    fn a_black_hole_attracts_asteroids_and_bends_missiles() {
        let mut game = new_run(&[]);
        insert_enemy(&mut game, BlackHole, 200.0, 200.0);
        let asteroid = insert_asteroid(&mut game, 700.0, 200.0);
        hold_button(&mut game, Button::Fire, 1);
        run_ticks(&mut game, 40);
        assert!(game.pool[asteroid].velocity.x < 0.0);
        assert!(game.pool[game.ranges.player_missiles[0].start].velocity.y > 50.0);
    }
}
