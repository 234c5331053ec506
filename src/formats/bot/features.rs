//! An observation as a vector of floats: a player's state, and rows for the nearest objects of each kind.
//!
//! Vectors are relative to the ship: x is ahead and y is to its right. One function writes each kind of row. It gives
//! every value with its name, so the layout in the header cannot differ from the frames.

use super::description::{Number, describe_object, describe_player};
use super::expedition::{ObjectKeys, RunKeys};
use super::nearest::{NearestObjects, Viewpoint, get_viewpoint};
use crate::formats::names::StoredName;
use crate::math::{Vec2, direction, vec2, wrapped_offset};
use crate::sim::expedition::{DeviceKind, EnemyKind, Stage, Upgrade};
use crate::sim::{Button, Game, PickupKind, Rules, SlotRange, SpaceObjectType, get_ticks_left, to_seconds};
use serde::Serialize;

/// A length of 1, in field units, and a speed of 1, in field units per second: half of classic's field.
pub(super) const LENGTH_UNIT: f32 = 512.0;
/// Every feature is clamped to this magnitude.
pub(super) const MAX_FEATURE: f32 = 100.0;
/// A count of 1: of spare ships, for example.
const COUNT_UNIT: f32 = 10.0;
const HEALTH_UNIT: f32 = 100.0;

/// The groups of an observation, which depend on the rules and the player count.
pub struct FeatureLayout {
    pub(super) groups: Vec<Group>,
    pub(super) feature_count: usize,
}

/// Consecutive rows with the same features.
#[derive(Serialize)]
pub(super) struct Group {
    #[serde(rename = "name")]
    name: &'static str,
    /// The index of its first feature in the observation.
    #[serde(rename = "start")]
    start: usize,
    #[serde(rename = "rows")]
    row_count: usize,
    #[serde(rename = "features")]
    feature_names: Vec<&'static str>,
    #[serde(skip)]
    source: Source,
}

/// What the rows of a group describe.
#[derive(Clone, Copy)]
enum Source {
    Player,
    Objects(SpaceObjectType, SlotRange),
    Upgrades,
    Cards,
    Seams,
}

/// Receives the features of a row: a frame keeps the values, and a layout keeps the names.
trait FeatureSink {
    fn push_feature(&mut self, name: &'static str, value: f32);

    #[inline(always)]
    fn push_flag(&mut self, name: &'static str, value: bool) {
        self.push_feature(name, value.into());
    }

    #[inline(always)]
    fn push_vector(&mut self, [x_name, y_name]: [&'static str; 2], value: Vec2) {
        self.push_feature(x_name, value.x);
        self.push_feature(y_name, value.y);
    }

    /// Pushes a flag for each variant of `T`, which is 1 for the one named `stored_name`.
    fn push_one_hot<T: StoredName>(&mut self, stored_name: Option<&str>) {
        for name in T::list_variants().map(T::to_stored_name) {
            self.push_flag(name, Some(name) == stored_name);
        }
    }
}

impl FeatureSink for Vec<&'static str> {
    fn push_feature(&mut self, name: &'static str, _: f32) {
        self.push(name);
    }
}

impl FeatureSink for std::slice::IterMut<'_, [u8; 4]> {
    #[inline(always)]
    fn push_feature(&mut self, _: &'static str, value: f32) {
        *self.next().expect("the layout has every feature") = value.to_le_bytes();
    }
}

/// A player's frame of reference.
struct Observer<'a> {
    game: &'a Game,
    player_index: usize,
    viewpoint: Viewpoint,
    heading: Vec2,
}

impl<'a> Observer<'a> {
    #[inline(always)]
    fn new(game: &'a Game, player_index: usize) -> Self {
        let viewpoint = get_viewpoint(game, player_index);
        Self { game, player_index, viewpoint, heading: direction(viewpoint.angle) }
    }

