//! The commands that cqlsh answers itself, without asking the server.

use super::script::Command;
use super::session::Work;
use super::trace::Trace;
use super::{CommandResult, Notice, Session, copy, help, subshell};
use crate::client::DEFAULT_PAGE_SIZE;
use crate::error::{Error, Result};
use crate::protocol::Consistency;
use crate::query::system::{CLUSTER_NAME, CQL_VERSION, RELEASE_VERSION};

pub(super) fn run(session: &mut Session, command: &Command, result: &mut CommandResult) -> Result<Work> {
    let text = command.text();
    let work = match () {
        () if command.is("copy") => copy::start(session, text, result),
        () if command.is("source") => subshell::source(session, text, result),
        () => answer(session, text, result).map(|()| Work::Done),
    };
    let is_improper = |error: &Error| error.message.starts_with("Improper ");
    work.map_err(|error| {
        crate::cql::curly::refusal(text, true).filter(|_| is_improper(&error)).unwrap_or(error)
    })
}

/// Leaves the innermost of a script, a cqlsh on one node, and a shell on one node.
fn exit(session: &mut Session) -> &'static str {
    if session.exit_subshell() {
        "That ends this script."
    } else if std::mem::take(&mut session.visit.in_cqlsh) {
        session.driver.pinned = None;
        "The driver chooses each request's coordinator again."
    } else if session.visit.terminal.take().is_some() {
        "nodetool acts on node1 again."
    } else {
        "There is no shell to go back to: nodetool runs in this console too."
    }
}

fn answer(session: &mut Session, text: &str, result: &mut CommandResult) -> Result<()> {
    let line = text.trim_end_matches(';');
    let upper = line.to_ascii_uppercase();
    let words: Vec<&str> = upper.split_whitespace().collect();
    let name = words.first().copied().unwrap_or_default();
    let improper = || Error::shell(format!("Improper {name} command.")).hint(help::usage(name));
    let driver = &mut session.driver;
    result.output = match words[..] {
        ["CONSISTENCY"] => format!("Current consistency level is {}.", driver.level),
        ["CONSISTENCY", level] => {
            driver.level = Consistency::parse(level).ok_or_else(improper)?;
            format!("Consistency level set to {level}.")
        }
        ["SERIAL", "CONSISTENCY"] => format!("Current serial consistency level is {}.", driver.serial_level),
        ["SERIAL", "CONSISTENCY", level] => {
            driver.serial_level =
                Consistency::parse(level).filter(|level| level.is_serial()).ok_or_else(improper)?;
            format!("Serial consistency level set to {level}.")
        }
        ["PAGING", size] if size.starts_with(|c: char| c.is_ascii_digit()) => {
            let size: u32 = size.parse().map_err(|_| improper())?;
            driver.page_size = Some(size).filter(|size| *size > 0);
            format!("Page size: {size}")
        }
        ["PAGING", ref rest @ ..] => {
            let (on, said) = switch(name, driver.page_size.is_some(), rest).ok_or_else(improper)?;
            driver.page_size = on.then(|| driver.page_size.unwrap_or(DEFAULT_PAGE_SIZE));
            driver.page_size.map_or_else(|| said.clone(), |size| format!("{said}\nPage size: {size}"))
        }
        ["EXPAND", ref rest @ ..] => {
            let (on, said) = switch(name, session.expanded, rest).ok_or_else(improper)?;
            session.expanded = on;
            said
        }
        ["TRACING", ref rest @ ..] => {
            let (on, said) = switch(name, session.trace.is_some(), rest).ok_or_else(improper)?;
            session.trace = on.then(Trace::default);
            said
        }
        ["SHOW", "VERSION"] => {
            result.remarks.notes.push("This is Ringlab, which simulates that version.".to_owned());
            format!(
                "[cqlsh 6.2.2 | Cassandra {RELEASE_VERSION} | CQL spec {CQL_VERSION} | Native protocol v5]"
            )
        }
        ["SHOW", "HOST"] => {
            let host = driver.pinned.or_else(|| session.world.running_nodes().next()).unwrap_or_default();
            format!("Connected to {CLUSTER_NAME} at {}:9042", host.address())
        }
        ["SHOW", "REPLICAS", token, ref rest @ ..] if rest.len() < 2 => {
            replicas(session, token, line.split_whitespace().nth(3))?
        }
        ["CLEAR" | "CLS"] => {
            session.notices.push_back(Notice::Cleared);
            String::new()
        }
        ["HELP" | "?", ref topic @ ..] => help::cqlsh(topic.first().copied())?,
        ["EXIT" | "QUIT"] => {
            result.remarks.notes.push(exit(session).to_owned());
            String::new()
        }
        ["CAPTURE" | "LOGIN" | "HISTORY", ..] | ["SHOW", "SESSION", _] => {
            return Err(Error::not_simulated(format!("cqlsh's {name} command is not simulated")));
        }
        _ => return Err(improper()),
    };
    Ok(())
}

/// Reads `ON`, `OFF` or nothing. Gives the new state, and what cqlsh says of it.
fn switch(name: &str, was_on: bool, words: &[&str]) -> Option<(bool, String)> {
    match words {
        [] => Some((was_on, format!("{name} is {}", if was_on { "ON" } else { "OFF" }))),
        [state @ ("ON" | "OFF")] => {
            let on = *state == "ON";
            Some((on, format!("{name} {} {state}", if on == was_on { "is already" } else { "set to" })))
        }
        _ => None,
    }
}

fn replicas(session: &Session, token: &str, keyspace: Option<&str>) -> Result<String> {
    let ring = session.world.ring();
    let token = ring.partitioner.parse(token)?;
    let name = keyspace
        .or(session.driver.keyspace.as_deref())
        .ok_or_else(|| Error::shell("Not in any keyspace."))?;
    let keyspace = session
        .world
        .schema()
        .keyspace(name)
        .ok_or_else(|| Error::shell(format!("Keyspace '{name}' not found.")))?;
    let addresses =
        keyspace.replication.replicas(ring, token).into_iter().map(|node| format!("'{}'", node.address()));
    Ok(format!("[{}]", addresses.collect::<Vec<_>>().join(", ")))
}
