//! Materialized views: what a write to a base table means for a table that holds the same rows under
//! another key.
//!
//! Each replica of the base reads the rows before it writes, and compares them with the rows after.
//! A row whose key in the view has changed is deleted at the old place and written at the new. The
//! view's cells keep the timestamps of the base's, so that it too may take its writes in any order.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::filter::Tester;
pub use super::restrictions::relation_text;
use super::restrictions::{Purpose, Restrictions};
use super::selection::{Source, column_value};
use super::{Context, filter};
use crate::cql::ast::{Operator, Relation};
use crate::data::{Cell, Clustering, Deletion, Life, Marker, Mutation, Partition, Row};
use crate::error::Result;
use crate::protocol::{Seconds, Span};
use crate::ring::{PartitionKey, Partitioner};
use crate::schema::{Column, ColumnId, Predicate, Schema, Table};

/// Checks the `WHERE` clause of a view's definition.
pub fn filter(relations: &[Relation], base: &Table, cx: &mut Context) -> Result<Vec<Predicate>> {
    let span = relations.first().map_or_else(Span::default, |first| first.span);
    let mut clause = Restrictions::read(relations, base, Purpose::View, span, cx)?;
    clause.check(false)?;
    clause.view_predicates()
}

/// Whether the rows of this table exist only while their markers live.
///
/// That is so of a view with a regular column of the base in its key. The marker stands for that
/// column's cell. A row tombstone would not do to remove such a row: it would also hide the row's
/// older cells if the column later went back to its old value.
pub fn has_strict_liveness(table: &Table, schema: &Schema) -> bool {
    let base = table.view.as_ref().and_then(|view| schema.table(&table.keyspace, &view.base_name));
    base.is_some_and(|base| table.primary_key().len() > base.primary_key().len())
}

/// What to write to `view`, given some rows of one partition of `base` before and after a write, with
/// their tombstones. To build a view, `before` is empty.
pub fn updates(
    view: &Rc<Table>,
    base: &Table,
    before: &Partition,
    after: &Partition,
    now: Seconds,
    partitioner: Partitioner,
) -> Vec<Mutation> {
    let in_view = |column: &Column| view.column(&column.name);
    let promoted = base.regulars().iter().find(|column| in_view(column).is_some_and(Column::is_primary_key));
    let mapping =
        Mapping { view, base, key: &after.key, promoted: promoted.map(|column| column.id), now, partitioner };

    let vanished = before.rows.iter().filter(|row| after.row(&row.clustering, base).is_none());
    let mut partitions: BTreeMap<PartitionKey, Partition> = BTreeMap::new();
    for clustering in after.rows.iter().chain(vanished).map(|row| &row.clustering) {
        let old = before.row(clustering, base);
        let mut new =
            after.row(clustering, base).map_or_else(|| Row::new(clustering.clone()), |row| Row::clone(row));
        if old.is_some_and(|old| **old == new)
            && before.cover(clustering, base) == after.cover(clustering, base)
        {
            continue;
        }
        // Past the last row that was there before, Cassandra overlooks the new range and partition tombstones.
        let is_past = before
            .rows
            .last()
            .is_none_or(|last| base.compare_clustering(&last.clustering, clustering).is_lt());
        new.deletion = new.deletion.max(if is_past { before } else { after }.cover(clustering, base));
        for (key, row) in mapping.rows(old.map(Rc::as_ref), &new) {
            let update = Partition { rows: vec![Rc::new(row)], ..Partition::new(key.clone()) };
            partitions.entry(key).or_insert_with_key(|key| Partition::new(key.clone())).absorb(&update, view);
        }
    }
    partitions.into_values().map(|partition| Mutation { table: view.clone(), partition }).collect()
}

struct Mapping<'a> {
    view: &'a Table,
    base: &'a Table,
    key: &'a PartitionKey,
    /// The regular column of the base that is in the view's key.
    promoted: Option<ColumnId>,
    now: Seconds,
    partitioner: Partitioner,
}

type Place = (PartitionKey, Clustering);

