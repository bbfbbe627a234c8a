//! A node's side of every call: it waits its turn, touches its own storage, and replies.

use std::rc::Rc;

use super::World;
use super::message::{Body, Call, Envelope, Reply};
use super::protocols::stream::Outflow;
use super::protocols::{Write, repair};
use super::queue::{Entry, Urgency};
use super::task::Caller;
use crate::data::{Mutation, ReadCommand, ReadWindow};
use crate::protocol::{NodeId, Party};
use crate::schema::{Table, TableId};

/// A node serves one call at a time. These simulated costs make a hot spot show as a queue.
const CALL_MICROS: i64 = 40;
const SSTABLE_MICROS: i64 = 60;
const ROW_MICROS: i64 = 1;

/// How long the work behind a reply took.
pub(super) fn work_micros(reply: &Reply) -> i64 {
    match reply {
        Reply::Read { response, .. } => {
            let rows = [response.live_rows, response.tombstones, response.cached_rows]
                .map(i64::from)
                .iter()
                .sum::<i64>();
            CALL_MICROS + SSTABLE_MICROS * i64::from(response.sstables_read) + ROW_MICROS * rows
        }
        _ => CALL_MICROS,
    }
}

impl World {
    pub(super) fn accept_call(&mut self, replica: NodeId, envelope: Envelope) {
        let now = self.now();
        let node = self.node_mut(replica);
        let turn = node.busy_until.max(now);
        node.busy_until = turn.plus_micros(CALL_MICROS);
        if turn == now {
            self.take_turn(envelope);
        } else {
            self.queue.schedule(turn, Urgency::Foreground, Entry::Turn(envelope));
        }
    }

    pub(super) fn take_turn(&mut self, envelope: Envelope) {
        let (Party::Node(caller), Party::Node(replica), Body::Call(address, call)) =
            (envelope.from, envelope.to, envelope.body)
        else {
            return;
        };
        let patience = match call {
            Call::Read { .. } => self.settings.read_request_timeout,
            Call::Truncate(_) => self.settings.truncate_request_timeout,
            _ => self.settings.write_request_timeout,
        };
        // Cassandra sheds a call that waited in the node for longer than its coordinator would.
        let queued_micros = self.now().0 - envelope.sent.0 - self.node(replica).delay_micros;
        if queued_micros > patience.0 {
            self.node_mut(replica).shed += 1;
            return;
        }
        if let Some(reply) = self.serve(replica, call, Caller::Remote(caller, address)) {
            let node = self.node_mut(replica);
            node.busy_until = node.busy_until.plus_micros(work_micros(&reply) - CALL_MICROS);
            self.reply(replica, caller, address, reply);
        }
    }

    fn serve(&mut self, replica: NodeId, call: Call, caller: Caller) -> Option<Reply> {
        match call {
            Call::Write(mutation) | Call::ReadRepair(mutation) => self.apply(replica, &mutation),
            Call::Hints(mutations) => mutations.iter().for_each(|mutation| self.apply(replica, mutation)),
            Call::Read { command, window, digest } => {
                return Some(self.read(replica, &command, &window, digest));
            }
            Call::Truncate(table) => self.truncate(replica, table),
            Call::LogBatch { id, mutations } => self.log_batch(replica, id, mutations),
            Call::ForgetBatch { id } => {
                self.node_mut(replica).batch_log.remove(&id);
                return None;
            }
            Call::LeadCounter { deltas, level } => {
                let totals = self.with_store(replica, |store, cx, _| store.apply_counter(&deltas, cx));
                self.node_mut(replica).served += 1;
                self.spawn(replica, caller, Box::new(Write::of_shards(Rc::new(totals), level)));
                return None;
            }
            Call::Validate { table, ranges, incremental } => {
                let build = |store: &mut _, cx: &mut crate::storage::Context, _: &_| {
                    repair::validate(store, &table, &ranges, incremental, cx)
                };
                return Some(Reply::Trees(self.with_store(replica, build)));
            }
            Call::SendRanges(transfer) => {
                self.spawn(replica, caller, Box::new(Outflow::new(transfer)));
                return None;
            }
            Call::Stream { table, partitions } => {
                self.with_store(replica, |store, cx, _| store.stream_in(&table, partitions, cx))
            }
            Call::MarkRepaired { table, ranges } => self.with_store(replica, |store, cx, _| {
                store.mark_repaired(table, &|token| ranges.iter().any(|range| range.contains(token)), cx);
            }),
            Call::Prepare(register, ballot) => {
                return Some(self.node_mut(replica).paxos.entry(register).or_default().prepare(ballot));
            }
            Call::Propose(proposal) => {
                let node = self.node_mut(replica);
                return Some(
                    node.paxos.entry(proposal.register()).or_default().propose(proposal, node.planted_bug),
                );
            }
            Call::Commit(proposal) => {
                if !proposal.mutation.partition.is_empty() {
                    self.apply(replica, &proposal.mutation);
                }
                self.node_mut(replica).paxos.entry(proposal.register()).or_default().commit(proposal);
            }
        }
        Some(Reply::Ack)
    }

    /// The one way that a write enters a replica's storage.
    fn apply(&mut self, replica: NodeId, mutation: &Rc<Mutation>) {
        let Some((keyspace, table)) = self.current(mutation.table.id) else { return };
        let (durable, viewed) = (keyspace.durable_writes, table.has_views.then(|| table.clone()));
        self.node_mut(replica).served += 1;
        let before = viewed.map(|table| (self.rows_touched(replica, &table, mutation), table));
        self.with_store(replica, |store, cx, _| store.apply(mutation, durable, cx));
        if let Some((before, table)) = before {
            let mut after = before.clone();
            after.merge(&mutation.partition, &table);
            self.update_views(replica, &table, &before, &after);
        }
    }

    /// Empties a table and its views, and forgets whatever could write their old data back.
    fn truncate(&mut self, replica: NodeId, base: TableId) {
        let is_affected = |table: &&Rc<Table>| {
            table.id == base || table.view.as_ref().is_some_and(|view| view.base == base)
        };
        for table in self.schema().tables().filter(is_affected).map(|table| table.id).collect::<Vec<_>>() {
            self.with_store(replica, |store, cx, _| store.truncate(table, cx));
            let node = self.node_mut(replica);
            node.hints.forget_table(table);
            node.paxos.retain(|register, _| register.table != table);
            node.batch_log.values_mut().for_each(|batch| batch.forget_table(table));
        }
    }

    fn read(&mut self, replica: NodeId, command: &ReadCommand, window: &ReadWindow, digest: bool) -> Reply {
        self.node_mut(replica).served += 1;
        match self.with_store(replica, |store, cx, _| store.read(command, window, cx)) {
            Ok(mut response) => {
                let digest = digest.then(|| response.digest());
                if digest.is_some() {
                    response.partitions.clear();
                }
                Reply::Read { response: Box::new(response), digest }
            }
            Err(error) => Reply::Failed(error),
        }
    }
}
