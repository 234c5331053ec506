//! Selects the song, its intensity and the phrases that suit a game.

mod instruments;
mod parts;
mod phrases;
mod songs;

pub use phrases::RECORD_PHRASE;

use super::synth::{MusicControls, Song, Tone};
use crate::sim::expedition::{get_boss_status, get_pressure, is_paused};
use crate::sim::rules::Rules;
use crate::sim::{EventKind, Game, is_game_won};
use parts::MAX_INTENSITY;
use phrases::{GAME_OVER_PHRASE, UPGRADE_PHRASE, WIN_PHRASE};
use songs::{BOSS_THEME, FIELD_THEMES, TITLE_THEME};

/// An expedition has a boss at this interval, so each theme lasts from one boss to the next.
const WAVES_PER_THEME: u32 = 4;
/// A running chain adds one level of intensity at each of these sizes.
const CHAIN_SIZE_THRESHOLDS: [u32; 2] = [16, 200];
/// Saucers and enemies add one level of intensity at each of these counts.
const THREAT_COUNT_THRESHOLDS: [u32; 2] = [1, 5];
/// A saucer's siren is continuous, so the music ducks only under its start.
const SAUCER_WARNING_SECONDS: f32 = 1.0;
/// A shorter warning repeats too often to duck the music.
const MIN_WARNING_SECONDS: f32 = 0.3;

/// The music of the menus.
pub const MENU_MUSIC: MusicControls =
    MusicControls { song: Some(&TITLE_THEME), intensity: 2, is_paused: false, volume: 1.0 };

/// Whether a song plays during a game. Its layers follow chains, so rules without chains have only the heartbeat.
pub fn has_music(rules: &Rules) -> bool {
    rules.chain.is_some()
}

/// Returns the music for the current tick of `game`, at full volume.
pub fn select_game_music(game: &Game) -> MusicControls {
    let song = if get_boss_status(game).is_some() {
        &BOSS_THEME
    } else {
        FIELD_THEMES[(game.wave.saturating_sub(1) / WAVES_PER_THEME) as usize % FIELD_THEMES.len()]
    };
    let is_running = !game.over && !is_game_won(game);
    MusicControls {
        song: (has_music(&game.rules) && is_running).then_some(song),
        intensity: compute_intensity(game),
        is_paused: false,
        volume: 1.0,
    }
}

/// Returns 0 while no ship is flying, and otherwise 1 plus the levels for danger and for the largest running chain.
fn compute_intensity(game: &Game) -> u8 {
    if is_paused(game) || !game.pool.any(game.ranges.ships) {
        return 0;
    }
    let count_levels = |thresholds: [u32; 2], value| thresholds.partition_point(|&min| min <= value) as u8;
    let threat_count = game.pool.count(game.ranges.saucers) + game.pool.count(game.ranges.enemies);
    let threat_level = get_boss_status(game)
        .map_or(count_levels(THREAT_COUNT_THRESHOLDS, threat_count), |status| 1 + status.phase);
    let is_critical = get_pressure(game) >= 1.0 || game.players.iter().all(|player| player.spare_ships == 0);
    let chain_level = count_levels(CHAIN_SIZE_THRESHOLDS, super::mechanics::find_largest_chain_size(game));
    (1 + threat_level + u8::from(is_critical) + chain_level).min(MAX_INTENSITY)
}

/// Returns the phrase for an event of `kind`, if it has one.
pub fn select_phrase(game: &Game, kind: EventKind) -> Option<&'static Song> {
    match kind {
        EventKind::UpgradeTaken => Some(&UPGRADE_PHRASE),
        EventKind::RunWon => Some(&WIN_PHRASE),
        EventKind::GameOver if !is_game_won(game) => Some(&GAME_OVER_PHRASE),
        _ => None,
    }
}

/// Returns how long the music ducks under an event of `kind` that sounds `tone`, if the event is a warning.
pub fn get_warning_seconds(kind: EventKind, tone: Option<&Tone>) -> Option<f32> {
    match kind {
        EventKind::SaucerEntered => Some(SAUCER_WARNING_SECONDS),
        EventKind::EnemyEntered | EventKind::EnemyWarned | EventKind::BossPhaseStarted => {
            Some(tone?.seconds).filter(|&seconds| seconds >= MIN_WARNING_SECONDS)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests;
