//! The course of a run: ore, offers, bosses, gates and the ending.

use super::state::Stage;
use super::tier::get_pressure_factor;
use super::upgrades::{Upgrade, get_rank, grant_upgrade, hull};
use super::{bosses, detonator, enemies, layout, offer, seam};
use crate::math::{direction, wrap};
use crate::sim::collision::is_hit;
use crate::sim::entities::wave::start_next_wave;
use crate::sim::event::{Event, EventKind, emit_event};
use crate::sim::game::{World, spawn_at};
use crate::sim::object::{Scale, SpaceObject, SpaceObjectType, new_object};
use crate::sim::rules::ExpeditionRules;
use crate::sim::state::ShipState;
use crate::sim::timer::{TICKS_PER_SECOND, to_ticks};

/// A chain's asteroids are worth half an ore each at this size, and less beyond it, so one chain cannot skip a sector.
const HALF_ORE_CHAIN_SIZE: f32 = 80.0;
/// The pressure at which overtime starts.
const OVERTIME_PRESSURE: f32 = 1.5;
/// A boss brings its own attacks, so it postpones the overtime by this much pressure.
const BOSS_PRESSURE_ALLOWANCE: f32 = 1.25;
/// The time from the last boss's defeat to the end of the game.
const ENDING_TICKS: u32 = to_ticks(9.0);

/// The ending detonates once a second, each time this much further from the ship, so that it crosses every gap.
const ENDING_RADIUS_STEP: f32 = 700.0;
const ENDING_DETONATION_COUNT: u32 = 5;

/// The radius within which a ship enters the gate.
pub fn gate_radius() -> f32 {
    90.0
}

/// Returns the gate, if it is open.
pub fn get_gate(world: &World) -> Option<&SpaceObject> {
    world.ranges.devices.iter().next().and_then(|slot| world.pool.get(slot))
}

/// Returns how full the ore meter is, from 0 to 1.
pub fn get_ore_fraction(world: &World) -> f32 {
    let Some(rules) = &world.rules.expedition else { return 0.0 };
    let required_ore =
        rules.initial_ore as f32 + rules.ore_growth as f32 * world.wave.saturating_sub(1) as f32;
    // Two players mine faster than one, but not twice as fast.
    let player_factor = 0.4 + 0.6 * world.players.len() as f32;
    if required_ore > 0.0 { (world.mechanics.run.ore / (required_ore * player_factor)).min(1.0) } else { 1.0 }
}

/// Returns the pressure, which starts each sector at 0 and rises without limit.
pub fn get_pressure(world: &World) -> f32 {
    let run = &world.mechanics.run;
    let Some(rules) = &world.rules.expedition else { return 0.0 };
    (run.clock - run.sector_start_clock) as f32 / rules.pressure_ticks.max(1) as f32
        * get_pressure_factor(rules)
}

/// Returns the pressure beyond what a sector allows. From there, hunters end the game of a player who stays.
pub fn get_overtime(world: &World) -> f32 {
    let has_boss =
        world.rules.expedition.is_some_and(|rules| bosses::find_sector_boss(&rules, world.wave).is_some());
    let allowance =
        if has_boss && world.mechanics.run.stage != Stage::Mining { BOSS_PRESSURE_ALLOWANCE } else { 0.0 };
    (get_pressure(world) - OVERTIME_PRESSURE - allowance).max(0.0)
}

/// Adds the ore for one asteroid. `chain_size` is 0 if no chain destroyed it.
pub fn add_asteroid_ore(world: &mut World, chain_size: u32) {
    world.state.mechanics.run.ore += 1.0 / (1.0 + chain_size as f32 / HALF_ORE_CHAIN_SIZE);
}

pub fn start_run(world: &mut World, rules: &ExpeditionRules) {
    for player_index in world.ranges.ships {
        rules.hull.stats().upgrades.iter().for_each(|&upgrade| grant_upgrade(world, player_index, upgrade));
        for (upgrade, rank) in Upgrade::ALL.into_iter().zip(rules.initial_upgrades.0) {
            for _ in get_rank(world, player_index, upgrade)..rank {
                grant_upgrade(world, player_index, upgrade);
            }
        }
    }
    world.state.wave = rules.first_sector - 1;
    start_sector(world, rules);
}

