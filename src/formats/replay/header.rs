//! The JSON header of a replay: each Rust field, and the key that stores it.
//!
//! Keys, their order and their meanings never change. Add a rule as `field: "key" = default`, with a default that
//! plays as before, so that older replays still open and replays that do not use it still open in older versions.

use super::json::{Node, Stored, format_field, format_object, stored_enum, stored_struct};
use super::{ReplayError, ReplayHeader};
use crate::formats::goal::Goal;
use crate::formats::rule_file::check_rules;
use crate::math::Vec2;
use crate::modes::Mode;
use crate::sim::rules::*;
use crate::sim::{Buttons, MAX_PLAYERS};

/// Formats `header` as one line of JSON.
pub fn format_header(header: &ReplayHeader) -> String {
    header.to_json()
}

/// Parses a header, and validates its rules and its player count.
pub fn parse_header(json: &str) -> Result<ReplayHeader, ReplayError> {
    let value = serde_json::from_str(json)
        .map_err(|error| ReplayError::corrupt(format!("the header is not valid JSON: {error}")))?;
    let mode = Node::new_root(&value, Mode::default()).read_field("mode", None)?;
    let header = ReplayHeader::from_json(&Node::new_root(&value, mode))?;
    check_rules(header.rules).map_err(ReplayError::corrupt)?;
    // A score's entry has the keys that its mode implies.
    if header.ranked && header.rules.expedition.is_some() != mode.rules().expedition.is_some() {
        let [expected, actual] = [mode.rules(), &header.rules]
            .map(|rules| if rules.expedition.is_some() { "present" } else { "absent" });
        let message =
            format!("`rules.expedition` must be {expected} in mode {}, found it {actual}", mode.name());
        return Err(ReplayError::corrupt(message));
    }
    if !(1..=MAX_PLAYERS as u32).contains(&header.players) {
        let message = format!("`players` must be from 1 to {MAX_PLAYERS}, found {}", header.players);
        return Err(ReplayError::corrupt(message));
    }
    let required_count = header.count_required_players();
    if header.players < required_count {
        let key = if header.partner.is_some() { "partner" } else { "rules.versus" };
        let message = format!("`players` must be {required_count} with `{key}`, found {}", header.players);
        return Err(ReplayError::corrupt(message));
    }
    if header.ranked && !header.can_be_ranked() {
        return Err(ReplayError::corrupt(
            "`ranked` must be false in versus or with `partner`, found true".into(),
        ));
    }
    Ok(header)
}

stored_struct! { ReplayHeader {
    mode: "mode",
    seed: "seed",
    players: "players",
    layout: "layout",
    ranked: "ranked",
    rules: "rules",
    daily: "daily" = None,
    goal: "goal" = None,
    partner: "partner" = None,
    is_partner_first: "partner_first" = false,
} }

stored_struct! { Goal { name: "name", title: "title", measure: "measure", thresholds: "thresholds" } }

stored_struct! { Rules {
    field: "field",
    ship: "ship",
    missile: "missile",
    asteroid: "asteroid",
    asteroid_spawn: "supply",
    saucer: "saucer",
    defense: "escape",
    splat: "splat",
    chain: "chain",
    pickup: "pickup",
    view_height: "view_height",
    expedition: "expedition" = None,
    versus: "versus" = None,
    limits: "limits" = LimitRules::NONE,
    swept_collisions: "swept_collisions" = false;
    presentation = |mode| mode.rules().presentation,
} }

stored_struct! { LimitRules {
    time_ticks: "time_ticks" = None,
    shot_count: "shot_count" = None,
    disabled_buttons: "disabled_buttons" = Buttons::NONE,
    win_score: "win_score" = None,
    win_wave: "win_wave" = None,
} }

stored_struct! { ExpeditionRules {
    tier: "tier",
    hull: "hull",
    sector_count: "sector_count",
    first_sector: "first_sector" = 1,
    initial_upgrades: "initial_upgrades" = UpgradeRanks::NONE,
    offers_upgrades: "offers_upgrades",
    initial_ore: "initial_ore",
    ore_growth: "ore_growth",
    gate_distance: "gate_distance",
    pressure_ticks: "pressure_ticks",
    enemy_interval_ticks: "enemy_interval_ticks",
    boss_health: "boss_health",
    seam_size: "seam_size",
    seam_volatile_fraction: "seam_volatile_fraction",
    detonator_kills: "detonator_kills",
    detonator_range: "detonator_range",
    detonator_half_angle: "detonator_half_angle",
    detonation_speed: "detonation_speed",
} }

