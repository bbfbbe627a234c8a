//! Snapshots, and files that come and go whole.

use super::{list, names, say};
use crate::protocol::storage::{FileBrief, FileId, Released, SnapshotCause, StorageEvent, size_words};
use crate::protocol::{Caption, NodeId, TableName};

pub const WHY_HELD: &str = "A file's bytes stay on disk until its last name is gone. nodetool clearsnapshot \
                            removes a snapshot's names, and only then does the space come back.";

/// A sentence on the released files that other links keep on disk.
pub fn still_held(released: &[Released]) -> Option<String> {
    let held: Vec<_> = released.iter().filter(|file| !file.held_by.is_empty()).collect();
    let (holder, bytes) = (held.first()?.held_by.last()?, held.iter().map(|file| file.bytes).sum());
    let files = list(held.iter().map(|file| file.id));
    Some(format!(" '{holder}' still links to {files}, which keeps {} on disk.", size_words(bytes)))
}

pub fn taken(node: NodeId, table: &TableName, tag: &str, files: &[FileId], cause: SnapshotCause) -> Caption {
    if cause == SnapshotCause::Loaded {
        let why =
            "The files lie in a snapshot directory, where no read looks. nodetool import makes them live.";
        return say(
            format!("{node} loaded snapshot '{tag}'."),
            format!("It holds {} for {table}.", list(files)),
            why,
        );
    }
    let detail = match files {
        [] => format!("{table} has no SSTables here, so there is nothing to link."),
        _ => format!("It links to {} of {table}, and copies nothing.", list(files)),
    };
    let why = "SSTables never change, so a second name for each is as good as a copy. The snapshot costs nothing \
               now. Its cost comes when compaction lets go of these files and the links keep them.";
    say(format!("{node} took snapshot '{tag}'."), detail, why)
}

pub fn cleared(node: NodeId, tag: &str, expired: bool, events: &[&StorageEvent]) -> Caption {
    let freed = events.iter().map(|event| match event {
        StorageEvent::SnapshotCleared { bytes_freed, .. } => *bytes_freed,
        _ => 0,
    });
    let detail = match freed.sum() {
        0 => "That frees nothing: each of its files has another name.".to_owned(),
        bytes => format!("That frees {}.", size_words(bytes)),
    };
    let headline = match expired {
        true => format!("Snapshot '{tag}' expired on {node}."),
        false => format!("{node} cleared snapshot '{tag}'."),
    };
    say(headline, detail, "Removing a link frees a file only if it was the file's last name.")
}

pub fn emptied(node: NodeId, table: &TableName, dropped: bool, released: &[Released]) -> Caption {
    let headline = format!("{node} {} {table}.", if dropped { "dropped" } else { "truncated" });
    let detail = match released {
        [] => "It had no SSTables here.".to_owned(),
        _ => format!("It let go of {}, and wrote no tombstone.", list(released.iter().map(|file| file.id))),
    };
    let why = "TRUNCATE and DROP remove whole files. With auto_snapshot they take a snapshot first, so a mistake \
               can be undone, but no space comes back until nodetool clearsnapshot.";
    say(headline, detail + &still_held(released).unwrap_or_default(), why)
}

pub fn added(node: NodeId, table: &TableName, files: &[FileBrief], imported: bool) -> Caption {
    say(
        format!("{node} {} {}.", if imported { "imported" } else { "was streamed" }, names(files)),
        format!(
            "{table} gains {}, past the commit log and the memtable.",
            size_words(files.iter().map(|file| file.bytes).sum())
        ),
        "The cells keep their old timestamps and merge like any others, so a later write or delete still wins.",
    )
}
