//! A map of the whole field, centred on the camera, for rules whose view is smaller than the field.

use super::overlay::Overlay;
use crate::math::{Vec2, direction, vec2, wrapped_offset};
use crate::raster::{Pen, Rect, draw_dot, draw_line, draw_outline};
use crate::sim::expedition::{EnemyKind, SEAM_RADIUS};
use crate::sim::{Game, KindData, SpaceObject, SpaceObjectType, join_ranges};
use crate::view::outlines::{draw_circle, draw_ship};
use crate::view::page::{Page, PageTransform};
use crate::view::style::{AMBER, GREEN, GREY, ORANGE, PINK, get_player_colours};

/// The radar's longer side, in page units.
const SIZE: f32 = 290.0;
const MARGIN: f32 = 24.0;
const COLUMN_COUNT: usize = 42;
const ROW_COUNT: usize = 24;
/// A cell is highlighted from this fraction of the highest density of volatile asteroids.
const MIN_VOLATILE_DENSITY: f32 = 0.62;

/// A number of asteroids for each cell of the field.
type DensityGrid = [[u32; COLUMN_COUNT]; ROW_COUNT];

/// The mapping from the field to the radar.
#[derive(Clone, Copy)]
struct RadarTransform {
    frame: Rect,
    /// The field position at the centre of `frame`.
    centre: Vec2,
    field: Vec2,
    /// Page units per field unit.
    scale: f32,
}

impl RadarTransform {
    fn to_page_point(self, position: Vec2) -> Vec2 {
        self.frame.centre() + wrapped_offset(self.centre, position, self.field) * self.scale
    }
}

/// Once 60% of the field's height is visible, the radar would add little.
fn is_radar_useful(game: &Game, zoom: f32) -> bool {
    game.rules.view_height.is_some_and(|height| height * zoom < 0.6 * game.rules.field.y)
}

/// Returns the radar's rectangle in pixels, or `None` if the rules have no radar.
pub fn compute_radar_frame(viewport: Rect, game: &Game) -> Option<Rect> {
    let (transform, field) = (PageTransform::new(viewport), game.rules.field);
    let max = transform.to_page_rect(viewport).expand(-MARGIN).max;
    let frame = Rect { min: max - field * (SIZE / field.x.max(field.y)), max };
    is_radar_useful(game, 1.0).then(|| transform.to_pixel_rect(frame))
}

pub fn draw_radar(overlay: &mut Overlay, game: &Game) {
    let (view, field) = (overlay.transform, game.rules.field);
    let is_shown = is_radar_useful(game, view.zoom) && !game.mechanics.run.is_won();
    let Some(frame) = compute_radar_frame(view.viewport, game).filter(|_| is_shown) else { return };
    let page_frame = overlay.page.transform.to_page_rect(frame);
    let scale = page_frame.size().x / field.x;
    let radar = RadarTransform { frame: page_frame, centre: view.centre, field, scale };
    let page = overlay.begin_panel(page_frame, 1.0);
    let visible_area = Rect::from_centre(frame.centre(), view.half_extent * (2.0 * frame.size().x / field.x));
    let style = page.style;
    page.style = style.without_halo();
    page.style.width = (0.75 * style.width).max(1.0);
    draw_outline(page.canvas, &page.style.make_pen(GREY), frame.corners());
    page.canvas.set_clip(frame);
    draw_outline(page.canvas, &page.style.make_pen(GREY).scale_brightness(0.6), visible_area.corners());
    draw_density(page, radar, game);
    for seam in game.mechanics.run.seams.iter().flatten() {
        // A circle would look like an asteroid behind the radar.
        let (centre, radius) = (radar.to_page_point(seam.position), SEAM_RADIUS * scale);
        page.draw_path(AMBER, [0.0, 90.0, 180.0, 270.0, 0.0].map(|angle| centre + direction(angle) * radius));
    }
    page.style.width = style.width;
    let ranges = &game.ranges;
    for range in [join_ranges(ranges.ships, ranges.saucers), ranges.pickups, ranges.enemies, ranges.devices] {
        game.pool
            .live(range)
            .for_each(|(_, object)| draw_symbol(page, radar.to_page_point(object.position), game, object));
    }
    page.canvas.set_clip(page.canvas.bounds());
    page.style = style;
}

