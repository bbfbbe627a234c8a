//! Carrying messages: how long they take, and when they are lost. All times are simulated.

use super::message::{Body, Call, Envelope, Reply};
use super::protocols::Reception;
use super::queue::{Entry, Urgency};
use super::task::{Address, Caller, Signal};
use super::{Failure, World};
use crate::Rng;
use crate::error::{Error, Result};
use crate::protocol::{ClusterEvent, LossReason, MessageView, NodeId, Party, Timestamp};

const LOOPBACK_MICROS: i64 = 10;
const LOCAL_MICROS: std::ops::Range<i64> = 150..250;
const BETWEEN_DATACENTERS_MICROS: i64 = 20_000;
/// cqlsh's `--request-timeout`.
const CLIENT_TIMEOUT_MICROS: i64 = 10_000_000;

/// A class of calls that a node can be made to lose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Traffic {
    Writes,
    Reads,
}

#[derive(Clone)]
pub(super) struct Network {
    sent: u64,
    jitter: Rng,
    pub losing: Vec<(NodeId, Traffic)>,
}

impl Network {
    pub fn new(jitter: Rng) -> Self {
        Self { sent: 0, jitter, losing: Vec::new() }
    }
}

impl World {
    pub fn messages_sent(&self) -> u64 {
        self.network.sent
    }

    pub fn in_flight(&self) -> impl Iterator<Item = MessageView> {
        self.queue.iter().filter_map(|entry| match entry {
            Entry::Arrival(envelope) => Some(envelope.view()),
            _ => None,
        })
    }

    pub fn drop_message(&mut self, id: u64) -> Result<MessageView> {
        match self.queue.extract(|entry| matches!(entry, Entry::Arrival(envelope) if envelope.id == id)).pop()
        {
            Some(Entry::Arrival(envelope)) => {
                self.lose(&envelope, LossReason::Dropped);
                Ok(envelope.view())
            }
            _ => Err(Error::shell(format!("No message {id} is in flight"))
                .hint("Pause while a message is on its way, then select it.")),
        }
    }

    /// `node` looks well, but loses all of `traffic` until the network is healed.
    pub fn drop_traffic(&mut self, node: NodeId, traffic: Traffic) {
        if !self.loses(node, traffic) {
            self.network.losing.push((node, traffic));
        }
    }

    pub fn loses(&self, node: NodeId, traffic: Traffic) -> bool {
        self.network.losing.contains(&(node, traffic))
    }

    pub(super) fn reply(&mut self, from: NodeId, to: NodeId, address: Address, reply: Reply) {
        self.send(Party::Node(from), Party::Node(to), Body::Reply(address, reply));
    }

    #[inline]
    pub(super) fn send(&mut self, from: Party, to: Party, body: Body) {
        let (at, urgency) = self.dispatch(from, to, &body);
        let (id, sent) = (self.network.sent, self.now());
        self.queue.schedule(at, urgency, Entry::Arrival(Envelope { id, from, to, sent, body }));
    }

    /// Counts a message as sent, and says when it will arrive.
    fn dispatch(&mut self, from: Party, to: Party, body: &Body) -> (Timestamp, Urgency) {
        let mut micros = if from == to { LOOPBACK_MICROS } else { self.network.jitter.i64(LOCAL_MICROS) };
        let mut urgency = Urgency::Foreground;
        if let (Party::Node(sender), Party::Node(receiver)) = (from, to) {
            if self.ring().datacenter_of(sender) != self.ring().datacenter_of(receiver) {
                micros += BETWEEN_DATACENTERS_MICROS;
            }
            // The next command does not wait for a slow node, and so may find it out of date.
            if matches!(body, Body::Call(..)) && self.node(receiver).delay_micros > 0 {
                micros += self.node(receiver).delay_micros;
                urgency = Urgency::Background;
            }
        }
        // A reply leaves only when the work that it reports is done.
        if let Body::Reply(_, reply) = body {
            micros += super::replica::work_micros(reply);
        }
        self.network.sent += 1;
        let now = self.now();
        self.meter.count(from, to, body, now);
        self.emit(|world| ClusterEvent::Sent(body.view(world.network.sent, from, to)));
        (now.plus_micros(micros), urgency)
    }

    pub(super) fn arrive(&mut self, envelope: Envelope) {
        if let Some(reason) = self.obstacle(&envelope) {
            return self.lose(&envelope, reason);
        }
        self.emit(|_| ClusterEvent::Delivered(envelope.view()));
        match (envelope.from, envelope.to, &envelope.body) {
            (_, Party::Node(replica), Body::Call(..)) => self.accept_call(replica, envelope),
            (from, to, _) => match (from, to, envelope.body) {
                (_, Party::Node(coordinator), Body::Query(ticket, request)) => {
                    self.spawn(coordinator, Caller::Client(ticket), Box::new(Reception::new(request)));
                }
                (_, _, Body::Answer(ticket, answer)) => self.tell_client(ticket, answer),
                (Party::Node(replica), _, Body::Reply(address, reply)) => {
                    self.signal(address.task, Some(address.round), Signal::Reply(replica, reply));
                }
                _ => {}
            },
        }
    }

    fn obstacle(&self, envelope: &Envelope) -> Option<LossReason> {
        let Party::Node(receiver) = envelope.to else { return None };
        if !self.node(receiver).running {
            return Some(LossReason::NodeDown);
        }
        if matches!(envelope.from, Party::Node(sender) if self.node(sender).side != self.node(receiver).side)
        {
            return Some(LossReason::NetworkSplit);
        }
        let traffic = match &envelope.body {
            Body::Call(_, Call::Read { .. }) => Traffic::Reads,
            Body::Call(_, call) if call.is_write() => Traffic::Writes,
            _ => return None,
        };
        self.network.losing.contains(&(receiver, traffic)).then_some(LossReason::Dropped)
    }

    /// Nodes learn of a loss only by their own alarms. The client notices a refused connection.
    fn lose(&mut self, envelope: &Envelope, reason: LossReason) {
        self.emit(|_| ClusterEvent::Lost(envelope.view(), reason));
        match (&envelope.body, envelope.from, envelope.to) {
            (Body::Query(ticket, _), _, Party::Node(node)) if reason == LossReason::NodeDown => {
                self.tell_client(*ticket, Err(Box::new(Failure::Unreachable(node))));
            }
            (Body::Query(ticket, _), _, Party::Node(node))
            | (Body::Answer(ticket, _), Party::Node(node), _) => {
                let at = self.now().plus_micros(CLIENT_TIMEOUT_MICROS);
                self.queue.schedule(at, Urgency::Background, Entry::ClientTimeout(*ticket, node));
            }
            _ => {}
        }
    }
}
