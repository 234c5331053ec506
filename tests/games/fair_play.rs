//! A returning ship gets a fair start.

use asteroids::autopilot::spin_and_fire;
use asteroids::modes::CLASSIC;
use asteroids::sim::{EventKind, TICKS_PER_SECOND, new_game, step, to_seconds};

#[test]
fn fewer_than_one_ship_in_200_dies_within_a_second_of_its_return() {
    let (mut spawn_count, mut early_death_count, mut longest_wait) = (0, 0, 0);
    for seed in 0..1000 {
        let (mut game, mut last_event_tick) = (new_game(&CLASSIC, 1, seed), 0);
        while !game.over {
            let buttons = spin_and_fire(&game);
            step(&mut game, [buttons; 2]);
            for event in &game.events {
                match event.kind {
                    EventKind::ShipEmerged => {
                        (spawn_count, longest_wait) =
                            (spawn_count + 1, longest_wait.max(game.tick - last_event_tick))
                    }
                    EventKind::ShipDestroyed => {
                        early_death_count += u32::from(game.tick - last_event_tick <= TICKS_PER_SECOND)
                    }
                    _ => continue,
                }
                last_event_tick = game.tick;
            }
        }
    }
    println!(
        "{early_death_count} of {spawn_count} died within a second; the longest wait was {} s",
        to_seconds(longest_wait)
    );
    assert_eq!(spawn_count, 4000);
    assert!(early_death_count * 200 < spawn_count, "{early_death_count} of {spawn_count}");
}
