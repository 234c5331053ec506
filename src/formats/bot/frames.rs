//! The binary protocol of `asteroids env`: a JSON header, then a frame of responses for each frame of requests.
//!
//! A frame has one little-endian record for each game. The header gives the offset, type and shape of every field.

use super::features::{FeatureLayout, LENGTH_UNIT, MAX_FEATURE, list_buttons};
use crate::formats::names::StoredName;
use crate::formats::replay::ReplayHeader;
use crate::raster::Size;
use crate::sim::{Button, Buttons, Controls, Game, MAX_PLAYERS, TICKS_PER_SECOND, find_winner, is_game_won};
use serde_json::{Value, json};
use std::io::{self, Write};

const PROTOCOL_VERSION: u32 = 1;

pub const REQUEST_BYTES: usize = 16;
const REQUEST_SEED: usize = 0;
const REQUEST_COMMAND: usize = 8;
const REQUEST_BUTTONS: usize = 9;

const RESPONSE_SEED: usize = 0;
const RESPONSE_SCORES: usize = 8;
const RESPONSE_REWARDS: usize = 24;
const RESPONSE_TICK: usize = 32;
const RESPONSE_TERMINATED: usize = 36;
const RESPONSE_TRUNCATED: usize = 37;
const RESPONSE_WON: usize = 38;
const RESPONSE_OBSERVATION: usize = 40;

/// Indexed by the command byte of a request.
const COMMAND_NAMES: [&str; 4] = ["step", "reset", "observe", "render"];

/// What a client asks of one game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    /// Hold these controls for one step, or start the next episode if this one has ended.
    Step(Controls),
    /// Start an episode with this seed.
    Reset(u64),
    /// Leave the game as it is.
    Observe,
    /// Leave the game as it is, and send an RGB image of it after the frame.
    Render,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum RequestError {
    #[error("`command` must be 0 (step), 1 (reset), 2 (observe) or 3 (render), found {0}")]
    UnknownCommand(u8),
    #[error("`command` is 3 (render), which needs --render WxH")]
    RenderDisabled,
    #[error("`buttons` must be from 0 to {max}, found {0}", max = (1 << Button::ALL.len()) - 1)]
    UnknownButton(u8),
    #[error("byte {offset} of the request is padding and must be 0, found {value}")]
    NonzeroPadding { offset: usize, value: u8 },
}

/// The fields of a response that are not read from the game.
pub struct Response {
    pub seed: u64,
    /// The points that each player scored in this step.
    pub rewards: [f32; MAX_PLAYERS],
    pub is_truncated: bool,
}

/// What each player observes.
pub enum ObservationLayout {
    Features(FeatureLayout),
    /// One byte of brightness for each pixel.
    Pixels(Size),
}

/// All that the header tells a client.
pub struct BatchLayout {
    /// The first episode of the first game.
    pub first_header: ReplayHeader,
    pub game_count: usize,
    /// The players that the client controls and observes, which excludes a partner.
    pub player_count: usize,
    /// The number of ticks in a step.
    pub frame_skip: u32,
    pub tick_limit: u32,
    pub observation: ObservationLayout,
    pub render_size: Option<Size>,
}

impl BatchLayout {
    /// Returns the length of one player's observation.
    #[inline]
    fn count_observation_bytes(&self) -> usize {
        match &self.observation {
            ObservationLayout::Features(layout) => layout.feature_count * size_of::<f32>(),
            ObservationLayout::Pixels(size) => size.width * size.height,
        }
    }

    /// Returns the length of one game's response, which keeps the fields of the next one aligned.
    #[inline]
    pub fn count_response_bytes(&self) -> usize {
        (RESPONSE_OBSERVATION + self.player_count * self.count_observation_bytes())
            .next_multiple_of(size_of::<u64>())
    }
}

