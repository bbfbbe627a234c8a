//! Which SSTables a read of one partition must open. Every file spared is a disk seek saved.

use super::Trace;
use crate::data::{Deletion, ReadCommand, Row, RowSelection, Slice};
use crate::protocol::Timestamp;
use crate::protocol::storage::{FileVerdict, Source};
use crate::ring::PartitionKey;
use crate::schema::Column;
use crate::storage::fragment::Pieces;
use crate::storage::sstable::KeyHash;
use crate::storage::table::{LiveFile, TableStore};

/// Gathers the pieces that matter, from the newest file to the oldest.
pub fn choose<'a>(
    store: &'a TableStore,
    key: &PartitionKey,
    command: &ReadCommand,
    slices: &[Slice],
    trace: &mut Trace,
) -> Pieces<'a> {
    let mut pieces = store.pieces_in_memory(key);
    trace.memtable_hit = !pieces.fragments.is_empty();
    if store.files.is_empty() {
        return pieces;
    }
    let hash = KeyHash::of(&key.bytes);
    let may_stop_early = may_stop_early(command, matches!(command.rows, RowSelection::Names(_)));
    let mut deletion = pieces.fragments.iter().filter_map(|(_, fragment)| fragment.deletion()).max();
    let mut stopped = None;
    for file in &store.files {
        let (sstable, newest) = (&file.sstable, file.sstable.stats.max_timestamp());
        let (verdict, number) = if !sstable.spans(key) {
            (FileVerdict::OutsideKeyRange, None)
        } else if let Some(verdict) = stopped {
            (verdict, None)
        } else if deletion.is_some_and(|deletion| newest < deletion.timestamp) {
            (*stopped.insert(FileVerdict::OlderThanTombstone), None)
        } else if may_stop_early && is_answered(&pieces, command, slices, newest) {
            (*stopped.insert(FileVerdict::AlreadyAnswered), None)
        } else {
            look_up(file, key, hash, command, slices)
        };
        if let Some(fragment) = number.filter(|_| verdict.was_read()).map(|number| sstable.fragment(number)) {
            deletion = deletion.max(fragment.deletion());
            pieces.fragments.push((Source::File(file.id), fragment));
        }
        trace.files.push((file.id, verdict, number.map(|number| number as u32)));
    }
    pieces
}

fn look_up(
    file: &LiveFile,
    key: &PartitionKey,
    hash: KeyHash,
    command: &ReadCommand,
    slices: &[Slice],
) -> (FileVerdict, Option<usize>) {
    let (sstable, table) = (&file.sstable, &command.table);
    let touches = |covered: &Slice| slices.iter().any(|slice| slice.intersection(covered, table).is_some());
    let misses = table.statics().is_empty() && !sstable.stats.covered.as_ref().is_some_and(touches);
    // A file does not say whether its tombstones include one over this whole partition.
    if misses && !sstable.stats.census.has_mortals() {
        return (FileVerdict::OutsideClusteringRange, None);
    }
    if !sstable.bloom.may_hold(hash) {
        return (FileVerdict::BloomSaysNo, None);
    }
    let found = sstable.find(key);
    let verdict = match found {
        None => FileVerdict::FalsePositive,
        Some(number) if misses && sstable.fragment(number).deletion().is_none() => {
            FileVerdict::OutsideClusteringRange
        }
        Some(number) => FileVerdict::Read { key_cache: file.key_cache.contains(number) },
    };
    (verdict, found)
}

fn queried<'a>(command: &'a ReadCommand, columns: &'a [Column]) -> impl Iterator<Item = &'a Column> {
    let ids = command.queried();
    columns.iter().filter(move |column| ids.is_none_or(|ids| ids.contains(&column.id)))
}

/// Only named rows can be known to be complete, and never a counter or a collection, any older
/// file of which may add something.
pub fn may_stop_early(command: &ReadCommand, names_rows: bool) -> bool {
    let table = &command.table;
    (names_rows || table.clustering().is_empty())
        && !table.is_counter()
        && !queried(command, &table.columns).any(|column| column.ty.is_multi_cell())
}

/// Whether all that the read asks for has been written, or deleted, later than `newest`.
fn is_answered(pieces: &Pieces, command: &ReadCommand, names: &[Slice], newest: Timestamp) -> bool {
    if pieces.fragments.is_empty() {
        return false;
    }
    let table = &*command.table;
    let head = pieces.head(&Slice::around(&[]), table);
    let has_all = |row: Option<&Row>, columns| {
        let is_newer = |column: &Column| {
            row.is_some_and(|row| row.cells_of(column.id).iter().any(|cell| cell.timestamp > newest))
        };
        queried(command, columns).all(is_newer)
    };
    let is_deleted =
        |deletion: Option<Deletion>| deletion.is_some_and(|deletion| deletion.timestamp > newest);
    has_all(head.static_row.as_deref(), table.statics())
        && names.iter().all(|name| {
            let head = pieces.head(name, table);
            let row = pieces.rows(&head, name, false, table).next();
            let is_marked =
                row.as_ref().and_then(|row| row.marker).is_some_and(|marker| marker.timestamp > newest);
            is_deleted(head.cover(&name.start.prefix, table).max(row.as_ref().and_then(|row| row.deletion)))
                || is_marked && has_all(row.as_deref(), table.regulars())
        })
}
