//! One node: its storage, its clock, and what it believes about the others.

use std::collections::BTreeMap;

use uuid::Uuid;

use super::protocols::batch::LoggedBatch;
use super::protocols::hints::Hints;
use super::protocols::paxos::{Acceptor, Register};
use crate::Rng;
use crate::protocol::{Membership, NodeId, Timestamp};
use crate::storage::Store;

#[derive(Clone)]
pub struct Node {
    pub id: NodeId,
    pub host_id: Uuid,
    pub store: Store,
    pub running: bool,
    pub membership: Membership,
    pub started: Timestamp,
    /// How far ahead its clock is.
    pub skew_micros: i64,
    /// Added to every message that it gets.
    pub delay_micros: i64,
    /// Nodes on different sides of a network split cannot reach each other.
    pub side: u16,
    /// Reads and writes served as a replica.
    pub served: u64,
    /// Calls that waited so long for their turn that the coordinator had given up.
    pub shed: u64,
    pub hints: Hints,
    /// `nodetool disablehandoff` turns this off.
    pub stores_hints: bool,
    pub planted_bug: Option<PlantedBug>,
    pub(super) peers: Vec<Peer>,
    pub(super) busy_until: Timestamp,
    pub(super) batch_log: BTreeMap<u64, LoggedBatch>,
    pub(super) paxos: BTreeMap<Register, Acceptor>,
    pub(super) last_ballot: Timestamp,
}

/// A mistake in a protocol, which the tests plant to show that their checks find it. No command does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlantedBug {
    QuorumOneTooSmall,
    /// A Paxos acceptor takes a proposal below the ballot that it promised.
    BrokenPromise,
    /// Of two replicas that differ, only one streams to the other.
    OneWayRepair,
}

/// What a node's failure detector holds about another node.
#[derive(Clone, Copy, Default)]
pub(super) struct Peer {
    /// When it was marked down, if it is believed down.
    pub down_since: Option<Timestamp>,
    /// When the belief will flip, unless things change first.
    pub flips_at: Option<Timestamp>,
}

impl Node {
    pub(super) fn new(id: NodeId, cluster_size: usize, now: Timestamp, rng: &mut Rng) -> Self {
        Self {
            id,
            host_id: uuid::Builder::from_random_bytes(rng.u128(..).to_be_bytes()).into_uuid(),
            store: Store::new(id),
            running: true,
            membership: Membership::Normal,
            started: now,
            skew_micros: 0,
            delay_micros: 0,
            side: 0,
            served: 0,
            shed: 0,
            hints: Hints::default(),
            stores_hints: true,
            planted_bug: None,
            peers: vec![Peer::default(); cluster_size],
            busy_until: now,
            batch_log: BTreeMap::new(),
            paxos: BTreeMap::new(),
            last_ballot: Timestamp::default(),
        }
    }

    pub fn believes_up(&self, other: NodeId) -> bool {
        self.marked_down(other).is_none()
    }

    pub fn marked_down(&self, other: NodeId) -> Option<Timestamp> {
        self.peers[other.index()].down_since
    }
}
