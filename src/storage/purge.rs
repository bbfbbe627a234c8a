//! When a tombstone may go, and taking it out.
//!
//! A tombstone must outlive two things. One is `gc_grace_seconds`, the time that a replica which
//! missed the delete has to learn of it. The other is any older data for its key that lies outside
//! the compaction: without the tombstone, that data would come back to life.

use std::rc::Rc;

use super::sstable::KeyHash;
use super::table::TableStore;
use crate::data::{Cell, Deletion, Life, Partition, Row};
use crate::protocol::storage::{FileId, Purge, Source};
use crate::protocol::{Seconds, Timestamp};
use crate::ring::PartitionKey;
use crate::schema::Table;

/// What died before this has outlived its grace.
pub fn gc_before(table: &Table, now: Seconds) -> Seconds {
    Seconds(now.0 - i64::from(table.options.gc_grace_seconds))
}

/// An expired cell turns into a tombstone dated at its write, so its grace may be over already.
pub fn as_deletion(timestamp: Timestamp, life: Life) -> Option<Deletion> {
    Some(Deletion { timestamp, at: Seconds(life.end()?.0 - i64::from(life.ttl().unwrap_or(0))) })
}

/// Decides the fate of the tombstones of one partition.
pub struct Judge<'a> {
    store: &'a TableStore,
    inputs: &'a [FileId],
    key: &'a PartitionKey,
    gc_before: Seconds,
    /// The least timestamp of any source outside `inputs` that may hold the key, once looked up.
    oldest_outside: std::cell::OnceCell<Option<(Timestamp, Source)>>,
}

impl<'a> Judge<'a> {
    pub fn new(
        store: &'a TableStore,
        inputs: &'a [FileId],
        key: &'a PartitionKey,
        now: Seconds,
        ignore_grace: bool,
    ) -> Self {
        let gc_before = if ignore_grace { Seconds(i64::MAX) } else { gc_before(&store.table, now) };
        Self { store, inputs, key, gc_before, oldest_outside: Default::default() }
    }

    pub fn verdict(&self, deletion: Deletion) -> Purge {
        if deletion.at >= self.gc_before {
            return Purge::InGrace { seconds_left: deletion.at.0 - self.gc_before.0 + 1 };
        }
        let is_repaired = || self.inputs.first().is_some_and(|&id| self.store.is_repaired(id));
        if self.store.table.options.compaction.only_purge_repaired_tombstones && !is_repaired() {
            return Purge::Unrepaired;
        }
        match *self.oldest_outside.get_or_init(|| self.find_oldest_outside()) {
            Some((oldest, by)) if oldest <= deletion.timestamp => Purge::Blocked { by },
            _ => Purge::Allowed,
        }
    }

    /// It goes by the least timestamp of a whole file, not by what the file has for this key.
    fn find_oldest_outside(&self) -> Option<(Timestamp, Source)> {
        let hash = KeyHash::of(&self.key.bytes);
        let files = self.store.files.iter().filter(|file| !self.inputs.contains(&file.id));
        let files = files.filter(|file| file.sstable.may_hold(self.key, hash));
        let memtables = self.store.memtables().filter(|(_, memtable)| memtable.get(self.key).is_some());
        (files.map(|file| (file.sstable.stats.min_timestamp(), Source::File(file.id))))
            .chain(memtables.filter_map(|(source, memtable)| Some((memtable.min_timestamp?, source))))
            .min()
    }
}

/// A merged partition without the tombstones that have outlived their grace.
pub fn as_read(partition: &Partition, table: &Table, now: Seconds) -> Partition {
    let mut is_stale = |deletion: Deletion| deletion.at < gc_before(table, now);
    let rows = partition.rows.iter().filter_map(|row| purge_row(row.clone(), now, &mut is_stale)).collect();
    Partition { rows, ..purge_head(partition, now, &mut is_stale) }
}

/// Takes out of a partition's head the tombstones that `purges` allows.
pub fn purge_head(head: &Partition, now: Seconds, purges: &mut dyn FnMut(Deletion) -> bool) -> Partition {
    Partition {
        deletion: head.deletion.filter(|deletion| !purges(*deletion)),
        static_row: head.static_row.clone().and_then(|row| purge_row(row, now, purges)),
        ranges: head.ranges.iter().filter(|range| !purges(range.deletion)).cloned().collect(),
        ..Partition::new(head.key.clone())
    }
}

/// Turns a row's expired cells into tombstones, and takes out those that `purges` allows.
pub fn purge_row(
    mut row: Rc<Row>,
    now: Seconds,
    purges: &mut dyn FnMut(Deletion) -> bool,
) -> Option<Rc<Row>> {
    if row.stamps().all(|(_, life)| life.is_live(now)) {
        return Some(row);
    }
    let own = Rc::make_mut(&mut row);
    own.deletion = own.deletion.filter(|deletion| !purges(*deletion));
    own.column_deletions.retain(|(_, deletion)| !purges(*deletion));
    own.marker = own.marker.filter(|marker| match marker.life.end() {
        Some(at) if !marker.life.is_live(now) => !purges(Deletion { timestamp: marker.timestamp, at }),
        _ => true,
    });
    own.cells.retain_mut(|cell| match as_deletion(cell.timestamp, cell.life) {
        Some(deletion) if !cell.is_live(now) => {
            *cell = Cell::tombstone(cell.column, cell.path.take(), deletion.timestamp, deletion.at);
            !purges(deletion)
        }
        _ => true,
    });
    (!row.is_empty()).then_some(row)
}
