//! Secondary indexes.

use super::{ColumnId, OptionMap, Table};
pub use crate::cql::ast::IndexTarget;
use crate::cql::quote_name;

#[derive(Clone, Debug, PartialEq)]
pub struct Index {
    pub name: String,
    pub column: ColumnId,
    /// `Values` for the bare name of a collection, so `Simple` means that the column is not one.
    pub target: IndexTarget,
    pub kind: IndexKind,
    /// The options that it was created with, and `class_name` if it is not a legacy index.
    pub options: OptionMap,
}

impl Index {
    /// What it covers, as in `CREATE INDEX`: `name` or `keys(name)`.
    pub fn target_text(&self, table: &Table) -> String {
        let column = quote_name(table.column_by_id(self.column).map_or("", |column| &column.name));
        match self.target {
            IndexTarget::Simple => column.into_owned(),
            part => format!("{}({column})", part.name()),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum IndexKind {
    /// A hidden table on each node, partitioned by the indexed value.
    Legacy,
    /// A storage-attached index.
    Sai(SaiOptions),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SaiOptions {
    pub case_sensitive: bool,
    /// Compare text in Unicode's composed form.
    pub normalize: bool,
    /// Compare text without its accents.
    pub ascii: bool,
    pub similarity: Similarity,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Similarity {
    Cosine,
    DotProduct,
    Euclidean,
}
