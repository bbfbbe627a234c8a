//! Lightweight transactions, by Cassandra's default Paxos (v1): prepare, read, propose, commit.
//!
//! A quorum promises to ignore lower ballots and reports any proposal left half done, which is then
//! finished first. A false condition and a SERIAL read still propose, an empty update, so that an
//! older proposal accepted by a minority can never come back after them. Left out: Paxos v2.

mod acceptor;

use std::rc::Rc;

pub use acceptor::{Acceptor, Ballot, Promise, Proposal, Register};

use super::read_then_write::Reads;
use super::select::Select;
use super::write::{Targets, Write};
use crate::cluster::context::Context;
use crate::cluster::message::{Call, Reply};
use crate::cluster::tally::Tally;
use crate::cluster::task::{Progress, Protocol, Signal};
use crate::cluster::{Failure, Response, WriteType};
use crate::data::{Mutation, Partition};
use crate::protocol::{ClusterEvent, Consistency, NodeId, PaxosStage, Timestamp};
use crate::query::ReadThenWrite;
use crate::ring::{PartitionKey, Replicas};
use crate::schema::Table;
use crate::settings::Micros;

const MAX_BACKOFF_MICROS: i64 = 100_000;

#[derive(Clone)]
pub enum Purpose {
    Write { plan: Rc<ReadThenWrite>, commit_level: Consistency },
    Read(Box<Select>),
}

#[derive(Clone)]
pub struct Paxos {
    table: Rc<Table>,
    key: PartitionKey,
    level: Consistency,
    purpose: Purpose,
    ballot: Ballot,
    /// The highest ballot that a replica has turned this one down for.
    rival: Ballot,
    participants: Replicas,
    tally: Tally,
    contentions: u32,
    deadline: Option<Timestamp>,
    phase: Phase,
}

#[derive(Clone)]
enum Phase {
    /// Before the first attempt, or backing off before another.
    Waiting,
    Preparing(Vec<(NodeId, Promise)>),
    /// Sending the last commit to those of the quorum that missed it, so that the read will see it.
    CatchingUp(Tally),
    Reading(Reads),
    /// With no `outcome`, the proposal is somebody else's unfinished one.
    Proposing {
        proposal: Proposal,
        outcome: Option<Response>,
    },
    Committing {
        outcome: Option<Response>,
    },
}

impl Paxos {
    pub fn new(table: Rc<Table>, key: PartitionKey, level: Consistency, purpose: Purpose) -> Self {
        Self {
            table,
            key,
            level,
            purpose,
            ballot: Ballot::default(),
            rival: Ballot::default(),
            participants: Replicas::new(),
            tally: Tally::all_of(level, &[]),
            contentions: 0,
            deadline: None,
            phase: Phase::Waiting,
        }
    }

    fn prepare(&mut self, cx: &mut Context) -> Progress {
        let deadline =
            *self.deadline.get_or_insert(cx.clock().plus_micros(cx.settings().cas_contention_timeout.0));
        if cx.clock() > deadline {
            self.tally.answered.clear();
            return Err(self.timeout(cx));
        }
        let Targets { live, tally, .. } = Targets::find(&self.table, self.key.token, self.level, cx)?;
        let (voters, spare) = tally.choose(cx.ring(), &live);
        self.participants = voters.into_iter().chain(spare).collect();
        self.tally = tally;

        let earliest = cx.own_node().last_ballot.max(self.rival.time).plus_micros(1);
        self.ballot = Ballot { time: cx.clock().max(earliest), proposer: cx.id() };
        cx.own_node().last_ballot = self.ballot.time;
        let register = Register { table: self.table.id, key: self.key.clone() };
        self.broadcast(PaxosStage::Prepare, &Call::Prepare(register, self.ballot), cx);
        self.phase = Phase::Preparing(Vec::new());
        Ok(())
    }

