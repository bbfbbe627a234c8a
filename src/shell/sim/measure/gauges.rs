//! All that `sim measure` can count.

use crate::cluster::{Meter, Node, World};
use crate::data::Slice;
use crate::protocol::storage::{Amplification, Source};
use crate::ring::{KeyRange, PartitionKey};
use crate::schema::Table;
use crate::storage::fragment::Pieces;
use crate::storage::{Folder, TableStore};

#[derive(Clone, Copy)]
pub enum Gauge {
    /// Of one table on one node.
    Stored(fn(&Place) -> f64, Total),
    Node(fn(&Node) -> u64),
    /// Of the requests of one command.
    Request(fn(&Meter) -> u64),
}

/// How the nodes' figures make one for the cluster.
#[derive(Clone, Copy, PartialEq)]
pub enum Total {
    Sum,
    Largest,
    Mean,
}

pub struct Place<'a> {
    pub world: &'a World,
    pub node: &'a Node,
    pub table: &'a Table,
    /// Only this partition counts.
    pub key: Option<&'a PartitionKey>,
}

/// The gauges that `--key` narrows.
pub const BY_KEY: [&str; 5] = ["partitions", "flushed-partitions", "rows", "tombstones", "largest-partition"];

use Gauge::{Request, Stored};
use Total::{Largest, Mean, Sum};

pub const GAUGES: &[(&str, Gauge)] = &[
    ("partitions", Stored(|at| at.partitions().count() as f64, Sum)),
    ("flushed-partitions", Stored(|at| at.partitions().filter(is_in_a_file).count() as f64, Sum)),
    ("rows", Stored(|at| at.live_rows().sum::<u64>() as f64, Sum)),
    ("largest-partition", Stored(|at| at.live_rows().max().unwrap_or(0) as f64, Largest)),
    ("tombstones", Stored(|at| at.tombstones() as f64, Sum)),
    ("sstables", Stored(|at| at.count(|store| store.files.len() as u64), Sum)),
    ("disk-bytes", Stored(|at| at.count(TableStore::live_bytes), Sum)),
    ("snapshots", Stored(|at| at.snapshots().count() as f64, Sum)),
    ("snapshot-bytes", Stored(|at| at.snapshot_bytes() as f64, Sum)),
    ("writes", Stored(|at| at.count(|store| store.metrics.writes), Sum)),
    ("reads", Stored(|at| at.count(|store| store.metrics.sstables_per_read.count()), Sum)),
    ("bloom-checks", Stored(|at| at.count(|store| store.metrics.bloom_checks), Sum)),
    ("key-cache-hits", Stored(|at| at.count(|store| store.metrics.key_cache.hits), Sum)),
    ("row-cache-hits", Stored(|at| at.count(|store| store.metrics.row_cache.hits), Sum)),
    (
        "row-cache-misses",
        Stored(|at| at.count(|store| store.metrics.row_cache.requests - store.metrics.row_cache.hits), Sum),
    ),
    ("row-cache-bytes", Stored(|at| at.count(|store| store.row_cache.bytes), Sum)),
    ("compacted-bytes", Stored(|at| at.count(|store| store.history.compacted_bytes), Sum)),
    ("read-amplification", Stored(|at| at.amplification(|point| point.read), Mean)),
    ("write-amplification", Stored(|at| at.amplification(|point| point.write), Mean)),
    ("space-amplification", Stored(|at| at.amplification(|point| point.space), Mean)),
    ("ownership", Stored(|at| at.ownership(), Mean)),
    ("running", Gauge::Node(|node| node.running.into())),
    ("hints", Gauge::Node(|node| node.hints.counts().iter().map(|(_, count)| count).sum())),
    ("requests", Request(|meter| meter.requests)),
    ("messages", Request(|meter| meter.messages)),
    ("hops-between-nodes", Request(|meter| meter.between_nodes)),
    ("busiest-node-messages", Request(|meter| meter.handled.iter().copied().max().unwrap_or(0))),
    ("microseconds", Request(|meter| meter.waited_micros)),
    ("sstables-read", Request(|meter| meter.sstables)),
    ("rows-read", Request(|meter| meter.live_rows)),
    ("tombstones-read", Request(|meter| meter.tombstones)),
    ("rows-passed", Request(|meter| meter.live_rows + meter.tombstones)),
    ("cached-rows-unpacked", Request(|meter| meter.cached_rows)),
];

fn is_in_a_file(pieces: &Pieces) -> bool {
    pieces.fragments.iter().any(|(source, _)| matches!(source, Source::File(_)))
}

impl Place<'_> {
    fn store(&self) -> Option<&TableStore> {
        self.node.store.table(self.table.id)
    }

    fn count(&self, read: fn(&TableStore) -> u64) -> f64 {
        self.store().map_or(0, read) as f64
    }

    /// Those that the node holds anything of, be it only a tombstone.
    fn partitions(&self) -> Box<dyn Iterator<Item = Pieces<'_>> + '_> {
        match (self.store(), self.key) {
            (None, _) => Box::new(std::iter::empty()),
            (Some(store), None) => Box::new(store.walk(&KeyRange::ALL)),
            (Some(store), Some(key)) => {
                Box::new(Some(store.pieces(key)).filter(|pieces| !pieces.fragments.is_empty()).into_iter())
            }
        }
    }

    /// For each partition.
    fn live_rows(&self) -> impl Iterator<Item = u64> {
        let (all, now) = (Slice::all(), self.world.clock_of(self.node.id).seconds());
        self.partitions().map(move |pieces| {
            let head = pieces.head(&all, self.table);
            pieces.rows(&head, &all, false, self.table).filter(|row| row.is_live(now)).count() as u64
        })
    }

    fn tombstones(&self) -> u64 {
        let in_partition = |pieces: Pieces| -> u64 {
            let fragments = pieces.fragments.iter();
            fragments.map(|(_, fragment)| fragment.census(&pieces.key, self.table).tombstones).sum()
        };
        self.partitions().map(in_partition).sum()
    }

    fn snapshots(&self) -> impl Iterator<Item = &Folder> {
        let folders = self.node.store.snapshots().map(|(folder, _)| folder);
        folders.filter(|folder| folder.table.id == self.table.id)
    }

    /// A file that several snapshots keep is on the disk once.
    fn snapshot_bytes(&self) -> u64 {
        let mut counted = Vec::new();
        let kept = self.snapshots().flat_map(|folder| self.node.store.outliving(folder));
        kept.filter(|link| {
            let is_new = !counted.contains(&link.inode);
            counted.push(link.inode);
            is_new
        })
        .map(|link| link.sstable.bytes())
        .sum()
    }

    /// After the last flush or compaction.
    fn amplification(&self, read: fn(&Amplification) -> f32) -> f64 {
        self.store().and_then(|store| store.history.points.last()).map_or(1.0, read).into()
    }

    /// In percent.
    fn ownership(&self) -> f64 {
        let Ok(keyspace) = self.world.keyspace_of(self.table) else { return 0.0 };
        let shares = self.world.ring().effective_shares(&keyspace.replication);
        shares.get(self.node.id.index()).map_or(0.0, |share| share * 100.0)
    }
}
