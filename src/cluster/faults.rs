//! Breaking and mending the cluster by hand.

use super::World;
use super::queue::Entry;
use crate::error::{Error, Result};
use crate::protocol::{ClusterEvent, Membership, NodeChange, NodeId, Party};

impl World {
    /// A clean shutdown: the node flushes, and tells the others.
    pub fn stop(&mut self, node: NodeId) -> Result<()> {
        self.require_running(node)?;
        self.emit(|_| ClusterEvent::NodeChanged { node, change: NodeChange::Stopped });
        self.with_store(node, |store, cx, _| store.shutdown(cx));
        self.announce_shutdown(node);
        self.halt(node);
        Ok(())
    }

    /// Power loss: whatever was not on disk is gone, and nobody is told.
    pub fn crash(&mut self, node: NodeId) -> Result<()> {
        self.require_running(node)?;
        self.emit(|_| ClusterEvent::NodeChanged { node, change: NodeChange::Crashed });
        self.with_store(node, |store, cx, _| store.crash(cx));
        self.halt(node);
        Ok(())
    }

    pub(super) fn halt(&mut self, node: NodeId) {
        self.node_mut(node).running = false;
        self.node_mut(node).hints.interrupt();
        self.queue.extract(|entry| match entry {
            Entry::Storage(owner, _) | Entry::HintDelivery(owner) | Entry::BatchReplay(owner) => {
                *owner == node
            }
            Entry::Turn(envelope) => envelope.to == Party::Node(node),
            _ => false,
        });
        self.abandon_tasks(node);
        if self.change.as_ref().is_some_and(|change| change.leader == node) {
            self.end_ring_change(false);
        }
        self.reconsider();
    }

    pub fn start(&mut self, node: NodeId) -> Result<()> {
        if self.node(node).running {
            return Err(Error::shell(format!("{node} is already running")));
        }
        if self.node(node).membership != Membership::Normal {
            return Err(Error::shell(format!("{node} has been taken out of the cluster"))
                .hint("`sim add` brings in a new node."));
        }
        let now = self.now();
        let starting = self.node_mut(node);
        (starting.running, starting.started, starting.busy_until) = (true, now, now);
        // What nodetool changed lasts only as long as the process.
        (starting.stores_hints, starting.hints.paused) = (true, false);
        self.emit(|_| ClusterEvent::NodeChanged { node, change: NodeChange::Started });
        self.with_store(node, |store, cx, schema| {
            store.start(cx);
            store.schema_changed(schema, cx);
        });
        self.meet_peers(node);
        self.reconsider();
        self.plan_hint_delivery(node);
        self.plan_batch_replay(node);
        Ok(())
    }

    /// Erases a stopped node's data files. It keeps its tokens, so it comes back an empty replica.
    pub fn wipe(&mut self, node: NodeId) -> Result<()> {
        if self.node(node).running {
            return Err(Error::shell(format!("{node} is running, and only a stopped node can be wiped"))
                .hint(format!("Run `sim stop {node}` first.")));
        }
        let wiped = self.node_mut(node);
        wiped.store.wipe();
        wiped.batch_log.clear();
        wiped.paxos.clear();
        self.emit(|_| ClusterEvent::NodeChanged { node, change: NodeChange::Wiped });
        Ok(())
    }

    pub fn slow(&mut self, node: NodeId, micros: i64) {
        self.node_mut(node).delay_micros = micros;
        self.emit(|_| ClusterEvent::NodeChanged { node, change: NodeChange::Slowed { micros } });
    }

    /// Cuts the network between `sides`. The nodes not named form one more side.
    pub fn split(&mut self, sides: &[Vec<NodeId>]) {
        for node in &mut self.nodes {
            node.side = sides.iter().position(|side| side.contains(&node.id)).unwrap_or(sides.len()) as u16;
        }
        self.emit(|world| {
            let side = |n: usize| {
                world.nodes.iter().filter(|node| usize::from(node.side) == n).map(|node| node.id).collect()
            };
            ClusterEvent::NetworkChanged {
                sides: (0..=sides.len()).map(side).filter(|side: &Vec<_>| !side.is_empty()).collect(),
            }
        });
        self.reconsider();
    }

    /// Ends splits, delays and losses.
    pub fn heal(&mut self) {
        self.network.losing.clear();
        self.nodes.iter_mut().for_each(|node| node.delay_micros = 0);
        self.split(&[]);
        self.retry_hints_soon();
    }

    pub fn require_running(&self, node: NodeId) -> Result<()> {
        if self.node(node).running {
            return Ok(());
        }
        Err(Error::shell(format!("{node} is not running")).hint(format!("`sim start {node}` starts it.")))
    }
}
