//! Why the storage engine did what it did.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Source, size_words};
use crate::{duration_words, plural};

/// Whether compaction may drop a tombstone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Purge {
    Allowed,
    /// A replica that missed the delete still has this many seconds to learn of it.
    InGrace {
        seconds_left: i64,
    },
    /// Data that it hides may lie outside the compaction.
    Blocked {
        by: Source,
    },
    /// The table has `only_purge_repaired_tombstones`, and this file is not repaired.
    Unrepaired,
}

impl fmt::Display for Purge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Allowed => f.write_str("gc_grace has ended"),
            Self::InGrace { seconds_left } => {
                write!(f, "gc_grace ends in {}", duration_words(seconds_left.saturating_mul(1_000_000)))
            }
            Self::Blocked { by } => write!(f, "{by} may hold older data for this key"),
            Self::Unrepaired => f.write_str("only repaired tombstones may be purged"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FlushReason {
    MemtableFull,
    CommitLogFull,
    Period,
    Requested,
    Snapshot,
    Truncate,
    Drop,
    OtherDropped,
    SchemaChange,
    Shutdown,
    Replay,
}

impl fmt::Display for FlushReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::MemtableFull => "the memtables are full, and this is the largest",
            Self::CommitLogFull => "the commit log is full, and this table holds its oldest entry",
            Self::Period => "memtable_flush_period_in_ms has passed",
            Self::Requested => "it was asked to",
            Self::Snapshot => "a snapshot can only link to files",
            Self::Truncate => "TRUNCATE takes a snapshot first",
            Self::Drop => "DROP takes a snapshot first",
            Self::OtherDropped => "dropping any table empties the commit log, which all tables share",
            Self::SchemaChange => "the table's definition has changed",
            Self::Shutdown => "the node is shutting down",
            Self::Replay => "the commit log has been replayed",
        })
    }
}

/// What a read did with one SSTable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FileVerdict {
    Read {
        key_cache: bool,
    },
    Scanned,
    /// Of a search: the file holds part of a partition that a secondary index lists, or of none.
    Listed,
    NotListed,
    OutsideKeyRange,
    BloomSaysNo,
    FalsePositive,
    OutsideClusteringRange,
    OlderThanTombstone,
    AlreadyAnswered,
}

impl FileVerdict {
    pub fn was_read(self) -> bool {
        matches!(self, Self::Read { .. } | Self::Scanned | Self::Listed)
    }
}

impl fmt::Display for FileVerdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Read { key_cache: true } => "the key cache knows where the partition is",
            Self::Read { key_cache: false } => "its Bloom filter says maybe, and its index has the key",
            Self::Scanned => "it has keys in the range",
            Self::Listed => "it has a partition that the index lists",
            Self::NotListed => "the index lists nothing in it",
            Self::OutsideKeyRange => "the token is outside its range",
            Self::BloomSaysNo => "its Bloom filter says no",
            Self::FalsePositive => {
                "its Bloom filter says maybe, but its index lacks the key: a false positive"
            }
            Self::OutsideClusteringRange => "its rows all lie outside the slice",
            Self::OlderThanTombstone => "all of it is older than the partition tombstone",
            Self::AlreadyAnswered => "newer data has already answered every column",
        })
    }
}

/// Sizes are scaled by `size_scale`, as the strategy sees them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum CompactionReason {
    /// With `small`, they share a tier only because all are under `min_sstable_size`.
    SimilarSize {
        files: u32,
        threshold: u32,
        small: bool,
    },
    LevelZero {
        files: u32,
        promoted: bool,
    },
    LevelFull {
        level: u32,
        bytes: u64,
        capacity: u64,
    },
    NewestWindow {
        files: u32,
        threshold: u32,
    },
    OldWindow {
        files: u32,
    },
    Overlap {
        level: u32,
        files: u32,
        threshold: u32,
    },
    Tombstones {
        percent: u32,
    },
    Expired,
    Major,
    Chosen,
    GarbageCollect,
    Forced,
    Cleanup,
    Anticompaction,
}

impl fmt::Display for CompactionReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::SimilarSize { files, threshold, small } => {
                let alike = if small { "are under min_sstable_size" } else { "have a similar size" };
                write!(f, "{files} files {alike}, and min_threshold is {threshold}")
            }
            Self::LevelZero { files, promoted: true } => {
                write!(f, "level 0 has {}, enough to fill a file of level 1", plural(files.into(), "file"))
            }
            Self::LevelZero { files, promoted: false } => {
                write!(f, "level 0 has {files} files, still too small to move to level 1")
            }
            Self::LevelFull { level, bytes, capacity } => {
                write!(
                    f,
                    "level {level} holds {}, over its limit of {}",
                    size_words(bytes),
                    size_words(capacity)
                )
            }
            Self::NewestWindow { files, threshold } => {
                write!(
                    f,
                    "the newest time window has {files} files of a similar size, and min_threshold is {threshold}"
                )
            }
            Self::OldWindow { files } => write!(f, "a time window has closed with {files} files in it"),
            Self::Overlap { level, files, threshold } => {
                write!(f, "{files} files of level {level} overlap, and the threshold is {threshold}")
            }
            Self::Tombstones { percent } => {
                write!(f, "about {percent}% of the file is tombstones past gc_grace")
            }
            Self::Expired => {
                f.write_str("all in them has expired, gc_grace has ended, and they hide nothing")
            }
            Self::Major => f.write_str("nodetool compact merges every file"),
            Self::Chosen => f.write_str("nodetool compact was given these files"),
            Self::GarbageCollect => {
                f.write_str("nodetool garbagecollect drops what other files have deleted")
            }
            Self::Forced => f.write_str("nodetool forcecompact ignores gc_grace for these keys"),
            Self::Anticompaction => f.write_str("only some of its keys have been repaired"),
            Self::Cleanup => f.write_str("the node no longer owns some of these keys"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SnapshotCause {
    Requested,
    Truncate,
    Drop,
    /// It was loaded from a snapshot file.
    Loaded,
}
