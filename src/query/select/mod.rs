//! `SELECT`: which partitions and rows to read, and a [`ResultBuilder`] to shape what comes back.

mod builder;
mod clause;
mod grouping;
mod nearest;
mod ordering;
mod overlap;

use std::rc::Rc;

pub use builder::ResultBuilder;
pub use nearest::check_vector;

use self::builder::{SecondLook, Shape, Sort};
use self::clause::SelectClause;
use self::grouping::Grouping;
use self::nearest::Nearest;
use self::ordering::Orderings;
use super::filter::Filter;
use super::restrictions::{Purpose, Restrictions, check_product};
use super::selection::Selection;
use super::term::{self, Receiver};
use super::{Context, Plan, SelectPlan, Source, advice, compact, consistency, search, system, views};
use crate::cql::ast::{Select, Term};
use crate::data::{Partition, ReadCommand, RowFilter, RowSelection};
use crate::error::{Error, Result};
use crate::protocol::Consistency;
use crate::ring::{PartitionKey, Partitioner};
use crate::schema::{Column, ColumnKind, IndexKind, Predicate, Table};
use crate::types::{CqlType, number};

pub fn plan(select: &Select, cx: &mut Context) -> Result<Plan> {
    let table = cx.table(&select.table)?;
    let plan = Prepared::new(select, table, cx)?.bind(cx)?;
    if plan.reads_nothing() {
        return plan.builder.finish().map(Plan::Rows);
    }
    match system::partitions(table, cx) {
        Some(partitions) => answer_locally(plan, partitions),
        None => Ok(Plan::Select(plan)),
    }
}

/// A statement that the schema can answer. Its values have yet to be looked at.
struct Prepared<'a> {
    select: &'a Select<'a>,
    table: &'a Rc<Table>,
    selection: Selection,
    clause: Restrictions<'a>,
    orderings: Orderings<'a, 'a>,
    reversed: bool,
    /// The rows of several partitions are to be put in one order.
    interleaves: bool,
    vector: Option<nearest::Written<'a>>,
    grouping: Option<Grouping>,
}

impl<'a> Prepared<'a> {
    fn new(select: &'a Select<'a>, table: &'a Rc<Table>, cx: &mut Context) -> Result<Self> {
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
        Ok(Self { select, table, selection, clause, orderings, reversed, interleaves, vector, grouping })
    }

    fn bind(mut self, cx: &mut Context) -> Result<SelectPlan> {
        let (select, groups) = (self.select, self.grouping.is_some());
        let (limit, per_partition_limit) = limits(select, cx, self.table)?;
        cx.check_calls()?;
        let predicates = self.clause.predicates()?;
        let nearest = self.vector.take().map(|vector| Nearest::new(vector, self.table)).transpose()?;
        let (source, rows) = self.extent(cx.partitioner)?;

        let mut consistency = cx.consistency;
        let sort = if let Some(nearest) = nearest {
            consistency = nearest.check(select, limit, groups, cx)?;
            Some(Sort::Nearest(nearest))
        } else if self.interleaves && cx.paged && (groups || width(&source) > 0 && self.reads_any(&rows)) {
            return Err(ordering::cannot_page(&self.orderings));
        } else {
            let positions = self.orderings.iter().map(|(column, _)| column.position);
            self.interleaves.then(|| Sort::Clustering(positions.collect()))
        };
        if groups {
            grouping::warn(&self.clause, cx);
        }

        let rows_needed = if select.distinct { Some(1) } else { per_partition_limit.filter(|_| !groups) };
        let second_look = self.second_look(&predicates, cx);
        let command = Rc::new(self.command(rows, predicates, rows_needed, cx));
        let loses_elements = overlap::loses_any(self.selection.stretches(), &command.stretches);
        cx.notes.extend(loses_elements.then(|| overlap::NOTE.to_owned()));
        let shape = Shape {
            loses_elements,
            limit: limit.unwrap_or(u32::MAX),
            per_partition_limit: per_partition_limit.unwrap_or(u32::MAX),
            distinct: select.distinct,
            shows_static_only: !self.clause.restricts_rows(),
            second_look,
            grouping: self.grouping,
            sort,
        };
        let builder = Box::new(ResultBuilder::new(command.clone(), self.selection, shape));
        let index = self.clause.index().map(|index| index.name.clone());
        Ok(SelectPlan { command, source, index, consistency, builder })
    }

    /// An empty `IN` of rows still leaves the static columns to read.
    fn reads_any(&self, rows: &RowSelection) -> bool {
        let is_fetched = |column: &Column| self.selection.fetched().contains(&column.id);
        depth(rows) > 0
            || matches!(rows, RowSelection::Names(_)) && self.table.statics().iter().any(is_fetched)
    }

    /// The partitions to read, and the rows of each.
    fn extent(&self, partitioner: Partitioner) -> Result<(Source, RowSelection)> {
        if self.clause.is_key_range {
            let rows = self.clause.rows()?;
            return Ok((Source::Range(self.clause.key_range(partitioner)?), rows));
        }
        let keys = self.clause.keys(partitioner)?.into_vec();
        let rows = if keys.is_empty() { RowSelection::Names(Vec::new()) } else { self.clause.rows()? };
        check_product(keys.len(), depth(&rows))?;
        Ok((Source::Keys(keys), rows))
    }

