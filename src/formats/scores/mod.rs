//! The high-score tables, and their format in `scores.toml` and `scores --json`.

mod file;
mod inline_array;

pub use file::ScoreDocument;

use crate::formats::config::{ConfigError, DocumentError, Field, Value};
use crate::formats::replay::ReplayHeader;
use crate::modes::Mode;
use crate::sim::expedition::MAX_TIER;
use crate::sim::rules::Hull;
use jiff::civil::Date;
use std::cmp::Reverse;
use std::fmt::{self, Display};

/// The maximum entry count of a table.
pub const TABLE_SIZE: usize = 10;

/// Identifies a table. There is one for each number of players in each mode but versus.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ScoreTable {
    /// The mode.
    pub mode: Mode,
    /// 1 or 2.
    pub players: u32,
}

impl ScoreTable {
    /// The table for a game.
    pub fn from_header(header: &ReplayHeader) -> Self {
        Self { mode: header.mode, players: header.players }
    }

    /// Every table.
    pub fn all() -> impl Iterator<Item = Self> {
        let modes = Mode::ALL.into_iter().filter(|mode| mode.rules().versus.is_none());
        modes.flat_map(|mode| [1, 2].map(|players| Self { mode, players }))
    }
}

impl Display for ScoreTable {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}{}", self.mode.name(), if self.players == 2 { ", two players" } else { "" })
    }
}

/// Three of the letters in [`Initials::ALPHABET`].
pub type Letters = [u8; 3];

/// The letters of the first player, and those of the second if they were entered. The text is `ABC` or `ABC+DEF`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Initials(pub Letters, pub Option<Letters>);

impl Initials {
    /// The initials of an entry until the player enters some.
    pub const BLANK: Self = Self::new(*b"---");
    /// The characters that initials may contain.
    pub const ALPHABET: &[u8] = b"-ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

    /// Creates the initials of one player.
    pub const fn new(letters: Letters) -> Self {
        Self(letters, None)
    }

    /// Parses up to three characters for each player in either letter case, and pads them with `-`.
    pub fn parse(text: &str) -> Option<Self> {
        let parse_letters = |text: &str| {
            let letters: Letters = format!("{text:-<3}").to_ascii_uppercase().into_bytes().try_into().ok()?;
            letters.iter().all(|letter| Self::ALPHABET.contains(letter)).then_some(letters)
        };
        match text.split_once('+') {
            Some((first, second)) => Some(Self(parse_letters(first)?, Some(parse_letters(second)?))),
            None => parse_letters(text).map(Self::new),
        }
    }
}

impl Display for Initials {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}", self.0.escape_ascii())?;
        self.1.map_or(Ok(()), |letters| write!(formatter, "+{}", letters.escape_ascii()))
    }
}

/// One game in a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ScoreEntry {
    /// Its table.
    pub table: ScoreTable,
    /// The player's initials.
    pub initials: Initials,
    /// The total score of all players.
    pub score: u64,
    /// The wave that it reached.
    pub wave: u32,
    /// The day that it ended.
    pub date: Date,
    /// Its random seed, which identifies the game and names its replay.
    pub seed: u64,
    /// Present if the table's mode has expedition rules.
    pub run: Option<RunResult>,
}

/// What an expedition adds to its entry.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RunResult {
    /// The difficulty.
    pub tier: u8,
    /// The ship.
    pub hull: Hull,
    /// Whether the last boss was defeated.
    pub won: bool,
}

/// Lists the keys of an entry, for reading and writing TOML and for writing JSON.
fn list_fields(entry: &mut ScoreEntry) -> Vec<Field<'_>> {
    let ScoreEntry { table: ScoreTable { mode, players }, initials, score, wave, date, seed, run } = entry;
    let mut values = vec![
        ("mode", Value::Mode(mode)),
        ("players", Value::Choice(players, [1, 2])),
        ("initials", Value::Initials(initials)),
        ("score", Value::LargeInteger(score)),
        ("wave", Value::Integer(wave, 0..=u32::MAX)),
        ("date", Value::Date(date)),
        ("seed", Value::LargeInteger(seed)),
    ];
    if let Some(RunResult { tier, hull, won }) = run {
        values.extend([
            ("tier", Value::SmallInteger(tier, 1..=MAX_TIER)),
            ("hull", Value::Hull(hull)),
            ("won", Value::Boolean(won)),
        ]);
    }
    values.into_iter().map(|(key, value)| Field::new(key, "", value)).collect()
}

