//! The merge rule, slowly: every version in a few rows of a partition, and what beats it.

use std::rc::Rc;

use super::fragment::{Fragment, Pieces};
use super::purge::{Judge, as_deletion};
use super::table::TableStore;
use crate::cql::quote_name;
use crate::data::{
    Bound, Cell, Deletion, Life, Marker, Partition, RangeTombstone, Row, Slice, counter, range_covering,
};
use crate::protocol::storage::{
    Chip, Content, Fate, FileId, PartitionView, Place, RowView, Scope, Source, TombstoneKind, Version,
};
use crate::protocol::{NodeId, Seconds, Timestamp};
use crate::ring::{PartitionKey, Partitioner};
use crate::schema::Table;
use crate::types::CqlType;

const MOST_CELLS: usize = 24;
const MOST_VERSIONS: usize = 64;
const LONGEST_LABEL: usize = 60;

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
    let rows = Trial { sides: &sides, table, now }.rows();
    PartitionView { key: table.key_label(key, partitioner), rows, offset: page.offset, more }
}

/// What one memtable or file has of the page.
struct Side<'a> {
    store: &'a TableStore,
    inputs: Option<&'a [FileId]>,
    ignore_grace: bool,
    place: Place,
    part: Partition,
}

/// The newest tombstone over something.
type Cover = Option<(Deletion, Place, TombstoneKind)>;

struct Trial<'a> {
    sides: &'a [Side<'a>],
    table: &'a Table,
    now: Seconds,
}

