//! What Cassandra says of a read that waded through too many tombstones.

use std::collections::BTreeSet;

use super::reader::Reader;
use crate::Bytes;
use crate::cql::quote_name;
use crate::data::{Keys, ReadCommand, ReadResponse, ReadWindow, RowSelection, Slice};
use crate::error::{Error, Result};
use crate::protocol::ErrorKind;
use crate::ring::{Partitioner, RingPosition};
use crate::schema::Column;
use crate::storage::Context;
use crate::storage::explain::operator;

pub fn check_tombstones(reader: Reader, cx: &Context) -> Result<ReadResponse> {
    let overwhelmed = reader.is_overwhelmed();
    let Reader { command, window, mut response, reached, .. } = reader;
    let Some((key, row)) =
        reached.filter(|_| overwhelmed || response.tombstones > cx.settings.tombstone_warn_threshold)
    else {
        return Ok(response);
    };
    let (query, token) = (query_text(command, window, cx.partitioner), cx.partitioner.print(key.token));
    if overwhelmed {
        let table = &command.table;
        let mut values = table.split_key(&key.bytes);
        values.extend(row.iter().flat_map(|row| row.clustering.iter().cloned()));
        let values: Vec<_> =
            table.columns.iter().zip(&values).map(|(column, value)| column.ty.label(value)).collect();
        let message = format!(
            "Scanned over {} tombstones during query '{query}' (last scanned row token was {token} and partion key was ({})); query aborted",
            u64::from(cx.settings.tombstone_failure_threshold) + 1,
            values.join(", "),
        );
        let hint = "A read must pass over every tombstone in its way. Start the slice past them, or model the \
                    table so that whole partitions are deleted. They stop counting when gc_grace_seconds ends.";
        return Err(Error::new(ErrorKind::ReadFailure, message).hint(hint));
    }
    response.tombstone_warning = Some(format!(
        "Read {} live rows and {} tombstone cells for query {query}; token {token} (see tombstone_warn_threshold)",
        response.live_rows, response.tombstones,
    ));
    Ok(response)
}

/// The read as a replica would write it in CQL.
fn query_text(command: &ReadCommand, window: &ReadWindow, partitioner: Partitioner) -> String {
    let table = &command.table;
    let names = |columns: &[Column]| {
        columns.iter().map(|column| quote_name(&column.name)).collect::<Vec<_>>().join(", ")
    };
    let literals = |columns: &[Column], values: &[Bytes]| -> Vec<String> {
        columns.iter().zip(values).map(|(column, value)| column.ty.literal(value)).collect()
    };
    let equalities = |columns: &[Column], values: &[Bytes]| -> Vec<String> {
        let pairs = columns.iter().zip(literals(columns, values));
        pairs.map(|(column, value)| format!("{} = {value}", quote_name(&column.name))).collect()
    };
    let mut conditions = Vec::new();
    match &window.keys {
        Keys::One(key) => conditions = equalities(table.partition_key(), &table.split_key(&key.bytes)),
        Keys::Range(range) => {
            for (gap, [before, after]) in [(&range.start, [">=", ">"]), (&range.end, ["<", "<="])] {
                let is_after = matches!(gap, RingPosition::AfterKey(_) | RingPosition::AfterToken(_));
                if partitioner.minimum() < gap.token() && gap.token() < partitioner.maximum() {
                    let (key, token) = (names(table.partition_key()), partitioner.print(gap.token()));
                    conditions
                        .push(format!("token({key}) {} {token}", if is_after { after } else { before }));
                }
            }
        }
    }
    match &command.rows {
        RowSelection::Names(rows) if rows.len() == 1 => {
            conditions.extend(equalities(table.clustering(), &rows[0]))
        }
        RowSelection::Names(rows) => {
            let wrap = |text: String| if table.clustering().len() > 1 { format!("({text})") } else { text };
            let rows: Vec<_> =
                rows.iter().map(|row| wrap(literals(table.clustering(), row).join(", "))).collect();
            conditions.push(format!("{} IN ({})", wrap(names(table.clustering())), rows.join(", ")));
        }
        RowSelection::Slices(slices) => {
            conditions.extend(table.clustering().iter().flat_map(|column| column_conditions(column, slices)));
        }
    }
    conditions.extend(command.filter.iter().flat_map(|filter| filter.conditions()));
    let mut text = format!("SELECT {} FROM {table}", columns_text(command));
    if !conditions.is_empty() {
        text += &format!(" WHERE {}", conditions.join(" AND "));
    }
    if command.reversed {
        let order = |column: &Column| {
            format!("{} {}", quote_name(&column.name), if column.descending { "ASC" } else { "DESC" })
        };
        text += &format!(" ORDER BY {}", table.clustering().iter().map(order).collect::<Vec<_>>().join(", "));
    }
    if window.limit < i32::MAX as u32 {
        text += &format!(" LIMIT {}", window.limit);
    }
    if let Some(limit) = command.per_partition_limit {
        text += &format!(" PER PARTITION LIMIT {limit}");
    }
    text + " ALLOW FILTERING"
}

/// Cassandra describes slices a column at a time, which loses the sense of a tuple's bounds.
fn column_conditions(column: &Column, slices: &[Slice]) -> Vec<String> {
    let (name, place) = (quote_name(&column.name), column.position);
    let (mut values, mut seen) = (Vec::new(), BTreeSet::new());
    for slice in slices {
        let ends = [(&slice.start, true), (&slice.end, false)];
        match (slice.start.prefix.get(place), slice.end.prefix.get(place)) {
            (Some(start), Some(end)) if start == end => {
                values.extend(seen.insert(start).then(|| column.ty.literal(start)))
            }
            _ => {
                let conditions = ends.into_iter().filter_map(|(bound, is_start)| {
                    let value = column.ty.literal(bound.prefix.get(place)?);
                    Some(format!("{name} {} {value}", operator(bound, is_start, column)))
                });
                return conditions.collect();
            }
        }
    }
    match values.as_slice() {
        [] => Vec::new(),
        [only] => vec![format!("{name} = {only}")],
        _ => vec![format!("{name} IN ({})", values.join(", "))],
    }
}

fn columns_text(command: &ReadCommand) -> String {
    let columns = command.table.statics().iter().chain(command.table.regulars());
    let queried =
        columns.filter(|column| command.columns.as_ref().is_some_and(|ids| ids.contains(&column.id)));
    let names: Vec<_> = queried.map(|column| quote_name(&column.name)).collect();
    if names.is_empty() { "*".to_owned() } else { names.join(", ") }
}
