//! The lines that `asteroids challenges` prints.

use crate::formats::goal::Measure;
use crate::formats::names;
use crate::formats::rule_file::Challenge;
use crate::modes::Mode;
use crate::sim::TICKS_PER_SECOND;
use serde::Serialize;
use serde_json::Number;
use std::io::{self, Write};

#[derive(Serialize)]
struct ChallengeLine<'a> {
    name: &'a str,
    title: &'a str,
    description: &'a str,
    #[serde(with = "names")]
    mode: Mode,
    seed: u64,
    #[serde(with = "names")]
    measure: Measure,
    bronze: Number,
    silver: Number,
    gold: Number,
}

/// Returns the thresholds in points or seconds. A whole number has no decimal point.
fn convert_thresholds(Challenge { goal, .. }: &Challenge) -> [Number; 3] {
    let divisor = if goal.measure.is_time() { TICKS_PER_SECOND } else { 1 };
    goal.thresholds.map(|threshold| {
        Number::from_f64(f64::from(threshold) / f64::from(divisor))
            .filter(|_| !threshold.is_multiple_of(divisor))
            .unwrap_or((threshold / divisor).into())
    })
}

pub fn write_challenge_json(output: &mut impl Write, challenge: &Challenge) -> io::Result<()> {
    let Challenge { mode, seed, goal, description, .. } = challenge;
    let ([bronze, silver, gold], measure) = (convert_thresholds(challenge), goal.measure);
    let (name, title) = (&goal.name, &goal.title);
    let line =
        ChallengeLine { name, title, description, mode: *mode, seed: *seed, measure, bronze, silver, gold };
    writeln!(output, "{}", serde_json::to_string(&line)?)
}

/// Writes the name, mode and description, and under the description the bronze, silver and gold thresholds.
pub fn write_challenge_row(output: &mut impl Write, challenge: &Challenge) -> io::Result<()> {
    let [bronze, silver, gold] = convert_thresholds(challenge);
    let (verb, unit) = match challenge.goal.measure {
        Measure::Score => ("score", "points"),
        Measure::SurvivalTime => ("survive", "s"),
        Measure::WinTime => ("win within", "s"),
    };
    writeln!(output, "{:16}{:12}{}", challenge.goal.name, challenge.mode.name(), challenge.description)?;
    writeln!(output, "{:28}{verb} {bronze}, {silver} or {gold} {unit}", "")
}
