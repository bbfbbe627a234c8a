//! A partition lies in pieces: some in memtables, some in SSTables. This merges the pieces lazily,
//! row by row, so that reads and compaction hold little of a wide partition at a time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use smallvec::{SmallVec, smallvec};

use super::chunks::Gap;
use super::memtable::Merged;
use super::sstable::{Census, Packed};
use crate::data::{Bound, Deletion, Partition, Row, Slice};
use crate::protocol::storage::Source;
use crate::ring::PartitionKey;
use crate::schema::Table;

/// What one memtable or SSTable holds of one partition.
#[derive(Clone, Copy)]
pub enum Fragment<'a> {
    Whole(&'a Partition),
    Memory(&'a Merged),
    Disk(Packed<'a>),
}

pub type Rows<'a> = Box<dyn Iterator<Item = Rc<Row>> + 'a>;

/// The partitions of one memtable or SSTable, in token order.
pub type Run<'a> = Box<dyn Iterator<Item = (PartitionKey, Fragment<'a>)> + 'a>;

impl<'a> Fragment<'a> {
    pub fn deletion(self) -> Option<Deletion> {
        match self {
            Self::Whole(head) | Self::Memory(Merged { head, .. }) => head.deletion,
            Self::Disk(packed) => packed.deletion(),
        }
    }

    pub fn has_ranges(self) -> bool {
        match self {
            Self::Whole(head) | Self::Memory(Merged { head, .. }) => !head.ranges.is_empty(),
            Self::Disk(packed) => packed.has_ranges(),
        }
    }

    /// Merges all but the rows into `head`, leaving out ranges that miss `slice`.
    pub fn add_head(self, head: &mut Partition, slice: &Slice, table: &Table) {
        match self {
            Self::Disk(packed) => packed.add_head(head, slice, table),
            Self::Whole(own) | Self::Memory(Merged { head: own, .. }) => {
                let from =
                    own.ranges.partition_point(|range| range.slice.end.compare(&slice.start, table).is_le());
                let to =
                    own.ranges.partition_point(|range| range.slice.start.compare(&slice.end, table).is_lt());
                if to - from.min(to) == own.ranges.len() {
                    return head.absorb_head(own, table);
                }
                let (deletion, static_row) = (own.deletion, own.static_row.clone());
                let ranges = own.ranges[from.min(to)..to].to_vec();
                head.absorb_head(
                    &Partition { deletion, static_row, ranges, ..Partition::new(own.key.clone()) },
                    table,
                );
            }
        }
    }

    pub fn rows(self, slice: &Slice, reversed: bool, table: &Table) -> Rows<'a> {
        fn directed<'a>(rows: impl DoubleEndedIterator<Item = &'a Rc<Row>> + 'a, reversed: bool) -> Rows<'a> {
            if reversed { Box::new(rows.rev().cloned()) } else { Box::new(rows.cloned()) }
        }
        let is_before = |bound: &Bound, row: &Rc<Row>| !bound.precedes(&row.clustering, table);
        match self {
            Self::Disk(packed) => packed.rows(slice, reversed, table),
            Self::Whole(Partition { rows, .. }) if slice.is_all() => directed(rows.iter(), reversed),
            Self::Whole(Partition { rows, .. }) => {
                let rest = &rows[rows.partition_point(|row| is_before(&slice.start, row))..];
                directed(rest[..rest.partition_point(|row| is_before(&slice.end, row))].iter(), reversed)
            }
            Self::Memory(Merged { rows, pending, .. }) => {
                let gap = |bound: &Bound| match (bound.prefix.is_empty(), bound.after) {
                    (true, false) => Gap::default(),
                    (true, true) => rows.end(),
                    _ => rows.seek(|row| is_before(bound, row)),
                };
                let rows = directed(rows.between(gap(&slice.start), gap(&slice.end)), reversed);
                match pending {
                    Some(pending) => Box::new(rows.map(|row| pending.applied_to(&row))),
                    None => rows,
                }
            }
        }
    }

    /// A slice of this piece as it lies, with whatever its own tombstones hide.
    pub fn slice(self, key: &PartitionKey, slice: &Slice, table: &Table) -> Partition {
        let mut partition = Partition::new(key.clone());
        self.add_head(&mut partition, slice, table);
        partition.rows = self.rows(slice, false, table).collect();
        partition
    }

    pub fn census(self, key: &PartitionKey, table: &Table) -> Census {
        let mut census = Census::default();
        let mut add = |partition: &Partition| {
            census.add_head(partition);
            partition.rows.iter().for_each(|row| census.add_row(row));
        };
        match self {
            Self::Whole(partition) => add(partition),
            Self::Memory(merged) => {
                add(&merged.head);
                self.rows(&Slice::all(), false, table).for_each(|row| census.add_row(&row));
            }
            Self::Disk(packed) => match packed.kept_census() {
                Some(kept) => return kept,
                None => add(&self.slice(key, &Slice::all(), table)),
            },
        }
        census
    }
}

