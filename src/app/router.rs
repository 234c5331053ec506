//! Dispatches input, updates and drawing to the current screen.

use super::button_labels::update_button_labels;
use super::demo::{advance_demos, get_selected_demo};
use super::notices::{draw_notices, expire_notice, show_notice};
use super::online::update_online;
use super::pacing::FrameStep;
use super::pointer_router::{
    draw_pointer_overlay, handle_click, handle_motion, handle_wheel, update_escape_hover,
};
use super::request::Request;
use super::screen::Screen;
use super::screens::{
    achievements, challenges, confirm_new_game, connecting, controls, daily, disconnected, expedition_setup,
    final_score, game_over, help, high_scores, initials, join, key_bindings, online_menu, pause, playing,
    replay_viewer, resuming, settings, title,
};
use super::session::{advance_finished_game, pause_game, resume_game};
use super::ship_controls::latch_press;
use super::shortcuts::run_shortcut;
use super::sound::update_sound;
use super::state::App;
use crate::audio::queue_note;
use crate::audio::synth::Note;
use crate::audio::tones::{MENU_ACCEPT, MENU_MOVE};
use crate::input::{
    Chord, HeldInputs, Input, InputSource, Key, MenuAction, MouseButton, PadButton, Shortcut, find_chord,
};
use crate::raster::Canvas;
use crate::sim::Game;
use crate::sim::expedition::is_paused;
use crate::view::page::Page;
use crate::view::{View, draw_field, draw_game, draw_hud, fade_canvas};

/// The brightness of the field behind a menu.
const MENU_BACKGROUND_BRIGHTNESS: f32 = 0.36;
/// Brighter, so that the player can locate the ship before resuming.
const PAUSE_BACKGROUND_BRIGHTNESS: f32 = 0.5;
/// The brightness of the field behind a full page of text.
const TEXT_BACKGROUND_BRIGHTNESS: f32 = 0.15;

/// Handles one input event.
pub fn handle_input(app: &mut App, input: Input) {
    app.idle_ticks = 0;
    // Only a new press sets it again, so a held key does not repeat its character.
    let typing_key = app.typing_key.take();
    match input {
        // Gamepad events arrive regardless of which window has the focus.
        Input::Press(InputSource::Pad(..)) if app.in_background => return,
        Input::Press(source) if app.held_inputs.press(source) => dispatch_press(app, source),
        Input::Press(_) => return,
        Input::Release(source) => {
            app.pointer.is_dragging &= source != InputSource::Mouse(MouseButton::Left);
            return app.held_inputs.release(source);
        }
        Input::StickAim(slot, aim) => return app.stick_aims[slot] = aim,
        Input::PointerMove(position) => handle_motion(app, position),
        Input::Wheel(direction) => handle_wheel(app, direction),
        Input::Text(character) => {
            let Some(key) = typing_key else { return };
            match app.screen() {
                Screen::Join(field) => join::handle_text(app, field, key, character),
                _ => initials::handle_text(app, key, character),
            }
        }
        Input::Focus(focused) => {
            app.in_background = !focused;
            if !focused {
                release_all_inputs(app);
            }
        }
        Input::PadDisconnected => {
            app.stick_aims = Default::default();
            release_all_inputs(app);
            show_notice(app, "A gamepad was unplugged");
        }
    }
    app.needs_redraw = true;
}

/// Clears the held inputs, whose release events will never arrive, and pauses the game unless a peer shares it.
fn release_all_inputs(app: &mut App) {
    app.held_inputs = HeldInputs::default();
    app.pointer.deactivate();
    if !app.online.is_playing() {
        pause_game(app);
    }
}

/// Returns the chord that a press of `source` completes. In play, a modifier that is a ship's button forms none.
fn find_pressed_chord(app: &App, source: InputSource) -> Option<Chord> {
    let InputSource::Key(key) = source else { return None };
    let session = app.session.as_ref().filter(|_| app.screen() == Screen::Playing);
    let is_ship_button = |key| {
        session.is_some_and(|session| {
            session.find_button(&app.settings.bindings, InputSource::Key(key)).is_some()
        })
    };
    find_chord(key, app.held_inputs.iter_keys().filter(|&key| !is_ship_button(key)), &app.keymap)
}

