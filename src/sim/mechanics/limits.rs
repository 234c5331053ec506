//! Limits on time, shots and buttons, and wins at a score or a wave.

use super::expedition::Stage;
use crate::sim::controls::{Button, Controls};
use crate::sim::entities::score::total_score;
use crate::sim::event::{Event, EventKind, emit_event};
use crate::sim::game::World;
use crate::sim::hash::mix_words;
use crate::sim::rules::{AsteroidSpawnRules, LimitRules, Rules};
use crate::sim::state::{MAX_PLAYERS, ShipState};

/// What the limits count.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LimitState {
    /// Each player's shots so far, if shots are limited.
    shot_counts: [u32; MAX_PLAYERS],
    /// Whether the winning score or wave was reached.
    is_won: bool,
}

impl LimitState {
    pub(super) const INITIAL: Self = Self { shot_counts: [0; _], is_won: false };
}

/// Returns the ticks until the time limit, or `None` if there is none.
pub fn get_ticks_left(world: &World) -> Option<u32> {
    world.rules.limits.time_ticks.map(|time_ticks| time_ticks.saturating_sub(world.tick))
}

/// Returns the shots that a player can still fire, or `None` if there is no limit.
#[inline]
pub fn get_shots_left(world: &World, player_index: usize) -> Option<u32> {
    let fired_count = world.mechanics.limits.shot_counts[player_index];
    world.rules.limits.shot_count.map(|shot_count| shot_count.saturating_sub(fired_count))
}

/// Whether a game under `rules` can be won.
pub fn can_be_won(rules: &Rules) -> bool {
    rules.expedition.is_some() || rules.limits.win_score.is_some() || rules.limits.win_wave.is_some()
}

/// Whether the game is won, by its score, its wave or the defeat of its last boss.
pub fn is_game_won(world: &World) -> bool {
    world.mechanics.limits.is_won || world.mechanics.run.is_won()
}

/// Returns `controls` without the disabled buttons, and without fire for a player who has no shot left.
#[inline]
pub fn filter_controls(world: &World, controls: Controls) -> Controls {
    std::array::from_fn(|player_index| {
        let disabled = world.rules.limits.disabled_buttons;
        controls[player_index]
            .difference(disabled.with(Button::Fire, get_shots_left(world, player_index) == Some(0)))
    })
}

pub(super) fn count_shot(world: &mut World, player_index: usize) {
    if world.rules.limits.shot_count.is_some() {
        world.state.mechanics.limits.shot_counts[player_index] += 1;
    }
}

/// Ends the game if it is won, or out of time or shots. A win in the last tick counts.
#[inline]
pub(super) fn check_limits(world: &mut World) {
    let rules = &world.rules.limits;
    if *rules == LimitRules::NONE || world.over {
        return;
    }
    let is_won = rules.win_score.is_some_and(|score| total_score(world) >= score.into())
        || rules.win_wave.is_some_and(|wave| count_completed_waves(world) >= wave);
    if is_won && !is_game_won(world) {
        world.state.mechanics.limits.is_won = true;
        emit_event(world, Event::new(EventKind::RunWon));
    }
    if is_won || get_ticks_left(world) == Some(0) || is_out_of_shots(world) {
        end_game(world);
    }
}

/// A wave is complete when its last asteroid is gone, a level when its time is up, and a sector when its gate opens.
fn count_completed_waves(world: &World) -> u32 {
    let is_current_complete = match world.rules.asteroid_spawn {
        AsteroidSpawnRules::Waves(_) => !world.pool.any(world.ranges.asteroids),
        AsteroidSpawnRules::Belts(_) => matches!(world.mechanics.run.stage, Stage::GateOpen | Stage::Won),
    };
    world.wave.saturating_sub((!is_current_complete).into())
}

fn is_out_of_shots(world: &World) -> bool {
    let cannot_fire = |player_index| match get_shots_left(world, player_index) {
        Some(shot_count) => {
            shot_count == 0 || world.players[player_index].ship_state == ShipState::Eliminated
        }
        None => false,
    };
    world.ranges.ships.iter().all(cannot_fire) && !world.pool.any(world.ranges.ship_missiles())
}

/// The ships jump off the field for good, so that the game ends in the state in which any other does.
pub(super) fn end_game(world: &mut World) {
    for player_index in world.ranges.ships {
        if world.pool.is_active(player_index) {
            let ship = world.pool.remove(player_index);
            world.state.players[player_index].last_ship = Some(ship);
            emit_event(world, Event::with_object(EventKind::ShipJumped, ship));
        }
        let player = &mut world.state.players[player_index];
        player.ship_state = ShipState::Eliminated;
        player.respawn_timer.cancel();
        world.state.mechanics.run.loadouts[player_index].offer = None;
    }
    world.state.over = true;
    emit_event(world, Event::new(EventKind::GameOver));
}

