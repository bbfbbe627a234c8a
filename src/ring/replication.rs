//! Replication strategies.

use std::collections::BTreeMap;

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

impl Replication {
    /// The number of replicas asked for, which may be more than there are nodes.
    pub fn total(&self) -> u32 {
        match self {
            Self::Local => 1,
            Self::Simple { factor } => *factor,
            Self::NetworkTopology(factors) => factors.values().fold(0, |sum, n| sum.saturating_add(*n)),
        }
    }
}