    /// See [`Filter::on_stored_statics`]. It makes no difference where the coordinator both filters again
    /// and reads on, as it does when it merges several answers.
    fn is_left_to_replica(&self, predicate: &Predicate, cx: &Context) -> bool {
        let is_tested =
            |column: &&Column| column.ty.is_multi_cell() && predicate.columns.contains(&column.id);
        self.table.statics().iter().find(is_tested).is_some_and(|column| {
            !self.is_by_sai()
                && self.clause.index().is_none_or(|index| index.column != column.id)
                && self.has_one_answer(cx)
        })
    }

    /// Whether one replica's answer is all that the coordinator has for each partition, or for a whole scan.
    fn has_one_answer(&self, cx: &Context) -> bool {
        let factor = cx.schema.keyspace(&self.table.keyspace).map_or(0, |own| own.replication.total());
        (matches!(cx.consistency, Consistency::One | Consistency::LocalOne) || factor < 2)
            && (!self.clause.is_key_range || factor as usize >= cx.cluster.nodes().len())
    }

    fn is_by_sai(&self) -> bool {
        self.clause.index().is_some_and(|index| index.kind != IndexKind::Legacy)
    }

    fn second_look(&self, predicates: &[Predicate], cx: &Context) -> Option<SecondLook> {
        let first = |predicate: &Predicate| self.table.column_by_id(*predicate.columns.first()?);
        if predicates.iter().filter_map(first).all(Column::is_primary_key) {
            return None;
        }
        let is_odd = |id: &_| {
            let is_frozen = |ty: &CqlType| ty.is_collection() && !ty.is_multi_cell();
            self.table.column_by_id(*id).is_some_and(|own| own.ty == CqlType::Inet || is_frozen(&own.ty))
        };
        let may_differ = |predicate: &&Predicate| {
            predicate.columns.iter().any(is_odd) && self.is_by_sai() || self.is_left_to_replica(predicate, cx)
        };
        let predicates: Vec<_> = predicates.iter().filter(may_differ).cloned().collect();
        (self.clause.is_key_range && !predicates.is_empty())
            .then(|| SecondLook { predicates, is_one_request: self.has_one_answer(cx) })
    }

    fn command(
        &self,
        rows: RowSelection,
        predicates: Vec<Predicate>,
        per_partition_limit: Option<u32>,
        cx: &Context,
    ) -> ReadCommand {
        let table = self.table.clone();
        let columns = (!self.selection.is_wildcard()).then(|| {
            let filtered = predicates.iter().flat_map(|predicate| &predicate.columns);
            let ordered = self.orderings.iter().map(|(column, _)| &column.id);
            self.selection.fetched().iter().chain(filtered).chain(ordered).copied().collect()
        });
        let is_filtered = |id| predicates.iter().any(|predicate| predicate.columns.contains(&id));
        let stretches = overlap::asked(self.selection.stretches(), &|own| is_filtered(own.column));
        let needs_marker = views::has_strict_liveness(&table, cx.schema);
        let search = self.clause.index().filter(|_| self.clause.is_key_range);
        let search = search.and_then(|index| search::choose(index, &predicates, &table)).map(Rc::new);
        let filter = (needs_marker || !predicates.is_empty()).then(|| {
            let (on_stored_statics, predicates) =
                predicates.into_iter().partition(|predicate| self.is_left_to_replica(predicate, cx));
            let index = self.clause.index().cloned();
            let filter = Filter { table: table.clone(), predicates, on_stored_statics, needs_marker, index };
            Rc::new(filter) as Rc<dyn RowFilter>
        });
        ReadCommand {
            rows,
            reversed: self.reversed,
            columns,
            stretches,
            filter,
            search,
            per_partition_limit,
            table,
            now: cx.now.seconds(),
        }
    }
}

impl SelectPlan {
    fn reads_nothing(&self) -> bool {
        width(&self.source) == 0 || depth(&self.command.rows) == 0
    }
}

/// How many partitions, or stretches of the ring, are read.
fn width(source: &Source) -> usize {
    match source {
        Source::Keys(keys) => keys.len(),
        Source::Range(range) => usize::from(!range.is_empty()),
    }
}

/// How many rows, or stretches of rows, are read in each partition.
fn depth(rows: &RowSelection) -> usize {
    match rows {
        RowSelection::Names(names) => names.len(),
        RowSelection::Slices(slices) => slices.len(),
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
    let of_row = selected.iter().find(|column| {
        matches!(compact::stored_kind(column, table), ColumnKind::Clustering | ColumnKind::Regular)
    });
    let missing = table.partition_key().iter().find(|key| !selected.iter().any(|column| column.id == key.id));
    let message = if select.per_partition_limit.is_some() {
        "PER PARTITION LIMIT is not allowed with SELECT DISTINCT queries".to_owned()
    } else if clause.restricts_rows() && !compact::is_static(table) {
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
