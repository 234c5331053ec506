//! The daily expedition.

use asteroids::autopilot::compute_autopilot_controls;
use asteroids::challenges::{create_daily_header, find_daily_date, get_daily_hull, get_daily_twist};
use asteroids::formats::replay::{KeyLayout, Recorder, ReplayHeader};
use asteroids::modes::EXPEDITION;
use asteroids::sim::expedition::get_ore_fraction;
use asteroids::sim::{Rules, step, to_ticks};
use jiff::civil::{Date, date};
use std::collections::BTreeSet;

const TWIST_COUNT: usize = 13;

fn list_dates(day_count: usize) -> impl Iterator<Item = Date> {
    std::iter::successors(Some(date(2027, 1, 1)), |date| date.tomorrow().ok()).take(day_count)
}

/// Each line has the CRC-32 of the stored header, which covers every rule.
#[test]
fn each_days_game_matches_the_golden_file() {
    let other_dates = [date(1969, 12, 31), date(2028, 2, 29), date(2100, 3, 1), Date::MAX];
    let format_line = |date| {
        let header = create_daily_header(date);
        let recorder = Recorder::new(&header);
        let crc = u32::from_le_bytes(*recorder.as_bytes().last_chunk().unwrap());
        let (hull, twist) = (get_daily_hull(date).stats().label, get_daily_twist(date).label);
        format!("{date} {} {crc:08x} {hull} {twist}\n", header.seed)
    };
    let actual: String = list_dates(TWIST_COUNT).chain(other_dates).map(format_line).collect();
    assert_eq!(
        actual.lines().collect::<Vec<_>>(),
        include_str!("../golden/daily.txt").lines().collect::<Vec<_>>()
    );
}

#[test]
fn every_twist_meets_every_ship_and_no_seed_repeats() {
    let day_count = 4 * TWIST_COUNT;
    let pairs = list_dates(day_count).map(|date| (get_daily_twist(date).label, get_daily_hull(date)));
    let seeds = list_dates(day_count).map(|date| create_daily_header(date).seed);
    assert_eq!([BTreeSet::from_iter(pairs).len(), BTreeSet::from_iter(seeds).len()], [day_count; 2]);
}

#[test]
fn only_that_days_game_has_its_date() {
    let (day, next_day) = (date(2027, 1, 5), date(2027, 1, 6));
    let header = create_daily_header(day);
    assert!(!header.ranked);
    assert_eq!(find_daily_date(&ReplayHeader { layout: KeyLayout::Arrows, ..header }), Some(day));
    let mut rules = header.rules;
    rules.ship.count += 1;
    for edited in [
        ReplayHeader { rules, ..header },
        ReplayHeader { seed: header.seed + 1, ..header },
        ReplayHeader { players: 2, ..header },
        ReplayHeader { daily: Some(next_day), ..header },
        ReplayHeader { daily: None, ..header },
    ] {
        assert_eq!(find_daily_date(&edited), None);
    }
}

/// Asserts that the autopilot, with each twist, earns `ore_fraction` of its first sector within `max_seconds`.
fn assert_twists_are_playable(day_count: usize, ore_fraction: f32, max_seconds: f64) {
    for date in list_dates(day_count) {
        let (header, twist) = (create_daily_header(date), get_daily_twist(date));
        let mut plain_rules: Rules = EXPEDITION;
        plain_rules.expedition.as_mut().unwrap().hull = get_daily_hull(date);
        assert_ne!(header.rules, plain_rules);
        let mut game = header.create_game();
        while get_ore_fraction(&game) < ore_fraction {
            assert!(!game.over && game.tick < to_ticks(max_seconds), "{date}: {}", twist.label);
            let controls = compute_autopilot_controls(&game);
            step(&mut game, controls);
        }
    }
}

#[test]
fn the_autopilot_earns_the_first_offer_with_each_twist() {
    assert_twists_are_playable(TWIST_COUNT, 0.5, 60.0);
}

#[test]
#[ignore = "takes ten times as long as the short form"]
fn the_autopilot_fills_the_first_ore_meter_with_each_twist_and_ship() {
    assert_twists_are_playable(4 * TWIST_COUNT, 1.0, 150.0);
}
