//! Lets each event be presented once, although a rollback simulates its tick again.
//!
//! A correction can move an event to another tick, so events are matched by what they concern and not by their tick.

use crate::sim::{Event, SpaceObjectType, to_ticks};

/// How much later than its presentation an event can occur and still count as the same one.
const MAX_DELAY_TICKS: u32 = to_ticks(0.25);

/// The presented events that a rollback could produce again.
pub struct EventFilter {
    /// Those of the predicted game's unconfirmed ticks.
    predicted: Vec<Entry>,
    /// Those that a rollback undid, sorted by key.
    undone: Vec<Entry>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    key: EventKey,
    /// Whether an undone event has occurred again.
    is_matched: bool,
    tick: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct EventKey {
    tags: [Option<u8>; 4],
    /// An asteroid's spawn tick, initial angle and spin, which are constant and distinguish it from the others.
    asteroid: Option<(u32, u32, i16)>,
}

fn create_key(event: &Event) -> EventKey {
    let Event { kind, object, player, upgrade, .. } = *event;
    let asteroid = object.filter(|object| object.kind == SpaceObjectType::Asteroid);
    EventKey {
        tags: [
            Some(kind as u8),
            object.map(|object| object.kind as u8),
            object.map(|object| object.owner).or(player),
            upgrade.map(|upgrade| upgrade as u8),
        ],
        asteroid: asteroid.map(|asteroid| (asteroid.spawn_tick, asteroid.angle.to_bits(), asteroid.spin)),
    }
}

impl EventFilter {
    pub fn with_capacity(event_count: usize) -> Self {
        Self { predicted: Vec::with_capacity(event_count), undone: Vec::with_capacity(event_count) }
    }
}

/// Appends to `output` those `events` of `tick` that have not been presented.
pub fn filter_events(filter: &mut EventFilter, tick: u32, events: &[Event], output: &mut Vec<Event>) {
    for event in events {
        let key = create_key(event);
        filter.predicted.push(Entry { key, is_matched: false, tick });
        // Matched entries precede the others of their key, because the first unmatched one is always taken.
        let index = filter.undone.partition_point(|entry| (entry.key, !entry.is_matched) < (key, true));
        match filter.undone.get_mut(index).filter(|entry| entry.key == key) {
            Some(entry) => entry.is_matched = true,
            None => output.push(*event),
        }
    }
}

/// Marks the events of all unconfirmed ticks as undone.
pub fn undo_events(filter: &mut EventFilter) {
    filter.undone.retain(|entry| !entry.is_matched);
    filter.undone.append(&mut filter.predicted);
    filter.undone.sort_unstable();
}

/// Forgets the events that no tick after `confirmed_tick` can repeat.
pub fn expire_events(filter: &mut EventFilter, confirmed_tick: u32) {
    filter.predicted.retain(|entry| entry.tick > confirmed_tick);
    filter.undone.retain(|entry| !entry.is_matched && entry.tick + MAX_DELAY_TICKS > confirmed_tick);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::EventKind::{self, ShipDestroyed, ShipFired};

    fn count_presented(filter: &mut EventFilter, tick: u32, kind: EventKind, player: u8) -> usize {
        let mut output = Vec::new();
        filter_events(filter, tick, &[Event { player: Some(player), ..Event::new(kind) }], &mut output);
        output.len()
    }

    #[test]
    fn an_event_that_a_rollback_moves_is_presented_once() {
        let filter = &mut EventFilter::with_capacity(0);
        assert_eq!([10, 12].map(|tick| count_presented(filter, tick, ShipFired, 0)), [1, 1]);
        for _ in 0..2 {
            undo_events(filter);
            assert_eq!([9, 14].map(|tick| count_presented(filter, tick, ShipFired, 0)), [0, 0]);
        }
        assert_eq!(count_presented(filter, 16, ShipFired, 0), 1);
    }

    #[test]
    fn an_event_that_only_the_correction_has_is_presented() {
        let filter = &mut EventFilter::with_capacity(0);
        count_presented(filter, 10, ShipFired, 0);
        undo_events(filter);
        assert_eq!(count_presented(filter, 10, ShipFired, 1), 1);
        assert_eq!(count_presented(filter, 10, ShipDestroyed, 0), 1);
        expire_events(filter, 10 + MAX_DELAY_TICKS);
        assert_eq!(count_presented(filter, 50, ShipFired, 0), 1);
    }
}
