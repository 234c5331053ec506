//! Shows a challenge's goal while it is played.

use super::session::Session;
use super::widgets::medal::get_medal_colours;
use crate::formats::goal::{Goal, Measure, Medal, measure_game};
use crate::sim::Game;
use crate::view::HudTarget;

/// Returns the medal to aim for: the lowest that is not yet reached, or for a race the highest that is still possible.
fn find_next_medal(goal: &Goal, game: &Game) -> Option<Medal> {
    let result = measure_game(goal.measure, game);
    let is_met = |&medal: &Medal| goal.measure.is_at_least(result, goal.thresholds[medal as usize].into());
    match goal.measure {
        Measure::WinTime => Medal::ALL.into_iter().rfind(is_met),
        _ => Medal::ALL.into_iter().find(|medal| !is_met(medal)).or(Some(Medal::Gold)),
    }
}

pub fn update_hud_target(Session { header, game, view, .. }: &mut Session) {
    view.target = header.goal.as_ref().and_then(|goal| {
        let medal = find_next_medal(goal, game)?;
        let (label, colours) = (medal.label(), get_medal_colours(medal));
        Some(HudTarget {
            label,
            colours,
            threshold: goal.thresholds[medal as usize],
            is_time: goal.measure.is_time(),
        })
    });
}
