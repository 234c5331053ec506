//! The camera, and the transform from field coordinates to pixels.

use super::View;
use super::style::Effects;
use crate::math::{Vec2, direction, lerp, vec2, wrap, wrapped_offset};
use crate::raster::Rect;
use crate::sim::expedition::{EnemyKind, Stage, get_boss_status, is_paused};
use crate::sim::{EventKind, Game, KindData, Scale, SpaceObject, get_latest_ship, to_seconds, to_ticks};

/// The factor by which the shake amplitude is multiplied per tick.
const SHAKE_DECAY: f32 = 0.93;
/// The interpolation factor per tick toward the target centre.
const PAN_RATE: f32 = 0.05;
/// The interpolation factor per tick toward the target zoom.
const ZOOM_RATE: f32 = 0.014;
/// The camera targets a ship's position extrapolated by this time.
const LEAD_SECONDS: f32 = 0.4;
/// The zoom is back at 1 this long before a large chain's shield expires.
const ZOOM_IN_MARGIN_TICKS: u32 = to_ticks(0.15);
/// The time over which the zoom limit falls to 1.
const ZOOM_IN_TICKS: u32 = to_ticks(0.8);
/// The zoom during a boss fight, which keeps the boss and its attacks in view.
const BOSS_ZOOM: f32 = 1.3;
/// The zoom during a boss fight of two players, because the boss circles a ship that is not at the view's centre.
const TWO_PLAYER_BOSS_ZOOM: f32 = 1.55;
/// The distance after which [`ViewTransform::scroll`] wraps, in field units.
pub const SCROLL_PERIOD: f32 = 65_536.0;
/// The minimum ratio of the visible width to `rules.view_height`, for any window shape.
const MIN_ASPECT_RATIO: f32 = 4.0 / 3.0;

/// Camera state that persists between ticks.
#[derive(Clone, Copy)]
pub struct Camera {
    /// The field position at the centre of the view.
    pub centre: Vec2,
    /// The zoom-out factor: 1 by default, and larger to show more of the field.
    pub zoom: f32,
    /// The zoom while no large chain runs. It eases toward [`get_base_zoom`].
    base_zoom: f32,
    /// The sum of every `centre_delta`, wrapped at [`SCROLL_PERIOD`].
    scroll: Vec2,
    /// The change of `centre` in the last tick.
    centre_delta: Vec2,
    /// The change of `zoom` in the last tick.
    zoom_delta: f32,
    /// In field units.
    shake_amplitude: f32,
}

impl Camera {
    /// Creates a camera that is at its target.
    pub fn new(game: &Game) -> Self {
        Self {
            centre: compute_target_centre(game),
            zoom: compute_target_zoom(game, compute_target_centre(game))
                .min(compute_zoom_limit(game))
                .max(get_base_zoom(game)),
            base_zoom: get_base_zoom(game),
            scroll: Vec2::ZERO,
            centre_delta: Vec2::ZERO,
            zoom_delta: 0.0,
            shake_amplitude: 0.0,
        }
    }
}

/// Returns the midpoint of the active ships, or of their last positions if none is active. Returns the field's
/// centre if `rules.view_height` is `None`.
fn compute_target_centre(game: &Game) -> Vec2 {
    let (field, any_ship_active) = (game.rules.field, game.pool.any(game.ranges.ships));
    let is_tracked =
        |&slot: &usize| game.pool.is_active(slot) == any_ship_active && game.rules.view_height.is_some();
    let tracked_ships =
        game.ranges.ships.iter().filter(is_tracked).filter_map(|slot| get_latest_ship(game, slot));
    let lead_seconds = if any_ship_active { LEAD_SECONDS } else { 0.0 };
    let lead_positions = tracked_ships
        .map(|ship| wrap(ship.position + ship.velocity.clamp_length(500.0) * lead_seconds, field));
    let midpoint = lead_positions.reduce(|a, b| wrap(a + wrapped_offset(a, b, field) * 0.5, field));
    midpoint.map_or(field * 0.5, |midpoint| wrap(midpoint + compute_boss_bias(game, midpoint), field))
}

/// Returns the offset from `centre` toward the boss, if there is one. It is at most the margin that the boss zoom
/// adds, so that the view behind a ship does not shrink.
fn compute_boss_bias(game: &Game, centre: Vec2) -> Vec2 {
    let (Some(status), Some(height)) = (get_boss_status(game), game.rules.view_height) else {
        return Vec2::ZERO;
    };
    let offset = wrapped_offset(centre, game.pool[status.core_slot].position, game.rules.field);
    (offset * 0.4).clamp_length(0.5 * height * (get_boss_zoom(game) - 1.0))
}

