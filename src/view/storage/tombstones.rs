//! A table's first few tombstones, each with what it hides.

use crate::data::Slice;
use crate::protocol::Seconds;
use crate::protocol::storage::{
    Content, Fate, PartitionView, ROWS_PER_PAGE, Scope, TombstoneKind, TombstoneView, Version,
};
use crate::ring::{KeyRange, PartitionKey};
use crate::storage::TableStore;
use crate::storage::explain::{self, Page};
use crate::view::Scene;

const MOST_TOMBSTONES: usize = 24;
const MOST_HIDDEN: usize = 8;
/// How far to look for a tombstone, through a memtable's partitions or a partition's rows.
const MOST_SEARCHED: usize = 500;

pub fn list(scene: &Scene, store: &TableStore) -> Vec<TombstoneView> {
    let (table, now) = (&store.table, scene.now.seconds());
    let in_memory =
        store.memtables().flat_map(|(_, memtable)| memtable.range(&KeyRange::ALL).take(MOST_SEARCHED));
    let on_disk = store.files.iter().flat_map(|file| {
        file.sstable
            .mortals
            .iter()
            .map(|&number| (file.sstable.key(number as usize), file.sstable.fragment(number as usize)))
    });
    let mut keys: Vec<PartitionKey> = Vec::new();
    for (key, fragment) in in_memory.chain(on_disk.take(MOST_SEARCHED)) {
        let census = fragment.census(&key, table);
        if (census.tombstones > 0 || census.first_expiry.is_some_and(|first| first <= now))
            && !keys.contains(&key)
        {
            keys.push(key);
        }
        if keys.len() == MOST_TOMBSTONES {
            break;
        }
    }
    let mut all = Vec::new();
    for key in &keys {
        let copy = explain::Copy::on(scene.node, store, key);
        let mut rows = copy.pieces.raw_rows(&Slice::all(), false, table).take(MOST_SEARCHED);
        let first_dead =
            rows.position(|row| row.stamps().any(|(_, life)| !life.is_live(now))).unwrap_or(0) as u32;
        let page = Page { offset: first_dead / ROWS_PER_PAGE * ROWS_PER_PAGE, ..Page::first(ROWS_PER_PAGE) };
        let view = explain::partition(std::slice::from_ref(&copy), &page, now, scene.partitioner);
        add_tombstones(&view, table.options.gc_grace_seconds, &mut all);
    }
    // Setting a collection writes a tombstone every time. They would crowd out the others.
    let is_routine = |own: &TombstoneView| {
        own.version.content == Content::Tombstone(TombstoneKind::Collection) && own.hides.is_empty()
    };
    let (routine, mut notable): (Vec<_>, Vec<_>) = all.into_iter().partition(is_routine);
    notable.extend(routine);
    notable.truncate(MOST_TOMBSTONES);
    notable
}

fn add_tombstones(view: &PartitionView, grace: u32, all: &mut Vec<TombstoneView>) {
    for (number, row) in view.rows.iter().enumerate() {
        for version in &row.versions {
            let (Fate::Dead(_), Some(ends)) = (version.fate, version.ends) else { continue };
            let later = &view.rows[number..];
            let reach = match row.scope {
                Scope::Partition => later.len(),
                Scope::Range(_) => {
                    let is_next = |other: &crate::protocol::storage::RowView| {
                        matches!(other.scope, Scope::Range(_))
                            && other.versions.iter().any(|own| own.place == version.place)
                    };
                    1 + later[1..].iter().take_while(|other| !is_next(other)).count()
                }
                Scope::Static | Scope::Row(_) => 1,
            };
            let within =
                later[..reach].iter().flat_map(|row| row.versions.iter().map(|other| (&row.scope, other)));
            let hidden = within.filter(|(_, other)| hides(version, other)).take(MOST_HIDDEN);
            // An expired cell's grace counts from its write.
            let written =
                if matches!(version.content, Content::Value(_)) { version.ttl.unwrap_or(0) } else { 0 };
            let grace_ends = Seconds(ends.0 - i64::from(written) + i64::from(grace));
            all.push(TombstoneView {
                key: view.key.clone(),
                scope: row.scope.clone(),
                version: version.clone(),
                grace_ends,
                hides: hidden.map(|(scope, other)| (scope.clone(), other.clone())).collect(),
            });
        }
    }
}

fn hides(tombstone: &Version, other: &Version) -> bool {
    match other.fate {
        Fate::Hidden { by, kind } => {
            let under = kind != TombstoneKind::Collection
                || other.column.split('[').next() == Some(&tombstone.column);
            by == tombstone.place && tombstone.content == Content::Tombstone(kind) && under
        }
        Fate::Overwritten { by, .. } => {
            let is_data = !matches!(other.content, Content::Tombstone(_));
            let is_cell =
                !matches!(tombstone.content, Content::Tombstone(kind) if kind > TombstoneKind::Cell);
            by == tombstone.place && other.column == tombstone.column && is_data && is_cell
        }
        _ => false,
    }
}
