//! Tables that come and go, and a node that stops and starts.

use std::rc::Rc;

use super::cache::KeyCache;
use super::table::Metrics;
use super::{Context, Job, Store};
use crate::protocol::storage::{FileBrief, FlushReason, SnapshotCause, StorageEvent};
use crate::schema::{Schema, TableId};

impl Store {
    /// Opens new tables, takes up changed options, and drops the tables that are gone.
    pub fn schema_changed(&mut self, schema: &Schema, cx: &mut Context) {
        let mut kept = vec![false; self.tables.len()];
        for table in schema.tables() {
            let Some(place) = self.place(table.id) else { continue };
            kept[place] = true;
            let known = &self.tables[place].table;
            let gains_view =
                table.has_views && schema.views_of(table).any(|view| self.place(view.id).is_none());
            if gains_view || !Rc::ptr_eq(known, table) {
                // A memtable belongs to one definition of its table, and a view is built from files.
                let is_redefined = gains_view
                    || known.columns != table.columns
                    || known.options != table.options
                    || known.indexes != table.indexes;
                self.tables[place].build_indexes(table, cx.now.seconds());
                self.tables[place].build_key_indexes(table, cx.now.seconds());
                if is_redefined {
                    self.flush_now(place, FlushReason::SchemaChange, cx);
                }
                let store = &mut self.tables[place];
                let old = std::mem::replace(&mut store.table, table.clone());
                store.forget_cached_values();
                if old.options.compaction != table.options.compaction {
                    store.compactor.switched_on = None;
                }
                if !store.files.is_empty() {
                    cx.wake(0, Job::ChooseCompaction(table.id));
                }
            }
        }
        for place in (0..kept.len()).rev().filter(|&place| !kept[place]) {
            self.empty(place, SnapshotCause::Drop, cx);
            self.dropped.push(self.tables.remove(place).table.id);
        }
        if kept.contains(&false) {
            let logged =
                self.log.by_table().filter_map(|mut entries| Some(entries.next()?.mutation.table.id));
            for place in logged.filter_map(|id| self.place(id)).collect::<Vec<_>>() {
                self.flush_now(place, FlushReason::OtherDropped, cx);
            }
        }
        for table in schema.tables() {
            self.open(table);
        }
    }

    /// Lets go of all of a table's files, which frees no space while the snapshot lasts.
    pub fn truncate(&mut self, table: TableId, cx: &mut Context) {
        if let Some(place) = self.place(table) {
            self.empty(place, SnapshotCause::Truncate, cx);
        }
    }

    fn empty(&mut self, place: usize, cause: SnapshotCause, cx: &mut Context) {
        self.take_automatic_snapshot(place, cause, cx);
        let store = &mut self.tables[place];
        let table = store.table.clone();
        store.take_memtable();
        store.flushing.clear();
        store.compactor.abandon();
        store.forget_cached_values();
        store.empty_key_indexes();
        let ids: Vec<_> = store.files_by_generation().iter().map(|file| file.id).collect();
        let released = self.release(place, &ids);
        self.log.discard(table.id, u64::MAX);
        let dropped = cause == SnapshotCause::Drop;
        cx.emit(|| StorageEvent::Emptied { table: table.table_name(), dropped, released });
    }

    /// What follows a flush, a stream or an import. Says whether the files were backed up.
    pub(super) fn after_arrival(&mut self, place: usize, files: &[FileBrief], cx: &mut Context) -> bool {
        self.tables[place].files_changed(cx);
        self.back_up(place, files, cx)
    }

    pub(super) fn announce_added(
        &mut self,
        place: usize,
        files: Vec<FileBrief>,
        imported: bool,
        cx: &mut Context,
    ) {
        if !files.is_empty() {
            self.tables[place].forget_cached_values();
            files.iter().for_each(|file| self.tables[place].index_keys_of(file.id, cx.now.seconds()));
            self.after_arrival(place, &files, cx);
            cx.emit(|| StorageEvent::Added { table: self.tables[place].table.table_name(), files, imported });
        }
    }

    /// A clean stop flushes everything, so there is nothing to replay.
    pub fn shutdown(&mut self, cx: &mut Context) {
        self.flush_all_now(FlushReason::Shutdown, cx);
        self.log.sync();
        self.lose_memory();
    }

    /// Power loss: only SSTables and the synced part of the commit log are left.
    pub fn crash(&mut self, cx: &mut Context) {
        let tasks =
            self.tables.iter().map(|store| store.flushing.len() + usize::from(store.compactor.is_running()));
        let tasks_abandoned = tasks.sum::<usize>() as u32;
        let writes_lost = self.log.lose_unsynced(cx.now);
        if writes_lost > 0 {
            // The entries of a lost write must not outlive it.
            self.tables.iter_mut().for_each(super::TableStore::empty_key_indexes);
        }
        cx.emit(|| StorageEvent::Crashed {
            writes_lost,
            writes_logged: self.log.entry_count(),
            tasks_abandoned,
        });
        self.lose_memory();
    }

    fn lose_memory(&mut self) {
        self.running = false;
        self.backups_override = None;
        for store in &mut self.tables {
            store.take_memtable();
            store.flushing.clear();
            store.compactor.abandon();
            store.compactor.switched_on = None;
            store.forget_cached_values();
            store.metrics = Metrics::default();
            store.files.iter_mut().for_each(|file| file.key_cache = KeyCache::default());
        }
    }

    /// Replays the commit log into memtables, and flushes them.
    pub fn start(&mut self, cx: &mut Context) {
        if std::mem::replace(&mut self.running, true) {
            return;
        }
        let log = self.log.clone();
        for entry in log.by_table().flatten() {
            let Some(place) = self.place(entry.mutation.table.id) else { continue };
            let store = &mut self.tables[place];
            store.memtable.put(&entry.mutation, entry.mutation.partition.data_size(), &store.table);
        }
        if log.entry_count() > 0 {
            cx.emit(|| StorageEvent::Replayed { writes: log.entry_count() });
        }
        self.flush_all_now(FlushReason::Replay, cx);
        for store in self.tables.iter().filter(|store| !store.files.is_empty()) {
            cx.wake(0, Job::ChooseCompaction(store.table.id));
        }
        for expires in self.snapshots().filter_map(|(_, snapshot)| snapshot.expires) {
            cx.wake_in_background(expires, Job::SweepSnapshots);
        }
    }

    fn flush_all_now(&mut self, reason: FlushReason, cx: &mut Context) {
        (0..self.tables.len()).for_each(|place| self.flush_now(place, reason, cx));
    }

    /// Erases the disk: SSTables, snapshots and the commit log.
    pub fn wipe(&mut self) {
        let tables = self.tables.iter().map(super::TableStore::wiped).collect();
        let dropped = std::mem::take(&mut self.dropped);
        *self = Self { tables, dropped, running: self.running, ..Self::new(self.node) };
    }
}
