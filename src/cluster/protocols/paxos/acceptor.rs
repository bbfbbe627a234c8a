//! A replica's part in Paxos: what it has promised, accepted and seen committed for one partition.

use std::rc::Rc;

use crate::cluster::PlantedBug;
use crate::cluster::message::Reply;
use crate::data::Mutation;
use crate::protocol::{NodeId, Timestamp};
use crate::ring::PartitionKey;
use crate::schema::TableId;

/// What one run of Paxos decides on: a partition of a table.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Register {
    pub table: TableId,
    pub key: PartitionKey,
}

/// Orders the attempts. Its time is also the timestamp of what it writes.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ballot {
    pub time: Timestamp,
    pub proposer: NodeId,
}

#[derive(Clone)]
pub struct Proposal {
    pub ballot: Ballot,
    /// Empty if the condition was false, or for a read.
    pub mutation: Rc<Mutation>,
}

impl Proposal {
    pub fn register(&self) -> Register {
        Register { table: self.mutation.table.id, key: self.mutation.partition.key.clone() }
    }
}

#[derive(Clone, Default)]
pub struct Promise {
    pub accepted: Option<Proposal>,
    pub committed: Option<Proposal>,
}

/// On disk, so it outlives a crash.
#[derive(Clone, Default)]
pub struct Acceptor {
    promised: Ballot,
    seen: Promise,
}

impl Acceptor {
    pub fn prepare(&mut self, ballot: Ballot) -> Reply {
        if ballot <= self.promised {
            return Reply::Refused(self.promised);
        }
        self.promised = ballot;
        Reply::Promise(Box::new(self.seen.clone()))
    }

    pub fn propose(&mut self, proposal: Proposal, bug: Option<PlantedBug>) -> Reply {
        if proposal.ballot < self.promised && bug != Some(PlantedBug::BrokenPromise) {
            return Reply::Refused(self.promised);
        }
        self.promised = proposal.ballot;
        self.seen.accepted = Some(proposal);
        Reply::Accepted
    }

    pub fn commit(&mut self, proposal: Proposal) {
        self.promised = self.promised.max(proposal.ballot);
        self.seen.accepted.take_if(|accepted| accepted.ballot <= proposal.ballot);
        if self.seen.committed.as_ref().is_none_or(|committed| committed.ballot < proposal.ballot) {
            self.seen.committed = Some(proposal);
        }
    }
}
