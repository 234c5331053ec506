//! What a bot is told about a player or an object. A JSON line serializes these records, and a binary frame
//! encodes them as features.

use super::expedition::{LoadoutKeys, ObjectKeys};
use crate::formats::names::{self, StoredName};
use crate::sim::{
    Button, Buttons, Game, KindData, POOL_SIZE, SpaceObject, SpaceObjectType, compute_rotation,
    get_shots_left,
};
use serde::{Serialize, Serializer};
use std::ops::Not;

#[derive(Serialize)]
pub struct PlayerState<'a> {
    #[serde(rename = "score")]
    pub score: u64,
    #[serde(rename = "spare_ships")]
    pub spare_ships: u32,
    #[serde(rename = "shield", skip_serializing_if = "Option::is_none")]
    pub shield: Option<Number>,
    #[serde(flatten)]
    pub loadout: Option<LoadoutKeys<'a>>,
    #[serde(rename = "held", serialize_with = "serialize_buttons")]
    pub held: Buttons,
    #[serde(rename = "shots_left", skip_serializing_if = "Option::is_none")]
    pub shots_left: Option<u32>,
    #[serde(rename = "respawn_ticks", skip_serializing_if = "Option::is_none")]
    respawn_ticks: Option<u32>,
}

#[derive(Serialize)]
pub struct ObjectState<'a> {
    #[serde(rename = "slot")]
    pub slot: usize,
    #[serde(rename = "kind", with = "names")]
    pub kind: SpaceObjectType,
    #[serde(rename = "x")]
    pub x: Number,
    #[serde(rename = "y")]
    pub y: Number,
    #[serde(rename = "dx")]
    pub dx: Number,
    #[serde(rename = "dy")]
    pub dy: Number,
    #[serde(rename = "angle")]
    pub angle: Angle<'a>,
    #[serde(rename = "radius")]
    pub radius: Number,
    #[serde(rename = "volatile", skip_serializing_if = "Not::not")]
    pub volatile: bool,
    #[serde(rename = "shielded", skip_serializing_if = "Not::not")]
    pub shielded: bool,
    #[serde(rename = "gift", skip_serializing_if = "Option::is_none")]
    pub pickup_kind: Option<&'static str>,
    #[serde(flatten)]
    pub expedition: Option<ObjectKeys>,
    #[serde(rename = "id")]
    pub id: u64,
    #[serde(rename = "player", skip_serializing_if = "Option::is_none")]
    pub player: Option<u8>,
}

/// An object's angle at a tick. It is computed on demand, because most features do not need it.
pub struct Angle<'a>(&'a SpaceObject, u32);

impl Angle<'_> {
    pub fn compute_degrees(&self) -> f32 {
        compute_rotation(self.0, self.1)
    }
}

impl Serialize for Angle<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Number(self.compute_degrees()).serialize(serializer)
    }
}

/// A float that is serialized without `.0` if it is an integer.
#[derive(Clone, Copy)]
pub struct Number(pub f32);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let integer = self.0 as i32;
        if integer as f32 == self.0 {
            serializer.serialize_i32(integer)
        } else {
            serializer.serialize_f32(self.0)
        }
    }
}

fn serialize_buttons<S: Serializer>(held: &Buttons, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(held.iter().map(Button::to_stored_name))
}

#[inline(always)]
pub fn describe_player(game: &Game, player_index: usize) -> PlayerState<'_> {
    let player = &game.players[player_index];
    PlayerState {
        score: player.score,
        spare_ships: player.spare_ships,
        shield: game.rules.shield().map(|_| Number(game.mechanics.shields[player_index].charge)),
        loadout: game.rules.expedition.map(|_| LoadoutKeys::new(game, player_index)),
        held: player.held,
        shots_left: get_shots_left(game, player_index),
        respawn_ticks: player.get_respawn_ticks(game.tick),
    }
}

/// It is inlined so that a caller computes only the fields that it reads.
#[inline(always)]
pub fn describe_object(game: &Game, slot: usize) -> ObjectState<'_> {
    use SpaceObjectType::{Device, Missile, Ship};
    let object = &game.pool[slot];
    ObjectState {
        slot,
        kind: object.kind,
        x: Number(object.position.x),
        y: Number(object.position.y),
        dx: Number(object.velocity.x),
        dy: Number(object.velocity.y),
        angle: Angle(object, game.tick),
        radius: Number(object.cached_kill_radius),
        volatile: object.is_volatile(),
        shielded: object.kind_data == KindData::Shielded,
        pickup_kind: match object.kind_data {
            KindData::Pickup(kind) => Some(kind.to_stored_name()),
            _ => None,
        },
        expedition: ObjectKeys::new(game, slot),
        id: compute_object_id(game, slot, object.spawn_tick),
        player: matches!(object.kind, Ship | Missile | Device).then_some(object.owner),
    }
}

/// Returns the id of the object that spawned in `slot` at `spawn_tick`. It is below 2⁵³, so a double holds it.
///
/// A pause postpones every spawn tick, so the id uses the unpaused tick.
#[inline]
pub fn compute_object_id(game: &Game, slot: usize, spawn_tick: u32) -> u64 {
    u64::from(to_unpaused_tick(game, spawn_tick)) * POOL_SIZE as u64 + slot as u64
}

/// Subtracts from `tick` all the ticks for which an offer has paused `game`.
#[inline]
fn to_unpaused_tick(game: &Game, tick: u32) -> u32 {
    tick.saturating_sub(game.rules.expedition.map_or(0, |_| game.tick - game.mechanics.run.clock))
}