/// Mixes the limits' state into `hash`, if there is any limit.
pub fn hash_limits(hash: u64, world: &World) -> u64 {
    if world.rules.limits == LimitRules::NONE {
        return hash;
    }
    let LimitState { shot_counts, is_won } = world.mechanics.limits;
    mix_words(mix_words(hash, shot_counts.map(u64::from)), [is_won.into()])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::modes::{ARCADE, CLASSIC, SWARM};
    use crate::sim::SpaceObjectType::*;
    use crate::sim::expedition::is_paused;
    use crate::sim::rules::ExpeditionRules;
    use crate::sim::testing::*;
    use crate::sim::{Buttons, Game, hash_game, new_game};

    fn new_limited_game(rules: &Rules, limits: LimitRules) -> Game {
        new_game_with_ship(&Rules { limits, ..*rules })
    }

    /// Returns an expedition on an empty field, whose sectors need no ore.
    fn new_run_without_ore(limits: LimitRules) -> Game {
        let mut rules = Rules { limits, ..crate::modes::EXPEDITION };
        rules.expedition = rules.expedition.map(|rules| ExpeditionRules { initial_ore: 0, ..rules });
        rules.asteroid.slots = 1;
        new_game(&rules, 1, 1)
    }

    #[test]
    fn the_time_limit_ends_the_game_once_in_its_exact_tick() {
        let limits = LimitRules { time_ticks: Some(400), ..LimitRules::NONE };
        let mut game = new_game(&Rules { limits, ..CLASSIC }, 2, 1);
        run_ticks(&mut game, 399);
        assert_eq!(
            (get_ticks_left(&game), game.over, collect_objects(&game, Ship).len()),
            (Some(1), false, 2)
        );
        assert_eq!(run_until_event(&mut game, EventKind::GameOver), 400);
        for _ in 0..1000 {
            run_ticks(&mut game, 1);
            assert!(game.over && !has_event(&game, EventKind::GameOver) && !game.pool.any(game.ranges.ships));
        }
        assert!(!is_game_won(&game));
    }

    #[test]
    fn the_time_limit_closes_an_offer() {
        let mut game = new_run_without_ore(LimitRules { time_ticks: Some(200), ..LimitRules::NONE });
        assert!(run_until_event(&mut game, EventKind::OfferOpened) < 200);
        assert_eq!(run_until_event(&mut game, EventKind::GameOver), 200);
        assert!(!is_paused(&game));
    }

    #[test]
    fn the_game_ends_when_the_last_shot_has_expired() {
        let mut game = new_limited_game(&CLASSIC, LimitRules { shot_count: Some(2), ..LimitRules::NONE });
        for expected in [1, 0, 0] {
            press_button(&mut game, Button::Fire);
            run_ticks(&mut game, 1);
            assert_eq!(get_shots_left(&game, 0), Some(expected));
        }
        let missiles = collect_objects(&game, Missile);
        assert_eq!((missiles.len(), game.over), (2, false));
        let expiry_tick = missiles[1].spawn_tick + CLASSIC.missile.life_ticks + 1;
        assert_eq!(run_until_event(&mut game, EventKind::GameOver), expiry_tick);
    }

    #[test]
    fn a_disabled_button_does_nothing_and_the_others_work() {
        let limits = LimitRules { disabled_buttons: Button::Thrust.into(), ..LimitRules::NONE };
        let mut game = new_limited_game(&ARCADE, limits);
        hold_button(&mut game, Button::Thrust, 10);
        assert_eq!((game.pool[0].velocity.length(), game.players[0].held), (0.0, Buttons::NONE));
        hold_button(&mut game, Button::Right, 10);
        assert!(game.pool[0].angle > 0.0);
    }

    #[test]
    fn reaching_the_score_wins() {
        let mut game = new_limited_game(&CLASSIC, LimitRules { win_score: Some(100), ..LimitRules::NONE });
        for (score, expected) in [(99, false), (100, true)] {
            game.state.players[0].score = score;
            run_ticks(&mut game, 1);
            assert_eq!([game.over, is_game_won(&game), has_event(&game, EventKind::RunWon)], [expected; 3]);
        }
    }

    #[test]
    fn a_wave_is_complete_when_its_last_asteroid_is_gone() {
        let limits = LimitRules { win_wave: Some(2), ..LimitRules::NONE };
        let mut game = new_game(&Rules { limits, ..CLASSIC }, 1, 1);
        for expected in [false, true] {
            run_until_event(&mut game, EventKind::WaveStarted);
            assert!(!game.over);
            let asteroids = game.ranges.asteroids;
            game.pool.retain(asteroids, |_| false);
            run_ticks(&mut game, 1);
            assert_eq!(is_game_won(&game), expected);
        }
    }

    #[test]
    fn a_level_is_complete_when_its_time_is_up_and_a_sector_when_its_gate_opens() {
        let limits = LimitRules { win_wave: Some(1), ..LimitRules::NONE };
        let mut rules = Rules { limits, ..SWARM };
        (rules.asteroid.slots, rules.saucer.slots) = (1, 0);
        let win_tick = run_until_event(&mut new_game(&rules, 1, 1), EventKind::RunWon);
        assert_eq!(win_tick, 1 + SWARM.belts().unwrap().level_ticks);

        let mut game = new_run_without_ore(limits);
        game.rules.expedition.as_mut().unwrap().offers_upgrades = false;
        run_until_event(&mut game, EventKind::GateOpened);
        assert!(game.over && is_game_won(&game));
    }

    #[test]
    fn the_shot_count_and_a_win_enter_the_hash() {
        let mut game = new_limited_game(&CLASSIC, LimitRules { shot_count: Some(2), ..LimitRules::NONE });
        let initial_hash = hash_game(&game);
        count_shot(&mut game, 0);
        assert_ne!(hash_game(&game), initial_hash);
        let unwon_hash = hash_game(&game);
        game.state.mechanics.limits.is_won = true;
        assert_ne!(hash_game(&game), unwon_hash);
    }
}