/// Offers a press as a click or a chord, then to the current screen, then as a menu action, then as a shortcut.
fn dispatch_press(app: &mut App, source: InputSource) {
    // A key event implies focus, even if the focus event was missed.
    app.in_background = false;
    match source {
        InputSource::Mouse(button) if handle_click(app, button) => return,
        InputSource::Key(_) | InputSource::Pad(..) if app.screen() != Screen::Playing => {
            app.uses_gamepad[0] = matches!(source, InputSource::Pad(..));
            app.pointer.deactivate();
        }
        _ => {}
    }
    if let Some(chord) = find_pressed_chord(app, source) {
        match chord {
            Chord::Quit => app.requests.push(Request::Quit),
            Chord::FullScreen => run_shortcut(app, Shortcut::FullScreen),
            Chord::Unassigned if app.screen() == Screen::Playing => {
                return latch_press(app, source);
            }
            Chord::Unassigned => {}
        }
        return app.held_inputs.consume(source);
    }
    let shortcut =
        if let InputSource::Key(key) = source { app.settings.bindings.find_shortcut(key) } else { None };
    let menu_action = MenuAction::from_source(source);
    let is_fixed_pause =
        matches!(source, InputSource::Key(Key::Escape) | InputSource::Pad(_, PadButton::Start));
    let is_bound_pause = shortcut == Some(Shortcut::Pause);
    let consumed = match app.screen() {
        Screen::Playing if is_fixed_pause || is_bound_pause => {
            pause_game(app);
            true
        }
        Screen::Paused if is_fixed_pause || (is_bound_pause && menu_action.is_none()) => {
            resume_game(app);
            true
        }
        Screen::Playing if shortcut.is_none() => return latch_press(app, source),
        Screen::FinalScore(ticks_left) if shortcut.is_none() => {
            final_score::handle_press(app, ticks_left, source);
            true
        }
        Screen::KeyCapture => {
            key_bindings::capture_key(app, source);
            true
        }
        Screen::Initials => initials::handle_press(app, source),
        Screen::Join(field) => join::handle_press(app, field, source),
        Screen::GameOver if shortcut.is_none() => game_over::handle_press(app, source),
        Screen::ReplayViewer => replay_viewer::handle_press(app, source, is_bound_pause),
        _ => false,
    };
    // Outside the game, menu keys take priority over shortcuts, so no binding can make a menu unusable.
    match (menu_action.filter(|_| app.screen() != Screen::Playing), shortcut) {
        _ if consumed => app.held_inputs.consume(source),
        (Some(action), _) => {
            app.held_inputs.mark_menu_press(source);
            dispatch_menu_action(app, action);
        }
        (None, Some(shortcut)) => run_shortcut(app, shortcut),
        (None, None) => {}
    }
}

/// Sends `action` to the current screen, and plays a tone if that screen is a menu.
pub(super) fn dispatch_menu_action(app: &mut App, action: MenuAction) {
    match app.screen() {
        Screen::Title => title::handle_action(app, action),
        Screen::ExpeditionSetup(choice) => expedition_setup::handle_action(app, choice, action),
        Screen::Paused => pause::handle_action(app, action),
        Screen::ConfirmNewGame(prompt) => confirm_new_game::handle_action(app, prompt, action),
        Screen::Initials => initials::handle_action(app, action),
        Screen::GameOver => game_over::handle_action(app, action),
        Screen::HighScores(table) => high_scores::handle_action(app, table, action),
        Screen::OnlineMenu => online_menu::handle_action(app, action),
        Screen::Join(field) => join::handle_action(app, field, action),
        Screen::Connecting => connecting::handle_action(app, action),
        Screen::Disconnected(lockout_ticks) => disconnected::handle_action(app, lockout_ticks, action),
        Screen::Daily => daily::handle_action(app, action),
        Screen::Challenges => challenges::handle_action(app, action),
        Screen::Achievements => achievements::handle_action(app, action),
        Screen::Help => help::handle_action(app, action),
        Screen::Settings => settings::handle_action(app, action),
        Screen::Controls => controls::handle_action(app, action),
        Screen::KeyBindings => key_bindings::handle_action(app, action),
        Screen::ReplayViewer => return replay_viewer::handle_action(app, action),
        Screen::Resuming if action == MenuAction::Back && app.root_screen() == Screen::Title => {
            app.pop_screen()
        }
        Screen::Resuming | Screen::Playing | Screen::FinalScore(_) | Screen::KeyCapture => return,
    }
    let tone = if action == MenuAction::Accept { &MENU_ACCEPT } else { &MENU_MOVE };
    queue_note(&mut app.audio, Note::centred(tone));
}

