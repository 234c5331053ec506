//! The shape of a game of swarm. docs/rules.md has the figures from many more games.

use asteroids::autopilot::{compute_autopilot_controls, spin_and_fire};
use asteroids::modes::SWARM;
use asteroids::sim::{Controls, EventKind, Game, new_game, step, to_seconds, to_ticks, total_score};

struct GameResult {
    seconds: f32,
    score: u64,
    chain_sizes: Vec<u32>,
}

fn play_game(seed: u64, max_seconds: f64, pilot: impl Fn(&Game) -> Controls) -> GameResult {
    let (mut game, mut chain_sizes, rules) = (new_game(&SWARM, 1, seed), Vec::new(), SWARM.chain.unwrap());
    while !game.over && game.tick < to_ticks(max_seconds) {
        let (controls, has_large_chain) =
            (pilot(&game), game.mechanics.chains.large_chain_timer.is_counting(game.tick + 1));
        step(&mut game, controls);
        for event in &game.events {
            assert!(!(has_large_chain && event.kind == EventKind::ShipDestroyed));
            if let Some(index) = event.chain {
                let chain = game.mechanics.chains.records[usize::from(index)];
                assert!(game.tick - chain.start_tick <= rules.max_age_ticks + rules.life_ticks + 1);
                chain_sizes.push(chain.size);
            }
        }
    }
    GameResult { seconds: to_seconds(game.tick), score: total_score(&game), chain_sizes }
}

fn compute_median<T: Copy + PartialOrd>(values: impl Iterator<Item = T>) -> T {
    let mut values: Vec<_> = values.collect();
    values.sort_by(|a, b| a.partial_cmp(b).unwrap());
    values[values.len() / 2]
}

#[test]
fn most_chains_are_small_and_all_end() {
    let sizes: Vec<_> =
        (0..3).flat_map(|seed| play_game(seed, 30.0, compute_autopilot_controls).chain_sizes).collect();
    assert!(sizes.len() > 30 && compute_median(sizes.iter().copied()) < 10, "{sizes:?}");
}

#[test]
#[ignore = "takes minutes; --nocapture shows its figures"]
fn the_autopilot_lasts_3_to_8_minutes_sees_about_one_great_chain_and_far_outscores_a_parked_pilot() {
    const GAMES: usize = 40;
    let [flown, parked] = [compute_autopilot_controls, |game: &Game| [spin_and_fire(game); 2]]
        .map(|pilot| (0..GAMES as u64).map(|seed| play_game(seed, 3600.0, pilot)).collect::<Vec<_>>());
    let [duration, parked_duration] =
        [&flown, &parked].map(|games| compute_median(games.iter().map(|game| game.seconds)));
    let [score, parked_score] =
        [&flown, &parked].map(|games| compute_median(games.iter().map(|game| game.score)));
    let sizes = || flown.iter().flat_map(|game| &game.chain_sizes).copied();
    let chains_per_game = [1, 10, 100, 1000]
        .map(|min_size| sizes().filter(|&size| size >= min_size).count() as f32 / GAMES as f32);
    println!("flown: {duration} s, {score} points; parked: {parked_duration} s, {parked_score} points");
    println!(
        "chains a game of 1, 10, 100 and 1000 or more: {chains_per_game:?}; median {}, largest {:?}",
        compute_median(sizes()),
        sizes().max()
    );
    assert!(
        (180.0..480.0).contains(&duration)
            && score > 5 * parked_score
            && (0.5..2.0).contains(&chains_per_game[3])
    );
}
