//! Everything that is drawn over the field. None of it is opaque, and all of it fades near a ship (see `overlay.rs`).

mod banners;
mod button_labels;
mod cards;
mod chain_tally;
mod limits_panel;
mod markers;
mod overlay;
mod player_panel;
mod popups;
mod prompts;
mod radar;
mod sector_panel;
#[cfg(test)]
mod tests;
mod upgrade_icons;
mod versus;

pub use button_labels::{ButtonLabel, ButtonLabels, get_default_button_labels};
pub use cards::find_card_at;
pub use limits_panel::HudTarget;
pub use player_panel::get_pickup_label;
pub use radar::compute_radar_frame;
pub use upgrade_icons::draw_build_row;

use super::View;
use super::camera::compute_view_transform;
use super::page::{Page, measure_text_width};
use super::style::{AMBER, Effects, GREY};
use crate::math::vec2;
use crate::raster::Align;
use crate::raster::{Canvas, Rect, fade_pixels};
use crate::sim::expedition::is_paused;
use crate::sim::{Game, total_score};
use overlay::Overlay;

/// The brightness of the field during an offer, when it is still.
const OFFER_BACKGROUND_BRIGHTNESS: f32 = 0.3;

/// HUD state that persists between ticks.
pub struct HudState {
    chain_tally: chain_tally::ChainTally,
    popups: popups::Popups,
    prompt: prompts::PromptState,
    last_kill: Option<versus::LastKill>,
}

impl HudState {
    pub fn new(game: &Game) -> Self {
        Self {
            chain_tally: chain_tally::ChainTally::new(game),
            popups: [None; _],
            prompt: prompts::PromptState::default(),
            last_kill: None,
        }
    }
}

pub fn update_hud(hud: &mut HudState, game: &Game, zoom: f32) {
    if is_paused(game) {
        return;
    }
    if game.rules.chain.is_some() {
        chain_tally::update_chain_tally(&mut hud.chain_tally, game);
        popups::update_popups(&mut hud.popups, game, zoom);
    }
    if game.rules.expedition.is_some() {
        prompts::update_prompt(&mut hud.prompt, game);
    }
    if game.rules.versus.is_some() {
        versus::update_last_kill(&mut hud.last_kill, game);
    }
}

/// Draws all that lies over the field during play.
pub fn draw_overlay(canvas: &mut Canvas, view: &View, game: &Game, effects: Effects) {
    if is_paused(game) {
        fade_pixels(canvas, OFFER_BACKGROUND_BRIGHTNESS);
        return cards::draw_offers(&mut Page::new(canvas, effects), game, &view.button_labels);
    }
    let transform = compute_view_transform(view, game, canvas.bounds(), effects);
    let overlay = &mut Overlay::new(canvas, &transform, game, effects);
    draw_panels(overlay, view, game);
    radar::draw_radar(overlay, game);
    match &game.rules.versus {
        Some(rules) => versus::draw_match_banner(overlay, view.hud.last_kill, game, rules),
        None => banners::draw_banners(overlay, view, game),
    }
    chain_tally::draw_chain_tally(overlay, &view.hud.chain_tally);
    prompts::draw_prompt(overlay, &view.hud.prompt, game, &view.button_labels);
    // These avoid the panels, so they come last.
    markers::draw_markers(overlay, game);
    popups::draw_popups(overlay, &view.hud.popups);
}

/// Draws only the scores and gauges, as a background for a menu.
pub fn draw_hud(canvas: &mut Canvas, view: &View, game: &Game, effects: Effects) {
    let transform = compute_view_transform(view, game, canvas.bounds(), effects);
    draw_panels(&mut Overlay::new(canvas, &transform, game, effects), view, game);
}

fn draw_panels(overlay: &mut Overlay, view: &View, game: &Game) {
    if let Some(rules) = &game.rules.versus {
        versus::draw_kill_panels(overlay, game, rules);
        return limits_panel::draw_limits_panel(overlay, game, None);
    }
    // Gauges need labels; a score and spare ships alone do not.
    let is_labelled = game.rules.shield().is_some() || game.rules.expedition.is_some();
    for player_index in 0..game.players.len() {
        if is_labelled {
            player_panel::draw_player_panel(overlay, game, player_index);
        } else {
            player_panel::draw_plain_score(overlay, game, player_index);
        }
    }
    if is_labelled {
        sector_panel::draw_sector_panel(overlay, game);
    }
    limits_panel::draw_limits_panel(overlay, game, view.target);
    if view.high_score > 0 {
        let (bounds, text) =
            (overlay.bounds, format_args!("best {:05}", view.high_score.max(total_score(game))));
        let size = vec2(measure_text_width(text, 16.0), 16.0);
        let centre = if is_labelled {
            vec2(bounds.min.x + 24.0 + size.x / 2.0, bounds.max.y - 32.0)
        } else {
            vec2(0.0, bounds.min.y + 38.0)
        };
        let colours = if view.high_score_tick.is_some() { AMBER } else { GREY };
        overlay.begin_panel(Rect::from_centre(centre, size), 1.0).draw_text(
            centre,
            16.0,
            Align::Centre,
            colours,
            text,
        );
    }
}
