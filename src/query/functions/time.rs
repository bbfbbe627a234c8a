//! Converting, shifting and rounding times. Timestamps, dates and timeuuids meet as milliseconds.

use super::Operand;
use crate::Bytes;
use crate::error::{Error, Result};
use crate::types::calendar::{self, DATE_EPOCH, Day, MILLIS_PER_DAY, NANOS_PER_DAY, NANOS_PER_MILLI};
use crate::types::duration::Duration;
use crate::types::{CqlType, number, timeuuid};

pub fn millis(time: Operand) -> i64 {
    match time.ty {
        CqlType::Timeuuid => timeuuid::millis(time.value),
        CqlType::Date => calendar::date_days(time.value) * MILLIS_PER_DAY,
        _ => number::integer(time.value),
    }
}

pub fn from_millis(millis: i64, ty: &CqlType) -> Bytes {
    match ty {
        // Java's division rounds towards zero, so the evening before 1970 counts as 1 January.
        // A day out of range wraps round.
        CqlType::Date => number::integer_bytes(millis / MILLIS_PER_DAY + DATE_EPOCH, 4),
        CqlType::Time => number::integer_bytes(millis.rem_euclid(MILLIS_PER_DAY) * NANOS_PER_MILLI, 8),
        _ => number::integer_bytes(millis, 8),
    }
}

/// A timestamp or a date, plus or minus a duration.
pub fn shift(time: Operand, duration: &[u8], backwards: bool) -> Result<Bytes> {
    let duration = Duration::decode(duration).unwrap_or_default();
    let (unit, nanos) =
        if *time.ty == CqlType::Date { ("day", NANOS_PER_DAY) } else { ("millisecond", NANOS_PER_MILLI) };
    if duration.nanos % nanos != 0 || *time.ty == CqlType::Date && duration.nanos != 0 {
        return Err(Error::invalid(format!("The duration must have a {unit} precision. Was: {duration}")));
    }
    let duration = if backwards { duration.negated() } else { duration };
    Ok(from_millis(calendar::add_duration(millis(time), duration, 1), time.ty))
}

/// The start of the step that `time` falls in, counting steps from `start` or from 1970.
pub fn floor(time: Operand, step: &[u8], start: Option<Operand>, returns: &CqlType) -> Result<Bytes> {
    let step = Duration::decode(step).unwrap_or_default();
    let (instant, start) = (millis(time), start.map_or(0, millis));
    let refusal = match returns {
        CqlType::Date if step.nanos != 0 => {
            format!(
                "The floor on date values cannot be computed for the {step} duration as precision is below 1 day"
            )
        }
        CqlType::Timestamp if step.nanos % NANOS_PER_MILLI != 0 => {
            format!(
                "The floor cannot be computed for the {step} duration as precision is below 1 millisecond"
            )
        }
        _ if start > instant => {
            "The floor function starting time is greater than the provided time".to_owned()
        }
        _ if step.is_negative() => "Negative durations are not supported by the floor function".to_owned(),
        CqlType::Time if step.months != 0 || step.days != 0 || step.nanos > NANOS_PER_DAY => {
            "For time values, the floor can only be computed for durations smaller that a day".to_owned()
        }
        CqlType::Time => return Ok(number::integer_bytes(instant - instant % step.nanos.max(1), 8)),
        _ => return Ok(from_millis(last_step(instant, step, start), returns)),
    };
    Err(Error::invalid(refusal))
}

fn last_step(instant: i64, step: Duration, start: i64) -> i64 {
    let rest = step.days * MILLIS_PER_DAY + step.nanos / NANOS_PER_MILLI;
    if step.months == 0 {
        return instant.wrapping_sub_unsigned(instant.abs_diff(start) % rest.unsigned_abs().max(1));
    }
    let month = |millis: i64| {
        let day = Day::historical(millis.div_euclid(MILLIS_PER_DAY));
        day.year * 12 + day.month
    };
    let add_months =
        |from, times| calendar::add_duration(from, Duration { days: 0, nanos: 0, ..step }, times);
    let mut steps = (month(instant) - month(start)) / step.months;
    let mut base = add_months(start, steps);
    // With whole months Cassandra ignores the day, so the result can be later than the instant.
    if rest == 0 {
        return base;
    }
    // It then goes back a step at a time, and a day that a short month cuts stays cut. A year of steps meets
    // the shortest month, so the others can be taken at once.
    let reached = |base: i64, steps: i64| base.saturating_add(steps.saturating_mul(rest));
    for _ in 0..12 {
        if reached(base, steps) > instant {
            (base, steps) = (add_months(base, -1), steps - 1);
        }
    }
    let (mut fits, mut too_many) = (0, steps + 1);
    while too_many - fits > 1 {
        let middle = fits.midpoint(too_many);
        let is_early = reached(add_months(base, middle - steps), middle) <= instant;
        *(if is_early { &mut fits } else { &mut too_many }) = middle;
    }
    reached(add_months(base, fits - steps), fits).max(start)
}
