//! The JSON line that gives a bot the state of a game.

use super::description::{Number, describe_object, describe_player};
use super::expedition::RunKeys;
use super::nearest::{NearestObjects, get_viewpoint};
use super::tracker::{TimedEvent, Tracker};
use crate::sim::{Game, can_be_won, get_ticks_left, is_game_won};
use serde::{Serialize, Serializer};
use std::io::{self, Write};
use std::ops::Not;

/// What a line of state says besides the game.
#[derive(Clone, Copy, Default)]
pub struct StateOptions {
    /// If present, only this many asteroids are listed for each player: those nearest to the ship.
    pub nearest_count: Option<usize>,
    /// Whether no line of this game follows. Unless the game is over, the line is marked as truncated.
    pub is_last: bool,
}

#[derive(Serialize)]
struct GameState<'a> {
    #[serde(rename = "tick")]
    tick: u32,
    #[serde(rename = "field")]
    field: [Number; 2],
    #[serde(rename = "wave")]
    wave: u32,
    #[serde(rename = "over")]
    over: bool,
    #[serde(rename = "truncated", skip_serializing_if = "Not::not")]
    truncated: bool,
    #[serde(rename = "won", skip_serializing_if = "Option::is_none")]
    won: Option<bool>,
    #[serde(rename = "ticks_left", skip_serializing_if = "Option::is_none")]
    ticks_left: Option<u32>,
    #[serde(flatten)]
    run: Option<RunKeys<'a>>,
    #[serde(rename = "players", serialize_with = "serialize_players")]
    players: &'a Game,
    #[serde(rename = "objects", serialize_with = "serialize_objects")]
    objects: (&'a Game, Option<&'a [usize]>),
    #[serde(rename = "events")]
    events: &'a [TimedEvent],
}

fn serialize_players<S: Serializer>(game: &Game, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq((0..game.players.len()).map(|player_index| describe_player(game, player_index)))
}

/// Omits each asteroid that is not in `asteroid_slots`, if that is present.
fn serialize_objects<S: Serializer>(
    &(game, asteroid_slots): &(&Game, Option<&[usize]>),
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let is_listed = |slot: &usize| {
        !game.ranges.asteroids.contains(slot)
            || asteroid_slots.is_none_or(|slots| slots.binary_search(slot).is_ok())
    };
    let slots = game.pool.live(game.ranges.all()).map(|(slot, _)| slot).filter(is_listed);
    serializer.collect_seq(slots.map(|slot| describe_object(game, slot)))
}

/// Returns the slots of the `count` asteroids nearest to each player, sorted.
fn find_listed_asteroids(game: &Game, count: usize) -> Vec<usize> {
    let (mut nearest, mut slots) = (NearestObjects::default(), Vec::new());
    for player_index in game.ranges.ships {
        slots.extend(nearest.find(
            game,
            game.ranges.asteroids,
            get_viewpoint(game, player_index).position,
            count,
        ));
    }
    slots.sort_unstable();
    slots
}

/// Writes a line of state with the events in `tracker`, and clears them.
pub fn write_state(
    output: &mut impl Write,
    game: &Game,
    tracker: &mut Tracker,
    options: StateOptions,
) -> io::Result<()> {
    let asteroid_slots = options.nearest_count.map(|count| find_listed_asteroids(game, count));
    let state = GameState {
        tick: game.tick,
        field: [game.rules.field.x, game.rules.field.y].map(Number),
        wave: game.wave,
        over: game.over,
        truncated: options.is_last && !game.over,
        won: can_be_won(&game.rules).then(|| is_game_won(game)),
        ticks_left: get_ticks_left(game),
        run: game.rules.expedition.map(|_| RunKeys::new(game)),
        players: game,
        objects: (game, asteroid_slots.as_deref()),
        events: &tracker.events,
    };
    serde_json::to_writer(&mut *output, &state)?;
    tracker.events.clear();
    output.write_all(b"\n")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::autopilot::compute_autopilot_controls;
    use crate::formats::bot::track_tick;
    use crate::formats::names::StoredName;
    use crate::formats::rule_file::read_rules;
    use crate::sim::{Button, Buttons, EventKind, PickupKind, SpaceObjectType, new_game, step};

    /// Each line has a rule file, a seed, a pilot, and a line of `simulate --players 2 --trace` from release 0.1.0.
    const GOLDEN_STATES: &str = include_str!("../../../tests/golden/bot-states.txt");

    /// Removes the keys that release 0.1.0 did not have. They are the last of each player, object and event.
    fn remove_added_keys(line: &str) -> String {
        let mut line = line.to_owned();
        for first_added_key in [",\"held\":", ",\"id\":"] {
            while let Some(start) = line.find(first_added_key) {
                line.replace_range(start..start + line[start..].find('}').unwrap(), "");
            }
        }
        line
    }

    #[test]
    fn state_lines_match_the_golden_file() {
        for line in GOLDEN_STATES.lines() {
            let [rules_name, seed, pilot, expected] = line.split(' ').collect::<Vec<_>>().try_into().unwrap();
            let path = format!("{}/tests/golden/rules/{rules_name}.toml", env!("CARGO_MANIFEST_DIR"));
            let (_, rules) = read_rules(&std::fs::read_to_string(path).unwrap()).unwrap();
            // The golden lines are from replays, whose collisions are not swept.
            let mut game =
                new_game(&crate::sim::Rules { swept_collisions: false, ..rules }, 2, seed.parse().unwrap());
            let mut tracker = Tracker::new(&game);
            for _ in 0..serde_json::from_str::<serde_json::Value>(expected).unwrap()["tick"].as_u64().unwrap()
            {
                let controls = match pilot {
                    "auto" => compute_autopilot_controls(&game),
                    _ => [Buttons::NONE.with(Button::Hyperspace, game.tick % 2 == 1), Buttons::NONE],
                };
                step(&mut game, controls);
                tracker.events.clear();
                track_tick(&mut tracker, &game);
            }
            let mut output = Vec::new();
            write_state(&mut output, &game, &mut tracker, StateOptions::default()).unwrap();
            assert_eq!(remove_added_keys(str::from_utf8(&output).unwrap()), format!("{expected}\n"));
        }
    }

    #[test]
    fn the_golden_file_covers_every_name_of_release_0_1() {
        fn assert_covered<T: StoredName>(key: &str, name_count: usize) {
            for name in T::list_variants().take(name_count).map(T::to_stored_name) {
                assert!(GOLDEN_STATES.contains(&format!("\"{key}\":\"{name}\"")), "{key}: {name}");
            }
        }
        assert_covered::<EventKind>("event", 14);
        assert_covered::<SpaceObjectType>("kind", 7);
        assert_covered::<PickupKind>("gift", 5);
    }
}
