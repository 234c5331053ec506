//! The built-in challenges. `tests/golden/challenges` has a replay that wins each gold medal.

use crate::invariants::play_checked;
use asteroids::challenges::{BUILTIN_CHALLENGES, is_builtin_challenge};
use asteroids::formats::goal::{Goal, Medal, find_game_medal, find_medal};
use asteroids::formats::replay::{KeyLayout, Playback, ReplayHeader, play_tick, read_replay};
use asteroids::modes::Mode;
use asteroids::sim::{Controls, to_ticks};
use std::collections::BTreeSet;

#[test]
fn twenty_challenges_have_their_own_names_and_cover_four_modes() {
    let (mut names, mut modes) = (BTreeSet::new(), BTreeSet::new());
    for builtin in BUILTIN_CHALLENGES {
        let challenge = builtin.load();
        assert_eq!(&challenge.goal.name, builtin.name);
        names.insert(builtin.name);
        modes.insert(challenge.mode);
    }
    assert_eq!(names.len(), 20);
    assert_eq!(modes, [Mode::Classic, Mode::Arcade, Mode::Swarm, Mode::Expedition].into());
}

/// This also pins each challenge: after a change to one, the replays that players have kept would not be of it.
#[test]
fn each_gold_medal_is_won_by_its_stored_replay() {
    for builtin in BUILTIN_CHALLENGES {
        let path = format!("{}/tests/golden/challenges/{}.replay", env!("CARGO_MANIFEST_DIR"), builtin.name);
        let replay = read_replay(&std::fs::read(path).unwrap()).unwrap();
        assert_eq!(replay.header, builtin.load().create_header());
        let (goal, mut playback) = (replay.header.goal.unwrap(), Playback::new(&replay));
        while !playback.game.over {
            assert_eq!(play_tick(&mut playback, &replay), Ok(true), "{}", builtin.name);
        }
        let medals = [find_game_medal(&goal, &playback.game), find_medal(&goal, replay.last_checkpoint())];
        assert_eq!(medals, [Some(Medal::Gold); 2], "{}", builtin.name);
    }
}

#[test]
fn doing_nothing_ends_each_challenge_within_three_minutes_and_wins_no_medal() {
    for challenge in BUILTIN_CHALLENGES.iter().map(|builtin| builtin.load()) {
        let game =
            play_checked(&challenge.rules, 1, challenge.seed, to_ticks(180.0), |_, _| Controls::default());
        assert_eq!(
            (game.over, find_game_medal(&challenge.goal, &game)),
            (true, None),
            "{}",
            challenge.goal.name
        );
    }
}

#[test]
fn an_edited_challenge_is_not_built_in() {
    let header = BUILTIN_CHALLENGES[0].load().create_header();
    assert!(!header.ranked && is_builtin_challenge(&ReplayHeader { layout: KeyLayout::Arrows, ..header }));
    let mut rules = header.rules;
    rules.ship.count += 1;
    for edited in [
        ReplayHeader { rules, ..header },
        ReplayHeader { seed: header.seed + 1, ..header },
        ReplayHeader { players: 2, ..header },
        ReplayHeader { goal: None, ..header },
        ReplayHeader { goal: header.goal.map(|goal| Goal { thresholds: [1; 3], ..goal }), ..header },
        ReplayHeader { goal: Some(BUILTIN_CHALLENGES[1].load().goal), ..header },
    ] {
        assert!(!is_builtin_challenge(&edited), "{edited:?}");
    }
}
