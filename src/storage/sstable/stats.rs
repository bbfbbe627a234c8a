//! What an SSTable knows about itself without being read: Cassandra's `Statistics.db`.

use crate::data::{Bound, Deletion, Life, Partition, Row, Slice};
use crate::protocol::storage::TombstoneKind;
use crate::protocol::{Seconds, Timestamp};
use crate::schema::Table;
use crate::storage::histogram::Histogram;

const MOST_DROP_TIMES: usize = 100;

/// The rows and tombstones of a partition, a memtable or a file.
#[derive(Clone, Copy, Debug, Default)]
pub struct Census {
    /// Those with a marker or a value.
    pub rows: u64,
    pub tombstones: u64,
    pub widest_tombstone: Option<TombstoneKind>,
    pub first_expiry: Option<Seconds>,
    pub last_deletion: Option<Seconds>,
}

impl Census {
    pub fn add_head(&mut self, head: &Partition) {
        self.add_deletion(head.deletion, TombstoneKind::Partition);
        head.ranges.iter().for_each(|range| self.add_deletion(Some(range.deletion), TombstoneKind::Range));
        head.static_row.iter().for_each(|row| self.add_row(row));
    }

    pub fn add_row(&mut self, row: &Row) {
        self.add_deletion(row.deletion, TombstoneKind::Row);
        for (_, deletion) in &row.column_deletions {
            self.add_deletion(Some(*deletion), TombstoneKind::Collection);
        }
        let mut has_data = false;
        for life in row.marker.iter().map(|marker| marker.life).chain(row.cells.iter().map(|cell| cell.life))
        {
            match life {
                Life::Deleted { at } => {
                    self.add_tombstone(at, TombstoneKind::Cell);
                    continue;
                }
                Life::Expiring { expires, .. } => self.add_expiry(expires),
                Life::Forever => {}
            }
            has_data = true;
        }
        self.rows += u64::from(has_data);
    }

    pub fn add(&mut self, other: &Self) {
        self.rows += other.rows;
        self.tombstones += other.tombstones;
        self.widest_tombstone = self.widest_tombstone.max(other.widest_tombstone);
        self.last_deletion = self.last_deletion.max(other.last_deletion);
        other.first_expiry.into_iter().for_each(|expires| self.add_expiry(expires));
    }

    fn add_expiry(&mut self, expires: Seconds) {
        self.first_expiry = Some(self.first_expiry.map_or(expires, |first| first.min(expires)));
    }

    fn add_deletion(&mut self, deletion: Option<Deletion>, kind: TombstoneKind) {
        deletion.into_iter().for_each(|deletion| self.add_tombstone(deletion.at, kind));
    }

    fn add_tombstone(&mut self, at: Seconds, kind: TombstoneKind) {
        self.tombstones += 1;
        self.widest_tombstone = self.widest_tombstone.max(Some(kind));
        self.last_deletion = self.last_deletion.max(Some(at));
    }

    /// Whether anything here is a tombstone, or will become one.
    pub fn has_mortals(&self) -> bool {
        self.tombstones > 0 || self.first_expiry.is_some()
    }
}

/// The least and the greatest of some numbers.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub min: i64,
    pub max: i64,
}

impl Default for Extent {
    fn default() -> Self {
        Self { min: i64::MAX, max: i64::MIN }
    }
}

impl Extent {
    fn add(&mut self, number: i64) {
        *self = Self { min: self.min.min(number), max: self.max.max(number) };
    }
}

#[derive(Default)]
pub struct Stats {
    pub census: Census,
    pub timestamps: Extent,
    /// In seconds. What never expires counts as `i64::MAX`.
    pub deletion_times: Extent,
    pub ttls: Extent,
    /// From before its first row or range to after its last, over all partitions.
    pub covered: Option<Slice>,
    /// Every row, and the columns that they set.
    pub total_rows: u64,
    pub total_columns: u64,
    pub partition_sizes: Histogram,
    pub cell_counts: Histogram,
    /// How many tombstones and TTLs end by each time, rounded up. Sorted.
    pub drop_times: Vec<(Seconds, u64)>,
    /// The rounding is a minute, doubled this many times.
    coarsenings: u32,
    /// Roughly the bytes that tombstones take.
    pub tombstone_bytes: u64,
}

impl Stats {
    pub fn min_timestamp(&self) -> Timestamp {
        Timestamp(self.timestamps.min)
    }

    pub fn max_timestamp(&self) -> Timestamp {
        Timestamp(self.timestamps.max)
    }

    pub(super) fn add_stamp(&mut self, timestamp: Timestamp, life: Life) {
        self.timestamps.add(timestamp.0);
        self.deletion_times.add(life.end().map_or(i64::MAX, |end| end.0));
        self.ttls.add(life.ttl().unwrap_or(0).into());
        if let Some(end) = life.end() {
            self.add_drop_time(end, 1);
        }
    }

    fn add_drop_time(&mut self, time: Seconds, count: u64) {
        let step = 60 << self.coarsenings;
        let rounded = Seconds(time.0 + (-time.0).rem_euclid(step));
        match self.drop_times.binary_search_by_key(&rounded, |(time, _)| *time) {
            Ok(place) => self.drop_times[place].1 += count,
            Err(place) => self.drop_times.insert(place, (rounded, count)),
        }
        if self.drop_times.len() > MOST_DROP_TIMES {
            self.coarsenings += 1;
            std::mem::take(&mut self.drop_times)
                .into_iter()
                .for_each(|(time, count)| self.add_drop_time(time, count));
        }
    }

    pub(super) fn cover(&mut self, start: &Bound, end: &Bound, table: &Table) {
        let covered = self.covered.get_or_insert_with(|| Slice { start: start.clone(), end: end.clone() });
        if start.compare(&covered.start, table).is_lt() {
            covered.start = start.clone();
        }
        if end.compare(&covered.end, table).is_gt() {
            covered.end = end.clone();
        }
    }

    /// Cassandra's estimate of the share of the file's cells that died before `gc_before`.
    pub fn droppable_ratio(&self, gc_before: Seconds) -> f64 {
        self.droppable(gc_before) as f64 / self.estimated_cells() as f64
    }

    pub fn droppable(&self, gc_before: Seconds) -> u64 {
        self.drop_times.iter().filter(|(time, _)| *time <= gc_before).map(|(_, count)| count).sum()
    }

    pub fn estimated_cells(&self) -> u64 {
        self.cell_counts.mean().ceil() as u64 * self.cell_counts.count()
    }

    /// Whether all in the file died before `gc_before`.
    pub fn is_expired(&self, gc_before: Seconds) -> bool {
        self.deletion_times.max < gc_before.0
    }
}
