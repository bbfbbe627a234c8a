//! Values as CQL that gives the same bytes again, after a trip through a file and cqlsh.

use crate::cql::quote_name;
use crate::types::{CqlType, calendar, number};

/// From 1900 to 9999, in milliseconds. Other instants and days are written as numbers.
const PLAIN_YEARS: std::ops::Range<i64> = -2_208_988_800_000..253_402_300_800_000;

pub fn literal(ty: &CqlType, value: &[u8]) -> String {
    match ty {
        CqlType::Blob => ty.literal(value),
        CqlType::Text | CqlType::Ascii if survives_cqlsh(value) => ty.literal(value),
        _ if ty.is_string() || ty.is_native() && value.is_empty() => {
            format!("blob_as_{ty}(0x{})", hex::encode(value))
        }
        CqlType::Timestamp if !PLAIN_YEARS.contains(&number::integer(value)) => {
            number::integer(value).to_string()
        }
        CqlType::Date if !PLAIN_YEARS.contains(&(calendar::date_days(value) * calendar::MILLIS_PER_DAY)) => {
            (number::integer(value) as u32).to_string()
        }
        _ if ty.is_native() => ty.literal(value),
        _ => of_parts(ty, ty.parts(value).enumerate()),
    }
}

/// A collection, tuple, vector or user type from its numbered parts.
pub fn of_parts<'a>(ty: &CqlType, parts: impl Iterator<Item = (usize, Option<&'a [u8]>)>) -> String {
    let mut text = String::new();
    for (index, part) in parts {
        let Some(part_type) = ty.part_type(index) else { break };
        match ty {
            CqlType::Map { .. } if index % 2 == 1 => text += ": ",
            _ if !text.is_empty() => text += ", ",
            _ => {}
        }
        if let CqlType::User { definition, .. } = ty {
            text.extend([&*quote_name(&definition.fields[index].0), ": "]);
        }
        text += &part.map_or("null".to_owned(), |part| literal(part_type, part));
    }
    match ty {
        CqlType::List { .. } | CqlType::Vector { .. } => format!("[{text}]"),
        CqlType::Tuple(_) => format!("({text})"),
        _ => format!("{{{text}}}"),
    }
}

/// cqlsh reads a file by lines and looks for comments before it looks for strings. Editors and
/// version control change line ends.
fn survives_cqlsh(value: &[u8]) -> bool {
    let is_fragile = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}');
    str::from_utf8(value)
        .is_ok_and(|text| !(text.contains(is_fragile) || text.contains("/*") || text.contains("*/")))
}
