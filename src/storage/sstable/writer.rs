//! Writes an SSTable from front to back, one partition at a time, in token order.

use std::rc::Rc;

use super::codec::{Encoder, HAS_DELETION, HAS_RANGES, HAS_STATIC_ROW, flag};
use super::segments::{SEGMENT_BYTES, Segments, Shelf};
use super::{Bloom, Census, KeyHash, NOTED_MORTALS, SUMMARY_INTERVAL, SsTable, Stats, WIDE_PARTITION_BYTES};
use crate::data::{Bound, Clustering, Life, Partition, Row};
use crate::protocol::Timestamp;
use crate::ring::{PartitionKey, Partitioner};
use crate::schema::Table;
use crate::storage::Context;

/// About what a timestamp and a deletion time take.
const TOMBSTONE_BYTES: u64 = 8;

pub struct Writer<'a> {
    table: &'a Table,
    partitioner: Partitioner,
    block_bytes: usize,
    shelf: Shelf,
    sealed: Segments,
    /// The segment being written.
    data: Encoder,
    /// Holds an entry until its length is known.
    entry: Encoder,
    index: Vec<u32>,
    summary: Vec<PartitionKey>,
    last_key: Option<PartitionKey>,
    row_index: Vec<u32>,
    wide: Vec<(u32, Census)>,
    mortals: Vec<u32>,
    stats: Stats,
    /// Of the partition being written.
    census: Census,
    cells: u64,
    block_start: usize,
}

impl<'a> Writer<'a> {
    pub fn new(table: &'a Table, cx: &Context) -> Self {
        Self {
            table,
            partitioner: cx.partitioner,
            block_bytes: usize::try_from(cx.settings.column_index_size.0).unwrap_or(usize::MAX),
            shelf: cx.shelf.clone(),
            sealed: Segments::default(),
            data: Encoder::default(),
            entry: Encoder::default(),
            index: Vec::new(),
            summary: Vec::new(),
            last_key: None,
            row_index: Vec::new(),
            wide: Vec::new(),
            mortals: Vec::new(),
            stats: Stats::default(),
            census: Census::default(),
            cells: 0,
            block_start: 0,
        }
    }

    pub fn bytes(&self) -> u64 {
        self.offset() as u64
    }

    fn offset(&self) -> usize {
        self.sealed.length() + self.data.out.len()
    }

    fn seal(&mut self) {
        self.sealed.push(&self.data.out, &self.shelf);
        self.data.out.clear();
    }

    /// Writes the deletions and static row of `head`, then `rows`. Says whether there was anything.
    pub fn append(&mut self, head: &Partition, rows: &mut dyn Iterator<Item = Rc<Row>>) -> bool {
        let mut rows = rows.peekable();
        let first_stamp = head.stamps().next().or_else(|| rows.peek()?.stamps().next());
        let Some((timestamp, _)) = first_stamp else { return false };
        if self.index.is_empty() {
            self.set_base(timestamp);
        }
        let start = self.offset();
        self.write_head(head);
        self.block_start = self.offset();
        let first = rows.peek().map(|row| row.clustering.clone());
        let mut last = None;
        for row in rows {
            self.mark_block_at(self.offset());
            self.write_row(&row);
            last = Some(row);
        }
        if let Some((first, last)) = first.zip(last) {
            self.cover(first, &last);
        }
        self.end_partition(head, start);
        if self.data.out.len() >= SEGMENT_BYTES {
            self.seal();
        }
        true
    }

    fn set_base(&mut self, base: Timestamp) {
        self.data.base = base;
        self.entry.base = base;
    }

    fn cover(&mut self, first: Clustering, last: &Row) {
        if !first.is_empty() || self.stats.covered.is_none() {
            self.stats.cover(&Bound::before(first), &Bound::after(last.clustering.clone()), self.table);
        }
    }

