//! The read path: find the pieces of each partition, merge them, and count the tombstones passed.

mod faults;
mod files;
mod reader;
mod search;
mod warning;

use std::rc::Rc;

use smallvec::SmallVec;

use super::cache::{CachedRows, KeyCache};
use super::explain::{self, Page};
use super::fragment::{Fragment, Pieces};
use super::sstable::KeyHash;
use super::table::TableStore;
use super::{Context, Store};
use crate::data::{Keys, ReadCommand, ReadResponse, ReadWindow, Search, Slice};
use crate::error::Result;
use crate::protocol::storage::{FileId, FileRead, FileVerdict, ReadReport, Source, StorageEvent};
use crate::protocol::{NodeId, Seconds};
use crate::ring::{KeyRange, PartitionKey, Partitioner, RingPosition};
use crate::schema::{Caching, Index};
use reader::Reader;

const MOST_FILES_REPORTED: usize = 48;
const MOST_ROWS_REPORTED: u32 = 12;

/// What the last read of a table did.
#[derive(Clone, Default)]
pub struct Trace {
    /// The key, and the stretch of its rows, unless it was a scan.
    target: Option<(PartitionKey, Slice)>,
    search: Option<Rc<Search>>,
    row_cache_hit: Option<bool>,
    memtable_hit: bool,
    /// A verdict for each live file in order, with the partition's number if the index had it.
    files: SmallVec<[(FileId, FileVerdict, Option<u32>); 8]>,
    live_rows: u32,
    tombstones: u32,
    aborted: bool,
}

impl Trace {
    fn files_read(&self) -> u32 {
        self.files.iter().filter(|(_, verdict, _)| verdict.was_read()).count() as u32
    }
}

impl Store {
    pub fn read(
        &mut self,
        command: &ReadCommand,
        window: &ReadWindow,
        cx: &mut Context,
    ) -> Result<ReadResponse> {
        let Some(place) = self.open(&command.table) else { return Ok(ReadResponse::default()) };
        let store = &self.tables[place];
        let mut reader = Reader::new(command, window, cx.settings.tombstone_failure_threshold);
        if let Some(filter) = &command.filter {
            reader.misfiled = store.misfiled();
            let named = |index: &Index| store.key_indexes.iter().find(|own| own.name == index.name);
            reader.key_index = filter.index().and_then(named).cloned();
        }
        let mut trace = Trace::default();
        let mut to_cache = None;
        match &window.keys {
            Keys::One(key) => {
                to_cache = store.read_partition(key, &mut reader, &mut trace, cx);
                if command.filter.is_some() {
                    reader.lose_rows_past_static_entry(key);
                }
            }
            Keys::Range(range) => store.read_range(range, &mut reader, &mut trace),
        }
        (trace.live_rows, trace.tombstones) = (reader.response.live_rows, reader.response.tombstones);
        trace.aborted = reader.is_overwhelmed();
        reader.response.sstables_read = trace.files_read();
        if let Some(rows) = to_cache {
            let others: u64 =
                self.tables.iter().map(|store| store.row_cache.bytes).sum::<u64>() - store.row_cache.bytes;
            self.tables[place].row_cache.insert(rows, cx.settings.row_cache_size.0.saturating_sub(others));
        }
        if let Some(name) = reader.key_index.take().map(|index| index.name.clone()) {
            self.tables[place].delete_entries(&name, &reader.stale, command.now);
        }
        self.record(place, trace, cx);
        let (store, node, now, partitioner) =
            (&self.tables[place], self.node, cx.now.seconds(), cx.partitioner);
        cx.emit(|| StorageEvent::Read(store.last_read(node, now, partitioner).unwrap_or_default()));
        warning::check_tombstones(reader, cx)
    }

    /// Updates the metrics and the key cache.
    fn record(&mut self, place: usize, trace: Trace, cx: &Context) {
        let capacity = cx.settings.key_cache_size.0 / KeyCache::ENTRY_BYTES;
        let store = &mut self.tables[place];
        let (metrics, caching) = (&mut store.metrics, store.table.options.caching.keys && capacity > 0);
        metrics.sstables_per_read.add(trace.files_read().into());
        metrics.live_rows_per_read.add(trace.live_rows.into());
        metrics.tombstones_per_read.add(trace.tombstones.into());
        trace.row_cache_hit.into_iter().for_each(|hit| metrics.row_cache.count(hit));
        let mut cached = false;
        for (file, &(_, verdict, number)) in store.files.iter_mut().zip(&trace.files) {
            let false_positive = verdict == FileVerdict::FalsePositive;
            metrics.bloom_false_positives += u64::from(false_positive);
            metrics.bloom_checks +=
                u64::from(false_positive || number.is_some() || verdict == FileVerdict::BloomSaysNo);
            file.reads += u64::from(verdict.was_read());
            if let Some(number) = number.filter(|_| caching) {
                let hit = file.key_cache.contains(number as usize);
                metrics.key_cache.count(hit);
                if !hit {
                    file.key_cache.insert(number as usize);
                    cached = true;
                }
            }
        }
        store.last_read = Some(trace);
        if cached && self.key_cache_entries() > capacity {
            let files = self.tables.iter_mut().flat_map(|store| &mut store.files);
            files
                .max_by_key(|file| file.key_cache.entries)
                .into_iter()
                .for_each(|file| file.key_cache = KeyCache::default());
        }
    }

