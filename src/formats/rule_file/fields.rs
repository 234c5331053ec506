//! Every number and flag of a rule set: its key, its meaning and its limits.
//!
//! The limits are independent, apart from `expedition.first_sector`. The maximum slot counts fit the pool.

use crate::formats::config::Field;
use crate::formats::config::Value::{
    self, Boolean, Integer, Number, OptionalInteger, OptionalNumber, OptionalSeconds, Seconds, SmallInteger,
};
use crate::formats::names::StoredName;
use crate::sim::MAX_SAUCERS;
use crate::sim::expedition::{MAX_TIER, Upgrade};
use crate::sim::rules::*;

const MAX_ASTEROIDS: u32 = 12_288;

/// Accumulates fields. `table` is the TOML table of the next field.
struct FieldList<'a> {
    fields: Vec<Field<'a>>,
    table: &'static str,
}

impl<'a> FieldList<'a> {
    fn add(&mut self, name: &str, value: Value<'a>, description: &'static str) {
        self.fields.push(Field::new(format!("{}.{name}", self.table), description, value));
    }
}

fn bind_radius(value: &mut f32) -> Value<'_> {
    Number(value, 0.5..=200.0)
}

fn bind_short_distance(value: &mut f32) -> Value<'_> {
    Number(value, 0.0..=250.0)
}

fn bind_long_distance(value: &mut f32) -> Value<'_> {
    Number(value, 200.0..=8000.0)
}

fn bind_reload_time(value: &mut u32) -> Value<'_> {
    Seconds(value, 0.0..=60.0)
}

fn bind_speed(value: &mut f32) -> Value<'_> {
    Number(value, 0.0..=3000.0)
}

fn bind_fraction(value: &mut f32) -> Value<'_> {
    Number(value, 0.0..=1.0)
}

fn bind_angle(value: &mut f32) -> Value<'_> {
    Number(value, 0.0..=180.0)
}

fn bind_points(value: &mut u32) -> Value<'_> {
    Integer(value, 0..=10_000_000)
}

fn bind_small_count(value: &mut u32) -> Value<'_> {
    Integer(value, 0..=1000)
}

fn bind_delay(value: &mut u32) -> Value<'_> {
    Seconds(value, 0.0..=3600.0)
}

fn bind_duration(value: &mut u32) -> Value<'_> {
    Seconds(value, 0.05..=60.0)
}

/// Lists the fields of `rules`. An absent optional part has no keys.
pub(super) fn list_fields(rules: &mut Rules) -> Vec<Field<'_>> {
    let has_waves = rules.waves().is_some();
    let mut list = FieldList { fields: Vec::new(), table: "field" };
    list.add("width", Number(&mut rules.field.x, 512.0..=16_384.0), "Across");
    list.add("height", Number(&mut rules.field.y, 512.0..=16_384.0), "Down");
    let view_height = OptionalNumber(&mut rules.view_height, 256.0..=16_384.0);
    list.add("view_height", view_height, "The height that a following camera shows");
    add_ship_fields(&mut list, &mut rules.ship);
    add_missile_fields(&mut list, &mut rules.missile);
    add_asteroid_fields(&mut list, &mut rules.asteroid);
    match &mut rules.asteroid_spawn {
        AsteroidSpawnRules::Waves(rules) => add_waves_fields(&mut list, rules),
        AsteroidSpawnRules::Belts(rules) => add_belts_fields(&mut list, rules),
    }
    add_saucer_fields(&mut list, &mut rules.saucer);
    match &mut rules.defense {
        DefenseRules::Hyperspace(rules) => add_hyperspace_fields(&mut list, rules),
        DefenseRules::Shield(rules) => add_shield_fields(&mut list, rules),
    }
    rules.chain.iter_mut().for_each(|rules| add_chain_fields(&mut list, rules, has_waves));
    rules.pickup.iter_mut().for_each(|rules| add_pickup_fields(&mut list, rules));
    rules.expedition.iter_mut().for_each(|rules| add_expedition_fields(&mut list, rules));
    rules.versus.iter_mut().for_each(|rules| add_versus_fields(&mut list, rules));
    list.table = "splat";
    list.add("slots", Integer(&mut rules.splat.slots, 1..=1024), "The most on the field");
    list.add("life", bind_duration(&mut rules.splat.life_ticks), "How long one lasts");
    add_limit_fields(&mut list, &mut rules.limits);
    list.fields
}

