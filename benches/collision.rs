//! The collision loop against its peers. docs/performance.md has the method.

mod baselines;
mod common;
mod peers;
mod ratios;
mod scenes;

use asteroids::sim::broad_phase::{BroadPhase, Method, SearchOptions};
use asteroids::sim::{Game, check_collisions, new_game};
use baselines::{Columns, Grid, find_pairs_columns, find_pairs_grid};
use fastrand::Rng;
use fearless_simd::dispatch;
use peers::{PeerOptions, find_pairs_flat_spatial, find_pairs_kiddo};
use ratios::{Timings, select_vector_level};
use scenes::{Pair, Scene, SceneLayout, SceneSet, find_pairs_broad_phase, find_pairs_brute_force};
use std::hint::black_box;
use std::time::{Duration, Instant};

/// Asteroids, missiles, and the scenes to rotate through. The branch predictor would memorise 256 small ones.
const SIZES: [(usize, usize, usize); 4] = [(26, 6, 4096), (44, 8, 4096), (1024, 256, 64), (12_288, 2048, 8)];

struct Case<'a> {
    name: String,
    layout: SceneLayout,
    scenes: Vec<Scene<'a>>,
    /// The right pairs for each scene.
    expected_pairs: Vec<Vec<Pair>>,
}

fn time_all_methods(timings: &mut Timings) {
    let level = select_vector_level();
    for (asteroids, missiles, count) in SIZES {
        let (layout, mut rng) = (SceneLayout::new(asteroids, missiles), Rng::with_seed(1979));
        let scene_set = SceneSet::new(&layout, count, &mut rng);
        let scenes = scene_set.list_scenes();
        let mut expected_pairs = vec![Vec::new(); count];
        scenes
            .iter()
            .zip(&mut expected_pairs)
            .for_each(|(scene, pairs)| find_pairs_brute_force(&layout, scene, pairs));
        let case = &Case { name: format!("{asteroids}x{missiles}"), layout, scenes, expected_pairs };

        let mut scratch = BroadPhase::new(&case.layout.rules, &case.layout.ranges);
        scratch.options.level = level;
        time_pairs(timings, case, "ours", |objects, pairs| {
            find_pairs_broad_phase(&case.layout, &mut scratch, objects, pairs)
        });
        time_pairs(timings, case, "plain", |objects, pairs| {
            find_pairs_brute_force(&case.layout, objects, pairs)
        });
        let (mut columns, mut grid) = (Columns::new(&case.layout), Grid::new(&case.layout));
        time_pairs(timings, case, "columns", |scene, pairs| {
            find_pairs_columns(&case.layout, &mut columns, scene, pairs)
        });
        time_pairs(
            timings,
            case,
            "columns_dispatched",
            |scene, pairs| dispatch!(level, _simd => find_pairs_columns(&case.layout, &mut columns, scene, pairs)),
        );
        time_pairs(timings, case, "grid", |scene, pairs| {
            find_pairs_grid(&case.layout, &mut grid, scene, pairs)
        });
        time_peer(timings, case, "kiddo", &[0], find_pairs_kiddo);
        time_peer(timings, case, "flat_spatial", &[128, 256, 512, 1024, 2048], find_pairs_flat_spatial);
        time_whole_pass(timings, case, "check_collisions", SearchOptions { level, method: None });
        time_whole_pass(timings, case, "plain_pass", SearchOptions { level, method: Some(Method::All) });
    }
}

/// Times a peer with whichever of its settings is quickest at this size.
fn time_peer(
    timings: &mut Timings,
    case: &Case,
    name: &str,
    cells: &[i32],
    find: impl Fn(PeerOptions, &SceneLayout, &Scene, &mut Vec<Pair>),
) {
    let trial = |options| {
        let start = Instant::now();
        case.scenes.iter().for_each(|scene| find(options, &case.layout, scene, &mut Vec::new()));
        start.elapsed()
    };
    let all_options = cells
        .iter()
        .flat_map(|&cell| [false, true].map(|index_missiles| PeerOptions { index_missiles, cell }));
    let best = all_options.min_by_key(|&options| (0..3).map(|_| trial(options)).min()).unwrap();
    time_pairs(timings, case, name, |objects, pairs| find(best, &case.layout, objects, pairs));
}

