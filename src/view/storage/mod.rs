//! The inspector's picture of one table on one node. The work is bounded by what is on screen and by
//! the size of a memtable, never by the size of the SSTables.

mod contents;
mod follow;
mod tombstones;

use super::Scene;
use crate::protocol::Seconds;
use crate::protocol::storage::{
    BloomView, CommitLogView, DiskView, FileView, LinkView, LogEntry, MemtableView, SnapshotView, Source,
    StorageView, StrategyView, TableHistory,
};
use crate::storage::explain::chip;
use crate::storage::fragment::Fragment;
use crate::storage::purge::gc_before;
use crate::storage::{Folder, LiveFile, Snapshot, Store, TableStore, compaction};
use contents::Lister;

const MOST_LOG_ENTRIES: usize = 12;
const MOST_FILES: usize = 64;
const MOST_SNAPSHOTS: usize = 12;
const MOST_COMPARED_TABLES: usize = 20;
const MOST_STRATEGY_FILES: usize = 400;
const MOST_BLOOM_BITS: u64 = 128;

pub fn view(scene: &Scene) -> StorageView {
    let Some(&node) = scene.stores.get(scene.node.index()) else { return StorageView::default() };
    let store = scene.table.and_then(|table| node.table(table.id));
    let mut lister = Lister::new(scene, store);
    let folders = folders(scene, node);
    let snapshots = folders.iter().filter_map(|folder| Some((*folder, folder.snapshot.as_ref()?)));
    let backups = folders.iter().find(|folder| {
        folder.snapshot.is_none() && Some(folder.table.id) == scene.table.map(|table| table.id)
    });
    let common = StorageView {
        commit_log: commit_log(scene, node),
        snapshots: snapshots
            .take(MOST_SNAPSHOTS)
            .map(|(folder, own)| snapshot(scene, node, folder, own, &lister))
            .collect(),
        backups: backups.map(|folder| links(node, folder, &lister)).unwrap_or_default(),
        disk: disk(store, &folders),
        size_scale: scene.settings.size_scale.get(),
        ..StorageView::default()
    };
    let Some(store) = store else { return common };
    let files = newest_files(store).map(|file| FileView {
        contents: lister.live_file(file),
        bloom: bloom(file),
        linked_by: node.holders(file),
        ..outline(scene, store, file)
    });
    let files = files.collect();
    let (tombstones, memtable) = (tombstones::list(scene, store), memtable(scene, node, store, &mut lister));
    let in_memory = memtable.flushing.iter().map(|(_, contents)| contents).chain([&memtable.contents]);
    let on_disk = store.files.iter().map(|file| file.sstable.stats.census.tombstones);
    StorageView {
        tombstone_count: in_memory
            .map(|contents| contents.tombstones)
            .chain(on_disk)
            .sum::<u64>()
            .max(tombstones.len() as u64),
        tombstones,
        memtable,
        files,
        file_count: store.files.len() as u32,
        strategy: strategy(scene, store),
        history: store.history.points.to_vec(),
        comparison: if scene.watch.compare { comparison(scene, node, store) } else { Vec::new() },
        compaction: store.compactor.latest.as_deref().cloned(),
        last_read: store.last_read(scene.node, scene.now.seconds(), scene.partitioner),
        opened: scene.watch.source.and_then(|source| lister.open(source)),
        followed: follow::followed(scene),
        gc_grace_seconds: store.table.options.gc_grace_seconds.into(),
        ..common
    }
}

fn commit_log(scene: &Scene, node: &Store) -> CommitLogView {
    let mut last: Vec<&_> = Vec::new();
    for entry in node.log.by_table().flat_map(|entries| entries.rev().take(MOST_LOG_ENTRIES)) {
        last.insert(
            last.partition_point(|other: &&crate::storage::LogEntry| other.position < entry.position),
            entry,
        );
    }
    let synced = node.log.synced(scene.now);
    let entries = last[last.len().saturating_sub(MOST_LOG_ENTRIES)..].iter().map(|entry| {
        let (table, partition) = (&entry.mutation.table, &entry.mutation.partition);
        let chip = chip(&partition.key, Fragment::Whole(partition), table, scene.partitioner);
        LogEntry {
            position: entry.position,
            table: table.table_name(),
            chip,
            synced: entry.position < synced,
        }
    });
    let unsynced =
        node.log.by_table().flat_map(|entries| entries.rev().take_while(|entry| entry.position >= synced));
    CommitLogView {
        entries: entries.collect(),
        entry_count: node.log.entry_count(),
        unsynced: unsynced.count() as u64,
        bytes: node.log.bytes(),
    }
}

fn memtable(scene: &Scene, node: &Store, store: &TableStore, lister: &mut Lister) -> MemtableView {
    let mut view = MemtableView { bytes: store.memtable.data_bytes, ..MemtableView::default() };
    view.fullness = node.memtable_fullness(scene.settings).min(1.0);
    for (source, memtable) in store.memtables() {
        let contents = lister.memtable(source, memtable);
        match source {
            Source::Flushing(file) => view.flushing.push((file, contents)),
            _ => view.contents = contents,
        }
    }
    view
}

fn newest_files(store: &TableStore) -> impl Iterator<Item = &LiveFile> {
    store.files_by_generation().into_iter().rev().take(MOST_FILES)
}

