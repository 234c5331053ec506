//! The rows of the table: their targets, and how each is computed from runs.

use crate::cache::RunCache;
use crate::run::{Pilot, RunRecord, Scenario};
use asteroids::autopilot::{CardPolicy, Strategy};
use asteroids::sim::expedition::{Boss, Family, MAX_TIER};
use asteroids::sim::rules::Hull;
use std::ops::{Bound, RangeBounds};

const MIN_EXPOSURE_SECONDS: f32 = 0.5;
const SECTORS_PER_BOSS: usize = 4;

/// Rows that are measured together.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum RowGroup {
    /// The autopilot at tier 1: wins, duration, score, first chain and bosses.
    Autopilot,
    /// The autopilot at the highest tier.
    TopTier,
    /// The autopilot with a reaction delay, noisy aim and random cards.
    Novice,
    /// A pilot who parks, spins and fires.
    Parked,
    /// Detonating at a chosen seam, against at once.
    Seams,
    /// Each family of upgrades, and none.
    Builds,
    /// The tiers between the first and the highest.
    MiddleTiers,
    /// The other ships.
    Ships,
    /// Two autopilots.
    TwoPlayers,
    /// The deaths and spawns of the novice's runs, and of every other group that is measured.
    Fairness,
}

pub struct Row {
    pub label: String,
    pub target: String,
    pub measured: String,
    /// `None` for a row without a target.
    pub is_met: Option<bool>,
}

/// Returns a row that is met if `value` is in `target`, whose bounds are inclusive. With `..`, it has no target.
fn new_row(label: &str, value: f32, unit: &str, target: impl RangeBounds<f32>) -> Row {
    let target_text = match (target.start_bound(), target.end_bound()) {
        (Bound::Included(min), Bound::Included(max)) => format!("{min} to {max}{unit}"),
        (Bound::Included(min), _) => format!("at least {min}{unit}"),
        (_, Bound::Included(max)) => format!("at most {max}{unit}"),
        _ => String::new(),
    };
    let measured = if value.is_nan() {
        "no sample".into()
    } else {
        format!("{}{unit}", (value * 100.0).round() / 100.0)
    };
    let is_met = (!target_text.is_empty()).then(|| target.contains(&value));
    Row { label: label.into(), target: target_text, measured, is_met }
}

fn compute_percentage(runs: &[RunRecord], predicate: impl Fn(&RunRecord) -> bool) -> f32 {
    100.0 * runs.iter().filter(|run| predicate(run)).count() as f32 / runs.len() as f32
}

/// Returns NaN if there are no `values`.
fn compute_median(values: impl Iterator<Item = f32>) -> f32 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f32::total_cmp);
    values.len().checked_sub(1).map_or(f32::NAN, |last| values[last / 2].midpoint(values[last.div_ceil(2)]))
}

fn measure_wins(cache: &mut RunCache, label: &str, scenario: Scenario, target: impl RangeBounds<f32>) -> Row {
    new_row(label, compute_percentage(cache.get_runs(scenario), |run| run.is_won), "%", target)
}

fn new_autopilot_scenario(strategy: Strategy) -> Scenario {
    Scenario::new(Pilot::Autopilot(strategy))
}

pub fn measure_rows(cache: &mut RunCache, group: RowGroup) -> Vec<Row> {
    let autopilot = new_autopilot_scenario(Strategy::default());
    match group {
        RowGroup::Autopilot => measure_autopilot(cache.get_runs(autopilot)),
        RowGroup::TopTier => {
            let label = format!("Autopilot wins at tier {MAX_TIER}");
            vec![measure_wins(cache, &label, Scenario { tier: MAX_TIER, ..autopilot }, ..=30.0)]
        }
        RowGroup::Novice => measure_novice(cache.get_runs(Scenario::new(Pilot::Novice))),
        RowGroup::Parked => measure_parked(cache.get_runs(Scenario::new(Pilot::Parked))),
        RowGroup::Seams => measure_seams(cache),
        RowGroup::Builds => measure_builds(cache),
        RowGroup::MiddleTiers => (2..MAX_TIER)
            .map(|tier| {
                measure_wins(
                    cache,
                    &format!("Autopilot wins at tier {tier}"),
                    Scenario { tier, ..autopilot },
                    ..,
                )
            })
            .collect(),
        RowGroup::Ships => (Hull::ALL.into_iter().filter(|&hull| hull != autopilot.hull))
            .map(|hull| {
                let label = format!("Autopilot wins in the {}", hull.stats().label);
                measure_wins(cache, &label, Scenario { hull, ..autopilot }, ..)
            })
            .collect(),
        RowGroup::TwoPlayers => {
            vec![measure_wins(cache, "Two autopilots win", Scenario { player_count: 2, ..autopilot }, ..)]
        }
        RowGroup::Fairness => measure_fairness(cache),
    }
}

