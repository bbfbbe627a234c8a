//! Changing the ring: bootstrap, replace, decommission, removenode and move. All five announce the
//! next ring, wait for the news to spread, stream each range to the replicas that gain it, and only
//! then switch. Meanwhile those replicas are pending: they get writes, and serve no reads.
//!
//! Left out: resuming a failed bootstrap. A change that fails is undone.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::context::Context;
use super::node::Peer;
use super::protocols::stream::{Streams, Transfer};
use super::task::{Progress, Protocol, Signal};
use super::{Node, Response, Ticket, World};
use crate::error::{Error, Result};
use crate::limits;
use crate::protocol::{ClusterEvent, Membership, NodeId, plural};
use crate::ring::{
    Handover, Location, Partitioner, Replication, Ring, Token, TokenRange, allocate, handovers,
};
use crate::schema::{Keyspace, Schema, Table};
use crate::settings::Micros;

const RING_DELAY: Micros = Micros(30_000_000);
/// A stock server's own keyspace with the highest replication factor.
const SYSTEM_DISTRIBUTED: (&str, Replication) = ("system_distributed", Replication::Simple { factor: 3 });

#[derive(Clone)]
pub(super) struct RingChange {
    /// The node that runs it.
    pub leader: NodeId,
    next: Rc<Ring>,
}

impl World {
    /// The ring as it will be, while a node joins, leaves or moves.
    pub fn next_ring(&self) -> Option<&Ring> {
        self.change.as_ref().map(|change| &*change.next)
    }

    pub fn bootstrap(&mut self, location: Location, token: Option<Token>) -> Result<Ticket> {
        self.require_room()?;
        token.map_or(Ok(()), |token| self.require_free(token))?;
        let count = if token.is_some() { 1 } else { self.ring.tokens_of(self.ring.members()[0]).count() };
        if self.ring.partitioner == Partitioner::Toy && self.ring.tokens().len() + count > 100 {
            return Err(Error::shell("The toy partitioner has no more tokens to give"));
        }
        let (node, ring) = (NodeId(self.nodes.len() as u16), self.ring.with_newcomer(location));
        let mut rng = self.protocol_rng.clone();
        let tokens = token
            .map_or_else(|| allocate::tokens_for_newcomer(&ring, node, count, &mut rng), |token| vec![token]);
        let next = ring.rearranged(None, tokens.into_iter().map(|token| (token, node)));
        self.admit(ring, next, None)
    }

    /// A new node takes a dead one's tokens, and its data from the other replicas.
    pub fn replace(&mut self, dead: NodeId) -> Result<Ticket> {
        self.require_room()?;
        self.require_member(dead)?;
        if self.node(dead).running {
            return Err(Error::shell("Cannot replace a live node... ")
                .hint(format!("Stop {dead} first, or decommission it.")));
        }
        let (node, ring) =
            (NodeId(self.nodes.len() as u16), self.ring.with_newcomer(self.ring.location(dead).clone()));
        let next = ring.rearranged(Some(dead), ring.tokens_of(dead).map(|token| (token, node)));
        self.admit(ring, next, Some(dead))
    }

    pub fn decommission(&mut self, node: NodeId, force: bool) -> Result<Ticket> {
        self.require_steady()?;
        let refusal = |text: &str| Error::shell(format!("nodetool: Unsupported operation: {text}"));
        if self.ring.members().len() < 2 {
            return Err(refusal("no other normal nodes in the ring; decommission would be pointless"));
        }
        let system = [(SYSTEM_DISTRIBUTED.0, &SYSTEM_DISTRIBUTED.1)];
        let keyspaces = self.schema().keyspaces().map(|keyspace| (&*keyspace.name, &keyspace.replication));
        let here = self.ring.datacenter_of(node);
        for (name, replication) in system.into_iter().chain(keyspaces).filter(|_| !force) {
            let counts = |other: &&NodeId| {
                !matches!(replication, Replication::NetworkTopology(_))
                    || self.ring.datacenter_of(**other) == here
            };
            let (factor, nodes) =
                (replication.factor_in(&self.ring, here), self.ring.members().iter().filter(counts).count());
            if nodes <= factor as usize {
                return Err(refusal(&format!(
                    "Not enough live nodes to maintain replication factor in keyspace {name} (RF = {factor}, N = {nodes}). \
                     Perform a forceful decommission to ignore."
                ))
                .hint("`nodetool decommission --force` leaves all the same, and fewer copies remain."));
            }
        }
        self.begin(node, self.ring.rearranged(Some(node), []), None, (node, Membership::Leaving))
    }

