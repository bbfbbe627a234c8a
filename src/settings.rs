//! The settings of a cluster, under their `cassandra.yaml` names where they have one.

use crate::error::{Error, Result, closest};

const MS: i64 = 1_000;
const SECOND: i64 = 1_000 * MS;
const MINUTE: i64 = 60 * SECOND;
const HOUR: i64 = 60 * MINUTE;
const DAY: i64 = 24 * HOUR;
const KIB: u64 = 1 << 10;
const MIB: u64 = 1 << 20;
const GIB: u64 = 1 << 30;

/// A length of time in microseconds, written as `500ms`, `10s`, `5m`, `3h` or `10d`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Micros(pub i64);

/// A number of bytes, written as `64KiB`, `16MiB` or `1GiB`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size(pub u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CommitLogSync {
    Periodic,
    Batch,
}

/// A value that `sim set` can read and print.
pub trait Setting: Sized {
    const EXPECTED: &'static str;
    fn read(text: &str) -> Option<Self>;
    fn print(&self) -> String;
}

macro_rules! settings {
    ($($(#[doc = $doc:literal])* $name:ident: $kind:ty = $default:expr,)*) => {
        #[derive(Clone, Debug, PartialEq)]
        pub struct Settings {
            $($(#[doc = $doc])* pub $name: $kind,)*
        }

        impl Default for Settings {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        impl Settings {
            pub const NAMES: &[&str] = &[$(stringify!($name)),*];

            pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
                match name {
                    $(stringify!($name) => self.$name = read(name, value)?,)*
                    _ => return Err(unknown(name)),
                }
                Ok(())
            }

            pub fn get(&self, name: &str) -> Result<String> {
                match name {
                    $(stringify!($name) => Ok(self.$name.print()),)*
                    _ => Err(unknown(name)),
                }
            }
        }
    };
}

settings! {
    /// A stored byte counts as this many for flush and compaction thresholds.
    size_scale: std::num::NonZeroU32 = std::num::NonZeroU32::MIN,
    /// The memtable pool of one node. The largest memtable is flushed when a third of it is used.
    memtable_heap_space: Size = Size(64 * MIB),
    commitlog_sync: CommitLogSync = CommitLogSync::Periodic,
    commitlog_sync_period: Micros = Micros(10 * SECOND),
    commitlog_total_space: Size = Size(8 * GIB),
    max_mutation_size: Size = Size(16 * MIB),
    /// Bytes a second.
    compaction_throughput: Size = Size(64 * MIB),
    column_index_size: Size = Size(4 * KIB),
    key_cache_size: Size = Size(12 * MIB),
    row_cache_size: Size = Size(0),
    auto_snapshot: bool = true,
    /// Zero keeps automatic snapshots for ever.
    auto_snapshot_ttl: Micros = Micros(0),
    incremental_backups: bool = false,
    tombstone_warn_threshold: u32 = 1_000,
    tombstone_failure_threshold: u32 = 100_000,
    batch_size_warn_threshold: Size = Size(5 * KIB),
    batch_size_fail_threshold: Size = Size(50 * KIB),
    unlogged_batch_across_partitions_warn_threshold: u32 = 10,
    materialized_views_enabled: bool = true,
    hinted_handoff_enabled: bool = true,
    max_hint_window: Micros = Micros(3 * HOUR),
    phi_convict_threshold: u32 = 8,
    read_request_timeout: Micros = Micros(5 * SECOND),
    range_request_timeout: Micros = Micros(10 * SECOND),
    write_request_timeout: Micros = Micros(2 * SECOND),
    counter_write_request_timeout: Micros = Micros(5 * SECOND),
    cas_contention_timeout: Micros = Micros(SECOND),
    truncate_request_timeout: Micros = Micros(60 * SECOND),
    request_timeout: Micros = Micros(10 * SECOND),
}

/// Reads the value of the setting or option `name`.
pub fn read<T: Setting>(name: &str, value: &str) -> Result<T> {
    T::read(value).ok_or_else(|| Error::shell(format!("{name} must be {}, not '{value}'", T::EXPECTED)))
}

fn unknown(name: &str) -> Error {
    let error = Error::shell(format!("Unknown setting '{name}'"));
    match closest(name, Settings::NAMES.iter().copied()) {
        Some(known) => error.hint(format!("Did you mean {known}?")),
        None => error.hint("`sim set` alone lists every setting."),
    }
}

/// Splits `10ms` into 10 times the size of its unit.
fn scaled(text: &str, units: &[(&str, u64)]) -> Option<u64> {
    let (digits, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let count: u64 = digits.parse().ok()?;
    if count == 0 && unit.is_empty() {
        return Some(0);
    }
    count.checked_mul(units.iter().find(|(name, _)| name.eq_ignore_ascii_case(unit.trim()))?.1)
}

/// Prints `amount` in the first of `units` that divides it.
fn in_whole_units(amount: u64, units: &[(&str, u64)]) -> String {
    match units.iter().find(|(_, size)| amount >= *size && amount.is_multiple_of(*size)) {
        Some((name, size)) => format!("{}{name}", amount / size),
        None => "0".to_owned(),
    }
}

const TIME_UNITS: [(&str, u64); 6] = [
    ("d", DAY as u64),
    ("h", HOUR as u64),
    ("m", MINUTE as u64),
    ("s", SECOND as u64),
    ("ms", MS as u64),
    ("us", 1),
];
const SIZE_UNITS: [(&str, u64); 4] = [("GiB", GIB), ("MiB", MIB), ("KiB", KIB), ("B", 1)];

impl Setting for Micros {
    const EXPECTED: &'static str = "a time such as 500ms, 10s, 5m, 3h or 10d, of at most 100 years";

    fn read(text: &str) -> Option<Self> {
        let micros = i64::try_from(scaled(text, &TIME_UNITS)?).ok()?;
        (micros <= 36_525 * DAY).then_some(Self(micros))
    }

    fn print(&self) -> String {
        in_whole_units(self.0.unsigned_abs(), &TIME_UNITS)
    }
}

impl Setting for Size {
    const EXPECTED: &'static str = "a size such as 512B, 64KiB, 16MiB or 1GiB";

    fn read(text: &str) -> Option<Self> {
        scaled(text, &SIZE_UNITS).map(Self)
    }

    fn print(&self) -> String {
        in_whole_units(self.0, &SIZE_UNITS)
    }
}

impl Setting for CommitLogSync {
    const EXPECTED: &'static str = "periodic or batch";

    fn read(text: &str) -> Option<Self> {
        [Self::Periodic, Self::Batch].into_iter().find(|mode| mode.print() == text)
    }

    fn print(&self) -> String {
        match self {
            Self::Periodic => "periodic",
            Self::Batch => "batch",
        }
        .to_owned()
    }
}

macro_rules! plain_setting {
    ($($kind:ty => $expected:literal,)*) => {$(
        impl Setting for $kind {
            const EXPECTED: &'static str = $expected;

            fn read(text: &str) -> Option<Self> {
                text.to_ascii_lowercase().parse().ok()
            }

            fn print(&self) -> String {
                self.to_string()
            }
        }
    )*};
}

plain_setting! {
    bool => "true or false",
    u32 => "a whole number from 0 to 4294967295",
    u64 => "a whole number",
    std::num::NonZeroU32 => "a whole number from 1 to 4294967295",
}
