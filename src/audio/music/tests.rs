//! Tests of the songs' notes and levels, and of their selection.

use super::*;
use crate::audio::expedition_tones::{BOSS_DESTROYED, CHAIN_STEPS, DETONATION, VICTORY};
use crate::audio::synth::MixerCommand::{self, DuckMusic, Play, PlayPhrase, SetMusic};
use crate::audio::synth::testing::*;
use crate::audio::synth::{Mixer, Note, Pitch, apply_command, for_each_note, mix_frames};
use crate::audio::tones::{HEARTBEATS, SHIP_EXPLOSION};
use crate::audio::{AudioState, queue_event_sounds, update_music};
use crate::modes::{ARCADE, CLASSIC, EXPEDITION, SWARM};
use crate::sim::SpaceObjectType::Saucer;
use crate::sim::expedition::{EnemyKind, Stage};
use crate::sim::testing::{insert_object, make_object, make_small_asteroid, new_game_with_ship, run_ticks};
use crate::sim::{Event, KindData, SpaceObject};
use crate::view::View;

const C_MINOR: &[u8] = &[0, 2, 3, 5, 7, 8, 10];
const G_MINOR: &[u8] = &[7, 9, 10, 0, 2, 3, 5];
const F_MINOR: &[u8] = &[5, 7, 8, 10, 0, 1, 3];
/// Each with the pitch classes of its key. C Phrygian has those of F minor.
const SONGS: [(&Song, &[u8]); 5] = [
    (&TITLE_THEME, C_MINOR),
    (FIELD_THEMES[0], C_MINOR),
    (FIELD_THEMES[1], G_MINOR),
    (FIELD_THEMES[2], F_MINOR),
    (&BOSS_THEME, F_MINOR),
];
const PHRASES: [(&Song, &[u8]); 4] = [
    (&UPGRADE_PHRASE, &[0, 3, 5, 7, 10]),
    (&RECORD_PHRASE, C_MINOR),
    (&WIN_PHRASE, &[0, 2, 3, 4, 5, 7, 8, 10]),
    (&GAME_OVER_PHRASE, C_MINOR),
];

/// Returns the pitch of every note of `song`, or `None` for a drum.
fn collect_pitches(song: &Song, intensity: u8) -> Vec<Option<u8>> {
    let mut pitches = Vec::new();
    (0..song.count_steps())
        .for_each(|step| for_each_note(song, step, intensity, |_, pitch, _| pitches.push(pitch)));
    pitches
}

fn make_full_music(song: &'static Song) -> MixerCommand {
    SetMusic(MusicControls { song: Some(song), intensity: MAX_INTENSITY, ..MENU_MUSIC })
}

/// Returns the commands for a tick of `game` with only `events`, at the music's `volume`.
fn collect_commands(game: &mut Game, events: &[Event], volume: f32) -> Vec<MixerCommand> {
    let mut audio = AudioState::default();
    update_music(&mut audio, MusicControls { volume, ..select_game_music(game) }, false);
    audio.commands.clear();
    game.world.events = events.to_vec();
    queue_event_sounds(&mut audio, game, &View::new(game));
    audio.commands
}

#[test]
fn every_note_is_in_its_key_and_in_range() {
    for (song, key) in SONGS.into_iter().chain(PHRASES) {
        for pitch in (0..=MAX_INTENSITY).flat_map(|intensity| collect_pitches(song, intensity)).flatten() {
            assert!(key.contains(&(pitch % 12)) && (33..=100).contains(&pitch), "{}: {pitch}", song.title);
        }
    }
}

#[test]
fn every_bar_of_a_melody_starts_on_a_chord_tone() {
    for (song, _) in SONGS.into_iter().chain(PHRASES) {
        for bar in song.sections.iter().flat_map(|section| section.bars) {
            let Some(note) = bar.melody.iter().flatten().next() else { continue };
            assert!(bar.chord.iter().any(|pitch| pitch % 12 == note.value % 12), "{}: {bar:?}", song.title);
        }
    }
}

