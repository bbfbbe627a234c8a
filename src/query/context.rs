//! What a statement is planned against.

use uuid::Uuid;

use crate::Rng;
use crate::error::{Error, Result};
use crate::protocol::{Consistency, NodeId, Timestamp};
use crate::ring::{Partitioner, Token};
use crate::schema::Schema;
use crate::settings::Settings;

pub struct Context<'a> {
    pub schema: &'a Schema,
    /// The keyspace chosen with `USE`.
    pub keyspace: Option<&'a str>,
    pub settings: &'a Settings,
    pub partitioner: Partitioner,
    /// The coordinator's clock, and the timestamp of a write that names none.
    pub now: Timestamp,
    pub rng: &'a mut Rng,
    /// The time in the last timeuuid given out, so that the next one is later.
    pub uuid_clock: &'a mut i64,
    pub paged: bool,
    pub page_size: u32,
    pub consistency: Consistency,
    pub cluster: &'a dyn ClusterInfo,
    /// Cassandra's warnings to the client.
    pub warnings: &'a mut Vec<String>,
    /// Ringlab's own remarks.
    pub notes: &'a mut Vec<String>,
    /// Cassandra calls functions only once it has checked the whole statement, so the failure of one
    /// waits here, and a made-up value stands in for its result.
    pub failed_call: Option<Error>,
}

impl Context<'_> {
    pub(super) fn check_calls(&mut self) -> Result<()> {
        self.failed_call.take().map_or(Ok(()), Err)
    }
}

/// What the system tables and the checks on replication need to know of the cluster.
pub trait ClusterInfo {
    fn nodes(&self) -> Vec<NodeInfo>;
    fn coordinator(&self) -> NodeId;
}

#[derive(Clone, Debug)]
pub struct NodeInfo {
    pub id: NodeId,
    pub datacenter: String,
    pub rack: String,
    pub host_id: Uuid,
    pub tokens: Vec<Token>,
}
