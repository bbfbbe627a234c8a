//! What a client asks of a coordinator, and what it gets back.

use std::rc::Rc;

use super::Failure;
use crate::data::{Clustering, IndexFault, Mutation, Partition, ReadCommand};
use crate::protocol::Consistency;
use crate::query::{ReadThenWrite, ResultSet, WriteKind, WritePlan};
use crate::ring::{KeyRange, PartitionKey, Replicas, RingPosition};
use crate::schema::Table;

/// Pairs an answer with its request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ticket(pub u64);

#[derive(Clone)]
pub struct Request {
    pub operation: Operation,
    pub level: Consistency,
    pub serial_level: Consistency,
}

#[derive(Clone)]
pub enum Operation {
    Write(Rc<Mutation>),
    Batch {
        mutations: Rc<[Rc<Mutation>]>,
        logged: bool,
    },
    /// One page of a SELECT: up to `limit` rows from `cursor` on.
    Select {
        command: Rc<ReadCommand>,
        cursor: Box<Cursor>,
        limit: u32,
        parallel: bool,
    },
    ReadThenWrite(Rc<ReadThenWrite>),
    Truncate(Rc<Table>),
}

impl Operation {
    pub fn write(mut plan: WritePlan) -> Self {
        if plan.mutations.len() == 1
            && let Some(only) = plan.mutations.pop()
        {
            return Self::Write(Rc::new(only));
        }
        let logged = plan.kind == WriteKind::Logged;
        Self::Batch { mutations: plan.mutations.into_iter().map(Rc::new).collect(), logged }
    }

    /// The first partition that the operation touches: what a token-aware driver routes by.
    pub fn routing_key(&self) -> Option<(&Rc<Table>, &PartitionKey)> {
        match self {
            Self::Write(mutation) => Some((&mutation.table, &mutation.partition.key)),
            Self::Batch { mutations, .. } => {
                mutations.first().map(|first| (&first.table, &first.partition.key))
            }
            Self::Select { command, cursor, .. } => match &**cursor {
                Cursor::Keys { keys, next, .. } => keys.get(*next).map(|key| (&command.table, key)),
                _ => None,
            },
            Self::ReadThenWrite(plan) => plan.reads.first().map(|(command, key)| (&command.table, key)),
            Self::Truncate(_) => None,
        }
    }
}

/// What is left of a SELECT: the paging state.
#[derive(Clone)]
pub enum Cursor {
    Keys { keys: Rc<[PartitionKey]>, next: usize, after: Option<Clustering> },
    Range { range: KeyRange, after: Option<(PartitionKey, Clustering)> },
}

impl Cursor {
    pub fn is_exhausted(&self) -> bool {
        match self {
            Self::Keys { keys, next, .. } => *next >= keys.len(),
            Self::Range { range, .. } => range.is_empty(),
        }
    }

    /// Moves just past a row, or with `None` past its whole partition.
    pub fn stop_at(&mut self, key: PartitionKey, row: Option<Clustering>) {
        match self {
            Self::Keys { next, after, .. } => {
                *next += usize::from(row.is_none());
                *after = row;
            }
            Self::Range { range, after } => {
                range.start = match row {
                    Some(_) => RingPosition::BeforeKey(key.clone()),
                    None => RingPosition::AfterKey(key.clone()),
                };
                *after = row.map(|row| (key, row));
            }
        }
    }
}

pub type Answer = Result<Response, Box<Failure>>;

#[derive(Clone)]
pub enum Response {
    /// The replicas that had acknowledged when the coordinator answered.
    Written(u32),
    /// From one read to the task that started it.
    Fetched(Box<Fetched>),
    Page(Box<Page>),
    /// The `[applied]` row of a conditional write.
    Applied(Box<ResultSet>),
    /// What a `nodetool` operation has to say.
    Report(String),
}

/// Reconciled live data, complete up to `stopped_at`.
#[derive(Clone, Default)]
pub struct Fetched {
    pub partitions: Vec<Partition>,
    /// Those that pass the filter.
    pub rows: u32,
    pub stopped_at: Option<(PartitionKey, Option<Clustering>)>,
    pub cost: Cost,
}

#[derive(Clone)]
pub struct Page {
    pub partitions: Vec<Partition>,
    pub rest: Cursor,
    pub cost: Cost,
}

/// What a read took, over all its replicas.
#[derive(Clone, Default)]
pub struct Cost {
    pub replicas: Replicas,
    pub sstables: u64,
    pub tombstones: u64,
    /// Writes sent to replicas that were out of date.
    pub repairs: u64,
    pub warnings: Vec<String>,
    /// Why a replica's index failed to lead to a row that matches.
    pub index_fault: Option<IndexFault>,
}

impl Cost {
    pub fn add(&mut self, other: Self) {
        for replica in other.replicas {
            if !self.replicas.contains(&replica) {
                self.replicas.push(replica);
            }
        }
        self.sstables += other.sstables;
        self.tombstones += other.tombstones;
        self.repairs += other.repairs;
        self.warnings.extend(other.warnings);
        self.index_fault = self.index_fault.or(other.index_fault);
    }
}
