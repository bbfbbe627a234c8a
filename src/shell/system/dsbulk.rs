//! DataStax Bulk Loader is no part of Cassandra, but `COPY` does what courses use it for.

use crate::cql::{quote_name, quote_string};
use crate::error::{Error, Result};
use crate::protocol::Span;
use crate::shell::arguments::Arguments;

pub fn refusal(whole: Span, words: &mut Arguments) -> Error {
    let error = Error::not_simulated("dsbulk is a separate program, which Ringlab does not simulate");
    match equivalent(words) {
        Ok(Some(command)) => {
            error.hint(format!("This does the same: {command}")).fix("Run that", whole, command)
        }
        _ => error.hint("COPY loads a CSV file: COPY keyspace.table FROM 'file.csv' WITH HEADER = true;"),
    }
}

fn equivalent(words: &mut Arguments) -> Result<Option<String>> {
    let verb = words.next().unwrap_or_default();
    let mut option =
        |short: &str, long: &str| words.option(&[short, &format!("--{long}"), &format!("--dsbulk.{long}")]);
    let Some(table) = option("-t", "schema.table")? else { return Ok(None) };
    let keyspace = option("-k", "schema.keyspace")?.map(|name| format!("{}.", quote_name(&name)));
    let table = keyspace.unwrap_or_default() + &quote_name(&table);
    let file =
        option("-url", "connector.csv.url")?.map(|url| quote_string(url.trim_start_matches("file://")));
    let columns = option("-m", "schema.mapping")?.map(|mapping| columns(&mapping)).unwrap_or_default();
    let mut options =
        format!("HEADER = {}", option("-header", "connector.csv.header")?.is_none_or(|on| on != "false"));
    for (short, long, name) in [
        ("-delim", "connector.csv.delimiter", "DELIMITER"),
        ("-nullStrings", "codec.nullStrings", "NULL"),
        ("-skipRecords", "connector.csv.skipRecords", "SKIPROWS"),
        ("-maxRecords", "connector.csv.maxRecords", "MAXROWS"),
    ] {
        options.extend(option(short, long)?.map(|value| format!(" AND {name} = {}", quote_string(&value))));
    }
    Ok(match (verb.as_str(), file) {
        ("load", Some(file)) => Some(format!("COPY {table}{columns} FROM {file} WITH {options};")),
        ("unload", file) => {
            Some(format!("COPY {table}{columns} TO {} WITH {options};", file.as_deref().unwrap_or("STDOUT")))
        }
        ("count", _) => Some(format!("SELECT count(*) FROM {table};")),
        _ => None,
    })
}

/// The column list for `0=id, 1=name`, `Id=id, Name=name` or `id, name`.
fn columns(mapping: &str) -> String {
    let entries = mapping
        .trim_matches(['{', '}'])
        .split(',')
        .map(|entry| entry.split_once(['=', ':']).unwrap_or(("", entry)));
    let mut entries: Vec<(&str, &str)> = entries.collect();
    entries.sort_by_key(|(field, _)| field.trim().parse::<u32>().ok());
    let names: Vec<_> =
        entries.iter().map(|(_, column)| quote_name(column.trim().trim_matches('"'))).collect();
    format!(" ({})", names.join(", "))
}
