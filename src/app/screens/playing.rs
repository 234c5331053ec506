//! The running game.

use crate::app::achievement_notice::announce_achievements;
use crate::app::goal_display::update_hud_target;
use crate::app::online::{begin_online_tick, predict_online_tick};
use crate::app::pacing::{FrameStep, should_yield};
use crate::app::session::{COUNTDOWN_STEP_TICKS, Session, finish_game};
use crate::app::ship_controls::{collect_held_buttons, take_buttons};
use crate::app::state::App;
use crate::app::turns::{is_turn_over, pass_turn};
use crate::app::widgets::key_chart::draw_key_chart;
use crate::app::widgets::online_status::draw_online_status;
use crate::audio::queue_event_sounds;
use crate::formats::replay::record_tick;
use crate::formats::rule_file::Challenge;
use crate::math::vec2;
use crate::net::Phase;
use crate::progress::update_statistics;
use crate::sim::{Controls, step, to_seconds};
use crate::view::page::{Page, fit_text_height, measure_text_width};
use crate::view::style::{PLAYERS, WHITE, get_player_colours};
use crate::view::update_view;

/// How long a new game shows the key chart.
const KEY_CHART_SECONDS: f32 = 4.0;
const KEY_CHART_Y: f32 = 675.0;
const VERSUS_KEY_CHART_Y: f32 = 840.0;

/// Advances the session's game by a tick. Returns false if an online game must wait instead.
fn run_tick(app: &mut App, held: Controls) -> bool {
    if app.online.is_playing() && !begin_online_tick(&mut app.online) {
        return false;
    }
    let controls: Controls = std::array::from_fn(|index| take_buttons(app, index, held[index]));
    let Some(session) = &mut app.session else { return false };
    if session.is_online {
        return predict_online_tick(&mut app.online, session, controls[session.get_first_local_index()]);
    }
    step(&mut session.game, controls);
    record_tick(&mut session.recorder, &session.game);
    update_statistics(&mut session.statistics, &session.game);
    true
}

/// Runs and records the ticks of `frame_step`, or fewer if the game ends or the frame runs out of time.
pub fn update_screen(app: &mut App, frame_step: FrameStep, is_out_of_time: impl Fn() -> bool) {
    if let Some(session) = app.session.as_mut().filter(|session| session.countdown_ticks > 0) {
        session.countdown_ticks = session.countdown_ticks.saturating_sub(frame_step.tick_count);
        return;
    }
    let held = collect_held_buttons(app);
    for _ in 0..frame_step.tick_count {
        if !run_tick(app, held) {
            continue;
        }
        let Some(session) = &mut app.session else { return };
        update_view(&mut session.view, &session.game);
        queue_event_sounds(&mut app.audio, &session.game, &session.view);
        // An online game is over only once that is confirmed.
        if session.game.over && !session.is_online {
            return finish_game(app);
        }
        if is_turn_over(session) && app.waiting_session.is_some() {
            return pass_turn(app);
        }
        if should_yield(&session.game, &is_out_of_time) {
            break;
        }
    }
    if let Some(session) = &mut app.session {
        session.view.tick_fraction = frame_step.tick_fraction;
        update_hud_target(session);
    }
    announce_achievements(app);
}

/// Says whose turn it is, or during an online game's first countdown which ship is the player's.
fn draw_player_label(page: &mut Page, session: &Session) {
    let is_starting = session.countdown_ticks > 0 || !session.game.pool.any(session.game.ranges.ships);
    match (session.turn, session.lone_player_index) {
        (Some(turn), _) => {
            let (colours, number) = (PLAYERS[turn.player_index], turn.player_index + 1);
            if is_starting {
                page.draw_centred(200.0, 34.0, colours, format_args!("player {number}"));
            }
            let text = format_args!("player {number} to play · the other has {:05}", turn.other_score);
            page.draw_centred(978.0, 14.0, colours, text);
        }
        (_, Some(index)) if session.is_online && to_seconds(session.game.tick) < KEY_CHART_SECONDS => {
            let text = format_args!("you are player {}, on the {}", index + 1, ["left", "right"][index]);
            page.draw_centred(600.0, 22.0, get_player_colours(&session.game, index), text);
        }
        _ => {}
    }
}

fn draw_challenge_description(page: &mut Page, app: &App, session: &Session) {
    let mut challenges = app.overrides.challenge.iter().chain(&app.challenges);
    if let Some(Challenge { description, .. }) =
        challenges.find(|challenge| Some(challenge.goal) == session.header.goal)
    {
        let height = fit_text_height(description, 19.0, 960.0);
        page.dim_rect(vec2(0.0, 400.0), vec2(measure_text_width(description, height) + 30.0, 50.0));
        page.draw_centred(400.0, height, WHITE, description);
    }
}

/// Draws the countdown, or the key chart, which fades out at the end of `KEY_CHART_SECONDS`. An expedition has prompts instead.
pub fn draw_screen(page: &mut Page, app: &App) {
    let Some(session) = &app.session else { return };
    draw_online_status(page, app);
    draw_player_label(page, session);
    if app.online.get_phase().is_some_and(|phase| phase != Phase::Playing) {
        return;
    }
    if session.countdown_ticks > 0 {
        return page.draw_centred(300.0, 70.0, WHITE, session.countdown_ticks.div_ceil(COUNTDOWN_STEP_TICKS));
    }
    let game = &session.game;
    let seconds_left = KEY_CHART_SECONDS - to_seconds(game.tick);
    if seconds_left <= 0.0 {
        return;
    }
    page.style.brightness = (seconds_left * 2.0).min(1.0);
    draw_challenge_description(page, app, session);
    if game.rules.expedition.is_some() {
        return page.style.brightness = 1.0;
    }
    if game.rules.presentation.is_crowded {
        let row_count = session.count_local_players() as f32;
        page.dim_rect(vec2(0.0, KEY_CHART_Y + 21.0 * row_count), vec2(850.0, 50.0 + 42.0 * row_count));
    } else if !game.pool.any(game.ranges.ships) {
        page.draw_centred(330.0, 30.0, WHITE, "get ready");
    }
    let layouts = session.get_displayed_layouts();
    // In versus, a ship starts where the chart would be.
    let top = if game.rules.versus.is_some() { VERSUS_KEY_CHART_Y } else { KEY_CHART_Y };
    draw_key_chart(page, top, app, &game.rules, layouts);
    page.style.brightness = 1.0;
}
