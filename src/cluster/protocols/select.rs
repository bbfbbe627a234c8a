//! One page of a SELECT: reads of the named partitions, or of the ring in token order, until the
//! page is full. Each round starts some reads side by side and takes their answers in order.

use std::rc::Rc;

use super::read::Read;
use crate::cluster::context::Context;
use crate::cluster::request::Fetched;
use crate::cluster::tally::Tally;
use crate::cluster::task::{Progress, Protocol, Signal};
use crate::cluster::{Cost, Cursor, Page, Response};
use crate::data::{Keys, Partition, ReadCommand, ReadWindow};
use crate::error::Error;
use crate::protocol::{ClusterEvent, Consistency};
use crate::ring::{KeyRange, PartitionKey, Replicas, Replication, RingPosition};
use crate::schema::Table;

/// Cassandra's cap on concurrent range requests, on an eight-core machine.
const MAX_STRETCHES_PER_ROUND: usize = 80;
const MAX_KEYS_PER_ROUND: usize = 1_024;

#[derive(Clone)]
pub struct Select {
    command: Rc<ReadCommand>,
    cursor: Cursor,
    level: Consistency,
    /// How many more rows the page has room for.
    room: u32,
    /// The page ends when the cursor has moved on from this key.
    only_key: Option<usize>,
    /// How many reads the next round starts.
    width: usize,
    /// For each read of this round: where its stretch ends, and its answer once it has one.
    round: Vec<(Option<RingPosition>, Option<Box<Fetched>>)>,
    partitions: Vec<Partition>,
    cost: Cost,
}

impl Select {
    pub fn new(
        command: Rc<ReadCommand>,
        cursor: Cursor,
        limit: u32,
        parallel: bool,
        level: Consistency,
    ) -> Self {
        let width = if parallel && matches!(cursor, Cursor::Keys { .. }) { MAX_KEYS_PER_ROUND } else { 1 };
        Self {
            command,
            cursor,
            level,
            room: limit,
            only_key: None,
            width,
            round: Vec::new(),
            partitions: Vec::new(),
            cost: Cost::default(),
        }
    }

    /// All that `command` selects in one partition.
    pub fn whole(command: Rc<ReadCommand>, key: PartitionKey, level: Consistency) -> Self {
        Self::new(
            command,
            Cursor::Keys { keys: Rc::new([key]), next: 0, after: None },
            u32::MAX,
            false,
            level,
        )
    }

    /// The partition whose Paxos rounds a read at a serial level must first bring to an end.
    pub fn serial_register(&self) -> Option<(Rc<Table>, PartitionKey)> {
        match &self.cursor {
            Cursor::Keys { keys, next, .. }
                if self.level.is_serial() && (self.width == 1 || keys.len() == 1) =>
            {
                Some((self.command.table.clone(), keys.get(*next)?.clone()))
            }
            _ => None,
        }
    }

    /// The read inside a round of Paxos: at a quorum, and of that round's partition alone.
    #[must_use]
    pub fn under_paxos(self, level: Consistency) -> Self {
        let only_key = if let Cursor::Keys { next, .. } = self.cursor { Some(next) } else { None };
        Self { level, only_key, ..self }
    }

