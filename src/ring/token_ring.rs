//! The ring: every node's tokens in order, and where each node stands.

use super::{KeyRange, Partitioner, Replication, RingPosition, Token, TokenRange};
use crate::protocol::NodeId;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub datacenter: String,
    pub rack: String,
}

/// An index into [`Ring::datacenters`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DatacenterId(pub u16);

#[derive(Clone, Debug)]
pub struct Datacenter {
    pub name: String,
    /// Of the nodes that own tokens.
    pub(super) node_count: u32,
    pub(super) rack_count: u32,
}

#[derive(Clone, Debug)]
pub struct Ring {
    pub partitioner: Partitioner,
    tokens: Vec<(Token, NodeId)>,
    /// By node index. A node that is joining or has left has a location and no tokens.
    locations: Vec<(DatacenterId, Location)>,
    datacenters: Vec<Datacenter>,
    members: Vec<NodeId>,
}

impl Ring {
    /// `tokens` must be distinct, and there must be at least one.
    pub fn new(partitioner: Partitioner, locations: Vec<Location>, mut tokens: Vec<(Token, NodeId)>) -> Self {
        tokens.sort_unstable();
        let mut members: Vec<NodeId> = tokens.iter().map(|(_, node)| *node).collect();
        members.sort_unstable();
        members.dedup();

        let mut datacenters: Vec<Datacenter> = Vec::new();
        let mut placed = Vec::new();
        for location in &locations {
            let known = datacenters.iter().position(|known| known.name == location.datacenter);
            placed.push((DatacenterId(known.unwrap_or(datacenters.len()) as u16), location.clone()));
            if known.is_none() {
                let here = members.iter().map(|node| &locations[node.index()]);
                let mut racks: Vec<&str> =
                    here.filter(|at| at.datacenter == location.datacenter).map(|at| &*at.rack).collect();
                let node_count = racks.len() as u32;
                racks.sort_unstable();
                racks.dedup();
                let name = location.datacenter.clone();
                datacenters.push(Datacenter { name, node_count, rack_count: racks.len() as u32 });
            }
        }
        Self { partitioner, tokens, locations: placed, datacenters, members }
    }

    pub fn tokens(&self) -> &[(Token, NodeId)] {
        &self.tokens
    }

    pub fn tokens_of(&self, node: NodeId) -> impl Iterator<Item = Token> {
        self.tokens.iter().filter(move |(_, owner)| *owner == node).map(|(token, _)| *token)
    }

    /// The nodes that own tokens.
    pub fn members(&self) -> &[NodeId] {
        &self.members
    }

    pub fn datacenters(&self) -> &[Datacenter] {
        &self.datacenters
    }

    pub fn datacenter_named(&self, name: &str) -> Option<DatacenterId> {
        self.datacenters.iter().position(|known| known.name == name).map(|index| DatacenterId(index as u16))
    }

    pub fn datacenter_of(&self, node: NodeId) -> DatacenterId {
        self.locations[node.index()].0
    }

    pub fn location(&self, node: NodeId) -> &Location {
        &self.locations[node.index()].1
    }

    /// Whether all nodes share one rack, so that none is nearer than another.
    pub fn is_flat(&self) -> bool {
        matches!(&*self.datacenters, [only] if only.rack_count == 1)
    }

    /// The range that holds `token`. Range `i` is (token `i - 1`, token `i`], and range 0 wraps.
    pub fn range_of(&self, token: Token) -> usize {
        let index = self.tokens.partition_point(|(own, _)| *own < token);
        if index == self.tokens.len() { 0 } else { index }
    }

    pub fn range(&self, index: usize) -> TokenRange {
        let before = index.checked_sub(1).unwrap_or(self.tokens.len() - 1);
        TokenRange { start: self.tokens[before].0, end: self.tokens[index].0 }
    }

    /// The ranges that the tokens of one datacenter's nodes would close on a ring of their own.
    pub fn local_ranges(&self) -> impl Iterator<Item = (TokenRange, NodeId)> {
        let place = |node: &NodeId| usize::from(self.datacenter_of(*node).0);
        let mut previous = vec![self.tokens[0].0; self.datacenters.len()];
        self.tokens.iter().for_each(|(token, node)| previous[place(node)] = *token);
        self.tokens.iter().map(move |(end, node)| {
            (TokenRange { start: std::mem::replace(&mut previous[place(node)], *end), end: *end }, *node)
        })
    }

    /// The range that starts at or runs over `from`, and its keys from there on without wrapping.
    pub fn stretch_from(&self, from: &RingPosition) -> (usize, KeyRange) {
        let index = self.tokens.partition_point(|(own, _)| RingPosition::AfterToken(*own) <= *from);
        match self.tokens.get(index) {
            Some((end, _)) => (index, KeyRange { start: from.clone(), end: RingPosition::AfterToken(*end) }),
            None => (0, KeyRange { start: from.clone(), end: RingPosition::END }),
        }
    }

    /// By node index: the part of the ring that each node holds a replica of.
    pub fn effective_shares(&self, replication: &Replication) -> Vec<f64> {
        let mut shares = vec![0.0; self.locations.len()];
        for index in 0..self.tokens.len() {
            for node in replication.replicas_of_range(self, index) {
                shares[node.index()] += self.range(index).width(self.partitioner);
            }
        }
        shares
    }

    /// By node index: the part of its datacenter's ring that each node's own tokens close.
    pub fn primary_shares(&self) -> Vec<f64> {
        let mut shares = vec![0.0; self.locations.len()];
        self.local_ranges().for_each(|(range, node)| shares[node.index()] += range.width(self.partitioner));
        shares
    }

    /// This ring with one more node, which has no tokens yet.
    #[must_use]
    pub fn with_newcomer(&self, location: Location) -> Self {
        let locations = self.locations.iter().map(|(_, at)| at.clone()).chain([location]);
        Self::new(self.partitioner, locations.collect(), self.tokens.clone())
    }

    /// This ring with `leaver`'s tokens gone and `gained` added.
    #[must_use]
    pub fn rearranged(
        &self,
        leaver: Option<NodeId>,
        gained: impl IntoIterator<Item = (Token, NodeId)>,
    ) -> Self {
        let kept = self.tokens.iter().copied().filter(|(_, node)| Some(*node) != leaver);
        Self::new(
            self.partitioner,
            self.locations.iter().map(|(_, at)| at.clone()).collect(),
            kept.chain(gained).collect(),
        )
    }
}
