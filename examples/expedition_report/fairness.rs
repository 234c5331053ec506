//! Measures how long the cause of each death was in view or announced, and counts hazards that spawn near a ship.
//!
//! An enemy is announced while the line of its attack crosses the view. A missile inherits only the time for which
//! its source visibly warned of that attack. A fragment inherits nothing from its parent.

use asteroids::math::{Vec2, is_within_distance, vec2, wrap, wrapped_offset};
use asteroids::sim::broad_phase::for_each_asteroid_near;
use asteroids::sim::expedition::{get_line_attack, get_warning_fraction, is_armed};
use asteroids::sim::{
    Cause, EventKind, Game, KindData, SpaceObject, SpaceObjectType, get_latest_ship, to_seconds,
};
use asteroids::view::{Camera, is_fully_visible, update_camera};
use std::collections::HashMap;

/// Half the narrowest view, 1440 by 1080, less the camera's lead of a ship at top speed.
const VIEW_HALF_EXTENT: Vec2 = vec2(720.0 - 110.0, 540.0 - 110.0);
const MIN_SPAWN_DISTANCE: f32 = 200.0;
/// The asteroids in view are listed once in this many ticks, which can only understate their exposure.
const SCAN_INTERVAL_TICKS: u32 = 12;

/// The fairness of one run.
#[derive(Default)]
pub struct FairnessRecord {
    pub deaths: Vec<Death>,
    /// The hazards that spawned within [`MIN_SPAWN_DISTANCE`] of a ship, able to kill it and unannounced.
    pub near_spawn_count: u32,
}

pub struct Death {
    pub cause: SpaceObject,
    pub sector: u32,
    /// The time for which `cause` had been continuously in view or announced.
    pub exposure_seconds: f32,
}

/// What has been in view, and since when. Times are on the run's clock, which stops during an offer.
#[derive(Default)]
pub struct FairnessMonitor {
    clock: u32,
    /// The game's camera, from the first tick.
    camera: Option<Camera>,
    /// The clock at which each asteroid in view was first seen, by [`get_asteroid_key`].
    asteroids: HashMap<(u32, u32), u32>,
    /// The enemies and their missiles in the previous tick, in slot order.
    tracks: Vec<Track>,
}

#[derive(Clone, Copy)]
struct Track {
    slot: usize,
    spawn_clock: u32,
    object: SpaceObject,
    /// The ticks for which it has been in view or announced.
    exposure_ticks: u32,
    /// The ticks for which it has visibly warned of its next attack.
    warning_ticks: u32,
}

/// Observes the tick that `game` has just run.
pub fn update_monitor(monitor: &mut FairnessMonitor, record: &mut FairnessRecord, game: &Game) {
    if std::mem::replace(&mut monitor.clock, game.mechanics.run.clock) == game.mechanics.run.clock {
        return;
    }
    update_camera(monitor.camera.get_or_insert_with(|| Camera::new(game)), game);
    record_deaths(monitor, record, game);
    let Some(centre) = compute_view_centre(game) else { return };
    track_enemies(monitor, record, game, centre);
    if monitor.clock.is_multiple_of(SCAN_INTERVAL_TICKS) {
        track_asteroids(monitor, game, centre);
    }
    record.near_spawn_count += count_near_asteroid_spawns(game);
}

/// Returns the midpoint of the active ships, or the last position of the first ship if none is active.
fn compute_view_centre(game: &Game) -> Option<Vec2> {
    let field = game.rules.field;
    (game.pool.live(game.ranges.ships).map(|(_, ship)| ship.position))
        .reduce(|a, b| wrap(a + wrapped_offset(a, b, field) * 0.5, field))
        .or_else(|| Some(get_latest_ship(game, 0)?.position))
}

fn is_in_view(game: &Game, centre: Vec2, position: Vec2) -> bool {
    let offset = wrapped_offset(centre, position, game.rules.field);
    offset.x.abs() <= VIEW_HALF_EXTENT.x && offset.y.abs() <= VIEW_HALF_EXTENT.y
}

