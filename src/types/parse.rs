//! From text to bytes: the content of a literal, a JSON string, or a key given to nodetool.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use bigdecimal::BigDecimal;
use num_bigint::BigInt;

use super::duration::Duration;
use super::{CqlType, number, temporal, timeuuid};
use crate::Bytes;
use crate::error::{Error, Result};
use crate::limits;

impl CqlType {
    /// The inverse of [`label`](Self::label).
    pub fn from_text(&self, text: &str) -> Result<Bytes> {
        Ok(match self {
            Self::Text => Bytes::new(text.as_bytes()),
            Self::Date => Bytes::new(&temporal::date(text)?.to_be_bytes()),
            Self::Time => number::integer_bytes(temporal::time(text)?, 8),
            Self::Boolean if text.is_empty() => Bytes::new(&[0]),
            _ if text.is_empty() => Bytes::new(&[]),
            Self::Int => integer(text, 4, "int")?,
            Self::Bigint | Self::Counter => integer(text, 8, "long")?,
            Self::Smallint => integer(text, 2, "short")?,
            Self::Tinyint => integer(text, 1, "byte")?,
            Self::Float => number::float_bytes(floating(text).ok_or_else(|| unable("float", text))?),
            Self::Double => number::double_bytes(floating(text).ok_or_else(|| unable("double", text))?),
            Self::Varint => number::varint_bytes(&varint(text)?.ok_or_else(|| unable_big("int", text))?),
            Self::Decimal => {
                number::decimal_bytes(&decimal(text)?.ok_or_else(|| unable_big("BigDecimal", text))?)?
            }
            Self::Timestamp => number::integer_bytes(temporal::timestamp(text)?, 8),
            Self::Duration => Duration::parse(text)?.encode(),
            Self::Ascii => ascii(text)?,
            Self::Boolean => boolean(text)?,
            Self::Inet => inet(text)?,
            Self::Uuid | Self::Timeuuid => self.uuid_from_text(text)?,
            Self::Tuple(_) | Self::User { .. } => self.fields_from_text(text)?,
            _ => hex::decode(text).map(Bytes::from).map_err(|_| {
                Error::invalid(format!("cannot parse '{text}' as hex bytes"))
                    .hint("Each byte takes two hexadecimal digits.")
            })?,
        })
    }

    fn uuid_from_text(&self, text: &str) -> Result<Bytes> {
        let uuid = uuid::Uuid::try_parse(text).ok().filter(|_| text.len() == uuid::fmt::Hyphenated::LENGTH);
        let uuid = uuid.ok_or_else(|| match self {
            Self::Uuid => Error::invalid(format!("Unable to make UUID from '{text}'")),
            _ => Error::invalid(format!("Unknown timeuuid representation: {text}")),
        })?;
        if *self == Self::Timeuuid && timeuuid::version(uuid.as_bytes()) != 1 {
            return Err(Error::invalid("TimeUUID supports only version 1 UUIDs").hint(
                "The third group of a timeuuid starts with 1. now() makes one; a uuid column takes any.",
            ));
        }
        Ok(Bytes::new(uuid.as_bytes()))
    }

    /// Fields lie between colons, and `@` is null. A backslash makes either one ordinary.
    fn fields_from_text(&self, text: &str) -> Result<Bytes> {
        let mut escaped = false;
        let is_separator = |c: char| !std::mem::replace(&mut escaped, c == '\\') && c == ':';
        let mut fields = Vec::new();
        let texts: Vec<_> = text.split(is_separator).collect();
        let types: Vec<_> = (0..texts.len()).map_while(|index| self.part_type(index)).collect();
        if types.len() < texts.len() {
            let (expected, given) = (types.len(), texts.len());
            return Err(Error::invalid(format!(
                "Invalid tuple literal: too many elements. Type {self} expects {expected} but got {given}"
            ))
            .hint(
                "A tuple goes in parentheses: (1, 'a'). Given a string, Cassandra splits it at each colon.",
            ));
        }
        for (field, ty) in texts.into_iter().zip(types) {
            let plain = field.replace("\\:", ":").replace("\\@", "@");
            fields.push(if field == "@" { None } else { Some(ty.from_text(&plain)?) });
        }
        Ok(self.pack_sorted(&fields))
    }
}

fn unable(kind: &str, text: &str) -> Error {
    Error::invalid(format!("Unable to make {kind} from '{text}'"))
}

