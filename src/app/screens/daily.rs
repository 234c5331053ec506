//! Today's expedition: its ship, its twist, and the player's last week.

use crate::app::new_game::{GameSource, request_new_game};
use crate::app::state::App;
use crate::app::widgets::menu::{Menu, MenuRow, NARROW_MENU_X, draw_menu};
use crate::app::widgets::text::format_count;
use crate::challenges::{get_daily_hull, get_daily_twist};
use crate::input::{KeyLayout, MenuAction};
use crate::math::vec2;
use crate::raster::{Align, Rect};
use crate::view::outlines::{draw_ship_outline, get_hull_outline};
use crate::view::page::{Page, fit_text_height};
use crate::view::style::{AMBER, BORDER, GREEN, GREY, PALE_BLUE, WHITE};

const LABELS: [&str; 2] = ["launch", "back"];
const SHOWN_DAY_COUNT: u8 = 7;

pub fn build_menu(app: &App) -> Menu {
    Menu::new(vec2(NARROW_MENU_X, 770.0), LABELS.map(MenuRow::new), Some(app.cursor()))
}

pub fn handle_action(app: &mut App, action: MenuAction) {
    match action {
        MenuAction::Up | MenuAction::Down => app.move_cursor(action, LABELS.len()),
        MenuAction::Left | MenuAction::Right => {}
        MenuAction::Accept if app.cursor() == 0 => {
            request_new_game(app, KeyLayout::Arrows, GameSource::Daily(app.today))
        }
        MenuAction::Accept | MenuAction::Back => app.pop_screen(),
    }
}

pub fn draw_screen(page: &mut Page, app: &App) {
    let (hull, twist) = (get_daily_hull(app.today), get_daily_twist(app.today));
    page.draw_heading(95.0, "daily expedition");
    page.draw_centred(165.0, 20.0, GREY, app.today);
    page.draw_shape(vec2(0.0, 265.0), vec2(0.0, -52.0), WHITE, |canvas, pen, pose| {
        draw_ship_outline(canvas, pen, pose, get_hull_outline(hull), 0)
    });
    page.draw_centred(365.0, 26.0, AMBER, format_args!("{} · {}", hull.stats().label, twist.label));
    page.draw_paragraph(vec2(0.0, 415.0), 17.0, 800.0, PALE_BLUE, twist.summary);
    draw_last_days(page, app);
    match app.progress.daily.count_streak(app.today) {
        0 => page.draw_centred(675.0, 18.0, GREY, "play today to start a streak"),
        day_count => page.draw_centred(675.0, 18.0, GREEN, format_args!("a streak of {day_count}")),
    }
    draw_menu(page, &build_menu(app));
    page.draw_hint("play as often as you like · a new one at midnight utc");
}

/// Draws each day's best score in a cell, with today on the right.
fn draw_last_days(page: &mut Page, app: &App) {
    let dates = std::iter::successors(Some(app.today), |date| date.yesterday().ok());
    for (age, date) in (0..SHOWN_DAY_COUNT).zip(dates) {
        let centre = vec2(138.0 * (f32::from(SHOWN_DAY_COUNT / 2) - f32::from(age)), 570.0);
        page.draw_frame(if age == 0 { AMBER } else { BORDER }, Rect::from_centre(centre, vec2(130.0, 100.0)));
        page.draw_label(centre - vec2(0.0, 24.0), 14.0, Align::Centre, GREY, date.strftime("%a %-d"));
        if let Some(score) = app.progress.daily.find_best_score(date).map(format_count) {
            page.draw_label(
                centre + vec2(0.0, 18.0),
                fit_text_height(&score, 17.0, 120.0),
                Align::Centre,
                GREEN,
                score,
            );
        }
    }
}
