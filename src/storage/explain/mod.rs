//! The merge rule, slowly: every version in a few rows of a partition, and what beats it.

mod trial;

use super::fragment::{Fragment, Pieces};
use super::table::TableStore;
use crate::cql::quote_name;
use crate::data::{Bound, Slice};
use crate::protocol::storage::{Chip, FileId, PartitionView, Place};
use crate::protocol::{NodeId, Seconds};
use crate::ring::{PartitionKey, Partitioner};
use crate::schema::{Column, Table};
use trial::{Side, Trial};

/// One node's pieces of a partition.
pub struct Copy<'a> {
    pub node: NodeId,
    pub store: &'a TableStore,
    pub pieces: Pieces<'a>,
    /// The compaction by which to judge tombstones. `None` judges each as if its file were alone.
    pub inputs: Option<&'a [FileId]>,
    pub ignore_grace: bool,
}

impl<'a> Copy<'a> {
    pub fn on(node: NodeId, store: &'a TableStore, key: &PartitionKey) -> Self {
        Self { node, store, pieces: store.pieces(key), inputs: None, ignore_grace: false }
    }
}

/// Some rows of a slice.
pub struct Page {
    pub slice: Slice,
    pub offset: u32,
    pub rows: u32,
}

impl Page {
    pub fn first(rows: u32) -> Self {
        Self { slice: Slice::all(), offset: 0, rows }
    }

    /// The stretch of the partition that these rows of the copies lie in, and whether more follow.
    pub fn stretch(&self, copies: &[Copy]) -> (Slice, bool) {
        let (table, mut all) = (&copies[0].store.table, Pieces::new(copies[0].pieces.key.clone()));
        all.fragments.extend(copies.iter().flat_map(|copy| copy.pieces.fragments.iter().copied()));
        let mut rows = all.raw_rows(&self.slice, false, table);
        let mut pass = |count: u32| {
            rows.by_ref().take(count as usize).last().map(|row| Bound::after(row.clustering.clone()))
        };
        let (start, end) = (pass(self.offset), pass(self.rows));
        let more = rows.next().is_some();
        let end = end.filter(|_| more).unwrap_or_else(|| self.slice.end.clone());
        (Slice { start: start.unwrap_or_else(|| self.slice.start.clone()), end }, more)
    }
}

/// Explains a page of one or more copies of a partition against each other.
pub fn partition(copies: &[Copy], page: &Page, now: Seconds, partitioner: Partitioner) -> PartitionView {
    let (table, key) = (&*copies[0].store.table, &copies[0].pieces.key);
    let (slice, mut more) = page.stretch(copies);
    let mut sides = Vec::new();
    for copy in copies {
        for &(source, fragment) in &copy.pieces.fragments {
            let mut part = fragment.slice(key, &slice, table);
            more |= part.ranges.len() > page.rows as usize;
            part.ranges.truncate(page.rows as usize);
            let Copy { node, store, inputs, ignore_grace, .. } = *copy;
            sides.push(Side { store, inputs, ignore_grace, place: Place { node, source }, part });
        }
    }
    let rows = Trial { key, sides: &sides, table, now }.rows();
    PartitionView { key: table.key_label(key, partitioner), rows, offset: page.offset, more }
}

/// The columns that a file may have cells of: those of today, and those dropped.
pub fn columns_ever(table: &Table) -> Vec<&Column> {
    let mut columns: Vec<&Column> = table.columns.iter().collect();
    for dropped in table.dropped_columns.iter().map(|dropped| &dropped.column) {
        if columns.iter().all(|column| column.id != dropped.id) {
            columns.push(dropped);
        }
    }
    columns
}

/// A slice as the conditions of a WHERE clause.
pub fn slice_text(slice: &Slice, table: &Table) -> String {
    let shared = slice.start.prefix.iter().zip(&slice.end.prefix).take_while(|(a, b)| a == b).count();
    let condition = |places: std::ops::Range<usize>, operator: &str, bound: &Bound| {
        let parts = table.clustering()[places.clone()].iter().zip(&bound.prefix[places]);
        let (names, values): (Vec<_>, Vec<_>) =
            parts.map(|(own, value)| (quote_name(&own.name), own.ty.literal(value))).unzip();
        let (open, close) = if names.len() > 1 { ("(", ")") } else { ("", "") };
        format!("{open}{}{close} {operator} {open}{}{close}", names.join(", "), values.join(", "))
    };
    let mut conditions: Vec<_> =
        (0..shared).map(|place| condition(place..place + 1, "=", &slice.start)).collect();
    for (bound, is_start) in [(&slice.start, true), (&slice.end, false)] {
        if bound.prefix.len() > shared {
            conditions.push(condition(
                shared..bound.prefix.len(),
                operator(bound, is_start, &table.clustering()[shared]),
                bound,
            ));
        }
    }
    conditions.join(" AND ")
}

/// How a column's value compares with the start or the end of a slice.
pub(super) fn operator(bound: &Bound, is_start: bool, column: &Column) -> &'static str {
    match (is_start != column.descending, bound.after != is_start) {
        (true, true) => ">=",
        (true, false) => ">",
        (false, true) => "<=",
        (false, false) => "<",
    }
}

/// What one piece holds, in brief.
pub fn chip(key: &PartitionKey, fragment: Fragment, table: &Table, partitioner: Partitioner) -> Chip {
    let census = fragment.census(key, table);
    Chip {
        key: table.key_label(key, partitioner),
        rows: census.rows as u32,
        tombstones: census.tombstones as u32,
        tombstone: census.widest_tombstone,
        expires: census.first_expiry,
        grace_ends: census.last_deletion.map(|at| Seconds(at.0 + i64::from(table.options.gc_grace_seconds))),
        superseded: false,
    }
}
