//! An expedition that is heavier than any real one: every upgrade at its highest rank, and chains that never stop.

use asteroids::modes::EXPEDITION;
use asteroids::sim::expedition::Upgrade;
use asteroids::sim::rules::AsteroidSpawnRules;
use asteroids::sim::{Game, Rules};

/// Returns rules under which a fifth of all asteroids are volatile.
pub fn make_rules() -> Rules {
    let mut rules = EXPEDITION;
    if let AsteroidSpawnRules::Belts(belts) = &mut rules.asteroid_spawn {
        (belts.initial_volatile_fraction, belts.refill_volatile_fraction) = (0.2, 0.2);
    }
    rules
}

/// Gives the first player every upgrade and a charged detonator.
pub fn maximise_build(game: &mut Game) {
    let loadout = &mut game.state.mechanics.run.loadouts[0];
    (loadout.ranks, loadout.detonator_charge) = (Upgrade::ALL.map(|upgrade| upgrade.stats().max_rank), 1.0);
}
