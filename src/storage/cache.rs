//! The key cache saves a look in a file's index, the row cache a whole read, and the counter cache
//! the read before a counter write.
//!
//! Left out: Cassandra's eviction policy. A full cache here makes room without regard to use.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::chunks::Chunks;
use crate::Bytes;
use crate::data::Partition;
use crate::ring::PartitionKey;
use crate::schema::ColumnId;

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

/// This node's own shard of each counter that it has lately led. A delete does not evict it, so a
/// counter that is used again after a delete may go on from its old value.
#[derive(Clone, Default)]
pub struct CounterCache {
    /// Names and shards, sorted by name.
    shards: Chunks<(Bytes, Bytes)>,
    entries: u32,
}

impl CounterCache {
    const MOST_ENTRIES: u32 = 50_000;

    pub(super) fn name(key: &PartitionKey, clustering: &[Bytes], column: ColumnId) -> Bytes {
        let mut name = column.0.to_be_bytes().to_vec();
        for part in std::iter::once(&key.bytes).chain(clustering) {
            name.extend((part.len() as u16).to_be_bytes());
            name.extend_from_slice(part);
        }
        Bytes::new(&name)
    }

    pub(super) fn get(&self, name: &Bytes) -> Option<Bytes> {
        let (own, shard) = self.shards.get(self.shards.seek(|(own, _)| own < name))?;
        (own == name).then(|| shard.clone())
    }

    pub(super) fn insert(&mut self, name: Bytes, shard: Bytes) {
        if self.entries == Self::MOST_ENTRIES {
            *self = Self::default();
        }
        let gap = self.shards.seek(|(own, _)| *own < name);
        if let Some((_, old)) = self.shards.get_mut(gap).filter(|(own, _)| *own == name) {
            *old = shard;
        } else {
            self.shards.insert(gap, (name, shard));
            self.entries += 1;
        }
    }
}
