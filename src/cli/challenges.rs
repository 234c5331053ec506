//! `asteroids challenges`.

use super::error::Error;
use crate::challenges::BUILTIN_CHALLENGES;
use crate::formats::challenge_list::{write_challenge_json, write_challenge_row};
use std::io::stdout;

#[derive(clap::Args)]
pub struct ChallengesArgs {
    /// Print each challenge as a line of JSON
    #[arg(long)]
    pub json: bool,
}

pub fn run_challenges_command(args: &ChallengesArgs) -> Result<(), Error> {
    let write_line = if args.json { write_challenge_json } else { write_challenge_row };
    let output = &mut stdout().lock();
    Ok(BUILTIN_CHALLENGES.iter().try_for_each(|builtin| write_line(output, &builtin.load()))?)
}
