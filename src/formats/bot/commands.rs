//! The lines that a bot writes: buttons to hold, or `reset`, `save` or `load`.

use crate::formats::names::StoredName;
use crate::sim::{Button, Buttons, Controls};
use std::io::{self, BufRead, Read};

/// The maximum length of a line of controls, excluding its line ending.
const MAX_LINE_BYTES: usize = 1024;

/// The number of states that a bot can save.
pub const SAVE_SLOT_COUNT: usize = 16;

/// One line from a bot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BotCommand {
    /// Hold `controls` for `tick_count` ticks.
    Step { tick_count: u32, controls: Controls },
    /// Restart the game, with its present seed if `seed` is `None`.
    Reset { seed: Option<u64> },
    /// Save the game in the slot with this index.
    Save(usize),
    /// Return to the game in the slot with this index.
    Load(usize),
}

/// An error in reading a line of controls.
#[derive(Debug, thiserror::Error)]
pub enum ControlsError {
    #[error("cannot read standard input: {0}")]
    Io(io::Error),
    #[error("line {line} of the controls: {message}")]
    InvalidLine { line: u64, message: String },
}

/// Reads lines of controls, and counts them.
pub struct ControlLines<R> {
    input: R,
    line: Vec<u8>,
    line_number: u64,
}

impl<R: BufRead> ControlLines<R> {
    pub fn new(input: R) -> Self {
        Self { input, line: Vec::new(), line_number: 0 }
    }

    /// Returns true if the last read reached the end of the input.
    pub fn is_at_end(&self) -> bool {
        self.line_number > 0 && self.line.is_empty()
    }

    /// Returns an error that reports `message` for the last line read.
    pub fn create_error(&self, message: String) -> ControlsError {
        ControlsError::InvalidLine { line: self.line_number, message }
    }

    /// Returns the next line's command, or `None` at the end of the input.
    pub fn read(&mut self, player_count: usize) -> Result<Option<BotCommand>, ControlsError> {
        self.line.clear();
        self.line_number += 1;
        let mut input = self.input.by_ref().take((MAX_LINE_BYTES + "\r\n".len()) as u64);
        if input.read_until(b'\n', &mut self.line).map_err(ControlsError::Io)? == 0 {
            return Ok(None);
        }
        let line = self.line.strip_suffix(b"\r\n").or(self.line.strip_suffix(b"\n")).unwrap_or(&self.line);
        let parsed = match line.len() {
            0..=MAX_LINE_BYTES => parse_command(line, player_count),
            _ => Err(format!("expected at most {MAX_LINE_BYTES} bytes, found a longer line")),
        };
        parsed.map(Some).map_err(|message| self.create_error(message))
    }
}

fn parse_command(line: &[u8], player_count: usize) -> Result<BotCommand, String> {
    let line = str::from_utf8(line)
        .map_err(|error| format!("expected UTF-8 text, found {error}"))?
        .trim_start_matches('\u{feff}')
        .trim();
    let (name, argument) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let argument = argument.trim_start();
    match name.to_ascii_lowercase().as_str() {
        "reset" if argument.is_empty() => Ok(BotCommand::Reset { seed: None }),
        "reset" => parse_seed(argument).map(|seed| BotCommand::Reset { seed: Some(seed) }),
        "save" => parse_save_slot(argument).map(BotCommand::Save),
        "load" => parse_save_slot(argument).map(BotCommand::Load),
        _ => parse_controls(line, player_count),
    }
}

fn parse_seed(text: &str) -> Result<u64, String> {
    text.parse().map_err(|_| format!("expected a seed from 0 to {}, found {text:?}", u64::MAX))
}

fn parse_save_slot(text: &str) -> Result<usize, String> {
    let index = text.parse().ok().filter(|&index| index < SAVE_SLOT_COUNT);
    index.ok_or_else(|| format!("expected a save slot from 0 to {}, found {text:?}", SAVE_SLOT_COUNT - 1))
}

