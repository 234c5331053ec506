//! The gun family.

use super::shot::{ShotKind, fire_shot_ring, new_shot, spawn_shot};
use super::{Upgrade, get_rank, record_activation, try_activate};
use crate::math::{Vec2, direction, heading, is_within_distance, turn_between, wrapped_offset};
use crate::sim::entities::missile::new_missile;
use crate::sim::game::World;
use crate::sim::mechanics::expedition::enemies::is_target;
use crate::sim::mechanics::expedition::search::{find_nearest, get_offset, is_scan_due};
use crate::sim::object::{KindData, SpaceObject};
use crate::sim::timer::to_ticks;

const SPREAD_ANGLE: f32 = 8.0;
const LANCE_CHARGE_TICKS: u32 = to_ticks(0.7);
const LANCE_SPEED: f32 = 1300.0;
const LANCE_HITS_PER_RANK: u8 = 10;
const RICOCHET_RANGE: f32 = 260.0;
const HOMING_RANGE: f32 = 240.0;
/// The most that a homing shot turns at one scan, for each rank.
const HOMING_ANGLE: f32 = 20.0;

/// Whether a player's next shot includes a lance because the gun has rested.
pub fn is_lance_charged(world: &World, player_index: usize) -> bool {
    let run = &world.mechanics.run;
    get_rank(world, player_index, Upgrade::Lance) > 0
        && run.clock - run.loadouts[player_index].last_volley_clock >= LANCE_CHARGE_TICKS
}

/// Upgrades the missile in `slot`, which `ship` has just fired, and fires the rest of the volley.
pub fn fire_volley(world: &mut World, ship: &SpaceObject, slot: usize) {
    let (player_index, was_lance_charged) =
        (usize::from(ship.owner), is_lance_charged(world, ship.owner.into()));
    let run = &mut world.state.mechanics.run;
    let loadout = &mut run.loadouts[player_index];
    (loadout.volley_count, loadout.last_volley_clock) = (loadout.volley_count + 1, run.clock);
    let loadout = *loadout;
    let hit_count = loadout.get_rank(Upgrade::Pierce) + loadout.get_rank(Upgrade::Ricochet);
    let new_bullet = |world: &World, angle: f32| {
        let missile = new_missile(&world.rules, ship, ship.angle + angle);
        new_shot(world, ship.owner, ShotKind::Bullet, hit_count, missile.position, missile.velocity)
    };
    *world.pool.get_mut(slot) = SpaceObject { spawn_tick: world.tick, ..new_bullet(world, 0.0) };

    let spread_angles = (1..=loadout.get_rank(Upgrade::Spread))
        .flat_map(|pair| [-SPREAD_ANGLE, SPREAD_ANGLE].map(|angle| angle * f32::from(pair)));
    let rear_angles: &[f32] =
        [&[][..], &[180.0], &[180.0, 90.0, -90.0]][usize::from(loadout.get_rank(Upgrade::RearGun))];
    for angle in spread_angles.chain(rear_angles.iter().copied()) {
        spawn_shot(world, new_bullet(world, angle));
    }
    for upgrade in [Upgrade::Spread, Upgrade::RearGun] {
        try_activate(world, player_index, upgrade, 0);
    }
    if loadout.volley_count.is_multiple_of(4) && try_activate(world, player_index, Upgrade::Starburst, 0) {
        fire_shot_ring(world, ship, ShotKind::Bullet, 20);
    }
    if was_lance_charged
        || (loadout.volley_count.is_multiple_of(5) && try_activate(world, player_index, Upgrade::Railgun, 0))
    {
        let hit_count = LANCE_HITS_PER_RANK * loadout.get_rank(Upgrade::Lance);
        let velocity = direction(ship.angle) * LANCE_SPEED;
        spawn_shot(world, new_shot(world, ship.owner, ShotKind::Lance, hit_count, ship.position, velocity));
        record_activation(world, player_index, Upgrade::Lance);
    }
}