    fn write_head(&mut self, head: &Partition) {
        self.cells = 0;
        self.data.bytes(&head.key.bytes);
        self.data.number(
            flag(HAS_DELETION, head.deletion.is_some())
                | flag(HAS_STATIC_ROW, head.static_row.is_some())
                | flag(HAS_RANGES, !head.ranges.is_empty()),
        );
        if let Some(deletion) = head.deletion {
            self.data.deletion(deletion);
            self.stats.add_stamp(deletion.timestamp, Life::Deleted { at: deletion.at });
        }
        if let Some(row) = &head.static_row {
            self.write_row(row);
        }
        if !head.ranges.is_empty() {
            self.write_ranges(head);
        }
        self.census = Census::default();
        self.census.add_head(head);
    }

    fn write_ranges(&mut self, head: &Partition) {
        let mut entries = Encoder::default();
        let mut starts = Vec::with_capacity(head.ranges.len());
        for range in &head.ranges {
            starts.push(entries.out.len());
            self.entry.out.clear();
            self.entry.range(range);
            entries.bytes(&self.entry.out);
            self.stats.cover(&range.slice.start, &range.slice.end, self.table);
            for _bound in 0..2 {
                self.stats.add_stamp(range.deletion.timestamp, Life::Deleted { at: range.deletion.at });
            }
        }
        self.data.bytes(&entries.out);
        self.block_start = self.offset() - entries.out.len();
        let first = self.block_start;
        starts.into_iter().for_each(|start| self.mark_block_at(first + start));
    }

    fn write_row(&mut self, row: &Row) {
        self.entry.out.clear();
        self.entry.row(row);
        self.data.bytes(&self.entry.out);
        row.stamps().for_each(|(timestamp, life)| self.stats.add_stamp(timestamp, life));
        self.census.add_row(row);
        self.cells += row.cells.len() as u64;
        self.stats.total_rows += 1;
        self.stats.total_columns += row.cells.chunk_by(|a, b| a.column == b.column).count() as u64;
    }

    /// Starts a block of the row index at an entry, if the last one is full.
    fn mark_block_at(&mut self, offset: usize) {
        if offset - self.block_start >= self.block_bytes.max(1) {
            self.row_index.push(offset as u32);
            self.block_start = offset;
        }
    }

    fn end_partition(&mut self, head: &Partition, start: usize) {
        let (number, bytes) = (self.index.len(), self.offset() - start);
        if number.is_multiple_of(SUMMARY_INTERVAL) {
            self.summary.push(head.key.clone());
        }
        if bytes > WIDE_PARTITION_BYTES {
            self.wide.push((number as u32, self.census));
        }
        if self.census.has_mortals() && self.mortals.len() < NOTED_MORTALS {
            self.mortals.push(number as u32);
        }
        self.index.push(start as u32);
        self.last_key = Some(head.key.clone());
        self.stats.census.add(&self.census);
        self.stats.partition_sizes.add(bytes as u64);
        self.stats.cell_counts.add(self.cells);
        let tombstone_bytes =
            if self.census.rows == 0 { u64::MAX } else { self.census.tombstones * TOMBSTONE_BYTES };
        self.stats.tombstone_bytes += tombstone_bytes.min(bytes as u64);
    }

    /// The finished file, unless nothing was written.
    pub fn finish(mut self) -> Option<SsTable> {
        self.seal();
        self.index.shrink_to_fit();
        let mut file = SsTable {
            last_key: self.last_key?,
            bloom: Bloom::new(self.index.len() as u64, self.table.options.bloom_filter_fp_chance),
            false_positive_chance: self.table.options.bloom_filter_fp_chance,
            data: self.sealed,
            base: self.data.base,
            partitioner: self.partitioner,
            index: self.index,
            summary: self.summary,
            row_index: self.row_index,
            wide: self.wide,
            mortals: self.mortals,
            stats: self.stats,
            postings: Default::default(),
        };
        for number in 0..file.partitions() {
            let hash = KeyHash::of(file.key_bytes(number));
            file.bloom.add(hash);
        }
        Some(file)
    }
}
