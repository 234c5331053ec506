//! The grid of built-in challenges, with the goal of the selected one.

use crate::app::new_game::{GameSource, request_new_game};
use crate::app::state::App;
use crate::app::widgets::medal::{draw_medal, draw_thresholds, format_result};
use crate::app::widgets::target::Target;
use crate::challenges::BUILTIN_CHALLENGES;
use crate::formats::goal::{Measure, Medal};
use crate::input::{KeyLayout, MenuAction};
use crate::math::{Vec2, vec2};
use crate::raster::{Align, Rect};
use crate::view::page::{Page, fit_text_height};
use crate::view::style::{AMBER, BORDER, GREY, PALE_BLUE, WHITE};

const COLUMN_COUNT: usize = 4;
const CELL_SIZE: Vec2 = vec2(245.0, 92.0);

fn get_cell_bounds(index: usize) -> Rect {
    let (column, row) = ((index % COLUMN_COUNT) as f32, (index / COLUMN_COUNT) as f32);
    Rect::from_centre(vec2(CELL_SIZE.x * (column - 1.5), 195.0 + CELL_SIZE.y * row), CELL_SIZE)
}

pub fn find_target(point: Vec2) -> Option<Target> {
    let index = (0..BUILTIN_CHALLENGES.len()).find(|&index| get_cell_bounds(index).contains(point))?;
    Some(Target::new(Some(index), MenuAction::Accept))
}

pub fn handle_action(app: &mut App, action: MenuAction) {
    let (cursor, count) = (app.cursor(), BUILTIN_CHALLENGES.len());
    match action {
        MenuAction::Left | MenuAction::Right => app.move_cursor(action, count),
        MenuAction::Up => app.set_cursor((cursor + count - COLUMN_COUNT) % count),
        MenuAction::Down => app.set_cursor((cursor + COLUMN_COUNT) % count),
        MenuAction::Accept => request_new_game(app, KeyLayout::Arrows, GameSource::Challenge(cursor)),
        MenuAction::Back => app.pop_screen(),
    }
}

pub fn draw_screen(page: &mut Page, app: &App) {
    page.draw_heading(85.0, "challenges");
    for (index, challenge) in app.challenges.iter().enumerate() {
        let (bounds, is_selected) = (get_cell_bounds(index).expand(-5.0), index == app.cursor());
        page.draw_frame(if is_selected { AMBER } else { BORDER }, bounds);
        let (title, colours) = (challenge.goal.title, if is_selected { AMBER } else { WHITE });
        let height = fit_text_height(title, 16.0, bounds.size().x - 20.0);
        page.draw_text(bounds.centre() - vec2(0.0, 17.0), height, Align::Centre, colours, title);
        let best_medal = app.progress.challenges.get(&challenge.goal.name).get_medal();
        for medal in Medal::ALL {
            let offset = vec2(34.0 * (f32::from(medal as u8) - 1.0), 18.0);
            draw_medal(page, bounds.centre() + offset, 13.0, medal, best_medal >= Some(medal));
        }
    }

    let Some(challenge) = app.challenges.get(app.cursor()) else { return };
    let (goal, result) = (&challenge.goal, app.progress.challenges.get(&challenge.goal.name));
    page.draw_paragraph(vec2(0.0, 655.0), 17.0, 940.0, WHITE, &challenge.description);
    let aim = match goal.measure {
        Measure::Score => "score",
        Measure::SurvivalTime => "survive",
        Measure::WinTime => "win quickly",
    };
    page.draw_centred(728.0, 15.0, GREY, format_args!("{} · {aim}", challenge.mode.name()));
    draw_thresholds(page, 782.0, goal, result.get_medal());
    if let Some(best) = result.get_best(goal.measure) {
        page.draw_centred(
            842.0,
            16.0,
            PALE_BLUE,
            format_args!("your best: {}", format_result(goal.measure, best)),
        );
    }
    page.draw_hint("arrows choose · enter plays · esc back");
}
