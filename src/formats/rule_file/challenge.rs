//! The `[goal]` table, which makes a rule file a challenge.

use super::{ConfigError, find_line};
use crate::formats::config::{ConfigDocument, Field, Value};
use crate::formats::goal::{Goal, Measure, Medal};
use crate::formats::names::StoredName;
use crate::formats::replay::ReplayHeader;
use crate::modes::Mode;
use crate::sim::{Rules, can_be_won};
use arrayvec::ArrayString;

const MAX_DESCRIPTION_BYTES: usize = 80;

/// A game for one player, with fixed rules and seed, and a goal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Challenge {
    /// The mode that its rules are based on.
    pub mode: Mode,
    /// Its rules.
    pub rules: Rules,
    /// The seed of every attempt.
    pub seed: u64,
    /// Its name, its title and its medals.
    pub goal: Goal,
    /// What to do, in one line.
    pub description: ArrayString<MAX_DESCRIPTION_BYTES>,
}

impl Challenge {
    /// Returns the header of an attempt.
    pub fn create_header(&self) -> ReplayHeader {
        ReplayHeader {
            rules: self.rules,
            goal: Some(self.goal),
            ..ReplayHeader::new(self.mode, 1, self.seed)
        }
    }
}

/// The variables of the `[goal]` table.
#[derive(Default)]
pub(super) struct GoalTable {
    name: String,
    title: String,
    description: String,
    seed: u64,
    measure: Measure,
    thresholds: [u32; 3],
}

impl GoalTable {
    /// Reads the measure, on which the type of the thresholds depends.
    pub fn new(document: &ConfigDocument) -> Result<Self, ConfigError> {
        let mut table = Self { name: "custom".into(), ..Self::default() };
        document.read_known_fields(&mut [create_measure_field(&mut table.measure)])?;
        Ok(table)
    }

    pub fn list_fields(&mut self) -> Vec<Field<'_>> {
        let (goal, is_time) = (Goal::default(), self.measure.is_time());
        let mut fields = vec![
            Field::new("goal.name", "", Value::Text(&mut self.name, goal.name.capacity())),
            Field::new("goal.title", "", Value::Text(&mut self.title, goal.title.capacity())),
            Field::new("goal.description", "", Value::Text(&mut self.description, MAX_DESCRIPTION_BYTES)),
            Field::new("goal.seed", "", Value::LargeInteger(&mut self.seed)),
            create_measure_field(&mut self.measure),
        ];
        fields.extend(Medal::ALL.into_iter().zip(&mut self.thresholds).map(|(medal, threshold)| {
            let value = if is_time {
                Value::Seconds(threshold, 1.0..=3600.0)
            } else {
                Value::Integer(threshold, 1..=1_000_000_000)
            };
            Field::new(format_medal_key(medal), "", value)
        }));
        fields
    }

    /// Returns the challenge, or `None` if `key_lines`, the keys of the file, has none of this table's.
    pub fn into_challenge(
        mut self,
        mode: Mode,
        rules: &Rules,
        key_lines: &[(String, usize)],
    ) -> Result<Option<Challenge>, ConfigError> {
        let Some(&(_, line)) = key_lines.iter().find(|(key, _)| key.starts_with("goal.")) else {
            return Ok(None);
        };
        if rules.versus.is_some() {
            let message = "a challenge has one player, so it needs `mechanics.versus = false`, found true";
            return Err(ConfigError { line, message: message.into() });
        }
        let is_missing =
            |field: &Field| field.key != "goal.name" && find_line(key_lines, &field.key).is_none();
        if let Some(Field { key, value, .. }) = self.list_fields().into_iter().find(is_missing) {
            let message = format!("the key `{key}` is missing; it must be {}", value.describe_range());
            return Err(ConfigError { line, message });
        }
        self.check_goal(rules).map_err(|(key, message)| ConfigError {
            line: find_line(key_lines, &key).unwrap_or(line),
            message: format!("`{key}` {message}"),
        })?;
        let Self { name, title, description, seed, measure, thresholds } = self;
        let goal = Goal { name: to_inline_text(&name), title: to_inline_text(&title), measure, thresholds };
        Ok(Some(Challenge { mode, rules: *rules, seed, goal, description: to_inline_text(&description) }))
    }

    /// Fails with a key and a message if a medal cannot be earned, or can be earned by waiting.
    fn check_goal(&self, rules: &Rules) -> Result<(), (String, String)> {
        let (measure, thresholds) = (self.measure, self.thresholds);
        let format_threshold = |mut threshold: u32| match measure {
            Measure::Score => threshold.to_string(),
            _ => Value::Seconds(&mut threshold, 0.0..=0.0).to_toml().to_string(),
        };
        for [lower, higher] in Medal::ALL.array_windows() {
            let [bound, actual] = [lower, higher].map(|&medal| thresholds[medal as usize]);
            if !measure.is_at_least(actual.into(), bound.into()) {
                let relation = if measure == Measure::WinTime { "at most" } else { "at least" };
                let [bound, actual] = [bound, actual].map(format_threshold);
                let message =
                    format!("must be {relation} `{}`, {bound}, found {actual}", format_medal_key(*lower));
                return Err((format_medal_key(*higher), message));
            }
        }
        let gold = thresholds[Medal::Gold as usize];
        let requirement = match measure {
            Measure::WinTime if !can_be_won(rules) => {
                "`limits.win_score` or `limits.win_wave`, found neither"
            }
            Measure::SurvivalTime if rules.expedition.is_some_and(|rules| rules.offers_upgrades) => {
                "`expedition.upgrades = false`, because time passes during an offer; found true"
            }
            Measure::SurvivalTime
                if let Some(limit) = rules.limits.time_ticks.filter(|&limit| limit < gold) =>
            {
                let [limit, gold] = [limit, gold].map(format_threshold);
                return Err((
                    "goal.gold".into(),
                    format!("must be at most `limits.time`, {limit}, found {gold}"),
                ));
            }
            _ => return Ok(()),
        };
        Err(("goal.measure".into(), format!("is {:?}, which needs {requirement}", measure.to_stored_name())))
    }
}