    /// Rotates `vector` to the ship's axes, and scales it by [`LENGTH_UNIT`].
    #[inline(always)]
    fn to_local_vector(&self, vector: Vec2) -> Vec2 {
        vector.rotate(vec2(self.heading.x, -self.heading.y) * (1.0 / LENGTH_UNIT))
    }

    #[inline(always)]
    fn to_local_position(&self, position: Vec2) -> Vec2 {
        self.to_local_vector(wrapped_offset(self.viewpoint.position, position, self.game.rules.field))
    }
}

impl FeatureLayout {
    /// Lays out up to `nearest_count` rows for each kind of object that `game` has slots for. `game` is at tick 0.
    pub fn new(game: &Game, nearest_count: usize) -> Self {
        use SpaceObjectType::*;
        let ranges = &game.ranges;
        let gate_end = ranges.devices.end.min(ranges.devices.start + 1);
        let mut sources = vec![("player", Source::Player, 1)];
        for (kind, range) in [
            (Asteroid, ranges.asteroids),
            (Ship, ranges.ships),
            (Saucer, ranges.saucers),
            (SaucerMissile, ranges.saucer_missiles),
            (Missile, ranges.ship_missiles()),
            (Pickup, ranges.pickups),
            (Enemy, ranges.enemies),
            (Gate, SlotRange { end: gate_end, ..ranges.devices }),
            (Device, SlotRange { start: gate_end, ..ranges.devices }),
        ] {
            let object_count = range.iter().len() - usize::from(kind == Ship);
            sources.push((
                kind.to_stored_name(),
                Source::Objects(kind, range),
                object_count.min(nearest_count),
            ));
        }
        if game.rules.expedition.is_some() {
            let seam_count = RunKeys::new(game).seams.len();
            sources.extend([
                ("seam", Source::Seams, seam_count),
                ("upgrades", Source::Upgrades, 1),
                ("card", Source::Cards, 3),
            ]);
        }

        let (observer, mut layout) = (Observer::new(game, 0), Self { groups: Vec::new(), feature_count: 0 });
        for (name, source, row_count) in sources.into_iter().filter(|&(.., row_count)| row_count > 0) {
            let (start, mut feature_names) = (layout.feature_count, Vec::new());
            write_row(&mut feature_names, &observer, source, 0);
            layout.feature_count += row_count * feature_names.len();
            layout.groups.push(Group { name, start, row_count, feature_names, source });
        }
        layout
    }
}

/// Returns the buttons that have an effect under `rules`, in bit order.
#[inline]
pub(super) fn list_buttons(rules: &Rules) -> impl Iterator<Item = Button> {
    Button::list_variants().filter(|&button| button != Button::Detonate || rules.expedition.is_some())
}

/// Writes what a player observes to `bytes`, as little-endian floats. The rows of absent objects are zero.
pub fn write_features(
    bytes: &mut [u8],
    layout: &FeatureLayout,
    game: &Game,
    player_index: usize,
    nearest: &mut NearestObjects,
) {
    bytes.fill(0);
    let (observer, features) = (Observer::new(game, player_index), bytes.as_chunks_mut().0);
    for &Group { start, row_count, source, .. } in &layout.groups {
        let sink = &mut features[start..].iter_mut();
        match source {
            Source::Objects(SpaceObjectType::Ship, range) => {
                for (slot, _) in game.pool.live(range).filter(|&(slot, _)| slot != player_index) {
                    write_object(sink, &observer, SpaceObjectType::Ship, slot);
                }
            }
            Source::Objects(_, range) if !game.pool.any(range) => {}
            Source::Objects(kind, range) => {
                for slot in nearest.find(game, range, observer.viewpoint.position, row_count) {
                    write_object(sink, &observer, kind, slot);
                }
            }
            _ => (0..row_count).for_each(|index| write_row(sink, &observer, source, index)),
        }
    }
    // A separate pass is vectorised.
    for feature in features {
        *feature = f32::from_le_bytes(*feature).clamp(-MAX_FEATURE, MAX_FEATURE).to_le_bytes();
    }
}

