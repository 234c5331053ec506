//! One frame with the default effects: the wipe, the field and the HUD. docs/performance.md has the method.

mod common;
mod heaviest;

use asteroids::autopilot::compute_autopilot_controls;
use asteroids::formats::replay::{Playback, play_tick, read_replay};
use asteroids::modes::Mode;
use asteroids::raster::{Canvas, Size};
use asteroids::sim::{Game, Rules, new_game, step, to_ticks};
use asteroids::view::{Effects, View, draw_game, fade_canvas, update_view};
use criterion::Criterion;
use std::time::Instant;

const SIZES: [(&str, Size); 3] = [
    ("720p", Size { width: 1280, height: 720 }),
    ("1080p", Size { width: 1920, height: 1080 }),
    ("4k", Size { width: 3840, height: 2160 }),
];

/// The autopilot's games, played on end.
struct AutopilotScene {
    game: Game,
    view: View,
    seed: u64,
}

impl AutopilotScene {
    fn new(rules: &Rules, seed: u64) -> Self {
        let game = new_game(rules, 1, seed);
        Self { view: View::new(&game), game, seed }
    }

    fn next_frame(&mut self) -> (&Game, &View) {
        if self.game.over {
            *self = Self::new(&self.game.rules, self.seed + 1);
        }
        for _ in 0..2 {
            let controls = compute_autopilot_controls(&self.game);
            step(&mut self.game, controls);
            update_view(&mut self.view, &self.game);
        }
        (&self.game, &self.view)
    }
}

/// Returns the heaviest expedition, once its first chain has grown.
fn create_heaviest_scene() -> AutopilotScene {
    let mut scene = AutopilotScene::new(&heaviest::make_rules(), 0);
    (0..200).for_each(|_| _ = next_heaviest_frame(&mut scene));
    scene
}

fn next_heaviest_frame(scene: &mut AutopilotScene) -> (&Game, &View) {
    heaviest::maximise_build(&mut scene.game);
    scene.next_frame()
}

/// The game moves on between frames, off the clock, so that each frame has a real afterglow to fade.
fn time_frames<S>(
    criterion: &mut Criterion,
    id: &str,
    size: Size,
    create_scene: impl Fn() -> S,
    next: impl Fn(&mut S) -> (&Game, &View),
) {
    let mut scene = None;
    criterion.bench_function(&format!("frame/{id}"), |bencher| {
        let (scene_state, canvas) = scene.get_or_insert_with(|| (create_scene(), Canvas::new(size)));
        let mut time_one = |_| {
            let ((game, view), start) = (next(scene_state), Instant::now());
            fade_canvas(canvas, Effects::ALL, 2.0);
            draw_game(canvas, view, game, Effects::ALL);
            start.elapsed()
        };
        bencher.iter_custom(|frames| (0..frames).map(&mut time_one).sum());
    });
}

/// A recorded chain of thousands, while the camera shows the whole field. With `keep_interval`, the picture keeps only
/// a part of the objects, and so shows how a frame's cost grows with its load.
fn time_large_chain(criterion: &mut Criterion, id: &str, keep_interval: usize) {
    let create_scene = || {
        let replay = read_replay(include_bytes!("../tests/stored/swarm-1.replay")).unwrap();
        let mut playback = Playback::new(&replay);
        let (mut view, mut frames) = (View::new(&playback.game), Vec::new());
        while playback.game.tick < to_ticks(8.25) && play_tick(&mut playback, &replay).unwrap() {
            if playback.game.tick <= to_ticks(8.0) {
                update_view(&mut view, &playback.game);
            } else if playback.game.tick.is_multiple_of(2) {
                let mut game = playback.game.clone();
                game.ranges
                    .all()
                    .into_iter()
                    .filter(|slot| slot % keep_interval != 0)
                    .for_each(|slot| _ = game.pool.remove(slot));
                frames.push(game);
            }
        }
        (frames, view, 0)
    };
    time_frames(criterion, id, SIZES[1].1, create_scene, |(frames, view, shown)| {
        *shown += 1;
        (&frames[*shown % frames.len()], &*view)
    });
}

fn main() {
    common::run_benchmark(|criterion| {
        for (mode, (name, size)) in Mode::ALL.into_iter().flat_map(|mode| SIZES.map(|size| (mode, size))) {
            let create_scene = || {
                let mut scene_state = AutopilotScene::new(mode.rules(), 0);
                (0..600).for_each(|_| _ = scene_state.next_frame());
                scene_state
            };
            time_frames(
                criterion,
                &format!("{}/{name}", mode.name()),
                size,
                create_scene,
                AutopilotScene::next_frame,
            );
        }
        time_frames(criterion, "expedition/heaviest", SIZES[1].1, create_heaviest_scene, next_heaviest_frame);
        time_large_chain(criterion, "swarm/great_chain", 1);
        time_large_chain(criterion, "swarm_tenth/great_chain", 10);
    });
}
