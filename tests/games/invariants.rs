//! What must be true of a game after every tick, whatever the controls.

use asteroids::modes::Mode;
use asteroids::sim::SpaceObjectType::*;
use asteroids::sim::{
    Button, Buttons, Controls, Game, POOL_SIZE, Rules, ShipState, SlotRange, hash_game, kill_radius,
    new_game, step,
};
use fastrand::Rng;

/// Panics unless every active record is valid and in its kind's range.
pub fn assert_invariants(game: &Game) {
    let (ranges, pool, field) = (&game.ranges, &game.pool, game.rules.field);
    let gate_range =
        SlotRange { start: ranges.devices.start, end: ranges.devices.end.min(ranges.devices.start + 1) };
    let mut object_count = 0;
    for (range, kind) in [
        (ranges.ships, Ship),
        (ranges.saucers, Saucer),
        (ranges.saucer_missiles, SaucerMissile),
        (ranges.ship_missiles(), Missile),
        (ranges.asteroids, Asteroid),
        (ranges.pickups, Pickup),
        (ranges.enemies, Enemy),
        (gate_range, Gate),
        (SlotRange { start: gate_range.end, end: ranges.devices.end }, Device),
        (ranges.splats, Splat),
    ] {
        for (slot, object) in pool.live(range) {
            object_count += 1;
            let is_valid = object.kind == kind
                && object.cached_kill_radius == kill_radius(&game.rules, object)
                && (0.0..field.x).contains(&object.position.x)
                && (0.0..field.y).contains(&object.position.y)
                && object.velocity.length().is_finite()
                && object.spawn_tick <= game.tick
                && usize::from(object.owner) < game.players.len();
            assert!(is_valid, "slot {slot} at tick {}: {object:?}", game.tick);
        }
    }
    assert_eq!(pool.count(SlotRange { start: 0, end: POOL_SIZE }), object_count);
    for (index, player) in game.players.iter().enumerate() {
        assert_eq!(player.ship_state == ShipState::Flying, pool.is_active(index));
        assert!(
            pool.live(ranges.player_missiles[index]).all(|(_, missile)| usize::from(missile.owner) == index)
        );
    }
    let are_all_eliminated = game.players.iter().all(|player| player.ship_state == ShipState::Eliminated);
    assert!(game.over == are_all_eliminated || game.mechanics.run.is_won());
}

/// Redraws each player's buttons about fifteen times a second, with hyperspace held rarely.
pub fn randomize_controls(rng: &mut Rng, controls: Controls) -> Controls {
    controls.map(|held| {
        let odds = |button| if button == Button::Hyperspace { 40 } else { 2 };
        let redrawn = Button::ALL
            .into_iter()
            .fold(Buttons::NONE, |held, button| held.with(button, rng.u32(0..odds(button)) == 0));
        if rng.u32(0..8) == 0 { redrawn } else { held }
    })
}

/// Plays until the game is over or `max_ticks` have passed, asserting the invariants after every tick.
pub fn play_checked(
    rules: &Rules,
    player_count: usize,
    seed: u64,
    max_ticks: u32,
    mut pilot: impl FnMut(&Game, Controls) -> Controls,
) -> Game {
    let (mut game, mut controls, mut scores) =
        (new_game(rules, player_count, seed), Controls::default(), [0; 2]);
    let event_capacity = game.events.capacity();
    while !game.over && game.tick < max_ticks {
        controls = pilot(&game, controls);
        step(&mut game, controls);
        assert_invariants(&game);
        for event in &game.events {
            event.player.inspect(|&player| scores[usize::from(player)] += event.points);
        }
        assert!(game.players.iter().zip(scores).all(|(player, event_total)| player.score == event_total));
    }
    assert_eq!(game.events.capacity(), event_capacity);
    game
}

fn play_random_controls(rules: &Rules, seed: u64, max_ticks: u32) -> Game {
    let mut rng = Rng::with_seed(!seed);
    play_checked(rules, 1 + seed as usize % 2, seed, max_ticks, |_, controls| {
        randomize_controls(&mut rng, controls)
    })
}

#[test]
fn the_invariants_hold_through_long_random_play() {
    for rules in Mode::ALL.map(Mode::rules) {
        let (mut ticks_left, mut seed) = (40_000_000 / (rules.asteroid.slots + 50), 0);
        while ticks_left > 0 {
            ticks_left -= play_random_controls(rules, seed, ticks_left).tick;
            seed += 1;
        }
    }
}

#[test]
fn the_same_seed_and_controls_give_the_same_game_and_another_seed_does_not() {
    for rules in Mode::ALL.map(Mode::rules) {
        let [first, repeated, other] =
            [4, 4, 6].map(|seed| hash_game(&play_random_controls(rules, seed, 900)));
        assert!(first == repeated && first != other);
    }
}
