//! Points, and the ships that they earn.

use super::ship::get_latest_ship;
use crate::sim::event::{Cause, Event, EventKind, emit_event};
use crate::sim::game::World;
use crate::sim::mechanics;
use crate::sim::object::{SpaceObject, SpaceObjectType};

/// Returns the sum of all players' scores.
pub fn total_score(world: &World) -> u64 {
    world.players.iter().fold(0, |total, player| total.saturating_add(player.score))
}

/// Returns the highest score of any player, which sets the saucers' size and accuracy.
pub fn get_highest_score(world: &World) -> u64 {
    world.players.iter().map(|player| player.score).max().unwrap_or(0)
}

/// Awards the points for `target`, an asteroid or a saucer, if `attacker` scores. Emits the target's event.
pub fn score_hit(world: &mut World, attacker: &SpaceObject, target: &SpaceObject) {
    let (kind, base_points) = match target.kind {
        SpaceObjectType::Saucer => {
            (EventKind::SaucerDestroyed, world.rules.saucer.get_size(target.scale).points)
        }
        _ => (EventKind::AsteroidDestroyed, world.rules.asteroid.get_size(target.scale).points),
    };
    award_points(world, attacker, Event::with_object(kind, *target), base_points);
}

/// Awards `base_points`, times the multiplier, if `attacker` scores. Emits `event` with the result.
pub fn award_points(world: &mut World, attacker: &SpaceObject, event: Event, base_points: u32) {
    let can_score = match attacker.kind {
        SpaceObjectType::Missile => true,
        SpaceObjectType::Ship => world.rules.ship.ramming_scores,
        _ => false,
    };
    let multiplier =
        if can_score && !world.over { mechanics::get_score_multiplier(world, attacker) } else { 0 };
    let (player, points) =
        ((multiplier > 0).then_some(attacker.owner), u64::from(base_points) * u64::from(multiplier));
    if let Some(player) = player {
        add_score(world, player, points);
    }
    let cause = Some(Cause::Collision(attacker.kind));
    emit_event(world, Event { player, points, cause, ..event });
}

fn add_score(world: &mut World, owner: u8, points: u64) {
    let player = &mut world.state.players[usize::from(owner)];
    let old_score = player.score;
    player.score = old_score.saturating_add(points);
    let count_bonuses = |score: u64| score.checked_div(world.rules.ship.bonus_points.into()).unwrap_or(0);
    let earned_count = count_bonuses(player.score) - count_bonuses(old_score);
    if earned_count > 0 {
        award_ships(world, owner, earned_count.try_into().unwrap_or(u32::MAX));
    }
}

pub fn award_ships(world: &mut World, owner: u8, ship_count: u32) {
    let player = &mut world.state.players[usize::from(owner)];
    player.spare_ships = player.spare_ships.saturating_add(ship_count);
    let object = get_latest_ship(world, owner.into());
    emit_event(world, Event { object, player: Some(owner), ..Event::new(EventKind::BonusShip) });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::modes::CLASSIC;
    use crate::sim::SpaceObjectType::*;
    use crate::sim::testing::*;
    use crate::sim::{Scale, new_game};

    #[test]
    fn points_in_one_tick_add_up_and_a_new_game_starts_from_nothing() {
        let mut game = new_game(&CLASSIC, 1, 1);
        add_score(&mut game, 0, 15);
        add_score(&mut game, 0, 27);
        assert_eq!(total_score(&game), 42);
        crate::sim::reset_game(&mut game, 1);
        assert_eq!(total_score(&game), 0);
    }

    #[test]
    fn smaller_asteroids_are_worth_more() {
        let points = |scale| {
            let asteroid = SpaceObject { scale, ..make_object(Asteroid, 9.0, 9.0) };
            total_score(&collide_objects(&CLASSIC, &[asteroid, make_object(Missile, 9.0, 9.0)]))
        };
        assert_eq!([Scale::Large, Scale::Medium, Scale::Small].map(points), [20, 50, 100]);
    }

    #[test]
    fn ramming_scores_nothing_in_classic() {
        for target in [Asteroid, Saucer] {
            assert_eq!(
                total_score(&collide_objects(
                    &CLASSIC,
                    &[make_object(target, 9.0, 9.0), make_object(Ship, 9.0, 9.0)]
                )),
                0
            );
        }
    }

    #[test]
    fn the_score_never_wraps_and_classic_gives_no_bonus_ships() {
        let mut game = new_game(&CLASSIC, 2, 1);
        for owner in [0, 0, 1] {
            add_score(&mut game, owner, u64::MAX);
        }
        assert_eq!((total_score(&game), game.players[0].spare_ships), (u64::MAX, 4));
    }

    #[test]
    fn the_score_is_final_once_the_game_is_over() {
        let mut game = new_game(&CLASSIC, 1, 1);
        game.state.over = true;
        score_hit(&mut game, &make_object(Missile, 0.0, 0.0), &make_object(Asteroid, 0.0, 0.0));
        assert_eq!(total_score(&game), 0);
    }
}
