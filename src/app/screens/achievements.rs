//! The pages of achievements, and then the page of lifetime statistics.

use crate::app::state::App;
use crate::app::widgets::page_selector::draw_page_selector;
use crate::app::widgets::text::{format_count, format_duration, format_percentage};
use crate::formats::goal::Medal;
use crate::formats::progress::{Progress, Record};
use crate::input::MenuAction;
use crate::math::vec2;
use crate::progress::{ACHIEVEMENTS, Achievement};
use crate::raster::Align;
use crate::view::page::Page;
use crate::view::style::{AMBER, GREEN, GREY, PALE_BLUE, WHITE};
use std::fmt::Arguments;

const ROWS_PER_PAGE: usize = 8;
const ACHIEVEMENT_PAGE_COUNT: usize = ACHIEVEMENTS.len().div_ceil(ROWS_PER_PAGE);

pub fn handle_action(app: &mut App, action: MenuAction) {
    match action {
        MenuAction::Back | MenuAction::Accept => app.pop_screen(),
        _ => app.move_cursor(action, ACHIEVEMENT_PAGE_COUNT + 1),
    }
}

pub fn draw_screen(page: &mut Page, app: &App) {
    let progress = &app.progress;
    if let Some(achievements) = ACHIEVEMENTS.chunks(ROWS_PER_PAGE).nth(app.cursor()) {
        let earned_count = ACHIEVEMENTS.iter().filter(|achievement| achievement.is_earned(progress)).count();
        page.draw_heading(100.0, "achievements");
        let (page_number, total_count) = (app.cursor() + 1, ACHIEVEMENTS.len());
        draw_page_selector(
            page,
            format_args!(
                "page {page_number}/{ACHIEVEMENT_PAGE_COUNT} · {earned_count} of {total_count} earned"
            ),
        );
        for (row, achievement) in achievements.iter().enumerate() {
            draw_achievement(page, 250.0 + 76.0 * row as f32, achievement, progress);
        }
        page.draw_hint("← → more, and statistics · custom games earn none");
    } else {
        page.draw_heading(100.0, "statistics");
        draw_page_selector(page, "all your games");
        draw_statistics(page, progress);
        page.draw_hint("← → achievements · esc back");
    }
}

fn draw_achievement(page: &mut Page, y: f32, achievement: &Achievement, progress: &Progress) {
    let (value, target) = achievement.measure(progress);
    let is_earned = value >= target;
    page.draw_text(
        vec2(-420.0, y),
        19.0,
        Align::Left,
        if is_earned { GREEN } else { WHITE },
        achievement.label,
    );
    page.draw_label(vec2(-420.0, y + 29.0), 14.0, Align::Left, PALE_BLUE, achievement.description);
    page.draw_label(vec2(470.0, y + 29.0), 14.0, Align::Right, AMBER, achievement.format_reward());
    let to_point = |(x, offset): (f32, f32)| vec2(x, y + offset);
    if is_earned {
        page.draw_path(GREEN, [(-472.0, 12.0), (-462.0, 24.0), (-442.0, -4.0)].map(to_point));
    } else {
        let text = format_args!("{} / {}", format_count(value), format_count(target));
        page.draw_label(vec2(470.0, y), 15.0, Align::Right, GREY, text);
    }
}

fn draw_statistics(page: &mut Page, progress: &Progress) {
    let (totals, mut y) = (&progress.totals, 250.0);
    let get_record = |record| format_count(progress.records[record as usize]);
    let mut draw_row = |label: &str, value: Arguments| {
        page.draw_text(vec2(-380.0, y), 18.0, Align::Left, PALE_BLUE, label);
        page.draw_text(vec2(380.0, y), 18.0, Align::Right, WHITE, value);
        y += 44.0;
    };
    draw_row("time played", format_args!("{}", format_duration(totals.ticks)));
    for (label, count) in [
        ("games", totals.games),
        ("wins", totals.wins),
        ("ships lost", totals.ships_lost),
        ("asteroids destroyed", totals.asteroids),
        ("saucers destroyed", totals.saucers),
        ("enemies destroyed", totals.enemies),
        ("bosses defeated", totals.bosses),
        ("detonations", totals.detonations),
    ] {
        draw_row(label, format_args!("{}", format_count(count)));
    }
    draw_row("accuracy", format_args!("{}", format_percentage(totals.compute_accuracy())));
    draw_row("most hits in a row", format_args!("{}", get_record(Record::HitStreak)));
    draw_row("biggest chain", format_args!("{}", get_record(Record::LargestChain)));
    draw_row(
        "challenge medals",
        format_args!(
            "{}",
            Medal::ALL.map(|medal| progress.challenges.count_medals(medal)).iter().sum::<usize>()
        ),
    );
    draw_row("longest daily streak", format_args!("{}", progress.daily.count_longest_streak()));
}
