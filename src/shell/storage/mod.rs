//! The tools that work on one node's files: most of `nodetool`, `sstabledump` and `sstablemetadata`.
//! They print in the real layouts, but sizes and positions are those of Ringlab's own file format.

mod compact;
mod dump;
mod json;
mod metadata;
mod snapshots;
mod stats;

use std::rc::Rc;

use super::Tool;
use super::arguments::Arguments;
use crate::error::{Error, Result, closest};
use crate::protocol::Timestamp;
use crate::protocol::storage::FileId;
use crate::ring::PartitionKey;
use crate::schema::Table;
use crate::storage::{Folder, Link, TableStore};
use crate::types::calendar::instant_text;

pub const COMMANDS: &[(&str, &str)] = &[
    ("clearsnapshot", "Remove snapshots: -t TAG or --all, then [-- KEYSPACE...]"),
    (
        "compact",
        "Merge all SSTables: [-s] [--partition KEY] [KEYSPACE [TABLE...]], or --user-defined FILE...",
    ),
    ("compactionhistory", "List the compactions that have finished"),
    ("compactionstats", "Count the compactions done and pending"),
    ("disableautocompaction", "Stop compacting unasked: [KEYSPACE [TABLE...]]"),
    ("disablebackup", "Stop linking new SSTables into backups"),
    ("enableautocompaction", "Compact unasked again: [KEYSPACE [TABLE...]]"),
    ("enablebackup", "Link every new SSTable into backups"),
    ("flush", "Write memtables out as SSTables: [KEYSPACE [TABLE...]]"),
    ("forcecompact", "Compact some partitions, ignoring gc_grace_seconds: KEYSPACE TABLE KEY..."),
    ("garbagecollect", "Rewrite each SSTable without deleted data: [-g ROW|CELL] [KEYSPACE [TABLE...]]"),
    ("getcompactionthreshold", "Print min_threshold and max_threshold: KEYSPACE TABLE"),
    ("getsstables", "List the SSTables that hold a key: KEYSPACE TABLE KEY"),
    ("import", "Make a snapshot's files live: [--copy-data] KEYSPACE TABLE snapshots/TAG"),
    ("info", "Print the node's load, caches and tokens"),
    ("listsnapshots", "List snapshots with their true sizes"),
    (
        "snapshot",
        "Hard-link SSTables: [-t TAG] [--ttl 1h] [-sf] [-cf TABLE] [-kt KS.TABLE,...] [KEYSPACE...]",
    ),
    ("statusautocompaction", "Say whether tables compact unasked: [-a] [KEYSPACE [TABLE...]]"),
    ("statusbackup", "Say whether incremental backups are on"),
    ("tablehistograms", "Print SSTables per read and partition sizes: [KEYSPACE TABLE]"),
    ("tablestats", "Print SSTable, memtable and tombstone figures: [-H] [KEYSPACE[.TABLE]...]"),
];

pub const SIM_COMMANDS: &[(&str, &str)] = &[
    ("download", "Save a snapshot as a file: [-h NODE] KEYSPACE.TABLE TAG"),
    (
        "upload",
        "Turn such a file into a snapshot, for nodetool import: [-h NODE] [-t TAG] FILE [KEYSPACE.TABLE]",
    ),
];

/// Runs a `nodetool` command, if it is one of [`COMMANDS`].
pub fn nodetool(name: &str, args: &[String], tool: &mut Tool) -> Option<Result<String>> {
    let args = &mut Arguments::from(args);
    Some(match name {
        "clearsnapshot" => snapshots::clear(args, tool),
        "compact" => compact::compact(args, tool),
        "compactionhistory" => args.finish().map(|()| compact::history(tool)),
        "compactionstats" => compact::stats(args, tool),
        "disableautocompaction" => compact::switch(args, tool, false),
        "disablebackup" => snapshots::switch_backups(args, tool, false),
        "enableautocompaction" => compact::switch(args, tool, true),
        "enablebackup" => snapshots::switch_backups(args, tool, true),
        "flush" => compact::flush(args, tool),
        "forcecompact" => compact::force(args, tool),
        "garbagecollect" => compact::collect_garbage(args, tool),
        "getcompactionthreshold" => compact::thresholds(args, tool),
        "getsstables" => stats::sstables_of_key(args, tool),
        "import" => snapshots::import(args, tool),
        "info" => stats::info(args, tool),
        "listsnapshots" => snapshots::list(args, tool),
        "snapshot" => snapshots::take(args, tool),
        "statusautocompaction" => compact::status(args, tool),
        "statusbackup" => {
            args.finish().map(|()| format!("{}\n", running(tool.store.backups_enabled(tool.cx))))
        }
        "tablehistograms" => stats::histograms(args, tool),
        "tablestats" => stats::tables(args, tool),
        _ => return None,
    })
}

