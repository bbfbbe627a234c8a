//! One table on one node, as the inspector draws it.

use serde::{Deserialize, Serialize};

use super::{Chip, CompactionReason, FileBrief, FileId, MergeReport, PartitionView, ReadReport, Scope};
use super::{SnapshotCause, Source, Version};
use crate::{KeyLabel, NodeId, Seconds, TableName, Timestamp};

/// A memtable or file with more partitions than this shows a density, and opens a page at a time.
pub const CHIPS_PER_PAGE: u32 = 24;
pub const ROWS_PER_PAGE: u32 = 20;
/// The ring is cut into this many arcs for a density.
pub const DENSITY_ARCS: usize = 48;

/// What the inspector has open. The partition to open is `Watch::key`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StorageWatch {
    /// A memtable or file whose partitions to list.
    pub source: Option<Source>,
    pub chip_offset: u32,
    /// How many rows of the followed partition to pass over.
    pub row_offset: u32,
    /// Whether to fill `StorageView::comparison`.
    pub compare: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StorageView {
    pub commit_log: CommitLogView,
    pub memtable: MemtableView,
    /// Newest first. Of very many, only the newest; `StrategyView::groups` counts them all.
    pub files: Vec<FileView>,
    pub file_count: u32,
    pub strategy: StrategyView,
    /// This table's snapshots, then those of dropped tables.
    pub snapshots: Vec<SnapshotView>,
    /// The links in this table's `backups` directory.
    pub backups: Vec<LinkView>,
    pub disk: DiskView,
    /// Oldest first: a point after each flush and compaction, thinned out as they pile up.
    pub history: Vec<Amplification>,
    /// The histories of all tables in the keyspace, to compare strategies.
    pub comparison: Vec<TableHistory>,
    /// The first few tombstones and expired cells of this table, and how many it holds in all.
    pub tombstones: Vec<TombstoneView>,
    pub tombstone_count: u64,
    /// The running compaction, or else the last one.
    pub compaction: Option<CompactionView>,
    pub last_read: Option<ReadReport>,
    pub opened: Option<OpenedSource>,
    pub followed: Option<Followed>,
    pub gc_grace_seconds: i64,
    /// A stored byte counts as this many for flush and compaction thresholds.
    pub size_scale: u32,
}

