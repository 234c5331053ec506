//! `asteroids scores`.

use super::error::Error;
use crate::desktop::storage::paths::get_scores_path;
use crate::desktop::storage::score_file::read_scores;
use crate::formats::scores::{RunResult, ScoreEntry};
use crate::platform::directories::AppDirectories;
use crate::platform::log_to_stderr;
use std::io::{Write, stdout};

pub fn run_scores_command(json: bool) -> Result<(), Error> {
    let path = get_scores_path(&AppDirectories::find()?);
    let mut output = stdout().lock();
    let scores = read_scores(&path).map_err(|error| Error::Scores(path.clone(), error))?;
    for error in scores.invalid_entries() {
        log_to_stderr(format_args!("{}: {error}", path.display()));
    }
    if scores.entries().is_empty() && scores.invalid_entries().is_empty() && !json {
        log_to_stderr("there are no high scores yet");
    }
    for (table_index, table) in scores.entries().chunk_by(|a, b| a.table == b.table).enumerate() {
        let wave_label = table[0].table.mode.rules().presentation.wave_label;
        if !json {
            writeln!(output, "{}{}", if table_index > 0 { "\n" } else { "" }, table[0].table)?;
        }
        for (rank, entry @ ScoreEntry { initials, score, wave, date, run, .. }) in (1..).zip(table) {
            if json {
                writeln!(output, "{}", entry.to_json())?;
            } else {
                let run = run.map_or_default(format_run);
                writeln!(output, "{rank:>3}  {initials}  {score:>9}  {wave_label} {wave:<3} {date}{run}")?;
            }
        }
    }
    Ok(())
}

fn format_run(RunResult { tier, hull, won }: RunResult) -> String {
    let columns = format!("  tier {tier}  {:<7}  {}", hull.stats().label, if won { "won" } else { "" });
    columns.trim_end().into()
}
