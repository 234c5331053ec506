//! `asteroids rules`.

use super::args::{ExpeditionArgs, create_challenge_parser, create_name_parser, get_mode_help};
use super::error::Error;
use crate::challenges::BuiltinChallenge;
use crate::formats::rule_file::format_derived_rules;
use crate::modes::Mode;
use std::io::{Write, stdout};

#[derive(clap::Args)]
pub struct RulesArgs {
    /// The rule set
    #[arg(value_name = "MODE", required_unless_present_any = ["mode", "challenge"], ignore_case = true)]
    #[arg(value_parser = create_name_parser(get_mode_help))]
    pub positional_mode: Option<Mode>,
    /// The same as MODE
    #[arg(long, conflicts_with = "positional_mode", ignore_case = true, hide_possible_values = true)]
    #[arg(value_parser = create_name_parser(get_mode_help))]
    pub mode: Option<Mode>,
    #[command(flatten)]
    pub expedition: ExpeditionArgs,
    /// Print the file of a built-in challenge instead
    #[arg(long, value_name = "NAME", conflicts_with_all = ["positional_mode", "mode", "tier", "hull"])]
    #[arg(ignore_case = true, hide_possible_values = true, value_parser = create_challenge_parser())]
    pub challenge: Option<BuiltinChallenge>,
}

pub fn run_rules_command(args: &RulesArgs) -> Result<(), Error> {
    if let Some(challenge) = args.challenge {
        return Ok(stdout().write_all(challenge.text.as_bytes())?);
    }
    let mode = args.positional_mode.or(args.mode).expect("clap requires one of the three");
    let header = args.expedition.create_overrides(Some((mode, *mode.rules())))?.create_header(mode, 1, 0);
    Ok(stdout().write_all(format_derived_rules(mode, header.rules).as_bytes())?)
}