fn get_boss_zoom(game: &Game) -> f32 {
    if game.players.len() == 1 { BOSS_ZOOM } else { TWO_PLAYER_BOSS_ZOOM }
}

fn compute_full_field_zoom(game: &Game) -> f32 {
    game.rules.view_height.map_or(1.0, |height| (game.rules.field.y / height).max(1.0))
}

/// Returns the least zoom that the stage of a run needs. The ending shows the whole field.
fn get_base_zoom(game: &Game) -> f32 {
    match game.mechanics.run.stage {
        Stage::Mining | Stage::GateOpen => 1.0,
        Stage::Boss => get_boss_zoom(game).min(compute_full_field_zoom(game)),
        Stage::Won => compute_full_field_zoom(game),
    }
}

/// Returns the zoom that shows every ring missile during a large chain, and 1 otherwise.
fn compute_target_zoom(game: &Game, centre: Vec2) -> f32 {
    let Some(height) =
        game.rules.view_height.filter(|_| game.mechanics.chains.large_chain_timer.is_counting(game.tick))
    else {
        return 1.0;
    };
    let offsets = game
        .pool
        .live(game.ranges.ring_missiles)
        .map(|(_, missile)| wrapped_offset(centre, missile.position, game.rules.field));
    let extent = offsets.fold(0.0_f32, |extent, offset| extent.max(offset.y.abs()).max(offset.x.abs() * 0.6));
    (2.4 * extent / height).clamp(1.0, compute_full_field_zoom(game))
}

/// Returns the maximum zoom, which eases to 1 (smoothstep) as a large chain's shield expires.
fn compute_zoom_limit(game: &Game) -> f32 {
    let t =
        (game.mechanics.chains.large_chain_timer.ticks_left(game.tick).saturating_sub(ZOOM_IN_MARGIN_TICKS)
            as f32
            / ZOOM_IN_TICKS as f32)
            .min(1.0);
    libm::powf(compute_full_field_zoom(game), t * t * (3.0 - 2.0 * t))
}

/// Pans, zooms and shakes `camera` for the tick that `game` has just run.
pub fn update_camera(camera: &mut Camera, game: &Game) {
    if game.rules.view_height.is_some() && !is_paused(game) {
        let (field, previous_zoom) = (game.rules.field, camera.zoom);
        camera.centre_delta = wrapped_offset(camera.centre, compute_target_centre(game), field) * PAN_RATE;
        camera.centre = wrap(camera.centre + camera.centre_delta, field);
        camera.scroll = wrap(camera.scroll + camera.centre_delta, vec2(SCROLL_PERIOD, SCROLL_PERIOD));
        camera.base_zoom = lerp(camera.base_zoom, get_base_zoom(game), 0.5 * ZOOM_RATE);
        camera.zoom = lerp(camera.zoom, compute_target_zoom(game, camera.centre), ZOOM_RATE)
            .min(compute_zoom_limit(game))
            .max(camera.base_zoom);
        camera.zoom_delta = camera.zoom - previous_zoom;
    }
    camera.shake_amplitude =
        if camera.shake_amplitude > 0.1 { camera.shake_amplitude * SHAKE_DECAY } else { 0.0 };
    for event in &game.events {
        let Some(object) = &event.object else { continue };
        let amplitude = match (event.kind, object.scale) {
            (EventKind::ShipDestroyed, _) => 9.0,
            (EventKind::EnemyDestroyed, _) if object.kind_data == KindData::Enemy(EnemyKind::BossCore) => {
                26.0
            }
            (EventKind::Detonated | EventKind::BossPhaseStarted, _) => 8.0,
            (EventKind::SaucerDestroyed, _) | (EventKind::EnemyDestroyed, Scale::Large) => 4.5,
            (EventKind::AsteroidDestroyed, Scale::Large) => 2.5,
            _ => continue,
        };
        if is_in_view(camera, game, object.position) {
            camera.shake_amplitude = camera.shake_amplitude.max(amplitude);
        }
    }
}

/// Whether the whole kill circle of `object` is on screen in a window of any shape.
pub fn is_fully_visible(camera: &Camera, game: &Game, object: &SpaceObject) -> bool {
    game.rules.view_height.is_none_or(|height| {
        let half_extent = vec2(MIN_ASPECT_RATIO, 1.0) * (0.5 * height * camera.zoom);
        let offset = wrapped_offset(camera.centre, object.position, game.rules.field);
        (half_extent.x - offset.x.abs()).min(half_extent.y - offset.y.abs()) >= object.cached_kill_radius
    })
}

