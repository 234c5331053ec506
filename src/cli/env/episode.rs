//! One game of a batch, which plays one episode after another in place.

use super::EnvArgs;
use crate::autopilot::{PartnerState, apply_partner_buttons};
use crate::cli::error::Error;
use crate::cli::outputs::resolve_seeded_output;
use crate::formats::bot::{BatchLayout, Request, Response, encode_replay};
use crate::formats::replay::ReplayHeader;
use crate::sim::{Controls, Game, MAX_PLAYERS, Snapshot, new_snapshot, reset_game, step};
use crate::view::{View, update_view};
use std::io::Write;

pub struct Episode {
    /// Present if it shares a [`Game`] with other episodes.
    pub snapshot: Option<Snapshot>,
    seed: u64,
    /// It keeps its default without `--partner`.
    partner: PartnerState,
    /// Present with `--render`.
    pub view: Option<Box<View>>,
    /// The controls of each tick that is not yet saved. It is empty without `--record`.
    history: Vec<Controls>,
}

impl Episode {
    /// Starts the first episode of the game at `game_index` in `game`.
    pub fn new(game: &mut Game, layout: &BatchLayout, game_index: usize, is_shared: bool) -> Self {
        let seed = select_seed(layout, layout.first_header.seed.wrapping_add(game_index as u64));
        reset_game(game, seed);
        let view = layout.render_size.map(|_| Box::new(View::new(game)));
        Self {
            snapshot: is_shared.then(|| new_snapshot(game)),
            seed,
            partner: PartnerState::default(),
            view,
            history: Vec::new(),
        }
    }
}

/// Returns `seed`, unless every episode has the seed of a challenge or a daily expedition.
fn select_seed(layout: &BatchLayout, seed: u64) -> u64 {
    if layout.first_header.has_fixed_seed() { layout.first_header.seed } else { seed }
}

/// `game` must hold the state of `episode`.
#[inline]
pub fn run_request(
    episode: &mut Episode,
    game: &mut Game,
    request: Request,
    args: &EnvArgs,
    layout: &BatchLayout,
) -> Result<Response, Error> {
    let mut rewards = [0.0; MAX_PLAYERS];
    match request {
        // This stride gives every episode of the batch its own seed, whenever each game ends.
        Request::Step(_) if has_ended(game, layout) => {
            let next_seed = episode.seed.wrapping_add(layout.game_count as u64);
            reset_episode(episode, game, select_seed(layout, next_seed));
        }
        Request::Step(controls) => {
            rewards = step_episode(episode, game, controls, args, layout);
            if has_ended(game, layout) {
                save_replay(episode, args, layout)?;
            }
        }
        Request::Reset(seed) => {
            save_replay(episode, args, layout)?;
            reset_episode(episode, game, select_seed(layout, seed));
        }
        Request::Observe | Request::Render => {}
    }
    let is_truncated = has_ended(game, layout) && !game.over;
    Ok(Response { seed: episode.seed, rewards, is_truncated })
}

#[inline]
fn has_ended(game: &Game, layout: &BatchLayout) -> bool {
    game.over || game.tick >= layout.tick_limit
}

fn reset_episode(episode: &mut Episode, game: &mut Game, seed: u64) {
    (episode.seed, episode.partner) = (seed, PartnerState::default());
    reset_game(game, seed);
    if let Some(view) = &mut episode.view {
        **view = View::new(game);
    }
}

/// Holds `controls` for one step, and returns the change in each player's score.
#[inline]
fn step_episode(
    episode: &mut Episode,
    game: &mut Game,
    controls: Controls,
    args: &EnvArgs,
    layout: &BatchLayout,
) -> [f32; MAX_PLAYERS] {
    let Episode { partner, view, history, .. } = episode;
    let get_score = |game: &Game, index: usize| game.players.get(index).map_or(0, |player| player.score);
    let old_scores: [u64; MAX_PLAYERS] = std::array::from_fn(|index| get_score(game, index));
    for _ in 0..layout.frame_skip {
        let controls = apply_partner_buttons(game, controls, layout.first_header.partner, partner);
        step(game, controls);
        if let Some(view) = view {
            update_view(view, game);
        }
        if args.record.is_some() {
            history.push(controls);
        }
        if has_ended(game, layout) {
            break;
        }
    }
    std::array::from_fn(|index| get_score(game, index).wrapping_sub(old_scores[index]).cast_signed() as f32)
}

/// Saves the episode if it has ticks that are not yet saved.
pub fn save_replay(episode: &mut Episode, args: &EnvArgs, layout: &BatchLayout) -> Result<(), Error> {
    let Some(path) = args.record.as_ref().filter(|_| !episode.history.is_empty()) else { return Ok(()) };
    let bytes = encode_replay(&ReplayHeader { seed: episode.seed, ..layout.first_header }, &episode.history);
    episode.history.clear();
    let output = resolve_seeded_output(path, episode.seed, args.game.rules.as_deref())?;
    output
        .write_contents(|file| file.write_all(&bytes))
        .map_err(|error| Error::from_write(&output.path, error))
}
