//! The arguments and value parsers that commands share.

use super::error::Error;
use crate::app::GameOverrides;
use crate::autopilot::Strength;
use crate::challenges::{BUILTIN_CHALLENGES, BuiltinChallenge, find_builtin_challenge};
use crate::desktop::get_utc_date;
use crate::formats::names::StoredName;
use crate::formats::rule_file::read_rule_file;
use crate::modes::Mode;
use crate::platform::files::read_text;
use crate::raster::{MAX_SIDE, Size};
use crate::sim::expedition::MAX_TIER;
use crate::sim::rules::{Hull, Rules};
use crate::sim::{count_required_players, to_ticks};
use clap::builder::{PathBufValueParser, PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::value_parser;
use jiff::civil::Date;
use std::path::PathBuf;

/// The upper limit of every argument in seconds. Its tick count fits in a `u32`.
const MAX_SECONDS: f64 = 1e6;
/// The arguments whose values a challenge or a daily expedition decides.
const CUSTOM_GAME_ARGS: [&str; 8] = ["mode", "rules", "seed", "ships", "players", "partner", "tier", "hull"];

#[derive(clap::Args)]
pub struct ExpeditionArgs {
    /// An expedition's difficulty, from 1 to 5
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=i64::from(MAX_TIER)))]
    pub tier: Option<u8>,
    /// An expedition's ship
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = create_name_parser(get_hull_help))]
    pub hull: Option<Hull>,
}

impl ExpeditionArgs {
    fn find_given_option(&self) -> Option<&'static str> {
        self.tier.map(|_| "--tier").or(self.hull.map(|_| "--hull"))
    }

    /// Returns `--tier` and `--hull`. Fails if either is given and `selection` has no expedition rules.
    pub fn create_overrides(&self, selection: Option<(Mode, Rules)>) -> Result<GameOverrides, Error> {
        if let Some(option) = self.find_given_option()
            && selection.is_none_or(|(_, rules)| rules.expedition.is_none())
        {
            let actual = match selection {
                None => "no mode",
                Some((mode, _)) if mode.rules().expedition.is_some() => "`mechanics.expedition = false`",
                Some((mode, _)) => mode.name(),
            };
            return Err(Error::Usage(format!("{option} needs --mode expedition, found {actual}")));
        }
        Ok(GameOverrides { tier: self.tier, hull: self.hull, ..GameOverrides::default() })
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Game")]
pub struct GameArgs {
    /// The rule set
    #[arg(long, ignore_case = true, value_parser = create_name_parser(get_mode_help))]
    pub mode: Option<Mode>,
    /// A file of rules, as `asteroids rules` prints them
    #[arg(long, value_name = "FILE", conflicts_with = "mode")]
    pub rules: Option<PathBuf>,
    /// The same seed and controls give the same game [default: random]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// The ships to start with, from 1 to 99
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=99))]
    pub ships: Option<u32>,
    /// 1 or 2
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=2))]
    pub players: Option<u32>,
    /// The autopilot flies the second ship, as a teammate or in versus as the opponent
    #[arg(long, value_name = "STRENGTH", conflicts_with = "players", ignore_case = true)]
    #[arg(value_parser = create_partner_parser())]
    pub partner: Option<Strength>,
    #[command(flatten)]
    pub expedition: ExpeditionArgs,
    /// A built-in challenge, as `asteroids challenges` lists them
    #[arg(long, value_name = "NAME", conflicts_with_all = CUSTOM_GAME_ARGS)]
    #[arg(ignore_case = true, hide_possible_values = true, value_parser = create_challenge_parser())]
    pub challenge: Option<BuiltinChallenge>,
    /// The daily expedition of a UTC date [default: today]
    #[arg(long, value_name = "YYYY-MM-DD", conflicts_with_all = CUSTOM_GAME_ARGS, conflicts_with = "challenge")]
    #[arg(value_parser = parse_date)]
    pub daily: Option<Option<Date>>,
}

impl GameArgs {
    /// Reads the `--rules` file, if any, and combines it with the options that override its rules.
    pub fn load_overrides(&self) -> Result<GameOverrides, Error> {
        if let Some(builtin) = self.challenge {
            return Ok(GameOverrides::from_challenge(builtin.load()));
        }
        if let Some(date) = self.daily {
            return Ok(GameOverrides::from_daily(date.unwrap_or_else(get_utc_date)));
        }
        let load_rule_file = |path: &PathBuf| {
            let text = read_text(path).map_err(|error| Error::Read(path.clone(), error))?;
            read_rule_file(&text).map_err(|error| Error::Rules(path.clone(), error))
        };
        let file = self.rules.as_ref().map(load_rule_file).transpose()?;
        if let Some(challenge) = file.and_then(|file| file.challenge) {
            return self.check_no_rule_options().map(|()| GameOverrides::from_challenge(challenge));
        }
        let rules = file.map(|file| (file.base, file.rules));
        let selection = self.select_rules(rules);
        selection.map_or(Ok(()), |(_, rules)| self.check_versus_options(&rules))?;
        let overrides = self.expedition.create_overrides(selection)?;
        Ok(GameOverrides { rules, seed: self.seed, ships: self.ships, partner: self.partner, ..overrides })
    }

    /// Returns `file_rules`, or else the rules of `--mode`.
    pub fn select_rules(&self, file_rules: Option<(Mode, Rules)>) -> Option<(Mode, Rules)> {
        file_rules.or(self.mode.map(|mode| (mode, *mode.rules())))
    }

