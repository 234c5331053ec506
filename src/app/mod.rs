//! The user interface as a state machine: inputs and ticks in; frames, mixer commands and [`Request`]s out.
//!
//! It uses no window, clock or disk, so every screen can be tested without them.
//!
//! - `state` holds [`App`] and its stack of open screens.
//! - `new_game` chooses a game's header, and `session` starts, pauses, suspends and ends the game.
//! - `online` keeps the session in step with a peer, and `turns` alternates two sessions.
//! - `screens` has one file per screen. A screen reaches another only by changing the stack.
//! - `widgets` has the layout, drawing and hit-testing code that screens share.
//! - `router` dispatches input, updates and drawing to the current screen.
//! - `pointer_router` hit-tests the current screen, and converts clicks to menu actions.
//! - `offer_input` converts the pointer and the menu keys to ship buttons during an offer of upgrades.

mod achievement_notice;
mod background;
mod button_labels;
mod demo;
mod gif_export;
mod goal_display;
mod new_game;
mod notices;
mod offer_input;
mod online;
mod overrides;
mod pacing;
mod player_setup;
mod pointer_router;
mod request;
mod router;
mod screen;
mod screens;
mod session;
mod share_line;
mod ship_controls;
mod shortcuts;
mod sound;
mod state;
mod suspended_game;
mod turns;
mod widgets;

pub use background::run_background_work;
pub use gif_export::advance_gif_export;
pub use notices::{show_notice, show_warning};
pub use online::{OpenRequest, report_open_error, start_hosting, start_joining};
pub use overrides::GameOverrides;
#[cfg(test)]
pub use pacing::FrameStep;
pub use pacing::{FramePacer, should_yield};
pub use pointer_router::is_cursor_hidden;
pub use request::Request;
pub use router::{advance_app, draw_app, handle_input};
#[cfg(test)]
pub use router::{get_selected_label, is_on_selected_line};
pub use screen::Screen;
pub use session::suspend_session;
pub use state::{App, open_replay_viewer};
pub use suspended_game::{GameId, offer_suspended_game};
