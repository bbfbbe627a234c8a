//! What the cluster must do to carry out a statement.

use std::rc::Rc;

use smallvec::SmallVec;

use super::{ResultBuilder, ResultSet};
use crate::data::{Mutation, Partition, ReadCommand};
use crate::error::{Error, Result};
use crate::protocol::{Consistency, Timestamp};
use crate::ring::{KeyRange, PartitionKey};
use crate::schema::{Schema, Table};

#[derive(Clone)]
pub enum Plan {
    Nothing,
    Use(String),
    /// The whole schema after a change.
    Schema(Schema),
    /// An answer that needs no replica.
    Rows(ResultSet),
    /// `DESCRIBE`, as cqlsh prints it.
    Text(String),
    Truncate(Rc<Table>),
    Write(WritePlan),
    Select(SelectPlan),
    ReadThenWrite(ReadThenWrite),
}

#[derive(Clone, Debug)]
pub struct WritePlan {
    /// One for each table and key.
    pub mutations: SmallVec<[Mutation; 1]>,
    pub kind: WriteKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WriteKind {
    /// One partition key, which needs no batch log even in a logged batch.
    Simple,
    /// Several keys, written to the batch log first.
    Logged,
    /// Several keys, each on its own.
    Unlogged,
    Counter,
}

#[derive(Clone)]
pub struct SelectPlan {
    pub command: Rc<ReadCommand>,
    pub source: Source,
    /// The index that Cassandra would search.
    pub index: Option<String>,
    /// The level that was asked for, except that a vector search is lowered to one replica.
    pub consistency: Consistency,
    pub builder: ResultBuilder,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// In the order of the result.
    Keys(Vec<PartitionKey>),
    Range(KeyRange),
}

/// A write that depends on what is there: it has a condition, or it edits a list by position or value.
#[derive(Clone)]
pub struct ReadThenWrite {
    /// With a condition, these are all of one partition.
    pub reads: Vec<(Rc<ReadCommand>, PartitionKey)>,
    /// Read and write under Paxos.
    pub conditional: bool,
}

impl ReadThenWrite {
    /// `live` has one partition for each of `reads`, empty where nothing was found. A conditional
    /// write takes `timestamp`, and comes with its `[applied]` row. If the condition fails there are
    /// no mutations.
    pub fn decide(
        &self,
        _live: &[Partition],
        _timestamp: Timestamp,
    ) -> Result<(WritePlan, Option<ResultSet>)> {
        Err(Error::not_simulated("Writes that read first are not simulated"))
    }
}
