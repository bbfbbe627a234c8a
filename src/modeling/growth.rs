//! The sizes that a partition should stay under, and when a growing one passes them.

use super::figures::{PERIODS, Rate, possible_values};
use super::size::Partition;
use super::words::{DAY_SECONDS, MONTH_SECONDS, YEAR_SECONDS, decimal_size, time_span};
use crate::protocol::counted;
use crate::protocol::modeling::{Growth, Mark};

pub const MANY_VALUES: u64 = 100_000;
pub const MANY_BYTES: u64 = 100_000_000;
const MOST_CELLS: u64 = 2_000_000_000;

/// Each with its name, whether it counts bytes rather than values, and what it means.
const MARKS: [(u64, &str, bool, &str); 3] = [
    (MANY_VALUES, "100,000 values", false, "An old rule of thumb. Cassandra 5.0 copes with more."),
    (MANY_BYTES, "100 MB", true, "The practical limit: compaction, repair and streaming slow down."),
    (MOST_CELLS, "2 billion cells", false, "The hard limit of one partition."),
];

const TIMES: [(u64, &str); 6] = [
    (3_600, "1 hour"),
    (DAY_SECONDS, "1 day"),
    (MONTH_SECONDS, "1 month"),
    (YEAR_SECONDS, "1 year"),
    (10 * YEAR_SECONDS, "10 years"),
    (100 * YEAR_SECONDS, "100 years"),
];

fn scaled(amount: u64, times: u64, per: u64) -> u64 {
    u64::try_from(u128::from(amount) * u128::from(times) / u128::from(per)).unwrap_or(u64::MAX)
}

impl Rate {
    fn rows_in(self, seconds: u64) -> u64 {
        scaled(self.rows, seconds, self.period.1)
    }

    fn seconds_for(self, rows: u64) -> u64 {
        scaled(rows, self.period.1, self.rows)
    }
}

impl Partition<'_> {
    /// The rows at which each mark is passed, if the partition can hold that many.
    fn rows_at_marks(&self) -> [Option<u64>; 3] {
        let most = possible_values(self.table.clustering()).unwrap_or(u64::MAX);
        MARKS.map(|(mark, _, in_bytes, _)| {
            if in_bytes { self.bytes() } else { self.values() }.passes(mark).filter(|rows| *rows <= most)
        })
    }

    fn ttl_seconds(&self) -> Option<u64> {
        Some(self.table.options.default_time_to_live.into()).filter(|ttl| *ttl > 0)
    }

    /// The live rows at which growth ends: as many expire as are written, or the keys run out.
    fn ceiling(&self, rate: Rate) -> u64 {
        let expiring = self.ttl_seconds().map_or(u64::MAX, |ttl| rate.rows_in(ttl).max(1));
        expiring.min(possible_values(self.table.clustering()).unwrap_or(u64::MAX))
    }
}

pub fn marks(partition: &Partition, rate: Option<Rate>) -> Vec<Mark> {
    let mark = |((mark, name, in_bytes, meaning), rows): ((u64, &str, bool, &str), Option<u64>)| {
        let amount = if in_bytes { partition.bytes() } else { partition.values() }.at(partition.rows);
        let verb = if amount > mark { "passed at" } else { "would be passed at" };
        let standing = match (rows, rate) {
            (None, _) => "never reached".to_owned(),
            (Some(rows), None) => format!("{verb} {}", counted(rows, "row")),
            (Some(rows), Some(rate)) if rows > partition.ceiling(rate) => {
                format!("{verb} {}, but rows expire first", counted(rows, "row"))
            }
            (Some(rows), Some(rate)) => {
                format!("{verb} {}, after {}", counted(rows, "row"), time_span(rate.seconds_for(rows)))
            }
        };
        let filled = scaled(amount, 1_000, mark).min(1_000) as u32;
        Mark { name: name.to_owned(), meaning: meaning.to_owned(), passed: amount > mark, filled, standing }
    };
    MARKS.into_iter().zip(partition.rows_at_marks()).map(mark).collect()
}

/// Where `amount` lies between two others on a logarithmic scale, from 0 to 1,000.
fn place(amount: u64, low: u64, high: u64) -> u32 {
    let log = |amount: u64| libm::log(amount.max(1) as f64 / low.max(1) as f64);
    (1_000.0 * log(amount) / log(high)).clamp(0.0, 1_000.0) as u32
}

pub fn chart(partition: &Partition, rate: Rate) -> Growth {
    const STEPS: u32 = 50;
    let (bytes, ceiling) = (partition.bytes(), partition.ceiling(rate));
    let bytes_after = |seconds| bytes.at(rate.rows_in(seconds).clamp(1, ceiling));
    let (first, last) = (TIMES[0].0, TIMES[TIMES.len() - 1].0);
    let mark_bytes = partition.rows_at_marks().map(|rows| rows.map(|rows| bytes.at(rows)));
    let heights = || mark_bytes.into_iter().flatten().chain([bytes_after(first), bytes_after(last)]);
    let (low, high) =
        (heights().min().unwrap_or(0) / 3, heights().max().unwrap_or(0).saturating_mul(3).max(3));
    let point = |step: u32| {
        let seconds = first as f64 * libm::pow((last / first) as f64, f64::from(step) / f64::from(STEPS));
        (step * 1_000 / STEPS, place(bytes_after(seconds as u64), low, high))
    };
    let time = |(seconds, name): (u64, &str)| {
        (place(seconds, first, last), name.to_owned(), decimal_size(bytes_after(seconds)))
    };
    let marks = MARKS.iter().zip(mark_bytes);
    Growth {
        line: (0..=STEPS).map(point).collect(),
        times: TIMES.map(time).into(),
        marks: marks.filter_map(|(mark, at)| Some((place(at?, low, high), mark.1.to_owned()))).collect(),
        summary: summary(partition, rate),
    }
}

fn summary(partition: &Partition, rate: Rate) -> String {
    let (bytes, ceiling) = (partition.bytes(), partition.ceiling(rate));
    let pace = format!("At {} per {}", counted(rate.rows, "row"), rate.period.0);
    let size_of = |rows| format!("{} and {}", counted(rows, "row"), decimal_size(bytes.at(rows)));
    let too_many = bytes.passes(MANY_BYTES).unwrap_or(u64::MAX);
    if ceiling < too_many {
        return match partition.ttl_seconds().filter(|ttl| rate.rows_in(*ttl) <= ceiling) {
            Some(ttl) => format!(
                "{pace}, the TTL of {} holds a partition at {}. Expired rows stay on disk until compaction.",
                time_span(ttl),
                size_of(ceiling)
            ),
            None => format!("{pace}, a partition runs out of clustering values at {}.", size_of(ceiling)),
        };
    }
    let passes =
        format!("{pace}, a partition passes 100 MB after {}.", time_span(rate.seconds_for(too_many)));
    match PERIODS.into_iter().rev().find(|(_, seconds)| rate.rows_in(*seconds) < too_many) {
        _ if rate.seconds_for(too_many) > 20 * YEAR_SECONDS => format!("{passes} It needs no buckets."),
        Some((period, seconds)) => format!(
            "{passes} With the {period} in the partition key, as a bucket, each would stop at {}.",
            size_of(rate.rows_in(seconds).max(1))
        ),
        None => {
            format!("{passes} No span of time is short enough for a bucket: add a shard number to the key.")
        }
    }
}
