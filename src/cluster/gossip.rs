//! Failure detection: each node decides alone who is up.
//!
//! Real nodes trade heartbeats every second. Here only the outcome is scheduled, so an idle cluster
//! costs nothing however long it waits. The phi detector convicts a node after
//! `phi_convict_threshold` × ln 10 mean heartbeat gaps of silence: about 18 seconds.

use super::World;
use super::queue::{Entry, Urgency};
use crate::protocol::{ClusterEvent, NodeId};

const HEARTBEAT_MICROS: i64 = 1_000_000;

impl World {
    fn can_reach(&self, observer: NodeId, other: NodeId) -> bool {
        self.node(other).running && self.node(other).side == self.node(observer).side
    }

    /// Call after any change to who can reach whom: schedules the beliefs to catch up.
    pub(super) fn reconsider(&mut self) {
        let silence = f64::from(self.settings.phi_convict_threshold) * std::f64::consts::LN_10;
        let convict_at = self.now().plus_micros((silence * HEARTBEAT_MICROS as f64) as i64);
        let revive_at = self.now().plus_micros(HEARTBEAT_MICROS);
        let (mut convicts, mut revives) = (false, false);
        for observer in self.running_nodes().collect::<Vec<_>>() {
            for other in (0..self.nodes.len() as u16).map(NodeId) {
                let reachable = self.can_reach(observer, other);
                let peer = &mut self.node_mut(observer).peers[other.index()];
                if reachable == peer.down_since.is_none() {
                    peer.flips_at = None;
                } else if peer.flips_at.is_none() {
                    peer.flips_at = Some(if reachable { revive_at } else { convict_at });
                    (convicts, revives) = (convicts || !reachable, revives || reachable);
                }
            }
        }
        if convicts {
            self.queue.schedule(convict_at, Urgency::Background, Entry::Judgement);
        }
        if revives {
            self.queue.schedule(revive_at, Urgency::Foreground, Entry::Judgement);
        }
    }

    pub(super) fn pass_judgement(&mut self) {
        let now = self.now();
        for other in (0..self.nodes.len() as u16).map(NodeId) {
            for up in [false, true] {
                let is_due = |observer: &NodeId| {
                    let peer = self.node(*observer).peers[other.index()];
                    peer.flips_at.is_some_and(|at| at <= now) && peer.down_since.is_some() == up
                };
                let observers = self.running_nodes().filter(is_due).collect();
                self.mark(other, up, observers);
            }
        }
    }

    /// A clean shutdown is announced, so those who can hear need not wait for silence.
    pub(super) fn announce_shutdown(&mut self, node: NodeId) {
        let hears = |observer: &NodeId| {
            *observer != node && self.can_reach(*observer, node) && self.node(*observer).believes_up(node)
        };
        let observers = self.running_nodes().filter(hears).collect();
        self.mark(node, false, observers);
    }

    /// A node that has just started knows only those that answer its first gossip.
    pub(super) fn meet_peers(&mut self, node: NodeId) {
        let now = self.now();
        for other in (0..self.nodes.len() as u16).map(NodeId) {
            let down_since = (!self.can_reach(node, other)).then_some(now);
            self.node_mut(node).peers[other.index()] = super::node::Peer { down_since, flips_at: None };
        }
    }

    fn mark(&mut self, node: NodeId, up: bool, observers: Vec<NodeId>) {
        if observers.is_empty() {
            return;
        }
        let down_since = (!up).then_some(self.now());
        for observer in &observers {
            self.node_mut(*observer).peers[node.index()] = super::node::Peer { down_since, flips_at: None };
            self.plan_hint_delivery(*observer);
        }
        self.emit(|_| ClusterEvent::Judged { node, up, observers });
    }
}
