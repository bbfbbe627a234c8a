//! Tables and their columns.

use std::cmp::Ordering;

use smallvec::{SmallVec, smallvec};
use uuid::Uuid;

use super::{Index, TableOptions};
use crate::Bytes;
use crate::cql::ast::Operator;
use crate::error::{Error, Result};
use crate::protocol::{KeyLabel, TableName, Timestamp};
use crate::ring::{PartitionKey, Partitioner};
use crate::types::CqlType;

/// Never reused, so a table that is dropped and created again is a different table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TableId(pub u32);

/// Stands for a column in its cells. It passes only to a column that takes a dropped column's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ColumnId(pub u16);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ColumnKind {
    PartitionKey,
    Clustering,
    Static,
    Regular,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    pub id: ColumnId,
    pub name: String,
    pub ty: CqlType,
    pub kind: ColumnKind,
    /// Its place among the columns of its kind.
    pub position: usize,
    pub descending: bool,
}

impl ColumnKind {
    /// As `system_schema.columns` has it.
    pub fn name(self) -> &'static str {
        match self {
            Self::PartitionKey => "partition_key",
            Self::Clustering => "clustering",
            Self::Static => "static",
            Self::Regular => "regular",
        }
    }
}

impl Column {
    pub fn is_primary_key(&self) -> bool {
        self.kind <= ColumnKind::Clustering
    }
}

/// Cassandra remembers a dropped column, because SSTables may still hold its cells.
#[derive(Clone, Debug)]
pub struct DroppedColumn {
    pub column: Column,
    pub dropped_at: Timestamp,
}

/// What makes a table a materialized view. Its columns have the names that they have in the base.
#[derive(Clone, Debug)]
pub struct View {
    pub base: TableId,
    pub base_name: String,
    /// It was defined with `SELECT *`, so it gains any column that the base gains.
    pub all_columns: bool,
    /// As `DESCRIBE` shows it.
    pub where_clause: String,
    pub filter: Vec<Predicate>,
}

/// One test of a view's `WHERE` clause.
#[derive(Clone, Debug)]
pub struct Predicate {
    /// Columns of the base: several for `(a, b) > (1, 2)`.
    pub columns: Vec<ColumnId>,
    pub operator: Operator,
    /// One for each column; for `IN`, that many for each choice; for a map entry, its key and value.
    pub values: Vec<Bytes>,
}

#[derive(Clone, Debug)]
pub struct Table {
    pub id: TableId,
    pub uuid: Uuid,
    pub keyspace: String,
    pub name: String,
    /// In the order of `SELECT *`: partition key, clustering, statics by name, regulars by name.
    pub columns: Vec<Column>,
    pub dropped_columns: Vec<DroppedColumn>,
    pub options: TableOptions,
    pub indexes: Vec<Index>,
    pub view: Option<View>,
    pub has_views: bool,
    /// It was created `WITH COMPACT STORAGE`.
    pub is_compact: bool,
    /// Higher for a table that was created or altered later. Cassandra lists tables in that order.
    pub revision: u32,
    is_counter: bool,
    /// Where the clustering, static and regular columns start in `columns`.
    starts: [usize; 3],
    /// For each id given out so far, the column's place in `columns`.
    places: Vec<Option<u16>>,
}

impl Table {
    /// A table with default options and, as yet, no columns.
    pub fn new(id: TableId, uuid: Uuid, keyspace: &str, name: &str) -> Self {
        Self {
            id,
            uuid,
            keyspace: keyspace.to_owned(),
            name: name.to_owned(),
            columns: Vec::new(),
            dropped_columns: Vec::new(),
            options: TableOptions::default(),
            indexes: Vec::new(),
            view: None,
            has_views: false,
            is_compact: false,
            revision: 0,
            is_counter: false,
            starts: [0; 3],
            places: Vec::new(),
        }
    }

    pub fn table_name(&self) -> TableName {
        TableName { keyspace: self.keyspace.clone(), table: self.name.clone() }
    }

    /// Whether an `INSERT` writes a row marker. A compact table has none, but if it has only key columns, a
    /// hidden cell does a marker's job.
    pub fn has_markers(&self) -> bool {
        !self.is_counter && (!self.is_compact || self.regulars().is_empty())
    }

    pub fn partition_key(&self) -> &[Column] {
        &self.columns[..self.starts[0]]
    }

    pub fn clustering(&self) -> &[Column] {
        &self.columns[self.starts[0]..self.starts[1]]
    }

    pub fn primary_key(&self) -> &[Column] {
        &self.columns[..self.starts[1]]
    }

    pub fn statics(&self) -> &[Column] {
        &self.columns[self.starts[1]..self.starts[2]]
    }

    pub fn regulars(&self) -> &[Column] {
        &self.columns[self.starts[2]..]
    }

    pub fn column(&self, name: &str) -> Option<&Column> {
        self.columns.iter().find(|column| column.name == name)
    }

    pub fn column_by_id(&self, id: ColumnId) -> Option<&Column> {
        self.columns.get(usize::from((*self.places.get(usize::from(id.0))?)?))
    }

    /// Whether something written to a column at `timestamp` still counts. Dropping a column hides
    /// what was written until then, also after a column of that name is added again.
    pub fn keeps(&self, id: ColumnId, timestamp: Timestamp) -> bool {
        let hides = |dropped: &DroppedColumn| dropped.column.id == id && timestamp <= dropped.dropped_at;
        self.column_by_id(id).is_some() && !self.dropped_columns.iter().any(hides)
    }

