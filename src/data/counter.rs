//! The value of a counter cell: one shard for each node that has led an increment.
//!
//! Only its own node changes a shard, and it raises the shard's clock each time. So merging keeps
//! the newest copy of each shard, and is safe to repeat. The counter is the sum of the shards.

use crate::Bytes;
use crate::protocol::NodeId;

/// Marks an increment that no replica has made its own yet.
const UNCLAIMED: NodeId = NodeId(u16::MAX);
const SHARD_BYTES: usize = 18;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub node: NodeId,
    pub clock: i64,
    pub count: i64,
}

/// What `SET c = c + amount` sends to the replica that leads the write.
pub fn delta(amount: i64) -> Bytes {
    pack(&[Shard { node: UNCLAIMED, clock: 0, count: amount }])
}

pub fn total(value: &[u8]) -> i64 {
    shards(value).fold(0, |sum, shard| sum.wrapping_add(shard.count))
}

pub fn shards(value: &[u8]) -> impl Iterator<Item = Shard> + '_ {
    let number = |bytes: &[u8]| bytes.iter().fold(0_i64, |number, &byte| number << 8 | i64::from(byte));
    value.chunks_exact(SHARD_BYTES).map(move |bytes| Shard {
        node: NodeId(number(&bytes[..2]) as u16),
        clock: number(&bytes[2..10]),
        count: number(&bytes[10..]),
    })
}

/// The shard that `leader` writes and replicates to add `delta` to the `current` value.
pub fn increment(current: &[u8], delta: &[u8], leader: NodeId, clock: i64) -> Bytes {
    let own = shards(current).find(|shard| shard.node == leader);
    let (old_clock, count) = own.map_or((0, 0), |shard| (shard.clock, shard.count));
    let clock = clock.max(old_clock.saturating_add(1));
    pack(&[Shard { node: leader, clock, count: count.wrapping_add(total(delta)) }])
}

pub(super) fn merge(a: &[u8], b: &[u8]) -> Bytes {
    let mut merged: Vec<Shard> = shards(a).collect();
    for shard in shards(b) {
        match merged.binary_search_by_key(&shard.node, |own| own.node) {
            Err(place) => merged.insert(place, shard),
            Ok(place) if shard.node == UNCLAIMED => {
                merged[place].count = merged[place].count.wrapping_add(shard.count);
            }
            Ok(place) if (shard.clock, shard.count) > (merged[place].clock, merged[place].count) => {
                merged[place] = shard;
            }
            Ok(_) => {}
        }
    }
    pack(&merged)
}

fn pack(shards: &[Shard]) -> Bytes {
    let mut bytes = Vec::with_capacity(shards.len() * SHARD_BYTES);
    for shard in shards {
        bytes.extend(shard.node.0.to_be_bytes());
        bytes.extend(shard.clock.to_be_bytes());
        bytes.extend(shard.count.to_be_bytes());
    }
    Bytes::new(&bytes)
}
