//! Arrows at the edge of the screen that point to what is out of view.

use super::overlay::{LABEL_HEIGHT, Overlay};
use crate::math::{Vec2, direction, distance_squared, vec2};
use crate::raster::{Align, Rect};
use crate::sim::expedition::{EnemyKind, get_boss_status, get_gate};
use crate::sim::{Game, KindData};
use crate::view::style::{GREEN, ORANGE, RED, StrokeColours, get_player_colours};

/// Half the side of the square that holds an arrow and its label.
const LABELLED_RADIUS: f32 = 52.0;
const ENEMY_RADIUS: f32 = 20.0;
/// An enemy's arrow fades in from this distance outside the viewport, in page units.
const ENEMY_RANGE: f32 = 700.0;

pub fn draw_markers(overlay: &mut Overlay, game: &Game) {
    if game.rules.view_height.is_none() || game.over || game.mechanics.run.is_won() {
        return;
    }
    if let Some(gate) = get_gate(game) {
        draw_labelled_marker(overlay, gate.position, GREEN, "gate");
    }
    if let Some(status) = get_boss_status(game) {
        draw_labelled_marker(overlay, game.pool[status.core_slot].position, RED, "boss");
    }
    let seams = [0, 1].map(|player_index| find_target_seam(game, player_index));
    for seam in [seams[0], seams[1].filter(|_| seams[1] != seams[0])].into_iter().flatten() {
        draw_labelled_marker(overlay, seam, ORANGE, "seam");
    }
    for (slot, ship) in game.pool.live(game.ranges.ships) {
        draw_labelled_marker(overlay, ship.position, get_player_colours(game, slot), ["p1", "p2"][slot]);
    }
    for (_, enemy) in game.pool.live(game.ranges.enemies) {
        let is_marked = matches!(enemy.kind_data, KindData::Enemy(kind) if kind != EnemyKind::Mine && !kind.is_boss_part());
        let point = overlay.to_page_point(enemy.position);
        let distance = overlay.bounds.distance_to(point);
        if is_marked && distance > 0.0 && distance < ENEMY_RANGE {
            let (centre, axis) = find_marker_pose(overlay, point, ENEMY_RADIUS);
            overlay.page.style.brightness = 1.3 * (1.0 - distance / ENEMY_RANGE);
            let outline = [vec2(12.0, 0.0), vec2(-8.0, 11.0), vec2(-8.0, -11.0), vec2(12.0, 0.0)];
            overlay.page.draw_path(RED, outline.map(|vertex| centre + vertex.rotate(axis)));
        }
    }
}

/// Returns the position of the seam nearest to a player's ship, if its detonator is charged.
fn find_target_seam(game: &Game, player_index: usize) -> Option<Vec2> {
    let run = &game.mechanics.run;
    if player_index >= game.players.len() || run.loadouts[player_index].detonator_charge < 1.0 {
        return None;
    }
    let ship = game.pool.get(player_index)?;
    let measure_distance = |position: &Vec2| distance_squared(ship.position, *position, game.rules.field);
    run.seams
        .iter()
        .flatten()
        .map(|seam| seam.position)
        .min_by(|a, b| measure_distance(a).total_cmp(&measure_distance(b)))
}

/// Returns the centre of a square of half-side `radius` that is clear of every panel, and the unit vector toward
/// `target`. The square slides along the edge of the screen, and moves inward only if that finds no room.
fn find_marker_pose(overlay: &Overlay, target: Vec2, radius: f32) -> (Vec2, Vec2) {
    const MAX_SLIDE_DEGREES: i16 = 32;
    let (centre, half_size) = (overlay.bounds.centre(), overlay.bounds.expand(-radius).size() * 0.5);
    let axis = (target - centre).with_length(1.0);
    let to_edge = |ray: Vec2| ray * (half_size.x / ray.x.abs()).min(half_size.y / ray.y.abs());
    let slide_angles = (0..=MAX_SLIDE_DEGREES).flat_map(|degrees| [degrees, -degrees]);
    let edge_offsets = slide_angles.map(|degrees| to_edge(axis.rotate(direction(degrees.into()))));
    let inward_offsets = (50..100_u8).rev().map(|percent| to_edge(axis) * (f32::from(percent) / 100.0));
    let offset = edge_offsets
        .chain(inward_offsets)
        .find(|&offset| overlay.is_free(make_square(centre + offset, radius)));
    (centre + offset.unwrap_or(to_edge(axis)), axis)
}

fn make_square(centre: Vec2, radius: f32) -> Rect {
    Rect::from_centre(centre, Vec2::ZERO).expand(radius)
}

/// Draws nothing if the field `position` is in view.
fn draw_labelled_marker(overlay: &mut Overlay, position: Vec2, colours: StrokeColours, label: &str) {
    let point = overlay.to_page_point(position);
    if overlay.bounds.distance_to(point) == 0.0 {
        return;
    }
    let (centre, axis) = find_marker_pose(overlay, point, LABELLED_RADIUS + 8.0);
    let page = overlay.begin_panel(make_square(centre, LABELLED_RADIUS - 10.0), 1.0);
    for tip in [38.0, 50.0] {
        let chevron = [vec2(tip - 14.0, -16.0), vec2(tip, 0.0), vec2(tip - 14.0, 16.0)];
        page.draw_path(colours, chevron.map(|vertex| centre + vertex.rotate(axis)));
    }
    page.draw_text(centre - axis * 14.0, LABEL_HEIGHT + 1.0, Align::Centre, colours, label);
}
