//! The pictures that the stage can show, by the names that lessons and embedding pages use.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Picture {
    #[default]
    Ring,
    /// The ring as a line.
    Unrolled,
    /// The latest request as a sequence diagram.
    Sequence,
    /// The latest repair's Merkle trees.
    Merkle,
    /// Data and requests by node.
    Load,
    /// The watched table under each partitioner.
    Partitioners,
    /// One node's commit log, memtable and SSTables, in the ring's place.
    Storage,
    Tombstones,
    /// The latest compaction as a merge.
    Compaction,
    /// The watched table's tiers, levels, windows or shards.
    Strategy,
    /// One workload under several compaction strategies.
    Strategies,
    Snapshots,
    ReadPath,
    /// The followed partition on each of its replicas.
    Replicas,
}

impl Picture {
    /// In the order of the variants.
    pub const NAMES: [(&str, Self); 14] = [
        ("ring", Self::Ring),
        ("unrolled", Self::Unrolled),
        ("sequence", Self::Sequence),
        ("merkle", Self::Merkle),
        ("load", Self::Load),
        ("partitioners", Self::Partitioners),
        ("storage", Self::Storage),
        ("tombstones", Self::Tombstones),
        ("compaction", Self::Compaction),
        ("strategy", Self::Strategy),
        ("strategies", Self::Strategies),
        ("snapshots", Self::Snapshots),
        ("read-path", Self::ReadPath),
        ("replicas", Self::Replicas),
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::NAMES.iter().find(|(other, _)| *other == name).map(|(_, picture)| *picture)
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }

    /// Whether it is a close-up of storage, which opens over one of the others and can be closed again.
    pub fn is_close_up(self) -> bool {
        self as usize > Self::Storage as usize
    }
}
