//! The result of a game, and a summary of the scores of many games.

use crate::challenges::{find_daily_date, is_builtin_challenge};
use crate::formats::goal::{Medal, find_game_medal};
use crate::formats::names::StoredName;
use crate::formats::replay::ReplayHeader;
use crate::sim::{Game, can_be_won, find_winner, hash_game, is_game_won, to_seconds, total_score};
use jiff::civil::Date;
use std::io::{self, Write};

pub struct GameReport {
    seed: u64,
    tick_count: u32,
    pub score: u64,
    wave: u32,
    wave_label: &'static str,
    over: bool,
    hash: u64,
    /// `None` if the rules have no win.
    won: Option<bool>,
    player_scores: Vec<u64>,
    /// Present in a match: the index of its winner, if there is one.
    winner: Option<Option<usize>>,
    /// Present in a challenge: its medal, if one is earned.
    medal: Option<Option<Medal>>,
    /// The date of the daily expedition that it is, after [`Self::identify_game`].
    daily: Option<Date>,
    /// The name of the built-in challenge that it is, after [`Self::identify_game`].
    challenge: Option<String>,
}

impl GameReport {
    pub fn new(header: &ReplayHeader, game: &Game) -> Self {
        Self {
            seed: header.seed,
            tick_count: game.tick,
            score: total_score(game),
            wave: game.wave,
            wave_label: game.rules.presentation.wave_label,
            over: game.over,
            hash: hash_game(game),
            won: can_be_won(&game.rules).then(|| is_game_won(game)),
            player_scores: game.players.iter().map(|player| player.score).collect(),
            winner: game.rules.versus.map(|_| find_winner(game)),
            medal: header.goal.map(|goal| find_game_medal(&goal, game)),
            daily: None,
            challenge: None,
        }
    }

    /// Adds the daily expedition or the built-in challenge that `header` names, if it has that game's rules and seed.
    pub fn identify_game(self, header: &ReplayHeader) -> Self {
        let challenge =
            header.goal.filter(|_| is_builtin_challenge(header)).map(|goal| goal.name.to_string());
        Self { daily: find_daily_date(header), challenge, ..self }
    }

    /// Writes the report as one line of text or JSON, and flushes `output`.
    pub fn write_line(self, output: &mut impl Write, json: bool) -> io::Result<()> {
        writeln!(output, "{}", if json { self.format_json() } else { self.format_text() })?;
        output.flush()
    }

    fn format_json(&self) -> String {
        // No name has a character that JSON escapes.
        let (quote, null) = (|text: &str| format!("\"{text}\""), || "null".to_owned());
        let scores = self.player_scores.iter().map(u64::to_string).collect::<Vec<_>>().join(",");
        let members = [
            ("seed", Some(self.seed.to_string())),
            ("ticks", Some(self.tick_count.to_string())),
            ("score", Some(self.score.to_string())),
            ("wave", Some(self.wave.to_string())),
            ("over", Some(self.over.to_string())),
            ("hash", Some(quote(&format!("{:016x}", self.hash)))),
            ("won", self.won.map(|won| won.to_string())),
            ("scores", Some(format!("[{scores}]"))),
            ("winner", self.winner.map(|winner| winner.map_or_else(null, |index| index.to_string()))),
            ("medal", self.medal.map(|medal| medal.map(Medal::to_stored_name).map_or_else(null, quote))),
            ("challenge", self.challenge.as_deref().map(quote)),
            ("daily", self.daily.map(|date| quote(&date.to_string()))),
        ];
        let members = members.into_iter().filter_map(|(key, value)| Some(format!("{key:?}:{}", value?)));
        format!("{{{}}}", members.collect::<Vec<_>>().join(","))
    }

    fn format_text(&self) -> String {
        let Self { seed, score, wave, wave_label, .. } = self;
        let result = match (self.winner, &self.player_scores[..]) {
            (Some(_), [first, second]) => format!("{first} kills to {second}"),
            _ => format!("{score} points, {wave_label} {wave}"),
        };
        let status = match (self.winner, self.won, self.over) {
            (Some(Some(index)), ..) => &format!("player {} won", index + 1),
            (Some(None), _, true) => "drawn",
            (_, Some(true), _) => "won",
            (.., true) => "game over",
            (.., false) => "still playing",
        };
        let medal =
            self.medal.map_or_default(|medal| format!(", {} medal", medal.map_or("no", Medal::label)));
        let challenge = self.challenge.as_ref().map_or_default(|name| format!(" (the challenge {name})"));
        let daily = self.daily.map_or_default(|date| format!(" (the daily expedition of {date})"));
        let seconds = to_seconds(self.tick_count);
        format!("seed {seed}: {result}, {status} after {seconds:.1} s{medal}{challenge}{daily}")
    }
}

/// Formats the median, interquartile range and range of `scores`, which must not be empty.
pub fn format_score_summary(mut scores: Vec<u64>) -> String {
    scores.sort_unstable();
    let [min, lower_quartile, median, upper_quartile, max] =
        [0, 1, 2, 3, 4].map(|quartile| compute_quartile(&scores, quartile));
    format!(
        "{} games: median {median}, middle half {lower_quartile:.0} to {upper_quartile:.0}, all {min} to {max}",
        scores.len()
    )
}

/// Interpolates linearly between the two nearest scores. `quartile` is from 0 (minimum) to 4 (maximum).
fn compute_quartile(sorted_scores: &[u64], quartile: usize) -> f64 {
    let scaled_index = (sorted_scores.len() - 1) * quartile;
    let (lower, upper) = (sorted_scores[scaled_index / 4], sorted_scores[scaled_index.div_ceil(4)]);
    lower as f64 + (upper - lower) as f64 * (scaled_index % 4) as f64 / 4.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quartiles_interpolate_between_adjacent_scores() {
        assert_eq!(
            format_score_summary(vec![50, 10, 30, 20, 40]),
            "5 games: median 30, middle half 20 to 40, all 10 to 50"
        );
        assert_eq!(
            format_score_summary(vec![100, 200]),
            "2 games: median 150, middle half 125 to 175, all 100 to 200"
        );
    }
}
