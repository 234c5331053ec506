//! The help screen: a page of controls, then a page of scoring and rules for each mode.

use crate::app::state::App;
use crate::app::widgets::key_chart::{draw_gamepad_row, draw_key, draw_key_chart};
use crate::app::widgets::page_selector::draw_page_selector;
use crate::input::{Action, KeyLayout, MenuAction, Shortcut};
use crate::math::vec2;
use crate::modes::Mode;
use crate::raster::Align;
use crate::sim::rules::{ExpeditionRules, VersusRules};
use crate::sim::{PickupKind, Rules};
use crate::view::get_pickup_label;
use crate::view::outlines::{
    draw_asteroid_outline, draw_pickup, draw_saucer, draw_ship, draw_volatile_marker,
};
use crate::view::page::Page;
use crate::view::style::{
    AMBER, CYAN, GREEN, GREY, OPPONENTS, ORANGE, PALE_BLUE, PINK, StrokeColours, WHITE,
};
use std::fmt::Arguments;

const PAGE_COUNT: usize = 1 + Mode::ALL.len();
const HAS_GAMEPADS: bool = cfg!(any(not(target_os = "linux"), feature = "gamepad"));

pub fn handle_action(app: &mut App, action: MenuAction) {
    match action {
        MenuAction::Back | MenuAction::Accept => app.pop_screen(),
        _ => app.move_cursor(action, PAGE_COUNT),
    }
}

pub fn draw_screen(page: &mut Page, app: &App) {
    page.draw_heading(100.0, "help");
    let mode = app.cursor().checked_sub(1).map(|index| Mode::ALL[index]);
    draw_page_selector(page, mode.map_or("keys", Mode::name));
    match (mode, &app.overrides.rules) {
        (None, _) => draw_controls_page(page, app),
        (Some(mode), Some((base_mode, rules))) if mode == *base_mode => draw_rules_page(page, rules),
        (Some(mode), _) => draw_rules_page(page, mode.rules()),
    }
    page.draw_hint("← → keys, and what each thing scores · esc back");
}

fn draw_controls_page(page: &mut Page, app: &App) {
    let rules = app.get_current_rules();
    draw_key_chart(page, 270.0, app, &rules, KeyLayout::ALL);
    if HAS_GAMEPADS {
        draw_gamepad_row(page, 480.0, &rules);
    }
    for (index, shortcut) in Shortcut::ALL.into_iter().enumerate() {
        let x = 190.0 * (index as f32 - 2.0);
        page.draw_text(vec2(x, 590.0), 14.0, Align::Centre, GREY, shortcut.label());
        draw_key(page, vec2(x, 632.0), app, Action::Shortcut(shortcut));
    }
    let notes = [
        "enter starts a game with the arrows",
        "the new game key starts one with the home row",
        if HAS_GAMEPADS { "esc, or start on a gamepad, pauses too" } else { "esc pauses too" },
    ];
    for (row, note) in notes.into_iter().enumerate() {
        page.draw_centred(715.0 + 32.0 * row as f32, 14.0, GREY, note);
    }
}

fn draw_expedition_page(page: &mut Page, rules: &ExpeditionRules) {
    let goal = format_args!("cross {} sectors, and beat the last boss", rules.sector_count);
    page.draw_centred(255.0, 18.0, WHITE, goal);
    let topics = [
        (AMBER, "ore", ["destroyed asteroids fill the ore meter", "when it is full, fly through the gate"]),
        (ORANGE, "detonator", ["kills charge it", "face a dense seam, and detonate a chain"]),
        (
            GREEN,
            "upgrades",
            ["one at half the meter, one at each gate", "left and right select, fire confirms"],
        ),
        (CYAN, "shield", ["hold it to survive a hit", "it drains and recharges"]),
        (PINK, "bosses", ["chains hurt them most", "a win unlocks the next tier"]),
    ];
    draw_topics(page, 345.0, &topics);
}

fn draw_versus_page(page: &mut Page, rules: &VersusRules) {
    let goal = format_args!("the first to lead with {} kills or more wins", rules.win_kill_count);
    page.draw_centred(255.0, 18.0, WHITE, goal);
    for (player_index, side) in [-1.0, 1.0].into_iter().enumerate() {
        let (position, x_axis) = (vec2(110.0 * side, 345.0), vec2(-30.0 * side, 0.0));
        page.draw_shape(position, x_axis, OPPONENTS[player_index], |canvas, pen, pose| {
            draw_ship(canvas, pen, pose, player_index)
        });
    }
    let topics = [
        (AMBER, "kills", ["a missile destroys the other ship", "ramming destroys both, and both score"]),
        (PINK, "hazards", ["any other loss scores for the opponent", "so does a failed hyperspace jump"]),
        (CYAN, "ships", ["they are unlimited", "each returns far away, under a short shield"]),
        (PALE_BLUE, "asteroids", ["they score nothing", "they stop missiles, so use them as cover"]),
    ];
    draw_topics(page, 450.0, &topics);
}

