//! Chain reactions: a volatile asteroid bursts into a ring of missiles, which burst others.
//!
//! Missile speed rises with a chain's burst count and falls with its age. So most chains end early, a few sustain
//! themselves, and all end.

use super::pickup::drop_chain_pickup;
use crate::math::direction;
use crate::sim::event::{Event, EventKind, emit_event};
use crate::sim::game::{World, spawn_in};
use crate::sim::object::{KindData, Scale, SpaceObject, SpaceObjectType, new_object};
use crate::sim::rules::ChainRules;
use crate::sim::timer::{TICKS_PER_SECOND, Timer};

/// The number of chains that are tracked separately. Any more are merged into the last.
pub const MAX_CHAINS: usize = 64;

/// The state of all chain reactions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ChainState {
    /// A chain's record stays after it ends, until a new chain reuses it.
    pub records: [Chain; MAX_CHAINS],
    /// Counts until a second after the last large chain. Ships are shielded meanwhile.
    pub large_chain_timer: Timer,
}

/// One chain reaction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chain {
    /// The tick of its first burst.
    pub start_tick: u32,
    /// The number of volatile asteroids that it has burst.
    pub burst_count: u32,
    /// The number of asteroids that it has destroyed.
    pub size: u32,
    /// The number of its missiles in flight. At 0 it has ended.
    pub missile_count: u32,
    /// The factor on its points. It is 0 for a chain that a saucer started.
    pub multiplier: u32,
    /// The speed of its missiles, if a detonator started it. Otherwise the speed depends on its burst count.
    pub heat: Option<f32>,
}

impl Chain {
    pub(crate) const UNUSED: Self =
        Self { start_tick: 0, burst_count: 0, size: 0, missile_count: 0, multiplier: 0, heat: None };
}

impl ChainState {
    pub(super) const INITIAL: Self = Self { records: [Chain::UNUSED; _], large_chain_timer: Timer::IDLE };
}

/// Returns the chain that `missile` belongs to.
pub fn get_chain<'a>(world: &'a World, missile: &SpaceObject) -> Option<&'a Chain> {
    let KindData::Chain(index) = missile.kind_data else { return None };
    Some(&world.mechanics.chains.records[usize::from(index)])
}

/// Returns the variant that holds the outline of an asteroid in a new wave: volatile or not.
pub fn draw_wave_asteroid_kind(world: &mut World) -> fn(u8) -> KindData {
    let fraction = world.rules.chain.map_or(0.0, |rules| rules.wave_volatile_fraction);
    if fraction > 0.0 && world.state.random.draw_bool(fraction) {
        KindData::Volatile
    } else {
        KindData::Outline
    }
}

/// Adds a destroyed `asteroid` to the chain of `attacker`, and bursts it if it is volatile.
pub fn propagate_chain(world: &mut World, attacker: &SpaceObject, asteroid: &SpaceObject) {
    let Some(rules) = world.rules.chain else { return };
    let index = match attacker.kind_data {
        KindData::Chain(index) => usize::from(index),
        _ if asteroid.is_volatile() => start_chain(world, attacker, None),
        _ => return,
    };
    let chain = &mut world.state.mechanics.chains.records[index];
    chain.size += 1;
    let chain_size = chain.size;
    drop_chain_pickup(world, asteroid, chain_size);
    if asteroid.is_volatile() {
        burst_asteroid(world, &rules, index, &SpaceObject { owner: attacker.owner, ..*asteroid });
    }
}

/// Returns the index of the new chain's record.
pub(super) fn start_chain(world: &mut World, attacker: &SpaceObject, heat: Option<f32>) -> usize {
    let records = &mut world.state.mechanics.chains.records;
    let Some(index) = records.iter().position(|chain| chain.missile_count == 0) else {
        records[MAX_CHAINS - 1].heat = heat.or(records[MAX_CHAINS - 1].heat);
        return MAX_CHAINS - 1;
    };
    let can_score = matches!(attacker.kind, SpaceObjectType::Missile | SpaceObjectType::Ship);
    // A nonzero `missile_count` reserves the record until the missiles are counted at the end of the tick.
    records[index] = Chain {
        start_tick: world.state.tick,
        missile_count: 1,
        multiplier: can_score.into(),
        heat,
        ..Chain::UNUSED
    };
    index
}

fn burst_asteroid(world: &mut World, rules: &ChainRules, index: usize, asteroid: &SpaceObject) {
    let chain = &mut world.state.mechanics.chains.records[index];
    chain.burst_count += 1;
    if chain.multiplier > 0 {
        chain.multiplier = (1 + chain.burst_count.isqrt()).min(rules.max_multiplier);
    }
    // A saucer's chain never accelerates, so only a player can start a large one.
    let burst_count = if chain.multiplier > 0 { chain.burst_count } else { 0 };
    if let Some(speed) =
        compute_burst_speed(rules, chain.heat, burst_count, world.state.tick - chain.start_tick)
    {
        let missile_count =
            super::expedition::hooks::count_burst_missiles(world, asteroid.owner, rules.missiles_per_burst);
        fire_ring(world, asteroid, missile_count, speed, KindData::Chain(index as u8));
    }
}

