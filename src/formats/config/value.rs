//! The types that a field of a document can have.

use crate::formats::goal::Measure;
use crate::formats::names::StoredName;
use crate::formats::scores::Initials;
use crate::formats::settings::{Address, FrameRate};
use crate::input::{Autofire, Key, Keymap, format_binding, parse_binding};
use crate::modes::Mode;
use crate::sim::rules::Hull;
use crate::sim::{Button, Buttons, TICKS_PER_SECOND, to_ticks};
use jiff::civil::Date;
use std::ops::RangeInclusive;
use toml_edit::Item;

/// The largest integer that no other integer rounds to as an `f64`.
const MAX_EXACT_FLOAT: f64 = ((1_u64 << f64::MANTISSA_DIGITS) - 1) as f64;

/// A variable, with the values that a file may give it.
#[derive(Debug, PartialEq)]
pub enum Value<'a> {
    /// `true` or `false`.
    Boolean(&'a mut bool),
    /// An integer.
    Integer(&'a mut u32, RangeInclusive<u32>),
    /// An integer below 256.
    SmallInteger(&'a mut u8, RangeInclusive<u8>),
    /// Any non-negative integer. TOML's integers end below 2⁶³, so a larger one is a string of digits.
    LargeInteger(&'a mut u64),
    /// One of two integers.
    Choice(&'a mut u32, [u32; 2]),
    /// Any number.
    Number(&'a mut f32, RangeInclusive<f32>),
    /// Seconds in the file, and whole ticks in the variable.
    Seconds(&'a mut u32, RangeInclusive<f64>),
    /// An [`Integer`](Self::Integer), or `"none"`.
    OptionalInteger(&'a mut Option<u32>, RangeInclusive<u32>),
    /// A [`Number`](Self::Number), or `"none"`.
    OptionalNumber(&'a mut Option<f32>, RangeInclusive<f32>),
    /// [`Seconds`](Self::Seconds), or `"none"`.
    OptionalSeconds(&'a mut Option<u32>, RangeInclusive<f64>),
    /// One of these names in the file, and its index in the variable.
    Name(&'a mut usize, &'static [&'static str]),
    /// One line of text with at most this many bytes, whose case is preserved.
    Text(&'a mut String, usize),
    /// An array of the names of ship buttons.
    Buttons(&'a mut Buttons),
    /// The name of a measure.
    Measure(&'a mut Measure),
    /// The name of a mode.
    Mode(&'a mut Mode),
    /// The name of a hull.
    Hull(&'a mut Hull),
    /// 60, 120 or `"display"`.
    FrameRate(&'a mut FrameRate),
    /// The name of a key, and the keymap in which a symbol is looked up.
    Key(&'a mut Key, &'a Keymap),
    /// The name of an autofire mode.
    Autofire(&'a mut Autofire),
    /// The name of a ship button, or `"none"`.
    OptionalButton(&'a mut Option<Button>),
    /// A TOML date, or a string that holds one.
    Date(&'a mut Date),
    /// A network address, which may be empty.
    Address(&'a mut Address),
    /// A player's initials.
    Initials(&'a mut Initials),
}

impl Value<'_> {
    /// Sets the variable, or returns `None` if `item` has the wrong type or is out of range.
    pub(super) fn assign(&mut self, item: &Item) -> Option<()> {
        let number = item.as_float().or(item.as_integer().map(|integer| integer as f64));
        let integer = number.filter(|&number| f64::from(number as u32) == number).map(|number| number as u32);
        let is_none = item.as_str() == Some("none");
        match self {
            Self::Boolean(flag) => **flag = item.as_bool()?,
            Self::Integer(count, range) => **count = integer.filter(|integer| range.contains(integer))?,
            Self::SmallInteger(count, range) => {
                **count = u8::try_from(integer?).ok().filter(|integer| range.contains(integer))?
            }
            Self::Hull(hull) => **hull = Hull::from_stored_name(item.as_str()?)?,
            Self::Choice(count, choices) => **count = integer.filter(|integer| choices.contains(integer))?,
            Self::Number(value, range) => {
                **value = Some(number? as f32).filter(|number| range.contains(number))?
            }
            Self::Seconds(count, range) => {
                **count = to_ticks(number.filter(|number| range.contains(number))?)
            }
            Self::OptionalInteger(count, _) | Self::OptionalSeconds(count, _) if is_none => **count = None,
            Self::OptionalNumber(value, _) if is_none => **value = None,
            Self::OptionalInteger(count, range) => {
                Value::Integer(count.get_or_insert_default(), range.clone()).assign(item)?
            }
            Self::OptionalNumber(value, range) => {
                Value::Number(value.get_or_insert_default(), range.clone()).assign(item)?
            }
            Self::OptionalSeconds(count, range) => {
                Value::Seconds(count.get_or_insert_default(), range.clone()).assign(item)?
            }
            Self::Name(index, names) => {
                **index = names.iter().position(|&name| item.as_str() == Some(name))?
            }
            Self::Text(text, max_bytes) => {
                let is_valid =
                    |line: &&str| (1..=*max_bytes).contains(&line.len()) && !line.contains(char::is_control);
                **text = item.as_str().map(str::trim).filter(is_valid)?.into()
            }
            Self::Buttons(buttons) => {
                let names = item.as_array()?.iter();
                **buttons =
                    names.map(|name| Button::from_stored_name(name.as_str()?)).collect::<Option<_>>()?
            }
            Self::Measure(measure) => **measure = Measure::from_stored_name(item.as_str()?)?,
            Self::LargeInteger(count) => **count = parse_large_integer(item)?,
            Self::Date(date) => {
                let text = item.as_str().map(String::from).or(item.as_datetime().map(ToString::to_string));
                **date = text?.parse().ok()?
            }
            Self::Address(address) => **address = Address::from(item.as_str()?.trim()).ok()?,
            Self::Initials(initials) => **initials = Initials::parse(item.as_str()?)?,
            Self::Autofire(autofire) => **autofire = Autofire::from_stored_name(item.as_str()?)?,
            Self::OptionalButton(button) => {
                **button = match item.as_str()? {
                    "none" => None,
                    name => Some(Button::from_stored_name(name)?),
                }
            }
            Self::Mode(mode) => **mode = Mode::from_stored_name(item.as_str()?)?,
            Self::FrameRate(frame_rate) => {
                **frame_rate = match (integer, item.as_str()) {
                    (Some(60), _) => FrameRate::Fixed60,
                    (Some(120), _) => FrameRate::Fixed120,
                    (_, Some("display")) => FrameRate::Display,
                    _ => return None,
                }
            }
            Self::Key(key, keymap) => {
                let name = item.as_str().map(String::from).or(integer.map(|digit| digit.to_string()))?;
                let parsed = parse_binding(&name, keymap)?;
                // The file may come from another system, so an unusable key leaves the default and is no error.
                if keymap.can_bind(parsed) {
                    **key = parsed;
                }
            }
        }
        Some(())
    }

    /// Describes the allowed values, for comments and error messages.
    pub fn describe_range(&self) -> String {
        let describe_optional = |value: Value| format!(r#"{}, or "none""#, value.describe_range());
        match self {
            Self::Boolean(_) => "true or false".into(),
            Self::Integer(_, range) => format!("a whole number from {} to {}", range.start(), range.end()),
            Self::SmallInteger(_, range) => {
                format!("a whole number from {} to {}", range.start(), range.end())
            }
            Self::Hull(_) => format!("one of {}", Hull::format_stored_names()),
            Self::Choice(_, [first, second]) => format!("{first} or {second}"),
            Self::Number(_, range) => format!("a number from {} to {}", range.start(), range.end()),
            Self::Seconds(_, range) => format!("from {} to {} seconds", range.start(), range.end()),
            Self::OptionalInteger(_, range) => describe_optional(Value::Integer(&mut 0, range.clone())),
            Self::OptionalNumber(_, range) => describe_optional(Value::Number(&mut 0.0, range.clone())),
            Self::OptionalSeconds(_, range) => describe_optional(Value::Seconds(&mut 0, range.clone())),
            Self::Name(_, names) => format!("one of \"{}\"", names.join("\", \"")),
            Self::Text(_, max_bytes) => format!("one line of 1 to {max_bytes} bytes in quotes"),
            Self::Buttons(_) => format!("a list in brackets of any of {}", Button::format_stored_names()),
            Self::Measure(_) => format!("one of {}", Measure::format_stored_names()),
            Self::LargeInteger(_) => "a whole number from 0".into(),
            Self::Date(_) => "a date such as 2027-01-05".into(),
            Self::Address(address) => format!("an address of up to {} bytes in quotes", address.capacity()),
            Self::Initials(_) => {
                "up to three letters or digits in quotes, or two such groups joined by +".into()
            }
            Self::Autofire(_) => format!("one of {}", Autofire::format_stored_names()),
            Self::OptionalButton(_) => format!(r#"one of {}, "none""#, Button::format_stored_names()),
            Self::Mode(_) => {
                format!("one of {}", Mode::format_stored_names())
            }
            Self::FrameRate(_) => r#"60, 120 or "display""#.into(),
            Self::Key(..) => {
                r#"the name of a key, such as "k", "position k", "space", "up", "f5" or "left shift""#.into()
            }
        }
    }

    /// Returns the value as a file holds it.
    pub fn to_toml(&self) -> toml_edit::Value {
        match self {
            Self::Boolean(flag) => (**flag).into(),
            Self::Integer(count, _) | Self::Choice(count, _) => i64::from(**count).into(),
            Self::SmallInteger(count, _) => i64::from(**count).into(),
            Self::Hull(hull) => hull.to_stored_name().into(),
            Self::Number(number, _) => to_shortest_number(**number),
            Self::OptionalInteger(None, _)
            | Self::OptionalNumber(None, _)
            | Self::OptionalSeconds(None, _) => "none".into(),
            Self::OptionalInteger(Some(count), _) => i64::from(*count).into(),
            Self::OptionalNumber(Some(number), _) => to_shortest_number(*number),
            Self::OptionalSeconds(Some(count), _) => to_shortest_seconds(*count).into(),
            Self::Name(index, names) => names[**index].into(),
            Self::Text(text, _) => text.as_str().into(),
            Self::Buttons(buttons) => buttons.iter().map(Button::to_stored_name).collect(),
            Self::Measure(measure) => measure.to_stored_name().into(),
            Self::Seconds(count, _) => to_shortest_seconds(**count).into(),
            Self::LargeInteger(count) => {
                i64::try_from(**count).map_or_else(|_| count.to_string().into(), Into::into)
            }
            Self::Date(date) => date.to_string().into(),
            Self::Address(address) => address.as_str().into(),
            Self::Initials(initials) => initials.to_string().into(),
            Self::Autofire(autofire) => autofire.to_stored_name().into(),
            Self::OptionalButton(button) => button.map_or("none", Button::to_stored_name).into(),
            Self::Mode(mode) => mode.to_stored_name().into(),
            Self::FrameRate(FrameRate::Fixed60) => 60.into(),
            Self::FrameRate(FrameRate::Fixed120) => 120.into(),
            Self::FrameRate(FrameRate::Display) => "display".into(),
            Self::Key(key, _) => format_binding(**key).into(),
        }
    }
}

fn parse_large_integer(item: &Item) -> Option<u64> {
    match item.as_value()? {
        toml_edit::Value::Integer(integer) => u64::try_from(*integer.value()).ok(),
        toml_edit::Value::String(digits) => digits.value().parse().ok(),
        other => {
            let is_exact = |number: &f64| number.fract() == 0.0 && (0.0..=MAX_EXACT_FLOAT).contains(number);
            other.as_float().filter(is_exact).map(|number| number as u64)
        }
    }
}

/// Converts through text, so that 102.4 is not printed as 102.4000015258789.
fn to_shortest_number(number: f32) -> toml_edit::Value {
    number.to_string().parse().unwrap_or(f64::from(number).into())
}

/// Returns the seconds with the fewest decimals that convert to exactly `count` ticks.
fn to_shortest_seconds(count: u32) -> f64 {
    let round_up = |steps_per_second: u64| {
        (u64::from(count) * steps_per_second).div_ceil(TICKS_PER_SECOND.into()) as f64
            / steps_per_second as f64
    };
    [10, 100].map(round_up).into_iter().find(|&seconds| to_ticks(seconds) == count).unwrap_or(round_up(1000))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_printed_as_short_seconds_that_read_back_the_same() {
        assert_eq!([0, 247, 360, 405, 1].map(to_shortest_seconds), [0.0, 2.06, 3.0, 3.38, 0.01]);
        assert!((0..100_000).all(|count| to_ticks(to_shortest_seconds(count)) == count));
    }
}