    /// `leader` has the other replicas of a dead node's ranges make up for its copies.
    pub fn remove_node(&mut self, leader: NodeId, dead: NodeId) -> Result<Ticket> {
        self.require_steady()?;
        self.require_member(dead)?;
        if leader == dead {
            return Err(Error::shell("nodetool: Cannot remove self")
                .hint("A live node leaves by `nodetool decommission`."));
        }
        if self.node(leader).believes_up(dead) || self.node(dead).running {
            return Err(Error::shell(format!(
                "nodetool: Node /{}:7000 is alive and owns this ID. Use decommission command to remove it from the ring",
                dead.address()
            )));
        }
        self.begin(leader, self.ring.rearranged(Some(dead), []), Some(dead), (dead, Membership::Leaving))
    }

    pub fn move_node(&mut self, node: NodeId, token: Token) -> Result<Ticket> {
        self.require_steady()?;
        if self.ring.tokens_of(node).count() > 1 {
            return Err(Error::shell(
                "nodetool: This node has more than one token and cannot be moved thusly.",
            ));
        }
        self.require_free(token)?;
        self.begin(node, self.ring.rearranged(Some(node), [(token, node)]), None, (node, Membership::Moving))
    }

    /// Streams a node's own ranges to it from one other replica each, without comparing anything.
    pub fn rebuild(&mut self, node: NodeId, datacenter: Option<&str>) -> Result<Ticket> {
        let ring = self.ring.clone();
        if let Some(name) = datacenter.filter(|name| ring.datacenter_named(name).is_none()) {
            return Err(Error::shell(format!(
                "nodetool: Provided datacenter '{name}' is not a valid datacenter"
            )));
        }
        let mut routes = Routes::default();
        for keyspace in self.schema().keyspaces() {
            for index in 0..ring.tokens().len() {
                let replicas = keyspace.replication.replicas_of_range(&ring, index);
                if replicas.contains(&node) && replicas.len() > 1 {
                    let fits = |other: &&NodeId| {
                        datacenter.is_none_or(|name| ring.location(**other).datacenter == name)
                    };
                    let source = replicas
                        .iter()
                        .filter(fits)
                        .find(|other| **other != node && self.node(node).believes_up(**other));
                    routes.add(
                        keyspace,
                        *source.ok_or_else(|| no_source(ring.range(index), &ring, keyspace))?,
                        node,
                        ring.range(index),
                    );
                }
            }
        }
        let transfers = routes.transfers(self.schema());
        Ok(self.operate(node, Box::new(Streams::new(transfers))))
    }

    pub fn require_steady(&self) -> Result<()> {
        match self.change {
            None => Ok(()),
            Some(_) => Err(Error::shell("Other bootstrapping/leaving/moving nodes detected")
                .hint("The ring takes one change at a time. `sim wait 1m` lets this one finish.")),
        }
    }

    fn require_room(&self) -> Result<()> {
        limits::NODES.check(self.nodes.len() + 1)?;
        if self.running_nodes().next().is_none() {
            return Err(Error::shell("Unable to gossip with any peers")
                .hint("A new node needs a running one to learn the ring from."));
        }
        self.require_steady()
    }

    fn require_member(&self, node: NodeId) -> Result<()> {
        if self.ring.members().contains(&node) {
            Ok(())
        } else {
            Err(Error::shell(format!("{node} is not part of the ring")))
        }
    }

