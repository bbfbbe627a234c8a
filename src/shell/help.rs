//! `HELP`, `nodetool help` and `sim help`, and the phrases that the editor completes.

use super::{columns, nodetool, sim, storage};
use crate::error::{Error, Result, closest};

/// A command's name with its arguments, and what it does.
pub type Entry = (&'static str, &'static str);

const CQLSH: &[Entry] = &[
    ("CLEAR", "Empties the console"),
    (
        "CONSISTENCY [LEVEL]",
        "ANY, ONE, TWO, THREE, QUORUM, ALL, LOCAL_ONE, LOCAL_QUORUM, EACH_QUORUM, SERIAL or LOCAL_SERIAL",
    ),
    (
        "COPY TABLE [(COLUMNS)] FROM|TO 'FILE'",
        "Loads or saves a CSV file. Options follow: WITH HEADER = true AND DELIMITER = ';'",
    ),
    (
        "DESCRIBE WHAT",
        "KEYSPACES, TABLES, TYPES, SCHEMA, CLUSTER, or the name of a keyspace, table, index, view or type",
    ),
    ("EXPAND [ON|OFF]", "Prints each row as a list"),
    ("HELP [TOPIC]", "Explains a command or a statement"),
    ("PAGING [ON|OFF|ROWS]", "Sets how many rows one request fetches"),
    ("SERIAL CONSISTENCY [LEVEL]", "SERIAL or LOCAL_SERIAL, for conditional writes"),
    ("SHOW WHAT", "VERSION, HOST, or REPLICAS TOKEN [KEYSPACE]"),
    ("SOURCE 'FILE'", "Runs the commands in a file"),
    ("TRACING [ON|OFF]", "Prints what each node did for a statement"),
];

const CQL: &[Entry] = &[
    (
        "CREATE_KEYSPACE",
        "CREATE KEYSPACE shop WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3};",
    ),
    ("USE", "USE shop;"),
    (
        "CREATE_TABLE",
        "CREATE TABLE orders (customer text, id int, total decimal, PRIMARY KEY (customer, id));",
    ),
    ("CREATE_TYPE", "CREATE TYPE address (street text, city text);"),
    ("CREATE_INDEX", "CREATE INDEX ON orders (total) USING 'sai';"),
    ("ALTER_TABLE", "ALTER TABLE orders ADD note text;"),
    ("INSERT", "INSERT INTO orders (customer, id, total) VALUES ('Leon', 1, 9.90) USING TTL 3600;"),
    ("UPDATE", "UPDATE orders SET total = 12 WHERE customer = 'Leon' AND id = 1;"),
    ("SELECT", "SELECT id, total FROM orders WHERE customer = 'Leon' AND id > 0 LIMIT 10;"),
    ("DELETE", "DELETE FROM orders WHERE customer = 'Leon' AND id = 1;"),
    (
        "BATCH",
        "BEGIN BATCH DELETE FROM orders WHERE customer = 'Leon'; DELETE FROM orders WHERE customer = 'Mia'; APPLY BATCH;",
    ),
    ("TRUNCATE", "TRUNCATE orders;"),
    ("DROP_TABLE", "DROP TABLE orders;"),
];

fn name_of(entry: &Entry) -> &'static str {
    entry.0.split(' ').next().unwrap_or_default()
}

fn nodetool_entries() -> Vec<Entry> {
    let mut entries = [nodetool::COMMANDS, storage::COMMANDS].concat();
    entries.sort_unstable();
    entries
}

fn sim_entries() -> Vec<Entry> {
    [sim::COMMANDS, storage::SIM_COMMANDS].concat()
}

fn listing(entries: &[Entry]) -> String {
    let rows: Vec<_> =
        entries.iter().map(|(usage, purpose)| vec![format!("    {usage}"), (*purpose).to_owned()]).collect();
    columns(&rows, "   ").iter().map(|line| format!("{}\n", line.trim_end())).collect()
}

pub fn usage(name: &str) -> String {
    CQLSH
        .iter()
        .find(|entry| name_of(entry) == name)
        .map_or_else(String::new, |(usage, purpose)| format!("{usage}: {purpose}."))
}

pub fn cqlsh(topic: Option<&str>) -> Result<String> {
    match topic {
        None => Ok(format!(
            "Shell commands:\n{}\nCQL help topics, each with an example:\n    {}\n\n\
             `nodetool help` lists the tools for one node, and `sim help` what only a simulator can do.",
            listing(CQLSH),
            CQL.iter().map(name_of).collect::<Vec<_>>().join(" "),
        )),
        Some("NODETOOL") => Ok(nodetool()),
        Some("SIM") => Ok(sim()),
        Some(topic) => {
            let topic = if topic == "DESC" { "DESCRIBE" } else { topic };
            let found: Vec<Entry> =
                CQLSH.iter().chain(CQL).filter(|entry| name_of(entry).starts_with(topic)).copied().collect();
            if found.is_empty() {
                return Err(
                    Error::shell(format!("*** No help on {topic}")).hint("HELP alone lists the topics.")
                );
            }
            Ok(listing(&found))
        }
    }
}

pub fn nodetool() -> String {
    format!(
        "usage: nodetool [(-h <host> | --host <host>)] <command> [<args>]\n\n\
         The host is a node's name or address, or all. It is node1 unless given.\n\n\
         The nodetool commands are:\n{}",
        listing(&nodetool_entries())
    )
}

pub fn sim() -> String {
    format!("usage: sim <command> [<args>]\n\n{}", listing(&sim_entries()))
}

/// What to tell a user who typed a subcommand of `tool` that there is not.
pub fn suggestion(tool: &str, typed: &str) -> String {
    let entries = if tool == "sim" { sim_entries() } else { nodetool_entries() };
    match closest(typed, entries.iter().map(name_of)) {
        Some(known) => format!("Did you mean `{tool} {known}`?"),
        None => format!("`{tool} help` lists the commands."),
    }
}

/// The start of every command that is not CQL.
pub fn command_phrases() -> Vec<String> {
    let tool = |name: &str, entries: Vec<Entry>| {
        entries.iter().map(|entry| format!("{name} {}", name_of(entry))).collect::<Vec<_>>()
    };
    let levels = crate::protocol::Consistency::LEVELS.map(|level| format!("CONSISTENCY {level}"));
    let switches = ["EXPAND", "PAGING", "TRACING"]
        .into_iter()
        .flat_map(|name| [format!("{name} ON"), format!("{name} OFF")]);
    let others = [
        "CLEAR",
        "COPY",
        "SOURCE",
        "HELP",
        "SHOW VERSION",
        "SHOW HOST",
        "SERIAL CONSISTENCY",
        "sstabledump",
        "sstablemetadata",
    ];
    (tool("nodetool", nodetool_entries()).into_iter().chain(tool("sim", sim_entries())))
        .chain(levels)
        .chain(switches)
        .chain(others.map(str::to_owned))
        .collect()
}
