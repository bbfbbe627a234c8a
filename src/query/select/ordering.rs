//! `ORDER BY`. Cassandra does not sort: it reads a partition forwards or backwards.

use crate::cql::ast::Ordering;
use crate::error::{Error, Result};
use crate::query::restrictions::Restrictions;
use crate::query::{advice, lookup};
use crate::schema::{Column, ColumnKind, Table};

pub type Orderings<'t, 's> = Vec<(&'t Column, &'s Ordering<'s>)>;

/// A column named twice keeps its first place and its last direction.
pub fn read<'t, 's>(written: &'s [Ordering<'s>], table: &'t Table) -> Result<Orderings<'t, 's>> {
    let mut orderings: Orderings = Vec::new();
    for ordering in written {
        let column = lookup::column(table, &ordering.column)?;
        match orderings.iter_mut().find(|(earlier, _)| earlier.id == column.id) {
            Some((_, earlier)) => *earlier = ordering,
            None => orderings.push((column, ordering)),
        }
    }
    Ok(orderings)
}

/// Whether the order asked for is the stored one backwards. Any third order is refused.
pub fn is_reversed(orderings: &Orderings, clause: &Restrictions, table: &Table) -> Result<bool> {
    let Some((first, written)) = orderings.first() else { return Ok(false) };
    check_source(clause, table).map_err(|error| error.at(written.column.span))?;
    let mut next = 0;
    for (column, written) in orderings {
        if column.kind != ColumnKind::Clustering {
            return Err(not_clustering(column, table).at(written.column.span));
        }
        let skipped = table.clustering().get(next..column.position);
        if !skipped.is_some_and(|skipped| skipped.iter().all(|column| clause.is_fixed(column))) {
            let message = "Order by currently only supports the ordering of columns following their declared order in the PRIMARY KEY";
            return Err(Error::invalid(message).at(written.column.span).hint(format!(
                "{} List those columns in that order. One may be left out only if WHERE fixes it with =.",
                advice::layout(table)
            )));
        }
        next = column.position + 1;
    }
    let reversed = written.descending != first.descending;
    match orderings.iter().find(|(column, written)| (written.descending != column.descending) != reversed) {
        Some((_, written)) => Err(Error::invalid("Unsupported order by relation").at(written.column.span).hint(format!(
            "A partition is read forwards ({}) or backwards ({}). Any other mix needs a table with that CLUSTERING \
             ORDER.",
            directions(table, false),
            directions(table, true)
        ))),
        None => Ok(reversed),
    }
}

fn check_source(clause: &Restrictions, table: &Table) -> Result<()> {
    if clause.uses_index {
        return Err(Error::invalid("ORDER BY with 2ndary indexes is not supported, except for ANN queries.").hint(
            "An index returns rows in the order of storage, and Cassandra does not sort. Sort in the application, or \
             keep a table whose key is made for this query.",
        ));
    }
    if clause.is_key_range {
        let message = "ORDER BY is only supported when the partition key is restricted by an EQ or an IN.";
        return Err(Error::invalid(message).hint(format!(
            "{} Partitions come in the order of their tokens, and Cassandra does not sort across them. Name one: \
             WHERE {}.",
            advice::layout(table),
            advice::equalities(table.partition_key())
        )));
    }
    Ok(())
}

fn not_clustering(column: &Column, table: &Table) -> Error {
    let name = &column.name;
    let rule = "Order by is currently only supported on the clustered columns of the PRIMARY KEY";
    let remedy = match column.kind {
        ColumnKind::Regular if !table.is_counter() && !column.ty.is_multi_cell() => {
            let key = advice::rekeyed(table, &table.partition_key().iter().collect::<Vec<_>>(), &[column]);
            format!("To read by {name}, keep a table with {key}.")
        }
        _ => format!("{name} is {}: sort by it in the application.", advice::role(column)),
    };
    Error::invalid(format!("{rule}, got {name}")).hint(format!(
        "Rows are put in order when written, never when read. {} {remedy}",
        advice::layout(table)
    ))
}

fn directions(table: &Table, reversed: bool) -> String {
    let direction = |column: &Column| if column.descending != reversed { "DESC" } else { "ASC" };
    let each = table.clustering().iter().map(|column| format!("{} {}", column.name, direction(column)));
    each.collect::<Vec<_>>().join(", ")
}

pub fn cannot_page(orderings: &Orderings) -> Error {
    Error::invalid(
        "Cannot page queries with both ORDER BY and a IN restriction on the partition key; you must either remove the \
         ORDER BY or the IN and sort client side, or disable paging for this query",
    )
    .hint(
        "To interleave several partitions, the coordinator must hold all their rows at once, so it cannot send a page \
         at a time. Run PAGING OFF first, or query each partition on its own.",
    )
    .at(orderings[0].1.column.span)
}
