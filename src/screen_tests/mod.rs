//! Tests of the real app and storage, driven by key, gamepad and mouse input without a window.

mod allocation;
mod expedition;
mod fault_injection;
mod files;
mod harness;
mod imports;
mod keymaps;
mod menus;
mod motion;
mod new_game;
mod online;
mod players;
mod playing;
mod pointer;
mod progress;
mod random_input;
mod screen_saver;
