//! Whether bytes that came from a user, as in `blob_as_int`, are a value of a type.

use super::duration::Duration;
use super::{CqlType, timeuuid};
use crate::error::{Error, Result};
use crate::limits;

impl CqlType {
    pub fn validate(&self, value: &[u8]) -> Result<()> {
        // A byte holds a little under two and a half digits.
        if self.is_number() && value.len() > limits::DIGITS.count() / 2 {
            return Err(limits::DIGITS.error());
        }
        if self.is_valid(value) {
            return Ok(());
        }
        Err(Error::invalid(format!(
            "0x{} is not a valid binary representation for type {self}",
            hex::encode(value)
        )))
    }

    /// Whether Cassandra takes `0x…` for this type without a look at the bytes.
    pub fn takes_any_bytes(&self) -> bool {
        matches!(self, Self::Tinyint | Self::Tuple(_))
    }

    fn is_valid(&self, value: &[u8]) -> bool {
        let length = value.len();
        match self {
            Self::Blob | Self::Varint => true,
            Self::Text => str::from_utf8(value).is_ok(),
            Self::Ascii => value.is_ascii(),
            // The younger types have no empty value.
            Self::Tinyint => length == 1,
            Self::Smallint => length == 2,
            Self::Date => length == 4,
            Self::Time => length == 8,
            Self::Duration => Duration::decode(value).is_some_and(|duration| {
                !duration.is_negative() || duration.fields().iter().all(|&field| field <= 0)
            }),
            _ if !self.is_native() => self.has_valid_parts(value),
            _ if length == 0 => true,
            Self::Counter => length == 8,
            Self::Decimal => length >= 4,
            Self::Inet => length == 4 || length == 16,
            Self::Timeuuid => length == 16 && timeuuid::version(value) == 1,
            _ => self.fixed_length() == Some(length),
        }
    }

    fn has_valid_parts(&self, value: &[u8]) -> bool {
        let parts: Vec<_> = self.parts(value).collect();
        let complete = match self {
            Self::Vector { dimension, .. } => parts.len() == *dimension as usize,
            Self::Map { .. } => parts.len().is_multiple_of(2),
            _ => true,
        };
        let valid = parts.iter().enumerate().all(|(index, part)| match (self.part_type(index), part) {
            (Some(ty), Some(part)) => ty.is_valid(part),
            (ty, _) => ty.is_some() && !self.is_collection(),
        });
        complete && valid && *self.pack(parts) == *value
    }
}
