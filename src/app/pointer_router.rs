//! Converts pointer input to the current screen's cursor and menu actions, and draws the pointer's overlay.

use super::offer_input::{click_card, hover_card};
use super::router::dispatch_menu_action;
use super::screen::Screen;
use super::screens::{
    challenges, confirm_new_game, connecting, controls, daily, disconnected, expedition_setup, game_over,
    high_scores, initials, join, key_bindings, online_menu, pause, replay_viewer, settings, title,
};
use super::session::{Session, pause_game};
use super::ship_controls::get_steering_pointer;
use super::state::App;
use super::widgets::menu::find_menu_target;
use super::widgets::page_selector::find_page_selector_target;
use super::widgets::target::{Click, Target};
use crate::input::{InputSource, MenuAction, MouseButton, PointerPosition, WheelDirection};
use crate::math::{Vec2, vec2};
use crate::raster::{Align, Rect};
use crate::sim::expedition::is_paused;
use crate::sim::to_ticks;
use crate::view::page::{Page, PageTransform};
use crate::view::style::{AMBER, CYAN, GREY};

/// The button that replaces Esc on a screen that has no menu.
const ESCAPE_BUTTON: Rect = Rect { min: vec2(-490.0, 915.0), max: vec2(-380.0, 955.0) };
/// While the pointer steers, a click in the corner is a shot, unless the pointer has rested on the button this long.
const ESCAPE_HOVER_TICKS: u32 = to_ticks(1.0);
/// The distances from the crosshair's centre to the two ends of each arm.
const CROSSHAIR_RADII: [f32; 2] = [5.0, 13.0];

/// Returns the pointer's position in page units.
fn get_pointer_point(app: &App) -> Option<Vec2> {
    app.pointer.position.map(|position| PageTransform::new(position.bounds).to_page_point(position.pixel))
}

fn get_escape_button_label(app: &App) -> Option<&'static str> {
    match app.screen() {
        Screen::Playing => Some("pause"),
        Screen::Help
        | Screen::Achievements
        | Screen::Challenges
        | Screen::Join(_)
        | Screen::ReplayViewer
        | Screen::Resuming => Some("back"),
        _ => None,
    }
}

fn is_over_escape_button(app: &App) -> bool {
    get_escape_button_label(app)
        .and(get_pointer_point(app))
        .is_some_and(|point| ESCAPE_BUTTON.contains(point))
}

/// Whether a click would activate the escape button.
fn is_escape_button_selected(app: &App) -> bool {
    is_over_escape_button(app) && (!shows_crosshair(app) || app.escape_hover_ticks >= ESCAPE_HOVER_TICKS)
}

/// Counts `ticks` as rest on the escape button, unless a key or button is held.
pub fn update_escape_hover(app: &mut App, ticks: u32) {
    let is_resting = is_over_escape_button(app) && app.held_inputs.iter_unconsumed().next().is_none();
    app.escape_hover_ticks = if is_resting { app.escape_hover_ticks.saturating_add(ticks) } else { 0 };
}

/// Returns the session while it shows an offer of upgrades.
fn get_offer_session(app: &mut App) -> Option<&mut Session> {
    let is_playing = app.screen() == Screen::Playing;
    app.session.as_mut().filter(|session| is_playing && is_paused(&session.game))
}

/// Hit-tests the current screen at the pointer's position.
fn find_target(app: &App) -> Option<Target> {
    let (bounds, point) = (app.pointer.position?.bounds, get_pointer_point(app)?);
    match app.screen() {
        _ if is_over_escape_button(app) => Some(Target::new(None, MenuAction::Back)),
        Screen::Title => title::find_target(app, bounds, point),
        Screen::OnlineMenu => find_menu_target(&online_menu::build_menu(app), point),
        Screen::Join(_) => join::find_target(point),
        Screen::Connecting => find_menu_target(&connecting::build_menu(app), point),
        Screen::Disconnected(_) => find_menu_target(&disconnected::build_menu(app), point),
        Screen::Daily => find_menu_target(&daily::build_menu(app), point),
        Screen::Challenges => challenges::find_target(point),
        Screen::ExpeditionSetup(choice) => {
            find_menu_target(&expedition_setup::build_menu(app, choice), point)
        }
        Screen::Paused => find_menu_target(&pause::build_menu(app), point),
        Screen::ConfirmNewGame(_) => find_menu_target(&confirm_new_game::build_menu(app), point),
        Screen::GameOver => find_menu_target(&game_over::build_menu(app), point),
        Screen::Settings => find_menu_target(&settings::build_menu(app), point),
        Screen::Controls => find_menu_target(&controls::build_menu(app), point),
        Screen::Help | Screen::Achievements => find_page_selector_target(point),
        Screen::Initials => initials::find_target(point),
        Screen::HighScores(table) => high_scores::find_target(app, table, point),
        Screen::KeyBindings => key_bindings::find_target(app, point),
        Screen::ReplayViewer => replay_viewer::find_target(app, bounds, point),
        Screen::Resuming | Screen::Playing | Screen::FinalScore(_) | Screen::KeyCapture => None,
    }
}

