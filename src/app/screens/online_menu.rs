//! The choice between hosting and joining an online game.

use crate::app::online::start_hosting;
use crate::app::screen::{JoinField, Screen};
use crate::app::state::App;
use crate::app::widgets::menu::{Menu, MenuRow, MenuValue, WIDE_MENU_X, draw_menu};
use crate::input::MenuAction;
use crate::math::vec2;
use crate::modes::Mode;
use crate::view::page::Page;
use crate::view::style::{GREY, PALE_BLUE, PINK};

#[derive(Clone, Copy)]
enum Item {
    Host,
    Mode,
    Join,
    Back,
}

const ITEMS: &[Item] = &[Item::Host, Item::Mode, Item::Join, Item::Back];

pub fn build_menu(app: &App) -> Menu {
    let mode_name = if app.overrides.rules.is_some() { "custom" } else { app.settings.mode.name() };
    let rows = ITEMS.iter().map(|item| match item {
        Item::Host => MenuRow::new("host a game"),
        Item::Mode => MenuRow::with_value("mode", MenuValue::Text(mode_name)),
        Item::Join => MenuRow::new("join a game"),
        Item::Back => MenuRow::new("back"),
    });
    Menu::new(vec2(WIDE_MENU_X, 340.0), rows, Some(app.cursor()))
}

pub fn handle_action(app: &mut App, action: MenuAction) {
    match (action, ITEMS[app.cursor()]) {
        (MenuAction::Up | MenuAction::Down, _) => app.move_cursor(action, ITEMS.len()),
        (MenuAction::Back, _) | (MenuAction::Accept, Item::Back) => {
            app.online.error_message.clear();
            app.pop_screen();
        }
        (MenuAction::Accept, Item::Host) => start_hosting(app),
        (MenuAction::Accept, Item::Join) => {
            app.online.error_message.clear();
            app.push_screen(Screen::Join(JoinField::Address), 0);
        }
        (_, Item::Host | Item::Mode) if app.overrides.rules.is_none() => {
            app.settings.mode = Mode::ALL[action.wrap_index(app.settings.mode as usize, Mode::ALL.len())];
        }
        _ => {}
    }
}

pub fn draw_screen(page: &mut Page, app: &App) {
    page.draw_heading(150.0, "online");
    page.draw_centred(230.0, 17.0, PALE_BLUE, "two players on two machines, connected directly");
    draw_menu(page, &build_menu(app));
    page.draw_paragraph(vec2(0.0, 590.0), 17.0, 940.0, PINK, &app.online.error_message);
    let note = "across the internet, the host needs a forwarded udp port, or both players need a vpn";
    page.draw_paragraph(vec2(0.0, 770.0), 15.0, 800.0, GREY, note);
    page.draw_hint("arrows choose · enter confirms · esc back");
}