#[rustfmt::skip]
fn add_ship_fields<'a>(list: &mut FieldList<'a>, rules: &'a mut ShipRules) {
    list.table = "ship";
    list.add("count", Integer(&mut rules.count, 1..=99), "The ships that a quarter buys");
    list.add("bonus_points", bind_points(&mut rules.bonus_points), "The points that earn another ship, or 0 for never");
    list.add("radius", bind_radius(&mut rules.radius), "Its kill radius");
    list.add("drawn_radius", bind_radius(&mut rules.drawn_radius), "Half its drawn length, if that is more than its radius");
    list.add("turn_rate", Number(&mut rules.turn_rate, 1.0..=1440.0), "Degrees a second");
    list.add("thrust", Number(&mut rules.thrust, 0.0..=10_000.0), "The speed that it gains in a second");
    list.add("top_speed", bind_speed(&mut rules.top_speed), "Units a second");
    list.add("drag", Number(&mut rules.drag, 0.0..=20.0), "The share of its speed that it loses a second, coasting");
    list.add("missile_slots", Integer(&mut rules.missile_slots, 0..=256), "The missiles that it can have in flight");
    list.add("reload", OptionalSeconds(&mut rules.reload_ticks, 0.0..=60.0), "The time between shots while fire is held");
    list.add("tether", OptionalNumber(&mut rules.tether_length, 200.0..=8000.0), "Two ships are never further apart on either axis");
    list.add("first_delay", bind_delay(&mut rules.first_spawn_ticks), "The wait for the first ship");
    list.add("return_delay", bind_delay(&mut rules.respawn_ticks), "The wait after a ship is lost");
    list.add("safe_distance", bind_short_distance(&mut rules.safe_distance), "No danger is nearer to a returning ship");
    list.add("ramming_scores", Boolean(&mut rules.ramming_scores), "Whether it scores for what it collides with");
    list.add("top_speed_on_each_axis", Boolean(&mut rules.top_speed_on_each_axis), "Whether the top speed limits each axis separately");
    list.add("keeps_heading", Boolean(&mut rules.keeps_heading), "Whether it returns with the lost ship's heading");
    list.add("dismisses_saucers", Boolean(&mut rules.dismisses_saucers), "Whether the saucers leave when it returns");
}

#[rustfmt::skip]
fn add_missile_fields<'a>(list: &mut FieldList<'a>, rules: &'a mut MissileRules) {
    list.table = "missile";
    list.add("radius", bind_radius(&mut rules.radius), "Its kill radius");
    list.add("speed", bind_speed(&mut rules.speed), "Its speed, before the shooter's is added");
    list.add("top_speed", OptionalNumber(&mut rules.top_speed, 0.0..=3000.0), "Its top speed on each axis");
    list.add("start_radii", Number(&mut rules.start_radii, 0.0..=10.0), "It starts this many of the shooter's radii ahead");
    list.add("start_distance", bind_short_distance(&mut rules.start_distance), "And this much further");
    list.add("life", bind_duration(&mut rules.life_ticks), "How long it flies");
    list.add("saucer_slowdown", Number(&mut rules.saucer_slowdown, 0.1..=10.0), "A saucer's flies so many times slower and longer");
    list.add("leaves_splat", Boolean(&mut rules.leaves_splat), "Whether it leaves a splat when it expires");
}