/// Moves the cursor to the target under the pointer, and returns that target.
fn select_target(app: &mut App) -> Option<Target> {
    let target = find_target(app)?;
    app.set_cursor(target.cursor.unwrap_or(app.cursor()));
    Some(target)
}

/// Moves the current screen's slider to the pointer.
fn dispatch_drag(app: &mut App) {
    let (Some(position), Some(point)) = (app.pointer.position, get_pointer_point(app)) else { return };
    match app.screen() {
        Screen::Settings => settings::handle_drag(app, point),
        Screen::ReplayViewer => replay_viewer::handle_drag(app, position.bounds, point),
        _ => {}
    }
}

pub fn handle_motion(app: &mut App, position: PointerPosition) {
    let is_active = app.pointer.move_to(position);
    if app.pointer.is_dragging {
        dispatch_drag(app);
    } else if is_active {
        select_target(app);
        if let Some(session) = get_offer_session(app) {
            hover_card(session, position);
        }
    }
}

/// Handles a press of `button` as a click. Returns false if the screen takes it as a raw press instead.
pub fn handle_click(app: &mut App, button: MouseButton) -> bool {
    app.pointer.activate();
    let is_escape_click = is_escape_button_selected(app);
    app.escape_hover_ticks = 0;
    match (app.screen(), button) {
        (Screen::Playing, MouseButton::Left) if is_escape_click => pause_game(app),
        (_, MouseButton::Left)
            if let Some(position) = app.pointer.position
                && let Some(session) = get_offer_session(app) =>
        {
            click_card(session, position)
        }
        (Screen::Playing | Screen::FinalScore(_) | Screen::KeyCapture, _) => return false,
        (_, MouseButton::Left) => match select_target(app).map(|target| target.click) {
            Some(Click::Action(action)) => dispatch_menu_action(app, action),
            Some(Click::ModeCard(mode)) => title::handle_card_click(app, mode),
            Some(Click::Drag) => {
                app.pointer.is_dragging = true;
                dispatch_drag(app);
            }
            None => {}
        },
        (_, MouseButton::Right | MouseButton::Back) => {
            app.pointer.is_dragging = false;
            dispatch_menu_action(app, MenuAction::Back);
        }
        (_, MouseButton::Middle | MouseButton::Forward) => {}
    }
    app.held_inputs.consume(InputSource::Mouse(button));
    true
}

/// Adjusts the value under the pointer, or else acts as Up or Down.
pub fn handle_wheel(app: &mut App, direction: WheelDirection) {
    app.pointer.activate();
    let is_adjustable = find_target(app).is_some_and(|target| target.is_adjustable);
    if is_adjustable {
        select_target(app);
    }
    let action = match (direction, is_adjustable) {
        (WheelDirection::Up, true) => MenuAction::Right,
        (WheelDirection::Down, true) => MenuAction::Left,
        (WheelDirection::Up, false) => MenuAction::Up,
        (WheelDirection::Down, false) => MenuAction::Down,
    };
    dispatch_menu_action(app, action);
}

fn shows_crosshair(app: &App) -> bool {
    app.screen() == Screen::Playing && get_steering_pointer(app).is_some()
}

/// Returns true if the system's cursor should be hidden: it is idle over a game, or the crosshair replaces it.
pub fn is_cursor_hidden(app: &App) -> bool {
    shows_crosshair(app)
        || (matches!(app.screen(), Screen::Playing | Screen::ReplayViewer) && !app.pointer.is_active())
}

/// Draws the crosshair and, while the pointer is active or selects it, the escape button.
pub fn draw_pointer_overlay(page: &mut Page, app: &App) {
    let Some(point) = get_pointer_point(app) else { return };
    let is_selected = is_escape_button_selected(app);
    if let Some(label) = get_escape_button_label(app).filter(|_| app.pointer.is_active() || is_selected) {
        let colours = if is_selected { AMBER } else { GREY };
        page.draw_frame(colours, ESCAPE_BUTTON);
        page.draw_text(ESCAPE_BUTTON.centre(), 14.0, Align::Centre, colours, label);
    }
    if shows_crosshair(app) {
        for axis in [vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(-1.0, 0.0), vec2(0.0, -1.0)] {
            page.draw_path(CYAN, CROSSHAIR_RADII.map(|radius| point + axis * radius));
        }
    }
}
