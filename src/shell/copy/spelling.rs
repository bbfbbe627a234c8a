//! Numbers, dates and times as people write them, respelt as CQL does.

use std::borrow::Cow;

use crate::types::CqlType;

/// How a column spells what could be read in more ways than one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    DecimalPoint,
    DecimalComma,
    DayFirst,
    MonthFirst,
    YearFirst,
}

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
/// Marks between thousands that are never a decimal mark.
const GROUP_MARKS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];
const LONGEST_DATE: usize = 80;

impl Style {
    pub fn all_for(ty: &CqlType) -> &'static [Self] {
        match ty {
            CqlType::Date | CqlType::Timestamp => &[Self::DayFirst, Self::MonthFirst, Self::YearFirst],
            _ if ty.is_number() => &[Self::DecimalPoint, Self::DecimalComma],
            _ => &[],
        }
    }

    /// `None` if the text is no number or date in this style.
    pub fn respell(self, text: &str) -> Option<Cow<'_, str>> {
        match self {
            Self::DecimalPoint => number(text, '.', ','),
            Self::DecimalComma => number(text, ',', '.'),
            _ => instant(text, self),
        }
    }
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether every style reads it alike, at a glance.
pub fn is_plain(text: &str) -> bool {
    is_digits(text) || is_iso(text)
}

fn is_iso(text: &str) -> bool {
    matches!(text.as_bytes(), [_, _, _, _, b'-', _, _, b'-', _, b'0'..=b'9', ..])
        && is_digits(&text[..4])
        && !text.ends_with(['m', 'M'])
}

fn number(text: &str, decimal: char, thousands: char) -> Option<Cow<'_, str>> {
    let unsigned = text.strip_prefix(['-', '+', '−']).unwrap_or(text);
    let (mantissa, exponent) = unsigned.split_at(unsigned.find(['e', 'E']).unwrap_or(unsigned.len()));
    let (whole, fraction) = mantissa.split_once(decimal).unwrap_or((mantissa, ""));
    if !is_digits(fraction) || whole.len() + fraction.len() == 0 {
        return None;
    }
    if is_digits(whole) && (decimal == '.' || whole == mantissa) && !text.starts_with('−') {
        return Some(text.into());
    }
    let groups: Vec<&str> = whole.split(|c| c == thousands || GROUP_MARKS.contains(&c)).collect();
    let is_grouped = match &groups[..] {
        // India has pairs of digits before the last three.
        [first, middle @ .., last] => {
            matches!(first.as_bytes(), [b'1'..=b'9', rest @ ..] if rest.len() < 3)
                && middle.iter().all(|group| matches!(group.len(), 2 | 3))
                && last.len() == 3
        }
        _ => true,
    };
    let sign = if text.starts_with(['-', '−']) { "-" } else { "" };
    let point = if fraction.is_empty() { "" } else { "." };
    (is_grouped && groups.iter().all(|group| is_digits(group)))
        .then(|| format!("{sign}{}{point}{fraction}{exponent}", groups.concat()).into())
}

/// The place in `names` of a word, or of its first three letters or more.
fn named(word: &str, names: &[&str]) -> Option<usize> {
    let starts = |name: &&str| name.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
    names.iter().position(starts).filter(|_| word.len() >= 3)
}

/// `2024-01-31`, and then any time of day.
fn instant(text: &str, style: Style) -> Option<Cow<'_, str>> {
    if is_iso(text) {
        return Some(text.into());
    }
    if text.len() > LONGEST_DATE {
        return None;
    }
    let hour = text.find(':').map(|colon| text[..colon].trim_end_matches(|c: char| c.is_ascii_digit()).len());
    let (day, time) = text.split_at(hour.unwrap_or(text.len()));
    let day = if time.is_empty() { day } else { day.strip_suffix('T').unwrap_or(day) };
    let mut words: Vec<&str> = day.split([' ', '\u{a0}', ',', '.', '/', '-']).collect();
    words.retain(|word| !word.is_empty() && named(word, &WEEKDAYS).is_none());
    let [a, b, c] = words[..] else { return None };
    let [year, month, day] = match style {
        _ if a.len() == 4 && is_digits(a) => [a, b, c],
        _ if !is_digits(a) => [c, a, b],
        _ if !is_digits(b) => [c, b, a],
        Style::MonthFirst => [c, a, b],
        Style::YearFirst if [a, b, c].iter().all(|part| part.len() == 2) => [a, b, c],
        Style::YearFirst => return None,
        _ => [c, b, a],
    };
    let small = |word: &str| word.parse::<usize>().ok().filter(|_| word.len() <= 2 && is_digits(word));
    let year = match (year.len(), small(year)) {
        (4, _) if is_digits(year) => year.parse().ok()?,
        (2, Some(year)) => year + if year < 69 { 2000 } else { 1900 },
        _ => return None,
    };
    let month = small(month).or_else(|| Some(named(month, &MONTHS)? + 1))?;
    let date = format!("{year:04}-{month:02}-{:02}", small(day)?);
    CqlType::Date.from_text(&date).ok()?;
    Some(if time.is_empty() { date } else { format!("{date} {}", clock(time)?) }.into())
}

/// A time of day on the 24-hour clock, with whatever follows it.
pub fn clock(text: &str) -> Option<Cow<'_, str>> {
    let lower = text.to_ascii_lowercase();
    let Some(time) = lower.strip_suffix("am").or(lower.strip_suffix("pm")) else { return Some(text.into()) };
    let (hour, rest) = time.trim_end().split_once(':')?;
    let hour = hour.parse::<u8>().ok().filter(|hour| (1..=12).contains(hour))?;
    Some(format!("{:02}:{rest}", hour % 12 + if lower.ends_with("pm") { 12 } else { 0 }).into())
}
