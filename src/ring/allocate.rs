//! Choosing tokens for a new cluster, and for a node that joins one.

use std::collections::BTreeSet;

use super::{Partitioner, Ring, Token, TokenRange};
use crate::Rng;
use crate::protocol::NodeId;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Allocation {
    /// Even ownership, which `allocate_tokens_for_local_replication_factor` aims for.
    #[default]
    Balanced,
    Random,
}

/// `per_node` distinct tokens for each node. Each group of nodes, a datacenter, is spread over
/// the whole ring on its own. The partitioner must have enough tokens for them all.
pub fn tokens(
    partitioner: Partitioner,
    groups: &[Vec<NodeId>],
    per_node: u32,
    allocation: Allocation,
    rng: &mut Rng,
) -> Vec<(Token, NodeId)> {
    let mut taken = BTreeSet::new();
    let mut tokens = Vec::new();
    for group in groups {
        let slots = group.len() as u128 * u128::from(per_node);
        let mut order = group.clone();
        for round in 0..u128::from(per_node) {
            if per_node > 1 {
                shuffle(&mut order, rng);
            }
            for (place, node) in order.iter().enumerate() {
                let slot = round * group.len() as u128 + place as u128;
                let wanted = match allocation {
                    Allocation::Random => random_token(partitioner, rng),
                    Allocation::Balanced if per_node == 1 => even_token(partitioner, slot, slots),
                    // A little unevenness, as the real allocator leaves.
                    Allocation::Balanced => {
                        even_token(partitioner, slot * 4096 + rng.u128(..1024), slots * 4096)
                    }
                };
                tokens.push((claim(partitioner, wanted, &mut taken), *node));
            }
        }
    }
    tokens
}

/// Tokens for `node`, each cut from the widest range of the fullest node of its datacenter.
pub fn tokens_for_newcomer(ring: &Ring, node: NodeId, count: usize, rng: &mut Rng) -> Vec<Token> {
    let partitioner = ring.partitioner;
    let mut taken = ring.tokens().iter().map(|(token, _)| *token).collect();
    let is_local = |other: &NodeId| ring.datacenter_of(*other) == ring.datacenter_of(node);
    let mut ranges: Vec<(TokenRange, NodeId)> =
        ring.local_ranges().filter(|(_, owner)| is_local(owner)).collect();
    let (mut shares, peers) =
        (ring.primary_shares(), ring.members().iter().filter(|peer| is_local(peer)).count());
    let fair_width = 1.0 / ((peers + 1) * count) as f64;
    let mut next = || {
        let merit = |(range, owner): &(TokenRange, NodeId)| (shares[owner.index()], range.width(partitioner));
        let best = ranges
            .iter_mut()
            .max_by(|a, b| merit(a).partial_cmp(&merit(b)).unwrap_or(std::cmp::Ordering::Equal));
        let Some((range, owner)) = best else {
            return claim(partitioner, random_token(partitioner, rng), &mut taken);
        };
        let width = range.width(partitioner);
        let part = if count == 1 { 0.5 } else { (fair_width / width).min(0.9) };
        shares[owner.index()] -= width * part;
        range.start = range.token_at(part, partitioner);
        claim(partitioner, range.start, &mut taken)
    };
    (0..count).map(|_| next()).collect()
}

/// Token `index` of `count` evenly spaced ones, lowest first.
fn even_token(partitioner: Partitioner, index: u128, count: u128) -> Token {
    Token(match partitioner {
        Partitioner::Murmur3 => i128::from(i64::MIN) + ((index << 64) / count) as i128,
        Partitioner::Random => ((1 << 127) / count * index) as i128,
        Partitioner::ByteOrdered => (((1 << 32) * index / count) << 96) as i128 ^ i128::MIN,
        Partitioner::Toy => (100 * (index + 1) / count).max(1) as i128,
    })
}

fn random_token(partitioner: Partitioner, rng: &mut Rng) -> Token {
    Token(rng.i128(partitioner.minimum().0 + 1..=partitioner.maximum().0))
}

/// The first free token from `wanted` on.
fn claim(partitioner: Partitioner, mut wanted: Token, taken: &mut BTreeSet<Token>) -> Token {
    while !taken.insert(wanted) {
        let wrapped = wanted == partitioner.maximum();
        wanted = Token(if wrapped { partitioner.minimum().0 } else { wanted.0 } + 1);
    }
    wanted
}

/// `Rng::shuffle` draws a `usize`, which differs between 32-bit and 64-bit targets.
fn shuffle(nodes: &mut [NodeId], rng: &mut Rng) {
    for last in 1..nodes.len() {
        nodes.swap(last, rng.u32(..=last as u32) as usize);
    }
}