impl Mapping<'_> {
    /// The writes for one row of the base: at most one at its old place, and one at its new.
    fn rows(&self, old: Option<&Row>, new: &Row) -> impl Iterator<Item = (PartitionKey, Row)> + use<> {
        let (from, to) = (old.and_then(|old| self.place(old)), self.place(new));
        let stays = from.is_some() && to.is_some() && old.is_some_and(|old| self.keeps_key(old, new));
        let removal = from
            .zip(old)
            .filter(|_| !stays)
            .map(|(place, old)| self.row(place, self.dead_marker(old, new.deletion), new, Some(old)));
        let entry = to.map(|place| self.row(place, self.marker(new), new, old.filter(|_| stays)));
        removal.into_iter().chain(entry).filter(|(_, row)| !row.is_empty())
    }

    /// Whether the promoted column still has the same value, as 1.0 and 1.00 are.
    fn keeps_key(&self, old: &Row, new: &Row) -> bool {
        self.promoted.and_then(|id| self.base.column_by_id(id)).is_none_or(|column| {
            let mut cells = old.cells_of(column.id).iter().zip(new.cells_of(column.id));
            cells.all(|(old, new)| column.ty.compare(&old.value, &new.value).is_eq())
        })
    }

    /// Where a row of the base is in the view, if it is there at all.
    fn place(&self, row: &Row) -> Option<Place> {
        let live = Rc::new(row.clone()).live(self.now)?;
        let key_parts = self.base.split_key(&self.key.bytes);
        let source = Source { key: self.key, key_parts: &key_parts, static_row: None, row: Some(&live) };
        // Only a null in the view's key keeps a row out, whatever other columns are said to be NOT NULL.
        let written = self.view.view.iter().flat_map(|definition| &definition.filter);
        let mut predicates = written.filter(|predicate| predicate.operator != Operator::IsNot);
        if !predicates.all(|predicate| filter::holds(predicate, self.base, &source, Tester::Filter)) {
            return None;
        }
        let values = |columns: &[Column]| -> Option<Clustering> {
            columns.iter().map(|column| column_value(self.base.column(&column.name)?, &source)).collect()
        };
        let (key, clustering) = (values(self.view.partition_key())?, values(self.view.clustering())?);
        let fits = key.iter().chain(&clustering).all(|value| u16::try_from(value.len()).is_ok());
        fits.then(|| (self.partitioner.key(self.view.join_key(&key)), clustering))
    }

    /// The column of the view that holds the cells of a column of the base.
    fn target(&self, column: ColumnId) -> Option<ColumnId> {
        let own = self.view.column(&self.base.column_by_id(column)?.name)?;
        (!own.is_primary_key()).then_some(own.id)
    }

    /// A row for the view with what `new` has and `known` had not.
    fn row(
        &self,
        (key, clustering): Place,
        marker: Option<Marker>,
        new: &Row,
        known: Option<&Row>,
    ) -> (PartitionKey, Row) {
        let mut row = Row { marker, deletion: new.deletion, ..Row::new(clustering) };
        let is_new = |deletion: &&_| known.is_none_or(|row| !row.column_deletions.contains(deletion));
        for (column, deletion) in new.column_deletions.iter().filter(is_new) {
            row.column_deletions.extend(self.target(*column).map(|column| (column, *deletion)));
        }
        for cell in new
            .cells
            .iter()
            .filter(|cell| known.and_then(|row| row.version_of(cell, self.base)) != Some(cell))
        {
            row.cells.extend(self.target(cell.column).map(|column| Cell { column, ..cell.clone() }));
        }
        row.normalize(self.view);
        (key, row)
    }

    /// The cells that the view does not hold but that decide whether it has the row: the promoted
    /// column's, or without one those of the columns left out.
    fn witnesses(&self, row: &Row) -> impl Iterator<Item = Marker> {
        let counts = |cell: &&Cell| match self.promoted {
            Some(promoted) => cell.column == promoted,
            None => self.target(cell.column).is_none() && self.base.column_by_id(cell.column).is_some(),
        };
        let cells =
            row.cells.iter().filter(counts).map(|cell| Marker { timestamp: cell.timestamp, life: cell.life });
        cells.chain(row.marker.filter(|_| self.promoted.is_none()))
    }

    /// A marker as new as the newest witness, that lives as long as the longest.
    fn marker(&self, row: &Row) -> Option<Marker> {
        let live = || self.witnesses(row).filter(|witness| witness.life.is_live(self.now));
        let own = row.marker.filter(|_| self.promoted.is_none());
        let newest = live().chain(own).map(|witness| witness.timestamp).max();
        match live().max_by_key(|witness| witness.life.end().map_or(i64::MAX, |end| end.0)).zip(newest) {
            // The row's own marker is left as it is if it expires, and no cell outlives it.
            Some((longest, timestamp)) if longest.life == Life::Forever || Some(longest) != own => {
                Some(Marker { timestamp, ..longest })
            }
            _ => row.marker,
        }
    }

    /// A marker that cancels the one that `old` was given.
    fn dead_marker(&self, old: &Row, deletion: Option<Deletion>) -> Option<Marker> {
        let timestamp = self.witnesses(old).map(|witness| witness.timestamp).max()?;
        (!Deletion::hides(deletion, timestamp))
            .then_some(Marker { timestamp, life: Life::Deleted { at: self.now } })
    }
}
