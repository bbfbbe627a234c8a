//! Snapshots and incremental backups: directories of hard links to SSTables.
//!
//! SSTables never change, so a snapshot copies nothing and at first costs nothing. Its cost comes
//! later, when compaction or TRUNCATE lets go of a file and the snapshot's link keeps it on disk.

use std::rc::Rc;

use super::disk::Link;
use super::{Context, Job, Store, archive};
use crate::error::{Error, Result};
use crate::protocol::Timestamp;
use crate::protocol::storage::{FileBrief, FileId, FlushReason, Released, SnapshotCause, StorageEvent};
use crate::schema::{Table, TableId};

/// A table's `snapshots/<tag>` directory, or its `backups` directory.
#[derive(Clone)]
pub struct Folder {
    /// As it was when the links were made.
    pub table: Rc<Table>,
    /// `None` for backups.
    pub snapshot: Option<Snapshot>,
    pub links: Vec<Link>,
}

#[derive(Clone)]
pub struct Snapshot {
    pub tag: String,
    pub cause: SnapshotCause,
    pub created: Timestamp,
    pub expires: Option<Timestamp>,
}

impl Folder {
    pub fn name(&self) -> &str {
        self.snapshot.as_ref().map_or("backups", |snapshot| &snapshot.tag)
    }

    pub fn path(&self) -> String {
        let kind = if self.snapshot.is_some() { "snapshots/" } else { "" };
        format!("{}/{kind}{}", Self::directory_of(&self.table), self.name())
    }

    /// Where a table's live files lie.
    pub fn directory_of(table: &Table) -> String {
        format!("/var/lib/cassandra/data/{}/{}-{}", table.keyspace, table.name, table.uuid.simple())
    }

    pub fn bytes(&self) -> u64 {
        self.links.iter().map(|link| link.sstable.bytes()).sum()
    }
}

impl Store {
    pub fn snapshots(&self) -> impl Iterator<Item = (&Folder, &Snapshot)> {
        self.folders.iter().filter_map(|folder| Some((folder, folder.snapshot.as_ref()?)))
    }

    pub fn find_snapshot(&self, table: TableId, tag: &str) -> Option<&Folder> {
        let mut snapshots = self.snapshots();
        snapshots
            .find(|(folder, snapshot)| folder.table.id == table && snapshot.tag == tag)
            .map(|(folder, _)| folder)
    }

    /// The files of a folder that are no longer live under their name: Cassandra's "true size".
    pub fn outliving<'a>(&'a self, folder: &'a Folder) -> impl Iterator<Item = &'a Link> {
        let store = self.table(folder.table.id);
        let is_live = move |link: &Link| {
            store.and_then(|store| store.file(link.id)).is_some_and(|live| live.inode == link.inode)
        };
        folder.links.iter().filter(move |link| !is_live(link))
    }

    pub fn true_bytes(&self, folder: &Folder) -> u64 {
        self.outliving(folder).map(|link| link.sstable.bytes()).sum()
    }

    /// The names of the snapshots and backups that link to a file.
    pub fn holders(&self, link: &Link) -> Vec<String> {
        let holders =
            self.folders.iter().filter(|folder| folder.links.iter().any(|own| own.inode == link.inode));
        holders.map(|folder| folder.name().to_owned()).collect()
    }

    /// Links every live file of a table under a tag that it does not have yet.
    pub fn take_snapshot(&mut self, table: TableId, snapshot: Snapshot, flush: bool, cx: &mut Context) {
        let Some(place) = self.place(table) else { return };
        if flush {
            let reason = match snapshot.cause {
                SnapshotCause::Truncate => FlushReason::Truncate,
                SnapshotCause::Drop => FlushReason::Drop,
                SnapshotCause::Requested | SnapshotCause::Loaded => FlushReason::Snapshot,
            };
            self.flush_now(place, reason, cx);
        }
        let store = &self.tables[place];
        let links = store.files_by_generation().into_iter().map(|file| self.disk.link(file)).collect();
        self.add_snapshot(store.table.clone(), snapshot, links, cx);
    }

    pub(super) fn add_snapshot(
        &mut self,
        table: Rc<Table>,
        snapshot: Snapshot,
        links: Vec<Link>,
        cx: &mut Context,
    ) {
        cx.emit(|| {
            let files = links.iter().map(|link| link.id).collect();
            StorageEvent::SnapshotTaken {
                table: table.table_name(),
                tag: snapshot.tag.clone(),
                files,
                cause: snapshot.cause,
            }
        });
        if let Some(expires) = snapshot.expires {
            cx.wake_in_background(expires, Job::SweepSnapshots);
        }
        self.folders.push(Folder { table, snapshot: Some(snapshot), links });
    }

