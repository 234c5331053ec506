//! Converts values to and from the JSON of a replay header, under the names that `header.rs` gives them.
//!
//! An unknown key or variant is [`ReplayError::UnsupportedVersion`]. A missing key or a value of the wrong type
//! is [`ReplayError::Corrupt`]. Both name the path.

use super::ReplayError;
use crate::formats::names::StoredName;
use crate::modes::Mode;
use crate::sim::expedition::Upgrade;
use crate::sim::rules::UpgradeRanks;
use crate::sim::{Button, Buttons};
use arrayvec::ArrayString;
use jiff::civil::Date;
use serde_json::Value;

/// A type that is part of a replay header.
pub trait Stored: Sized {
    fn to_json(&self) -> String;
    fn from_json(node: &Node) -> Result<Self, ReplayError>;
}

/// A JSON value and its position in the header.
pub struct Node<'a> {
    value: &'a Value,
    /// The keys from the root, joined by dots.
    path: String,
    /// The header's mode, which supplies the fields that are not stored.
    pub mode: Mode,
}

impl<'a> Node<'a> {
    pub fn new_root(value: &'a Value, mode: Mode) -> Self {
        Self { value, path: String::new(), mode }
    }

    fn join_path(&self, key: &str) -> String {
        if self.path.is_empty() { key.to_owned() } else { format!("{}.{key}", self.path) }
    }

    fn new_child(&self, key: &str, value: &'a Value) -> Self {
        Self { value, path: self.join_path(key), mode: self.mode }
    }

    fn new_type_error(&self, expected: &str) -> ReplayError {
        let path = if self.path.is_empty() { "header" } else { &self.path };
        ReplayError::corrupt(format!("`{path}` must be {expected}, found {}", self.value))
    }

    pub fn new_unknown_variant_error(&self, name: &str) -> ReplayError {
        ReplayError::unsupported(format!("`{}` has the unknown value {name:?}", self.path))
    }

    /// Fails unless this is an object whose keys are all in `known_keys`.
    pub fn check_keys(&self, known_keys: &[&str]) -> Result<(), ReplayError> {
        let object = self.value.as_object().ok_or_else(|| self.new_type_error("an object"))?;
        match object.keys().find(|key| !known_keys.contains(&key.as_str())) {
            Some(key) => Err(ReplayError::unsupported(format!("unknown key `{}`", self.join_path(key)))),
            None => Ok(()),
        }
    }

    /// Reads the value at `key`. The key is required if `default` is `None`.
    pub fn read_field<T: Stored>(&self, key: &str, default: Option<T>) -> Result<T, ReplayError> {
        match self.value.get(key) {
            Some(value) => T::from_json(&self.new_child(key, value)),
            None => default
                .ok_or_else(|| ReplayError::corrupt(format!("the key `{}` is missing", self.join_path(key)))),
        }
    }

    /// Returns the name and the contents of an enum variant, which is stored as `{"Name": contents}`.
    pub fn read_variant(&self) -> Result<(&'a str, Self), ReplayError> {
        match self.value {
            Value::Object(object)
                if object.len() == 1
                    && let Some((name, value)) = object.iter().next() =>
            {
                Ok((name, self.new_child(name, value)))
            }
            // A later version may add a variant that has no contents.
            Value::String(name) => Ok((name, self.new_child(name, &Value::Null))),
            _ => Err(self.new_type_error("an object with one key")),
        }
    }
}

/// Formats `"key":value`, or returns `None` if `value` equals `default`.
pub fn format_field<T: Stored + PartialEq>(key: &str, value: &T, default: Option<T>) -> Option<String> {
    (default.as_ref() != Some(value)).then(|| format!("\"{key}\":{}", value.to_json()))
}

/// Joins the results of [`format_field`] into an object, in order.
pub fn format_object(fields: impl IntoIterator<Item = Option<String>>) -> String {
    format!("{{{}}}", fields.into_iter().flatten().collect::<Vec<_>>().join(","))
}

