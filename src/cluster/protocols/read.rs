//! A read of one partition or one stretch of the ring, with blocking read repair.
//!
//! Only as many replicas as the level needs are asked. For one partition, the nearest sends data
//! and the others a digest. If these differ, all send data, the coordinator merges it, writes back
//! what each lacks, and answers only when those writes are acknowledged.
//!
//! A replica whose index does not list a row may lack it, or may have a newer version that no longer
//! matches. So where searches differ, the coordinator asks again for those partitions by key.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::reconcile;
use crate::cluster::context::Context;
use crate::cluster::message::{Call, Reply};
use crate::cluster::request::Fetched;
use crate::cluster::tally::Tally;
use crate::cluster::task::{Progress, Protocol, Signal};
use crate::cluster::{Cost, Failure, Response};
use crate::data::{Keys, Mutation, ReadCommand, ReadResponse, ReadWindow};
use crate::error::Error;
use crate::protocol::{ClusterEvent, Consistency, NodeId, Timestamp};
use crate::ring::{PartitionKey, Replicas};
use crate::schema::{ReadRepair, SpeculativeRetry};
use crate::settings::Micros;

/// Stands in for the measured percentile of `speculative_retry`: well above any healthy read.
const USUAL_LATENCY_MICROS: i64 = 10_000;
const USUAL_REMOTE_LATENCY_MICROS: i64 = 60_000;

#[derive(Clone)]
pub struct Read {
    command: Rc<ReadCommand>,
    window: Rc<ReadWindow>,
    /// Live replicas, nearest first, that have not been asked.
    candidates: Replicas,
    tally: Tally,
    deadline: Timestamp,
    versions: Vec<(NodeId, ReadResponse)>,
    digests: Vec<u64>,
    failed: Vec<NodeId>,
    cost: Cost,
    phase: Phase,
}

#[derive(Clone)]
enum Phase {
    New,
    Asking {
        may_speculate: bool,
    },
    /// The digests differed, so everyone is asked for data.
    Comparing,
    Repairing {
        answer: Box<Fetched>,
        unacknowledged: Vec<NodeId>,
    },
}

impl Read {
    /// `candidates` are live and nearest first.
    pub fn new(command: Rc<ReadCommand>, window: ReadWindow, candidates: Replicas, tally: Tally) -> Self {
        Self {
            command,
            window: Rc::new(window),
            candidates,
            tally,
            deadline: Timestamp::default(),
            versions: Vec::new(),
            digests: Vec::new(),
            failed: Vec::new(),
            cost: Cost::default(),
            phase: Phase::New,
        }
    }

    fn ask(&mut self, cx: &mut Context) -> Progress {
        self.tally.require_available(&self.candidates, cx)?;
        let (mut asked, spare) = self.tally.choose(cx.ring(), &self.candidates);
        self.candidates = spare;
        let is_scan = matches!(self.window.keys, Keys::Range(_));
        let timeout =
            if is_scan { cx.settings().range_request_timeout } else { cx.settings().read_request_timeout };
        self.deadline = cx.clock().plus_micros(timeout.0);
        let mut patience =
            if is_scan { None } else { self.patience(cx) }.filter(|micros| *micros < timeout.0);
        if patience == Some(0) {
            asked.push(self.candidates.remove(0));
            patience = None;
        }
        if asked.len() > 1 {
            self.prepare_to_reconcile();
        }
        self.tally.expect(&asked, cx);
        for (place, replica) in asked.into_iter().enumerate() {
            self.call(replica, place > 0 && !is_scan, cx);
        }
        cx.set_alarm(patience.map_or(timeout, Micros));
        self.phase = Phase::Asking { may_speculate: patience.is_some() };
        Ok(())
    }

    /// How long to wait before asking a spare replica, if ever.
    fn patience(&self, cx: &Context) -> Option<i64> {
        if self.candidates.is_empty() || self.tally.level == Consistency::EachQuorum {
            return None;
        }
        let usual = if cx.ring().datacenters().len() > 1 {
            USUAL_REMOTE_LATENCY_MICROS
        } else {
            USUAL_LATENCY_MICROS
        };
        match self.command.table.options.speculative_retry {
            SpeculativeRetry::Never => None,
            SpeculativeRetry::Always => Some(0),
            SpeculativeRetry::Percentile(_) => Some(usual),
            SpeculativeRetry::Fixed { millis } => Some(i64::from(millis) * 1_000),
            SpeculativeRetry::Hybrid { max: true, millis, .. } => Some(usual.max(i64::from(millis) * 1_000)),
            SpeculativeRetry::Hybrid { millis, .. } => Some(usual.min(i64::from(millis) * 1_000)),
        }
    }

    /// A row that one replica would filter out or leave off may be the newest version of another's.
    fn prepare_to_reconcile(&mut self) {
        Rc::make_mut(&mut self.window).keep_unmatched = true;
        if self.command.per_partition_limit.is_some() {
            Rc::make_mut(&mut self.command).per_partition_limit = None;
        }
    }

    fn call(&self, replica: NodeId, digest: bool, cx: &mut Context) {
        cx.send(replica, Call::Read { command: self.command.clone(), window: self.window.clone(), digest });
    }

    fn speculate(&mut self, cx: &mut Context) {
        let replica = self.candidates.remove(0);
        cx.emit(|coordinator, _| ClusterEvent::Speculated { coordinator, replica });
        self.tally.awaited.push(replica);
        self.call(replica, !self.versions.is_empty(), cx);
        cx.set_alarm(Micros(self.deadline.0 - cx.clock().0));
        self.phase = Phase::Asking { may_speculate: false };
    }

