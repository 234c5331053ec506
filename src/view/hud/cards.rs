//! The cards of an offer, and the hit test that shares their layout.

use super::upgrade_icons::{draw_build_row, draw_upgrade_icon};
use super::{ButtonLabel, ButtonLabels};
use crate::math::{Vec2, vec2};
use crate::raster::{Align, Rect, Size};
use crate::sim::expedition::{Loadout, Offer, Upgrade, can_confirm_offer};
use crate::sim::{Button, Game};
use crate::view::page::{Page, PageTransform, fit_text_height};
use crate::view::style::{
    AMBER, GREEN, GREY, PALE_BLUE, PALE_YELLOW, StrokeColours, WHITE, get_player_colours, get_upgrade_colours,
};

const CARD_GAP: f32 = 20.0;
const MAX_CARD_WIDTH: f32 = 380.0;
const CARD_PADDING: f32 = 14.0;
const REROLL_SIZE: Vec2 = vec2(210.0, 42.0);
const UNSELECTED_BRIGHTNESS: f32 = 0.75;
const SMALL_TEXT_HEIGHT: f32 = 14.0;

/// The rectangle of one player's row of cards, in page units.
#[derive(Clone, Copy)]
struct OfferLayout {
    row: Rect,
    card_count: usize,
}

fn compute_offer_layout(game: &Game, page_width: f32, player_index: usize, card_count: usize) -> OfferLayout {
    let (y, height) =
        if game.players.len() == 1 { (545.0, 440.0) } else { (255.0 + 480.0 * player_index as f32, 350.0) };
    let pitch = ((page_width - CARD_GAP) / 3.0).min(MAX_CARD_WIDTH + CARD_GAP);
    let row = Rect::from_centre(vec2(0.0, y), vec2(pitch * card_count as f32 - CARD_GAP, height));
    OfferLayout { row, card_count }
}

/// Returns the rectangle of the card at `cursor`, or of the reroll if `cursor` is one past the last card.
fn compute_choice_rect(OfferLayout { row, card_count }: OfferLayout, cursor: usize) -> Rect {
    if cursor == card_count {
        let min = row.max + vec2(-REROLL_SIZE.x, 14.0);
        return Rect { min, max: min + REROLL_SIZE };
    }
    let pitch = (row.size().x + CARD_GAP) / card_count as f32;
    let min = row.min + vec2(pitch * cursor as f32, 0.0);
    Rect { min, max: vec2(min.x + pitch - CARD_GAP, row.max.y) }
}

/// Returns the player index and the value of [`Offer::cursor`] for the card or reroll at `pointer_position`, which is
/// in pixels on a canvas of `canvas_size`.
pub fn find_card_at(game: &Game, canvas_size: Size, pointer_position: Vec2) -> Option<(usize, u8)> {
    let bounds = Rect { min: Vec2::ZERO, max: vec2(canvas_size.width as f32, canvas_size.height as f32) };
    let transform = PageTransform::new(bounds);
    let (point, page_width) =
        (transform.to_page_point(pointer_position), transform.to_page_rect(bounds).size().x);
    game.mechanics.run.loadouts.iter().enumerate().find_map(|(player_index, loadout)| {
        let card_count = loadout.offer?.card_count();
        let layout = compute_offer_layout(game, page_width, player_index, card_count);
        (0..card_count + usize::from(loadout.reroll_count > 0))
            .find(|&cursor| compute_choice_rect(layout, cursor).distance_to(point) == 0.0)
            .map(|cursor| (player_index, cursor as u8))
    })
}

