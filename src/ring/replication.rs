//! Replication strategies. Each is a clockwise walk from a token, taking or passing each node.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use super::{DatacenterId, Ring, Token};
use crate::protocol::{NodeId, Verdict};

/// In the order that the walk met them.
pub type Replicas = SmallVec<[NodeId; 8]>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Replication {
    /// Each node keeps its own copy, as the `system` keyspace does.
    Local,
    Simple {
        factor: u32,
    },
    /// A factor for each named datacenter.
    NetworkTopology(BTreeMap<String, u32>),
}

/// What one datacenter still needs during a walk.
#[derive(Clone, Copy, Default)]
struct Need {
    replicas: u32,
    /// How many may share a rack with an earlier one: the factor less the racks.
    rack_repeats: u32,
}

impl Replication {
    /// The number of replicas asked for, which may be more than there are nodes.
    pub fn total(&self) -> u32 {
        match self {
            Self::Local => 1,
            Self::Simple { factor } => *factor,
            Self::NetworkTopology(factors) => factors.values().fold(0, |sum, n| sum.saturating_add(*n)),
        }
    }

    /// The factor that local consistency levels count by.
    pub fn factor_in(&self, ring: &Ring, datacenter: DatacenterId) -> u32 {
        match self {
            Self::NetworkTopology(factors) => {
                factors.get(&ring.datacenters()[usize::from(datacenter.0)].name).copied().unwrap_or(0)
            }
            _ => self.total(),
        }
    }

    pub fn replicas(&self, ring: &Ring, token: Token) -> Replicas {
        self.replicas_of_range(ring, ring.range_of(token))
    }

    pub fn replicas_of_range(&self, ring: &Ring, range: usize) -> Replicas {
        self.walk(ring, range, |_, _, _| {})
    }

    /// Walks from the end of `range`, telling `visit` what became of each token on the way.
    pub fn walk(&self, ring: &Ring, range: usize, mut visit: impl FnMut(Token, NodeId, Verdict)) -> Replicas {
        let mut needs = self.needs(ring);
        let wanted = match self {
            Self::NetworkTopology(_) => needs.iter().map(|need| need.replicas as usize).sum(),
            _ => ring.members().len().min(self.total() as usize),
        };
        let mut replicas = Replicas::new();
        let (before, after) = ring.tokens().split_at(range);
        for &(token, node) in after.iter().chain(before) {
            if replicas.len() == wanted {
                break;
            }
            let verdict = if replicas.contains(&node) {
                Some(Verdict::SameNode)
            } else {
                let need = needs.get_mut(usize::from(ring.datacenter_of(node).0));
                need.and_then(|need| need.objection(ring, node, &replicas))
            };
            if verdict.is_none() {
                replicas.push(node);
            }
            visit(token, node, verdict.unwrap_or(Verdict::Replica(replicas.len() as u32)));
        }
        replicas
    }

    /// By datacenter. Empty for a strategy that is blind to datacenters and racks.
    fn needs(&self, ring: &Ring) -> SmallVec<[Need; 4]> {
        let Self::NetworkTopology(factors) = self else { return SmallVec::new() };
        let need = |datacenter: &super::Datacenter| {
            let factor = factors.get(&datacenter.name).copied().unwrap_or(0);
            Need {
                replicas: factor.min(datacenter.node_count),
                rack_repeats: factor.saturating_sub(datacenter.rack_count),
            }
        };
        ring.datacenters().iter().map(need).collect()
    }
}

impl Need {
    /// Why `node` is passed over. If there is no reason, it is counted as taken.
    fn objection(&mut self, ring: &Ring, node: NodeId, taken: &Replicas) -> Option<Verdict> {
        if self.replicas == 0 {
            return Some(Verdict::DatacenterFull);
        }
        if taken.iter().any(|other| ring.location(*other) == ring.location(node)) {
            if self.rack_repeats == 0 {
                return Some(Verdict::RackTaken);
            }
            self.rack_repeats -= 1;
        }
        self.replicas -= 1;
        None
    }
}