fn create_measure_field(measure: &mut Measure) -> Field<'_> {
    Field::new("goal.measure", "", Value::Measure(measure))
}

fn format_medal_key(medal: Medal) -> String {
    format!("goal.{}", medal.to_stored_name())
}

fn to_inline_text<const CAPACITY: usize>(text: &str) -> ArrayString<CAPACITY> {
    ArrayString::from(text).expect("the field's range is the capacity")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::rule_file::read_rule_file;

    const SAMPLE: &str = "base = 'arcade'
limits.time = 60
[Goal]
title = ' Rock #1, Café '
description = \"Don't Stop\" # A comment
seed = 7
measure = 'Seconds_Survived'
bronze = 10
silver = 20.5
gold = 60
";

    #[test]
    fn text_keeps_its_case_and_seconds_become_ticks() {
        let Challenge { mode, seed, goal, description, .. } =
            read_rule_file(SAMPLE).unwrap().challenge.unwrap();
        assert_eq!([&*goal.name, &goal.title, &description], ["custom", "Rock #1, Café", "Don't Stop"]);
        assert_eq!((mode, seed, goal.measure), (Mode::Arcade, 7, Measure::SurvivalTime));
        assert_eq!(goal.thresholds, [1200, 2460, 7200]);
    }

    #[test]
    fn a_file_without_a_goal_is_no_challenge() {
        assert_eq!(read_rule_file("base = 'arcade'\nlimits.time = 60").unwrap().challenge, None);
    }

    #[test]
    fn an_invalid_goal_is_an_error_that_names_its_line() {
        for (old, new, expected) in [
            ("seed = 7\n", "", "line 4: the key `goal.seed` is missing; it must be a whole number from 0"),
            (
                "' Rock #1, Café '",
                "''",
                "line 4: `goal.title` must be one line of 1 to 32 bytes in quotes, found ''",
            ),
            (
                "Rock #1",
                "A title that is far too long",
                "line 4: `goal.title` must be one line of 1 to 32 bytes",
            ),
            ("Don't", "\\u001b", "line 5: `goal.description` must be one line of 1 to 80 bytes"),
            (
                "Seconds_Survived",
                "time",
                "line 7: `goal.measure` must be one of \"score\", \"seconds_survived\"",
            ),
            (
                "Seconds_Survived",
                "score",
                "line 9: `goal.silver` must be a whole number from 1 to 1000000000, found 20.5",
            ),
            ("20.5", "9", "line 9: `goal.silver` must be at least `goal.bronze`, 10.0, found 9.0"),
            (
                "Seconds_Survived",
                "seconds_to_win",
                "line 9: `goal.silver` must be at most `goal.bronze`, 10.0, found 20.5",
            ),
            (
                "gold = 60",
                "gold = 61",
                "line 10: `goal.gold` must be at most `limits.time`, 60.0, found 61.0",
            ),
            (
                "arcade",
                "expedition",
                "line 7: `goal.measure` is \"seconds_survived\", which needs `expedition.upgrades = false`",
            ),
            (
                "Seconds_Survived'\nbronze = 10\nsilver = 20.5",
                "seconds_to_win'\nbronze = 60\nsilver = 60",
                "line 7: `goal.measure` is \"seconds_to_win\", which needs `limits.win_score` or `limits.win_wave`",
            ),
        ] {
            let message = read_rule_file(&SAMPLE.replace(old, new)).unwrap_err().to_string();
            assert!(message.starts_with(expected), "{message}");
        }
    }
}