#[test]
fn the_notes_of_a_chain_are_in_the_key_of_every_song() {
    for tone in CHAIN_STEPS {
        let Pitch::Sweep(frequency_hz, _) = tone.pitch else { panic!("expected a sweep, found {tone:?}") };
        let pitch = (69.0 + 12.0 * (frequency_hz / 440.0).log2()).round() as u8;
        assert!(SONGS.iter().all(|(_, key)| key.contains(&(pitch % 12))), "{pitch}");
    }
}

#[test]
fn titles_are_unique_and_each_song_has_distinct_sections() {
    let titles: Vec<_> = SONGS.iter().chain(&PHRASES).map(|(song, _)| song.title).collect();
    assert!((0..titles.len()).all(|index| !titles[..index].contains(&titles[index])), "{titles:?}");
    for (Song { title, sections, .. }, _) in SONGS {
        assert!((0..sections.len()).all(|index| !sections[..index].contains(&sections[index])), "{title}");
        assert!(sections.len() >= 4 && sections.iter().all(|section| section.bars.len() == 8), "{title}");
    }
}

#[test]
fn each_level_of_intensity_adds_notes() {
    for song in FIELD_THEMES.into_iter().chain([&BOSS_THEME]) {
        let counts = [0, 1, 2, 3, MAX_INTENSITY].map(|intensity| collect_pitches(song, intensity).len());
        assert!(counts.is_sorted_by(|a, b| a < b), "{}: {counts:?}", song.title);
    }
}

#[test]
fn every_song_and_phrase_is_audible_with_headroom() {
    let songs = SONGS.map(|(song, _)| [make_full_music(song); 2]);
    let phrases =
        PHRASES.map(|(phrase, _)| [SetMusic(MusicControls { song: None, ..MENU_MUSIC }), PlayPhrase(phrase)]);
    for (index, commands) in songs.iter().chain(&phrases).enumerate() {
        let frames = render_commands(&mut Mixer::new(SAMPLE_RATE), commands, 0.8);
        let (rms, peak) = (compute_rms(&frames), find_peak(&frames));
        assert!(rms > 0.04 && peak < 0.8, "index {index}: RMS {rms}, peak {peak}");
    }
}

#[test]
fn music_with_the_heaviest_effects_does_not_clip() {
    let mut mixer = Mixer::new(SAMPLE_RATE);
    render_commands(&mut mixer, &[make_full_music(&BOSS_THEME), PlayPhrase(&WIN_PHRASE)], 0.4);
    let effects = [&DETONATION, &BOSS_DESTROYED, &SHIP_EXPLOSION].map(|tone| Play(Note::centred(tone)));
    let peak = find_peak(&render_commands(&mut mixer, &effects.repeat(10), 0.5));
    assert!((0.9..1.0).contains(&peak), "{peak}");
}

#[test]
fn playing_and_changing_music_does_not_allocate() {
    let (mut mixer, mut frames) = (Mixer::new(8000), [[0.0; 2]; 8000]);
    let allocations = allocation_counter::measure(|| {
        for (song, _) in SONGS {
            for command in [make_full_music(song), DuckMusic(0.1), PlayPhrase(&UPGRADE_PHRASE)] {
                apply_command(&mut mixer, command);
                mix_frames(&mut mixer, &mut frames);
            }
        }
    });
    assert!(allocations.count_total == 0 && compute_rms(&frames) > 0.01);
}

#[test]
fn a_song_replaces_the_heartbeat_only_in_rules_with_chains() {
    for (rules, expected) in [(&CLASSIC, false), (&ARCADE, false), (&SWARM, true), (&EXPEDITION, true)] {
        let mut game = new_game_with_ship(rules);
        insert_object(&mut game, make_small_asteroid(9.0, 9.0));
        let heartbeat = Play(Note::centred(&HEARTBEATS[0]));
        assert_eq!(select_game_music(&game).song.is_some(), expected);
        assert_eq!(collect_commands(&mut game, &[], 1.0).contains(&heartbeat), !expected);
        assert!(collect_commands(&mut game, &[], 0.0).contains(&heartbeat));
    }
}

