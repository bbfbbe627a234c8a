//! A partition, or the part of one that a write or a read carries.

use std::rc::Rc;

use super::{Deletion, Digest, Life, RangeTombstone, Row, add_range, range_covering};
use crate::Bytes;
use crate::protocol::{Seconds, Timestamp};
use crate::ring::PartitionKey;
use crate::schema::Table;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Partition {
    pub key: PartitionKey,
    pub deletion: Option<Deletion>,
    pub static_row: Option<Rc<Row>>,
    /// Sorted and disjoint; [`add_range`] keeps them so.
    pub ranges: Vec<RangeTombstone>,
    /// In storage order, one for each clustering.
    pub rows: Vec<Rc<Row>>,
}

/// A write to one partition of one table.
#[derive(Clone, Debug)]
pub struct Mutation {
    pub table: Rc<Table>,
    pub partition: Partition,
}

impl Mutation {
    /// The bytes that Cassandra counts for this write against the batch size thresholds.
    pub fn data_size(&self) -> u64 {
        /// Cassandra's increments are this much longer than those of `counter::delta`.
        const COUNTER_EXTRA: u64 = 18;
        let rows =
            self.partition.static_row.iter().chain(&self.partition.rows).filter(|_| self.table.is_counter());
        let increments = rows.flat_map(|row| &row.cells).filter(|cell| !cell.is_tombstone()).count();
        self.partition.data_size() + COUNTER_EXTRA * increments as u64
    }
}

impl Partition {
    pub fn new(key: PartitionKey) -> Self {
        Self { key, deletion: None, static_row: None, ranges: Vec::new(), rows: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.deletion.is_none() && self.static_row.is_none() && self.ranges.is_empty() && self.rows.is_empty()
    }

    pub fn row(&self, clustering: &[Bytes], table: &Table) -> Option<&Rc<Row>> {
        self.place_of(clustering, table).ok().map(|place| &self.rows[place])
    }

    fn place_of(&self, clustering: &[Bytes], table: &Table) -> Result<usize, usize> {
        self.rows.binary_search_by(|row| table.compare_clustering(&row.clustering, clustering))
    }

    /// The newest partition or range tombstone over a row.
    pub fn cover(&self, clustering: &[Bytes], table: &Table) -> Option<Deletion> {
        self.deletion.max(range_covering(&self.ranges, clustering, table).map(|range| range.deletion))
    }

    /// The timestamp and life of everything in the partition.
    pub fn stamps(&self) -> impl Iterator<Item = (Timestamp, Life)> + '_ {
        (self.deletion.iter().chain(self.ranges.iter().map(|range| &range.deletion)))
            .map(|deletion| (deletion.timestamp, Life::Deleted { at: deletion.at }))
            .chain(self.static_row.iter().chain(&self.rows).flat_map(|row| row.stamps()))
    }

    /// The one merge rule: keep the winning version of everything, and drop what a tombstone hides.
    pub fn merge(&mut self, other: &Self, table: &Table) {
        self.absorb(other, table);
        self.drop_hidden(table);
    }

    /// The first half of [`merge`](Self::merge). After several, call `drop_hidden` once.
    pub fn absorb(&mut self, other: &Self, table: &Table) {
        self.absorb_head(other, table);
        if let [row] = other.rows.as_slice() {
            match self.place_of(&row.clustering, table) {
                Ok(place) => Row::absorb(&mut self.rows[place], row, table),
                Err(place) => self.rows.insert(place, row.clone()),
            }
        } else if !other.rows.is_empty() {
            let mut own = std::mem::take(&mut self.rows).into_iter().peekable();
            for row in &other.rows {
                let order = |own: &Row| table.compare_clustering(&own.clustering, &row.clustering);
                self.rows.extend(std::iter::from_fn(|| own.next_if(|own| order(own).is_lt())));
                let same = own.next_if(|own| order(own).is_eq());
                self.rows.push(same.map_or_else(|| row.clone(), |own| Rc::new(own.merged(row, table))));
            }
            self.rows.extend(own);
        }
    }

