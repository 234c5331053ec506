//! One short instruction at a time: the first sector's tutorial, and a hint for each new enemy.

use super::ButtonLabels;
use super::overlay::{CaptionStyle, Overlay, draw_caption};
use crate::sim::expedition::{EnemyKind, Stage, count_cone_targets, get_ore_fraction};
use crate::sim::{Button, Buttons, Chain, EventKind, Game, KindData, to_seconds, to_ticks};
use crate::view::style::{AMBER, CYAN, GREEN, ORANGE, PALE_YELLOW, PINK, WHITE};
use std::fmt;

/// The number of volatile asteroids in the cone at which a detonation is worth its charge.
const MIN_CONE_TARGETS: u32 = 8;
/// A prompt stays at least this long, so that a condition at its threshold does not make it flicker.
const MIN_PROMPT_TICKS: u32 = to_ticks(0.7);
/// The time after which a prompt that the player ignores is dropped.
const PROMPT_TIMEOUT_TICKS: u32 = to_ticks(7.0);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Prompt {
    Move,
    Charge,
    FindSeam,
    Detonate,
    Shield,
    CollectOre,
    EnterGate,
    Enemy(EnemyKind),
}

#[derive(Default)]
pub struct PromptState {
    prompt: Option<Prompt>,
    age_ticks: u32,
    /// Every button that any player has held.
    used_buttons: Buttons,
    has_shield_prompt_expired: bool,
    is_enemy_introduced: [bool; EnemyKind::ALL.len()],
}

pub fn update_prompt(state: &mut PromptState, game: &Game) {
    for button in Button::ALL {
        let is_held = game.players.iter().any(|player| player.held.contains(button));
        state.used_buttons = state.used_buttons.with(button, is_held);
    }
    state.age_ticks += 1;
    let has_expired = state.age_ticks >= PROMPT_TIMEOUT_TICKS;
    state.has_shield_prompt_expired |= has_expired && state.prompt == Some(Prompt::Shield);
    let prompt = match (introduce_enemy(state, game), state.prompt) {
        (Some(kind), _) => Some(Prompt::Enemy(kind)),
        (_, Some(Prompt::Enemy(_))) if !has_expired => return,
        (_, Some(_)) if state.age_ticks < MIN_PROMPT_TICKS => return,
        _ => choose_tutorial_prompt(state, game),
    };
    if prompt != state.prompt {
        (state.prompt, state.age_ticks) = (prompt, 0);
    }
}

/// Returns the kind of an enemy that has just entered for the first time, in the sector that introduces it.
fn introduce_enemy(state: &mut PromptState, game: &Game) -> Option<EnemyKind> {
    game.events.iter().filter(|event| event.kind == EventKind::EnemyEntered).find_map(|event| {
        let KindData::Enemy(kind) = event.object?.kind_data else { return None };
        let is_new = kind.stats().first_sector == Some(game.wave)
            && !std::mem::replace(&mut state.is_enemy_introduced[kind as usize], true);
        is_new.then_some(kind)
    })
}

/// Only the first sector of the first tier has a tutorial.
fn choose_tutorial_prompt(state: &PromptState, game: &Game) -> Option<Prompt> {
    game.rules.expedition.filter(|rules| rules.tier == 1 && game.wave == 1)?;
    let run = &game.mechanics.run;
    let mut charged_players =
        game.ranges.ships.iter().filter(|&index| run.loadouts[index].detonator_charge >= 1.0).peekable();
    let is_detonation_running = |chain: &Chain| chain.heat.is_some() && chain.missile_count > 0;
    match run.stage {
        Stage::GateOpen => Some(Prompt::EnterGate),
        Stage::Boss | Stage::Won => None,
        _ if !state.used_buttons.contains(Button::Thrust) && run.clock < PROMPT_TIMEOUT_TICKS => {
            Some(Prompt::Move)
        }
        _ if run.loadouts.iter().all(|loadout| loadout.detonation_count == 0) => {
            Some(if charged_players.peek().is_none() {
                Prompt::Charge
            } else if charged_players.any(|index| count_cone_targets(game, index) >= MIN_CONE_TARGETS) {
                Prompt::Detonate
            } else {
                Prompt::FindSeam
            })
        }
        _ if game.mechanics.chains.records.iter().any(is_detonation_running) => None,
        _ if !state.used_buttons.contains(Button::Hyperspace) && !state.has_shield_prompt_expired => {
            Some(Prompt::Shield)
        }
        _ => (get_ore_fraction(game) < 0.5).then_some(Prompt::CollectOre),
    }
}