/// Every piece of one partition.
#[derive(Clone)]
pub struct Pieces<'a> {
    pub key: PartitionKey,
    pub fragments: SmallVec<[(Source, Fragment<'a>); 4]>,
}

impl<'a> Pieces<'a> {
    pub fn new(key: PartitionKey) -> Self {
        Self { key, fragments: SmallVec::new() }
    }

    /// The merged deletions and static row, with the ranges that touch `slice`.
    pub fn head(&self, slice: &Slice, table: &Table) -> Partition {
        let mut head = Partition::new(self.key.clone());
        self.fragments.iter().for_each(|(_, fragment)| fragment.add_head(&mut head, slice, table));
        head.drop_hidden(table);
        head.static_row = head.static_row.take().and_then(|row| without_dropped_columns(row, table));
        head
    }

    /// The merged rows of a slice, without what the tombstones of `head` hide.
    pub fn rows<'b>(
        &self,
        head: &'b Partition,
        slice: &Slice,
        reversed: bool,
        table: &'b Table,
    ) -> impl Iterator<Item = Rc<Row>> + use<'a, 'b> {
        self.raw_rows(slice, reversed, table).filter_map(move |row| surviving(row, head, table))
    }

    /// The merged rows of a slice, be they hidden or not.
    pub fn raw_rows<'b>(&self, slice: &Slice, reversed: bool, table: &'b Table) -> MergedRows<'a, 'b> {
        let runs =
            self.fragments.iter().map(|(_, fragment)| fragment.rows(slice, reversed, table).peekable());
        MergedRows {
            runs: runs.collect(),
            reversed,
            table,
            trim: None,
            turns: smallvec![0; self.fragments.len()],
            turn: 1,
            first_spelling: false,
            stamps_lost: 0,
        }
    }

    pub fn merged(&self, slice: &Slice, table: &Table) -> Partition {
        let head = self.head(slice, table);
        let rows = self.rows(&head, slice, false, table).collect();
        Partition { rows, ..head }
    }
}

/// What is left of a merged row under the tombstones of `head`, in the columns that still exist.
pub fn surviving(row: Rc<Row>, head: &Partition, table: &Table) -> Option<Rc<Row>> {
    let cover = head.cover(&row.clustering, table);
    without_dropped_columns(row.under(cover)?, table)
}

fn without_dropped_columns(mut row: Rc<Row>, table: &Table) -> Option<Rc<Row>> {
    if !table.dropped_columns.is_empty() {
        let row = Rc::make_mut(&mut row);
        row.cells.retain(|cell| table.keeps(cell.column, cell.timestamp));
        row.column_deletions.retain(|(column, deletion)| table.keeps(*column, deletion.timestamp));
    }
    (!row.is_empty()).then_some(row)
}

/// Applied to each piece's version of a row before the merge, with the number of that piece.
type Trim<'a> = &'a dyn Fn(usize, Rc<Row>) -> Rc<Row>;

