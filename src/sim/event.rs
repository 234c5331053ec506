//! What happened in a tick, for the view, the audio and bots to read afterwards.

use super::game::World;
use super::mechanics::chain::MAX_CHAINS;
use super::mechanics::expedition::Upgrade;
use super::object::{SpaceObject, SpaceObjectType};
use super::ranges::{Ranges, join_ranges};

/// Something that happened in the last tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event {
    /// What happened.
    pub kind: EventKind,
    /// The object that it happened to, as it was then.
    pub object: Option<SpaceObject>,
    /// The index of the player whose ship it concerns, or who scored.
    pub player: Option<u8>,
    /// The points scored.
    pub points: u64,
    /// What destroyed the object.
    pub cause: Option<Cause>,
    /// The index of the chain that was detonated or that ended.
    pub chain: Option<u8>,
    /// The upgrade that was taken or that acted.
    pub upgrade: Option<Upgrade>,
}

/// The kinds of [`Event`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventKind {
    /// A ship spawned or left hyperspace.
    ShipEmerged,
    /// A ship entered hyperspace, or left the field because a limit ended the game.
    ShipJumped,
    /// A ship fired.
    ShipFired,
    /// A ship was destroyed.
    ShipDestroyed,
    /// A player earned a spare ship.
    BonusShip,
    /// An asteroid was hit.
    AsteroidDestroyed,
    /// A saucer spawned.
    SaucerEntered,
    /// A saucer fired.
    SaucerFired,
    /// A saucer left the field intact.
    SaucerLeft,
    /// A saucer was destroyed.
    SaucerDestroyed,
    /// The last missile of a chain was removed.
    ChainEnded,
    /// A ship collected a pickup.
    PickupTaken,
    /// A wave or level started.
    WaveStarted,
    /// The last player was eliminated, a won run or a match ended, or a limit was reached.
    GameOver,
    /// A detonator gained a whole charge.
    DetonatorCharged,
    /// A ship's detonator started a chain.
    Detonated,
    /// A ship passed close to an asteroid.
    NearMiss,
    /// A player was offered upgrades.
    OfferOpened,
    /// A player selected another card.
    OfferCursorMoved,
    /// A player chose an upgrade.
    UpgradeTaken,
    /// An upgrade acted.
    UpgradeActivated,
    /// An enemy spawned out of view.
    EnemyEntered,
    /// An enemy started to warn of an attack.
    EnemyWarned,
    /// An enemy attacked.
    EnemyAttacked,
    /// An enemy was damaged.
    EnemyHit,
    /// An enemy was hit without damage.
    EnemyDeflected,
    /// An enemy was destroyed.
    EnemyDestroyed,
    /// A boss spawned or entered its next phase.
    BossPhaseStarted,
    /// The gate opened.
    GateOpened,
    /// A ship entered the gate.
    GateEntered,
    /// The last boss was defeated, or the winning score or wave was reached.
    RunWon,
    /// A player scored a kill in a match. The object is the opponent's ship.
    KillScored,
}

/// What destroyed an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// An object of this kind.
    Collision(SpaceObjectType),
    /// The roll on leaving hyperspace.
    HyperspaceFailure,
}

impl Event {
    /// An event of the game as a whole.
    pub const fn new(kind: EventKind) -> Self {
        Self { kind, object: None, player: None, points: 0, cause: None, chain: None, upgrade: None }
    }

    /// An event that happened to `object`. A ship's event also names its player.
    pub fn with_object(kind: EventKind, object: SpaceObject) -> Self {
        let player = (object.kind == SpaceObjectType::Ship).then_some(object.owner);
        Self { object: Some(object), player, ..Self::new(kind) }
    }
}

pub(super) fn emit_event(world: &mut World, event: Event) {
    world.events.push(event);
}

/// Returns an upper bound on the events of one tick.
pub(super) fn count_max_events(ranges: &Ranges) -> usize {
    // A ship or saucer can enter, fire, leave, and award a ship or a kill. An asteroid or pickup can go, and award
    // a ship.
    let craft_events = 4 * join_ranges(ranges.ships, ranges.saucers).iter().len();
    let target_events = 2 * (ranges.asteroids.iter().len() + ranges.pickups.iter().len());
    let game_events = [EventKind::WaveStarted, EventKind::RunWon, EventKind::GameOver].len();
    // An enemy can enter, attack, be hit, be destroyed and award a ship. Each upgrade acts at most once.
    let player_events = if ranges.enemies.is_empty() { 0 } else { Upgrade::COUNT + 12 };
    let expedition_events = 5 * ranges.enemies.iter().len() + player_events * ranges.ships.iter().len();
    craft_events + target_events + expedition_events + MAX_CHAINS + game_events
}