/// Whether `object` is a part of a boss and wholly on screen. The camera zooms out and pans toward a boss, which
/// [`VIEW_HALF_EXTENT`] does not model.
fn is_visible_boss_part(monitor: &FairnessMonitor, game: &Game, object: &SpaceObject) -> bool {
    matches!(object.kind_data, KindData::Enemy(kind) if kind.is_boss_part())
        && monitor.camera.is_some_and(|camera| is_fully_visible(&camera, game, object))
}

/// Whether the enemy in `slot` shows a line of attack that crosses the view.
fn is_line_in_view(game: &Game, centre: Vec2, slot: usize) -> bool {
    get_line_attack(game, slot).is_some_and(|attack| {
        let (origin, axis) = (game.pool[slot].position, attack.velocity.with_length(1.0));
        let distance = wrapped_offset(origin, centre, game.rules.field).dot(axis).max(0.0);
        is_in_view(game, centre, wrap(origin + axis * distance, game.rules.field))
    })
}

fn get_spawn_clock(game: &Game, object: &SpaceObject) -> u32 {
    game.mechanics.run.clock - (game.tick - object.spawn_tick)
}

/// An event has no slot, so an asteroid is identified by its spawn clock and its random, constant angle.
fn get_asteroid_key(game: &Game, asteroid: &SpaceObject) -> (u32, u32) {
    (get_spawn_clock(game, asteroid), asteroid.angle.to_bits())
}

fn track_asteroids(monitor: &mut FairnessMonitor, game: &Game, centre: Vec2) {
    let mut asteroids = HashMap::with_capacity(monitor.asteroids.len());
    for_each_asteroid_near(game, centre, VIEW_HALF_EXTENT, |asteroid| {
        let key @ (spawn_clock, _) = get_asteroid_key(game, asteroid);
        let is_new = monitor.clock - spawn_clock < SCAN_INTERVAL_TICKS;
        let first_clock = if is_new { spawn_clock } else { monitor.clock };
        asteroids.insert(key, monitor.asteroids.get(&key).copied().unwrap_or(first_clock));
    });
    monitor.asteroids = asteroids;
}

fn track_enemies(monitor: &mut FairnessMonitor, record: &mut FairnessRecord, game: &Game, centre: Vec2) {
    let objects = game.pool.live(game.ranges.saucer_missiles).chain(game.pool.live(game.ranges.enemies));
    let mut tracks = Vec::with_capacity(monitor.tracks.len());
    for (slot, &object) in objects {
        let (spawn_clock, is_enemy) = (get_spawn_clock(game, &object), object.kind == SpaceObjectType::Enemy);
        let index = monitor.tracks.binary_search_by_key(&(slot, spawn_clock), get_track_key);
        let (exposure_ticks, warning_ticks) = match index {
            Ok(index) => (monitor.tracks[index].exposure_ticks, monitor.tracks[index].warning_ticks),
            Err(_) if is_enemy => (0, 0),
            Err(_) => (find_source_warning_ticks(monitor, game, &object), 0),
        };
        let is_announced = exposure_ticks > 0 || (is_enemy && !is_armed(game, &object));
        if index.is_err() && !is_announced && is_near_ship(game, object.position) {
            record.near_spawn_count += 1;
        }
        let is_exposed = is_in_view(game, centre, object.position)
            || is_visible_boss_part(monitor, game, &object)
            || (is_enemy && is_line_in_view(game, centre, slot));
        let is_warning = is_enemy && is_exposed && get_warning_fraction(game, slot).is_some();
        // A missile keeps its source's warning while it flies into view.
        let hidden_ticks = if is_enemy { 0 } else { exposure_ticks };
        tracks.push(Track {
            slot,
            spawn_clock,
            object,
            exposure_ticks: if is_exposed { exposure_ticks + 1 } else { hidden_ticks },
            warning_ticks: if is_warning { warning_ticks + 1 } else { 0 },
        });
    }
    tracks.sort_by_key(get_track_key);
    monitor.tracks = tracks;
}

