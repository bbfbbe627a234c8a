//! Taking, listing, clearing and restoring snapshots, and carrying them off as files.

use std::rc::Rc;

use super::{Arguments, Tool, header, is_path_of, positional, table_text};
use crate::Bytes;
use crate::error::{Error, Result};
use crate::protocol::Timestamp;
use crate::protocol::storage::{SnapshotCause, size_words};
use crate::schema::Table;
use crate::settings::{self, Micros};
use crate::storage::archive::{self, Archive};
use crate::storage::{Folder, Snapshot};
use crate::types::calendar::instant_text;

const SHORTEST_TTL_MICROS: i64 = 60_000_000;
/// A tag is the name of a directory.
const LONGEST_TAG: usize = 255;

pub fn take(args: &mut Arguments, tool: &mut Tool) -> Result<String> {
    let tag = args.option(&["-t", "--tag"])?.unwrap_or_else(|| tool.cx.now.millis().to_string());
    let ttl = args.option(&["--ttl"])?;
    let skip_flush = args.flag(&["-sf", "--skip-flush"]);
    let (tables, named) = tables_to_snapshot(args, tool)?;
    let lifetime = ttl.as_ref().map(|ttl| settings::read::<Micros>("--ttl", ttl)).transpose()?;
    if lifetime.is_some_and(|lifetime| lifetime.0 < SHORTEST_TTL_MICROS) {
        return Err(Error::shell("ttl for snapshot must be at least 60 seconds"));
    }
    tables.iter().try_for_each(|table| check_tag(&tag, table, tool))?;
    let (created, cause) = (tool.cx.now, SnapshotCause::Requested);
    let snapshot = Snapshot {
        tag: tag.clone(),
        cause,
        created,
        expires: lifetime.map(|ttl| created.plus_micros(ttl.0)),
    };
    for table in tables {
        if tool.store.find_snapshot(table.id, &tag).is_none() {
            tool.store.take_snapshot(table.id, snapshot.clone(), !skip_flush, tool.cx);
        }
    }
    let ttl = ttl.map(|ttl| format!(", ttl={ttl}")).unwrap_or_default();
    Ok(format!(
        "Requested creating snapshot(s) for [{named}] with snapshot name [{tag}] and options {{skipFlush={skip_flush}{ttl}}}\n\
         Snapshot directory: {tag}\n"
    ))
}

/// The tables, and how the first line names them.
fn tables_to_snapshot(args: &mut Arguments, tool: &Tool) -> Result<(Vec<Rc<Table>>, String)> {
    let table = args.option(&["-cf", "--column-family", "--table"])?;
    let list = args.option(&["-kt", "--kt-list", "-kc", "--kc.list"])?;
    let keyspaces = positional(args)?;
    let tables = match (&table, &list, keyspaces.as_slice()) {
        (None, Some(list), []) => {
            list.split(',').map(|name| tool.dotted_table(name.trim())).collect::<Result<_>>()?
        }
        (_, Some(_), _) => {
            let message = "When specifying the Keyspace table list (using -kt,--kt-list,-kc,--kc.list), you must not also \
                           specify keyspaces to snapshot";
            return Err(Error::shell(message));
        }
        (Some(table), None, [keyspace]) => vec![tool.table(keyspace, table)?],
        (Some(_), None, _) => {
            return Err(Error::shell(
                "When specifying the table for a snapshot, you must specify one and only one keyspace",
            ));
        }
        (None, None, []) => tool.schema.tables().cloned().collect(),
        (None, None, _) => {
            let tables = keyspaces.iter().map(|keyspace| {
                tool.tables_of(keyspace).map_err(|mut error| {
                    error.message = error.message.replace(['[', ']'], "").trim_end_matches('.').to_owned();
                    error
                })
            });
            tables.collect::<Result<Vec<_>>>()?.concat()
        }
    };
    Ok((tables, list.unwrap_or_else(|| keyspaces_text(&keyspaces))))
}

fn keyspaces_text(keyspaces: &[String]) -> String {
    if keyspaces.is_empty() { "all keyspaces".to_owned() } else { keyspaces.join(", ") }
}

