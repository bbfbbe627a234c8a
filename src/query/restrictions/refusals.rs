//! The refusals that teach most: why this table cannot answer this clause, and what would.

use super::{Purpose, Restriction, Restrictions, Test, index};
use crate::cql::quote_name;
use crate::error::Error;
use crate::protocol::Span;
use crate::query::advice::{self, equalities, layout, names};
use crate::schema::{Column, ColumnKind, IndexKind, IndexTarget, Table};

const NEEDS_FILTERING: &str = "Cannot execute this query as it might involve data filtering and thus may have \
    unpredictable performance. If you want to execute this query despite the performance unpredictability, use \
    ALLOW FILTERING";

pub fn needs_filtering(clause: &Restrictions) -> Error {
    let unanswered = clause.filtered().find(|own| !clause.has_index_for(own));
    let (span, why) = match unanswered.or(clause.filtered().last()).or(clause.on_clustering().first()) {
        Some(culprit) => (culprit.span, why_filtering(culprit, clause)),
        None => (clause.span, layout(clause.table)),
    };
    let error = Error::invalid(NEEDS_FILTERING).at(span).hint(format!("{why}{}", other_table(clause)));
    offer_filtering(error, clause)
}

fn why_filtering(culprit: &Restriction, clause: &Restrictions) -> String {
    let (table, column) = (clause.table, culprit.first());
    let (name, key) = (&column.name, names(table.partition_key()));
    let missing = clause.unrestricted(table.partition_key());
    let scope = if clause.is_key_range { "every partition on every node" } else { "the whole partition" };
    if clause.has_index_for(culprit) {
        return "A query searches only one legacy index, for one value, and must filter what that finds by the rest. \
                Storage-attached indexes (USING 'sai') are searched together."
            .to_owned();
    }
    match column.kind {
        ColumnKind::PartitionKey if culprit.choices().is_none() => format!(
            "Partitions are placed by the hash of {key}, so values of {name} that are close lie far apart, and only \
             = and IN can find them. Ranges work on clustering columns."
        ),
        ColumnKind::PartitionKey if !missing.is_empty() => format!(
            "The partition key ({key}) is hashed as a whole, so a part of it says nothing of where the rows are. Add \
             {}.",
            equalities(missing)
        ),
        ColumnKind::Clustering if clause.is_key_range => format!(
            "{name} sorts rows only inside a partition, so without the partition key this reads {scope}. Add {}.",
            equalities(table.partition_key())
        ),
        _ => format!(
            "{} {name} is {}, so finding rows by it means reading {scope}. {}",
            layout(table),
            advice::role(column),
            index_advice(culprit, table)
        ),
    }
}

fn index_advice(culprit: &Restriction, table: &Table) -> String {
    let column = culprit.first();
    let legacy =
        table.indexes.iter().any(|index| index.column == column.id && index.kind == IndexKind::Legacy);
    match &culprit.test {
        Test::In(_) => "No index answers IN: send one query for each value.".to_owned(),
        Test::Slice(_) if !index::has_ranges(column) => {
            format!("No index answers a range of {}.", column.ty)
        }
        Test::Slice(_) if legacy => {
            "Its index answers only =. A storage-attached one (USING 'sai') answers ranges too.".to_owned()
        }
        Test::Contains(_) if !column.ty.is_multi_cell() => {
            "No index looks inside a frozen collection.".to_owned()
        }
        _ if table.is_counter() || table.view.is_some() => "This table cannot have an index.".to_owned(),
        _ => format!("An index would answer it: {}", create_index(culprit, table)),
    }
}

pub fn create_index(restriction: &Restriction, table: &Table) -> String {
    let column = restriction.first();
    let name = quote_name(&column.name);
    let target = match &restriction.test {
        Test::Contains(members) => match members.first().map(index::target_for) {
            Some(IndexTarget::Keys) => format!("KEYS({name})"),
            Some(IndexTarget::Entries) => format!("ENTRIES({name})"),
            _ => name.into_owned(),
        },
        _ if column.ty.is_collection() => format!("FULL({name})"),
        _ => name.into_owned(),
    };
    format!("CREATE INDEX ON {table} ({target}) USING 'sai';")
}