/// If `shot` survives the hit that it has just made, spawns its successor. A bullet pierces first and then bounces.
pub fn continue_shot(world: &mut World, shot: &SpaceObject) {
    let KindData::Shot(kind @ (ShotKind::Bullet | ShotKind::Lance), hit_count @ 1..) = shot.kind_data else {
        return;
    };
    let (player_index, mut velocity) = (usize::from(shot.owner), shot.velocity);
    if kind == ShotKind::Bullet && hit_count <= get_rank(world, player_index, Upgrade::Ricochet) {
        let Some(target) = find_target(world, shot.position, RICOCHET_RANGE) else { return };
        velocity = get_offset(world, shot.position, target).with_length(world.rules.missile.speed);
        record_activation(world, player_index, Upgrade::Ricochet);
    } else if kind == ShotKind::Bullet {
        record_activation(world, player_index, Upgrade::Pierce);
    }
    spawn_shot(world, new_shot(world, shot.owner, kind, hit_count - 1, shot.position, velocity));
}

/// Returns the nearest enemy within `range`, or else the nearest asteroid that did not spawn in this tick.
/// It skips volatile asteroids, so that a weapon that aims itself does not waste a seam.
pub(super) fn find_target(world: &World, position: Vec2, range: f32) -> Option<usize> {
    find_nearest(world, world.ranges.enemies, position, range, is_target).or_else(|| {
        find_nearest(world, world.ranges.asteroids, position, range, |asteroid| {
            asteroid.spawn_tick != world.tick && !asteroid.is_volatile()
        })
    })
}

/// Turns each of a player's homing shots toward the nearest enemy ahead of it, or else the nearest inert asteroid.
pub fn steer_homing_shots(world: &mut World, player_index: usize) {
    const MAX_TARGETS: usize = 192;
    const TARGET_RANGE: f32 = 700.0;
    let (rank, field) = (get_rank(world, player_index, Upgrade::Homing), world.rules.field);
    let Some(&ship) =
        world.pool.get(player_index).filter(|_| rank > 0 && is_scan_due(world, 3 + player_index))
    else {
        return;
    };

    // One pass collects the targets for all shots. An enemy's squared distance is weighted, so that it is preferred.
    let (mut targets, mut target_count) = ([(Vec2::ZERO, 0.0); MAX_TARGETS], 0);
    let enemies = world
        .pool
        .live(world.ranges.enemies)
        .filter(|(_, enemy)| is_target(enemy))
        .map(|(_, enemy)| (enemy.position, 0.2));
    let asteroids = world
        .pool
        .live(world.ranges.asteroids)
        .filter(|(_, asteroid)| !asteroid.is_volatile())
        .map(|(_, asteroid)| (asteroid.position, 1.0));
    enemies.chain(asteroids).for_each(|target| {
        if target_count < MAX_TARGETS && is_within_distance(ship.position, target.0, TARGET_RANGE, field) {
            targets[target_count] = target;
            target_count += 1;
        }
    });
    let (max_angle, mut has_steered) = (HOMING_ANGLE * f32::from(rank), false);
    world.pool.update_each(world.ranges.player_missiles[player_index], |shot| {
        if !matches!(shot.kind_data, KindData::Shot(ShotKind::Bullet | ShotKind::Dart, _)) {
            return;
        }
        let offsets = targets[..target_count]
            .iter()
            .map(|&(position, weight)| (wrapped_offset(shot.position, position, field), weight));
        let nearest = offsets
            .map(|(offset, weight)| (offset, offset.dot(offset) * weight))
            .filter(|&(offset, cost)| cost < HOMING_RANGE * HOMING_RANGE && offset.dot(shot.velocity) > 0.0)
            .min_by(|a, b| a.1.total_cmp(&b.1));
        if let Some((offset, _)) = nearest {
            let angle = turn_between(heading(shot.velocity), heading(offset)).clamp(-max_angle, max_angle);
            (shot.velocity, has_steered) = (shot.velocity.rotate(direction(angle)), true);
        }
    });
    if has_steered {
        record_activation(world, player_index, Upgrade::Homing);
    }
}

