//! The text of one field as a value of its column's type.

use std::borrow::Cow;

use jiff::fmt::strtime;

use super::assumed::Assumed;
use super::spelling::{self, Style};
use super::statement::Options;
use super::{shown, survey};
use crate::Bytes;
use crate::types::{CqlType, number};

/// The reason goes on from the value: "is not an int".
type Reading<T> = Result<T, String>;

/// What programs write for a missing value. In a text column they are just text.
const NULL_WORDS: [&str; 6] = ["null", "\\N", "NA", "n/a", "#N/A", "none"];
const BOOLEANS: [[&str; 2]; 5] = [["true", "false"], ["yes", "no"], ["1", "0"], ["t", "f"], ["y", "n"]];
/// A spreadsheet counts days from 1900. These are the years 1927 to 2119.
const SERIAL_DAYS: std::ops::RangeInclusive<i64> = 10_000..=80_000;

pub struct Reader<'a> {
    pub options: &'a Options,
    /// The style to try first.
    pub style: Option<Style>,
    pub assumed: &'a mut Assumed,
}

/// Follows the brackets and strings of a collection, in CQL or JSON.
#[derive(Default)]
pub struct Nesting {
    depth: usize,
    quote: Option<u8>,
    escaped: bool,
    /// An apostrophe inside a word opens no string.
    in_word: bool,
}

impl Nesting {
    pub fn is_outside_after(&mut self, byte: u8) -> bool {
        match (self.quote, byte) {
            _ if std::mem::take(&mut self.escaped) => {}
            (Some(b'"'), b'\\') => self.escaped = true,
            (Some(open), _) => self.quote = (open != byte).then_some(open),
            (None, b'\'' | b'"') if !self.in_word => self.quote = Some(byte),
            (None, b'[' | b'{' | b'(') => self.depth += 1,
            (None, b']' | b'}' | b')') => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        self.in_word = byte.is_ascii_alphanumeric() || !byte.is_ascii();
        self.depth == 0 && self.quote.is_none()
    }
}

/// The parts between the separators that are outside all brackets and strings.
fn split(text: &str, separator: u8, most: usize) -> Option<Vec<&str>> {
    let (mut nesting, mut parts, mut start) = (Nesting::default(), Vec::new(), 0);
    let mut outside = true;
    for (at, byte) in text.bytes().enumerate() {
        outside = nesting.is_outside_after(byte);
        if outside && byte == separator && parts.len() + 1 < most {
            parts.push(text[start..at].trim());
            start = at + 1;
        }
    }
    parts.extend(Some(text[start..].trim()).filter(|last| !last.is_empty() || separator == b':'));
    outside.then_some(parts)
}

/// The text of a CQL or JSON string, if it is one.
fn unquoted(text: &str) -> Option<Cow<'_, str>> {
    match text.as_bytes() {
        [b'\'', .., b'\''] => Some(crate::cql::unquote(text)),
        [b'"', .., b'"'] => serde_json::from_str::<String>(text).ok().map(Cow::from),
        _ => None,
    }
}

