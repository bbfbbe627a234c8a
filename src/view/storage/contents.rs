//! The partitions of a memtable or file: named chips when few, a density when many.

use crate::protocol::storage::{
    CHIPS_PER_PAGE, Chip, Contents, DENSITY_ARCS, OpenedSource, ROWS_PER_PAGE, Source,
};
use crate::ring::{KeyRange, PartitionKey};
use crate::schema::Table;
use crate::storage::explain::{self, Page, chip};
use crate::storage::fragment::Fragment;
use crate::storage::memtable::{Counts, Memtable};
use crate::storage::sstable::{Census, SsTable};
use crate::storage::{LiveFile, TableStore};
use crate::view::Scene;

/// The most keys whose versions one frame will compare, to strike out superseded chips.
const MOST_KEYS_JUDGED: usize = 128;

pub struct Lister<'a> {
    scene: &'a Scene<'a>,
    store: Option<&'a TableStore>,
    /// For each key judged so far, the sources in which nothing of it counts any more.
    superseded: Vec<(PartitionKey, Vec<Source>)>,
}

pub fn counts(partitions: u64, census: Census) -> Contents {
    Contents { partitions, rows: census.rows, tombstones: census.tombstones, ..Contents::default() }
}

impl<'a> Lister<'a> {
    pub fn new(scene: &'a Scene<'a>, store: Option<&'a TableStore>) -> Self {
        Self { scene, store, superseded: Vec::new() }
    }

    pub fn memtable(&mut self, source: Source, memtable: &Memtable) -> Contents {
        let Counts { rows, tombstones } = memtable.counts;
        let mut contents =
            Contents { partitions: memtable.partitions, rows, tombstones, ..Contents::default() };
        if memtable.partitions <= CHIPS_PER_PAGE.into() {
            contents.chips = self.judged_chips(source, &mut memtable.range(&KeyRange::ALL));
        } else {
            contents.density = vec![0; DENSITY_ARCS];
            memtable.add_density(self.scene.partitioner, &mut contents.density);
        }
        contents
    }

    /// Any file, live or not.
    pub fn file(&self, sstable: &SsTable, table: &Table) -> Contents {
        let mut contents = counts(sstable.partitions() as u64, sstable.stats.census);
        if contents.partitions <= CHIPS_PER_PAGE.into() {
            let partitions = sstable.range(&KeyRange::ALL);
            contents.chips = partitions
                .map(|(key, fragment)| chip(&key, fragment, table, self.scene.partitioner))
                .collect();
        } else {
            contents.density = vec![0; DENSITY_ARCS];
            sstable.add_density(&mut contents.density);
        }
        contents
    }

    pub fn live_file(&mut self, file: &LiveFile) -> Contents {
        let Some(store) = self.store else { return Contents::default() };
        let mut contents = self.file(&file.sstable, &store.table);
        for (number, chip) in contents.chips.iter_mut().enumerate() {
            chip.superseded = self.is_superseded(store, &file.sstable.key(number), Source::File(file.id));
        }
        contents
    }

    /// The page of a source that the inspector has open.
    pub fn open(&mut self, source: Source) -> Option<OpenedSource> {
        let store = self.store?;
        let last_page = |total: u64| (total.saturating_sub(1) as u32) / CHIPS_PER_PAGE * CHIPS_PER_PAGE;
        let offset_within = |total| self.scene.watch.chip_offset.min(last_page(total));
        let (total, offset, chips);
        if let Source::File(id) = source {
            let sstable = &store.file(id)?.sstable;
            total = sstable.partitions() as u64;
            offset = offset_within(total);
            let numbers = offset as usize..sstable.partitions();
            chips = self.judged_chips(
                source,
                &mut numbers.map(|number| (sstable.key(number), sstable.fragment(number))),
            );
        } else {
            let (_, memtable) = store.memtables().find(|(own, _)| *own == source)?;
            total = memtable.partitions;
            offset = offset_within(total);
            chips = self.judged_chips(source, &mut memtable.range(&KeyRange::ALL).skip(offset as usize));
        }
        Some(OpenedSource { source, offset, total, chips })
    }

    fn judged_chips(
        &mut self,
        source: Source,
        partitions: &mut dyn Iterator<Item = (PartitionKey, Fragment)>,
    ) -> Vec<Chip> {
        let Some(store) = self.store else { return Vec::new() };
        let chips = partitions.take(CHIPS_PER_PAGE as usize).map(|(key, fragment)| Chip {
            superseded: self.is_superseded(store, &key, source),
            ..chip(&key, fragment, &store.table, self.scene.partitioner)
        });
        chips.collect()
    }

    fn is_superseded(&mut self, store: &TableStore, key: &PartitionKey, source: Source) -> bool {
        if let Some((_, sources)) = self.superseded.iter().find(|(own, _)| own == key) {
            return sources.contains(&source);
        }
        let copy = explain::Copy::on(self.scene.node, store, key);
        if copy.pieces.fragments.len() < 2 || self.superseded.len() >= MOST_KEYS_JUDGED {
            return false;
        }
        let mut sources: Vec<_> = copy.pieces.fragments.iter().map(|(source, _)| *source).collect();
        let view = explain::partition(
            &[copy],
            &Page::first(ROWS_PER_PAGE),
            self.scene.now.seconds(),
            self.scene.partitioner,
        );
        let is_whole = !view.more && view.rows.iter().all(|row| row.omitted == 0);
        let winners = || view.rows.iter().flat_map(|row| &row.versions).filter(|version| version.fate.wins());
        sources.retain(|source| is_whole && winners().all(|version| version.place.source != *source));
        let is_superseded = sources.contains(&source);
        self.superseded.push((key.clone(), sources));
        is_superseded
    }
}
