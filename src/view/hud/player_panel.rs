//! Each player's corner of the screen: the score, spare ships, gauges and upgrades.

use super::overlay::{LABEL_HEIGHT, Overlay, draw_gauge};
use super::upgrade_icons::draw_ranked_icon;
use crate::math::{Vec2, lerp, vec2};
use crate::raster::{Align, Rect};
use crate::sim::expedition::{Loadout, get_detonator_capacity};
use crate::sim::{Game, PickupKind, ShipState, TICKS_PER_SECOND, to_seconds};
use crate::view::outlines::draw_ship;
use crate::view::page::{Page, fit_text_height};
use crate::view::style::{AMBER, CYAN, GREEN, GREY, ORANGE, PALE_BLUE, PALE_YELLOW, get_player_colours};

/// Above this count, spare ships are shown as one icon and a number.
const MAX_SHIP_ICONS: u32 = 6;
/// The same limit in a labelled panel.
const MAX_PANEL_SHIP_ICONS: u32 = 4;
const SCORE_MARGIN: f32 = 30.0;
const PANEL_MARGIN: f32 = 24.0;
const PANEL_WIDTH: f32 = 284.0;
const LABEL_WIDTH: f32 = 162.0;
const VALUE_WIDTH: f32 = PANEL_WIDTH - LABEL_WIDTH;
const SCORE_ROW_HEIGHT: f32 = 48.0;
const ROW_HEIGHT: f32 = 27.0;
const ICONS_PER_ROW: usize = 7;
const ICON_PITCH: Vec2 = vec2(PANEL_WIDTH / ICONS_PER_ROW as f32, 46.0);
/// The time for which an upgrade's icon is highlighted after it acts.
const HIGHLIGHT_SECONDS: f32 = 0.6;

/// Draws only the score and the spare ships, without labels.
pub fn draw_plain_score(Overlay { page, bounds, .. }: &mut Overlay, game: &Game, player_index: usize) {
    let (x, align) =
        [(bounds.min.x + SCORE_MARGIN, Align::Left), (bounds.max.x - SCORE_MARGIN, Align::Right)]
            [player_index];
    let (top, player) = (bounds.min.y + SCORE_MARGIN, &game.players[player_index]);
    page.draw_text(
        vec2(x, top + 16.0),
        32.0,
        align,
        get_player_colours(game, player_index),
        format_args!("{:05}", player.score),
    );
    draw_spare_ships(page, vec2(x, top + 66.0), align, game, player_index, MAX_SHIP_ICONS);
}

/// Draws the score, and below it a labelled row for each quantity that the rules have.
pub fn draw_player_panel(overlay: &mut Overlay, game: &Game, player_index: usize) {
    let (player, mechanics) = (&game.players[player_index], &game.mechanics);
    let loadout = game.rules.expedition.is_some().then_some(&mechanics.run.loadouts[player_index]);
    let timers = &mechanics.power_ups[player_index];
    let power_ups = [
        (PickupKind::SpreadShot, timers.spread_shot_timer),
        (PickupKind::RapidFire, timers.rapid_fire_timer),
    ]
    .into_iter()
    .filter(|(_, timer)| timer.is_counting(game.tick));
    let has_shield = game.rules.shield().is_some();
    let row_count =
        1 + usize::from(has_shield) + power_ups.clone().count() + loadout.map_or(0, count_loadout_rows);
    let icon_row_count = loadout.map_or(0, |loadout| loadout.iter_upgrades().count().div_ceil(ICONS_PER_ROW));
    let height = SCORE_ROW_HEIGHT + ROW_HEIGHT * row_count as f32 + ICON_PITCH.y * icon_row_count as f32;
    let area = overlay.bounds.expand(-PANEL_MARGIN);
    let min = vec2([area.min.x, area.max.x - PANEL_WIDTH][player_index], area.min.y);
    let page = overlay.begin_panel(Rect { min, max: min + vec2(PANEL_WIDTH, height) }, 1.0);

    let score = format_args!("{:05}", player.score);
    let (score_x, align) = [(0.0, Align::Left), (PANEL_WIDTH, Align::Right)][player_index];
    let score_height = fit_text_height(score, 32.0, PANEL_WIDTH);
    page.draw_text(
        min + vec2(score_x, 18.0),
        score_height,
        align,
        get_player_colours(game, player_index),
        score,
    );
    let mut row = min + vec2(0.0, SCORE_ROW_HEIGHT + ROW_HEIGHT / 2.0);
    if let Some(notice) = get_elimination_notice(game, player_index) {
        page.draw_text(row, LABEL_HEIGHT, Align::Left, AMBER, notice);
        row.y += ROW_HEIGHT;
    } else {
        let start = begin_row(page, &mut row, "ships") - vec2(4.0, 0.0);
        draw_spare_ships(page, start, Align::Left, game, player_index, MAX_PANEL_SHIP_ICONS);
    }
    if has_shield {
        let start = begin_row(page, &mut row, "shield");
        draw_gauge(page, start, VALUE_WIDTH, mechanics.shields[player_index].charge, CYAN);
    }
    for (kind, timer) in power_ups {
        let start = begin_row(page, &mut row, get_pickup_label(kind));
        let seconds_left = timer.ticks_left(game.tick).div_ceil(TICKS_PER_SECOND);
        page.draw_text(start, 16.0, Align::Left, GREEN, format_args!("{seconds_left} s"));
    }
    if let Some(loadout) = loadout {
        draw_loadout_rows(page, &mut row, loadout, get_detonator_capacity(game, player_index));
        draw_upgrade_grid(page, row, loadout, mechanics.run.clock);
    }
}

