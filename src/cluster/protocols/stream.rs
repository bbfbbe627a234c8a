//! Streaming: copying ranges of a table from one node to another. Repair and every change to the
//! ring are made of these transfers.

use std::collections::VecDeque;
use std::rc::Rc;

use crate::cluster::Response;
use crate::cluster::context::Context;
use crate::cluster::message::{Call, Reply};
use crate::cluster::task::{Progress, Protocol, Signal};
use crate::data::Partition;
use crate::error::Error;
use crate::protocol::{ClusterEvent, NodeId, StreamView};
use crate::ring::{KeyRange, RingPosition, TokenRange};
use crate::schema::Table;
use crate::settings::Micros;
use crate::storage::Store;

/// Each message becomes one SSTable on the receiver.
const ROWS_PER_MESSAGE: usize = 50_000;
const MAX_ARCS_SHOWN: usize = 256;
/// How long the sender waits for a message to be acknowledged. Whoever ordered it waits longer.
const SILENCE: Micros = Micros(60_000_000);
const SUPERVISOR_SILENCE: Micros = Micros(600_000_000);

pub struct Transfer {
    pub from: NodeId,
    pub to: NodeId,
    pub table: Rc<Table>,
    pub ranges: Vec<TokenRange>,
    /// Leave out the SSTables that an incremental repair has marked.
    pub unrepaired_only: bool,
}

/// The partitions of a range, merged, with their tombstones.
pub fn partitions<'a>(
    store: &'a Store,
    table: &Rc<Table>,
    range: &KeyRange,
    unrepaired_only: bool,
) -> Box<dyn Iterator<Item = Partition> + 'a> {
    if unrepaired_only {
        Box::new(store.scan_unrepaired(table, range))
    } else {
        Box::new(store.scan(table, range))
    }
}

/// The sender's side of one transfer.
#[derive(Clone)]
pub struct Outflow {
    transfer: Rc<Transfer>,
    unsent: VecDeque<KeyRange>,
    sent: u64,
}

impl Outflow {
    pub fn new(transfer: Rc<Transfer>) -> Self {
        Self {
            unsent: transfer.ranges.iter().flat_map(|range| range.key_ranges()).collect(),
            transfer,
            sent: 0,
        }
    }

    fn next_message(&mut self, store: &Store) -> Vec<Partition> {
        let (mut message, mut rows) = (Vec::new(), 0);
        while let Some(range) = self.unsent.pop_front() {
            for partition in partitions(store, &self.transfer.table, &range, self.transfer.unrepaired_only) {
                rows += partition.rows.len().max(1);
                let rest = RingPosition::AfterKey(partition.key.clone());
                message.push(partition);
                if rows >= ROWS_PER_MESSAGE {
                    self.unsent.push_front(KeyRange { start: rest, end: range.end });
                    return message;
                }
            }
        }
        message
    }
}

impl Protocol for Outflow {
    fn handle(&mut self, signal: Signal, cx: &mut Context) -> Progress {
        let transfer = self.transfer.clone();
        let Transfer { from, to, ref table, ref ranges, .. } = *transfer;
        match signal {
            Signal::Alarm => {
                return Err(Error::shell(format!("error: Stream failed: {to} did not answer {from}")).into());
            }
            Signal::Proceed => {
                cx.emit(|_, ring| {
                    let arcs =
                        ranges.iter().take(MAX_ARCS_SHOWN).map(|range| range.arc(ring.partitioner)).collect();
                    ClusterEvent::StreamStarted(StreamView { from, to, table: table.table_name(), arcs })
                });
                cx.with_store(|store, cx| store.flush_at_once(table.id, cx));
            }
            _ => {}
        }
        let partitions = self.next_message(&cx.own_node().store);
        if partitions.is_empty() {
            cx.emit(|_, _| ClusterEvent::StreamFinished { from, to, partitions: self.sent });
            cx.finish(Ok(Response::Written(self.sent as u32)));
        } else {
            self.sent += partitions.len() as u64;
            cx.send(to, Call::Stream { table: table.clone(), partitions });
            cx.set_alarm(SILENCE);
        }
        Ok(())
    }
}

/// Orders transfers one after another. Its answer counts the partitions that they sent.
#[derive(Clone)]
pub struct Streams {
    waiting: VecDeque<Rc<Transfer>>,
    sent: u32,
}

impl Streams {
    pub fn new(transfers: Vec<Rc<Transfer>>) -> Self {
        Self { waiting: transfers.into(), sent: 0 }
    }
}

impl Protocol for Streams {
    fn handle(&mut self, signal: Signal, cx: &mut Context) -> Progress {
        match signal {
            Signal::Alarm => {
                return Err(Error::shell(
                    "error: Stream failed: a node that was to send data did not answer",
                )
                .into());
            }
            Signal::Reply(_, Reply::Relayed(answer)) => {
                if let Response::Written(partitions) = answer? {
                    self.sent = self.sent.saturating_add(partitions);
                }
            }
            _ => {}
        }
        match self.waiting.pop_front() {
            Some(transfer) => {
                cx.send(transfer.from, Call::SendRanges(transfer));
                cx.set_alarm(SUPERVISOR_SILENCE);
            }
            None => cx.finish(Ok(Response::Written(self.sent))),
        }
        Ok(())
    }
}
