//! The `[mechanics]` table, which decides what other tables a rule file has.

use crate::formats::config::{Field, Value};
use crate::modes::classic::{HYPERSPACE, WAVES};
use crate::modes::{ARCADE, CLASSIC, EXPEDITION, SWARM, VERSUS};
use crate::sim::needs_swept_collisions;
use crate::sim::rules::*;

/// The fraction of a wave that is volatile, unless the file gives it.
const WAVE_VOLATILE_FRACTION: f32 = 0.25;

/// The variables of the table. Each choice is an index into the names in [`Self::list_fields`].
#[derive(Clone, Copy)]
pub(super) struct Mechanics {
    asteroid_spawn: usize,
    asteroid_velocity: usize,
    defense: usize,
    collisions: usize,
    has_chain: bool,
    has_pickup: bool,
    has_expedition: bool,
    has_versus: bool,
    has_small_saucer: bool,
    has_squadron: bool,
    has_spawn_conditions: bool,
}

impl Mechanics {
    pub fn from_rules(rules: &Rules) -> Self {
        Self {
            asteroid_spawn: matches!(rules.asteroid_spawn, AsteroidSpawnRules::Belts(_)).into(),
            asteroid_velocity: matches!(rules.asteroid.velocity, AsteroidVelocityRules::Inherit { .. })
                .into(),
            defense: rules.shield().is_some().into(),
            collisions: 0,
            has_chain: rules.chain.is_some(),
            has_pickup: rules.pickup.is_some(),
            has_expedition: rules.expedition.is_some(),
            has_versus: rules.versus.is_some(),
            has_small_saucer: rules.saucer.small.is_some(),
            has_squadron: rules.saucer.squadron.is_some(),
            has_spawn_conditions: rules.saucer.spawn_conditions.is_some(),
        }
    }

    #[rustfmt::skip]
    pub fn list_fields(&mut self) -> Vec<Field<'_>> {
        use Value::{Boolean, Name};
        let fields = [
            ("supply", Name(&mut self.asteroid_spawn, &["waves", "belts"]), "How asteroids enter"),
            ("launch", Name(&mut self.asteroid_velocity, &["scatter", "inherit"]), "Whether a fragment takes a new direction or its parent's"),
            ("escape", Name(&mut self.defense, &["hyperspace", "shield"]), "What the hyperspace button does"),
            ("collisions", Name(&mut self.collisions, &["auto", "swept", "discrete"]), "Whether they are also tested between ticks"),
            ("chain", Boolean(&mut self.has_chain), "Volatile asteroids and chain reactions"),
            ("pickup", Boolean(&mut self.has_pickup), "Pickups; they need chains"),
            ("expedition", Boolean(&mut self.has_expedition), "Sectors, upgrades and enemies; they need belts, chains and the shield"),
            ("versus", Boolean(&mut self.has_versus), "Two ships that score by destroying each other"),
            ("small_saucer", Boolean(&mut self.has_small_saucer), "A second size of saucer"),
            ("squadron", Boolean(&mut self.has_squadron), "Saucers that enter in groups, near a ship"),
            ("stalking", Boolean(&mut self.has_spawn_conditions), "Saucers that wait for an idle player or a nearly clear field"),
        ];
        fields.map(|(name, value, description)| Field::new(format!("mechanics.{name}"), description, value)).into()
    }

    /// Returns `base` with these mechanics. One that `base` lacks takes its numbers from a mode that has it.
    pub fn apply_to(self, base: &Rules) -> Rules {
        let (mut rules, current) = (*base, Self::from_rules(base));
        if self.asteroid_spawn != current.asteroid_spawn {
            rules.asteroid_spawn =
                [AsteroidSpawnRules::Waves(WAVES), create_small_belts(base)][self.asteroid_spawn];
        }
        if self.asteroid_velocity != current.asteroid_velocity {
            rules.asteroid.velocity = [CLASSIC, ARCADE][self.asteroid_velocity].asteroid.velocity;
        }
        if self.defense != current.defense {
            rules.defense = [DefenseRules::Hyperspace(HYPERSPACE), SWARM.defense][self.defense];
        }
        rules.chain = base.chain.or(SWARM.chain).filter(|_| self.has_chain);
        rules.pickup = base.pickup.or(SWARM.pickup).filter(|_| self.has_pickup);
        rules.expedition = base.expedition.or(EXPEDITION.expedition).filter(|_| self.has_expedition);
        rules.versus = base.versus.or(VERSUS.versus).filter(|_| self.has_versus);
        let saucer = &mut rules.saucer;
        saucer.small = ARCADE.saucer.small.filter(|_| self.has_small_saucer);
        saucer.spawn_conditions = ARCADE.saucer.spawn_conditions.filter(|_| self.has_spawn_conditions);
        saucer.squadron = (SWARM.saucer.squadron.filter(|_| self.has_squadron)).map(|squadron| {
            SquadronRules { distance: squadron.distance.min(0.4 * base.field.x), ..squadron }
        });
        match (&mut rules.asteroid_spawn, &mut rules.chain) {
            (AsteroidSpawnRules::Waves(_), Some(chain)) => {
                chain.wave_volatile_fraction = WAVE_VOLATILE_FRACTION
            }
            (AsteroidSpawnRules::Belts(belts), None) => {
                (belts.initial_volatile_fraction, belts.refill_volatile_fraction) = (0.0, 0.0)
            }
            _ => {}
        }
        rules
    }

    /// Returns whether `rules`, derived from `base`, have swept collisions.
    pub fn has_swept_collisions(self, rules: &Rules, base: &Rules) -> bool {
        [needs_swept_collisions(rules, base), true, false][self.collisions]
    }

    /// Lists each way to change one key, as the key with its new value, and the result.
    pub fn list_alternatives(self) -> Vec<(String, Self)> {
        let change_field = |index: usize| {
            let mut changed = self;
            let Field { key, mut value, .. } = changed.list_fields().into_iter().nth(index)?;
            match &mut value {
                Value::Boolean(flag) => **flag = !**flag,
                Value::Name(choice, names) => **choice = (**choice + 1) % names.len(),
                _ => {}
            }
            let assignment = format!("{key} = {}", value.to_toml());
            Some((assignment, changed))
        };
        (0..).map_while(change_field).collect()
    }
}

/// The swarm's belts, reduced to the field and slots of a mode that has waves.
fn create_small_belts(base: &Rules) -> AsteroidSpawnRules {
    let belts = *SWARM.belts().expect("the swarm has belts");
    let population = base.asteroid.slots / 2;
    AsteroidSpawnRules::Belts(BeltRules {
        population,
        entry_distance: 300.0,
        count: 2,
        amplitude: 60.0,
        ..belts
    })
}