fn parse_controls(line: &str, player_count: usize) -> Result<BotCommand, String> {
    let (mut tick_count, mut controls) = (1, Controls::default());
    for (player, part) in line.split('|').enumerate() {
        if player >= player_count {
            return Err(format!(
                "a `|` begins player {}'s buttons, but the player count is {player_count}",
                player + 1
            ));
        }
        for (index, word) in part.split_whitespace().enumerate() {
            if (player, index) == (0, 0) && !word.starts_with(char::is_alphabetic) {
                let count = word.parse().ok().filter(|&count| count > 0);
                tick_count = count
                    .ok_or_else(|| format!("{word:?} is not a number of ticks from 1 to {}", u32::MAX))?;
            } else {
                controls[player] = add_named_button(controls[player], word)?;
            }
        }
    }
    Ok(BotCommand::Step { tick_count, controls })
}

fn add_named_button(buttons: Buttons, word: &str) -> Result<Buttons, String> {
    let button = Button::from_stored_name(&word.to_ascii_lowercase()).ok_or_else(|| {
        format!("{word:?} is not a button; expected one of {}", Button::format_stored_names())
    })?;
    Ok(buttons.with(button, true))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse_line(line: &str) -> Result<(u32, Controls), String> {
        match parse_command(line.as_bytes(), 2)? {
            BotCommand::Step { tick_count, controls } => Ok((tick_count, controls)),
            command => panic!("expected controls, found {command:?}"),
        }
    }

    #[test]
    fn reset_save_and_load_are_parsed_with_their_arguments() {
        for (line, expected) in [
            ("reset", BotCommand::Reset { seed: None }),
            (" RESET \t 18446744073709551615 ", BotCommand::Reset { seed: Some(u64::MAX) }),
            ("save 0", BotCommand::Save(0)),
            ("load 15", BotCommand::Load(15)),
        ] {
            assert_eq!(parse_command(line.as_bytes(), 1), Ok(expected));
        }
    }

    #[test]
    fn buttons_keep_their_names_and_replay_bits() {
        let bits = ["left", "right", "thrust", "fire", "hyperspace", "detonate"]
            .map(|name| parse_line(name).unwrap().1[0].to_bits());
        assert_eq!(bits, [1, 2, 4, 8, 16, 32]);
    }

    #[test]
    fn a_line_is_an_optional_count_and_the_buttons_held() {
        let both = Buttons::from(Button::Left).with(Button::Thrust, true);
        assert_eq!(parse_line("30 left thrust\n"), Ok((30, [both, Buttons::NONE])));
        assert_eq!(parse_line("\n"), Ok((1, Controls::default())));
        assert_eq!(parse_line("7|fire"), Ok((7, [Buttons::NONE, Button::Fire.into()])));
    }

    #[test]
    fn parsing_ignores_case_whitespace_and_a_byte_order_mark() {
        assert_eq!(parse_line("\u{feff} 30\tLEFT  Fire \r\n"), parse_line("30 left fire"));
    }

    #[test]
    fn an_error_names_the_invalid_token() {
        for (line, expected) in [
            ("jump", "\"jump\" is not a button"),
            ("0", "\"0\" is not a number"),
            ("-3 fire", "\"-3\""),
            ("fire 3", "\"3\""),
            ("||", "player 3"),
            ("reset -1", "expected a seed from 0 to 18446744073709551615, found \"-1\""),
            ("reset 1 fire", "found \"1 fire\""),
            ("save", "expected a save slot from 0 to 15, found \"\""),
            ("load 16", "found \"16\""),
            ("3 reset", "\"reset\" is not a button"),
        ] {
            assert!(parse_line(line).unwrap_err().contains(expected), "{line}");
        }
    }

    #[test]
    fn the_length_limit_excludes_the_line_ending() {
        for line_ending in ["\n", "\r\n", ""] {
            let [longest, overlong] = [1024, 1025].map(|length| format!("{:>length$}{line_ending}", "fire"));
            let mut lines = ControlLines::new(longest.as_bytes());
            assert_eq!(
                lines.read(1).unwrap(),
                Some(BotCommand::Step { tick_count: 1, controls: [Button::Fire.into(), Buttons::NONE] })
            );
            assert_eq!(lines.read(1).unwrap(), None);
            assert!(ControlLines::new(overlong.as_bytes()).read(1).is_err());
        }
    }

    #[test]
    fn an_overlong_line_is_rejected_with_its_line_number() {
        let mut lines = ControlLines::new(io::BufReader::new(b"fire\n".chain(io::repeat(b' '))));
        assert!(lines.read(1).is_ok());
        assert_eq!(
            lines.read(1).unwrap_err().to_string(),
            "line 2 of the controls: expected at most 1024 bytes, found a longer line"
        );
    }
}
