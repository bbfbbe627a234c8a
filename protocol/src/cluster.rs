//! The cluster as the ring picture needs it. Places on the ring run from 0 to 1, clockwise.

use serde::{Deserialize, Serialize};

use crate::{Consistency, KeyLabel, LossReason, MessageView, NodeId, TableName, Tally, Timestamp, WalkStep};

pub const MOST_TRACED: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ClusterView {
    /// As `sim cluster --partitioner` takes it.
    pub partitioner: String,
    pub nodes: Vec<NodeView>,
    /// Every token in ring order. A node owns the range that ends at its token.
    pub tokens: Vec<(f32, NodeId)>,
    /// The tokens as they will be, while a node joins, leaves or moves. Otherwise empty.
    pub next_tokens: Vec<(f32, NodeId)>,
    pub tables: Vec<TableView>,
    pub keyspace: Option<String>,
    pub consistency: Consistency,
    /// The watched table's partitions on the ring.
    pub data: RingData,
    /// The key of `Watch::key`, and its replicas in walk order.
    pub followed: Option<(KeyLabel, Vec<NodeId>)>,
    pub in_flight: Vec<MessageView>,
    /// The request of the latest command, as far as it has got, if it was played step by step.
    pub request: Option<RequestView>,
    /// The latest command's last Merkle trees that differed, or else its last.
    pub comparison: Option<crate::Comparison>,
    /// The streams that are under way.
    pub streams: Vec<crate::StreamView>,
    pub spreads: Vec<Spread>,
}

/// Where one partitioner would put the watched table's partitions, copies aside.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spread {
    pub partitioner: String,
    /// The cluster's own for its partitioner; for another, one evenly spaced token a node.
    pub tokens: Vec<(f32, NodeId)>,
    /// By node index.
    pub partitions: Vec<u32>,
    /// By equal arc of the ring.
    pub density: Vec<u32>,
    /// False if only the first 100,000 partitions were counted.
    pub complete: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct NodeView {
    pub id: NodeId,
    pub datacenter: String,
    pub rack: String,
    pub running: bool,
    pub membership: crate::Membership,
    /// The running nodes that believe this one is down.
    pub doubted_by: Vec<NodeId>,
    /// Which side of a network split it is on; 0 for all when there is none.
    pub side: u16,
    /// Added to each message that it gets.
    pub delay_micros: i64,
    /// It looks well, but all such calls to it are lost.
    pub loses_writes: bool,
    pub loses_reads: bool,
    /// How far ahead its clock is.
    pub skew_micros: i64,
    pub token_count: u32,
    pub first_token: String,
    /// The part of its datacenter's ring that its own tokens close, from 0 to 1.
    pub share: f64,
    /// The part of the watched table's ring that it holds a replica of.
    pub effective_share: f64,
    /// The watched table in its memtables and SSTables.
    pub table_bytes: u64,
    /// Reads and writes served as a replica.
    pub requests: u64,
    /// The hints that it holds, by target.
    pub hints: Vec<(NodeId, u64)>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TableView {
    pub name: TableName,
    /// The name as CQL needs it, qualified and quoted.
    pub cql_name: String,
    pub replication_factor: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum RingData {
    Keys(Vec<KeyDot>),
    /// Too many to name: the partitions in each of a number of equal arcs.
    Density(Vec<u32>),
}

impl Default for RingData {
    fn default() -> Self {
        Self::Keys(Vec::new())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KeyDot {
    pub key: KeyLabel,
    /// Its first replica.
    pub owner: NodeId,
    /// Nothing live is left in it.
    pub dead: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RequestView {
    pub coordinator: Option<NodeId>,
    pub key: Option<KeyLabel>,
    pub walk: Vec<WalkStep>,
    /// The stretch that a scan is at.
    pub scanning: Option<(f64, f64)>,
    pub tally: Option<Tally>,
    /// Its first [`MOST_TRACED`] messages in the order sent, for a sequence diagram.
    pub messages: Vec<TracedMessage>,
    pub answered: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TracedMessage {
    pub message: MessageView,
    pub sent: Timestamp,
    /// When it arrived or was lost.
    pub ended: Option<Timestamp>,
    pub lost: Option<LossReason>,
}

/// A name as one word of a `sim` or `nodetool` command, whatever it holds but line breaks.
pub fn shell_word(name: &str) -> String {
    if !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.:,".contains(&byte)) {
        return name.to_owned();
    }
    format!("'{}'", name.replace('\'', r#"'"'"'"#))
}
