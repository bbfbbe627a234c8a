//! The ways in which Cassandra's indexes fail to lead to a row. Ringlab leaves the row out too, and says why.

use std::rc::Rc;

use super::reader::Reader;
use crate::data::{IndexFault, ReadCommand, Row};
use crate::ring::PartitionKey;
use crate::schema::{Index, IndexKind};
use crate::storage::fragment::Pieces;

impl Reader<'_> {
    pub(super) fn is_on_static(&self, index: &Index) -> bool {
        self.command.table.statics().iter().any(|own| own.id == index.column)
    }

    /// A legacy index files a static value before the first row of its partition. Within one partition
    /// Cassandra looks only among the rows still wanted, and so can miss it.
    pub(super) fn lose_rows_past_static_entry(&mut self, key: &PartitionKey) {
        let index = self.command.filter.as_ref().and_then(|filter| filter.index());
        if index.is_some_and(|index| index.kind == IndexKind::Legacy && self.is_on_static(index))
            && !self.slices_for(key).first().is_some_and(|first| first.start.prefix.is_empty())
        {
            self.response.index_fault = (self.matched > 0).then_some(IndexFault::SkippedStatic);
            self.response.partitions.clear();
            self.response.stopped_at = None;
        }
    }

    /// Whether a live row's entry has expired or been deleted. That of a dead row is deleted now.
    #[cold]
    pub(super) fn is_forgotten(&mut self, key: &PartitionKey, row: &Rc<Row>, statics: Option<&Row>) -> bool {
        let ReadCommand { table, now, filter, .. } = self.command;
        let has_entry = self.key_index.as_ref().is_some_and(|index| index.leads_to(key, row, table, *now));
        if !row.is_live(*now) {
            if has_entry && filter.as_ref().is_some_and(|filter| filter.is_searched_for(key, row)) {
                self.stale.push((key.clone(), row.clustering.clone()));
            }
            return false;
        }
        let is_forgotten = !has_entry && self.window.recheck.binary_search(key).is_err();
        if is_forgotten && self.matches(key, statics, Some(row)) {
            self.response.index_fault = Some(IndexFault::DeadEntry);
        }
        is_forgotten
    }

    /// False for a row that a search should find, but which an index has misnumbered.
    pub(super) fn is_found(&mut self, pieces: &Pieces, statics: Option<&Row>, row: Option<&Rc<Row>>) -> bool {
        let Some(filter) = self.command.filter.as_ref().filter(|_| !self.misfiled.is_empty()) else {
            return true;
        };
        let table = &self.command.table;
        let is_missed = self.matches(&pieces.key, statics, row)
            && !filter.is_found(&|index| self.misfiled.leading_to(row.map(Rc::as_ref), index, pieces, table));
        if is_missed && (row.is_some() || statics.is_some()) {
            self.response.index_fault = Some(IndexFault::Misnumbered);
        }
        !is_missed
    }
}