fn start_sector(world: &mut World, rules: &ExpeditionRules) {
    let ranges = world.ranges;
    for range in
        [ranges.saucer_missiles, ranges.ring_missiles, ranges.asteroids, ranges.enemies, ranges.splats]
    {
        world.pool.retain(range, |_| false);
    }
    choose_layout(world, rules);
    start_next_wave(world);
    let run = &mut world.state.mechanics.run;
    run.set_stage(Stage::Mining);
    (run.sector_start_clock, run.ore, run.has_made_midway_offer) = (run.clock, 0.0, false);
    enemies::reset_spawning(world, rules);
    if let Some(&belts) = world.rules.belts() {
        seam::spawn_initial_seams(world, rules, &belts);
        layout::fill_field(world, &belts);
    }
}

/// Each group of four sectors has every layout once, in a random order. No layout follows itself.
fn choose_layout(world: &mut World, rules: &ExpeditionRules) {
    let (sector_index, state) = (world.wave as usize, &mut world.state);
    let (run, layout_count) = (&mut state.mechanics.run, layout::Layout::ALL.len());
    if sector_index.is_multiple_of(layout_count) || state.wave < rules.first_sector {
        for index in 1..layout_count {
            run.layout_order.swap(index, state.random.draw_u32(0..=index as u32) as usize);
        }
        // The storm is also too hard for the first sector.
        let excluded_layout = if sector_index == 0 { layout::Layout::Storm } else { run.layout };
        if run.layout_order[0] == excluded_layout {
            run.layout_order.reverse();
        }
    }
    run.layout = run.layout_order[sector_index % layout_count];
}

pub fn advance_stage(world: &mut World, rules: &ExpeditionRules) {
    detonator::leak_charge(world, rules);
    match world.mechanics.run.stage {
        Stage::Mining => advance_mining(world, rules),
        Stage::Boss if bosses::get_boss_status(world).is_none() => on_boss_defeated(world, rules),
        Stage::Boss => {}
        Stage::GateOpen => {
            if world.ranges.ships.iter().any(|ship| is_hit(world, ship, world.ranges.devices.start)) {
                enter_gate(world, rules);
            }
        }
        Stage::Won => advance_ending(world, rules),
    }
}

/// Nothing interrupts a detonated chain: the offer, the boss and the gate wait for it to end.
fn advance_mining(world: &mut World, rules: &ExpeditionRules) {
    let ore_fraction = get_ore_fraction(world);
    if ore_fraction < 0.5 || !world.pool.any(world.ranges.ships) {
        return;
    }
    if !world.mechanics.run.has_made_midway_offer {
        if !detonator::is_large_detonation_running(world) {
            world.state.mechanics.run.has_made_midway_offer = true;
            offer::open_offers(world, rules);
        }
    } else if ore_fraction >= 1.0 {
        match bosses::find_sector_boss(rules, world.wave) {
            Some(_) if detonator::is_large_detonation_running(world) => {}
            Some(boss) => {
                world.state.mechanics.run.set_stage(Stage::Boss);
                bosses::spawn_boss(world, rules, boss);
                // The fight opens with a detonation, not with mining for one.
                world
                    .ranges
                    .ships
                    .iter()
                    .for_each(|player_index| detonator::add_charge(world, player_index as u8, 1.0));
            }
            None => open_gate(world, rules),
        }
    }
}

fn on_boss_defeated(world: &mut World, rules: &ExpeditionRules) {
    enemies::destroy_all_enemies(world);
    if world.wave >= rules.sector_count {
        world.state.mechanics.run.set_stage(Stage::Won);
        return emit_event(world, Event::new(EventKind::RunWon));
    }
    for player_index in world.ranges.ships {
        world.state.mechanics.run.loadouts[player_index].reroll_count += 1;
        hull::restore_plating(world, player_index);
        for _ in 0..get_rank(world, player_index, Upgrade::Repair) {
            hull::repair_ship(world, player_index);
        }
    }
    open_gate(world, rules);
}

