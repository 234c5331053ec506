//! Steering toward a direction, and autofire. Both only hold ordinary buttons, so the simulation cannot tell them
//! from a keyboard.

use crate::math::{Vec2, heading, turn_between};
use crate::sim::expedition::{get_ship_rules, is_paused};
use crate::sim::{Button, Buttons, Game, to_seconds, to_ticks};

/// The heading error, in ticks of turning, that is left uncorrected. Above 0.5, a turn never causes a turn back.
const STEERING_TOLERANCE_TICKS: f32 = 0.75;
/// Five presses a second, which a player can match by hand.
const AUTOFIRE_INTERVAL_TICKS: u32 = to_ticks(0.2);

/// When Fire is pressed repeatedly for the player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Autofire {
    /// Never.
    #[default]
    Off,
    /// While the player holds Fire.
    Hold,
    /// At all times.
    Always,
}

impl Autofire {
    /// Every variant, in declaration order.
    pub const ALL: [Self; 3] = [Self::Off, Self::Hold, Self::Always];

    /// Returns the screen label.
    pub fn label(self) -> &'static str {
        ["off", "while held", "always"][self as usize]
    }
}

/// Which assists are enabled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Assists {
    /// Whether the first player's ship turns toward the pointer.
    pub mouse_steering: bool,
    /// Whether a ship turns toward the direction of its gamepad's stick.
    pub stick_steering: bool,
    /// When Fire repeats.
    pub autofire: Autofire,
}

/// One player's autofire phase.
#[derive(Clone, Copy, Debug, Default)]
pub struct AutofireTimer {
    firing_ticks: u32,
}

/// Returns `held` with steering toward `aim` and autofire applied, for one tick of the player at `player_index`.
/// Neither applies during an offer, where the buttons choose a card.
pub fn apply_assists(
    game: &Game,
    player_index: usize,
    held: Buttons,
    aim: Option<Vec2>,
    autofire: Autofire,
    timer: &mut AutofireTimer,
) -> Buttons {
    if is_paused(game) {
        return held;
    }
    let rules = get_ship_rules(game);
    let held = match (game.pool.get(player_index), aim) {
        (Some(ship), Some(aim)) => {
            apply_steering(held, turn_between(ship.angle, heading(aim)), rules.turn_rate)
        }
        _ => held,
    };
    apply_autofire(held, autofire, rules.reload_ticks.is_some(), timer)
}

/// Adds the turn button that reduces `error_degrees`, unless `held` has a turn button already.
fn apply_steering(held: Buttons, error_degrees: f32, turn_rate: f32) -> Buttons {
    if held.contains(Button::Left) || held.contains(Button::Right) {
        return held;
    }
    let tolerance = STEERING_TOLERANCE_TICKS * turn_rate * to_seconds(1);
    held.with(Button::Left, error_degrees < -tolerance).with(Button::Right, error_degrees > tolerance)
}

/// Holds Fire, and releases it for the last tick of each interval. If `has_reload`, a held button repeats by itself,
/// and a new press would bypass the reload time, so it is not released.
fn apply_autofire(held: Buttons, autofire: Autofire, has_reload: bool, timer: &mut AutofireTimer) -> Buttons {
    let is_firing =
        autofire == Autofire::Always || (autofire == Autofire::Hold && held.contains(Button::Fire));
    timer.firing_ticks = if is_firing { timer.firing_ticks + 1 } else { 0 };
    if is_firing && !has_reload && timer.firing_ticks.is_multiple_of(AUTOFIRE_INTERVAL_TICKS) {
        held.difference(Button::Fire.into())
    } else {
        held.with(Button::Fire, is_firing)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::direction;
    use crate::modes::CLASSIC;
    use crate::sim::step;
    use crate::sim::testing::new_game_with_ship;

    #[test]
    fn steering_takes_the_shorter_turn_and_stops_without_reversing() {
        let step_degrees = CLASSIC.ship.turn_rate * to_seconds(1);
        for target in (-179..180).step_by(7).map(|degrees| degrees as f32) {
            let (mut game, mut timer) = (new_game_with_ship(&CLASSIC), AutofireTimer::default());
            let turn_button = if target < 0.0 { Button::Left } else { Button::Right };
            let presses = [(); 120].map(|()| {
                let buttons = apply_assists(
                    &game,
                    0,
                    Buttons::NONE,
                    Some(direction(target)),
                    Autofire::Off,
                    &mut timer,
                );
                step(&mut game, [buttons, Buttons::NONE]);
                buttons
            });
            let turn_tick_count =
                presses.iter().take_while(|&&buttons| buttons == turn_button.into()).count();
            assert!(presses[turn_tick_count..].iter().all(|&buttons| buttons == Buttons::NONE), "{target}");
            assert!(turn_between(game.pool[0].angle, target).abs() < step_degrees, "{target}");
        }
    }

    #[test]
    fn a_turn_key_overrides_steering() {
        assert_eq!(apply_steering(Button::Left.into(), 90.0, 250.0), Button::Left.into());
    }

    #[test]
    fn autofire_presses_five_times_a_second_unless_the_rules_reload() {
        for (autofire, is_held, has_reload, expected_press_count) in [
            (Autofire::Off, true, false, 1),
            (Autofire::Hold, false, false, 0),
            (Autofire::Hold, true, false, 5),
            (Autofire::Always, false, false, 5),
            (Autofire::Always, false, true, 1),
        ] {
            let (held, mut timer) = (Buttons::NONE.with(Button::Fire, is_held), AutofireTimer::default());
            let mut was_pressed = false;
            let presses = (0..to_ticks(1.0)).filter(|_| {
                let is_pressed =
                    apply_autofire(held, autofire, has_reload, &mut timer).contains(Button::Fire);
                !std::mem::replace(&mut was_pressed, is_pressed) && is_pressed
            });
            assert_eq!(presses.count(), expected_press_count, "{autofire:?} {is_held} {has_reload}");
        }
    }
}
