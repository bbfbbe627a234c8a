//! One table on one node: its memtables and its live SSTables.

use std::rc::Rc;

use super::TaskId;
use super::amplification::History;
use super::cache::{CounterCache, KeyCache, RowCache};
use super::compaction::Compactor;
use super::disk::{Disk, Link};
use super::fragment::{Pieces, Run, Walk};
use super::histogram::Histogram;
use super::key_index::KeyIndex;
use super::memtable::Memtable;
use super::misfiled::Numbering;
use super::read::Trace;
use super::sstable::{KeyHash, SsTable};
use super::{scan_order, spelling};
use crate::data::Slice;
use crate::protocol::Timestamp;
use crate::protocol::storage::{FileBrief, FileId, Source};
use crate::ring::{KeyRange, PartitionKey};
use crate::schema::Table;

#[derive(Clone)]
pub struct TableStore {
    pub table: Rc<Table>,
    pub memtable: Memtable,
    pub(super) memtable_id: TaskId,
    /// Oldest first.
    pub(super) flushing: Vec<Flush>,
    /// In the order that a read tries them: by their greatest timestamp, newest first.
    pub files: Vec<LiveFile>,
    pub(super) key_indexes: Vec<Rc<KeyIndex>>,
    pub compactor: Compactor,
    pub row_cache: RowCache,
    pub(super) counter_cache: CounterCache,
    pub metrics: Metrics,
    pub history: History,
    pub(super) last_read: Option<Trace>,
    last_generation: u32,
    last_task: u64,
}

/// A memtable on its way to disk.
#[derive(Clone)]
pub struct Flush {
    pub id: TaskId,
    pub file: FileId,
    pub memtable: Memtable,
    /// It holds every write to its table from before this position of the commit log.
    pub log_position: u64,
}

#[derive(Clone)]
pub struct LiveFile {
    pub link: Link,
    pub level: u32,
    pub created: Timestamp,
    /// Set by incremental repair. Repaired and unrepaired files are never compacted together.
    pub repaired_at: Option<Timestamp>,
    pub reads: u64,
    pub key_cache: KeyCache,
    /// The share of droppable tombstones that compacting this file alone has failed to purge.
    pub(super) stuck_ratio: f64,
    pub(super) numbering: Numbering,
}

impl std::ops::Deref for LiveFile {
    type Target = Link;

    fn deref(&self) -> &Link {
        &self.link
    }
}

impl LiveFile {
    pub fn brief(&self) -> FileBrief {
        let (bytes, partitions) = (self.sstable.bytes(), self.sstable.partitions() as u64);
        FileBrief { id: self.id, bytes, partitions, level: self.level }
    }
}

/// Counted since the node started.
#[derive(Clone, Default)]
pub struct Metrics {
    pub writes: u64,
    pub flushes: u64,
    pub sstables_per_read: Histogram,
    pub live_rows_per_read: Histogram,
    pub tombstones_per_read: Histogram,
    pub bloom_checks: u64,
    pub bloom_false_positives: u64,
    pub key_cache: HitRate,
    pub row_cache: HitRate,
}

#[derive(Clone, Copy, Default)]
pub struct HitRate {
    pub hits: u64,
    pub requests: u64,
}

impl HitRate {
    pub(super) fn count(&mut self, hit: bool) {
        self.hits += u64::from(hit);
        self.requests += 1;
    }
}

impl TableStore {
    pub fn new(table: Rc<Table>) -> Self {
        let key_indexes = KeyIndex::all_of(&table).map(Rc::new).collect();
        Self {
            table,
            key_indexes,
            memtable: Memtable::default(),
            memtable_id: TaskId::default(),
            flushing: Vec::new(),
            files: Vec::new(),
            compactor: Compactor::default(),
            row_cache: RowCache::default(),
            counter_cache: CounterCache::default(),
            metrics: Metrics::default(),
            history: History::default(),
            last_read: None,
            last_generation: 0,
            last_task: 0,
        }
    }

    /// The table on an empty disk. Tasks go on counting, so that no old wake is taken for a new one.
    pub(super) fn wiped(&self) -> Self {
        Self {
            last_task: self.last_task + 1,
            memtable_id: TaskId(self.last_task + 1),
            ..Self::new(self.table.clone())
        }
    }

    pub(super) fn next_file_id(&mut self) -> FileId {
        self.last_generation += 1;
        FileId(self.last_generation)
    }

    pub(super) fn next_task(&mut self) -> TaskId {
        self.last_task += 1;
        TaskId(self.last_task)
    }

    /// Swaps the memtable for an empty one.
    pub(super) fn take_memtable(&mut self) -> Memtable {
        self.memtable_id = self.next_task();
        std::mem::take(&mut self.memtable)
    }

