//! Collisions with enemies, and their destruction.

use super::spawn::get_common_range;
use super::{EnemyKind, get_enemy_state_mut, is_armed, is_enemy_vulnerable, spawn_enemy};
use crate::math::{Vec2, direction};
use crate::sim::collision::is_hit;
use crate::sim::entities::score::award_points;
use crate::sim::entities::ship::hit_ship;
use crate::sim::entities::splat::spawn_splat;
use crate::sim::event::{Event, EventKind, emit_event};
use crate::sim::game::World;
use crate::sim::mechanics::expedition::detonator::add_kills;
use crate::sim::mechanics::expedition::search::find_nearest;
use crate::sim::mechanics::expedition::tier::{Twist, has_twist};
use crate::sim::mechanics::expedition::upgrades::{ShotKind, Upgrade, field::explode_mine, get_rank};
use crate::sim::object::{KindData, Scale, SpaceObject, SpaceObjectType};
use crate::sim::ranges::SlotRange;
use crate::sim::rules::ExpeditionRules;

/// The damage of a chain's missile. A bullet's is 1.
const CHAIN_DAMAGE: f32 = 4.0;
/// The damage and the reach of each burst in a detonated chain.
const BLAST_DAMAGE: f32 = 8.0;
const BLAST_RADIUS: f32 = 380.0;
/// The damage of each such burst to a boss, which two or three good detonations must defeat.
const BOSS_BLAST_DAMAGE: f32 = 18.0;
const LANCE_DAMAGE: f32 = 10.0;
/// The damage that a shield does in each tick of contact, without a ram.
const SHIELD_DAMAGE: f32 = 0.15;
/// The fraction of a segment's damage that the core takes.
const SEGMENT_DAMAGE_FACTOR: f32 = 0.5;
/// The detonator charge for an enemy, in kills.
const KILLS_PER_ENEMY: f32 = 2.0;
/// The detonator charge for a shot that hits a boss, in kills. A fight would otherwise stall in a cleared region.
const KILLS_PER_BOSS_HIT: f32 = 1.0;

/// A player's missile damages the first enemy that it touches, and is removed. Only an ironclad stops an enemy's.
pub fn check_missile_vs_enemies(world: &mut World, rules: &ExpeditionRules, missile: usize) {
    let attacker = world.pool[missile];
    let is_player_missile = attacker.kind == SpaceObjectType::Missile;
    let target = world.pool.live(world.ranges.enemies).find(|&(slot, enemy)| {
        (is_player_missile || enemy.kind_data == KindData::Enemy(EnemyKind::Ironclad))
            && is_hit(world, missile, slot)
    });
    let Some((slot, _)) = target else { return };
    world.pool.remove(missile);
    let damage = match attacker.kind_data {
        _ if !is_player_missile => 0.0,
        KindData::Chain(_) => CHAIN_DAMAGE,
        KindData::Shot(ShotKind::Lance | ShotKind::Mine, _) => LANCE_DAMAGE,
        _ => 1.0,
    };
    if matches!(attacker.kind_data, KindData::Shot(..)) && slot < get_common_range(world).start {
        add_kills(world, rules, attacker.owner, KILLS_PER_BOSS_HIT);
    }
    damage_enemy(world, slot, &attacker, damage);
    explode_mine(world, rules, &attacker);
}

/// A burst at `position`, caused by `missile`, damages the nearest common enemy within [`BLAST_RADIUS`], and the core
/// of a boss that has any part within it.
pub fn apply_blast(world: &mut World, missile: &SpaceObject, position: Vec2) {
    let (core_slot, common_range) = (world.ranges.enemies.start, get_common_range(world));
    let boss_range = SlotRange { start: core_slot, end: common_range.start };
    if world.pool.is_active(core_slot)
        && find_nearest(world, boss_range, position, BLAST_RADIUS, |_| true).is_some()
    {
        damage_enemy(world, core_slot, missile, BOSS_BLAST_DAMAGE);
    }
    if let Some(slot) = find_nearest(world, common_range, position, BLAST_RADIUS, is_enemy_vulnerable) {
        damage_enemy(world, slot, missile, BLAST_DAMAGE);
    }
}

/// Each armed enemy that touches the ship hits it. A shielded ship damages the enemy instead.
pub fn check_ship_vs_enemies(world: &mut World, ship: usize) {
    for slot in world.ranges.enemies {
        if is_hit(world, ship, slot) && is_armed(world, &world.pool[slot]) {
            let attacker = world.pool[ship];
            hit_ship(world, ship, SpaceObjectType::Enemy);
            let ram_factor = 1.0 + 2.0 * f32::from(get_rank(world, ship, Upgrade::Ram));
            damage_enemy(world, slot, &attacker, SHIELD_DAMAGE * ram_factor);
        }
    }
}

