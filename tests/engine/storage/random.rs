//! A store and the model take the same random writes, while the store is flushed, compacted,
//! crashed and restored at any moment. Every read must agree, so no compaction brings data back.
//!
//! `STORAGE_SEEDS=1000` runs more seeds.

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use ringlab::data::{
    Bound, Cell, Deletion, Keys, Life, Marker, Mutation, Partition, RangeTombstone, ReadCommand, ReadWindow,
    Row, RowSelection, Slice,
};
use ringlab::protocol::storage::{Content, Fate, SnapshotCause, StorageEvent};
use ringlab::protocol::{NodeId, Timestamp};
use ringlab::ring::{KeyRange, PartitionKey, Partitioner};
use ringlab::schema::{Schema, Table};
use ringlab::settings::Settings;
use ringlab::shell::Session;
use ringlab::storage::archive::{self, Archive};
use ringlab::storage::compaction::Request;
use ringlab::storage::sstable::Census;
use ringlab::storage::{Context, Job, Snapshot, Store, explain};
use ringlab::types::number::integer;
use ringlab::{Bytes, Rng};
use smallvec::smallvec;

use super::model::{self, Change, Field, Live, Write};
use super::{node, run};

const SECOND: i64 = 1_000_000;
const KEYS: i32 = 12;
const ROWS: i32 = 10;
/// Timestamps stray by less than the table's grace of 30 seconds, as they must for deletes to hold.
const MOST_SKEW_SECONDS: i64 = 8;
const STRATEGIES: [&str; 4] = [
    "'SizeTieredCompactionStrategy', 'min_sstable_size': 1, 'min_threshold': 3, 'tombstone_compaction_interval': 20",
    "'LeveledCompactionStrategy', 'sstable_size_in_mb': 1, 'fanout_size': 2, 'unchecked_tombstone_compaction': true",
    "'TimeWindowCompactionStrategy', 'compaction_window_unit': 'MINUTES', 'compaction_window_size': 1",
    "'UnifiedCompactionStrategy', 'scaling_parameters': 'T3, L4', 'min_sstable_size': '1MiB', 'target_sstable_size': '2MiB'",
];

struct Rig {
    /// Only for its CQL, to create and alter the table.
    console: Session,
    table: Rc<Table>,
    store: Store,
    settings: Settings,
    now: Timestamp,
    jobs: BTreeMap<(Timestamp, u32), Job>,
    rng: Rng,
    count: u32,
    writes: Vec<Write>,
    /// How many of `writes` each unfinished flush holds, and how many are in SSTables.
    flushing: VecDeque<usize>,
    flushed: usize,
    purged: u64,
    blocked: u64,
}

fn int(value: i32) -> Bytes {
    Bytes::new(&value.to_be_bytes())
}

fn key(value: i32) -> PartitionKey {
    Partitioner::Murmur3.key(int(value))
}

impl Rig {
    fn new(seed: u64, strategy: &str) -> Self {
        let mut rng = Rng::with_seed(seed);
        let console = node(&format!(
            "CREATE TABLE t (k int, c int, v int, w int, tags set<int>, PRIMARY KEY (k, c))
             WITH CLUSTERING ORDER BY (c {}) AND gc_grace_seconds = 30 AND bloom_filter_fp_chance = 0.3
             AND caching = {{'rows_per_partition': '{}'}} AND compaction = {{'class': {strategy}}};",
            ["ASC", "DESC"][rng.u32(..2) as usize],
            ["NONE", "3", "ALL"][rng.u32(..3) as usize],
        ));
        let mut settings = Settings::default();
        for (name, value) in
            [("size_scale", "8000"), ("column_index_size", "32B"), ("row_cache_size", "4KiB")]
        {
            settings.set(name, value).unwrap();
        }
        Self {
            table: console.world.schema().table("ks", "t").unwrap().clone(),
            console,
            store: Store::new(NodeId(0)),
            settings,
            now: Timestamp(1_900_000_000 * SECOND),
            jobs: BTreeMap::new(),
            rng,
            count: 0,
            writes: Vec::new(),
            flushing: VecDeque::new(),
            flushed: 0,
            purged: 0,
            blocked: 0,
        }
    }

