//! Builds the answer to one read: merges, purges, filters, counts, and stops at the limit.

use std::borrow::Cow;
use std::rc::Rc;

use crate::data::{
    Bound, Clustering, Deletion, Partition, RangeTombstone, ReadCommand, ReadResponse, ReadWindow, Row, Slice,
};
use crate::protocol::Seconds;
use crate::ring::PartitionKey;
use crate::storage::cache::CachedRows;
use crate::storage::fragment::Pieces;
use crate::storage::purge::{gc_before, purge_head, purge_row};

pub struct Reader<'a> {
    pub command: &'a ReadCommand,
    pub window: &'a ReadWindow,
    pub response: ReadResponse,
    /// The partition and row last read.
    pub reached: Option<(PartitionKey, Option<Rc<Row>>)>,
    slices: Cow<'a, [Slice]>,
    /// Live rows that match the filter.
    matched: u32,
    failure_threshold: u32,
    gc_before: Seconds,
}

impl<'a> Reader<'a> {
    pub fn new(command: &'a ReadCommand, window: &'a ReadWindow, failure_threshold: u32) -> Self {
        Self {
            command,
            window,
            response: ReadResponse::default(),
            reached: None,
            slices: command.rows.slices(),
            matched: 0,
            failure_threshold,
            gc_before: gc_before(&command.table, command.now),
        }
    }

    pub fn is_overwhelmed(&self) -> bool {
        self.response.tombstones > self.failure_threshold
    }

    pub fn is_done(&self) -> bool {
        self.response.stopped_at.is_some() || self.is_overwhelmed()
    }