    fn require_free(&self, token: Token) -> Result<()> {
        if self.ring.tokens()[self.ring.range_of(token)].0 == token {
            return Err(Error::shell(format!(
                "target token {} is already owned by another node.",
                self.ring.partitioner.print(token)
            )));
        }
        Ok(())
    }

    /// Starts a new node, unless it could not get its data.
    fn admit(&mut self, ring: Ring, next: Ring, dead: Option<NodeId>) -> Result<Ticket> {
        plan(self.schema(), &ring, &next, dead, &|other| {
            self.nodes.get(other.index()).is_none_or(|other| other.running)
        })?;
        let (id, now) = (NodeId(self.nodes.len() as u16), self.now());
        let mut node = Node::new(id, self.nodes.len() + 1, now, &mut self.protocol_rng);
        node.side = self.nodes.iter().find(|seed| seed.running).map_or(0, |seed| seed.side);
        for other in &mut self.nodes {
            other.peers.push(Peer { down_since: (other.side != node.side).then_some(now), flips_at: None });
        }
        self.nodes.push(node);
        self.ring = Rc::new(ring);
        self.meet_peers(id);
        self.with_store(id, |store, cx, schema| store.schema_changed(schema, cx));
        if let Some(dead) = dead {
            self.node_mut(dead).membership = Membership::Leaving;
        }
        Ok(self.announce(id, next, dead, (id, Membership::Joining)))
    }

    fn begin(
        &mut self,
        leader: NodeId,
        next: Ring,
        dead: Option<NodeId>,
        subject: (NodeId, Membership),
    ) -> Result<Ticket> {
        plan(self.schema(), &self.ring, &next, dead, &|other| self.node(leader).believes_up(other))?;
        Ok(self.announce(leader, next, dead, subject))
    }

    fn announce(
        &mut self,
        leader: NodeId,
        next: Ring,
        dead: Option<NodeId>,
        (node, membership): (NodeId, Membership),
    ) -> Ticket {
        let next = Rc::new(next);
        self.change = Some(RingChange { leader, next: next.clone() });
        self.node_mut(node).membership = membership;
        self.emit(|_| ClusterEvent::MembershipChanged { node, membership, failed: false });
        self.operate(leader, Box::new(Rearrangement { next, dead, subject: node }))
    }

    pub(super) fn end_ring_change(&mut self, succeeded: bool) {
        let Some(change) = self.change.take() else { return };
        if succeeded {
            self.ring = change.next;
        }
        let changing = self
            .nodes
            .iter()
            .filter(|node| !matches!(node.membership, Membership::Normal | Membership::Left));
        for node in changing.map(|node| node.id).collect::<Vec<_>>() {
            let membership =
                if self.ring.members().contains(&node) { Membership::Normal } else { Membership::Left };
            self.node_mut(node).membership = membership;
            self.emit(|_| ClusterEvent::MembershipChanged { node, membership, failed: !succeeded });
            if membership == Membership::Left {
                self.dismiss(node);
            }
        }
    }

    /// A node that leaves alive hands on its hints. Those kept for it are dropped.
    fn dismiss(&mut self, node: NodeId) {
        if self.node(node).running {
            let hints = std::mem::take(&mut self.node_mut(node).hints);
            self.with_store(node, |store, cx, _| store.shutdown(cx));
            self.announce_shutdown(node);
            self.halt(node);
            let heir = self.running_nodes().next();
            if let Some(heir) = heir {
                self.node_mut(heir).hints.inherit(hints);
                self.plan_hint_delivery(heir);
            }
        }
        self.node_mut(node).store.wipe();
        self.nodes.iter_mut().for_each(|holder| holder.hints.forget_target(node));
    }
}

/// The ranges that go from one node to another, by keyspace.
#[derive(Default)]
struct Routes(BTreeMap<(String, NodeId, NodeId), Vec<TokenRange>>);

impl Routes {
    fn add(&mut self, keyspace: &Keyspace, from: NodeId, to: NodeId, range: TokenRange) {
        self.0.entry((keyspace.name.clone(), from, to)).or_default().push(range);
    }