/// Returns the number of all asteroids, and of volatile ones, in the 3 × 3 cells around each cell.
fn measure_densities(game: &Game) -> [DensityGrid; 2] {
    let mut grids = [[[0; COLUMN_COUNT]; ROW_COUNT]; 2];
    let cells_per_unit =
        vec2(COLUMN_COUNT as f32 / game.rules.field.x, ROW_COUNT as f32 / game.rules.field.y);
    for (_, asteroid) in game.pool.live(game.ranges.asteroids) {
        let column = ((asteroid.position.x * cells_per_unit.x) as usize).min(COLUMN_COUNT - 1);
        let row = ((asteroid.position.y * cells_per_unit.y) as usize).min(ROW_COUNT - 1);
        grids[0][row][column] += 1;
        grids[1][row][column] += u32::from(asteroid.is_volatile());
    }
    grids.each_ref().map(blur_grid)
}

/// Convolves `grid` with the kernel [1, 2, 1] along each axis, wrapping at the edges.
fn blur_grid(grid: &DensityGrid) -> DensityGrid {
    let blur_row = |row: &[u32; COLUMN_COUNT]| -> [u32; COLUMN_COUNT] {
        std::array::from_fn(|x| {
            row[(x + COLUMN_COUNT - 1) % COLUMN_COUNT] + 2 * row[x] + row[(x + 1) % COLUMN_COUNT]
        })
    };
    let rows = grid.each_ref().map(blur_row);
    std::array::from_fn(|y| {
        std::array::from_fn(|x| {
            rows[(y + ROW_COUNT - 1) % ROW_COUNT][x] + 2 * rows[y][x] + rows[(y + 1) % ROW_COUNT][x]
        })
    })
}

/// Draws dense cells as faint scan lines, and concentrations of volatile asteroids as bright ones.
fn draw_density(page: &mut Page, radar: RadarTransform, game: &Game) {
    let [densities, volatile_densities] = measure_densities(game);
    let mean_density =
        densities.as_flattened().iter().sum::<u32>().max(1) as f32 / (COLUMN_COUNT * ROW_COUNT) as f32;
    let max_volatile_density =
        volatile_densities.as_flattened().iter().fold(1, |max, &density| density.max(max)) as f32;
    let cell = vec2(radar.field.x / COLUMN_COUNT as f32, radar.field.y / ROW_COUNT as f32);
    let (pen, volatile_pen) =
        (page.style.make_pen(GREY), Pen { width: 2.0 * page.style.width, ..page.style.make_pen(ORANGE) });
    let half_dash = vec2(cell.x * radar.scale / 2.0, 0.0);
    for (row, column) in (0..ROW_COUNT).flat_map(|row| (0..COLUMN_COUNT).map(move |column| (row, column))) {
        let centre = radar.to_page_point(vec2((column as f32 + 0.5) * cell.x, (row as f32 + 0.5) * cell.y));
        let [from, to] = [centre - half_dash, centre + half_dash].map(|point| page.transform.to_pixel(point));
        let excess = densities[row][column] as f32 / mean_density - 0.8;
        let volatile_excess =
            volatile_densities[row][column] as f32 / max_volatile_density - MIN_VOLATILE_DENSITY;
        if excess > 0.0 {
            draw_line(page.canvas, &pen.scale_brightness(excess.min(0.45)), from, to);
        }
        if volatile_excess > 0.0 {
            draw_line(page.canvas, &volatile_pen.scale_brightness(4.0 * volatile_excess), from, to);
        }
    }
}

fn draw_symbol(page: &mut Page, point: Vec2, game: &Game, object: &SpaceObject) {
    let mut draw_target = |colours| {
        [4.0, 9.0]
            .into_iter()
            .for_each(|radius| page.draw_shape(point, vec2(radius, 0.0), colours, draw_circle));
    };
    match (object.kind, object.kind_data) {
        (SpaceObjectType::Gate, _) => draw_target(GREEN),
        (_, KindData::Enemy(EnemyKind::BossCore)) => draw_target(PINK),
        (SpaceObjectType::Device, _) | (_, KindData::Enemy(EnemyKind::Mine)) => {}
        (SpaceObjectType::Ship, _) => {
            let (heading, colours) =
                (direction(object.angle), get_player_colours(game, usize::from(object.owner)));
            page.draw_shape(point, heading * 7.0, colours, |canvas, pen, pose| {
                draw_ship(canvas, pen, pose, 0)
            });
        }
        (kind, _) => {
            let colours = if kind == SpaceObjectType::Pickup { GREEN } else { PINK };
            draw_dot(page.canvas, &page.style.make_point_pen(colours), page.transform.to_pixel(point));
        }
    }
}
