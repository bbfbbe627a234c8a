//! All that a task may see and do. It knows its node's beliefs, never the truth about others.

use std::rc::Rc;

use super::message::{Body, Call};
use super::queue::{Entry, Urgency};
use super::request::Answer;
use super::task::{Caller, Header, Protocol};
use super::{Node, PlantedBug, World};
use crate::Rng;
use crate::data::Mutation;
use crate::protocol::{ClusterEvent, NodeId, Party, Timestamp};
use crate::ring::{Replicas, Replication, Ring, Token};
use crate::schema::{Keyspace, Schema, Table};
use crate::settings::{Micros, Settings};
use crate::storage::{self, Store};

/// The time that a coordinator spends between two steps of its own.
const PAUSE_MICROS: i64 = 5;

pub struct Context<'a> {
    world: &'a mut World,
    task: &'a mut Header,
}

impl<'a> Context<'a> {
    pub(super) fn new(world: &'a mut World, task: &'a mut Header) -> Self {
        Self { world, task }
    }

    pub fn id(&self) -> NodeId {
        self.task.node
    }

    pub fn own_node(&mut self) -> &mut Node {
        &mut self.world.nodes[self.task.node.index()]
    }

    pub fn has(&self, bug: PlantedBug) -> bool {
        self.world.node(self.id()).planted_bug == Some(bug)
    }

    /// This node's clock, which may be off.
    pub fn clock(&self) -> Timestamp {
        self.world.clock_of(self.id())
    }

    pub fn settings(&self) -> &Settings {
        &self.world.settings
    }

    pub fn ring(&self) -> &Ring {
        self.world.ring()
    }

    pub fn rng(&mut self) -> &mut Rng {
        &mut self.world.protocol_rng
    }

    pub fn keyspace_of(&self, table: &Table) -> crate::error::Result<Rc<Keyspace>> {
        self.world.keyspace_of(table).cloned()
    }

    /// The nodes that will replicate `token` when the ring has finished changing, and do not yet.
    pub fn pending_replicas(&self, replication: &Replication, token: Token, natural: &Replicas) -> Replicas {
        let Some(next) = self.world.next_ring() else { return Replicas::new() };
        replication.replicas(next, token).into_iter().filter(|node| !natural.contains(node)).collect()
    }

    pub fn believes_up(&self, other: NodeId) -> bool {
        self.world.node(self.id()).believes_up(other)
    }

    /// Those of `replicas` believed up, nearest first as the snitch ranks them.
    pub fn live_nearest_first(&self, replicas: &[NodeId]) -> Replicas {
        let mut live: Replicas = replicas.iter().copied().filter(|node| self.believes_up(*node)).collect();
        let ring = self.ring();
        if !ring.is_flat() {
            let here = ring.location(self.id());
            live.sort_by_key(|node| {
                let there = ring.location(*node);
                (there.datacenter != here.datacenter, there.rack != here.rack, *node != self.id())
            });
        }
        live
    }

    pub fn schema(&self) -> &Schema {
        self.world.schema()
    }

    /// Works on this node's own storage.
    pub fn with_store<R>(&mut self, action: impl FnOnce(&mut Store, &mut storage::Context) -> R) -> R {
        self.world.with_store(self.id(), |store, cx, _| action(store, cx))
    }

    /// Tells the cluster that the change to the ring which this node leads is over.
    pub fn end_ring_change(&mut self, succeeded: bool) {
        self.world.end_ring_change(succeeded);
    }

    pub fn send(&mut self, to: NodeId, call: Call) {
        self.world.send(Party::Node(self.id()), Party::Node(to), Body::Call(self.task.address, call));
    }

    /// Keeps a write for a replica that did not get it. Returns whether a hint was stored.
    pub fn hint(&mut self, target: NodeId, mutation: &Rc<Mutation>) -> bool {
        self.world.store_hint(self.id(), target, mutation)
    }

    /// From now on, replies to what was sent and answers of children started so far are ignored.
    pub fn next_round(&mut self) {
        self.task.address.round += 1;
    }

    /// A task has one alarm, so this replaces any earlier one.
    pub fn set_alarm(&mut self, after: Micros) {
        self.clear_alarm();
        let (at, entry) =
            (self.world.now().plus_micros(after.0.max(0)), Entry::Alarm(self.task.address.task));
        self.task.alarm = Some(self.world.queue.schedule(at, Urgency::Background, entry));
    }

    pub fn clear_alarm(&mut self) {
        if let Some(alarm) = self.task.alarm.take() {
            self.world.queue.cancel(alarm);
        }
    }

    /// Ends this step. The next one starts with `Signal::Proceed`.
    pub fn pause(&mut self) {
        let at = self.world.now().plus_micros(PAUSE_MICROS);
        self.world.queue.schedule(at, Urgency::Foreground, Entry::Resume(self.task.address.task));
    }

    /// Starts a task whose answer comes back as `Signal::Child(number, _)`.
    pub fn start_child(&mut self, number: u32, child: Box<dyn Protocol>) {
        self.world.spawn(self.id(), Caller::Parent(self.task.address, number), child);
    }

    /// Ends this task, and lets `successor` answer its caller.
    pub fn hand_over(&mut self, successor: Box<dyn Protocol>) {
        self.end();
        self.world.spawn(self.id(), std::mem::replace(&mut self.task.caller, Caller::Nobody), successor);
    }

    /// Only the first answer counts. The task lives on until it ends.
    pub fn answer(&mut self, answer: Answer) {
        self.world.answer(self.id(), std::mem::replace(&mut self.task.caller, Caller::Nobody), answer);
    }

    pub fn has_answered(&self) -> bool {
        matches!(self.task.caller, Caller::Nobody)
    }

    pub fn end(&mut self) {
        self.task.ended = true;
    }

    pub fn finish(&mut self, answer: Answer) {
        self.answer(answer);
        self.end();
    }

    /// `event` is only built if somebody is watching.
    pub fn emit(&mut self, event: impl FnOnce(NodeId, &Ring) -> ClusterEvent) {
        let node = self.id();
        self.world.emit(|world| event(node, world.ring()));
    }
}
