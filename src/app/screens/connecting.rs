//! The wait for the other player: the host's address and code, or the guest's attempt.

use crate::app::online::close_connection;
use crate::app::request::Request;
use crate::app::state::App;
use crate::app::widgets::menu::{Menu, MenuRow, NARROW_MENU_X, draw_menu};
use crate::input::MenuAction;
use crate::math::vec2;
use crate::net::{Code, Phase};
use crate::view::page::{Page, fit_text_height};
use crate::view::style::{AMBER, GREY, PALE_BLUE, WHITE};
use std::net::SocketAddr;

fn get_invitation(app: &App) -> Option<(SocketAddr, Code)> {
    let Phase::Listening(code) = app.online.get_phase()? else { return None };
    Some((app.online.host_address?, code))
}

fn get_labels(app: &App) -> &'static [&'static str] {
    if get_invitation(app).is_some() { &["copy both", "cancel"] } else { &["cancel"] }
}

pub fn build_menu(app: &App) -> Menu {
    let labels = get_labels(app);
    Menu::new(
        vec2(NARROW_MENU_X, 730.0),
        labels.iter().copied().map(MenuRow::new),
        Some(app.cursor().min(labels.len() - 1)),
    )
}

pub fn handle_action(app: &mut App, action: MenuAction) {
    match (action, get_invitation(app)) {
        (MenuAction::Up | MenuAction::Down, _) => app.move_cursor(action, get_labels(app).len()),
        (MenuAction::Left | MenuAction::Right, _) => {}
        (MenuAction::Accept, Some((address, code))) if app.cursor() == 0 => {
            app.requests.push(Request::CopyText(format!("asteroids join {address} --code {code}")));
        }
        (MenuAction::Accept | MenuAction::Back, _) => {
            close_connection(app);
            app.pop_screen();
        }
    }
}

pub fn draw_screen(page: &mut Page, app: &App) {
    if let Some((address, code)) = get_invitation(app) {
        page.draw_heading(150.0, "hosting");
        page.draw_centred(
            230.0,
            17.0,
            PALE_BLUE,
            format_args!("{} · give these to the other player", app.settings.mode.name()),
        );
        page.draw_centred(340.0, 15.0, GREY, "address");
        page.draw_centred(400.0, fit_text_height(address, 40.0, 960.0), WHITE, address);
        page.draw_centred(505.0, 15.0, GREY, "code");
        page.draw_centred(580.0, 64.0, AMBER, code);
        page.draw_hint("the game starts when the other player joins");
    } else {
        page.draw_heading(400.0, "connecting");
        if let Some(address) = app.online.host_address {
            page.draw_centred(490.0, fit_text_height(address, 22.0, 960.0), GREY, address);
        }
    }
    draw_menu(page, &build_menu(app));
}