pub struct MergedRows<'a, 'b> {
    runs: SmallVec<[std::iter::Peekable<Rows<'a>>; 4]>,
    reversed: bool,
    table: &'b Table,
    pub trim: Option<Trim<'b>>,
    /// The turn at which each piece last gave a row. Where pieces spell one clustering differently, as 1.0
    /// and 1.00, Cassandra's merge keeps that of the piece that has waited longest; of equals, the last.
    pub turns: SmallVec<[u64; 4]>,
    turn: u64,
    /// The first piece's spelling is kept instead, as when pieces are merged one at a time.
    pub first_spelling: bool,
    /// How many cells, markers and tombstones have lost a merge so far.
    pub stamps_lost: usize,
}

impl Iterator for MergedRows<'_, '_> {
    type Item = Rc<Row>;

    fn next(&mut self) -> Option<Rc<Row>> {
        let trim = |piece, row| match self.trim {
            Some(trim) => trim(piece, row),
            None => row,
        };
        if let [only] = self.runs.as_mut_slice() {
            return only.next().map(|row| trim(0, row));
        }
        let order = |a: &Row, b: &Row| self.table.compare_clustering(&a.clustering, &b.clustering);
        let waiting = self.runs.iter_mut().enumerate().filter_map(|(run, rows)| Some((run, rows.peek()?)));
        let (first, _) =
            waiting.min_by(|(_, a), (_, b)| if self.reversed { order(b, a) } else { order(a, b) })?;
        let mut row = trim(first, self.runs[first].next()?);
        self.turn += 1;
        let mut earliest = std::mem::replace(&mut self.turns[first], self.turn);
        for (piece, rows) in self.runs.iter_mut().enumerate().skip(first + 1) {
            if let Some(other) = rows.next_if(|other| order(other, &row).is_eq()).map(|row| trim(piece, row))
            {
                let stamps = row.stamps().count() + other.stamps().count();
                Row::absorb(&mut row, &other, self.table);
                let since = std::mem::replace(&mut self.turns[piece], self.turn);
                if since <= earliest && !self.first_spelling && row.clustering != other.clustering {
                    Rc::make_mut(&mut row).clustering.clone_from(&other.clustering);
                }
                earliest = earliest.min(since);
                self.stamps_lost += stamps - row.stamps().count();
            }
        }
        Some(row)
    }
}

/// Walks several runs at once, and gives the pieces of each partition in token order.
pub struct Walk<'a> {
    runs: Vec<(Source, Run<'a>, Option<Fragment<'a>>)>,
    next_keys: BinaryHeap<Reverse<(PartitionKey, usize)>>,
}

impl<'a> Walk<'a> {
    pub fn new(runs: Vec<(Source, Run<'a>)>) -> Self {
        let runs: Vec<_> = runs.into_iter().map(|(source, run)| (source, run, None)).collect();
        let mut walk = Self { next_keys: BinaryHeap::with_capacity(runs.len()), runs };
        (0..walk.runs.len()).for_each(|run| walk.advance(run));
        walk
    }

    fn advance(&mut self, number: usize) {
        let (_, run, waiting) = &mut self.runs[number];
        if let Some((key, fragment)) = run.next() {
            *waiting = Some(fragment);
            self.next_keys.push(Reverse((key, number)));
        }
    }
}

impl<'a> Iterator for Walk<'a> {
    type Item = Pieces<'a>;

    fn next(&mut self) -> Option<Pieces<'a>> {
        let Reverse((key, mut number)) = self.next_keys.pop()?;
        let mut pieces = Pieces::new(key);
        loop {
            let (source, _, waiting) = &mut self.runs[number];
            pieces.fragments.push((*source, waiting.take()?));
            self.advance(number);
            if self.next_keys.peek().is_none_or(|Reverse((key, _))| *key != pieces.key) {
                return Some(pieces);
            }
            number = self.next_keys.pop()?.0.1;
        }
    }
}
