//! A partition lies in pieces: some in memtables, some in SSTables. This merges the pieces lazily,
//! row by row, so that reads and compaction hold little of a wide partition at a time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use smallvec::SmallVec;

use super::chunks::Gap;
use super::memtable::Merged;
use super::sstable::{Census, Packed};
use crate::data::{Bound, Clustering, Deletion, Marker, Partition, Row, Slice};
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
        MergedRows { runs: runs.collect(), reversed, table, trim: None, spell: None, stamps_lost: 0 }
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

/// Applied to each piece's version of a row before the merge, with the number of that piece and the marker
/// that will win.
type Trim<'a> = &'a dyn Fn(usize, Rc<Row>, Option<Marker>) -> Rc<Row>;

pub struct MergedRows<'a, 'b> {
    runs: SmallVec<[std::iter::Peekable<Rows<'a>>; 4]>,
    reversed: bool,
    table: &'b Table,
    pub trim: Option<Trim<'b>>,
    /// Asked when pieces spell one clustering differently. Without it, the first piece's spelling is kept.
    pub spell: Option<&'b dyn Fn(&Clustering) -> Clustering>,
    /// How many cells, markers and tombstones have lost a merge so far.
    pub stamps_lost: usize,
}

impl Iterator for MergedRows<'_, '_> {
    type Item = Rc<Row>;

    fn next(&mut self) -> Option<Rc<Row>> {
        let trim = |piece, row, marker| match self.trim {
            Some(trim) => trim(piece, row, marker),
            None => row,
        };
        if let [only] = self.runs.as_mut_slice() {
            return only.next().map(|row| {
                let marker = row.marker;
                trim(0, row, marker)
            });
        }
        let order = |a: &Row, b: &Row| self.table.compare_clustering(&a.clustering, &b.clustering);
        let waiting = self.runs.iter_mut().enumerate().filter_map(|(run, rows)| Some((run, rows.peek()?)));
        let (first, _) =
            waiting.min_by(|(_, a), (_, b)| if self.reversed { order(b, a) } else { order(a, b) })?;
        let row = self.runs[first].next()?;
        let others = self.runs[first + 1..].iter_mut().filter(|_| self.trim.is_some());
        let versions = others.filter_map(|rows| rows.peek().filter(|other| order(other, &row).is_eq()));
        let marker = versions.fold(row.marker, |marker, other| Marker::newer(marker, other.marker));
        let mut row = trim(first, row, marker);
        for (piece, rows) in self.runs.iter_mut().enumerate().skip(first + 1) {
            if let Some(other) =
                rows.next_if(|other| order(other, &row).is_eq()).map(|row| trim(piece, row, marker))
            {
                let stamps = row.stamps().count() + other.stamps().count();
                Row::absorb(&mut row, &other, self.table);
                if let Some(spell) = self.spell.filter(|_| row.clustering != other.clustering) {
                    Rc::make_mut(&mut row).clustering = spell(&other.clustering);
                }
                self.stamps_lost += stamps - row.stamps().count();
            }
        }
        Some(row)
    }
}

/// Walks several runs at once, and gives the pieces of each partition in token order. They come in the
/// order of Cassandra's [queue](super::spelling), which decides a row's spelling.
pub struct Walk<'a> {
    runs: Vec<(Source, Run<'a>, Option<Fragment<'a>>)>,
    /// Each key with the turn at which it was fetched, and its run.
    next_keys: BinaryHeap<(Reverse<PartitionKey>, u64, usize)>,
    turn: u64,
}

impl<'a> Walk<'a> {
    pub fn new(runs: Vec<(Source, Run<'a>)>) -> Self {
        let runs: Vec<_> = runs.into_iter().map(|(source, run)| (source, run, None)).collect();
        let mut walk = Self { next_keys: BinaryHeap::with_capacity(runs.len()), runs, turn: 0 };
        (0..walk.runs.len()).rev().for_each(|run| walk.advance(run));
        walk
    }

    fn advance(&mut self, number: usize) {
        let (_, run, waiting) = &mut self.runs[number];
        if let Some((key, fragment)) = run.next() {
            *waiting = Some(fragment);
            self.turn += 1;
            self.next_keys.push((Reverse(key), self.turn, number));
        } else if (2..5).contains(&self.next_keys.len()) {
            let mut queue = std::mem::take(&mut self.next_keys).into_vec();
            self.turn += 1;
            queue.iter_mut().min().into_iter().for_each(|(_, turn, _)| *turn = self.turn);
            self.next_keys.extend(queue);
        }
    }
}

impl<'a> Iterator for Walk<'a> {
    type Item = Pieces<'a>;

    fn next(&mut self) -> Option<Pieces<'a>> {
        let (Reverse(key), _, first) = self.next_keys.pop()?;
        let (mut pieces, mut numbers) = (Pieces::new(key), SmallVec::<[usize; 8]>::from_elem(first, 1));
        while self.next_keys.peek().is_some_and(|(Reverse(key), ..)| *key == pieces.key) {
            numbers.push(self.next_keys.pop()?.2);
        }
        for &number in &numbers {
            let (source, _, waiting) = &mut self.runs[number];
            pieces.fragments.push((*source, waiting.take()?));
        }
        numbers.iter().rev().for_each(|&number| self.advance(number));
        Some(pieces)
    }
}