fn unable_big(kind: &str, text: &str) -> Error {
    Error::invalid(format!("unable to make {kind} from '{text}'"))
}

#[inline]
fn integer(text: &str, width: usize, kind: &str) -> Result<Bytes> {
    let most = i64::MAX >> (64 - 8 * width);
    match text.parse() {
        Ok(number) if (!most..=most).contains(&number) => Ok(number::integer_bytes(number, width)),
        _ => Err(unable(kind, text).hint(format!(
            "This type holds whole numbers from {} to {most}. A varint has no such limit.",
            !most
        ))),
    }
}

/// Java spells out `Infinity` and `NaN`, and lets a number end in `f` or `d`.
fn floating<T: std::str::FromStr>(text: &str) -> Option<T> {
    let text = text.trim_ascii();
    match text.strip_prefix(['-', '+']).unwrap_or(text).as_bytes() {
        b"Infinity" | b"NaN" => text.parse().ok(),
        [b'0'..=b'9' | b'.', ..] => text.strip_suffix(['f', 'F', 'd', 'D']).unwrap_or(text).parse().ok(),
        _ => None,
    }
}

/// `None` if the text is no whole number.
pub(super) fn varint(text: &str) -> Result<Option<BigInt>> {
    if text.len() > limits::DIGITS.count() {
        return Err(limits::DIGITS.error());
    }
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    Ok(text.parse().ok().filter(|_| digits.bytes().all(|byte| byte.is_ascii_digit())))
}

/// `None` if the text is no number. The scale is kept as written: 1.50 is not 1.5.
pub(super) fn decimal(text: &str) -> Result<Option<BigDecimal>> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let scale = exponent.parse::<i32>().ok().map(|exponent| fraction.len() as i64 - i64::from(exponent));
    let unscaled = varint(&[whole, fraction].concat())?.filter(|_| !fraction.starts_with(['-', '+']));
    Ok(unscaled.zip(scale).map(|(unscaled, scale)| BigDecimal::new(unscaled, scale)))
}

fn ascii(text: &str) -> Result<Bytes> {
    match text.chars().find(|c| !c.is_ascii()) {
        None => Ok(Bytes::new(text.as_bytes())),
        Some(c) => Err(Error::invalid(format!(
            "Invalid ASCII character in string literal: \
             java.nio.charset.UnmappableCharacterException: Input length = {}",
            c.len_utf16()
        ))
        .hint(format!("{c} is not ASCII. A text column takes any character."))),
    }
}

fn boolean(text: &str) -> Result<Bytes> {
    let value = ["false", "true"].iter().position(|word| word.eq_ignore_ascii_case(text));
    Ok(Bytes::new(&[value.ok_or_else(|| unable("boolean", text))? as u8]))
}

/// A real node would also look up a host name. The only name that ours know is `localhost`.
fn inet(text: &str) -> Result<Bytes> {
    let bare = text.strip_prefix('[').and_then(|text| text.strip_suffix(']')).unwrap_or(text);
    let without_scope = bare.split_once('%').map_or(bare, |(address, _)| address);
    let address = match without_scope.parse::<Ipv6Addr>() {
        Ok(address) => Some(address.to_canonical()),
        Err(_) if text.eq_ignore_ascii_case("localhost") => Some(Ipv4Addr::LOCALHOST.into()),
        Err(_) => ipv4(text).map(IpAddr::V4),
    };
    match address {
        Some(IpAddr::V4(address)) => Ok(Bytes::new(&address.octets())),
        Some(IpAddr::V6(address)) => Ok(Bytes::new(&address.octets())),
        None => {
            Err(unable("inet address", text).hint("Write an address such as '192.168.0.1' or '2001:db8::1'."))
        }
    }
}

/// With fewer than four parts, the last one fills the rest: `1.2.3` is 1.2.0.3.
fn ipv4(text: &str) -> Option<Ipv4Addr> {
    if text.len() > "255.255.255.255".len() || text.contains('+') {
        return None;
    }
    let parts: Vec<u32> = text.split('.').map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let (&last, leading) = parts.split_last().filter(|_| parts.len() <= 4)?;
    let mut octets = last.to_be_bytes();
    for (octet, &part) in octets.iter_mut().zip(leading) {
        *octet = u8::try_from(part).ok().filter(|_| *octet == 0)?;
    }
    Some(octets.into())
}
