//! The `◀ name ▶` line under the heading of a screen that has several pages.

use super::target::Target;
use crate::math::{Vec2, vec2};
use crate::raster::Rect;
use crate::view::page::Page;
use crate::view::style::WHITE;
use std::fmt::Display;

const CENTRE: Vec2 = vec2(0.0, 180.0);
const HIT_SIZE: Vec2 = vec2(760.0, 60.0);

pub fn find_page_selector_target(point: Vec2) -> Option<Target> {
    Rect::from_centre(CENTRE, HIT_SIZE)
        .contains(point)
        .then(|| Target::for_selector(None, point.x - CENTRE.x))
}

pub fn draw_page_selector(page: &mut Page, name: impl Display) {
    page.draw_centred(CENTRE.y, 22.0, WHITE, format_args!("◀ {name} ▶"));
}
