//! One online game, simulated twice: with the confirmed controls, and ahead of that with predicted ones.
//!
//! A rollback copies the confirmed game over the predicted one and simulates the unconfirmed ticks again, so it needs
//! one snapshot and no tick saves any.

use super::checkpoints::{History, update_history};
use super::events::{EventFilter, expire_events, filter_events, undo_events};
use super::rollback::{MAX_PREDICTED_TICKS, Rollback, advance_session, get_confirmed_controls, poll_session};
use super::{NetError, Role, Setup};
use crate::formats::replay::{Recorder, record_tick};
use crate::math::{Vec2, lerp, turn_between, wrapped_offset};
use crate::sim::{
    Buttons, Controls, Event, Game, MAX_PLAYERS, Snapshot, SpaceObject, new_snapshot, restore_snapshot,
    save_snapshot, step,
};
use std::time::Instant;

/// A side that is this many ticks ahead of its peer skips a tick.
const MAX_LEAD_TICKS: f32 = 3.0;
/// Limits the rate of skipped ticks to about a fifth.
const MAX_LEAD_ESTIMATE: i32 = 16;
/// The weight of each tick's estimate in the average lead. Jitter makes one estimate wrong by several ticks.
const LEAD_SMOOTHING: f32 = 1.0 / 64.0;
/// The factor by which a correction shrinks in each tick. It falls to a tenth in 0.15 s.
const CORRECTION_DECAY: f32 = 0.88;
/// In field units. A ship that is displaced further has respawned or jumped, and is not smoothed.
const MAX_CORRECTION_DISTANCE: f32 = 150.0;

/// The state of an online game on one side.
pub struct OnlineGame {
    /// The host's parameters.
    pub setup: Setup,
    /// The game up to the last tick for which both players' buttons are known. It is the same on both sides.
    pub confirmed: Game,
    /// The recording of `confirmed`.
    pub recorder: Recorder,
    /// The game to present. Its tick never decreases, and it can pass the end of `confirmed`.
    pub predicted: Game,
    /// For each player, what to add to the ship of `predicted` so that it is drawn without a jump.
    pub corrections: [ShipCorrection; MAX_PLAYERS],
    pub(super) rollback: Rollback,
    pub(super) history: History,
    /// The controls of each tick from `confirmed.tick + 1` to `predicted.tick`, at `to_ring_index(tick)`.
    controls: [Controls; MAX_PREDICTED_TICKS as usize],
    /// The last tick whose entry in `controls` is final.
    known_tick: u32,
    /// Whether `predicted` was simulated with controls that have since changed.
    is_mispredicted: bool,
    /// The average number of ticks by which this side is ahead of the peer.
    lead_ticks: f32,
    snapshot: Snapshot,
    event_filter: EventFilter,
    /// The events to present with the next predicted tick.
    new_events: Vec<Event>,
}

/// The displacement of a ship by recent rollbacks, negated. It decays to zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShipCorrection {
    /// In field units.
    pub offset: Vec2,
    /// In degrees.
    pub angle: f32,
}

impl ShipCorrection {
    /// No displacement.
    pub const ZERO: Self = Self { offset: Vec2::ZERO, angle: 0.0 };
}

impl OnlineGame {
    pub(super) fn new(setup: Setup, role: Role, now: Instant) -> Self {
        let confirmed = setup.header.create_game();
        let event_capacity = confirmed.events.capacity();
        let mut game = Self {
            setup,
            recorder: Recorder::new(&setup.header),
            predicted: setup.header.create_game(),
            corrections: [ShipCorrection::ZERO; _],
            rollback: Rollback::new(role, now),
            history: History::default(),
            controls: [Controls::default(); _],
            known_tick: 0,
            is_mispredicted: false,
            lead_ticks: 0.0,
            snapshot: new_snapshot(&confirmed),
            event_filter: EventFilter::with_capacity(2 * event_capacity),
            new_events: Vec::with_capacity(event_capacity),
            confirmed,
        };
        let is_finished = game.is_finished();
        update_history(&mut game.history, &game.confirmed, is_finished);
        game
    }

    /// Whether the confirmed game is over or at its tick limit.
    pub fn is_finished(&self) -> bool {
        self.confirmed.over || Some(self.confirmed.tick) == self.setup.tick_limit
    }
}

fn to_ring_index(tick: u32) -> usize {
    (tick % MAX_PREDICTED_TICKS) as usize
}

/// Polls the rollback library, and stores the controls that it has confirmed.
pub fn poll_game(game: &mut OnlineGame, now: Instant) -> Result<(), NetError> {
    poll_session(&mut game.rollback, now)?;
    store_confirmed_controls(game)
}

fn store_confirmed_controls(game: &mut OnlineGame) -> Result<(), NetError> {
    while !game.is_finished()
        && game.known_tick < game.predicted.tick
        && let Some(controls) = get_confirmed_controls(&game.rollback, game.known_tick)?
    {
        game.known_tick += 1;
        if std::mem::replace(&mut game.controls[to_ring_index(game.known_tick)], controls) != controls {
            invalidate_prediction(game);
        }
    }
    Ok(())
}

