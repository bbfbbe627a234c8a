//! Writes, flushes, crashes and replay.

use super::{capitalized, names, say};
use crate::protocol::storage::{Chip, FileBrief, FileId, FlushReason, StorageEvent, size_words};
use crate::protocol::{Caption, NodeId, TableName, plural};

pub fn written(
    node: NodeId,
    chip: &Chip,
    merged: bool,
    row_cache_evicted: bool,
    events: &[&StorageEvent],
) -> Caption {
    let key = &chip.key.text;
    let synced = events.iter().find_map(|event| match event {
        StorageEvent::Logged { synced, .. } => Some(*synced),
        _ => None,
    });
    let mut detail = match synced {
        Some(true) => "First the commit log, synced to disk, then the memtable.",
        Some(false) => "First the commit log, then the memtable.",
        None => "Only the memtable has it: durable_writes is off, so there is no commit log entry.",
    }
    .to_owned();
    if merged {
        detail += &format!(" It merges with what the memtable has for {key}.");
    }
    if row_cache_evicted {
        detail += " The partition leaves the row cache.";
    }
    match chip.tombstone {
        Some(kind) if chip.rows == 0 => say(
            format!("{node} wrote a {kind} for {key}."),
            detail,
            "SSTables never change, so a delete cannot erase anything. It is a write of its own: a tombstone, \
             which hides all older data under it until compaction can drop them both.",
        ),
        tombstone => {
            detail.extend(tombstone.map(|kind| format!(" The write also holds a {kind}.")));
            let why = "A write reads nothing and seeks nowhere, which is why it is fast. The commit log is there \
                       only for a crash. Reads use the memtable, which keeps recent writes sorted in memory.";
            say(format!("{node} stored {key}."), detail, why)
        }
    }
}

pub fn flush_started(
    node: NodeId,
    table: &TableName,
    file: FileId,
    partitions: u64,
    reason: FlushReason,
) -> Caption {
    let because = match reason {
        FlushReason::Requested => String::new(),
        _ => format!("{}. ", capitalized(&reason)),
    };
    say(
        format!("{node} flushes the memtable of {table}."),
        format!(
            "{because}{} will become {file}, while an empty memtable takes new writes.",
            plural(partitions, "partition")
        ),
        "A memtable is already sorted, so it can be written from front to back in one pass.",
    )
}

pub fn flush_finished(node: NodeId, files: &[FileBrief], log_entries_freed: u64, backed_up: bool) -> Caption {
    let (partitions, bytes) =
        files.iter().fold((0, 0), |sum, file| (sum.0 + file.partitions, sum.1 + file.bytes));
    let mut detail =
        format!("{} in {}, never to change again.", plural(partitions, "partition"), size_words(bytes));
    if log_entries_freed > 0 {
        detail += &format!(" The commit log lets go of {}.", plural(log_entries_freed, "write"));
    }
    if backed_up {
        detail += " A hard link goes into backups.";
    }
    say(
        format!(
            "{node} wrote {}.",
            if files.is_empty() { "no file".to_owned() } else { format!("SSTable {}", names(files)) }
        ),
        detail,
        "An SSTable holds partitions in token order, with an index and a Bloom filter. A later write to the \
         same row goes to a later file, so a read may have to merge several.",
    )
}

pub fn crashed(node: NodeId, lost: u64, logged: u64, tasks_abandoned: u32) -> Caption {
    let mut detail =
        format!("Its memtables are gone. The commit log on disk holds {}", plural(logged, "write"));
    detail += &match lost {
        0 => ", and nothing is lost.".to_owned(),
        _ => format!("; it has lost {} not yet synced.", plural(lost, "write")),
    };
    if tasks_abandoned > 0 {
        detail += " Half-written files are thrown away.";
    }
    say(
        format!("{node} lost power."),
        detail,
        "By default a write is acknowledged before it is synced, and the commit log is synced every 10 seconds. \
         Cassandra counts on the other replicas for that gap. commitlog_sync: batch closes it, at a cost.",
    )
}

pub fn replayed(node: NodeId, writes: u64) -> Caption {
    say(
        format!("{node} replayed its commit log."),
        format!("It recovered {} that no SSTable had.", plural(writes, "write")),
        "Each write keeps its timestamp, so replaying it gives the same result as the first time.",
    )
}
