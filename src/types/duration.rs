//! Durations. Months, days and nanoseconds are kept apart, because a month has no fixed number of
//! days, nor a day of hours. That is also why durations have no order.

use std::fmt;

use super::calendar::{NANOS_PER_MILLI, NANOS_PER_SECOND};
use super::vint;
use crate::Bytes;
use crate::error::{Error, Result};

#[derive(Clone, Copy, Default)]
pub struct Duration {
    pub months: i64,
    pub days: i64,
    pub nanos: i64,
}

struct Unit {
    symbol: &'static str,
    name: &'static str,
    /// Which of months, days and nanoseconds it adds to.
    field: usize,
    size: i64,
}

const fn unit(symbol: &'static str, name: &'static str, field: usize, size: i64) -> Unit {
    Unit { symbol, name, field, size }
}

/// In the order in which they must be written.
const UNITS: [Unit; 10] = [
    unit("y", "years", 0, 12),
    unit("mo", "months", 0, 1),
    unit("w", "weeks", 1, 7),
    unit("d", "days", 1, 1),
    unit("h", "hours", 2, 3_600 * NANOS_PER_SECOND),
    unit("m", "minutes", 2, 60 * NANOS_PER_SECOND),
    unit("s", "seconds", 2, NANOS_PER_SECOND),
    unit("ms", "milliseconds", 2, NANOS_PER_MILLI),
    unit("us", "microseconds", 2, 1_000),
    unit("ns", "nanoseconds", 2, 1),
];

impl Duration {
    pub fn decode(mut value: &[u8]) -> Option<Self> {
        let mut next = || vint::read_signed(&mut value);
        let duration = Self { months: next()?, days: next()?, nanos: next()? };
        (i32::try_from(duration.months).is_ok() && i32::try_from(duration.days).is_ok()).then_some(duration)
    }

    pub fn encode(self) -> Bytes {
        let mut bytes = Vec::new();
        self.fields().into_iter().for_each(|field| vint::write_signed(field, &mut bytes));
        Bytes::new(&bytes)
    }

    pub fn fields(self) -> [i64; 3] {
        [self.months, self.days, self.nanos]
    }

    pub fn is_negative(self) -> bool {
        self.fields().iter().any(|&field| field < 0)
    }

    #[must_use]
    pub fn negated(self) -> Self {
        Self { months: -self.months, days: -self.days, nanos: self.nanos.wrapping_neg() }
    }

    /// Reads `1h30m`, and ISO 8601's `PT1H30M`, `P2W` and `P0001-02-03T04:05:06`.
    pub fn parse(text: &str) -> Result<Self> {
        let unsigned = text.strip_prefix('-').unwrap_or(text);
        let unreadable = || {
            Error::invalid(format!("Unable to convert '{unsigned}' to a duration"))
                .hint("Write a duration without quotes, as in 1h30m, 2w or P1Y2M3D.")
        };
        let standard = match unsigned.strip_prefix('P') {
            Some(iso) => from_iso(iso).ok_or_else(unreadable)?,
            None => unsigned.to_ascii_lowercase().replace('µ', "u"),
        };
        let (mut fields, mut previous) = ([0_i64; 3], None);
        let mut rest = standard.as_str();
        while !rest.is_empty() {
            let (digits, tail) =
                rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
            let (symbol, tail) = tail.split_at(tail.find(|c: char| c.is_ascii_digit()).unwrap_or(tail.len()));
            let index = UNITS.iter().position(|unit| unit.symbol == symbol && !digits.is_empty());
            let index = index.ok_or_else(unreadable)?;
            check_order(previous.replace(index), index)?;
            add(&mut fields, digits, &UNITS[index])?;
            rest = tail;
        }
        let duration = Self { months: fields[0], days: fields[1], nanos: fields[2] };
        Ok(if text.starts_with('-') { duration.negated() } else { duration })
    }
}

fn check_order(previous: Option<usize>, index: usize) -> Result<()> {
    let problem = match previous {
        Some(previous) if previous == index => format!("{} are specified multiple times", UNITS[index].name),
        Some(previous) if previous > index => {
            format!("{} should be after {}", UNITS[previous].name, UNITS[index].name)
        }
        _ => return Ok(()),
    };
    Err(Error::invalid(format!("Invalid duration. The {problem}"))
        .hint("Name each unit once, largest first."))
}

fn add(fields: &mut [i64; 3], digits: &str, unit: &Unit) -> Result<()> {
    let total =
        digits.parse::<i64>().ok().and_then(|n| n.checked_mul(unit.size)?.checked_add(fields[unit.field]));
    fields[unit.field] =
        total.filter(|&total| unit.field == 2 || total <= i32::MAX.into()).ok_or_else(|| {
            let name = ["months", "days", "nanoseconds"][unit.field];
            Error::invalid(format!(
                "Invalid duration. The total number of {name} must be less or equal to 2147483647"
            ))
        })?;
    Ok(())
}

/// Rewrites what follows ISO 8601's `P` with Cassandra's own units.
fn from_iso(iso: &str) -> Option<String> {
    let shape: String = iso.chars().map(|c| if c.is_ascii_digit() { '9' } else { c }).collect();
    if shape == "9999-99-99T99:99:99" {
        let parts = iso.split(['-', 'T', ':']).zip(["y", "mo", "d", "h", "m", "s"]);
        return Some(parts.flat_map(|(digits, symbol)| [digits, symbol]).collect());
    }
    let (date, time) = iso.split_once('T').unwrap_or((iso, ""));
    let only = |part: &str, letters: &str| part.chars().all(|c| c.is_ascii_digit() || letters.contains(c));
    (only(iso, "W") || only(date, "YMD") && only(time, "HMS"))
        .then(|| (date.replace('M', "mo") + time).to_ascii_lowercase())
}

impl fmt::Display for Duration {
    /// A zero duration prints as nothing, in Cassandra and in cqlsh alike.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.is_negative() { "-" } else { "" })?;
        let mut left = self.fields().map(i64::unsigned_abs);
        for unit in UNITS.iter().filter(|unit| unit.symbol != "w") {
            let count = left[unit.field] / unit.size.unsigned_abs();
            left[unit.field] %= unit.size.unsigned_abs();
            if count > 0 {
                write!(f, "{count}{}", unit.symbol)?;
            }
        }
        Ok(())
    }
}
