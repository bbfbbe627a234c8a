//! `COMPACT STORAGE`, the layout of Cassandra's first tables, which a stock 5.0 server still creates.
//!
//! A row has no marker, so it lives only as long as one of its cells. With clustering columns, a table
//! has at most one other column. Without them, the real table keeps its columns as static ones, beside
//! a hidden clustering column. Ringlab keeps them as a row, and refuses what that layout refuses.

use crate::cql::ast::{Action, ColumnDefinition, Modification, Name};
use crate::data::Clustering;
use crate::error::{Error, Result};
use crate::schema::{Column, ColumnKind, Table};
use crate::types::CqlType;

pub const HIDDEN_CLUSTERING: &str = "column1";

/// Whether the table is compact, and has no clustering columns.
pub fn is_static(table: &Table) -> bool {
    table.is_compact && table.clustering().is_empty()
}

/// The kind that the real server gives a column.
pub fn stored_kind(column: &Column, table: &Table) -> ColumnKind {
    if is_static(table) && !column.is_primary_key() { ColumnKind::Static } else { column.kind }
}

pub fn refuse<T>(message: impl Into<String>) -> Result<T> {
    Err(Error::invalid(message).hint("A table without COMPACT STORAGE has no such rule."))
}

/// `others` are the columns outside the primary key, which is all that `table` has so far.
pub fn check_columns(table: &Table, others: &[&(&ColumnDefinition, CqlType)]) -> Result<()> {
    if others.iter().any(|(_, ty)| ty.is_multi_cell()) {
        refuse("Non-frozen collections and UDTs are not supported with COMPACT STORAGE")
    } else if others.iter().any(|(column, _)| column.is_static) {
        refuse("Static columns are not supported in COMPACT STORAGE tables")
    } else if is_static(table) && others.is_empty() {
        refuse("No definition found that is not part of the PRIMARY KEY")
    } else if !is_static(table) && others.len() > 1 {
        let names = std::collections::BTreeSet::from_iter(others.iter().map(|(column, _)| &*column.name));
        refuse(format!(
            "COMPACT STORAGE with composite PRIMARY KEY allows no more than one column not part of the PRIMARY \
             KEY (got: {})",
            Vec::from_iter(names).join(", ")
        ))
    } else {
        Ok(())
    }
}

pub fn check_index(table: &Table, column: &Column) -> Result<()> {
    let place = match () {
        () if column.is_primary_key() => "PRIMARY KEY columns in",
        () if !is_static(table) => "compact value column of",
        () => return Ok(()),
    };
    refuse(format!("Secondary indexes are not supported on {place} COMPACT STORAGE tables"))
}

/// What the hidden clustering column makes of a write.
pub fn check_static_write(statement: &Modification, table: &Table) -> Result<()> {
    let is_key = |name: &Name| table.column(name).is_some_and(Column::is_primary_key);
    match &statement.action {
        Action::Insert { columns, .. } if columns.iter().all(is_key) => {
            refuse(format!("Some clustering keys are missing: {HIDDEN_CLUSTERING}"))
        }
        Action::InsertJson { .. } => {
            refuse(format!("Undefined column name {HIDDEN_CLUSTERING} in table {table}"))
        }
        Action::Delete(targets) if targets.is_empty() && statement.condition.is_some() => refuse(
            "DELETE statements must restrict all PRIMARY KEY columns with equality relations in order to delete \
             non static columns",
        ),
        _ => Ok(()),
    }
}

/// `has_value`: the statement writes or deletes the column outside the key.
pub fn check_rows(rows: &[Clustering], has_value: bool, table: &Table) -> Result<()> {
    match (table.clustering(), table.regulars()) {
        ([only], _) if rows.iter().any(|row| row[0].is_empty()) => {
            refuse(format!("Invalid empty or null value for column {}", only.name))
        }
        (_, [value]) if !has_value => {
            refuse(format!("Column {} is mandatory for this COMPACT STORAGE table", value.name))
        }
        _ => Ok(()),
    }
}

/// The real server writes a row whose last clustering columns are null, which Ringlab cannot store.
pub fn partial_key() -> Error {
    Error::not_simulated("Ringlab does not simulate rows of COMPACT STORAGE tables with part of a key")
}
