//! Offers of upgrades, and the pause while a player chooses. The choice is made with the ship's buttons.

use super::Loadout;
use super::tier::{Twist, has_twist};
use super::upgrades::{Family, Upgrade, grant_upgrade, hull::grant_free_shield};
use crate::sim::controls::{Button, Buttons, Controls};
use crate::sim::event::{Event, EventKind, emit_event};
use crate::sim::game::World;
use crate::sim::rules::ExpeditionRules;
use crate::sim::timer::{Timer, to_ticks};

/// Fire chooses only after it has been released for this long, so a held or mashed button never does.
const LOCK_TICKS: u32 = to_ticks(0.5);
/// The shield is up for this long after a pause or a gate.
pub const RESUME_SHIELD_TICKS: u32 = to_ticks(1.5);

/// The cards that a player must choose from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Offer {
    /// The cards, from the left. Any `None` is at the end.
    pub cards: [Option<Upgrade>; 3],
    /// The index of the selected card. One past the last card, it selects the reroll.
    pub cursor: u8,
    /// Counts ticks, which continue during the pause.
    pub(super) lock_timer: Timer,
}

impl Offer {
    /// The number of cards.
    pub fn card_count(&self) -> usize {
        self.cards.iter().flatten().count()
    }
}

/// Whether the field is still because a player has an offer.
#[inline]
pub fn is_paused(world: &World) -> bool {
    world.mechanics.run.loadouts.iter().any(|loadout| loadout.offer.is_some())
}

/// Whether a press of fire in the next tick would confirm the selection in `offer`.
pub fn can_confirm_offer(world: &World, offer: &Offer) -> bool {
    offer.lock_timer.is_due(world.tick + 1)
}

pub fn open_offers(world: &mut World, rules: &ExpeditionRules) {
    if rules.offers_upgrades {
        world.ranges.ships.iter().for_each(|player_index| open_offer(world, rules, player_index, [None; _]));
    }
}

fn open_offer(
    world: &mut World,
    rules: &ExpeditionRules,
    player_index: usize,
    excluded: [Option<Upgrade>; 3],
) {
    let (state, mut cards) = (&mut world.state, [None; 3]);
    let loadout = &mut state.mechanics.run.loadouts[player_index];
    for index in 0..if has_twist(rules, Twist::Siege) { 2 } else { 3 } {
        let weights = Upgrade::ALL.map(|upgrade| {
            if excluded.contains(&Some(upgrade)) { 0 } else { get_card_weight(loadout, &cards, upgrade) }
        });
        let mut draw = state.random.draw_u32(0..weights.iter().sum::<u32>().max(1));
        cards[index] = Upgrade::ALL.into_iter().zip(weights).find_map(|(upgrade, weight)| {
            let is_drawn = draw < weight;
            draw = draw.wrapping_sub(weight);
            is_drawn.then_some(upgrade)
        });
    }
    let offer =
        Offer { cards, cursor: cards[2].is_some().into(), lock_timer: Timer::after(state.tick, LOCK_TICKS) };
    loadout.offer = (offer.card_count() > 0).then_some(offer);
    if loadout.offer.is_some() {
        emit_event(world, Event { player: Some(player_index as u8), ..Event::new(EventKind::OfferOpened) });
    }
}

/// Returns the relative probability of `upgrade` as the next card. Owned upgrades, evolutions and families that are
/// not yet among `cards` are likelier.
fn get_card_weight(loadout: &Loadout, cards: &[Option<Upgrade>], upgrade: Upgrade) -> u32 {
    let (stats, rank) = (upgrade.stats(), loadout.get_rank(upgrade));
    let has_family = |family: Family| cards.iter().flatten().any(|card| card.stats().family == family);
    let is_locked = stats.prerequisites.iter().any(|&prerequisite| loadout.get_rank(prerequisite) == 0);
    if rank >= stats.max_rank || is_locked || cards.contains(&Some(upgrade)) {
        return 0;
    }
    let weight = if upgrade.is_evolution() {
        8
    } else if rank > 0 {
        3
    } else {
        2
    };
    if has_family(stats.family) { weight } else { 6 * weight }
}

/// If the field is paused, handles the players' choices and returns true.
pub fn run_offers(world: &mut World, rules: &ExpeditionRules, controls: Controls) -> bool {
    if !is_paused(world) {
        return false;
    }
    postpone_by_one_tick(world);
    for player_index in world.ranges.ships {
        let held = controls[player_index];
        let pressed = held.difference(std::mem::replace(&mut world.state.players[player_index].held, held));
        handle_offer_input(world, rules, player_index, pressed, held);
    }
    if !is_paused(world) {
        world
            .ranges
            .ships
            .iter()
            .for_each(|player_index| grant_free_shield(world, player_index, RESUME_SHIELD_TICKS));
    }
    true
}

