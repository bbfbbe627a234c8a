//! One partition taken apart: every version of every cell, where it lies, and what becomes of it.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Purge;
use crate::{KeyLabel, NodeId, Seconds, Timestamp};

/// An SSTable's generation, unique within one table on one node. It prints as `nb-3`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct FileId(pub u32);

impl fmt::Display for FileId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "nb-{}", self.0)
    }
}

/// Where on a node data lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Source {
    Memtable,
    /// A memtable that takes no more writes, and is being written out as this file.
    Flushing(FileId),
    File(FileId),
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Memtable => f.write_str("the memtable"),
            Self::Flushing(_) => f.write_str("the memtable being flushed"),
            Self::File(file) => file.fmt(f),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub node: NodeId,
    pub source: Source,
}

/// From the narrowest to the widest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum TombstoneKind {
    Cell,
    Collection,
    Row,
    Range,
    Partition,
}

impl fmt::Display for TombstoneKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Cell => "cell tombstone",
            Self::Collection => "collection tombstone",
            Self::Row => "row tombstone",
            Self::Range => "range tombstone",
            Self::Partition => "partition tombstone",
        })
    }
}

/// What one write, memtable or file holds of one partition, in brief.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Chip {
    pub key: KeyLabel,
    /// Rows that hold a marker or a value, be it expired or hidden.
    pub rows: u32,
    pub tombstones: u32,
    /// The widest kind of tombstone here.
    pub tombstone: Option<TombstoneKind>,
    /// When the first TTL here runs out, or ran out.
    pub expires: Option<Seconds>,
    /// When `gc_grace_seconds` ends for the last tombstone here.
    pub grace_ends: Option<Seconds>,
    /// Nothing here counts any more: all of it is overwritten, or hidden by a tombstone.
    pub superseded: bool,
}

/// Some rows of a partition, with all their versions.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PartitionView {
    pub key: KeyLabel,
    /// The partition tombstone, the static row, then ranges and rows in storage order.
    pub rows: Vec<RowView>,
    /// How many rows come before these.
    pub offset: u32,
    /// Whether more rows follow.
    pub more: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RowView {
    pub scope: Scope,
    /// The versions of one cell are adjacent, the winner first.
    pub versions: Vec<Version>,
    /// Versions left out of a very wide row.
    pub omitted: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Scope {
    Partition,
    Static,
    /// Such as `day > 3 AND day <= 7`.
    Range(String),
    /// The clustering values, such as `3, a`. Empty if the table has no clustering columns.
    Row(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Version {
    pub place: Place,
    /// Such as `city` or `tags[red]`. Empty for a row marker and for tombstones wider than a column.
    pub column: String,
    pub content: Content,
    pub timestamp: Timestamp,
    /// The TTL in seconds, as written.
    pub ttl: Option<u32>,
    /// When it expires, or when it was deleted.
    pub ends: Option<Seconds>,
    pub fate: Fate,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Content {
    /// What INSERT writes to say that the row exists.
    Marker,
    /// Cut short if long.
    Value(String),
    Tombstone(TombstoneKind),
}

/// What merging does to a version.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Fate {
    /// It wins, and a read returns it.
    Live,
    /// It wins, but is a tombstone or has expired.
    Dead(Purge),
    /// A copy of the winner.
    Duplicate {
        of: Place,
    },
    /// Another version of the same cell wins. If `tie`, their timestamps are equal.
    Overwritten {
        by: Place,
        tie: bool,
    },
    Hidden {
        by: Place,
        kind: TombstoneKind,
    },
    /// Its column has been dropped from the table.
    ColumnDropped,
}

impl Fate {
    /// Whether the version is part of the merged result.
    pub fn wins(self) -> bool {
        matches!(self, Self::Live | Self::Dead(_))
    }
}

impl fmt::Display for Fate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Live => f.write_str("the newest version"),
            Self::Dead(purge) => purge.fmt(f),
            Self::Duplicate { of } => write!(f, "the same as in {}", of.source),
            Self::Overwritten { by, tie: false } => write!(f, "a newer version is in {}", by.source),
            Self::Overwritten { by, tie: true } => {
                write!(f, "the version in {} wins the timestamp tie", by.source)
            }
            Self::Hidden { by, kind } => write!(f, "hidden by a {kind} in {}", by.source),
            Self::ColumnDropped => f.write_str("its column was dropped"),
        }
    }
}
