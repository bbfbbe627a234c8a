//! Merkle trees: a hash for each small piece of a range, so that replicas can find where they differ.

use std::rc::Rc;

use crate::cluster::protocols::stream;
use crate::data::Partition;
use crate::protocol::Seconds;
use crate::ring::{Partitioner, Token, TokenRange};
use crate::schema::Table;
use crate::storage::{self, Store, purge};

const MAX_DEPTH: u32 = 20;

#[derive(Clone)]
pub struct MerkleTree {
    pub range: TokenRange,
    /// A power of two of them. A parent's hash is the exclusive or of its children's.
    leaves: Vec<u64>,
}

/// A replica's trees of `ranges`. It flushes first, as only SSTables are compared.
pub fn validate(
    store: &mut Store,
    table: &Rc<Table>,
    ranges: &[TokenRange],
    incremental: bool,
    cx: &mut storage::Context,
) -> Vec<MerkleTree> {
    store.flush_at_once(table.id, cx);
    let tree = |range: &TokenRange| {
        let partitions =
            range.key_ranges().flat_map(|keys| stream::partitions(store, table, &keys, incremental));
        let hashes = partitions
            .filter_map(|partition| Some((partition.key.token, hash(partition, table, cx.now.seconds())?)));
        MerkleTree::new(*range, &hashes.collect::<Vec<_>>(), cx.partitioner)
    };
    ranges.iter().map(tree).collect()
}

/// Tombstones past `gc_grace_seconds` are left out, since some replicas will have purged them. That
/// is how a late repair brings deleted data back.
fn hash(partition: Partition, table: &Table, now: Seconds) -> Option<u64> {
    let gc_before = purge::gc_before(table, now);
    let mut is_purgeable = |deletion: crate::data::Deletion| deletion.at < gc_before;
    let mut kept = purge::purge_head(&partition, now, &mut is_purgeable);
    kept.rows =
        partition.rows.into_iter().filter_map(|row| purge::purge_row(row, now, &mut is_purgeable)).collect();
    (!kept.is_empty()).then(|| kept.digest())
}

impl MerkleTree {
    /// It has about as many leaves as there are partitions.
    fn new(range: TokenRange, hashes: &[(Token, u64)], partitioner: Partitioner) -> Self {
        let count = hashes.len().next_power_of_two().min(1 << MAX_DEPTH);
        let mut tree = Self { range, leaves: vec![0; count] };
        let mut leaf = 0;
        let mut piece = tree.piece(leaf, count, partitioner);
        // The hashes come in ring order, so each lies in the same leaf as the last or a later one.
        for (token, hash) in hashes {
            while leaf + 1 < count && !piece.is_some_and(|piece| piece.contains(*token)) {
                leaf += 1;
                piece = tree.piece(leaf, count, partitioner);
            }
            tree.leaves[leaf] ^= hash;
        }
        tree
    }

    /// Piece `index` of the range cut in `count`. `None` if there are too few tokens to give it one.
    fn piece(&self, index: usize, count: usize, partitioner: Partitioner) -> Option<TokenRange> {
        let cut = |index: usize| match index {
            0 => self.range.start,
            _ if index == count => self.range.end,
            _ => self.range.token_at(index as f64 / count as f64, partitioner),
        };
        Some(TokenRange { start: cut(index), end: cut(index + 1) })
            .filter(|piece| count == 1 || piece.start != piece.end)
    }

    /// The `count` hashes of one level, which is no deeper than the leaves.
    fn level(&self, count: usize) -> impl Iterator<Item = u64> {
        self.leaves
            .chunks(self.leaves.len() / count)
            .map(|below| below.iter().fold(0, |sum, hash| sum ^ hash))
    }

    /// How many leaves two trees of one range can be compared in.
    pub fn shared_leaves(&self, other: &Self) -> usize {
        self.leaves.len().min(other.leaves.len())
    }

    pub fn differences(&self, other: &Self, partitioner: Partitioner) -> Vec<TokenRange> {
        let count = self.shared_leaves(other);
        let pairs = self.level(count).zip(other.level(count)).enumerate();
        pairs
            .filter(|(_, (own, theirs))| own != theirs)
            .filter_map(|(index, _)| self.piece(index, count, partitioner))
            .collect()
    }

    /// The levels from the root down to the one of `count` hashes.
    pub fn top(&self, count: usize) -> Vec<u64> {
        (0..=count.ilog2()).flat_map(|depth| self.level(1 << depth)).collect()
    }
}