fn damage_enemy(world: &mut World, slot: usize, attacker: &SpaceObject, base_damage: f32) {
    let (enemy, clock) = (world.pool[slot], world.mechanics.run.clock);
    let KindData::Enemy(kind) = enemy.kind_data else { return };
    let is_chain = matches!(attacker.kind_data, KindData::Chain(_));
    let is_immune = kind.is_boss_part() && world.mechanics.run.boss_immunity_timer.is_counting(clock);
    let damage = match (is_immune, is_chain) {
        (true, _) => 0.0,
        (false, true) => base_damage,
        (false, false) => base_damage * kind.stats().gun_damage_factor,
    };
    if std::mem::replace(&mut get_enemy_state_mut(world, slot).hit_clock, clock) != clock {
        let event_kind = if damage > 0.0 { EventKind::EnemyHit } else { EventKind::EnemyDeflected };
        emit_event(world, Event::with_object(event_kind, enemy));
    }
    let (slot, damage) = match kind {
        EnemyKind::BossSegment => (world.ranges.enemies.start, damage * SEGMENT_DAMAGE_FACTOR),
        _ => (slot, damage),
    };
    let state = get_enemy_state_mut(world, slot);
    state.health -= damage;
    if state.health <= 0.0 && world.pool.is_active(slot) {
        destroy_enemy(world, slot, attacker);
    }
}

fn destroy_enemy(world: &mut World, slot: usize, attacker: &SpaceObject) {
    let enemy = world.pool.remove(slot);
    let (KindData::Enemy(kind), Some(rules)) = (enemy.kind_data, world.rules.expedition) else { return };
    spawn_splat(world, &enemy);
    // A chain's own multiplier does not apply, or one boss would outweigh a whole run.
    let scorer = SpaceObject { kind_data: KindData::None, ..*attacker };
    award_points(world, &scorer, Event::with_object(EventKind::EnemyDestroyed, enemy), kind.stats().points);
    world.state.mechanics.run.ore += kind.stats().ore;
    add_kills(world, &rules, attacker.owner, KILLS_PER_ENEMY);

    let fragment_scale = [Some(Scale::Medium), Some(Scale::Small), None][enemy.scale as usize];
    if let (EnemyKind::Hunter, Some(scale)) = (kind, fragment_scale) {
        for angle in [-90.0, 90.0] {
            spawn_enemy(world, kind, scale, enemy.position, direction(enemy.angle + angle) * 240.0);
        }
    }
    if has_twist(&rules, Twist::Wreckage) && enemy.scale == Scale::Large && !kind.is_boss_part() {
        spawn_enemy(world, EnemyKind::Mine, Scale::Small, enemy.position, Vec2::ZERO);
    }
}

/// Removes every enemy and every enemy missile, for no points.
pub fn destroy_all_enemies(world: &mut World) {
    world.pool.retain(world.ranges.saucer_missiles, |_| false);
    for slot in world.ranges.enemies {
        if world.pool.is_active(slot) {
            let enemy = world.pool.remove(slot);
            spawn_splat(world, &enemy);
            emit_event(world, Event::with_object(EventKind::EnemyDestroyed, enemy));
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::sim::mechanics::expedition::testing::*;
    use EnemyKind::*;

    #[test]
    fn a_new_enemy_is_harmless_for_over_half_a_second() {
        let mut game = new_run(&[]);
        let spawn_tick = game.tick;
        insert_enemy(&mut game, Mine, 0.0, 0.0);
        assert!(run_until_event(&mut game, EventKind::ShipDestroyed) - spawn_tick > to_ticks(0.5));
    }

    #[test]
    fn a_destroyed_hunter_scores_and_splits_into_two_smaller_ones() {
        let mut game = new_run(&[]);
        insert_enemy(&mut game, Hunter, 380.0, 0.0);
        while !has_event(&game, EventKind::EnemyDestroyed) {
            assert!(game.pool.is_active(0));
            hold_button(&mut game, Button::Fire, 1);
        }
        let scales: Vec<_> = game.pool.live(game.ranges.enemies).map(|(_, hunter)| hunter.scale).collect();
        assert_eq!((scales, game.players[0].score), (vec![Scale::Medium; 2], Hunter.stats().points.into()));
    }

    #[test]
    fn only_a_chain_breaks_an_ironclad() {
        let mut game = new_run(&[]);
        insert_enemy(&mut game, Ironclad, 200.0, 0.0);
        hold_button(&mut game, Button::Fire, to_ticks(10.0));
        assert_eq!(count_enemies(&game, Ironclad), 1);
        (0..5).for_each(|_| _ = insert_volatile(&mut game, 330.0, 0.0));
        charge_and_detonate(&mut game);
        run_ticks(&mut game, to_ticks(1.0));
        assert_eq!(count_enemies(&game, Ironclad), 0);
    }

    #[test]
    fn a_full_enemy_range_drops_the_spawn() {
        let mut game = new_run(&[]);
        let slots: Vec<_> = (0..MAX_ENEMIES)
            .map(|_| super::spawn_enemy(&mut game, Mine, Scale::Small, Vec2::ZERO, Vec2::ZERO))
            .collect();
        assert!(slots.last().unwrap().is_none() && get_boss_status(&game).is_none());
    }
}