fn open_gate(world: &mut World, rules: &ExpeditionRules) {
    let offset = direction(world.state.random.draw_angle()) * rules.gate_distance;
    let position = wrap(layout::get_lead_position(world) + offset, world.rules.field);
    let gate = new_object(&world.rules, SpaceObjectType::Gate, Scale::Large, position);
    spawn_at(world, world.ranges.devices.start, gate);
    world.state.mechanics.run.set_stage(Stage::GateOpen);
    emit_event(world, Event::with_object(EventKind::GateOpened, gate));
}

fn enter_gate(world: &mut World, rules: &ExpeditionRules) {
    let gate = world.pool.remove(world.ranges.devices.start);
    emit_event(world, Event::with_object(EventKind::GateEntered, gate));
    for player in world.state.players.iter_mut().filter(|player| player.ship_state != ShipState::Flying) {
        (player.ship_state, player.spare_ships) = (ShipState::AwaitingSpawn, player.spare_ships.max(1));
    }
    start_sector(world, rules);
    for player_index in world.ranges.ships {
        hull::grant_free_shield(world, player_index, offer::RESUME_SHIELD_TICKS);
    }
    offer::open_offers(world, rules);
}

/// The whole field turns volatile and detonates around the shielded ships, and then the game ends.
fn advance_ending(world: &mut World, rules: &ExpeditionRules) {
    let elapsed_ticks = world.mechanics.run.clock - world.mechanics.run.stage_start_clock;
    for player_index in world.ranges.ships {
        hull::grant_free_shield(world, player_index, ENDING_TICKS);
    }
    let elapsed_seconds = elapsed_ticks / TICKS_PER_SECOND;
    if elapsed_ticks.is_multiple_of(TICKS_PER_SECOND)
        && (1..=ENDING_DETONATION_COUNT).contains(&elapsed_seconds)
    {
        detonator::detonate_field(world, rules, ENDING_RADIUS_STEP * elapsed_seconds as f32);
    } else if elapsed_ticks == ENDING_TICKS {
        world.state.over = true;
        emit_event(world, Event::new(EventKind::GameOver));
    }
}

#[cfg(test)]
mod tests {
    use crate::sim::mechanics::expedition::testing::*;
    use crate::sim::{ShipState, new_game};

    fn new_sector(player_count: usize) -> Game {
        let mut game = new_game(&make_empty_rules(|rules| rules.offers_upgrades = false), player_count, 1);
        run_until_event(&mut game, EventKind::ShipEmerged);
        game
    }

    fn fly_through_gate(game: &mut Game) {
        game.state.mechanics.run.ore = f32::MAX;
        run_until_event(game, EventKind::GateOpened);
        game.world.pool.get_mut(0).position = get_gate(game).unwrap().position;
        run_until_event(game, EventKind::GateEntered);
    }

    #[test]
    fn a_full_meter_opens_a_gate_to_the_next_sector_and_layout() {
        let mut game = new_sector(1);
        let mut layouts = vec![game.mechanics.run.layout as u8];
        for sector in 2..=4 {
            fly_through_gate(&mut game);
            assert_eq!((game.wave, get_ore_fraction(&game), get_pressure(&game)), (sector, 0.0, 0.0));
            layouts.push(game.mechanics.run.layout as u8);
        }
        layouts.sort_unstable();
        assert_eq!(layouts, [0, 1, 2, 3]);
    }

    #[test]
    fn an_eliminated_player_returns_when_the_other_reaches_the_gate() {
        let mut game = new_sector(2);
        game.pool.remove(1);
        (game.state.players[1].ship_state, game.state.players[1].spare_ships) = (ShipState::Eliminated, 0);
        fly_through_gate(&mut game);
        run_until_event(&mut game, EventKind::ShipEmerged);
        assert!(game.pool.is_active(1));
    }

    #[test]
    fn a_boss_gives_a_reroll_and_a_gate_and_the_last_one_wins_the_run() {
        let defeat = |boss| {
            let mut game = new_boss_fight(boss);
            game.world.pool.remove(game.world.ranges.enemies.start);
            run_ticks(&mut game, 1);
            game
        };
        let mut game = defeat(Boss::Wyrm);
        assert!(
            get_gate(&game).is_some()
                && !game.pool.any(game.ranges.enemies)
                && get_loadout(&mut game).reroll_count == 1
        );
        let mut game = defeat(Boss::Maw);
        run_until_event(&mut game, EventKind::GameOver);
        assert!(game.over && game.mechanics.run.is_won());
    }
}
