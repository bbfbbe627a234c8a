//! A database too simple to be wrong: it keeps every write for ever, and looks at all of them.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// The plain columns `v` and `w`, and the elements of the set `tags`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Field {
    Marker,
    Plain(&'static str),
    Tag(i32),
}

#[derive(Clone, Debug)]
pub enum Change {
    Set { row: i32, field: Field, value: i32, ttl: u32 },
    Unset { row: i32, field: Field },
    DeleteTags { row: i32 },
    DeleteRow { row: i32 },
    DeleteRange { rows: RangeInclusive<i32> },
    DeletePartition,
}

#[derive(Clone, Debug)]
pub struct Write {
    pub key: i32,
    pub change: Change,
    pub timestamp: i64,
    pub second: i64,
}

/// Every live marker and cell, by key, row and field.
pub type Live = BTreeMap<(i32, i32, Field), i32>;

impl Write {
    fn deletes(&self, key: i32, own_row: i32, own_field: Field) -> bool {
        self.key == key
            && match &self.change {
                Change::Set { .. } => false,
                Change::Unset { row, field } => (*row, *field) == (own_row, own_field),
                Change::DeleteTags { row } => *row == own_row && matches!(own_field, Field::Tag(_)),
                Change::DeleteRow { row } => *row == own_row,
                Change::DeleteRange { rows } => rows.contains(&own_row),
                Change::DeletePartition => true,
            }
    }
}

pub fn live(writes: &[Write], now: i64) -> Live {
    let mut newest = BTreeMap::new();
    for write in writes {
        if let Change::Set { row, field, value, ttl } = write.change {
            let version = (write.timestamp, value, ttl == 0 || now < write.second + i64::from(ttl));
            let best = newest.entry((write.key, row, field)).or_insert(version);
            *best = version.max(*best);
        }
    }
    newest.retain(|&(key, row, field), &mut (timestamp, _, unexpired)| {
        unexpired
            && !writes.iter().any(|write| write.timestamp >= timestamp && write.deletes(key, row, field))
    });
    newest.into_iter().map(|(place, (_, value, _))| (place, value)).collect()
}