/// Advances the app by `step`. It stops simulating for this frame once `is_out_of_time` returns true.
pub fn advance_app(app: &mut App, step: FrameStep, is_out_of_time: impl Fn() -> bool) {
    let ticks = step.tick_count;
    if let Some(action) = app.held_inputs.advance_repeat(ticks) {
        dispatch_menu_action(app, action);
        app.needs_redraw = true;
    }
    app.idle_ticks = app.idle_ticks.saturating_add(ticks);
    app.needs_redraw |= app.pointer.advance_timeout(ticks);
    update_escape_hover(app, ticks);
    expire_notice(app, ticks);
    update_online(app);
    let is_animating = dispatch_update(app, step, is_out_of_time);
    update_button_labels(app);
    // One more frame after the animation stops clears its afterglow.
    app.needs_redraw |= app.is_animating || is_animating;
    app.is_animating = is_animating;
    update_sound(app);
}

/// Advances the current screen or the game behind it. Returns true if the scene changed.
fn dispatch_update(app: &mut App, step: FrameStep, is_out_of_time: impl Fn() -> bool) -> bool {
    let ticks = step.tick_count;
    match app.screen() {
        Screen::ConfirmNewGame(prompt) => confirm_new_game::update_screen(app, prompt, ticks),
        Screen::Disconnected(lockout_ticks) => disconnected::update_screen(app, lockout_ticks, ticks),
        _ => {}
    }
    match (app.screen(), app.root_screen()) {
        (Screen::Resuming, _) => resuming::update_screen(app, is_out_of_time),
        (Screen::Playing, _) => playing::update_screen(app, step, is_out_of_time),
        (Screen::ReplayViewer, _) => {
            return replay_viewer::update_screen(app, step.elapsed_ticks, is_out_of_time);
        }
        _ if app.in_background => return false,
        (_, Screen::Paused | Screen::Disconnected(_)) => return false,
        (_, Screen::Title) => advance_demos(app, ticks, is_out_of_time),
        (Screen::FinalScore(ticks_left), _) => final_score::update_screen(app, ticks_left, ticks),
        _ => advance_finished_game(app, ticks),
    }
    true
}