/// Draws each player's offer. `page` must fit the whole canvas, as [`find_card_at`] assumes.
pub fn draw_offers(page: &mut Page, game: &Game, labels: &ButtonLabels) {
    let page_width = page.transform.to_page_rect(page.canvas.bounds()).size().x;
    for (player_index, loadout) in game.mechanics.run.loadouts[..game.players.len()].iter().enumerate() {
        let card_count = loadout.offer.map_or(3, |offer| offer.card_count());
        let layout = compute_offer_layout(game, page_width, player_index, card_count);
        let (row, number, colours) = (layout.row, player_index + 1, get_player_colours(game, player_index));
        let Some(offer) = &loadout.offer else {
            page.draw_centred(row.centre().y - 40.0, 24.0, colours, format_args!("player {number} is ready"));
            draw_build_row(page, row.centre() + vec2(0.0, 30.0), row.size().x, loadout);
            continue;
        };
        if game.players.len() == 1 {
            page.draw_centred(row.min.y - 52.0, 30.0, WHITE, "choose an upgrade");
            draw_build_row(page, vec2(0.0, row.max.y + 115.0), 940.0, loadout);
        } else {
            let y = row.min.y - 36.0;
            page.draw_text(vec2(row.min.x, y), 20.0, Align::Left, colours, format_args!("player {number}"));
            draw_build_row(page, vec2(100.0, y - 9.0), row.size().x - 220.0, loadout);
        }
        draw_choices(page, layout, offer, loadout);
        draw_confirm_hint(page, layout, loadout, can_confirm_offer(game, offer), &labels[player_index]);
    }
}

fn draw_choices(page: &mut Page, layout: OfferLayout, offer: &Offer, loadout: &Loadout) {
    for cursor in 0..layout.card_count + usize::from(loadout.reroll_count > 0) {
        let (rect, is_selected) = (compute_choice_rect(layout, cursor), cursor == usize::from(offer.cursor));
        // The field is still during an offer, so a card may cover it.
        page.dim_rect_by(rect, 0.25);
        page.style.brightness = if is_selected { 1.0 } else { UNSELECTED_BRIGHTNESS };
        if let Some(&Some(upgrade)) = offer.cards.get(cursor) {
            draw_card(page, rect, upgrade, loadout);
        } else {
            draw_frame(page, rect, 8.0, GREY);
            let text = format_args!("reroll ×{}", loadout.reroll_count);
            page.draw_text(rect.centre(), 16.0, Align::Centre, AMBER, text);
        }
        if is_selected {
            draw_selection(page, rect.expand(7.0));
        }
    }
    page.style.brightness = 1.0;
}

fn draw_confirm_hint(
    page: &mut Page,
    layout: OfferLayout,
    loadout: &Loadout,
    can_confirm: bool,
    labels: &[ButtonLabel],
) {
    let [left, right, fire] =
        [Button::Left, Button::Right, Button::Fire].map(|button| labels[button as usize]);
    let reroll_width = if loadout.reroll_count > 0 { REROLL_SIZE.x + CARD_GAP } else { 0.0 };
    let (position, width) =
        (vec2(-reroll_width / 2.0, layout.row.max.y + 35.0), layout.row.size().x - reroll_width);
    let (colours, text) = if can_confirm {
        (GREEN, format_args!("{left} {right} select   {fire} confirm"))
    } else {
        (GREY, format_args!("{left} {right} select   release {fire}"))
    };
    page.draw_label(position, fit_text_height(text, 16.0, width), Align::Centre, colours, text);
}

/// Draws `rect` with its corners cut by `chamfer`.
fn draw_frame(page: &mut Page, Rect { min, max }: Rect, chamfer: f32, colours: StrokeColours) {
    let (left, right, top, bottom) = (min.x + chamfer, max.x - chamfer, min.y + chamfer, max.y - chamfer);
    let xs = [left, right, max.x, max.x, right, left, min.x, min.x, left];
    let ys = [min.y, min.y, top, bottom, max.y, max.y, bottom, top, min.y];
    page.draw_path(colours, xs.into_iter().zip(ys).map(|(x, y)| vec2(x, y)));
}

/// Draws a thick bracket at each corner of `rect`.
fn draw_selection(page: &mut Page, rect: Rect) {
    let (style, length) = (page.style, (0.3 * rect.size().y).min(48.0));
    page.style.width *= 2.0;
    for corner in rect.corners() {
        let inward = rect.centre() - corner;
        let (along_x, along_y) = (vec2(length.copysign(inward.x), 0.0), vec2(0.0, length.copysign(inward.y)));
        page.draw_path(WHITE, [corner + along_x, corner, corner + along_y]);
    }
    page.style = style;
}

