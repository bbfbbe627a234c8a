//! The answer to a query.

use std::rc::Rc;

use crate::Bytes;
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
