//! `SELECT`: which partitions and rows to read, and a [`ResultBuilder`] to shape what comes back.

mod builder;
mod clause;
mod grouping;
mod nearest;
mod ordering;

use std::rc::Rc;

pub use builder::ResultBuilder;
pub use nearest::check_vector;

use self::builder::{Shape, Sort};
use self::clause::SelectClause;
use self::grouping::Grouping;
use self::nearest::Nearest;
use super::filter::Filter;
use super::restrictions::{Purpose, Restrictions, check_product};
use super::term::{self, Receiver};
use super::{Context, Plan, SelectPlan, Source, advice, consistency, system, views};
use crate::cql::ast::{Select, Term};
use crate::data::{Partition, ReadCommand, RowFilter, RowSelection};
use crate::error::{Error, Result};
use crate::ring::PartitionKey;
use crate::schema::{Column, ColumnKind, Table};
use crate::types::{CqlType, number};

pub fn plan(select: &Select, cx: &mut Context) -> Result<Plan> {
    let table = cx.table(&select.table)?;
    let SelectClause { selection, only_statics } = SelectClause::read(select, table, cx)?;
    let orderings = ordering::read(&select.order_by, table)?;
    let purpose = Purpose::Select { allow_filtering: select.allow_filtering };
    let mut clause = Restrictions::read(&select.relations, table, purpose, select.span, cx)?;
    let vector = Nearest::read(&orderings, &mut clause, table, cx)?;
    clause.check(only_statics)?;
    let selection = selection?;
    let interleaves = !orderings.is_empty() && clause.has_in(ColumnKind::PartitionKey);
    if select.distinct {
        let sorted_by = orderings.iter().map(|(column, _)| *column).filter(|_| interleaves);
        let selected = selection.fetched().iter().filter_map(|id| table.column_by_id(*id));
        check_distinct(select, selected.chain(sorted_by), &clause, table)?;
    }
    let grouping = Grouping::read(select, selection.is_aggregate(), &clause, table, cx)?;
    let reversed = vector.is_none() && ordering::is_reversed(&orderings, &clause, table)?;
    clause.check_filtering()?;

    let (limit, per_partition_limit) = limits(select, cx, table)?;
    let predicates = clause.predicates()?;
    let nearest = vector.map(|vector| Nearest::new(vector, table)).transpose()?;
    let source = match clause.is_key_range {
        true => Source::Range(clause.key_range(cx.partitioner)?),
        false => Source::Keys(clause.keys(cx.partitioner)?.into_vec()),
    };
    let partitions = match &source {
        Source::Keys(keys) => keys.len(),
        Source::Range(range) => usize::from(!range.is_empty()),
    };
    let no_partitions = partitions == 0;
    let rows = if no_partitions && !clause.is_key_range {
        RowSelection::Names(Vec::new())
    } else {
        clause.rows()?
    };
    let stretches = match &rows {
        RowSelection::Names(names) => names.len(),
        RowSelection::Slices(slices) => slices.len(),
    };
    check_product(partitions, stretches)?;
    let no_rows = stretches == 0;

    let mut consistency = cx.consistency;
    let sort = if let Some(nearest) = nearest {
        consistency = nearest.check(select, limit, grouping.is_some(), cx)?;
        Some(Sort::Nearest(nearest))
    } else if interleaves {
        if cx.paged && (grouping.is_some() || !(no_partitions || no_rows)) {
            return Err(ordering::cannot_page(&orderings));
        }
        Some(Sort::Clustering(orderings.iter().map(|(column, _)| column.position).collect()))
    } else {
        None
    };
    if grouping.is_some() {
        grouping::warn(&clause, cx);
    }

    let needs_marker = views::has_strict_liveness(table, cx.schema);
    let mut columns = selection.fetched().to_vec();
    columns.extend(predicates.iter().flat_map(|predicate| &predicate.columns));
    columns.extend(orderings.iter().map(|(column, _)| column.id));
    let filter = (needs_marker || !predicates.is_empty())
        .then(|| Rc::new(Filter { table: table.clone(), predicates, needs_marker }) as Rc<dyn RowFilter>);
    let command = Rc::new(ReadCommand {
        table: table.clone(),
        rows,
        reversed,
        columns: (!selection.is_wildcard()).then_some(columns),
        filter,
        per_partition_limit: if select.distinct {
            Some(1)
        } else {
            per_partition_limit.filter(|_| grouping.is_none())
        },
        now: cx.now.seconds(),
    });
    let shape = Shape {
        limit: limit.unwrap_or(u32::MAX),
        per_partition_limit: per_partition_limit.unwrap_or(u32::MAX),
        distinct: select.distinct,
        shows_static_only: !clause.restricts_rows(),
        grouping,
        sort,
    };
    let builder = ResultBuilder::new(command.clone(), selection, shape);
    if no_partitions || no_rows {
        return builder.finish().map(Plan::Rows);
    }
    let index = clause.index().map(|index| index.name.clone());
    let plan = SelectPlan { command, source, index, consistency, builder: Box::new(builder) };
    match system::partitions(table, cx) {
        Some(partitions) => answer_locally(plan, partitions),
        None => Ok(Plan::Select(plan)),
    }
}

