//! The whole simulated cluster, and the loop that moves it.

use std::collections::VecDeque;
use std::rc::Rc;

use super::message::Body;
use super::network::Network;
use super::queue::{Entry, Queue, Urgency};
use super::request::{Answer, Request, Response, Ticket};
use super::task::{Caller, Protocol, Signal, Tasks};
use super::topology::RingChange;
use super::{Design, Failure, Meter, Node};
use crate::Rng;
use crate::error::{Error, Result};
use crate::protocol::{ClusterEvent, Event, NodeId, Party, Timestamp};
use crate::query::system::schema_version;
use crate::query::{ClusterInfo, NodeInfo};
use crate::ring::Ring;
use crate::schema::{Keyspace, Schema, Table, TableId};
use crate::settings::Settings;
use crate::storage::sstable::Shelf;
use crate::storage::{self, Store};

#[derive(Clone)]
pub struct World {
    pub settings: Settings,
    /// Where events go while somebody watches. Watching never changes what happens.
    pub events: Option<Vec<Event>>,
    pub meter: Meter,
    now: Timestamp,
    schema: Schema,
    /// The tables of the schema, by id.
    tables: Rc<[(Rc<Keyspace>, Rc<Table>)]>,
    pub(super) ring: Rc<Ring>,
    pub(super) change: Option<RingChange>,
    pub(super) nodes: Vec<Node>,
    pub(super) queue: Queue,
    pub(super) network: Network,
    pub(super) tasks: Tasks,
    pub(super) protocol_rng: Rng,
    tickets_issued: u64,
    shelf: Shelf,
    /// Answers that have reached the client.
    pub(super) inbox: VecDeque<(Ticket, Answer)>,
}

impl World {
    pub fn new(design: &Design, settings: Settings, now: Timestamp, seed: u64) -> Result<Self> {
        // A stream for each purpose, so that one more draw for one never shifts another.
        let mut seeds = Rng::with_seed(seed);
        let ring = design.build(&mut seeds.fork())?;
        let mut identities = seeds.fork();
        let size = ring.members().len();
        Ok(Self {
            settings,
            events: None,
            meter: Meter::default(),
            now,
            schema: Schema::default(),
            tables: Rc::new([]),
            nodes: ring.members().iter().map(|id| Node::new(*id, size, now, &mut identities)).collect(),
            ring: Rc::new(ring),
            change: None,
            queue: Queue::default(),
            network: Network::new(seeds.fork()),
            tasks: Tasks::default(),
            protocol_rng: seeds.fork(),
            tickets_issued: 0,
            shelf: Shelf::default(),
            inbox: VecDeque::new(),
        })
    }

    pub fn now(&self) -> Timestamp {
        self.now
    }

    pub fn clock_of(&self, node: NodeId) -> Timestamp {
        self.now.plus_micros(self.node(node).skew_micros)
    }

    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    pub fn ring(&self) -> &Ring {
        &self.ring
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }

