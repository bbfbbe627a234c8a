//! A write to one partition. It goes to every live replica; the consistency level only says how
//! many must acknowledge before the client hears. Nothing is ever rolled back.

use std::rc::Rc;

use smallvec::smallvec;

use super::paxos::Proposal;
use crate::cluster::context::Context;
use crate::cluster::message::Call;
use crate::cluster::tally::Tally;
use crate::cluster::task::{Progress, Protocol, Signal};
use crate::cluster::{Failure, Response, WriteType};
use crate::data::Mutation;
use crate::protocol::{Consistency, NodeId};
use crate::ring::{Replicas, Token};
use crate::schema::Table;

#[derive(Clone)]
pub struct Write {
    mutation: Rc<Mutation>,
    level: Consistency,
    flavour: Flavour,
    /// Present once the write has been sent.
    tally: Option<Tally>,
}

#[derive(Clone)]
enum Flavour {
    Plain,
    /// A counter leader's new totals, which it has already stored itself.
    Shards,
    /// A view update, for one paired replica.
    ToOne(NodeId),
    Commit(Proposal),
}

/// The replicas of a write, as its coordinator sees them.
pub struct Targets {
    pub live: Replicas,
    pub down: Replicas,
    pub tally: Tally,
}

impl Targets {
    /// Fails as Unavailable if too few are believed up to meet `level`.
    pub fn find(
        table: &Table,
        token: Token,
        level: Consistency,
        cx: &mut Context,
    ) -> Result<Self, Box<Failure>> {
        let keyspace = cx.keyspace_of(table)?;
        let mut live = keyspace.replication.replicas(cx.ring(), token);
        let pending = cx.pending_replicas(&keyspace.replication, token, &live);
        let mut tally = Tally::new(level, &keyspace.replication, cx);
        if !pending.is_empty() {
            tally.add_pending(cx.ring(), &pending);
            live.extend(pending);
        }
        let down: Replicas = live.iter().copied().filter(|node| !cx.believes_up(*node)).collect();
        if !down.is_empty() {
            live.retain(|node| !down.contains(node));
        }
        if level != Consistency::Any {
            tally.require_available(&live, cx)?;
        }
        Ok(Self { live, down, tally })
    }

    fn only(node: NodeId, cx: &Context) -> Self {
        let (live, down) = if cx.believes_up(node) {
            (smallvec![node], smallvec![])
        } else {
            (smallvec![], smallvec![node])
        };
        Self { live, down, tally: Tally::all_of(Consistency::One, &[node]) }
    }
}

impl Write {
    pub fn new(mutation: Rc<Mutation>, level: Consistency) -> Self {
        Self { mutation, level, flavour: Flavour::Plain, tally: None }
    }

    pub fn of_shards(totals: Rc<Mutation>, level: Consistency) -> Self {
        Self { flavour: Flavour::Shards, ..Self::new(totals, level) }
    }

    pub fn to_one(mutation: Rc<Mutation>, replica: NodeId) -> Self {
        Self { flavour: Flavour::ToOne(replica), ..Self::new(mutation, Consistency::Any) }
    }

    pub fn of_commit(proposal: Proposal, level: Consistency) -> Self {
        let mutation = proposal.mutation.clone();
        Self { flavour: Flavour::Commit(proposal), ..Self::new(mutation, level) }
    }

    fn send(&self, cx: &mut Context) -> Result<Tally, Box<Failure>> {
        let Targets { live, down, mut tally } = match self.flavour {
            Flavour::ToOne(replica) => Targets::only(replica, cx),
            _ => Targets::find(&self.mutation.table, self.mutation.partition.key.token, self.level, cx)?,
        };
        tally.expect(&live, cx);
        for &replica in &live {
            match &self.flavour {
                Flavour::Shards if replica == cx.id() => tally.count(replica, cx),
                Flavour::Commit(proposal) => cx.send(replica, Call::Commit(proposal.clone())),
                _ => cx.send(replica, Call::Write(self.mutation.clone())),
            }
        }
        let hinted = down.iter().filter(|replica| cx.hint(**replica, &self.mutation)).count();
        // At ANY a hint is enough, and so is having nowhere at all to put the write.
        if self.level == Consistency::Any && (hinted > 0 || live.is_empty()) {
            cx.answer(Ok(Response::Written(0)));
        }
        cx.set_alarm(cx.settings().write_request_timeout);
        Ok(tally)
    }

    /// Replicas that stayed silent get a hint, whether or not the client has had its answer.
    fn time_out(&self, tally: &Tally, cx: &mut Context) -> Progress {
        let failed = !cx.has_answered() && self.level != Consistency::Any;
        let kind =
            if matches!(self.flavour, Flavour::Shards) { WriteType::Counter } else { WriteType::Simple };
        let failure = failed.then(|| tally.write_timeout(kind, cx));
        if kind != WriteType::Counter {
            for replica in &tally.awaited {
                cx.hint(*replica, &self.mutation);
            }
        }
        cx.finish(failure.map_or(Ok(Response::Written(0)), Err));
        Ok(())
    }
}

impl Protocol for Write {
    fn handle(&mut self, signal: Signal, cx: &mut Context) -> Progress {
        let tally = match (signal, &mut self.tally) {
            (_, None) => {
                let tally = self.send(cx)?;
                self.tally.insert(tally)
            }
            (Signal::Reply(replica, _), Some(tally)) => {
                tally.count(replica, cx);
                tally
            }
            (_, Some(tally)) => {
                let tally = tally.clone();
                return self.time_out(&tally, cx);
            }
        };
        if !cx.has_answered() && tally.is_met(cx.ring()) {
            cx.answer(Ok(Response::Written(tally.answered.len() as u32)));
        }
        if tally.awaited.is_empty() {
            cx.end();
        }
        Ok(())
    }
}