/// For a group of objects, `index` is a slot.
fn write_row(sink: &mut impl FeatureSink, observer: &Observer, source: Source, index: usize) {
    let get_loadout = || describe_player(observer.game, observer.player_index).loadout;
    match source {
        Source::Player => write_player(sink, observer),
        Source::Objects(kind, _) => write_object(sink, observer, kind, index),
        Source::Upgrades => {
            let loadout = get_loadout();
            for upgrade in Upgrade::list_variants() {
                let rank = loadout.as_ref().map_or(0, |keys| keys.loadout.get_rank(upgrade));
                sink.push_feature(upgrade.to_stored_name(), rank.into());
            }
        }
        Source::Cards => {
            let offer = get_loadout().and_then(|keys| keys.offer);
            sink.push_flag("selected", offer.is_some_and(|offer| usize::from(offer.cursor) == index));
            sink.push_one_hot::<Upgrade>(
                offer.and_then(|offer| offer.cards[index]).map(Upgrade::to_stored_name),
            );
        }
        Source::Seams => {
            let seam = RunKeys::new(observer.game).seams[index];
            sink.push_flag("present", seam.is_some());
            sink.push_vector(
                ["x", "y"],
                seam.map_or_default(|seam| observer.to_local_position(seam.position)),
            );
            sink.push_feature(
                "volatile_count",
                seam.map_or(0, |seam| seam.volatile_count) as f32 / COUNT_UNIT,
            );
        }
    }
}

#[inline(always)]
fn write_player(sink: &mut impl FeatureSink, observer: &Observer) {
    let &Observer { game, player_index, viewpoint, heading } = observer;
    let (player, is_present) = (describe_player(game, player_index), game.pool.is_active(player_index));
    sink.push_flag("present", is_present);
    sink.push_vector(["dx", "dy"], observer.to_local_vector(viewpoint.velocity));
    sink.push_vector(["heading_x", "heading_y"], heading);
    sink.push_feature("spare_ships", player.spare_ships as f32 / COUNT_UNIT);
    for button in list_buttons(&game.rules) {
        sink.push_flag(button.to_stored_name(), player.held.contains(button));
    }
    if let Some(shot_count) = player.shots_left {
        sink.push_feature("shots_left", shot_count as f32 / COUNT_UNIT);
    }
    if let Some(tick_count) = get_ticks_left(game) {
        sink.push_feature("minutes_left", to_seconds(tick_count) / 60.0);
    }
    if let Some(Number(charge)) = player.shield {
        sink.push_feature("shield", charge);
        sink.push_flag("shielded", is_present && describe_object(game, player_index).shielded);
    }
    if let Some(keys) = player.loadout {
        sink.push_feature("ore", keys.ore_fraction.0);
        sink.push_feature("detonator", keys.detonator_charge.0);
        sink.push_feature("multiplier", keys.multiplier as f32 / COUNT_UNIT);
        sink.push_feature("rerolls", keys.reroll_count as f32 / COUNT_UNIT);
        sink.push_flag("offer", keys.offer.is_some());
        sink.push_flag("can_confirm", keys.offer.is_some_and(|offer| offer.can_confirm));
        sink.push_one_hot::<Stage>(Some(RunKeys::new(game).stage.to_stored_name()));
    }
}