/// Answers from a system table, whose rows the coordinator has at hand.
fn answer_locally(plan: SelectPlan, mut partitions: Vec<Partition>) -> Result<Plan> {
    let SelectPlan { command, source, mut builder, .. } = plan;
    match &source {
        Source::Range(range) => partitions.retain(|partition| range.contains(&partition.key)),
        Source::Keys(keys) => {
            let find =
                |key: &PartitionKey| partitions.iter().find(|partition| partition.key == *key).cloned();
            partitions = keys.iter().filter_map(find).collect();
        }
    }
    let table = &command.table;
    for mut partition in partitions {
        partition.rows.retain(|row| match &command.rows {
            RowSelection::Names(names) => {
                names.binary_search_by(|name| table.compare_clustering(name, &row.clustering)).is_ok()
            }
            RowSelection::Slices(slices) => slices.iter().any(|slice| slice.contains(&row.clustering, table)),
        });
        builder.push(&partition)?;
    }
    builder.finish().map(Plan::Rows)
}

fn check_distinct<'t>(
    select: &Select,
    selected: impl Iterator<Item = &'t Column>,
    clause: &Restrictions,
    table: &Table,
) -> Result<()> {
    let selected: Vec<&Column> = selected.collect();
    let of_row =
        selected.iter().find(|column| matches!(column.kind, ColumnKind::Clustering | ColumnKind::Regular));
    let missing = table.partition_key().iter().find(|key| !selected.iter().any(|column| column.id == key.id));
    let message = if select.per_partition_limit.is_some() {
        "PER PARTITION LIMIT is not allowed with SELECT DISTINCT queries".to_owned()
    } else if clause.restricts_rows() {
        "SELECT DISTINCT with WHERE clause only supports restriction by partition key and/or static columns."
            .to_owned()
    } else if let Some(column) = of_row {
        let rule = "SELECT DISTINCT queries must only request partition key columns and/or static columns";
        format!("{rule} (not {})", column.name)
    } else if let Some(column) = missing.filter(|_| clause.is_key_range) {
        format!(
            "SELECT DISTINCT queries must request all the partition key columns (missing {})",
            column.name
        )
    } else {
        return Ok(());
    };
    Err(Error::invalid(message).at(select.span).hint(format!(
        "DISTINCT does not remove duplicates, which would take memory without bound. It lists partitions, one row \
         each: SELECT DISTINCT {} FROM {}. For the distinct values of another column, keep a table partitioned by it.",
        advice::names(table.partition_key()),
        table.name
    )))
}

/// `LIMIT` and `PER PARTITION LIMIT`. Both are parsed before the consistency level is looked at, and
/// judged after.
fn limits(select: &Select, cx: &mut Context, table: &Table) -> Result<(Option<u32>, Option<u32>)> {
    let mut read = |limit: &Option<Term>, name: &str| match limit {
        Some(limit) => term::evaluate(limit, Receiver::new(&name, &CqlType::Int), table, cx)
            .map(|value| Some((value.map_or(0, |value| number::integer(&value)), limit.span))),
        None => Ok(None),
    };
    let limit = read(&select.limit, "[limit]")?;
    let per_partition = read(&select.per_partition_limit, "[per_partition_limit]")?;
    consistency::check_read(cx.consistency)?;
    let positive = |(count, span): (i64, _)| match u32::try_from(count) {
        Ok(count @ 1..) => Ok(count),
        _ => Err(Error::invalid("LIMIT must be strictly positive")
            .hint("For every row, leave the limit out.")
            .at(span)),
    };
    Ok((limit.map(positive).transpose()?, per_partition.map(positive).transpose()?))
}
