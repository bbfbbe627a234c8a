//! Flushing: a memtable becomes an SSTable, and its part of the commit log is let go.

use std::rc::Rc;

use super::compaction::{Output, Split};
use super::fragment::Pieces;
use super::table::{Flush, TableStore};
use super::{Context, Job, Store, TaskId, scaled};
use crate::data::{Partition, Slice};
use crate::protocol::storage::{FlushReason, Source, StorageEvent};
use crate::ring::KeyRange;
use crate::schema::{Table, TableId};
use crate::settings::Settings;

/// With this many memtables of a table waiting for the disk, writes wait for the oldest.
const MOST_FLUSHING: usize = 3;

impl TableStore {
    pub(super) fn schedule_periodic_flush(&self, cx: &mut Context) {
        let period = i64::from(self.table.options.memtable_flush_period_in_ms) * 1_000;
        if period > 0 {
            cx.wake_in_background(
                cx.now.plus_micros(period),
                Job::PeriodicFlush(self.table.id, self.memtable_id),
            );
        }
    }
}

impl Store {
    /// At 1, a third of the memtable pool is in use, and the largest memtable is flushed.
    pub fn memtable_fullness(&self, settings: &Settings) -> f64 {
        let (used, allowed) = self.memtable_space(settings);
        used as f64 / allowed as f64
    }

    fn memtable_space(&self, settings: &Settings) -> (u64, u64) {
        let used = self.tables.iter().map(|store| store.memtable.heap_bytes).sum();
        (scaled(used, settings), (settings.memtable_heap_space.0 / 3).max(1))
    }

    /// The place of a table that must be flushed to make room, and why.
    pub(super) fn due_flush(&self, settings: &Settings) -> Option<(usize, FlushReason)> {
        let (used, allowed) = self.memtable_space(settings);
        if used >= allowed {
            let largest =
                (0..self.tables.len()).max_by_key(|&place| self.tables[place].memtable.heap_bytes)?;
            Some((largest, FlushReason::MemtableFull))
        } else if scaled(self.log.bytes(), settings) > settings.commitlog_total_space.0 {
            let oldest = self.place(self.log.oldest_table()?)?;
            self.tables[oldest].flushing.is_empty().then_some((oldest, FlushReason::CommitLogFull))
        } else {
            None
        }
    }

    pub(super) fn flush_if_full(&mut self, cx: &mut Context) {
        if let Some((place, reason)) = self.due_flush(cx.settings) {
            self.start_flush(place, reason, cx);
        }
    }

    /// Starts a flush, as `nodetool flush` does.
    pub fn flush(&mut self, table: TableId, cx: &mut Context) {
        if let Some(place) = self.place(table) {
            self.start_flush(place, FlushReason::Requested, cx);
        }
    }

    /// Flushes without letting time pass, as repair and streaming do before they read.
    pub fn flush_at_once(&mut self, table: TableId, cx: &mut Context) {
        if let Some(place) = self.place(table) {
            self.flush_now(place, FlushReason::Requested, cx);
        }
    }

    pub(super) fn flush_if_still(&mut self, table: TableId, memtable: TaskId, cx: &mut Context) {
        if let Some(place) = self.place(table).filter(|&place| self.tables[place].memtable_id == memtable) {
            self.start_flush(place, FlushReason::Period, cx);
        }
    }

    /// Flushes without letting time pass, for what must have its files at once.
    pub(super) fn flush_now(&mut self, place: usize, reason: FlushReason, cx: &mut Context) {
        self.start_flush(place, reason, cx);
        while !self.tables[place].flushing.is_empty() {
            self.finish_oldest_flush(place, cx);
        }
    }

    fn start_flush(&mut self, place: usize, reason: FlushReason, cx: &mut Context) {
        if self.tables[place].memtable.is_empty() {
            return;
        }
        if self.tables[place].flushing.len() >= MOST_FLUSHING {
            self.finish_oldest_flush(place, cx);
        }
        let store = &mut self.tables[place];
        let (id, file, memtable) = (store.memtable_id, store.next_file_id(), store.take_memtable());
        let partitions = memtable.partitions;
        cx.emit(|| StorageEvent::FlushStarted { table: store.table.table_name(), file, partitions, reason });
        cx.wake(cx.micros_to_write(memtable.data_bytes), Job::FinishFlush(store.table.id, id));
        store.metrics.flushes += 1;
        store.flushing.push(Flush { id, file, memtable, log_position: self.log.position() });
    }

    /// Flushes finish in the order they began, so that the commit log is freed from its start.
    pub(super) fn finish_flushes_through(&mut self, table: TableId, id: TaskId, cx: &mut Context) {
        let Some(place) = self.place(table) else { return };
        while self.tables[place].flushing.iter().any(|flush| flush.id == id) {
            self.finish_oldest_flush(place, cx);
        }
    }

    fn finish_oldest_flush(&mut self, place: usize, cx: &mut Context) {
        let store = &mut self.tables[place];
        let Flush { file, memtable, log_position, .. } = store.flushing.remove(0);
        let table = store.table.clone();
        let split = Split::of_flush(&table, &memtable, cx);
        let mut output = Output::new(&table, split, memtable.data_bytes, cx);
        for (key, fragment) in memtable.range(&KeyRange::ALL) {
            let mut pieces = Pieces::new(key);
            pieces.fragments.push((Source::Memtable, fragment));
            let head = pieces.head(&Slice::all(), &table);
            output.append(&head, &mut pieces.rows(&head, &Slice::all(), false, &table), cx);
        }
        let mut files = Vec::new();
        for (sstable, _) in output.finish() {
            let id = if files.is_empty() { file } else { store.next_file_id() };
            files.push(store.add_file(self.disk.create(id, sstable), 0, cx.now));
        }
        store.history.count_flush(files.iter().map(|file| file.bytes).sum());
        let backed_up = self.after_arrival(place, &files, cx);
        let log_entries_freed = self.log.discard(table.id, log_position);
        cx.emit(|| StorageEvent::FlushFinished {
            table: table.table_name(),
            files,
            log_entries_freed,
            backed_up,
        });
    }

    /// Writes partitions from another node straight to a new file, past the commit log and memtable.
    pub fn stream_in(&mut self, table: &Rc<Table>, partitions: Vec<Partition>, cx: &mut Context) {
        let Some(place) = self.open(table) else { return };
        let mut by_key = std::collections::BTreeMap::new();
        for partition in partitions {
            match by_key.get_mut(&partition.key) {
                Some(same) => Partition::merge(same, &partition, table),
                None => drop(by_key.insert(partition.key.clone(), partition)),
            }
        }
        let mut output = Output::new(table, Split::None, 0, cx);
        for partition in by_key.values() {
            output.append(partition, &mut partition.rows.iter().cloned(), cx);
        }
        let sstables = output.finish().into_iter().map(|(sstable, _)| sstable);
        let store = &mut self.tables[place];
        let files = sstables.map(|sstable| store.create_file(sstable, 0, &mut self.disk, cx.now)).collect();
        self.announce_added(place, files, false, cx);
    }
}
