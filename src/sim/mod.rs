//! The simulation: one fixed array of [`SpaceObject`] records, and free functions that advance it.
//!
//! Read `object.rs` (the record and its kill radii), `pool.rs` (the array), `collision.rs` and `step.rs` (one tick),
//! in that order. `entities/` has the rest of classic; `mechanics/` has only what classic does not use.
//!
//! Nothing here knows a window, clock, file or thread, or which mode is running. The same [`Rules`], seed and
//! [`Controls`] give the same game, bit for bit, on every machine.

mod collision;
mod object;
mod pool;
mod step;

mod controls;
mod event;
mod game;
mod hash;
mod random;
mod ranges;
mod slot_set;
mod snapshot;
mod state;
mod timer;

pub mod broad_phase;
mod entities;
mod mechanics;
pub mod rules;
#[cfg(test)]
pub(crate) mod testing;

pub use collision::{
    check_collisions, check_missile_vs_asteroids, check_one_asteroid, check_saucer_vs_missile,
    check_ship_vs_asteroids, colliding,
};
pub use controls::{Button, Buttons, Controls};
pub use entities::asteroid::{count_asteroids, split_or_kill_asteroid};
pub use entities::hyperspace::hyperspace_failure;
pub use entities::score::total_score;
pub use entities::ship::get_latest_ship;
pub use entities::spawn_clearance::safe_to_emerge;
pub use entities::wave::next_wave_size;
pub use event::{Cause, Event, EventKind};
pub use game::{Game, World, new_game, reset_game};
pub use hash::hash_game;
pub use mechanics::MechanicsState;
pub use mechanics::chain::{Chain, ChainState, MAX_CHAINS};
pub use mechanics::expedition;
pub use mechanics::limits::{can_be_won, get_shots_left, get_ticks_left, is_game_won};
pub use mechanics::pickup::{PickupKind, PowerUpState};
pub use mechanics::shield::ShieldState;
pub use mechanics::versus::{count_required_players, find_winner, get_opponent_index, has_match_point};
pub use object::{
    KindData, Scale, SpaceObject, SpaceObjectType, asteroid_radius, compute_rotation, kill_radius,
    missile_radius, new_object, saucer_radius, ship_radius,
};
pub use pool::{POOL_SIZE, Pool, PoolView};
pub use ranges::{Ranges, SlotRange};
pub use rules::Rules;
pub use snapshot::{Snapshot, new_snapshot, restore_snapshot, save_snapshot};
pub use state::{MAX_PLAYERS, Player, Players, ShipState, State};
pub use step::step;
pub use timer::{TICK_SECONDS, TICKS_PER_SECOND, Timer, to_seconds, to_ticks};

pub(crate) use entities::missile::{get_missile_life_ticks, new_missile};
pub(crate) use entities::saucer::{MAX_SAUCERS, get_saucer_ticks_left};
pub(crate) use mechanics::needs_swept_collisions;
pub(crate) use random::Random;
pub(crate) use ranges::join_ranges;