#[rustfmt::skip]
fn add_asteroid_fields<'a>(list: &mut FieldList<'a>, rules: &'a mut AsteroidRules) {
    list.table = "asteroid";
    list.add("slots", Integer(&mut rules.slots, 1..=MAX_ASTEROIDS), "The most on the field");
    match &mut rules.velocity {
        AsteroidVelocityRules::Scatter { speed: value } => list.add("speed", bind_speed(value), "Units a second"),
        AsteroidVelocityRules::Inherit { max_impulse, min_speed, max_speed } => {
            list.add("kick", bind_speed(max_impulse), "The most by which it differs from its parent's speed, on each axis");
            list.add("slowest", bind_speed(min_speed), "Its least speed on each axis");
            list.add("fastest", bind_speed(max_speed), "Its greatest speed on each axis");
        }
    }
    list.add("least_spin", bind_small_count(&mut rules.min_spin), "The slowest spin, in degrees a second");
    list.add("most_spin", bind_small_count(&mut rules.max_spin), "The fastest spin");
    for (table, size) in ["asteroid.large", "asteroid.medium", "asteroid.small"].into_iter().zip(&mut rules.sizes) {
        list.table = table;
        list.add("radius", bind_radius(&mut size.radius), "Its kill radius");
        list.add("points", bind_points(&mut size.points), "The points for destroying it");
    }
}

#[rustfmt::skip]
fn add_waves_fields<'a>(list: &mut FieldList<'a>, rules: &'a mut WaveRules) {
    list.table = "waves";
    list.add("first_delay", bind_delay(&mut rules.first_delay_ticks), "The wait for the first wave");
    list.add("delay", bind_delay(&mut rules.delay_ticks), "The wait after the last asteroid is gone");
    list.add("first_size", Integer(&mut rules.first_size, 1..=MAX_ASTEROIDS), "The asteroids in the first wave");
    list.add("growth", bind_small_count(&mut rules.growth), "How many more each wave has");
    list.add("largest", Integer(&mut rules.max_size, 1..=MAX_ASTEROIDS), "The most in a wave");
    list.add("waits_for_saucers", Boolean(&mut rules.waits_for_saucers), "Whether a wave waits until no saucer is present");
}

#[rustfmt::skip]
fn add_saucer_fields<'a>(list: &mut FieldList<'a>, rules: &'a mut SaucerRules) {
    list.table = "saucer";
    list.add("slots", Integer(&mut rules.slots, 0..=MAX_SAUCERS as u32), "The most on the field, or 0 for no saucers");
    list.add("missile_slots", Integer(&mut rules.missile_slots, 0..=128), "The missiles that they can have in flight");
    list.add("gap", bind_delay(&mut rules.gap_ticks), "The first wait between one saucer and the next");
    list.add("gap_shrink", Number(&mut rules.gap_shrink_seconds, 0.0..=60.0), "Each later wait is so many seconds shorter");
    list.add("least_gap", bind_delay(&mut rules.min_gap_ticks), "The wait shrinks no further than this");
    list.add("speed", Number(&mut rules.speed, 10.0..=3000.0), "Its speed in level flight");
    list.add("zigzag", bind_duration(&mut rules.zigzag_ticks), "The time between changes of course");
    list.add("stay", OptionalSeconds(&mut rules.lifetime_ticks, 0.0..=3600.0), "How long it stays, if it does not leave at the far edge");
    list.add("first_shot", bind_delay(&mut rules.first_shot_ticks), "The wait for its first shot");
    list.add("reload", bind_duration(&mut rules.reload_ticks), "The time between shots");
    list.add("lead", bind_delay(&mut rules.lead_ticks), "It aims at where the ship will be after this long");
    list.add("alternates_sides", Boolean(&mut rules.alternates_sides), "Whether they enter from each side in turn, not at random");
    list.add("keeps_speed_across", Boolean(&mut rules.keeps_horizontal_speed), "Whether it crosses as fast on a diagonal");
    add_saucer_size_fields(list, "saucer.large", &mut rules.large);
    if let Some(small) = &mut rules.small {
        add_saucer_size_fields(list, "saucer.small", &mut small.size);
        list.add("large_first", bind_small_count(&mut small.initial_large_count), "This many large saucers come first");
        list.add("first_large_chance", bind_fraction(&mut small.initial_large_probability), "The chance that the next is large too");
        list.add("last_large_chance", bind_fraction(&mut small.final_large_probability), "That chance, once the gap is at its least");
        list.add("always_points", bind_points(&mut small.small_only_score), "From this score, every saucer is small");
        list.add("sharp_points", bind_points(&mut small.accurate_aim_score), "From this score, its aim is sharper");
        list.add("sharp_aim_error", bind_angle(&mut small.accurate_aim_error), "Its aim error then");
    }
    if let Some(squadron) = &mut rules.squadron {
        list.table = "saucer.squadron";
        list.add("distance", bind_long_distance(&mut squadron.distance), "They enter this far to either side of a ship");
        list.add("growth", Number(&mut squadron.growth, 0.0..=8.0), "The saucers that each level adds");
        list.add("aim_error_kept", bind_fraction(&mut squadron.aim_error_factor), "Each level leaves this share of their aim error");
    }
    if let Some(spawn_conditions) = &mut rules.spawn_conditions {
        list.table = "saucer.stalking";
        list.add("after_wave", bind_delay(&mut spawn_conditions.after_wave_ticks), "The wait for a saucer after a wave begins");
        list.add("lull", bind_delay(&mut spawn_conditions.idle_timeout_ticks), "It enters only if no asteroid was hit for this long");
        list.add("first_few", bind_small_count(&mut spawn_conditions.initial_asteroid_threshold), "Or if fewer than this remain; one more on each wave");
        list.add("most_few", bind_small_count(&mut spawn_conditions.max_asteroid_threshold), "That number grows no further than this");
    }
}

