//! Score pop-ups. Points that are scored close together merge, so that a chain shows a few large numbers.

use super::overlay::Overlay;
use crate::math::{Vec2, distance_squared, vec2};
use crate::raster::{Align, Rect};
use crate::sim::{Game, to_seconds, to_ticks};
use crate::view::page::measure_text_width;
use crate::view::style::{AMBER, GREY};

const MAX_POPUPS: usize = 8;
const LIFE_TICKS: u32 = to_ticks(1.1);
/// The distance within which points merge, in field units at a zoom of 1.
const MERGE_DISTANCE: f32 = 190.0;
/// A pop-up with at least this many points is highlighted.
const HIGHLIGHT_POINTS: u64 = 1000;

pub type Popups = [Option<Popup>; MAX_POPUPS];

#[derive(Clone, Copy)]
pub struct Popup {
    position: Vec2,
    points: u64,
    age_ticks: u32,
}

pub fn update_popups(popups: &mut Popups, game: &Game, zoom: f32) {
    for popup in popups.iter_mut() {
        *popup = popup
            .map(|popup| Popup { age_ticks: popup.age_ticks + 1, ..popup })
            .filter(|popup| popup.age_ticks < LIFE_TICKS);
    }
    for event in game.events.iter().filter(|event| event.points > 0) {
        if let Some(object) = &event.object {
            add_points(popups, object.position, event.points, MERGE_DISTANCE * zoom, game.rules.field);
        }
    }
}

/// Merges `points` into the nearest pop-up if that is within `merge_distance` or `popups` is full.
fn add_points(popups: &mut Popups, position: Vec2, points: u64, merge_distance: f32, field: Vec2) {
    let free_index = popups.iter().position(Option::is_none);
    let nearest = (popups.iter_mut().flatten())
        .map(|popup| (distance_squared(popup.position, position, field), popup))
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .filter(|&(distance_squared, _)| {
            distance_squared < merge_distance * merge_distance || free_index.is_none()
        });
    if let Some((_, popup)) = nearest {
        popup.points = popup.points.saturating_add(points);
        // A pop-up that still grows does not fade.
        popup.age_ticks = popup.age_ticks.min(LIFE_TICKS / 3);
    } else if let Some(index) = free_index {
        popups[index] = Some(Popup { position, points, age_ticks: 0 });
    }
}

pub fn draw_popups(overlay: &mut Overlay, popups: &Popups) {
    for &Popup { position, points, age_ticks } in popups.iter().flatten() {
        let (text, height) = (format_args!("+{points}"), 9.0 + 2.0 * points.ilog10().clamp(2, 6) as f32);
        let centre = overlay.to_page_point(position) - vec2(0.0, 14.0 + 26.0 * to_seconds(age_ticks));
        let rect = Rect::from_centre(centre, vec2(measure_text_width(text, height), height));
        if overlay.is_free(rect)
            && [rect.min, rect.max].map(|corner| overlay.bounds.distance_to(corner)) == [0.0; 2]
        {
            let fade = (2.0 - 2.0 * age_ticks as f32 / LIFE_TICKS as f32).min(1.0);
            overlay.page.style.brightness = fade * overlay.compute_ship_fade(rect);
            let colours = if points >= HIGHLIGHT_POINTS { AMBER } else { GREY };
            overlay.page.draw_label(centre, height, Align::Centre, colours, text);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn merge_hits(xs: impl IntoIterator<Item = f32>) -> Vec<u64> {
        let mut popups = Popups::default();
        xs.into_iter().for_each(|x| add_points(&mut popups, vec2(x, 0.0), 10, 100.0, vec2(8000.0, 8000.0)));
        popups.iter().flatten().map(|popup| popup.points).collect()
    }

    #[test]
    fn nearby_points_merge_across_the_field_edge() {
        assert_eq!(merge_hits([10.0, 7990.0, 500.0, 60.0]), [30, 10]);
    }

    #[test]
    fn full_array_loses_no_points() {
        assert_eq!(merge_hits((0..40).map(|index| 200.0 * index as f32)).iter().sum::<u64>(), 400);
    }
}
