//! The short code that the host shows and the guest types.

use chacha20::rand_core::CryptoRng;
use std::fmt::{self, Write};
use std::str::FromStr;

/// Crockford's base 32, which omits I, L, O and U.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";

/// A password of 40 bits. Parsing ignores case, spaces and hyphens, and reads O as 0, and I and L as 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Code([u8; Code::LENGTH]);

/// An error in parsing a [`Code`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CodeError {
    /// The text has this many characters.
    #[error("expected a code of {expected} characters, found {0}", expected = Code::LENGTH)]
    Length(usize),
    /// The text has this character, which no code has.
    #[error("expected a code of digits and letters other than U, found {0:?}")]
    Character(char),
}

impl Code {
    /// The number of characters.
    pub const LENGTH: usize = 8;

    pub(super) fn generate(rng: &mut impl CryptoRng) -> Self {
        Self(std::array::from_fn(|_| ALPHABET[rng.next_u32() as usize % ALPHABET.len()]))
    }

    pub(super) fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

impl FromStr for Code {
    type Err = CodeError;

    fn from_str(text: &str) -> Result<Self, CodeError> {
        let characters = text.chars().filter(|character| !matches!(character, ' ' | '-'));
        let bytes = characters.map(normalize_character).collect::<Result<Vec<u8>, _>>()?;
        bytes.try_into().map(Self).map_err(|bytes: Vec<u8>| CodeError::Length(bytes.len()))
    }
}

fn normalize_character(character: char) -> Result<u8, CodeError> {
    match u8::try_from(character.to_ascii_uppercase()) {
        Ok(b'O') => Ok(b'0'),
        Ok(b'I' | b'L') => Ok(b'1'),
        Ok(byte) if ALPHABET.contains(&byte) => Ok(byte),
        _ => Err(CodeError::Character(character)),
    }
}

impl fmt::Display for Code {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|&byte| formatter.write_char(byte.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn parsing_normalizes_case_separators_and_similar_characters() {
        assert_eq!("k7m2-qx9a".parse::<Code>().unwrap().to_string(), "K7M2QX9A");
        assert_eq!("oOiI lL01".parse::<Code>().unwrap().to_string(), "00111101");
        assert_eq!("K7M2".parse::<Code>(), Err(CodeError::Length(4)));
        assert_eq!("K7M2QX9U".parse::<Code>(), Err(CodeError::Character('U')));
    }

    proptest! {
        #![proptest_config(crate::seeded(500))]
        #[test]
        fn any_text_is_rejected_or_round_trips(text in "\\PC{0,12}|[0-9a-zA-Z]{8}") {
            if let Ok(code) = text.parse::<Code>() {
                prop_assert_eq!(code.to_string().parse(), Ok(code));
            }
        }
    }
}