/// Runs `sstabledump` or `sstablemetadata`.
pub fn offline(name: &str, args: &[String], tool: &mut Tool) -> Result<String> {
    let args = &mut Arguments::from(args);
    if name == "sstabledump" { dump::dump(args, tool) } else { metadata::metadata(args, tool) }
}

/// Runs a `sim` command, if it is one of [`SIM_COMMANDS`].
pub fn sim(name: &str, args: &[String], tool: &mut Tool) -> Option<Result<String>> {
    let args = &mut Arguments::from(args);
    match name {
        "download" => Some(snapshots::download(args, tool)),
        "upload" => Some(snapshots::upload(args, tool)),
        _ => None,
    }
}

fn running(on: bool) -> &'static str {
    if on { "running" } else { "not running" }
}

/// The words that no option has taken.
fn positional(args: &mut Arguments) -> Result<Vec<String>> {
    let mut words = args.rest();
    let separator = words.iter().position(|word| word == "--");
    let is_option = |word: &&String| {
        word.strip_prefix('-').is_some_and(|name| !name.starts_with(|c: char| c.is_ascii_digit()))
    };
    if let Some(option) = words[..separator.unwrap_or(words.len())].iter().find(is_option) {
        let hint = "`nodetool help` lists each command with the options that Ringlab simulates.";
        return Err(Error::shell(format!("Unknown or unsupported option {option}")).hint(hint));
    }
    words.retain(|word| word != "--");
    Ok(words)
}

fn suggest<'a>(error: Error, word: &str, names: impl Iterator<Item = &'a str>) -> Error {
    match closest(word, names) {
        Some(known) => error.hint(format!("Did you mean {known}?")),
        None => error,
    }
}

impl Tool<'_, '_> {
    fn tables_of(&self, keyspace: &str) -> Result<Vec<Rc<Table>>> {
        if self.schema.keyspaces().any(|own| own.name == keyspace) {
            return Ok(self.schema.tables().filter(|table| table.keyspace == keyspace).cloned().collect());
        }
        if self.schema.keyspace(keyspace).is_some() {
            return Err(Error::not_simulated(format!("Ringlab keeps no files for the keyspace {keyspace}")));
        }
        let error = Error::shell(format!("Keyspace [{keyspace}] does not exist."));
        Err(match keyspace.split_once('.') {
            Some((keyspace, table)) => {
                error.hint(format!("This command takes them apart: {keyspace} {table}"))
            }
            None => suggest(error, keyspace, self.schema.keyspaces().map(|own| own.name.as_str())),
        })
    }

    fn table(&self, keyspace: &str, name: &str) -> Result<Rc<Table>> {
        let tables = self.tables_of(keyspace)?;
        tables.iter().find(|table| table.name == name).cloned().ok_or_else(|| {
            let error = Error::shell(format!("Unknown keyspace/cf pair ({keyspace}.{name})"));
            suggest(error, name, tables.iter().map(|table| table.name.as_str()))
        })
    }

