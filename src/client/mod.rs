//! The driver: the part of an application that picks a coordinator, fetches pages and retries.
//!
//! Left out: connection pools, and speculative executions. The driver knows at once which nodes
//! take connections, and writes carry the coordinator's clock rather than the client's.

mod exchange;
mod retry;

use std::collections::BTreeMap;

pub use exchange::Exchange;
pub use retry::RetryPolicy;

use crate::Rng;
use crate::cluster::{Failure, Operation, Request, World};
use crate::cql::ast::Statement;
use crate::error::{Error, Result};
use crate::protocol::{Consistency, ErrorKind, NodeId, Timestamp};
use crate::query::{self, Plan};
use crate::schema::TableId;

/// cqlsh's page size.
pub const DEFAULT_PAGE_SIZE: u32 = 100;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Routing {
    /// Each node of the local datacenter in turn.
    #[default]
    RoundRobin,
    /// A replica of the partition, which saves a hop.
    TokenAware,
}

#[derive(Clone)]
pub struct Driver {
    pub keyspace: Option<String>,
    pub level: Consistency,
    pub serial_level: Consistency,
    /// `None` turns paging off.
    pub page_size: Option<u32>,
    /// The one node that every request goes to, if any.
    pub pinned: Option<NodeId>,
    pub routing: Routing,
    pub retry: RetryPolicy,
    /// For each table, the most partitions that one query has named. The modeling lab advises on it.
    pub widest_in: BTreeMap<TableId, u64>,
    /// For `uuid()`, `now()` and routing.
    rng: Rng,
    turn: usize,
    uuid_clock: i64,
    last_reading: Timestamp,
}

/// What Cassandra and Ringlab have to say about a statement besides its answer.
#[derive(Clone, Debug, Default)]
pub struct Remarks {
    pub warnings: Vec<String>,
    pub notes: Vec<String>,
}

impl Driver {
    pub fn new(seed: u64) -> Self {
        Self {
            keyspace: None,
            level: Consistency::One,
            serial_level: Consistency::Serial,
            page_size: Some(DEFAULT_PAGE_SIZE),
            pinned: None,
            routing: Routing::default(),
            retry: RetryPolicy::default(),
            widest_in: BTreeMap::new(),
            rng: Rng::with_seed(!seed),
            turn: 0,
            uuid_clock: 0,
            last_reading: Timestamp::default(),
        }
    }

    /// The same client options, connected to a new cluster.
    #[must_use]
    pub fn reconnected(&self, seed: u64) -> Self {
        let Self { level, serial_level, page_size, routing, retry, .. } = *self;
        Self { level, serial_level, page_size, routing, retry, ..Self::new(seed) }
    }

    /// Checks a statement as the next coordinator would. System tables are those of the first
    /// running node, as with a driver's control connection.
    pub fn plan(&mut self, statement: &Statement, world: &World, remarks: &mut Remarks) -> Result<Plan> {
        let coordinator = self.next_in_turn(world)?.1;
        let now = self.timestamp(world, coordinator);
        let control = self.pinned.or_else(|| world.running_nodes().next()).unwrap_or(coordinator);
        let mut cx = query::Context {
            schema: world.schema(),
            keyspace: self.keyspace.as_deref(),
            settings: &world.settings,
            partitioner: world.ring().partitioner,
            now,
            rng: &mut self.rng,
            uuid_clock: &mut self.uuid_clock,
            paged: self.page_size.is_some(),
            page_size: self.page_size.unwrap_or(u32::MAX),
            consistency: self.level,
            cluster: &world.seen_from(control),
            warnings: &mut remarks.warnings,
            notes: &mut remarks.notes,
            failed_call: None,
        };
        query::plan(statement, &mut cx)
    }

    /// A reading of the coordinator's clock. Two statements sent in the same instant still differ.
    pub fn timestamp(&mut self, world: &World, coordinator: NodeId) -> Timestamp {
        self.last_reading = world.now().max(self.last_reading.plus_micros(1));
        self.last_reading.plus_micros(world.node(coordinator).skew_micros)
    }

    pub fn request(&self, operation: Operation) -> Request {
        Request { operation, level: self.level, serial_level: self.serial_level }
    }

    /// Picks the coordinator for an operation, and passes the turn on.
    fn route(&mut self, operation: &Operation, world: &World) -> Result<NodeId> {
        let (turn, next) = self.next_in_turn(world)?;
        self.turn = turn + 1;
        let aware = self.pinned.is_none() && self.routing == Routing::TokenAware;
        let Some((table, key)) = operation.routing_key().filter(|_| aware) else { return Ok(next) };
        let ring = world.ring();
        let mut replicas = world.keyspace_of(table)?.replication.replicas(ring, key.token);
        replicas.retain(|node| {
            world.node(*node).running && ring.datacenter_of(*node) == ring.datacenter_of(next)
        });
        Ok(replicas.get(self.rng.u32(..(replicas.len() as u32).max(1)) as usize).copied().unwrap_or(next))
    }

    /// The first datacenter is the local one. The others serve only when all of it is down.
    pub fn next_in_turn(&self, world: &World) -> Result<(usize, NodeId)> {
        if let Some(node) = self.pinned {
            return if world.node(node).running {
                Ok((self.turn, node))
            } else {
                Err(Failure::Unreachable(node).into_error())
            };
        }
        let (ring, members) = (world.ring(), world.ring().members());
        let mut running = (self.turn..members.len())
            .chain(0..self.turn.min(members.len()))
            .map(|turn| (turn, members[turn]))
            .filter(|(_, node)| world.node(*node).running);
        let local =
            running.clone().find(|(_, node)| ring.datacenter_of(*node) == ring.datacenter_of(members[0]));
        local.or_else(|| running.next()).ok_or_else(|| {
            Error::new(ErrorKind::NoHostAvailable, "Unable to complete the operation against any hosts")
                .hint("Every node is down. `sim start node1` starts one.")
        })
    }
}