/// All tables share the commit log.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CommitLogView {
    /// The last few writes that no flush has made safe, oldest first.
    pub entries: Vec<LogEntry>,
    pub entry_count: u64,
    pub unsynced: u64,
    pub bytes: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LogEntry {
    /// Counts up, and is never reused.
    pub position: u64,
    pub table: TableName,
    pub chip: Chip,
    pub synced: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MemtableView {
    pub contents: Contents,
    pub bytes: u64,
    /// How near all the node's memtables are to forcing a flush, from 0 to 1.
    pub fullness: f64,
    /// Memtables on their way to becoming these files.
    pub flushing: Vec<(FileId, Contents)>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Contents {
    pub partitions: u64,
    pub rows: u64,
    pub tombstones: u64,
    /// Every partition in token order, if they are few.
    pub chips: Vec<Chip>,
    /// Otherwise how many lie in each arc of the ring.
    pub density: Vec<u32>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FileView {
    /// Links with the same number share their bytes.
    pub inode: u64,
    pub id: FileId,
    pub bytes: u64,
    pub contents: Contents,
    pub bloom: BloomView,
    /// The places on the ring of its first and last key, from 0 to 1.
    pub span: (f64, f64),
    pub min_timestamp: Timestamp,
    pub max_timestamp: Timestamp,
    /// If it holds only tombstones and TTLs: when `gc_grace_seconds` ends for the last of them.
    pub droppable_at: Option<Seconds>,
    /// The estimated share of it that is tombstones past `gc_grace_seconds`, from 0 to 1.
    pub droppable: f64,
    pub compacting: bool,
    pub repaired: bool,
    /// Snapshot tags, and `backups`.
    pub linked_by: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BloomView {
    /// The whole filter if it is small, else its start.
    pub bits: Vec<bool>,
    pub total_bits: u64,
    pub hashes: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum StrategyKind {
    #[default]
    SizeTiered,
    Leveled,
    TimeWindow,
    Unified,
}

impl StrategyKind {
    pub fn label(self) -> &'static str {
        match self {
            Self::SizeTiered => "size-tiered",
            Self::Leveled => "leveled",
            Self::TimeWindow => "time-window",
            Self::Unified => "unified",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StrategyView {
    pub kind: StrategyKind,
    /// False after `nodetool disableautocompaction`.
    pub enabled: bool,
    /// Tiers from the smallest, levels from 0, or windows from the newest.
    pub groups: Vec<Group>,
    /// With `StorageWatch::compare`: the files of the groups in order, up to some hundreds, without
    /// their chips, densities and Bloom bits.
    pub files: Vec<FileView>,
}

/// A tier, level or time window.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Group {
    /// Such as "about 4 KiB", "L1" or "2027-01-02 00:00".
    pub label: String,
    pub files: Vec<FileId>,
    pub bytes: u64,
    pub fill: Fill,
    /// The unified strategy splits this level's output at this many even shares of the ring.
    pub shards: u32,
}

/// How near a group is to being compacted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fill {
    Files {
        have: u32,
        threshold: u32,
    },
    /// Scaled by `size_scale`.
    Bytes {
        have: u64,
        capacity: u64,
    },
}

impl Default for Fill {
    fn default() -> Self {
        Self::Files { have: 0, threshold: 0 }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SnapshotView {
    pub tag: String,
    pub table: TableName,
    pub cause: SnapshotCause,
    pub created: Timestamp,
    pub expires: Option<Timestamp>,
    pub links: Vec<LinkView>,
    pub bytes: u64,
    /// The bytes of those files that are no longer live: what the snapshot really costs.
    pub true_bytes: u64,
    /// Console commands for buttons. `restore` is `None` until a dropped table is created again.
    pub restore: Option<String>,
    pub download: String,
    pub clear: String,
}

/// A hard link: one more name for a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LinkView {
    pub inode: u64,
    pub file: FileId,
    pub bytes: u64,
    pub contents: Contents,
    /// The live file that shares these bytes. After an import it has another name.
    pub live: Option<FileId>,
}

/// The bytes of this table and of the snapshots shown, each counted once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DiskView {
    pub data: u64,
    pub tombstones: u64,
    pub snapshots_only: u64,
    /// Files that a running compaction has written beside its inputs.
    pub compacting: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Amplification {
    pub at: Timestamp,
    /// Bytes flushed so far: the axis on which strategies compare.
    pub flushed: u64,
    pub files: u32,
    /// How many files hold a partition, on average over a sample of keys.
    pub read: f32,
    /// Bytes written to SSTables for each byte flushed.
    pub write: f32,
    /// Bytes on disk for each byte that would be left of the sample after a full merge and purge.
    pub space: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TableHistory {
    pub table: TableName,
    pub strategy: StrategyView,
    pub history: Vec<Amplification>,
}

/// One page of the partitions of `StorageWatch::source`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OpenedSource {
    pub source: Source,
    pub offset: u32,
    pub total: u64,
    pub chips: Vec<Chip>,
}

/// The partition of `Watch::key`, everywhere it lies.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Followed {
    pub key: KeyLabel,
    /// Its replicas, then any other node that holds it.
    pub copies: Vec<NodeCopy>,
    /// All the replicas' versions against each other: what a read at ALL would decide.
    pub merged: PartitionView,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NodeCopy {
    pub node: NodeId,
    pub is_replica: bool,
    pub sources: Vec<Source>,
    /// This node's versions against each other: what a read at ONE would decide.
    pub versions: PartitionView,
    /// In the rows shown, it lacks something that another replica has.
    pub stale: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TombstoneView {
    pub key: KeyLabel,
    pub scope: Scope,
    /// Its `fate` is what compacting only its own file would decide now.
    pub version: Version,
    pub grace_ends: Seconds,
    /// The first few versions that it hides on this node.
    pub hides: Vec<(Scope, Version)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CompactionView {
    pub reason: CompactionReason,
    pub inputs: Vec<FileBrief>,
    pub outputs: Vec<FileBrief>,
    /// `None` until the merge has been done.
    pub merge: Option<MergeReport>,
    pub finished: bool,
}
