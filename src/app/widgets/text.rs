//! Numbers as the screens show them.

use crate::sim::TICKS_PER_SECOND;
use std::fmt::{self, Display};

/// Formats `ticks` as minutes and seconds, with hours if there are any.
pub fn format_duration(ticks: impl Into<u64>) -> impl Display {
    let seconds = ticks.into() / u64::from(TICKS_PER_SECOND);
    fmt::from_fn(move |formatter| match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, minutes, seconds) => write!(formatter, "{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => write!(formatter, "{hours}:{minutes:02}:{seconds:02}"),
    })
}

/// Formats `count` with a comma between each group of three digits.
pub fn format_count(count: impl Into<u64>) -> impl Display {
    let count = count.into();
    fmt::from_fn(move |formatter| {
        let group_count = count.checked_ilog(1000).unwrap_or(0);
        write!(formatter, "{}", count / 1000_u64.pow(group_count))?;
        (0..group_count)
            .rev()
            .try_for_each(|index| write!(formatter, ",{:03}", count / 1000_u64.pow(index) % 1000))
    })
}

/// Formats `percentage`, or a dash if there is none.
pub fn format_percentage(percentage: Option<u64>) -> impl Display {
    fmt::from_fn(move |formatter| match percentage {
        Some(percentage) => write!(formatter, "{percentage}%"),
        None => formatter.write_str("-"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_duration_shows_hours_only_if_it_has_any() {
        let texts = [0_u32, 119, 7320, 432_000, 446_760].map(|ticks| format_duration(ticks).to_string());
        assert_eq!(texts, ["0:00", "0:00", "1:01", "1:00:00", "1:02:03"]);
    }

    #[test]
    fn a_count_is_grouped_in_threes() {
        let texts = [0, 999, 1000, 1_002_030, u64::MAX].map(|count| format_count(count).to_string());
        assert_eq!(texts, ["0", "999", "1,000", "1,002,030", "18,446,744,073,709,551,615"]);
    }
}
