//! Draws what only an expedition has on the field.

mod attachments;
mod bosses;
mod detonator;
mod devices;
mod enemies;
mod shots;

pub use attachments::draw_attachments;
pub use detonator::draw_detonator_cone;
pub use devices::{draw_device, draw_gate};
pub use enemies::draw_enemy;
pub use shots::{draw_chain_arc, draw_enemy_missile, draw_shot};

use super::camera::ViewTransform;
use crate::sim::Game;

/// Returns the time that drives animations. It stops while an offer pauses the field.
fn get_clock_seconds(transform: &ViewTransform, game: &Game) -> f32 {
    crate::sim::to_seconds(game.mechanics.run.clock) + transform.extrapolation_seconds
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{Vec2, direction, vec2};
    use crate::modes::EXPEDITION;
    use crate::raster::{Canvas, Size};
    use crate::sim::expedition::{Boss, EnemyKind, ShotKind, is_paused};
    use crate::sim::rules::Hull;
    use crate::sim::testing::{new_game_with_ship, new_game_without_spawns, run_ticks};
    use crate::sim::{
        KindData, Scale, SpaceObject, SpaceObjectType, kill_radius, new_game, new_object, to_ticks,
    };
    use crate::view::camera::compute_view_transform;
    use crate::view::objects::draw_objects;
    use crate::view::style::StrokeStyle;
    use crate::view::{Effects, View, draw_field};

    /// One pixel per field unit.
    const SIZE: Size = Size { width: 1440, height: 1080 };

    /// Returns the offsets from the canvas's centre of the pixels in which `draw` sets a channel above `threshold`.
    fn find_drawn_offsets(
        game: &Game,
        threshold: u8,
        draw: impl Fn(&mut Canvas, &ViewTransform, &StrokeStyle),
    ) -> Vec<Vec2> {
        let mut canvas = Canvas::new(SIZE);
        let transform = compute_view_transform(&View::new(game), game, canvas.bounds(), Effects::NONE);
        draw(&mut canvas, &transform, &StrokeStyle::new(transform.viewport, Effects::NONE, 1.0));
        let pixels = canvas.pixels().iter().enumerate();
        let drawn = pixels.filter(|&(_, &pixel)| {
            pixel != 0 && pixel.to_be_bytes().iter().any(|&channel| channel > threshold)
        });
        drawn
            .map(|(index, _)| {
                vec2((index % SIZE.width) as f32, (index / SIZE.width) as f32) - canvas.bounds().centre()
            })
            .collect()
    }

    fn find_object_offsets(game: &Game) -> Vec<Vec2> {
        find_drawn_offsets(game, 0x40, |canvas, transform, style| {
            draw_objects(canvas, transform, style, game)
        })
    }

    /// Inserts an object that is one second old at the centre of the view.
    fn insert_centred(game: &mut Game, slot: usize, kind: SpaceObjectType, kind_data: KindData) {
        let object =
            SpaceObject { kind_data, ..new_object(&game.rules, kind, Scale::Large, game.rules.field * 0.5) };
        let cached_kill_radius = kill_radius(&game.rules, &object);
        game.state.tick = to_ticks(1.0);
        game.world.pool.insert(slot, SpaceObject { cached_kill_radius, ..object });
    }

    #[track_caller]
    fn assert_distinct(images: &[Vec<Vec2>]) {
        for (index, image) in images.iter().enumerate() {
            assert!(
                !image.is_empty() && !images[..index].contains(image),
                "image {index} is empty or a duplicate"
            );
        }
    }

    #[test]
    fn each_enemy_and_boss_part_has_a_distinct_outline_that_spans_its_kill_circle() {
        let draw_last_part = |sector: u32, kinds: &[EnemyKind]| {
            let mut game = new_game_without_spawns(&EXPEDITION);
            game.state.wave = sector;
            let slots = game.ranges.enemies.start..game.ranges.enemies.start + kinds.len();
            for (slot, &kind) in slots.clone().zip(kinds) {
                insert_centred(&mut game, slot, SpaceObjectType::Enemy, KindData::Enemy(kind));
            }
            let slot = slots.end - 1;
            let offsets = find_drawn_offsets(&game, 0xc8, |canvas, transform, style| {
                draw_enemy(canvas, transform, style, &game, slot)
            });
            for axis in (0..24).map(|index| direction(15.0 * index as f32)) {
                let extent = offsets.iter().map(|offset| offset.dot(axis)).fold(0.0, f32::max);
                assert!(
                    extent >= 0.85 * game.pool[slot].cached_kill_radius,
                    "{kinds:?}: {extent} along {axis:?}"
                );
            }
            offsets
        };
        let common_kinds = EnemyKind::ALL.into_iter().filter(|kind| !kind.is_boss_part());
        let mut images: Vec<_> = common_kinds.map(|kind| draw_last_part(1, &[kind])).collect();
        for boss in Boss::ALL {
            let sector = EXPEDITION.expedition.unwrap().sector_count * (boss as u32 + 1) / 3;
            let part = if boss == Boss::Bastion { EnemyKind::BossPlate } else { EnemyKind::BossSegment };
            images.extend(
                [&[EnemyKind::BossCore][..], &[EnemyKind::BossCore, part]]
                    .map(|kinds| draw_last_part(sector, kinds)),
            );
        }
        assert_distinct(&images);
    }

    #[test]
    fn each_shot_differs_from_the_others_and_from_an_enemy_missile() {
        use ShotKind::*;
        let shots = [Bullet, Lance, Flame, Mine, Blade, Dart, Shard]
            .map(|kind| (SpaceObjectType::Missile, KindData::Shot(kind, 0)));
        let images = shots.into_iter().chain([(SpaceObjectType::SaucerMissile, KindData::None)]).map(
            |(kind, kind_data)| {
                let mut game = new_game_without_spawns(&EXPEDITION);
                let slot = game.ranges.player_missiles[0].start;
                insert_centred(&mut game, slot, kind, kind_data);
                game.state.tick = 1;
                find_object_offsets(&game)
            },
        );
        assert_distinct(&Vec::from_iter(images));
    }

    #[test]
    fn each_hull_has_a_distinct_outline() {
        assert_distinct(&Hull::ALL.map(|hull| {
            let mut game = new_game_with_ship(&EXPEDITION);
            game.rules.expedition.as_mut().unwrap().hull = hull;
            game.world.pool.retain(game.world.ranges.asteroids, |_| false);
            find_object_offsets(&game)
        }));
    }

    #[test]
    fn nothing_is_extrapolated_during_an_offer() {
        let mut game = new_game(&EXPEDITION, 1, 1);
        run_ticks(&mut game, to_ticks(1.0));
        let is_extrapolated = |game: &Game| {
            let [start, later] = [0.0, 0.9].map(|tick_fraction| {
                let mut canvas = Canvas::new(Size { width: 640, height: 360 });
                draw_field(&mut canvas, &View { tick_fraction, ..View::new(game) }, game, Effects::ALL, 1.0);
                canvas
            });
            start.pixels() != later.pixels()
        };
        assert!(is_extrapolated(&game));
        game.state.mechanics.run.ore = f32::MAX;
        run_ticks(&mut game, 1);
        assert!(is_paused(&game) && !is_extrapolated(&game));
    }
}