    fn transfers(&self, schema: &Schema) -> Vec<Rc<Transfer>> {
        let of_route = |((keyspace, from, to), ranges): (&(String, NodeId, NodeId), &Vec<TokenRange>)| {
            let tables = schema.tables().filter(|table| table.keyspace == *keyspace);
            let transfer = |table: &Rc<Table>| Transfer {
                from: *from,
                to: *to,
                table: table.clone(),
                ranges: ranges.clone(),
                unrepaired_only: false,
            };
            tables.map(transfer).map(Rc::new).collect::<Vec<_>>()
        };
        self.0.iter().flat_map(of_route).collect()
    }
}

/// A new replica copies a range from the one that gives it up, so that every quorum still holds
/// what it held. In place of a `dead` node any replica will do, and with none the data is lost.
fn plan(
    schema: &Schema,
    ring: &Ring,
    next: &Ring,
    dead: Option<NodeId>,
    is_up: &dyn Fn(NodeId) -> bool,
) -> Result<Vec<Rc<Transfer>>> {
    let mut routes = Routes::default();
    for keyspace in schema.keyspaces() {
        for Handover { range, before, after } in handovers(&keyspace.replication, ring, next) {
            let mut losers =
                before.iter().copied().filter(|node| !after.contains(node) && Some(*node) != dead);
            for gainer in after.iter().copied().filter(|node| !before.contains(node)) {
                let mut others = before.iter().copied().filter(|node| Some(*node) != dead);
                let source = match losers.next() {
                    Some(loser) => loser,
                    None if others.clone().next().is_none() => continue,
                    None => {
                        others.find(|node| is_up(*node)).ok_or_else(|| no_source(range, ring, keyspace))?
                    }
                };
                if let Some(down) = [source, gainer].into_iter().find(|node| !is_up(*node)) {
                    return Err(Error::shell(format!(
                        "A node required to move the data consistently is down (/{}:7000)",
                        down.address()
                    ))
                    .hint(format!("A range must pass from {source} to {gainer}. Start {down} first.")));
                }
                routes.add(keyspace, source, gainer, range);
            }
        }
    }
    Ok(routes.transfers(schema))
}

fn no_source(range: TokenRange, ring: &Ring, keyspace: &Keyspace) -> Error {
    let [start, end] = [range.start, range.end].map(|token| ring.partitioner.print(token));
    Error::shell(format!(
        "Unable to find sufficient sources for streaming range ({start},{end}] in keyspace {}",
        keyspace.name
    ))
    .hint("No other replica of that range is up.")
}

/// Waits, streams and switches.
#[derive(Clone)]
struct Rearrangement {
    next: Rc<Ring>,
    dead: Option<NodeId>,
    subject: NodeId,
}

impl Rearrangement {
    fn step(&self, signal: Signal, cx: &mut Context) -> Progress {
        match signal {
            Signal::Alarm => {
                let transfers =
                    plan(cx.schema(), cx.ring(), &self.next, self.dead, &|node| cx.believes_up(node))?;
                cx.start_child(0, Box::new(Streams::new(transfers)));
            }
            Signal::Child(_, streamed) => {
                let partitions = if let Response::Written(count) = streamed? { count } else { 0 };
                let outcome = if self.next.members().contains(&self.subject) {
                    "is in its new place"
                } else {
                    "has left the ring"
                };
                let report = format!(
                    "{} {outcome}; {} streamed",
                    self.subject,
                    plural(partitions.into(), "partition")
                );
                cx.finish(Ok(Response::Report(report)));
                cx.end_ring_change(true);
            }
            _ => cx.set_alarm(RING_DELAY),
        }
        Ok(())
    }
}

impl Protocol for Rearrangement {
    fn handle(&mut self, signal: Signal, cx: &mut Context) -> Progress {
        self.step(signal, cx).inspect_err(|_| cx.end_ring_change(false))
    }
}
