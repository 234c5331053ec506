//! Renders a game as strokes. It only reads the game; particles use a separate random stream.

mod asteroids;
mod camera;
mod expedition;
pub(crate) mod grey_image;
mod hud;
mod hull;
pub(crate) mod icon;
mod objects;
pub(crate) mod outlines;
pub(crate) mod page;
mod particles;
mod shapes;
mod ship;
mod shock_waves;
mod starfield;
pub(crate) mod style;

pub use camera::{Camera, is_fully_visible, update_camera};
pub use hud::{ButtonLabel, ButtonLabels, find_card_at};
pub(crate) use hud::{HudTarget, draw_build_row, draw_hud, get_pickup_label};
pub use style::Effects;

use crate::math::{Vec2, wrapped_offset};
use crate::raster::{Canvas, Rect, draw_outline, fade_pixels};
use crate::sim::{Game, SpaceObject, TICKS_PER_SECOND, total_score};
use camera::ViewTransform;
use particles::ParticleSystem;
use shock_waves::ShockWaves;
use style::{BORDER, StrokeStyle};

/// The factor by which the previous frame's brightness is multiplied per 1/60 s.
const AFTERGLOW_DECAY: f32 = 0.42;

const THUMBNAIL_MAGNIFICATION: f32 = 1.8;

/// Rendering state that persists between ticks.
pub struct View {
    /// The time from the game's last tick to the frame, in `0.0..1.0` ticks. Motion is extrapolated over it, because
    /// interpolating from the previous tick would delay input. [`update_view`] resets it to 0.
    pub tick_fraction: f32,
    /// The names of the buttons in prompts. Replace the defaults with the bound keys.
    pub button_labels: ButtonLabels,
    /// The result to aim for, if the game has a goal.
    pub(crate) target: Option<HudTarget>,
    /// The high score to display, or 0 for none.
    high_score: u64,
    high_score_tick: Option<u32>,
    hud: hud::HudState,
    camera: Camera,
    particles: ParticleSystem,
    shock_waves: ShockWaves,
    /// The last tick in which a ship entered the gate.
    gate_entry_tick: Option<u32>,
}

impl View {
    /// Creates a view of `game` at its current tick, with no particles.
    pub fn new(game: &Game) -> Self {
        Self::with_high_score(game, 0)
    }

    /// Creates a view that also displays `high_score`, and a banner when the total score exceeds it.
    pub fn with_high_score(game: &Game, high_score: u64) -> Self {
        Self {
            tick_fraction: 0.0,
            button_labels: hud::get_default_button_labels(),
            target: None,
            high_score,
            high_score_tick: None,
            hud: hud::HudState::new(game),
            camera: Camera::new(game),
            particles: ParticleSystem::new(),
            shock_waves: ShockWaves::new(),
            gate_entry_tick: None,
        }
    }
}

/// Updates the camera, particles and banners from the last tick. Call it after every `step` of a displayed game.
pub fn update_view(view: &mut View, game: &Game) {
    view.tick_fraction = 0.0;
    update_camera(&mut view.camera, game);
    particles::update_particles(&mut view.particles, &view.camera, game);
    if game.rules.chain.is_some() {
        shock_waves::update_shock_waves(&mut view.shock_waves, &view.camera, game);
    }
    if game.events.iter().any(|event| event.kind == crate::sim::EventKind::GateEntered) {
        view.gate_entry_tick = Some(game.tick);
    }
    hud::update_hud(&mut view.hud, game, view.camera.zoom);
    if view.high_score > 0 && total_score(game) > view.high_score {
        view.high_score_tick.get_or_insert(game.tick);
    }
}

/// Converts a field `position` to normalized screen coordinates. The visible range is -1..=1 on each axis.
pub(crate) fn to_screen_position(view: &View, game: &Game, position: Vec2) -> Vec2 {
    camera::to_screen_position(&view.camera, game, position)
}

/// Returns the offset in field units from `object` to `pixel`, as drawn without shake on a canvas of `bounds`.
pub(crate) fn compute_offset_to_pixel(
    view: &View,
    game: &Game,
    object: &SpaceObject,
    bounds: Rect,
    pixel: Vec2,
) -> Vec2 {
    let transform = camera::compute_view_transform(view, game, bounds, Effects::NONE);
    let object_offset =
        wrapped_offset(transform.centre, transform.extrapolate_position(object), game.rules.field);
    (pixel - bounds.centre()) * (1.0 / transform.scale) - object_offset
}

/// Returns the pixels of `bounds` that are reserved for the radar, even while a zoom hides it.
pub(crate) fn compute_radar_area(view: &View, game: &Game, bounds: Rect) -> Option<Rect> {
    hud::compute_radar_frame(camera::compute_view_transform(view, game, bounds, Effects::NONE).viewport, game)
}

