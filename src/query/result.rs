//! The answer to a query.

use std::rc::Rc;

use crate::Bytes;
use crate::data::Partition;
use crate::error::{Error, Result};
use crate::ring::PartitionKey;
use crate::schema::Table;
use crate::types::CqlType;

#[derive(Clone, Debug, Default)]
pub struct ResultSet {
    pub table: Option<Rc<Table>>,
    pub columns: Vec<ResultColumn>,
    /// Row after row.
    pub cells: Vec<Option<Bytes>>,
    /// The partition of each row, or empty if the rows have none.
    pub keys: Vec<PartitionKey>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ResultColumn {
    pub name: String,
    pub ty: CqlType,
}

impl ResultSet {
    pub fn rows(&self) -> std::slice::Chunks<'_, Option<Bytes>> {
        self.cells.chunks(self.columns.len().max(1))
    }
}

/// Turns the partitions that replicas return into the rows that the client asked for.
#[derive(Clone)]
pub struct ResultBuilder {}

impl ResultBuilder {
    pub fn push(&mut self, _partition: &Partition) -> Result<()> {
        Err(Error::not_simulated("SELECT is not simulated"))
    }

    pub fn wanted(&self) -> u32 {
        0
    }

    pub fn finish(self) -> Result<ResultSet> {
        Err(Error::not_simulated("SELECT is not simulated"))
    }
}
