//! The game's invariants hold under every accepted rule file.

use crate::invariants::{play_checked, randomize_controls};
use asteroids::autopilot::compute_autopilot_controls;
use asteroids::formats::rule_file::{RuleLimit, format_rules, list_rule_limits, read_rules};
use asteroids::modes::Mode;
use asteroids::raster::{Canvas, Size};
use asteroids::sim::rules::{Hull, LimitRules};
use asteroids::sim::{POOL_SIZE, Rules, new_game};
use asteroids::view::{Effects, View, draw_game};
use fastrand::Rng;
use proptest::prelude::*;

/// Appends the numeric keys to the rule file `text`. `choose_value` maps each key's minimum and maximum to a value, or
/// omits the key.
fn append_numbers(mut text: String, mut choose_value: impl FnMut(f64, f64) -> Option<f64>) -> String {
    for RuleLimit { key, range, is_integer } in list_rule_limits(&read_rules(&text).unwrap().1) {
        if let Some(value) = choose_value(*range.start(), *range.end())
            && !text.contains(&format!("\n{key} = "))
        {
            text += &format!("{key} = {}\n", if is_integer { value.round() } else { value });
        }
    }
    text
}

fn format_base_line(mode: Mode) -> String {
    format!("base = {:?}\n", mode.name())
}

/// Lists the keys that are not numbers in the printed file of `mode`, each with the values that its comment names.
fn list_choices(mode: Mode) -> Vec<(String, Vec<String>)> {
    let (text, mut table, mut choices) = (format_rules(mode), "", Vec::new());
    for (comment, line) in text.lines().zip(text.lines().skip(1)) {
        table = line.strip_prefix('[').and_then(|line| line.strip_suffix(']')).unwrap_or(table);
        let Some((name, value)) = line.split_once(" = ").filter(|_| !table.is_empty()) else { continue };
        let names = comment.split('"').skip(1).step_by(2);
        let values: Vec<_> = match value {
            "true" | "false" => vec!["true".into(), "false".into()],
            "[]" => names.map(|name| format!("[{name:?}]")).collect(),
            _ => names.map(|name| format!("{name:?}")).collect(),
        };
        choices.extend((!values.is_empty()).then(|| (format!("{table}.{name}"), values)));
    }
    choices
}

/// Draws an accepted file that changes the mechanics, flags and choices of `mode`.
fn draw_choices(rng: &mut Rng, mode: Mode) -> String {
    let (mut text, mutation_interval) = (format_base_line(mode), rng.u32(1..5));
    // The second pass adds the mechanics that need others, and the flags of those that `mode` lacks.
    for (key, values) in
        [mode, Mode::ALL[rng.u32(0..Mode::ALL.len() as u32) as usize]].into_iter().flat_map(list_choices)
    {
        let line = format!("{key} = {}\n", values[rng.u32(0..values.len() as u32) as usize]);
        if rng.u32(0..mutation_interval) == 0 && !text.contains(&format!("\n{key} = ")) {
            match read_rules(&(text.clone() + &line)) {
                Ok(_) => text += &line,
                Err(error) => assert!(error.message.contains("` needs `mechanics."), "{error}"),
            }
        }
    }
    text
}

/// Draws the rules of an accepted file that begins with `text`, biased towards their limits.
fn draw_rules(rng: &mut Rng, text: &str) -> Rules {
    let mutation_interval = rng.u32(4..30);
    let file = append_numbers(text.into(), |min, max| match rng.u32(0..mutation_interval) {
        0 => Some(min),
        1 => Some(max),
        2 => Some(min + (max - min) * rng.f64() * rng.f64()),
        _ => None,
    });
    match read_rules(&file) {
        Ok((_, rules)) => rules,
        Err(error) if error.message.starts_with("`expedition.first_sector` must be at most") => {
            draw_rules(rng, text)
        }
        Err(error) => panic!("{error} in\n{file}"),
    }
}

/// Plays random rules and returns the tick count. `slot_tick_budget` bounds the cost.
pub fn play_random_rules(seed: u64, slot_tick_budget: u32) -> u32 {
    let mut rng = Rng::with_seed(seed);
    let mode = Mode::ALL[rng.u32(0..Mode::ALL.len() as u32) as usize];
    let text = if rng.u32(0..3) == 0 { format_base_line(mode) } else { draw_choices(&mut rng, mode) };
    let rules = draw_rules(&mut rng, &text);
    let (uses_autopilot, max_ticks) = (rng.bool(), slot_tick_budget / (rules.asteroid.slots + 200));
    let pilot = |game: &_, held| {
        if uses_autopilot { compute_autopilot_controls(game) } else { randomize_controls(&mut rng, held) }
    };
    let game = play_checked(&rules, 1 + seed as usize % 2, seed, max_ticks, pilot);
    draw_game(&mut Canvas::new(Size { width: 64, height: 48 }), &View::new(&game), &game, Effects::ALL);
    game.tick
}

/// Plays a random expedition whose sectors need almost no ore, and returns the sector that it reaches.
fn play_random_short_sectors(seed: u64, slot_tick_budget: u32) -> u32 {
    let mut rng = Rng::with_seed(seed);
    let mut rules = draw_rules(&mut rng, &format_base_line(Mode::Expedition));
    rules.limits = LimitRules::NONE;
    let expedition = rules.expedition.as_mut().unwrap();
    (expedition.hull, expedition.first_sector) = (Hull::ALL[rng.u32(0..Hull::ALL.len() as u32) as usize], 1);
    (expedition.initial_ore, expedition.ore_growth) = (1, 0);
    (expedition.gate_distance, expedition.boss_health) = (200.0, rng.u32(1..30));
    (rules.ship.count, rules.asteroid.slots) = (99, rules.asteroid.slots.min(rng.u32(1..600)));
    let max_ticks = slot_tick_budget / (rules.asteroid.slots + 200);
    let game = play_checked(&rules, 1 + seed as usize % 2, seed, max_ticks, |game, _| {
        compute_autopilot_controls(game)
    });
    draw_game(&mut Canvas::new(Size { width: 64, height: 48 }), &View::new(&game), &game, Effects::ALL);
    game.wave
}

#[test]
fn random_expeditions_stay_valid_through_offers_gates_and_bosses() {
    let case_count = std::env::var("FUZZ_CASES").map_or(24, |count| count.parse().unwrap());
    let furthest_sector = (0..case_count).map(|seed| play_random_short_sectors(seed, 4_000_000)).max();
    assert!(furthest_sector > Some(8), "{furthest_sector:?}");
}

#[test]
fn the_maximum_of_every_key_fits_the_pool() {
    let every_mechanic = format_base_line(Mode::Expedition) + "mechanics.pickup = true\n";
    for text in Mode::ALL.map(format_base_line).into_iter().chain([every_mechanic]) {
        let rules = read_rules(&append_numbers(text, |_, max| Some(max))).unwrap().1;
        assert!((13_000..=POOL_SIZE).contains(&new_game(&rules, 2, 0).ranges.all().end));
    }
}

proptest! {
    #![proptest_config(crate::seeded(120))]
    #[test]
    fn invariants_hold_under_any_accepted_rules(seed: u64) {
        prop_assert!(play_random_rules(seed, 1_000_000) > 0);
    }
}
