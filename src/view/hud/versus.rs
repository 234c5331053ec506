//! A match: each player's kills against the target, and the banners for a kill, match point and the winner.

use super::banners::compute_fade;
use super::overlay::{CaptionStyle, LABEL_HEIGHT, Overlay, draw_caption, draw_gauge};
use crate::math::vec2;
use crate::raster::{Align, Rect};
use crate::sim::rules::VersusRules;
use crate::sim::{EventKind, Game, MAX_PLAYERS, find_winner, has_match_point, to_seconds};
use crate::view::style::{GREY, WHITE, get_player_colours};

/// It ends before the destroyed ship respawns.
const KILL_BANNER_SECONDS: f32 = 1.8;
const START_BANNER_SECONDS: f32 = 3.0;
const BANNER_Y: f32 = 400.0;
const MARGIN: f32 = 30.0;
const PANEL_WIDTH: f32 = 210.0;

/// The latest tick with a kill.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LastKill {
    tick: u32,
    /// `None` if both players scored.
    scorer: Option<usize>,
}

pub fn update_last_kill(last_kill: &mut Option<LastKill>, game: &Game) {
    let mut kills = game.events.iter().filter(|event| event.kind == EventKind::KillScored);
    if let Some(kill) = kills.next() {
        let scorer = kill.player.filter(|_| kills.next().is_none()).map(usize::from);
        *last_kill = Some(LastKill { tick: game.tick, scorer });
    }
}

/// Draws a player's kill count above a segment for each kill of the target, and the target between the players.
pub fn draw_kill_panels(Overlay { page, bounds, .. }: &mut Overlay, game: &Game, rules: &VersusRules) {
    let top = bounds.min.y + MARGIN;
    let target = format_args!("first to {}", rules.win_kill_count);
    page.draw_label(vec2(0.0, top + 8.0), 16.0, Align::Centre, GREY, target);
    let sides = [(bounds.min.x + MARGIN, 1.0, Align::Left), (bounds.max.x - MARGIN, -1.0, Align::Right)];
    for (player_index, (x, inward, align)) in sides.into_iter().enumerate() {
        let (score, colours) = (game.players[player_index].score, get_player_colours(game, player_index));
        page.draw_text(vec2(x, top + 22.0), 44.0, align, colours, score);
        let pitch = PANEL_WIDTH / rules.win_kill_count as f32;
        for index in 0..rules.win_kill_count {
            let centre = vec2(x + inward * pitch * (index as f32 + 0.375), top + 70.0);
            let (colours, height) = if u64::from(index) < score { (colours, 10.0) } else { (GREY, 2.0) };
            page.fill_rect(colours, Rect::from_centre(centre, vec2(0.75 * pitch, height)));
        }
        if game.rules.shield().is_some() {
            let start = vec2(x.min(x + inward * PANEL_WIDTH), top + 132.0);
            draw_gauge(page, start, PANEL_WIDTH, game.mechanics.shields[player_index].charge, colours);
        }
        if has_match_point(game, player_index) {
            page.draw_label(vec2(x, top + 102.0), LABEL_HEIGHT, align, colours, "match point");
        }
    }
}

pub fn draw_match_banner(
    overlay: &mut Overlay,
    last_kill: Option<LastKill>,
    game: &Game,
    rules: &VersusRules,
) {
    let make_style = |height, player_index: Option<usize>, brightness| {
        let colours = player_index.map_or(WHITE, |index| get_player_colours(game, index));
        CaptionStyle { y: BANNER_Y, height, colours, brightness }
    };
    let score = format_args!("{} - {}", game.players[0].score, game.players[1].score);
    if game.over {
        let winner = find_winner(game);
        let title = winner.map_or("draw", |index| ["player 1 wins", "player 2 wins"][index]);
        draw_caption(overlay, make_style(60.0, winner, 1.0), title, score);
    } else if let Some(brightness) = compute_fade(to_seconds(game.tick), START_BANNER_SECONDS) {
        let title = format_args!("first to {} kills", rules.win_kill_count);
        draw_caption(overlay, make_style(34.0, None, brightness), title, "");
    } else if let Some(LastKill { tick, scorer }) = last_kill
        // A rollback can leave a kill at a later tick than the game's.
        && let Some(age_ticks) = game.tick.checked_sub(tick)
        && let Some(brightness) = compute_fade(to_seconds(age_ticks), KILL_BANNER_SECONDS)
    {
        let title = scorer.map_or("both score", |index| ["player 1 scores", "player 2 scores"][index]);
        let is_match_point = (0..MAX_PLAYERS).any(|index| has_match_point(game, index));
        let detail = format_args!("{score}{}", if is_match_point { " · match point" } else { "" });
        draw_caption(overlay, make_style(30.0, scorer, brightness), title, detail);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::modes::VERSUS;
    use crate::sim::testing::*;
    use crate::sim::{SpaceObject, SpaceObjectType};

    #[test]
    fn the_last_kill_names_its_scorer_unless_both_scored() {
        for (destroyed_players, scorer) in [(&[0][..], Some(1)), (&[1], Some(0)), (&[0, 1], None)] {
            let (mut game, mut last_kill) = (new_multiplayer_game_without_spawns(&VERSUS, 2), None);
            for &owner in destroyed_players {
                insert_object(
                    &mut game,
                    SpaceObject { owner, ..make_object(SpaceObjectType::Ship, 9.0, 9.0) },
                );
                destroy_player_ship(&mut game, owner.into());
            }
            update_last_kill(&mut last_kill, &game);
            run_ticks(&mut game, 1);
            update_last_kill(&mut last_kill, &game);
            assert_eq!(last_kill, Some(LastKill { tick: 1, scorer }));
        }
    }
}