/// A file without its chips, Bloom bits and links.
fn outline(scene: &Scene, store: &TableStore, file: &LiveFile) -> FileView {
    let (sstable, stats) = (&file.sstable, &file.sstable.stats);
    let grace = i64::from(store.table.options.gc_grace_seconds);
    FileView {
        inode: file.inode.0,
        id: file.id,
        bytes: sstable.bytes(),
        contents: contents::counts(sstable.partitions() as u64, stats.census),
        span: (
            scene.partitioner.position(sstable.first_key().token),
            scene.partitioner.position(sstable.last_key.token),
        ),
        min_timestamp: stats.min_timestamp(),
        max_timestamp: stats.max_timestamp(),
        droppable_at: stats.deletion_times.max.checked_add(grace + 1).map(Seconds),
        droppable: stats.droppable_ratio(gc_before(&store.table, scene.now.seconds())).min(1.0),
        compacting: store.compactor.is_compacting(file.id),
        repaired: file.repaired_at.is_some(),
        ..FileView::default()
    }
}

fn bloom(file: &LiveFile) -> BloomView {
    let bloom = &file.sstable.bloom;
    let bits = (0..bloom.bit_count().min(MOST_BLOOM_BITS)).map(|bit| bloom.is_set(bit)).collect();
    BloomView { bits, total_bits: bloom.bit_count(), hashes: bloom.hashes }
}

fn strategy(scene: &Scene, store: &TableStore) -> StrategyView {
    let mut view = compaction::describe(store, scene.settings, scene.partitioner, scene.now);
    if scene.watch.compare {
        let ids = view.groups.iter().flat_map(|group| &group.files).take(MOST_STRATEGY_FILES);
        view.files = ids.filter_map(|&id| store.file(id)).map(|file| outline(scene, store, file)).collect();
    }
    view
}

fn comparison(scene: &Scene, node: &Store, watched: &TableStore) -> Vec<TableHistory> {
    let stores: Vec<_> =
        node.tables.iter().filter(|store| store.table.keyspace == watched.table.keyspace).collect();
    let histories =
        stores[stores.len().saturating_sub(MOST_COMPARED_TABLES)..].iter().map(|store| TableHistory {
            table: store.table.table_name(),
            strategy: strategy(scene, store),
            history: store.history.points.to_vec(),
        });
    histories.collect()
}

/// The watched table's folders, then those of dropped tables, each newest first.
fn folders<'a>(scene: &Scene, node: &'a Store) -> Vec<&'a Folder> {
    let own = node
        .folders
        .iter()
        .rev()
        .filter(|folder| scene.table.is_some_and(|table| table.id == folder.table.id));
    own.chain(node.folders.iter().rev().filter(|folder| node.table(folder.table.id).is_none())).collect()
}

fn snapshot(
    scene: &Scene,
    node: &Store,
    folder: &Folder,
    snapshot: &Snapshot,
    lister: &Lister,
) -> SnapshotView {
    let word = |text: &str| shlex::try_quote(text).unwrap_or_default().into_owned();
    let (table, host, tag) = (&folder.table, scene.node, word(&snapshot.tag));
    let (keyspace, name, path) = (&table.keyspace, &table.name, word(&folder.path()));
    let restorable = scene.schema.table(keyspace, name).is_some() && !folder.links.is_empty();
    SnapshotView {
        tag: snapshot.tag.clone(),
        table: table.table_name(),
        cause: snapshot.cause,
        created: snapshot.created,
        expires: snapshot.expires,
        links: links(node, folder, lister),
        bytes: folder.bytes(),
        true_bytes: node.true_bytes(folder),
        restore: restorable
            .then(|| format!("nodetool -h {host} import --copy-data {keyspace} {name} {path}")),
        download: format!("sim download -h {host} {keyspace}.{name} {tag}"),
        clear: format!("nodetool -h {host} clearsnapshot -t {tag} -- {keyspace}"),
    }
}

fn links(node: &Store, folder: &Folder, lister: &Lister) -> Vec<LinkView> {
    let live = || node.tables.iter().flat_map(|store| &store.files);
    let links = folder.links.iter().take(MOST_FILES).map(|link| LinkView {
        inode: link.inode.0,
        file: link.id,
        bytes: link.sstable.bytes(),
        contents: lister.file(&link.sstable, &folder.table),
        live: live().find(|file| file.inode == link.inode).map(|file| file.id),
    });
    links.collect()
}

fn disk(store: Option<&TableStore>, folders: &[&Folder]) -> DiskView {
    let files = || store.iter().flat_map(|store| &store.files);
    let mut counted: std::collections::BTreeSet<u64> = std::collections::BTreeSet::new();
    counted.extend(files().map(|file| file.inode.0));
    let held = folders.iter().flat_map(|folder| &folder.links).filter(|link| counted.insert(link.inode.0));
    let tombstones = files().map(|file| file.sstable.stats.tombstone_bytes).sum();
    DiskView {
        data: store.map_or(0, TableStore::live_bytes) - tombstones,
        tombstones,
        snapshots_only: held.map(|link| link.sstable.bytes()).sum(),
        compacting: store.map_or(0, |store| store.compactor.pending_bytes()),
    }
}
