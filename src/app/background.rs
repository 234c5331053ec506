//! The work that runs in the time that a frame leaves over.

use super::gif_export::advance_gif_export;
use super::screens::replay_viewer::scan_replay;
use super::state::App;

/// Advances each task by at least one step, and further until `is_out_of_time` returns true.
pub fn run_background_work(app: &mut App, is_out_of_time: impl Fn() -> bool) {
    advance_gif_export(app, &is_out_of_time);
    scan_replay(app, &is_out_of_time);
}
