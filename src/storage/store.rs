//! A node's store: its tables, the commit log that they share, and the write path.

use std::rc::Rc;

use super::cache::CounterCache;
use super::commit_log::CommitLog;
use super::disk::Disk;
use super::explain::chip;
use super::fragment::{Fragment, Walk, surviving};
use super::snapshot::Folder;
use super::spelling::Speller;
use super::table::TableStore;
use super::{Context, Job};
use crate::data::{Digest, Mutation, Partition, Row, RowSelection, Slice, counter};
use crate::protocol::NodeId;
use crate::protocol::storage::{Source, StorageEvent};
use crate::ring::{KeyRange, PartitionKey, Partitioner};
use crate::schema::{Table, TableId};

#[derive(Clone)]
pub struct Store {
    pub node: NodeId,
    /// Sorted by id.
    pub tables: Vec<TableStore>,
    pub log: CommitLog,
    /// Snapshots and backups, oldest first. They outlive their tables.
    pub folders: Vec<Folder>,
    pub disk: Disk,
    /// `nodetool enablebackup` and its twin overrule the setting until a restart.
    pub backups_override: Option<bool>,
    /// A write may still be on its way to one of these.
    pub(super) dropped: Vec<TableId>,
    pub(super) running: bool,
}

impl Store {
    pub fn new(node: NodeId) -> Self {
        Self {
            node,
            tables: Vec::new(),
            log: CommitLog::default(),
            folders: Vec::new(),
            disk: Disk::default(),
            backups_override: None,
            dropped: Vec::new(),
            running: true,
        }
    }

    pub(super) fn place(&self, id: TableId) -> Option<usize> {
        self.tables.binary_search_by_key(&id, |store| store.table.id).ok()
    }

    /// The place of a table's store, which is made if this is the first that the node hears of it.
    pub(super) fn open(&mut self, table: &Rc<Table>) -> Option<usize> {
        match self.tables.binary_search_by_key(&table.id, |store| store.table.id) {
            Ok(place) => Some(place),
            Err(_) if self.dropped.contains(&table.id) => None,
            Err(place) => {
                self.tables.insert(place, TableStore::new(table.clone()));
                Some(place)
            }
        }
    }

    pub fn table(&self, id: TableId) -> Option<&TableStore> {
        self.place(id).map(|place| &self.tables[place])
    }

    /// The whole write path: log it, then put it in the memtable. Nothing is read.
    pub fn apply(&mut self, mutation: &Rc<Mutation>, durable: bool, cx: &mut Context) {
        let Mutation { table, partition } = &**mutation;
        let Some(place) = self.open(table).filter(|_| !partition.is_empty()) else { return };
        let (size, partitioner) = (partition.data_size(), cx.partitioner);
        let chip = || chip(&partition.key, Fragment::Whole(partition), table, partitioner);
        if durable {
            let synced = self.log.append(mutation, size, cx);
            cx.emit(|| StorageEvent::Logged { table: table.table_name(), chip: chip(), synced });
        }
        let store = &mut self.tables[place];
        if store.memtable.is_empty() {
            store.schedule_periodic_flush(cx);
        }
        if !store.key_indexes.is_empty() {
            store.index_keys(partition, cx.now.seconds());
        }
        let merged = store.memtable.put(mutation, size, &store.table);
        let row_cache_evicted = store.row_cache.evict(&partition.key);
        store.metrics.writes += 1;
        cx.emit(|| StorageEvent::Memorized {
            table: table.table_name(),
            chip: chip(),
            merged,
            row_cache_evicted,
        });
        if self.due_flush(cx.settings).is_some() {
            cx.wake(0, Job::FlushIfFull);
        }
    }

    /// Leads a counter write: reads this node's shards, adds the deltas to them and applies the
    /// result. That is safe to apply twice, so it is what the other replicas are sent.
    pub fn apply_counter(&mut self, deltas: &Mutation, cx: &mut Context) -> Mutation {
        let mut mutation = deltas.clone();
        let Some(place) = self.open(&deltas.table) else { return mutation };
        let (store, Mutation { table, partition }) = (&mut self.tables[place], &mut mutation);
        let statics = partition.static_row.iter_mut().map(|row| (row, true));
        for (row, is_static) in statics.chain(partition.rows.iter_mut().map(|row| (row, false))) {
            let Row { clustering, cells, .. } = Rc::make_mut(row);
            for cell in cells.iter_mut().filter(|cell| !cell.is_tombstone()) {
                let name = CounterCache::name(&partition.key, clustering, cell.column);
                let shards = store.counter_cache.get(&name).or_else(|| {
                    let slice = if is_static { Slice::around(&[]) } else { Slice::of(clustering.clone()) };
                    let current = store.pieces(&partition.key).merged(&slice, table);
                    let row = if is_static { current.static_row.as_ref() } else { current.rows.first() };
                    Some(row?.version_of(cell, table)?.value.clone())
                });
                cell.value = counter::increment(
                    shards.as_deref().unwrap_or_default(),
                    &cell.value,
                    self.node,
                    cx.now.0,
                );
                store.counter_cache.insert(name, cell.value.clone());
            }
        }
        self.apply(&Rc::new(mutation.clone()), true, cx);
        mutation
    }

