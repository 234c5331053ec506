//! Selects the sounds of the optional mechanics: chains, and an expedition's events.

use super::expedition_tones::*;
use super::synth::Tone;
use super::tones::MENU_MOVE;
use crate::sim::expedition::{EnemyKind, Upgrade};
use crate::sim::{Event, EventKind, Game, KindData, to_ticks};

/// The interval between the notes of a running chain.
const CHAIN_NOTE_INTERVAL_TICKS: u32 = to_ticks(0.1);
/// A smaller chain has no notes.
const MIN_CHAIN_SIZE: u32 = 16;
/// A smaller chain has no tally.
const MIN_TALLY_SIZE: u32 = 100;
/// A frequent sound does not repeat within this time, so that a late build does not drown the warnings.
const REPEAT_INTERVAL_TICKS: u32 = to_ticks(0.2);

/// The tick at which each frequent sound last played.
#[derive(Default)]
pub struct RepeatLimiter {
    upgrade_ticks: [u32; Upgrade::COUNT],
    hit_tick: u32,
    destruction_tick: u32,
}

/// Returns true, and updates `last_tick`, unless it is recent. It can be in the future after a seek or a new game.
fn try_repeat(last_tick: &mut u32, tick: u32) -> bool {
    let is_due = tick.abs_diff(*last_tick) >= REPEAT_INTERVAL_TICKS;
    if is_due {
        *last_tick = tick;
    }
    is_due
}

/// Returns the tone for an `event` of a chain or an expedition, if it has one.
pub fn select_event_tone(limiter: &mut RepeatLimiter, game: &Game, event: &Event) -> Option<&'static Tone> {
    let enemy_kind = event
        .object
        .and_then(|object| if let KindData::Enemy(kind) = object.kind_data { Some(kind) } else { None });
    let get_enemy_tone = |index: usize| enemy_kind.map(|kind| &ENEMY_TONES[kind as usize][index]);
    Some(match event.kind {
        EventKind::ChainEnded
            if game.mechanics.chains.records[usize::from(event.chain?)].size >= MIN_TALLY_SIZE =>
        {
            &CHAIN_TALLY
        }
        EventKind::Detonated => &DETONATION,
        EventKind::DetonatorCharged => &DETONATOR_CHARGED,
        EventKind::NearMiss => &NEAR_MISS,
        EventKind::OfferOpened => &OFFER,
        EventKind::OfferCursorMoved => &MENU_MOVE,
        EventKind::UpgradeTaken => &UPGRADE_TAKEN,
        EventKind::UpgradeActivated => {
            let index = event.upgrade? as usize;
            try_repeat(&mut limiter.upgrade_ticks[index], game.tick).then_some(&UPGRADE_TONES[index])?
        }
        EventKind::EnemyEntered => get_enemy_tone(0)?,
        EventKind::EnemyWarned => get_enemy_tone(1)?,
        EventKind::EnemyAttacked => get_enemy_tone(2)?,
        EventKind::EnemyHit if try_repeat(&mut limiter.hit_tick, game.tick) => &ENEMY_HIT,
        EventKind::EnemyDeflected if try_repeat(&mut limiter.hit_tick, game.tick) => &ENEMY_DEFLECTED,
        EventKind::EnemyDestroyed if enemy_kind == Some(EnemyKind::BossCore) => &BOSS_DESTROYED,
        EventKind::EnemyDestroyed if try_repeat(&mut limiter.destruction_tick, game.tick) => &ENEMY_DESTROYED,
        EventKind::BossPhaseStarted => &BOSS_PHASE,
        EventKind::GateOpened => &GATE_OPENED,
        EventKind::GateEntered => &GATE_ENTERED,
        EventKind::RunWon => &VICTORY,
        _ => return None,
    })
}

/// Returns the size of the largest running chain, or 0 if there is none.
pub fn find_largest_chain_size(game: &Game) -> u32 {
    let running_chains = game.mechanics.chains.records.iter().filter(|chain| chain.missile_count > 0);
    running_chains.map(|chain| chain.size).max().unwrap_or(0)
}

/// At a fixed interval, returns a note whose pitch rises with the size of the largest running chain.
pub fn select_chain_tone(game: &Game) -> Option<&'static Tone> {
    if !game.tick.is_multiple_of(CHAIN_NOTE_INTERVAL_TICKS) || crate::sim::expedition::is_paused(game) {
        return None;
    }
    let size = Some(find_largest_chain_size(game)).filter(|&size| size >= MIN_CHAIN_SIZE)?;
    // Three steps for every two doublings.
    let index = 1.5 * (size as f32 / MIN_CHAIN_SIZE as f32).log2();
    Some(&CHAIN_STEPS[(index as usize).min(CHAIN_STEPS.len() - 1)])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::modes::SWARM;
    use crate::sim::new_game;

    #[test]
    fn a_larger_chain_has_a_higher_note() {
        let mut game = new_game(&SWARM, 1, 1);
        let steps = [8, 16, 64, 100_000].map(|size| {
            let chain = &mut game.state.mechanics.chains.records[0];
            (chain.missile_count, chain.size) = (1, size);
            select_chain_tone(&game).and_then(|tone| CHAIN_STEPS.iter().position(|step| step == tone))
        });
        assert_eq!(steps, [None, Some(0), Some(3), Some(12)]);
    }

    #[test]
    fn an_upgrade_that_acts_in_every_tick_sounds_five_times_a_second() {
        let (mut game, mut limiter) = (new_game(&SWARM, 1, 1), RepeatLimiter::default());
        let event = Event { upgrade: Some(Upgrade::Arc), ..Event::new(EventKind::UpgradeActivated) };
        let tones = (1000..1120).filter_map(|tick| {
            game.state.tick = tick;
            select_event_tone(&mut limiter, &game, &event)
        });
        assert_eq!(tones.collect::<Vec<_>>(), [&UPGRADE_TONES[Upgrade::Arc as usize]; 5]);
    }
}