    fn resumes_after(&self, key: &PartitionKey) -> Option<&'a Clustering> {
        self.window.resume_after.as_ref().filter(|(own, _)| own == key).map(|(_, clustering)| clustering)
    }

    /// The slices to read in a partition: all of the command's, less what earlier pages have had.
    pub fn slices_for(&self, key: &PartitionKey) -> Cow<'a, [Slice]> {
        match self.resumes_after(key) {
            Some(last) => self.cut(&self.slices, last, false).into(),
            None => self.slices.clone(),
        }
    }

    /// The part of `slices` up to and with `row` in the order of the read, or else the part past it.
    fn cut(&self, slices: &[Slice], row: &Clustering, up_to: bool) -> Vec<Slice> {
        let gap = Bound { prefix: row.clone(), after: !self.command.reversed };
        let part = if up_to == self.command.reversed {
            Slice { start: gap, ..Slice::all() }
        } else {
            Slice { end: gap, ..Slice::all() }
        };
        slices.iter().filter_map(|slice| slice.intersection(&part, &self.command.table)).collect()
    }

    pub fn starts_at_head(&self, slices: &[Slice]) -> bool {
        !self.command.reversed && matches!(slices, [only] if only.start == Slice::all().start)
    }

    /// Whether the first rows of a partition are enough for this read.
    pub fn is_answered_by(&self, cached: &CachedRows, slices: &[Slice]) -> bool {
        let (rows, table) = (&cached.partition.rows, &self.command.table);
        let live = || rows.iter().filter(|row| row.is_live(self.command.now)).count() as u32;
        let end = |row: &Rc<Row>| Bound::after(row.clustering.clone());
        cached.is_whole
            || self.starts_at_head(slices) && self.command.filter.is_none() && self.window.limit <= live()
            || rows.last().is_some_and(|last| Slice::around(slices).end.compare(&end(last), table).is_le())
    }

    /// Adds one partition to the response.
    pub fn read(&mut self, pieces: &Pieces, slices: &[Slice]) {
        let (table, now, gc_before) = (&*self.command.table, self.command.now, self.gc_before);
        // A tombstone past its grace still hides what it covers, but is neither sent nor counted.
        let mut is_stale = |deletion: Deletion| deletion.at < gc_before;
        let head = pieces.head(&Slice::around(slices), table);
        let mut partition = purge_head(&head, now, &mut is_stale);
        partition.static_row.iter().for_each(|row| self.count(row));
        let statics = partition.static_row.clone().and_then(|row| row.live(now));
        // Replicas that must be reconciled cannot each know which rows come first.
        let own_limit = self.command.per_partition_limit.filter(|_| !self.window.keep_unmatched);
        let (matched_before, mut last, mut has_live_rows, mut cut_short) = (self.matched, None, false, false);
        'slices: for number in 0..slices.len() {
            let slice = &slices[if self.command.reversed { slices.len() - 1 - number } else { number }];
            for row in pieces.rows(&head, slice, self.command.reversed, table) {
                let Some(row) = purge_row(row, now, &mut is_stale) else { continue };
                self.count(&row);
                let is_live = row.is_live(now);
                let matches = is_live && self.matches(&head.key, statics.as_deref(), Some(&row));
                has_live_rows |= is_live;
                self.matched += u32::from(matches);
                if matches || self.window.keep_unmatched || !is_live && self.command.filter.is_none() {
                    partition.rows.push(row.clone());
                }
                let last = last.insert(row);
                if self.matched >= self.window.limit {
                    self.response.stopped_at = Some((head.key.clone(), Some(last.clustering.clone())));
                }
                cut_short =
                    self.is_done() || own_limit.is_some_and(|limit| self.matched - matched_before >= limit);
                if cut_short {
                    break 'slices;
                }
            }
        }
        if !has_live_rows && statics.is_some() {
            self.count_static_only(&head.key, statics.as_deref(), slices);
        }
        if !partition.ranges.is_empty() {
            let passed =
                last.as_ref().filter(|_| cut_short).map(|last| self.cut(slices, &last.clustering, true));
            self.keep_ranges_within(&mut partition, passed.as_deref().unwrap_or(slices));
        }
        self.reached = Some((head.key, last));
        self.add(partition);
    }

    fn add(&mut self, mut partition: Partition) {
        if self.command.reversed {
            partition.rows.reverse();
        }
        if !partition.is_empty() {
            self.response.partitions.push(partition);
        }
    }

    /// A partition with only static data is one row of a result, if the read asks for all its rows or none.
    fn count_static_only(&mut self, key: &PartitionKey, statics: Option<&Row>, slices: &[Slice]) {
        if (self.slices.is_empty() || matches!(slices, [only] if only.is_all()))
            && self.matches(key, statics, None)
        {
            self.matched += 1;
            if self.matched >= self.window.limit {
                self.response.stopped_at = Some((key.clone(), None));
            }
        }
    }

    fn matches(&self, key: &PartitionKey, statics: Option<&Row>, row: Option<&Rc<Row>>) -> bool {
        self.command.filter.as_ref().is_none_or(|filter| {
            filter.matches(key, statics, row.and_then(|row| row.clone().live(self.command.now)).as_deref())
        })
    }

    /// Cassandra counts each dead cell. A dead row counts only if it has none.
    fn count(&mut self, row: &Row) {
        let dead_cells = row.cells.iter().filter(|cell| !cell.is_live(self.command.now)).count() as u32;
        let is_live = row.is_live(self.command.now);
        self.response.live_rows += u32::from(is_live);
        self.response.tombstones += dead_cells.max(u32::from(!is_live));
    }

    /// Clips the range tombstones to what was read. Each bound counts, and a shared bound once.
    fn keep_ranges_within(&mut self, partition: &mut Partition, slices: &[Slice]) {
        let table = &self.command.table;
        let ranges = std::mem::take(&mut partition.ranges);
        for slice in slices {
            let first = ranges.partition_point(|range| range.slice.end.compare(&slice.start, table).is_le());
            let clipped = ranges[first..].iter().map_while(|range| {
                Some(RangeTombstone {
                    slice: range.slice.intersection(slice, table)?,
                    deletion: range.deletion,
                })
            });
            let start = partition.ranges.len();
            partition.ranges.extend(clipped);
            let added = &partition.ranges[start..];
            let shared = added.windows(2).filter(|pair| pair[0].slice.end == pair[1].slice.start).count();
            self.response.tombstones += (2 * added.len() - shared) as u32;
        }
    }
}