stored_struct! { VersusRules {
    win_kill_count: "win_kill_count",
    spawn_shield_ticks: "spawn_shield_ticks",
    spawn_shield_radius: "spawn_shield_radius",
    replaces_asteroids: "replaces_asteroids",
} }

stored_struct! { Vec2 { x: "x", y: "y" } }

stored_enum! { AsteroidSpawnRules { Waves: "Waves", Belts: "Belts" } }

stored_enum! { DefenseRules { Hyperspace: "Hyperspace", Shield: "Shield" } }

stored_enum! { AsteroidVelocityRules {
    Scatter: "Scatter" { speed: "speed" },
    Inherit: "Inherit" { max_impulse: "kick", min_speed: "slowest", max_speed: "fastest" },
} }

stored_struct! { ShipRules {
    count: "count",
    bonus_points: "bonus_points",
    ramming_scores: "ramming_scores",
    radius: "radius",
    drawn_radius: "drawn_radius",
    turn_rate: "turn_rate",
    thrust: "thrust",
    top_speed: "top_speed",
    top_speed_on_each_axis: "top_speed_on_each_axis",
    drag: "drag",
    missile_slots: "missile_slots",
    reload_ticks: "reload_ticks",
    tether_length: "tether",
    first_spawn_ticks: "first_ticks",
    respawn_ticks: "return_ticks",
    safe_distance: "safe_distance",
    keeps_heading: "keeps_heading",
    dismisses_saucers: "dismisses_saucers",
} }

stored_struct! { MissileRules {
    radius: "radius",
    speed: "speed",
    top_speed: "top_speed",
    start_radii: "start_radii",
    start_distance: "start_distance",
    life_ticks: "life_ticks",
    saucer_slowdown: "saucer_slowdown",
    leaves_splat: "leaves_splat",
} }

stored_struct! { AsteroidRules {
    slots: "slots",
    sizes: "sizes",
    velocity: "launch",
    min_spin: "least_spin",
    max_spin: "most_spin",
} }

stored_struct! { AsteroidSize { radius: "radius", points: "points" } }

stored_struct! { WaveRules {
    first_delay_ticks: "first_ticks",
    delay_ticks: "delay_ticks",
    waits_for_saucers: "waits_for_saucers",
    first_size: "first_size",
    growth: "growth",
    max_size: "largest",
} }

stored_struct! { HyperspaceRules {
    duration_ticks: "away_ticks",
    margin: "margin",
    keeps_velocity: "keeps_velocity",
    waits_for_safety: "waits_for_safety",
    roll_probability: "risky_share",
    min_roll: "lowest_roll",
    roll_step: "roll_step",
    roll_count: "rolls",
    failure_offset: "allowance",
} }

stored_struct! { SplatRules { slots: "slots", life_ticks: "life_ticks" } }

stored_struct! { SaucerRules {
    slots: "slots",
    missile_slots: "missile_slots",
    large: "large",
    small: "small",
    gap_ticks: "gap_ticks",
    gap_shrink_seconds: "gap_shrink_seconds",
    min_gap_ticks: "least_gap_ticks",
    spawn_conditions: "stalking",
    squadron: "squadron",
    alternates_sides: "alternates_sides",
    speed: "speed",
    keeps_horizontal_speed: "keeps_speed_across",
    zigzag_ticks: "zigzag_ticks",
    lifetime_ticks: "stay_ticks",
    first_shot_ticks: "first_shot_ticks",
    reload_ticks: "reload_ticks",
    lead_ticks: "lead_ticks",
} }

stored_struct! { SaucerSize {
    radius: "radius",
    points: "points",
    aim_probability: "aimed_share",
    aim_error: "aim_error",
} }

stored_struct! { SmallSaucerRules {
    size: "size",
    initial_large_count: "large_first",
    initial_large_probability: "first_large_chance",
    final_large_probability: "last_large_chance",
    small_only_score: "always_points",
    accurate_aim_score: "sharp_points",
    accurate_aim_error: "sharp_aim_error",
} }

stored_struct! { SaucerSpawnConditions {
    after_wave_ticks: "after_wave_ticks",
    idle_timeout_ticks: "lull_ticks",
    initial_asteroid_threshold: "first_few",
    max_asteroid_threshold: "most_few",
} }