    /// For when data has come or gone by another way than a write.
    pub(super) fn forget_cached_values(&mut self) {
        self.row_cache = RowCache::default();
        self.counter_cache = CounterCache::default();
    }

    /// Newest first.
    pub fn memtables(&self) -> impl Iterator<Item = (Source, &Memtable)> {
        let flushing =
            self.flushing.iter().rev().map(|flush| (Source::Flushing(flush.file), &flush.memtable));
        std::iter::once((Source::Memtable, &self.memtable)).chain(flushing)
    }

    pub fn file(&self, id: FileId) -> Option<&LiveFile> {
        self.files.iter().find(|file| file.id == id)
    }

    /// From the first row of any partition of a file to the last.
    pub(super) fn covered_by(&self, source: Source) -> Option<Slice> {
        let Source::File(id) = source else { return None };
        self.file(id)?.sstable.stats.covered.clone()
    }

    /// Oldest first.
    pub fn files_by_generation(&self) -> Vec<&LiveFile> {
        sorted_by_key(self.files.iter().collect(), &|file| file.id.0.into())
    }

    pub fn is_repaired(&self, id: FileId) -> bool {
        self.file(id).is_some_and(|file| file.repaired_at.is_some())
    }

    pub(super) fn set_repaired_at(&mut self, files: &[FileBrief], time: Option<Timestamp>) {
        let chosen = self.files.iter_mut().filter(|own| files.iter().any(|file| file.id == own.id));
        chosen.for_each(|file| file.repaired_at = time);
    }

    pub fn live_bytes(&self) -> u64 {
        self.files.iter().map(|file| file.sstable.bytes()).sum()
    }

    pub(super) fn add_file(&mut self, link: Link, level: u32, now: Timestamp) -> FileBrief {
        let newest = link.sstable.stats.max_timestamp();
        let place = self.files.partition_point(|file| file.sstable.stats.max_timestamp() > newest);
        let file = LiveFile {
            link,
            level,
            created: now,
            repaired_at: None,
            reads: 0,
            key_cache: KeyCache::default(),
            stuck_ratio: 0.0,
            numbering: Numbering::default(),
        };
        self.files.insert(place, file);
        self.files[place].brief()
    }

    /// Puts a new file on the disk under the next generation, and makes it live.
    pub(super) fn create_file(
        &mut self,
        sstable: Rc<SsTable>,
        level: u32,
        disk: &mut Disk,
        now: Timestamp,
    ) -> FileBrief {
        let link = disk.create(self.next_file_id(), sstable);
        self.add_file(link, level, now)
    }

    /// Every piece of a partition, newest first. It leaves no trace in the caches or metrics.
    pub fn pieces(&self, key: &PartitionKey) -> Pieces<'_> {
        let hash = KeyHash::of(&key.bytes);
        let mut pieces = self.pieces_in_memory(key);
        for file in self.files.iter().filter(|file| file.sstable.may_hold(key, hash)) {
            let fragment = file.sstable.find(key).map(|number| file.sstable.fragment(number));
            pieces.fragments.extend(fragment.map(|fragment| (Source::File(file.id), fragment)));
        }
        pieces
    }

    pub(super) fn pieces_in_memory(&self, key: &PartitionKey) -> Pieces<'_> {
        let mut pieces = Pieces::new(key.clone());
        pieces
            .fragments
            .extend(self.memtables().filter_map(|(source, memtable)| Some((source, memtable.get(key)?))));
        pieces
    }

    /// The partitions of each memtable and file within `range`.
    pub fn runs<'a>(&'a self, range: &KeyRange) -> impl Iterator<Item = (Source, Run<'a>)> {
        let memtables =
            self.memtables().map(|(source, memtable)| (source, Box::new(memtable.range(range)) as Run));
        let mut files: Vec<_> = self.files.iter().collect();
        if self.table.clustering().iter().any(|column| spelling::may_vary(&column.ty)) {
            scan_order::arrange(std::mem::take(&mut files), range, &mut files);
        }
        memtables.chain(files.into_iter().map(|file| file.run(range)))
    }

    pub fn walk(&self, range: &KeyRange) -> Walk<'_> {
        Walk::new(self.runs(range).collect())
    }
}

impl Link {
    pub(super) fn run(&self, range: &KeyRange) -> (Source, Run<'_>) {
        (Source::File(self.id), Box::new(self.sstable.range(range)))
    }
}

/// A stable sort of files. Every caller shares this one copy of the sorting code.
pub(super) fn sorted_by_key<'a>(
    mut files: Vec<&'a LiveFile>,
    key: &dyn Fn(&LiveFile) -> i128,
) -> Vec<&'a LiveFile> {
    files.sort_by_key(|file| key(file));
    files
}
