//! A sample of each format that users keep. These files never change: every release must open them as they are.
//! The samples of scores and settings are opened by those modules' own tests.

use crate::broad_phase::list_search_options;
use asteroids::challenges::{find_daily_date, is_builtin_challenge};
use asteroids::formats::replay::{Playback, play_tick, read_replay};
use asteroids::formats::rule_file::{read_rule_file, read_rules};
use asteroids::modes::Mode;
use asteroids::sim::{hash_game, total_score};

fn read_stored_bytes(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/stored/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn read_stored_text(name: &str) -> String {
    String::from_utf8(read_stored_bytes(name)).unwrap()
}

#[test]
fn each_modes_replay_matches_its_hashes_with_every_search_and_vector_level() {
    for (name, score, hash) in [
        ("classic-1.replay", 19_510, 0xb1da_bf2a_af2e_d9a7),
        ("arcade-1.replay", 99_100, 0xd10c_9ff3_7c51_1796),
        ("swarm-1.replay", 3_523_250, 0x66b9_a1c4_5183_8760),
        ("expedition-1.replay", 1_651_380, 0xb226_25c5_2509_d72d),
        ("versus-1.replay", 11, 0x1682_2d2e_c3c1_2f42),
        ("challenge-1.replay", 28_300, 0x9a2a_fe6a_2111_80d2),
        ("daily-1.replay", 87_650, 0x5121_977a_e907_9782),
    ] {
        let replay = read_replay(&read_stored_bytes(name)).unwrap();
        for search in list_search_options() {
            let mut playback = Playback::new(&replay);
            playback.game.scratch.options = search;
            while play_tick(&mut playback, &replay).unwrap() {}
            assert_eq!((total_score(&playback.game), hash_game(&playback.game)), (score, hash), "{name}");
        }
    }
}

#[test]
fn each_modes_rule_file_parses_to_the_rules_of_its_replay() {
    for mode in Mode::ALL {
        let replay = read_replay(&read_stored_bytes(&format!("{}-1.replay", mode.name()))).unwrap();
        assert_eq!(
            read_rules(&read_stored_text(&format!("{}.toml", mode.name()))),
            Ok((mode, replay.header.rules))
        );
    }
}

#[test]
fn the_challenge_and_the_daily_expedition_are_recognised() {
    let [challenge, daily] = ["challenge-1.replay", "daily-1.replay"]
        .map(|name| read_replay(&read_stored_bytes(name)).unwrap().header);
    let file = read_rule_file(&read_stored_text("challenge.toml")).unwrap();
    assert_eq!(file.challenge.unwrap().create_header(), challenge);
    assert!(is_builtin_challenge(&challenge));
    assert_eq!(find_daily_date(&daily), Some(jiff::civil::date(2027, 1, 5)));
}
