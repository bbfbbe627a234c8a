//! Phrases that hints share: a table's key, and why Cassandra insists on it.

use crate::cql::quote_name;
use crate::schema::{Column, ColumnKind, Table};

/// `a, b, c`, as Cassandra's messages list columns.
pub fn names<'c>(columns: impl IntoIterator<Item = &'c Column>) -> String {
    columns.into_iter().map(|column| column.name.as_str()).collect::<Vec<_>>().join(", ")
}

/// `a, b, c`, as CQL needs them.
fn quoted<'c>(columns: impl IntoIterator<Item = &'c Column>) -> String {
    columns.into_iter().map(|column| quote_name(&column.name)).collect::<Vec<_>>().join(", ")
}

/// `a = … AND b = …`
pub fn equalities<'c>(columns: impl IntoIterator<Item = &'c Column>) -> String {
    let each = columns.into_iter().map(|column| format!("{} = …", quote_name(&column.name)));
    each.collect::<Vec<_>>().join(" AND ")
}

/// `PRIMARY KEY ((a, b), c)`
pub fn primary_key(partition: &[&Column], clustering: &[&Column]) -> String {
    let comma = if clustering.is_empty() { "" } else { ", " };
    let (partition, clustering) = (quoted(partition.iter().copied()), quoted(clustering.iter().copied()));
    format!("PRIMARY KEY (({partition}){comma}{clustering})")
}

/// A key for a second table that holds the same rows, split by `partition` and sorted first by `sorted`.
pub fn rekeyed(table: &Table, partition: &[&Column], sorted: &[&Column]) -> String {
    let mut clustering: Vec<&Column> = Vec::new();
    for column in sorted.iter().copied().chain(table.primary_key()) {
        if !partition.iter().chain(&clustering).any(|used| used.id == column.id) {
            clustering.push(column);
        }
    }
    primary_key(partition, &clustering)
}

/// How the table is laid out, in a sentence.
pub fn layout(table: &Table) -> String {
    let (name, key) = (&table.name, names(table.partition_key()));
    match table.clustering() {
        [] => format!("{name} is partitioned by {key}, with one row in each partition."),
        clustering => {
            let order: Vec<_> = clustering.iter().map(|column| column.name.as_str()).collect();
            format!(
                "{name} is partitioned by {key}, and each partition is sorted by {}.",
                order.join(", then ")
            )
        }
    }
}

pub fn role(column: &Column) -> &'static str {
    match column.kind {
        ColumnKind::PartitionKey => "part of the partition key",
        ColumnKind::Clustering => "a clustering column",
        ColumnKind::Static => "a static column",
        ColumnKind::Regular => "a regular column",
    }
}

pub const NULL_ELEMENT: &str = "A collection holds no nulls, so null names no element of it.";
pub const NULL_KEY: &str = "No part of a primary key can be null: it is the row's address.";

pub const NULL_FILTER: &str = "A null is not stored: it is the absence of a cell, so there is nothing to search for. To find such rows, \
     write a value that stands for \"none\".";