/// Returns the text that replaces the spare ships of a player who is out while the other plays on.
fn get_elimination_notice(game: &Game, player_index: usize) -> Option<&'static str> {
    let has_next_gate = game.rules.expedition.is_some_and(|rules| game.wave < rules.sector_count);
    (game.players[player_index].ship_state == ShipState::Eliminated && !game.over)
        .then_some(if has_next_gate { "out until the gate" } else { "out of ships" })
}

/// Draws `label` at `row`, and advances `row`. Returns the position of the row's value.
fn begin_row(page: &mut Page, row: &mut Vec2, label: &str) -> Vec2 {
    page.draw_label(*row, LABEL_HEIGHT, Align::Left, PALE_BLUE, label);
    std::mem::replace(row, *row + vec2(0.0, ROW_HEIGHT)) + vec2(LABEL_WIDTH, 0.0)
}

fn count_loadout_rows(loadout: &Loadout) -> usize {
    2 + usize::from(loadout.plate_count > 0)
}

fn draw_loadout_rows(page: &mut Page, row: &mut Vec2, loadout: &Loadout, detonator_capacity: u32) {
    const GAUGE_GAP: f32 = 6.0;
    let start = begin_row(page, row, "detonator");
    let pitch = (VALUE_WIDTH + GAUGE_GAP) / detonator_capacity as f32;
    for index in 0..detonator_capacity {
        let (start, charge) =
            (start + vec2(pitch * index as f32, 0.0), loadout.detonator_charge - index as f32);
        if charge < 1.0 {
            draw_gauge(page, start, pitch - GAUGE_GAP, charge, ORANGE);
            continue;
        }
        // A whole charge differs in shape as well as colour.
        let rect = Rect { min: start - vec2(0.0, 11.0), max: start + vec2(pitch - GAUGE_GAP, 11.0) };
        page.draw_frame(PALE_YELLOW, rect);
        if detonator_capacity == 1 {
            page.draw_label(rect.centre(), 13.0, Align::Centre, PALE_YELLOW, "ready");
        } else {
            page.fill_rect(PALE_YELLOW, rect.expand(-5.0));
        }
    }

    let start = begin_row(page, row, "multiplier");
    let multiplier = loadout.multiplier as u32;
    page.draw_text(
        start + vec2(4.0, 0.0),
        17.0,
        Align::Left,
        if multiplier > 1 { AMBER } else { GREY },
        format_args!("×{multiplier}"),
    );
    if loadout.multiplier.fract() > 0.0 {
        draw_gauge(page, start + vec2(50.0, 0.0), VALUE_WIDTH - 50.0, loadout.multiplier.fract(), AMBER);
    }
    if loadout.plate_count > 0 {
        let start = begin_row(page, row, "plates");
        for index in 0..loadout.plate_count {
            let centre = start + vec2(11.0 + 28.0 * f32::from(index), 0.0);
            page.fill_rect(CYAN, Rect::from_centre(centre, vec2(22.0, 12.0)));
        }
    }
}

fn draw_upgrade_grid(page: &mut Page, start: Vec2, loadout: &Loadout, clock: u32) {
    let brightness = page.style.brightness;
    for (index, (upgrade, rank)) in loadout.iter_upgrades().enumerate() {
        let (column, row) = ((index % ICONS_PER_ROW) as f32, (index / ICONS_PER_ROW) as f32);
        let highlight = match loadout.activation_clocks[upgrade as usize] {
            _ if !page.style.flicker => 0.5,
            0 => 0.0,
            activation_clock => (1.0 - to_seconds(clock - activation_clock) / HIGHLIGHT_SECONDS).max(0.0),
        };
        page.style.brightness = brightness * lerp(0.7, 1.0, highlight);
        let centre = start + vec2(ICON_PITCH.x * (column + 0.4), ICON_PITCH.y * row + 8.0);
        draw_ranked_icon(page, centre, lerp(13.0, 16.0, highlight), upgrade, rank);
    }
}

pub fn get_pickup_label(kind: PickupKind) -> &'static str {
    ["spread", "rapid", "shield", "nova", "ship"][kind as usize]
}

/// Moves `start` horizontally by `distance` toward the centre of the screen.
fn offset_inward(start: Vec2, align: Align, distance: f32) -> Vec2 {
    start + vec2(if align == Align::Left { distance } else { -distance }, 0.0)
}

fn draw_spare_ships(
    page: &mut Page,
    start: Vec2,
    align: Align,
    game: &Game,
    player: usize,
    max_icon_count: u32,
) {
    let ship_count = game.players[player].spare_ships;
    let use_counter = ship_count > max_icon_count;
    for icon in 0..if use_counter { 1 } else { ship_count } {
        // Rotated, because a row of upright ships looks like text.
        let position = offset_inward(start, align, 15.0 + 31.0 * icon as f32);
        page.draw_shape(position, vec2(9.0, -10.0), get_player_colours(game, player), |canvas, pen, pose| {
            draw_ship(canvas, pen, pose, player)
        });
    }
    if use_counter {
        page.draw_text(
            offset_inward(start, align, 40.0),
            20.0,
            align,
            get_player_colours(game, player),
            format_args!("×{ship_count}"),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::modes::EXPEDITION;
    use crate::sim::new_game;

    #[test]
    fn elimination_notice_mentions_the_gate_only_if_one_will_open() {
        let mut game = new_game(&EXPEDITION, 2, 1);
        game.state.players[1].ship_state = ShipState::Eliminated;
        assert_eq!(get_elimination_notice(&game, 0), None);
        for (sector, expected) in [(11, "out until the gate"), (12, "out of ships")] {
            game.state.wave = sector;
            assert_eq!(get_elimination_notice(&game, 1), Some(expected));
        }
        game.state.over = true;
        assert_eq!(get_elimination_notice(&game, 1), None);
    }
}
