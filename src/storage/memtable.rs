//! The memtable: recent writes to one table, sorted in memory.

use std::rc::Rc;

use super::chunks::{Chunks, Gap};
use super::fragment::Fragment;
use super::pending::{MANY_CELLS, Pending};
use super::sstable::Census;
use crate::data::{Mutation, Partition, Row};
use crate::protocol::Timestamp;
use crate::ring::{KeyRange, PartitionKey, Partitioner, RingPosition, Token};
use crate::schema::Table;

/// What a row or range costs on Cassandra's heap beyond its data, roughly.
const OBJECT_OVERHEAD: u64 = 200;

/// What a tombstone over many rows hides stays here until the flush, as it does in Cassandra.
#[derive(Clone, Default)]
pub struct Memtable {
    slots: Chunks<Slot>,
    /// The last token of each chunk but the last, side by side so that a search stays in the cache.
    fences: Vec<Token>,
    /// Where the last write went. The next is often to the same partition.
    latest: Gap,
    pub partitions: u64,
    /// Of every write taken. An overwritten value is not freed until the flush either.
    pub data_bytes: u64,
    pub heap_bytes: u64,
    /// Rows and wider tombstones written.
    pub operations: u64,
    pub min_timestamp: Option<Timestamp>,
    pub counts: Counts,
}

/// What a [`Census`] would find, kept up to date as writes merge.
#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub rows: u64,
    pub tombstones: u64,
}

impl Counts {
    fn of_row(row: &Row) -> Self {
        let mut census = Census::default();
        census.add_row(row);
        Self { rows: census.rows, tombstones: census.tombstones }
    }

    fn of_head(head: &Partition) -> Self {
        let statics = head.static_row.as_deref().map(Self::of_row).unwrap_or_default();
        Self {
            tombstones: statics.tombstones + (head.deletion.iter().len() + head.ranges.len()) as u64,
            ..statics
        }
    }

    fn replace(&mut self, old: Self, new: Self) {
        self.rows = (self.rows + new.rows).saturating_sub(old.rows);
        self.tombstones = (self.tombstones + new.tombstones).saturating_sub(old.tombstones);
    }
}

#[derive(Clone)]
struct Slot {
    token: Token,
    content: Content,
}

#[derive(Clone)]
enum Content {
    /// The only write so far, shared with the commit log and the other replicas.
    Single(Rc<Mutation>),
    Merged(Rc<Merged>),
}

#[derive(Clone)]
pub struct Merged {
    /// All but the rows.
    pub head: Partition,
    pub rows: Chunks<Rc<Row>>,
    pub pending: Option<Pending>,
}

impl Slot {
    fn fragment(&self) -> Fragment<'_> {
        match &self.content {
            Content::Single(mutation) => Fragment::Whole(&mutation.partition),
            Content::Merged(merged) => Fragment::Memory(merged),
        }
    }

    fn key(&self) -> &PartitionKey {
        match &self.content {
            Content::Single(mutation) => &mutation.partition.key,
            Content::Merged(merged) => &merged.head.key,
        }
    }

    fn is_for(&self, key: &PartitionKey) -> bool {
        self.token == key.token && self.key().bytes == key.bytes
    }

    fn absorb(&mut self, update: &Partition, table: &Rc<Table>, counts: &mut Counts) {
        if let Content::Single(first) = &self.content {
            let mut merged =
                Merged { head: Partition::new(update.key.clone()), rows: Chunks::default(), pending: None };
            merged.absorb(&first.partition, table, &mut Counts::default());
            self.content = Content::Merged(Rc::new(merged));
        }
        if let Content::Merged(merged) = &mut self.content {
            Rc::make_mut(merged).absorb(update, table, counts);
        }
    }
}