/// Checks that a method lists the right pairs in every scene, and times it.
fn time_pairs(
    timings: &mut Timings,
    case: &Case,
    method: &str,
    mut find: impl FnMut(&Scene, &mut Vec<Pair>),
) {
    let mut pairs = Vec::new();
    for (scene, expected) in case.scenes.iter().zip(&case.expected_pairs) {
        pairs.clear();
        find(scene, &mut pairs);
        pairs.sort_unstable();
        assert_eq!(&pairs, expected, "{method} is wrong at {}", case.name);
    }
    let mut scenes = case.scenes.iter().cycle();
    timings.time_calls(&format!("collision/{method}/{}", case.name), || {
        pairs.clear();
        find(black_box(scenes.next().unwrap()), &mut pairs);
        black_box(&pairs);
    });
}

/// `check_collisions` modifies its scene. So a batch of games is loaded outside the timed section.
fn time_whole_pass(timings: &mut Timings, case: &Case, name: &str, options: SearchOptions) {
    let mut rules = case.layout.rules;
    rules.asteroid.slots = rules.asteroid.slots.max(case.layout.asteroids.iter().len() as u32);
    let mut games = Vec::from_fn(case.scenes.len().div_ceil(128).min(32), |_| new_game(&rules, 1, 0));
    games.iter_mut().for_each(|game| game.scratch.options = options);
    let mut scenes = case.scenes.iter().cycle();
    timings.time_iterations(&format!("collision/{name}/{}", case.name), |mut iterations_left| {
        let mut total = Duration::ZERO;
        while iterations_left > 0 {
            let batch_size = games.len().min(iterations_left as usize);
            let batch = &mut games[..batch_size];
            batch.iter_mut().for_each(|game| load_scene(game, &case.layout, scenes.next().unwrap()));
            let start = Instant::now();
            batch.iter_mut().for_each(|game| check_collisions(black_box(game)));
            total += start.elapsed();
            iterations_left -= batch_size as u64;
        }
        total
    });
}

fn load_scene(game: &mut Game, layout: &SceneLayout, scene: &Scene) {
    game.state.tick = 1;
    game.events.clear();
    game.ranges.all().iter().for_each(|slot| _ = game.pool.remove(slot));
    for (from, to) in
        [(layout.missiles, game.ranges.player_missiles[0]), (layout.asteroids, game.ranges.asteroids)]
    {
        from.iter().zip(to).for_each(|(from, to)| game.pool.insert(to, scene.objects[from]));
    }
}

/// Prints how many times faster the game's code is than the fastest method of each group.
fn print_ratios(timings: &Timings) {
    let rows: [(&str, &str, &[&str]); 5] = [
        ("check_collisions vs plain_pass", "check_collisions", &["plain_pass"]),
        ("ours vs the plain loop", "ours", &["plain"]),
        ("ours vs columns or grid", "ours", &["columns", "grid"]),
        ("ours vs columns_dispatched", "ours", &["columns_dispatched"]),
        ("ours vs kiddo or flat_spatial", "ours", &["kiddo", "flat_spatial"]),
    ];
    let sizes = SIZES.map(|(asteroids, missiles, _)| format!("{asteroids}x{missiles}"));
    let level = format!("{:?}", select_vector_level());
    println!("\nSpeedup, with vector level {}", level.split('(').next().unwrap_or_default());
    println!("{:32}{}", "asteroids x missiles", sizes.each_ref().map(|size| format!("{size:>12}")).concat());
    for (label, subject, rivals) in rows {
        let cells = sizes.each_ref().map(|size| {
            let to_id = |method| format!("collision/{method}/{size}");
            format!("{:>12}", timings.format_ratio(rivals.iter().copied().map(to_id), &to_id(subject)))
        });
        println!("{label:32}{}", cells.concat());
    }
}

fn main() {
    common::run_benchmark(|criterion| {
        let mut timings = Timings::new(criterion);
        time_all_methods(&mut timings);
        print_ratios(&timings);
    });
}
