//! The row of cards on the title screen, each with the live picture of a mode's demo.

use crate::app::state::App;
use crate::math::{Vec2, vec2};
use crate::modes::Mode;
use crate::raster::{Align, Rect};
use crate::view::draw_thumbnail;
use crate::view::page::{Page, PageTransform, fit_text_height};
use crate::view::style::{AMBER, GREY};

/// The row is wider than the page where the window allows it.
const MAX_ROW_WIDTH: f32 = 1500.0;
const ROW_MARGIN: f32 = 10.0;
const ROW_Y: f32 = 247.0;
const CARD_HEIGHT: f32 = 220.0;
const CARD_GAP: f32 = 14.0;
/// The height of the strip at the bottom of a card that holds its name.
const LABEL_STRIP_HEIGHT: f32 = 38.0;
const UNSELECTED_BRIGHTNESS: f32 = 0.8;

fn get_card_bounds(canvas_bounds: Rect, mode: Mode) -> Rect {
    let window_width = PageTransform::new(canvas_bounds).to_page_rect(canvas_bounds).size().x;
    let row_width = MAX_ROW_WIDTH.min(window_width - 2.0 * ROW_MARGIN);
    let pitch = row_width / Mode::ALL.len() as f32;
    let x = pitch * (mode as usize as f32 + 0.5) - row_width / 2.0;
    Rect::from_centre(vec2(x, ROW_Y), vec2(pitch - CARD_GAP, CARD_HEIGHT))
}

pub fn find_mode_card(canvas_bounds: Rect, point: Vec2) -> Option<Mode> {
    Mode::ALL.into_iter().find(|&mode| get_card_bounds(canvas_bounds, mode).contains(point))
}

pub fn draw_mode_cards(page: &mut Page, app: &App) {
    for (mode, demo) in Mode::ALL.into_iter().zip(&app.demos) {
        let (bounds, is_selected) = (get_card_bounds(page.canvas.bounds(), mode), mode == app.settings.mode);
        let (colours, brightness) = if is_selected { (AMBER, 1.0) } else { (GREY, UNSELECTED_BRIGHTNESS) };
        let picture = Rect { max: bounds.max - vec2(0.0, LABEL_STRIP_HEIGHT), ..bounds };
        // The afterglow would smear a picture this small.
        page.dim_rect_by(bounds, 0.0);
        let pixels = page.transform.to_pixel_rect(picture.expand(-3.0));
        draw_thumbnail(page.canvas, pixels, &demo.view, &demo.game, app.settings.effects, brightness);
        page.draw_frame(colours, bounds);
        let height = fit_text_height(mode.name(), 17.0, bounds.size().x - 20.0);
        let position = vec2(bounds.centre().x, bounds.max.y - LABEL_STRIP_HEIGHT / 2.0);
        page.draw_text(position, height, Align::Centre, colours, mode.name());
    }
}
