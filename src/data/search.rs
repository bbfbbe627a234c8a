//! What a replica looks up in an index.

use std::ops::Range;

use super::{Partition, Row};
use crate::Bytes;
use crate::schema::{Column, ColumnKind, Table};
use crate::types::CqlType;

/// The values that an index files rows under.
#[derive(Clone, PartialEq)]
pub struct Terms {
    pub column: Column,
    /// The elements of a set and the keys of a map are the paths of their cells.
    pub in_paths: bool,
}

impl Terms {
    pub fn ty(&self) -> &CqlType {
        match &self.column.ty {
            whole if self.in_paths => whole.path_type(),
            CqlType::List { element: ty, frozen: false } | CqlType::Map { value: ty, frozen: false, .. } => {
                ty
            }
            whole => whole,
        }
    }

    /// Whether each term stands for all the rows of a partition.
    pub fn are_of_partitions(&self) -> bool {
        matches!(self.column.kind, ColumnKind::PartitionKey | ColumnKind::Static)
    }

    pub fn of_head(&self, head: &Partition, table: &Table, visit: &mut dyn FnMut(&Bytes)) {
        if self.column.kind == ColumnKind::PartitionKey {
            table.split_key(&head.key.bytes).get(self.column.position).into_iter().for_each(visit);
        } else if let Some(row) = &head.static_row {
            self.of_row(row, table, visit);
        }
    }

    pub fn of_row(&self, row: &Row, table: &Table, visit: &mut dyn FnMut(&Bytes)) {
        if self.column.kind == ColumnKind::Clustering {
            return row.clustering.get(self.column.position).into_iter().for_each(visit);
        }
        for cell in
            row.cells_of(self.column.id).iter().filter(|cell| table.keeps(cell.column, cell.timestamp))
        {
            match &cell.path {
                Some(path) if self.in_paths => visit(path),
                _ if cell.is_tombstone() => {}
                _ => visit(&cell.value),
            }
        }
    }
}

/// The terms from `low` to `high`. A row filed under one of them may have changed since, so the
/// query's filter still has the last word.
pub struct Search {
    pub index: String,
    pub terms: Terms,
    pub low: Option<Bytes>,
    pub high: Option<Bytes>,
}

impl Search {
    fn is_below(&self, term: &[u8]) -> bool {
        self.low.as_ref().is_some_and(|low| self.terms.ty().compare(term, low).is_lt())
    }

    fn is_above(&self, term: &[u8]) -> bool {
        self.high.as_ref().is_some_and(|high| self.terms.ty().compare(term, high).is_gt())
    }

    pub fn covers(&self, term: &[u8]) -> bool {
        !self.is_below(term) && !self.is_above(term)
    }

    /// The places of those that it covers.
    pub fn among(&self, sorted: &[Bytes]) -> Range<usize> {
        sorted.partition_point(|term| self.is_below(term))
            ..sorted.partition_point(|term| !self.is_above(term))
    }
}
