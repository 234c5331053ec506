//! Announces and saves an achievement at the moment that a running game earns it.

use super::notices::show_notice;
use super::request::Request;
use super::state::App;
use crate::progress::{ACHIEVEMENTS, compute_record_progress};

/// Call it once per frame of play.
pub fn announce_achievements(app: &mut App) {
    let Some(session) = &app.session else { return };
    let earned = compute_record_progress(&session.header, &session.statistics);
    let mut new_achievements = ACHIEVEMENTS
        .iter()
        .filter(|achievement| achievement.is_earned(&earned) && !achievement.is_earned(&app.progress));
    let Some(first) = new_achievements.next() else { return };
    let labels = new_achievements.fold(first.label.to_owned(), |labels, other| labels + ", " + other.label);
    show_notice(app, format!("Achievement: {labels}"));
    app.progress.merge(&earned);
    app.requests.push(Request::SaveProgress);
}