impl Trial<'_> {
    fn rows(&self) -> Vec<RowView> {
        let (mut views, mut versions) = (Vec::new(), Vec::new());
        let whole =
            self.deletions(&|side| side.part.deletion, TombstoneKind::Partition, "", None, &mut versions);
        views.push(RowView { scope: Scope::Partition, versions, omitted: 0 });
        views.push(self.row(Scope::Static, &|side| side.part.static_row.as_ref(), whole));
        let mut all = Pieces::new(
            self.sides
                .first()
                .map_or_else(|| Partitioner::Toy.key(crate::Bytes::new(&[])), |side| side.part.key.clone()),
        );
        all.fragments.extend(self.sides.iter().map(|side| (side.place.source, Fragment::Whole(&side.part))));
        let mut ranges: Vec<(&Side, &RangeTombstone)> = Vec::new();
        for (side, range) in
            self.sides.iter().flat_map(|side| side.part.ranges.iter().map(move |range| (side, range)))
        {
            let place = ranges
                .partition_point(|(_, own)| own.slice.start.compare(&range.slice.start, self.table).is_le());
            ranges.insert(place, (side, range));
        }
        let mut ranges =
            ranges.chunk_by(|(_, a), (_, b)| a.slice == b.slice).map(|same| &same[0].1.slice).peekable();
        for row in all.raw_rows(&Slice::all(), false, self.table) {
            while let Some(slice) = ranges.next_if(|slice| slice.start.precedes(&row.clustering, self.table))
            {
                views.push(self.range(slice, whole));
            }
            let ranges = self.sides.iter().filter_map(|side| {
                let range = range_covering(&side.part.ranges, &row.clustering, self.table)?;
                Some((range.deletion, side.place, TombstoneKind::Range))
            });
            let cover = whole.into_iter().chain(ranges).max_by_key(|(deletion, ..)| *deletion);
            let values = self
                .table
                .clustering()
                .iter()
                .zip(&row.clustering)
                .map(|(column, value)| label(&column.ty, value));
            let scope = Scope::Row(values.collect::<Vec<_>>().join(", "));
            views.push(self.row(scope, &|side| side.part.row(&row.clustering, self.table), cover));
        }
        views.extend(ranges.map(|slice| self.range(slice, whole)));
        views.retain(|view| !view.versions.is_empty());
        views
    }

    fn range(&self, slice: &Slice, cover: Cover) -> RowView {
        let same = |side: &Side| {
            side.part.ranges.iter().find(|range| range.slice == *slice).map(|range| range.deletion)
        };
        let mut versions = Vec::new();
        self.deletions(&same, TombstoneKind::Range, "", cover, &mut versions);
        RowView { scope: Scope::Range(slice_text(slice, self.table)), versions, omitted: 0 }
    }

    fn row(
        &self,
        scope: Scope,
        row_of: &dyn for<'s> Fn(&'s Side) -> Option<&'s Rc<Row>>,
        cover: Cover,
    ) -> RowView {
        let mut versions = Vec::new();
        let cover =
            self.deletions(&|side| row_of(side)?.deletion, TombstoneKind::Row, "", cover, &mut versions);
        let markers = self.sides.iter().filter_map(|side| Some((side, row_of(side)?.marker?)));
        let wins = |a: &Marker, b: &Marker| Marker::newer(Some(*a), Some(*b)) == Some(*a);
        for (side, marker, loss) in ranked(markers.collect(), &wins, &|marker| marker.timestamp) {
            let dead = marker.life.end().map(|at| Deletion { timestamp: marker.timestamp, at });
            let fate = self.fate(side, marker, dead, loss, cover);
            versions.push(version(side, String::new(), Content::Marker, marker, fate));
        }
        // The cells and collection tombstones of all versions, each once.
        let mut union = Row::default();
        let mut omitted = 0;
        for row in self.sides.iter().filter_map(row_of) {
            omitted += row.cells.len().saturating_sub(MOST_CELLS);
            union.cells.extend(row.cells.iter().take(MOST_CELLS).cloned());
            union.cells.extend(
                row.column_deletions
                    .iter()
                    .map(|(column, own)| Cell::tombstone(*column, None, own.timestamp, own.at)),
            );
        }
        let (mut names, mut cells): (Vec<Cell>, Vec<Cell>) = (Vec::new(), Vec::new());
        for cell in union.cells.drain(..) {
            let is_collection =
                self.table.column_by_id(cell.column).is_some_and(|column| column.ty.is_multi_cell());
            if is_collection && cell.path.is_none() { names.push(cell) } else { cells.push(cell) }
        }
        union.cells = cells;
        union.normalize(self.table);
        let mut columns: Vec<_> = self.table.columns.iter().map(|column| column.id).collect();
        columns.extend(self.table.dropped_columns.iter().map(|dropped| dropped.column.id));
        for column in columns {
            let mut cover = cover;
            if let Some(own) =
                self.table.column_by_id(column).filter(|_| names.iter().any(|cell| cell.column == column))
            {
                let deletion = |side: &Side| row_of(side)?.column_deletion(column);
                cover = self.deletions(&deletion, TombstoneKind::Collection, &own.name, cover, &mut versions);
            }
            for cell in union.cells_of(column) {
                let all = self
                    .sides
                    .iter()
                    .filter_map(|side| Some((side, row_of(side)?.version_of(cell, self.table)?)));
                self.cells(all.collect(), cover, &mut versions);
            }
        }
        omitted += versions.len().saturating_sub(MOST_VERSIONS);
        versions.truncate(MOST_VERSIONS);
        RowView { scope, versions, omitted: omitted as u32 }
    }

    /// Judges the versions of one cell.
    fn cells(&self, all: Vec<(&Side, &Cell)>, cover: Cover, versions: &mut Vec<Version>) {
        let is_counter = self.table.is_counter();
        let wins = |a: &&Cell, b: &&Cell| match (is_counter, a.is_tombstone(), b.is_tombstone()) {
            (true, own, other) if own != other => own,
            _ => a.precedence(b).is_ge(),
        };
        let merged = all.iter().map(|(_, cell)| Cell::clone(cell)).reduce(|a, b| a.reconcile(&b, is_counter));
        for (side, cell, loss) in ranked(all, &wins, &|cell| cell.timestamp) {
            let stamp = Marker { timestamp: cell.timestamp, life: cell.life };
            // An older counter cell still counts if it has the newest shard of some node.
            let adds_a_shard = |merged: &Cell| {
                counter::shards(&cell.value).any(|own| counter::shards(&merged.value).any(|kept| kept == own))
            };
            let loss = loss.filter(|loss| {
                matches!(loss, Fate::Duplicate { .. })
                    || !is_counter
                    || !merged.as_ref().is_some_and(adds_a_shard)
            });
            let dropped = self
                .table
                .dropped_columns
                .iter()
                .map(|dropped| &dropped.column)
                .find(|own| own.id == cell.column);
            let Some(column) = self.table.column_by_id(cell.column).or(dropped) else { continue };
            let fate = match dropped {
                Some(_) => Fate::ColumnDropped,
                None => self.fate(side, stamp, as_deletion(cell.timestamp, cell.life), loss, cover),
            };
            let name = match cell.path_label(&column.ty) {
                Some(path) => format!("{}[{}]", column.name, shorten(path)),
                None => column.name.clone(),
            };
            let content = match cell.value_type(&column.ty) {
                _ if cell.is_tombstone() => Content::Tombstone(TombstoneKind::Cell),
                Some(CqlType::Counter) => Content::Value(counter::total(&cell.value).to_string()),
                ty => Content::Value(ty.map(|ty| label(ty, &cell.value)).unwrap_or_default()),
            };
            versions.push(version(side, name, content, stamp, fate));
        }
    }

    /// Judges the versions of one tombstone, and gives the cover of what lies under it.
    fn deletions(
        &self,
        deletion_of: &dyn Fn(&Side) -> Option<Deletion>,
        kind: TombstoneKind,
        column: &str,
        cover: Cover,
        versions: &mut Vec<Version>,
    ) -> Cover {
        let all = self.sides.iter().filter_map(|side| Some((side, deletion_of(side)?)));
        let mut inner = cover;
        for (side, deletion, loss) in ranked(all.collect(), &|a, b| a >= b, &|deletion| deletion.timestamp) {
            let stamp = Marker { timestamp: deletion.timestamp, life: Life::Deleted { at: deletion.at } };
            let fate =
                self.fate(side, stamp, Some(deletion), loss, cover.filter(|(wider, ..)| *wider >= deletion));
            if fate.wins() {
                inner = Some((deletion, side.place, kind));
            }
            versions.push(version(side, column.to_owned(), Content::Tombstone(kind), stamp, fate));
        }
        inner
    }

    fn fate(
        &self,
        side: &Side,
        stamp: Marker,
        dead: Option<Deletion>,
        loss: Option<Fate>,
        cover: Cover,
    ) -> Fate {
        let hider = cover.filter(|(deletion, ..)| stamp.timestamp <= deletion.timestamp);
        let purge = || {
            let alone = if let Source::File(id) = side.place.source { vec![id] } else { Vec::new() };
            let inputs = side.inputs.unwrap_or(&alone);
            let judge = Judge::new(side.store, inputs, &side.part.key, self.now, side.ignore_grace);
            dead.filter(|_| !stamp.life.is_live(self.now)).map(|deletion| Fate::Dead(judge.verdict(deletion)))
        };
        hider.map(|(_, by, kind)| Fate::Hidden { by, kind }).or(loss).or_else(purge).unwrap_or(Fate::Live)
    }
}

