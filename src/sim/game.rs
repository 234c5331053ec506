//! The four parts of a game, and how one starts.
//!
//! | Part | Fields | Property |
//! |---|---|---|
//! | Setup | `rules`, `ranges` | fixed by [`new_game`] |
//! | State | `pool`, `state` | plain data; all that the next tick depends on; what a snapshot copies |
//! | Events | `events` | the output of the last tick |
//! | Scratch | `scratch` | never affects an outcome; never copied |

use super::broad_phase::BroadPhase;
use super::event::{Event, count_max_events};
use super::mechanics::count_required_players;
use super::object::SpaceObject;
use super::pool::Pool;
use super::ranges::{Ranges, SlotRange};
use super::rules::Rules;
use super::snapshot::{new_snapshot, restore_snapshot};
use super::state::{MAX_PLAYERS, State};
use super::step::start_timers;
use std::ops::{Deref, DerefMut};

/// A game. It dereferences to its [`World`] and, for reading, to its [`State`]: `game.pool`, `game.tick`.
pub struct Game {
    /// Setup, state and events.
    pub world: World,
    /// Scratch. It is outside the world so that the collision loop can read candidates while it changes the world.
    pub scratch: BroadPhase,
}

/// What the functions of a tick read and change.
pub struct World {
    /// Setup: the rules.
    pub rules: Rules,
    /// Setup: the slots of each kind.
    pub ranges: Ranges,
    /// State: the objects.
    pub pool: Pool,
    /// State: the players, timers and random stream.
    pub state: State,
    /// Events: what happened in the last tick.
    pub events: Vec<Event>,
}

/// Returns a game at tick 0: an empty field with its timers started. No tick allocates after this.
///
/// `player_count` is clamped to between [`count_required_players`] and [`MAX_PLAYERS`].
pub fn new_game(rules: &Rules, player_count: usize, seed: u64) -> Game {
    let player_count = player_count.clamp(count_required_players(rules), MAX_PLAYERS);
    let ranges = Ranges::new(rules, player_count);
    let mut world = World {
        rules: *rules,
        ranges,
        pool: Pool::new(),
        state: State::new(rules, player_count, seed),
        events: Vec::with_capacity(count_max_events(&ranges)),
    };
    start_timers(&mut world);
    Game { world, scratch: BroadPhase::new(rules, &ranges) }
}

/// Restarts a game at tick 0 with `seed`, as [`new_game`] would, without allocating.
pub fn reset_game(world: &mut World, seed: u64) {
    world.pool.retain(world.ranges.all(), |_| false);
    world.state = State::new(&world.rules, world.players.len(), seed);
    world.events.clear();
    start_timers(world);
}

/// Spawns `object` in `slot`.
pub(super) fn spawn_at(world: &mut World, slot: usize, object: SpaceObject) {
    world.pool.insert(slot, SpaceObject { spawn_tick: world.tick, ..object });
}

/// Spawns `object` in the lowest free slot of `range` and returns that slot, or `None` if the range is full.
pub(super) fn spawn_in(world: &mut World, range: SlotRange, object: SpaceObject) -> Option<usize> {
    let slot = world.pool.find_free_slot(range)?;
    spawn_at(world, slot, object);
    Some(slot)
}

/// A clone allocates a whole game. To return to a tick repeatedly, use a [`Snapshot`](super::Snapshot).
impl Clone for Game {
    fn clone(&self) -> Self {
        let mut clone = new_game(&self.rules, self.players.len(), 0);
        restore_snapshot(&mut clone, &new_snapshot(self));
        clone.events.extend(&self.events);
        clone
    }
}

impl Deref for Game {
    type Target = World;
    #[inline]
    fn deref(&self) -> &World {
        &self.world
    }
}

impl DerefMut for Game {
    #[inline]
    fn deref_mut(&mut self) -> &mut World {
        &mut self.world
    }
}

impl Deref for World {
    type Target = State;
    #[inline]
    fn deref(&self) -> &State {
        &self.state
    }
}
