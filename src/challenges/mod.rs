//! The built-in challenges, each a rule file in this directory, and the daily expedition.

mod daily;

pub use daily::{DailyTwist, create_daily_header, find_daily_date, get_daily_hull, get_daily_twist};

use crate::formats::replay::ReplayHeader;
use crate::formats::rule_file::{Challenge, read_rule_file};

/// The rule file of a built-in challenge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BuiltinChallenge {
    /// Its name in files and on the command line, which never changes.
    pub name: &'static str,
    /// The contents of the file.
    pub text: &'static str,
}

macro_rules! include_challenges {
    ($($name:literal),* $(,)?) => {
        &[$(BuiltinChallenge { name: $name, text: include_str!(concat!($name, ".toml")) }),*]
    };
}

/// Every built-in challenge, from the easiest.
pub const BUILTIN_CHALLENGES: &[BuiltinChallenge] = include_challenges![
    "clean-sweep",
    "fireworks",
    "turret",
    "powder-keg",
    "wrecking-ball",
    "full-arsenal",
    "saucer-hunt",
    "one-shot",
    "sharpshooter",
    "gate-run",
    "right-turn",
    "pacifist",
    "afterburner",
    "point-blank",
    "demolition",
    "wyrm",
    "hailstorm",
    "crossfire",
    "hunted",
    "maw",
];

impl BuiltinChallenge {
    /// Parses the file. This allocates, so a screen keeps the result.
    pub fn load(&self) -> Challenge {
        let file = read_rule_file(self.text).expect("a built-in challenge is a valid rule file");
        file.challenge.expect("a built-in challenge has a goal")
    }
}

/// Returns the built-in challenge whose name is exactly `name`.
pub fn find_builtin_challenge(name: &str) -> Option<&'static BuiltinChallenge> {
    BUILTIN_CHALLENGES.iter().find(|challenge| challenge.name == name)
}

/// Whether `header` has the rules, seed, goal and player count of the built-in challenge that it names.
pub fn is_builtin_challenge(header: &ReplayHeader) -> bool {
    let builtin = header.goal.and_then(|goal| find_builtin_challenge(&goal.name));
    builtin.is_some_and(|builtin| is_same_game(header, &builtin.load().create_header()))
}

/// Whether two headers are equal apart from the key layout.
fn is_same_game(header: &ReplayHeader, expected: &ReplayHeader) -> bool {
    ReplayHeader { layout: expected.layout, ..*header } == *expected
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::raster::has_glyph;

    #[test]
    fn the_font_can_draw_every_title_and_description() {
        let challenges = BUILTIN_CHALLENGES.iter().map(BuiltinChallenge::load);
        let texts = (challenges
            .map(|challenge| format!("{} {}", challenge.goal.title, challenge.description)))
        .chain(daily::TWISTS.map(|twist| format!("{} {}", twist.label, twist.summary)));
        for text in texts {
            assert!(text.chars().all(has_glyph), "{text}");
        }
    }
}