/// Cassandra's usual answer: another table, with a key made for the query.
fn other_table(clause: &Restrictions) -> String {
    let columns = |wanted: fn(&Restriction) -> bool| -> Vec<&Column> {
        clause.list.iter().filter(|own| wanted(own)).flat_map(|own| own.columns).collect()
    };
    let (fixed, ranged) = (columns(|own| own.choices().is_some()), columns(|own| own.is_slice()));
    let covered = fixed.len() + ranged.len() == columns(|_| true).len();
    if fixed.is_empty() || ranged.len() > 1 || !covered || clause.table.is_counter() {
        return String::new();
    }
    let key = advice::rekeyed(clause.table, &fixed, &ranged);
    format!(" For a query that runs often, keep a second table with {key}.")
}

fn offer_filtering(error: Error, clause: &Restrictions) -> Error {
    let end = Span { start: clause.span.end, end: clause.span.end };
    match clause.purpose {
        Purpose::Select { .. } => error.fix("Scan anyway with ALLOW FILTERING", end, " ALLOW FILTERING"),
        _ => error,
    }
}

/// `noun` is how Cassandra starts the sentence, which depends on the order of the relations.
pub fn after_slice(noun: &str, column: &Column, sliced: &Column, clause: &Restrictions) -> Error {
    let (name, sliced) = (&column.name, &sliced.name);
    let error = Error::invalid(format!(
        "{noun} column \"{name}\" cannot be restricted (preceding column \"{sliced}\" is restricted by a non-EQ \
         relation)"
    ));
    let hint = format!(
        "{} The order of {name} starts again for each {sliced}, so over a range of {sliced} the rows that you want \
         are scattered. A range must be the last restriction: give {sliced} with = or IN.",
        layout(clause.table)
    );
    offer_filtering(error.hint(hint), clause)
}

pub fn skipped_key(column: &Column, skipped: &Column) -> Error {
    let (name, before) = (&column.name, &skipped.name);
    Error::invalid(format!(
        "PRIMARY KEY column \"{name}\" cannot be restricted as preceding column \"{before}\" is not restricted"
    ))
}

pub fn skipped_clustering(column: &Column, skipped: &Column, clause: &Restrictions) -> Error {
    let (name, before, error) = (&column.name, &skipped.name, skipped_key(column, skipped));
    let hint = format!(
        "{} Like first names in a telephone book, the values of {name} are in order only under one {before}. Add \
         {}.{}",
        layout(clause.table),
        equalities([skipped]),
        if clause.purpose.is_write() { String::new() } else { other_table(clause) }
    );
    offer_filtering(error.hint(hint), clause)
}

pub fn contains_on_clustering(contains: &Restriction, clause: &Restrictions) -> Error {
    let message =
        "Clustering columns can only be restricted with CONTAINS with a secondary index or filtering";
    let hint = format!("Rows are sorted by the whole of {}, not by its elements.", contains.first().name);
    offer_filtering(Error::invalid(message).hint(hint).at(contains.span), clause)
}

pub fn clustering_with_statics(clause: &Restrictions) -> Error {
    let message = match clause.purpose {
        Purpose::Update | Purpose::Delete => format!(
            "Invalid restrictions on clustering columns since the {} statement modifies only static columns",
            clause.purpose.verb()
        ),
        _ => "Cannot restrict clustering columns when selecting only static columns".to_owned(),
    };
    Error::invalid(message).hint(format!(
        "A static column belongs to the partition, not to any row of it. Give only {}.",
        equalities(clause.table.partition_key())
    ))
}

/// For a write that leaves out columns, all of the partition key or all of the clustering.
pub fn missing_key(missing: &[&Column], table: &Table, verb: &str) -> Error {
    let listed = names(missing.iter().copied());
    let of_partition = missing.first().is_some_and(|column| column.kind == ColumnKind::PartitionKey);
    let what = if of_partition { "partition key parts" } else { "clustering keys" };
    let hint = match verb {
        "INSERT" => format!(
            "{} Every row needs its whole primary key, and none is made up for you: give {listed}.",
            layout(table)
        ),
        _ => format!("{} Add {}.", writes_do_not_search(table), equalities(missing.iter().copied())),
    };
    Error::invalid(format!("Some {what} are missing: {listed}")).hint(hint)
}

pub fn writes_do_not_search(table: &Table) -> String {
    format!(
        "A write never searches: it is sent to the rows that its key names, unread. {} SELECT the keys first if you \
         do not know them.",
        layout(table)
    )
}
