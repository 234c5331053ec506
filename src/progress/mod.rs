//! What games count and earn: their statistics, their additions to the progress file, and the achievements.

mod achievements;
mod earnings;
mod statistics;

pub use achievements::{ACHIEVEMENTS, Achievement, list_earned_flags};
pub use earnings::{compute_record_progress, compute_result_progress, earns_progress};
pub use statistics::{GameStatistics, Highlight, Killer, update_statistics};