    pub fn run(&mut self, job: Job, cx: &mut Context) {
        if !self.running {
            return;
        }
        match job {
            Job::FlushIfFull => self.flush_if_full(cx),
            Job::FinishFlush(table, id) => self.finish_flushes_through(table, id, cx),
            Job::PeriodicFlush(table, id) => self.flush_if_still(table, id, cx),
            Job::ChooseCompaction(table) => self.choose_compaction(table, cx),
            Job::Merge(table, id) => self.merge(table, id, cx),
            Job::FinishCompaction(table, id) => self.finish_compaction(table, id, cx),
            Job::SweepSnapshots => self.sweep_snapshots(cx),
        }
    }

    /// A partition merged, with its tombstones. Unlike a read, this leaves no trace and purges nothing.
    pub fn peek(&self, table: &Rc<Table>, key: &PartitionKey) -> Option<Partition> {
        self.peek_rows(table, key, &RowSelection::Slices(vec![Slice::all()]))
    }

    pub fn peek_rows(&self, table: &Rc<Table>, key: &PartitionKey, rows: &RowSelection) -> Option<Partition> {
        let store = self.table(table.id)?;
        let pieces = store.pieces(key);
        let slices = rows.slices();
        let head = pieces.head(&Slice::around(&slices), table);
        let one_by_one = matches!(rows, RowSelection::Names(_))
            && !table.columns.iter().any(|column| column.ty.is_multi_cell());
        let promise = |source| store.covered_by(source);
        let speller = Speller::new(&pieces, &slices, false, table, &promise);
        let spell = |row: &_| speller.spell(row);
        let merged = slices.iter().flat_map(|slice| {
            let mut rows = pieces.raw_rows(slice, false, table);
            rows.spell = if one_by_one { None } else { Some(&spell) };
            rows
        });
        let rows = merged.filter_map(|row| surviving(row, &head, table)).collect();
        Some(Partition { rows, ..head }).filter(|partition| !partition.is_empty())
    }

    /// Whether a memtable or an index has the key, be it only for a tombstone.
    pub fn may_hold(&self, table: TableId, key: &PartitionKey) -> bool {
        self.table(table).is_some_and(|store| !store.pieces(key).fragments.is_empty())
    }

    /// Peeks at every partition in `range`, in token order.
    pub fn scan<'a>(
        &'a self,
        table: &Rc<Table>,
        range: &KeyRange,
    ) -> impl Iterator<Item = Partition> + use<'a> {
        self.scan_files(table, range, true)
    }

    /// As [`scan`](Self::scan), without the files that an incremental repair has marked.
    pub fn scan_unrepaired<'a>(
        &'a self,
        table: &Rc<Table>,
        range: &KeyRange,
    ) -> impl Iterator<Item = Partition> + use<'a> {
        self.scan_files(table, range, false)
    }

    fn scan_files<'a>(
        &'a self,
        table: &Rc<Table>,
        range: &KeyRange,
        repaired_too: bool,
    ) -> impl Iterator<Item = Partition> + use<'a> {
        let runs = self.table(table.id).into_iter().flat_map(|store| {
            let is_repaired = |source: Source| matches!(source, Source::File(id) if store.is_repaired(id));
            store.runs(range).filter(move |(source, _)| repaired_too || !is_repaired(*source))
        });
        let (walk, table) = (Walk::new(runs.collect()), table.clone());
        walk.map(move |pieces| pieces.merged(&Slice::all(), &table)).filter(|partition| !partition.is_empty())
    }

    /// The keys that this node holds anything for, unless there are more than `max`.
    pub fn keys(&self, table: TableId, max: usize) -> Option<Vec<PartitionKey>> {
        let walk = self.table(table).into_iter().flat_map(|store| store.walk(&KeyRange::ALL));
        let keys: Vec<_> = walk.map(|pieces| pieces.key).take(max.saturating_add(1)).collect();
        (keys.len() <= max).then_some(keys)
    }

    /// Adds to each equal arc of the ring about how many partitions lie in it, copies included.
    pub fn density(&self, table: TableId, partitioner: Partitioner, arcs: &mut [u32]) {
        let Some(store) = self.table(table) else { return };
        store.memtables().for_each(|(_, memtable)| memtable.add_density(partitioner, arcs));
        store.files.iter().for_each(|file| file.sstable.add_density(arcs));
    }

    /// The bytes of all live SSTables: the "Load" of `nodetool status`.
    pub fn load_bytes(&self) -> u64 {
        self.tables.iter().map(TableStore::live_bytes).sum()
    }

    /// The bytes of a table's live SSTables and of its memtables.
    pub fn table_bytes(&self, table: TableId) -> u64 {
        let in_memory =
            |store: &TableStore| store.memtables().map(|(_, memtable)| memtable.data_bytes).sum::<u64>();
        self.table(table).map_or(0, |store| store.live_bytes() + in_memory(store))
    }

    /// A hash of what is stored and where, to tell whether two runs came to the same state.
    pub fn state_hash(&self) -> u64 {
        let mut digest = Digest::default();
        for store in &self.tables {
            digest.number(store.table.id.0.into());
            for (key, fragment) in store.memtables().flat_map(|(_, memtable)| memtable.range(&KeyRange::ALL))
            {
                digest.partition(&fragment.slice(&key, &Slice::all(), &store.table));
            }
            for file in &store.files {
                [file.id.0, file.level, file.repaired_at.is_some().into(), file.sstable.checksum()]
                    .into_iter()
                    .for_each(|n| digest.number(n.into()));
            }
        }
        for folder in &self.folders {
            digest.bytes(folder.name().as_bytes());
            folder.links.iter().for_each(|link| digest.number(link.inode.0));
        }
        digest.number(self.log.entry_count());
        digest.number(self.disk.bytes_used);
        digest.finish()
    }
}
