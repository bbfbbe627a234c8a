//! Hinted handoff. A coordinator keeps the writes that a replica missed, and tries every ten
//! seconds to deliver them. Hints stop being stored after `max_hint_window`, and a stored one
//! expires with its table's `gc_grace_seconds`, so they never replace repair.

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use crate::cluster::World;
use crate::cluster::context::Context;
use crate::cluster::message::Call;
use crate::cluster::queue::{Entry, Urgency};
use crate::cluster::task::{Caller, Progress, Protocol, Signal};
use crate::data::Mutation;
use crate::protocol::{ClusterEvent, Membership, NoHintReason, NodeId, Timestamp};
use crate::schema::TableId;

const DELIVER_EVERY_MICROS: i64 = 10_000_000;
const HINTS_PER_MESSAGE: usize = 128;

#[derive(Clone)]
struct Hint {
    number: u64,
    mutation: Rc<Mutation>,
    created: Timestamp,
}

impl Hint {
    fn has_expired(&self, now: Timestamp) -> bool {
        now >= self.created.plus_micros(i64::from(self.mutation.table.options.gc_grace_seconds) * 1_000_000)
    }
}

/// One node's hints, oldest first for each target.
#[derive(Clone, Default)]
pub struct Hints {
    by_target: BTreeMap<NodeId, VecDeque<Hint>>,
    stored: u64,
    /// An attempt to deliver is on the queue.
    planned: bool,
    delivering: Vec<NodeId>,
    /// Deliveries in a row that were not acknowledged.
    failures: u32,
    /// `nodetool pausehandoff` sets this.
    pub paused: bool,
}

impl Hints {
    pub fn counts(&self) -> Vec<(NodeId, u64)> {
        self.by_target.iter().map(|(target, hints)| (*target, hints.len() as u64)).collect()
    }

    /// About the memory that they take, judged by the newest for each target.
    pub(in crate::cluster) fn footprint(&self) -> u64 {
        const OVERHEAD: u64 = 300;
        let each =
            |hints: &VecDeque<Hint>| hints.back().map_or(0, |hint| hint.mutation.data_size()) + OVERHEAD;
        self.by_target.values().map(|hints| hints.len() as u64 * each(hints)).sum()
    }

    pub fn forget_target(&mut self, target: NodeId) {
        self.by_target.remove(&target);
    }

    /// Takes on the hints of a node that leaves.
    pub(in crate::cluster) fn inherit(&mut self, other: Self) {
        for (target, hints) in other.by_target {
            for hint in hints {
                self.stored += 1;
                self.by_target.entry(target).or_default().push_back(Hint { number: self.stored, ..hint });
            }
        }
    }

    pub(in crate::cluster) fn forget_table(&mut self, table: TableId) {
        self.retain(|_, hint| hint.mutation.table.id != table);
    }

    /// The node went down, and its delivery tasks with it.
    pub(in crate::cluster) fn interrupt(&mut self) {
        self.planned = false;
        self.delivering.clear();
    }

    fn retain(&mut self, keep: impl Fn(NodeId, &Hint) -> bool) {
        self.by_target.retain(|target, hints| {
            hints.retain(|hint| keep(*target, hint));
            !hints.is_empty()
        });
    }
}

impl World {
    pub(in crate::cluster) fn store_hint(
        &mut self,
        holder: NodeId,
        target: NodeId,
        mutation: &Rc<Mutation>,
    ) -> bool {
        if holder == target
            || mutation.partition.is_empty()
            || self.node(target).membership == Membership::Left
        {
            return false;
        }
        if let Some(reason) = self.reason_not_to_hint(holder, target, mutation) {
            self.emit(|_| ClusterEvent::HintNotStored { holder, target, reason });
            return false;
        }
        let created = self.now();
        let hints = &mut self.node_mut(holder).hints;
        hints.stored += 1;
        let hint = Hint { number: hints.stored, mutation: mutation.clone(), created };
        hints.by_target.entry(target).or_default().push_back(hint);
        self.emit(|_| ClusterEvent::HintStored { holder, target });
        self.plan_hint_delivery(holder);
        true
    }