    fn with<R>(&mut self, action: impl FnOnce(&mut Store, &mut Context) -> R) -> R {
        let (mut events, mut jobs) = (Vec::new(), Vec::new());
        let (now, settings, partitioner) = (self.now, &self.settings, Partitioner::Murmur3);
        let result = action(
            &mut self.store,
            &mut Context {
                now,
                settings,
                partitioner,
                events: Some(&mut events),
                jobs: &mut jobs,
                shelf: &Default::default(),
            },
        );
        for wake in jobs {
            self.count += 1;
            self.jobs.insert((now.plus_micros(wake.after_micros), self.count), wake.job);
        }
        for event in events {
            match event {
                StorageEvent::FlushStarted { .. } => self.flushing.push_back(self.writes.len()),
                StorageEvent::FlushFinished { .. } => self.flushed = self.flushing.pop_front().unwrap(),
                StorageEvent::Merged(report) => {
                    self.purged += report.tally.purged;
                    self.blocked += report.tally.kept_blocked;
                }
                _ => {}
            }
        }
        result
    }

    fn wait_up_to(&mut self, micros: i64) {
        let end = self.now.plus_micros(self.rng.i64(0..micros));
        while let Some(((due, _), job)) =
            self.jobs.first_entry().filter(|next| next.key().0 <= end).map(|next| next.remove_entry())
        {
            self.now = due;
            self.with(|store, cx| store.run(job, cx));
        }
        self.now = end;
    }

    fn step(&mut self) {
        let id = self.table.id;
        match self.rng.u32(..200) {
            0..110 => self.write(),
            // Short waits stop flushes and compactions half-way.
            110..140 => self.wait_up_to(15_000),
            140..150 => self.wait_up_to(40 * SECOND),
            150..160 => self.with(|store, cx| store.flush(id, cx)),
            160..168 => self.compact(),
            168..171 => self.crash(),
            171 => self.restore(),
            173 => self.with(|store, cx| store.mark_repaired(id, &|token| token.0 > 0, cx)),
            172 if self.rng.bool() => self.switch_strategy(),
            _ => self.check_read(),
        }
    }

    fn write(&mut self) {
        let rng = &mut self.rng;
        let row = rng.i32(0..ROWS);
        let field = [Field::Plain("v"), Field::Plain("w"), Field::Tag(rng.i32(0..3)), Field::Marker]
            [rng.u32(..4) as usize];
        let ttl = if rng.u32(..4) == 0 { rng.u32(1..60) } else { 0 };
        let change = match rng.u32(..20) {
            0 => Change::DeletePartition,
            1 | 2 => Change::DeleteRange { rows: row..=row + rng.i32(0..5) },
            3 => Change::DeleteRow { row },
            4 => Change::DeleteTags { row },
            5 | 6 if field != Field::Marker => Change::Unset { row, field },
            _ => Change::Set {
                row,
                field,
                value: if matches!(field, Field::Plain(_)) { rng.i32(0..100) } else { 0 },
                ttl,
            },
        };
        // Whole seconds make many ties. How a TTL's tie ends depends on when it is compacted.
        let second = self.now.seconds().0;
        self.count += 1;
        let fraction = if ttl == 0 { 0 } else { i64::from(self.count) };
        let timestamp = (second + rng.i64(-MOST_SKEW_SECONDS..=MOST_SKEW_SECONDS)) * SECOND + fraction;
        let write = Write { key: rng.i32(0..KEYS), change, timestamp, second };
        let mutation = Rc::new(Mutation { table: self.table.clone(), partition: self.partition_of(&write) });
        self.writes.push(write);
        self.with(|store, cx| store.apply(&mutation, true, cx));
    }

    fn slice(&self, low: i32, high: i32) -> Slice {
        let (first, last) = if self.table.clustering()[0].descending { (high, low) } else { (low, high) };
        Slice { start: Bound::before(smallvec![int(first)]), end: Bound::after(smallvec![int(last)]) }
    }

