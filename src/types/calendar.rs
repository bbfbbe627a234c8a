//! Days and clock times as text. Cassandra's dates span eleven million years, which is more than
//! calendar libraries cover.

use super::duration::Duration;

pub const MILLIS_PER_DAY: i64 = 86_400_000;
pub const NANOS_PER_MILLI: i64 = 1_000_000;
pub const NANOS_PER_SECOND: i64 = 1_000_000_000;
pub const NANOS_PER_DAY: i64 = MILLIS_PER_DAY * NANOS_PER_MILLI;

/// A `date` is an unsigned count of days, in which 1 January 1970 is this one.
pub const DATE_EPOCH: i64 = 1 << 31;

const DAYS_PER_400_YEARS: i64 = 146_097;
/// From 1 March of the year 0. Starting the year in March puts the leap day last.
const DAYS_BEFORE_1970: i64 = 719_468;
const JULIAN_DAYS_BEFORE_1970: i64 = 719_470;
const FIRST_GREGORIAN_DAY: i64 = -141_427;

/// A day in the Gregorian calendar, extended backwards through a year 0.
#[derive(Clone, Copy)]
pub struct Day {
    pub year: i64,
    pub month: i64,
    pub day: i64,
}

impl Day {
    pub fn from_epoch_days(days: i64) -> Self {
        let days = days + DAYS_BEFORE_1970;
        let of_era = days.rem_euclid(DAYS_PER_400_YEARS);
        let year = (of_era - of_era / 1_460 + of_era / 36_524 - of_era / 146_096) / 365;
        let of_year = of_era - (365 * year + year / 4 - year / 100);
        Self::after_march(days.div_euclid(DAYS_PER_400_YEARS) * 400 + year, of_year)
    }

    /// As Java's `Calendar` has it, which is Julian until October 1582. Months are added by that one.
    pub fn historical(days: i64) -> Self {
        if days >= FIRST_GREGORIAN_DAY {
            return Self::from_epoch_days(days);
        }
        let days = days + JULIAN_DAYS_BEFORE_1970;
        let year = (4 * days + 3).div_euclid(1_461);
        Self::after_march(year, days - 365 * year - year.div_euclid(4))
    }

    fn historical_days(self) -> i64 {
        let (year, of_year) = self.since_march();
        match self.epoch_days() {
            days @ FIRST_GREGORIAN_DAY.. => days,
            _ => 365 * year + year.div_euclid(4) + of_year - JULIAN_DAYS_BEFORE_1970,
        }
    }

    fn after_march(year: i64, of_year: i64) -> Self {
        let from_march = (5 * of_year + 2) / 153;
        Self {
            year: year + i64::from(from_march >= 10),
            month: (from_march + 2) % 12 + 1,
            day: of_year - (153 * from_march + 2) / 5 + 1,
        }
    }

    /// The year of the last 1 March, and the days since.
    fn since_march(self) -> (i64, i64) {
        (self.year - i64::from(self.month <= 2), (153 * ((self.month + 9) % 12) + 2) / 5 + self.day - 1)
    }

    pub fn epoch_days(self) -> i64 {
        let (year, of_year) = self.since_march();
        let of_era = year.rem_euclid(400);
        year.div_euclid(400) * DAYS_PER_400_YEARS + of_era * 365 + of_era / 4 - of_era / 100 + of_year
            - DAYS_BEFORE_1970
    }

    /// A day that the month lacks becomes its last.
    #[must_use]
    pub fn in_its_month(self) -> Self {
        self.clamped(Self::epoch_days)
    }

    /// `days` is the calendar by which February is measured.
    fn clamped(self, days: fn(Self) -> i64) -> Self {
        let days = if self.month == 2 { days } else { Self::epoch_days };
        let next = Self { year: self.year + self.month / 12, month: self.month % 12 + 1, day: 1 };
        Self { day: self.day.min(days(next) - days(Self { day: 1, ..self })), ..self }
    }

    fn plus_months(self, months: i64) -> Self {
        let months = self.year * 12 + self.month - 1 + months;
        let moved = Self { year: months.div_euclid(12), month: months.rem_euclid(12) + 1, ..self };
        // In the year of the change, Java lets a day run over into the next month.
        if moved.year == 1582 { moved } else { moved.clamped(Self::historical_days) }
    }

    /// ISO 8601, where a year of more than four digits needs a sign.
    pub fn write(self, out: &mut String) {
        match self.year {
            ..0 => out.push('-'),
            10_000.. => out.push('+'),
            _ => {}
        }
        padded(self.year.abs(), 4, out);
        self.write_month_and_day(out);
    }

    pub fn write_month_and_day(self, out: &mut String) {
        for number in [self.month, self.day] {
            out.push('-');
            padded(number, 2, out);
        }
    }
}

pub fn date_days(value: &[u8]) -> i64 {
    i64::from(super::number::integer(value) as u32) - DATE_EPOCH
}

/// `01:02:03.400`, with that many digits of fraction.
pub fn write_clock(nanos: i64, digits: u32, out: &mut String) {
    let seconds = nanos.div_euclid(NANOS_PER_SECOND);
    let parts = [seconds.div_euclid(3_600), seconds.div_euclid(60).rem_euclid(60), seconds.rem_euclid(60)];
    for (number, separator) in parts.into_iter().zip([':', ':', '.']) {
        padded(number, 2, out);
        out.push(separator);
    }
    padded(nanos.rem_euclid(NANOS_PER_SECOND) / 10_i64.pow(9 - digits), digits as usize, out);
}

/// `2020-01-02T03:04:05.678Z`, with `separator` in place of the `T`.
pub fn instant_text(millis: i64, separator: char) -> String {
    let mut text = String::new();
    let day = Day::from_epoch_days(millis.div_euclid(MILLIS_PER_DAY));
    // Java writes the year of the era, which counts upwards on both sides of the year 1.
    Day { year: day.year.max(1 - day.year), ..day }.write(&mut text);
    text.push(separator);
    write_clock(millis.rem_euclid(MILLIS_PER_DAY) * NANOS_PER_MILLI, 3, &mut text);
    text + "Z"
}

/// An instant moved by some `times` a duration: by the months, then the days, then the rest.
pub fn add_duration(millis: i64, duration: Duration, times: i64) -> i64 {
    let day = Day::historical(millis.div_euclid(MILLIS_PER_DAY)).plus_months(duration.months * times);
    (day.historical_days() + duration.days * times)
        .wrapping_mul(MILLIS_PER_DAY)
        .wrapping_add(millis.rem_euclid(MILLIS_PER_DAY))
        .wrapping_add((duration.nanos / NANOS_PER_MILLI).wrapping_mul(times))
}

fn padded(number: i64, width: usize, out: &mut String) {
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(number);
    out.push_str(&"000000000"[..width.saturating_sub(digits.len())]);
    out.push_str(digits);
}