    fn key_cache_entries(&self) -> u64 {
        self.tables.iter().flat_map(|store| &store.files).map(|file| file.key_cache.entries).sum()
    }

    pub fn key_cache_usage(&self) -> (u64, u64) {
        (self.key_cache_entries(), self.key_cache_entries() * KeyCache::ENTRY_BYTES)
    }
}

impl TableStore {
    /// Reads one partition, and gives what the row cache should now hold of it.
    fn read_partition(
        &self,
        key: &PartitionKey,
        reader: &mut Reader,
        trace: &mut Trace,
        cx: &Context,
    ) -> Option<CachedRows> {
        let slices = reader.slices_for(key);
        trace.target = Some((key.clone(), Slice::around(&slices)));
        let cached_rows = self.table.options.caching.rows_per_partition;
        let uses_cache = cached_rows > 0 && cx.settings.row_cache_size.0 > 0;
        let cached = self.row_cache.get(key).filter(|_| uses_cache);
        let hit = cached.as_ref().filter(|cached| reader.is_answered_by(cached, &slices));
        trace.row_cache_hit = uses_cache.then_some(hit.is_some());
        if let Some(hit) = hit {
            reader.response.cached_rows = hit.partition.rows.len() as u32;
            let mut pieces = Pieces::new(key.clone());
            pieces.fragments.push((Source::Memtable, Fragment::Whole(&hit.partition)));
            reader.read(&pieces, &slices, &|_| None);
            return None;
        }
        let pieces = files::choose(self, key, reader.command, &slices, trace);
        reader.read(&pieces, &slices, &|source| self.covered_by(source));
        let fills = uses_cache
            && cached.is_none()
            && (cached_rows == Caching::ALL_ROWS || reader.starts_at_head(&slices));
        fills.then(|| self.first_rows(key, cached_rows, reader.command.now))
    }

    fn first_rows(&self, key: &PartitionKey, count: u32, now: Seconds) -> CachedRows {
        let pieces = self.pieces(key);
        let head = pieces.head(&Slice::all(), &self.table);
        let (mut rows, mut live) = (Vec::<Rc<_>>::new(), 0);
        for row in pieces.rows(&head, &Slice::all(), false, &self.table) {
            live += u32::from(row.is_live(now));
            rows.push(row);
            if live == count {
                break;
            }
        }
        let is_whole = live < count || self.table.clustering().is_empty();
        CachedRows { partition: crate::data::Partition { rows, ..head }, is_whole }
    }

    fn read_range(&self, range: &KeyRange, reader: &mut Reader, trace: &mut Trace) {
        let mut range = range.clone();
        if let Some((key, _)) = &reader.window.resume_after {
            range.start = range.start.max(RingPosition::BeforeKey(key.clone()));
        }
        for file in &self.files {
            let misses = !file.sstable.reaches(&range);
            trace.files.push((
                file.id,
                if misses { FileVerdict::OutsideKeyRange } else { FileVerdict::Scanned },
                None,
            ));
        }
        if let Some(search) = &reader.command.search {
            trace.search = Some(search.clone());
            return self.search(search, &range, reader, trace);
        }
        for pieces in self.walk(&range) {
            trace.memtable_hit |=
                pieces.fragments.iter().any(|(source, _)| !matches!(source, Source::File(_)));
            reader.read(&pieces, &reader.slices_for(&pieces.key), &|_| None);
            if reader.is_done() {
                break;
            }
        }
    }

    pub fn last_read(&self, node: NodeId, now: Seconds, partitioner: Partitioner) -> Option<ReadReport> {
        let trace = self.last_read.as_ref()?;
        let files = trace.files.iter().take(MOST_FILES_REPORTED).map(|&(id, verdict, number)| {
            let tested =
                number.is_some() || matches!(verdict, FileVerdict::BloomSaysNo | FileVerdict::FalsePositive);
            let mut bloom_bits = Vec::new();
            if let Some((file, (key, _))) = self.file(id).zip(trace.target.as_ref()).filter(|_| tested) {
                let bloom = &file.sstable.bloom;
                for bit in bloom.bits_of(KeyHash::of(&key.bytes)) {
                    bloom_bits.push(bit as u32);
                    if !bloom.is_set(bit) {
                        break;
                    }
                }
            }
            FileRead { id, verdict, bloom_bits }
        });
        let versions = trace.target.as_ref().map(|(key, slice)| {
            let page = Page { slice: slice.clone(), offset: 0, rows: MOST_ROWS_REPORTED };
            explain::partition(&[explain::Copy::on(node, self, key)], &page, now, partitioner)
        });
        Some(ReadReport {
            table: self.table.table_name(),
            key: trace.target.as_ref().map(|(key, _)| self.table.key_label(key, partitioner)),
            index: trace.search.as_ref().map(|search| search.index.clone()),
            row_cache_hit: trace.row_cache_hit,
            memtable_hit: trace.memtable_hit,
            files: files.collect(),
            files_read: trace.files_read(),
            files_skipped: trace.files.len() as u32 - trace.files_read(),
            live_rows: trace.live_rows,
            tombstones: trace.tombstones,
            aborted: trace.aborted,
            versions,
        })
    }
}
