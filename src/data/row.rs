//! A row: a marker, deletions and cells, each with a timestamp of its own.

use std::cmp::Ordering;
use std::rc::Rc;

use super::{Cell, Clustering, Deletion, Life, Marker};
use crate::protocol::{Seconds, Timestamp};
use crate::schema::{ColumnId, Table};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Row {
    /// Empty for the static row, and in a table without clustering columns.
    pub clustering: Clustering,
    pub marker: Option<Marker>,
    pub deletion: Option<Deletion>,
    /// Tombstones over whole collections, sorted by column.
    pub column_deletions: Vec<(ColumnId, Deletion)>,
    /// Sorted by column, then by path.
    pub cells: Vec<Cell>,
}

impl Row {
    pub fn new(clustering: Clustering) -> Self {
        Self { clustering, ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.marker.is_none()
            && self.deletion.is_none()
            && self.column_deletions.is_empty()
            && self.cells.is_empty()
    }

    /// A row exists while its marker or any of its cells is live.
    pub fn is_live(&self, now: Seconds) -> bool {
        self.marker.is_some_and(|marker| marker.life.is_live(now))
            || self.cells.iter().any(|cell| cell.is_live(now))
    }

    pub fn cells_of(&self, column: ColumnId) -> &[Cell] {
        let rest = &self.cells[self.cells.partition_point(|cell| cell.column.0 < column.0)..];
        &rest[..rest.partition_point(|cell| cell.column == column)]
    }

    /// This row's version of another row's cell.
    pub fn version_of(&self, cell: &Cell, table: &Table) -> Option<&Cell> {
        self.cells.binary_search_by(|own| cell_order(own, cell, table)).ok().map(|place| &self.cells[place])
    }

    pub fn column_deletion(&self, column: ColumnId) -> Option<Deletion> {
        self.column_deletions.iter().find(|(own, _)| *own == column).map(|(_, deletion)| *deletion)
    }

    /// The timestamp and life of everything in the row.
    pub fn stamps(&self) -> impl Iterator<Item = (Timestamp, Life)> + '_ {
        let deletions =
            self.deletion.iter().chain(self.column_deletions.iter().map(|(_, deletion)| deletion));
        (self.marker.iter().map(|marker| (marker.timestamp, marker.life)))
            .chain(deletions.map(|deletion| (deletion.timestamp, Life::Deleted { at: deletion.at })))
            .chain(self.cells.iter().map(|cell| (cell.timestamp, cell.life)))
    }

    /// Sorts the cells, keeps the winning version of each, and drops what the row's own deletions hide.
    pub fn normalize(&mut self, table: &Table) {
        if !self.cells.is_sorted_by(|a, b| cell_order(a, b, table).is_lt()) {
            let is_counter = table.is_counter();
            self.cells.sort_by(|a, b| cell_order(a, b, table));
            self.cells.dedup_by(|later, kept| {
                let same = cell_order(later, kept, table).is_eq();
                if same {
                    *kept = kept.reconcile(later, is_counter);
                }
                same
            });
        }
        if self.column_deletions.len() > 1 {
            for (column, deletion) in std::mem::take(&mut self.column_deletions) {
                match self.column_deletions.binary_search_by_key(&column.0, |(own, _)| own.0) {
                    Ok(place) => {
                        self.column_deletions[place].1 = deletion.max(self.column_deletions[place].1)
                    }
                    Err(place) => self.column_deletions.insert(place, (column, deletion)),
                }
            }
        }
        if self.deletion.is_some() || !self.column_deletions.is_empty() {
            self.drop_hidden(None);
        }
    }

    /// Merges two versions of one row, cell by cell.
    #[must_use]
    pub fn merged(&self, other: &Self, table: &Table) -> Self {
        let is_counter = table.is_counter();
        let mut cells = Vec::with_capacity(self.cells.len().max(other.cells.len()));
        let mut rest = self.cells.as_slice();
        for cell in &other.cells {
            let (before, after) =
                rest.split_at(rest.partition_point(|own| cell_order(own, cell, table).is_lt()));
            cells.extend_from_slice(before);
            let own = after.first().filter(|own| cell_order(own, cell, table).is_eq());
            cells.push(own.map_or_else(|| cell.clone(), |own| own.reconcile(cell, is_counter)));
            rest = &after[usize::from(own.is_some())..];
        }
        cells.extend_from_slice(rest);
        let mut row = Self {
            clustering: self.clustering.clone(),
            marker: Marker::newer(self.marker, other.marker),
            deletion: self.deletion.max(other.deletion),
            column_deletions: [&self.column_deletions[..], &other.column_deletions].concat(),
            cells,
        };
        row.normalize(table);
        row
    }