    fn partition_of(&self, write: &Write) -> Partition {
        let (timestamp, at) = (Timestamp(write.timestamp), self.now.seconds());
        let deletion = Deletion { timestamp, at };
        let column = |name| self.table.column(name).unwrap().id;
        let cell = |field, value, life| match field {
            Field::Plain(name) => Cell { column: column(name), path: None, value, timestamp, life },
            Field::Tag(tag) => {
                Cell { column: column("tags"), path: Some(int(tag)), value: Bytes::new(&[]), timestamp, life }
            }
            Field::Marker => unreachable!("a marker is not a cell"),
        };
        let empty = |row| Row::new(smallvec![int(row)]);
        let whole = Partition::new(key(write.key));
        let row = match write.change.clone() {
            Change::DeletePartition => return Partition { deletion: Some(deletion), ..whole },
            Change::DeleteRange { rows } => {
                return Partition {
                    ranges: vec![RangeTombstone { slice: self.slice(*rows.start(), *rows.end()), deletion }],
                    ..whole
                };
            }
            Change::DeleteRow { row } => Row { deletion: Some(deletion), ..empty(row) },
            Change::DeleteTags { row } => {
                Row { column_deletions: vec![(column("tags"), deletion)], ..empty(row) }
            }
            Change::Unset { row, field } => {
                Row { cells: vec![cell(field, Bytes::new(&[]), Life::Deleted { at })], ..empty(row) }
            }
            Change::Set { row, field: Field::Marker, ttl, .. } => {
                Row { marker: Some(Marker { timestamp, life: Life::with_ttl(ttl, at) }), ..empty(row) }
            }
            Change::Set { row, field, value, ttl } => {
                Row { cells: vec![cell(field, int(value), Life::with_ttl(ttl, at))], ..empty(row) }
            }
        };
        Partition { rows: vec![Rc::new(row)], ..whole }
    }

    fn compact(&mut self) {
        let files = self.store.table(self.table.id).map(|store| store.files.clone()).unwrap_or_default();
        let some: Vec<_> = files.iter().map(|file| file.id).filter(|_| self.rng.bool()).collect();
        let request = match (self.rng.u32(..6), some.first()) {
            (0, _) => Request::Major { split_output: self.rng.bool() },
            (1 | 2, Some(&file)) => Request::Garbage { file, cells: self.rng.bool() },
            _ => Request::Files(some),
        };
        let id = self.table.id;
        self.with(|store, cx| store.request_compaction(id, request, cx));
    }

    /// Loses just the writes that are neither flushed nor from before the last ten-second sync.
    fn crash(&mut self) {
        let last_sync = self.now.seconds().0 / 10 * 10;
        let synced = self.writes.partition_point(|write| write.second < last_sync);
        self.writes.truncate(synced.max(self.flushed));
        self.flushing.clear();
        self.with(Store::crash);
        self.with(Store::start);
        self.flushed = self.writes.len();
    }

    /// Carries the data off as a snapshot file, truncates the table, and brings it back.
    fn restore(&mut self) {
        let table = self.table.clone();
        self.with(|store, cx| {
            let snapshot = Snapshot {
                tag: "out".into(),
                cause: SnapshotCause::Requested,
                created: cx.now,
                expires: None,
            };
            store.take_snapshot(table.id, snapshot, true, cx);
            let Some(folder) = store.find_snapshot(table.id, "out") else { return };
            let bytes = archive::export(folder, cx).unwrap();
            store.truncate(table.id, cx);
            store.load_archive(&Archive::read(&bytes).unwrap(), &table, "in", cx).unwrap();
            store.import(table.id, &[store.folders.len() - 1], false, cx).unwrap();
            store.clear_snapshots(&|_, _| true, cx);
        });
    }

    fn switch_strategy(&mut self) {
        let strategy = STRATEGIES[self.rng.u32(..4) as usize];
        run(&mut self.console, &format!("ALTER TABLE t WITH compaction = {{'class': {strategy}}};"));
        let schema: Schema = self.console.world.schema().clone();
        self.table = schema.table("ks", "t").unwrap().clone();
        self.with(|store, cx| store.schema_changed(&schema, cx));
    }

    /// Reads in pages of random size.
    fn read(&mut self, command: &ReadCommand, keys: Keys) -> Live {
        let mut window = ReadWindow { limit: self.rng.u32(1..8), ..ReadWindow::whole(keys) };
        let mut live = Live::new();
        loop {
            let response = self.with(|store, cx| store.read(command, &window, cx)).unwrap();
            for partition in response.partitions.into_iter().map(|partition| partition.live(command.now)) {
                for row in &partition.rows {
                    let mut found = |field, value| {
                        let place =
                            (integer(&partition.key.bytes) as i32, integer(&row.clustering[0]) as i32, field);
                        assert_eq!(live.insert(place, value), None, "{place:?} came twice");
                    };
                    row.marker.iter().for_each(|_| found(Field::Marker, 0));
                    for cell in &row.cells {
                        match (&cell.path, self.table.column_by_id(cell.column).unwrap().name.as_str()) {
                            (Some(tag), _) => found(Field::Tag(integer(tag) as i32), 0),
                            (_, name) => found(
                                Field::Plain(if name == "v" { "v" } else { "w" }),
                                integer(&cell.value) as i32,
                            ),
                        }
                    }
                }
            }
            let Some((key, Some(row))) = response.stopped_at else { return live };
            window.resume_after = Some((key, row));
        }
    }

