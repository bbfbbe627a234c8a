//! Values as the server writes them, in Java's manner: in messages, in sstabledump and in CQL.

use super::calendar::{self, Day};
use super::duration::Duration;
use super::{CqlType, number};
use crate::cql::{quote_name, quote_string};

/// Writes one part of a packed value, given its type.
type PartWriter<'a> = &'a dyn Fn(&CqlType, Option<&[u8]>, &mut String);

impl CqlType {
    /// The plain form, without quotes. Collections have none, and show as hexadecimal.
    pub fn label(&self, value: &[u8]) -> String {
        let mut out = String::new();
        match self {
            _ if value.is_empty() => {}
            Self::Text | Self::Ascii => out.push_str(&String::from_utf8_lossy(value)),
            Self::Int
            | Self::Bigint
            | Self::Smallint
            | Self::Tinyint
            | Self::Counter
            | Self::Uuid
            | Self::Timeuuid => self.print(value, &mut out),
            Self::Boolean => out = (value[0] != 0).to_string(),
            Self::Float => out = java_float(number::floating(value) as f32),
            Self::Double => out = java_double(number::floating(value)),
            Self::Varint => out = number::varint(value).to_string(),
            Self::Decimal => out = number::decimal_text(&number::decimal(value)),
            Self::Timestamp => out = calendar::instant_text(number::integer(value), 'T'),
            Self::Date => Day::from_epoch_days(calendar::date_days(value)).write(&mut out),
            Self::Time => calendar::write_clock(number::integer(value), 9, &mut out),
            Self::Duration => out = Duration::decode(value).unwrap_or_default().to_string(),
            Self::Inet if value.len() == 4 => {
                out = value.iter().map(u8::to_string).collect::<Vec<_>>().join(".")
            }
            Self::Inet => {
                let groups =
                    value.as_chunks().0.iter().map(|&pair| format!("{:x}", u16::from_be_bytes(pair)));
                out = groups.collect::<Vec<_>>().join(":");
            }
            Self::Tuple(_) | Self::User { .. } => {
                let fields = self.parts(value).enumerate().map(|(index, field)| {
                    match (self.part_type(index), field) {
                        (Some(ty), Some(field)) => ty.label(field).replace(':', "\\:").replace('@', "\\@"),
                        _ => "@".to_owned(),
                    }
                });
                out = fields.collect::<Vec<_>>().join(":");
            }
            _ => out = hex::encode(value),
        }
        out
    }

    /// CQL that gives this value again.
    pub fn literal(&self, value: &[u8]) -> String {
        match self {
            Self::Text | Self::Ascii | Self::Inet | Self::Timestamp | Self::Date | Self::Time => {
                quote_string(&self.label(value))
            }
            Self::Blob => format!("0x{}", hex::encode(value)),
            _ if value.is_empty() => "null".to_owned(),
            Self::Duration if value == [0; 3] => "0s".to_owned(),
            _ if self.is_native() => self.label(value),
            _ => {
                let mut out = String::new();
                let name = |field: &str, out: &mut String| out.push_str(&quote_name(field));
                let parts: Vec<_> = self.parts(value).collect();
                self.write_parts(&parts, self.brackets(), &name, &mut out, &|ty, part, out| {
                    out.push_str(&part.map_or("null".to_owned(), |part| ty.literal(part)));
                });
                out
            }
        }
    }

    pub fn brackets(&self) -> [char; 2] {
        match self {
            Self::List { .. } | Self::Vector { .. } => ['[', ']'],
            Self::Tuple(_) => ['(', ')'],
            _ => ['{', '}'],
        }
    }

    /// The punctuation that CQL, cqlsh and JSON share: `[a, b]`, `{key: value}`, `{field: value}`.
    pub fn write_parts(
        &self,
        parts: &[Option<&[u8]>],
        [open, close]: [char; 2],
        write_name: &dyn Fn(&str, &mut String),
        out: &mut String,
        write_part: PartWriter,
    ) {
        out.push(open);
        for (index, part) in parts.iter().enumerate() {
            let Some(ty) = self.part_type(index) else { break };
            match self {
                Self::Map { .. } if index % 2 == 1 => out.push_str(": "),
                _ if index > 0 => out.push_str(", "),
                _ => {}
            }
            if let Self::User { definition, .. } = self {
                write_name(&definition.fields[index].0, out);
                out.push_str(": ");
            }
            write_part(ty, *part, out);
        }
        out.push(close);
    }
}

pub(super) fn java_double(value: f64) -> String {
    java_floating(
        value,
        &whole_digits(value, f64::MANTISSA_DIGITS).unwrap_or_else(|| format!("{:e}", value.abs())),
    )
}

fn java_float(value: f32) -> String {
    let whole = whole_digits(value.into(), f32::MANTISSA_DIGITS);
    java_floating(value.into(), &whole.unwrap_or_else(|| format!("{:e}", value.abs())))
}

/// Java 11 and 17 print a large whole number that fits a `long` with more digits than it needs. They
/// round off only as many as a quarter of the gap to the next such number has, less one.
fn whole_digits(value: f64, precision: u32) -> Option<String> {
    let whole = u64::try_from(value.abs() as i64).ok().filter(|&whole| whole < i64::MAX.unsigned_abs())?;
    let spare_bits = whole.checked_ilog2()?.checked_sub(precision)?;
    let unit = 10_u64.pow((1_u64 << spare_bits.saturating_sub(1)).ilog10());
    Some(format!("{:e}", (whole + unit / 2) / unit * unit))
}

/// The fewest digits that identify the number, but at least two; plain from 0.001 to ten million.
fn java_floating(value: f64, shortest: &str) -> String {
    let sign = if value.is_sign_negative() { "-" } else { "" };
    if !value.is_finite() {
        return if value.is_nan() { "NaN".to_owned() } else { format!("{sign}Infinity") };
    }
    let two_digits = format!("{:.1e}", value.abs());
    let (digits, exponent) =
        number::digits_and_exponent(if shortest.contains('.') { shortest } else { &two_digits });
    let plain = (-3..7).contains(&exponent);
    let mantissa = number::with_point(&digits, if plain { exponent } else { 0 });
    let fraction = if mantissa.contains('.') { "" } else { ".0" };
    if plain {
        format!("{sign}{mantissa}{fraction}")
    } else {
        format!("{sign}{mantissa}{fraction}E{exponent}")
    }
}