/// Returns the speed of a burst's missiles, or `None` if the chain is too old or too slow to fire any.
fn compute_burst_speed(
    rules: &ChainRules,
    heat: Option<f32>,
    burst_count: u32,
    age_ticks: u32,
) -> Option<f32> {
    let gain = rules.speed_gain * burst_count.saturating_sub(rules.bursts_before_acceleration) as f32;
    let age_fraction = age_ticks as f32 / rules.max_age_ticks as f32;
    let speed = heat.unwrap_or(rules.initial_speed + gain).min(rules.top_speed);
    (age_fraction < 1.0 && speed >= 0.0).then_some(speed * (1.0 - age_fraction * age_fraction))
}

/// Fires up to `missile_count` missiles at equal angles from `source`, stopping when the range is full.
pub(super) fn fire_ring(
    world: &mut World,
    source: &SpaceObject,
    missile_count: u32,
    speed: f32,
    kind_data: KindData,
) {
    let missile = SpaceObject {
        owner: source.owner,
        kind_data,
        ..new_object(&world.rules, SpaceObjectType::Missile, Scale::Small, source.position)
    };
    let (mut radial_velocity, rotation) =
        (direction(source.angle) * speed, direction(360.0 / missile_count as f32));
    let top_speed = world.rules.chain.map_or(speed, |rules| rules.top_speed);
    for _ in 0..missile_count {
        let velocity = (source.velocity + radial_velocity).clamp_length(top_speed);
        if spawn_in(world, world.ranges.ring_missiles, SpaceObject { velocity, ..missile }).is_none() {
            return;
        }
        radial_velocity = radial_velocity.rotate(rotation);
    }
}

