//! What the cluster must do to carry out a statement.

use std::rc::Rc;

use smallvec::SmallVec;

use super::{ReadThenWrite, ResultBuilder, ResultSet};
use crate::data::{Mutation, ReadCommand};
use crate::protocol::Consistency;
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
    pub builder: Box<ResultBuilder>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// In the order of the result.
    Keys(Vec<PartitionKey>),
    Range(KeyRange),
}
