//! Converts the keys, the pads, the pointer and the autopilot partner to each ship's buttons.

use super::offer_input::{find_offer_button, take_pointer_buttons};
use super::session::Session;
use super::state::App;
use crate::autopilot::compute_partner_buttons;
use crate::input::{Autofire, InputSource, PointerPosition, apply_assists};
use crate::math::Vec2;
use crate::sim::expedition::is_paused;
use crate::sim::{Button, Buttons, Controls};
use crate::view::compute_offset_to_pixel;

/// In field units. A pointer this close to the ship does not steer, because its direction is unstable.
const POINTER_DEAD_ZONE: f32 = 12.0;

/// Returns the player index and the ship button that `source` controls. A stick that steers is no button.
fn find_button(app: &App, source: InputSource) -> Option<(usize, Button)> {
    let session = app.session.as_ref()?;
    let has_offer = is_paused(&session.game);
    let is_stick_steering = app.settings.assists.stick_steering && !has_offer;
    match source {
        InputSource::Pad(_, button) if button.is_stick_direction() && is_stick_steering => None,
        InputSource::Mouse(_) if has_offer => None,
        InputSource::Key(key)
            if has_offer
                && session.count_local_players() == 1
                && let Some(button) = find_offer_button(key) =>
        {
            Some((session.get_first_local_index(), button))
        }
        _ => session.find_button(&app.settings.bindings, source),
    }
}

/// Latches the ship button that `source` controls, if any, for the next tick.
pub fn latch_press(app: &mut App, source: InputSource) {
    if let Some((player_index, button)) = find_button(app, source)
        && let Some(session) = &mut app.session
        && session.countdown_ticks == 0
    {
        session.latches[player_index].press(button);
        if player_index == session.get_first_local_index() {
            session.pointed_card = None;
        }
        app.uses_gamepad[player_index] = matches!(source, InputSource::Pad(..));
    }
}

/// Returns the pointer's position if mouse steering is on.
pub fn get_steering_pointer(app: &App) -> Option<PointerPosition> {
    app.pointer.position.filter(|_| app.settings.assists.mouse_steering)
}

/// Returns the direction toward which a player steers: that of a deflected stick, or else of the pointer.
fn find_aim(app: &App, player_index: usize) -> Option<Vec2> {
    let session @ Session { game, view, .. } = app.session.as_ref()?;
    let local_index = player_index - session.get_first_local_index();
    let mut stick_aims =
        app.stick_aims.into_iter().skip(local_index).step_by(session.count_local_players()).flatten();
    stick_aims.next().filter(|_| app.settings.assists.stick_steering).or_else(|| {
        let pointer = get_steering_pointer(app).filter(|_| local_index == 0)?;
        let offset =
            compute_offset_to_pixel(view, game, game.pool.get(player_index)?, pointer.bounds, pointer.pixel);
        (offset.length() > POINTER_DEAD_ZONE).then_some(offset)
    })
}

/// Returns one player's buttons for the next tick. A local player has the `held` ones, then the assists or the pointed
/// card, then the latched presses.
pub fn take_buttons(app: &mut App, index: usize, held: Buttons) -> Buttons {
    let Some(session) = app.session.as_mut().filter(|session| index < session.game.players.len()) else {
        return held;
    };
    if session.lone_player_index.is_some_and(|lone_index| lone_index != index) {
        let Session { game, header, partner, .. } = session;
        return header
            .partner
            .map_or(held, |strength| compute_partner_buttons(game, index, strength, partner));
    }
    let (has_mouse, aim) = (index == session.get_first_local_index(), find_aim(app, index));
    let Some(Session { game, latches, autofire_timers, pointed_card, .. }) = &mut app.session else {
        return held;
    };
    // Autofire would spend a limited supply of shots.
    let autofire =
        if game.rules.limits.shot_count.is_some() { Autofire::Off } else { app.settings.assists.autofire };
    let assisted = apply_assists(game, index, held, aim, autofire, &mut autofire_timers[index]);
    let pointer_buttons = if has_mouse { take_pointer_buttons(pointed_card, game, index) } else { None };
    latches[index].take_buttons(pointer_buttons.unwrap_or(assisted), game.players[index].held)
}

/// Returns the buttons whose inputs are down.
pub fn collect_held_buttons(app: &App) -> Controls {
    let mut held = Controls::default();
    for source in app.held_inputs.iter_unconsumed() {
        if let Some((player_index, button)) = find_button(app, source) {
            held[player_index] = held[player_index].with(button, true);
        }
    }
    held
}
