//! Converts a game's events to mixer commands. It only reads the game.

mod expedition_tones;
mod mechanics;
pub(crate) mod music;
pub(crate) mod synth;
pub(crate) mod tones;

use crate::audio::synth::{HELD_CHANNEL_COUNT, MixerCommand, MusicControls, Note, Tone};
use crate::math::lerp;
use crate::sim::expedition::is_paused;
use crate::sim::{Button, Event, EventKind, Game, KindData, Scale, SpaceObject, to_seconds, to_ticks};
use crate::view::{View, to_screen_position};
use tones::*;

/// The queue length at which further one-shot commands are dropped.
const MAX_QUEUED_COMMANDS: usize = 64;
/// Further asteroid explosions in the same tick are skipped, because they are not audibly distinct.
const MAX_EXPLOSIONS_PER_TICK: usize = 2;
/// Above this load, asteroid explosions are attenuated to a constant total power, so that a chain does not mask its
/// own notes, the warnings and the music.
const MAX_EXPLOSION_LOAD: f32 = 4.0;
/// The load's decay per tick. Its time constant is 0.2 s, close to an explosion's.
const EXPLOSION_LOAD_DECAY: f32 = 0.96;

/// Audio state that persists between ticks.
pub struct AudioState {
    /// Commands not yet sent to the audio output, oldest first.
    pub commands: Vec<MixerCommand>,
    /// The music of the last frame.
    music: MusicControls,
    /// Whether the last frame showed a new high score.
    was_record_shown: bool,
    /// A decaying count of recent asteroid explosions.
    explosion_load: f32,
    heartbeat_ticks_left: u32,
    next_heartbeat_is_high: bool,
    repeat_limiter: mechanics::RepeatLimiter,
}

impl Default for AudioState {
    fn default() -> Self {
        Self {
            commands: Vec::with_capacity(MAX_QUEUED_COMMANDS + HELD_CHANNEL_COUNT + 2),
            music: MusicControls::default(),
            was_record_shown: false,
            explosion_load: 0.0,
            heartbeat_ticks_left: 0,
            next_heartbeat_is_high: false,
            repeat_limiter: Default::default(),
        }
    }
}

/// Queues `note` to play once. Drops it if the queue is full.
pub fn queue_note(audio: &mut AudioState, note: Note) {
    queue_command(audio, MixerCommand::Play(note));
}

fn queue_command(audio: &mut AudioState, command: MixerCommand) {
    if audio.commands.len() < MAX_QUEUED_COMMANDS {
        audio.commands.push(command);
    }
}

/// Queues the notes and phrases for the last tick's events, and the heartbeat. Call it after every `step` of an
/// audible game. While the music is on, a phrase replaces its event's tone, and a song replaces the heartbeat.
pub fn queue_event_sounds(audio: &mut AudioState, game: &Game, view: &View) {
    let (mut explosion_count, is_music_on) = (0, audio.music.volume > 0.0);
    audio.explosion_load *= EXPLOSION_LOAD_DECAY;
    for event @ &Event { kind, object, .. } in &game.events {
        let mechanic_tone = mechanics::select_event_tone(&mut audio.repeat_limiter, game, event);
        if let Some(seconds) = music::get_warning_seconds(kind, mechanic_tone) {
            queue_command(audio, MixerCommand::DuckMusic(seconds));
        }
        if is_music_on && let Some(phrase) = music::select_phrase(game, kind) {
            queue_command(audio, MixerCommand::PlayPhrase(phrase));
        } else if let Some(tone) = mechanic_tone {
            queue_note(
                audio,
                object.map_or(Note::centred(tone), |object| make_positional_note(tone, &object, game, view)),
            );
        }
        let Some(object) = object else { continue };
        let mut gain = 1.0;
        let tone = match kind {
            EventKind::AsteroidDestroyed if explosion_count == MAX_EXPLOSIONS_PER_TICK => continue,
            EventKind::AsteroidDestroyed => {
                explosion_count += 1;
                audio.explosion_load += 1.0;
                gain = (MAX_EXPLOSION_LOAD / audio.explosion_load).min(1.0).sqrt();
                if object.is_volatile() { &VOLATILE_EXPLOSION } else { &EXPLOSIONS[object.scale as usize] }
            }
            EventKind::SaucerDestroyed => &EXPLOSIONS[0],
            EventKind::ShipDestroyed => &SHIP_EXPLOSION,
            EventKind::ShipFired => &SHIP_FIRE,
            EventKind::SaucerFired => &SAUCER_FIRE,
            EventKind::ShipJumped => &HYPERSPACE_JUMP,
            EventKind::ShipEmerged => &SHIP_SPAWN,
            EventKind::BonusShip => &BONUS_SHIP,
            EventKind::PickupTaken => &PICKUP,
            _ => continue,
        };
        let note = make_positional_note(tone, &object, game, view);
        queue_note(audio, Note { gain: gain * note.gain, ..note });
    }
    if let Some(tone) = mechanics::select_chain_tone(game) {
        queue_note(audio, Note::centred(tone));
    }
    let is_song_playing = is_music_on && music::has_music(&game.rules);
    if !is_paused(game) && !is_song_playing {
        update_heartbeat(audio, game);
    }
}

