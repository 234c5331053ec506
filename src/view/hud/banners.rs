//! Announcements: a new wave, a boss, the gate, a high score and the end of the game.

use super::overlay::{CaptionStyle, LABEL_HEIGHT, Overlay, draw_caption};
use super::upgrade_icons::draw_ranked_icon;
use crate::math::{direction, vec2};
use crate::raster::{Align, Rect};
use crate::sim::expedition::{EnemyKind, Stage, get_boss_status};
use crate::sim::rules::ExpeditionRules;
use crate::sim::{Game, TICKS_PER_SECOND, to_seconds};
use crate::view::View;
use crate::view::style::{AMBER, GREEN, PALE_YELLOW, PINK, StrokeColours, WHITE, get_player_colours};

const BANNER_SECONDS: f32 = 2.2;
const BOSS_BANNER_SECONDS: f32 = 4.5;
/// Below the chain tally.
const STAGE_BANNER_Y: f32 = 300.0;

/// Returns the brightness of something that is `age_seconds` old, or `None` once `duration_seconds` have passed.
pub fn compute_fade(age_seconds: f32, duration_seconds: f32) -> Option<f32> {
    (age_seconds < duration_seconds).then(|| (age_seconds * 6.0).min((duration_seconds - age_seconds) * 1.5))
}

pub fn draw_banners(overlay: &mut Overlay, view: &View, game: &Game) {
    let run = &game.mechanics.run;
    let make_style = |y, height, colours, start_tick: u32| {
        let brightness = compute_fade(to_seconds(game.tick - start_tick), BANNER_SECONDS)?;
        Some(CaptionStyle { y, height, colours, brightness })
    };
    // The chain tally takes the usual positions.
    let (wave_y, high_score_y) =
        if game.rules.chain.is_some() { (STAGE_BANNER_Y, 690.0) } else { (230.0, 165.0) };
    match &game.rules.expedition {
        Some(rules) if run.is_won() => return draw_ending(overlay, game, rules),
        _ if game.over => {
            let style = CaptionStyle { y: 400.0, height: 60.0, colours: WHITE, brightness: 1.0 };
            return draw_caption(overlay, style, "game over", "");
        }
        _ if game.wave == 0 => {}
        Some(_) => draw_stage_banner(overlay, game),
        None => {
            if let Some(style) = make_style(wave_y, 34.0, WHITE, game.wave_start_tick) {
                draw_caption(
                    overlay,
                    style,
                    format_args!("{} {}", game.rules.presentation.wave_label, game.wave),
                    "",
                );
            }
        }
    }
    if let Some(style) = view.high_score_tick.and_then(|tick| make_style(high_score_y, 26.0, AMBER, tick)) {
        draw_caption(overlay, style, "new best score", "");
    }
}

fn draw_stage_banner(overlay: &mut Overlay, game: &Game) {
    let run = &game.mechanics.run;
    let duration_seconds = if run.stage == Stage::Boss { BOSS_BANNER_SECONDS } else { BANNER_SECONDS };
    let Some(brightness) = compute_fade(to_seconds(run.clock - run.stage_start_clock), duration_seconds)
    else {
        return;
    };
    let make_style =
        |height, colours: StrokeColours| CaptionStyle { y: STAGE_BANNER_Y, height, colours, brightness };
    if let Some(status) = get_boss_status(game) {
        draw_caption(overlay, make_style(50.0, PINK), status.boss.label(), EnemyKind::BossCore.stats().hint);
    } else if run.stage == Stage::GateOpen {
        draw_caption(overlay, make_style(38.0, GREEN), "gate open", "follow the marker");
    } else {
        let title = format_args!("{} {}", game.rules.presentation.wave_label, game.wave);
        draw_caption(overlay, make_style(44.0, WHITE), title, run.layout.label());
    }
}

/// Draws the title between rays that extend, and then each player's build, one upgrade at a time.
fn draw_ending(overlay: &mut Overlay, game: &Game, rules: &ExpeditionRules) {
    const REVEAL_START_SECONDS: f32 = 1.5;
    const ICONS_PER_SECOND: f32 = 7.0;
    let run = &game.mechanics.run;
    let (age, run_seconds) =
        (to_seconds(run.clock - run.stage_start_clock), run.stage_start_clock / TICKS_PER_SECOND);
    let style = CaptionStyle { y: STAGE_BANNER_Y, height: 64.0, colours: PALE_YELLOW, brightness: age * 2.0 };
    let (hull, minutes, seconds) = (rules.hull.stats().label, run_seconds / 60, run_seconds % 60);
    draw_caption(
        overlay,
        style,
        "victory",
        format_args!("{hull} · tier {} · {minutes}:{seconds:02}", rules.tier),
    );
    for side in [-1.0, 1.0] {
        for step in -2..=2_i8 {
            let ray = direction(14.0 * f32::from(step));
            let (ray, length) =
                (vec2(side * ray.x, ray.y), (70.0 - 18.0 * f32::from(step.abs())) * age.min(1.0));
            let start = vec2(side * 170.0, STAGE_BANNER_Y) + ray * 100.0;
            overlay.page.draw_path(AMBER, [start, start + ray * length]);
        }
    }

    for (player_index, loadout) in run.loadouts[..game.players.len()].iter().enumerate() {
        let (icon_count, y) = (loadout.iter_upgrades().count() as f32, 700.0 + 125.0 * player_index as f32);
        if icon_count == 0.0 || age < REVEAL_START_SECONDS {
            continue;
        }
        let pitch = (940.0 / icon_count).min(70.0);
        let rect = Rect::from_centre(vec2(0.0, y - 10.0), vec2((pitch * icon_count).max(200.0), 100.0));
        let page = overlay.begin_panel(rect, (age - REVEAL_START_SECONDS) * 3.0);
        page.draw_label(
            vec2(0.0, y - 50.0),
            LABEL_HEIGHT,
            Align::Centre,
            get_player_colours(game, player_index),
            "final build",
        );
        let shown_count = ((age - REVEAL_START_SECONDS) * ICONS_PER_SECOND) as usize;
        for (index, (upgrade, rank)) in loadout.iter_upgrades().enumerate().take(shown_count) {
            draw_ranked_icon(
                page,
                vec2(pitch * (index as f32 - (icon_count - 1.0) / 2.0), y),
                0.34 * pitch,
                upgrade,
                rank,
            );
        }
    }
}