stored_struct! { SquadronRules {
    distance: "distance",
    growth: "growth",
    aim_error_factor: "aim_error_kept",
} }

stored_struct! { BeltRules {
    population: "population",
    initial_volatile_fraction: "volatile_share",
    refill_volatile_fraction: "later_volatile_share",
    large_fraction: "large_share",
    medium_fraction: "medium_share",
    entry_distance: "entry_distance",
    count: "count",
    fill_fraction: "fill",
    amplitude: "sway",
    speed: "speed",
    max_lateral_speed: "wander",
    restoring_acceleration: "pull",
    level_ticks: "level_ticks",
    speed_growth: "speed_growth",
    top_speed: "top_speed",
} }

stored_struct! { ChainRules {
    missile_slots: "missile_slots",
    missiles_per_burst: "ring",
    life_ticks: "life_ticks",
    initial_speed: "first_speed",
    bursts_before_acceleration: "warm_bursts",
    speed_gain: "speed_gain",
    top_speed: "top_speed",
    max_age_ticks: "longest_ticks",
    max_multiplier: "top_multiplier",
    large_chain_missile_threshold: "great_missiles",
    wave_volatile_fraction: "wave_volatile_fraction" = 0.0,
} }

stored_struct! { ShieldRules {
    radius: "radius",
    drain_ticks: "drain_ticks",
    recharge_ticks: "recharge_ticks",
    after_respawn_ticks: "return_ticks",
} }