fn check_tag(tag: &str, table: &Table, tool: &Tool) -> Result<()> {
    if tag.is_empty() {
        Err(Error::shell("You must supply a snapshot name."))
    } else if tag.contains('/') {
        Err(Error::shell("Snapshot name cannot contain /"))
    } else if tag.len() > LONGEST_TAG || tag.contains(char::is_control) || matches!(tag, "." | "..") {
        Err(Error::shell(format!(
            "A snapshot name must do as the name of a directory, in at most {LONGEST_TAG} bytes"
        )))
    } else if tool.store.find_snapshot(table.id, tag).is_some() {
        let hint = "Choose another tag, or remove that one with nodetool clearsnapshot -t.";
        Err(Error::shell(format!("Snapshot {tag} already exists.")).hint(hint))
    } else {
        Ok(())
    }
}

pub fn list(args: &mut Arguments, tool: &mut Tool) -> Result<String> {
    let without_ttl = args.flag(&["-nt", "--no-ttl"]);
    args.finish()?;
    let snapshots: Vec<_> =
        tool.store.snapshots().filter(|(_, own)| !without_ttl || own.expires.is_none()).collect();
    if snapshots.is_empty() {
        return Ok("Snapshot Details: \nThere are no snapshots\n".to_owned());
    }
    let time = |time: Timestamp| instant_text(time.millis(), 'T');
    let names = [
        "Snapshot name",
        "Keyspace name",
        "Column family name",
        "True size",
        "Size on disk",
        "Creation time",
        "Expiration time",
    ];
    let rows = snapshots.iter().map(|(folder, snapshot)| {
        let (true_size, size) = (size_words(tool.store.true_bytes(folder)), size_words(folder.bytes()));
        let (created, expires) = (time(snapshot.created), snapshot.expires.map(time).unwrap_or_default());
        header(&[
            &snapshot.tag,
            &folder.table.keyspace,
            &folder.table.name,
            &true_size,
            &size,
            &created,
            &expires,
        ])
    });
    let table = table_text(&std::iter::once(header(&names)).chain(rows).collect::<Vec<_>>());
    // As in Cassandra, a file that two snapshots share is counted twice.
    let total = tool.store.snapshots().map(|(folder, _)| tool.store.true_bytes(folder)).sum();
    Ok(format!("Snapshot Details: \n{table}\nTotal TrueDiskSpaceUsed: {}\n\n", size_words(total)))
}

pub fn clear(args: &mut Arguments, tool: &mut Tool) -> Result<String> {
    let (tag, all) = (args.option(&["-t"])?, args.flag(&["--all"]));
    let age = args.option(&["--older-than"])?;
    let keyspaces = positional(args)?;
    let mut which = match (&tag, all) {
        (None, false) => return Err(Error::shell("Specify snapshot name or --all")),
        (Some(_), true) => return Err(Error::shell("Specify only one of snapshot name or --all")),
        (Some(_), false) if age.is_some() => {
            return Err(Error::shell(
                "Specifying snapshot name together with --older-than flag is not allowed",
            ));
        }
        (Some(tag), false) => format!("snapshot name [{tag}]"),
        (None, true) => "[all snapshots]".to_owned(),
    };
    let micros = age.as_ref().map(|age| settings::read::<Micros>("--older-than", age)).transpose()?;
    which.extend(age.map(|age| format!(" older than {age}")));
    let latest = tool.cx.now.plus_micros(-micros.map_or(0, |age| age.0));
    let chosen = |table: &Table, snapshot: &Snapshot| {
        tag.as_ref().is_none_or(|tag| *tag == snapshot.tag)
            && (keyspaces.is_empty() || keyspaces.contains(&table.keyspace))
            && (micros.is_none() || snapshot.created <= latest)
    };
    tool.store.clear_snapshots(&chosen, tool.cx);
    Ok(format!("Requested clearing snapshot(s) for [{}] with {which}\n", keyspaces_text(&keyspaces)))
}

pub fn switch_backups(args: &mut Arguments, tool: &mut Tool, on: bool) -> Result<String> {
    args.finish()?;
    tool.store.backups_override = Some(on);
    Ok(String::new())
}