/// Pans `tone` by the screen position of `source`, and attenuates it with distance when off screen.
fn make_positional_note(tone: &'static Tone, source: &SpaceObject, game: &Game, view: &View) -> Note {
    let screen_position = to_screen_position(view, game, source.position);
    Note {
        tone,
        pan: 0.8 * screen_position.x.clamp(-1.0, 1.0),
        gain: 1.0 / screen_position.x.abs().max(screen_position.y.abs()).max(1.0),
    }
}

fn update_heartbeat(audio: &mut AudioState, game: &Game) {
    audio.heartbeat_ticks_left = audio.heartbeat_ticks_left.saturating_sub(1);
    if audio.heartbeat_ticks_left == 0
        && game.pool.any(game.ranges.ships)
        && game.pool.any(game.ranges.asteroids)
    {
        queue_note(audio, Note::centred(&HEARTBEATS[usize::from(audio.next_heartbeat_is_high)]));
        let tempo_fraction = (to_seconds(game.tick - game.wave_start_tick) / 42.0).min(1.0);
        (audio.heartbeat_ticks_left, audio.next_heartbeat_is_high) =
            (to_ticks(lerp(0.85, 0.2, tempo_fraction).into()), !audio.next_heartbeat_is_high);
    }
}

/// Queues the state of every held channel, and the master `volume` (0 to 100). If `active_game` is `None`, every
/// channel is released.
///
/// The full state is sent in every frame, so a dropped command or a device change cannot leave a note stuck.
pub fn update_looping_sounds(audio: &mut AudioState, active_game: Option<(&Game, &View)>, volume: u32) {
    let mut notes = [None; HELD_CHANNEL_COUNT];
    if let Some((game, view)) = active_game.filter(|(game, _)| !game.over && !is_paused(game)) {
        let [ships @ .., large_saucer, small_saucer] = &mut notes;
        for (player, ship) in game.pool.live(game.ranges.ships) {
            ships[3 * player + 2] = (ship.kind_data == KindData::Shielded)
                .then(|| make_positional_note(&SHIELD, ship, game, view));
            for (layer, tone) in
                THRUST.iter().enumerate().filter(|_| game.players[player].held.contains(Button::Thrust))
            {
                ships[3 * player + layer] = Some(make_positional_note(tone, ship, game, view));
            }
        }
        for (_, saucer) in game.pool.live(game.ranges.saucers) {
            match saucer.scale {
                Scale::Small => *small_saucer = Some(make_positional_note(&SMALL_SAUCER, saucer, game, view)),
                _ => *large_saucer = Some(make_positional_note(&LARGE_SAUCER, saucer, game, view)),
            }
        }
    }
    audio
        .commands
        .retain(|command| !matches!(command, MixerCommand::SetHeldNote(..) | MixerCommand::SetVolume(_)));
    audio.commands.extend(
        notes.into_iter().enumerate().map(|(channel, note)| MixerCommand::SetHeldNote(channel, note)),
    );
    audio.commands.push(MixerCommand::SetVolume(to_gain(volume)));
}

/// Queues the state of the music, in every frame like the held channels. Queues the phrase for a high score when
/// `is_record_shown` becomes true.
pub fn update_music(audio: &mut AudioState, controls: MusicControls, is_record_shown: bool) {
    audio.commands.retain(|command| !matches!(command, MixerCommand::SetMusic(_)));
    if is_record_shown && !audio.was_record_shown {
        queue_command(audio, MixerCommand::PlayPhrase(&music::RECORD_PHRASE));
    }
    (audio.music, audio.was_record_shown) = (controls, is_record_shown);
    audio.commands.push(MixerCommand::SetMusic(controls));
}