/// Recounts each chain's missiles, to find which chains have ended and whether any is large.
pub(super) fn count_chain_missiles(world: &mut World, rules: &ChainRules) {
    let mut counts = [0; MAX_CHAINS];
    for (_, missile) in world.pool.live(world.ranges.ring_missiles) {
        if let KindData::Chain(index) = missile.kind_data {
            counts[usize::from(index)] += 1;
        }
    }
    for (index, count) in (0..).zip(counts) {
        let chains = &mut world.state.mechanics.chains;
        if count > rules.large_chain_missile_threshold {
            chains.large_chain_timer = Timer::after(world.state.tick, TICKS_PER_SECOND);
        }
        if std::mem::replace(&mut chains.records[usize::from(index)].missile_count, count) > 0 && count == 0 {
            emit_event(world, Event { chain: Some(index), ..Event::new(EventKind::ChainEnded) });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{Vec2, vec2};
    use crate::modes::SWARM;
    use crate::sim::Game;
    use crate::sim::SpaceObjectType::*;
    use crate::sim::testing::*;
    use crate::sim::{check_collisions, count_asteroids};

    fn make_volatile_asteroid(x: f32, y: f32) -> SpaceObject {
        SpaceObject { kind_data: KindData::Volatile(0), ..make_object(Asteroid, x, y) }
    }

    #[test]
    fn a_volatile_asteroid_bursts_into_an_even_ring_of_12_and_does_not_split() {
        let game = collide_objects(
            &SWARM,
            &[make_volatile_asteroid(100.0, 100.0), make_object(Missile, 100.0, 100.0)],
        );
        let ring = collect_objects(&game, Missile);
        assert_eq!((ring.len(), count_asteroids(&game), game.players[0].score), (12, 0, 20));
        assert_near(ring.iter().fold(Vec2::ZERO, |sum, missile| sum + missile.velocity), Vec2::ZERO);
        assert!(!game.pool.any(game.ranges.player_missiles[0]));
    }

    #[test]
    fn a_chain_scores_for_whoever_began_it_with_a_rising_multiplier_and_harms_no_ship() {
        for (attacker, scores) in [
            (SpaceObject { owner: 1, ..make_object(Missile, 0.0, 0.0) }, [0, 20 + 3 * 40 + 60]),
            (make_object(SaucerMissile, 0.0, 0.0), [0, 0]),
        ] {
            let mut game = new_multiplayer_game_without_spawns(&SWARM_WITHOUT_BELTS, 2);
            for object in (0..5)
                .map(|link| make_volatile_asteroid(link as f32 * 90.0, 0.0))
                .chain([attacker, make_object(Ship, 0.0, 60.0)])
            {
                insert_object(&mut game, object);
            }
            run_until_event(&mut game, EventKind::ChainEnded);
            assert_eq!(
                (game.mechanics.chains.records[0].size, [0, 1].map(|player| game.players[player].score)),
                (5, scores)
            );
            assert!(game.pool.is_active(0));
        }
    }

    #[test]
    fn burst_speed_rises_with_the_burst_count_and_falls_to_zero_with_age() {
        let rules = &SWARM.chain.unwrap();
        assert_eq!(
            [1, 1000].map(|bursts| compute_burst_speed(rules, None, bursts, 0)),
            [Some(rules.initial_speed), Some(rules.top_speed)]
        );
        assert_eq!(
            compute_burst_speed(rules, None, 1000, rules.max_age_ticks / 2),
            Some(rules.top_speed * 0.75)
        );
        assert_eq!(compute_burst_speed(rules, None, 1000, rules.max_age_ticks), None);
    }

    #[test]
    fn a_thousand_bursts_in_one_tick_fill_the_ring_range_and_the_ship_can_still_fire() {
        let mut game = new_game_with_ship(&SWARM_WITHOUT_BELTS);
        game.state.mechanics.chains.records[0] =
            Chain { start_tick: game.tick, missile_count: 1000, multiplier: 1, ..Chain::UNUSED };
        for index in 0..1000 {
            let position = vec2(100.0 * (index % 100) as f32, 100.0 * (index / 100) as f32);
            insert_object(&mut game, make_volatile_asteroid(position.x, position.y));
            let missile = SpaceObject {
                position,
                kind_data: KindData::Chain(0),
                ..new_object(&SWARM, Missile, Scale::Small, position)
            };
            game.world.pool.insert(game.world.ranges.ring_missiles.start + index, missile);
        }
        check_collisions(&mut game);
        assert_eq!((game.mechanics.chains.records[0].size, count_asteroids(&game)), (1000, 0));
        assert!(game.pool.count(game.ranges.ring_missiles) >= 1919);
        press_button(&mut game, crate::sim::Button::Fire);
        assert!(
            has_event(&game, EventKind::ShipFired)
                && game.mechanics.chains.large_chain_timer.is_counting(game.tick)
        );
    }

    /// The game just after a chain with this history bursts one more asteroid.
    fn burst_one_more_asteroid(chain: Chain) -> Game {
        let mut game = new_game_without_spawns(&SWARM_WITHOUT_BELTS);
        game.state.mechanics.chains.records[0] = Chain { start_tick: game.tick, missile_count: 1, ..chain };
        insert_object(&mut game, make_volatile_asteroid(0.0, 0.0));
        insert_object(
            &mut game,
            SpaceObject { kind_data: KindData::Chain(0), ..make_object(Missile, 0.0, 0.0) },
        );
        check_collisions(&mut game);
        game
    }

    #[test]
    fn multiplier_and_speed_are_capped_and_a_saucers_chain_never_accelerates() {
        for (multiplier, expected_multiplier, speed) in [(10, 10, 1150.0), (0, 0, 150.0)] {
            let game = burst_one_more_asteroid(Chain { burst_count: 500, multiplier, ..Chain::UNUSED });
            assert_eq!(
                (
                    game.mechanics.chains.records[0].multiplier,
                    collect_objects(&game, Missile)[0].velocity.length().round()
                ),
                (expected_multiplier, speed)
            );
        }
    }

    #[test]
    fn a_chain_drops_a_pickup_at_60_and_at_each_doubling() {
        let drops = |size: u32| {
            collect_objects(
                &burst_one_more_asteroid(Chain { size: size - 1, multiplier: 1, ..Chain::UNUSED }),
                Pickup,
            )
            .len()
        };
        assert_eq!([59, 60, 120, 180, 240].map(drops), [0, 1, 1, 0, 1]);
    }

    #[test]
    fn chains_beyond_the_capacity_merge_into_the_last_record() {
        let mut game = new_game_without_spawns(&SWARM);
        game.world.state.mechanics.chains.records.fill(Chain {
            start_tick: 1,
            missile_count: 1,
            multiplier: 1,
            ..Chain::UNUSED
        });
        for object in [make_volatile_asteroid(100.0, 100.0), make_object(Missile, 100.0, 100.0)] {
            insert_object(&mut game, object);
        }
        check_collisions(&mut game);
        assert_eq!(
            game.mechanics.chains.records.iter().position(|chain| chain.size == 1),
            Some(MAX_CHAINS - 1)
        );
    }

    #[test]
    fn the_end_event_has_the_chain_index() {
        let mut game = new_game_without_spawns(&SWARM);
        game.state.mechanics.chains.records[5].missile_count = 1;
        count_chain_missiles(&mut game, &SWARM.chain.unwrap());
        let ends: Vec<_> = game.events.iter().map(|event| (event.kind, event.chain)).collect();
        assert_eq!(ends, [(EventKind::ChainEnded, Some(5))]);
    }
}