fn measure_autopilot(runs: &[RunRecord]) -> Vec<Row> {
    let wins = runs.iter().filter(|run| run.is_won);
    let compute_best_share = |run: &RunRecord| {
        let points = run.sectors.iter().map(|sector| sector.points as f32);
        100.0 * points.clone().fold(0.0, f32::max) / points.sum::<f32>()
    };
    let has_early_chain = |run: &RunRecord| {
        run.detonations
            .iter()
            .any(|detonation| detonation.end_seconds <= 60.0 && detonation.chain_size >= 200)
    };
    let (win_minutes, best_share) = (
        compute_median(wins.clone().map(|run| run.seconds / 60.0)),
        compute_median(wins.clone().map(compute_best_share)),
    );
    let mut rows = vec![
        new_row("Autopilot wins at tier 1", compute_percentage(runs, |run| run.is_won), "%", 70.0..),
        new_row("Median duration of a win", win_minutes, " min", 12.0..=16.0),
        new_row("Median share of a win's score from its best sector", best_share, "%", ..=30.0),
        new_row(
            "Runs with a chain of 200 in the first minute",
            compute_percentage(runs, has_early_chain),
            "%",
            80.0..,
        ),
    ];
    for boss in Boss::ALL {
        let fights = wins.clone().map(|run| run.sectors[SECTORS_PER_BOSS * (boss as usize + 1) - 1]);
        let seconds = compute_median(fights.clone().map(|fight| fight.boss_seconds));
        let detonation_count = compute_median(fights.map(|fight| fight.boss_detonation_count as f32));
        rows.push(new_row(
            &format!("Median fight with {}", boss.label()),
            seconds.round(),
            " s",
            40.0..=70.0,
        ));
        rows.push(new_row("Median detonations in that fight", detonation_count, "", ..));
    }
    rows
}

fn measure_novice(runs: &[RunRecord]) -> Vec<Row> {
    let last_sector = compute_median(runs.iter().map(|run| run.sectors.len() as f32));
    vec![
        new_row(
            "Novice's game outlasts the first minute",
            compute_percentage(runs, |run| run.seconds > 60.0),
            "%",
            95.0..,
        ),
        new_row("Novice's median last sector", last_sector, "", 5.0..),
        new_row("Novice wins", compute_percentage(runs, |run| run.is_won), "%", 5.0..=30.0),
    ]
}

fn measure_parked(runs: &[RunRecord]) -> Vec<Row> {
    let last_sector = runs.iter().map(|run| run.sectors.len() as f32).fold(0.0, f32::max);
    vec![
        new_row("Parked pilot's furthest sector", last_sector, "", ..=2.0),
        new_row("Parked pilot's games that end", compute_percentage(runs, |run| run.is_over), "%", 100.0..),
    ]
}

fn measure_seams(cache: &mut RunCache) -> Vec<Row> {
    let [chosen_size, immediate_size] = [false, true].map(|detonates_at_once| {
        let runs =
            cache.get_runs(new_autopilot_scenario(Strategy { detonates_at_once, ..Strategy::default() }));
        compute_median(
            runs.iter().flat_map(|run| &run.detonations).map(|detonation| detonation.chain_size as f32),
        )
    });
    let label = format!("Median chain at a chosen seam ({chosen_size}) over that at once ({immediate_size})");
    vec![new_row(&label, chosen_size / immediate_size, "×", 3.0..)]
}

fn measure_builds(cache: &mut RunCache) -> Vec<Row> {
    let mut rows = Vec::from(Family::ALL.map(|family| {
        let scenario = new_autopilot_scenario(Strategy {
            card_policy: CardPolicy::Prefer(family),
            ..Strategy::default()
        });
        measure_wins(
            cache,
            &format!("Autopilot wins preferring {} upgrades", family.label()),
            scenario,
            40.0..,
        )
    }));
    let scenario = Scenario { offers_upgrades: false, ..new_autopilot_scenario(Strategy::default()) };
    rows.push(measure_wins(cache, "Autopilot wins with no upgrades", scenario, ..=5.0));
    rows
}

fn measure_fairness(cache: &mut RunCache) -> Vec<Row> {
    cache.get_runs(Scenario::new(Pilot::Novice));
    let deaths: Vec<_> = cache.iter_runs().flat_map(|run| &run.fairness.deaths).collect();
    let unfair_deaths: Vec<_> =
        deaths.iter().filter(|death| death.exposure_seconds < MIN_EXPOSURE_SECONDS).collect();
    for death in &unfair_deaths {
        eprintln!(
            "unfair death in sector {}: {:?} ({:?}) was exposed for {:.2} s, expected at least {MIN_EXPOSURE_SECONDS} s",
            death.sector, death.cause.kind, death.cause.kind_data, death.exposure_seconds
        );
    }
    let label = format!(
        "Deaths, of {}, whose cause was in view or announced for under {MIN_EXPOSURE_SECONDS} s",
        deaths.len()
    );
    let near_spawn_count: u32 = cache.iter_runs().map(|run| run.fairness.near_spawn_count).sum();
    let endless_count = cache.iter_runs().filter(|run| !run.is_over).count();
    vec![
        new_row(&label, unfair_deaths.len() as f32, "", ..=0.0),
        new_row(
            "Unannounced hazards spawned within 200 units of a ship",
            near_spawn_count as f32,
            "",
            ..=0.0,
        ),
        new_row(
            &format!("Games, of {}, that did not end", cache.iter_runs().count()),
            endless_count as f32,
            "",
            ..=0.0,
        ),
    ]
}