    /// Splits `KEYSPACE.TABLE`. A table alone is in the keyspace in use.
    fn split_name<'n>(&'n self, name: &'n str) -> Result<(&'n str, &'n str)> {
        let split = name.split_once('.').or(self.keyspace.map(|keyspace| (keyspace, name)));
        split.ok_or_else(|| Error::shell(format!("Name the table as KEYSPACE.TABLE, not '{name}'")))
    }

    fn dotted_table(&self, name: &str) -> Result<Rc<Table>> {
        let (keyspace, table) = self.split_name(name)?;
        self.table(keyspace, table)
    }

    /// The tables that `[KEYSPACE [TABLE...]]` names.
    fn tables(&self, args: &mut Arguments) -> Result<Vec<Rc<Table>>> {
        match positional(args)?.as_slice() {
            [] => Ok(self.schema.tables().cloned().collect()),
            [keyspace] => self.tables_of(keyspace),
            [keyspace, names @ ..] => names.iter().map(|name| self.table(keyspace, name)).collect(),
        }
    }

    fn store_of(&self, table: &Table) -> Result<&TableStore> {
        self.store
            .table(table.id)
            .ok_or_else(|| Error::shell(format!("{} has not heard of {table} yet", self.node)))
    }

    /// A partition key in the form `a:1`.
    fn key(&self, table: &Table, text: &str) -> Result<PartitionKey> {
        table.key_from_text(text, self.cx.partitioner)
    }

    /// The files that a word names: all those of `KEYSPACE.TABLE`, or one by its name or path.
    fn files(&self, word: &str) -> Result<Vec<SsTableFile<'_>>> {
        let (directory, name) = word.rsplit_once('/').unwrap_or(("", word));
        let generation = name.strip_prefix("nb-").and_then(|rest| rest.split('-').next()?.parse().ok());
        let Some(id) = generation.map(FileId) else {
            let store = self.store_of(&*self.dotted_table(word)?)?;
            return Ok(store
                .files_by_generation()
                .into_iter()
                .map(|file| SsTableFile::live(store, file))
                .collect());
        };
        let live =
            self.store.tables.iter().filter_map(|store| Some(SsTableFile::live(store, store.file(id)?)));
        let linked = self.store.folders.iter().filter(|_| !directory.is_empty()).filter_map(|folder| {
            let link = folder.links.iter().find(|link| link.id == id)?;
            Some(SsTableFile { table: &folder.table, directory: folder.path(), link, live: None })
        });
        let mut found: Vec<_> =
            live.chain(linked).filter(|file| is_path_of(directory, &file.directory, file.table)).collect();
        if found.len() > 1 && found.iter().any(|file| Some(file.table.keyspace.as_str()) == self.keyspace) {
            found.retain(|file| Some(file.table.keyspace.as_str()) == self.keyspace);
        }
        match found.as_slice() {
            [_] => Ok(found),
            [] => Err(Error::shell(format!("Cannot find file {word}"))
                .hint("Each node has its own files: choose one with -h. KEYSPACE.TABLE names all of a table's files.")),
            [first, ..] => Err(Error::shell(format!("Several tables have a file {name}"))
                .hint(format!("Say which, as in {}/{}/{name}", first.table.keyspace, first.table.name))),
        }
    }
}

/// Whether `given` is the end of the path of a table's directory, with or without the table's id.
/// As in a shell, it may end in `*`.
fn is_path_of(given: &str, path: &str, table: &Table) -> bool {
    let given = format!("/{}", given.trim_matches('/'));
    let fits = |path: &str| match given.strip_suffix('*') {
        Some(start) => path.rsplit_once(start).is_some_and(|(_, rest)| !rest.contains('/')),
        None => path.ends_with(&given),
    };
    given == "/" || fits(path) || fits(&path.replacen(&format!("-{}", table.uuid.simple()), "", 1))
}

struct SsTableFile<'a> {
    table: &'a Rc<Table>,
    directory: String,
    link: &'a Link,
    /// `None` for a file of a snapshot.
    live: Option<&'a crate::storage::LiveFile>,
}

impl<'a> SsTableFile<'a> {
    fn live(store: &'a TableStore, file: &'a crate::storage::LiveFile) -> Self {
        let directory = Folder::directory_of(&store.table);
        Self { table: &store.table, directory, link: file, live: Some(file) }
    }

    /// The path without the component's name.
    fn stem(&self) -> String {
        format!("{}/{}-big", self.directory, self.link.id)
    }
}

/// As Java prints an instant: the fraction has no, three or six digits.
fn instant(time: Timestamp) -> String {
    let text = instant_text(time.millis(), 'T');
    match time.0.rem_euclid(1_000_000) {
        0 => text.replace(".000Z", "Z"),
        micros if micros % 1_000 == 0 => text,
        micros => text.replace('Z', &format!("{:03}Z", micros % 1_000)),
    }
}

/// As Java prints a double of ordinary size.
fn decimal(number: f64) -> String {
    if number.fract() == 0.0 { format!("{number}.0") } else { number.to_string() }
}

/// Rows padded into columns, each line ended.
fn table_text(rows: &[Vec<String>]) -> String {
    super::layout::columns(rows, " ").join("\n") + "\n"
}

fn header(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.to_owned()).collect()
}
