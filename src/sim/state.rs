//! The state of a game outside the array.

use super::controls::Buttons;
use super::entities::saucer::SaucerState;
use super::entities::wave::new_first_wave_timer;
use super::mechanics::MechanicsState;
use super::object::SpaceObject;
use super::random::Random;
use super::rules::Rules;
use super::timer::Timer;
use crate::math::Vec2;
use std::ops::{Deref, DerefMut};

/// The maximum number of players in one game.
pub const MAX_PLAYERS: usize = 2;

/// With the pool, all that the next tick depends on. The public fields are what a player can see.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct State {
    /// The number of ticks played.
    pub tick: u32,
    /// Whether the game has ended.
    pub over: bool,
    /// One record for each player.
    pub players: Players,
    /// The number of waves or levels started.
    pub wave: u32,
    /// The tick in which the current wave started.
    pub wave_start_tick: u32,
    pub(super) wave_size: u32,
    pub(super) wave_timer: Timer,
    pub(super) saucers: SaucerState,
    /// The index of the next splat within the splat range.
    pub(super) next_splat_index: usize,
    pub(super) random: Random,
    /// The state of the optional mechanics.
    pub mechanics: MechanicsState,
}

/// The state of one player that outlives a ship.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Player {
    /// The points scored.
    pub score: u64,
    /// The ships that have not spawned yet.
    pub spare_ships: u32,
    /// Why the ship is or is not on the field.
    pub ship_state: ShipState,
    /// The buttons held in the last tick.
    pub held: Buttons,
    /// The ship as it was when it last left the field.
    pub(super) last_ship: Option<SpaceObject>,
    pub(super) reload_timer: Timer,
    pub(super) respawn_timer: Timer,
}

/// Why a ship is or is not on the field. It is stored, never inferred from a position or a button.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ShipState {
    /// On the field.
    Flying,
    /// Destroyed, or not yet spawned. Spawning costs a spare ship.
    AwaitingSpawn,
    /// In hyperspace, with its landing position.
    InHyperspace(Vec2),
    /// No spare ship was left when the respawn was due, or a limit ended the game.
    Eliminated,
}

/// One or two players, stored inline. It dereferences to a slice.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Players {
    records: [Player; MAX_PLAYERS],
    count: usize,
}

impl Player {
    /// Returns the ticks from `tick` until the absent ship is due, or `None` if it is on the field or eliminated.
    pub fn get_respawn_ticks(&self, tick: u32) -> Option<u32> {
        matches!(self.ship_state, ShipState::AwaitingSpawn | ShipState::InHyperspace(_))
            .then(|| self.respawn_timer.ticks_left(tick))
    }
}

impl State {
    pub(super) fn new(rules: &Rules, player_count: usize, seed: u64) -> Self {
        let player = Player {
            score: 0,
            spare_ships: rules.ship.count,
            ship_state: ShipState::AwaitingSpawn,
            held: Buttons::NONE,
            last_ship: None,
            reload_timer: Timer::IDLE,
            respawn_timer: Timer::after(0, rules.ship.first_spawn_ticks),
        };
        Self {
            tick: 0,
            over: false,
            players: Players { records: [player; _], count: player_count },
            wave: 0,
            wave_start_tick: 0,
            wave_size: 0,
            wave_timer: new_first_wave_timer(rules),
            saucers: SaucerState::INITIAL,
            next_splat_index: 0,
            random: Random::with_seed(seed),
            mechanics: MechanicsState::INITIAL,
        }
    }
}

impl Deref for Players {
    type Target = [Player];
    #[inline]
    fn deref(&self) -> &[Player] {
        &self.records[..self.count.min(MAX_PLAYERS)]
    }
}

impl DerefMut for Players {
    #[inline]
    fn deref_mut(&mut self) -> &mut [Player] {
        &mut self.records[..self.count.min(MAX_PLAYERS)]
    }
}
