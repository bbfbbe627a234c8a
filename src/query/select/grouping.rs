//! `GROUP BY` and aggregates. A group is a run of neighbouring rows, so it needs no memory: only a
//! prefix of the primary key can name one.

use std::rc::Rc;

use crate::cql::ast::{Select, Term, TermKind};
use crate::data::Clustering;
use crate::error::{Error, Result};
use crate::query::restrictions::Restrictions;
use crate::query::selection::{Selector, Source};
use crate::query::{Context, advice, lookup};
use crate::schema::{Column, ColumnKind, Table};

#[derive(Clone)]
pub enum Grouping {
    /// An aggregate with no `GROUP BY`.
    Everything,
    /// By partition and the first `prefix` clustering columns, the last perhaps through a function.
    By { prefix: usize, function: Option<Box<Selector>> },
}

impl Grouping {
    pub fn read(
        select: &Select,
        is_aggregate: bool,
        clause: &Restrictions,
        table: &Rc<Table>,
        cx: &mut Context,
    ) -> Result<Option<Self>> {
        let Some(last) = select.group_by.last() else {
            return match &select.per_partition_limit {
                Some(limit) if is_aggregate => {
                    Err(Error::invalid("PER PARTITION LIMIT is not allowed with aggregate queries.")
                        .hint("The limits count rows of the result, and this has one. Add GROUP BY for more.")
                        .at(limit.span))
                }
                _ => Ok(is_aggregate.then_some(Self::Everything)),
            };
        };
        let (mut next, mut function) = (0, None);
        for written in &select.group_by {
            let (column, selector) = grouped(written, table, cx).map_err(|error| error.at(written.span))?;
            if function.is_some() && selector.is_none() {
                let message = "Functions are only supported on the last element of the GROUP BY clause";
                return Err(refusal(message, table).at(written.span));
            }
            let place = table.primary_key().iter().position(|own| own.id == column.id).unwrap_or(0);
            let skipped = table.primary_key().get(next..place);
            if !skipped.is_some_and(|skipped| skipped.iter().all(|column| clause.is_fixed(column))) {
                let message = "Group by currently only support groups of columns following their declared order in the PRIMARY KEY";
                return Err(refusal(message, table).at(written.span));
            }
            (next, function) = (place + 1, selector.map(Box::new));
        }
        let message = match next.checked_sub(table.partition_key().len()) {
            None => "Group by is not supported on only a part of the partition key",
            Some(1..) if select.distinct => {
                "Grouping on clustering columns is not allowed for SELECT DISTINCT queries"
            }
            Some(prefix) => return Ok(Some(Self::By { prefix, function })),
        };
        Err(refusal(message, table).at(last.span))
    }

    /// What the rows of one group share, within their partition.
    pub fn group_of(&mut self, source: &Source) -> Result<Clustering> {
        let (Self::By { prefix, function }, Some(row)) = (self, source.row) else {
            return Ok(Clustering::new());
        };
        let mut group: Clustering = row.clustering.iter().take(*prefix).cloned().collect();
        if let (Some(function), Some(last)) = (function, group.last_mut()) {
            *last = function.evaluate(source)?.unwrap_or_default();
        }
        Ok(group)
    }
}

/// The column that one element of `GROUP BY` is about, and the function of it if there is one.
fn grouped<'t>(
    written: &Term,
    table: &'t Rc<Table>,
    cx: &mut Context,
) -> Result<(&'t Column, Option<Selector>)> {
    if let TermKind::Column(name) = &written.kind {
        let column = lookup::column(table, name)?;
        if !column.is_primary_key() {
            let message =
                format!("Group by is currently only supported on the columns of the PRIMARY KEY, got {name}");
            return Err(refusal(message, table));
        }
        return Ok((column, None));
    }
    let selector = Selector::new(written, table, cx)?;
    let columns: Vec<&Column> = selector.columns().iter().filter_map(|id| table.column_by_id(*id)).collect();
    let message = match columns.as_slice() {
        [column] if column.kind != ColumnKind::Clustering => {
            format!("Group by functions are only supported on clustering columns, got {}", column.name)
        }
        [column] => return Ok((column, Some(selector))),
        [] => "GROUP BY functions must have one clustering column name as parameter".to_owned(),
        _ => {
            "GROUP BY functions accept only one clustering column as parameter, got: ".to_owned()
                + &advice::names(columns).replace(", ", ",")
        }
    };
    Err(Error::invalid(message).hint(
        "A function in GROUP BY must keep the order of one clustering column, so that its groups are still runs of \
         neighbouring rows. floor(column, 1h) does.",
    ))
}

fn refusal(message: impl Into<String>, table: &Table) -> Error {
    Error::invalid(message).hint(format!(
        "Cassandra groups only rows that lie side by side. {} Group by the whole partition key, then by clustering \
         columns in their order; one that WHERE fixes with = may be left out.",
        advice::layout(table)
    ))
}

pub fn warn(clause: &Restrictions, cx: &mut Context) {
    if !clause.restricts_key() {
        cx.warnings.push("Aggregation query used without partition key".to_owned());
    } else if clause.has_in(ColumnKind::PartitionKey) {
        cx.warnings.push("Aggregation query used on multiple partition keys (IN restriction)".to_owned());
    }
}
