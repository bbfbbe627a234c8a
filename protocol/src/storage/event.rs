//! What happens inside one node's storage engine.

use serde::{Deserialize, Serialize};

use super::{Chip, CompactionReason, FileId, FileVerdict, FlushReason, PartitionView, SnapshotCause, Source};
use crate::{KeyLabel, TableName};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum StorageEvent {
    /// A write was appended to the commit log. Until it is `synced`, a power cut loses it.
    Logged {
        table: TableName,
        chip: Chip,
        synced: bool,
    },
    /// A write went into the memtable, which may have had the partition already.
    Memorized {
        table: TableName,
        chip: Chip,
        merged: bool,
        row_cache_evicted: bool,
    },
    /// The memtable was swapped for an empty one, and is being written out as `file`.
    FlushStarted {
        table: TableName,
        file: FileId,
        partitions: u64,
        reason: FlushReason,
    },
    FlushFinished {
        table: TableName,
        files: Vec<FileBrief>,
        log_entries_freed: u64,
        backed_up: bool,
    },
    Read(ReadReport),
    CompactionStarted {
        table: TableName,
        inputs: Vec<FileId>,
        reason: CompactionReason,
    },
    /// The inputs have been merged, but are still the live files.
    Merged(MergeReport),
    /// The outputs took the place of the inputs.
    CompactionFinished {
        table: TableName,
        outputs: Vec<FileBrief>,
        released: Vec<Released>,
    },
    /// A file went up a level without being rewritten.
    Promoted {
        table: TableName,
        file: FileId,
        level: u32,
    },
    SnapshotTaken {
        table: TableName,
        tag: String,
        files: Vec<FileId>,
        cause: SnapshotCause,
    },
    SnapshotCleared {
        table: TableName,
        tag: String,
        bytes_freed: u64,
        expired: bool,
    },
    /// TRUNCATE or DROP let go of every file. Neither writes a tombstone.
    Emptied {
        table: TableName,
        dropped: bool,
        released: Vec<Released>,
    },
    /// Files came from `nodetool import`, or else from another node.
    Added {
        table: TableName,
        files: Vec<FileBrief>,
        imported: bool,
    },
    /// Power was lost, and with it the memtables and the end of the commit log.
    Crashed {
        writes_lost: u64,
        writes_logged: u64,
        tasks_abandoned: u32,
    },
    Replayed {
        writes: u64,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileBrief {
    pub id: FileId,
    pub bytes: u64,
    pub partitions: u64,
    pub level: u32,
}

/// A file that is no longer live. Its bytes stay on disk while anything else links to it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Released {
    pub id: FileId,
    pub bytes: u64,
    /// Snapshot tags, and `backups`.
    pub held_by: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ReadReport {
    pub table: TableName,
    /// `None` for a scan.
    pub key: Option<KeyLabel>,
    /// The secondary index that spared a scan.
    pub index: Option<String>,
    /// `None` if the table does not use the row cache; else whether it answered.
    pub row_cache_hit: Option<bool>,
    pub memtable_hit: bool,
    /// In the order considered, newest first.
    pub files: Vec<FileRead>,
    pub files_read: u32,
    pub files_skipped: u32,
    pub live_rows: u32,
    /// As counted against the tombstone thresholds.
    pub tombstones: u32,
    /// It passed `tombstone_failure_threshold`.
    pub aborted: bool,
    /// The first rows that a read of one partition met, dead or alive.
    pub versions: Option<PartitionView>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileRead {
    pub id: FileId,
    pub verdict: FileVerdict,
    /// The bits of `BloomView::bits` that were tested. The test stops at the first clear one.
    pub bloom_bits: Vec<u32>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MergeReport {
    pub table: TableName,
    pub inputs: Vec<FileId>,
    /// A few partitions cell by cell, preferring those where something is dropped or kept for a
    /// reason. `Fate::Dead(Purge::Allowed)` is purged, any other `Dead` is kept, and losers drop out.
    pub samples: Vec<PartitionView>,
    pub tally: MergeTally,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MergeTally {
    /// Counted once for each input that has them.
    pub partitions_in: u64,
    pub partitions_out: u64,
    /// Cells, markers and tombstones that lost to a newer version or to a tombstone.
    pub superseded: u64,
    pub purged: u64,
    pub kept_in_grace: u64,
    /// How long until the last of those could go.
    pub grace_seconds_left: i64,
    pub kept_blocked: u64,
    /// The first that blocked a purge.
    pub blocked_by: Option<Source>,
    pub kept_unrepaired: u64,
}
