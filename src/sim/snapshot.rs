//! Saving and restoring the state of a game, for seeking and for search.

use super::game::World;
use super::object::SpaceObject;
use super::slot_set::count_words;
use super::state::State;

/// A copy of a game's state, sized for the slots that its rules use.
#[derive(Clone, Debug)]
pub struct Snapshot {
    state: State,
    objects: Box<[SpaceObject]>,
    active: Box<[u64]>,
}

impl Snapshot {
    /// The tick at which it was saved.
    pub fn tick(&self) -> u32 {
        self.state.tick
    }
}

/// Allocates a snapshot and saves `world` in it.
pub fn new_snapshot(world: &World) -> Snapshot {
    let slot_count = world.ranges.all().end;
    Snapshot {
        state: world.state,
        objects: world.pool.objects[..slot_count].into(),
        active: world.pool.active[..count_words(slot_count)].into(),
    }
}

/// Overwrites `snapshot` with the state of `world`, without allocating.
///
/// # Panics
/// If `snapshot` was made for a game with a different number of slots.
pub fn save_snapshot(world: &World, snapshot: &mut Snapshot) {
    let slot_count = world.ranges.all().end;
    snapshot.state = world.state;
    snapshot.objects.copy_from_slice(&world.pool.objects[..slot_count]);
    snapshot.active.copy_from_slice(&world.pool.active[..count_words(slot_count)]);
}

/// Returns `world` to the state in `snapshot`, with no events, without allocating. The rules and the player count must
/// be those of the saved game.
///
/// # Panics
/// If `snapshot` was made for a game with a different number of slots.
pub fn restore_snapshot(world: &mut World, snapshot: &Snapshot) {
    let slot_count = world.ranges.all().end;
    world.pool.objects[..slot_count].copy_from_slice(&snapshot.objects);
    world.pool.active[..count_words(slot_count)].copy_from_slice(&snapshot.active);
    world.state = snapshot.state;
    world.events.clear();
}
