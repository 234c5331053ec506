//! The choice of an expedition's tier and ship. A locked one can be inspected, but is never stored or launched.

use crate::app::demo::restart_demo;
use crate::app::new_game::{GameSource, request_new_game};
use crate::app::screen::Screen;
use crate::app::state::App;
use crate::app::widgets::menu::{Menu, MenuRow, MenuValue, WIDE_MENU_X, draw_menu};
use crate::formats::progress::Requirement;
use crate::formats::settings::ExpeditionChoice;
use crate::input::{KeyLayout, MenuAction};
use crate::math::{Vec2, vec2};
use crate::sim::expedition::Twist;
use crate::sim::rules::Hull;
use crate::view::outlines::{draw_ship_outline, get_hull_outline};
use crate::view::page::Page;
use crate::view::style::{GREY, PINK, WHITE};
use std::fmt::Display;

const HULL_POSITION: Vec2 = vec2(0.0, 265.0);
const HULL_RADIUS: f32 = 62.0;

#[derive(Clone, Copy)]
enum Item {
    Launch,
    Hull,
    Tier,
    Back,
}

const ITEMS: &[Item] = &[Item::Launch, Item::Hull, Item::Tier, Item::Back];

/// The stored hull is never locked here, because `--hull` may name any. Such a game is unranked.
fn find_hull_lock(app: &App, hull: Hull) -> Option<Requirement> {
    app.progress.unlocks.find_hull_lock(hull).filter(|_| hull != app.settings.expedition.hull)
}

/// See [`find_hull_lock`].
fn find_tier_lock(app: &App, tier: u8) -> Option<Requirement> {
    app.progress.unlocks.find_tier_lock(tier).filter(|_| tier != app.settings.expedition.tier)
}

fn is_locked(app: &App, choice: ExpeditionChoice) -> bool {
    find_hull_lock(app, choice.hull).or(find_tier_lock(app, choice.tier)).is_some()
}

pub fn build_menu(app: &App, choice: ExpeditionChoice) -> Menu {
    let rows = ITEMS.iter().map(|item| match item {
        Item::Launch => MenuRow::new(if is_locked(app, choice) { "locked" } else { "launch" }),
        Item::Hull => MenuRow::with_value("ship", MenuValue::Text(choice.hull.stats().label)),
        Item::Tier => MenuRow::with_value("tier", MenuValue::Number(choice.tier.into())),
        Item::Back => MenuRow::new("back"),
    });
    Menu::new(vec2(WIDE_MENU_X, 660.0), rows, Some(app.cursor()))
}

pub fn handle_action(app: &mut App, choice: ExpeditionChoice, action: MenuAction) {
    match (action, ITEMS[app.cursor()]) {
        (MenuAction::Up | MenuAction::Down, _) => app.move_cursor(action, ITEMS.len()),
        (MenuAction::Back, _) | (MenuAction::Accept, Item::Back) => app.pop_screen(),
        (MenuAction::Accept, Item::Launch) if !is_locked(app, choice) => {
            request_new_game(app, KeyLayout::Arrows, GameSource::Settings)
        }
        (_, Item::Launch | Item::Back) => {}
        (_, Item::Hull) => {
            let hull = Hull::ALL[action.wrap_index(choice.hull as usize, Hull::ALL.len())];
            select_choice(app, ExpeditionChoice { hull, ..choice });
        }
        (_, Item::Tier) => {
            let twist = Twist::ALL[action.wrap_index(usize::from(choice.tier - 1), Twist::ALL.len())];
            select_choice(app, ExpeditionChoice { tier: twist as u8, ..choice });
        }
    }
}

/// Shows `choice`, and stores it unless it is locked.
fn select_choice(app: &mut App, choice: ExpeditionChoice) {
    app.replace_screen(Screen::ExpeditionSetup(choice), app.cursor());
    if !is_locked(app, choice) {
        app.settings.expedition = choice;
        restart_demo(app);
    }
}

pub fn draw_screen(page: &mut Page, app: &App, choice: ExpeditionChoice) {
    page.draw_heading(110.0, "expedition");
    let (hull_lock, stats) = (find_hull_lock(app, choice.hull), choice.hull.stats());
    let colours = if hull_lock.is_some() { GREY } else { WHITE };
    page.draw_shape(HULL_POSITION, vec2(0.0, -HULL_RADIUS), colours, |canvas, pen, pose| {
        draw_ship_outline(canvas, pen, pose, get_hull_outline(choice.hull), 0)
    });
    draw_description(page, 370.0, stats.label, stats.summary, hull_lock);

    let twist = Twist::ALL[usize::from(choice.tier - 1)];
    let name = format_args!("tier {} · {}", choice.tier, twist.label());
    draw_description(page, 505.0, name, twist.summary(), find_tier_lock(app, choice.tier));

    draw_menu(page, &build_menu(app, choice));
    page.draw_hint(match ITEMS[app.cursor()] {
        _ if !app.create_next_header(0).ranked => "a custom game, which enters no score table",
        Item::Tier => "each tier keeps the twists of those below it",
        _ => "arrows choose · enter confirms · esc back",
    });
}

/// Draws `name` at `y`, and below it `summary` and the requirement of `lock`.
fn draw_description(page: &mut Page, y: f32, name: impl Display, summary: &str, lock: Option<Requirement>) {
    page.draw_centred(y, 24.0, if lock.is_some() { GREY } else { WHITE }, name);
    page.draw_centred(y + 40.0, 16.0, GREY, summary);
    if let Some(requirement) = lock {
        page.draw_centred(y + 74.0, 16.0, PINK, requirement);
    }
}