/// Returns the visible size in field units, assuming a 16:9 window if the camera scrolls.
pub fn compute_visible_size(camera: &Camera, game: &Game) -> Vec2 {
    game.rules.view_height.map_or(game.rules.field, |height| vec2(16.0 / 9.0, 1.0) * (height * camera.zoom))
}

pub fn to_screen_position(camera: &Camera, game: &Game, position: Vec2) -> Vec2 {
    let (offset, visible_size) =
        (wrapped_offset(camera.centre, position, game.rules.field), compute_visible_size(camera, game));
    vec2(offset.x / visible_size.x, offset.y / visible_size.y) * 2.0
}

/// Returns true if `position` is on screen, with a 30% margin for other aspect ratios.
pub fn is_in_view(camera: &Camera, game: &Game, position: Vec2) -> bool {
    let screen_position = to_screen_position(camera, game, position);
    screen_position.x.abs().max(screen_position.y.abs()) < 1.3
}

/// The mapping from field to pixels in one frame.
pub struct ViewTransform {
    /// The part of the canvas that shows the field.
    pub viewport: Rect,
    /// Pixels per field unit.
    pub scale: f32,
    /// The effective zoom-out factor, at most [`Camera::zoom`].
    pub zoom: f32,
    /// The field position at the centre of the viewport.
    pub centre: Vec2,
    /// The camera's total displacement, which does not jump at the field's edges.
    pub scroll: Vec2,
    /// Half the viewport's size, in field units.
    pub half_extent: Vec2,
    /// The time from the game's last tick to the frame.
    pub extrapolation_seconds: f32,
    field: Vec2,
    /// The pixel that shows `centre`.
    origin: Vec2,
}

pub fn compute_view_transform(view: &View, game: &Game, bounds: Rect, effects: Effects) -> ViewTransform {
    let (camera, tick_fraction) = (&view.camera, if is_paused(game) { 0.0 } else { view.tick_fraction });
    let zoom = (camera.zoom + camera.zoom_delta * tick_fraction).max(1.0);
    let (field, window) = (game.rules.field, bounds.size());
    let min_visible_size =
        game.rules.view_height.map_or(field, |height| vec2(MIN_ASPECT_RATIO, 1.0) * height);
    let base_scale = (window.x / min_visible_size.x).min(window.y / min_visible_size.y);
    let size =
        vec2((field.x * base_scale).round().min(window.x), (field.y * base_scale).round().min(window.y));
    // The viewport's size is fixed, so zooming out stops when the field spans it.
    let scale = (base_scale / zoom).max((size.x / field.x).max(size.y / field.y).min(base_scale));
    // Steps of the golden angle look random and need no generator state.
    let shake_offset = direction((game.tick / 2 % 360) as f32 * 137.5)
        * if effects.shake { camera.shake_amplitude } else { 0.0 };
    ViewTransform {
        viewport: Rect::from_centre(bounds.centre(), size),
        scale,
        zoom: base_scale / scale,
        centre: wrap(camera.centre + camera.centre_delta * tick_fraction, field),
        scroll: camera.scroll + camera.centre_delta * tick_fraction,
        extrapolation_seconds: to_seconds(1) * tick_fraction,
        field,
        origin: bounds.centre() + shake_offset * scale,
        half_extent: size * (0.5 / scale),
    }
}

impl ViewTransform {
    /// Returns the time from `spawn_tick` to the frame.
    pub fn compute_age_seconds(&self, game: &Game, spawn_tick: u32) -> f32 {
        to_seconds(game.tick - spawn_tick) + self.extrapolation_seconds
    }

    /// Returns the position of `object` at the time of the frame. It may be slightly outside the field.
    #[inline]
    pub fn extrapolate_position(&self, object: &SpaceObject) -> Vec2 {
        object.position + object.velocity * self.extrapolation_seconds
    }

    /// Calls [`Self::for_each_wrapped_copy`] with the position of `object` at the time of the frame.
    #[inline]
    pub fn for_each_object_copy(&self, object: &SpaceObject, radius: f32, draw: impl FnMut(Vec2)) {
        self.for_each_wrapped_copy(self.extrapolate_position(object), radius, draw);
    }