    fn reason_not_to_hint(
        &self,
        holder: NodeId,
        target: NodeId,
        mutation: &Mutation,
    ) -> Option<NoHintReason> {
        let node = self.node(holder);
        let oldest =
            node.hints.by_target.get(&target).and_then(|hints| hints.front()).map(|hint| hint.created);
        let too_long_ago = |since: Timestamp| self.now().0 - since.0 > self.settings.max_hint_window.0;
        if !(self.settings.hinted_handoff_enabled && node.stores_hints) {
            Some(NoHintReason::Disabled)
        } else if node.peers[target.index()].down_since.into_iter().chain(oldest).any(too_long_ago) {
            Some(NoHintReason::WindowPassed)
        } else {
            (mutation.table.options.gc_grace_seconds == 0).then_some(NoHintReason::NoGrace)
        }
    }

    /// The timer sleeps while no hint has a target that is believed up.
    pub fn plan_hint_delivery(&mut self, holder: NodeId) {
        let now = self.now();
        let node = self.node_mut(holder);
        let deliverable = node.hints.by_target.keys().any(|target| node.believes_up(*target));
        if deliverable && node.running && !node.hints.planned && !node.hints.paused {
            node.hints.planned = true;
            // Backing off from a target that loses every write keeps a long wait cheap.
            let period = DELIVER_EVERY_MICROS << node.hints.failures.saturating_sub(6).min(16);
            let at = now.plus_micros(period - now.0.rem_euclid(DELIVER_EVERY_MICROS));
            self.queue.schedule(at, Urgency::Background, Entry::HintDelivery(holder));
        }
    }

    /// Ends any backing off, because the network has changed.
    pub(in crate::cluster) fn retry_hints_soon(&mut self) {
        self.queue.extract(|entry| matches!(entry, Entry::HintDelivery(_)));
        for holder in self.running_nodes().collect::<Vec<_>>() {
            let hints = &mut self.node_mut(holder).hints;
            (hints.planned, hints.failures) = (false, 0);
            self.plan_hint_delivery(holder);
        }
    }

    pub(in crate::cluster) fn deliver_hints(&mut self, holder: NodeId) {
        let now = self.now();
        self.node_mut(holder).hints.planned = false;
        for (target, held) in self.node(holder).hints.counts() {
            let node = self.node_mut(holder);
            if node.hints.paused || !node.believes_up(target) || node.hints.delivering.contains(&target) {
                continue;
            }
            node.hints.retain(|other, hint| other != target || !hint.has_expired(now));
            node.hints.delivering.push(target);
            let count = node.hints.by_target.get(&target).map_or(0, |hints| hints.len() as u64);
            self.emit(|_| ClusterEvent::HintsSent { holder, target, count, expired: held - count });
            self.spawn(holder, Caller::Nobody, Box::new(Delivery { target, sent_through: 0 }));
        }
        self.plan_hint_delivery(holder);
    }
}

/// Sends one target its hints, a page at a time, deleting each page when it is acknowledged.
#[derive(Clone)]
struct Delivery {
    target: NodeId,
    sent_through: u64,
}

impl Protocol for Delivery {
    fn handle(&mut self, signal: Signal, cx: &mut Context) -> Progress {
        let hints = &mut cx.own_node().hints;
        let mut page = Vec::new();
        if matches!(signal, Signal::Alarm) {
            hints.failures += 1;
        } else if let Some(waiting) = hints.by_target.get_mut(&self.target) {
            waiting.drain(..waiting.partition_point(|hint| hint.number <= self.sent_through));
            for hint in waiting.iter().take(HINTS_PER_MESSAGE) {
                self.sent_through = hint.number;
                page.push(hint.mutation.clone());
            }
            if page.is_empty() {
                hints.failures = 0;
                hints.forget_target(self.target);
            }
        }
        if page.is_empty() {
            hints.delivering.retain(|target| *target != self.target);
            cx.end();
        } else {
            cx.send(self.target, Call::Hints(page));
            cx.set_alarm(cx.settings().write_request_timeout);
        }
        Ok(())
    }
}
