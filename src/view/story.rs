//! The latest request as far as it has got, folded from its events.

use crate::protocol::storage::StorageEvent;
use crate::protocol::{
    ClusterEvent, Comparison, Event, MOST_TRACED, NodeId, Party, RequestView, StreamView, Timestamp,
    TracedMessage, Verb, Verdict,
};

#[derive(Clone, Default)]
pub struct Story {
    pub(super) request: Option<RequestView>,
    pub(super) comparison: Option<Comparison>,
    pub(super) streams: Vec<StreamView>,
    /// The node worth looking into: the first live replica, or the one that flushes or compacts.
    pub(super) busy_node: Option<NodeId>,
}

impl Story {
    /// Another command has begun.
    pub fn turn_page(&mut self) {
        *self = Self { busy_node: self.busy_node, ..Self::default() };
    }

    pub fn add(&mut self, events: &[Event], now: Timestamp, is_running: impl Fn(NodeId) -> bool) {
        let mut lasting = events.iter().filter_map(Event::of_storage).filter(|(_, event)| {
            !matches!(event, StorageEvent::Logged { .. } | StorageEvent::Memorized { .. })
        });
        if !lasting.clone().any(|(node, _)| Some(node) == self.busy_node) {
            self.busy_node = lasting.next().map(|(node, _)| node).or(self.busy_node);
        }
        for event in events.iter().filter_map(Event::of_cluster) {
            if let ClusterEvent::Walked { steps, .. } = event {
                let replicas = steps.iter().filter(|step| matches!(step.verdict, Verdict::Replica(_)));
                self.busy_node =
                    replicas.map(|step| step.node).find(|node| is_running(*node)).or(self.busy_node);
            }
            match event {
                ClusterEvent::Compared(new)
                    if new.differing_leaves > 0
                        || self.comparison.as_ref().is_none_or(|old| old.differing_leaves == 0) =>
                {
                    self.comparison = Some(new.clone());
                }
                // A stream that fails does not finish.
                ClusterEvent::MembershipChanged { .. } => self.streams.clear(),
                ClusterEvent::Lost(message, _) if message.verb == Verb::Stream => self.streams.clear(),
                ClusterEvent::StreamStarted(stream) => self.streams.push(stream.clone()),
                ClusterEvent::StreamFinished { from, to, .. } => {
                    self.streams.retain(|open| (open.from, open.to) != (*from, *to))
                }
                _ => {}
            }
            // Repairs and hints are traced too, though no client waits for an answer.
            if matches!(event, ClusterEvent::Sent(_)) {
                self.request.get_or_insert_with(|| RequestView { answered: true, ..RequestView::default() });
            }
            if let Some(request) = &mut self.request {
                fold(request, event, now);
            }
        }
    }
}

fn fold(request: &mut RequestView, event: &ClusterEvent, now: Timestamp) {
    match event {
        ClusterEvent::Hashed { key, .. } => request.key = Some(key.clone()),
        ClusterEvent::Walked { steps, .. } => request.walk.clone_from(steps),
        ClusterEvent::Scanning { from, to, .. } => request.scanning = Some((*from, *to)),
        ClusterEvent::Counted(tally) | ClusterEvent::TimedOut(tally) => request.tally = Some(tally.clone()),
        ClusterEvent::Answered { .. } => request.answered = true,
        ClusterEvent::Sent(message) => {
            if let (Verb::Query, Party::Node(coordinator)) = (message.verb, message.to) {
                (request.coordinator, request.answered, request.tally) = (Some(coordinator), false, None);
            }
            if request.messages.len() < MOST_TRACED {
                request.messages.push(TracedMessage {
                    message: message.clone(),
                    sent: now,
                    ended: None,
                    lost: None,
                });
            }
        }
        ClusterEvent::Delivered(message) | ClusterEvent::Lost(message, _) => {
            if let Some(traced) = request.messages.iter_mut().find(|traced| traced.message.id == message.id) {
                traced.ended = Some(now);
                traced.lost = if let ClusterEvent::Lost(_, reason) = event { Some(*reason) } else { None };
            }
        }
        _ => {}
    }
}
