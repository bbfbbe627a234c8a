//! The values of `INSERT ... JSON`.

use super::{Receiver, evaluate};
use crate::cql::ast::Term;
use crate::error::{Error, Result, closest};
use crate::{Bytes, Rng};

use crate::query::{Context, java};
use crate::schema::{Column, ColumnId, Table};
use crate::types::{CqlType, Json, is_wrapped, json_key, json_key_name};

/// The columns that the JSON object in `term` names, with their values.
pub fn json_row(term: &Term, table: &Table, cx: &mut Context) -> Result<Vec<(ColumnId, Option<Bytes>)>> {
    let text = evaluate(term, Receiver::new(&"[json]", &CqlType::Text), table, cx)?;
    let text = text.map_or("null".to_owned(), |text| CqlType::Text.label(&text));
    read_row(&text, table).map_err(|error| error.at(term.span))
}

fn read_row(text: &str, table: &Table) -> Result<Vec<(ColumnId, Option<Bytes>)>> {
    let entries = Json::parse_object(text).map_err(|error| {
        Error::invalid(format!("Could not decode JSON string as a map: {error}. (String was: {text})")).hint(
            r#"Give one JSON object, with keys and strings in double quotes: '{"id": 1, "name": "Ada"}'."#,
        )
    })?;
    let entries = entries.ok_or_else(|| Error::invalid("Got null for INSERT JSON values"))?;
    let entries: Vec<_> = entries.iter().map(|(key, json)| (json_key_name(key), key, json)).collect();
    let read = |column: &Column| {
        let (.., json) = entries.iter().rfind(|(name, ..)| *name == column.name)?;
        Some(
            column
                .ty
                .from_json(json)
                .map(|value| (column.id, value))
                .map_err(|error| in_column(error, column)),
        )
    };
    let values = table.columns.iter().filter_map(read).collect::<Result<_>>();
    // Of several mistakes, Cassandra reports the one that comes first in its hash table of columns.
    let values = values.map_err(|any| {
        let columns = java::columns_in_order(&table.columns, |column| &column.name);
        columns.into_iter().find_map(|column| read(column)?.err()).unwrap_or(any)
    })?;
    // It moves a key to the end when it unquotes it or folds its case.
    let unknown = entries.iter().filter(|(name, ..)| table.column(name).is_none());
    match unknown.min_by_key(|(name, key, _)| **name != ***key) {
        Some((name, ..)) => Err(unrecognized(name, table)),
        None => Ok(values),
    }
}

fn in_column(mut error: Error, column: &Column) -> Error {
    if is_wrapped(&error) {
        error.message = format!("Error decoding JSON value for {}: {error}", column.name);
    }
    if error.hint.is_none() && column.ty.is_native() {
        let example = column.ty.to_json(&column.ty.sample(1, &mut Rng::with_seed(0)));
        error = error.hint(format!("In JSON, a value of type {} is written like {example}.", column.ty));
    }
    error
}

fn unrecognized(name: &str, table: &Table) -> Error {
    let error = Error::invalid(format!("JSON values map contains unrecognized column: {name}"));
    match closest(name, table.columns.iter().map(|column| column.name.as_str())) {
        Some(meant) => error.hint(format!("Did you mean the key {}?", json_key(meant))),
        None => error.hint("Every key must be a column of the table. JSON does not make a table schemaless."),
    }
}
