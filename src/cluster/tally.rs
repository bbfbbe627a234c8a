//! Counting replies against a consistency level. Reads, writes and Paxos all use this.

use smallvec::{SmallVec, smallvec};

use super::context::Context;
use super::{Failure, PlantedBug};
use crate::protocol::{self, ClusterEvent, Consistency, NodeId};
use crate::ring::{DatacenterId, Replicas, Replication, Ring};

/// So many replicas of one datacenter, or of any.
#[derive(Clone, Copy)]
struct Quota {
    datacenter: Option<DatacenterId>,
    needed: u32,
    factor: u32,
}

impl Quota {
    fn admits(&self, ring: &Ring, node: NodeId) -> bool {
        self.datacenter.is_none_or(|datacenter| datacenter == ring.datacenter_of(node))
    }

    fn count<'a>(&self, ring: &Ring, nodes: impl IntoIterator<Item = &'a NodeId>) -> u32 {
        nodes.into_iter().filter(|node| self.admits(ring, **node)).count() as u32
    }
}

#[derive(Clone)]
pub struct Tally {
    pub level: Consistency,
    quotas: SmallVec<[Quota; 2]>,
    replicas: u32,
    pub answered: Replicas,
    pub awaited: Replicas,
}

impl Tally {
    pub fn new(level: Consistency, replication: &Replication, cx: &Context) -> Self {
        use Consistency as C;
        let ring = cx.ring();
        let local = level.is_local().then(|| ring.datacenter_of(cx.id()));
        let quota = |datacenter: Option<DatacenterId>| {
            let factor = datacenter.map_or(replication.total(), |name| replication.factor_in(ring, name));
            let needed = match level {
                C::Any | C::One | C::LocalOne => 1,
                C::Two => 2,
                C::Three => 3,
                C::Quorum if cx.has(PlantedBug::QuorumOneTooSmall) => factor / 2,
                C::Quorum | C::LocalQuorum | C::EachQuorum | C::Serial | C::LocalSerial => factor / 2 + 1,
                C::All => factor,
            };
            Quota { datacenter, needed, factor }
        };
        let quotas = match replication {
            Replication::NetworkTopology(factors) if level == C::EachQuorum && replication.total() > 0 => {
                let named = factors.iter().filter(|(_, factor)| **factor > 0);
                named
                    .filter_map(|(name, _)| ring.datacenter_named(name))
                    .map(|name| quota(Some(name)))
                    .collect()
            }
            _ => smallvec![quota(local)],
        };
        Self {
            level,
            quotas,
            replicas: replication.total(),
            answered: Replicas::new(),
            awaited: Replicas::new(),
        }
    }

    /// Waits for every one of `nodes`.
    pub fn all_of(level: Consistency, nodes: &[NodeId]) -> Self {
        let count = nodes.len() as u32;
        let quotas = smallvec![Quota { datacenter: None, needed: count, factor: count }];
        Self { level, quotas, replicas: count, answered: Replicas::new(), awaited: Replicas::new() }
    }

    /// A joining replica adds to what a write needs, so that the level still holds once it has joined.
    pub fn add_pending(&mut self, ring: &Ring, pending: &[NodeId]) {
        self.replicas += pending.len() as u32;
        if self.level != Consistency::Any {
            for quota in &mut self.quotas {
                let extra = quota.count(ring, pending);
                (quota.needed, quota.factor) = (quota.needed + extra, quota.factor + extra);
            }
        }
    }

    pub fn needed(&self) -> u32 {
        self.quotas.iter().map(|quota| quota.needed).sum()
    }

    pub fn received(&self, ring: &Ring) -> u32 {
        self.quotas.iter().map(|quota| quota.count(ring, &self.answered).min(quota.needed)).sum()
    }

    pub fn would_suffice(&self, ring: &Ring, nodes: &[NodeId]) -> bool {
        self.quotas.iter().all(|quota| quota.count(ring, nodes) >= quota.needed)
    }

    /// The check that comes before anything is sent.
    pub fn require_available(&self, live: &[NodeId], cx: &mut Context) -> Result<(), Box<Failure>> {
        let ring = cx.ring();
        let Some(short) = self.quotas.iter().find(|quota| quota.count(ring, live) < quota.needed) else {
            return Ok(());
        };
        let (level, needed, alive) = (self.level, short.needed, short.count(ring, live));
        let named = short.datacenter.filter(|_| level == Consistency::EachQuorum);
        let datacenter = named.map(|name| ring.datacenters()[usize::from(name.0)].name.clone());
        cx.emit(|coordinator, _| ClusterEvent::Unavailable { coordinator, level, needed, alive });
        Err(Box::new(Failure::Unavailable { level, needed, alive, factor: short.factor, datacenter }))
    }

    /// Splits `candidates` into the first that meet the level, and the rest that could stand in.
    pub fn choose(&self, ring: &Ring, candidates: &[NodeId]) -> (Replicas, Replicas) {
        let (mut chosen, mut spare) = (Replicas::new(), Replicas::new());
        for &node in candidates {
            match self.quotas.iter().find(|quota| quota.admits(ring, node)) {
                Some(quota) if quota.count(ring, &chosen) < quota.needed => chosen.push(node),
                Some(_) => spare.push(node),
                None => {}
            }
        }
        (chosen, spare)
    }

    /// Starts to wait for `nodes`, forgetting any earlier replies.
    pub fn expect(&mut self, nodes: &[NodeId], cx: &mut Context) {
        self.answered.clear();
        self.awaited = Replicas::from_slice(nodes);
        self.report(cx);
    }

    pub fn count(&mut self, node: NodeId, cx: &mut Context) {
        if self.give_up_on(node) {
            self.answered.push(node);
            self.report(cx);
        }
    }

    /// Stops waiting for `node`. Returns whether it was awaited.
    pub fn give_up_on(&mut self, node: NodeId) -> bool {
        let place = self.awaited.iter().position(|awaited| *awaited == node);
        place.map(|place| self.awaited.remove(place)).is_some()
    }

    pub fn is_met(&self, ring: &Ring) -> bool {
        self.would_suffice(ring, &self.answered)
    }

    /// Whether the replies still awaited could meet the level.
    pub fn is_possible(&self, ring: &Ring) -> bool {
        self.quotas
            .iter()
            .all(|quota| quota.count(ring, self.answered.iter().chain(&self.awaited)) >= quota.needed)
    }

    pub fn report_timeout(&self, cx: &mut Context) {
        cx.emit(|coordinator, ring| ClusterEvent::TimedOut(self.view(coordinator, ring)));
    }

    /// The failure of a write that ran out of time.
    pub fn write_timeout(&self, kind: super::WriteType, cx: &mut Context) -> Box<Failure> {
        self.report_timeout(cx);
        let received = self.received(cx.ring());
        Box::new(Failure::WriteTimeout { level: self.level, received, needed: self.needed(), kind })
    }

    fn report(&self, cx: &mut Context) {
        cx.emit(|coordinator, ring| ClusterEvent::Counted(self.view(coordinator, ring)));
    }

    fn view(&self, coordinator: NodeId, ring: &Ring) -> protocol::Tally {
        protocol::Tally {
            coordinator,
            level: self.level,
            needed: self.needed(),
            replicas: self.replicas,
            answered: self.answered.to_vec(),
            awaited: self.awaited.to_vec(),
            met: self.is_met(ring),
        }
    }
}
