//! The keys that an expedition adds to a line of state. Each struct is flattened into the object that it extends.

use super::description::Number;
use crate::formats::names::{self, StoredName};
use crate::sim::expedition::{
    Boss, EnemyKind, Layout, Loadout, Seam, Stage, Upgrade, can_confirm_offer, get_boss_status,
    get_enemy_state, get_line_attack, get_ore_fraction, get_warning_fraction,
};
use crate::sim::{Game, KindData};
use serde::{Serialize, Serializer};

#[derive(Serialize)]
pub struct RunKeys<'a> {
    #[serde(rename = "stage", with = "names")]
    pub stage: Stage,
    #[serde(rename = "layout", with = "names")]
    layout: Layout,
    #[serde(rename = "seams", serialize_with = "serialize_seams")]
    pub seams: &'a [Option<Seam>],
    #[serde(rename = "boss", skip_serializing_if = "Option::is_none")]
    boss: Option<BossState>,
}

#[derive(Serialize)]
struct SeamState {
    #[serde(rename = "x")]
    x: Number,
    #[serde(rename = "y")]
    y: Number,
    #[serde(rename = "volatile_count")]
    volatile_count: u32,
}

#[derive(Serialize)]
struct BossState {
    #[serde(rename = "name", with = "names")]
    boss: Boss,
    #[serde(rename = "slot")]
    core_slot: usize,
    #[serde(rename = "phase")]
    phase: u8,
}

impl<'a> RunKeys<'a> {
    pub fn new(game: &'a Game) -> Self {
        let run = &game.mechanics.run;
        let boss = get_boss_status(game).map(|status| BossState {
            boss: status.boss,
            core_slot: status.core_slot,
            phase: status.phase,
        });
        Self { stage: run.stage, layout: run.layout, seams: &run.seams, boss }
    }
}

fn serialize_seams<S: Serializer>(seams: &[Option<Seam>], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(seams.iter().flatten().map(|seam| SeamState {
        x: Number(seam.position.x),
        y: Number(seam.position.y),
        volatile_count: seam.volatile_count,
    }))
}

#[derive(Serialize)]
pub struct LoadoutKeys<'a> {
    #[serde(rename = "ore")]
    pub ore_fraction: Number,
    #[serde(rename = "detonator")]
    pub detonator_charge: Number,
    #[serde(rename = "multiplier")]
    pub multiplier: u32,
    #[serde(rename = "upgrades", serialize_with = "serialize_ranks")]
    pub loadout: &'a Loadout,
    #[serde(rename = "rerolls")]
    pub reroll_count: u32,
    #[serde(flatten)]
    pub offer: Option<OfferKeys>,
}

#[derive(Clone, Copy, Serialize)]
pub struct OfferKeys {
    #[serde(rename = "offer", serialize_with = "serialize_cards")]
    pub cards: [Option<Upgrade>; 3],
    #[serde(rename = "cursor")]
    pub cursor: u8,
    #[serde(rename = "can_confirm")]
    pub can_confirm: bool,
}

impl<'a> LoadoutKeys<'a> {
    pub fn new(game: &'a Game, player_index: usize) -> Self {
        let loadout = &game.mechanics.run.loadouts[player_index];
        Self {
            ore_fraction: Number(get_ore_fraction(game)),
            detonator_charge: Number(loadout.detonator_charge),
            multiplier: loadout.multiplier as u32,
            loadout,
            reroll_count: loadout.reroll_count,
            offer: loadout.offer.map(|offer| OfferKeys {
                cards: offer.cards,
                cursor: offer.cursor,
                can_confirm: can_confirm_offer(game, &offer),
            }),
        }
    }
}

fn serialize_cards<S: Serializer>(cards: &[Option<Upgrade>], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(cards.iter().flatten().map(|card| card.to_stored_name()))
}