/// Writes the header as one line.
pub fn write_header(output: &mut impl Write, layout: &BatchLayout) -> io::Result<()> {
    let describe_field = |name: &str, offset: usize, type_name: &str, shape: &[usize]| -> Value {
        json!({"name": name, "offset": offset, "type": type_name, "shape": shape})
    };
    let players = layout.player_count;
    let (observation_field, observation) = match &layout.observation {
        ObservationLayout::Features(FeatureLayout { groups, feature_count }) => (
            describe_field("observation", RESPONSE_OBSERVATION, "float32", &[players, *feature_count]),
            json!({"low": -MAX_FEATURE, "high": MAX_FEATURE, "length_unit": LENGTH_UNIT, "groups": groups}),
        ),
        ObservationLayout::Pixels(size) => (
            describe_field("observation", RESPONSE_OBSERVATION, "uint8", &[players, size.height, size.width]),
            json!({"low": 0, "high": u8::MAX, "groups": []}),
        ),
    };
    let header = json!({
        "version": PROTOCOL_VERSION,
        "mode": layout.first_header.mode.to_stored_name(),
        "games": layout.game_count,
        "players": players,
        "frame_skip": layout.frame_skip,
        "ticks_per_second": TICKS_PER_SECOND,
        "tick_limit": layout.tick_limit,
        "commands": COMMAND_NAMES,
        "buttons": list_buttons(&layout.first_header.rules).map(Button::to_stored_name).collect::<Vec<_>>(),
        "observation": observation,
        "render_shape": layout.render_size.map(|size| [size.height, size.width, 3]),
        "request": {"bytes": REQUEST_BYTES, "fields": [
            describe_field("seed", REQUEST_SEED, "uint64", &[]),
            describe_field("command", REQUEST_COMMAND, "uint8", &[]),
            describe_field("buttons", REQUEST_BUTTONS, "uint8", &[players]),
        ]},
        "response": {"bytes": layout.count_response_bytes(), "fields": [
            describe_field("seed", RESPONSE_SEED, "uint64", &[]),
            describe_field("scores", RESPONSE_SCORES, "uint64", &[players]),
            describe_field("rewards", RESPONSE_REWARDS, "float32", &[players]),
            describe_field("tick", RESPONSE_TICK, "uint32", &[]),
            describe_field("terminated", RESPONSE_TERMINATED, "bool", &[]),
            describe_field("truncated", RESPONSE_TRUNCATED, "bool", &[]),
            describe_field("won", RESPONSE_WON, "bool", &[]),
            observation_field,
        ]},
    });
    output.write_all(format!("{header}\n").as_bytes())
}

/// Validates every byte of `record` but its seed, whatever the command, so that a misaligned client fails early.
#[inline]
pub fn parse_request(record: &[u8; REQUEST_BYTES], layout: &BatchLayout) -> Result<Request, RequestError> {
    let padding_start = REQUEST_BUTTONS + layout.player_count;
    let mut controls = Controls::default();
    let request = match record[REQUEST_COMMAND] {
        0 => None,
        1 => Some(Request::Reset(u64::from_le_bytes(std::array::from_fn(|index| {
            record[REQUEST_SEED + index]
        })))),
        2 => Some(Request::Observe),
        3 if layout.render_size.is_some() => Some(Request::Render),
        3 => return Err(RequestError::RenderDisabled),
        command => return Err(RequestError::UnknownCommand(command)),
    };
    for (buttons, &bits) in controls.iter_mut().zip(&record[REQUEST_BUTTONS..padding_start]) {
        *buttons = Buttons::from_bits(bits).ok_or(RequestError::UnknownButton(bits))?;
    }
    match (padding_start..REQUEST_BYTES).find(|&offset| record[offset] != 0) {
        Some(offset) => Err(RequestError::NonzeroPadding { offset, value: record[offset] }),
        None => Ok(request.unwrap_or(Request::Step(controls))),
    }
}

/// Writes every field of `record` but the observations, and returns the bytes of each player's observation.
#[inline]
pub fn write_response<'a>(
    record: &'a mut [u8],
    layout: &BatchLayout,
    game: &Game,
    response: &Response,
) -> impl Iterator<Item = &'a mut [u8]> + use<'a> {
    let (fields, observations) = record.split_at_mut(RESPONSE_OBSERVATION);
    let mut write_field =
        |offset: usize, bytes: &[u8]| fields[offset..][..bytes.len()].copy_from_slice(bytes);
    write_field(RESPONSE_SEED, &response.seed.to_le_bytes());
    for (index, (player, reward)) in
        game.players[..layout.player_count].iter().zip(response.rewards).enumerate()
    {
        write_field(RESPONSE_SCORES + index * size_of::<u64>(), &player.score.to_le_bytes());
        write_field(RESPONSE_REWARDS + index * size_of::<f32>(), &reward.to_le_bytes());
    }
    write_field(RESPONSE_TICK, &game.tick.to_le_bytes());
    write_field(RESPONSE_TERMINATED, &[game.over.into()]);
    write_field(RESPONSE_TRUNCATED, &[response.is_truncated.into()]);
    write_field(RESPONSE_WON, &[(is_game_won(game) || find_winner(game) == Some(0)).into()]);
    observations.chunks_exact_mut(layout.count_observation_bytes()).take(layout.player_count)
}
