//! The entries of a legacy index on a key column, which can die before their rows.
//!
//! Such an index has no cell to follow. Each write of a row gives the entry the TTL of the row's marker,
//! so it expires even if another cell lives on. And a search that finds a dead row deletes the entry,
//! which then outranks any write with an older timestamp.

use std::rc::Rc;

use super::chunks::{Chunks, Gap};
use super::table::TableStore;
use crate::data::{Cell, Clustering, Life, Marker, Partition, Row, Slice};
use crate::protocol::storage::FileId;
use crate::protocol::{Seconds, Timestamp};
use crate::ring::{KeyRange, PartitionKey};
use crate::schema::{IndexKind, Table};

const NEVER: Timestamp = Timestamp(i64::MIN);

/// After such a write the entry lives for ever, and its timestamp can still be read from the row.
fn is_harmless(row: &Row) -> bool {
    let marked = row.marker.map_or(NEVER, |marker| marker.timestamp);
    let is_lasting =
        |(timestamp, life): (_, Life)| life == Life::Forever || life.ttl().is_none() && timestamp <= marked;
    row.deletion.is_none() && row.stamps().all(is_lasting)
}

#[derive(Clone)]
pub struct KeyIndex {
    pub name: String,
    /// In the order of the table. A row that has had only harmless writes is left out, and can be found.
    entries: Chunks<(PartitionKey, Clustering, Marker)>,
}

impl KeyIndex {
    /// They have no entries yet.
    pub fn all_of(table: &Table) -> impl Iterator<Item = Self> {
        let is_key = |id| table.column_by_id(id).is_some_and(|column| column.is_primary_key());
        let own =
            table.indexes.iter().filter(move |index| index.kind == IndexKind::Legacy && is_key(index.column));
        own.map(|index| Self { name: index.name.clone(), entries: Chunks::default() })
    }

    fn find(&self, key: &PartitionKey, row: &Clustering, table: &Table) -> (Gap, Option<Marker>) {
        let order = |(own_key, own_row, _): &(PartitionKey, Clustering, Marker)| {
            own_key.cmp(key).then_with(|| table.compare_clustering(own_row, row))
        };
        let gap = self.entries.seek(|entry| order(entry).is_lt());
        (gap, self.entries.get(gap).filter(|entry| order(entry).is_eq()).map(|entry| entry.2))
    }

    fn has(&self, key: &PartitionKey, row: &Row, table: &Table) -> bool {
        self.find(key, &row.clustering, table).1.is_some()
    }

    pub fn leads_to(&self, key: &PartitionKey, row: &Row, table: &Table, now: Seconds) -> bool {
        self.find(key, &row.clustering, table).1.is_none_or(|entry| entry.life.is_live(now))
    }

    fn write(&mut self, key: &PartitionKey, row: &Clustering, entry: Marker, table: &Table) {
        match self.find(key, row, table) {
            (gap, None) => self.entries.insert(gap, (key.clone(), row.clone(), entry)),
            (gap, old) => {
                let newer = Marker::newer(old, Some(entry)).unwrap_or(entry);
                self.entries.get_mut(gap).into_iter().for_each(|own| own.2 = newer);
            }
        }
    }

    /// Only the cells that `is_new` picks count towards the entry's timestamp.
    fn add(
        &mut self,
        key: &PartitionKey,
        row: &Row,
        is_new: &dyn Fn(&Cell) -> bool,
        table: &Table,
        now: Seconds,
    ) {
        let cells = row.cells.iter().filter(|cell| cell.is_live(now) && is_new(cell));
        let written = cells.map(|cell| cell.timestamp).chain(row.marker.map(|marker| marker.timestamp)).max();
        let life = Life::with_ttl(row.marker.and_then(|marker| marker.life.ttl()).unwrap_or(0), now);
        let deleted = row.deletion.map(|deletion| (deletion.timestamp, Life::Deleted { at: deletion.at }));
        for (timestamp, life) in written.map(|timestamp| (timestamp, life)).into_iter().chain(deleted) {
            self.write(key, &row.clustering, Marker { timestamp, life }, table);
        }
    }

