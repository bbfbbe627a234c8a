//! The SSTable: partitions packed in token order, never changed once written.
//!
//! To find a key, a read checks the file's first and last key, then its Bloom filter. The summary,
//! a sample of the keys, narrows the index to a few entries, and the index points into the data.
//! Within a wide partition, the row index points at a row every `column_index_size` bytes, so a
//! slice reads only its own blocks.
//!
//! Left out: compression, and the trie-indexed (BTI) format.

mod bloom;
mod codec;
mod postings;
mod segments;
mod stats;
mod writer;

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

pub use bloom::{Bloom, KeyHash};
use codec::{Decoder, HAS_DELETION, HAS_RANGES, HAS_STATIC_ROW};
use postings::Postings;
use segments::Segments;
pub use segments::Shelf;
pub use stats::{Census, Stats};
pub use writer::Writer;

use super::fragment::Fragment;
use crate::Bytes;
use crate::data::{Bound, Deletion, Partition, RangeTombstone, Row, Slice};
use crate::protocol::Timestamp;
use crate::ring::{KeyRange, PartitionKey, Partitioner, RingPosition};
use crate::schema::Table;

const SUMMARY_INTERVAL: usize = 32;
/// The census of a partition larger than this is kept, not recounted.
const WIDE_PARTITION_BYTES: usize = 4096;
const NOTED_MORTALS: usize = 24;

pub struct SsTable {
    data: Segments,
    base: Timestamp,
    partitioner: Partitioner,
    /// Where each partition starts in `data`.
    index: Vec<u32>,
    summary: Vec<PartitionKey>,
    pub last_key: PartitionKey,
    /// Where blocks start, other than the first of a partition's rows or ranges.
    row_index: Vec<u32>,
    wide: Vec<(u32, Census)>,
    /// The first few partitions that hold a tombstone or a TTL.
    pub mortals: Vec<u32>,
    pub bloom: Bloom,
    pub false_positive_chance: f64,
    pub stats: Stats,
    postings: RefCell<Vec<Rc<Postings>>>,
}

impl SsTable {
    pub fn partitions(&self) -> usize {
        self.index.len()
    }

    pub fn first_key(&self) -> &PartitionKey {
        &self.summary[0]
    }

    pub fn data_bytes(&self) -> u64 {
        self.data.length() as u64
    }

    pub fn checksum(&self) -> u32 {
        self.data.checksum
    }

    /// The offset of a partition, or past the last one, the end of the data.
    fn start_of(&self, number: usize) -> usize {
        self.index.get(number).map_or(self.data.length(), |&start| start as usize)
    }

    fn partition_at(&self, offset: usize) -> usize {
        self.index.partition_point(|&start| start as usize <= offset) - 1
    }

    pub fn summary_bytes(&self) -> u64 {
        self.summary.iter().map(|key| key.bytes.len() as u64 + 1).sum()
    }

    /// The data, its indexes, the summary and the filter.
    pub fn bytes(&self) -> u64 {
        let offsets = 4 * (self.index.len() + self.row_index.len()) as u64;
        self.data_bytes() + offsets + self.summary_bytes() + self.bloom.bit_count() / 8
    }

    pub fn reaches(&self, range: &KeyRange) -> bool {
        !range.end.precedes(self.first_key()) && range.start.precedes(&self.last_key)
    }

    pub fn spans(&self, key: &PartitionKey) -> bool {
        self.first_key() <= key && *key <= self.last_key
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        *self.first_key() <= other.last_key && *other.first_key() <= self.last_key
    }

