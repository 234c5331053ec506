//! Whole matches between the autopilot's strengths, and the partner as a teammate.

use crate::invariants::play_checked;
use asteroids::autopilot::Strength::{self, Easy, Hard, Normal};
use asteroids::autopilot::{
    Novice, PartnerState, apply_partner_buttons, compute_novice_controls, compute_partner_buttons,
    compute_player_buttons,
};
use asteroids::modes::{Mode, VERSUS};
use asteroids::sim::{Buttons, Controls, EventKind, Game, find_winner, new_game, step, to_ticks};

/// Plays a match for each seed below `seed_count`, each with a new `state`, and returns each player's wins.
fn count_wins<T: Default>(seed_count: u64, pilot: impl Fn(&Game, &mut T) -> Controls) -> [u64; 2] {
    let mut win_counts = [0; 2];
    for seed in 0..seed_count {
        let (mut game, mut state) = (new_game(&VERSUS, 2, seed), T::default());
        while !game.over && game.tick < to_ticks(600.0) {
            let controls = pilot(&game, &mut state);
            step(&mut game, controls);
        }
        let winner =
            find_winner(&game).unwrap_or_else(|| panic!("expected a winner within 600 s of seed {seed}"));
        win_counts[winner] += 1;
    }
    win_counts
}

fn count_wins_by_strength(seed_count: u64, strengths: [Strength; 2]) -> [u64; 2] {
    count_wins(seed_count, |game, states: &mut [PartnerState; 2]| {
        std::array::from_fn(|index| {
            compute_partner_buttons(game, index, strengths[index], &mut states[index])
        })
    })
}

#[test]
fn each_strength_beats_the_next_weaker_one_from_either_side() {
    for (stronger, weaker) in [(Hard, Normal), (Normal, Easy)] {
        assert_eq!(count_wins_by_strength(3, [stronger, weaker]), [3, 0], "{stronger:?}");
        assert_eq!(count_wins_by_strength(3, [weaker, stronger]), [0, 3], "{stronger:?}");
    }
}

#[test]
fn the_novice_beats_easy() {
    let win_counts = count_wins(5, |game, (novice, partner): &mut (Novice, PartnerState)| {
        apply_partner_buttons(game, compute_novice_controls(game, novice), Some(Easy), partner)
    });
    assert_eq!(win_counts, [5, 0]);
}

#[test]
fn a_match_ends_between_idle_players_and_between_equals() {
    assert_eq!(count_wins(3, |_, ()| Controls::default()).iter().sum::<u64>(), 3);
    for strength in Strength::ALL {
        assert_eq!(count_wins_by_strength(1, [strength; 2]).iter().sum::<u64>(), 1);
    }
}

#[test]
#[ignore = "plays 1,000 matches for about three minutes"]
fn against_itself_the_autopilot_wins_45_to_55_percent_from_each_side() {
    let win_counts = count_wins_by_strength(1000, [Hard; 2]);
    println!("{win_counts:?}");
    assert!(win_counts.iter().all(|count| (450..=550).contains(count)));
}

#[test]
fn no_ship_is_destroyed_within_two_seconds_of_its_return() {
    let mut kill_count = 0;
    for seed in 0..10 {
        play_checked(&VERSUS, 2, seed, u32::MAX, |game, _| {
            for event in game.events.iter().filter(|event| event.kind == EventKind::KillScored) {
                assert!(game.tick - event.object.unwrap().spawn_tick > to_ticks(2.0), "{event:?}");
                kill_count += 1;
            }
            [compute_player_buttons(game, 0), Buttons::NONE]
        });
    }
    assert!(kill_count >= 60, "{kill_count}");
}

#[test]
fn a_partner_scores_in_every_mode_and_takes_its_upgrades() {
    for (mode, strength) in
        Mode::ALL.into_iter().flat_map(|mode| Strength::ALL.map(|strength| (mode, strength)))
    {
        let (mut rules, mut state) = (*mode.rules(), PartnerState::default());
        rules.asteroid.slots = rules.asteroid.slots.min(1000);
        rules.expedition.iter_mut().for_each(|rules| rules.initial_ore = 4);
        let mut game = new_game(&rules, 2, 1);
        let has_upgrade = |game: &Game| game.mechanics.run.loadouts[1].iter_upgrades().next().is_some();
        while game.players[1].score == 0 || (rules.expedition.is_some() && !has_upgrade(&game)) {
            assert!(game.tick < to_ticks(120.0), "{mode:?}, {strength:?}");
            let controls = [compute_player_buttons(&game, 0), Buttons::NONE];
            // In a match, the first player is idle.
            let controls = if rules.versus.is_some() { Controls::default() } else { controls };
            let controls = apply_partner_buttons(&game, controls, Some(strength), &mut state);
            step(&mut game, controls);
        }
    }
}
