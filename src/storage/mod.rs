//! One node's storage engine: a log-structured merge tree for each table.
//!
//! A write is appended to the commit log and put in a memtable; nothing is read or overwritten. A
//! full memtable is flushed to an SSTable, which never changes again. So a partition comes to lie
//! in pieces, and a read merges them. Compaction merges files ahead of time, which is also the only
//! way that deleted data leaves the disk. A snapshot is a set of hard links, and keeps files alive
//! after compaction has let them go.
//!
//! A [`Store`] knows nothing of other nodes, and has no clock. Work that takes time is a [`Job`]
//! which the store asks to be woken for.
//!
//! Left out: compression, the disk space of secondary indexes, and several compactions of one table at once.
//! `docs/storage.md` has the details.

mod amplification;
pub mod archive;
mod cache;
mod chunks;
mod commit_log;
pub mod compaction;
mod disk;
pub mod explain;
mod flush;
pub mod fragment;
pub mod histogram;
mod key_index;
mod lifecycle;
pub mod memtable;
mod misfiled;
mod pending;
pub mod purge;
mod read;
mod scan_order;
mod snapshot;
mod spelling;
pub mod sstable;
mod store;
mod table;

pub use commit_log::Entry as LogEntry;
pub use disk::Link;
pub use snapshot::{Folder, Snapshot};
pub use store::Store;
pub use table::{HitRate, LiveFile, TableStore};

use crate::protocol::Timestamp;
use crate::protocol::storage::StorageEvent;
use crate::ring::Partitioner;
use crate::schema::TableId;
use crate::settings::Settings;

/// All that a store may see and do outside itself.
pub struct Context<'a> {
    pub now: Timestamp,
    pub settings: &'a Settings,
    pub partitioner: Partitioner,
    /// `None` when nobody is watching. It never changes what the store does.
    pub events: Option<&'a mut Vec<StorageEvent>>,
    pub jobs: &'a mut Vec<Wake>,
    pub shelf: &'a sstable::Shelf,
}

/// A request to call [`Store::run`] later.
#[derive(Clone, Copy, Debug)]
pub struct Wake {
    pub after_micros: i64,
    pub job: Job,
    /// The command that caused it does not wait for it.
    pub background: bool,
}

/// A job that has been overtaken, by a crash or a TRUNCATE, does nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Job {
    FlushIfFull,
    FinishFlush(TableId, TaskId),
    /// `memtable_flush_period_in_ms` has passed since the first write to this memtable.
    PeriodicFlush(TableId, TaskId),
    ChooseCompaction(TableId),
    Merge(TableId, TaskId),
    FinishCompaction(TableId, TaskId),
    SweepSnapshots,
}

/// Names one memtable or one compaction of a table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TaskId(u64);

impl Context<'_> {
    fn emit(&mut self, event: impl FnOnce() -> StorageEvent) {
        if let Some(events) = &mut self.events {
            events.push(event());
        }
    }

    fn wake(&mut self, after_micros: i64, job: Job) {
        self.jobs.push(Wake { after_micros, job, background: false });
    }

    fn wake_in_background(&mut self, at: Timestamp, job: Job) {
        self.jobs.push(Wake { after_micros: at.0.saturating_sub(self.now.0).max(0), job, background: true });
    }

    /// How long it takes to write a file of this size.
    fn micros_to_write(&self, bytes: u64) -> i64 {
        const OPEN_AND_SYNC_MICROS: i64 = 10_000;
        let throttled = bytes.saturating_mul(1_000_000).checked_div(self.settings.compaction_throughput.0);
        OPEN_AND_SYNC_MICROS + throttled.unwrap_or(0) as i64
    }
}

fn add_to_arc(arcs: &mut [u32], position: f64, count: usize) {
    let arc = ((position * arcs.len() as f64) as usize).min(arcs.len().saturating_sub(1));
    arcs.get_mut(arc).into_iter().for_each(|arc| *arc += count as u32);
}

/// A size as flush and compaction thresholds see it.
pub fn scaled(bytes: u64, settings: &Settings) -> u64 {
    let scale = u64::from(settings.size_scale.get());
    // WebAssembly is slow to notice an overflow, and two 32-bit numbers cannot cause one.
    u32::try_from(bytes).map_or_else(|_| bytes.saturating_mul(scale), |small| u64::from(small) * scale)
}