/// Implements [`Stored`] for a struct. It is destructured exhaustively, so an unlisted field does not compile.
///
/// - `field: "key",` is required.
/// - `field: "key" = default,` is omitted when it equals `default`, and reads as `default` when absent.
/// - After a `;`, `field = |mode| value,` is not stored, and is computed from the header's mode.
macro_rules! stored_struct {
    ($type:ty {
        $($field:ident: $key:literal $(= $default:expr)?),* $(,)?
        $(; $($unstored:ident = |$mode:ident| $value:expr),* $(,)?)?
    }) => {
        impl Stored for $type {
            fn to_json(&self) -> String {
                let Self { $($field,)* $($($unstored: _,)*)? } = self;
                format_object([$(format_field($key, $field, None $(.or(Some($default)))?)),*])
            }

            fn from_json(node: &Node) -> Result<Self, ReplayError> {
                node.check_keys(&[$($key),*])?;
                Ok(Self {
                    $($field: node.read_field($key, None $(.or(Some($default)))?)?,)*
                    $($($unstored: { let $mode = node.mode; $value },)*)?
                })
            }
        }
    };
}

/// Implements [`Stored`] for an enum whose variants each hold one value, or each have named fields.
macro_rules! stored_enum {
    ($type:ty { $($variant:ident: $name:literal),* $(,)? }) => {
        impl Stored for $type {
            fn to_json(&self) -> String {
                match self {
                    $(Self::$variant(contents) => format_object([format_field($name, contents, None)])),*
                }
            }

            fn from_json(node: &Node) -> Result<Self, ReplayError> {
                match node.read_variant()? {
                    $(($name, contents) => Stored::from_json(&contents).map(Self::$variant),)*
                    (name, _) => Err(node.new_unknown_variant_error(name)),
                }
            }
        }
    };
    ($type:ty {
        $($variant:ident: $name:literal { $($field:ident: $key:literal $(= $default:expr)?),* $(,)? }),* $(,)?
    }) => {
        impl Stored for $type {
            fn to_json(&self) -> String {
                let (name, contents) = match self {
                    $(Self::$variant { $($field),* } => {
                        ($name, format_object([$(format_field($key, $field, None $(.or(Some($default)))?)),*]))
                    })*
                };
                format!("{{\"{name}\":{contents}}}")
            }

            fn from_json(node: &Node) -> Result<Self, ReplayError> {
                match node.read_variant()? {
                    $(($name, contents) => {
                        contents.check_keys(&[$($key),*])?;
                        Ok(Self::$variant {
                            $($field: contents.read_field($key, None $(.or(Some($default)))?)?),*
                        })
                    })*
                    (name, _) => Err(node.new_unknown_variant_error(name)),
                }
            }
        }
    };
}

pub(super) use {stored_enum, stored_struct};

/// Implements [`Stored`] for primitive types. Each is parsed from its JSON text, because a conversion through
/// `f64` would round an `f32` twice.
macro_rules! stored_primitives {
    ($($type:ty: $expected:literal),*) => {$(
        impl Stored for $type {
            fn to_json(&self) -> String {
                serde_json::to_string(self).expect("a primitive value serializes")
            }

            fn from_json(node: &Node) -> Result<Self, ReplayError> {
                node.value.to_string().parse().map_err(|_| node.new_type_error($expected))
            }
        }
    )*};
}

stored_primitives! {
    bool: "true or false",
    u8: "an unsigned 8-bit integer",
    u32: "an unsigned 32-bit integer",
    u64: "an unsigned 64-bit integer",
    f32: "a number"
}

impl<T: StoredName> Stored for T {
    fn to_json(&self) -> String {
        format!("\"{}\"", self.to_stored_name())
    }

    fn from_json(node: &Node) -> Result<Self, ReplayError> {
        let name = node.value.as_str().ok_or_else(|| node.new_type_error("a string"))?;
        T::from_stored_name(name).ok_or_else(|| node.new_unknown_variant_error(name))
    }
}

impl<T: Stored> Stored for Option<T> {
    fn to_json(&self) -> String {
        self.as_ref().map_or_else(|| "null".into(), T::to_json)
    }

    fn from_json(node: &Node) -> Result<Self, ReplayError> {
        if node.value.is_null() { Ok(None) } else { T::from_json(node).map(Some) }
    }
}

