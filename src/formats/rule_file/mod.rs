//! Rule files: a built-in rule set with some of its rules changed, and for a challenge a goal.

mod challenge;
mod fields;
mod mechanics;

pub use crate::formats::config::ConfigError;
pub use challenge::Challenge;

use crate::formats::config::{ConfigDocument, Field, Value, format_document};
use crate::modes::Mode;
use crate::sim::rules::{ExpeditionRules, Rules};
use challenge::GoalTable;
use mechanics::Mechanics;
use std::ops::RangeInclusive;

const HEADING: &str = "A rule set for Asteroids. Play it with `asteroids --rules FILE`.
Change any value, or leave its line out to keep the base mode's.
Times are seconds, rounded down to a 120th. Lengths are field units, and angles are degrees.";

/// The contents of a rule file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RuleFile {
    /// The mode that it changes.
    pub base: Mode,
    /// The resulting rules.
    pub rules: Rules,
    /// The challenge under those rules, if the file has a `[goal]` table.
    pub challenge: Option<Challenge>,
}

fn create_base_field(base: &mut Mode) -> Field<'_> {
    Field::new("base", "The mode that this changes", Value::Mode(base))
}

fn list_all_fields<'a>(
    base: &'a mut Mode,
    mechanics: &'a mut Mechanics,
    rules: &'a mut Rules,
) -> Vec<Field<'a>> {
    [create_base_field(base)]
        .into_iter()
        .chain(mechanics.list_fields())
        .chain(fields::list_fields(rules))
        .collect()
}

/// Formats the rules of `mode` as a file, with a comment on each key.
pub fn format_rules(mode: Mode) -> String {
    format_derived_rules(mode, *mode.rules())
}

/// Like [`format_rules`], for `rules` that a file derived from `base`.
pub(crate) fn format_derived_rules(mut base: Mode, mut rules: Rules) -> String {
    let mut mechanics = Mechanics::from_rules(&rules);
    format_document(HEADING, &list_all_fields(&mut base, &mut mechanics, &mut rules))
}

/// Parses a rule file into its base mode and its rules, without any goal.
pub fn read_rules(text: &str) -> Result<(Mode, Rules), ConfigError> {
    read_rule_file(text).map(|file| (file.base, file.rules))
}

/// Parses a rule file.
pub fn read_rule_file(text: &str) -> Result<RuleFile, ConfigError> {
    let document = ConfigDocument::parse(text)?;
    let mut base = read_base(&document)?;
    let mut mechanics = Mechanics::from_rules(base.rules());
    document.read_known_fields(&mut mechanics.list_fields())?;
    let (mut rules, mut goal) = (mechanics.apply_to(base.rules()), GoalTable::new(&document)?);

    let mut fields = list_all_fields(&mut base, &mut mechanics, &mut rules);
    fields.extend(goal.list_fields());
    let result = document.read_fields(&mut fields);
    let key_lines: Vec<_> = fields.into_iter().filter_map(|field| Some((field.key, field.line?))).collect();
    result.map_err(|error| find_missing_mechanic(&document, base, mechanics, error.line).unwrap_or(error))?;

    check_combinations(&rules).map_err(|(keys, message)| {
        let line = keys.into_iter().find_map(|key| find_line(&key_lines, key)).unwrap_or(1);
        ConfigError { line, message }
    })?;
    rules.swept_collisions = mechanics.has_swept_collisions(&rules, base.rules());
    Ok(RuleFile { base, rules, challenge: goal.into_challenge(base, &rules, &key_lines)? })
}

fn read_base(document: &ConfigDocument) -> Result<Mode, ConfigError> {
    let mut base = Mode::default();
    let mut base_field = create_base_field(&mut base);
    document.read_top_level_field(&mut base_field)?;
    if base_field.line.is_none() {
        let message = format!("the file must begin with `base = ` and {}", base_field.value.describe_range());
        return Err(ConfigError { line: 1, message });
    }
    Ok(base)
}

/// Returns the line of `key` in `key_lines`, which has each key that a file sets.
fn find_line(key_lines: &[(String, usize)], key: &str) -> Option<usize> {
    key_lines.iter().find(|(other, _)| other == key).map(|&(_, line)| line)
}