    /// As [`merged`](Self::merged), but adds a few cells to a large collection without copying it.
    pub fn absorb(own: &mut Rc<Self>, other: &Self, table: &Table) {
        const FEW_CELLS: usize = 16;
        if other.deletion.is_some() || !other.column_deletions.is_empty() || other.cells.len() > FEW_CELLS {
            *own = Rc::new(own.merged(other, table));
            return;
        }
        let row = Rc::make_mut(own);
        row.marker = Marker::newer(
            row.marker,
            other.marker.filter(|new| !Deletion::hides(row.deletion, new.timestamp)),
        );
        for cell in &other.cells {
            if Deletion::hides(row.deletion.max(row.column_deletion(cell.column)), cell.timestamp) {
                continue;
            }
            match row.cells.binary_search_by(|own| cell_order(own, cell, table)) {
                Ok(place) => row.cells[place] = row.cells[place].reconcile(cell, table.is_counter()),
                Err(place) => row.cells.insert(place, cell.clone()),
            }
        }
    }

    /// What is left of a row under a range or partition tombstone.
    pub fn under(mut self: Rc<Self>, cover: Option<Deletion>) -> Option<Rc<Self>> {
        if cover.is_some() && self.stamps().any(|(timestamp, _)| Deletion::hides(cover, timestamp)) {
            Rc::make_mut(&mut self).drop_hidden(cover);
        }
        (!self.is_empty()).then_some(self)
    }

    fn drop_hidden(&mut self, cover: Option<Deletion>) {
        self.deletion = self.deletion.filter(|own| Some(*own) > cover);
        let cover = cover.max(self.deletion);
        self.marker = self.marker.filter(|marker| !Deletion::hides(cover, marker.timestamp));
        self.column_deletions.retain(|(_, own)| Some(*own) > cover);
        let mut cells = std::mem::take(&mut self.cells);
        cells.retain(|cell| !Deletion::hides(cover.max(self.column_deletion(cell.column)), cell.timestamp));
        self.cells = cells;
    }

    /// The row without its tombstones and expired cells, if anything is left.
    pub fn live(mut self: Rc<Self>, now: Seconds) -> Option<Rc<Self>> {
        if !self.is_live(now) {
            return None;
        }
        if !self.stamps().all(|(_, life)| life.is_live(now)) {
            let row = Rc::make_mut(&mut self);
            row.deletion = None;
            row.column_deletions.clear();
            row.marker = row.marker.filter(|marker| marker.life.is_live(now));
            row.cells.retain(|cell| cell.is_live(now));
        }
        Some(self)
    }

    /// What this merged row has that `other` lacks.
    pub(super) fn missing_from(self: &Rc<Self>, other: Option<&Rc<Self>>, table: &Table) -> Option<Rc<Self>> {
        let Some(other) = other else { return Some(self.clone()) };
        let mut row = Self::clone(self);
        row.marker = row.marker.filter(|own| Some(*own) != other.marker);
        row.deletion = row.deletion.filter(|own| Some(*own) > other.deletion);
        row.column_deletions.retain(|(column, own)| Some(*own) > other.column_deletion(*column));
        row.cells.retain(|cell| other.version_of(cell, table) != Some(cell));
        (!row.is_empty()).then(|| Rc::new(row))
    }

    /// The bytes that Cassandra counts for this row against the batch size thresholds.
    pub fn data_size(&self) -> u64 {
        const DELETION: usize = 12;
        const CELL_STAMPS: usize = 20;
        let marker = if self.marker.is_some_and(|marker| marker.life != Life::Forever) { 20 } else { 8 };
        let mut size = marker + DELETION + 1 + self.clustering.iter().map(|value| value.len()).sum::<usize>();
        size += DELETION * self.column_deletions.len();
        for column in self.cells.chunk_by(|a, b| a.column == b.column) {
            if column[0].path.is_some() && self.column_deletion(column[0].column).is_none() {
                size += DELETION;
            }
            for cell in column {
                size += CELL_STAMPS + cell.value.len() + cell.path.as_ref().map_or(0, |path| path.len());
            }
        }
        size as u64
    }
}

fn cell_order(a: &Cell, b: &Cell, table: &Table) -> Ordering {
    a.column.0.cmp(&b.column.0).then_with(|| match (&a.path, &b.path) {
        (Some(left), Some(right)) => match table.column_by_id(a.column) {
            Some(column) => column.ty.compare_paths(left, right),
            None => left.cmp(right),
        },
        _ => Ordering::Equal,
    })
}