    pub(super) fn take_automatic_snapshot(&mut self, place: usize, cause: SnapshotCause, cx: &mut Context) {
        let table = self.tables[place].table.clone();
        if !cx.settings.auto_snapshot || !table.options.allow_auto_snapshot {
            return;
        }
        let verb = if cause == SnapshotCause::Drop { "dropped" } else { "truncated" };
        let tag = |millis| format!("{verb}-{millis}-{}", table.name);
        // Many within one millisecond run ahead of the clock, so the search starts after the latest.
        let mut own = self.folders.iter().rev().filter(|folder| folder.table.id == table.id);
        let latest = own.find_map(|folder| folder.snapshot.as_ref().filter(|own| own.cause == cause));
        let taken = latest.and_then(|latest| latest.tag.split('-').nth(1)?.parse::<i64>().ok());
        let mut millis = cx.now.millis().max(taken.map_or(0, |taken| taken + 1));
        while self.find_snapshot(table.id, &tag(millis)).is_some() {
            millis += 1;
        }
        let ttl = cx.settings.auto_snapshot_ttl.0;
        let expires = (ttl > 0).then(|| cx.now.plus_micros(ttl));
        self.take_snapshot(
            table.id,
            Snapshot { tag: tag(millis), cause, created: cx.now, expires },
            true,
            cx,
        );
    }

    /// Removes the snapshots that `chosen` picks.
    pub fn clear_snapshots(&mut self, chosen: &dyn Fn(&Table, &Snapshot) -> bool, cx: &mut Context) {
        for folder in std::mem::take(&mut self.folders) {
            let Some(snapshot) = folder.snapshot.as_ref().filter(|snapshot| chosen(&folder.table, snapshot))
            else {
                self.folders.push(folder);
                continue;
            };
            let bytes_freed = folder.links.iter().map(|link| self.disk.unlink(link)).sum();
            let (table, tag) = (folder.table.table_name(), snapshot.tag.clone());
            let expired = snapshot.expires.is_some_and(|expires| expires <= cx.now);
            cx.emit(|| StorageEvent::SnapshotCleared { table, tag, bytes_freed, expired });
        }
    }

    pub(super) fn sweep_snapshots(&mut self, cx: &mut Context) {
        let now = cx.now;
        self.clear_snapshots(&|_, snapshot| snapshot.expires.is_some_and(|expires| expires <= now), cx);
    }

    pub fn backups_enabled(&self, cx: &Context) -> bool {
        self.backups_override.unwrap_or(cx.settings.incremental_backups)
    }

    /// Links new files into `backups`, if that is switched on. Nothing ever removes them.
    pub(super) fn back_up(&mut self, place: usize, files: &[FileBrief], cx: &Context) -> bool {
        let store = &self.tables[place];
        if !self.backups_enabled(cx) || !store.table.options.incremental_backups {
            return false;
        }
        let links = files.iter().filter_map(|file| store.file(file.id)).map(|file| self.disk.link(file));
        match self
            .folders
            .iter_mut()
            .find(|folder| folder.snapshot.is_none() && folder.table.id == store.table.id)
        {
            Some(backups) => {
                backups.table = store.table.clone();
                backups.links.extend(links);
            }
            None => self.folders.push(Folder {
                table: store.table.clone(),
                snapshot: None,
                links: links.collect(),
            }),
        }
        true
    }

    /// Removes live files. Their bytes stay for as long as a snapshot or backup links to them.
    pub(super) fn release(&mut self, place: usize, ids: &[FileId]) -> Vec<Released> {
        let files: Vec<_> = self.tables[place].files.extract_if(.., |file| ids.contains(&file.id)).collect();
        let released = ids.iter().filter_map(|id| files.iter().find(|file| file.id == *id)).map(|file| {
            self.disk.unlink(file);
            Released { id: file.id, bytes: file.sstable.bytes(), held_by: self.holders(file) }
        });
        released.collect()
    }

    /// Makes the files of some folders live in a table, as `nodetool import` does. They keep their
    /// timestamps, so a later write or delete still wins. Without `copy` they leave their folders.
    pub fn import(&mut self, table: TableId, folders: &[usize], copy: bool, cx: &mut Context) -> Result<()> {
        let place = self.place(table).ok_or_else(|| Error::shell("This node has no such table"))?;
        let table = self.tables[place].table.clone();
        let converted = folders.iter().map(|&folder| archive::convert(&self.folders[folder], &table, cx));
        let converted = converted.collect::<Result<Vec<_>>>()?;
        let (store, mut files) = (&mut self.tables[place], Vec::new());
        for (&folder, sstables) in folders.iter().zip(converted) {
            let links = &mut self.folders[folder].links;
            for sstable in sstables {
                let id = store.next_file_id();
                let link = match links.iter().find(|link| !copy && Rc::ptr_eq(&link.sstable, &sstable)) {
                    Some(moved) => Link { id, ..self.disk.link(moved) },
                    None => self.disk.create(id, sstable),
                };
                files.push(store.add_file(link, 0, cx.now));
            }
            for moved in links.extract_if(.., |_| !copy) {
                self.disk.unlink(&moved);
            }
        }
        self.announce_added(place, files, true, cx);
        Ok(())
    }
}
