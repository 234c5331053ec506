//! The top centre of the screen: the sector, and the ore meter or the boss's health.

use super::overlay::{CaptionStyle, LABEL_HEIGHT, Overlay, draw_caption, draw_gauge};
use crate::math::{direction, vec2};
use crate::raster::{Align, Rect};
use crate::sim::expedition::{BossStatus, Stage, get_boss_status, get_ore_fraction, get_pressure};
use crate::sim::{Game, to_seconds};
use crate::view::page::Page;
use crate::view::style::{AMBER, GREEN, GREY, PALE_BLUE, PINK, WHITE};

const HALF_WIDTH: f32 = 168.0;
const TOP_MARGIN: f32 = 24.0;
/// The pressure from which it is shown, and that at which its gauge is full.
const PRESSURE_RANGE: (f32, f32) = (1.1, 2.5);
const BOSS_PHASE_COUNT: u8 = 3;

pub fn draw_sector_panel(overlay: &mut Overlay, game: &Game) {
    let (top, label, run) =
        (overlay.bounds.min.y + TOP_MARGIN, game.rules.presentation.wave_label, &game.mechanics.run);
    let sector = game.wave.max(1);
    let Some(rules) = &game.rules.expedition else {
        let style = CaptionStyle { y: top + 10.0, height: 20.0, colours: PALE_BLUE, brightness: 1.0 };
        return draw_caption(overlay, style, format_args!("{label} {sector}"), "");
    };
    let pressure = get_pressure(game);
    let shows_pressure = pressure > PRESSURE_RANGE.0 && !run.is_won();
    let height = if shows_pressure { 108.0 } else { 80.0 };
    let page =
        overlay.begin_panel(Rect { min: vec2(-HALF_WIDTH, top), max: vec2(HALF_WIDTH, top + height) }, 1.0);
    page.draw_centred(top + 11.0, 20.0, WHITE, format_args!("{label} {sector}/{}", rules.sector_count));
    let (text_y, gauge_y) = (top + 46.0, top + 71.0);
    if let Some(status) = get_boss_status(game) {
        draw_boss_health(page, text_y, gauge_y, status);
    } else {
        let (colours, objective) = match run.stage {
            Stage::Mining | Stage::Boss => (AMBER, "ore"),
            Stage::GateOpen => (GREEN, "gate open"),
            Stage::Won => (GREEN, "complete"),
        };
        page.draw_label(vec2(-HALF_WIDTH, text_y), LABEL_HEIGHT, Align::Left, colours, objective);
        page.draw_label(vec2(HALF_WIDTH, text_y), LABEL_HEIGHT, Align::Right, PALE_BLUE, run.layout.label());
        draw_gauge(page, vec2(-HALF_WIDTH, gauge_y), 2.0 * HALF_WIDTH, get_ore_fraction(game), colours);
        draw_gauge_marks(page, gauge_y, 2);
    }
    if shows_pressure {
        if page.style.flicker {
            page.style.brightness *= 0.8 + 0.2 * direction(360.0 * to_seconds(run.clock).fract()).x;
        }
        let fraction = (pressure - PRESSURE_RANGE.0) / (PRESSURE_RANGE.1 - PRESSURE_RANGE.0);
        page.draw_label(vec2(-HALF_WIDTH, top + 100.0), LABEL_HEIGHT, Align::Left, PINK, "pressure");
        draw_gauge(page, vec2(-30.0, top + 100.0), HALF_WIDTH + 30.0, fraction, PINK);
    }
}

fn draw_boss_health(page: &mut Page, text_y: f32, gauge_y: f32, status: BossStatus) {
    page.draw_text(vec2(-HALF_WIDTH, text_y), 16.0, Align::Left, PINK, status.boss.label());
    page.draw_label(
        vec2(HALF_WIDTH, text_y),
        LABEL_HEIGHT,
        Align::Right,
        GREY,
        std::fmt::from_fn(|formatter| match status.is_immune {
            true => formatter.write_str("immune"),
            false => write!(formatter, "phase {}", status.phase + 1),
        }),
    );
    let colours = if status.is_immune { GREY } else { PINK };
    draw_gauge(page, vec2(-HALF_WIDTH, gauge_y), 2.0 * HALF_WIDTH, status.health_fraction, colours);
    draw_gauge_marks(page, gauge_y, BOSS_PHASE_COUNT);
}

/// Divides the gauge at `y` into `part_count` equal parts.
fn draw_gauge_marks(page: &mut Page, y: f32, part_count: u8) {
    for index in 0..=part_count {
        let x = HALF_WIDTH * (2.0 * f32::from(index) / f32::from(part_count) - 1.0);
        page.draw_path(PALE_BLUE, [vec2(x, y - 9.0), vec2(x, y + 9.0)]);
    }
}
