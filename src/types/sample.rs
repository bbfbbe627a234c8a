//! Made-up values, for `sim load`.

use super::calendar::{DATE_EPOCH, MILLIS_PER_DAY, NANOS_PER_DAY, NANOS_PER_MILLI};
use super::duration::Duration;
use super::{CqlType, number, timeuuid};
use crate::{Bytes, Rng};

/// 1 January 2024.
const FIRST_MILLIS: i64 = 1_704_067_200_000;

const WORDS: [&str; 8] = ["amber", "birch", "cedar", "delta", "ember", "fjord", "grove", "heron"];

impl CqlType {
    /// The `n`th value of a series: always the same for one `n`, so that it can serve as a key, and
    /// different for each until the type runs out of values. Only vectors draw on `rng`.
    pub fn sample(&self, n: u64, rng: &mut Rng) -> Bytes {
        let signed = n as i64;
        let millis = FIRST_MILLIS.wrapping_add(signed.wrapping_mul(1_000));
        match self {
            Self::Tinyint => number::integer_bytes(signed, 1),
            Self::Smallint => number::integer_bytes(signed, 2),
            Self::Int => number::integer_bytes(signed, 4),
            Self::Bigint | Self::Counter | Self::Blob => number::integer_bytes(signed, 8),
            Self::Boolean => number::integer_bytes(signed & 1, 1),
            Self::Varint => number::varint_bytes(&n.into()),
            Self::Decimal => Bytes::fused(&2_i32.to_be_bytes(), &number::varint_bytes(&n.into())),
            Self::Float => number::float_bytes(n as f32 / 4.0),
            Self::Double => number::double_bytes(n as f64 / 4.0),
            Self::Text | Self::Ascii => {
                Bytes::fused(WORDS[(n % 8) as usize].as_bytes(), itoa::Buffer::new().format(n).as_bytes())
            }
            Self::Timestamp => number::integer_bytes(millis, 8),
            Self::Date => {
                number::integer_bytes(signed.wrapping_add(DATE_EPOCH + FIRST_MILLIS / MILLIS_PER_DAY), 4)
            }
            Self::Time => {
                number::integer_bytes(signed.wrapping_mul(NANOS_PER_MILLI).rem_euclid(NANOS_PER_DAY), 8)
            }
            Self::Duration => {
                Duration { nanos: signed.saturating_mul(NANOS_PER_MILLI), ..Duration::default() }.encode()
            }
            Self::Inet => number::integer_bytes(signed.wrapping_add(10 << 24), 4),
            Self::Uuid => timeuuid::random(&mut Rng::with_seed(n)),
            Self::Timeuuid => {
                timeuuid::from_ticks(millis.wrapping_mul(timeuuid::TICKS_PER_MILLI), 1 << 63 | n)
            }
            _ => self.sample_parts(n, rng),
        }
    }

    fn sample_parts(&self, n: u64, rng: &mut Rng) -> Bytes {
        let count = match self {
            Self::Vector { dimension, .. } => *dimension as usize,
            Self::List { .. } | Self::Set { .. } => 2,
            Self::Map { .. } => 4,
            _ => usize::MAX,
        };
        let types = (0..count).map_while(|index| Some((index, self.part_type(index)?)));
        let parts = types.map(|(index, ty)| {
            let scatter = matches!(self, Self::Vector { .. }) && index > 0;
            Some(ty.sample(if scatter { rng.u64(..1_000) } else { n.wrapping_add(index as u64) }, rng))
        });
        self.pack_sorted(&parts.collect::<Vec<_>>())
    }
}
