//! A match between two ships: hits on each other, kills, respawns, the winner and the supply of asteroids.

use super::limits::end_game;
use super::shield::set_ship_shielded;
use super::tether::compute_overshoot;
use crate::math::{Vec2, heading, vec2, wrap};
use crate::sim::collision::is_hit;
use crate::sim::entities::ship::{hit_ship, new_ship, spawn_ship};
use crate::sim::entities::wave::{find_edge_position, spawn_large_asteroid};
use crate::sim::event::{Event, EventKind, emit_event};
use crate::sim::game::World;
use crate::sim::object::{Scale, SpaceObject, SpaceObjectType};
use crate::sim::rules::{Rules, VersusRules};
use crate::sim::state::{MAX_PLAYERS, ShipState};
use crate::sim::timer::Timer;

/// The minimum distance from a spawning ship to any edge, as a fraction of the field.
const SPAWN_MARGIN_FRACTION: f32 = 0.125;

/// Returns the lowest player count of a game under `rules`.
pub fn count_required_players(rules: &Rules) -> usize {
    if rules.versus.is_some() { MAX_PLAYERS } else { 1 }
}

/// Returns the index of the other player.
#[inline]
pub fn get_opponent_index(player_index: usize) -> usize {
    1 - player_index
}

/// Returns the index of the player who won a match. It is `None` until the end, and if a limit ended a tied match.
pub fn find_winner(world: &World) -> Option<usize> {
    find_leader(world).filter(|_| world.over)
}

/// Whether the next kill would win the match for a player.
pub fn has_match_point(world: &World, player_index: usize) -> bool {
    let get_score = |index: usize| world.players[index].score;
    world.rules.versus.is_some_and(|rules| {
        !world.over
            && get_score(player_index) + 1 >= rules.win_kill_count.into()
            && get_score(player_index) >= get_score(get_opponent_index(player_index))
    })
}

fn find_leader(world: &World) -> Option<usize> {
    world.rules.versus?;
    (world.ranges.ships.iter())
        .find(|&index| world.players[index].score > world.players[get_opponent_index(index)].score)
}

/// Finds the hits on both ships before it resolves either, so that slot order gives no advantage.
pub(super) fn check_ship_vs_opponent(world: &mut World) {
    let attackers: [_; MAX_PLAYERS] = std::array::from_fn(|ship| {
        let opponent = get_opponent_index(ship);
        let mut slots = world.ranges.player_missiles[opponent].iter().chain([opponent]);
        slots.find(|&slot| is_hit(world, slot, ship)).map(|slot| (slot, world.pool[slot].kind))
    });
    for (ship, attacker) in attackers.into_iter().enumerate() {
        let Some((slot, kind)) = attacker else { continue };
        hit_ship(world, ship, kind);
        if kind == SpaceObjectType::Missile {
            world.pool.remove(slot);
        }
    }
}

/// Scores a kill for the opponent of `ship`, whatever destroyed it.
pub(super) fn score_kill(world: &mut World, ship: &SpaceObject) {
    let scorer = get_opponent_index(ship.owner.into());
    world.state.players[scorer].score += 1;
    let event = Event::with_object(EventKind::KillScored, *ship);
    emit_event(world, Event { player: Some(scorer as u8), points: 1, ..event });
}

/// Ends the match if it is won. It runs after all collisions, so both kills of one tick count.
pub(super) fn check_winner(world: &mut World, rules: &VersusRules) {
    let has_enough_kills = |leader: usize| world.players[leader].score >= rules.win_kill_count.into();
    if !world.over && find_leader(world).is_some_and(has_enough_kills) {
        end_game(world);
    }
}

/// Spawns a player's ship far from the opponent, shielded and facing the centre. It costs no spare ship.
pub fn respawn_far_from_opponent(world: &mut World, rules: &VersusRules, player_index: usize) {
    let (position, field) = (choose_spawn_position(world, player_index), world.rules.field);
    let position = wrap(position - compute_overshoot(world, player_index, position), field);
    world.state.mechanics.shields[player_index].respawn_timer =
        Timer::after(world.tick, rules.spawn_shield_ticks);
    spawn_ship(world, new_ship(&world.rules, player_index, position, heading(field * 0.5 - position)));
}

/// Returns the position furthest from the opponent, within the margins. The two initial positions are opposite.
fn choose_spawn_position(world: &World, player_index: usize) -> Vec2 {
    let (field, opponent) = (world.rules.field, get_opponent_index(player_index));
    let opponent_position = match world.players[opponent].ship_state {
        ShipState::Flying => world.pool[opponent].position,
        ShipState::InHyperspace(landing) => landing,
        _ => field * [0.25, 0.75][opponent],
    };
    let furthest = wrap(opponent_position + field * 0.5, field);
    let (min, max) = (field * SPAWN_MARGIN_FRACTION, field * (1.0 - SPAWN_MARGIN_FRACTION));
    vec2(furthest.x.clamp(min.x, max.x), furthest.y.clamp(min.y, max.y))
}