    /// Fails if `rules` are those of a match, and `--players` or `--ships` contradicts them.
    fn check_versus_options(&self, rules: &Rules) -> Result<(), Error> {
        let required_count = count_required_players(rules) as u32;
        let message = match (self.players, self.ships) {
            (Some(count), _) if count < required_count => format!(
                "versus needs --players {required_count}, found {count}; to play alone, use --partner auto"
            ),
            (_, Some(_)) if rules.versus.is_some() => {
                "--ships cannot be used in versus, where ships are unlimited".into()
            }
            _ => return Ok(()),
        };
        Err(Error::Usage(message))
    }

    /// Fails if an option would change the game that a challenge file defines.
    fn check_no_rule_options(&self) -> Result<(), Error> {
        let options = [
            self.seed.map(|_| "--seed"),
            self.ships.map(|_| "--ships"),
            self.players.map(|_| "--players"),
            self.partner.map(|_| "--partner"),
            self.expedition.find_given_option(),
        ];
        options.into_iter().flatten().next().map_or(Ok(()), |option| {
            Err(Error::Usage(format!("{option} cannot be used with a --rules file that has a [goal] table")))
        })
    }
}

/// Parses the name of a built-in challenge. Case is ignored if the argument sets `ignore_case`.
pub fn create_challenge_parser() -> impl TypedValueParser<Value = BuiltinChallenge> {
    PossibleValuesParser::new(BUILTIN_CHALLENGES.iter().map(|challenge| challenge.name)).map(|name| {
        *find_builtin_challenge(&name.to_ascii_lowercase()).expect("clap accepts only listed names")
    })
}

/// Parses a strength, or `auto` for the default one.
fn create_partner_parser() -> impl TypedValueParser<Value = Strength> {
    let strengths = Strength::ALL.map(|strength| PossibleValue::new(strength.to_stored_name()));
    let values = [PossibleValue::new("auto").help("The same as normal")].into_iter().chain(strengths);
    PossibleValuesParser::new(values)
        .map(|name| Strength::from_stored_name(&name.to_ascii_lowercase()).unwrap_or_default())
}

/// Rejects other ISO 8601 forms, whose time or offset could name another UTC date.
fn parse_date(text: &str) -> Result<Date, String> {
    let date = text.parse().ok().filter(|date: &Date| date.to_string() == text);
    date.ok_or_else(|| "expected a date such as 2027-01-05".into())
}

/// Parses a stored name. Case is ignored if the argument sets `ignore_case`.
pub fn create_name_parser<T: StoredName + Send + Sync + 'static>(
    get_help: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    let values = T::list_variants()
        .map(|variant| PossibleValue::new(variant.to_stored_name()).help(get_help(variant)));
    PossibleValuesParser::new(values)
        .map(|name| T::from_stored_name(&name.to_ascii_lowercase()).expect("clap accepts only stored names"))
}

fn get_hull_help(hull: Hull) -> &'static str {
    hull.stats().summary
}

pub fn get_mode_help(mode: Mode) -> &'static str {
    match mode {
        Mode::Classic => "Ron Jeffries' game",
        Mode::Arcade => "The 1979 cabinet",
        Mode::Swarm => "Ten thousand asteroids, and chain reactions",
        Mode::Expedition => "Twelve sectors, upgrades, bosses and an ending",
        Mode::Versus => "Two ships against each other",
    }
}

/// Rejects a path whose extension is not `expected`.
pub fn create_image_path_parser(expected: &'static str) -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(move |path| match path.extension() {
        Some(actual) if !actual.eq_ignore_ascii_case(expected) => {
            Err(format!("expected the extension .{expected}, found .{}", actual.display()))
        }
        _ => Ok(path),
    })
}

pub fn parse_size(text: &str) -> Result<Size, String> {
    let dimensions = text.split_once(['x', 'X', '×']);
    dimensions
        .and_then(|(width, height)| Some(Size { width: width.parse().ok()?, height: height.parse().ok()? }))
        .filter(|size| *size == size.clamp_to_limits())
        .ok_or_else(|| format!("expected a width and height from 1 to {MAX_SIDE}, such as 1280x720"))
}

pub fn parse_seconds(text: &str) -> Result<u32, String> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=MAX_SECONDS).contains(seconds));
    seconds.map(to_ticks).ok_or_else(|| format!("expected a number of seconds from 0 to {MAX_SECONDS}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::Args;
    use clap::Parser;

    #[test]
    fn each_mode_is_parsed_by_name_in_any_case() {
        for mode in Mode::ALL {
            for name in [mode.name(), &mode.name().to_uppercase()] {
                let args = Args::try_parse_from(["asteroids", "--mode", name]).unwrap();
                assert_eq!(args.play.game.mode, Some(mode));
            }
        }
    }

    #[test]
    fn parse_size_accepts_only_two_dimensions_within_the_limits() {
        assert_eq!(parse_size("1X8192"), Ok(Size { width: 1, height: 8192 }));
        assert!(
            ["0x5", "5x8193", "5", "x", "-1x5", "5x5x5"].into_iter().all(|text| parse_size(text).is_err())
        );
    }

    #[test]
    fn parse_seconds_converts_to_ticks_and_rejects_invalid_values() {
        assert_eq!(["0", "0.25", "600"].map(parse_seconds), [Ok(0), Ok(30), Ok(72_000)]);
        assert!(["-1", "nan", "inf", "1e7", "soon"].into_iter().all(|text| parse_seconds(text).is_err()));
    }
}