#[test]
fn intensity_follows_threats_chains_and_the_last_ship() {
    let mut game = new_game_with_ship(&SWARM);
    assert_eq!(compute_intensity(&game), 1);
    let levels = [15, 16, 200, 0].map(|size| {
        let chain = &mut game.state.mechanics.chains.records[0];
        (chain.missile_count, chain.size) = (1, size);
        compute_intensity(&game)
    });
    assert_eq!(levels, [1, 2, 3, 1]);
    let levels = [(); 5].map(|()| {
        insert_object(&mut game, make_object(Saucer, 9.0, 9.0));
        compute_intensity(&game)
    });
    assert_eq!(levels, [2, 2, 2, 2, 3]);
    game.state.players[0].spare_ships = 0;
    assert_eq!(compute_intensity(&game), 4);
    game.pool.remove(0);
    assert_eq!(compute_intensity(&game), 0);
}

#[test]
fn the_song_follows_the_sector_the_boss_and_the_win() {
    let mut game = new_game_with_ship(&EXPEDITION);
    let get_title = |game: &Game| select_game_music(game).song.map(|song| song.title);
    let titles = [1, 4, 5, 12].map(|sector| {
        game.state.wave = sector;
        get_title(&game)
    });
    assert_eq!(titles, ["belt", "belt", "ore", "outer"].map(Some));
    let (core_slot, object) = (game.ranges.enemies.start, game.pool[0]);
    game.pool.insert(core_slot, object);
    assert_eq!(get_title(&game), Some("boss"));
    game.state.mechanics.run.stage = Stage::Won;
    assert_eq!(get_title(&game), None);
}

#[test]
fn events_queue_their_phrases_and_a_win_has_no_game_over_phrase() {
    let mut game = new_game_with_ship(&EXPEDITION);
    let events = [EventKind::UpgradeTaken, EventKind::RunWon, EventKind::GameOver].map(Event::new);
    assert!(
        collect_commands(&mut game, &events, 1.0)
            == [&UPGRADE_PHRASE, &WIN_PHRASE, &GAME_OVER_PHRASE].map(PlayPhrase)
    );
    game.state.mechanics.run.stage = Stage::Won;
    assert!(collect_commands(&mut game, &events[1..], 1.0) == [PlayPhrase(&WIN_PHRASE)]);
    assert!(collect_commands(&mut game, &events[1..], 0.0).contains(&Play(Note::centred(&VICTORY))));
    let mut game = new_game_with_ship(&CLASSIC);
    assert!(collect_commands(&mut game, &events[2..], 1.0) == [PlayPhrase(&GAME_OVER_PHRASE)]);
    game.rules.limits.win_score = Some(1);
    game.state.players[0].score = 1;
    run_ticks(&mut game, 1);
    let events = game.events.clone();
    let mut commands = collect_commands(&mut game, &events, 1.0);
    commands.retain(|command| matches!(command, PlayPhrase(_)));
    assert!(game.over && commands == [PlayPhrase(&WIN_PHRASE)]);
}

#[test]
fn a_warning_ducks_the_music_for_its_duration() {
    let mut game = new_game_with_ship(&EXPEDITION);
    for (kind, enemy, expected) in [
        (EventKind::EnemyWarned, EnemyKind::Sniper, Some(0.8)),
        (EventKind::EnemyEntered, EnemyKind::Hunter, Some(0.7)),
        (EventKind::BossPhaseStarted, EnemyKind::BossCore, Some(2.0)),
        (EventKind::EnemyWarned, EnemyKind::MineLayer, None),
        (EventKind::EnemyAttacked, EnemyKind::Comet, None),
    ] {
        let object = SpaceObject { kind_data: KindData::Enemy(enemy), ..make_small_asteroid(9.0, 9.0) };
        let commands = collect_commands(&mut game, &[Event::with_object(kind, object)], 1.0);
        let found = commands.iter().find(|command| matches!(command, DuckMusic(_))).copied();
        assert_eq!(found, expected.map(DuckMusic), "{kind:?} {enemy:?}");
    }
}