fn draw_card(page: &mut Page, rect: Rect, upgrade: Upgrade, loadout: &Loadout) {
    let (stats, colours, rank) = (upgrade.stats(), get_upgrade_colours(upgrade), loadout.get_rank(upgrade));
    let (x, text_width) = (rect.centre().x, rect.size().x - 2.0 * CARD_PADDING);
    draw_frame(page, rect, 16.0, colours);
    let (header_y, inset) = (rect.min.y + 30.0, CARD_PADDING + 10.0);
    let (left, right) = (vec2(rect.min.x + inset, header_y), vec2(rect.max.x - inset, header_y));
    page.draw_label(left, SMALL_TEXT_HEIGHT, Align::Left, colours, stats.family.label());
    if upgrade.is_evolution() {
        draw_frame(page, rect.expand(-7.0), 13.0, AMBER);
        page.draw_label(right, SMALL_TEXT_HEIGHT, Align::Right, PALE_YELLOW, "evolution");
    } else if rank == 0 {
        page.draw_label(right, SMALL_TEXT_HEIGHT, Align::Right, WHITE, "new");
    } else {
        page.draw_label(right, SMALL_TEXT_HEIGHT, Align::Right, WHITE, format_args!("rank {}", rank + 1));
    }

    // The text has a fixed height, and the icon takes the rest.
    let name_y = rect.min.y + 0.78 * rect.size().y - 107.0;
    let (icon_centre, icon_radius) = (vec2(x, (header_y + name_y) / 2.0 - 3.0), 0.27 * (name_y - header_y));
    draw_upgrade_icon(page, icon_centre, icon_radius, upgrade);
    for (&prerequisite, side) in stats.prerequisites.iter().zip([-1.0, 1.0]) {
        draw_upgrade_icon(page, icon_centre + vec2(side * (icon_radius + 50.0), 0.0), 17.0, prerequisite);
    }
    let name_height = fit_text_height(stats.label, 26.0, text_width - 20.0);
    page.draw_text(vec2(x, name_y), name_height, Align::Centre, WHITE, stats.label);
    for index in 0..stats.max_rank {
        let centre = vec2(x + 40.0 * (f32::from(index) - f32::from(stats.max_rank - 1) / 2.0), name_y + 32.0);
        let (thickness, colours) = if index <= rank { (8.0, colours) } else { (2.0, GREY) };
        page.fill_rect(colours, Rect::from_centre(centre, vec2(30.0, thickness)));
    }
    // The longest summary takes three lines.
    let summary_height = (text_width / 19.5).min(rect.size().y / 24.0);
    page.draw_paragraph(vec2(x, name_y + 64.0), summary_height, text_width, PALE_BLUE, stats.summary);
    draw_evolution_hint(page, vec2(x, rect.max.y - 46.0), text_width, upgrade, loadout);
}

/// Returns the evolution that `upgrade` leads to and its other prerequisite, unless the evolution is owned.
fn find_evolution(upgrade: Upgrade, loadout: &Loadout) -> Option<(Upgrade, Upgrade)> {
    Upgrade::ALL.into_iter().filter(|&evolution| loadout.get_rank(evolution) == 0).find_map(|evolution| {
        let prerequisites = evolution.stats().prerequisites;
        let other = prerequisites.iter().find(|&&prerequisite| prerequisite != upgrade)?;
        prerequisites.contains(&upgrade).then_some((evolution, *other))
    })
}

fn draw_evolution_hint(page: &mut Page, position: Vec2, width: f32, upgrade: Upgrade, loadout: &Loadout) {
    let Some((evolution, other)) = find_evolution(upgrade, loadout) else { return };
    let other_label = other.stats().label;
    let (colours, condition) = match (loadout.get_rank(upgrade), loadout.get_rank(other)) {
        (_, 0) => (GREY, format_args!("with {other_label}")),
        (0, _) => (PALE_YELLOW, format_args!("unlocks")),
        _ => return,
    };
    let height = fit_text_height(condition, SMALL_TEXT_HEIGHT, width);
    page.draw_label(position, height, Align::Centre, colours, condition);
    let result = format_args!("→ {}", evolution.stats().label);
    page.draw_label(position + vec2(0.0, 23.0), height, Align::Centre, colours, result);
}