fn add_saucer_size_fields<'a>(list: &mut FieldList<'a>, table: &'static str, size: &'a mut SaucerSize) {
    list.table = table;
    list.add("radius", bind_radius(&mut size.radius), "Its kill radius");
    list.add("points", bind_points(&mut size.points), "The points for destroying it");
    list.add(
        "aimed_share",
        bind_fraction(&mut size.aim_probability),
        "The share of its shots that are aimed",
    );
    list.add("aim_error", bind_angle(&mut size.aim_error), "An aimed shot is off by up to this angle");
}

#[rustfmt::skip]
fn add_hyperspace_fields<'a>(list: &mut FieldList<'a>, rules: &'a mut HyperspaceRules) {
    list.table = "hyperspace";
    list.add("away", bind_delay(&mut rules.duration_ticks), "How long the ship is away");
    list.add("margin", bind_short_distance(&mut rules.margin), "It lands at least this far from every edge");
    list.add("risky_share", bind_fraction(&mut rules.roll_probability), "The share of jumps that roll for failure");
    list.add("lowest_roll", bind_small_count(&mut rules.min_roll), "The lowest roll");
    list.add("roll_step", bind_small_count(&mut rules.roll_step), "The step between rolls");
    list.add("rolls", Integer(&mut rules.roll_count, 1..=1000), "How many different rolls there are");
    list.add("allowance", bind_small_count(&mut rules.failure_offset), "A jump fails on a roll of at least the asteroid count plus this");
    list.add("keeps_velocity", Boolean(&mut rules.keeps_velocity), "Whether the ship keeps its velocity");
    list.add("waits_for_safety", Boolean(&mut rules.waits_for_safety), "Whether it waits until it can land safely");
}

#[rustfmt::skip]
fn add_belts_fields<'a>(list: &mut FieldList<'a>, rules: &'a mut BeltRules) {
    list.table = "belts";
    list.add("population", Integer(&mut rules.population, 0..=MAX_ASTEROIDS), "With fewer asteroids than this, more enter");
    list.add("volatile_share", bind_fraction(&mut rules.initial_volatile_fraction), "The share of the first asteroids that are volatile");
    list.add("later_volatile_share", bind_fraction(&mut rules.refill_volatile_fraction), "The same for those that enter later");
    list.add("large_share", bind_fraction(&mut rules.large_fraction), "The share of the others that are large");
    list.add("medium_share", bind_fraction(&mut rules.medium_fraction), "The share that are medium");
    list.add("entry_distance", bind_long_distance(&mut rules.entry_distance), "They enter at least this far from every ship");
    list.add("count", Integer(&mut rules.count, 1..=64), "The number of belts");
    list.add("fill", bind_fraction(&mut rules.fill_fraction), "The share of the field's height that they fill");
    list.add("sway", Number(&mut rules.amplitude, 0.0..=1000.0), "How far a belt waves up and down");
    list.add("speed", bind_speed(&mut rules.speed), "The usual speed along a belt");
    list.add("wander", bind_speed(&mut rules.max_lateral_speed), "The greatest lasting speed across it");
    list.add("pull", bind_speed(&mut rules.restoring_acceleration), "The acceleration that turns back a stray asteroid");
    list.add("level", Seconds(&mut rules.level_ticks, 1.0..=3600.0), "The length of a level");
    list.add("speed_growth", Number(&mut rules.speed_growth, 0.0..=10.0), "Each level adds the first level's speeds times this");
    list.add("top_speed", bind_speed(&mut rules.top_speed), "The current drives no asteroid faster");
}

