//! A teacher's sentence for a step of one node's storage engine.

mod compaction;
mod read;
mod snapshot;
mod write;

use std::fmt::Display;

use crate::protocol::storage::{FileBrief, StorageEvent};
use crate::protocol::{Caption, NodeId};

/// Tells of the weightiest event of a step. A flush that it needed first gets a mention.
pub fn caption(node: NodeId, events: &[&StorageEvent]) -> Option<Caption> {
    let main = *events.iter().rev().max_by_key(|event| weight(event))?;
    let mut caption = match main {
        StorageEvent::Logged { .. } => return None,
        StorageEvent::Memorized { chip, merged, row_cache_evicted, .. } => {
            write::written(node, chip, *merged, *row_cache_evicted, events)
        }
        StorageEvent::FlushStarted { table, file, partitions, reason } => {
            write::flush_started(node, table, *file, *partitions, *reason)
        }
        StorageEvent::FlushFinished { files, log_entries_freed, backed_up, .. } => {
            write::flush_finished(node, files, *log_entries_freed, *backed_up)
        }
        StorageEvent::Crashed { writes_lost, writes_logged, tasks_abandoned } => {
            write::crashed(node, *writes_lost, *writes_logged, *tasks_abandoned)
        }
        StorageEvent::Replayed { writes } => write::replayed(node, *writes),
        StorageEvent::Read(report) => read::read(node, report),
        StorageEvent::CompactionStarted { inputs, reason, .. } => compaction::started(node, inputs, *reason),
        StorageEvent::Merged(report) => compaction::merged(node, report),
        StorageEvent::CompactionFinished { outputs, released, .. } => {
            compaction::finished(node, outputs, released)
        }
        StorageEvent::Promoted { file, level, .. } => compaction::promoted(node, *file, *level),
        StorageEvent::SnapshotTaken { table, tag, files, cause } => {
            snapshot::taken(node, table, tag, files, *cause)
        }
        StorageEvent::SnapshotCleared { tag, expired, .. } => snapshot::cleared(node, tag, *expired, events),
        StorageEvent::Emptied { table, dropped, released } => {
            snapshot::emptied(node, table, *dropped, released)
        }
        StorageEvent::Added { table, files, imported } => snapshot::added(node, table, files, *imported),
    };
    let flushed = events.iter().find_map(|event| match event {
        StorageEvent::FlushFinished { files, .. } if weight(event) < weight(main) && !files.is_empty() => {
            Some(files)
        }
        _ => None,
    });
    caption.detail.extend(flushed.map(|files| format!(" The memtable was flushed to {}.", names(files))));
    Some(caption)
}

fn weight(event: &StorageEvent) -> u8 {
    match event {
        StorageEvent::Logged { .. } => 0,
        StorageEvent::FlushStarted { .. } => 1,
        StorageEvent::FlushFinished { .. }
        | StorageEvent::Read(_)
        | StorageEvent::CompactionStarted { .. } => 2,
        StorageEvent::Memorized { .. } | StorageEvent::Merged(_) => 3,
        StorageEvent::SnapshotTaken { files, .. } => 4 + u8::from(!files.is_empty()),
        StorageEvent::Emptied { released, .. } => 6 + u8::from(!released.is_empty()),
        _ => 8,
    }
}

fn say(headline: String, detail: String, why: &str) -> Caption {
    Caption { headline, detail, why: why.to_owned() }
}

/// "nb-1", "nb-1 and nb-2", or "nb-1, nb-2, nb-3 and 7 more".
fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    let mut words: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    if words.len() > 4 {
        let more = words.drain(3..).len();
        words.push(format!("{more} more"));
    }
    match words.split_last() {
        Some((last, earlier @ [_, ..])) => format!("{} and {last}", earlier.join(", ")),
        _ => words.concat(),
    }
}

fn names(files: &[FileBrief]) -> String {
    list(files.iter().map(|file| file.id))
}

fn capitalized(clause: &dyn Display) -> String {
    let mut text = clause.to_string();
    // Names such as nodetool and memtable_flush_period_in_ms keep their case.
    let is_name = text.split(' ').next().is_some_and(|word| word == "nodetool" || word.contains('_'));
    if let Some(first) = text.get_mut(..1).filter(|_| !is_name) {
        first.make_ascii_uppercase();
    }
    text
}
