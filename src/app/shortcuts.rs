//! The actions of the keyboard shortcuts, which apply on every screen.

use super::new_game::{get_restart_source, request_new_game};
use super::notices::show_notice;
use super::request::Request;
use super::screen::Screen;
use super::session::find_session_entry;
use super::state::{App, close_replay_viewer};
use crate::input::{KeyLayout, Shortcut};

pub fn run_shortcut(app: &mut App, shortcut: Shortcut) {
    match shortcut {
        Shortcut::NewGame => match app.screen() {
            Screen::ReplayViewer => close_replay_viewer(app),
            // A new game here would skip the initials.
            Screen::FinalScore(_) if find_session_entry(app).is_some() => {}
            Screen::ConfirmNewGame(_) => {}
            _ if matches!(app.root_screen(), Screen::Disconnected(_)) => {}
            _ => request_new_game(app, KeyLayout::HomeRow, get_restart_source(app)),
        },
        Shortcut::Mute => {
            app.settings.mute ^= true;
            show_notice(app, if app.settings.mute { "Sound off" } else { "Sound on" });
        }
        Shortcut::FullScreen => app.settings.full_screen ^= true,
        Shortcut::Screenshot => app.requests.push(Request::SaveScreenshot),
        // The router handles it on the screens that can pause.
        Shortcut::Pause => {}
    }
}