/// If a key on `line` exists only with another choice of mechanics, returns an error that names that choice.
fn find_missing_mechanic(
    document: &ConfigDocument,
    base: Mode,
    mechanics: Mechanics,
    line: usize,
) -> Option<ConfigError> {
    let mut current_rules = mechanics.apply_to(base.rules());
    let current_fields = fields::list_fields(&mut current_rules);
    mechanics.list_alternatives().into_iter().find_map(|(assignment, alternative)| {
        let mut rules = alternative.apply_to(base.rules());
        let mut fields = fields::list_fields(&mut rules);
        fields.retain(|field| current_fields.iter().all(|current| current.key != field.key));
        // A field's line is set even if its value is invalid.
        _ = document.read_known_fields(&mut fields);
        let Field { key, .. } = fields.into_iter().find(|field| field.line == Some(line))?;
        Some(ConfigError { line, message: format!("`{key}` needs `{assignment}`") })
    })
}

/// Fails if one rule needs another. The error has the keys of the two, and a message.
fn check_combinations(rules: &Rules) -> Result<(), ([&'static str; 2], String)> {
    const EXPEDITION: &str = "mechanics.expedition";
    let has_expedition = rules.expedition.is_some();
    let requirements = [
        (
            EXPEDITION,
            has_expedition && rules.waves().is_some(),
            "mechanics.supply",
            r#""belts""#,
            r#""waves""#,
        ),
        (EXPEDITION, has_expedition && rules.chain.is_none(), "mechanics.chain", "true", "false"),
        (
            EXPEDITION,
            has_expedition && rules.shield().is_none(),
            "mechanics.escape",
            r#""shield""#,
            r#""hyperspace""#,
        ),
        ("mechanics.versus", has_expedition && rules.versus.is_some(), EXPEDITION, "false", "true"),
        // A nova uses the chain's missile slots.
        (
            "mechanics.pickup",
            rules.pickup.is_some() && rules.chain.is_none(),
            "mechanics.chain",
            "true",
            "false",
        ),
    ];
    if let Some((dependent, _, key, expected, actual)) = requirements.into_iter().find(|row| row.1) {
        return Err(([key, dependent], format!("`{dependent}` needs `{key} = {expected}`, found {actual}")));
    }
    match rules.expedition {
        Some(ExpeditionRules { first_sector, sector_count, .. }) if first_sector > sector_count => {
            let keys @ [key, bound_key] = ["expedition.first_sector", "expedition.sectors"];
            Err((
                keys,
                format!("`{key}` must be at most `{bound_key}`, {sector_count}, found {first_sector}"),
            ))
        }
        _ => Ok(()),
    }
}

/// Validates deserialized `rules` against the rule-file ranges. Returns an error for the first field out of range.
pub(crate) fn check_rules(mut rules: Rules) -> Result<(), String> {
    check_combinations(&rules).map_err(|(_, message)| message)?;
    fields::list_fields(&mut rules).iter_mut().try_for_each(Field::check_range)
}

/// A numeric key of a rule file, and the values that it accepts.
#[derive(Clone, Debug, PartialEq)]
pub struct RuleLimit {
    /// The dotted key, such as `ship.radius`.
    pub key: String,
    /// The accepted range, in the file's units.
    pub range: RangeInclusive<f64>,
    /// Whether only integers are accepted.
    pub is_integer: bool,
}

/// Lists the numeric keys of a rule file that has the mechanics of `rules`, in the order of [`format_rules`].
pub fn list_rule_limits(rules: &Rules) -> Vec<RuleLimit> {
    fn widen<T: Copy + Into<f64>>(range: RangeInclusive<T>) -> RangeInclusive<f64> {
        (*range.start()).into()..=(*range.end()).into()
    }
    let to_limit = |Field { key, value, .. }| {
        let (range, is_integer) = match value {
            Value::Integer(_, range) | Value::OptionalInteger(_, range) => (widen(range), true),
            Value::SmallInteger(_, range) => (widen(range), true),
            Value::Number(_, range) | Value::OptionalNumber(_, range) => (widen(range), false),
            Value::Seconds(_, range) | Value::OptionalSeconds(_, range) => (range, false),
            _ => return None,
        };
        Some(RuleLimit { key, range, is_integer })
    };
    fields::list_fields(&mut rules.clone()).into_iter().filter_map(to_limit).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::modes::{ARCADE, CLASSIC};
    use std::collections::BTreeSet;

    fn get_error_message(text: &str) -> String {
        read_rules(text).unwrap_err().to_string()
    }

    #[test]
    fn every_mode_round_trips_through_its_rule_file() {
        for mode in Mode::ALL {
            assert_eq!(read_rules(&format_rules(mode)), Ok((mode, *mode.rules())));
            assert_eq!(check_rules(*mode.rules()), Ok(()));
        }
    }

    #[test]
    fn printed_rules_match_the_golden_files() {
        assert_eq!(format_rules(Mode::Classic), include_str!("../../../tests/golden/printed-classic.toml"));
        assert_eq!(format_rules(Mode::Arcade), include_str!("../../../tests/golden/printed-arcade.toml"));
        assert_eq!(format_rules(Mode::Swarm), include_str!("../../../tests/golden/printed-swarm.toml"));
    }

    /// Lists each scalar in the debug format of `rules` as its path and its value, so that no field can be missed.
    fn list_scalars(rules: &Rules) -> BTreeSet<(String, String)> {
        let (text, mut scalars) = (format!("{rules:#?}"), BTreeSet::new());
        // Each open line, and the number of its children so far.
        let mut parents: Vec<(String, usize)> = Vec::new();
        for line in text.lines().map(str::trim) {
            if line.starts_with(['}', ')', ']']) {
                parents.pop();
                continue;
            }
            let index = parents.last_mut().map_or(0, |(_, count)| std::mem::replace(count, *count + 1));
            let (name, value) =
                line.split_once(": ").map_or((index.to_string(), line), |(name, value)| (name.into(), value));
            let path = parents.last().map_or_default(|(parent, _)| format!("{parent}.{name}"));
            scalars.insert((path.clone(), value.into()));
            if value.ends_with(['{', '(', '[']) {
                parents.push((path, 0));
            }
        }
        scalars
    }

    /// Lists values for a field, of which at least one differs from its own.
    fn list_other_values(value: &Value) -> Vec<String> {
        match value {
            Value::Boolean(flag) => vec![(!**flag).to_string()],
            Value::Name(_, names) => names.iter().map(|name| format!("{name:?}")).collect(),
            Value::Hull(_) => vec!["'wasp'".into()],
            Value::Buttons(_) => vec!["['fire']".into()],
            _ => ["0", "1", "2", "777"].map(String::from).into(),
        }
    }

    #[test]
    fn every_rule_is_set_by_a_key_with_a_comment() {
        let prefixes = [
            "base = 'arcade'\nmechanics.chain = true\nmechanics.launch = 'scatter'\nlimits.time = 9",
            "base = 'expedition'\nmechanics.pickup = true\nmechanics.squadron = true",
            "base = 'versus'",
        ];
        let (mut expected_paths, mut changed_paths) = (BTreeSet::new(), BTreeSet::new());
        for prefix in prefixes {
            let (_, mut rules) = read_rules(prefix).unwrap();
            let (scalars, mut mechanics) = (list_scalars(&rules), Mechanics::from_rules(&rules));
            let leaves =
                scalars.iter().filter(|(_, value)| !value.ends_with(['{', '[']) && !value.ends_with('('));
            expected_paths.extend(leaves.map(|(path, _)| path.clone()));
            for field in mechanics.list_fields().into_iter().chain(fields::list_fields(&mut rules)) {
                assert!(!field.description.is_empty(), "{}", field.key);
                let other_lines = prefix.lines().filter(|line| !line.starts_with(&format!("{} ", field.key)));
                let other_lines = other_lines.collect::<Vec<_>>().join("\n");
                let mut changes = list_other_values(&field.value).into_iter().filter_map(|value| {
                    let (_, changed) = read_rules(&format!("{other_lines}\n{} = {value}", field.key)).ok()?;
                    let changed = list_scalars(&changed);
                    (changed != scalars).then_some(changed)
                });
                let Some(changed) = changes.next() else { continue };
                // A switch replaces a whole struct, which does not show that a key sets each field of it.
                let differences: Vec<_> =
                    scalars.difference(&changed).map(|(path, _)| path.clone()).collect();
                let is_kept = |path: &String| changed.iter().any(|(other, _)| other == path);
                let is_switch = field.key.starts_with("mechanics.");
                let is_parent_replaced =
                    |path: &String| differences.iter().any(|other| path.starts_with(&format!("{other}.")));
                changed_paths.extend(
                    differences
                        .iter()
                        .filter(|path| is_kept(path) && !(is_switch && is_parent_replaced(path)))
                        .cloned(),
                );
            }
        }
        // The presentation is no rule. It is not stored, and comes from the base mode.
        let unreachable: Vec<_> = expected_paths.difference(&changed_paths).collect();
        assert_eq!(unreachable, [".presentation.is_crowded", ".presentation.wave_label"]);
    }

    #[test]
    fn any_mode_becomes_any_other_through_its_printed_file() {
        for (base, mode) in Mode::ALL.into_iter().flat_map(|base| Mode::ALL.map(|mode| (base, mode))) {
            let collisions = if mode.rules().swept_collisions { "= 'swept'" } else { "= 'discrete'" };
            let text = format_derived_rules(base, *mode.rules()).replace("= \"auto\"", collisions);
            let expected = Rules { presentation: base.rules().presentation, ..*mode.rules() };
            assert_eq!(read_rules(&text), Ok((base, expected)));
        }
    }

    #[test]
    fn a_combination_that_cannot_work_names_both_keys() {
        for (text, expected) in [
            (
                "base = 'classic'\nmechanics.expedition = true",
                r#"line 2: `mechanics.expedition` needs `mechanics.supply = "belts"`, found "waves""#,
            ),
            (
                "base = 'expedition'\n[mechanics]\nescape = 'hyperspace'",
                r#"line 3: `mechanics.expedition` needs `mechanics.escape = "shield"`, found "hyperspace""#,
            ),
            (
                "base = 'expedition'\nmechanics.versus = true",
                "line 2: `mechanics.versus` needs `mechanics.expedition = false`, found true",
            ),
            (
                "base = 'versus'\ngoal.title = 'A'",
                "line 2: a challenge has one player, so it needs `mechanics.versus = false`, found true",
            ),
            (
                "base = 'swarm'\nmechanics.chain = false",
                "line 2: `mechanics.pickup` needs `mechanics.chain = true`, found false",
            ),
            (
                "base = 'expedition'\n[expedition]\nsectors = 3\nfirst_sector = 4",
                "line 4: `expedition.first_sector` must be at most `expedition.sectors`, 3, found 4",
            ),
            (
                "base = 'swarm'\n[waves]\ndelay = 1",
                r#"line 3: `waves.delay` needs `mechanics.supply = "waves"`"#,
            ),
            (
                "base = 'swarm'\nupgrades.ram = 99",
                "line 2: `upgrades.ram` needs `mechanics.expedition = true`",
            ),
        ] {
            assert_eq!(get_error_message(text), expected);
        }
    }

    #[test]
    fn a_file_overrides_any_subset_of_keys_with_integers_or_floats() {
        assert_eq!(read_rules("base = 'arcade'"), Ok((Mode::Arcade, ARCADE)));
        let mut expected = CLASSIC;
        (expected.ship.count, expected.ship.thrust, expected.missile.life_ticks) = (7, 300.0, 480);
        let text = "Base = \"Classic\"\r\n\r\nmissile.life = 4\r\n[Ship]\r\ncount = 7.0\r\nthrust = 300\r\n";
        assert_eq!(read_rules(text), Ok((Mode::Classic, expected)));
    }

    #[test]
    fn an_error_names_the_line_the_key_the_range_and_the_value() {
        assert_eq!(
            get_error_message("base = 'classic'\n[ship]\ncount = 0"),
            "line 3: `ship.count` must be a whole number from 1 to 99, found 0"
        );
        assert_eq!(
            get_error_message("base = 'classic'\nmissile.life = nan"),
            "line 2: `missile.life` must be from 0.05 to 60 seconds, found nan"
        );
        assert!(get_error_message("base = 'easy'").starts_with("line 1: `base` must be one of \"classic\""));
        assert!(
            get_error_message("ship.count = 3").starts_with("line 1: the file must begin with `base = `")
        );
    }

    #[test]
    fn a_misspelt_key_or_one_of_another_mode_is_an_error() {
        assert_eq!(
            get_error_message("base = 'classic'\n[ship]\nthurst = 9"),
            "line 3: there is no key `ship.thurst`; the nearest is `ship.thrust`"
        );
        assert_eq!(
            get_error_message("base = 'classic'\n[saucer.small]\npoints = 9"),
            "line 3: `saucer.small.points` needs `mechanics.small_saucer = true`"
        );
    }

    #[test]
    fn deserialized_rules_are_validated_against_the_same_limits() {
        let mut rules = CLASSIC;
        rules.asteroid.slots = 20_000;
        assert_eq!(
            check_rules(rules).unwrap_err(),
            "`asteroid.slots` must be a whole number from 1 to 12288, found 20000"
        );
    }

    #[test]
    fn expedition_keys_have_limits() {
        for (line, expected_message) in [
            ("tier = 0", "`expedition.tier` must be a whole number from 1 to 5, found 0"),
            ("tier = 257", "`expedition.tier` must be a whole number from 1 to 5, found 257"),
            ("sectors = 0", "`expedition.sectors` must be a whole number from 1 to 99, found 0"),
            ("seam_size = 4e9", "`expedition.seam_size` must be a whole number from 0 to 1000, found 4e9"),
            ("hull = 'bee'", "`expedition.hull` must be one of \"pioneer\", \"wasp\""),
        ] {
            let message = get_error_message(&format!("base = 'expedition'\n[expedition]\n{line}"));
            assert!(message.starts_with(&format!("line 3: {expected_message}")), "{message}");
        }
    }
}
