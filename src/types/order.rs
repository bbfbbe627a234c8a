//! The order of values, which is the order of rows in a partition and of elements in a set.

use std::cmp::Ordering;

use super::timeuuid::{halves, time, version};
use super::{CqlType, number};

impl CqlType {
    #[inline]
    pub fn compare(&self, a: &[u8], b: &[u8]) -> Ordering {
        match self {
            Self::Int | Self::Bigint | Self::Timestamp | Self::Smallint | Self::Tinyint | Self::Counter => {
                (!a.is_empty(), number::integer(a)).cmp(&(!b.is_empty(), number::integer(b)))
            }
            Self::Text | Self::Ascii | Self::Blob | Self::Date | Self::Time | Self::Inet | Self::Duration => {
                a.cmp(b)
            }
            _ if a.is_empty() || b.is_empty() => a.len().cmp(&b.len()),
            _ => self.compare_decoded(a, b),
        }
    }

    /// How Cassandra orders two values of another type when it takes them for this one. `None` where it
    /// would throw, or where that is not simulated.
    pub fn compare_foreign(&self, a: &[u8], b: &[u8]) -> Option<Ordering> {
        let sign = |value: &[u8]| value.first().map(|first| first.cast_signed());
        let starts_with_null = |value: &[u8]| value.len() >= 4 && value[0] >= 0x80;
        match self {
            Self::Tinyint | Self::Smallint | Self::Int | Self::Bigint | Self::Timestamp => {
                Some((sign(a), a).cmp(&(sign(b), b)))
            }
            Self::Float | Self::Double | Self::Uuid | Self::Timeuuid => {
                let length = self.fixed_length()?;
                Some(self.compare(a.get(..length)?, b.get(..length)?))
            }
            Self::Tuple(_) | Self::User { .. } => match (starts_with_null(a), starts_with_null(b)) {
                (true, true) if a.len() == 4 && b.len() == 4 => Some(Ordering::Equal),
                (a, b) => Some(b.cmp(&a)).filter(|order| order.is_ne()),
            },
            _ => (self.is_native() && *self != Self::Decimal).then(|| self.compare(a, b)),
        }
    }

    /// The order of the cells of one multi-cell column.
    pub fn compare_paths(&self, a: &[u8], b: &[u8]) -> Ordering {
        self.path_type().compare(a, b)
    }

    fn compare_decoded(&self, a: &[u8], b: &[u8]) -> Ordering {
        match self {
            Self::Boolean => (a[0] != 0).cmp(&(b[0] != 0)),
            Self::Float | Self::Double => {
                // Every NaN is the same one, and the greatest.
                let [a, b] = [a, b].map(number::floating).map(|x| if x.is_nan() { f64::NAN } else { x });
                a.total_cmp(&b)
            }
            Self::Varint => number::varint(a).cmp(&number::varint(b)),
            Self::Decimal => number::decimal(a).cmp(&number::decimal(b)),
            Self::Uuid => uuid_rank(a).cmp(&uuid_rank(b)),
            Self::Timeuuid => timeuuid_rank(a).cmp(&timeuuid_rank(b)),
            _ => self.compare_parts(a, b),
        }
    }

    /// Part by part. A missing part is like a null one, and comes first.
    fn compare_parts(&self, a: &[u8], b: &[u8]) -> Ordering {
        let (mut a, mut b) = (self.parts(a), self.parts(b));
        for ty in (0..).map_while(|index| self.part_type(index)) {
            let order = match (a.next(), b.next()) {
                (None, None) => break,
                (Some(Some(a)), Some(Some(b))) => ty.compare(a, b),
                (a, b) => a.flatten().is_some().cmp(&b.flatten().is_some()),
            };
            if order.is_ne() {
                return order;
            }
        }
        Ordering::Equal
    }
}

/// By version, then by time for version 1, then by bytes.
fn uuid_rank(uuid: &[u8]) -> (u8, u64, u64) {
    let (high, low) = halves(uuid);
    (version(uuid), if version(uuid) == 1 { time(high) } else { high }, low)
}

/// By time, then by the remaining bytes, each taken as signed.
fn timeuuid_rank(uuid: &[u8]) -> (i64, u64) {
    let (high, low) = halves(uuid);
    (time(high) as i64, low ^ 0x8080_8080_8080_8080)
}