    fn decoder(&self, bytes: Range<usize>) -> Decoder<'_> {
        Decoder { rest: self.data.get(bytes), base: self.base }
    }

    fn key_bytes(&self, number: usize) -> &[u8] {
        self.decoder(self.index[number] as usize..usize::MAX).bytes()
    }

    pub fn key(&self, number: usize) -> PartitionKey {
        self.partitioner.key(Bytes::new(self.key_bytes(number)))
    }

    /// How many partitions lie before a gap.
    pub fn rank(&self, gap: &RingPosition) -> usize {
        let samples = self.summary.partition_point(|key| !gap.precedes(key));
        let mut low = samples.saturating_sub(1) * SUMMARY_INTERVAL;
        let mut high = self.partitions().min(samples * SUMMARY_INTERVAL);
        while low < high {
            let middle = low.midpoint(high);
            if gap.precedes(&self.key(middle)) { high = middle } else { low = middle + 1 }
        }
        low
    }

    /// Looks a key up in the summary and the index.
    pub fn find(&self, key: &PartitionKey) -> Option<usize> {
        let number = self.rank(&RingPosition::BeforeKey(key.clone()));
        (number < self.partitions() && self.key_bytes(number) == &*key.bytes).then_some(number)
    }

    /// Whether the key range and the Bloom filter allow that the key is here.
    pub fn may_hold(&self, key: &PartitionKey, hash: KeyHash) -> bool {
        self.spans(key) && self.bloom.may_hold(hash)
    }

    pub fn range(&self, range: &KeyRange) -> impl Iterator<Item = (PartitionKey, Fragment<'_>)> + use<'_> {
        (self.rank(&range.start)..self.rank(&range.end))
            .map(|number| (self.key(number), self.fragment(number)))
    }

    pub fn fragment(&self, number: usize) -> Fragment<'_> {
        Fragment::Disk(Packed { file: self, number })
    }

    /// Adds to each equal arc of the ring about how many partitions lie in it.
    pub fn add_density(&self, arcs: &mut [u32]) {
        let step = self.partitions().div_ceil(8 * arcs.len().max(1));
        for number in (0..self.partitions()).step_by(step) {
            let weight = step.min(self.partitions() - number);
            super::add_to_arc(arcs, self.partitioner.position(self.key(number).token), weight);
        }
    }

    /// The partition that holds a byte of the data, and a row near that byte if it has any.
    pub fn sample(&self, offset: usize) -> (usize, Option<Row>) {
        let number = self.partition_at(offset);
        let rows = Packed { file: self, number }.layout().rows;
        let near = offset.max(rows.start);
        let mut entries = self.entries(self.block_around(near, rows.clone()).start..rows.end);
        (number, entries.find(|(at, entry)| at + entry.rest.len() >= near).map(|(_, mut entry)| entry.row()))
    }

    /// The entries in some bytes, each with its offset.
    fn entries(&self, bytes: Range<usize>) -> impl Iterator<Item = (usize, Decoder<'_>)> {
        let (end, mut decoder) = (bytes.end, self.decoder(bytes));
        std::iter::from_fn(move || {
            (!decoder.rest.is_empty()).then(|| (end - decoder.rest.len(), decoder.entry()))
        })
    }

    /// The starts of blocks that lie strictly within a run of entries.
    fn blocks(&self, run: &Range<usize>) -> &[u32] {
        let later = &self.row_index[self.row_index.partition_point(|&start| start as usize <= run.start)..];
        &later[..later.partition_point(|&start| (start as usize) < run.end)]
    }

    /// The `number`th block of a run that has these `blocks`.
    fn block(blocks: &[u32], number: usize, run: &Range<usize>) -> Range<usize> {
        let start = number.checked_sub(1).map_or(run.start, |earlier| blocks[earlier] as usize);
        start..blocks.get(number).map_or(run.end, |&end| end as usize)
    }

    fn block_around(&self, offset: usize, run: Range<usize>) -> Range<usize> {
        let blocks = self.blocks(&run);
        Self::block(blocks, blocks.partition_point(|&start| start as usize <= offset), &run)
    }

    /// The offset after the leading entries of a run that pass `is_before`. It scans one block.
    fn seek(&self, run: Range<usize>, is_before: &dyn Fn(Decoder) -> bool) -> usize {
        let blocks = self.blocks(&run);
        let number =
            blocks.partition_point(|&start| is_before(self.decoder(start as usize..run.end).entry()));
        let block = Self::block(blocks, number, &run);
        self.entries(block.clone())
            .find(|(_, entry)| !is_before(*entry))
            .map_or(block.end, |(offset, _)| offset)
    }
}

/// One partition of an SSTable.
#[derive(Clone, Copy)]
pub struct Packed<'a> {
    file: &'a SsTable,
    number: usize,
}

struct Layout<'a> {
    deletion: Option<Deletion>,
    static_row: Option<Decoder<'a>>,
    ranges: Range<usize>,
    rows: Range<usize>,
}