impl Merged {
    fn absorb(&mut self, update: &Partition, table: &Rc<Table>, counts: &mut Counts) {
        if update.deletion.is_some() || update.static_row.is_some() || !update.ranges.is_empty() {
            let before = Counts::of_head(&self.head);
            self.head.absorb_head(update, table);
            counts.replace(before, Counts::of_head(&self.head));
        }
        for row in &update.rows {
            let order = |own: &Rc<Row>| table.compare_clustering(&own.clustering, &row.clustering);
            let is_last = self.rows.last().is_none_or(|last| order(last).is_lt());
            let gap = if is_last { self.rows.end() } else { self.rows.seek(|own| order(own).is_lt()) };
            match self.rows.get_mut(gap).filter(|own| order(own).is_eq()) {
                // Recounting a large collection at each append would cost too much, so it may be miscounted.
                Some(own) if own.cells.len() > MANY_CELLS => {
                    self.pending.get_or_insert_with(|| Pending::new(table)).add(own, row, table);
                    counts.tombstones += Counts::of_row(row).tombstones;
                }
                Some(own) => {
                    let before = Counts::of_row(own);
                    Row::absorb(own, row, table);
                    counts.replace(before, Counts::of_row(own));
                }
                None => {
                    self.rows.insert(gap, row.clone());
                    counts.replace(Counts::default(), Counts::of_row(row));
                }
            }
        }
    }
}

impl Memtable {
    pub fn is_empty(&self) -> bool {
        self.partitions == 0
    }

    /// Takes a write of `size` bytes, and says whether it had the partition already.
    pub fn put(&mut self, mutation: &Rc<Mutation>, size: u64, table: &Rc<Table>) -> bool {
        let update = &mutation.partition;
        self.data_bytes += size;
        self.operations += (update.rows.len()
            + update.ranges.len()
            + update.static_row.iter().len()
            + update.deletion.iter().len()) as u64;
        self.heap_bytes +=
            size + OBJECT_OVERHEAD * (update.rows.len() + 2 * update.ranges.len()).max(1) as u64;
        update.stamps().for_each(|(timestamp, _)| {
            self.min_timestamp = Some(self.min_timestamp.map_or(timestamp, |least| least.min(timestamp)));
        });
        if !self.slots.get(self.latest).is_some_and(|slot| slot.is_for(&update.key)) {
            self.latest = self.gap_before(&update.key);
        }
        if let Some(slot) = self.slots.get_mut(self.latest).filter(|slot| slot.is_for(&update.key)) {
            slot.absorb(update, table, &mut self.counts);
            return true;
        }
        let slot = Slot { token: update.key.token, content: Content::Single(mutation.clone()) };
        self.slots.insert(self.latest, slot);
        if self.slots.chunk_count() > self.fences.len() + 1
            && let Some((chunk, last)) = self.slots.chunk_at(self.latest)
        {
            self.fences.insert(chunk, last.token);
        }
        self.partitions += 1;
        for counts in update.rows.iter().map(|row| Counts::of_row(row)).chain([Counts::of_head(update)]) {
            self.counts.replace(Counts::default(), counts);
        }
        false
    }

    fn gap_before(&self, key: &PartitionKey) -> Gap {
        let is_before = |slot: &Slot| slot.token < key.token || slot.token == key.token && slot.key() < key;
        match self.fences.binary_search(&key.token) {
            Ok(_) => self.slots.seek(is_before),
            Err(chunk) => self.slots.seek_in(chunk, is_before),
        }
    }

    pub fn get(&self, key: &PartitionKey) -> Option<Fragment<'_>> {
        self.slots.get(self.gap_before(key)).filter(|slot| slot.is_for(key)).map(Slot::fragment)
    }

    pub fn range(&self, range: &KeyRange) -> impl Iterator<Item = (PartitionKey, Fragment<'_>)> + use<'_> {
        let gap = |position: &RingPosition| self.slots.seek(|slot| !position.precedes(slot.key()));
        self.slots
            .between(gap(&range.start), gap(&range.end))
            .map(|slot| (slot.key().clone(), slot.fragment()))
    }

    /// Adds to each equal arc of the ring about how many partitions lie in it.
    pub fn add_density(&self, partitioner: Partitioner, arcs: &mut [u32]) {
        let step = (self.partitions as usize / (8 * arcs.len().max(1))).max(1);
        self.slots
            .iter()
            .step_by(step)
            .for_each(|slot| super::add_to_arc(arcs, partitioner.position(slot.token), step));
    }
}
