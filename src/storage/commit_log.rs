//! The commit log: every write in order of arrival, kept until a flush has put it in an SSTable.
//!
//! Left out: segments. Cassandra frees the log 32 MiB at a time; here each flush frees its entries.

use std::rc::Rc;

use super::Context;
use super::chunks::Chunks;
use crate::data::Mutation;
use crate::protocol::Timestamp;
use crate::schema::TableId;
use crate::settings::CommitLogSync;

/// An entry's length and two checksums.
const ENTRY_OVERHEAD: u64 = 12;

#[derive(Clone)]
pub struct Entry {
    pub position: u64,
    pub mutation: Rc<Mutation>,
}

/// The entries of one table.
#[derive(Clone)]
struct Unflushed {
    table: TableId,
    entries: Chunks<Entry>,
    count: u64,
    bytes: u64,
}

#[derive(Clone, Default)]
pub struct CommitLog {
    tables: Vec<Unflushed>,
    next_position: u64,
    /// Entries before this position are safely on disk.
    synced: u64,
    /// When the others will be. Knowing this saves a timer.
    next_sync: Timestamp,
}

impl CommitLog {
    /// Appends a write of `size` bytes, and says whether it is on disk before it is acknowledged.
    pub fn append(&mut self, mutation: &Rc<Mutation>, size: u64, cx: &Context) -> bool {
        let period = cx.settings.commitlog_sync_period.0.max(1);
        if cx.now >= self.next_sync {
            self.synced = self.next_position;
            self.next_sync = cx.now.plus_micros(period - cx.now.0.rem_euclid(period));
        }
        let table = mutation.table.id;
        let place = self.tables.iter().position(|own| own.table == table).unwrap_or_else(|| {
            self.tables.push(Unflushed { table, entries: Chunks::default(), count: 0, bytes: 0 });
            self.tables.len() - 1
        });
        let unflushed = &mut self.tables[place];
        unflushed.entries.push(Entry { position: self.next_position, mutation: mutation.clone() });
        unflushed.count += 1;
        unflushed.bytes += size + ENTRY_OVERHEAD;
        self.next_position += 1;
        if cx.settings.commitlog_sync == CommitLogSync::Batch {
            self.sync();
        }
        self.synced == self.next_position
    }

    pub fn sync(&mut self) {
        self.synced = self.next_position;
    }

    /// The position of the next write.
    pub fn position(&self) -> u64 {
        self.next_position
    }

    /// The position before which all is on disk.
    pub fn synced(&self, now: Timestamp) -> u64 {
        if now >= self.next_sync { self.next_position } else { self.synced }
    }

    pub fn entry_count(&self) -> u64 {
        self.tables.iter().map(|table| table.count).sum()
    }

    pub fn bytes(&self) -> u64 {
        self.tables.iter().map(|table| table.bytes).sum()
    }

    pub fn oldest_table(&self) -> Option<TableId> {
        let first = |table: &&Unflushed| table.entries.iter().next().map(|entry| entry.position);
        self.tables.iter().min_by_key(first).map(|table| table.table)
    }

    /// The entries of each table in turn, each oldest first.
    pub fn by_table(&self) -> impl Iterator<Item = impl DoubleEndedIterator<Item = &Entry>> {
        self.tables.iter().map(|table| table.entries.iter())
    }

    /// Frees the entries of `table` before `position`, and counts them.
    pub fn discard(&mut self, table: TableId, position: u64) -> u64 {
        self.retain(|own| own == table, |entry| entry.position >= position)
    }

    /// A power cut loses what the operating system had not yet written. Counts those entries.
    pub fn lose_unsynced(&mut self, now: Timestamp) -> u64 {
        let synced = self.synced(now);
        self.sync();
        self.retain(|_| true, |entry| entry.position < synced)
    }

    fn retain(&mut self, of: impl Fn(TableId) -> bool, keep: impl Fn(&Entry) -> bool) -> u64 {
        let before = self.entry_count();
        for table in self.tables.iter_mut().filter(|table| of(table.table)) {
            table.entries = table.entries.iter().filter(|entry| keep(entry)).cloned().collect();
            let sizes =
                table.entries.iter().map(|entry| entry.mutation.partition.data_size() + ENTRY_OVERHEAD);
            (table.count, table.bytes) = sizes.fold((0, 0), |(count, bytes), size| (count + 1, bytes + size));
        }
        self.tables.retain(|table| table.count > 0);
        before - self.entry_count()
    }
}