    pub fn node_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id.index()]
    }

    pub fn running_nodes(&self) -> impl Iterator<Item = NodeId> + Clone {
        self.nodes.iter().filter(|node| node.running).map(|node| node.id)
    }

    /// A table and its keyspace as they are now, unless it has been dropped.
    pub(super) fn current(&self, id: TableId) -> Option<&(Rc<Keyspace>, Rc<Table>)> {
        self.tables.binary_search_by_key(&id, |(_, table)| table.id).ok().map(|place| &self.tables[place])
    }

    pub fn keyspace_of(&self, table: &Table) -> Result<&Rc<Keyspace>> {
        if let Some((keyspace, _)) = self.current(table.id) {
            return Ok(keyspace);
        }
        let missing = || Error::invalid(format!("keyspace {} does not exist", table.keyspace));
        self.schema.keyspace(&table.keyspace).ok_or_else(missing)
    }

    /// A fingerprint of the clock, the schema, the traffic so far, and all that the nodes hold.
    pub fn state_hash(&self) -> u64 {
        let whole = [self.now.0 as u64, self.messages_sent(), schema_version(&self.schema).as_u64_pair().0];
        let nodes = self.nodes.iter().flat_map(|node| {
            let hints = node.hints.counts().iter().map(|(_, count)| count).sum();
            [node.store.state_hash(), node.running.into(), node.served, hints]
        });
        crate::ring::murmur3(&whole.into_iter().chain(nodes).flat_map(u64::to_le_bytes).collect::<Vec<_>>()).0
            as u64
    }

    /// The cluster as the system tables of `coordinator` describe it.
    pub fn seen_from(&self, coordinator: NodeId) -> impl ClusterInfo {
        SeenFrom { world: self, coordinator }
    }

    /// Sends a request from the client. Its answer turns up in [`World::take_answer`].
    pub fn submit(&mut self, coordinator: NodeId, request: Request) -> Ticket {
        self.tickets_issued += 1;
        let ticket = Ticket(self.tickets_issued);
        self.send(Party::Client, Party::Node(coordinator), Body::Query(ticket, request));
        ticket
    }

    /// Starts a task for `nodetool`. Its answer turns up in [`World::take_answer`].
    pub(super) fn operate(&mut self, node: NodeId, protocol: Box<dyn Protocol>) -> Ticket {
        self.tickets_issued += 1;
        let ticket = Ticket(self.tickets_issued);
        self.spawn(node, Caller::Operator(ticket), protocol);
        ticket
    }

    pub fn has_answer(&self) -> bool {
        !self.inbox.is_empty()
    }

    pub fn take_answer(&mut self) -> Option<(Ticket, Answer)> {
        self.inbox.pop_front()
    }

    pub(super) fn tell_client(&mut self, ticket: Ticket, answer: Answer) {
        self.emit(|_| ClusterEvent::Answered {
            error: answer.as_ref().err().map(|failure| failure.kind()),
            rows: match &answer {
                Ok(Response::Page(page)) => {
                    Some(page.partitions.iter().map(|each| each.rows.len().max(1) as u64).sum())
                }
                _ => None,
            },
        });
        self.meter.answered(self.now);
        self.inbox.push_back((ticket, answer));
    }

    pub fn change_schema(&mut self, schema: Schema) {
        let mut tables: Vec<(Rc<Keyspace>, Rc<Table>)> = Vec::new();
        for keyspace in schema.keyspaces() {
            tables.extend(keyspace.tables.values().map(|table| (keyspace.clone(), table.clone())));
        }
        tables.sort_unstable_by_key(|(_, table)| table.id);
        self.tables = tables.into();
        let before = std::mem::replace(&mut self.schema, schema);
        for node in (0..self.nodes.len() as u16).map(NodeId) {
            self.with_store(node, |store, cx, schema| store.schema_changed(schema, cx));
        }
        self.build_new_views(&before);
    }

    /// Whether nothing is left but timers and delayed messages.
    pub fn is_settled(&self) -> bool {
        self.queue.is_settled()
    }

    pub fn next_due(&self) -> Option<Timestamp> {
        self.queue.next_due()
    }

    /// Moves the clock toward `time`, but never back, and never past anything that is due.
    pub fn idle_until(&mut self, time: Timestamp) {
        self.now = self.now.max(self.next_due().map_or(time, |due| due.min(time)));
    }

    /// Handles the next entry of the queue. Returns false if there is none.
    pub fn tick(&mut self) -> bool {
        let Some((at, entry)) = self.queue.pop() else { return false };
        self.now = self.now.max(at);
        match entry {
            Entry::Arrival(envelope) => self.arrive(envelope),
            Entry::Turn(envelope) => self.take_turn(envelope),
            Entry::Alarm(task) => self.signal(task, None, Signal::Alarm),
            Entry::Resume(task) => self.signal(task, None, Signal::Proceed),
            Entry::ChildDone { parent, child, answer } => {
                self.signal(parent.task, Some(parent.round), Signal::Child(child, *answer));
            }
            Entry::Storage(node, job) => self.with_store(node, |store, cx, _| store.run(job, cx)),
            Entry::Judgement => self.pass_judgement(),
            Entry::HintDelivery(node) => self.deliver_hints(node),
            Entry::BatchReplay(node) => self.replay_batches(node),
            Entry::ClientTimeout(ticket, node) => {
                self.tell_client(ticket, Err(Box::new(Failure::ClientTimeout(node))))
            }
        }
        true
    }

    /// Lends out a node's storage engine, then schedules the work that it asked to be woken for.
    pub fn with_store<R>(
        &mut self,
        id: NodeId,
        action: impl FnOnce(&mut Store, &mut storage::Context, &Schema) -> R,
    ) -> R {
        let (mut events, mut wakes) = (Vec::new(), Vec::new());
        let mut cx = storage::Context {
            now: self.clock_of(id),
            settings: &self.settings,
            partitioner: self.ring.partitioner,
            events: self.events.is_some().then_some(&mut events),
            jobs: &mut wakes,
            shelf: &self.shelf,
        };
        let result = action(&mut self.nodes[id.index()].store, &mut cx, &self.schema);
        if !(events.is_empty() && wakes.is_empty()) {
            self.take_over(id, events, wakes);
        }
        result
    }

    fn take_over(
        &mut self,
        id: NodeId,
        events: Vec<crate::protocol::storage::StorageEvent>,
        wakes: Vec<storage::Wake>,
    ) {
        if let Some(log) = &mut self.events {
            log.extend(events.into_iter().map(|event| Event::Storage(id, event)));
        }
        for wake in wakes.into_iter().filter(|_| self.nodes[id.index()].running) {
            let urgency = if wake.background { Urgency::Background } else { Urgency::Foreground };
            self.queue.schedule(
                self.now.plus_micros(wake.after_micros),
                urgency,
                Entry::Storage(id, wake.job),
            );
        }
    }

    /// `event` is only built if somebody is watching.
    pub fn emit(&mut self, event: impl FnOnce(&Self) -> ClusterEvent) {
        if self.events.is_some() {
            let event = event(self);
            self.record(event);
        }
    }

    #[cold]
    fn record(&mut self, event: ClusterEvent) {
        self.events.get_or_insert_default().push(Event::Cluster(event));
    }
}

struct SeenFrom<'a> {
    world: &'a World,
    coordinator: NodeId,
}

impl ClusterInfo for SeenFrom<'_> {
    fn nodes(&self) -> Vec<NodeInfo> {
        let ring = self.world.ring();
        let info = |id: &NodeId| NodeInfo {
            id: *id,
            datacenter: ring.location(*id).datacenter.clone(),
            rack: ring.location(*id).rack.clone(),
            host_id: self.world.node(*id).host_id,
            tokens: ring.tokens_of(*id).collect(),
        };
        ring.members().iter().map(info).collect()
    }

    fn coordinator(&self) -> NodeId {
        self.coordinator
    }
}