fn handle_offer_input(
    world: &mut World,
    rules: &ExpeditionRules,
    player_index: usize,
    pressed: Buttons,
    held: Buttons,
) {
    let (tick, player) = (world.tick, Some(player_index as u8));
    let loadout = &mut world.state.mechanics.run.loadouts[player_index];
    let Some(offer) = &mut loadout.offer else { return };
    if pressed.contains(Button::Fire) && offer.lock_timer.is_due(tick) {
        let (cards, cursor) = (offer.cards, usize::from(offer.cursor));
        loadout.offer = None;
        if let Some(&Some(upgrade)) = cards.get(cursor) {
            grant_upgrade(world, player_index, upgrade);
            emit_event(
                world,
                Event { player, upgrade: Some(upgrade), ..Event::new(EventKind::UpgradeTaken) },
            );
        } else {
            loadout.reroll_count -= 1;
            open_offer(world, rules, player_index, cards);
        }
        return;
    }
    if held.contains(Button::Fire) {
        offer.lock_timer = Timer::after(tick, LOCK_TICKS);
    }
    let last_index = offer.card_count() as u8 - u8::from(loadout.reroll_count == 0);
    let step = i8::from(pressed.contains(Button::Right)) - i8::from(pressed.contains(Button::Left));
    let cursor = offer.cursor.saturating_add_signed(step).min(last_index);
    if std::mem::replace(&mut offer.cursor, cursor) != cursor {
        emit_event(world, Event { player, ..Event::new(EventKind::OfferCursorMoved) });
    }
}

/// The tick advances during a pause, so everything that is measured from it advances too.
fn postpone_by_one_tick(world: &mut World) {
    world.pool.update_each(world.ranges.all(), |object| object.spawn_tick += 1);
    let state = &mut world.state;
    state.wave_start_tick += 1;
    state.mechanics.chains.records.iter_mut().for_each(|chain| chain.start_tick += 1);
    let (mechanics, saucers) = (&mut state.mechanics, &mut state.saucers);
    (state.players.iter_mut().flat_map(|player| [&mut player.reload_timer, &mut player.respawn_timer]))
        .chain(mechanics.shields.iter_mut().map(|shield| &mut shield.respawn_timer))
        .chain([
            &mut mechanics.chains.large_chain_timer,
            &mut saucers.spawn_timer,
            &mut saucers.fire_inhibit_timer,
        ])
        .chain(
            saucers
                .timers
                .iter_mut()
                .flat_map(|timers| [&mut timers.zigzag, &mut timers.shot, &mut timers.exit]),
        )
        .for_each(Timer::delay_one_tick);
}

#[cfg(test)]
mod tests {
    use super::LOCK_TICKS;
    use crate::sim::mechanics::expedition::testing::*;

    fn new_offer(upgrades: &[Upgrade]) -> Game {
        let mut game = new_run(upgrades);
        let rules = get_rules(&game);
        super::open_offers(&mut game, &rules);
        game
    }

    fn tap_button(game: &mut Game, button: Button) {
        run_ticks(game, LOCK_TICKS + 1);
        hold_button(game, button, 1);
    }

    #[test]
    fn a_held_or_mashed_fire_button_never_chooses() {
        let mut game = new_offer(&[]);
        hold_button(&mut game, Button::Fire, to_ticks(3.0));
        for released_ticks in 1..to_ticks(0.4) {
            run_ticks(&mut game, released_ticks);
            hold_button(&mut game, Button::Fire, 1);
        }
        assert!(is_paused(&game));
    }

    #[test]
    fn left_and_right_select_and_fire_takes_the_card() {
        for (button, index) in [(Button::Left, 0), (Button::Right, 2)] {
            let mut game = new_offer(&[]);
            let card = get_loadout(&mut game).offer.unwrap().cards[index].unwrap();
            [button, button, Button::Fire].into_iter().for_each(|button| tap_button(&mut game, button));
            assert_eq!(get_loadout(&mut game).iter_upgrades().collect::<Vec<_>>(), [(card, 1)]);
            assert!(!is_paused(&game));
        }
    }

    #[test]
    fn a_reroll_replaces_every_card() {
        let mut game = new_offer(&[]);
        get_loadout(&mut game).reroll_count = 1;
        let old_cards = get_loadout(&mut game).offer.unwrap().cards;
        [Button::Right, Button::Right, Button::Fire]
            .into_iter()
            .for_each(|button| tap_button(&mut game, button));
        let loadout = get_loadout(&mut game);
        assert!(
            loadout.reroll_count == 0
                && loadout.offer.unwrap().cards.iter().all(|card| !old_cards.contains(card))
        );
    }

    #[test]
    fn nothing_moves_or_ages_during_an_offer() {
        let mut game = new_run(&[]);
        hold_button(&mut game, Button::Fire, 1);
        let (rules, slot) = (get_rules(&game), game.ranges.player_missiles[0].start);
        let position = game.pool[slot].position;
        super::open_offers(&mut game, &rules);
        run_ticks(&mut game, to_ticks(10.0));
        assert_eq!((game.pool[slot].position, game.pool[slot].spawn_tick), (position, game.tick));
    }

    #[test]
    fn an_evolution_needs_both_prerequisites_and_a_maximum_rank_is_not_offered() {
        use Upgrade::*;
        let is_possible =
            |build: &[Upgrade]| super::get_card_weight(get_loadout(&mut new_run(build)), &[], Starburst) > 0;
        assert_eq!(
            [&[Spread][..], &[Spread, RearGun], &[Spread, RearGun, Starburst]].map(is_possible),
            [false, true, false]
        );
    }

    #[test]
    fn a_complete_build_gets_no_offer() {
        let build: Vec<_> = Upgrade::ALL
            .into_iter()
            .flat_map(|upgrade| vec![upgrade; upgrade.stats().max_rank.into()])
            .collect();
        assert!(!is_paused(&new_offer(&build)));
    }
}
