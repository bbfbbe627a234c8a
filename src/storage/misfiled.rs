//! A fault of Cassandra 5.0's storage-attached indexes, which makes a search miss rows.
//!
//! The indexes of a table share one numbering of each file's rows. It counts the rows that were live
//! when it was made, and a flush or compaction also counts a static row that holds only tombstones.
//! An index that is added later counts again, for itself. If it comes to fewer rows, it files the
//! values of every row after the gap under the number of an earlier one. A search then reads that
//! row instead, and finds that it does not match. Compaction ends the fault, by numbering afresh.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::fragment::Pieces;
use super::table::{LiveFile, TableStore};
use crate::data::{Clustering, FiledRow, Row, Slice};
use crate::protocol::Seconds;
use crate::protocol::storage::{FileId, Source};
use crate::ring::{KeyRange, PartitionKey};
use crate::schema::{Index, IndexKind, Table};

/// For each row that an index has misnumbered, the row whose values it has filed there, if any.
/// A static row has no clustering.
type Swaps = BTreeMap<(PartitionKey, Option<Clustering>), Option<FiledRow>>;

#[derive(Clone, Default)]
pub struct Numbering {
    /// When the table's first index numbered this file, unless that happened as the file was written.
    made_later: Option<Seconds>,
    /// By the name of the index.
    faults: Vec<(String, Rc<Swaps>)>,
}

fn attached(table: &Table) -> impl Iterator<Item = &Index> {
    table.indexes.iter().filter(|index| index.kind != IndexKind::Legacy)
}

impl TableStore {
    /// Builds the indexes that `table` has gained, for the files that are there.
    pub(super) fn build_indexes(&mut self, table: &Table, now: Seconds) {
        let known = self.table.clone();
        let has = |table: &Table, name: &str| attached(table).any(|index| index.name == name);
        for file in &mut self.files {
            file.numbering.faults.retain(|(name, _)| has(table, name));
            for index in attached(table).filter(|index| !has(&known, &index.name)) {
                if attached(&known).next().is_none() {
                    file.numbering.made_later = Some(now);
                } else if let Some(swaps) = swaps(file, table, now) {
                    file.numbering.faults.push((index.name.clone(), Rc::new(swaps)));
                }
            }
        }
    }

    pub(super) fn misfiled(&self) -> Misfiled {
        let faulty = self.files.iter().filter(|file| !file.numbering.faults.is_empty());
        Misfiled(faulty.map(|file| (file.id, file.numbering.clone())).collect())
    }
}

/// What an index that is built `now` gets wrong, if anything.
fn swaps(file: &LiveFile, table: &Table, now: Seconds) -> Option<Swaps> {
    if !file.sstable.stats.census.has_mortals() && table.dropped_columns.is_empty() {
        return None;
    }
    let made_later = file.numbering.made_later;
    let (mut shared, mut own) = (Vec::new(), Vec::new());
    for (key, fragment) in file.sstable.range(&KeyRange::ALL) {
        let partition = fragment.slice(&key, &Slice::all(), table);
        let statics = partition.static_row.into_iter().map(|row| (row, true));
        for (mut row, is_static) in statics.chain(partition.rows.into_iter().map(|row| (row, false))) {
            if is_static && made_later.is_none() || row.is_live(made_later.unwrap_or(file.created.seconds()))
            {
                shared.push((key.clone(), (!is_static).then(|| row.clustering.clone())));
            }
            Rc::make_mut(&mut row).cells.retain(|cell| table.keeps(cell.column, cell.timestamp));
            own.extend(row.live(now).map(|row| FiledRow { key: key.clone(), row, is_static }));
        }
    }
    (own.len() < shared.len()).then(|| {
        let mut own = own.into_iter();
        shared.into_iter().map(|place| (place, own.next())).collect()
    })
}

/// The files of a table in which some index has misnumbered rows.
#[derive(Default)]
pub struct Misfiled(Vec<(FileId, Numbering)>);

impl Misfiled {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The rows whose values lead a search of `index` to this row, or to its whole partition.
    pub fn leading_to(
        &self,
        row: Option<&Row>,
        index: &str,
        pieces: &Pieces,
        table: &Table,
    ) -> Vec<FiledRow> {
        let slice = row.map_or_else(|| Slice::around(&[]), |row| Slice::of(row.clustering.clone()));
        let mut filed = Vec::new();
        for (source, fragment) in &pieces.fragments {
            let files = self.0.iter().filter(|(id, _)| *source == Source::File(*id));
            let fault = files.flat_map(|(_, numbering)| &numbering.faults).find(|(name, _)| name == index);
            let piece = fragment.slice(&pieces.key, &slice, table);
            let statics = piece.static_row.into_iter().map(|row| (row, true));
            for (row, is_static) in statics.chain(piece.rows.into_iter().map(|row| (row, false))) {
                let place = (pieces.key.clone(), (!is_static).then(|| row.clustering.clone()));
                filed.extend(match fault {
                    Some((_, swaps)) => swaps.get(&place).cloned().flatten(),
                    None => Some(FiledRow { key: place.0, row, is_static }),
                });
            }
        }
        filed
    }
}