impl Reader<'_> {
    /// A field that is not the NULL option's text. `None` is null.
    pub fn field(&mut self, ty: &CqlType, text: &str) -> Reading<Option<Bytes>> {
        if ty.is_string() {
            return self.value(ty, text).map(Some);
        }
        let text = text.trim();
        if NULL_WORDS.iter().any(|word| word.eq_ignore_ascii_case(text)) {
            self.assumed.add("the NULL option", || format!("{} is null", shown(text)));
            return Ok(None);
        }
        (!text.is_empty()).then(|| self.value(ty, text)).transpose()
    }

    fn value(&mut self, ty: &CqlType, text: &str) -> Reading<Bytes> {
        let value = match ty {
            CqlType::Date | CqlType::Timestamp => return self.instant(ty, text),
            CqlType::Boolean => self.boolean(text).map(|value| Bytes::new(&[value.into()])),
            CqlType::Blob => {
                let digits = text.strip_prefix("0x").or(text.strip_prefix("0X"));
                digits.and_then(|digits| ty.from_text(digits).ok())
            }
            CqlType::Uuid | CqlType::Timeuuid => ty
                .from_text(text)
                .ok()
                .or_else(|| ty.from_text(&uuid::Uuid::try_parse(text).ok()?.to_string()).ok()),
            CqlType::Time => self.time(text),
            _ if ty.is_number() => self.number(ty, text),
            _ if ty.is_native() => ty.from_text(text).ok(),
            _ => return self.composite(ty, text),
        };
        value.ok_or_else(|| format!("is not a valid {ty}"))
    }

    fn boolean(&mut self, text: &str) -> Option<bool> {
        let among = |[yes, no]: [&str; 2]| {
            [(yes, true), (no, false)]
                .iter()
                .find(|(word, _)| word.eq_ignore_ascii_case(text))
                .map(|pair| pair.1)
        };
        if let Some([yes, no]) = &self.options.booleans {
            return among([yes, no]);
        }
        let (words @ [yes, no], value) = BOOLEANS.iter().find_map(|words| Some((*words, among(*words)?)))?;
        if words != BOOLEANS[0] {
            self.assumed
                .add(&format!("BOOLSTYLE = '{yes},{no}'"), || format!("{yes} is true and {no} is false"));
        }
        Some(value)
    }

    /// Tries the column's style, and then the others unless an option has ruled them out.
    fn respell<'t>(&self, ty: &CqlType, text: &'t str) -> Option<(Style, Cow<'t, str>)> {
        let all = Style::all_for(ty);
        let read = |style: Style| Some((style, style.respell(text)?));
        if let Some(given) = survey::given_style(all, self.options) {
            return read(given);
        }
        if let Some(found) = self.style.filter(|style| all.contains(style)).and_then(read) {
            return Some(found);
        }
        // No survey has looked inside collections, so there a value must have only one reading.
        let mut readings = all.iter().copied().filter_map(read);
        let first = readings.next()?;
        (first.1 == text || readings.all(|other| other.1 == first.1)).then_some(first)
    }

    fn number(&mut self, ty: &CqlType, text: &str) -> Option<Bytes> {
        let is_floating = matches!(ty, CqlType::Float | CqlType::Double);
        if is_floating && !text.bytes().any(|byte| byte.is_ascii_digit()) {
            let special: f64 = text.parse().ok()?;
            return Some(match ty {
                CqlType::Float => number::float_bytes(special as f32),
                _ => number::double_bytes(special),
            });
        }
        let Options { decimal, thousands, .. } = *self.options;
        let described: Cow<str> = match decimal.or(thousands.map(|mark| if mark == '.' { ',' } else { '.' }))
        {
            // A mark that the options do not name is no part of a number.
            Some(decimal) if text.contains(|c| c == ',' && c != decimal && Some(c) != thousands) => {
                return None;
            }
            Some(decimal) => text.replace(|c| Some(c) == thousands, "").replace(decimal, ".").into(),
            None => text.into(),
        };
        let (style, plain) = self.respell(ty, &described)?;
        if plain != described {
            let need = match (style, text.contains(','), text.contains('.')) {
                (Style::DecimalComma, _, false) if text.contains(',') => "DECIMALSEP = ','",
                (Style::DecimalComma, _, true) => "DECIMALSEP = ',' AND THOUSANDSSEP = '.'",
                (_, true, _) => "THOUSANDSSEP = ','",
                _ => "numbers in plain digits",
            };
            self.assumed.add(need, || format!("{} is {plain}", shown(text)));
        }
        match plain.split_once('.') {
            Some((whole, zeros)) if ty.is_integer() && zeros.bytes().all(|byte| byte == b'0') => {
                self.assumed.add("whole numbers without a point", || format!("{} is {whole}", shown(text)));
                ty.from_text(whole).ok().filter(|value| !value.is_empty())
            }
            _ if !plain.ends_with(|c: char| c.is_ascii_digit() || c == '.') => None,
            _ => {
                ty.from_text(&plain).ok().filter(|value| !is_floating || number::floating(value).is_finite())
            }
        }
    }

    fn time(&mut self, text: &str) -> Option<Bytes> {
        let clock = spelling::clock(text).filter(|clock| clock.contains(':'))?;
        let seconds = if clock.matches(':').count() == 1 { ":00" } else { "" };
        let full = format!("{clock}{seconds}");
        let value = CqlType::Time.from_text(&full).ok()?;
        if full != text {
            self.assumed.add("times written as 14:30:00", || format!("{} is {full}", shown(text)));
        }
        Some(value)
    }

    fn instant(&mut self, ty: &CqlType, text: &str) -> Reading<Bytes> {
        let invalid = || format!("is not a valid {ty}");
        let formatted = self.options.time_format.as_ref().and_then(|format| by_format(format, text));
        if formatted.is_none() && text.parse::<f64>().is_ok_and(|days| SERIAL_DAYS.contains(&(days as i64))) {
            return Err("looks like a spreadsheet's count of days; save the column as dates".to_owned());
        }
        let iso = match (formatted, text.parse::<i64>()) {
            (Some(iso), _) => iso.into(),
            (None, Ok(millis)) if *ty == CqlType::Timestamp => {
                if (10_000_000..10_000_000_000).contains(&millis) {
                    self.assumed.caution("millis", || {
                        format!("{millis} is read as milliseconds, as in cqlsh, and so falls in 1970. For seconds add \
                                 DATETIMEFORMAT = '%s', and for a date of eight digits '%Y%m%d'.")
                    });
                }
                return Ok(number::integer_bytes(millis, 8));
            }
            (None, Ok(_)) => {
                return Err(format!("{}; DATETIMEFORMAT = '%Y%m%d' reads eight digits", invalid()));
            }
            // A year of more than four digits, or before the year 0.
            _ if text.starts_with(['+', '-']) => return ty.from_text(text).map_err(|_| invalid()),
            _ => {
                let (_, iso) = self.respell(ty, text).ok_or_else(invalid)?;
                if iso != text {
                    self.assumed.add("dates written as 2024-01-31", || format!("{} is {iso}", shown(text)));
                } else if *ty == CqlType::Timestamp && trips_cqlsh(text) {
                    let need = "a DATETIMEFORMAT, without which it misreads that time of day";
                    self.assumed.add(need, || format!("{} means what it does in CQL", shown(text)));
                }
                iso
            }
        };
        let (day, time) = iso.split_at_checked(10).ok_or_else(invalid)?;
        let date = CqlType::Date.from_text(day).map_err(|_| invalid())?;
        if *ty == CqlType::Timestamp {
            return ty.from_text(&iso).map_err(|error| match error.kind {
                crate::protocol::ErrorKind::NotSimulated => {
                    "names a time zone; write its offset instead".to_owned()
                }
                _ => invalid(),
            });
        }
        let is_midnight = time.bytes().all(|byte| b" T0:.+Z".contains(&byte));
        if is_midnight { Ok(date) } else { Err("has a time of day, and a date column has none".to_owned()) }
    }

    /// As in cqlsh, any kind of bracket will do.
    fn composite(&mut self, ty: &CqlType, text: &str) -> Reading<Bytes> {
        let invalid = || format!("is not a valid {ty}");
        let is_bracketed = matches!(text.as_bytes(), [b'[', .., b']'] | [b'{', .., b'}'] | [b'(', .., b')']);
        let items = is_bracketed.then(|| split(&text[1..text.len() - 1], b',', usize::MAX)).flatten();
        let items = items.ok_or_else(invalid)?;
        let pair = |item| match split(item, b':', 2).as_deref() {
            Some(&[key, value]) => Ok([key, value]),
            _ => Err(invalid()),
        };
        let texts: Vec<&str> = match ty {
            CqlType::Map { .. } => items.into_iter().map(pair).collect::<Reading<Vec<_>>>()?.concat(),
            CqlType::User { definition, .. } => {
                let mut fields = vec!["null"; definition.fields.len()];
                for item in items {
                    let [name, value] = pair(item)?;
                    let name = unquoted(name).unwrap_or(name.into());
                    let place =
                        definition.field_index(&name).or(definition.field_index(&name.to_lowercase()));
                    fields
                        [place.ok_or_else(|| format!("has a field {}, which {ty} lacks", shown(&name)))?] =
                        value;
                }
                fields
            }
            CqlType::Vector { dimension, .. } if items.len() != *dimension as usize => {
                return Err(format!("has {} elements, not {dimension}", items.len()));
            }
            _ => items,
        };
        let takes_null = matches!(ty, CqlType::User { .. } | CqlType::Tuple(_));
        let part = |(place, text): (usize, &str)| {
            let ty = ty.part_type(place).ok_or_else(invalid)?;
            let is_null = text.is_empty() || ["null", "None", &self.options.null].contains(&text);
            match unquoted(text) {
                None if is_null && takes_null => Ok(None),
                None if text.is_empty() => Err(invalid()),
                Some(empty) if empty.is_empty() && !ty.is_string() => Err(invalid()),
                string => {
                    if text.starts_with('"') {
                        self.assumed
                            .add("single quotes inside collections", || "collections are JSON".to_owned());
                    }
                    let value = self.value(ty, &string.unwrap_or(text.into()));
                    value.map(Some).map_err(|why| format!("holds {}, which {why}", shown(text)))
                }
            }
        };
        Ok(ty.pack_sorted(&texts.into_iter().enumerate().map(part).collect::<Reading<Vec<_>>>()?))
    }
}

/// cqlsh drops a time that follows a T or has no seconds, and turns an offset round unless there is a fraction.
fn trips_cqlsh(iso: &str) -> bool {
    let time = iso.get(10..).unwrap_or_default();
    let (clock, offset) = time.split_once(['+', '-']).unwrap_or((time, ""));
    let is_read = clock.is_empty() || clock.starts_with(' ') && clock.len() >= " 00:00:00".len();
    !is_read || !clock.contains('.') && offset.bytes().any(|digit| matches!(digit, b'1'..=b'9'))
}

/// The instant that a `DATETIMEFORMAT` reads, as CQL writes it.
fn by_format(format: &str, text: &str) -> Option<String> {
    let read = strtime::parse(format, text).ok()?;
    let zone = read.offset().map_or(0, |offset| offset.seconds());
    let time = match read.to_timestamp() {
        Ok(instant) if zone == 0 => jiff::tz::Offset::UTC.to_datetime(instant),
        _ => read.to_datetime().ok()?,
    };
    let (sign, minutes) = (if zone < 0 { '-' } else { '+' }, zone.abs() / 60);
    Some(format!("{time}{sign}{:02}{:02}", minutes / 60, minutes % 60))
}
