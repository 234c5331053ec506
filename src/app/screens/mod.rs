//! One file per screen, with its input handling, update and drawing. No screen imports another.
//!
//! The router calls whichever of these a screen defines:
//!
//! - `handle_press` receives a raw key or gamepad press.
//! - `handle_action` receives a [`MenuAction`](crate::input::MenuAction).
//! - `find_target` hit-tests a point, with the layout that `draw_screen` uses.
//! - `handle_drag` moves a slider to a point.
//! - `update_screen` advances time.
//! - `draw_screen` draws on top of the game.

pub mod achievements;
pub mod challenges;
pub mod confirm_new_game;
pub mod connecting;
pub mod controls;
pub mod daily;
pub mod disconnected;
pub mod expedition_setup;
pub mod final_score;
pub mod game_over;
pub mod help;
pub mod high_scores;
pub mod initials;
pub mod join;
pub mod key_bindings;
pub mod online_menu;
pub mod pause;
pub mod playing;
pub mod replay_viewer;
pub mod resuming;
pub mod settings;
pub mod title;
