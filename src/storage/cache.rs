//! The key cache, which saves a look in a file's index, and the row cache, which saves a whole read.
//!
//! Left out: Cassandra's eviction policy. A full cache here makes room without regard to use.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::data::Partition;
use crate::ring::PartitionKey;

/// The partitions of one file whose positions are cached, a bit for each. It dies with the file.
#[derive(Clone, Default)]
pub struct KeyCache {
    bits: Rc<Vec<u64>>,
    pub entries: u64,
}

impl KeyCache {
    /// About what an entry takes on Cassandra's heap.
    pub const ENTRY_BYTES: u64 = 80;

    pub fn contains(&self, partition: usize) -> bool {
        self.bits.get(partition / 64).is_some_and(|word| word >> (partition % 64) & 1 == 1)
    }

    pub(super) fn insert(&mut self, partition: usize) {
        let bits = Rc::make_mut(&mut self.bits);
        bits.resize(bits.len().max(partition / 64 + 1), 0);
        bits[partition / 64] |= 1 << (partition % 64);
        self.entries += 1;
    }
}

/// The first rows of a partition, merged.
pub struct CachedRows {
    pub partition: Partition,
    pub is_whole: bool,
}

#[derive(Clone, Default)]
pub struct RowCache {
    entries: Rc<BTreeMap<PartitionKey, Rc<CachedRows>>>,
    pub bytes: u64,
}

impl RowCache {
    pub fn entries(&self) -> u64 {
        self.entries.len() as u64
    }

    pub(super) fn get(&self, key: &PartitionKey) -> Option<Rc<CachedRows>> {
        self.entries.get(key).cloned()
    }

    /// Caches the rows if they can be made to fit in `room` bytes.
    pub(super) fn insert(&mut self, rows: CachedRows, room: u64) {
        let size = rows.partition.data_size();
        if size > room {
            return;
        }
        while let Some(victim) = self.entries.keys().next().filter(|_| self.bytes + size > room).cloned() {
            self.evict(&victim);
        }
        self.bytes += size;
        Rc::make_mut(&mut self.entries).insert(rows.partition.key.clone(), Rc::new(rows));
    }

    /// Any write to a partition evicts all of it. Says whether it was there.
    pub(super) fn evict(&mut self, key: &PartitionKey) -> bool {
        let Some(rows) = self.get(key) else { return false };
        self.bytes -= rows.partition.data_size();
        Rc::make_mut(&mut self.entries).remove(key);
        true
    }
}
