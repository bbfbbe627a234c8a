//! Names of things, and the two units of time.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A node, numbered from 0. It prints as `node1`, `node2`, and so on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct NodeId(pub u16);

impl NodeId {
    pub fn index(self) -> usize {
        usize::from(self.0)
    }

    pub fn address(self) -> String {
        format!("127.0.0.{}", self.0 + 1)
    }
}

impl fmt::Display for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "node{}", self.0 + 1)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TableName {
    pub keyspace: String,
    pub table: String,
}

impl fmt::Display for TableName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.keyspace, self.table)
    }
}

/// A partition key as a picture needs it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct KeyLabel {
    /// The serialized key: its identity within a table.
    pub bytes: Vec<u8>,
    /// Short and unquoted, such as `Leon` or `a:1`.
    pub text: String,
    pub token: String,
    /// Where the token lies on the ring, from 0 (the lowest token) to 1.
    pub position: f64,
}

/// Microseconds since 1970: a reading of the simulated clock, or the timestamp of a write.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Timestamp(pub i64);

/// Whole seconds since 1970: the unit of TTLs, deletion times and `gc_grace_seconds`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Seconds(pub i64);

impl Timestamp {
    pub fn seconds(self) -> Seconds {
        Seconds(self.0.div_euclid(1_000_000))
    }

    pub fn millis(self) -> i64 {
        self.0.div_euclid(1_000)
    }

    #[must_use]
    pub fn plus_micros(self, micros: i64) -> Self {
        Self(self.0.saturating_add(micros))
    }
}

/// A length of time in its largest fitting unit, such as "4 days" or "250 ms".
pub fn duration_words(micros: i64) -> String {
    const UNITS: [(i64, &str); 4] =
        [(86_400_000_000, "day"), (3_600_000_000, "hour"), (60_000_000, "minute"), (1_000_000, "second")];
    for (size, unit) in UNITS {
        // Within half a percent of a unit reads better as that unit: "1 day", not "24 hours".
        if micros >= size - size / 200 {
            return plural(micros.saturating_add(size / 2).unsigned_abs() / size.unsigned_abs(), unit);
        }
    }
    if micros >= 1_000 { format!("{} ms", micros / 1_000) } else { format!("{micros} µs") }
}

/// "1 row", "2 rows".
pub fn plural(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "12,345".
pub fn thousands(number: u64) -> String {
    match number {
        0..1_000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1_000), number % 1_000),
    }
}

/// "12,345 rows".
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", thousands(number), if number == 1 { "" } else { "s" })
}
