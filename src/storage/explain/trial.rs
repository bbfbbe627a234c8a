//! Sets the versions of each cell, marker and tombstone against each other.

use std::rc::Rc;

use super::{columns_ever, slice_text};
use crate::data::{
    Cell, Deletion, Life, Marker, Partition, RangeTombstone, Row, Slice, counter, range_covering,
};
use crate::protocol::storage::{
    Content, Fate, FileId, Place, RowView, Scope, Source, TombstoneKind, Version,
};
use crate::protocol::{Seconds, Timestamp};
use crate::ring::PartitionKey;
use crate::schema::{Column, Table};
use crate::storage::TableStore;
use crate::storage::fragment::{Fragment, Pieces};
use crate::storage::purge::{Judge, as_deletion};
use crate::types::CqlType;

const MOST_CELLS: usize = 24;
const MOST_VERSIONS: usize = 64;
const LONGEST_LABEL: usize = 60;

/// What one memtable or file has of the page.
pub struct Side<'a> {
    pub store: &'a TableStore,
    pub inputs: Option<&'a [FileId]>,
    pub ignore_grace: bool,
    pub place: Place,
    pub part: Partition,
}

/// The newest tombstone over something.
type Cover = Option<(Deletion, Place, TombstoneKind)>;

pub struct Trial<'a> {
    pub key: &'a PartitionKey,
    pub sides: &'a [Side<'a>],
    pub table: &'a Table,
    pub now: Seconds,
}

impl Trial<'_> {
    pub fn rows(&self) -> Vec<RowView> {
        let (mut views, mut versions) = (Vec::new(), Vec::new());
        let whole =
            self.deletions(&|side| side.part.deletion, TombstoneKind::Partition, "", None, &mut versions);
        views.push(RowView { scope: Scope::Partition, versions, omitted: 0 });
        views.push(self.row(Scope::Static, &|side| side.part.static_row.as_ref(), whole));
        let mut all = Pieces::new(self.key.clone());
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
        let rows: Vec<_> = self.sides.iter().filter_map(row_of).collect();
        let mut omitted: usize = rows.iter().map(|row| row.cells.len().saturating_sub(MOST_CELLS)).sum();
        // One version of each cell, to name the cells and put them in order.
        let cells = rows.iter().flat_map(|row| row.cells.iter().take(MOST_CELLS)).cloned().collect();
        let mut union = Row { cells, ..Row::default() };
        union.normalize(self.table);
        for column in columns_ever(self.table) {
            let counts = |own: &Deletion| self.table.keeps(column.id, own.timestamp);
            let deletion = |side: &Side| row_of(side)?.column_deletion(column.id).filter(counts);
            let cover =
                self.deletions(&deletion, TombstoneKind::Collection, &column.name, cover, &mut versions);
            for cell in union.cells_of(column.id) {
                let all = self
                    .sides
                    .iter()
                    .filter_map(|side| Some((side, row_of(side)?.version_of(cell, self.table)?)));
                self.cells(column, all.collect(), cover, &mut versions);
            }
        }
        omitted += versions.len().saturating_sub(MOST_VERSIONS);
        versions.truncate(MOST_VERSIONS);
        RowView { scope, versions, omitted: omitted as u32 }
    }

    /// Judges the versions of one cell.
    fn cells(&self, column: &Column, all: Vec<(&Side, &Cell)>, cover: Cover, versions: &mut Vec<Version>) {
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
            let fate = match self.table.keeps(column.id, cell.timestamp) {
                true => self.fate(side, stamp, as_deletion(cell.timestamp, cell.life), loss, cover),
                false => Fate::ColumnDropped,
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
