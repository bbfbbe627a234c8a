//! A batch over several partitions. A logged one is first copied to two other nodes, which replay
//! it if they are not told that it is done. That makes it all-or-nothing in the end, not isolated.

use std::rc::Rc;

use super::reception::writer_of;
use super::write::{Targets, Write};
use crate::cluster::context::Context;
use crate::cluster::message::Call;
use crate::cluster::queue::{Entry, Urgency};
use crate::cluster::tally::Tally;
use crate::cluster::task::{Caller, Progress, Protocol, Signal};
use crate::cluster::{Failure, Response, World, WriteType};
use crate::data::Mutation;
use crate::protocol::{Consistency, NodeId, Timestamp};
use crate::ring::Replicas;
use crate::schema::TableId;

const REPLAY_EVERY_MICROS: i64 = 10_000_000;

#[derive(Clone)]
pub struct Batch {
    mutations: Rc<[Rc<Mutation>]>,
    logged: bool,
    level: Consistency,
    /// The batch's name in the batch log, and the nodes that hold it.
    log: (u64, Replicas),
    phase: Phase,
}

#[derive(Clone)]
enum Phase {
    New,
    Logging(Tally),
    Writing { outstanding: usize },
}

#[derive(Clone)]
pub struct LoggedBatch {
    mutations: Rc<[Rc<Mutation>]>,
    logged_at: Timestamp,
}

impl LoggedBatch {
    pub fn forget_table(&mut self, table: TableId) {
        self.mutations =
            self.mutations.iter().filter(|mutation| mutation.table.id != table).cloned().collect();
    }
}

impl Batch {
    pub fn new(mutations: Rc<[Rc<Mutation>]>, logged: bool, level: Consistency) -> Self {
        Self { mutations, logged, level, log: (0, Replicas::new()), phase: Phase::New }
    }

    fn write_log(&mut self, cx: &mut Context) -> Progress {
        for mutation in self.mutations.iter() {
            Targets::find(&mutation.table, mutation.partition.key.token, self.level, cx)?;
        }
        self.log = (cx.rng().u64(..), log_holders(cx)?);
        let mut tally = Tally::all_of(
            if self.log.1.len() == 1 { Consistency::One } else { Consistency::Two },
            &self.log.1,
        );
        tally.expect(&self.log.1, cx);
        for holder in &self.log.1 {
            cx.send(*holder, Call::LogBatch { id: self.log.0, mutations: self.mutations.clone() });
        }
        cx.set_alarm(cx.settings().write_request_timeout);
        self.phase = Phase::Logging(tally);
        Ok(())
    }

    /// An unlogged batch that meets an unavailable partition has already sent the ones before it.
    fn write_all(&mut self, cx: &mut Context) -> Progress {
        cx.clear_alarm();
        for mutation in self.mutations.iter() {
            Targets::find(&mutation.table, mutation.partition.key.token, self.level, cx)?;
            cx.start_child(0, writer_of(mutation.clone(), self.level));
        }
        self.phase = Phase::Writing { outstanding: self.mutations.len() };
        if self.mutations.is_empty() {
            cx.finish(Ok(Response::Written(0)));
        }
        Ok(())
    }

    fn write_type(&self) -> WriteType {
        match self.mutations.first() {
            Some(first) if first.table.is_counter() => WriteType::Counter,
            _ if self.logged => WriteType::Batch,
            _ => WriteType::UnloggedBatch,
        }
    }
}

impl Protocol for Batch {
    fn handle(&mut self, signal: Signal, cx: &mut Context) -> Progress {
        match (&mut self.phase, signal) {
            (Phase::New, _) if self.logged => self.write_log(cx),
            (Phase::New, _) => self.write_all(cx),
            (Phase::Logging(tally), Signal::Reply(holder, _)) => {
                tally.count(holder, cx);
                if tally.awaited.is_empty() { self.write_all(cx) } else { Ok(()) }
            }
            (Phase::Logging(tally), _) => Err(tally.write_timeout(WriteType::BatchLog, cx)),
            (Phase::Writing { .. }, Signal::Child(_, Err(failure))) => {
                Err(failure.as_part_of(self.write_type()))
            }
            (Phase::Writing { outstanding }, Signal::Child(_, written)) => {
                *outstanding -= 1;
                if *outstanding == 0 {
                    self.log
                        .1
                        .iter()
                        .for_each(|holder| cx.send(*holder, Call::ForgetBatch { id: self.log.0 }));
                    cx.finish(written);
                }
                Ok(())
            }
            (Phase::Writing { .. }, _) => Ok(()),
        }
    }
}

/// Two live nodes of the coordinator's datacenter: others if there are enough, on other racks if possible.
fn log_holders(cx: &mut Context) -> Result<Replicas, Box<Failure>> {
    let (own, draw) = (cx.id(), cx.rng().u32(..) as usize);
    let ring = cx.ring();
    let local: Replicas = ring
        .members()
        .iter()
        .copied()
        .filter(|node| ring.datacenter_of(*node) == ring.datacenter_of(own))
        .collect();
    let mut live = cx.live_nearest_first(&local);
    if local.len() > 2 {
        live.retain(|node| *node != own);
    }
    if live.is_empty() {
        return Err(Box::new(Failure::NoBatchLog));
    }
    let turn = draw % live.len();
    live.rotate_left(turn);
    live.sort_by_key(|node| ring.location(*node) == ring.location(own));
    live.truncate(2);
    Ok(live)
}

impl World {
    pub(in crate::cluster) fn log_batch(&mut self, holder: NodeId, id: u64, mutations: Rc<[Rc<Mutation>]>) {
        let batch = LoggedBatch { mutations, logged_at: self.now() };
        self.node_mut(holder).batch_log.insert(id, batch);
        self.plan_batch_replay(holder);
    }

    pub(in crate::cluster) fn plan_batch_replay(&mut self, holder: NodeId) {
        let planned =
            || self.queue.iter().any(|entry| matches!(entry, Entry::BatchReplay(node) if *node == holder));
        if !self.node(holder).batch_log.is_empty() && !planned() {
            let at = self.now().plus_micros(REPLAY_EVERY_MICROS);
            self.queue.schedule(at, Urgency::Background, Entry::BatchReplay(holder));
        }
    }

    /// Replays the batches whose coordinator has had time enough, but none that could revive deleted data.
    pub(in crate::cluster) fn replay_batches(&mut self, holder: NodeId) {
        let now = self.now();
        let overdue = now.plus_micros(-2 * self.settings.write_request_timeout.0);
        let log = &mut self.node_mut(holder).batch_log;
        let due: Vec<_> = log.extract_if(.., |_, batch| batch.logged_at <= overdue).collect();
        for (_, batch) in due {
            let age = now.seconds().0 - batch.logged_at.seconds().0;
            if batch.mutations.iter().all(|mutation| age < i64::from(mutation.table.options.gc_grace_seconds))
            {
                for mutation in batch.mutations.iter() {
                    self.spawn(
                        holder,
                        Caller::Nobody,
                        Box::new(Write::new(mutation.clone(), Consistency::Any)),
                    );
                }
            }
        }
        self.plan_batch_replay(holder);
    }
}
