//! Draws each kind of object.

use super::asteroids::draw_asteroids;
use super::camera::ViewTransform;
use super::expedition::{draw_chain_arc, draw_device, draw_enemy, draw_enemy_missile, draw_gate, draw_shot};
use super::outlines::{MAX_EXTENT, Pose, draw_pickup, draw_saucer};
use super::ship::draw_ship_object;
use super::shock_waves::get_fire_colours;
use super::style::{
    AMBER, GREEN, GREY, PALE_YELLOW, PINK, RED, StrokeStyle, get_asteroid_colours, get_player_colours,
    mix_colours,
};
use crate::math::{Vec2, direction, lerp, vec2};
use crate::raster::{Canvas, draw_dot, draw_line};
use crate::sim::{
    Game, KindData, Scale, SpaceObject, SpaceObjectType, get_missile_life_ticks, get_saucer_ticks_left,
    join_ranges, kill_radius, to_seconds, to_ticks,
};

const SAUCER_FADE_SECONDS: f32 = 0.5;
/// Further arcs of a chain are drawn without a halo, which bounds their cost.
const MAX_GLOWING_ARCS: u32 = 24;
const SPLAT_DOT_COUNT: u32 = 12;

pub fn draw_objects(canvas: &mut Canvas, transform: &ViewTransform, style: &StrokeStyle, game: &Game) {
    // Objects that number in the thousands get thinner strokes as `transform.zoom` increases.
    let thin_style = &style.scale_for_zoom(transform.zoom);
    draw_asteroids(canvas, transform, thin_style, game);
    let (ranges, mut arc_count) = (&game.ranges, 0);
    for (slot, object) in
        game.pool.live(ranges.attackers()).chain(game.pool.live(join_ranges(ranges.pickups, ranges.splats)))
    {
        match object.kind {
            SpaceObjectType::Ship => draw_ship_object(canvas, transform, style, game, object),
            SpaceObjectType::Saucer => draw_saucer_object(canvas, transform, style, game, slot),
            SpaceObjectType::Missile if matches!(object.kind_data, KindData::Shot(..)) => {
                draw_shot(canvas, transform, thin_style, game, object)
            }
            SpaceObjectType::Missile if object.is_ring_missile() && object.scale == Scale::Large => {
                arc_count += 1;
                let arc_style =
                    if arc_count <= MAX_GLOWING_ARCS { *thin_style } else { thin_style.without_halo() };
                draw_chain_arc(canvas, transform, &arc_style, game, slot)
            }
            SpaceObjectType::SaucerMissile if game.rules.expedition.is_some() => {
                draw_enemy_missile(canvas, transform, style, object)
            }
            SpaceObjectType::Missile if object.is_ring_missile() => {
                draw_ring_missile(canvas, transform, thin_style, game, object)
            }
            SpaceObjectType::Missile | SpaceObjectType::SaucerMissile => {
                draw_missile(canvas, transform, style, game, object)
            }
            SpaceObjectType::Pickup => draw_pickup_object(canvas, transform, style, game, object),
            SpaceObjectType::Splat => draw_splat(canvas, transform, thin_style, game, object),
            SpaceObjectType::Enemy => draw_enemy(canvas, transform, thin_style, game, slot),
            SpaceObjectType::Gate => draw_gate(canvas, transform, thin_style, game, object),
            SpaceObjectType::Device => draw_device(canvas, transform, thin_style, game, object),
            SpaceObjectType::Asteroid => {}
        }
    }
}

fn draw_pickup_object(
    canvas: &mut Canvas,
    transform: &ViewTransform,
    style: &StrokeStyle,
    game: &Game,
    pickup: &SpaceObject,
) {
    let (KindData::Pickup(kind), Some(rules)) = (pickup.kind_data, &game.rules.pickup) else { return };
    let ticks_left = rules.life_ticks.saturating_sub(game.tick - pickup.spawn_tick);
    let pen = style.make_pen(GREEN).scale_brightness(if ticks_left < to_ticks(3.0) {
        style.compute_expiry_brightness(ticks_left)
    } else {
        1.0
    });
    let radius = pickup.cached_kill_radius * transform.zoom.sqrt();
    transform.for_each_object_copy(pickup, radius * MAX_EXTENT, |centre| {
        draw_pickup(canvas, &pen, Pose::unrotated(centre, radius * transform.scale), kind)
    });
}

