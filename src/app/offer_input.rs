//! The extra controls of an offer of upgrades. They only press ship buttons, so a replay records the choice as usual.

use super::session::Session;
use crate::autopilot::move_cursor_and_confirm;
use crate::input::{Key, PointerPosition};
use crate::raster::Size;
use crate::sim::expedition::can_confirm_offer;
use crate::sim::{Button, Buttons, Game};
use crate::view::find_card_at;

/// A card under the pointer, toward which the offer's cursor is moving.
#[derive(Clone, Copy)]
pub struct PointedCard {
    cursor: u8,
    is_clicked: bool,
}

/// Returns the button that `key` presses in a lone player's offer, whatever the bindings.
pub fn find_offer_button(key: Key) -> Option<Button> {
    match key {
        Key::Left => Some(Button::Left),
        Key::Right => Some(Button::Right),
        Key::Enter | Key::NumPadEnter => Some(Button::Fire),
        _ => None,
    }
}

fn find_pointed_card(session: &Session, position: PointerPosition, is_clicked: bool) -> Option<PointedCard> {
    let size = position.bounds.size();
    let canvas_size = Size { width: size.x as _, height: size.y as _ };
    let (player_index, cursor) = find_card_at(&session.game, canvas_size, position.pixel)?;
    (player_index == session.get_first_local_index()).then_some(PointedCard { cursor, is_clicked })
}

/// Selects the card at `position`, unless a click is pending.
pub fn hover_card(session: &mut Session, position: PointerPosition) {
    if !session.pointed_card.is_some_and(|card| card.is_clicked) {
        session.pointed_card = find_pointed_card(session, position, false);
    }
}

/// Chooses the card at `position`. While the offer is locked, a click is a press of Fire, which restarts the lock: so
/// rapid clicks that continue from play never choose.
pub fn click_card(session: &mut Session, position: PointerPosition) {
    let (game, player_index) = (&session.game, session.get_first_local_index());
    let Some(offer) = &game.mechanics.run.loadouts[player_index].offer else { return };
    if can_confirm_offer(game, offer) {
        session.pointed_card = find_pointed_card(session, position, true);
    } else {
        session.latches[player_index].press(Button::Fire);
    }
}

/// Returns the next tick's buttons that select or choose `pointed_card`, or `None` once that is done.
pub fn take_pointer_buttons(
    pointed_card: &mut Option<PointedCard>,
    game: &Game,
    player_index: usize,
) -> Option<Buttons> {
    let card = pointed_card.take()?;
    let offer = game.mechanics.run.loadouts[player_index].offer?;
    if offer.cursor == card.cursor && !card.is_clicked {
        return None;
    }
    let buttons = move_cursor_and_confirm(game, player_index, card.cursor.into());
    *pointed_card = (!buttons.contains(Button::Fire)).then_some(card);
    Some(buttons)
}