/// Keeps the shield of an active ship up until its timer is due.
pub(super) fn update_spawn_shield(world: &mut World, player_index: usize) {
    let is_shielded = world.mechanics.shields[player_index].respawn_timer.is_counting(world.tick);
    set_ship_shielded(world, player_index, is_shielded);
}

/// Spawns a large asteroid if the wave has lost the mass of one. An empty field gets a new wave instead.
pub(super) fn replace_asteroid(world: &mut World) {
    // A split conserves the sum of the scale factors.
    let get_mass = |scale: Scale| u32::from(scale.to_factor());
    let mass: u32 =
        world.pool.live(world.ranges.asteroids).map(|(_, asteroid)| get_mass(asteroid.scale)).sum();
    if mass > 0
        && mass.div_ceil(get_mass(Scale::Large)) < world.wave_size
        && let Some(position) = find_edge_position(world)
    {
        spawn_large_asteroid(world, position);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{distance_squared, wrapped_offset};
    use crate::modes::{ARCADE, VERSUS};
    use crate::sim::SpaceObjectType::*;
    use crate::sim::entities::ship::destroy_ship;
    use crate::sim::testing::*;
    use crate::sim::{Cause, Game, KindData, count_asteroids, new_game, split_or_kill_asteroid, to_ticks};

    fn make_owned_object(kind: SpaceObjectType, owner: u8, x: f32) -> SpaceObject {
        SpaceObject { owner, ..make_object(kind, x, 300.0) }
    }

    /// Returns the game after one tick with `objects`, each a kind, an owner and an x coordinate.
    fn play_tick(rules: &Rules, scores: [u64; 2], objects: &[(SpaceObjectType, u8, f32)]) -> Game {
        let mut game = new_multiplayer_game_without_spawns(rules, 2);
        game.state.players.iter_mut().zip(scores).for_each(|(player, score)| player.score = score);
        for &(kind, owner, x) in objects {
            insert_object(&mut game, make_owned_object(kind, owner, x));
        }
        run_ticks(&mut game, 1);
        game
    }

    fn get_scores(world: &World) -> [u64; 2] {
        [0, 1].map(|index| world.players[index].score)
    }

    /// Returns a match without asteroids, in the tick in which both ships spawn.
    fn start_empty_match() -> Game {
        let mut game = new_game(&VERSUS, 2, 1);
        game.state.wave_timer = Timer::after(0, 1 << 30);
        run_until_event(&mut game, EventKind::ShipEmerged);
        game
    }

    #[test]
    fn a_match_has_two_players_whatever_the_count() {
        assert_eq!([&VERSUS, &ARCADE].map(|rules| new_game(rules, 1, 0).players.len()), [2, 1]);
    }

    #[test]
    fn a_missile_destroys_only_the_other_ship_and_only_in_a_match() {
        for (rules, owner, expected_kinds, expected_scores) in [
            (&VERSUS, 0, vec![Splat], [1, 0]),
            (&VERSUS, 1, vec![Ship, Missile], [0, 0]),
            (&ARCADE, 0, vec![Ship, Missile], [0, 0]),
        ] {
            let game = play_tick(rules, [0, 0], &[(Ship, 1, 100.0), (Missile, owner, 108.0)]);
            assert_eq!((collect_kinds(&game), get_scores(&game)), (expected_kinds, expected_scores));
        }
    }

    #[test]
    fn ramming_and_an_exchange_of_missiles_destroy_both_ships() {
        let exchange = [(Ship, 0, 100.0), (Ship, 1, 400.0), (Missile, 0, 400.0), (Missile, 1, 100.0)];
        let ramming = [(Ship, 0, 100.0), (Ship, 1, 114.0)];
        let shot_while_ramming = |owner, x| [ramming[0], ramming[1], (Missile, owner, x)];
        for objects in [&exchange[..], &ramming, &shot_while_ramming(0, 114.0), &shot_while_ramming(1, 100.0)]
        {
            let game = play_tick(&VERSUS, [0, 0], objects);
            assert_eq!((collect_kinds(&game), get_scores(&game)), (vec![Splat; 2], [1, 1]));
        }
    }

    #[test]
    fn any_other_death_scores_for_the_opponent_and_an_asteroid_scores_nothing() {
        let objects = [(Ship, 0, 100.0), (Asteroid, 0, 100.0), (Missile, 0, 600.0), (Asteroid, 0, 600.0)];
        let mut game = play_tick(&VERSUS, [0, 0], &objects);
        assert_eq!((count_asteroids(&game), get_scores(&game)), (4, [0, 1]));
        destroy_ship(&mut game, make_owned_object(Ship, 1, 0.0), Cause::HyperspaceFailure);
        assert_eq!(get_scores(&game), [1, 1]);
    }

    #[test]
    fn the_first_to_lead_with_seven_or_more_wins() {
        let kill_by_first = [(Ship, 1, 100.0), (Missile, 0, 100.0)];
        let ramming = [(Ship, 0, 100.0), (Ship, 1, 100.0)];
        for (scores, objects, expected) in [
            ([5, 0], kill_by_first, None),
            ([6, 6], kill_by_first, Some(0)),
            ([6, 6], ramming, None),
            ([5, 6], ramming, Some(1)),
            ([9, 9], kill_by_first, Some(0)),
        ] {
            let game = play_tick(&VERSUS, scores, &objects);
            assert_eq!(find_winner(&game), expected, "{scores:?}");
            assert_eq!([game.over, has_event(&game, EventKind::GameOver)], [expected.is_some(); 2]);
        }
    }

    #[test]
    fn match_point_needs_six_kills_and_no_deficit() {
        for (scores, expected) in [([5, 5], [false; 2]), ([2, 6], [false, true]), ([8, 8], [true; 2])] {
            let game = play_tick(&VERSUS, scores, &[]);
            assert_eq!([0, 1].map(|index| has_match_point(&game, index)), expected);
        }
    }

    #[test]
    fn at_a_time_limit_the_leader_wins_and_a_tie_has_no_winner() {
        let mut rules = VERSUS;
        rules.limits.time_ticks = Some(2);
        for (scores, expected) in [([1, 2], Some(1)), ([2, 2], None)] {
            let game = play_tick(&rules, scores, &[]);
            assert_eq!((game.over, find_winner(&game)), (true, expected));
        }
    }

    #[test]
    fn the_first_ships_spawn_at_opposite_positions_and_face_each_other() {
        let game = start_empty_match();
        let [first, second] = [0, 1].map(|slot| game.pool[slot]);
        assert_eq!([first.position, second.position], [vec2(256.0, 192.0), vec2(768.0, 576.0)]);
        for (ship, other) in [(first, second), (second, first)] {
            let offset = wrapped_offset(ship.position, other.position, VERSUS.field);
            assert_near(crate::math::direction(ship.angle), offset.with_length(1.0));
        }
    }

    #[test]
    fn ships_are_unlimited_and_respawn_at_least_480_from_the_opponent() {
        let mut game = start_empty_match();
        for (column, row) in (0..16).flat_map(|column| (0..6).map(move |row| (column, row))) {
            let position = vec2(64.0 * column as f32, 128.0 * row as f32);
            (game.world.pool.get_mut(1).position, game.state.players[1].score) = (position, 0);
            game.world.pool.get_mut(0).kind_data = KindData::None;
            destroy_player_ship(&mut game, 0);
            run_until_event(&mut game, EventKind::ShipEmerged);
            assert!(distance_squared(game.pool[0].position, position, VERSUS.field) >= 480.0 * 480.0);
        }
    }

    #[test]
    fn the_spawn_shield_stops_missiles_and_asteroids_for_two_seconds() {
        let mut game = start_empty_match();
        let attack = |game: &mut Game| {
            let Vec2 { x, y } = game.pool[0].position;
            insert_object(game, SpaceObject { owner: 1, ..make_object(Missile, x, y) });
            insert_object(game, make_small_asteroid(x, y));
            run_ticks(game, 1);
            get_scores(game)
        };
        run_ticks(&mut game, to_ticks(2.0) - 1);
        assert_eq!((attack(&mut game), collect_kinds(&game)), ([0, 0], vec![Ship, Ship, Splat]));
        assert_eq!(attack(&mut game), [0, 1]);
    }

    #[test]
    fn a_large_asteroid_spawns_once_the_mass_of_one_is_gone() {
        let mut game = new_game(&VERSUS, 2, 1);
        run_until_event(&mut game, EventKind::WaveStarted);
        // One large asteroid takes seven hits.
        let counts = [(); 7].map(|()| {
            let asteroids = game.pool.live(game.ranges.asteroids);
            let (slot, _) = asteroids.max_by_key(|(_, asteroid)| asteroid.scale as u8).unwrap();
            split_or_kill_asteroid(&mut game, slot);
            run_ticks(&mut game, 1);
            count_asteroids(&game)
        });
        assert_eq!(counts, [5, 6, 5, 4, 5, 4, 4]);
        assert!(collect_objects(&game, Asteroid).iter().all(|asteroid| asteroid.scale == Scale::Large));
    }
}
