//! The four ships.

use super::upgrades::Upgrade;
use crate::sim::game::World;
use crate::sim::rules::{Hull, ShipRules};

/// One row of the table of ships.
#[derive(Clone, Copy, Debug)]
pub struct HullStats {
    /// Its name on the screen.
    pub label: &'static str,
    /// How it plays, in one line.
    pub summary: &'static str,
    /// The factor on the rules' thrust and top speed.
    pub speed_factor: f32,
    /// The factor on the rules' turn rate.
    pub turn_factor: f32,
    /// The factor on the rules' reload time.
    pub reload_factor: f32,
    /// The upgrades that it starts with, each at rank 1.
    pub upgrades: &'static [Upgrade],
}

impl Hull {
    /// Every ship, in the order in which they are unlocked.
    pub const ALL: [Self; 4] = [Self::Pioneer, Self::Wasp, Self::Bulwark, Self::Sapper];

    /// Its row of the table.
    pub fn stats(self) -> HullStats {
        use Upgrade::*;
        let (label, summary, [speed_factor, turn_factor, reload_factor], upgrades): (_, _, _, &[_]) =
            match self {
                Self::Pioneer => ("Pioneer", "balanced, with a quick gun", [1.0, 1.0, 1.0], &[]),
                Self::Wasp => {
                    ("Wasp", "fast; dashes, and burns what follows it", [1.3, 1.2, 1.4], &[Dash, Afterburner])
                }
                Self::Bulwark => {
                    ("Bulwark", "slow and armoured; rams with its shield", [0.8, 0.8, 1.5], &[Ram, Plating])
                }
                Self::Sapper => (
                    "Sapper",
                    "a slow gun; lays mines and holds two charges",
                    [1.0, 1.0, 2.0],
                    &[Mines, TwinCharge],
                ),
            };
        HullStats { label, summary, speed_factor, turn_factor, reload_factor, upgrades }
    }
}

/// Returns the rules by which ships fly: the rule set's, scaled by the hull's factors in an expedition.
#[inline]
pub fn get_ship_rules(world: &World) -> ShipRules {
    let ship = world.rules.ship;
    let Some(expedition) = &world.rules.expedition else { return ship };
    let stats = expedition.hull.stats();
    ShipRules {
        thrust: ship.thrust * stats.speed_factor,
        top_speed: ship.top_speed * stats.speed_factor,
        turn_rate: ship.turn_rate * stats.turn_factor,
        reload_ticks: ship.reload_ticks.map(|ticks| (ticks as f32 * stats.reload_factor) as u32),
        ..ship
    }
}
