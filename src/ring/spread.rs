//! How some tokens fall on a ring.

use super::{Ring, Token};
use crate::protocol::{NodeId, Spread};

const ARCS: usize = 90;

impl Ring {
    /// Each token's place, from 0 to 1, with its node.
    pub fn positions(&self) -> Vec<(f32, NodeId)> {
        self.tokens().iter().map(|(token, node)| (self.partitioner.position(*token) as f32, *node)).collect()
    }

    /// Counts tokens by the node that owns them, and by arc.
    pub fn spread(&self, nodes: usize, tokens: &mut dyn Iterator<Item = Token>) -> Spread {
        let (mut partitions, mut density) = (vec![0; nodes], vec![0; ARCS]);
        for token in tokens {
            partitions[self.tokens()[self.range_of(token)].1.index()] += 1;
            density[((self.partitioner.position(token) * ARCS as f64) as usize).min(ARCS - 1)] += 1;
        }
        let partitioner = self.partitioner.name().to_owned();
        Spread { partitioner, tokens: self.positions(), partitions, density, complete: true }
    }
}
