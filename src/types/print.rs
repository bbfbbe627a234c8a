//! Values as cqlsh shows them, which is through Python and with its default settings.

use std::cmp::Ordering;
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
            None if matches!((self, ty), (Self::Tuple(_), Self::Inet | Self::Timestamp)) => {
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

    /// cqlsh sorts sets and maps again, and Python does not always agree with Cassandra: it takes a
    /// UUID as a number, an address as text, and one set as less than another if it is a subset.
    pub fn parts_in_python_order<'a>(&self, value: &'a [u8]) -> Vec<Option<&'a [u8]>> {
        let parts = self.all_parts(value);
        let (width, key) = match self {
            Self::Set { element, .. } => (1, element),
            Self::Map { key, .. } => (2, key),
            _ => return parts,
        };
        let order = |a: &[Option<&[u8]>], b: &[Option<&[u8]>]| key.python_order(a[0], b[0]);
        let mut entries: Vec<_> = parts.chunks_exact(width).collect();
        if key.is_native() && !matches!(**key, Self::Float | Self::Double) {
            entries.sort_by(|a, b| order(a, b).ok().flatten().unwrap_or(Ordering::Equal));
        } else if width == 1 {
            build_set(&mut entries, &order);
            // To Python, 0 and -0 are one element.
            entries.dedup_by(|later, earlier| order(earlier, later) == Ok(Some(Ordering::Equal)));
        } else {
            partial_sort(&mut entries, &|a, b| order(a, b) == Ok(Some(Ordering::Less)));
        }
        entries.concat()
    }

    fn python_order(&self, a: Option<&[u8]>, b: Option<&[u8]>) -> PythonOrder {
        let (Some(a), Some(b)) = (a, b) else {
            return if a == b { Ok(Some(Ordering::Equal)) } else { Err(TypeError) };
        };
        Ok(match self {
            Self::Uuid | Self::Timeuuid => Some(a.cmp(b)),
            Self::Float | Self::Double if !a.is_empty() && !b.is_empty() => {
                number::floating(a).partial_cmp(&number::floating(b))
            }
            Self::Inet => {
                let (mut a_text, mut b_text) = (String::new(), String::new());
                self.print(a, &mut a_text);
                self.print(b, &mut b_text);
                Some(a_text.cmp(&b_text))
            }
            Self::Set { .. } => {
                let holds_all = |a, b| {
                    let mut rest = self.parts(a);
                    self.parts(b).all(|element| rest.any(|other| other == element))
                };
                (holds_all(a, b) || holds_all(b, a)).then(|| a.len().cmp(&b.len()))
            }
            Self::Map { .. } if a != b => return Err(TypeError),
            Self::List { .. } | Self::Tuple(_) | Self::User { .. } => {
                let (a, b) = (self.all_parts(a), self.all_parts(b));
                let pairs = a.iter().zip(&b).enumerate();
                let mut orders =
                    pairs.filter_map(|(index, (a, b))| Some(self.part_type(index)?.python_order(*a, *b)));
                let first = orders.find(|order| *order != Ok(Some(Ordering::Equal)));
                return first.unwrap_or(Ok(Some(a.len().cmp(&b.len()))));
            }
            _ => Some(self.compare(a, b)),
        })
    }
}

/// Python refuses to compare a null with a value, or two maps. Two sets may have no order.
type PythonOrder = Result<Option<Ordering>, TypeError>;

#[derive(PartialEq)]
struct TypeError;

/// The driver puts each element in its place by bisection, or by a scan once a comparison fails.
fn build_set<T: Copy>(items: &mut [T], order: &dyn Fn(T, T) -> PythonOrder) {
    for next in 1..items.len() {
        let (mut low, mut high) = (0, next);
        while low < high {
            let middle = usize::midpoint(low, high);
            (low, high) = match order(items[middle], items[next]) {
                Ok(Some(Ordering::Less)) => (middle + 1, high),
                Ok(_) => (low, middle),
                Err(TypeError) => {
                    let mut compared = false;
                    let stops = |&earlier: &T| match order(earlier, items[next]) {
                        Ok(Some(Ordering::Equal | Ordering::Greater)) => true,
                        Ok(_) => {
                            compared = true;
                            false
                        }
                        Err(TypeError) => compared,
                    };
                    let place = items[..high].iter().position(stops).unwrap_or(high);
                    (place, place)
                }
            };
        }
        // Of two equal elements the first stays in front.
        let is_repeat = low < next && order(items[low], items[next]) == Ok(Some(Ordering::Equal));
        items[low + usize::from(is_repeat)..=next].rotate_right(1);
    }
}

/// Where the order is partial, the result depends on the steps that Python takes to sort a map's keys.
/// It keeps the run that is in order, and inserts the rest.
fn partial_sort<T: Copy>(items: &mut [T], less: &dyn Fn(T, T) -> bool) {
    let [first, second, ..] = *items else { return };
    let descending = less(second, first);
    let run = 1 + items.windows(2).take_while(|pair| less(pair[1], pair[0]) == descending).count();
    if descending {
        items[..run].reverse();
    }
    for next in run..items.len() {
        let (mut low, mut high) = (0, next);
        while low < high {
            let middle = usize::midpoint(low, high);
            (low, high) = if less(items[next], items[middle]) { (low, middle) } else { (middle + 1, high) };
        }
        items[low..=next].rotate_right(1);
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