/// Draws a streak that lengthens after the missile spawns and cools over its lifetime, so that a chain is brightest at its front.
fn draw_ring_missile(
    canvas: &mut Canvas,
    transform: &ViewTransform,
    style: &StrokeStyle,
    game: &Game,
    missile: &SpaceObject,
) {
    let age = transform.compute_age_seconds(game, missile.spawn_tick);
    let tail = missile.velocity * age.min(0.05 * transform.zoom.sqrt());
    transform.for_each_object_copy(missile, tail.length() + 4.0, |centre| {
        let life_left = 1.0 - age / to_seconds(get_missile_life_ticks(&game.rules, missile) + 1);
        let colours =
            mix_colours(get_fire_colours(game, missile.spawn_tick), PALE_YELLOW, 2.5 * life_left - 1.2);
        draw_line(
            canvas,
            &style.make_streak_pen(colours).scale_brightness(0.3 + 1.3 * life_left),
            centre - tail * transform.scale,
            centre,
        );
    });
}

fn draw_saucer_object(
    canvas: &mut Canvas,
    transform: &ViewTransform,
    style: &StrokeStyle,
    game: &Game,
    slot: usize,
) {
    let saucer = &game.pool[slot];
    let fade = transform
        .compute_age_seconds(game, saucer.spawn_tick)
        .min(to_seconds(get_saucer_ticks_left(game, slot)))
        / SAUCER_FADE_SECONDS;
    // A saucer collides from its first tick, so its brightness starts at 0.3, not 0.
    let pen = style.make_pen(PINK).scale_brightness(lerp(0.3, 1.0, fade));
    transform.for_each_object_copy(saucer, saucer.cached_kill_radius * MAX_EXTENT, |centre| {
        draw_saucer(canvas, &pen, Pose::unrotated(centre, saucer.cached_kill_radius * transform.scale));
    });
}

/// Draws a ship's missile as a dot and a saucer's as a cross, so that they differ in shape as well as colour.
fn draw_missile(
    canvas: &mut Canvas,
    transform: &ViewTransform,
    style: &StrokeStyle,
    game: &Game,
    missile: &SpaceObject,
) {
    transform.for_each_object_copy(missile, missile.cached_kill_radius + 4.0, |centre| {
        let is_hostile = missile.kind == SpaceObjectType::SaucerMissile;
        let mut pen = style.make_point_pen(if is_hostile {
            PINK
        } else {
            get_player_colours(game, missile.owner.into())
        });
        pen.width = pen.width.max(2.0 * missile.cached_kill_radius * transform.scale);
        draw_dot(canvas, &pen, centre);
        if is_hostile {
            for half_segment in [vec2(1.0, 1.0), vec2(1.0, -1.0)].map(|half_segment| half_segment * pen.width)
            {
                draw_line(canvas, &style.make_pen(PINK), centre - half_segment, centre + half_segment);
            }
        }
    });
}