fn serialize_ranks<S: Serializer>(loadout: &Loadout, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(loadout.iter_upgrades().map(|(upgrade, rank)| (upgrade.to_stored_name(), rank)))
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum ObjectKeys {
    Enemy {
        #[serde(rename = "enemy", with = "names")]
        kind: EnemyKind,
        #[serde(rename = "health")]
        health: Number,
        #[serde(rename = "warning", skip_serializing_if = "Option::is_none")]
        warning_fraction: Option<Number>,
        #[serde(rename = "attack", skip_serializing_if = "Option::is_none")]
        attack: Option<AttackState>,
    },
    Device {
        #[serde(rename = "device")]
        kind: &'static str,
    },
    Shot {
        #[serde(rename = "shot")]
        kind: &'static str,
    },
}

#[derive(Clone, Copy, Serialize)]
pub struct AttackState {
    #[serde(rename = "dx")]
    pub dx: Number,
    #[serde(rename = "dy")]
    pub dy: Number,
    #[serde(rename = "radius")]
    pub radius: Number,
    #[serde(rename = "delay")]
    pub delay_seconds: Number,
}

impl ObjectKeys {
    /// Returns `None` if the object in `slot` is of a kind that other modes also have.
    #[inline(always)]
    pub fn new(game: &Game, slot: usize) -> Option<Self> {
        match game.pool[slot].kind_data {
            KindData::Enemy(kind) => Some(Self::Enemy {
                kind,
                health: Number(get_enemy_state(game, slot).health),
                warning_fraction: get_warning_fraction(game, slot).map(Number),
                attack: get_line_attack(game, slot).map(|attack| AttackState {
                    dx: Number(attack.velocity.x),
                    dy: Number(attack.velocity.y),
                    radius: Number(attack.radius),
                    delay_seconds: Number(attack.delay_seconds),
                }),
            }),
            KindData::Device(kind) => Some(Self::Device { kind: kind.to_stored_name() }),
            KindData::Shot(kind, _) => Some(Self::Shot { kind: kind.to_stored_name() }),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::autopilot::compute_autopilot_controls;
    use crate::formats::bot::{StateOptions, Tracker, track_tick, write_state};
    use crate::formats::rule_file::read_rules;
    use crate::sim::{EventKind, new_game, step, to_ticks};
    use serde_json::Value;
    use std::collections::BTreeSet;

    /// Adds the dotted path of every key in `value` to `paths`. An upgrade's name is data, so it is omitted.
    fn collect_key_paths(value: &Value, prefix: &str, paths: &mut BTreeSet<String>) {
        value.as_array().into_iter().flatten().for_each(|item| collect_key_paths(item, prefix, paths));
        for (key, child) in value.as_object().into_iter().flatten().filter(|_| !prefix.ends_with("upgrades."))
        {
            paths.insert(format!("{prefix}{key}"));
            collect_key_paths(child, &format!("{prefix}{key}."), paths);
        }
    }

    #[test]
    fn the_states_of_a_won_run_have_the_documented_keys() {
        let text = "base = 'expedition'\nship.count = 99\nbelts.population = 300\n\
                    [expedition]\nsectors = 3\nfirst_ore = 30\nore_growth = 0\nboss_health = 60";
        let (mut game, mut paths) = (new_game(&read_rules(text).unwrap().1, 1, 1), BTreeSet::new());
        let (mut state, mut tracker) = (Value::Null, Tracker::new(&game));
        while !game.over && game.tick < to_ticks(900.0) {
            let controls = compute_autopilot_controls(&game);
            step(&mut game, controls);
            track_tick(&mut tracker, &game);
            let has_choice = game.events.iter().any(|event| event.kind == EventKind::UpgradeTaken);
            if has_choice || game.over || game.tick % 50 == 0 {
                let mut line = Vec::new();
                write_state(&mut line, &game, &mut tracker, StateOptions::default()).unwrap();
                state = serde_json::from_slice(&line).unwrap();
                collect_key_paths(&state, "", &mut paths);
            }
        }
        assert_eq!((&state["stage"], &state["won"]), (&"won".into(), &true.into()));
        let expected_paths = "layout seams.x seams.y seams.volatile_count boss.name boss.slot boss.phase \
            players.ore players.detonator players.multiplier players.upgrades players.rerolls players.offer \
            players.cursor players.can_confirm objects.enemy objects.health objects.warning objects.shot \
            objects.attack.dx objects.attack.dy objects.attack.radius objects.attack.delay events.upgrade";
        for path in expected_paths.split(' ') {
            assert!(paths.contains(path), "{path} is not in {paths:?}");
        }
    }
}
