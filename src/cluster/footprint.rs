//! About how much memory a cluster's data takes. It is counted from the state and not asked of the
//! allocator, so that a replay meets a limit at the same tick.

use std::rc::Rc;

use super::{Node, World};
use crate::error::Error;
use crate::limits;
use crate::storage::TableStore;

impl World {
    /// Replicas share a row until they flush it. With three or more, each then takes about half.
    fn in_memtables(&self, store: &TableStore) -> u64 {
        let is_shared =
            self.current(store.table.id).is_some_and(|(keyspace, _)| keyspace.replication.total() > 2);
        store.memtables().map(|(_, memtable)| memtable.heap_bytes).sum::<u64>()
            / if is_shared { 2 } else { 1 }
    }

    /// SSTables, snapshots, memtables and hints, on all nodes.
    pub fn footprint(&self) -> u64 {
        let of_node = |Node { store, hints, .. }: &Node| {
            store.disk.bytes_used
                + store.tables.iter().map(|own| self.in_memtables(own)).sum::<u64>()
                + hints.footprint()
        };
        self.nodes.iter().map(of_node).sum()
    }

    /// The SSTables and memtables that a later state of this cluster no longer shares.
    pub fn footprint_beyond(&self, later: &Self) -> u64 {
        let mut bytes = 0;
        for node in &self.nodes {
            for own in &node.store.tables {
                let later = later.nodes.get(node.id.index()).and_then(|node| node.store.table(own.table.id));
                let mut later_files = later.iter().flat_map(|later| &later.files);
                // Both lists are in the same order, so one pass finds all that are shared.
                for file in &own.files {
                    let mut rest = later_files.clone();
                    if rest.any(|other| Rc::ptr_eq(&other.sstable, &file.sstable)) {
                        later_files = rest;
                    } else {
                        bytes += file.sstable.bytes();
                    }
                }
                if later.is_none_or(|later| later.memtable.min_timestamp != own.memtable.min_timestamp) {
                    bytes += self.in_memtables(own);
                }
            }
        }
        bytes
    }
}

/// Watches the footprint against its limit. Reading, exporting and freeing go on working at it.
#[derive(Clone, Default)]
pub struct Room {
    ticks: u32,
    /// At the last look.
    pub is_full: bool,
}

impl Room {
    pub fn tick(&mut self, world: &World) {
        /// Adding the data up takes a look at every table of every node.
        const TICKS_BETWEEN_LOOKS: u32 = 64;
        self.ticks = (self.ticks + 1) % TICKS_BETWEEN_LOOKS;
        if self.ticks == 0 || self.is_full {
            self.is_full = world.footprint() > limits::DATA.most;
        }
    }

    pub fn refusal() -> Error {
        limits::DATA.error().hint(
            "What is written so far stays. To make room, TRUNCATE or DROP a table, then run \
             `nodetool -h all clearsnapshot --all`.",
        )
    }
}