#[rustfmt::skip]
fn add_shield_fields<'a>(list: &mut FieldList<'a>, rules: &'a mut ShieldRules) {
    list.table = "shield";
    list.add("radius", bind_radius(&mut rules.radius), "The kill radius of a shielded ship");
    list.add("drain", bind_duration(&mut rules.drain_ticks), "How long a full charge lasts");
    list.add("recharge", bind_duration(&mut rules.recharge_ticks), "How long an empty one takes to fill");
    list.add("after_return", bind_duration(&mut rules.after_respawn_ticks), "How long a returning ship is shielded for nothing");
}

#[rustfmt::skip]
fn add_chain_fields<'a>(list: &mut FieldList<'a>, rules: &'a mut ChainRules, has_waves: bool) {
    list.table = "chain";
    list.add("missile_slots", Integer(&mut rules.missile_slots, 0..=2048), "The missiles that all chains can have in flight");
    list.add("ring", Integer(&mut rules.missiles_per_burst, 1..=256), "The missiles in one burst");
    list.add("life", bind_duration(&mut rules.life_ticks), "How long they fly");
    list.add("first_speed", bind_speed(&mut rules.initial_speed), "Their speed in a young chain");
    list.add("warm_bursts", bind_small_count(&mut rules.bursts_before_acceleration), "After this many bursts a chain heats up");
    list.add("speed_gain", Number(&mut rules.speed_gain, -3000.0..=3000.0), "Each further burst adds this to the speed");
    list.add("top_speed", bind_speed(&mut rules.top_speed), "The speed grows no further than this");
    list.add("longest", bind_duration(&mut rules.max_age_ticks), "A chain cools, and bursts no more after this long");
    list.add("top_multiplier", Integer(&mut rules.max_multiplier, 1..=1000), "The greatest multiplier");
    list.add("great_missiles", Integer(&mut rules.large_chain_missile_threshold, 0..=2048), "With more live missiles, a chain shields the ships");
    if has_waves {
        list.add("wave_volatile_share", bind_fraction(&mut rules.wave_volatile_fraction), "The share of each wave that is volatile");
    }
}

#[rustfmt::skip]
fn add_pickup_fields<'a>(list: &mut FieldList<'a>, rules: &'a mut PickupRules) {
    list.table = "pickup";
    list.add("slots", Integer(&mut rules.slots, 0..=64), "The most on the field");
    list.add("radius", bind_radius(&mut rules.radius), "The radius within which one is taken");
    list.add("life", bind_duration(&mut rules.life_ticks), "How long one lasts");
    list.add("magnet_distance", Number(&mut rules.magnet_distance, 0.0..=8000.0), "It is drawn to a ship that is nearer");
    list.add("magnet_speed", bind_speed(&mut rules.magnet_speed), "Its speed then");
    list.add("saucer_share", bind_fraction(&mut rules.saucer_drop_probability), "The chance that a destroyed saucer drops one");
    list.add("chain_size", Integer(&mut rules.chain_drop_size, 1..=100_000), "A chain drops one at this size, and at each doubling");
    list.add("extra_ship_share", bind_fraction(&mut rules.extra_ship_probability), "The chance that one is an extra ship");
    list.add("power", bind_duration(&mut rules.power_up_ticks), "How long spread shot and rapid fire last");
    list.add("spread_angle", bind_angle(&mut rules.spread_angle), "The angle between the missiles of a spread shot");
    list.add("rapid_reload", bind_reload_time(&mut rules.rapid_reload_ticks), "The time between shots with rapid fire");
    list.add("nova_missiles", Integer(&mut rules.nova_missiles, 1..=1024), "The missiles in a nova");
}

