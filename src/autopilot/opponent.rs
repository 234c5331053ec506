//! The other ship in a match: the threats that it adds, and closing in on it.

use super::intent::Movement;
use super::perception::ThreatList;
use super::targeting::Target;
use crate::math::wrapped_offset;
use crate::sim::{Game, SpaceObject, SpaceObjectType, get_opponent_index, to_seconds};

/// Covers the kill radii, and the ship's own acceleration toward a missile.
const EXPIRY_MARGIN_SECONDS: f32 = 0.1;
/// The ship closes to this distance, at which the opponent has little time to evade a missile.
const ENGAGEMENT_DISTANCE: f32 = 250.0;
const MAX_CLOSING_SPEED: f32 = 100.0;

/// Lists the opponent's ship, and each of its missiles that will not expire before its closest approach to `ship`.
pub fn list_opponent_objects<'a>(
    game: &'a Game,
    ship: &'a SpaceObject,
) -> impl Iterator<Item = &'a SpaceObject> {
    let opponent = get_opponent_index(ship.owner.into());
    let can_reach = |missile: &&SpaceObject| {
        let offset = wrapped_offset(missile.position, ship.position, game.rules.field);
        let velocity = missile.velocity - ship.velocity;
        let ticks_left = game.rules.missile.life_ticks.saturating_sub(game.tick - missile.spawn_tick);
        offset.dot(velocity) < velocity.dot(velocity) * (to_seconds(ticks_left) + EXPIRY_MARGIN_SECONDS)
    };
    let missiles = game.pool.live(game.ranges.player_missiles[opponent]).map(|(_, missile)| missile);
    missiles.filter(can_reach).chain(game.pool.get(opponent))
}

/// Returns thrust toward `target` if it is the opponent, and beyond [`ENGAGEMENT_DISTANCE`].
pub fn plan_approach(ship: &SpaceObject, threats: &ThreatList, target: Target) -> Option<Movement> {
    let threat = &threats.as_slice()[target.index];
    let distance = threat.offset.length();
    let closing_speed = (ship.velocity - threat.velocity).dot(threat.offset) / distance;
    (threat.kind == SpaceObjectType::Ship
        && distance > ENGAGEMENT_DISTANCE
        && closing_speed < MAX_CLOSING_SPEED)
        .then_some(Movement::Thrust(target.angle))
}

#[cfg(test)]
mod tests {
    use crate::autopilot::compute_player_buttons;
    use crate::modes::VERSUS;
    use crate::sim::SpaceObjectType::*;
    use crate::sim::testing::*;
    use crate::sim::{Buttons, SpaceObject, step, to_ticks};

    /// Returns both scores after the autopilot flies the first ship for 3 s against `object`, which is the opponent's.
    fn play_against(object: SpaceObject) -> [u64; 2] {
        let mut game = new_multiplayer_game_without_spawns(&VERSUS, 2);
        insert_object(&mut game, make_object(Ship, 500.0, 300.0));
        insert_object(&mut game, SpaceObject { owner: 1, ..object });
        for _ in 0..to_ticks(3.0) {
            let buttons = compute_player_buttons(&game, 0);
            step(&mut game, [buttons, Buttons::NONE]);
        }
        [0, 1].map(|index| game.players[index].score)
    }

    #[test]
    fn intercepts_a_crossing_opponent() {
        assert_eq!(play_against(with_velocity(make_object(Ship, 100.0, 200.0), 0.0, 120.0)), [1, 0]);
    }

    #[test]
    fn evades_a_missile_from_ahead_or_from_the_side() {
        assert_eq!(play_against(with_velocity(make_object(Missile, 900.0, 300.0), -492.0, 0.0)), [0, 0]);
        assert_eq!(play_against(with_velocity(make_object(Missile, 500.0, 50.0), 0.0, 492.0)), [0, 0]);
    }
}