/// Converts a `volume` from 0 to 100 to a gain. The square approximates perceived loudness.
pub fn to_gain(volume: u32) -> f32 {
    (volume * volume) as f32 / 10_000.0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::modes::CLASSIC;
    use crate::sim::SpaceObjectType::*;
    use crate::sim::testing::{
        self, collide_objects, insert_object, make_object, make_small_asteroid, new_game_with_ship, run_ticks,
    };

    fn collect_played_notes(audio: &mut AudioState, game: &Game) -> Vec<Note> {
        queue_event_sounds(audio, game, &View::new(game));
        audio
            .commands
            .drain(..)
            .filter_map(|command| if let MixerCommand::Play(note) = command { Some(note) } else { None })
            .collect()
    }

    fn collect_held_tones(game: &Game, is_running: bool) -> Vec<Tone> {
        let (mut audio, view) = (AudioState::default(), View::new(game));
        update_looping_sounds(&mut audio, is_running.then_some((game, &view)), 100);
        audio
            .commands
            .iter()
            .filter_map(|command| {
                if let MixerCommand::SetHeldNote(_, Some(note)) = command { Some(*note.tone) } else { None }
            })
            .collect()
    }

    #[test]
    fn explosion_tone_matches_scale_and_pan_matches_position() {
        let game =
            collide_objects(&CLASSIC, &[make_small_asteroid(256.0, 9.0), make_object(Missile, 256.0, 9.0)]);
        assert_eq!(
            collect_played_notes(&mut AudioState::default(), &game),
            [Note { tone: &EXPLOSIONS[2], pan: -0.4, gain: 1.0 }]
        );
    }

    #[test]
    fn explosion_limit_does_not_drop_ship_explosion() {
        let mut game =
            collide_objects(&CLASSIC, &[make_small_asteroid(9.0, 9.0), make_object(Ship, 9.0, 9.0)]);
        game.world.events.splice(..0, [game.world.events[0]; 1000]);
        let notes = collect_played_notes(&mut AudioState::default(), &game);
        assert_eq!((notes.len(), notes[2].tone), (3, &SHIP_EXPLOSION));
    }

    #[test]
    fn only_dense_explosions_are_attenuated() {
        let mut game =
            collide_objects(&CLASSIC, &[make_small_asteroid(256.0, 9.0), make_object(Missile, 256.0, 9.0)]);
        let (mut audio, events) = (AudioState::default(), game.events.clone());
        let gains = Vec::from_fn(120, |_| collect_played_notes(&mut audio, &game)[0].gain);
        assert!(gains[..4] == [1.0; 4] && (gains[119] - 0.4).abs() < 0.01, "{gains:?}");
        game.world.events.clear();
        (0..60).for_each(|_| _ = collect_played_notes(&mut audio, &game));
        game.world.events = events;
        assert_eq!(collect_played_notes(&mut audio, &game)[0].gain, 1.0);
    }

    #[test]
    fn heartbeat_alternates_accelerates_and_requires_ship_and_asteroid() {
        let (mut game, mut audio) = (new_game_with_ship(&CLASSIC), AudioState::default());
        let mut collect_heartbeats = |game: &mut Game, ticks| {
            let run_tick = |_| {
                run_ticks(game, 1);
                collect_played_notes(&mut audio, game).first().map(|note| (game.tick, note.tone))
            };
            (0..ticks).filter_map(run_tick).collect::<Vec<_>>()
        };
        assert_eq!(collect_heartbeats(&mut game, 10), []);
        insert_object(&mut game, make_small_asteroid(9.0, 9.0));
        let heartbeats = collect_heartbeats(&mut game, to_ticks(45.0));
        let intervals: Vec<_> = heartbeats.array_windows().map(|[last, next]| next.0 - last.0).collect();
        assert!(
            (101..=102).contains(&intervals[0]) && (23..=24).contains(&intervals[intervals.len() - 1]),
            "{intervals:?}"
        );
        assert!(heartbeats.array_windows().all(|[last, next]| last.1 != next.1));
        game.pool.remove(0);
        assert_eq!(collect_heartbeats(&mut game, 100), []);
    }

    #[test]
    fn pause_releases_all_held_notes_and_ship_removal_releases_thrust() {
        let mut game = new_game_with_ship(&CLASSIC);
        insert_object(&mut game, make_object(Saucer, 9.0, 9.0));
        testing::hold_button(&mut game, Button::Thrust, 1);
        assert_eq!(
            (collect_held_tones(&game, true), collect_held_tones(&game, false)),
            (vec![THRUST[0], THRUST[1], LARGE_SAUCER], vec![])
        );
        game.pool.remove(0);
        assert_eq!(collect_held_tones(&game, true), [LARGE_SAUCER]);
    }
}