stored_struct! { PickupRules {
    slots: "slots",
    radius: "radius",
    life_ticks: "life_ticks",
    magnet_distance: "magnet_distance",
    magnet_speed: "magnet_speed",
    saucer_drop_probability: "saucer_share",
    chain_drop_size: "chain_size",
    extra_ship_probability: "extra_ship_share",
    power_up_ticks: "power_ticks",
    spread_angle: "spread_angle",
    rapid_reload_ticks: "rapid_reload_ticks",
    nova_missiles: "nova_missiles",
} }

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::KeyLayout;
    use serde_json::{Value, json};
    use std::assert_matches;

    const GOLDEN_HEADERS: &str = include_str!("../../../tests/golden/replay-headers.jsonl");

    /// Lists the JSON pointer of every object in `value`, which is itself at `pointer`.
    fn list_object_pointers(value: &Value, pointer: &str) -> Vec<String> {
        let children: Vec<_> = match value {
            Value::Object(object) => object.iter().map(|(key, child)| (key.clone(), child)).collect(),
            Value::Array(items) => (0..).map(|index: u32| index.to_string()).zip(items).collect(),
            _ => Vec::new(),
        };
        let nested =
            children.iter().flat_map(|(key, child)| list_object_pointers(child, &format!("{pointer}/{key}")));
        value.is_object().then(|| pointer.to_owned()).into_iter().chain(nested).collect()
    }

    /// Lists every object of every golden header, other than enum tags, as the header and a JSON pointer.
    fn list_golden_structs() -> Vec<(Value, String)> {
        let mut structs = Vec::new();
        for line in GOLDEN_HEADERS.lines() {
            let header: Value = serde_json::from_str(line).unwrap();
            let is_enum =
                |pointer: &str| ["/supply", "/escape", "/launch"].iter().any(|key| pointer.ends_with(key));
            let pointers = list_object_pointers(&header, "").into_iter().filter(|pointer| !is_enum(pointer));
            structs.extend(pointers.map(|pointer| (header.clone(), pointer)));
        }
        assert!(structs.len() > 40);
        structs
    }

    fn format_path(pointer: &str, key: &str) -> String {
        format!("`{}`", format!("{pointer}/{key}")[1..].replace('/', "."))
    }

    fn parse_with_value(pointer: &str, value: Value) -> Result<ReplayHeader, ReplayError> {
        let mut header: Value = serde_json::from_str(GOLDEN_HEADERS.lines().next().unwrap()).unwrap();
        *header.pointer_mut(pointer).unwrap() = value;
        parse_header(&header.to_string())
    }

    #[test]
    fn headers_match_the_golden_file() {
        let expected_headers = [
            ReplayHeader::new(Mode::Classic, 1, u64::MAX),
            ReplayHeader::new(Mode::Arcade, 2, u64::MAX - 1),
            ReplayHeader::new(Mode::Swarm, 1, u64::MAX - 2),
        ];
        assert_eq!(
            GOLDEN_HEADERS.lines().collect::<Vec<_>>(),
            expected_headers.each_ref().map(format_header)
        );
        assert_eq!(GOLDEN_HEADERS.lines().map(parse_header).collect::<Vec<_>>(), expected_headers.map(Ok));
    }

    #[test]
    fn swept_collisions_are_stored_only_when_enabled() {
        let mut header = ReplayHeader::new(Mode::Arcade, 1, 0);
        header.rules.missile.speed = 3000.0;
        for is_enabled in [false, true] {
            header.rules.swept_collisions = is_enabled;
            let json = format_header(&header);
            assert_eq!(json.contains("swept_collisions"), is_enabled);
            assert_eq!(parse_header(&json).unwrap().rules, header.rules);
        }
    }

    #[test]
    fn expedition_rules_are_validated() {
        use crate::modes::{CLASSIC, EXPEDITION};
        let header = ReplayHeader { ranked: true, ..ReplayHeader::new(Mode::Expedition, 1, 0) };
        assert_eq!(parse_header(&format_header(&header)), Ok(header));
        let tier_6 = EXPEDITION.expedition.map(|rules| ExpeditionRules { tier: 6, ..rules });
        for (rules, expected_message) in [
            (Rules { expedition: tier_6, ..EXPEDITION }, "`expedition.tier` must be"),
            (Rules { chain: None, ..EXPEDITION }, "`mechanics.expedition` needs `mechanics.chain = true`"),
            (
                Rules { defense: CLASSIC.defense, ..EXPEDITION },
                "`mechanics.expedition` needs `mechanics.escape = \"shield\"`",
            ),
            (
                Rules { asteroid_spawn: CLASSIC.asteroid_spawn, ..EXPEDITION },
                "`mechanics.expedition` needs `mechanics.supply = \"belts\"`",
            ),
            (CLASSIC, "`rules.expedition` must be present in mode expedition"),
        ] {
            assert_matches!(
                parse_header(&format_header(&ReplayHeader { rules, ..header })),
                Err(ReplayError::Corrupt(message)) if message.starts_with(expected_message)
            );
        }
    }

    /// Returns a header that has every optional key.
    fn create_full_header() -> ReplayHeader {
        let text = "base = 'expedition'
            expedition.first_sector = 2
            upgrades.rear_gun = 2
            limits = { time = 1, shots = 2, disabled_buttons = ['left', 'fire'], win_score = 3, win_wave = 4 }
            goal = { title = 'A \"B\"', description = 'C', seed = 5, measure = 'score', bronze = 6, silver = 7, gold = 8 }";
        let challenge = crate::formats::rule_file::read_rule_file(text).unwrap().challenge.unwrap();
        ReplayHeader { daily: Some(jiff::civil::date(2027, 1, 5)), ..challenge.create_header() }
    }

    #[test]
    fn optional_keys_keep_their_stored_names_and_round_trip() {
        let json = format_header(&create_full_header());
        for expected in [
            r#""first_sector":2,"initial_upgrades":{"rear_gun":2},"#,
            r#""limits":{"time_ticks":120,"shot_count":2,"disabled_buttons":["left","fire"],"win_score":3,"win_wave":4}"#,
            r#""daily":"2027-01-05","goal":{"name":"custom","title":"A \"B\"","measure":"score","thresholds":[6,7,8]}"#,
        ] {
            assert!(json.contains(expected), "{json}");
        }
        assert_eq!(parse_header(&json), Ok(create_full_header()));
    }

    #[test]
    fn optional_keys_are_validated() {
        let parse_edited = |old, new| parse_header(&format_header(&create_full_header()).replace(old, new));
        for (old, new) in
            [("rear_gun", "warp"), ("\"left\"", "\"warp\""), ("\"score\"", "\"warp\""), ("win_wave", "warp")]
        {
            assert_matches!(parse_edited(old, new), Err(ReplayError::UnsupportedVersion(_)), "{old}");
        }
        for (old, new) in [
            ("\"rear_gun\":2", "\"rear_gun\":3"),
            ("\"first_sector\":2", "\"first_sector\":0"),
            ("\"first_sector\":2", "\"first_sector\":13"),
            ("2027-01-05", "2027-02-30"),
            ("custom", "\\n"),
            ("custom", "a name of more than 24 bytes"),
        ] {
            assert_matches!(parse_edited(old, new), Err(ReplayError::Corrupt(_)), "{new}");
        }
    }

    #[test]
    fn versus_and_partner_keep_their_stored_names_and_require_an_unranked_game_of_two() {
        let versus = ReplayHeader::new(Mode::Versus, 1, 0);
        let partner = Some(crate::autopilot::Strength::Easy);
        let co_op = ReplayHeader { partner, ..ReplayHeader::new(Mode::Arcade, 2, 0) };
        let versus_json = r#""versus":{"win_kill_count":7,"spawn_shield_ticks":240,"spawn_shield_radius":20.0,"replaces_asteroids":true}"#;
        for (header, key, expected_json) in
            [(versus, "rules.versus", versus_json), (co_op, "partner", r#""partner":"easy""#)]
        {
            let round_trip = |header| parse_header(&format_header(&header));
            assert!(format_header(&header).contains(expected_json), "{}", format_header(&header));
            assert_eq!(round_trip(header), Ok(header));
            assert_eq!(
                round_trip(ReplayHeader { players: 1, ..header }),
                Err(ReplayError::Corrupt(format!("`players` must be 2 with `{key}`, found 1")))
            );
            assert_matches!(
                round_trip(ReplayHeader { ranked: true, ..header }),
                Err(ReplayError::Corrupt(message)) if message.starts_with("`ranked` must be false")
            );
        }
    }

    #[test]
    fn layouts_keep_their_stored_names() {
        let layouts = ["home_row", "arrows", "player_one", "player_two"]
            .map(|name| parse_with_value("/layout", json!(name)).unwrap().layout);
        assert_eq!(layouts, KeyLayout::ALL);
    }

    #[test]
    fn an_unknown_key_at_any_depth_is_from_a_newer_version() {
        for (mut header, pointer) in list_golden_structs() {
            header.pointer_mut(&pointer).unwrap()["warp"] = Value::Null;
            let expected = format!("unknown key {}", format_path(&pointer, "warp"));
            assert_eq!(parse_header(&header.to_string()), Err(ReplayError::UnsupportedVersion(expected)));
        }
    }

    #[test]
    fn an_unknown_variant_is_from_a_newer_version() {
        for (path, value) in [
            ("mode", json!("warp")),
            ("layout", json!("warp")),
            ("rules.supply", json!({ "warp": {} })),
            ("rules.escape", json!("warp")),
            ("rules.asteroid.launch", json!({ "warp": { "speed": 1 } })),
        ] {
            assert_eq!(
                parse_with_value(&format!("/{}", path.replace('.', "/")), value),
                Err(ReplayError::UnsupportedVersion(format!("`{path}` has the unknown value \"warp\"")))
            );
        }
    }

    #[test]
    fn a_missing_key_at_any_depth_is_corruption() {
        for (header, pointer) in list_golden_structs() {
            for key in header.pointer(&pointer).unwrap().as_object().unwrap().keys() {
                let mut edited = header.clone();
                edited.pointer_mut(&pointer).unwrap().as_object_mut().unwrap().remove(key);
                let expected = format!("the key {} is missing", format_path(&pointer, key));
                assert_eq!(parse_header(&edited.to_string()), Err(ReplayError::Corrupt(expected)));
            }
        }
    }

    #[test]
    fn an_invalid_value_is_corruption() {
        for (pointer, value, expected) in [
            ("/players", json!(3), "`players` must be from 1 to 2, found 3"),
            ("/rules/ship/radius", json!("7"), "`rules.ship.radius` must be a number, found \"7\""),
            (
                "/rules/ship/count",
                json!(-1),
                "`rules.ship.count` must be an unsigned 32-bit integer, found -1",
            ),
            (
                "/rules/asteroid/sizes",
                json!([]),
                "`rules.asteroid.sizes` must be an array of 3 items, found []",
            ),
            ("/rules/supply", json!({}), "`rules.supply` must be an object with one key, found {}"),
            ("/rules/ship/drag", json!(1e300), "`ship.drag` must be a number from 0 to 20, found inf"),
        ] {
            assert_eq!(parse_with_value(pointer, value), Err(ReplayError::Corrupt(expected.into())));
        }
        assert_matches!(parse_header("{"), Err(ReplayError::Corrupt(_)));
    }
}