    /// A table holds counters or other columns, never both. That is settled when it is created.
    pub fn is_counter(&self) -> bool {
        self.is_counter
    }

    /// How many columns it has had, dropped ones included.
    pub fn columns_created(&self) -> usize {
        self.places.len()
    }

    /// Adds a column. One of the primary key goes after the others of its kind.
    pub fn add_column(&mut self, name: &str, ty: CqlType, kind: ColumnKind, descending: bool) {
        self.is_counter |= ty == CqlType::Counter;
        let dropped = self.dropped_columns.iter().find(|dropped| dropped.column.name == name);
        let id = dropped.map_or(ColumnId(self.places.len() as u16), |dropped| dropped.column.id);
        let column = Column { id, name: name.to_owned(), ty, kind, position: 0, descending };
        // Cassandra compares the first byte of a name as a signed number.
        fn rank(name: &str) -> (bool, &str) {
            (name.starts_with(|first: char| first.is_ascii()), name)
        }
        let place = self.columns.partition_point(|other| {
            other.kind < kind
                || other.kind == kind && (other.is_primary_key() || rank(&other.name) < rank(name))
        });
        self.columns.insert(place, column);
        self.places.resize(self.places.len().max(usize::from(id.0) + 1), None);
        self.renumber();
    }

    pub fn remove_column(&mut self, id: ColumnId) {
        self.columns.retain(|column| column.id != id);
        self.places[usize::from(id.0)] = None;
        self.renumber();
    }

    fn renumber(&mut self) {
        self.starts = [ColumnKind::Clustering, ColumnKind::Static, ColumnKind::Regular]
            .map(|kind| self.columns.partition_point(|column| column.kind < kind));
        for (place, column) in self.columns.iter_mut().enumerate() {
            let start = (column.kind as usize).checked_sub(1).map_or(0, |kind| self.starts[kind]);
            column.position = place - start;
            self.places[usize::from(column.id.0)] = Some(place as u16);
        }
    }

    /// The bytes that the partitioner hashes. A key of one column is its value. In a composite key
    /// each value has a two-byte length before it and a zero after it.
    pub fn join_key(&self, values: &[Bytes]) -> Bytes {
        if let [only] = values {
            return only.clone();
        }
        let mut key = SmallVec::<[u8; 64]>::new();
        for value in values {
            key.extend_from_slice(&(value.len() as u16).to_be_bytes());
            key.extend_from_slice(value);
            key.push(0);
        }
        Bytes::new(&key)
    }

    pub fn split_key(&self, key: &Bytes) -> SmallVec<[Bytes; 2]> {
        if self.partition_key().len() == 1 {
            return smallvec![key.clone()];
        }
        let mut values = SmallVec::new();
        let mut start = 2;
        while let Some(&[high, low]) = key.get(start - 2..start) {
            let end = key.len().min(start + usize::from(u16::from_be_bytes([high, low])));
            values.push(Bytes::new(&key[start..end]));
            start = end + 3;
        }
        values
    }

    /// The order in which rows are stored. It compares only as many values as both sides have.
    pub fn compare_clustering(&self, a: &[Bytes], b: &[impl AsRef<[u8]>]) -> Ordering {
        for (column, (a, b)) in self.clustering().iter().zip(a.iter().zip(b)) {
            let order = column.ty.compare(a, b.as_ref());
            if order.is_ne() {
                return if column.descending { order.reverse() } else { order };
            }
        }
        Ordering::Equal
    }

    /// A partition key as `nodetool` takes it and `sstabledump` shows it, such as `a:1`.
    pub fn key_text(&self, key: &Bytes) -> String {
        let values = self.split_key(key);
        let labels = self.partition_key().iter().zip(&values).map(|(column, value)| column.ty.label(value));
        labels.collect::<Vec<_>>().join(":")
    }

    /// Reads what [`key_text`](Self::key_text) writes.
    pub fn key_from_text(&self, text: &str, partitioner: Partitioner) -> Result<PartitionKey> {
        let columns = self.partition_key();
        let parts: Vec<&str> = text.splitn(columns.len(), ':').collect();
        if parts.len() < columns.len() {
            return Err(Error::shell(format!(
                "A key of {self} has {} parts, joined by colons",
                columns.len()
            )));
        }
        let values = columns.iter().zip(parts).map(|(column, part)| column.ty.from_text(part));
        let values = values.collect::<Result<Vec<_>>>().map_err(|error| Error::shell(error.to_string()))?;
        Ok(partitioner.key(self.join_key(&values)))
    }

    pub fn key_label(&self, key: &PartitionKey, partitioner: Partitioner) -> KeyLabel {
        const LONGEST_LABEL: usize = 48;
        let mut text = self.key_text(&key.bytes);
        if let Some((cut, _)) = text.char_indices().nth(LONGEST_LABEL) {
            text.replace_range(cut.., "…");
        }
        let (token, position) = (partitioner.print(key.token), partitioner.position(key.token));
        KeyLabel { bytes: key.bytes.to_vec(), text, token, position }
    }
}

impl std::fmt::Display for Table {
    /// `keyspace.table`, quoted where CQL needs it.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}.{}", crate::cql::quote_name(&self.keyspace), crate::cql::quote_name(&self.name))
    }
}
