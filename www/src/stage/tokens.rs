//! Who owns which stretch of the ring.

use std::rc::Rc;

use ringlab_protocol::{ClusterView, NodeId};

use super::geometry::clockwise;
use crate::widgets::datacenters;

/// Each datacenter's tokens, and the same as they will be. There can be tens of thousands, so they are
/// sorted out once for each frame of the engine's, and not for each of an animation's.
pub fn by_datacenter(cluster: &ClusterView) -> Vec<[Tokens; 2]> {
    let of = |name| {
        let local: Vec<_> = cluster.nodes.iter().map(|node| node.datacenter == name).collect();
        let is_local = |id: NodeId| local.get(id.index()) == Some(&true);
        [Tokens::new(&cluster.tokens, is_local), Tokens::new(&cluster.next_tokens, is_local)]
    };
    datacenters(cluster).into_iter().map(of).collect()
}

/// One datacenter's tokens, in ring order. A node owns the range that ends at its token.
#[derive(Clone, PartialEq)]
pub struct Tokens(Rc<Vec<(f64, NodeId)>>);

impl Tokens {
    pub fn new(tokens: &[(f32, NodeId)], wanted: impl Fn(NodeId) -> bool) -> Self {
        let own = tokens.iter().filter(|(_, id)| wanted(*id));
        Self(Rc::new(own.map(|&(position, id)| (position.into(), id)).collect()))
    }

    /// The same, but with `node`'s one token at `position`.
    pub fn with_move(&self, node: NodeId, position: f64) -> Self {
        let mut next = self.0.to_vec();
        next.retain(|(_, id)| *id != node);
        next.insert(next.partition_point(|(token, _)| *token < position), (f64::from(position as f32), node));
        Self(Rc::new(next))
    }

    pub fn of(&self, node: NodeId) -> impl Iterator<Item = f64> {
        self.0.iter().filter(move |(_, id)| *id == node).map(|(position, _)| *position)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Each range as its start, its span and its owner.
    pub fn ranges(&self) -> impl Iterator<Item = (f64, f64, NodeId)> {
        (0..self.0.len()).map(|index| self.range(index))
    }

    /// The range that holds `position`.
    pub fn range_at(&self, position: f64) -> Option<(f64, f64, NodeId)> {
        // Tokens come as `f32`, and a key that is on one must not be rounded past it.
        let next = self.0.partition_point(|(token, _)| *token < f64::from(position as f32));
        Some(self.range(next.checked_rem(self.0.len())?))
    }

    pub fn owner(&self, position: f64) -> NodeId {
        self.range_at(position).unwrap_or_default().2
    }

    fn range(&self, index: usize) -> (f64, f64, NodeId) {
        let (start, _) = self.0[(index + self.0.len() - 1) % self.0.len()];
        let (end, owner) = self.0[index];
        (start, if self.0.len() == 1 { 1.0 } else { clockwise(start, end) }, owner)
    }

    /// The stretches that `next` gives to another node, each with its new owner.
    pub fn moving_to<'a>(&'a self, next: &'a Self) -> impl Iterator<Item = (f64, f64, NodeId)> {
        self.0.iter().chain(&*next.0).take_while(|_| next.count() > 0).filter_map(|&(end, _)| {
            let ((old_start, _, old), (new_start, _, new)) = (self.range_at(end)?, next.range_at(end)?);
            let span = clockwise(old_start, end).min(clockwise(new_start, end));
            (old != new).then_some((end - span, span, new))
        })
    }
}
