//! `DESCRIBE`, laid out as cqlsh prints it. What it prints for a user's keyspace can be run again.

mod layout;
mod statements;

use std::rc::Rc;

use super::lookup::suggest;
use super::{Context, Plan, system};
use crate::cql::ast::{Describe, Name, QualifiedName, Subject};
use crate::cql::quote_name;
use crate::error::{Error, Result};
use crate::protocol::Span;
use crate::ring::{Location, Replication, Ring};
use crate::schema::system::{is_system, table_names};
use crate::schema::{Keyspace, Schema, Table};
use statements::Script;

/// The statements that would create all the users' keyspaces again.
pub fn schema_text(schema: &Schema) -> String {
    creation_script(schema, true)
}

/// With `internals`, it also has the tables' ids and their dropped columns.
pub fn creation_script(schema: &Schema, internals: bool) -> String {
    let mut script = Script { schema, internals, is_runnable: true, text: String::new() };
    for keyspace in schema.keyspaces() {
        script.keyspace(keyspace);
        script.contents(keyspace);
    }
    script.text
}

pub fn plan(describe: &Describe, cx: &mut Context) -> Result<Plan> {
    let mut script =
        Script { schema: cx.schema, internals: describe.internals, is_runnable: false, text: String::new() };
    match &describe.subject {
        Subject::Cluster => return Ok(Plan::Text(cluster(cx))),
        Subject::Keyspaces => {
            let names =
                cx.schema.all_keyspaces().into_iter().map(|keyspace| keyspace.name.as_str()).collect();
            return Ok(Plan::Text(format!("\n{}\n", layout::columns(names))));
        }
        Subject::Tables => return list(cx, tables),
        Subject::Types => return list(cx, |keyspace| keyspace.types.keys().map(String::as_str).collect()),
        Subject::Functions | Subject::Aggregates => return list(cx, |_| Vec::new()),
        Subject::Schema { full } => {
            for keyspace in
                cx.schema.all_keyspaces().into_iter().filter(|keyspace| *full || !is_system(&keyspace.name))
            {
                whole_keyspace(keyspace, &mut script, cx);
            }
        }
        Subject::Keyspace { name, only: true } => script.keyspace(keyspace(name.as_ref(), cx)?),
        Subject::Keyspace { name, only: false } => {
            whole_keyspace(keyspace(name.as_ref(), cx)?, &mut script, cx)
        }
        Subject::Any(QualifiedName { keyspace: None, name })
            if cx.keyspace.is_none() || cx.schema.keyspace(name).is_some() =>
        {
            whole_keyspace(keyspace(Some(name), cx)?, &mut script, cx);
        }
        subject @ (Subject::Table(name)
        | Subject::Index(name)
        | Subject::View(name)
        | Subject::Type(name)
        | Subject::Function(name)
        | Subject::Aggregate(name)
        | Subject::Any(name)) => {
            element(subject, keyspace(name.keyspace.as_ref(), cx)?, &name.name, &mut script)?
        }
    }
    Ok(Plan::Text(script.text))
}

/// The keyspace with this name, or else the one in use.
fn keyspace<'a>(name: Option<&Name>, cx: &Context<'a>) -> Result<&'a Rc<Keyspace>> {
    let in_use = cx.keyspace.map(|name| Name { text: name.into(), span: Span::default() });
    let Some(wanted) = name.or(in_use.as_ref()) else {
        return Err(Error::invalid("No keyspace specified and no current keyspace")
            .hint("Name the keyspace, or first USE it."));
    };
    cx.schema.keyspace(wanted).ok_or_else(|| {
        let error = Error::invalid(format!("'{wanted}' not found in keyspaces"));
        let known: Vec<_> = cx.schema.keyspaces().map(|keyspace| keyspace.name.as_str()).collect();
        if name.is_some() { suggest(error, wanted, "keyspaces", &known) } else { error }
    })
}

fn whole_keyspace(keyspace: &Keyspace, script: &mut Script, cx: &mut Context) {
    const NOTE: &str = "Only the system tables that Ringlab fills are shown. DESCRIBE TABLES names them all.";
    if table_names(&keyspace.name).count() > keyspace.tables.len()
        && !cx.notes.iter().any(|note| note == NOTE)
    {
        cx.notes.push(NOTE.to_owned());
    }
    script.keyspace(keyspace);
    script.contents(keyspace);
}

fn tables(keyspace: &Keyspace) -> Vec<&str> {
    if is_system(&keyspace.name) {
        return table_names(&keyspace.name).collect();
    }
    keyspace.tables.values().filter(|table| table.view.is_none()).map(|table| table.name.as_str()).collect()
}

