//! Values as cqlsh shows them, which is through Python and with its default settings.

use std::net::Ipv6Addr;

use super::calendar::{self, Day, MILLIS_PER_DAY, NANOS_PER_SECOND};
use super::{CqlType, number};
use crate::cql::quote_string;
use crate::protocol::Timestamp;

/// The years that Python's dates cover. Outside them cqlsh shows the raw number.
const PYTHON_YEARS: std::ops::RangeInclusive<i64> = 1..=9_999;

/// An instant as cqlsh shows a `timestamp`.
pub fn print_timestamp(instant: Timestamp) -> String {
    let mut text = String::new();
    timestamp(instant.millis(), &mut text);
    text
}

/// Bytes as Python writes them: `b'\x00a'`.
pub fn python_bytes(value: &[u8]) -> String {
    let escaped = value.escape_ascii().to_string().replace("\\\"", "\"");
    if value.contains(&b'\'') && !value.contains(&b'"') {
        return format!("b\"{}\"", escaped.replace("\\'", "'"));
    }
    format!("b'{escaped}'")
}

impl CqlType {
    /// Appends the text of a cell in a result table.
    pub fn print(&self, value: &[u8], out: &mut String) {
        match self {
            Self::Text | Self::Ascii => text(value, out),
            Self::Blob => out.extend(["0x", &hex::encode(value)]),
            _ if value.is_empty() => {}
            Self::Int | Self::Bigint | Self::Smallint | Self::Tinyint | Self::Counter => {
                out.push_str(itoa::Buffer::new().format(number::integer(value)));
            }
            Self::Uuid | Self::Timeuuid => {
                let uuid = uuid::Uuid::from_slice(value).unwrap_or_default();
                out.push_str(uuid.hyphenated().encode_lower(&mut uuid::Uuid::encode_buffer()));
            }
            Self::Boolean => out.push_str(if value[0] == 0 { "False" } else { "True" }),
            Self::Float | Self::Double => print_floating(number::floating(value), 5, out),
            Self::Timestamp => timestamp(number::integer(value), out),
            Self::Date => match Day::from_epoch_days(calendar::date_days(value)) {
                day if PYTHON_YEARS.contains(&day.year) => day.write(out),
                day => out.push_str(itoa::Buffer::new().format(day.epoch_days())),
            },
            Self::Inet if value.len() == 16 => ipv6(value, out),
            _ if self.is_native() => out.push_str(&self.label(value)),
            _ => self.print_parts(value, out),
        }
    }

    /// cqlsh takes an empty collection to be no columns wide, so its cell is padded by this much more.
    pub fn uncounted_width(&self, value: &[u8]) -> usize {
        if self.is_native() {
            return 0;
        }
        if self.is_collection() && value == [0; 4] {
            return 2;
        }
        let parts = self.parts(value).enumerate();
        parts.filter_map(|(index, part)| Some(self.part_type(index)?.uncounted_width(part?))).sum()
    }

    fn print_parts(&self, value: &[u8], out: &mut String) {
        let parts = self.parts_in_python_order(value);
        let name = |field: &str, out: &mut String| text(field.as_bytes(), out);
        self.write_parts(&parts, self.brackets(), &name, out, &|ty, part, out| match part {
            None if !matches!(self, Self::User { .. }) && matches!(ty, Self::Inet | Self::Timestamp) => {
                out.push_str("'None'")
            }
            None => out.push_str(if matches!(self, Self::User { .. }) { "null" } else { "None" }),
            Some(part)
                if ty.is_string() || matches!(ty, Self::Inet | Self::Timestamp) && !part.is_empty() =>
            {
                let mut plain = String::new();
                ty.print(part, &mut plain);
                out.push_str(&quote_string(&plain));
            }
            Some(part) => ty.print(part, out),
        });
    }
}

/// Backslashes are doubled, and control characters are escaped.
fn text(value: &[u8], out: &mut String) {
    let text = str::from_utf8(value).unwrap_or_default();
    if !value.iter().fold(false, |found, byte| found | matches!(byte, ..b' ' | b'\\' | 0x7f | 0xc2)) {
        return out.push_str(text);
    }
    for c in text.chars() {
        match c {
            '\\' | '\n' | '\r' | '\t' => out.extend(c.escape_default()),
            ..' ' | '\x7f'..='\u{a0}' => out.extend(["\\x", &hex::encode([c as u8])]),
            _ => out.push(c),
        }
    }
}

/// About that many digits after the point, or that many in all once the number needs an exponent.
pub fn print_floating(value: f64, places: i64, out: &mut String) {
    if !value.is_finite() {
        return out.push_str(&super::floating::java_double(value));
    }
    let magnitude = libm::log10(value.abs()) as i64;
    let precision = (places + if (-4..places).contains(&magnitude) { magnitude + 1 } else { 0 }).max(1);
    let (digits, exponent) =
        number::digits_and_exponent(&format!("{:.*e}", precision as usize - 1, value.abs()));
    out.push_str(if value.is_sign_negative() { "-" } else { "" });
    if (-4..precision).contains(&exponent) {
        out.push_str(&number::with_point(&digits, exponent));
    } else {
        out.push_str(&format!("{}e{exponent:+03}", number::with_point(&digits, 0)));
    }
}

fn timestamp(millis: i64, out: &mut String) {
    let day = Day::from_epoch_days(millis.div_euclid(MILLIS_PER_DAY));
    if !PYTHON_YEARS.contains(&day.year) {
        return out.push_str(itoa::Buffer::new().format(millis));
    }
    out.push_str(itoa::Buffer::new().format(day.year));
    day.write_month_and_day(out);
    out.push(' ');
    // The driver holds the seconds in a double, which is some microseconds out for distant years.
    let fraction = millis as f64 / 1e3 - millis.div_euclid(1_000) as f64;
    let second = millis.rem_euclid(MILLIS_PER_DAY) / 1_000;
    calendar::write_clock(
        second * NANOS_PER_SECOND + (fraction * 1e6).round_ties_even() as i64 * 1_000,
        6,
        out,
    );
    out.push_str("+0000");
}

fn ipv6(value: &[u8], out: &mut String) {
    let address = Ipv6Addr::from(<[u8; 16]>::try_from(value).unwrap_or_default());
    match address.segments() {
        [0, 0, 0, 0, 0, 0, 1..=u16::MAX, _] => out.extend(["::", &CqlType::Inet.label(&value[12..])]),
        _ => out.push_str(&address.to_string()),
    }
}