    /// Calls `draw` with the pixel position of each visible copy of a circle at `position`: none if it is out of
    /// view, and up to four if it crosses the field's edges.
    #[inline]
    pub fn for_each_wrapped_copy(&self, position: Vec2, radius: f32, mut draw: impl FnMut(Vec2)) {
        let near = wrapped_offset(self.centre, position, self.field);
        let far = near - vec2(self.field.x.copysign(near.x), self.field.y.copysign(near.y));
        for y in [near.y, far.y].into_iter().take_while(|y| y.abs() < self.half_extent.y + radius) {
            for x in [near.x, far.x].into_iter().take_while(|x| x.abs() < self.half_extent.x + radius) {
                draw(self.origin + vec2(x, y) * self.scale);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::modes::EXPEDITION;
    use crate::sim::testing::*;
    use crate::sim::{Button, SpaceObject, SpaceObjectType, Timer, kill_radius, new_game, new_object};

    #[test]
    fn camera_tracks_ship_across_field_wrap() {
        let mut game = new_game_with_ship(&SWARM_WITHOUT_BELTS);
        let mut camera = Camera::new(&game);
        for _ in 0..to_ticks(20.0) {
            press_button(&mut game, Button::Thrust);
            update_camera(&mut camera, &game);
            assert!(to_screen_position(&camera, &game, game.pool[0].position).length() < 0.3);
        }
    }

    #[test]
    fn half_a_tick_pans_half_as_far_as_the_next_tick() {
        let mut game = new_game_with_ship(&SWARM_WITHOUT_BELTS);
        let mut view = View::new(&game);
        let mut advance_tick = |view: &mut View| {
            press_button(&mut game, Button::Thrust);
            update_camera(&mut view.camera, &game);
            let bounds = Rect { min: Vec2::ZERO, max: vec2(1920.0, 1080.0) };
            [0.0, 0.5].map(|tick_fraction| {
                view.tick_fraction = tick_fraction;
                compute_view_transform(view, &game, bounds, Effects::NONE).centre
            })
        };
        (0..to_ticks(3.0)).for_each(|_| _ = advance_tick(&mut view));
        let ([start, halfway], [end, _]) = (advance_tick(&mut view), advance_tick(&mut view));
        assert!((end - start).length() > 3.0);
        assert!((halfway - (start + end) * 0.5).length() < 0.01);
    }

    #[test]
    fn zoom_is_smooth_and_returns_to_one_before_chain_shield_expires() {
        let mut game = new_game_with_ship(&SWARM_WITHOUT_BELTS);
        let mut camera = Camera::new(&game);
        game.world.pool.insert(
            game.world.ranges.ring_missiles.start,
            SpaceObject { spawn_tick: 1, ..make_object(SpaceObjectType::Missile, 0.0, 0.0) },
        );
        let mut advance_tick = |game: &mut Game| {
            let previous_zoom = camera.zoom;
            game.state.tick += 1;
            update_camera(&mut camera, game);
            assert!((camera.zoom / previous_zoom - 1.0).abs() < 0.08);
            camera.zoom
        };
        for _ in 0..400 {
            game.state.mechanics.chains.large_chain_timer = Timer::after(game.tick, 120);
            advance_tick(&mut game);
        }
        assert!(advance_tick(&mut game) > 6.3);
        while advance_tick(&mut game) > 1.0 {}
        assert!(game.mechanics.chains.large_chain_timer.ticks_left(game.tick) >= ZOOM_IN_MARGIN_TICKS);
    }

    #[test]
    fn boss_in_attack_range_of_either_ship_is_fully_visible() {
        const ATTACK_RANGE: f32 = 560.0;
        let mut game = new_game(&EXPEDITION, 2, 1);
        run_ticks(&mut game, to_ticks(2.0));
        (game.state.wave, game.state.mechanics.run.stage) = (8, Stage::Boss);
        let (tether_length, core_slot) = (game.rules.ship.tether_length.unwrap(), game.ranges.enemies.start);
        let ship_position = game.pool[0].position;
        game.world.pool.get_mut(1).position = ship_position + vec2(tether_length, tether_length);
        let core = SpaceObject {
            kind_data: KindData::Enemy(EnemyKind::BossCore),
            ..new_object(&game.rules, SpaceObjectType::Enemy, Scale::Large, ship_position)
        };
        let core = SpaceObject { cached_kill_radius: kill_radius(&game.rules, &core), ..core };
        game.world.pool.insert(core_slot, core);
        for angle in (0..24).map(|index| 15.0 * index as f32) {
            game.world.pool.get_mut(core_slot).position = ship_position + direction(angle) * ATTACK_RANGE;
            assert!(
                is_fully_visible(&Camera::new(&game), &game, &game.pool[core_slot]),
                "at {angle} degrees"
            );
        }
        let distant_core = SpaceObject { position: ship_position + vec2(0.0, 3.0 * ATTACK_RANGE), ..core };
        assert!(!is_fully_visible(&Camera::new(&game), &game, &distant_core));
    }
}
