//! The shield, which is raised by the hyperspace button, by a respawn or by a large chain.

use super::tether::compute_overshoot;
use crate::math::wrap;
use crate::sim::entities::respawn::{new_spare_ship, spawn_spare_ship};
use crate::sim::game::World;
use crate::sim::object::{KindData, kill_radius, ship_radius};
use crate::sim::rules::{Rules, ShieldRules};
use crate::sim::timer::Timer;

/// One player's shield.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShieldState {
    /// From 0 to 1.
    pub charge: f32,
    /// Counts while the shield is up at no cost after a respawn.
    pub respawn_timer: Timer,
    /// Whether the button is holding the shield up.
    pub(in crate::sim) is_raised: bool,
}

impl ShieldState {
    pub(super) const INITIAL: Self = Self { charge: 1.0, respawn_timer: Timer::IDLE, is_raised: false };
}

/// The kill radius of a shielded ship.
pub fn shield_radius(rules: &Rules) -> f32 {
    let spawn_shield_radius = rules.versus.map_or(0.0, |versus| versus.spawn_shield_radius);
    rules.shield().map_or(spawn_shield_radius, |shield| shield.radius).max(ship_radius(&rules.ship))
}

/// Drains or recharges the shield of an active ship, and raises or lowers it.
pub fn update_shield(
    world: &mut World,
    rules: &ShieldRules,
    player_index: usize,
    is_pressed: bool,
    is_held: bool,
) {
    let (tick, mechanics) = (world.tick, &mut world.state.mechanics);
    let shield = &mut mechanics.shields[player_index];
    let is_free =
        shield.respawn_timer.is_counting(tick) || mechanics.chains.large_chain_timer.is_counting(tick);
    // A drained shield stays down until the next press, or it would toggle as it recharges.
    shield.is_raised =
        (is_pressed || shield.is_raised) && is_held && shield.charge * rules.drain_ticks as f32 > 0.5;
    let charge_delta = if shield.is_raised && !is_free {
        -1.0 / rules.drain_ticks as f32
    } else {
        1.0 / rules.recharge_ticks as f32
    };
    shield.charge = (shield.charge + charge_delta).clamp(0.0, 1.0);
    let is_shielded = is_free || shield.is_raised;
    set_ship_shielded(world, player_index, is_shielded);
}

pub(super) fn set_ship_shielded(world: &mut World, player_index: usize, is_shielded: bool) {
    let ship = world.pool.get_mut(player_index);
    ship.kind_data = if is_shielded { KindData::Shielded } else { KindData::None };
    ship.cached_kill_radius = kill_radius(&world.rules, ship);
}

/// Spawns a spare ship where the last one was destroyed, shielded instead of waiting for safety.
pub fn respawn_with_shield(world: &mut World, rules: &ShieldRules, player_index: usize) {
    let mut ship = new_spare_ship(world, player_index);
    if let Some(last_ship) = world.players[player_index].last_ship {
        let overshoot = compute_overshoot(world, player_index, last_ship.position);
        ship.position = wrap(last_ship.position - overshoot, world.rules.field);
    }
    world.state.mechanics.shields[player_index].respawn_timer =
        Timer::after(world.tick, rules.after_respawn_ticks);
    spawn_spare_ship(world, ship);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::vec2;
    use crate::sim::Game;
    use crate::sim::SpaceObjectType::*;
    use crate::sim::testing::*;
    use crate::sim::{Button, EventKind, Timer, to_ticks};

    fn is_shielded(game: &Game) -> bool {
        game.pool.is_active(0) && game.pool[0].kind_data == KindData::Shielded
    }

    fn new_game_after_respawn_shield() -> Game {
        let mut game = new_game_with_ship(&SWARM_WITHOUT_BELTS);
        run_ticks(&mut game, to_ticks(3.1));
        game
    }

    #[test]
    fn a_shield_destroys_and_scores_what_it_touches_and_stops_missiles() {
        let mut game = new_game_after_respawn_shield();
        let position = game.pool[0].position + vec2(27.0, 0.0);
        for hazard in [
            make_small_asteroid(position.x, position.y),
            make_object(Saucer, position.x, position.y + 30.0),
            make_object(SaucerMissile, position.x - 50.0, position.y),
        ] {
            insert_object(&mut game, hazard);
        }
        press_button(&mut game, Button::Hyperspace);
        assert_eq!((collect_objects(&game, Splat).len(), game.players[0].score), (2, 1100));
        assert!(is_shielded(&game) && collect_objects(&game, SaucerMissile).is_empty());
    }

    #[test]
    fn a_drained_shield_stays_down_until_the_next_press_and_recharges() {
        let (mut game, rules) = (new_game_after_respawn_shield(), *SWARM_WITHOUT_BELTS.shield().unwrap());
        hold_button(&mut game, Button::Hyperspace, rules.drain_ticks);
        assert!(is_shielded(&game));
        for _ in 0..rules.recharge_ticks / 2 {
            press_button(&mut game, Button::Hyperspace);
            assert!(!is_shielded(&game));
        }
        assert!((game.mechanics.shields[0].charge - 0.5).abs() < 0.01);
        run_ticks(&mut game, 1);
        press_button(&mut game, Button::Hyperspace);
        assert!(is_shielded(&game));
    }

    #[test]
    fn a_ship_returns_after_2_seconds_where_it_was_lost_and_is_shielded_for_3() {
        let mut game = new_game_after_respawn_shield();
        game.pool.get_mut(0).position = vec2(300.0, 400.0);
        insert_object(&mut game, make_small_asteroid(300.0, 400.0));
        let destroyed_tick = run_until_event(&mut game, EventKind::ShipDestroyed);
        insert_object(&mut game, make_small_asteroid(300.0, 400.0));
        assert_eq!(
            (run_until_event(&mut game, EventKind::ShipEmerged) - destroyed_tick, game.pool[0].position),
            (241, vec2(300.0, 400.0))
        );
        run_ticks(&mut game, 360);
        assert!(is_shielded(&game));
        run_ticks(&mut game, 1);
        assert!(!is_shielded(&game) && game.pool.is_active(0));
    }

    #[test]
    fn a_large_chain_shields_the_ship_without_draining_its_charge() {
        let mut game = new_game_after_respawn_shield();
        game.state.mechanics.chains.large_chain_timer = Timer::after(game.tick, 120);
        hold_button(&mut game, Button::Hyperspace, 100);
        run_ticks(&mut game, 20);
        assert!(is_shielded(&game) && game.mechanics.shields[0].charge == 1.0);
    }
}