fn invalidate_prediction(game: &mut OnlineGame) {
    if !std::mem::replace(&mut game.is_mispredicted, true) {
        undo_events(&mut game.event_filter);
    }
}

/// Steps and records the confirmed game, if the controls of its next tick are final.
pub fn step_confirmed_game(game: &mut OnlineGame) -> Option<&Game> {
    if game.is_finished() || game.confirmed.tick == game.known_tick {
        return None;
    }
    let tick = game.confirmed.tick + 1;
    step(&mut game.confirmed, game.controls[to_ring_index(tick)]);
    record_tick(&mut game.recorder, &game.confirmed);
    let is_finished = game.is_finished();
    update_history(&mut game.history, &game.confirmed, is_finished);
    if game.is_mispredicted {
        filter_events(&mut game.event_filter, tick, &game.confirmed.events, &mut game.new_events);
    }
    expire_events(&mut game.event_filter, tick);
    Some(&game.confirmed)
}

/// Whether the predicted game has room for another tick.
pub fn can_predict_tick(game: &OnlineGame) -> bool {
    game.rollback.is_running() && game.predicted.tick - game.confirmed.tick < MAX_PREDICTED_TICKS
}

/// Returns true if the tick that is due must be skipped, so that the peer catches up.
pub fn take_skipped_tick(game: &mut OnlineGame) -> bool {
    let estimate = game.rollback.get_lead_ticks().clamp(-MAX_LEAD_ESTIMATE, MAX_LEAD_ESTIMATE);
    game.lead_ticks = lerp(game.lead_ticks, estimate as f32, LEAD_SMOOTHING);
    let should_skip = game.lead_ticks >= MAX_LEAD_TICKS;
    game.lead_ticks -= f32::from(should_skip);
    should_skip
}

/// Corrects the predicted game if necessary, and steps it with the local `buttons`. A finished game has no input.
pub fn step_predicted_game(game: &mut OnlineGame, buttons: Buttons) -> Result<(), NetError> {
    let tick = game.predicted.tick + 1;
    let controls = if game.is_finished() { Controls::default() } else { predict_controls(game, buttons)? };
    if std::mem::take(&mut game.is_mispredicted) {
        roll_back(game);
    }
    let OnlineGame { predicted, event_filter, new_events, corrections, .. } = game;
    step(predicted, controls);
    filter_events(event_filter, tick, &predicted.events, new_events);
    predicted.events.clear();
    predicted.events.append(new_events);
    for (slot, correction) in corrections.iter_mut().enumerate() {
        let decay = if predicted.pool.is_active(slot) { CORRECTION_DECAY } else { 0.0 };
        *correction = ShipCorrection { offset: correction.offset * decay, angle: correction.angle * decay };
    }
    if game.is_finished() {
        expire_events(&mut game.event_filter, tick);
    }
    store_confirmed_controls(game)
}

/// Submits `buttons`, stores the library's latest predictions, and returns the controls of the next tick.
fn predict_controls(game: &mut OnlineGame, buttons: Buttons) -> Result<Controls, NetError> {
    let (next_tick, mut has_changed) = (game.predicted.tick + 1, false);
    advance_session(&mut game.rollback, buttons, |tick, controls| {
        if tick > game.known_tick {
            let previous = std::mem::replace(&mut game.controls[to_ring_index(tick)], controls);
            has_changed |= tick < next_tick && previous != controls;
        }
    })?;
    if has_changed {
        invalidate_prediction(game);
    }
    Ok(game.controls[to_ring_index(next_tick)])
}

/// Simulates the predicted game again, from the confirmed one up to the same tick.
fn roll_back(game: &mut OnlineGame) {
    let OnlineGame {
        confirmed, predicted, snapshot, controls, event_filter, new_events, corrections, ..
    } = game;
    let last_tick = predicted.tick;
    let old_ships: [_; MAX_PLAYERS] = std::array::from_fn(|slot| predicted.pool.get(slot).copied());
    save_snapshot(confirmed, snapshot);
    restore_snapshot(predicted, snapshot);
    for tick in confirmed.tick + 1..=last_tick {
        step(predicted, controls[to_ring_index(tick)]);
        filter_events(event_filter, tick, &predicted.events, new_events);
    }
    for (slot, correction) in corrections.iter_mut().enumerate() {
        let ships = old_ships[slot].as_ref().zip(predicted.pool.get(slot));
        *correction = ships
            .map(|(old, new)| add_displacement(*correction, old, new, predicted.rules.field))
            .filter(|correction| correction.offset.length() <= MAX_CORRECTION_DISTANCE)
            .unwrap_or(ShipCorrection::ZERO);
    }
}

/// Returns the correction with which `new` is drawn where `old` was drawn with `correction`.
fn add_displacement(
    correction: ShipCorrection,
    old: &SpaceObject,
    new: &SpaceObject,
    field: Vec2,
) -> ShipCorrection {
    ShipCorrection {
        offset: correction.offset + wrapped_offset(new.position, old.position, field),
        angle: correction.angle + turn_between(new.angle, old.angle),
    }
}
