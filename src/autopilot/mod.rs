//! Computer players: functions from a game to the buttons to hold.
//!
//! The autopilot is stateless and does not read the random stream. In each tick it collects nearby threats
//! (`perception.rs`), selects a target and an intercept heading (`targeting.rs`), evades the threats that it cannot
//! destroy in time (`evasion.rs`), and converts that intent to buttons (`intent.rs`). In an expedition it also has a
//! destination (`navigation.rs`) and chooses upgrades (`cards.rs`), and in a match it hunts the other ship
//! (`opponent.rs`). The novice and the partner add a delay and noise to it (`reaction.rs`).

mod cards;
mod evasion;
mod intent;
mod navigation;
mod novice;
mod opponent;
mod partner;
mod perception;
mod reaction;
mod targeting;

pub use cards::{CardPolicy, move_cursor_and_confirm};
pub use novice::{Novice, compute_novice_controls};
pub use partner::{PARTNER_INDEX, PartnerState, Strength, apply_partner_buttons, compute_partner_buttons};

use crate::math::{heading, wrapped_offset};
use crate::sim::expedition::is_paused;
use crate::sim::{Button, Buttons, Controls, Game, SpaceObject, TICKS_PER_SECOND, get_shots_left};
use intent::{Intent, Movement, convert_to_buttons};
use perception::find_threats;

/// The autopilot ignores pickups beyond this distance, in field units.
const MAX_PICKUP_DISTANCE: f32 = 900.0;

/// How the autopilot plays an expedition. The default is its best play.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Strategy {
    /// How it chooses a card.
    pub card_policy: CardPolicy,
    /// Whether it detonates as soon as it is charged, instead of flying to a seam.
    pub detonates_at_once: bool,
}

/// The baseline strategy: holds left, and fires four times a second. It chooses cards as the autopilot does.
pub fn spin_and_fire(game: &Game) -> Buttons {
    if is_paused(game) {
        return cards::choose_card(game, 0, CardPolicy::Best);
    }
    Buttons::from(Button::Left).with(Button::Fire, game.tick.is_multiple_of(TICKS_PER_SECOND / 4))
}

/// Returns the autopilot's buttons for every player.
pub fn compute_autopilot_controls(game: &Game) -> Controls {
    std::array::from_fn(|player| compute_player_buttons(game, player))
}

/// Returns the buttons that the autopilot holds for `player` in the next tick.
pub fn compute_player_buttons(game: &Game, player: usize) -> Buttons {
    compute_strategy_buttons(game, player, Strategy::default())
}

/// Returns the buttons that the autopilot holds for `player` in the next tick, under `strategy`.
pub fn compute_strategy_buttons(game: &Game, player: usize, strategy: Strategy) -> Buttons {
    if is_paused(game) {
        return cards::choose_card(game, player, strategy.card_policy);
    }
    get_ship(game, player)
        .map_or(Buttons::NONE, |ship| convert_to_buttons(game, ship, decide_intent(game, ship, strategy)))
}

fn get_ship(game: &Game, player: usize) -> Option<&SpaceObject> {
    game.pool.get(player).filter(|_| player < game.players.len())
}

fn decide_intent(game: &Game, ship: &SpaceObject, strategy: Strategy) -> Intent {
    let threats = find_threats(game, ship);
    let has_gun = !game.rules.limits.disabled_buttons.contains(Button::Fire)
        && get_shots_left(game, ship.owner.into()) != Some(0);
    // Without a target, it evades each threat that it would otherwise shoot.
    let target = targeting::select_target(game, ship, &threats).filter(|_| has_gun);
    let is_threatened = target.is_some_and(|target| target.is_urgent);
    let errand = find_pickup_heading(game, ship)
        .map(Movement::Cruise)
        .or_else(|| navigation::plan_movement(game, ship, strategy))
        .or_else(|| opponent::plan_approach(ship, &threats, target?));
    let movement = match (evasion::choose_escape_heading(game, ship, &threats, target), errand, target) {
        (Some(angle), ..) => Movement::Thrust(angle),
        (_, Some(movement), _) if !is_threatened => movement,
        (.., Some(target)) if target.in_range => Movement::Turn(target.angle),
        (.., Some(target)) => Movement::Cruise(target.angle),
        // With a scrolling view, targets may lie beyond the perception range, so keep moving.
        _ if game.rules.view_height.is_some() => Movement::Cruise(ship.angle),
        _ => Movement::Coast,
    };
    // Without `reload_ticks` there is no auto-fire, so each shot needs a new button press.
    let held = game.players[usize::from(ship.owner)].held;
    let can_fire = game.rules.ship.reload_ticks.is_some() || !held.contains(Button::Fire);
    let fire = can_fire && targeting::would_hit_target(game, ship, &threats);
    let shield = game.rules.shield().is_some() && evasion::is_collision_imminent(ship, &threats);
    let detonate = !held.contains(Button::Detonate) && navigation::should_detonate(game, ship, strategy);
    let buttons = Buttons::NONE
        .with(Button::Fire, fire)
        .with(Button::Hyperspace, shield)
        .with(Button::Detonate, detonate);
    Intent { movement, buttons }
}

/// Returns the heading to the nearest pickup within `MAX_PICKUP_DISTANCE`, corrected for the ship's velocity.
fn find_pickup_heading(game: &Game, ship: &SpaceObject) -> Option<f32> {
    let offsets = game
        .pool
        .live(game.ranges.pickups)
        .map(|(_, pickup)| wrapped_offset(ship.position, pickup.position, game.rules.field));
    let nearest = offsets.min_by(|a, b| a.length().total_cmp(&b.length()))?;
    (nearest.length() < MAX_PICKUP_DISTANCE).then(|| heading(nearest - ship.velocity * 0.4))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::modes::{ARCADE, CLASSIC};
    use crate::sim::SpaceObjectType::*;
    use crate::sim::testing::*;
    use crate::sim::{EventKind, step};

    /// Runs the autopilot for 480 ticks. Returns the number of ticks in which the ship fired.
    fn run_autopilot(game: &mut Game) -> usize {
        let step_and_check_fired = |_: &u32| {
            let controls = compute_autopilot_controls(game);
            step(game, controls);
            has_event(game, EventKind::ShipFired)
        };
        (0..480).filter(step_and_check_fired).count()
    }

    #[test]
    fn intercepts_crossing_asteroid_with_one_missile() {
        for rules in [&CLASSIC, &ARCADE] {
            let mut game = new_game_with_ship(rules);
            insert_object(&mut game, with_velocity(make_small_asteroid(600.0, 200.0), -90.0, 10.0));
            assert_eq!((run_autopilot(&mut game), game.players[0].score), (1, 100));
        }
    }

    #[test]
    fn evades_saucer_missile_without_firing() {
        let mut game = new_game_with_ship(&CLASSIC);
        insert_object(&mut game, with_velocity(make_object(SaucerMissile, 812.0, 512.0), -166.0, 0.0));
        assert_eq!((run_autopilot(&mut game), game.pool[0].spawn_tick), (0, 2));
        assert!(game.pool.is_active(0));
    }

    #[test]
    fn returns_no_buttons_without_ship_or_threats() {
        for game in [new_game_without_spawns(&CLASSIC), new_game_with_ship(&CLASSIC)] {
            assert_eq!(compute_autopilot_controls(&game), Controls::default());
        }
    }
}
