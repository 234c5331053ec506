//! The main loop and storage, which join `app` to `platform`.

mod launch;
mod main_loop;
mod network;
pub mod storage;
pub mod transport;
mod window_state;

pub use launch::{LaunchOptions, OnlineStart, launch_game, launch_replay_viewer};

/// Returns today's date in UTC, which selects the daily expedition.
pub fn get_utc_date() -> jiff::civil::Date {
    jiff::tz::Offset::UTC.to_datetime(jiff::Timestamp::now()).date()
}
