//! Fixtures for the expedition's unit tests. The ship is at the centre of an empty field, and faces +x.

pub use super::*;
pub use crate::math::{Vec2, vec2};
pub use crate::sim::testing::*;
pub use crate::sim::{Button, EventKind, Game, KindData, Scale, SpaceObject, to_ticks};

use crate::modes::EXPEDITION;
use crate::sim::rules::{AsteroidSpawnRules, ExpeditionRules};
use crate::sim::{Rules, SpaceObjectType, Timer, new_object};

/// Returns the expedition's rules with no asteroids and no seams, changed by `configure`.
pub fn make_empty_rules(configure: impl Fn(&mut ExpeditionRules)) -> Rules {
    let mut rules = EXPEDITION;
    if let (AsteroidSpawnRules::Belts(belts), Some(expedition)) =
        (&mut rules.asteroid_spawn, &mut rules.expedition)
    {
        (belts.population, expedition.seam_size) = (0, 0);
        configure(expedition);
    }
    rules
}

/// Returns a game before its first sector, whose unshielded ship has one rank for each element of `upgrades`.
pub fn new_run(upgrades: &[Upgrade]) -> Game {
    let mut game = new_game_with_ship(&make_empty_rules(|_| {}));
    game.state.mechanics.shields[0].respawn_timer = Timer::IDLE;
    run_ticks(&mut game, 1);
    upgrades.iter().for_each(|&upgrade| upgrades::grant_upgrade(&mut game, 0, upgrade));
    game
}

pub fn get_rules(game: &Game) -> ExpeditionRules {
    game.rules.expedition.unwrap()
}

pub fn get_loadout(game: &mut Game) -> &mut Loadout {
    &mut game.state.mechanics.run.loadouts[0]
}

/// Inserts a small inert asteroid at an offset from the ship, and returns its slot.
pub fn insert_asteroid(game: &mut Game, x: f32, y: f32) -> usize {
    let asteroid =
        new_object(&game.rules, SpaceObjectType::Asteroid, Scale::Small, game.pool[0].position + vec2(x, y));
    insert_object(game, SpaceObject { kind_data: KindData::Outline(0), ..asteroid })
}

/// Inserts a large volatile asteroid at an offset from the ship, and returns its slot.
pub fn insert_volatile(game: &mut Game, x: f32, y: f32) -> usize {
    let asteroid =
        new_object(&game.rules, SpaceObjectType::Asteroid, Scale::Large, game.pool[0].position + vec2(x, y));
    insert_object(game, SpaceObject { kind_data: KindData::Volatile(0), ..asteroid })
}

/// Spawns a large enemy at an offset from the ship, and returns its slot.
pub fn insert_enemy(game: &mut Game, kind: EnemyKind, x: f32, y: f32) -> usize {
    let position = game.pool[0].position + vec2(x, y);
    enemies::spawn_enemy(game, kind, Scale::Large, position, Vec2::ZERO).unwrap()
}

/// Starts the fight with `boss`, against a ship whose shield stays up.
pub fn new_boss_fight(boss: Boss) -> Game {
    let mut game = new_run(&[]);
    let rules = get_rules(&game);
    game.state.wave = rules.sector_count * (boss as u32 + 1) / 3;
    game.state.mechanics.run.set_stage(Stage::Boss);
    bosses::spawn_boss(&mut game, &rules, boss);
    upgrades::hull::grant_free_shield(&mut game, 0, u32::MAX / 2);
    game
}

pub fn count_shots(game: &Game, expected_kind: ShotKind) -> usize {
    let shots = game.pool.live(game.ranges.player_missiles[0]);
    shots
        .filter(|(_, shot)| matches!(shot.kind_data, KindData::Shot(kind, _) if kind == expected_kind))
        .count()
}

pub fn count_enemies(game: &Game, kind: EnemyKind) -> usize {
    game.pool.live(game.ranges.enemies).filter(|(_, enemy)| enemy.kind_data == KindData::Enemy(kind)).count()
}

/// Fires one volley, and runs until its shots have expired.
pub fn fire_and_wait(game: &mut Game) {
    hold_button(game, Button::Fire, 1);
    run_ticks(game, to_ticks(2.0));
}

pub fn charge_and_detonate(game: &mut Game) {
    get_loadout(game).detonator_charge = 1.0;
    hold_button(game, Button::Detonate, 1);
}
