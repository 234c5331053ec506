//! What a pilot has decided to do, and the buttons that do it.

use super::evasion::MAX_THRUST_ERROR_DEGREES;
use crate::math::turn_between;
use crate::sim::expedition::get_ship_rules;
use crate::sim::{Button, Buttons, Game, SpaceObject, TICK_SECONDS};

/// One tick's decision.
#[derive(Clone, Copy, Default)]
pub struct Intent {
    pub movement: Movement,
    /// The buttons that do not move the ship.
    pub buttons: Buttons,
}

/// How to move. Each angle is a heading.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Movement {
    #[default]
    Coast,
    Turn(f32),
    /// Turn, and thrust only below the speed that 0.35 s of thrust can cancel.
    Cruise(f32),
    /// Turn and thrust.
    Thrust(f32),
}

pub fn convert_to_buttons(game: &Game, ship: &SpaceObject, intent: Intent) -> Buttons {
    let rules = get_ship_rules(game);
    let (angle, may_thrust) = match intent.movement {
        Movement::Coast => return intent.buttons,
        Movement::Turn(angle) => (angle, false),
        Movement::Cruise(angle) => (angle, ship.velocity.length() < rules.thrust * 0.35),
        Movement::Thrust(angle) => (angle, true),
    };
    let (turn, dead_zone) = (turn_between(ship.angle, angle), rules.turn_rate * TICK_SECONDS * 0.6);
    (intent.buttons.with(Button::Left, turn < -dead_zone).with(Button::Right, turn > dead_zone))
        .with(Button::Thrust, may_thrust && turn.abs() < MAX_THRUST_ERROR_DEGREES)
}