/// The features depend on `kind` and not on the record in `slot`, so that a layout can be made from an empty field.
#[inline(always)]
fn write_object(sink: &mut impl FeatureSink, observer: &Observer, kind: SpaceObjectType, slot: usize) {
    let (game, object) = (observer.game, describe_object(observer.game, slot));
    let position = observer.to_local_position(vec2(object.x.0, object.y.0));
    sink.push_flag("present", true);
    sink.push_vector(["x", "y"], position);
    sink.push_vector(
        ["dx", "dy"],
        observer.to_local_vector(vec2(object.dx.0, object.dy.0) - observer.viewpoint.velocity),
    );
    sink.push_feature("distance", position.length());
    sink.push_feature("radius", object.radius.0 / LENGTH_UNIT);
    match kind {
        SpaceObjectType::Asteroid if game.rules.chain.is_some() => {
            sink.push_flag("volatile", object.volatile)
        }
        SpaceObjectType::Missile if game.players.len() > 1 => {
            sink.push_flag("own", object.player.map(usize::from) == Some(observer.player_index));
        }
        SpaceObjectType::Ship => {
            sink.push_vector(
                ["heading_x", "heading_y"],
                direction(object.angle.compute_degrees() - observer.viewpoint.angle),
            );
            sink.push_flag("shielded", object.shielded);
        }
        SpaceObjectType::Pickup => sink.push_one_hot::<PickupKind>(object.pickup_kind),
        SpaceObjectType::Device => sink.push_one_hot::<DeviceKind>(match object.expedition {
            Some(ObjectKeys::Device { kind }) => Some(kind),
            _ => None,
        }),
        SpaceObjectType::Enemy => write_enemy(sink, observer, object.expedition),
        _ => {}
    }
}

fn write_enemy(sink: &mut impl FeatureSink, observer: &Observer, keys: Option<ObjectKeys>) {
    let (name, health, warning_fraction, attack) = match keys {
        Some(ObjectKeys::Enemy { kind, health, warning_fraction, attack }) => {
            (Some(kind.to_stored_name()), health.0, warning_fraction, attack)
        }
        _ => (None, 0.0, None, None),
    };
    let attack_velocity = attack.map_or_default(|attack| vec2(attack.dx.0, attack.dy.0));
    sink.push_feature("health", health / HEALTH_UNIT);
    sink.push_feature("warning", warning_fraction.map_or(0.0, |fraction| fraction.0));
    sink.push_vector(["attack_dx", "attack_dy"], observer.to_local_vector(attack_velocity));
    sink.push_one_hot::<EnemyKind>(name);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::modes::{CLASSIC, Mode};
    use crate::sim::{Scale, SpaceObject, new_game, new_object};

    #[test]
    fn an_object_across_an_edge_is_relative_to_the_ship() {
        let mut game = new_game(&CLASSIC, 1, 0);
        let layout = FeatureLayout::new(&game, 2);
        let ship = new_object(&CLASSIC, SpaceObjectType::Ship, Scale::Large, vec2(500.0, 1000.0));
        let asteroid = new_object(&CLASSIC, SpaceObjectType::Asteroid, Scale::Large, vec2(404.0, 104.0));
        let slot = game.ranges.asteroids.start + 5;
        game.pool.insert(0, SpaceObject { angle: 90.0, velocity: vec2(0.0, 64.0), ..ship });
        game.pool.insert(slot, SpaceObject { velocity: vec2(128.0, 0.0), ..asteroid });

        let mut bytes = vec![0xff; 4 * layout.feature_count];
        write_features(&mut bytes, &layout, &game, 0, &mut NearestObjects::default());
        let features = bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
        let actual: Vec<_> = features.map(|value| (value * LENGTH_UNIT).round() as i32).collect();
        let (player, objects) = actual.split_at(layout.groups[1].start);
        assert_eq!(player, [512, 64, 0, 0, 512, 205, 0, 0, 0, 0, 0]);
        assert_eq!(objects[..7], [512, 128, 96, -64, -128, 160, 64]);
        assert!(objects[7..].iter().all(|&value| value == 0));
    }

    #[test]
    fn the_features_of_a_group_have_distinct_names() {
        for mode in Mode::ALL {
            for Group { name, feature_names, .. } in
                FeatureLayout::new(&new_game(mode.rules(), 2, 0), 8).groups
            {
                let distinct_names = std::collections::BTreeSet::from_iter(&feature_names);
                assert_eq!(distinct_names.len(), feature_names.len(), "{mode:?}, {name}");
            }
        }
    }
}
