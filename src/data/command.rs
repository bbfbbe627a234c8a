//! What a coordinator asks a replica to read, and the answer.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::rc::Rc;

use super::{Clustering, Digest, Partition, Row, Search, Slice};
use crate::Bytes;
use crate::protocol::Seconds;
use crate::ring::{KeyRange, PartitionKey};
use crate::schema::{ColumnId, Index, Table};

/// The part of a read that is the same for every partition and page.
#[derive(Clone)]
pub struct ReadCommand {
    pub table: Rc<Table>,
    pub rows: RowSelection,
    pub reversed: bool,
    /// The columns queried, or all. Other columns come back too, but may be out of date.
    pub columns: Option<Vec<ColumnId>>,
    /// For those of which only some elements are queried.
    pub stretches: Vec<Stretch>,
    pub filter: Option<Rc<dyn RowFilter>>,
    /// For a read of a range of keys, finds the rows worth filtering.
    pub search: Option<Rc<Search>>,
    pub per_partition_limit: Option<u32>,
    pub now: Seconds,
}

impl ReadCommand {
    /// The columns queried, or `None` for all. A query of only key columns needs all the others,
    /// since any of them may keep a row alive.
    pub fn queried(&self) -> Option<&[ColumnId]> {
        let is_cell =
            |id: &ColumnId| self.table.column_by_id(*id).is_some_and(|column| !column.is_primary_key());
        self.columns.as_deref().filter(|ids| ids.iter().any(is_cell))
    }

    /// Reads every row and column.
    pub fn all(table: Rc<Table>, now: Seconds) -> Self {
        let rows = RowSelection::Slices(vec![Slice::all()]);
        Self {
            table,
            rows,
            reversed: false,
            columns: None,
            stretches: Vec::new(),
            filter: None,
            search: None,
            per_partition_limit: None,
            now,
        }
    }
}

/// The elements of a set or map from one key to another, both included.
#[derive(Clone)]
pub struct Stretch {
    pub column: ColumnId,
    pub from: Option<Bytes>,
    pub to: Option<Bytes>,
}

impl Stretch {
    pub fn covers(&self, path: &[u8], table: &Table) -> bool {
        let order = |end: &Bytes| table.column_by_id(self.column).map(|own| own.ty.compare_paths(path, end));
        self.from.as_ref().and_then(order).is_none_or(Ordering::is_ge)
            && self.to.as_ref().and_then(order).is_none_or(Ordering::is_le)
    }
}

/// Rows within a partition, sorted in storage order even when the read is reversed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RowSelection {
    Names(Vec<Clustering>),
    Slices(Vec<Slice>),
}

impl RowSelection {
    pub fn slices(&self) -> Cow<'_, [Slice]> {
        match self {
            Self::Names(names) => names.iter().cloned().map(Slice::of).collect(),
            Self::Slices(slices) => slices.into(),
        }
    }
}

/// A row as one memtable or file has it.
#[derive(Clone)]
pub struct FiledRow {
    pub key: PartitionKey,
    pub row: Rc<Row>,
    pub is_static: bool,
}

/// The conditions of a WHERE clause that the key does not settle.
pub trait RowFilter {
    /// Sees only live rows and cells. `row` is `None` for a partition with only static data.
    fn matches(&self, key: &PartitionKey, static_row: Option<&Row>, row: Option<&Row>) -> bool;

    /// What only a replica tests, of a static row that still has its tombstones.
    fn admits(&self, _: &PartitionKey, _stored_statics: Option<&Row>) -> bool {
        true
    }

    /// The index that is searched.
    fn index(&self) -> Option<&Index> {
        None
    }

    /// Whether a row, be it dead, has the key that a legacy index is asked for.
    fn is_searched_for(&self, _: &PartitionKey, _: &Row) -> bool {
        false
    }

    /// Whether the storage-attached indexes all lead to a row. Given the name of one, the callback lists
    /// the rows whose values that index has filed under it.
    fn is_found(&self, _filed: &dyn Fn(&str) -> Vec<FiledRow>) -> bool {
        true
    }

    /// The conditions as a tombstone warning prints them, such as `v = 1`.
    fn conditions(&self) -> Vec<String> {
        Vec::new()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Keys {
    One(PartitionKey),
    Range(KeyRange),
}

/// Which partitions one request reads, and how much of them.
#[derive(Clone, Debug)]
pub struct ReadWindow {
    pub keys: Keys,
    /// Start in this partition, just past this row in the order of the read.
    pub resume_after: Option<(PartitionKey, Clustering)>,
    /// Stop after this many live rows that match the filter.
    pub limit: u32,
    /// Return rows that fail the filter too: they may be newer than another replica's match.
    pub keep_unmatched: bool,
    /// Sorted. Read these whole, whatever the index says: another replica's index lists them.
    pub recheck: Vec<PartitionKey>,
}

impl ReadWindow {
    /// Everything under `keys`, with no limit.
    pub fn whole(keys: Keys) -> Self {
        Self { keys, resume_after: None, limit: u32::MAX, keep_unmatched: false, recheck: Vec::new() }
    }
}

#[derive(Clone, Debug, Default)]
pub struct ReadResponse {
    /// Merged, with their tombstones, and never empty. Rows are always in storage order.
    pub partitions: Vec<Partition>,
    /// Where the limit cut the read short: after this row, or with `None` after the whole partition.
    pub stopped_at: Option<(PartitionKey, Option<Clustering>)>,
    pub live_rows: u32,
    pub tombstones: u32,
    pub sstables_read: u32,
    /// The row cache lies outside the heap, so a hit deserialises all these, however few are wanted.
    pub cached_rows: u32,
    /// Cassandra's warning, if it read more tombstones than `tombstone_warn_threshold`.
    pub tombstone_warning: Option<String>,
    /// Why a row that matched was left out.
    pub index_fault: Option<IndexFault>,
}

/// How one of Cassandra's indexes fails to lead to a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IndexFault {
    Misnumbered,
    DeadEntry,
    SkippedStatic,
}

impl ReadResponse {
    pub fn digest(&self) -> u64 {
        let mut digest = Digest::default();
        self.partitions.iter().for_each(|partition| digest.partition(partition));
        digest.finish()
    }
}