impl ScoreEntry {
    /// Formats the entry as one line of JSON.
    pub fn to_json(mut self) -> String {
        // Every value is an integer or a string without escapes, which TOML and JSON write identically.
        let members = list_fields(&mut self)
            .into_iter()
            .map(|field| format!("{:?}:{}", field.key, field.value.to_toml()));
        format!("{{{}}}", members.collect::<Vec<_>>().join(","))
    }

    fn get_game_id(&self) -> (ScoreTable, u64) {
        (self.table, self.seed)
    }
}

/// Every table.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scores {
    /// Sorted by table, and then by descending score.
    entries: Vec<ScoreEntry>,
    invalid_entries: Vec<ConfigError>,
}

impl Scores {
    /// The entries of one table, best first.
    pub fn table(&self, table: ScoreTable) -> impl Iterator<Item = &ScoreEntry> {
        self.entries.iter().filter(move |entry| entry.table == table)
    }

    /// Every entry.
    pub fn entries(&self) -> &[ScoreEntry] {
        &self.entries
    }

    /// The line and cause of each entry in the file that is in no table, in file order.
    pub fn invalid_entries(&self) -> &[ConfigError] {
        &self.invalid_entries
    }

    /// Returns the zero-based rank that `score` would have in `table`. The earlier game wins a tie.
    pub fn find_rank(&self, table: ScoreTable, score: u64) -> Option<usize> {
        let rank = self.table(table).filter(|entry| entry.score >= score).count();
        (score > 0 && rank < TABLE_SIZE).then_some(rank)
    }

    /// Adds an entry, or replaces the one for the same game, and returns the entry evicted from a full table.
    pub fn insert_entry(&mut self, entry: ScoreEntry) -> Option<ScoreEntry> {
        match self.entries.iter_mut().find(|old| old.get_game_id() == entry.get_game_id()) {
            Some(old) => *old = entry,
            None => self.entries.push(entry),
        }
        self.entries.sort_by_key(|entry| (entry.table, Reverse(entry.score)));
        let first = self.entries.partition_point(|other| other.table < entry.table);
        (self.table(entry.table).count() > TABLE_SIZE).then(|| self.entries.remove(first + TABLE_SIZE))
    }

    /// Parses the text of a score file.
    pub fn read(text: &str) -> Result<Self, DocumentError> {
        ScoreDocument::parse(text).map(ScoreDocument::into_scores)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ONE_PLAYER_TABLE: ScoreTable = ScoreTable { mode: Mode::Classic, players: 1 };

    pub(super) fn create_entry(score: u64, seed: u64) -> ScoreEntry {
        ScoreEntry {
            table: ONE_PLAYER_TABLE,
            initials: Initials::BLANK,
            score,
            wave: 2,
            date: jiff::civil::date(2027, 1, 4),
            seed,
            run: None,
        }
    }

    fn create_full_table() -> Scores {
        let mut scores = Scores::default();
        (1..=10).for_each(|seed| assert_eq!(scores.insert_entry(create_entry(seed * 100, seed)), None));
        scores
    }

    #[test]
    fn a_table_keeps_the_best_ten_and_a_tie_goes_to_the_earlier_game() {
        let mut scores = create_full_table();
        assert_eq!(
            [2000, 1000, 101, 100].map(|score| scores.find_rank(ONE_PLAYER_TABLE, score)),
            [Some(0), Some(1), Some(9), None]
        );
        assert_eq!(scores.insert_entry(create_entry(1000, 11)), Some(create_entry(100, 1)));
        assert_eq!(
            scores.table(ONE_PLAYER_TABLE).map(|entry| entry.seed).collect::<Vec<_>>(),
            [10, 11, 9, 8, 7, 6, 5, 4, 3, 2]
        );
    }

    #[test]
    fn tables_are_independent_and_a_zero_score_has_no_rank() {
        let (mut scores, two_player_table) =
            (create_full_table(), ScoreTable { players: 2, ..ONE_PLAYER_TABLE });
        assert_eq!([1, 0].map(|score| scores.find_rank(two_player_table, score)), [Some(0), None]);
        assert_eq!(scores.insert_entry(ScoreEntry { table: two_player_table, ..create_entry(1, 1) }), None);
        assert_eq!(scores.entries().len(), 11);
    }

    #[test]
    fn reinserting_a_game_updates_its_initials_and_they_round_trip() {
        let (mut scores, named_entry) =
            (create_full_table(), ScoreEntry { initials: Initials::new(*b"R-7"), ..create_entry(1000, 10) });
        assert_eq!(scores.insert_entry(named_entry), None);
        assert_eq!((scores.entries().len(), scores.entries()[0]), (10, named_entry));
        let (text, _) = ScoreDocument::default().insert_entries(scores.entries());
        assert_eq!(Scores::read(&text), Ok(scores));
    }
}