fn get_track_key(track: &Track) -> (usize, u32) {
    (track.slot, track.spawn_clock)
}

/// Returns the ticks for which the enemy that has just fired `missile` visibly warned of it.
fn find_source_warning_ticks(monitor: &FairnessMonitor, game: &Game, missile: &SpaceObject) -> u32 {
    /// A missile starts this near to the kill circle of its source.
    const MAX_MUZZLE_GAP: f32 = 16.0;
    let sources =
        monitor.tracks.iter().filter(|track| compute_gap(game, missile, &track.object) < MAX_MUZZLE_GAP);
    sources.map(|track| track.warning_ticks).max().unwrap_or(0)
}

fn compute_gap(game: &Game, a: &SpaceObject, b: &SpaceObject) -> f32 {
    wrapped_offset(a.position, b.position, game.rules.field).length()
        - a.cached_kill_radius
        - b.cached_kill_radius
}

fn is_near_ship(game: &Game, position: Vec2) -> bool {
    (game.pool.live(game.ranges.ships))
        .any(|(_, ship)| is_within_distance(ship.position, position, MIN_SPAWN_DISTANCE, game.rules.field))
}

/// Counts the asteroids, other than fragments, that spawned near a ship in the last tick.
fn count_near_asteroid_spawns(game: &Game) -> u32 {
    let is_fragment = |asteroid: &SpaceObject| {
        game.events.iter().any(|event| {
            event.kind == EventKind::AsteroidDestroyed
                && event.object.is_some_and(|parent| parent.position == asteroid.position)
        })
    };
    let mut count = 0;
    for (_, ship) in game.pool.live(game.ranges.ships) {
        for_each_asteroid_near(
            game,
            ship.position,
            vec2(MIN_SPAWN_DISTANCE, MIN_SPAWN_DISTANCE),
            |asteroid| {
                let is_new = asteroid.spawn_tick == game.tick;
                count += u32::from(is_new && is_near_ship(game, asteroid.position) && !is_fragment(asteroid));
            },
        );
    }
    count
}

fn record_deaths(monitor: &FairnessMonitor, record: &mut FairnessRecord, game: &Game) {
    for (index, event) in game.events.iter().enumerate() {
        let (EventKind::ShipDestroyed, Some(ship), Some(Cause::Collision(kind))) =
            (event.kind, event.object, event.cause)
        else {
            continue;
        };
        let (cause, exposure_ticks) = if kind == SpaceObjectType::Asteroid {
            // The asteroid is destroyed just before the ship.
            let asteroid =
                (game.events[..index].iter().rfind(|event| event.kind == EventKind::AsteroidDestroyed))
                    .and_then(|event| event.object)
                    .expect("an AsteroidDestroyed event precedes a death by an asteroid");
            let first_clock = monitor.asteroids.get(&get_asteroid_key(game, &asteroid));
            (asteroid, first_clock.map_or(0, |first_clock| monitor.clock - first_clock))
        } else {
            let get_gap = |track: &&Track| compute_gap(game, &ship, &track.object);
            let is_lethal = |object: &SpaceObject| kind != SpaceObjectType::Enemy || is_armed(game, object);
            let track =
                (monitor.tracks.iter().filter(|track| track.object.kind == kind && is_lethal(&track.object)))
                    .min_by(|a, b| get_gap(a).total_cmp(&get_gap(b)))
                    .expect("an enemy or a missile exists in the tick before it collides");
            (track.object, track.exposure_ticks)
        };
        record.deaths.push(Death { cause, sector: game.wave, exposure_seconds: to_seconds(exposure_ticks) });
    }
}
