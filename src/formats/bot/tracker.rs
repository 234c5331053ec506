//! What a line of state needs from earlier ticks: the events since the last line, and the id of each event's object.

use super::description::{Number, compute_object_id};
use crate::formats::names::{self, StoredName};
use crate::math::{distance_squared, wrap};
use crate::sim::{
    Cause, Event, EventKind, Game, MAX_PLAYERS, SpaceObject, SpaceObjectType, TICK_SECONDS, join_ranges,
};
use serde::Serialize;

/// Follows one game from tick 0.
#[derive(Clone)]
pub struct Tracker {
    /// The events since the last line of state.
    pub(super) events: Vec<TimedEvent>,
    /// The id of each player's ship that is or last was on the field.
    ship_ids: [u64; MAX_PLAYERS],
    /// Each object that could have an event in the next tick, with its slot. An event has a record but no slot.
    previous_objects: Vec<(usize, SpaceObject)>,
}

/// An event and the tick in which it occurred.
#[derive(Clone, Serialize)]
pub struct TimedEvent {
    #[serde(rename = "tick")]
    tick: u32,
    #[serde(rename = "event", with = "names")]
    kind: EventKind,
    #[serde(rename = "upgrade", skip_serializing_if = "Option::is_none")]
    upgrade: Option<&'static str>,
    #[serde(rename = "id", skip_serializing_if = "Option::is_none")]
    id: Option<u64>,
    #[serde(rename = "x", skip_serializing_if = "Option::is_none")]
    x: Option<Number>,
    #[serde(rename = "y", skip_serializing_if = "Option::is_none")]
    y: Option<Number>,
    #[serde(rename = "player", skip_serializing_if = "Option::is_none")]
    player: Option<u8>,
    #[serde(rename = "points", skip_serializing_if = "Option::is_none")]
    points: Option<u64>,
    #[serde(rename = "cause", skip_serializing_if = "Option::is_none")]
    cause: Option<&'static str>,
}

impl Tracker {
    /// `game` must be at tick 0.
    pub fn new(game: &Game) -> Self {
        Self { events: Vec::new(), ship_ids: [0; _], previous_objects: iter_event_sources(game).collect() }
    }

    /// Discards the events since the last line of state.
    pub fn clear_events(&mut self) {
        self.events.clear();
    }
}

/// Records the last tick. Call it after every `step`.
pub fn track_tick(tracker: &mut Tracker, game: &Game) {
    if game.events.iter().any(|event| event.object.is_some_and(|object| object.kind != SpaceObjectType::Ship))
    {
        let was_removed = |(slot, object): &(usize, SpaceObject)| {
            game.pool.get(*slot).is_none_or(|current| current.spawn_tick != object.spawn_tick)
        };
        tracker.previous_objects.retain(was_removed);
    }
    for event in &game.events {
        let id = event.object.and_then(|object| find_event_object_id(tracker, game, event.kind, &object));
        tracker.events.push(describe_event(game.tick, event, id));
    }
    tracker.previous_objects.clear();
    iter_event_sources(game).for_each(|source| tracker.previous_objects.push(source));
}

/// Iterates over the objects other than ships that can have events.
fn iter_event_sources(game: &Game) -> impl Iterator<Item = (usize, SpaceObject)> {
    iter_craft_and_items(game)
        .chain(game.pool.live(game.ranges.asteroids).map(|(slot, object)| (slot, *object)))
}

/// Iterates over the objects other than ships that can have an event and remain on the field.
fn iter_craft_and_items(game: &Game) -> impl Iterator<Item = (usize, SpaceObject)> {
    let items = game.pool.live(join_ranges(game.ranges.pickups, game.ranges.devices));
    game.pool.live(game.ranges.saucers).chain(items).map(|(slot, object)| (slot, *object))
}

/// Matches `object` with the nearest of its kind and age, among those that the tick removed and those that remain.
/// Returns `None` if it spawned and was removed in this tick, so that no line of state could list it.
fn find_event_object_id(
    tracker: &mut Tracker,
    game: &Game,
    event_kind: EventKind,
    object: &SpaceObject,
) -> Option<u64> {
    if object.kind == SpaceObjectType::Ship {
        let slot = usize::from(object.owner);
        if event_kind == EventKind::ShipEmerged {
            tracker.ship_ids[slot] = compute_object_id(game, slot, game.tick);
        }
        return Some(tracker.ship_ids[slot]);
    }
    // The event of a spawn may hold the record from before its spawn tick was set.
    let spawn_tick = if object.spawn_tick == 0 { game.tick } else { object.spawn_tick };
    let is_enemy_destroyed = event_kind == EventKind::EnemyDestroyed;
    let is_match = |(_, other): &(usize, SpaceObject)| {
        // An asteroid's initial angle never changes, and tells apart two fragments at one position.
        let is_same_asteroid = object.kind != SpaceObjectType::Asteroid || other.angle == object.angle;
        other.kind == object.kind && other.spawn_tick == spawn_tick && is_same_asteroid
    };
    let field = game.rules.field;
    let removed = tracker.previous_objects.iter().copied().filter(is_match);
    let removed =
        removed.map(|(slot, other)| (slot, wrap(other.position + other.velocity * TICK_SECONDS, field)));
    let remaining = iter_craft_and_items(game).filter(is_match).map(|(slot, other)| (slot, other.position));
    let (slot, _) = removed
        .chain(remaining.filter(|_| !is_enemy_destroyed))
        .min_by_key(|&(_, position)| distance_squared(position, object.position, field).to_bits())?;
    if is_enemy_destroyed {
        // Two mines can share a position and an age, and each must take its own id.
        tracker.previous_objects.retain(|&(other_slot, _)| other_slot != slot);
    }
    Some(compute_object_id(game, slot, spawn_tick))
}