    /// Absorbs all but the rows.
    pub fn absorb_head(&mut self, other: &Self, table: &Table) {
        self.deletion = self.deletion.max(other.deletion);
        if let Some(row) = &other.static_row {
            let merged = self.static_row.as_ref().map(|own| Rc::new(own.merged(row, table)));
            self.static_row = merged.or_else(|| Some(row.clone()));
        }
        if let [range] = other.ranges.as_slice() {
            add_range(&mut self.ranges, range, table);
        } else if !other.ranges.is_empty() {
            // Taken in order of their starts, the ranges only ever change the end of the list.
            let own = std::mem::take(&mut self.ranges);
            let mut own = own.iter().peekable();
            for range in &other.ranges {
                while let Some(earlier) =
                    own.next_if(|own| own.slice.start.compare(&range.slice.start, table).is_le())
                {
                    add_range(&mut self.ranges, earlier, table);
                }
                add_range(&mut self.ranges, range, table);
            }
            own.for_each(|later| add_range(&mut self.ranges, later, table));
        }
    }

    /// Drops whatever the partition's own range and partition tombstones hide.
    pub fn drop_hidden(&mut self, table: &Table) {
        if self.deletion.is_none() && self.ranges.is_empty() {
            return;
        }
        self.ranges.retain(|range| Some(range.deletion) > self.deletion);
        self.static_row = self.static_row.take().and_then(|row| row.under(self.deletion));
        let rows = std::mem::take(&mut self.rows).into_iter().filter_map(|row| {
            let cover = self.cover(&row.clustering, table);
            row.under(cover)
        });
        self.rows = rows.collect();
    }

    /// What a client sees of a merged partition: no tombstones, and nothing that has expired.
    #[must_use]
    pub fn live(self, now: Seconds) -> Self {
        Self {
            static_row: self.static_row.and_then(|row| row.live(now)),
            rows: self.rows.into_iter().filter_map(|row| row.live(now)).collect(),
            ..Self::new(self.key)
        }
    }

    /// What must be written to `other` to bring it up to this merged partition.
    pub fn missing_from(&self, other: &Self, table: &Table) -> Option<Self> {
        let lacks = |range: &&RangeTombstone| {
            let place =
                other.ranges.partition_point(|own| own.slice.end.compare(&range.slice.end, table).is_lt());
            !other.ranges.get(place).is_some_and(|own| {
                own.deletion >= range.deletion && own.slice.start.compare(&range.slice.start, table).is_le()
            })
        };
        let missing = Self {
            key: self.key.clone(),
            deletion: self.deletion.filter(|own| Some(*own) > other.deletion),
            static_row: self
                .static_row
                .as_ref()
                .and_then(|row| row.missing_from(other.static_row.as_ref(), table)),
            ranges: self.ranges.iter().filter(lacks).cloned().collect(),
            rows: self
                .rows
                .iter()
                .filter_map(|row| row.missing_from(other.row(&row.clustering, table), table))
                .collect(),
        };
        (!missing.is_empty()).then_some(missing)
    }

    pub fn digest(&self) -> u64 {
        let mut digest = Digest::default();
        digest.partition(self);
        digest.finish()
    }

    /// Its size as Cassandra counts it, keys apart.
    pub fn data_size(&self) -> u64 {
        const TIMESTAMP: u64 = 8;
        let bounds = self
            .ranges
            .iter()
            .flat_map(|range| range.slice.start.prefix.iter().chain(&range.slice.end.prefix));
        let ranges = match self.ranges.len() as u64 {
            0 => 0,
            count => 4 + 12 * count + bounds.map(|value| value.len() as u64).sum::<u64>(),
        };
        const EMPTY_ROW: u64 = 21;
        let absent_static_row = if self.static_row.is_none() { EMPTY_ROW } else { 0 };
        TIMESTAMP
            + ranges
            + absent_static_row
            + self.static_row.iter().chain(&self.rows).map(|row| row.data_size()).sum::<u64>()
    }
}