#[cfg(test)]
mod tests {
    use crate::sim::count_asteroids;
    use crate::sim::mechanics::expedition::testing::*;
    use Upgrade::*;

    fn count_volley_shots(upgrades: &[Upgrade], volley_count: u32, kind: ShotKind) -> usize {
        let mut game = new_run(upgrades);
        (0..volley_count).for_each(|_| {
            hold_button(&mut game, Button::Fire, 1);
            run_ticks(&mut game, 1);
        });
        count_shots(&game, kind)
    }

    /// Returns how many of the asteroids at `offsets` one volley destroys.
    fn count_kills(upgrades: &[Upgrade], offsets: &[(f32, f32)]) -> u32 {
        let mut game = new_run(upgrades);
        run_ticks(&mut game, to_ticks(2.0));
        offsets.iter().for_each(|&(x, y)| _ = insert_asteroid(&mut game, x, y));
        fire_and_wait(&mut game);
        offsets.len() as u32 - count_asteroids(&game)
    }

    #[test]
    fn spread_and_rear_gun_add_shots_by_rank() {
        let builds: [&[Upgrade]; 5] = [&[], &[Spread], &[Spread, Spread], &[RearGun], &[RearGun, RearGun]];
        assert_eq!(builds.map(|build| count_volley_shots(build, 1, ShotKind::Bullet)), [1, 3, 5, 2, 4]);
        assert_eq!(count_kills(&[RearGun], &[(-100.0, 0.0)]), 1);
    }

    #[test]
    fn pierce_passes_through_one_asteroid_for_each_rank() {
        let line = [100.0, 200.0, 300.0, 400.0].map(|x| (x, 0.0));
        assert_eq!([&[][..], &[Pierce], &[Pierce, Pierce]].map(|build| count_kills(build, &line)), [1, 2, 3]);
    }

    #[test]
    fn ricochet_turns_a_corner() {
        let corner = [(100.0, 0.0), (100.0, 150.0)];
        assert_eq!([Pierce, Ricochet].map(|upgrade| count_kills(&[upgrade], &corner)), [1, 2]);
    }

    #[test]
    fn homing_hits_an_asteroid_beside_the_line_of_fire() {
        assert_eq!([&[][..], &[Homing]].map(|build| count_kills(build, &[(330.0, 50.0)])), [0, 1]);
    }

    #[test]
    fn a_rested_gun_fires_a_lance_that_clears_a_wide_path() {
        let path = [100.0, 200.0, 300.0, 400.0].map(|x| (x, 25.0));
        assert_eq!([&[][..], &[Lance]].map(|build| count_kills(build, &path)), [0, 4]);
        assert_eq!(count_volley_shots(&[Lance], 8, ShotKind::Lance), 0);
    }

    #[test]
    fn railgun_and_starburst_act_on_every_fifth_and_fourth_volley() {
        assert_eq!([4, 5].map(|count| count_volley_shots(&[Lance, Railgun], count, ShotKind::Lance)), [0, 1]);
        let [before, after] = [3, 4].map(|count| count_volley_shots(&[Starburst], count, ShotKind::Bullet));
        assert!(before == 3 && after > 12, "{before} and {after} shots");
    }

    #[test]
    fn the_gun_fires_when_upgrades_have_filled_their_slots() {
        let mut game = new_run(&[Spread]);
        let mine = super::new_shot(&game, 0, ShotKind::Mine, 0, Vec2::ZERO, Vec2::ZERO);
        (0..1000).for_each(|_| super::spawn_shot(&mut game, mine));
        let reload_ticks = game.rules.ship.reload_ticks.unwrap() + 1;
        for _ in 0..30 {
            hold_button(&mut game, Button::Fire, 1);
            assert!(has_event(&game, EventKind::ShipFired));
            hold_button(&mut game, Button::Fire, reload_ticks - 1);
        }
    }
}