    fn broadcast(&mut self, stage: PaxosStage, call: &Call, cx: &mut Context) {
        announce(stage, cx);
        self.tally.expect(&self.participants, cx);
        self.participants.iter().for_each(|replica| cx.send(*replica, call.clone()));
        cx.set_alarm(cx.settings().write_request_timeout);
    }

    /// With a quorum of promises: finish what was left half done, or go on to read.
    fn promised(&mut self, promises: &[(NodeId, Promise)], cx: &mut Context) -> Progress {
        let newest = |pick: fn(&Promise) -> &Option<Proposal>| {
            promises
                .iter()
                .filter_map(|(_, promise)| pick(promise).clone())
                .max_by_key(|proposal| proposal.ballot)
        };
        let (accepted, committed) =
            (newest(|promise| &promise.accepted), newest(|promise| &promise.committed));
        let ballot_of = |proposal: &Option<Proposal>| proposal.as_ref().map(|proposal| proposal.ballot);
        if ballot_of(&accepted) > ballot_of(&committed)
            && let Some(unfinished) = accepted.filter(|proposal| !proposal.mutation.partition.is_empty())
        {
            self.propose(PaxosStage::FinishEarlier, unfinished.mutation, None, cx);
            return Ok(());
        }
        let missed =
            promises.iter().filter(|(_, promise)| ballot_of(&promise.committed) < ballot_of(&committed));
        let behind: Replicas = missed.map(|(replica, _)| *replica).collect();
        let Some(commit) = committed.filter(|_| !behind.is_empty()) else { return self.start_reading(cx) };
        announce(PaxosStage::FinishEarlier, cx);
        let mut tally = Tally::all_of(self.level, &behind);
        tally.expect(&behind, cx);
        behind.iter().for_each(|replica| cx.send(*replica, Call::Commit(commit.clone())));
        cx.set_alarm(cx.settings().write_request_timeout);
        self.phase = Phase::CatchingUp(tally);
        Ok(())
    }

    fn quorum(&self) -> Consistency {
        if self.level.is_local() { Consistency::LocalQuorum } else { Consistency::Quorum }
    }

    fn start_reading(&mut self, cx: &mut Context) -> Progress {
        announce(PaxosStage::Read, cx);
        cx.clear_alarm();
        self.phase = Phase::Reading(Reads::default());
        self.read_on(None, cx)
    }

    fn read_on(&mut self, last: Option<Response>, cx: &mut Context) -> Progress {
        let quorum = self.quorum();
        let (update, outcome) = match (&self.purpose, &mut self.phase, last) {
            (Purpose::Read(_), _, Some(page)) => (None, page),
            (Purpose::Read(select), _, None) => {
                cx.start_child(0, Box::new(select.clone().under_paxos(quorum)));
                return Ok(());
            }
            (Purpose::Write { plan, .. }, Phase::Reading(reads), last) => {
                if !reads.advance(plan, last, quorum, cx) {
                    return Ok(());
                }
                let (mut write, row) = plan.decide(&reads.found, self.ballot.time)?;
                (
                    write.mutations.pop(),
                    row.map_or(Response::Written(0), |row| Response::Applied(Box::new(row))),
                )
            }
            _ => return Ok(()),
        };
        let stage = PaxosStage::Propose { applies: update.is_some() };
        let empty = || Mutation { table: self.table.clone(), partition: Partition::new(self.key.clone()) };
        self.propose(stage, Rc::new(update.unwrap_or_else(empty)), Some(outcome), cx);
        Ok(())
    }

    fn propose(
        &mut self,
        stage: PaxosStage,
        mutation: Rc<Mutation>,
        outcome: Option<Response>,
        cx: &mut Context,
    ) {
        let proposal = Proposal { ballot: self.ballot, mutation };
        self.broadcast(stage, &Call::Propose(proposal.clone()), cx);
        self.phase = Phase::Proposing { proposal, outcome };
    }

