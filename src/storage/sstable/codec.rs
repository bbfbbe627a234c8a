//! The bytes of an SSTable's data. The format is Ringlab's own, in the spirit of Cassandra's.
//!
//! ```text
//! partition = key  flags  [deletion]  [static row]  [length  range*]  row*
//! row       = length  clustering  flags  [marker]  [deletion]  [column deletions]  cell*
//! range     = length  end  start  deletion
//! cell      = column and flags  [timestamp and life, unless as before]  [path]  value
//! ```
//!
//! Numbers have variable length, and times are differences from one base time for the file.

use smallvec::SmallVec;

use crate::Bytes;
use crate::data::{Bound, Cell, Clustering, Deletion, Life, Marker, RangeTombstone, Row, Slice};
use crate::protocol::{Seconds, Timestamp};
use crate::schema::ColumnId;
use crate::types::vint;

pub const HAS_DELETION: u64 = 1;
pub const HAS_STATIC_ROW: u64 = 2;
pub const HAS_RANGES: u64 = 4;
const HAS_MARKER: u64 = 2;
const HAS_COLUMN_DELETIONS: u64 = 4;
const SAME_STAMP: u64 = 1;
const HAS_PATH: u64 = 2;

pub fn flag(flag: u64, set: bool) -> u64 {
    if set { flag } else { 0 }
}

#[derive(Default)]
pub struct Encoder {
    pub out: Vec<u8>,
    pub base: Timestamp,
}

impl Encoder {
    pub fn number(&mut self, number: u64) {
        if number < 0x80 { self.out.push(number as u8) } else { vint::write(number, &mut self.out) }
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        self.number(bytes.len() as u64);
        self.out.extend_from_slice(bytes);
    }

    fn timestamp(&mut self, timestamp: Timestamp) {
        vint::write_signed(timestamp.0.wrapping_sub(self.base.0), &mut self.out);
    }

    fn seconds(&mut self, seconds: Seconds) {
        vint::write_signed(seconds.0.wrapping_sub(self.base.seconds().0), &mut self.out);
    }

    pub fn deletion(&mut self, deletion: Deletion) {
        self.timestamp(deletion.timestamp);
        self.seconds(deletion.at);
    }

    fn stamp(&mut self, timestamp: Timestamp, life: Life) {
        self.timestamp(timestamp);
        self.number(match life {
            Life::Forever => 0,
            Life::Deleted { .. } => 1,
            Life::Expiring { ttl, .. } => 2 + u64::from(ttl),
        });
        if let Some(end) = life.end() {
            self.seconds(end);
        }
    }

    fn clustering(&mut self, values: &[Bytes]) {
        self.number(values.len() as u64);
        values.iter().for_each(|value| self.bytes(value));
    }

    pub fn range(&mut self, range: &RangeTombstone) {
        for bound in [&range.slice.end, &range.slice.start] {
            self.clustering(&bound.prefix);
            self.number(bound.after.into());
        }
        self.deletion(range.deletion);
    }

    pub fn row(&mut self, row: &Row) {
        self.clustering(&row.clustering);
        let flags = flag(HAS_MARKER, row.marker.is_some())
            | flag(HAS_DELETION, row.deletion.is_some())
            | flag(HAS_COLUMN_DELETIONS, !row.column_deletions.is_empty());
        self.number((row.cells.len() as u64) << 3 | flags);
        let mut stamp = row.marker.map(|marker| (marker.timestamp, marker.life));
        if let Some((timestamp, life)) = stamp {
            self.stamp(timestamp, life);
        }
        if let Some(deletion) = row.deletion {
            self.deletion(deletion);
        }
        if !row.column_deletions.is_empty() {
            self.number(row.column_deletions.len() as u64);
            for (column, deletion) in &row.column_deletions {
                self.number(column.0.into());
                self.deletion(*deletion);
            }
        }
        for cell in &row.cells {
            let same = stamp.replace((cell.timestamp, cell.life)) == stamp;
            self.number(
                u64::from(cell.column.0) << 2 | flag(SAME_STAMP, same) | flag(HAS_PATH, cell.path.is_some()),
            );
            if !same {
                self.stamp(cell.timestamp, cell.life);
            }
            cell.path.iter().chain([&cell.value]).for_each(|bytes| self.bytes(bytes));
        }
    }
}

