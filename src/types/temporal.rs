//! Reading timestamps, dates and times. A timestamp without a zone is in UTC, as on our nodes.

use std::ops::RangeInclusive;

use super::calendar::{DATE_EPOCH, Day, MILLIS_PER_DAY, NANOS_PER_DAY, NANOS_PER_MILLI, NANOS_PER_SECOND};
use crate::error::{Error, Result};

/// Milliseconds since 1970.
pub fn timestamp(text: &str) -> Result<i64> {
    if is_integer(text) {
        return text
            .parse()
            .map_err(|_| Error::invalid(format!("Unable to make long (for date) from: '{text}'")));
    }
    let unreadable = || {
        Error::invalid(format!("Unable to parse a date/time from '{text}'")).hint(
            "Write a timestamp as '2024-01-31', '2024-01-31 14:30:00' or '2024-01-31T14:30:00.000+0100', \
             or as milliseconds since 1970. Without a time of day, the month and the day need two digits each.",
        )
    };
    let mut scanner = Scanner(text);
    let local = scanner.local_millis().ok_or_else(unreadable)?;
    let zone = scanner.0;
    let minutes = match offset_minutes(zone) {
        Some(minutes) => minutes,
        None => {
            super::zone::minutes(zone.strip_prefix(' ').unwrap_or_default(), local)?.ok_or_else(unreadable)?
        }
    };
    local.checked_sub(minutes * 60_000).ok_or_else(unreadable)
}

/// The unsigned day number that a `date` stores.
pub fn date(text: &str) -> Result<u32> {
    if is_integer(text) {
        let number = text.parse::<i64>().ok().and_then(|number| u32::try_from(number).ok());
        return number
            .ok_or_else(|| Error::invalid(format!("Unable to make unsigned int (for date) from: '{text}'")));
    }
    let mut scanner = Scanner(text);
    let Some(day) = scanner.day().filter(|day| scanner.0.is_empty() && day.in_its_month().day == day.day)
    else {
        return Err(Error::invalid(format!("Unable to coerce '{text}' to a formatted date (long)"))
            .hint("Write a date as '2024-01-31'. It has no time of day: that takes a timestamp column."));
    };
    u32::try_from(day.epoch_days() + DATE_EPOCH).map_err(|_| {
        Error::invalid(match day.year {
            ..0 => format!("Input date {text} is less than min supported date -5877641-06-23T00:00Z"),
            _ => format!("Input date {text} is greater than max supported date +5881580-07-11T00:00Z"),
        })
    })
}

/// Nanoseconds since midnight.
pub fn time(text: &str) -> Result<i64> {
    if is_integer(text) {
        let nanos = text.parse().ok().filter(|nanos| (0..NANOS_PER_DAY).contains(nanos));
        return nanos.ok_or_else(|| Error::invalid(format!("Unable to make long (for time) from: '{text}'")));
    }
    let mut scanner = Scanner(text.trim_ascii());
    let complete = text.matches(':').count() == 2 && !scanner.0.ends_with('.');
    scanner.clock().filter(|&nanos| complete && scanner.0.is_empty() && nanos < NANOS_PER_DAY).ok_or_else(
        || {
            Error::invalid(format!("(TimeType) Unable to coerce '{text}' to a formatted time (long)"))
                .hint("Write a time as '14:30:00' or '14:30:00.123456789'. The seconds are not optional.")
        },
    )
}

fn is_integer(text: &str) -> bool {
    let digits = text.strip_prefix('-').unwrap_or(text);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// Nothing, `Z`, `+01`, `+0130` or `+01:30`, after one space or none; or ` UTC`, ` GMT+01:30`.
fn offset_minutes(zone: &str) -> Option<i64> {
    if matches!(zone, "" | "Z" | " Z" | " UT" | " UTC" | " GMT") {
        return Some(0);
    }
    let named = [" UTC", " GMT", " UT"].iter().find_map(|name| zone.strip_prefix(name));
    let mut scanner = Scanner(named.or(zone.strip_prefix(' ')).unwrap_or(zone));
    let sign = if scanner.eat('-') { -1 } else { scanner.eat('+').then_some(1)? };
    let hours = scanner.number(2..=2)?;
    let colon = scanner.eat(':');
    let minutes = if colon || !scanner.0.is_empty() { scanner.number(2..=2)? } else { 0 };
    let total = hours * 60 + minutes;
    (scanner.0.is_empty() && minutes < 60 && total <= 18 * 60 && (colon || named.is_none()))
        .then_some(sign * total)
}

/// The text not read yet.
struct Scanner<'a>(&'a str);

impl Scanner<'_> {
    fn eat(&mut self, expected: char) -> bool {
        self.0.strip_prefix(expected).map(|rest| self.0 = rest).is_some()
    }

    fn number(&mut self, digits: RangeInclusive<usize>) -> Option<i64> {
        let length = self.0.bytes().take(*digits.end()).take_while(u8::is_ascii_digit).count();
        let (number, rest) = self.0.split_at(length);
        self.0 = rest;
        number.parse().ok().filter(|_| digits.contains(&length))
    }

    /// Any day up to the 31st, whatever the month.
    fn day(&mut self) -> Option<Day> {
        let year = match () {
            () if self.eat('+') => self.number(5..=9)?,
            () if self.eat('-') => -self.number(4..=9).filter(|&year| year != 0)?,
            () => self.number(4..=4)?,
        };
        self.day_of(year, 2..=2)
    }

    /// Before a time of day, the numbers may have any length, and the year has no sign.
    fn unpadded_day(&mut self) -> Option<Day> {
        let year = self.number(1..=9).filter(|&year| year > 0)?;
        self.day_of(year, 1..=9)
    }

    fn day_of(&mut self, year: i64, digits: RangeInclusive<usize>) -> Option<Day> {
        let mut part = |most| {
            self.eat('-').then(|| self.number(digits.clone()))?.filter(|number| (1..=most).contains(number))
        };
        Some(Day { year, month: part(12)?, day: part(31)? })
    }

    /// `H:m[:s[.fraction]]` in nanoseconds, up to and including 24:00.
    fn clock(&mut self) -> Option<i64> {
        let hours = self.number(1..=9).filter(|&hours| hours <= 24)?;
        let minutes = self.eat(':').then(|| self.number(1..=9))??;
        let (mut seconds, mut fraction) = (0, 0);
        if self.eat(':') {
            seconds = self.number(1..=9)?;
            if self.eat('.') {
                let before = self.0.len();
                fraction = self.number(1..=9).unwrap_or(0) * 10_i64.pow(9 - (before - self.0.len()) as u32);
            }
        }
        (minutes < 60 && seconds < 60)
            .then(|| (hours * 3_600 + minutes * 60 + seconds) * NANOS_PER_SECOND + fraction)
            .filter(|&nanos| nanos <= NANOS_PER_DAY)
    }

    /// A timestamp is lenient about the day: 30 February is that month's last.
    fn local_millis(&mut self) -> Option<i64> {
        let midnight = |day: Day| day.in_its_month().epoch_days().checked_mul(MILLIS_PER_DAY);
        let mut timed = Self(self.0);
        let (Some(day), [b' ' | b'T', b'0'..=b'9', ..]) = (timed.unpadded_day(), timed.0.as_bytes()) else {
            return midnight(self.day()?);
        };
        self.0 = &timed.0[1..];
        midnight(day)?.checked_add(self.clock()? / NANOS_PER_MILLI)
    }
}
