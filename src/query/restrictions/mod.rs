//! The `WHERE` clause.
//!
//! A table can find three things without searching: a partition by its whole key, a stretch of the
//! ring by token, and within a partition one stretch of rows for each value of a prefix of the
//! clustering columns. Every rule here follows from that. Whatever else a clause asks for needs an
//! index, or rows that are read only to be thrown away: `ALLOW FILTERING`.
//!
//! `relation` reads one relation, `merge` joins those on the same column, `rules` decides whether
//! the whole is allowed, `keys` and `slices` say what to read, and `predicates` what to filter by.

mod index;
mod keys;
mod merge;
mod predicates;
mod refusals;
mod relation;
mod rules;
mod slices;

use smallvec::SmallVec;

pub use keys::{check_bulk, check_key_bytes, check_key_length, check_product, null_key, partition_key};
pub use predicates::required;
pub use refusals::{missing_key, skipped_key};
pub use relation::relation_text;

use super::Context;
use crate::Bytes;
use crate::cql::ast::{Operator, Relation};
use crate::error::Result;
use crate::protocol::Span;
use crate::schema::{Column, ColumnKind, Table};

/// One value for each column of a restriction.
type Values = SmallVec<[Option<Bytes>; 1]>;

/// All that a clause says about one column, or about a run of clustering columns.
struct Restriction<'t> {
    columns: &'t [Column],
    /// Written as `(a, b) > (1, 2)`.
    is_tuple: bool,
    test: Test,
    span: Span,
}

enum Test {
    Equal(Values),
    In(Vec<Values>),
    /// A lower end, an upper end, or one of each.
    Slice(Vec<Edge>),
    Contains(Vec<Member>),
    /// `ORDER BY … ANN OF`, which Cassandra counts as a restriction.
    Nearest,
}

struct Edge {
    operator: Operator,
    values: Values,
}

enum Member {
    Value(Option<Bytes>),
    Key(Option<Bytes>),
    Entry(Option<Bytes>, Option<Bytes>),
}

impl Edge {
    fn is_lower(&self) -> bool {
        matches!(self.operator, Operator::Greater | Operator::GreaterOrEqual)
    }

    fn is_inclusive(&self) -> bool {
        matches!(self.operator, Operator::LessOrEqual | Operator::GreaterOrEqual)
    }
}

impl<'t> Restriction<'t> {
    fn first(&self) -> &'t Column {
        &self.columns[0]
    }

    /// The place after its last column.
    fn end(&self) -> usize {
        self.first().position + self.columns.len()
    }

    fn covers(&self, column: &Column) -> bool {
        self.columns.iter().any(|own| own.id == column.id)
    }

    fn is_slice(&self) -> bool {
        matches!(self.test, Test::Slice(_))
    }

    /// The values that `=` or `IN` names.
    fn choices(&self) -> Option<&[Values]> {
        match &self.test {
            Test::Equal(values) => Some(std::slice::from_ref(values)),
            Test::In(choices) => Some(choices),
            _ => None,
        }
    }
}

/// The statement that a clause belongs to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Select { allow_filtering: bool },
    Update,
    Delete,
    View,
}

impl Purpose {
    fn verb(self) -> &'static str {
        match self {
            Self::Select { .. } | Self::View => "SELECT",
            Self::Update => "UPDATE",
            Self::Delete => "DELETE",
        }
    }

    fn is_write(self) -> bool {
        matches!(self, Self::Update | Self::Delete)
    }

    fn allows_filtering(self) -> bool {
        matches!(self, Self::Select { allow_filtering: true } | Self::View)
    }
}

pub struct Restrictions<'t> {
    table: &'t Table,
    purpose: Purpose,
    /// The whole statement.
    span: Span,
    /// In the order of the table's columns.
    list: Vec<Restriction<'t>>,
    token: Option<Box<Restriction<'t>>>,
    /// The columns that a view's definition tests with `IS NOT NULL`.
    not_null: Vec<&'t Column>,
    /// The partitions are not named, so a stretch of the ring is scanned.
    pub is_key_range: bool,
    pub uses_index: bool,
    /// Whether the restrictions on the partition key, and on the clustering, go to the filter.
    filters_key: bool,
    filters_clustering: bool,
}

impl<'t> Restrictions<'t> {
    /// Reads the relations one by one. [`check`](Self::check) then judges them together.
    pub fn read(
        relations: &[Relation],
        table: &'t Table,
        purpose: Purpose,
        span: Span,
        cx: &mut Context,
    ) -> Result<Self> {
        let mut restrictions = Self {
            table,
            purpose,
            span,
            list: Vec::with_capacity(relations.len()),
            token: None,
            not_null: Vec::new(),
            is_key_range: false,
            uses_index: false,
            filters_key: false,
            filters_clustering: false,
        };
        for relation in relations {
            restrictions.add_relation(relation, cx).map_err(|error| error.at(relation.span))?;
        }
        Ok(restrictions)
    }

    fn of_kinds(&self, first: ColumnKind, last: ColumnKind) -> &[Restriction<'t>] {
        let start = self.list.partition_point(|own| own.first().kind < first);
        &self.list[start..self.list.partition_point(|own| own.first().kind <= last)]
    }

    fn on_key(&self) -> &[Restriction<'t>] {
        self.of_kinds(ColumnKind::PartitionKey, ColumnKind::PartitionKey)
    }

    fn on_clustering(&self) -> &[Restriction<'t>] {
        self.of_kinds(ColumnKind::Clustering, ColumnKind::Clustering)
    }

    fn on_others(&self) -> &[Restriction<'t>] {
        self.of_kinds(ColumnKind::Static, ColumnKind::Regular)
    }

    fn on(&self, column: &Column) -> Option<&Restriction<'t>> {
        self.list.iter().find(|own| own.covers(column))
    }

    fn unrestricted(&self, columns: &'t [Column]) -> Vec<&'t Column> {
        columns.iter().filter(|column| self.on(column).is_none()).collect()
    }

    pub fn is_fixed(&self, column: &Column) -> bool {
        self.on(column).is_some_and(|own| matches!(own.test, Test::Equal(_)))
    }

    pub fn restricts_key(&self) -> bool {
        self.token.is_some() || !self.on_key().is_empty()
    }

    pub fn restricts_clustering(&self) -> bool {
        !self.on_clustering().is_empty()
    }

    /// Whether anything is asked of a row, as opposed to its partition.
    pub fn restricts_rows(&self) -> bool {
        self.list.iter().any(|own| matches!(own.first().kind, ColumnKind::Clustering | ColumnKind::Regular))
    }

    /// Whether a column of this kind has an `IN` with other than one choice.
    pub fn has_in(&self, kind: ColumnKind) -> bool {
        let scans_by_token = kind == ColumnKind::PartitionKey && self.is_key_range && self.token.is_some();
        !scans_by_token && self.of_kinds(kind, kind).iter().any(|own| matches!(own.test, Test::In(_)))
    }

    /// Whether every clustering column has `=` or `IN`, so that rows are named one by one.
    pub fn names_rows(&self) -> bool {
        let fixed = self.on_clustering().iter().filter(|own| own.choices().is_some());
        fixed.map(|own| own.columns.len()).sum::<usize>() == self.table.clustering().len()
    }
}
