//! Fixtures and helpers for the unit tests.

use super::SpaceObjectType::*;
use super::entities::{hyperspace, saucer};
use super::*;
use crate::math::{Vec2, vec2};
use crate::modes::{CLASSIC, SWARM};

/// The sample size of a test of probabilities.
pub const TRIALS: usize = 4000;
const NEVER: Timer = Timer::after(0, 1 << 30);
const DUE: Timer = Timer::after(0, 0);

/// Swarm's ships, chains and pickups, on a field that stays empty.
pub const SWARM_WITHOUT_BELTS: Rules = Rules { asteroid_spawn: CLASSIC.asteroid_spawn, ..SWARM };

/// Returns a large object at rest, with classic's kill radius.
pub fn make_object(kind: SpaceObjectType, x: f32, y: f32) -> SpaceObject {
    new_object(&CLASSIC, kind, Scale::Large, vec2(x, y))
}

pub fn make_small_asteroid(x: f32, y: f32) -> SpaceObject {
    new_object(&CLASSIC, Asteroid, Scale::Small, vec2(x, y))
}

pub fn with_velocity(object: SpaceObject, dx: f32, dy: f32) -> SpaceObject {
    SpaceObject { velocity: vec2(dx, dy), ..object }
}

/// Returns a game in which no timer spawns a wave, a saucer or a ship.
pub fn new_game_without_spawns(rules: &Rules) -> Game {
    new_multiplayer_game_without_spawns(rules, 1)
}

pub fn new_multiplayer_game_without_spawns(rules: &Rules, player_count: usize) -> Game {
    let mut game = new_game(rules, player_count, 1);
    let state = &mut game.state;
    (state.tick, state.wave_timer, state.saucers.spawn_timer) = (1, NEVER, NEVER);
    state.players.iter_mut().for_each(|player| player.respawn_timer = NEVER);
    game
}

/// Returns a game in which the first ship has spawned and nothing else does.
pub fn new_game_with_ship(rules: &Rules) -> Game {
    let mut game = new_game_without_spawns(rules);
    game.state.players[0].respawn_timer = DUE;
    run_ticks(&mut game, 1);
    game
}

/// Returns a game with a ship, in which saucers spawn but no wave does.
pub fn new_game_with_saucers(rules: &Rules) -> Game {
    let mut game = new_game_with_ship(rules);
    game.state.saucers.spawn_timer.cancel();
    game
}

/// Inserts `object` in its kind's range, old enough to collide, and returns its slot.
pub fn insert_object(world: &mut World, object: SpaceObject) -> usize {
    let (ranges, owner) = (world.ranges, usize::from(object.owner));
    let range = match object.kind {
        Asteroid => ranges.asteroids,
        Ship => SlotRange { start: owner, end: owner + 1 },
        Saucer => ranges.saucers,
        Missile => ranges.player_missiles[owner],
        SaucerMissile => ranges.saucer_missiles,
        Splat => ranges.splats,
        Pickup => ranges.pickups,
        Enemy => ranges.enemies,
        Gate | Device => ranges.devices,
    };
    let slot = world.pool.find_free_slot(range).expect("the range has a free slot");
    let cached_kill_radius = kill_radius(&world.rules, &object);
    world.pool.insert(slot, SpaceObject { spawn_tick: world.tick - 1, cached_kill_radius, ..object });
    if object.kind == Ship {
        world.state.players[owner].ship_state = ShipState::Flying;
    }
    slot
}

/// Returns the game after one collision pass over `objects`.
pub fn collide_objects(rules: &Rules, objects: &[SpaceObject]) -> Game {
    let player_count = 1 + usize::from(objects.iter().any(|object| object.owner == 1));
    let mut game = new_multiplayer_game_without_spawns(rules, player_count);
    objects.iter().for_each(|&object| _ = insert_object(&mut game, object));
    check_collisions(&mut game);
    game
}

pub fn collect_objects(world: &World, kind: SpaceObjectType) -> Vec<SpaceObject> {
    world
        .pool
        .live(world.ranges.all())
        .map(|(_, object)| *object)
        .filter(|object| object.kind == kind)
        .collect()
}

/// Returns the kind of every active object, in slot order.
pub fn collect_kinds(world: &World) -> Vec<SpaceObjectType> {
    world.pool.live(world.ranges.all()).map(|(_, object)| object.kind).collect()
}

/// Destroys the ship of a player, as an asteroid would.
pub fn destroy_player_ship(world: &mut World, player_index: usize) {
    entities::ship::hit_ship(world, player_index, Asteroid);
}