/// Fades the previous frame, drawn `elapsed_ticks` ago. Clears it if `effects.glow` is off or `elapsed_ticks` is 0.
pub fn fade_canvas(canvas: &mut Canvas, effects: Effects, elapsed_ticks: f32) {
    let elapsed_frames = elapsed_ticks * 60.0 / TICKS_PER_SECOND as f32;
    fade_pixels(
        canvas,
        if effects.glow && elapsed_ticks > 0.0 { libm::powf(AFTERGLOW_DECAY, elapsed_frames) } else { 0.0 },
    );
}

/// Draws the field, the HUD and, if the view shows only part of the field, the radar.
pub fn draw_game(canvas: &mut Canvas, view: &View, game: &Game, effects: Effects) {
    draw_field(canvas, view, game, effects, 1.0);
    hud::draw_overlay(canvas, view, game, effects);
}

/// Draws the field without the HUD, letterboxed, with colours multiplied by `brightness`.
pub(crate) fn draw_field(canvas: &mut Canvas, view: &View, game: &Game, effects: Effects, brightness: f32) {
    let transform = camera::compute_view_transform(view, game, canvas.bounds(), effects);
    draw_viewport(canvas, &transform, &StrokeStyle::new(transform.viewport, effects, brightness), view, game);
}

/// Draws the field in the pixels of `area`, which it fills. A scrolling view is magnified, to show the ship.
pub(crate) fn draw_thumbnail(
    canvas: &mut Canvas,
    area: Rect,
    view: &View,
    game: &Game,
    effects: Effects,
    brightness: f32,
) {
    let scale = match game.rules.view_height {
        Some(height) => THUMBNAIL_MAGNIFICATION * area.size().y / height,
        None => (area.size().x / game.rules.field.x).max(area.size().y / game.rules.field.y),
    };
    let visible_size =
        game.rules.view_height.map_or(game.rules.field, |height| Vec2 { x: 2.0 * height, y: height });
    let mut transform = camera::compute_view_transform(
        view,
        game,
        Rect::from_centre(area.centre(), visible_size * scale),
        Effects::NONE,
    );
    (transform.viewport, transform.half_extent) = (area, area.size() * (0.5 / transform.scale));
    // A halo would merge strokes that are this close together.
    draw_viewport(
        canvas,
        &transform,
        &StrokeStyle::new(area, effects, brightness).without_halo(),
        view,
        game,
    );
}

fn draw_viewport(
    canvas: &mut Canvas,
    transform: &ViewTransform,
    style: &StrokeStyle,
    view: &View,
    game: &Game,
) {
    if transform.viewport != canvas.bounds() {
        draw_outline(canvas, &style.without_halo().make_pen(BORDER), transform.viewport.corners());
    }
    canvas.set_clip(transform.viewport);
    if game.rules.view_height.is_some() {
        starfield::draw_starfield(canvas, transform, style, game, view.gate_entry_tick);
    }
    shock_waves::draw_shock_waves(
        canvas,
        transform,
        &style.scale_for_zoom(transform.zoom),
        &view.shock_waves,
        game,
    );
    objects::draw_objects(canvas, transform, style, game);
    particles::draw_particles(
        canvas,
        transform,
        &style.scale_for_zoom(transform.zoom),
        &view.particles,
        game,
    );
    canvas.set_clip(canvas.bounds());
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::modes::CLASSIC;
    use crate::raster::Size;
    use crate::sim::SpaceObjectType::*;
    use crate::sim::testing::{insert_object, make_object, new_game_without_spawns};

    /// Draws one asteroid at (`x`, `y`). Returns the columns and rows of the pixels whose blue exceeds 0x80.
    fn find_bright_pixels(size: Size, x: f32, y: f32) -> [Vec<usize>; 2] {
        let (mut game, mut canvas) = (new_game_without_spawns(&CLASSIC), Canvas::new(size));
        insert_object(&mut game, make_object(Asteroid, x, y));
        draw_field(&mut canvas, &View::new(&game), &game, Effects::ALL, 1.0);
        let bright_indices =
            || (0..canvas.pixels().len()).filter(|&index| canvas.pixels()[index] & 0xff > 0x80);
        [
            bright_indices().map(|index| index % size.width).collect(),
            bright_indices().map(|index| index / size.width).collect(),
        ]
    }

    #[test]
    fn object_on_a_field_corner_wraps_to_all_four() {
        let [columns, rows] = find_bright_pixels(Size { width: 512, height: 512 }, 1.0, 1.0);
        let mut corners: Vec<_> = columns.iter().zip(&rows).map(|(x, y)| (x / 64, y / 64)).collect();
        corners.sort_unstable();
        corners.dedup();
        assert_eq!(corners, [(0, 0), (0, 7), (7, 0), (7, 7)]);
    }

    #[test]
    fn wide_canvas_is_letterboxed_and_clipped_to_viewport() {
        let [columns, _] = find_bright_pixels(Size { width: 912, height: 512 }, 1.0, 512.0);
        assert_eq!((columns.iter().min(), columns.iter().max()), (Some(&200), Some(&711)));
    }
}