    fn receive(
        &mut self,
        replica: NodeId,
        mut response: ReadResponse,
        digest: Option<u64>,
        cx: &mut Context,
    ) {
        self.tally.count(replica, cx);
        self.cost.add(Cost {
            replicas: Replicas::from_slice(&[replica]),
            sstables: response.sstables_read.into(),
            tombstones: response.tombstones.into(),
            repairs: 0,
            index_fault: response.index_fault,
            warnings: response
                .tombstone_warning
                .take()
                .filter(|_| self.cost.warnings.is_empty())
                .into_iter()
                .collect(),
        });
        match digest {
            Some(digest) => self.digests.push(digest),
            None => self.versions.push((replica, response)),
        }
        if self.versions.is_empty() || !self.tally.is_met(cx.ring()) {
            return;
        }
        if !self.digests.is_empty() {
            let expected = self.versions[0].1.digest();
            if self.digests.iter().any(|digest| *digest != expected) {
                cx.emit(|coordinator, _| ClusterEvent::DigestMismatch { coordinator });
                return self.ask_for_data(cx);
            }
        }
        if self.versions.len() > 1 {
            return self.repair(cx);
        }
        let fetched = reconcile::unanimous(&self.command, self.versions.remove(0).1);
        self.answer(Box::new(fetched), cx);
    }

    fn ask_for_data(&mut self, cx: &mut Context) {
        cx.next_round();
        let contacted: Replicas = self.tally.answered.iter().chain(&self.tally.awaited).copied().collect();
        (self.versions, self.digests) = (Vec::new(), Vec::new());
        self.prepare_to_reconcile();
        self.tally.expect(&contacted, cx);
        contacted.into_iter().for_each(|replica| self.call(replica, false, cx));
        cx.set_alarm(Micros(self.deadline.0 - cx.clock().0));
        self.phase = Phase::Comparing;
    }

    fn repair(&mut self, cx: &mut Context) {
        let (fetched, repairs) = reconcile::merged(&self.command, &mut self.versions);
        if self.command.search.is_some() {
            let mut doubted: BTreeSet<&PartitionKey> = self.window.recheck.iter().collect();
            doubted.extend(repairs.iter().map(|(_, partition)| &partition.key));
            if doubted.len() > self.window.recheck.len() {
                let doubted = doubted.into_iter().cloned().collect();
                Rc::make_mut(&mut self.window).recheck = doubted;
                cx.emit(|coordinator, _| ClusterEvent::SearchesDiffer { coordinator });
                return self.ask_for_data(cx);
            }
        }
        if repairs.is_empty() || self.command.table.options.read_repair == ReadRepair::None {
            return self.answer(Box::new(fetched), cx);
        }
        let unacknowledged: Vec<NodeId> = repairs.iter().map(|(replica, _)| *replica).collect();
        cx.emit(|coordinator, _| {
            let mut stale = unacknowledged.clone();
            stale.dedup();
            ClusterEvent::ReadRepair { coordinator, stale }
        });
        cx.next_round();
        self.cost.repairs += repairs.len() as u64;
        for (replica, partition) in repairs {
            cx.send(
                replica,
                Call::ReadRepair(Rc::new(Mutation { table: self.command.table.clone(), partition })),
            );
        }
        cx.set_alarm(Micros(self.deadline.0 - cx.clock().0));
        self.phase = Phase::Repairing { answer: Box::new(fetched), unacknowledged };
    }

    fn answer(&mut self, mut fetched: Box<Fetched>, cx: &mut Context) {
        fetched.cost = std::mem::take(&mut self.cost);
        cx.finish(Ok(Response::Fetched(fetched)));
    }

    fn fail(&mut self, replica: NodeId, cause: Error, cx: &mut Context) -> Progress {
        self.tally.give_up_on(replica);
        self.failed.push(replica);
        if self.tally.is_possible(cx.ring()) && !self.tally.awaited.is_empty() {
            return Ok(());
        }
        let failed = std::mem::take(&mut self.failed);
        Err(Box::new(Failure::ReadFailure { received: self.tally.received(cx.ring()), failed, cause }))
    }

    fn time_out(&mut self, cx: &mut Context) -> Box<Failure> {
        if let Phase::Repairing { unacknowledged, .. } = &self.phase {
            self.tally.answered.retain(|replica| !unacknowledged.contains(replica));
        }
        self.tally.report_timeout(cx);
        let (received, needed) = (self.tally.received(cx.ring()), self.tally.needed());
        Box::new(Failure::ReadTimeout {
            level: self.tally.level,
            received,
            needed,
            data_present: !self.versions.is_empty(),
        })
    }
}

impl Protocol for Read {
    fn handle(&mut self, signal: Signal, cx: &mut Context) -> Progress {
        match (&mut self.phase, signal) {
            (Phase::New, _) => self.ask(cx)?,
            (Phase::Asking { may_speculate: true }, Signal::Alarm) => self.speculate(cx),
            (_, Signal::Alarm) => return Err(self.time_out(cx)),
            (Phase::Repairing { answer, unacknowledged }, Signal::Reply(replica, _)) => {
                if let Some(place) = unacknowledged.iter().rposition(|awaited| *awaited == replica) {
                    unacknowledged.remove(place);
                }
                if unacknowledged.is_empty() {
                    let fetched = std::mem::take(answer);
                    self.answer(fetched, cx);
                }
            }
            (_, Signal::Reply(replica, Reply::Read { response, digest })) => {
                self.receive(replica, *response, digest, cx)
            }
            (_, Signal::Reply(replica, Reply::Failed(cause))) => self.fail(replica, cause, cx)?,
            _ => {}
        }
        Ok(())
    }
}