/// Puts the winner first, and says of each other version how it loses.
fn ranked<'a, T: PartialEq + Clone>(
    mut all: Vec<(&'a Side<'a>, T)>,
    wins: &dyn Fn(&T, &T) -> bool,
    timestamp: &dyn Fn(&T) -> Timestamp,
) -> Vec<(&'a Side<'a>, T, Option<Fate>)> {
    let Some(best) =
        (0..all.len()).reduce(|best, next| if wins(&all[best].1, &all[next].1) { best } else { next })
    else {
        return Vec::new();
    };
    let (first, winner) = all.remove(best);
    let losers = all.into_iter().map(|(side, own)| {
        let tie = timestamp(&own) == timestamp(&winner);
        let loss = if own == winner {
            Fate::Duplicate { of: first.place }
        } else {
            Fate::Overwritten { by: first.place, tie }
        };
        (side, own, Some(loss))
    });
    std::iter::once((first, winner.clone(), None)).chain(losers).collect()
}

fn version(side: &Side, column: String, content: Content, stamp: Marker, fate: Fate) -> Version {
    let ttl = stamp.life.ttl();
    Version {
        place: side.place,
        column,
        content,
        timestamp: stamp.timestamp,
        ttl,
        ends: stamp.life.end(),
        fate,
    }
}

fn label(ty: &CqlType, value: &[u8]) -> String {
    let mut text = String::new();
    ty.print(value, &mut text);
    shorten(text)
}

fn shorten(mut text: String) -> String {
    if let Some((cut, _)) = text.char_indices().nth(LONGEST_LABEL) {
        text.replace_range(cut.., "…");
    }
    text
}

/// A slice as the conditions of a WHERE clause.
pub fn slice_text(slice: &Slice, table: &Table) -> String {
    let shared = slice.start.prefix.iter().zip(&slice.end.prefix).take_while(|(a, b)| a == b).count();
    let condition = |column: usize, operator: &str, bound: &Bound| {
        let own = &table.clustering()[column];
        format!("{} {operator} {}", quote_name(&own.name), own.ty.literal(&bound.prefix[column]))
    };
    let mut conditions: Vec<_> = (0..shared).map(|column| condition(column, "=", &slice.start)).collect();
    for (bound, is_start) in [(&slice.start, true), (&slice.end, false)] {
        for column in shared..bound.prefix.len() {
            let inclusive = column + 1 < bound.prefix.len() || bound.after != is_start;
            let operator = match (is_start != table.clustering()[column].descending, inclusive) {
                (true, true) => ">=",
                (true, false) => ">",
                (false, true) => "<=",
                (false, false) => "<",
            };
            conditions.push(condition(column, operator, bound));
        }
    }
    conditions.join(" AND ")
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