    fn check_read(&mut self) {
        let mut expected = model::live(&self.writes, self.now.seconds().0);
        let mut command = ReadCommand {
            reversed: self.rng.bool(),
            ..ReadCommand::all(self.table.clone(), self.now.seconds())
        };
        let (own_key, low, high) = (self.rng.i32(0..KEYS), self.rng.i32(0..ROWS), self.rng.i32(0..ROWS));
        self.check_explanation(own_key, &expected);
        let kind = self.rng.u32(..4);
        expected.retain(|&(key, row, _), _| {
            kind == 0
                || key == own_key && [true, true, (low..=high).contains(&row), row == low][kind as usize]
        });
        if kind == 2 {
            command.rows = RowSelection::Slices(vec![self.slice(low, high)]);
        } else if kind == 3 {
            command.rows = RowSelection::Names(vec![smallvec![int(low)]]);
            command.columns = Some(vec![self.table.column("v").unwrap().id]);
        }
        let mut live =
            self.read(&command, if kind == 0 { Keys::Range(KeyRange::ALL) } else { Keys::One(key(own_key)) });
        // A read vouches only for the columns queried.
        [&mut live, &mut expected]
            .into_iter()
            .for_each(|cells| cells.retain(|(.., field), _| kind != 3 || *field == Field::Plain("v")));
        assert_eq!(live, expected);
    }

    /// The inspector must call live just what a read returns.
    fn check_explanation(&self, own_key: i32, expected: &Live) {
        let Some(store) = self.store.table(self.table.id) else { return };
        let copy = explain::Copy::on(NodeId(0), store, &key(own_key));
        let view =
            explain::partition(&[copy], &explain::Page::first(100), self.now.seconds(), Partitioner::Murmur3);
        let live =
            view.rows.iter().flat_map(|row| &row.versions).filter(|version| version.fate == Fate::Live);
        assert!(live.clone().all(|version| !matches!(version.content, Content::Tombstone(_))));
        assert_eq!(live.count(), expected.keys().filter(|(key, ..)| *key == own_key).count(), "{view:#?}");
    }

    fn check_files(&self) {
        let Some(store) = self.store.table(self.table.id) else { return };
        assert_eq!(self.store.disk.bytes_used, store.live_bytes());
        let mut census = Census::default();
        store
            .memtable
            .range(&KeyRange::ALL)
            .for_each(|(key, fragment)| census.add(&fragment.census(&key, &self.table)));
        assert_eq!(
            (store.memtable.counts.rows, store.memtable.counts.tombstones),
            (census.rows, census.tombstones)
        );
        for (place, file) in store.files.iter().enumerate().filter(|(_, file)| file.level > 0) {
            let mut same_level = store.files[..place].iter().filter(|other| {
                other.level == file.level && other.repaired_at.is_some() == file.repaired_at.is_some()
            });
            assert!(
                same_level.all(|other| !other.sstable.overlaps(&file.sstable)),
                "level {} overlaps",
                file.level
            );
        }
    }
}

fn agrees_with_the_model(strategy: &str) {
    let seeds = std::env::var("STORAGE_SEEDS").map_or(8, |seeds| seeds.parse().unwrap());
    let (mut purged, mut blocked) = (0, 0);
    for seed in 0..seeds {
        println!("seed {seed}");
        let mut rig = Rig::new(seed, strategy);
        for _ in 0..700 {
            rig.step();
            rig.check_files();
        }
        (purged, blocked) = (purged + rig.purged, blocked + rig.blocked);
    }
    assert!(purged > 0 && blocked > 0, "the run must both purge tombstones and be stopped from purging");
}

#[test]
fn size_tiered_agrees_with_the_model() {
    agrees_with_the_model(STRATEGIES[0]);
}

#[test]
fn leveled_agrees_with_the_model() {
    agrees_with_the_model(STRATEGIES[1]);
}

#[test]
fn time_window_agrees_with_the_model() {
    agrees_with_the_model(STRATEGIES[2]);
}

#[test]
fn unified_agrees_with_the_model() {
    agrees_with_the_model(STRATEGIES[3]);
}
