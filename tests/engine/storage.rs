//! The storage engine: against a trivial model, and through the console.

mod large;
mod model;
mod random;
mod scenarios;
mod snapshots;

use ringlab::shell::{Options, Session};

/// One node, with the keyspace `ks` in use, after `script`.
fn node(script: &str) -> Session {
    let mut session = Session::new(Options::with_nodes(1)).unwrap();
    run(
        &mut session,
        "CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}; USE ks;",
    );
    run(&mut session, script);
    session
}

/// Runs commands that must all succeed, and gives what the last one printed.
#[track_caller]
fn run(session: &mut Session, script: &str) -> String {
    let results = session.run(script);
    for result in &results {
        assert!(result.error.is_none(), "{script}: {:?}", result.error);
    }
    results.last().map(|result| result.output.clone()).unwrap_or_default()
}

/// Runs a command that must fail, and gives its message.
#[track_caller]
fn refusal(session: &mut Session, command: &str) -> String {
    session.run(command).remove(0).error.unwrap_or_else(|| panic!("{command} succeeded")).to_string()
}

/// The cells of a query's result, joined by spaces.
#[track_caller]
fn select(session: &mut Session, query: &str) -> String {
    let result = session.run(query).remove(0);
    let rows = result.rows.unwrap_or_else(|| panic!("{query}: {:?}", result.error));
    let cells = rows.cells.iter().zip(rows.columns.iter().cycle());
    let texts =
        cells.map(|(cell, column)| cell.as_ref().map_or("null".to_owned(), |value| column.ty.label(value)));
    texts.collect::<Vec<_>>().join(" ")
}
