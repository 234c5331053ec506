//! An expedition's part of the game's hash. Its inputs and their order are part of the replay format.

use super::enemies::get_enemy_state;
use super::state::Loadout;
use crate::sim::game::World;
use crate::sim::hash::{mix_timers, mix_words, pack_vector};

pub fn hash_run(hash: u64, world: &World) -> u64 {
    let run = &world.mechanics.run;
    let counters =
        [run.clock, run.stage_start_clock, run.sector_start_clock, run.enemy_group_count, run.ore.to_bits()];
    let tags = [run.stage as u8, run.layout as u8, run.boss_phase, run.has_made_midway_offer.into()];
    let mut hash = mix_words(hash, counters.map(u64::from));
    hash = mix_words(mix_words(hash, tags.map(u64::from)), run.layout_order.map(|layout| layout as u64));
    hash = mix_timers(hash, [run.enemy_timer, run.boss_immunity_timer]);
    for seam in run.seams.iter().flatten() {
        hash = mix_words(hash, [pack_vector(seam.position), seam.volatile_count.into()]);
    }
    for chain in world.mechanics.chains.records.iter().filter(|chain| chain.missile_count > 0) {
        hash = mix_words(hash, [chain.heat.map_or(0, f32::to_bits).into()]);
    }
    for (slot, _) in world.pool.live(world.ranges.enemies) {
        let enemy = get_enemy_state(world, slot);
        hash = mix_words(
            hash,
            [enemy.health.to_bits().into(), enemy.attack_count.into(), pack_vector(enemy.aim)],
        );
        hash = mix_timers(hash, [enemy.attack_timer]);
    }
    run.loadouts.iter().fold(hash, hash_loadout)
}

fn hash_loadout(hash: u64, loadout: &Loadout) -> u64 {
    let counters = [
        loadout.reroll_count,
        loadout.detonator_charge.to_bits(),
        loadout.detonation_count,
        loadout.multiplier.to_bits(),
        loadout.plate_count.into(),
        loadout.volley_count,
        loadout.last_volley_clock,
    ];
    let mut hash = mix_words(hash, counters.map(u64::from));
    hash = mix_words(mix_words(hash, loadout.ranks.map(u64::from)), loadout.activation_clocks.map(u64::from));
    hash = mix_timers(hash, [loadout.dash_timer, loadout.near_miss_timer]);
    if let Some(offer) = loadout.offer {
        hash = mix_words(hash, offer.cards.map(|card| card.map_or(0, |upgrade| upgrade as u64 + 1)));
        hash = mix_timers(mix_words(hash, [offer.cursor.into()]), [offer.lock_timer]);
    }
    hash
}

#[cfg(test)]
mod tests {
    use crate::sim::mechanics::expedition::testing::*;
    use crate::sim::{Timer, hash_game};

    const TIMER: Timer = Timer::after(77, 0);
    const MUTATIONS: &[fn(&mut RunState)] = &[
        |run| run.clock += 1,
        |run| run.stage = Stage::Won,
        |run| run.stage_start_clock += 1,
        |run| run.sector_start_clock += 1,
        |run| run.layout = Layout::Storm,
        |run| run.layout_order.reverse(),
        |run| run.ore += 1.0,
        |run| run.seams[1] = Some(Seam { position: Vec2::ZERO, volatile_count: 20 }),
        |run| run.has_made_midway_offer = true,
        |run| run.enemy_timer = TIMER,
        |run| run.enemy_group_count += 1,
        |run| run.boss_phase += 1,
        |run| run.boss_immunity_timer = TIMER,
        |run| run.enemies[0].health += 1.0,
        |run| run.enemies[0].aim.x += 1.0,
        |run| run.enemies[0].attack_count += 1,
        |run| run.enemies[0].attack_timer = TIMER,
        |run| run.loadouts[1].ranks[29] += 1,
        |run| run.loadouts[1].activation_clocks[29] += 1,
        |run| run.loadouts[1].offer = Some(Offer { cards: [None; _], cursor: 0, lock_timer: TIMER }),
        |run| run.loadouts[1].reroll_count += 1,
        |run| run.loadouts[1].detonator_charge += 1.0,
        |run| run.loadouts[1].detonation_count += 1,
        |run| run.loadouts[1].multiplier += 1.0,
        |run| run.loadouts[1].plate_count += 1,
        |run| run.loadouts[1].dash_timer = TIMER,
        |run| run.loadouts[1].volley_count += 1,
        |run| run.loadouts[1].last_volley_clock += 1,
        |run| run.loadouts[1].near_miss_timer = TIMER,
    ];

    #[test]
    fn the_hash_covers_the_state_of_a_run() {
        let original = new_boss_fight(Boss::Wyrm);
        for (index, mutate) in MUTATIONS.iter().enumerate() {
            let mut game = original.clone();
            mutate(&mut game.state.mechanics.run);
            assert_ne!(hash_game(&game), hash_game(&original), "mutation {index}");
        }
    }
}