/// Draws a scatter of dots that expands and fades.
fn draw_splat(
    canvas: &mut Canvas,
    transform: &ViewTransform,
    style: &StrokeStyle,
    game: &Game,
    splat: &SpaceObject,
) {
    let KindData::SplatSource(kind) = splat.kind_data else { return };
    let life_left = 1.0
        - transform.compute_age_seconds(game, splat.spawn_tick) / to_seconds(game.rules.splat.life_ticks + 1);
    let source_radius = kill_radius(&game.rules, &SpaceObject { kind, ..*splat });
    let radius = (source_radius + 6.0) * lerp(1.7, 0.35, life_left * life_left * life_left);
    let is_large_chain = game.mechanics.chains.large_chain_timer.is_counting(game.tick);
    transform.for_each_object_copy(splat, radius, |centre| {
        let (colours, dot_count) = match kind {
            SpaceObjectType::Saucer => (PINK, SPLAT_DOT_COUNT),
            SpaceObjectType::Ship => (AMBER, SPLAT_DOT_COUNT),
            SpaceObjectType::Enemy => (RED, SPLAT_DOT_COUNT),
            SpaceObjectType::Asteroid if is_large_chain => {
                (get_fire_colours(game, splat.spawn_tick), SPLAT_DOT_COUNT / 2)
            }
            SpaceObjectType::Asteroid => (get_asteroid_colours(game), SPLAT_DOT_COUNT),
            // Grey distinguishes a missile's splat from an active missile.
            _ => (GREY, SPLAT_DOT_COUNT / 2),
        };
        let pen = style.make_pen(colours).scale_brightness(life_left * life_left);
        let mut offset =
            direction(splat.angle + (splat.spawn_tick % 360) as f32) * (radius * transform.scale);
        for dot in 0..(dot_count as f32 / transform.zoom) as u32 {
            const GOLDEN_ANGLE_ROTATION: Vec2 = vec2(-0.737_369, 0.675_49);
            draw_dot(
                canvas,
                &pen,
                centre + offset * (1.0 - 0.55 * (dot * 5 % dot_count) as f32 / dot_count as f32),
            );
            offset = offset.rotate(GOLDEN_ANGLE_ROTATION);
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::modes::CLASSIC;
    use crate::raster::Size;
    use crate::sim::testing::{has_event, run_ticks};
    use crate::sim::{EventKind, new_game};
    use crate::view::camera::compute_view_transform;
    use crate::view::{Effects, View};

    /// Draws at one pixel per unit, and returns the clearly visible pixels within 64 of the field's centre.
    fn find_drawn_pixels(game: &Game, draw: impl Fn(&mut Canvas, &ViewTransform, &StrokeStyle)) -> Vec<Vec2> {
        let mut canvas = Canvas::new(Size { width: 1024, height: 1024 });
        let transform = compute_view_transform(&View::new(game), game, canvas.bounds(), Effects::NONE);
        draw(&mut canvas, &transform, &StrokeStyle::new(transform.viewport, Effects::NONE, 1.0));
        let points = (448..576).flat_map(|y| (448..576).map(move |x| (x, y)));
        let visible_points = points.filter(|(x, y)| canvas.pixels()[y * 1024 + x] & 0xff > 0x80);
        visible_points.map(|(x, y)| vec2(x as f32, y as f32)).collect()
    }

    /// Returns the drawn distance from an idle ship to the asteroid that destroys it in the next tick.
    fn measure_gap_before_death(seed: u64) -> f32 {
        let mut rules = CLASSIC;
        rules.saucer.slots = 0;
        let mut final_game = new_game(&rules, 1, seed);
        while !has_event(&final_game, EventKind::ShipDestroyed) {
            assert!(final_game.tick < to_ticks(3600.0), "seed {seed}: expected a death within an hour");
            run_ticks(&mut final_game, 1);
        }
        let hit = final_game.events.iter().find(|event| event.kind == EventKind::AsteroidDestroyed);
        let velocity = hit.unwrap().object.unwrap().velocity;
        let mut game = new_game(&rules, 1, seed);
        run_ticks(&mut game, final_game.tick - 1);
        game.world.pool.retain(game.world.ranges.asteroids, |asteroid| asteroid.velocity == velocity);
        let ship_pixels = find_drawn_pixels(&game, |canvas, transform, style| {
            draw_ship_object(canvas, transform, style, &game, &game.pool[0])
        });
        let asteroid_pixels = find_drawn_pixels(&game, |canvas, transform, style| {
            draw_asteroids(canvas, transform, style, &game)
        });
        let distances =
            ship_pixels.iter().flat_map(|&a| asteroid_pixels.iter().map(move |&b| (a - b).length()));
        distances.fold(f32::MAX, f32::min)
    }

    #[test]
    fn no_idle_death_in_classic_shows_a_gap_of_more_than_8_units() {
        let gaps: Vec<_> = (0..60).map(measure_gap_before_death).collect();
        assert!(gaps.iter().all(|&gap| gap <= 8.0), "{gaps:?}");
    }
}