#[rustfmt::skip]
fn add_expedition_fields<'a>(list: &mut FieldList<'a>, rules: &'a mut ExpeditionRules) {
    list.table = "expedition";
    list.add("tier", SmallInteger(&mut rules.tier, 1..=MAX_TIER), "The difficulty");
    list.add("hull", Value::Hull(&mut rules.hull), "The ship that every player flies");
    list.add("sectors", Integer(&mut rules.sector_count, 1..=99), "The number of sectors; a boss ends each third of them");
    list.add("first_sector", Integer(&mut rules.first_sector, 1..=99), "The sector in which the run starts");
    list.add("upgrades", Boolean(&mut rules.offers_upgrades), "Whether upgrades are offered");
    list.add("first_ore", Integer(&mut rules.initial_ore, 0..=100_000), "The ore that completes the first sector");
    list.add("ore_growth", Integer(&mut rules.ore_growth, 0..=100_000), "Each later sector needs this much more");
    list.add("gate_distance", bind_long_distance(&mut rules.gate_distance), "A gate opens this far from the ship");
    list.add("pressure_time", Seconds(&mut rules.pressure_ticks, 1.0..=3600.0), "The time in one sector that adds 1 to the pressure");
    list.add("enemy_interval", bind_delay(&mut rules.enemy_interval_ticks), "The time between enemies at the start of the first sector");
    list.add("boss_health", Integer(&mut rules.boss_health, 1..=100_000), "The health of the first boss");
    list.add("seam_size", bind_small_count(&mut rules.seam_size), "The asteroids in a new seam");
    list.add("seam_volatile_share", bind_fraction(&mut rules.seam_volatile_fraction), "The share of those that are volatile");
    list.table = "detonator";
    list.add("kills", Integer(&mut rules.detonator_kills, 1..=10_000), "The kills that charge it once in the first sector");
    list.add("range", Number(&mut rules.detonator_range, 0.0..=8000.0), "How far ahead of the ship it reaches");
    list.add("half_angle", Number(&mut rules.detonator_half_angle, 0.0..=90.0), "Half the angle of its cone");
    list.add("speed", bind_speed(&mut rules.detonation_speed), "The speed of the missiles in a detonated chain");
    list.table = "upgrades";
    for (upgrade, rank) in Upgrade::ALL.into_iter().zip(&mut rules.initial_upgrades.0) {
        list.add(upgrade.to_stored_name(), SmallInteger(rank, 0..=upgrade.stats().max_rank), "The rank to start with");
    }
}

#[rustfmt::skip]
fn add_versus_fields<'a>(list: &mut FieldList<'a>, rules: &'a mut VersusRules) {
    list.table = "versus";
    list.add("win_kills", Integer(&mut rules.win_kill_count, 1..=99), "The first player to lead with at least this many kills wins");
    list.add("shield_time", Seconds(&mut rules.spawn_shield_ticks, 0.0..=60.0), "How long a returning ship is shielded");
    list.add("shield_radius", bind_radius(&mut rules.spawn_shield_radius), "The radius of that shield, if the escape is hyperspace");
    list.add("replaces_asteroids", Boolean(&mut rules.replaces_asteroids), "Whether a large asteroid enters for each that a wave loses");
}

#[rustfmt::skip]
fn add_limit_fields<'a>(list: &mut FieldList<'a>, rules: &'a mut LimitRules) {
    list.table = "limits";
    list.add("time", OptionalSeconds(&mut rules.time_ticks, 1.0..=3600.0), "The game ends after this long");
    list.add("shots", OptionalInteger(&mut rules.shot_count, 1..=100_000), "The game ends once each player has used this many");
    list.add("disabled_buttons", Value::Buttons(&mut rules.disabled_buttons), "The buttons that do nothing");
    list.add("win_score", OptionalInteger(&mut rules.win_score, 1..=1_000_000_000), "Reaching this score wins");
    list.add("win_wave", OptionalInteger(&mut rules.win_wave, 1..=1000), "Completing this wave, level or sector wins");
}
