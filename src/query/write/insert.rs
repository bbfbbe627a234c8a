//! `INSERT`: an `UPDATE` whose key is among its values, and which also writes a row marker.

use smallvec::{SmallVec, smallvec};

use super::changes::Changes;
use crate::Bytes;
use crate::cql::ast::{Name, Term};
use crate::data::{Clustering, Marker};
use crate::error::{Error, Result};
use crate::protocol::{Span, plural};
use crate::query::operand::Operand;
use crate::query::restrictions::{missing_key, null_key, skipped_key};
use crate::query::{Context, advice, compact, lookup, term};
use crate::schema::{Column, ColumnKind, Table};

/// What an `INSERT` gives for each column of the primary key. It stops after the partition key if
/// only static columns are written.
pub struct Key(SmallVec<[KeyPart; 4]>);

#[derive(Clone)]
enum KeyPart {
    Missing,
    Null(Span),
    Value(Bytes),
}

impl Key {
    fn new(table: &Table) -> Self {
        Self(smallvec![KeyPart::Missing; table.primary_key().len()])
    }

    fn give(&mut self, column: &Column, value: Option<Bytes>, span: Span, table: &Table) {
        let before = if column.kind == ColumnKind::Clustering { table.partition_key().len() } else { 0 };
        self.0[before + column.position] = value.map_or(KeyPart::Null(span), KeyPart::Value);
    }

    fn check_given(&self, first: usize, columns: &[Column], table: &Table) -> Result<()> {
        let parts = columns.iter().zip(&self.0[first..]);
        let missing = parts.filter(|(_, part)| matches!(part, KeyPart::Missing)).map(|(own, _)| own);
        match missing.clone().next() {
            None => Ok(()),
            Some(_) => Err(missing_key(&Vec::from_iter(missing), table, "INSERT")),
        }
    }

    fn values(&self, first: usize, columns: &[Column]) -> Result<Clustering> {
        let mut values = Clustering::new();
        for (column, part) in columns.iter().zip(&self.0[first..]) {
            values.push(match part {
                KeyPart::Value(value) => value.clone(),
                KeyPart::Null(span) => return Err(null_key(column).at(*span)),
                KeyPart::Missing => {
                    let message = format!("Invalid unset value for column {}", column.name);
                    return Err(Error::invalid(message).hint(advice::NULL_KEY));
                }
            });
        }
        Ok(values)
    }

    pub fn partition(&self, table: &Table) -> Result<Clustering> {
        self.values(0, table.partition_key())
    }

    pub fn names_row(&self, table: &Table) -> bool {
        self.0.len() == table.primary_key().len()
    }

    pub fn clustering(&self, table: &Table) -> Result<Clustering> {
        self.values(table.partition_key().len(), table.clustering())
    }
}

pub fn values(
    columns: &[Name],
    values: &[Term],
    changes: &mut Changes,
    table: &Table,
    cx: &mut Context,
) -> Result<Key> {
    check_table(table)?;
    check_names(columns, values, table)?;
    changes.row.cells.reserve_exact(columns.len().saturating_sub(table.primary_key().len()));
    let mut of_key: SmallVec<[(&Column, &Term); 4]> = SmallVec::new();
    for (name, value) in columns.iter().zip(values) {
        let column = lookup::column(table, name)?;
        if column.is_primary_key() {
            of_key.push((column, value));
        } else {
            changes.check_braces(column, value);
            let value = Operand::whole(column).evaluate(value, table, cx)?;
            changes.set(column, value, cx);
        }
    }
    changes.take_failed_call(cx);
    let mut key = Key::new(table);
    for (column, value) in &of_key {
        key.give(column, Operand::whole(column).evaluate(value, table, cx)?, value.span, table);
    }
    let partition = table.partition_key();
    key.check_given(0, partition, table)?;
    if changes.touches_statics && !changes.touches_regulars && of_key.len() == partition.len() {
        key.0.truncate(partition.len());
    } else if table.is_compact && (partition.len() + 1..table.primary_key().len()).contains(&of_key.len()) {
        let is_given = |column: &&Column| of_key.iter().any(|(own, _)| own.id == column.id);
        let mut rest = table.clustering().iter().skip_while(is_given);
        return Err(match (rest.next(), rest.find(is_given)) {
            (Some(skipped), Some(column)) => skipped_key(column, skipped),
            _ => compact::partial_key(),
        });
    } else {
        key.check_given(partition.len(), table.clustering(), table)?;
        mark(changes, table);
    }
    Ok(key)
}

/// A column that the object leaves out is set to null, unless the statement says `DEFAULT UNSET`.
pub fn json(
    json: &Term,
    default_unset: bool,
    changes: &mut Changes,
    table: &Table,
    cx: &mut Context,
) -> Result<Key> {
    check_table(table)?;
    let mut given = term::json_row(json, table, cx)?;
    let mut key = Key::new(table);
    for column in &table.columns {
        let value = match given.iter_mut().find(|(id, _)| *id == column.id) {
            Some((_, value)) => value.take(),
            None if default_unset => continue,
            None => None,
        };
        if column.is_primary_key() {
            key.give(column, value, json.span, table);
        } else {
            changes.set(column, value, cx);
        }
    }
    changes.touches_statics = !table.statics().is_empty();
    changes.touches_regulars |= table.is_compact;
    mark(changes, table);
    Ok(key)
}

fn mark(changes: &mut Changes, table: &Table) {
    let (timestamp, life) = (changes.stamp.timestamp, changes.stamp.life());
    changes.row.marker = table.has_markers().then_some(Marker { timestamp, life });
}

fn check_table(table: &Table) -> Result<()> {
    let Some(counter) = table.columns.last().filter(|_| table.is_counter()) else { return Ok(()) };
    Err(Error::invalid("INSERT statements are not allowed on counter tables, use UPDATE instead").hint(format!(
        "A counter cannot be set, only added to, and the first addition makes the row: UPDATE {} SET {1} = {1} + 1 \
         WHERE {2}.",
        table.name,
        counter.name,
        advice::equalities(table.primary_key())
    )))
}

fn check_names(columns: &[Name], values: &[Term], table: &Table) -> Result<()> {
    if columns.len() != values.len() {
        let counts =
            [(columns.len(), "column"), (values.len(), "value")].map(|(n, noun)| plural(n as u64, noun));
        let error = Error::invalid("Unmatched column names/values")
            .hint(format!("The statement names {} and gives {}.", counts[0], counts[1]));
        let extra = columns.get(values.len()).map(|name| name.span);
        return Err(error.at(extra.unwrap_or_else(|| values[columns.len()].span)));
    }
    // A list longer than the table has a repeat or an unknown name before it gets there.
    let mut named = columns.iter().enumerate().take(table.columns.len() + 16);
    match named.find(|(place, name)| columns[..*place].iter().any(|earlier| earlier.text == name.text)) {
        Some((_, name)) => Err(Error::invalid("The column names contains duplicates")
            .hint(format!("{name} is named twice."))
            .at(name.span)),
        None => Ok(()),
    }
}
