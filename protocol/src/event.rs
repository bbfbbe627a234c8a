//! What happens between nodes. Places on the ring run from 0 to 1, clockwise.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Consistency, ErrorKind, KeyLabel, NodeId, TableName};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ClusterEvent {
    /// The coordinator turned a partition key into a token.
    Hashed {
        coordinator: NodeId,
        table: TableName,
        key: KeyLabel,
        partitioner: String,
    },
    /// The clockwise walk from a token to its replicas.
    Walked {
        from: f64,
        steps: Vec<WalkStep>,
        factor: u32,
    },
    /// A scan moved on to this stretch of the ring.
    Scanning {
        coordinator: NodeId,
        from: f64,
        to: f64,
        replicas: Vec<NodeId>,
    },
    /// A message set out. It is in flight until `Delivered` or `Lost`.
    Sent(MessageView),
    Delivered(MessageView),
    Lost(MessageView, LossReason),
    /// The coordinator began to wait for replies, or counted one.
    Counted(Tally),
    /// Too few replicas are believed up, so nothing is sent.
    Unavailable {
        coordinator: NodeId,
        level: Consistency,
        needed: u32,
        alive: u32,
    },
    TimedOut(Tally),
    /// The coordinator asked one more replica, because one is slow.
    Speculated {
        coordinator: NodeId,
        replica: NodeId,
    },
    DigestMismatch {
        coordinator: NodeId,
    },
    /// The coordinator sends these replicas what they lack before it answers.
    ReadRepair {
        coordinator: NodeId,
        stale: Vec<NodeId>,
    },
    /// The replicas' indexes list different rows, so the coordinator asks all for those partitions.
    SearchesDiffer {
        coordinator: NodeId,
    },
    /// Merging left fewer rows than were asked for, so the coordinator asks for more.
    ShortRead {
        coordinator: NodeId,
    },
    HintStored {
        holder: NodeId,
        target: NodeId,
    },
    HintNotStored {
        holder: NodeId,
        target: NodeId,
        reason: NoHintReason,
    },
    HintsSent {
        holder: NodeId,
        target: NodeId,
        count: u64,
        expired: u64,
    },
    /// A round of Paxos moved on.
    Paxos {
        coordinator: NodeId,
        stage: PaxosStage,
    },
    /// The client has its answer.
    Answered {
        error: Option<ErrorKind>,
        rows: Option<u64>,
    },
    /// The driver tries again, through this coordinator and at this level.
    Retried {
        coordinator: NodeId,
        level: Consistency,
        lowered: bool,
    },
    NodeChanged {
        node: NodeId,
        change: NodeChange,
    },
    /// The failure detectors of `observers` changed their minds about `node`.
    Judged {
        node: NodeId,
        up: bool,
        observers: Vec<NodeId>,
    },
    /// A node began or finished joining, leaving or moving, or `failed` to.
    MembershipChanged {
        node: NodeId,
        membership: Membership,
        failed: bool,
    },
    /// A repair compared two replicas' Merkle trees.
    Compared(Comparison),
    StreamStarted(StreamView),
    StreamFinished {
        from: NodeId,
        to: NodeId,
        partitions: u64,
    },
    /// The network now has these sides. One side is a whole network.
    NetworkChanged {
        sides: Vec<Vec<NodeId>>,
    },
    ClusterCreated {
        nodes: u32,
        tokens: u32,
    },
    SchemaChanged {
        table: Option<TableName>,
    },
    ClockJumped {
        micros: i64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Party {
    Client,
    Node(NodeId),
}

impl fmt::Display for Party {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Client => f.write_str("the client"),
            Self::Node(node) => node.fmt(f),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MessageView {
    /// `sim drop ID` loses it.
    pub id: u64,
    pub from: Party,
    /// The same as `from` when a coordinator is itself a replica.
    pub to: Party,
    pub verb: Verb,
    pub bytes: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verb {
    Query,
    Result,
    Error,
    Write,
    /// A write that holds only tombstones.
    Delete,
    Ack,
    Failure,
    ReadData,
    ReadDigest,
    Data,
    Digest,
    ReadRepair,
    Hint,
    Truncate,
    BatchLog,
    BatchDone,
    Counter,
    Prepare,
    Promise,
    Propose,
    Accept,
    Refuse,
    Commit,
    Validate,
    Trees,
    StreamRequest,
    Stream,
    MarkRepaired,
}

impl Verb {
    /// A word for the travelling pill.
    pub fn label(self) -> &'static str {
        match self {
            Self::Query => "query",
            Self::Result => "result",
            Self::Error => "error",
            Self::Write => "write",
            Self::Delete => "delete",
            Self::Ack => "ack",
            Self::Failure => "failure",
            Self::ReadData => "read",
            Self::ReadDigest => "digest?",
            Self::Data => "data",
            Self::Digest => "digest",
            Self::ReadRepair => "repair",
            Self::Hint => "hint",
            Self::Truncate => "truncate",
            Self::BatchLog => "batch log",
            Self::BatchDone => "batch done",
            Self::Counter => "add",
            Self::Prepare => "prepare",
            Self::Promise => "promise",
            Self::Propose => "propose",
            Self::Accept => "accept",
            Self::Refuse => "refuse",
            Self::Commit => "commit",
            Self::Validate => "validate",
            Self::Trees => "trees",
            Self::StreamRequest => "stream?",
            Self::Stream => "stream",
            Self::MarkRepaired => "repaired",
        }
    }

    /// Whether this answers an earlier message.
    pub fn is_reply(self) -> bool {
        use Verb::{Accept, Ack, Data, Digest, Error, Failure, Promise, Refuse, Result, Trees};
        matches!(self, Result | Error | Ack | Failure | Data | Digest | Promise | Accept | Refuse | Trees)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LossReason {
    NodeDown,
    NetworkSplit,
    Dropped,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WalkStep {
    pub node: NodeId,
    /// The node's token that the walk met.
    pub position: f64,
    pub verdict: Verdict,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    /// Taken as the nth replica, from 1.
    Replica(u32),
    /// Another token of a node that is already a replica.
    SameNode,
    /// Its rack has a replica, and other racks have none.
    RackTaken,
    /// Its datacenter needs no more replicas.
    DatacenterFull,
}

/// Replies counted against a consistency level.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub coordinator: NodeId,
    pub level: Consistency,
    pub needed: u32,
    /// How many replicas there are, asked or not.
    pub replicas: u32,
    pub answered: Vec<NodeId>,
    pub awaited: Vec<NodeId>,
    pub met: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum NoHintReason {
    Disabled,
    WindowPassed,
    NoGrace,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PaxosStage {
    Prepare,
    /// An earlier round was left half done, and is finished first.
    FinishEarlier,
    Read,
    Propose {
        applies: bool,
    },
    Commit,
    /// A higher ballot got there first.
    Contended,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum NodeChange {
    Stopped,
    Crashed,
    Started,
    Wiped,
    Slowed { micros: i64 },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Membership {
    /// It gets writes for the ranges that it is taking on, and serves no reads.
    Joining,
    #[default]
    Normal,
    Moving,
    Leaving,
    /// No longer part of the cluster. Its number is never used again.
    Left,
}

/// Two replicas' Merkle trees of one range: the first range that differs, if any does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    pub table: TableName,
    pub nodes: [NodeId; 2],
    pub arc: (f64, f64),
    /// Each tree's top levels, root first and level by level, so that node `i` has the children
    /// `2i + 1` and `2i + 2`. A hash of 0 means no data.
    pub hashes: [Vec<u64>; 2],
    /// Over all the ranges compared.
    pub leaves: u64,
    pub differing_leaves: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StreamView {
    pub from: NodeId,
    pub to: NodeId,
    pub table: TableName,
    /// The first of the arcs that are sent. One may wrap past 1.
    pub arcs: Vec<(f64, f64)>,
}
