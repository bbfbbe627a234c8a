//! A read on one replica.

use super::{list, say};
use crate::protocol::storage::{FileVerdict, ReadReport};
use crate::protocol::{Caption, NodeId, plural};

pub fn read(node: NodeId, report: &ReadReport) -> Caption {
    let rows = plural(report.live_rows.into(), "live row");
    let tombstones = plural(report.tombstones.into(), "tombstone");
    let what = report.key.as_ref().map_or_else(|| report.table.to_string(), |key| key.text.clone());
    if report.aborted {
        let detail =
            format!("It passed {tombstones}, more than tombstone_failure_threshold, and found {rows}.");
        return say(format!("{node} gave up reading {what}."), detail, WHY_TOMBSTONES);
    }
    if report.row_cache_hit == Some(true) {
        let why = "The row cache keeps the first rows of a partition, merged. Any write to the partition evicts them.";
        return say(
            format!("{node} found {what} in its row cache."),
            format!("{rows}, and no SSTable opened."),
            why,
        );
    }
    let memtable = report.memtable_hit.then(|| "the memtable".to_owned());
    let files = report.files.iter().filter(|file| file.verdict.was_read()).map(|file| file.id.to_string());
    let sources: Vec<String> = memtable.into_iter().chain(files).collect();
    let headline = match (sources.len(), &report.key) {
        (0, _) if let Some(index) = &report.index => format!("{node} found nothing in the index {index}."),
        _ if let Some(index) = &report.index => {
            format!("{node} searched the index {index}, and read from {}.", list(sources))
        }
        (0, Some(_)) => format!("{node} has nothing for {what}."),
        (0, None) => format!("{node} has nothing of {what} in this range."),
        (_, None) => format!("{node} scanned {}.", list(sources)),
        (1, _) => format!("{node} read {what} from {}.", list(sources)),
        _ => format!("{node} merged {what} from {}.", list(sources)),
    };
    let mut detail = match report.tombstones {
        0 => format!("It found {rows}."),
        _ => format!("It found {rows} and passed {tombstones}."),
    };
    let mut told: Vec<FileVerdict> = Vec::new();
    for verdict in report.files.iter().map(|file| file.verdict).filter(|verdict| !verdict.was_read()) {
        if !told.contains(&verdict) && told.len() < 2 {
            told.push(verdict);
            let skipped: Vec<_> =
                report.files.iter().filter(|file| file.verdict == verdict).map(|file| file.id).collect();
            let each = if skipped.len() > 1 { "for each, " } else { "" };
            detail += &format!(" It skipped {}: {each}{verdict}.", list(skipped));
        }
    }
    let why = match &report.key {
        _ if report.tombstones > 0 => WHY_TOMBSTONES,
        None if report.index.is_some() => {
            "Each node indexes only its own rows. That spares it a scan, but the query must still ask all round \
             the ring."
        }
        None => {
            "A scan has no key to test, so Bloom filters cannot help: it walks every file in token order."
        }
        Some(_) => {
            "Any file may hold part of a partition, and the newest timestamp wins for each cell. To spare seeks, \
             a read first asks each file's key range, then its Bloom filter, which may say maybe in error but \
             never no."
        }
    };
    say(headline, detail, why)
}

const WHY_TOMBSTONES: &str = "A replica must read tombstones and pass them on, since another replica may still \
                              have the deleted data. They cost time and memory, yet add nothing to the result.";
