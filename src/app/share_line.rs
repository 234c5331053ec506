//! The result of a daily expedition as one line, to paste to a friend.

use super::session::Session;
use super::widgets::text::{format_count, format_duration};
use crate::challenges::get_daily_twist;
use std::fmt::{self, Display};

/// The text is empty for any other game.
pub fn format_share_line(Session { header, statistics, .. }: &Session) -> impl Display {
    fmt::from_fn(move |formatter| {
        let Some(date) = header.daily else { return Ok(()) };
        let (twist, score) = (get_daily_twist(date).label, format_count(statistics.score));
        write!(formatter, "Asteroids daily {date} ({twist}): {score}, ")?;
        match statistics.counts.wins {
            0 => write!(formatter, "sector {}", statistics.wave)?,
            _ => write!(formatter, "won in {}", format_duration(statistics.counts.ticks))?,
        }
        write!(formatter, ", chain {}", format_count(statistics.largest_chain))
    })
}
