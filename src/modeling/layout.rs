//! A table as it lies: partitions, and the sorted rows inside them.

use super::Workbench;
use super::survey::{PARTITIONS_SHOWN, Survey};
use super::words::{clipped, column_view, names};
use crate::protocol::counted;
use crate::protocol::modeling::{Layout, PartitionSketch};
use crate::query::selection::{Source, column_value};
use crate::ring::PartitionKey;
use crate::schema::{Column, ColumnKind, Table, sample};
use crate::{Bytes, Rng};

/// Of each kind.
const COLUMNS_SHOWN: usize = 12;
const LONGEST_VALUE: usize = 28;

/// The columns that are drawn, in the head of a partition and in its rows.
fn shown(table: &Table, in_head: bool) -> impl Iterator<Item = &Column> {
    let is_head = |column: &Column| matches!(column.kind, ColumnKind::PartitionKey | ColumnKind::Static);
    table.columns.iter().filter(move |column| column.position < COLUMNS_SHOWN && is_head(column) == in_head)
}

fn labels(table: &Table, in_head: bool, value: &dyn Fn(&Column) -> Option<Bytes>) -> Vec<Option<String>> {
    let label = |column: &Column| {
        let (ty, value) = (&column.ty, value(column)?);
        Some(clipped(&if ty.is_native() { ty.label(&value) } else { ty.literal(&value) }, LONGEST_VALUE))
    };
    shown(table, in_head).map(label).collect()
}

pub fn layout(table: &Table, survey: &Survey, bench: &Workbench) -> Layout {
    let columns = table.columns.iter().filter(|column| column.position < COLUMNS_SHOWN);
    let columns: Vec<_> = columns.map(column_view).collect();
    let (partitions, source) = match survey.partitions {
        0 => (made_up(table, bench), "The table has no rows yet, so these are made up.".to_owned()),
        count => {
            let least = if survey.cut_short { "more than " } else { "" };
            let (rows, partitions) = (counted(survey.rows, "row"), counted(count, "partition"));
            (stored(table, survey, bench), format!("The table holds {least}{rows} in {partitions}."))
        }
    };
    Layout {
        table: table.table_name(),
        more_columns: (table.columns.len() - columns.len()) as u32,
        columns,
        summary: summary(table),
        partitions,
        source,
    }
}

fn summary(table: &Table) -> String {
    let mut text =
        format!("The token of {} decides which nodes hold a partition.", names(table.partition_key()));
    let order = |column: &Column| names([column]) + if column.descending { " descending" } else { "" };
    text += &match table.clustering() {
        [] => " With no clustering column, each partition is one row.".to_owned(),
        columns => {
            let order: Vec<_> = columns.iter().map(order).collect();
            format!(" Its rows lie together, sorted by {}.", order.join(", then "))
        }
    };
    if !table.statics().is_empty() {
        text += &format!(" They share one value of {}.", names(table.statics()));
    }
    text
}

fn sketch(table: &Table, key: &PartitionKey, bench: &Workbench) -> PartitionSketch {
    PartitionSketch {
        head: Vec::new(),
        token: clipped(&bench.world.ring().partitioner.print(key.token), LONGEST_VALUE),
        replicas: bench.replicas(table, key.token),
        rows: Vec::new(),
        more_rows: 0,
    }
}

fn stored(table: &Table, survey: &Survey, bench: &Workbench) -> Vec<PartitionSketch> {
    let draw = |(partition, rows): &(crate::data::Partition, u64)| {
        let (key, static_row) = (&partition.key, partition.static_row.as_deref());
        let key_parts = &table.split_key(&key.bytes);
        let values = |in_head, row| {
            labels(table, in_head, &|column| {
                column_value(column, &Source { key, key_parts, static_row, row })
            })
        };
        PartitionSketch {
            head: values(true, None),
            rows: partition.rows.iter().map(|row| values(false, Some(row))).collect(),
            more_rows: rows - partition.rows.len() as u64,
            ..sketch(table, key, bench)
        }
    };
    survey.first.iter().map(draw).collect()
}

fn made_up(table: &Table, bench: &Workbench) -> Vec<PartitionSketch> {
    let value = |column: &Column, n| sample::value(column, n, &mut Rng::with_seed(n));
    let key_of = |columns: &[Column], n| columns.iter().map(|column| value(column, n)).collect::<Vec<_>>();
    let (mut keys, mut sketches) = (Vec::new(), Vec::new());
    for number in 0..PARTITIONS_SHOWN as u64 {
        let key = bench.world.ring().partitioner.key(table.join_key(&key_of(table.partition_key(), number)));
        let Err(place) = keys.binary_search(&key) else { continue };
        // The first of several clustering columns repeats, to show the next one breaking the tie.
        let in_row = |column: &Column, row: u64| {
            let ties =
                column.kind == ColumnKind::Clustering && column.position + 1 < table.clustering().len();
            value(column, 3 * (number + 1) + if ties { row / 2 } else { row })
        };
        let clustering =
            |row| table.clustering().iter().map(|column| in_row(column, row)).collect::<Vec<_>>();
        let mut rows: Vec<u64> = Vec::new();
        for row in 0..3 - number % 2 {
            let order = |other: &u64| table.compare_clustering(&clustering(*other), &clustering(row));
            if let Err(place) = rows.binary_search_by(order) {
                rows.insert(place, row);
            }
        }
        let head = labels(table, true, &|column| {
            Some(value(column, if column.kind == ColumnKind::Static { number + 12 } else { number }))
        });
        let rows =
            rows.iter().map(|row| labels(table, false, &|column| Some(in_row(column, *row)))).collect();
        sketches.insert(place, PartitionSketch { head, rows, ..sketch(table, &key, bench) });
        keys.insert(place, key);
    }
    sketches
}