pub fn import(args: &mut Arguments, tool: &mut Tool) -> Result<String> {
    let copy = args.flag(&["-cd", "--copy-data"]);
    // Files are always sound here, so there is nothing for these to switch on or off.
    args.flag(&["-q", "--quick", "-v", "--no-verify", "-t", "--no-tokens", "-e", "--extended-verify"]);
    let words = positional(args)?;
    let Some(([keyspace, name], paths @ [_, ..])) = words.split_first_chunk() else {
        let hint = "For example: nodetool import --copy-data shop orders snapshots/before";
        return Err(Error::shell("import requires keyspace, table name and directories").hint(hint));
    };
    let table = tool.table(keyspace, name)?;
    let mut folders = Vec::new();
    for path in paths {
        let folder = find_folder(path, &table, &tool.store.folders)?;
        if !folders.contains(&folder) {
            folders.push(folder);
        }
    }
    tool.store.import(table.id, &folders, copy, tool.cx).map(|()| String::new())
}

/// The folder whose path ends with `path`. Of several, the newest of a table of this name.
fn find_folder(path: &str, table: &Table, folders: &[Folder]) -> Result<usize> {
    let is_own = |folder: &Folder| folder.table.keyspace == table.keyspace && folder.table.name == table.name;
    let is_named = |folder: &Folder| {
        !path.trim_matches('/').is_empty() && is_path_of(path, &folder.path(), &folder.table)
    };
    let found = folders
        .iter()
        .enumerate()
        .filter(|(_, folder)| is_named(folder))
        .max_by_key(|(_, folder)| is_own(folder));
    found.map(|(place, _)| place).ok_or_else(|| {
        let hint = match folders.iter().rfind(|folder| is_own(folder)) {
            Some(folder) => format!("The end of a path is enough. This node has {}", folder.path()),
            None => {
                format!("This node has no snapshot of {table}. Each node has its own: choose one with -h.")
            }
        };
        Error::shell(format!("Directory {path} does not exist")).hint(hint)
    })
}

pub fn download(args: &mut Arguments, tool: &mut Tool) -> Result<String> {
    let words = positional(args)?;
    let [name, tag] = words.as_slice() else {
        return Err(Error::shell("sim download needs KEYSPACE.TABLE and a snapshot's tag"));
    };
    let (keyspace, table) = tool.split_name(name)?;
    let is_wanted = |folder: &&Folder| {
        folder.table.keyspace == keyspace && folder.table.name == table && folder.name() == tag
    };
    let folder = tool.store.folders.iter().rfind(is_wanted).ok_or_else(|| {
        Error::shell(format!("{} has no snapshot '{tag}' of {keyspace}.{table}", tool.node))
            .hint("nodetool listsnapshots lists them.")
    })?;
    let plain_tag = tag.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
    let file = format!("{keyspace}.{table}-{plain_tag}-{}.snapshot", tool.node);
    let bytes = archive::export(folder, tool.cx)?;
    let text = format!("Saved {file} ({})\n", size_words(bytes.len() as u64));
    tool.files.insert(file.clone(), Bytes::new(&bytes));
    tool.downloads.push((file, bytes));
    Ok(text)
}

pub fn upload(args: &mut Arguments, tool: &mut Tool) -> Result<String> {
    let tag = args.option(&["-t", "--tag"])?;
    let words = positional(args)?;
    let Some((file, name @ ([] | [_]))) = words.split_first() else {
        return Err(Error::shell("sim upload needs a snapshot file, and may be given a KEYSPACE.TABLE"));
    };
    let bytes =
        tool.files.get(file).cloned().ok_or_else(|| Error::shell(format!("There is no file '{file}'")))?;
    let archive = Archive::read(&bytes)?;
    let table = match name {
        [name] => tool.dotted_table(name)?,
        _ => (tool.table(&archive.table.keyspace, &archive.table.table)).map_err(|error| {
            error.hint(format!("The file holds data of {}. Create that table first.", archive.table))
        })?,
    };
    let tag = tag.as_deref().unwrap_or(archive.tag);
    check_tag(tag, &table, tool)?;
    tool.store.load_archive(&archive, &table, tag, tool.cx)?;
    let path = shlex::try_quote(&format!("snapshots/{tag}")).unwrap_or_default().into_owned();
    Ok(format!(
        "Loaded snapshot {tag}. To make it live: nodetool -h {} import {} {} {path}\n",
        tool.node, table.keyspace, table.name
    ))
}
