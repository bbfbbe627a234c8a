//! Values as the server writes them, in Java's manner: in messages, in sstabledump and in CQL.

use super::calendar::{self, Day};
use super::duration::Duration;
use super::floating::{java_double, java_float};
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