/// Draws the frame that follows `step`.
pub fn draw_app(canvas: &mut Canvas, app: &App, step: FrameStep) {
    fade_canvas(canvas, app.settings.effects, if app.is_animating { step.elapsed_ticks } else { 0.0 });
    draw_scene(canvas, app);
    let page = &mut Page::new(canvas, app.settings.effects);
    match app.screen() {
        Screen::Title => title::draw_screen(page, app),
        Screen::ExpeditionSetup(choice) => expedition_setup::draw_screen(page, app, choice),
        Screen::Resuming => resuming::draw_screen(page, app),
        Screen::Playing => playing::draw_screen(page, app),
        Screen::Paused => pause::draw_screen(page, app),
        Screen::ConfirmNewGame(_) => confirm_new_game::draw_screen(page, app),
        Screen::FinalScore(_) => final_score::draw_screen(page, app),
        Screen::Initials => initials::draw_screen(page, app),
        Screen::GameOver => game_over::draw_screen(page, app),
        Screen::HighScores(table) => high_scores::draw_screen(page, app, table),
        Screen::OnlineMenu => online_menu::draw_screen(page, app),
        Screen::Join(field) => join::draw_screen(page, app, field),
        Screen::Connecting => connecting::draw_screen(page, app),
        Screen::Disconnected(_) => disconnected::draw_screen(page, app),
        Screen::Daily => daily::draw_screen(page, app),
        Screen::Challenges => challenges::draw_screen(page, app),
        Screen::Achievements => achievements::draw_screen(page, app),
        Screen::Help => help::draw_screen(page, app),
        Screen::Settings => settings::draw_screen(page, app),
        Screen::Controls => controls::draw_screen(page, app),
        Screen::KeyBindings | Screen::KeyCapture => key_bindings::draw_screen(page, app),
        Screen::ReplayViewer => replay_viewer::draw_screen(page, app),
    }
    draw_pointer_overlay(page, app);
    draw_notices(page, app);
}

/// Returns the game that the current screen shows, in the foreground or as its background.
fn get_scene(app: &App) -> (&Game, &View) {
    match (&app.replay_viewer, &app.session) {
        (Some(viewer), _) => viewer.scene(),
        (_, Some(session)) if app.root_screen() != Screen::Title => (&session.game, &session.view),
        _ => (&get_selected_demo(app).game, &get_selected_demo(app).view),
    }
}

/// Draws the game, dimmed to suit the screen on top of it.
fn draw_scene(canvas: &mut Canvas, app: &App) {
    let (game, view) = get_scene(app);
    let effects = app.settings.effects;
    match app.screen() {
        Screen::Playing | Screen::ReplayViewer => draw_game(canvas, view, game, effects),
        Screen::Paused | Screen::FinalScore(_) | Screen::Initials => {
            let brightness = if game.rules.presentation.is_crowded {
                MENU_BACKGROUND_BRIGHTNESS
            } else {
                PAUSE_BACKGROUND_BRIGHTNESS
            };
            draw_field(canvas, view, game, effects, brightness);
            // An offer's cards would overlap the menu, and a finished game's level goes on rising.
            if app.screen() == Screen::Paused && !is_paused(game) {
                draw_hud(canvas, view, game, effects);
            }
        }
        _ => draw_field(canvas, view, game, effects, TEXT_BACKGROUND_BRIGHTNESS),
    }
}

/// Returns the label of the highlighted menu row, if the current screen has one.
#[cfg(test)]
pub fn get_selected_label(app: &App) -> Option<&'static str> {
    let menu = build_menu(app)?;
    Some(menu.rows()[menu.selected_index?].label)
}

/// Returns true if the item `label` is on the same line as the highlighted one.
#[cfg(test)]
pub fn is_on_selected_line(app: &App, label: &str) -> bool {
    build_menu(app).is_some_and(|menu| {
        menu.selected_index
            .is_some_and(|index| menu.rows()[menu.find_line(index)].iter().any(|row| row.label == label))
    })
}

#[cfg(test)]
fn build_menu(app: &App) -> Option<super::widgets::menu::Menu> {
    Some(match app.screen() {
        Screen::OnlineMenu => online_menu::build_menu(app),
        Screen::Connecting => connecting::build_menu(app),
        Screen::Disconnected(_) => disconnected::build_menu(app),
        Screen::Daily => daily::build_menu(app),
        Screen::Title => title::build_menu(app),
        Screen::ExpeditionSetup(choice) => expedition_setup::build_menu(app, choice),
        Screen::Paused => pause::build_menu(app),
        Screen::ConfirmNewGame(_) => confirm_new_game::build_menu(app),
        Screen::GameOver => game_over::build_menu(app),
        Screen::HighScores(_) => high_scores::build_menu(app),
        Screen::Settings => settings::build_menu(app),
        Screen::Controls => controls::build_menu(app),
        Screen::KeyBindings => key_bindings::build_menu(app),
        _ => return None,
    })
}