/// Past the end of its input it reads zeros, so no bytes can make it panic.
#[derive(Clone, Copy)]
pub struct Decoder<'a> {
    pub rest: &'a [u8],
    pub base: Timestamp,
}

impl<'a> Decoder<'a> {
    pub fn number(&mut self) -> u64 {
        match self.rest {
            [small @ ..0x80, rest @ ..] => {
                self.rest = rest;
                u64::from(*small)
            }
            _ => vint::read(&mut self.rest).unwrap_or(0),
        }
    }

    /// No more things can follow than there are bytes.
    fn at_most_rest(&self, count: u64) -> usize {
        count.min(self.rest.len() as u64) as usize
    }

    fn count(&mut self) -> usize {
        let count = self.number();
        self.at_most_rest(count)
    }

    pub fn bytes(&mut self) -> &'a [u8] {
        let length = self.count();
        self.rest.split_off(..length).unwrap_or_default()
    }

    /// The next row, range or list of ranges, which this passes over.
    pub fn entry(&mut self) -> Self {
        Self { rest: self.bytes(), base: self.base }
    }

    fn difference(&mut self, base: i64) -> i64 {
        vint::read_signed(&mut self.rest).unwrap_or(0).wrapping_add(base)
    }

    fn timestamp(&mut self) -> Timestamp {
        Timestamp(self.difference(self.base.0))
    }

    fn seconds(&mut self) -> Seconds {
        Seconds(self.difference(self.base.seconds().0))
    }

    pub fn deletion(&mut self) -> Deletion {
        Deletion { timestamp: self.timestamp(), at: self.seconds() }
    }

    fn stamp(&mut self) -> Marker {
        let timestamp = self.timestamp();
        let life = match self.number() {
            0 => Life::Forever,
            1 => Life::Deleted { at: self.seconds() },
            ttl => Life::Expiring { ttl: (ttl - 2) as u32, expires: self.seconds() },
        };
        Marker { timestamp, life }
    }

    pub fn clustering(&mut self) -> Clustering {
        self.values(Bytes::new)
    }

    /// A clustering that is only compared need not be copied.
    pub fn values<T>(&mut self, take: impl Fn(&'a [u8]) -> T) -> SmallVec<[T; 2]> {
        let mut values = SmallVec::new();
        for _ in 0..self.count() {
            values.push(take(self.bytes()));
        }
        values
    }

    pub fn bound(&mut self) -> Bound {
        Bound { prefix: self.clustering(), after: self.number() != 0 }
    }

    pub fn range(&mut self) -> RangeTombstone {
        let end = self.bound();
        RangeTombstone { slice: Slice { start: self.bound(), end }, deletion: self.deletion() }
    }

    pub fn row(&mut self) -> Row {
        let mut row = Row::new(self.clustering());
        let flags = self.number();
        row.marker = (flags & HAS_MARKER != 0).then(|| self.stamp());
        row.deletion = (flags & HAS_DELETION != 0).then(|| self.deletion());
        if flags & HAS_COLUMN_DELETIONS != 0 {
            row.column_deletions =
                (0..self.count()).map(|_| (ColumnId(self.number() as u16), self.deletion())).collect();
        }
        let mut stamp = row.marker.unwrap_or(Marker { timestamp: self.base, life: Life::Forever });
        let cells = (0..self.at_most_rest(flags >> 3)).map(|_| {
            let flags = self.number();
            if flags & SAME_STAMP == 0 {
                stamp = self.stamp();
            }
            let path = (flags & HAS_PATH != 0).then(|| Bytes::new(self.bytes()));
            let (column, value) = (ColumnId((flags >> 2) as u16), Bytes::new(self.bytes()));
            Cell { column, path, value, timestamp: stamp.timestamp, life: stamp.life }
        });
        row.cells = cells.collect();
        row
    }
}