    fn weigh_votes(&mut self, cx: &mut Context) -> Progress {
        let Phase::Proposing { proposal, outcome } = &mut self.phase else { return Ok(()) };
        let writes = !proposal.mutation.partition.is_empty();
        if self.tally.is_met(cx.ring()) {
            let (proposal, outcome) = (proposal.clone(), outcome.take());
            match (outcome, &self.purpose) {
                (Some(outcome), _) if !writes => cx.finish(Ok(outcome)),
                (outcome @ Some(_), Purpose::Write { commit_level, .. }) => {
                    self.commit(proposal, *commit_level, outcome, cx)
                }
                (outcome, _) => self.commit(proposal, self.quorum(), outcome, cx),
            }
        } else if self.tally.awaited.is_empty() {
            // An update that even one replica accepted may yet be finished by someone else.
            if writes && outcome.is_some() && !self.tally.answered.is_empty() {
                return Err(Box::new(Failure::CasWriteUnknown {
                    accepted: self.tally.answered.len() as u32,
                }));
            }
            self.back_off(cx);
        }
        Ok(())
    }

    fn commit(
        &mut self,
        proposal: Proposal,
        level: Consistency,
        outcome: Option<Response>,
        cx: &mut Context,
    ) {
        announce(PaxosStage::Commit, cx);
        cx.clear_alarm();
        cx.start_child(0, Box::new(Write::of_commit(proposal, level)));
        self.phase = Phase::Committing { outcome };
    }

    fn back_off(&mut self, cx: &mut Context) {
        announce(PaxosStage::Contended, cx);
        self.contentions += 1;
        let pause = cx.rng().i64(0..MAX_BACKOFF_MICROS);
        cx.set_alarm(Micros(pause));
        self.phase = Phase::Waiting;
    }

    fn timeout(&self, cx: &mut Context) -> Box<Failure> {
        match (&self.purpose, *self.tally.write_timeout(WriteType::Cas { contentions: self.contentions }, cx))
        {
            (Purpose::Read(_), Failure::WriteTimeout { level, received, needed, .. }) => {
                Box::new(Failure::ReadTimeout { level, received, needed, data_present: false })
            }
            (_, failure) => Box::new(failure),
        }
    }
}

/// Each stage is a new round, so that a late reply to the last one is not counted in this one.
fn announce(stage: PaxosStage, cx: &mut Context) {
    cx.next_round();
    cx.emit(|coordinator, _| ClusterEvent::Paxos { coordinator, stage });
}

impl Protocol for Paxos {
    fn handle(&mut self, signal: Signal, cx: &mut Context) -> Progress {
        match (&mut self.phase, signal) {
            (Phase::Waiting, _) => self.prepare(cx)?,
            (_, Signal::Alarm) => return Err(self.timeout(cx)),
            (Phase::Preparing(promises), Signal::Reply(replica, Reply::Promise(promise))) => {
                promises.push((replica, *promise));
                self.tally.count(replica, cx);
                if self.tally.is_met(cx.ring()) {
                    let promises = std::mem::take(promises);
                    self.promised(&promises, cx)?;
                }
            }
            (Phase::Preparing(_), Signal::Reply(_, Reply::Refused(rival))) => {
                self.rival = self.rival.max(rival);
                self.back_off(cx);
            }
            (Phase::CatchingUp(tally), Signal::Reply(replica, _)) => {
                tally.count(replica, cx);
                if tally.awaited.is_empty() {
                    self.start_reading(cx)?;
                }
            }
            (Phase::Reading(_), Signal::Child(_, answer)) => self.read_on(Some(answer?), cx)?,
            (Phase::Proposing { .. }, Signal::Reply(replica, vote)) => {
                if let Reply::Refused(rival) = vote {
                    self.rival = self.rival.max(rival);
                    self.tally.give_up_on(replica);
                } else {
                    self.tally.count(replica, cx);
                }
                self.weigh_votes(cx)?;
            }
            (Phase::Committing { outcome }, Signal::Child(_, committed)) => {
                committed?;
                match outcome.take() {
                    Some(outcome) => cx.finish(Ok(outcome)),
                    None => self.prepare(cx)?,
                }
            }
            _ => {}
        }
        Ok(())
    }
}