/// Draws each topic's name beside its two lines, downward from `top`.
fn draw_topics(page: &mut Page, top: f32, topics: &[(StrokeColours, &str, [&str; 2])]) {
    for (row, &(colours, name, [first_line, second_line])) in topics.iter().enumerate() {
        let y = top + 105.0 * row as f32;
        page.draw_text(vec2(-270.0, y), 20.0, Align::Right, colours, name);
        page.draw_text(vec2(-235.0, y), 15.0, Align::Left, GREY, first_line);
        page.draw_text(vec2(-235.0, y + 34.0), 15.0, Align::Left, GREY, second_line);
    }
}

fn draw_rules_page(page: &mut Page, rules: &Rules) {
    if let Some(expedition) = &rules.expedition {
        return draw_expedition_page(page, expedition);
    }
    if let Some(versus) = &rules.versus {
        return draw_versus_page(page, versus);
    }
    draw_point_values(page, rules);
    if rules.pickup.is_some() {
        draw_pickup_legend(page);
    }
    draw_rule_notes(page, rules, if rules.pickup.is_some() { 620.0 } else { 510.0 });
}

/// Draws a row of targets, each above its points: asteroids, saucers, then the chain asteroid.
fn draw_point_values(page: &mut Page, rules: &Rules) {
    let (shape_y, points_y) = (310.0, 405.0);
    let saucers = [(&rules.saucer.large, 34.0)]
        .into_iter()
        .chain(rules.saucer.small.iter().map(|small| (&small.size, 20.0)));
    let column_count =
        rules.asteroid.sizes.len() + saucers.clone().count() + usize::from(rules.chain.is_some());
    let get_column_x = |column: usize| 170.0 * (column as f32 - (column_count - 1) as f32 / 2.0);
    for (column, (size, radius)) in rules.asteroid.sizes.iter().zip([52.0, 30.0, 16.0]).enumerate() {
        let x = get_column_x(column);
        page.draw_shape(vec2(x, shape_y), vec2(radius, 0.0), PALE_BLUE, |canvas, pen, pose| {
            draw_asteroid_outline(canvas, pen, pose, column as u8, 1)
        });
        page.draw_text(vec2(x, points_y), 22.0, Align::Centre, WHITE, size.points);
    }
    if let Some(chain) = &rules.chain {
        let x = get_column_x(column_count - 1);
        page.draw_shape(vec2(x, shape_y), vec2(40.0, 0.0), ORANGE, |canvas, pen, pose| {
            draw_asteroid_outline(canvas, pen, pose, 3, 1);
            draw_volatile_marker(canvas, pen, pose);
        });
        page.draw_text(
            vec2(x, points_y),
            22.0,
            Align::Centre,
            WHITE,
            format_args!("×2-{}", chain.max_multiplier),
        );
    }
    for (column, (size, radius)) in (rules.asteroid.sizes.len()..).zip(saucers) {
        let x = get_column_x(column);
        page.draw_shape(vec2(x, shape_y), vec2(radius, 0.0), PINK, draw_saucer);
        page.draw_text(vec2(x, points_y), 22.0, Align::Centre, WHITE, size.points);
    }
}

fn draw_pickup_legend(page: &mut Page) {
    for (index, kind) in PickupKind::ALL.into_iter().enumerate() {
        let x = 150.0 * (index as f32 - 2.0);
        page.draw_shape(vec2(x, 490.0), vec2(24.0, 0.0), GREEN, |canvas, pen, pose| {
            draw_pickup(canvas, pen, pose, kind)
        });
        page.draw_text(vec2(x, 548.0), 14.0, Align::Centre, GREY, get_pickup_label(kind));
    }
}

/// Draws one line for each note that applies to `rules`, downward from `top`.
fn draw_rule_notes(page: &mut Page, rules: &Rules, top: f32) {
    let mut y = top;
    let mut draw_note_if = |applies: bool, note: Arguments| {
        if applies {
            page.draw_centred(y, 15.0, GREY, note);
            y += 40.0;
        }
    };
    let ship = &rules.ship;
    let (has_hyperspace, has_chains) = (rules.shield().is_none(), rules.chain.is_some());
    draw_note_if(ship.bonus_points == 0, format_args!("you have {} ships", ship.count));
    draw_note_if(
        ship.bonus_points > 0,
        format_args!("{} ships, and another for each {} points", ship.count, ship.bonus_points),
    );
    draw_note_if(
        ship.reload_ticks.is_none(),
        format_args!("{} missiles can fly at once", ship.missile_slots),
    );
    draw_note_if(ship.reload_ticks.is_some(), format_args!("hold fire to keep shooting"));
    draw_note_if(
        ship.ramming_scores && has_hyperspace,
        format_args!("ramming scores too, but costs the ship"),
    );
    draw_note_if(has_hyperspace, format_args!("hyperspace is a way out, but you may explode on landing"));
    draw_note_if(has_hyperspace, format_args!("the fewer the asteroids, the likelier that is"));
    draw_note_if(has_chains, format_args!("an orange asteroid bursts, and sets off others"));
    draw_note_if(has_chains, format_args!("a long chain multiplies its points, and shields you"));
    draw_note_if(!has_hyperspace, format_args!("hold shield to smash through; it drains and recharges"));
    draw_note_if(rules.pickup.is_some(), format_args!("saucers and long chains drop pickups"));
    draw_note_if(
        rules.saucer.small.is_some(),
        format_args!("the small saucer aims, and better as you score"),
    );
}
