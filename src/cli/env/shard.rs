//! The consecutive games of a batch that one thread steps. Games share nothing, so the division affects no result.

use super::EnvArgs;
use super::episode::{Episode, run_request, save_replay};
use crate::cli::error::Error;
use crate::cli::parallel::count_cores;
use crate::formats::bot::{
    BatchLayout, NearestObjects, ObservationLayout, Request, write_features, write_response,
};
use crate::raster::Canvas;
use crate::sim::{Game, POOL_SIZE, Ranges, restore_snapshot, save_snapshot};
use crate::view::grey_image::draw_grey_image;
use crate::view::{Effects, draw_game};
use std::io::{self, Write};
use std::ops::Range;

/// The least work that repays waking a thread, about 0.1 ms. The unit is the cost of one slot for one tick.
const MIN_WORK_PER_THREAD: usize = 32_000;
/// The number of pixels that cost one unit of work.
const PIXELS_PER_WORK_UNIT: usize = 4;
/// A [`Game`] reserves the whole pool, about 0.7 MB, and a snapshot only the slots in use. So a batch of more games
/// than this keeps snapshots, at the cost of two copies in each step, if each has few slots.
const MAX_UNSHARED_GAMES: usize = 128;
const MAX_SHARED_SLOTS: usize = POOL_SIZE / 8;

pub struct Shard<'a> {
    args: &'a EnvArgs,
    layout: &'a BatchLayout,
    /// One for each episode, or one that plays each in turn from its snapshot.
    games: Vec<Game>,
    episodes: Vec<Episode>,
    /// One for each episode.
    pub requests: Vec<Request>,
    /// This shard's part of the response frame.
    pub responses: Vec<u8>,
    /// Why the last frame failed.
    pub error: Option<Error>,
    nearest: NearestObjects,
    /// Present with `--pixels`, after the first frame.
    canvas: Option<Canvas>,
}

impl<'a> Shard<'a> {
    pub fn new(args: &'a EnvArgs, layout: &'a BatchLayout, game_indices: Range<usize>) -> Self {
        let is_shared = layout.game_count > MAX_UNSHARED_GAMES && count_slots(layout) <= MAX_SHARED_SLOTS;
        let game_count = if is_shared { 1 } else { game_indices.len() };
        let mut games: Vec<_> = (0..game_count).map(|_| layout.first_header.create_game()).collect();
        let create_episode =
            |(index, game_index)| Episode::new(&mut games[index % game_count], layout, game_index, is_shared);
        Self {
            args,
            layout,
            requests: vec![Request::Observe; game_indices.len()],
            responses: vec![0; game_indices.len() * layout.count_response_bytes()],
            episodes: game_indices.enumerate().map(create_episode).collect(),
            games,
            error: None,
            nearest: NearestObjects::default(),
            canvas: None,
        }
    }

    pub fn save_replays(&mut self) -> Result<(), Error> {
        self.episodes.iter_mut().try_for_each(|episode| save_replay(episode, self.args, self.layout))
    }
}

fn count_slots(layout: &BatchLayout) -> usize {
    Ranges::new(&layout.first_header.rules, layout.first_header.players as usize).all().end
}

/// Returns the game that holds `episode`, which is at `index` in its shard.
#[inline]
fn load_game<'a>(games: &'a mut [Game], index: usize, episode: &Episode) -> &'a mut Game {
    let Some(snapshot) = &episode.snapshot else { return &mut games[index] };
    restore_snapshot(&mut games[0], snapshot);
    &mut games[0]
}

pub fn choose_thread_count(layout: &BatchLayout) -> usize {
    let slot_count = count_slots(layout);
    let drawing_work = match layout.observation {
        ObservationLayout::Features(_) => 0,
        ObservationLayout::Pixels(size) => {
            layout.player_count * size.width * size.height / PIXELS_PER_WORK_UNIT
        }
    };
    let work = layout.game_count.saturating_mul(slot_count * layout.frame_skip as usize + drawing_work);
    (work / MIN_WORK_PER_THREAD).clamp(1, count_cores())
}

/// Runs each of `shard.requests`, and writes its response.
pub fn run_requests(shard: &mut Shard) {
    let Shard { args, layout, games, episodes, requests, responses, error, nearest, canvas } = shard;
    let records = responses.chunks_exact_mut(layout.count_response_bytes());
    for (index, (episode, record)) in episodes.iter_mut().zip(records).enumerate() {
        let game = load_game(games, index, episode);
        let response = match run_request(episode, game, requests[index], args, layout) {
            Ok(response) => response,
            Err(save_error) => return *error = Some(save_error),
        };
        if let Some(snapshot) = &mut episode.snapshot {
            save_snapshot(game, snapshot);
        }
        for (player_index, bytes) in write_response(record, layout, game, &response).enumerate() {
            match &layout.observation {
                ObservationLayout::Features(features) => {
                    write_features(bytes, features, game, player_index, nearest)
                }
                ObservationLayout::Pixels(size) => draw_grey_image(
                    bytes,
                    canvas.get_or_insert_with(|| Canvas::new(*size)),
                    game,
                    player_index,
                ),
            }
        }
    }
}

/// Writes an RGB image of each game whose request is to render.
pub fn write_images(output: &mut impl Write, shard: &mut Shard) -> io::Result<()> {
    let Some(size) = shard.layout.render_size else { return Ok(()) };
    for (index, (episode, request)) in shard.episodes.iter().zip(&shard.requests).enumerate() {
        if let (Request::Render, Some(view)) = (request, &episode.view) {
            let mut canvas = Canvas::new(size);
            draw_game(&mut canvas, view, load_game(&mut shard.games, index, episode), Effects::ALL);
            let channels =
                canvas.pixels().iter().flat_map(|pixel| [16, 8, 0].map(|shift| (pixel >> shift) as u8));
            output.write_all(&channels.collect::<Vec<_>>())?;
        }
    }
    Ok(())
}
