//! Collects the threats nearest to a ship, and predicts contacts.

use super::opponent::list_opponent_objects;
use crate::math::{Vec2, vec2, wrapped_offset};
use crate::sim::KindData;
use crate::sim::broad_phase::for_each_asteroid_near;
use crate::sim::expedition::{LineAttack, get_line_attack};
use crate::sim::{Game, Scale, SpaceObject, SpaceObjectType, join_ranges, to_seconds};

/// The capacity of a [`ThreatList`].
const MAX_THREATS: usize = 24;

/// An asteroid, a saucer, an enemy, the opponent's ship, or a missile of one of them.
#[derive(Clone, Copy)]
pub struct Threat {
    /// The wrapped offset from the ship.
    pub offset: Vec2,
    pub velocity: Vec2,
    pub radius: f32,
    pub kind: SpaceObjectType,
    pub scale: Scale,
    pub is_volatile: bool,
    pub is_boss_part: bool,
    /// Whether the gun can damage it.
    pub is_shootable: bool,
    /// True if one of the ship's missiles is predicted to hit it.
    pub is_targeted: bool,
}

pub struct ThreatList {
    entries: [Threat; MAX_THREATS],
    len: usize,
}

impl ThreatList {
    pub fn as_slice(&self) -> &[Threat] {
        &self.entries[..self.len]
    }
}

pub fn find_threats(game: &Game, ship: &SpaceObject) -> ThreatList {
    let to_threat = |object: &SpaceObject| Threat {
        offset: wrapped_offset(ship.position, object.position, game.rules.field),
        velocity: object.velocity,
        radius: object.cached_kill_radius,
        kind: object.kind,
        scale: object.scale,
        is_volatile: object.is_volatile(),
        is_boss_part: matches!(object.kind_data, KindData::Enemy(kind) if kind.is_boss_part()),
        is_shootable: match object.kind_data {
            KindData::Enemy(kind) => kind.stats().gun_damage_factor > 0.0,
            KindData::Shielded => false,
            _ => !matches!(object.kind, SpaceObjectType::SaucerMissile | SpaceObjectType::Missile),
        },
        is_targeted: false,
    };
    let mut threats = ThreatList { entries: [to_threat(ship); MAX_THREATS], len: 0 };
    // Saucers and their missiles are dangerous at long range, so their squared distance is weighted by 0.1.
    let weigh_distance = |threat: &Threat| {
        threat.offset.dot(threat.offset) * if threat.kind == SpaceObjectType::Asteroid { 1.0 } else { 0.1 }
    };
    let range = game.rules.view_height.map_or(game.rules.field.length(), |height| height * 0.4);
    let (mut farthest_index, mut distance_limit) = (0, range * range);
    let mut insert_if_nearer = |threat: Threat| {
        if weigh_distance(&threat) < distance_limit {
            threats.entries[if threats.len < MAX_THREATS { threats.len } else { farthest_index }] = threat;
            threats.len = MAX_THREATS.min(threats.len + 1);
            if threats.len == MAX_THREATS {
                let distances = threats.entries.iter().map(weigh_distance).enumerate();
                (farthest_index, distance_limit) = distances
                    .fold((0, 0.0), |farthest, next| if next.1 > farthest.1 { next } else { farthest });
            }
        }
    };
    game.pool
        .live(join_ranges(game.ranges.saucers, game.ranges.saucer_missiles))
        .for_each(|(_, object)| insert_if_nearer(to_threat(object)));
    game.pool.live(game.ranges.enemies).for_each(|(slot, enemy)| {
        let threat = to_threat(enemy);
        insert_if_nearer(threat);
        // An announced attack is a missile that reaches the enemy's position when the warning ends.
        if let Some(LineAttack { velocity, radius, delay_seconds }) = get_line_attack(game, slot) {
            let offset = threat.offset - velocity * delay_seconds;
            insert_if_nearer(Threat { offset, velocity, radius, is_shootable: false, ..threat });
        }
    });
    if game.rules.versus.is_some() {
        list_opponent_objects(game, ship).for_each(|object| insert_if_nearer(to_threat(object)));
    }
    // The query box exceeds `range` by 1, so that the broad phase's rounding cannot affect the result.
    for_each_asteroid_near(game, ship.position, vec2(range + 1.0, range + 1.0), |asteroid| {
        insert_if_nearer(to_threat(asteroid))
    });
    for (_, missile) in game.pool.live(game.ranges.player_missiles[usize::from(ship.owner)]) {
        let seconds_left =
            to_seconds(game.rules.missile.life_ticks.saturating_sub(game.tick - missile.spawn_tick));
        if let Some(index) = find_first_hit(game, ship, missile, seconds_left, threats.as_slice()) {
            // An enemy takes several hits.
            threats.entries[index].is_targeted = threats.entries[index].kind != SpaceObjectType::Enemy;
        }
    }
    threats
}

/// Returns the index in `threats` of the first one that `missile` hits within `seconds`.
pub fn find_first_hit(
    game: &Game,
    ship: &SpaceObject,
    missile: &SpaceObject,
    seconds: f32,
    threats: &[Threat],
) -> Option<usize> {
    let start = wrapped_offset(ship.position, missile.position, game.rules.field);
    let predict_hit = |(index, threat): (usize, &Threat)| {
        // Use 90% of the radius, because a grazing contact can fall between two ticks.
        let time = compute_time_to_contact(
            threat.offset - start,
            threat.velocity - missile.velocity,
            threat.radius * 0.9,
        )?;
        (time < seconds && threat.is_shootable).then_some((index, time))
    };
    threats
        .iter()
        .enumerate()
        .filter_map(predict_hit)
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .map(|(index, _)| index)
}

/// Returns the seconds until a point at `offset` that moves at `velocity` is within `radius` of the origin: 0 if it
/// already is, and `None` if it never will be.
pub fn compute_time_to_contact(offset: Vec2, velocity: Vec2, radius: f32) -> Option<f32> {
    let (squared_gap, closing) = (offset.dot(offset) - radius * radius, -offset.dot(velocity));
    let discriminant = closing * closing - velocity.dot(velocity) * squared_gap;
    if squared_gap <= 0.0 {
        Some(0.0)
    } else {
        (closing > 0.0 && discriminant >= 0.0).then(|| squared_gap / (closing + discriminant.sqrt()))
    }
}
