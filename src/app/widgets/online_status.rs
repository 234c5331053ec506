//! The ping, and why an online game is waiting.

use crate::app::state::App;
use crate::math::vec2;
use crate::net::Phase;
use crate::view::page::{Page, measure_text_width};
use crate::view::style::{AMBER, GREY};
use std::fmt::Arguments;

pub fn draw_online_status(page: &mut Page, app: &App) {
    let Some(connection) = &app.online.connection else { return };
    if let Some(ping) = connection.get_ping() {
        page.draw_centred(978.0, 14.0, GREY, format_args!("ping {} ms", ping.as_millis()));
    }
    let mut draw_message = |text: Arguments| {
        page.dim_rect(vec2(0.0, 300.0), vec2(measure_text_width(text, 24.0) + 40.0, 70.0));
        page.draw_centred(300.0, 24.0, AMBER, text);
    };
    match connection.get_phase() {
        Phase::Starting => draw_message(format_args!("starting")),
        Phase::PeerPaused => draw_message(format_args!("the other player paused")),
        Phase::PeerBusy => draw_message(format_args!("waiting for the other player")),
        Phase::Interrupted(time_left) => {
            draw_message(format_args!("connection interrupted · {}", time_left.as_secs()))
        }
        _ => {}
    }
}
