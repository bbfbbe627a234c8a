//! The three steps of a compaction.

use super::{capitalized, list, names, say};
use crate::protocol::storage::{
    CompactionReason, FileBrief, FileId, MergeReport, Purge, Released, size_words,
};
use crate::protocol::{Caption, NodeId, plural};

pub fn started(node: NodeId, inputs: &[FileId], reason: CompactionReason) -> Caption {
    use CompactionReason::{
        Expired, LevelFull, LevelZero, NewestWindow, OldWindow, Overlap, SimilarSize, Tombstones,
    };
    let why = match reason {
        SimilarSize { .. } => {
            "Size-tiered compaction merges files of a like size, so each byte is rewritten only once per tier."
        }
        LevelZero { .. } | LevelFull { .. } => {
            "Leveled compaction keeps the files of each level from overlapping, so a read opens at most one per \
             level. It pays by rewriting data more often."
        }
        NewestWindow { .. } | OldWindow { .. } => {
            "Time-window compaction merges only files from the same stretch of time, so data that expires \
             together lies together."
        }
        Overlap { .. } => {
            "Unified compaction acts when enough files of one density could all hold the same key."
        }
        Tombstones { .. } => {
            "With nothing else to do, a strategy rewrites a single file that is rich in old tombstones."
        }
        Expired => "A file with nothing left to say can be deleted whole, without being read.",
        _ => "An operator can start a compaction at any time. It does not flush first.",
    };
    let verb = if reason == Expired { "drop" } else { "compact" };
    say(format!("{node} will {verb} {}.", list(inputs)), format!("{}.", capitalized(&reason)), why)
}

pub fn merged(node: NodeId, report: &MergeReport) -> Caption {
    let tally = &report.tally;
    let mut detail =
        format!("{} in, {} out.", plural(tally.partitions_in, "partition"), tally.partitions_out);
    if tally.superseded > 0 {
        detail += &format!(" It drops {}.", plural(tally.superseded, "overwritten or deleted value"));
    }
    if tally.purged > 0 {
        detail += &format!(" It purges {}: {}.", plural(tally.purged, "tombstone"), Purge::Allowed);
    }
    let kept = [
        (tally.kept_in_grace, Some(Purge::InGrace { seconds_left: tally.grace_seconds_left })),
        (tally.kept_blocked, tally.blocked_by.map(|by| Purge::Blocked { by })),
        (tally.kept_unrepaired, Some(Purge::Unrepaired)),
    ];
    for (count, reason) in
        kept.into_iter().filter_map(|(count, reason)| Some((count, reason.filter(|_| count > 0)?)))
    {
        detail += &format!(" It keeps {}: {reason}.", plural(count, "tombstone"));
    }
    let why = if tally.kept_blocked > 0 {
        "If the tombstone went while older data for its key lay in another file, that data would come back to life."
    } else if tally.kept_in_grace > 0 {
        "A tombstone stays for gc_grace_seconds, so that repair can take it to a replica that missed the delete. \
         The data that it hides can go at once."
    } else if tally.purged > 0 {
        "These tombstones are past their grace and hide nothing in any other file. A replica that missed the \
         delete and has not been repaired could now bring the data back."
    } else {
        "The inputs are all sorted, so they merge in one pass. For each cell the newest timestamp wins."
    };
    let verb = if report.inputs.len() == 1 { "rewrites" } else { "merges" };
    say(format!("{node} {verb} {}.", list(&report.inputs)), detail, why)
}

pub fn finished(node: NodeId, outputs: &[FileBrief], released: &[Released]) -> Caption {
    let inputs = list(released.iter().map(|file| file.id));
    let before = size_words(released.iter().map(|file| file.bytes).sum());
    let after = size_words(outputs.iter().map(|file| file.bytes).sum());
    let (headline, detail) = match outputs {
        [] => {
            (format!("{node} let go of {inputs}."), format!("Nothing of their {before} was worth keeping."))
        }
        _ => (
            format!("{node} replaced {inputs} with {}.", names(outputs)),
            format!("{before} became {after}."),
        ),
    };
    let held = super::snapshot::still_held(released);
    let why = match held {
        Some(_) => super::snapshot::WHY_HELD,
        None => {
            "The old files stay live until the new ones are whole. So a crash loses nothing, but a compaction needs free space."
        }
    };
    say(headline, detail + &held.unwrap_or_default(), why)
}

pub fn promoted(node: NodeId, file: FileId, level: u32) -> Caption {
    say(
        format!("{node} moved {file} to level {level}."),
        "It overlaps nothing there, so it need not be rewritten.".to_owned(),
        "With single_sstable_uplevel, only the level in the file's metadata changes.",
    )
}
