//! The daily expedition: a UTC date decides its seed, its ship and one twist.
//!
//! A day's game is the same in every release, so nothing here changes. A new twist needs a date from which it applies.

use crate::formats::replay::ReplayHeader;
use crate::formats::rule_file::read_rules;
use crate::sim::Random;
use crate::sim::rules::Hull;
use jiff::civil::Date;

const HULLS: [Hull; 4] = [Hull::Pioneer, Hull::Wasp, Hull::Bulwark, Hull::Sapper];

/// One day's change to the rules of an expedition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DailyTwist {
    /// Its name on the screen.
    pub label: &'static str,
    /// What it changes, in one line.
    pub summary: &'static str,
    /// The lines of a rule file.
    rule_lines: &'static [&'static str],
}

/// The days take these in turn. The count is coprime with 4 and 7, so each meets every ship and every weekday.
pub(super) const TWISTS: [DailyTwist; 13] = [
    DailyTwist {
        label: "Powder keg",
        summary: "volatile rocks are everywhere, so chains run beyond their seams",
        rule_lines: &["belts.volatile_share = 0.1", "belts.later_volatile_share = 0.1"],
    },
    DailyTwist {
        label: "Glass cannon",
        summary: "only two ships, but a wide, piercing gun from the start",
        rule_lines: &["ship.count = 2", "upgrades = { spread = 2, pierce = 2, rear_gun = 1 }"],
    },
    DailyTwist {
        label: "Ice",
        summary: "no drag: the ship slows only when you thrust against it",
        rule_lines: &["ship.drag = 0"],
    },
    DailyTwist {
        label: "Boss rush",
        summary: "three sectors, each with a boss, and a head start on your build",
        rule_lines: &[
            "expedition = { sectors = 3, boss_health = 130 }",
            "upgrades = { spread = 1, drone = 1, wide_bursts = 1, plating = 1 }",
        ],
    },
    DailyTwist {
        label: "Rush hour",
        summary: "the rocks fly twice as fast",
        rule_lines: &["belts = { speed = 72, speed_growth = 0.08 }"],
    },
    DailyTwist {
        label: "Hair trigger",
        summary: "the detonator charges three times as fast",
        rule_lines: &["detonator.kills = 12"],
    },
    DailyTwist {
        label: "Saucer raid",
        summary: "squadrons of saucers attack, and drop pickups",
        rule_lines: &[
            "mechanics = { squadron = true, pickup = true }",
            "saucer = { slots = 4, squadron.growth = 0.3 }",
            "pickup = { saucer_share = 1, chain_size = 200 }",
        ],
    },
    DailyTwist {
        label: "Giants",
        summary: "fewer rocks, each nearly twice the size",
        rule_lines: &[
            "asteroid = { large.radius = 54, medium.radius = 29, small.radius = 15 }",
            "belts.population = 2000",
        ],
    },
    DailyTwist {
        label: "Escort",
        summary: "no gun: three drones and a ring of blades fight for you",
        rule_lines: &["limits.disabled_buttons = ['fire']", "upgrades = { drone = 3, blades = 2 }"],
    },
    DailyTwist {
        label: "Deep start",
        summary: "begin in sector 7, with a ship that someone else built",
        rule_lines: &[
            "expedition.first_sector = 7",
            "upgrades = { spread = 2, pierce = 1, homing = 1, drone = 2, blades = 1, wide_bursts = 2, arc = 1, plating = 2 }",
        ],
    },
    DailyTwist {
        label: "Long shot",
        summary: "shots and a narrow detonator reach twice as far",
        rule_lines: &["missile.life = 1.1", "detonator = { range = 840, half_angle = 11 }"],
    },
    DailyTwist {
        label: "Sprint",
        summary: "half the ore opens a gate, and pressure rises twice as fast",
        rule_lines: &["expedition = { first_ore = 310, ore_growth = 55, pressure_time = 30 }"],
    },
    DailyTwist {
        label: "Wrecking ball",
        summary: "a huge shield that recharges in five seconds, and rams",
        rule_lines: &["shield = { radius = 60, recharge = 5 }", "upgrades.ram = 2"],
    },
];

/// Returns the days from 1970-01-01 to `date`.
fn count_days(date: Date) -> i64 {
    date.duration_since(Date::constant(1970, 1, 1)).as_hours() / 24
}

/// Returns the element of `items` whose turn it is on `date`.
fn select_for_date<T>(items: &[T], date: Date) -> &T {
    &items[count_days(date).rem_euclid(items.len() as i64) as usize]
}

/// Returns the twist of `date`. It does not allocate.
pub fn get_daily_twist(date: Date) -> &'static DailyTwist {
    select_for_date(&TWISTS, date)
}

/// Returns the ship of `date`. It does not allocate.
pub fn get_daily_hull(date: Date) -> Hull {
    *select_for_date(&HULLS, date)
}

/// Returns the header of the expedition of `date`, for one player.
pub fn create_daily_header(date: Date) -> ReplayHeader {
    let text = format!("base = 'expedition'\n{}", get_daily_twist(date).rule_lines.join("\n"));
    let (mode, mut rules) = read_rules(&text).expect("each twist is a valid rule file");
    rules.expedition.iter_mut().for_each(|rules| rules.hull = get_daily_hull(date));
    let seed = Random::with_seed(count_days(date).cast_unsigned()).draw_u32(..);
    ReplayHeader { rules, daily: Some(date), ..ReplayHeader::new(mode, 1, seed.into()) }
}

/// Returns the date in `header`, if the rest of it is that day's game. The key layout may be any.
pub fn find_daily_date(header: &ReplayHeader) -> Option<Date> {
    header.daily.filter(|&date| super::is_same_game(header, &create_daily_header(date)))
}