pub fn run_ticks(game: &mut Game, tick_count: u32) {
    (0..tick_count).for_each(|_| step(game, Controls::default()));
}

pub fn hold_button(game: &mut Game, button: Button, tick_count: u32) {
    (0..tick_count).for_each(|_| step(game, [button.into(), Buttons::NONE]));
}

pub fn press_button(game: &mut Game, button: Button) {
    hold_button(game, button, 1);
}

pub fn has_event(world: &World, kind: EventKind) -> bool {
    world.events.iter().any(|event| event.kind == kind)
}

/// Runs until a tick emits an event of `kind`, and returns that tick.
pub fn run_until_event(game: &mut Game, kind: EventKind) -> u32 {
    for _ in 0..to_ticks(120.0) {
        run_ticks(game, 1);
        if has_event(game, kind) {
            return game.tick;
        }
    }
    panic!("expected {kind:?} within 120 s");
}

#[track_caller]
pub fn assert_near(actual: Vec2, expected: Vec2) {
    assert!((actual - expected).length() < 0.01, "expected {expected:?}, found {actual:?}");
}

#[track_caller]
pub fn assert_fraction<T>(samples: &[T], predicate: impl Fn(&T) -> bool, expected: f32) {
    let actual = samples.iter().filter(|sample| predicate(sample)).count() as f32 / samples.len() as f32;
    assert!((actual - expected).abs() < 0.025, "expected a fraction of {expected}, found {actual}");
}

/// Returns the fraction of jumps that fail with `asteroid_count` small asteroids in a corner, and every landing.
pub fn sample_jumps(rules: &Rules, asteroid_count: u32) -> (f32, Vec<Vec2>) {
    let rules::DefenseRules::Hyperspace(jump_rules) = &rules.defense else {
        panic!("expected hyperspace rules")
    };
    let mut game = new_game_with_ship(rules);
    (0..asteroid_count).for_each(|_| _ = insert_object(&mut game, make_small_asteroid(0.0, 0.0)));
    let (ship, mut failure_count, mut landings) = (game.pool[0], 0, Vec::new());
    for _ in 0..TRIALS {
        game.pool.insert(0, ship);
        hyperspace::enter_hyperspace(&mut game, jump_rules, 0);
        let ShipState::InHyperspace(landing) = game.players[0].ship_state else { panic!("expected a jump") };
        hyperspace::try_leave_hyperspace(&mut game, jump_rules, 0, landing);
        failure_count += u32::from(game.players[0].ship_state == ShipState::AwaitingSpawn);
        landings.push(landing);
    }
    (failure_count as f32 / TRIALS as f32, landings)
}

/// Returns one saucer's velocity after each of many changes of course.
pub fn sample_saucer_velocities(rules: &Rules) -> Vec<Vec2> {
    let mut game = new_game_without_spawns(rules);
    let saucer = insert_object(&mut game, with_velocity(make_object(Saucer, 0.0, 0.0), 1.0, 0.0));
    game.state.saucers.timers[0].zigzag = Timer::after(game.tick, rules.saucer.zigzag_ticks);
    Vec::from_fn(TRIALS, |_| {
        let previous_velocity = game.pool[saucer].velocity;
        run_ticks(&mut game, rules.saucer.zigzag_ticks);
        assert_eq!(game.pool[saucer].velocity, previous_velocity);
        run_ticks(&mut game, 1);
        game.pool[saucer].velocity
    })
}

/// Returns the velocities of many shots from the first saucer, with no movement between them.
pub fn sample_saucer_shots(world: &mut World, saucer: usize) -> Vec<Vec2> {
    assert_eq!(saucer, world.ranges.saucers.start);
    Vec::from_fn(TRIALS, |_| {
        world.state.saucers.timers[0].shot = DUE;
        saucer::run_saucer_timers(world);
        world.pool.remove(world.ranges.saucer_missiles.start).velocity
    })
}

/// Spawns and removes the saucer with `ordinal`, counting from 1.
pub fn sample_nth_saucer(world: &mut World, ordinal: u32) -> SpaceObject {
    (world.state.saucers.spawn_count, world.state.saucers.spawn_timer) = (ordinal - 1, DUE);
    saucer::run_saucer_timers(world);
    world.pool.remove(world.ranges.saucers.start)
}

pub fn compute_lane_offset(world: &World, point: Vec2) -> Option<f32> {
    mechanics::belts::compute_lane_offset(world, point)
}
