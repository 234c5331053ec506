//! The table of upgrades.

use Upgrade::*;

/// An upgrade or an evolution. The discriminant indexes the table and enters the game's hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the table describes each one")]
#[rustfmt::skip]
pub enum Upgrade {
    Spread, Pierce, Ricochet, RearGun, Homing, Lance,
    WideBursts, Ignite, Arc, TwinCharge, Siphon, Primer,
    Ram, Afterburner, Dash, Nova, Repair, Plating,
    Mines, Drone, GravityWell, Prospector, Blades, Repulsor,
    Starburst, Railgun, Thunderstorm, Meteor, Hornets, DepthCharges,
}

/// A group of related upgrades.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// What the gun fires.
    Gun,
    /// The detonator and its chains.
    Chain,
    /// The shield and the engine.
    Hull,
    /// What surrounds the ship.
    Field,
}

/// One row of the table.
#[derive(Clone, Copy, Debug)]
pub struct UpgradeStats {
    upgrade: Upgrade,
    /// Its family.
    pub family: Family,
    /// The number of times that it can be taken.
    pub max_rank: u8,
    /// The two upgrades that an evolution needs. It is empty for any other.
    pub prerequisites: &'static [Upgrade],
    /// Its name on a card.
    pub label: &'static str,
    /// Its effect, in one line.
    pub summary: &'static str,
}

#[rustfmt::skip]
const UPGRADES: [UpgradeStats; Upgrade::COUNT] = [
    new_row(Spread,       Family::Gun,   3, &[], "Spread",        "Two more shots in a fan"),
    new_row(Pierce,       Family::Gun,   3, &[], "Pierce",        "Shots pass through one more rock"),
    new_row(Ricochet,     Family::Gun,   2, &[], "Ricochet",      "Shots bounce to the next target"),
    new_row(RearGun,      Family::Gun,   2, &[], "Rear gun",      "Fire behind, then to both sides"),
    new_row(Homing,       Family::Gun,   2, &[], "Homing",        "Shots curve toward enemies and rocks"),
    new_row(Lance,        Family::Gun,   3, &[], "Lance",         "Stop firing to charge a wide beam"),
    new_row(WideBursts,   Family::Chain, 3, &[], "Wide bursts",   "Chains jump wider gaps"),
    new_row(Ignite,       Family::Chain, 3, &[], "Ignite",        "Hits turn nearby rocks volatile"),
    new_row(Arc,          Family::Chain, 2, &[], "Arc",           "Bursts arc to far volatile rocks"),
    new_row(TwinCharge,   Family::Chain, 2, &[], "Twin charge",   "Hold one more detonation"),
    new_row(Siphon,       Family::Chain, 2, &[], "Siphon",        "Chains refill the shield"),
    new_row(Primer,       Family::Chain, 3, &[], "Primer",        "Detonate plain rocks, from further"),
    new_row(Ram,          Family::Hull,  3, &[], "Ram",           "Ramming refills the shield and shatters"),
    new_row(Afterburner,  Family::Hull,  3, &[], "Afterburner",   "Thrust leaves a burning trail"),
    new_row(Dash,         Family::Hull,  2, &[], "Dash",          "Tap shield to dash through anything"),
    new_row(Nova,         Family::Hull,  3, &[], "Nova",          "The shield fires a ring as it rises"),
    new_row(Repair,       Family::Hull,  2, &[], "Repair",        "A spare ship now and at each boss"),
    new_row(Plating,      Family::Hull,  2, &[], "Plating",       "Survive a hit; renewed after each boss"),
    new_row(Mines,        Family::Field, 3, &[], "Mines",         "Leave mines behind as you fly"),
    new_row(Drone,        Family::Field, 3, &[], "Drone",         "An orbiting drone picks its own targets"),
    new_row(GravityWell,  Family::Field, 2, &[], "Gravity well",  "A full detonator gathers its own seam"),
    new_row(Prospector,   Family::Field, 2, &[], "Prospector",    "Near misses pay ore, charge and shield"),
    new_row(Blades,       Family::Field, 3, &[], "Blades",        "Two more blades circle the ship"),
    new_row(Repulsor,     Family::Field, 2, &[], "Repulsor",      "Push rocks and enemy shots away"),
    new_row(Starburst,    Family::Gun,   1, &[Spread, RearGun],   "Starburst",     "Every fourth shot is a full ring"),
    new_row(Railgun,      Family::Gun,   1, &[Lance, Pierce],     "Railgun",       "Every fifth shot is a lance"),
    new_row(Thunderstorm, Family::Chain, 1, &[Arc, WideBursts],   "Thunderstorm",  "Every burst strikes an enemy"),
    new_row(Meteor,       Family::Hull,  1, &[Ram, Dash],         "Meteor",        "A dash throws a wake of fire"),
    new_row(Hornets,      Family::Field, 1, &[Drone, Homing],     "Hornets",       "Drones fire swarms of homing shots"),
    new_row(DepthCharges, Family::Field, 1, &[Mines, Primer],     "Depth charges", "Mines start chains at full heat"),
];

const fn new_row(
    upgrade: Upgrade,
    family: Family,
    max_rank: u8,
    prerequisites: &'static [Upgrade],
    label: &'static str,
    summary: &'static str,
) -> UpgradeStats {
    UpgradeStats { upgrade, family, max_rank, prerequisites, label, summary }
}

impl Upgrade {
    /// The number of upgrades and evolutions.
    pub const COUNT: usize = 30;

    /// Every upgrade, in table order.
    pub const ALL: [Self; Self::COUNT] = {
        let (mut all, mut index) = ([Spread; _], 0);
        while index < Self::COUNT {
            all[index] = UPGRADES[index].upgrade;
            assert!(all[index] as usize == index, "the table must be in discriminant order");
            index += 1;
        }
        all
    };

    /// Its row of the table.
    pub fn stats(self) -> &'static UpgradeStats {
        &UPGRADES[self as usize]
    }

    /// Whether it needs two other upgrades.
    pub fn is_evolution(self) -> bool {
        !self.stats().prerequisites.is_empty()
    }
}

impl Family {
    /// Every family.
    pub const ALL: [Self; 4] = [Self::Gun, Self::Chain, Self::Hull, Self::Field];

    /// Its name on the screen.
    pub fn label(self) -> &'static str {
        ["gun", "chain", "hull", "field"][self as usize]
    }
}

#[cfg(test)]
mod tests {
    use crate::sim::mechanics::expedition::testing::*;

    #[test]
    fn each_family_has_six_upgrades_and_each_evolution_needs_two() {
        let (evolutions, upgrades): (Vec<_>, Vec<_>) =
            Upgrade::ALL.into_iter().partition(|upgrade| upgrade.is_evolution());
        assert_eq!(
            Family::ALL
                .map(|family| upgrades.iter().filter(|upgrade| upgrade.stats().family == family).count()),
            [6; 4]
        );
        assert!(
            evolutions.len() == 6
                && evolutions.iter().all(|evolution| evolution.stats().prerequisites.len() == 2)
        );
    }
}