    fn add_stored(&mut self, partition: &Partition, table: &Table, now: Seconds) {
        for row in &partition.rows {
            if !is_harmless(row) || self.has(&partition.key, row, table) {
                self.add(&partition.key, row, &|_| true, table, now);
            }
        }
    }
}

impl TableStore {
    /// Builds the indexes that `table` has gained, and forgets those that it has lost.
    pub(super) fn build_key_indexes(&mut self, table: &Table, now: Seconds) {
        let mut known = std::mem::take(&mut self.key_indexes);
        for mut index in KeyIndex::all_of(table) {
            if let Some(place) = known.iter().position(|own| own.name == index.name) {
                self.key_indexes.push(known.swap_remove(place));
            } else {
                for pieces in self.walk(&KeyRange::ALL) {
                    index.add_stored(&pieces.merged(&Slice::all(), table), table, now);
                }
                self.key_indexes.push(Rc::new(index));
            }
        }
    }

    /// Call this before the memtable takes the write.
    #[cold]
    pub(super) fn index_keys(&mut self, update: &Partition, now: Seconds) {
        let mut indexes = std::mem::take(&mut self.key_indexes);
        let (table, key) = (&*self.table, &update.key);
        for index in &mut indexes {
            for row in &update.rows {
                let is_known = index.has(key, row, table);
                if !is_known && is_harmless(row) {
                    continue;
                }
                let (index, slice) = (Rc::make_mut(index), Slice::of(row.clustering.clone()));
                if !is_known && let Some(stored) = self.pieces(key).merged(&slice, table).rows.first() {
                    index.add(key, stored, &|_| true, table, now);
                }
                let old = self.memtable.get(key).and_then(|piece| piece.rows(&slice, false, table).next());
                let merged = old.as_ref().map(|old| old.merged(row, table));
                let is_new =
                    |cell: &Cell| old.as_ref().is_none_or(|old| old.version_of(cell, table) != Some(cell));
                index.add(key, merged.as_ref().unwrap_or(row), &is_new, table, now);
            }
        }
        self.key_indexes = indexes;
    }

    /// Indexes anew each partition of a file that has come from elsewhere.
    pub(super) fn index_keys_of(&mut self, file: FileId, now: Seconds) {
        let mut indexes = std::mem::take(&mut self.key_indexes);
        let file = self.file(file).filter(|_| !indexes.is_empty());
        for (key, _) in file.into_iter().flat_map(|file| file.sstable.range(&KeyRange::ALL)) {
            let partition = self.pieces(&key).merged(&Slice::all(), &self.table);
            indexes.iter_mut().for_each(|index| Rc::make_mut(index).add_stored(&partition, &self.table, now));
        }
        self.key_indexes = indexes;
    }

    /// What a search does on being led to dead rows.
    pub(super) fn delete_entries(&mut self, name: &str, rows: &[(PartitionKey, Clustering)], now: Seconds) {
        let Some(index) = self.key_indexes.iter_mut().find(|index| index.name == name) else { return };
        for (key, row) in rows {
            if let (_, Some(entry)) = index.find(key, row, &self.table) {
                let deleted = Marker { life: Life::Deleted { at: now }, ..entry };
                Rc::make_mut(index).write(key, row, deleted, &self.table);
            }
        }
    }

    /// An index is compacted about when its table is, and has no grace period. A dead entry is purged
    /// then, and so no longer outranks anything.
    pub(super) fn compact_key_indexes(&mut self, now: Seconds) {
        let is_purged = |entry: &Marker| !entry.life.is_live(now) && entry.timestamp > NEVER;
        for index in
            self.key_indexes.iter_mut().filter(|index| index.entries.iter().any(|own| is_purged(&own.2)))
        {
            let entries = index.entries.iter().cloned().map(|(key, row, entry)| {
                let timestamp = if is_purged(&entry) { NEVER } else { entry.timestamp };
                (key, row, Marker { timestamp, ..entry })
            });
            *index = Rc::new(KeyIndex { name: index.name.clone(), entries: entries.collect() });
        }
    }

    pub(super) fn empty_key_indexes(&mut self) {
        self.key_indexes.iter_mut().for_each(|index| Rc::make_mut(index).entries = Chunks::default());
    }
}
