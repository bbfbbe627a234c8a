//! The shape of a new cluster.

use crate::Rng;
use crate::error::{Error, Result};
use crate::limits;
use crate::protocol::NodeId;
use crate::ring::allocate::{self, Allocation};
use crate::ring::{Location, Partitioner, Ring, Token};

#[derive(Clone, Debug)]
pub struct Design {
    /// Names and node counts.
    pub datacenters: Vec<(String, u32)>,
    /// In each datacenter. Nodes are dealt out to them in turn.
    pub racks: u32,
    pub tokens_per_node: u32,
    pub partitioner: Partitioner,
    pub allocation: Allocation,
    /// One for each node, in place of allocated tokens.
    pub initial_tokens: Vec<Token>,
}

impl Design {
    pub fn with_nodes(nodes: u32) -> Self {
        Self {
            datacenters: vec![("datacenter1".to_owned(), nodes)],
            racks: 1,
            tokens_per_node: 1,
            partitioner: Partitioner::Murmur3,
            allocation: Allocation::Balanced,
            initial_tokens: Vec::new(),
        }
    }

    pub(super) fn build(&self, rng: &mut Rng) -> Result<Ring> {
        self.check()?;
        let (mut locations, mut groups) = (Vec::new(), Vec::new());
        for (datacenter, count) in &self.datacenters {
            groups.push((0..*count).map(|n| NodeId((locations.len() as u32 + n) as u16)).collect::<Vec<_>>());
            let rack = |n: u32| format!("rack{}", n % self.racks + 1);
            locations.extend((0..*count).map(|n| Location { datacenter: datacenter.clone(), rack: rack(n) }));
        }
        let tokens = if self.initial_tokens.is_empty() {
            allocate::tokens(self.partitioner, &groups, self.tokens_per_node, self.allocation, rng)
        } else {
            self.initial_tokens.iter().copied().zip(groups.concat()).collect()
        };
        Ok(Ring::new(self.partitioner, locations, tokens))
    }

    fn check(&self) -> Result<()> {
        let nodes: u64 = self.datacenters.iter().map(|(_, count)| u64::from(*count)).sum();
        limits::NODES.check(nodes)?;
        limits::TOKENS.check(self.tokens_per_node)?;
        if self.racks == 0
            || self.tokens_per_node == 0
            || self.datacenters.iter().any(|(_, count)| *count == 0)
        {
            return Err(Error::shell("The numbers of nodes, racks and tokens must be at least 1"));
        }
        if self.partitioner == Partitioner::Toy && nodes * u64::from(self.tokens_per_node) > 100 {
            return Err(Error::shell("The toy partitioner has only 100 tokens to share among the nodes"));
        }
        if let Some((name, _)) = first_repeat(&self.datacenters, |a, b| a.0 == b.0) {
            return Err(Error::shell(format!("The datacenter {name} is named twice")));
        }
        if let Some(token) = first_repeat(&self.initial_tokens, Token::eq) {
            return Err(Error::shell(format!(
                "Two nodes cannot share the token {}",
                self.partitioner.print(*token)
            )));
        }
        if !self.initial_tokens.is_empty()
            && (self.initial_tokens.len() as u64 != nodes || self.tokens_per_node != 1)
        {
            return Err(Error::shell(format!(
                "--initial-tokens needs one token for each of the {nodes} nodes"
            )));
        }
        Ok(())
    }
}

fn first_repeat<T>(items: &[T], same: impl Fn(&T, &T) -> bool) -> Option<&T> {
    items
        .iter()
        .enumerate()
        .find(|(i, item)| items[..*i].iter().any(|earlier| same(earlier, item)))
        .map(|(_, item)| item)
}
