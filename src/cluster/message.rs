//! What travels between the client and the nodes.

use std::rc::Rc;

use super::protocols::paxos::{Ballot, Promise, Proposal, Register};
use super::protocols::repair::MerkleTree;
use super::protocols::stream::Transfer;
use super::request::{Answer, Operation, Request, Response, Ticket};
use super::task::Address;
use crate::data::{Mutation, Partition, ReadCommand, ReadResponse, ReadWindow};
use crate::error::Error;
use crate::protocol::{Consistency, MessageView, Party, Timestamp, Verb};
use crate::ring::TokenRange;
use crate::schema::{Table, TableId};

#[derive(Clone)]
pub struct Envelope {
    pub id: u64,
    pub from: Party,
    pub to: Party,
    pub sent: Timestamp,
    pub body: Body,
}

#[derive(Clone)]
pub enum Body {
    Query(Ticket, Request),
    Answer(Ticket, Answer),
    /// From a task to a replica.
    Call(Address, Call),
    /// From a replica back to the task.
    Reply(Address, Reply),
}

#[derive(Clone)]
pub enum Call {
    Write(Rc<Mutation>),
    Read {
        command: Rc<ReadCommand>,
        window: Rc<ReadWindow>,
        digest: bool,
    },
    ReadRepair(Rc<Mutation>),
    Hints(Vec<Rc<Mutation>>),
    Truncate(TableId),
    LogBatch {
        id: u64,
        mutations: Rc<[Rc<Mutation>]>,
    },
    ForgetBatch {
        id: u64,
    },
    /// Asks a replica to lead a counter update.
    LeadCounter {
        deltas: Rc<Mutation>,
        level: Consistency,
    },
    Prepare(Register, Ballot),
    Propose(Proposal),
    Commit(Proposal),
    /// Asks for a Merkle tree of each range.
    Validate {
        table: Rc<Table>,
        ranges: Rc<[TokenRange]>,
        incremental: bool,
    },
    /// Asks a node to stream some of its data to another.
    SendRanges(Rc<Transfer>),
    Stream {
        table: Rc<Table>,
        partitions: Vec<Partition>,
    },
    MarkRepaired {
        table: TableId,
        ranges: Rc<[TokenRange]>,
    },
}

#[derive(Clone)]
pub enum Reply {
    Ack,
    Failed(Error),
    /// A replica's version of the data, or only its digest beside the counts.
    Read {
        response: Box<ReadResponse>,
        digest: Option<u64>,
    },
    Promise(Box<Promise>),
    Accepted,
    /// The replica has promised this higher ballot.
    Refused(Ballot),
    Trees(Vec<MerkleTree>),
    /// The outcome of a task that the call started on the other node.
    Relayed(Answer),
}

impl Call {
    /// Whether it carries data for a replica to store.
    pub fn is_write(&self) -> bool {
        matches!(
            self,
            Self::Write(_)
                | Self::ReadRepair(_)
                | Self::Hints(_)
                | Self::LeadCounter { .. }
                | Self::Commit(_)
        )
    }
}

impl Envelope {
    pub fn view(&self) -> MessageView {
        self.body.view(self.id, self.from, self.to)
    }
}

impl Body {
    #[cold]
    pub fn view(&self, id: u64, from: Party, to: Party) -> MessageView {
        MessageView { id, from, to, verb: self.verb(), bytes: self.bytes() }
    }

    fn verb(&self) -> Verb {
        match self {
            Self::Query(..) => Verb::Query,
            Self::Answer(_, Ok(_)) => Verb::Result,
            Self::Answer(_, Err(_)) => Verb::Error,
            Self::Call(_, call) => match call {
                Call::Write(mutation) if only_deletes(&mutation.partition) => Verb::Delete,
                Call::Write(_) => Verb::Write,
                Call::Read { digest: true, .. } => Verb::ReadDigest,
                Call::Read { .. } => Verb::ReadData,
                Call::ReadRepair(_) => Verb::ReadRepair,
                Call::Hints(_) => Verb::Hint,
                Call::Truncate(_) => Verb::Truncate,
                Call::LogBatch { .. } => Verb::BatchLog,
                Call::ForgetBatch { .. } => Verb::BatchDone,
                Call::LeadCounter { .. } => Verb::Counter,
                Call::Prepare(..) => Verb::Prepare,
                Call::Propose(_) => Verb::Propose,
                Call::Commit(_) => Verb::Commit,
                Call::Validate { .. } => Verb::Validate,
                Call::SendRanges(_) => Verb::StreamRequest,
                Call::Stream { .. } => Verb::Stream,
                Call::MarkRepaired { .. } => Verb::MarkRepaired,
            },
            Self::Reply(_, reply) => match reply {
                Reply::Ack | Reply::Relayed(Ok(_)) => Verb::Ack,
                Reply::Failed(_) | Reply::Relayed(Err(_)) => Verb::Failure,
                Reply::Read { digest: Some(_), .. } => Verb::Digest,
                Reply::Read { .. } => Verb::Data,
                Reply::Promise(_) => Verb::Promise,
                Reply::Trees(_) => Verb::Trees,
                Reply::Accepted => Verb::Accept,
                Reply::Refused(_) => Verb::Refuse,
            },
        }
    }

    /// The keys, cells and tombstones that it carries, without any framing.
    fn bytes(&self) -> u64 {
        const MD5_BYTES: u64 = 16;
        let size = |partition: &Partition| partition.key.bytes.len() as u64 + partition.data_size();
        let total = |mutations: &[Rc<Mutation>]| mutations.iter().map(|each| size(&each.partition)).sum();
        match self {
            Self::Query(_, Request { operation: Operation::Write(mutation), .. })
            | Self::Call(
                _,
                Call::Write(mutation)
                | Call::ReadRepair(mutation)
                | Call::LeadCounter { deltas: mutation, .. }
                | Call::Propose(Proposal { mutation, .. })
                | Call::Commit(Proposal { mutation, .. }),
            ) => size(&mutation.partition),
            Self::Query(_, Request { operation: Operation::Batch { mutations, .. }, .. })
            | Self::Call(_, Call::LogBatch { mutations, .. }) => total(mutations),
            Self::Call(_, Call::Hints(mutations)) => total(mutations),
            Self::Call(_, Call::Stream { partitions, .. }) => partitions.iter().map(size).sum(),
            Self::Reply(_, Reply::Read { digest: Some(_), .. }) => MD5_BYTES,
            Self::Reply(_, Reply::Read { response, .. }) => response.partitions.iter().map(size).sum(),
            Self::Answer(_, Ok(Response::Page(page))) => page.partitions.iter().map(size).sum(),
            _ => 0,
        }
    }
}

fn only_deletes(partition: &Partition) -> bool {
    partition.stamps().all(|(_, life)| matches!(life, crate::data::Life::Deleted { .. }))
}
