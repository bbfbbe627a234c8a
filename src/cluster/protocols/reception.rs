//! The start of every client request: hash the key, walk the ring, and pick the protocol.

use std::rc::Rc;

use super::batch::Batch;
use super::counter::CounterWrite;
use super::paxos::{Paxos, Purpose};
use super::read_then_write::ReadFirst;
use super::select::Select;
use super::truncate::Truncate;
use super::write::Write;
use crate::cluster::context::Context;
use crate::cluster::task::{Progress, Protocol, Signal};
use crate::cluster::{Operation, Request};
use crate::data::Mutation;
use crate::protocol::{ClusterEvent, Consistency, WalkStep};

/// With vnodes a walk can pass hundreds of tokens. A picture needs only so many of the passes.
const MAX_PASSES_SHOWN: usize = 24;

#[derive(Clone)]
pub struct Reception {
    request: Request,
    phase: Phase,
}

#[derive(Clone, Copy)]
enum Phase {
    Hash,
    Walk,
    Begin,
}

impl Reception {
    pub fn new(request: Request) -> Self {
        Self { request, phase: Phase::Hash }
    }
}

impl Protocol for Reception {
    fn handle(&mut self, _: Signal, cx: &mut Context) -> Progress {
        match (self.phase, self.request.operation.routing_key()) {
            (Phase::Hash, Some((table, key))) => {
                cx.emit(|coordinator, ring| ClusterEvent::Hashed {
                    coordinator,
                    table: table.table_name(),
                    key: table.key_label(key, ring.partitioner),
                    partitioner: ring.partitioner.name().to_owned(),
                });
                self.phase = Phase::Walk;
                cx.pause();
            }
            (Phase::Walk, Some((table, key))) => {
                let keyspace = cx.keyspace_of(table)?;
                cx.emit(|_, ring| {
                    let mut steps = Vec::new();
                    keyspace.replication.walk(ring, ring.range_of(key.token), |token, node, verdict| {
                        if steps.len() < MAX_PASSES_SHOWN
                            || matches!(verdict, crate::protocol::Verdict::Replica(_))
                        {
                            steps.push(WalkStep {
                                node,
                                position: ring.partitioner.position(token),
                                verdict,
                            });
                        }
                    });
                    let from = ring.partitioner.position(key.token);
                    ClusterEvent::Walked { from, steps, factor: keyspace.replication.total() }
                });
                self.phase = Phase::Begin;
                cx.pause();
            }
            _ => cx.hand_over(protocol_for(self.request.clone())),
        }
        Ok(())
    }
}

pub fn protocol_for(Request { operation, level, serial_level }: Request) -> Box<dyn Protocol> {
    match operation {
        Operation::Write(mutation) => writer_of(mutation, level),
        Operation::Batch { mutations, logged } => Box::new(Batch::new(mutations, logged, level)),
        Operation::Select { command, cursor, limit, parallel } => {
            let select = Select::new(command, *cursor, limit, parallel, level);
            match select.serial_register() {
                Some((table, key)) => {
                    Box::new(Paxos::new(table, key, level, Purpose::Read(Box::new(select))))
                }
                None => Box::new(select),
            }
        }
        Operation::ReadThenWrite(plan) => match plan.reads.first().filter(|_| plan.conditional) {
            Some((read, key)) => {
                let purpose = Purpose::Write { plan: plan.clone(), commit_level: level };
                Box::new(Paxos::new(read.table.clone(), key.clone(), serial_level, purpose))
            }
            None => Box::new(ReadFirst::new(plan, level)),
        },
        Operation::Truncate(table) => Box::new(Truncate::new(table.id)),
    }
}

pub fn writer_of(mutation: Rc<Mutation>, level: Consistency) -> Box<dyn Protocol> {
    if mutation.table.is_counter() {
        Box::new(CounterWrite::new(mutation, level))
    } else {
        Box::new(Write::new(mutation, level))
    }
}