impl<'a> Packed<'a> {
    fn layout(self) -> Layout<'a> {
        let Self { file, number } = self;
        let end = file.start_of(number + 1);
        let mut decoder = file.decoder(file.index[number] as usize..end);
        decoder.bytes();
        let flags = decoder.number();
        let deletion = (flags & HAS_DELETION != 0).then(|| decoder.deletion());
        let static_row = (flags & HAS_STATIC_ROW != 0).then(|| decoder.entry());
        let range_bytes = if flags & HAS_RANGES == 0 { 0 } else { decoder.bytes().len() };
        let rows = end - decoder.rest.len();
        Layout { deletion, static_row, ranges: rows - range_bytes..rows, rows: rows..end }
    }

    pub fn deletion(self) -> Option<Deletion> {
        self.layout().deletion
    }

    pub fn has_ranges(self) -> bool {
        !self.layout().ranges.is_empty()
    }

    /// Merges all but the rows into `head`. Of the ranges, it reads those that touch `slice`.
    pub fn add_head(self, head: &mut Partition, slice: &Slice, table: &Table) {
        let Layout { deletion, static_row, ranges, .. } = self.layout();
        if deletion.is_none() && static_row.is_none() && ranges.is_empty() {
            return;
        }
        let from =
            self.file.seek(ranges.clone(), &|mut entry| entry.bound().compare(&slice.start, table).is_le());
        let ranges = self.file.entries(from..ranges.end).map(|(_, mut entry)| entry.range());
        let own = Partition {
            deletion,
            static_row: static_row.map(|mut entry| Rc::new(entry.row())),
            ranges: ranges.take_while(|range| range.slice.start.compare(&slice.end, table).is_lt()).collect(),
            ..Partition::new(head.key.clone())
        };
        head.absorb_head(&own, table);
    }

    pub fn rows(
        self,
        slice: &Slice,
        reversed: bool,
        table: &Table,
    ) -> Box<dyn Iterator<Item = Rc<Row>> + 'a> {
        let (file, all) = (self.file, self.layout().rows);
        let gap = |bound: &Bound, run: Range<usize>| match (bound.prefix.is_empty(), bound.after) {
            (true, false) => run.start,
            (true, true) => run.end,
            _ => file.seek(run, &|mut entry| !bound.precedes(&entry.values(|value| value), table)),
        };
        let from = gap(&slice.start, all.clone());
        let run = from..gap(&slice.end, from..all.end);
        let decode = |(_, mut entry): (usize, Decoder)| Rc::new(entry.row());
        if !reversed {
            return Box::new(file.entries(run).map(decode));
        }
        // Entries can only be walked forwards, so a reversed read takes a block at a time.
        let blocks = file.blocks(&run);
        Box::new((0..=blocks.len()).rev().flat_map(move |number| {
            file.entries(SsTable::block(blocks, number, &run))
                .collect::<Vec<_>>()
                .into_iter()
                .rev()
                .map(decode)
        }))
    }

    /// The census, if the partition is wide enough for the file to have kept it.
    pub fn kept_census(self) -> Option<Census> {
        let place = self.file.wide.binary_search_by_key(&(self.number as u32), |(number, _)| *number).ok()?;
        Some(self.file.wide[place].1)
    }

    /// Where in the data the partition starts, and each of its rows.
    pub fn offsets(self) -> (usize, Vec<usize>) {
        let rows = self.file.entries(self.layout().rows).map(|(offset, _)| offset);
        (self.file.index[self.number] as usize, rows.collect())
    }
}

/// Packs a partition by itself, for a snapshot file.
pub fn pack(partition: &Partition) -> Vec<u8> {
    let mut encoder = codec::Encoder::default();
    encoder.bytes(&partition.key.bytes);
    for count in [partition.deletion.iter().len(), partition.static_row.iter().len(), partition.ranges.len()]
    {
        encoder.number(count as u64);
    }
    partition.deletion.iter().for_each(|deletion| encoder.deletion(*deletion));
    partition.ranges.iter().for_each(|range| encoder.range(range));
    partition.static_row.iter().chain(&partition.rows).for_each(|row| encoder.row(row));
    encoder.out
}

/// The inverse of [`pack`]. Other bytes give a partition that does not pack to them again.
pub fn unpack(bytes: &[u8], partitioner: Partitioner) -> Partition {
    let mut decoder = Decoder { rest: bytes, base: Timestamp::default() };
    let key = partitioner.key(Bytes::new(decoder.bytes()));
    let [deletions, static_rows, ranges] = [(); 3].map(|()| decoder.number().min(bytes.len() as u64));
    let deletion = (deletions > 0).then(|| decoder.deletion());
    let ranges: Vec<RangeTombstone> = (0..ranges).map(|_| decoder.range()).collect();
    let static_row = (static_rows > 0).then(|| Rc::new(decoder.row()));
    let rows = std::iter::from_fn(|| (!decoder.rest.is_empty()).then(|| Rc::new(decoder.row()))).collect();
    Partition { key, deletion, static_row, ranges, rows }
}