impl<T: Stored, const LENGTH: usize> Stored for [T; LENGTH] {
    fn to_json(&self) -> String {
        format!("[{}]", self.each_ref().map(T::to_json).join(","))
    }

    fn from_json(node: &Node) -> Result<Self, ReplayError> {
        let values = node.value.as_array().into_iter().flatten().enumerate();
        let items = values.map(|(index, value)| T::from_json(&node.new_child(&index.to_string(), value)));
        let items = items.collect::<Result<Vec<_>, _>>()?;
        items.try_into().map_err(|_| node.new_type_error(&format!("an array of {LENGTH} items")))
    }
}

/// A set of buttons is an array of their names.
impl Stored for Buttons {
    fn to_json(&self) -> String {
        format!("[{}]", self.iter().map(|button| button.to_json()).collect::<Vec<_>>().join(","))
    }

    fn from_json(node: &Node) -> Result<Self, ReplayError> {
        let values = node.value.as_array().ok_or_else(|| node.new_type_error("an array"))?.iter().enumerate();
        values.map(|(index, value)| Button::from_json(&node.new_child(&index.to_string(), value))).collect()
    }
}

/// Ranks are an object with a key for each upgrade that is owned.
impl Stored for UpgradeRanks {
    fn to_json(&self) -> String {
        let format_rank =
            |upgrade: Upgrade| format_field(upgrade.to_stored_name(), &self.0[upgrade as usize], Some(0));
        format_object(Upgrade::ALL.map(format_rank))
    }

    fn from_json(node: &Node) -> Result<Self, ReplayError> {
        let (keys, mut ranks) = (Upgrade::ALL.map(Upgrade::to_stored_name), Self::NONE);
        node.check_keys(&keys)?;
        for (key, rank) in keys.into_iter().zip(&mut ranks.0) {
            *rank = node.read_field(key, Some(0))?;
        }
        Ok(ranks)
    }
}

impl Stored for Date {
    fn to_json(&self) -> String {
        format!("\"{self}\"")
    }

    fn from_json(node: &Node) -> Result<Self, ReplayError> {
        let date = node.value.as_str().and_then(|text| text.parse().ok());
        date.ok_or_else(|| node.new_type_error("a date such as \"2027-01-05\""))
    }
}

/// Text is printed, so it has no control characters.
impl<const CAPACITY: usize> Stored for ArrayString<CAPACITY> {
    fn to_json(&self) -> String {
        Value::from(self.as_str()).to_string()
    }

    fn from_json(node: &Node) -> Result<Self, ReplayError> {
        let text = node.value.as_str().filter(|text| !text.contains(char::is_control));
        text.and_then(|text| Self::from(text).ok())
            .ok_or_else(|| node.new_type_error(&format!("one line of at most {CAPACITY} bytes")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, PartialEq)]
    struct Sample {
        required: f32,
        added_later: u32,
        is_swarm: bool,
    }

    stored_struct! { Sample {
        required: "a",
        added_later: "b" = 7;
        is_swarm = |mode| mode == Mode::Swarm,
    } }

    fn parse_sample(json: &str, mode: Mode) -> Sample {
        Sample::from_json(&Node::new_root(&serde_json::from_str(json).unwrap(), mode)).unwrap()
    }

    #[test]
    fn a_field_is_omitted_only_when_it_has_its_default() {
        for (added_later, json) in [(7, r#"{"a":1.0}"#), (8, r#"{"a":1.0,"b":8}"#)] {
            let sample = Sample { required: 1.0, added_later, is_swarm: false };
            assert_eq!(sample.to_json(), json);
            assert_eq!(parse_sample(json, Mode::Classic), sample);
        }
    }

    #[test]
    fn an_unstored_field_is_computed_from_the_mode() {
        assert!(parse_sample(r#"{"a":1.0}"#, Mode::Swarm).is_swarm);
    }

    #[test]
    fn a_float_is_rounded_once() {
        // Parsing this as `f64` and casting it gives the adjacent `f32`.
        assert_eq!(parse_sample(r#"{"a":7.038531e-26}"#, Mode::Classic).required, 7.038531e-26);
    }
}