    fn start_round(&mut self, cx: &mut Context) -> Progress {
        let moved_on =
            matches!((&self.cursor, self.only_key), (Cursor::Keys { next, .. }, Some(only)) if *next > only);
        if self.room == 0 || self.cursor.is_exhausted() || moved_on {
            let (partitions, cost) = (std::mem::take(&mut self.partitions), std::mem::take(&mut self.cost));
            cx.finish(Ok(Response::Page(Box::new(Page { partitions, rest: self.cursor.clone(), cost }))));
            return Ok(());
        }
        if self.level.is_serial() && matches!(self.cursor, Cursor::Keys { .. }) {
            let message = "SERIAL/LOCAL_SERIAL consistency may only be requested for one partition at a time";
            return Err(Error::invalid(message).hint("Paxos agrees on one partition at a time.").into());
        }
        let keyspace = cx.keyspace_of(&self.command.table)?;
        let tally = Tally::new(self.level, &keyspace.replication, cx);
        cx.next_round();
        match self.cursor.clone() {
            Cursor::Keys { keys, next, mut after } => {
                for key in keys[next..].iter().take(self.width) {
                    let candidates =
                        cx.live_nearest_first(&keyspace.replication.replicas(cx.ring(), key.token));
                    let window =
                        self.window(Keys::One(key.clone()), after.take().map(|row| (key.clone(), row)));
                    self.start_read(
                        None,
                        Read::new(self.command.clone(), window, candidates, tally.clone()),
                        cx,
                    );
                }
            }
            Cursor::Range { mut range, mut after } => {
                while self.round.len() < self.width && !range.is_empty() {
                    let (stretch, candidates) = next_stretch(&range, &keyspace.replication, &tally, cx);
                    cx.emit(|coordinator, ring| {
                        let [from, to] =
                            [&stretch.start, &stretch.end].map(|gap| ring.partitioner.position(gap.token()));
                        ClusterEvent::Scanning {
                            coordinator,
                            from,
                            to,
                            replicas: tally.choose(ring, &candidates).0.to_vec(),
                        }
                    });
                    range.start = stretch.end.clone();
                    let window = self.window(Keys::Range(stretch), after.take());
                    let read = Read::new(self.command.clone(), window, candidates, tally.clone());
                    self.start_read(Some(range.start.clone()), read, cx);
                }
                self.width = (self.width * 2).min(MAX_STRETCHES_PER_ROUND);
            }
        }
        Ok(())
    }

    fn window(
        &self,
        keys: Keys,
        resume_after: Option<(PartitionKey, crate::data::Clustering)>,
    ) -> ReadWindow {
        ReadWindow { resume_after, limit: self.room, ..ReadWindow::whole(keys) }
    }

    fn start_read(&mut self, end: Option<RingPosition>, read: Read, cx: &mut Context) {
        cx.start_child(self.round.len() as u32, Box::new(read));
        self.round.push((end, None));
    }

    /// Takes answers until the page is full, or one stopped short and must be read on from there.
    fn collect_round(&mut self, cx: &mut Context) {
        for (end, fetched) in self.round.drain(..) {
            let Some(fetched) = fetched.filter(|_| self.room > 0) else { break };
            self.room = self.room.saturating_sub(fetched.rows);
            self.cost.add(fetched.cost);
            if self.partitions.is_empty() {
                self.partitions = fetched.partitions;
            } else {
                self.partitions.extend(fetched.partitions);
            }
            if let Some((key, row)) = fetched.stopped_at {
                self.cursor.stop_at(key, row);
                if self.room > 0 {
                    cx.emit(|coordinator, _| ClusterEvent::ShortRead { coordinator });
                }
                break;
            }
            match &mut self.cursor {
                Cursor::Keys { next, after, .. } => (*next, *after) = (*next + 1, None),
                Cursor::Range { range, after } => {
                    (range.start, *after) = (end.unwrap_or(RingPosition::END), None)
                }
            }
        }
    }
}

impl Protocol for Select {
    fn handle(&mut self, signal: Signal, cx: &mut Context) -> Progress {
        if let Signal::Child(number, answer) = signal {
            if let Response::Fetched(fetched) = answer? {
                self.round[number as usize].1 = Some(fetched);
            }
            if self.round.iter().any(|(_, fetched)| fetched.is_none()) {
                return Ok(());
            }
            self.collect_round(cx);
        }
        self.start_round(cx)
    }
}

/// The start of `range`, as far on as one set of live replicas can meet the level for all of it.
fn next_stretch(
    range: &KeyRange,
    replication: &Replication,
    tally: &Tally,
    cx: &Context,
) -> (KeyRange, Replicas) {
    let ring = cx.ring();
    let (index, first) = ring.stretch_from(&range.start);
    let mut stretch = first.intersection(range);
    let mut shared = cx.live_nearest_first(&replication.replicas_of_range(ring, index));
    while stretch.end < range.end {
        let (index, next) = ring.stretch_from(&stretch.end);
        let replicas = replication.replicas_of_range(ring, index);
        let common: Replicas = shared.iter().copied().filter(|node| replicas.contains(node)).collect();
        if !tally.would_suffice(ring, &common) {
            break;
        }
        (shared, stretch.end) = (common, next.intersection(range).end);
    }
    (stretch, shared)
}