/// The names in the keyspace in use, or else in each keyspace under a heading.
fn list(cx: &Context, names: fn(&Keyspace) -> Vec<&str>) -> Result<Plan> {
    let keyspaces = if cx.keyspace.is_some() { vec![keyspace(None, cx)?] } else { cx.schema.all_keyspaces() };
    let mut text = String::new();
    for keyspace in keyspaces.into_iter().filter(|keyspace| !names(keyspace).is_empty()) {
        text.push('\n');
        if cx.keyspace.is_none() {
            let heading = format!("Keyspace {}", quote_name(&keyspace.name));
            text += &format!("{heading}\n{}\n", "-".repeat(heading.len()));
        }
        text += &layout::columns(names(keyspace));
    }
    Ok(Plan::Text(if text.is_empty() { text } else { text + "\n" }))
}

/// One table, view, index or type.
fn element(subject: &Subject, keyspace: &Keyspace, name: &Name, script: &mut Script) -> Result<()> {
    let table = keyspace.tables.get(&**name);
    let is_view = table.is_some_and(|table| table.view.is_some());
    match (subject, table, keyspace.index(name), keyspace.types.get(&**name)) {
        (Subject::Table(_) | Subject::Any(_), Some(table), ..) if !is_view => {
            script.table_and_dependents(table)
        }
        (Subject::View(_) | Subject::Any(_), Some(view), ..) if is_view => script.table(view),
        (Subject::Index(_) | Subject::Any(_), _, Some((table, index)), _) => script.index(table, index),
        (Subject::Type(_), .., Some(definition)) => script.user_type(definition),
        _ => {
            return Err(
                system::unfilled(&keyspace.name, name).unwrap_or_else(|| not_found(subject, keyspace, name))
            );
        }
    }
    Ok(())
}

fn not_found(subject: &Subject, keyspace: &Keyspace, name: &Name) -> Error {
    let stored = |views: bool| {
        let tables = keyspace.tables.values().filter(move |table| table.view.is_some() == views);
        tables.map(|table: &Rc<Table>| table.name.as_str()).collect()
    };
    let indexes = keyspace.tables.values().flat_map(|table| &table.indexes).map(|index| index.name.as_str());
    let (kind, place, plural, known): (_, _, _, Vec<&str>) = match subject {
        Subject::Table(_) => ("Table ", "keyspace ", "tables", stored(false)),
        Subject::View(_) => ("Materialized view ", "", "materialized views", stored(true)),
        Subject::Index(_) => ("Table for existing index ", "", "indexes", indexes.collect()),
        Subject::Type(_) => {
            ("User defined type ", "", "user types", keyspace.types.keys().map(String::as_str).collect())
        }
        Subject::Function(_) => ("User defined function ", "", "user-defined functions", Vec::new()),
        Subject::Aggregate(_) => ("User defined aggregate ", "", "user-defined aggregates", Vec::new()),
        _ => ("", "keyspace ", "tables", stored(false)),
    };
    let error = Error::invalid(format!("{kind}'{name}' not found in {place}'{}'", keyspace.name));
    suggest(error, name, &format!("{plural} in {}", keyspace.name), &known)
}

fn cluster(cx: &Context) -> String {
    let partitioner = cx.partitioner.class_name().rsplit('.').next().unwrap_or_default();
    let name = system::CLUSTER_NAME;
    let mut text =
        format!("\nCluster: {name}\nPartitioner: {partitioner}\nSnitch: DynamicEndpointSnitch\n\n");
    let in_use = cx.keyspace.and_then(|name| cx.schema.keyspace(name));
    if let Some(keyspace) = in_use.filter(|keyspace| keyspace.replication != Replication::Local) {
        text += &format!("Range ownership:\n{}\n", range_ownership(keyspace, cx));
    }
    text
}

/// Each range under its last token, with its replicas. The server sorts the tokens as text.
fn range_ownership(keyspace: &Keyspace, cx: &Context) -> String {
    let (mut locations, mut tokens) = (Vec::new(), Vec::new());
    for node in cx.cluster.nodes() {
        tokens.extend(node.tokens.iter().map(|token| (*token, node.id)));
        let location = Location { datacenter: node.datacenter, rack: node.rack };
        locations.resize(locations.len().max(node.id.index() + 1), location.clone());
        locations[node.id.index()] = location;
    }
    let ring = Ring::new(cx.partitioner, locations, tokens);
    let mut lines = crate::schema::OptionMap::new();
    for (range, (end, _)) in ring.tokens().iter().enumerate() {
        let replicas = keyspace.replication.replicas_of_range(&ring, range);
        let addresses: Vec<_> = replicas.iter().map(|node| format!("/{}:7000", node.address())).collect();
        lines.insert(cx.partitioner.print(*end), addresses.join(", "));
    }
    lines.iter().map(|(token, replicas)| format!(" {token:>39}  [{replicas}]\n")).collect()
}