fn describe_event(tick: u32, event: &Event, id: Option<u64>) -> TimedEvent {
    TimedEvent {
        tick,
        kind: event.kind,
        upgrade: event.upgrade.map(StoredName::to_stored_name),
        id,
        x: event.object.map(|object| Number(object.position.x)),
        y: event.object.map(|object| Number(object.position.y)),
        player: event.player,
        points: (event.points > 0).then_some(event.points),
        cause: event.cause.map(|cause| match cause {
            Cause::Collision(kind) => kind.to_stored_name(),
            Cause::HyperspaceFailure => "hyperspace",
        }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::autopilot::compute_autopilot_controls;
    use crate::formats::rule_file::read_rules;
    use crate::modes::Mode;
    use crate::sim::expedition::is_paused;
    use crate::sim::{Button, POOL_SIZE, Rules, new_game, step, to_ticks};
    use std::collections::HashSet;

    /// Plays until the game is over or at `tick_limit`, and checks every id and respawn time. Returns the game.
    fn check_game(rules: &Rules, seed: u64, tick_limit: u32) -> Game {
        let mut game = new_game(rules, 2, seed);
        let mut tracker = Tracker::new(&game);
        let (mut used_ids, mut destroyed_ids) = (HashSet::new(), HashSet::new());
        let mut slot_ids = vec![None; game.ranges.all().end];
        while !game.over && game.tick < tick_limit {
            let respawn_ticks: Vec<_> =
                game.players.iter().map(|player| player.get_respawn_ticks(game.tick)).collect();
            let (was_paused, mut controls) = (is_paused(&game), compute_autopilot_controls(&game));
            controls[1] = controls[1].with(Button::Hyperspace, game.tick.is_multiple_of(700));
            step(&mut game, controls);
            track_tick(&mut tracker, &game);
            let tick = game.tick;

            for (slot, slot_id) in slot_ids.iter_mut().enumerate() {
                let object = game.pool.get(slot);
                let id = object.map(|object| compute_object_id(&game, slot, object.spawn_tick));
                if std::mem::replace(slot_id, id) != id
                    && let Some((id, object)) = id.zip(object)
                {
                    assert_eq!(object.spawn_tick, tick, "the id in slot {slot} changed");
                    assert!(used_ids.insert(id), "id {id} is reused at tick {tick}");
                } else if id.is_some() && !was_paused {
                    assert_ne!(
                        game.pool[slot].spawn_tick, tick,
                        "a new object in slot {slot} has the old id"
                    );
                }
            }
            for (event, timed) in game.events.iter().zip(tracker.events.drain(..)) {
                use EventKind::*;
                let Some(object) = event.object else { continue };
                let Some(id) = timed.id else {
                    assert_eq!(object.spawn_tick, tick, "{event:?}");
                    continue;
                };
                let slot = id as usize % POOL_SIZE;
                if event.kind == ShipEmerged {
                    used_ids.insert(id);
                    // A shielded ship does not wait for a safe position.
                    let min_ticks = u32::from(rules.shield().is_some() && rules.expedition.is_none());
                    assert!(
                        respawn_ticks[slot].is_some_and(|ticks| (min_ticks..=1).contains(&ticks)),
                        "tick {tick}"
                    );
                }
                assert!(used_ids.contains(&id), "unknown id at tick {tick}: {event:?}");
                if let AsteroidDestroyed | SaucerDestroyed | SaucerLeft | ShipDestroyed | EnemyDestroyed
                | PickupTaken = event.kind
                {
                    assert!(destroyed_ids.insert(id) && slot_ids[slot] != Some(id), "tick {tick}: {event:?}");
                } else if slot_ids[slot] == Some(id) {
                    let distance = distance_squared(game.pool[slot].position, object.position, rules.field);
                    assert!(
                        distance < 400.0 || object.kind == SpaceObjectType::Ship,
                        "tick {tick}: {event:?}"
                    );
                }
            }
        }
        assert!(!destroyed_ids.is_empty());
        game
    }

    #[test]
    fn ids_and_respawn_times_are_correct_in_every_mode() {
        for mode in Mode::ALL {
            let slot_count = new_game(mode.rules(), 2, 0).ranges.all().end;
            check_game(mode.rules(), 1, (2_000_000 / slot_count as u32).min(to_ticks(120.0)));
        }
    }

    #[test]
    fn ids_are_stable_through_offers_and_a_boss() {
        let text = "base = 'expedition'\nship.count = 99\nbelts.population = 300\n\
                    [expedition]\nsectors = 1\nfirst_ore = 5\nboss_health = 5";
        let game = check_game(&read_rules(text).unwrap().1, 1, to_ticks(300.0));
        assert!(game.mechanics.run.is_won() && game.mechanics.run.clock < game.tick);
    }

    #[test]
    #[ignore = "plays whole games for about a minute"]
    fn ids_and_respawn_times_are_correct_in_whole_games() {
        for mode in Mode::ALL {
            for seed in [1, 21] {
                check_game(mode.rules(), seed, to_ticks(1200.0));
            }
        }
    }
}