pub fn draw_prompt(overlay: &mut Overlay, state: &PromptState, game: &Game, labels: &ButtonLabels) {
    let Some(prompt) = state.prompt.filter(|_| !game.over && !game.mechanics.run.is_won()) else { return };
    let (colours, title, buttons, detail): (_, _, &[_], _) = match prompt {
        Prompt::Move => (WHITE, "turn and thrust", &[Button::Left, Button::Right, Button::Thrust], ""),
        Prompt::Charge => (WHITE, "shoot rocks", &[Button::Fire], "to charge the detonator"),
        Prompt::FindSeam => (ORANGE, "fly to a seam", &[], "and face its starred rocks"),
        Prompt::Detonate => (PALE_YELLOW, "detonate now", &[Button::Detonate], ""),
        Prompt::Shield => (CYAN, "raise the shield", &[Button::Hyperspace], "to survive a hit"),
        Prompt::CollectOre => (AMBER, "destroy rocks for ore", &[], "half the meter earns an upgrade"),
        Prompt::EnterGate => (GREEN, "fly through the gate", &[], ""),
        Prompt::Enemy(kind) => (PINK, kind.stats().label, &[], kind.stats().hint),
    };
    let detail = fmt::from_fn(|formatter| {
        for (index, player_labels) in labels[..game.players.len()].iter().enumerate() {
            if index == 0 || *player_labels != labels[0] {
                formatter.write_str(if index == 0 || buttons.is_empty() { "" } else { " or " })?;
                buttons
                    .iter()
                    .try_for_each(|&button| write!(formatter, "{}", player_labels[button as usize]))?;
            }
        }
        write!(formatter, "{}{detail}", if buttons.is_empty() || detail.is_empty() { "" } else { " " })
    });
    let brightness = 0.3 + 5.0 * to_seconds(state.age_ticks);
    draw_caption(overlay, CaptionStyle { y: 810.0, height: 25.0, colours, brightness }, title, detail);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::autopilot::compute_autopilot_controls;
    use crate::modes::EXPEDITION;
    use crate::sim::{new_game, step};

    #[test]
    fn tutorial_runs_in_order_and_the_first_enemy_has_a_hint() {
        let (mut game, mut state, mut prompts) =
            (new_game(&EXPEDITION, 1, 1), PromptState::default(), Vec::new());
        while !game.over && !matches!(state.prompt, Some(Prompt::Enemy(_))) {
            let controls = compute_autopilot_controls(&game);
            step(&mut game, controls);
            update_prompt(&mut state, &game);
            prompts.extend(state.prompt.filter(|prompt| !prompts.contains(prompt)));
            // The autopilot charges before its first thrust, which would skip `Prompt::Charge`.
            state.used_buttons = state.used_buttons.with(Button::Thrust, true);
        }
        let expected = [Prompt::Move, Prompt::Charge, Prompt::FindSeam, Prompt::EnterGate];
        assert!(prompts.iter().filter(|prompt| expected.contains(prompt)).eq(&expected), "found {prompts:?}");
        assert!(
            matches!(state.prompt, Some(Prompt::Enemy(kind)) if kind.stats().first_sector == Some(game.wave))
        );
    }
}
